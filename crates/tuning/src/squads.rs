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
        /// It passes on what it has only heard from this near.
        reports_within: f32, Distance, 200.0..=2000.0;
        /// A weapon of this power is worth a word.
        notable: f32, Share, 0.3..=1.0;
    }
}

section! {
    /// Going somewhere together.
    RaidTuning {
        /// Of leading a raid.
        leading_utility: f32, Score, 0.0..=0.8;
        /// Of following one.
        following_utility: f32, Score, 0.0..=1.0;
        /// The strength that it takes to lead.
        leads_from: f32, Odds, 0.4..=3.0;
        /// The strength that it takes to come along.
        joins_from: f32, Odds, 0.3..=2.5;
        /// How far it comes to join.
        joins_within: f32, Seconds, 3.0..=30.0;
        /// How long a leader waits for the rest.
        gathering: f64, Seconds, 2.0..=10.0;
        /// How long they hold a room.
        holding: f64, Seconds, 2.0..=25.0;
        /// Within this they are together.
        together: f32, Distance, 200.0..=900.0;
        /// Between two who are side by side.
        abreast: f32, Distance, 50.0..=250.0;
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
