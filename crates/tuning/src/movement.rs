//! How a bot moves, and where it looks.

use crate::key::section;

section! {
    /// Moving in a duel.
    FootworkTuning {
        /// Farther off than this, and than its weapon's best range, it shoots as it goes about its business, unless it is zoomed in.
        duel_range: f32, Distance, 100.0..=2400.0;
        /// The distance that it keeps, as a multiple of its weapon's best range.
        standoff: f32, Factor, 0.4..=3.0;
        /// This far from that distance, it closes in or backs off as fast as it sidesteps.
        range_slack: f32, Distance, 40.0..=400.0;
        /// The steepest that it closes in, as a multiple of its sidestep.
        closing: f32, Factor, 0.0..=1.5;
        /// The steepest that it backs off.
        backing: f32, Factor, 0.0..=3.0;
        /// The least time between two changes of side, for an expert. Slower levels take longer.
        shortest_step: f64, Seconds, 0.25..=0.9;
        /// The most that chance adds to that.
        step_spread: f64, Seconds, 0.15..=1.2;
        /// After dodging on one spot for this long, it moves on.
        cornered: f64, Seconds, 1.0..=6.0;
        /// How long it then keeps to its route.
        moves_on: f64, Seconds, 0.2..=1.5;
        /// How long it keeps to its route after spawning, as the next player may appear there.
        leaving_spawn: f64, Seconds, 0.3..=5.0;
        /// How far it swerves when it runs under fire, as a multiple of its pace.
        swerve: f32, Factor, 0.0..=2.0;
        /// The chance that a sidestep is a jump, for an expert.
        jumps: f32, Share, 0.0..=0.6;
        /// It long-jumps at an enemy who is this far beyond its distance.
        long_jumps_beyond: f32, Distance, 200.0..=1200.0;
        /// It ducks to shoot through a zoom at one who is this far off, and does not face it.
        ducks_beyond: f32, Distance, 400.0..=1600.0;
    }
}

section! {
    /// Getting somewhere with enemies about.
    TravelTuning {
        /// Below this health it takes the safest way.
        frail: f32, Health, 0.0..=80.0;
        /// How much a dreaded place adds to each second spent there, at a stranger's strength.
        caution: f32, Factor, 0.0..=5.0;
        /// At worse odds it goes from cover to cover.
        dashes_below: f32, Odds, 0.0..=1.2;
        /// The longest run between two such covers.
        longest_dash: f32, Seconds, 0.5..=3.0;
        /// It walks this last stretch silently when it means not to be heard.
        stalking: f32, Distance, 0.0..=900.0;
        /// As it waits, it sways from foot to foot from this long before an enemy is due.
        sways_before: f64, Seconds, 0.0..=2.0;
        /// The gauss cells that it does not spend on speed.
        kept_cells: f32, Count, 0.0..=90.0;
    }
}

section! {
    /// What the route search adds to the time that a way takes.
    RouteTuning {
        /// For losing all the health that it has.
        health: f32, Seconds, 2.0..=45.0;
        /// The same on the safest way.
        health_when_careful: f32, Seconds, 30.0..=200.0;
        /// For each second near an enemy whom it is shy of.
        exposure: f32, Factor, 0.0..=9.0;
        /// Within this run of him, it is likely to meet him.
        near_enemy: f32, Seconds, 0.5..=6.0;
        /// How much being in his sight counts, beside being next to him.
        in_sight: f32, Factor, 0.0..=2.0;
        /// For lining up a jump or a drop.
        jump: f32, Seconds, 0.05..=1.0;
        /// For a jump over a gap or out of water.
        gap_jump: f32, Seconds, 0.1..=2.0;
        /// For a long jump, a gauss jump, a push, or a move that it has only watched.
        stunt: f32, Seconds, 0.2..=3.0;
        /// For any of those that it has not yet done.
        unproven: f32, Seconds, 0.0..=1.0;
        /// For each time that it has failed at one.
        failure: f32, Seconds, 1.0..=5.0;
        /// For backing off from a mine and shooting it.
        mine: f32, Seconds, 4.0..=30.0;
        /// For going to find a piece of equipment.
        fetching: f32, Seconds, 15.0..=90.0;
        /// How much quicker it reckons to cross open ground by hopping, as an expert.
        hopping: f32, Share, 0.0..=0.5;
        /// What a long jump adds to that.
        long_jumping: f32, Share, 0.0..=1.0;
    }
}

section! {
    /// Choosing cover, and a refuge in a panic.
    CoverTuning {
        /// Cover has to be this far from the threat.
        least_distance: f32, Distance, 60.0..=400.0;
        /// What each second gained toward its objective is worth, in seconds of running.
        progress: f32, Factor, 0.0..=2.0;
        /// Cover that is this much nearer to the threat costs a second more.
        approach: f32, Distance, 150.0..=1500.0;
        /// In a panic it takes cover that is this near, and otherwise runs.
        flees_within: f32, Seconds, 0.4..=3.0;
        /// Where a death is final, it hides from a fight while its gun lacks more of a full charge.
        hides_to_charge: f32, Seconds, 0.0..=4.0;
        /// There it also retreats, and dashes from cover to cover, at this many times better odds.
        sooner_if_final: f32, Factor, 1.0..=6.0;
        /// It turns to another refuge if that is this many times as far from the threat.
        clearly_safer: f32, Factor, 1.0..=1.6;
    }
}

section! {
    /// Starting at a noise, and stepping out of harm's way.
    ReflexTuning {
        /// A noise that surprises less does not turn its head.
        least_surprise: f32, Share, 0.02..=0.7;
        /// How long the head stays turned.
        startled: f64, Seconds, 0.3..=1.4;
        /// After that, only a greater surprise turns it for this long.
        wary: f64, Seconds, 0.5..=4.0;
        /// How long it steps out of a missile's way.
        sidestep: f64, Seconds, 0.2..=0.8;
        /// How far it keeps beyond a grenade's blast.
        blast_margin: f32, Distance, 0.0..=160.0;
        /// At worse odds it jumps as it fires a gauss charge, and lets the recoil carry it off.
        escapes_below: f32, Odds, 0.0..=1.5;
    }
}

section! {
    /// Where the eyes go when nobody is in view.
    LookingTuning {
        /// It checks side openings that are this near.
        opening_within: f32, Distance, 64.0..=520.0;
        /// How long it watches one.
        checks_for: f64, Seconds, 0.2..=1.4;
        /// How often the eyes are placed anew.
        resettles: f64, Seconds, 0.2..=1.0;
        /// A place at this distance matters half as much as one at hand.
        near: f32, Distance, 200.0..=2000.0;
        /// How much more it matters to face the way ahead than a side.
        ahead: f32, Factor, 0.0..=9.0;
        /// How much a place matters that nobody can enter unseen.
        dead_end: f32, Share, 0.0..=1.5;
        /// How much a place matters where it never meets anyone.
        least_traffic: f32, Share, 0.02..=0.6;
        /// Favours the view that it already has.
        steadiness: f32, Factor, 1.0..=2.0;
    }
}
