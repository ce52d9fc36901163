//! Which weapon, and which of its modes: the one that should kill soonest in this bot's hand.

use std::f32::consts::FRAC_PI_2;

use racc_games::weapons::facts::{Button, Kind, Mode, Steering, Switch};

use super::drawing::Rack;
use super::known::Arm;
use crate::brain::Situation;

/// Half the width and half the height of what a bullet can hit of a player.
const BODY: [f32; 2] = [11.0, 28.0];
/// Some hits are to the head, which counts triple.
const HEAD_HITS: f32 = 1.3;
/// As far as it is worth running at someone to hit him.
const LUNGE: f32 = 150.0;
/// Nobody sees armour, so a little is always allowed for.
pub const ARMOUR: f32 = 25.0;

/// The `tricks` that it takes to use a second trigger, and a zoom or a charge.
const SECOND_TRIGGER: f32 = 0.2;
const FINESSE: f32 = 0.5;

/// What the choice depends on, of whatever is to be killed.
#[derive(Clone, Copy, Debug)]
pub struct Quarry {
    pub distance: f32,
    pub health: f32,
    /// How fast it has been moving.
    pub pace: f32,
    /// The share of a blast's promise that holds: less with no floor to hit, none across a water's surface.
    pub splash: f32,
}

impl Quarry {
    pub fn typical(distance: f32) -> Quarry {
        Quarry {
            distance,
            health: 100.0 + ARMOUR,
            pace: 230.0,
            splash: 1.0,
        }
    }
}

/// Whether this bot would think of using a mode.
pub fn is_known(arm: &Arm, situation: &Situation) -> bool {
    let is_second =
        arm.pick.button == Button::Secondary && arm.facts.mode(Button::Primary).is_some();
    if !situation.faculties.mind {
        return arm.mode.kind.is_gun() && !is_second;
    }
    let needed = match arm.mode.switch {
        _ if !is_second => 0.0,
        Some(Switch::Laser) => 0.0,
        None if arm.mode.charge.is_none() => SECOND_TRIGGER,
        _ => FINESSE,
    };
    situation.talent.tricks >= needed
}

/// The seconds for which to hold a charge, and the damage that it then does.
pub fn charge_for(mode: &Mode, health: f32) -> (f32, f32) {
    mode.charge.map_or((0.0, mode.damage), |charge| {
        let seconds =
            (charge.full * health / mode.damage.max(1.0)).clamp(charge.least, charge.full);
        (seconds, mode.damage * seconds / charge.full)
    })
}

/// The chance that a pellet hits, and the damage that a shot's blast should do.
fn promise(mode: &Mode, quarry: &Quarry, situation: &Situation) -> (f32, f32) {
    /// The share of his way that a dodging player ends up from where he was expected.
    const DODGING: f32 = 0.3;
    let (talent, distance) = (&situation.talent, quarry.distance);
    let flight = match (mode.kind, mode.steering) {
        (Kind::Melee, _) => return (0.6, 0.0),
        (Kind::Bullet, _) => 0.0,
        (_, Steering::Straight) => mode.delay + distance / mode.speed,
        (_, Steering::Guided) => 0.25,
        (_, Steering::Homing) => return (0.7 - 0.35 * distance / mode.reach, 0.0),
    };
    let lag = talent.tracking_seconds + 0.04 + situation.mouse_lag;
    let dodge = quarry.pace * (DODGING * lag + 0.45 * flight);
    let steadied = if mode.switch == Some(Switch::Zoom) {
        0.4
    } else {
        1.0
    };
    let shake = 0.6 * steadied * talent.tremor.to_radians() * distance;
    // The game adds two even draws, whose deviation is 0.41 of the largest.
    let scatter = mode.spread * 0.41 * distance;
    let variances = [
        dodge * dodge + shake * shake + scatter.x * scatter.x,
        0.1 * dodge * dodge + 0.4 * shake * shake + scatter.y * scatter.y,
    ];
    // Close to the normal distribution's share within ±half.
    let within = |half: f32, variance: f32| half / (half * half + FRAC_PI_2 * variance).sqrt();
    let chance = within(BODY[0], variances[0]) * within(BODY[1], variances[1]).sqrt();
    let blast = match mode.kind {
        Kind::Bullet => chance * mode.blast,
        // A shot at the floor that is a little high lands far behind him.
        _ => quarry.splash * mode.blast_at(20.0 + 1.3 * dodge + shake * distance / 100.0),
    };
    (chance, blast)
}

