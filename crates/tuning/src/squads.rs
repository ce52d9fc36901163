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
        /// Attackers gather this far short of their target.
        strikes_from: f32, Seconds, 2.0..=20.0;
        /// They go on once they are this many.
        strikes_with: f32, Count, 1.0..=6.0;
        /// They wait for one who is this far behind.
        waits_for: f32, Seconds, 1.0..=30.0;
        /// Those who would arrive within this of each other are together.
        together: f32, Seconds, 0.5..=6.0;
        /// How much every second one minds coming by the way of the rest.
        goes_round: f32, Factor, 0.0..=4.0;
    }
}

section! {
    /// Keeping together.
    GroupTuning {
        /// The most bots in a group.
        size: f32, Count, 1.0..=8.0;
        /// The strength that it takes to be in one.
        fit_from: f32, Odds, 0.0..=4.0;
        /// How far it comes to join.
        joins_within: f32, Seconds, 2.0..=60.0;
        /// One who is farther from the leader straggles.
        waits_beyond: f32, Seconds, 0.5..=20.0;
        /// Of a leader's going to meet a straggler.
        gather_utility: f32, Score, 0.0..=3.0;
        /// The part of the way that he goes.
        meets: f32, Share, 0.0..=1.0;
        /// Of going where the leader goes.
        follow_utility: f32, Score, 0.0..=3.0;
        /// What is added to that for a straggler.
        straggler_utility: f32, Score, 0.0..=3.0;
        /// It makes for where the leader will be after this long.
        runs_ahead: f32, Seconds, 0.0..=6.0;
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
