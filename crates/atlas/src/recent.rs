//! The latest kills, moves and noises. They are sorted into areas only when somebody asks.

use std::collections::VecDeque;

use glam::Vec3;

use crate::Kill;
use crate::observing::PlayerSample;

/// Slower than this, in units a second, is standing still.
const STILL: f32 = 10.0;

/// The newest first, with their times. Once it is full, the oldest makes way.
pub struct Ring<T, const N: usize>(VecDeque<(f64, T)>);

impl<T, const N: usize> Default for Ring<T, N> {
    fn default() -> Self {
        Ring(VecDeque::with_capacity(N))
    }
}

impl<T, const N: usize> Ring<T, N> {
    fn push(&mut self, now: f64, item: T) {
        self.0.truncate(N - 1);
        self.0.push_front((now, item));
    }

    pub fn since(&self, time: f64) -> impl Iterator<Item = &(f64, T)> {
        self.0.iter().take_while(move |entry| entry.0 >= time)
    }
}

#[derive(Default)]
pub struct Recent {
    pub(super) kills: Ring<Kill, 1024>,
    /// Who moved, and where.
    pub(super) moves: Ring<(u16, Vec3), 1024>,
    pub(super) noises: Ring<Vec3, 512>,
}

impl Recent {
    pub(super) fn see(&mut self, look: &PlayerSample, now: f64) {
        if look.velocity.length_squared() > STILL * STILL {
            self.moves.push(now, (look.who, look.feet));
        }
    }

    pub(super) fn note_kill(&mut self, kill: Kill, now: f64) {
        self.kills.push(now, kill);
    }

    pub fn hear(&mut self, at: Vec3, now: f64) {
        self.noises.push(now, at);
    }
}
