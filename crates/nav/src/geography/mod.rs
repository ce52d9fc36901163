//! The map as a player thinks of it: posts a few steps apart, how long the way between any two
//! takes, which see each other, and the rooms that they make up. Like the mesh it holds no
//! opinions. It is worked out from the mesh, and is too coarse to walk by.

mod hiding_places;
mod machinery;
mod patches;
mod rooms;
mod times;

use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;
use racc_map::{LineOfSight, Map};

use crate::Walls;
use crate::mesh::{AreaId, Mesh, Traits};
pub use machinery::{ChargeKind, Charger, Strike};
use patches::Patches;
pub use patches::is_firm;
pub use rooms::{Doorway, Room, RoomId};
use times::TravelTimes;

/// Lines of sight are judged this far above the floor, between the chest and the eyes.
pub const SHOULDERS: Vec3 = Vec3::new(0.0, 0.0, 54.0);
/// Nobody is noticed in good time from farther off.
const FARTHEST_SIGHT: f32 = 2400.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PostId(u16);

impl PostId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Debug)]
pub struct Post {
    pub at: Vec3,
    pub area: AreaId,
    pub room: RoomId,
    /// It is dry, still and high enough to stand on, and there is a way back from it.
    pub is_firm: bool,
    /// How many of the ways between spawn points and pickups pass it, from 0 to 1 for the most.
    pub traffic: f32,
    /// How many posts see it.
    pub exposure: u16,
    pub steps: Vec<Step>,
}

/// The way to a neighbouring post.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub to: PostId,
    pub seconds: f32,
    /// Where it leaves one post's ground for the other's.
    pub via: Vec3,
    /// It is only a walk, which can be made both ways.
    pub is_walk: bool,
}

#[derive(Default)]
pub struct Geography {
    pub walls: Walls,
    pub posts: Vec<Post>,
    pub rooms: Vec<Room>,
    pub chargers: Vec<Charger>,
    pub strikes: Vec<Strike>,
    patches: Patches,
    times: TravelTimes,
    /// For each post, a bit for each that it sees.
    sight: Vec<u64>,
}

impl Geography {
    /// It is left empty if `cancel` is set meanwhile.
    pub fn build(map: &Map, mesh: &Mesh, cancel: &AtomicBool) -> Geography {
        let (patches, posts) = patches::lay_out(mesh);
        let mut geography = Geography {
            walls: Walls::opaque(map),
            times: TravelTimes::between(&posts),
            posts,
            patches,
            ..Geography::default()
        };
        geography.find_sight_lines(cancel);
        if cancel.load(Ordering::Relaxed) {
            return Geography::default();
        }
        geography.weigh_traffic(mesh);
        rooms::divide(&mut geography);
        hiding_places::find(&mut geography, mesh, cancel);
        geography.chargers = machinery::chargers(map, mesh, &geography);
        geography.strikes = machinery::strikes(map, &geography);
        geography
    }

    /// Where a player whose feet are here looks from and is seen, under whatever ceiling there is.
    fn head_over(&self, feet: Vec3) -> Vec3 {
        let knees = feet + Vec3::Z * 18.0;
        let stands = self.walls.is_clear(knees, feet + Vec3::Z * 70.0);
        feet + SHOULDERS * if stands { 1.0 } else { 0.5 }
    }

    pub fn ids(&self) -> impl Iterator<Item = PostId> + use<> {
        (0..self.posts.len() as u16).map(PostId)
    }

    pub fn post(&self, id: PostId) -> &Post {
        &self.posts[id.index()]
    }

    pub fn room_of(&self, post: PostId) -> &Room {
        &self.rooms[self.post(post).room.index()]
    }

    /// The post whose ground a point of an area is on.
    pub fn post_in(&self, area: AreaId, point: Vec3) -> Option<PostId> {
        self.patches.owner(area, point)
    }

    /// An estimate for a runner with no equipment. Infinite where there is no way.
    pub fn seconds(&self, from: PostId, to: PostId) -> f32 {
        self.times.seconds(from, to)
    }

    /// The same, and quicker for many starts and one end.
    pub(crate) fn seconds_toward(&self, to: PostId, from: PostId) -> f32 {
        times::seconds(self.times.toward(to)[from.index()])
    }

