//! Which weapon a bot takes, where it aims, and when it fires. How well it does so is up to its level.

use crate::key::section;

section! {
    /// Where it means to aim.
    AimTuning {
        /// How much of his run since the sighting that has sunk in it allows for.
        lead: f32, Share, 0.2..=1.3;
        /// How much more it expects of a change of course that had begun by that sighting.
        turn_lead: f32, Factor, 0.0..=1.5;
        /// How far above the middle of a standing enemy it aims, with every trick learnt.
        height: f32, Distance, 0.0..=28.0;
        /// The same for one who ducks.
        ducked_height: f32, Distance, 0.0..=14.0;
        /// How much lower it aims a shot that scatters, or that kills wherever it hits.
        chest_drop: f32, Distance, 0.0..=16.0;
        /// Scales the lead for a missile that flies straight.
        missile_lead: f32, Factor, 0.2..=1.6;
        /// How far ahead of him it puts a guided missile's dot.
        guided_lead: f32, Seconds, 0.0..=0.7;
        /// How far above his feet it aims a blast.
        blast_height: f32, Distance, 0.0..=36.0;
    }
}

section! {
    /// How near the aim has to seem before it fires. A level's trigger_slack scales the widths.
    TriggerTuning {
        /// A shot that takes this long to repeat is aimed with care.
        deliberate: f32, Seconds, 0.15..=1.0;
        /// For such a shot.
        careful_width: f32, Distance, 2.0..=60.0;
        /// For a charge, or a shot that takes over 0.6 s to repeat.
        heavy_width: f32, Distance, 2.0..=60.0;
        /// For a quick one.
        rapid_width: f32, Distance, 6.0..=140.0;
        /// For one that bursts.
        blast_width: f32, Distance, 8.0..=80.0;
        /// The share of a weapon's scatter that is added.
        spread: f32, Factor, 0.0..=1.5;
        /// It zooms in when he is this near the crosshair.
        zooms_within: f32, Radians, 0.02..=0.3;
    }
}

section! {
    /// Which fire mode it fights with: the one that it expects to kill soonest.
    ChoiceTuning {
        /// What it allows for armour, which nobody sees.
        armour: f32, Health, 0.0..=90.0;
        /// Scales a bullet's damage, for the hits to the head.
        head_hits: f32, Factor, 1.0..=2.2;
        /// How far a dodging enemy ends up from the aim, of what he runs while the hand lags.
        dodging: f32, Share, 0.0..=1.2;
        /// The same while a missile flies.
        dodging_missiles: f32, Share, 0.1..=1.2;
        /// Scales the time to a kill with a quick gun.
        rapid: f32, Factor, 0.3..=2.5;
        /// The same with what bursts.
        blast: f32, Factor, 0.3..=2.5;
        /// The same with a charge, which can be built up behind cover.
        charge: f32, Factor, 0.2..=2.0;
        /// The same with a zoom, within 160 units.
        zoom_near: f32, Factor, 0.5..=4.0;
        /// The same, within 800 units.
        zoom: f32, Factor, 0.3..=2.5;
        /// The same, beyond that.
        zoom_far: f32, Factor, 0.3..=2.0;
        /// What it costs to leave the whole job to a lesser weapon.
        running_dry: f32, Seconds, 0.0..=10.0;
        /// What a blast costs where its line of fire has been blocked.
        cramped: f32, Seconds, 0.0..=6.0;
        /// The farthest that it runs at someone with a club.
        lunge: f32, Distance, 0.0..=400.0;
        /// By how much another mode must be better.
        change_of_mode: f32, Seconds, 0.0..=0.8;
        /// By how much another weapon must be, beyond its drawing.
        change_of_weapon: f32, Seconds, 0.0..=2.0;
        /// For this long after a draw, another weapon must be 2 seconds better still.
        keeps_for: f32, Seconds, 1.0..=3.0;
    }
}

section! {
    /// What it holds between fights.
    ReadinessTuning {
        /// By how much another weapon must be better.
        change: f32, Seconds, 0.0..=1.5;
        /// For this long after a draw, another weapon must be 2 seconds better still.
        keeps_for: f32, Seconds, 1.5..=10.0;
        /// What it costs to hold something that bursts, as whoever turns up may be too near.
        blast_risk: f32, Seconds, 0.0..=3.0;
        /// How much of a charge it expects to have ready when an awaited enemy appears.
        head_start: f32, Share, 0.0..=1.5;
        /// How long before he is due it wants a charge to be full.
        charges_early: f32, Seconds, -1.0..=3.0;
        /// The distance at which it expects fights to begin, until it has had some.
        first_distance: f32, Distance, 150.0..=1000.0;
        /// How far each fight moves that expectation.
        distance_learning: f32, Share, 0.0..=0.6;
        /// How far it goes by that expectation, in place of where an awaited enemy should appear.
        usual_distance: f32, Share, 0.0..=1.0;
        /// It reloads a clip that is less full.
        reloads_below: f32, Share, 0.1..=1.0;
        /// The same for a reload of 3 seconds or more.
        slowly_reloads_below: f32, Share, 0.1..=1.0;
    }
}

section! {
    /// Grenades, satchels, mines and snarks.
    ThrowTuning {
        /// Between two throws, with every trick learnt. Chance adds up to as much again.
        least_pause: f32, Seconds, 0.5..=15.0;
        /// How many such pauses it leaves between two mines.
        mine_pause: f32, Factor, 1.0..=20.0;
        /// A throw that has come to nothing in this long is dropped.
        patience: f64, Seconds, 1.0..=4.0;
        /// It mines a way that is narrower.
        narrow: f32, Distance, 64.0..=300.0;
        /// It sets a satchel off with an enemy within this share of the blast's radius.
        satchel_reach: f32, Share, 0.3..=1.0;
        /// After this long nobody is coming, and it sets the satchel off to be rid of it.
        satchel_lasts: f64, Seconds, 5.0..=60.0;
    }
}
