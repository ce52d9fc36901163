//! How long each kind of pickup takes to come back. Mods and plugins change that, so it is checked.

use racc_games::ItemKind;

#[derive(Default)]
pub struct RespawnTimes {
    /// For weapons, ammunition and the rest: the period, if it is not the stock one, and the last that was timed.
    kinds: [(Option<f64>, f64); 3],
}

impl RespawnTimes {
    fn kind(item_kind: ItemKind) -> usize {
        match item_kind {
            ItemKind::Weapon(_) => 0,
            ItemKind::Ammo(_) => 1,
            _ => 2,
        }
    }

    pub fn of(&self, item_kind: ItemKind) -> f64 {
        self.kinds[RespawnTimes::kind(item_kind)]
            .0
            .unwrap_or(item_kind.respawn_seconds().into())
    }

    /// One timing proves nothing, as the thing may have come and gone unseen. Two that agree do.
    pub fn add_timing(&mut self, item_kind: ItemKind, seconds: f64) {
        let is_new = (seconds - self.of(item_kind)).abs() > 2.0;
        let (period, last) = &mut self.kinds[RespawnTimes::kind(item_kind)];
        if is_new && seconds > 3.0 && (seconds - *last).abs() < 1.0 {
            *period = Some(seconds.midpoint(*last));
        }
        *last = seconds;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_timings_that_agree_change_the_period_of_their_kind_alone() {
        let mut periods = RespawnTimes::default();
        periods.add_timing(ItemKind::Battery, 47.0);
        periods.add_timing(ItemKind::Battery, 10.2);
        assert_eq!(periods.of(ItemKind::Health), 30.0);
        periods.add_timing(ItemKind::Health, 9.8);
        assert_eq!(periods.of(ItemKind::Battery), 10.0);
        assert_eq!(periods.of(ItemKind::of("weapon_rpg").unwrap()), 20.0);
    }
}