    /// The steps of the quickest way.
    pub fn route(&self, from: PostId, to: PostId) -> impl Iterator<Item = &Step> {
        let ticks = self.times.toward(to);
        let onward = move |here: PostId| {
            let steps = self.post(here).steps.iter();
            let nearer = steps.filter(|step| ticks[step.to.index()] < ticks[here.index()]);
            let rest = |step: &Step| f32::from(ticks[step.to.index()]) / times::TICKS_A_SECOND;
            let timed = nearer.map(|step| (step.seconds + rest(step), step));
            Some(timed.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
        };
        std::iter::successors(onward(from), move |step| onward(step.to))
    }

    pub fn sees(&self, one: PostId, other: PostId) -> bool {
        self.row(one)[other.index() / 64] >> (other.index() % 64) & 1 != 0
    }

    /// The posts in sight of one, itself included.
    pub fn in_sight(&self, of: PostId) -> impl Iterator<Item = PostId> {
        (0..)
            .step_by(64)
            .zip(self.row(of))
            .flat_map(|(first, &word)| {
                let rest =
                    std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
                rest.take_while(|&word| word != 0)
                    .map(move |word| PostId(first + word.trailing_zeros() as u16))
            })
    }

    fn row(&self, of: PostId) -> &[u64] {
        let words = self.posts.len().div_ceil(64);
        &self.sight[of.index() * words..][..words]
    }

    fn find_sight_lines(&mut self, cancel: &AtomicBool) {
        let (count, words) = (self.posts.len(), self.posts.len().div_ceil(64));
        let heads: Vec<Vec3> = self
            .posts
            .iter()
            .map(|post| self.head_over(post.at))
            .collect();
        self.sight = vec![0; count * words];
        for one in (0..count).take_while(|_| !cancel.load(Ordering::Relaxed)) {
            for other in 0..=one {
                if heads[one].distance(heads[other]) < FARTHEST_SIGHT
                    && self.walls.is_clear(heads[one], heads[other])
                {
                    for (row, bit) in [(one, other), (other, one)] {
                        self.sight[row * words + bit / 64] |= 1 << (bit % 64);
                        self.posts[row].exposure += 1;
                    }
                }
            }
        }
    }

    fn weigh_traffic(&mut self, mesh: &Mesh) {
        /// Bounds the work on a map that is strewn with pickups.
        const MOST_ENDS: usize = 64;
        let pickups = mesh.pickups.iter().map(|pickup| pickup.at);
        let places = pickups.chain(mesh.spawns.iter().filter_map(|spawn| Some(spawn.spot?.at)));
        let mut ends: Vec<PostId> = places.filter_map(|at| self.post_near(mesh, at)).collect();
        ends.sort();
        ends.dedup();
        let ends = || ends.iter().step_by(ends.len().div_ceil(MOST_ENDS).max(1));
        let mut passes = vec![0.0_f32; self.posts.len()];
        for (&from, &to) in ends().flat_map(|from| ends().map(move |to| (from, to))) {
            // Players make for what is near more often than for what is far.
            let often = 1.0 / (3.0 + self.seconds(from, to));
            self.route(from, to)
                .for_each(|step| passes[step.to.index()] += often);
        }
        let most = passes.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for (post, passes) in self.posts.iter_mut().zip(passes) {
            post.traffic = (passes / most).sqrt();
        }
    }

    fn post_near(&self, mesh: &Mesh, point: Vec3) -> Option<PostId> {
        let within = |reach| {
            mesh.areas
                .nearest(point, reach, |area| area.is(Traits::REACHABLE))
        };
        let spot = within([2.0, 72.0, 20.0]).or_else(|| within([128.0, 256.0, 96.0]))?;
        self.post_in(spot.area, spot.at)
    }
}

impl Mesh {
    /// The post of a point that is on the ground, or near it.
    pub fn post_at(&self, point: Vec3) -> Option<PostId> {
        self.geography.post_near(self, point)
    }

    /// The last post that a runner has got to, so many seconds along the quickest way between two places.
    pub fn along(&self, from: Vec3, to: Vec3, mut seconds: f32) -> Option<Vec3> {
        let way = self.geography.route(self.post_at(from)?, self.post_at(to)?);
        let run = way.take_while(|step| {
            seconds -= step.seconds;
            seconds >= 0.0
        });
        run.last().map(|step| self.geography.post(step.to).at)
    }
}
