//! A bot's beliefs about pickups, with their places and kinds listed apart, so that going through
//! them all reads little memory.

use std::ops::{Deref, Index, IndexMut};

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::ItemKind;

use super::PickupBelief;

/// Of weapons and ammunition. Any more are taken one by one.
pub const MOST_KINDS: usize = 48;

#[derive(Default)]
pub struct Stock {
    beliefs: Vec<PickupBelief>,
    tags: Vec<(Vec3, Option<u8>)>,
    kinds: ArrayVec<ItemKind, MOST_KINDS>,
}

impl Stock {
    /// The same for all weapons of one kind, and for all boxes of one ammunition.
    pub fn kind(&self, index: usize) -> Option<usize> {
        self.tags[index].1.map(usize::from)
    }

    pub fn place(&self, index: usize) -> Vec3 {
        self.tags[index].0
    }

    pub fn places(&self) -> impl Iterator<Item = Vec3> {
        self.tags.iter().map(|tag| tag.0)
    }

    /// The indices of those within a distance of a place.
    pub fn near(&self, place: Vec3, within: f32) -> impl Iterator<Item = usize> {
        let is_near = move |at: Vec3| at.distance_squared(place) <= within * within;
        (self.places().enumerate()).filter_map(move |(index, at)| is_near(at).then_some(index))
    }

    /// Returns its index. A belief's item and place must not change afterwards.
    pub(super) fn add(&mut self, belief: PickupBelief) -> usize {
        if matches!(belief.item_kind, ItemKind::Weapon(_) | ItemKind::Ammo(_))
            && !self.kinds.contains(&belief.item_kind)
        {
            _ = self.kinds.try_push(belief.item_kind);
        }
        let kind = self.kinds.iter().position(|&kind| kind == belief.item_kind);
        self.tags.push((belief.at, kind.map(|kind| kind as u8)));
        self.beliefs.push(belief);
        self.beliefs.len() - 1
    }

    /// Drops those that are `is_gone`, of the beliefs from an index on.
    pub(super) fn sweep(&mut self, from: usize, is_gone: impl Fn(&PickupBelief) -> bool) {
        for index in (from..self.beliefs.len()).rev() {
            if is_gone(&self.beliefs[index]) {
                self.beliefs.remove(index);
                self.tags.remove(index);
            }
        }
    }
}

impl Deref for Stock {
    type Target = [PickupBelief];

    fn deref(&self) -> &[PickupBelief] {
        &self.beliefs
    }
}

impl Index<usize> for Stock {
    type Output = PickupBelief;

    fn index(&self, index: usize) -> &PickupBelief {
        &self.beliefs[index]
    }
}

impl IndexMut<usize> for Stock {
    fn index_mut(&mut self, index: usize) -> &mut PickupBelief {
        &mut self.beliefs[index]
    }
}
