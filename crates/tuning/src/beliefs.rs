//! What a bot makes of what it has sensed.

use crate::key::section;

section! {
    /// Which of the enemies in view it fights. The one who seems nearest wins.
    TargetTuning {
        /// The present target seems this much nearer than he is.
        loyalty: f32, Factor, 0.1..=1.0;
        /// After this long out of sight, he has no more claim than any other.
        still_expected: f64, Seconds, 0.3..=4.0;
        /// The aim stays on a corner for this long after he has gone round it.
        linger: f64, Seconds, 0.1..=1.3;
        /// Added to his health, which weighs his distance. The less, the more it picks on the hurt.
        health_base: f32, Health, 5.0..=200.0;
        /// Less how squarely he faces the bot, this weighs his distance too. The less, the more it minds who aims at it.
        facing_base: f32, Factor, 1.3..=8.0;
        /// How fast an enemy who is out of sight is taken to heal.
        healing: f32, HealthPerSecond, 0.0..=10.0;
        /// Scales the distance of a flag's carrier, or of the Buster.
        marked: f32, Factor, 0.05..=1.0;
    }
}

section! {
    /// What it remembers of places, and of enemies whom it has lost.
    PlaceTuning {
        /// After this long a lost enemy could be anywhere.
        lead_lasts: f64, Seconds, 4.0..=24.0;
        /// How long the dread of a place where it has died takes to fade.
        dread_lasts: f32, Seconds, 5.0..=180.0;
        /// The dread of a place where it finds a body.
        corpse_dread: f32, Share, 0.0..=1.0;
        /// The dread of a place that a teammate warns of.
        reported_dread: f32, Share, 0.0..=1.0;
        /// With this many sightings, its own count of where enemies are has half its full weight.
        sightings_to_convince: f32, Count, 10.0..=200.0;
        /// That full weight, beside what it expects from the map's layout.
        trust_in_sightings: f32, Share, 0.0..=1.0;
    }
}

section! {
    /// How much it wants things, and what it takes a stranger to have.
    NeedTuning {
        /// What is worth this much is gone after. What is worth less is only taken in passing.
        needed: f32, Worth, 0.02..=0.4;
        /// Of a health kit, to someone in middling shape.
        health: f32, Worth, 0.0..=0.8;
        /// Of a battery.
        armour: f32, Worth, 0.0..=0.9;
        /// Of the long jump module.
        long_jump: f32, Worth, 0.0..=0.5;
        /// Of a dropped pack, beside the weapon in it.
        pack: f32, Worth, 0.0..=0.5;
        /// Scales the worth of a weapon.
        weapons: f32, Factor, 0.2..=6.0;
        /// Scales the worth of ammunition.
        ammunition: f32, Factor, 0.0..=6.0;
        /// The share of those two that is left in a team, where there is more to do than to arm.
        arms_in_team: f32, Share, 0.2..=1.0;
        /// Of keeping a weapon of full power from others.
        denial: f32, Worth, 0.0..=0.5;
        /// The health of an enemy whom it has not seen.
        stranger_health: f32, Health, 50.0..=100.0;
        /// The armour of any enemy.
        stranger_armour: f32, Health, 0.0..=80.0;
        /// The power of the weapon of an enemy whom it has not seen.
        stranger_firepower: f32, Share, 0.3..=1.0;
        /// The health of an enemy who is said to be weak.
        weak_health: f32, Health, 10.0..=80.0;
    }
}

section! {
    /// How it rates a fight, and whom it keeps away from.
    OddsTuning {
        /// How much an enemy counts who does not face the bot.
        unaware: f32, Share, 0.05..=1.0;
        /// The strength that each teammate at hand adds.
        ally: f32, Odds, 0.0..=1.5;
        /// How long a lost enemy stays a threat.
        threatens_for: f32, Seconds, 1.0..=10.0;
        /// The run from which he is one.
        threatens_from: f32, Seconds, 1.0..=8.0;
        /// Its routes keep away from those against whom its odds are worse.
        shy_below: f32, Odds, 0.3..=4.0;
        /// The same in teamplay, where half of those that it meets are friends.
        shy_in_team_below: f32, Odds, 0.3..=5.0;
        /// How long they do so after it has lost track of him.
        shy_for: f32, Seconds, 2.0..=14.0;
        /// How much it minds such an enemy, at hopeless odds.
        shyness: f32, Factor, 0.0..=5.0;
        /// With no fight for this long, it begins to want one more.
        restless_after: f32, Seconds, 0.0..=30.0;
        /// Each further such time adds as much to that wish as it had at first.
        restless_within: f32, Seconds, 2.0..=60.0;
        /// The most that the wish is scaled by.
        most_restless: f32, Factor, 1.0..=8.0;
        /// Where a death is final, the power of its side's numbers over the enemy's that it is scaled by too.
        presses_numbers: f32, Factor, 0.0..=3.0;
    }
}

section! {
    /// Where it expects a lost enemy to appear.
    AnticipationTuning {
        /// Nobody is awaited from farther off.
        horizon: f32, Seconds, 0.3..=5.0;
        /// The same while it lies in wait, with the time to prepare something.
        horizon_in_ambush: f32, Seconds, 1.0..=8.0;
        /// How long he is awaited after he could have come.
        overdue: f32, Seconds, 0.2..=5.0;
        /// A place that has been in plain view for this long, with nobody in it, is empty.
        plainly_empty: f32, Seconds, 0.1..=2.0;
        /// How much longer a way seems to him if he has to turn round for it.
        turning_back: f32, Factor, 0.0..=10.0;
        /// The doubt, in seconds, that each second of a lead's age adds.
        staleness: f32, Factor, 0.0..=2.0;
        /// The doubt that is added if he was running away.
        leaving: f32, Seconds, 0.0..=2.0;
        /// How far on he is taken to be when he has just run out of view.
        runs_on: f32, Seconds, 0.0..=1.0;
        /// It runs backwards to watch for him only if he is due within this.
        looks_back: f32, Seconds, 0.0..=1.5;
    }
}
