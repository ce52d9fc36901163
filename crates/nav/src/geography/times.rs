//! The time from each post to each other.

use super::{Post, PostId};
use crate::routes::Flood;

pub const TICKS_A_SECOND: f32 = 100.0;
const NO_WAY: u16 = u16::MAX;

#[derive(Default)]
pub struct TravelTimes {
    /// A row for each start, and the same with a row for each end. Whoever keeps to one row stays in the cache.
    ticks: Vec<u16>,
    by_end: Vec<u16>,
    posts: usize,
}

impl TravelTimes {
    pub fn between(posts: &[Post]) -> TravelTimes {
        let mut ticks = vec![NO_WAY; posts.len() * posts.len()];
        let mut flood = Flood::new(posts.len());
        for (from, row) in ticks.chunks_mut(posts.len().max(1)).enumerate() {
            flood.start(from);
            while let Some(post) = flood.take_within(f32::from(NO_WAY - 1)) {
                let so_far = flood.cost(post);
                row[post] = so_far as u16;
                for step in &posts[post].steps {
                    // Every step takes a tick, so that following the times downhill always ends.
                    let ticks = ((step.seconds * TICKS_A_SECOND) as u16).max(1);
                    flood.offer(step.to.index(), so_far + f32::from(ticks));
                }
            }
        }
        let column = |to: usize| ticks.iter().skip(to).step_by(posts.len()).copied();
        TravelTimes {
            by_end: (0..posts.len()).flat_map(column).collect(),
            ticks,
            posts: posts.len(),
        }
    }

    /// The ticks to one post, by the index of the start. They order as the seconds do.
    pub fn toward(&self, to: PostId) -> &[u16] {
        &self.by_end[to.index() * self.posts..][..self.posts]
    }

    pub fn seconds(&self, from: PostId, to: PostId) -> f32 {
        seconds(self.ticks[from.index() * self.posts + to.index()])
    }
}

pub fn seconds(ticks: u16) -> f32 {
    match ticks {
        NO_WAY => f32::INFINITY,
        ticks => f32::from(ticks) / TICKS_A_SECOND,
    }
}
