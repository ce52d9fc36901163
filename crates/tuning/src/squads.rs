//! What a bot does for its teammates. It counts only in teamplay.

use crate::key::section;

section! {
    /// Calls, and answers to them.
    SquadTuning {
        /// Of answering a call for help.
        help_utility: f32, Score, 0.0..=1.2;
        /// Of covering a teammate who reloads.
        cover_utility: f32, Score, 0.0..=1.2;
        /// It answers a call from this far off.
        helps_within: f32, Seconds, 1.0..=14.0;
        /// The strength that it takes to answer one.
        helps_from: f32, Odds, 0.2..=2.0;
        /// It calls for help at worse odds.
        calls_below: f32, Odds, 0.2..=3.0;
        /// It leaves a pickup to a needier teammate who will be this much later than itself.
        waits_for_needier: f64, Seconds, 0.0..=14.0;
        /// A weapon of this power is worth a word.
        notable: f32, Share, 0.3..=1.0;
        /// Of joining a teammate's fight.
        join_utility: f32, Score, 0.0..=2.0;
        /// It joins one that it could see in this time.
        joins_within: f32, Seconds, 0.5..=10.0;
        /// The strength that it takes to join one.
        joins_from: f32, Odds, 0.0..=4.0;
        /// A fight is over when there has been no sign of it for this long.
        fight_lasts: f32, Seconds, 1.0..=8.0;
        /// Attackers who would arrive within this of each other are together.
        together: f32, Seconds, 0.5..=6.0;
        /// How much every second one minds coming by the way of the rest.
        goes_round: f32, Factor, 0.0..=4.0;
    }
}

section! {
    /// Keeping together where a death is final.
    GroupTuning {
        /// The most bots in a group.
        size: f32, Count, 1.0..=8.0;
        /// The strength that it takes to be in one.
        fit_from: f32, Odds, 0.0..=4.0;
        /// Of going to the group's station, and holding it.
        utility: f32, Score, 0.0..=2.0;
        /// Of joining a teammate's fight.
        join_utility: f32, Score, 0.0..=2.0;
        /// It scales a member's wish to go after an enemy alone.
        restlessness: f32, Factor, 0.1..=6.0;
        /// It breaks up when its members are this restless, as after a lull with the numbers on their side.
        splits_at: f32, Factor, 1.0..=30.0;
        /// How long a station is held with no enemy about.
        holds_for: f64, Seconds, 0.5..=30.0;
        /// What moving to one costs, beside the way there. The more, the farther they go for an open one.
        overhead: f32, Seconds, 0.2..=12.0;
        /// How far from it the followers stand.
        spread: f32, Seconds, 0.5..=4.0;
        /// With a teammate this near, it does not count on hearing an enemy.
        deafens_within: f32, Distance, 0.0..=2000.0;
    }
}

section! {
    /// Playing with a human.
    EscortTuning {
        /// Of carrying out his order.
        order_utility: f32, Score, 0.3..=1.2;
        /// Of keeping him company.
        company_utility: f32, Score, 0.2..=1.2;
        /// After this long he is taken to have forgotten his order.
        order_lasts: f64, Seconds, 30.0..=600.0;
        /// It stays this near to him.
        at_heel: f32, Distance, 120.0..=500.0;
        /// Someone who is found this near at several places in a row is following.
        tagging_along: f32, Distance, 200.0..=800.0;
    }
}
