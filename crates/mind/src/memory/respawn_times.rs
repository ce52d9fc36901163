//! How long each kind of pickup takes to come back. Mods and plugins change that, so it is checked.

use racc_games::Goods;

#[derive(Default)]
pub struct Periods {
    /// For weapons, ammunition and the rest: the period, if it is not the stock one, and the last that was timed.
    kinds: [(Option<f64>, f64); 3],
}

impl Periods {
    fn kind(goods: Goods) -> usize {
        match goods {
            Goods::Weapon(_) => 0,
            Goods::Ammo(_) => 1,
            _ => 2,
        }
    }

    pub fn of(&self, goods: Goods) -> f64 {
        self.kinds[Periods::kind(goods)]
            .0
            .unwrap_or(goods.respawn_seconds().into())
    }

    /// One timing proves nothing, as the thing may have come and gone unseen. Two that agree do.
    pub fn witness(&mut self, goods: Goods, seconds: f64) {
        let is_new = (seconds - self.of(goods)).abs() > 2.0;
        let (period, last) = &mut self.kinds[Periods::kind(goods)];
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
        let mut periods = Periods::default();
        periods.witness(Goods::Battery, 47.0);
        periods.witness(Goods::Battery, 10.2);
        assert_eq!(periods.of(Goods::Health), 30.0);
        periods.witness(Goods::Health, 9.8);
        assert_eq!(periods.of(Goods::Battery), 10.0);
        assert_eq!(periods.of(Goods::of("weapon_rpg").unwrap()), 20.0);
    }
}
