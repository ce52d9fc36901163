//! What each goal scores, and when it is proposed. A fight at even odds scores 1.

use crate::key::section;

section! {
    /// The choice between goals.
    ReviewTuning {
        /// Another goal takes over at this many times the present one's score.
        hysteresis: f32, Factor, 1.0..=2.0;
        /// How long a place is left alone after there was no way to it.
        shuns_for: f64, Seconds, 5.0..=60.0;
    }
}

section! {
    /// Going after pickups. A pickup's appeal is its worth for each second that it takes.
    CollectTuning {
        /// From a pickup's or a charger's appeal to a score.
        utility: f32, Factor, 1.0..=12.0;
        /// What setting out at all costs.
        overhead: f32, Seconds, 0.5..=8.0;
        /// The chance that what it has not seen for long is there.
        unwatched_chance: f32, Share, 0.1..=1.0;
        /// After this long, a sighting counts half.
        freshness: f32, Seconds, 2.0..=25.0;
        /// A second of waiting for a pickup counts for this many of running.
        waiting: f32, Factor, 0.3..=4.0;
        /// The same if it does not know when the pickup was taken.
        waiting_on_a_guess: f32, Factor, 1.0..=7.0;
        /// The longest that it waits for one.
        patience: f64, Seconds, 0.5..=10.0;
        /// Favours the pickup that it is already after.
        loyalty: f32, Factor, 1.0..=1.8;
        /// Favours one that an enemy wants, if the bot can be first.
        forestalling: f32, Factor, 1.0..=4.0;
        /// The appeal that is lost to a recent death at the place.
        dread: f32, Share, 0.0..=0.9;
        /// How much each second near an enemy on the way divides the appeal.
        danger_on_way: f32, Factor, 0.0..=5.0;
        /// A pickup that costs this much health has half the appeal.
        halving_damage: f32, Health, 10.0..=100.0;
        /// Scales its score during a duel.
        under_fire: f32, Factor, 0.1..=2.5;
        /// The farthest that it goes for one during a duel.
        farthest_under_fire: f32, Seconds, 0.5..=8.0;
        /// What each second of a detour has to bring.
        passing_worth: f32, Worth, 0.01..=0.3;
        /// The longest detour.
        passing_seconds: f32, Seconds, 0.3..=3.0;
        /// Scales what a detour has to bring with an enemy in view.
        passing_under_fire: f32, Factor, 0.3..=4.0;
    }
}

section! {
    /// Using chargers.
    RechargeTuning {
        /// Scales a charger's appeal, for the chance that it is empty and the certainty that it is there.
        stocked: f32, Factor, 0.0..=3.0;
        /// A second with its back to the room counts for this many of running.
        exposed: f32, Factor, 0.0..=2.0;
        /// Favours the charger that it is already after.
        loyalty: f32, Factor, 1.0..=2.5;
    }
}

section! {
    /// Staying in a duel, and turning to an unseen attacker.
    AttackTuning {
        /// Of a duel at hopeless odds.
        reluctant: f32, Score, 0.1..=1.0;
        /// It reloads behind cover that is this near.
        reload_cover: f32, Seconds, 0.1..=2.0;
        /// Of turning to someone unseen who has hit it.
        face_utility: f32, Score, 0.0..=1.5;
    }
}

section! {
    /// Breaking off a fight.
    RetreatTuning {
        /// Of a retreat.
        utility: f32, Score, 0.5..=2.5;
        /// It retreats at worse odds.
        below: f32, Odds, 0.0..=1.2;
        /// It needs cover this near.
        exit_near: f32, Seconds, 0.3..=2.5;
        /// It does not turn its back on an enemy who is nearer.
        too_close: f32, Distance, 50.0..=600.0;
    }
}

section! {
    /// Getting away from a strike that an alarm announces.
    ShelterTuning {
        /// Of running for shelter.
        utility: f32, Score, 0.5..=2.5;
        /// Of staying there.
        utility_when_safe: f32, Score, 0.3..=1.2;
    }
}

section! {
    /// Going after an enemy whom it has lost, or heard.
    ChaseTuning {
        /// Of a chase on a fresh trail, at even odds.
        utility: f32, Score, 0.0..=1.2;
        /// It picks no fight at worse odds.
        above: f32, Odds, 0.2..=2.5;
        /// It gives up a trail that is this old.
        goes_cold: f32, Seconds, 1.0..=10.0;
        /// A trail that is this far off scores half.
        draws_from: f32, Seconds, 1.0..=12.0;
        /// Scales its odds against one who is shooting, and so has an enemy already.
        busy: f32, Factor, 0.5..=3.5;
        /// Scales its odds against one whom a teammate has reported.
        outnumbered: f32, Factor, 0.5..=3.0;
        /// It gives up a report that is this old.
        report_goes_cold: f32, Seconds, 2.0..=12.0;
        /// A report from this far off scores half.
        report_draws_from: f32, Seconds, 2.0..=24.0;
        /// How long it searches past the end of a trail.
        search: f32, Seconds, 0.5..=8.0;
    }
}

section! {
    /// Lying in wait.
    AmbushTuning {
        /// With the first shot on its side, it takes on an enemy at these odds.
        above: f32, Odds, 0.1..=2.0;
        /// Of getting ahead of a lost enemy, at even odds.
        intercept_utility: f32, Score, 0.0..=1.0;
        /// Heading a runner off is this many times as good as chasing him.
        heading_off: f32, Factor, 1.0..=2.0;
        /// Of waiting at a doorway that an enemy may come by.
        doorway_utility: f32, Score, 0.0..=1.5;
        /// Of camping by a body or in a busy room.
        camp_utility: f32, Score, 0.0..=1.5;
        /// No ambush scores more.
        most: f32, Score, 0.3..=1.0;
        /// It wants to be in place this long before he comes.
        margin: f32, Seconds, 0.0..=1.2;
        /// How long it camps, beside what its personality adds.
        camp_lasts: f32, Seconds, 1.0..=10.0;
        /// How long it moves on after lying in wait.
        between_camps: f64, Seconds, 3.0..=30.0;
    }
}

section! {
    /// Looking for a fight when it knows of nobody.
    HuntTuning {
        /// Of going to a busy room.
        utility: f32, Score, 0.0..=0.5;
        /// Of going to where its victim may come back.
        spawn_utility: f32, Score, 0.0..=0.7;
        /// It hunts from this strength.
        above: f32, Odds, 0.2..=2.2;
        /// By then its victim has armed himself and gone.
        still_at_spawn: f64, Seconds, 1.0..=10.0;
        /// Added to the way to each room. The more, the less it minds the distance.
        overhead: f32, Seconds, 1.0..=16.0;
        /// A room is worth a visit again after this long.
        stale_after: f32, Seconds, 4.0..=50.0;
    }
}

section! {
    /// Having nothing better to do.
    WanderTuning {
        /// Of wandering.
        utility: f32, Score, 0.01..=0.1;
        /// What is added for a pure explorer.
        explorer_utility: f32, Score, 0.0..=0.9;
        /// For a pure explorer, of getting away from a body.
        distaste: f32, Score, 0.0..=1.4;
    }
}
