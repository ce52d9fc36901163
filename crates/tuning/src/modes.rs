//! The objectives of modes, and monsters.

use crate::key::section;

section! {
    /// Capture the flag.
    FlagTuning {
        /// Of an attacker's setting out for the enemy's flag.
        take_utility: f32, Score, 0.1..=3.0;
        /// What is added for a flag that is within reach.
        grab_utility: f32, Score, 0.0..=8.0;
        /// A place that is this far off counts half.
        near: f32, Seconds, 1.0..=15.0;
        /// Of bringing the flag home.
        carry_utility: f32, Score, 0.5..=8.0;
        /// Of staying hidden with it while its own is away.
        hide_utility: f32, Score, 0.1..=3.0;
        /// It hides this near to its own flag's stand.
        hides_within: f32, Seconds, 1.0..=12.0;
        /// Of setting out for its own flag where it was dropped.
        return_utility: f32, Score, 0.1..=3.0;
        /// Of going after the enemy who has its flag.
        chase_utility: f32, Score, 0.1..=3.0;
        /// The same while it has him in its sights.
        chase_in_sight_utility: f32, Score, 0.1..=3.0;
        /// Of going with the teammate who has the enemy's.
        escort_utility: f32, Score, 0.0..=3.0;
        /// The part of a squad that defends, rounded down.
        defenders: f32, Share, 0.0..=0.8;
        /// The same while one of them has the enemy's flag.
        defenders_for_carrier: f32, Share, 0.0..=0.8;
        /// Of a defender's keeping to his place.
        defend_utility: f32, Score, 0.05..=2.0;
        /// How far from the flag that is.
        defends_from: f32, Distance, 150.0..=1000.0;
    }
}

section! {
    /// Busters.
    BusterTuning {
        /// Of going for the dropped gun.
        gun_utility: f32, Score, 0.5..=8.0;
        /// Of going to where the Buster has just been.
        hunt_utility: f32, Score, 0.0..=3.0;
        /// It gives up a trail of his that is this old.
        goes_cold: f32, Seconds, 2.0..=40.0;
    }
}

section! {
    /// Monsters.
    MonsterTuning {
        /// Of getting out of one's reach.
        evade_utility: f32, Score, 0.2..=5.0;
        /// What it expects to deal with a weapon of full power.
        damage_rate: f32, HealthPerSecond, 20.0..=300.0;
        /// It fights one that would cost less than this part of its life.
        price: f32, Share, 0.05..=1.0;
    }
}