/// With `wait` seconds until the first shot. `None` if it would never kill.
pub fn seconds_to_kill(
    arm: &Arm,
    wait: f32,
    quarry: &Quarry,
    situation: &Situation,
) -> Option<f32> {
    let mode = arm.mode;
    let nearest = mode.safe_distance(situation.percepts.health);
    let distance = quarry.distance.min(mode.reach).max(nearest);
    // He does not wait to be walked up to, or away from.
    let walk = 3.0 * (quarry.distance - distance).abs() / situation.physics.max_speed
        + if distance > quarry.distance { 2.0 } else { 0.0 };
    // Nobody who has a gun runs far with a club.
    let is_forlorn = mode.kind == Kind::Melee && quarry.distance > mode.reach + LUNGE;
    let walk = if is_forlorn { walk + 60.0 } else { walk };
    let slow = match mode.kind {
        Kind::Grenade if distance < 1000.0 => Some(9.0),
        Kind::Grenade | Kind::Creature => Some(14.0),
        Kind::Satchel => Some(18.0),
        Kind::Mine => Some(40.0),
        Kind::Melee | Kind::Bullet | Kind::Missile => None,
    };
    if let Some(seconds) = slow {
        return Some(wait + walk + seconds);
    }
    let quarry = Quarry {
        distance,
        ..*quarry
    };
    let (chance, blast) = promise(mode, &quarry, situation);
    let (charging, damage) = charge_for(mode, quarry.health);
    let luck = if mode.kind == Kind::Bullet {
        HEAD_HITS
    } else {
        1.0
    };
    // What the last hit does beyond his health is wasted.
    let hit = (damage * luck).min(quarry.health);
    let each = chance * mode.pellets * hit + blast;
    let last = (hit.max(blast) / 2.0).min(quarry.health - hit).max(0.0);
    let shots = ((quarry.health + last) / Some(each).filter(|&it| it > 0.01)?).max(1.0);
    let beyond = |have: f32| (shots - have.max(1.0)).max(0.0);
    let refills = match arm.facts.regrow_seconds {
        Some(seconds) => beyond(arm.shots()) * (seconds - mode.seconds).max(0.0),
        None => {
            let clip = (f32::from(arm.facts.clip) / mode.rounds.max(0.01)).max(1.0);
            let reloaded = beyond(arm.loaded()) - beyond(arm.shots());
            let reloads = (reloaded / clip).max((reloaded / 2.0).min(1.0));
            let reload = (arm.reload_seconds(clip.min(reloaded)) - mode.seconds).max(0.0);
            // When it runs dry, a lesser weapon has to finish the job.
            reloads * reload + 4.0 * beyond(arm.shots()) / shots
        }
    };
    let handiness = match mode.switch {
        Some(Switch::Zoom) if distance < 160.0 => 2.0,
        Some(Switch::Zoom) if distance < 800.0 => 1.15,
        // A far enemy is easier to keep in sight through a lens.
        Some(Switch::Zoom) => 0.85,
        // A charge can be built up while he is behind something, and gives him no warning.
        _ if mode.charge.is_some() => 0.8,
        _ => 1.0,
    };
    let firing = charging * shots + mode.seconds * (shots - 1.0).max(0.25);
    Some(wait + walk + (firing + refills) * handiness)
}

/// The bare mind's measure: less for a stronger weapon, and more when it is ill suited or not ready.
fn plain_cost(arm: &Arm, wait: f32, quarry: &Quarry, situation: &Situation) -> f32 {
    let is_apt = (arm.mode.safe_distance(situation.percepts.health)..arm.mode.reach)
        .contains(&quarry.distance);
    let far = (quarry.distance / (4.0 * arm.mode.range())).max(1.0);
    far * if is_apt { 2.0 } else { 20.0 } / arm.facts.power.max(0.01) + wait
}

/// The mode of least cost. `adjust` gets each with its seconds of waiting, and may change or veto that.
pub fn best<'k>(
    rack: &Rack,
    quarry: &Quarry,
    situation: &Situation<'k>,
    adjust: impl Fn(&Arm, f32) -> Option<f32>,
) -> Option<(Arm<'k>, f32)> {
    let cost = |arm: Arm<'k>| {
        let wait = adjust(&arm, rack.wait(&arm, situation.now))?;
        let cost = if !situation.faculties.mind {
            plain_cost(&arm, wait, quarry, situation)
        } else {
            seconds_to_kill(&arm, wait, quarry, situation)?
        };
        Some((arm, cost))
    };
    situation
        .arms()
        .filter(|arm| is_known(arm, situation))
        .filter_map(cost)
        .min_by(|a, b| a.1.total_cmp(&b.1))
}
