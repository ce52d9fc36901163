//! Whoever takes a route: what he wants of it, and what he has for it.

use racc_games::physics::survives;
use racc_tuning::movement::RouteTuning;

use crate::geography::{Geography, PostId};
use crate::mesh::Travel;

/// What a route is chosen for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preference {
    /// The least distance, however slow the going.
    Shortest,
    #[default]
    Fastest,
    /// The least harm, and the fewest ledges and stunts.
    Safest,
}

/// Enemies whom it would rather not meet: where each is, and how much it minds him, up to about 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dangers {
    pub each: [Option<(PostId, f32)>; 3],
    /// Within this run of one, it is likely to meet him.
    pub near_seconds: f32,
    /// How much being in his sight counts, beside being next to him.
    pub in_sight: f32,
}

impl Dangers {
    pub fn at(&self, post: PostId, geography: &Geography) -> f32 {
        let each = self.each.iter().flatten().map(|&(his, weight)| {
            let nearness = (1.0 - geography.seconds(his, post) / self.near_seconds).max(0.0);
            weight
                * (nearness
                    + if self.in_sight > 0.0 && geography.sees(his, post) {
                        self.in_sight
                    } else {
                        0.0
                    })
        });
        each.sum()
    }
}

/// What the route depends on, of whoever takes it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traveller {
    pub preference: Preference,
    pub health: f32,
    /// The kinds of travel that it has the equipment for.
    pub equipment: Travel,
    /// Those that it would go and fetch the equipment for.
    pub obtainable: Travel,
    /// It would try again a link that it has given up, for want of any other way.
    pub retries_failed_links: bool,
    /// It is drawing or reloading a weapon, during which the game ignores the use key.
    pub hands_busy: bool,
    /// How much it minds places where it or others have died. At 0 it does not.
    pub caution: f32,
    pub route_dangers: Dangers,
    /// The route is planned anew whenever this changes.
    pub revision: u8,
    /// It goes slowly enough to make no sound.
    pub is_quiet: bool,
    /// From 0 to 1: how well it hops and long-jumps for speed. It is 0 while it must not.
    pub agility: f32,
    /// It has gauss cells to spare for speed, and nobody whom the shot must not hit.
    pub may_use_gauss_recoil: bool,
    pub tuning: RouteTuning,
}

impl Traveller {
    pub fn survives(&self, damage: f32) -> bool {
        survives(self.health, damage)
    }
}
