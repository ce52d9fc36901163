//! Which weapon, and which of its modes: the one that should kill soonest in this bot's hand.

use std::f32::consts::FRAC_PI_2;

use racc_games::physics::FULL_HEALTH;
use racc_games::weapons::facts::{AttackKind, FireButton, FireMode, ModeSwitch, Steering};
use racc_tuning::weapons::ChoiceTuning;

use super::Shooter;
use super::drawing::WeaponDrawing;
use super::known::UsableWeapon;
use crate::percepts::Percepts;
use crate::profile::{Faculties, SkillLimits};

/// Half the width and half the height of what a bullet can hit of a player.
const BODY: [f32; 2] = [11.0, 28.0];

/// A quick gun fires again within this many seconds.
pub const RAPID: f32 = 0.15;

/// The `tricks` that it takes to use a second trigger, and a zoom or a charge.
const SECOND_TRIGGER: f32 = 0.2;
const FINESSE: f32 = 0.5;

/// What the choice depends on, of whatever is to be killed.
#[derive(Clone, Copy, Debug)]
pub struct TargetFacts {
    pub distance: f32,
    pub health: f32,
    /// How fast it has been moving.
    pub pace: f32,
    /// The share of a blast's promise that holds: less with no floor to hit, none across a water's surface.
    pub splash: f32,
}

impl TargetFacts {
    pub fn typical(distance: f32, tuning: &ChoiceTuning) -> TargetFacts {
        TargetFacts {
            distance,
            health: FULL_HEALTH + tuning.armour,
            pace: 230.0,
            splash: 1.0,
        }
    }
}

/// Whether this bot would think of using a mode.
pub fn is_known(weapon: &UsableWeapon, faculties: Faculties, skill_limits: &SkillLimits) -> bool {
    let is_second = weapon.pick.button == FireButton::Secondary
        && weapon.facts.mode(FireButton::Primary).is_some();
    if !faculties.mind {
        return weapon.mode.kind.is_gun() && !is_second;
    }
    let needed = match weapon.mode.switch {
        _ if !is_second => 0.0,
        Some(ModeSwitch::Laser) => 0.0,
        None if weapon.mode.charge.is_none() => SECOND_TRIGGER,
        _ => FINESSE,
    };
    skill_limits.tricks >= needed
}

/// The seconds for which to hold a charge, and the damage that it then does.
pub fn charge_for(mode: &FireMode, health: f32) -> (f32, f32) {
    mode.charge.map_or((0.0, mode.damage), |charge| {
        let seconds =
            (charge.full * health / mode.damage.max(1.0)).clamp(charge.least, charge.full);
        (seconds, mode.damage * seconds / charge.full)
    })
}

/// The chance that a pellet hits, and the damage that a shot's blast should do.
fn expected_hit(mode: &FireMode, target_facts: &TargetFacts, shooter: &Shooter) -> (f32, f32) {
    let (skill_limits, tuning) = (shooter.persona.skill_limits, &shooter.tuning.choice);
    let distance = target_facts.distance;
    let flight = match (mode.kind, mode.steering) {
        (AttackKind::Melee, _) => return (0.6, 0.0),
        (AttackKind::Bullet, _) => 0.0,
        (_, Steering::Straight) => mode.delay + distance / mode.speed,
        (_, Steering::Guided) => 0.25,
        (_, Steering::Homing) => return (0.7 - 0.35 * distance / mode.reach, 0.0),
    };
    let lag = skill_limits.tracking_seconds + 0.04 + shooter.persona.mouse_lag;
    let dodge = target_facts.pace * (tuning.dodging * lag + tuning.dodging_missiles * flight);
    let steadied = if mode.switch == Some(ModeSwitch::Zoom) {
        0.4
    } else {
        1.0
    };
    let shake = 0.6 * steadied * skill_limits.tremor.to_radians() * distance;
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
        AttackKind::Bullet => chance * mode.blast,
        // A shot at the floor that is a little high lands far behind him.
        _ => target_facts.splash * mode.blast_at(20.0 + 1.3 * dodge + shake * distance / 100.0),
    };
    (chance, blast)
}

/// With `wait` seconds until the first shot. `None` if it would never kill.
pub fn seconds_to_kill(
    weapon: &UsableWeapon,
    wait: f32,
    target_facts: &TargetFacts,
    shooter: &Shooter,
) -> Option<f32> {
    let (mode, tuning) = (weapon.mode, &shooter.tuning.choice);
    let nearest = mode.safe_distance(shooter.percepts.health);
    let distance = target_facts.distance.min(mode.reach).max(nearest);
    // He does not wait to be walked up to, or away from.
    let walk = 3.0 * (target_facts.distance - distance).abs() / shooter.game.physics.max_speed
        + if distance > target_facts.distance {
            2.0
        } else {
            0.0
        };
    // Nobody who has a gun runs far with a club.
    let is_hopeless =
        mode.kind == AttackKind::Melee && target_facts.distance > mode.reach + tuning.lunge;
    let walk = if is_hopeless { walk + 60.0 } else { walk };
    let slow = match mode.kind {
        AttackKind::Grenade if distance < 1000.0 => Some(9.0),
        AttackKind::Grenade | AttackKind::Creature => Some(14.0),
        AttackKind::Satchel => Some(18.0),
        AttackKind::Mine => Some(40.0),
        AttackKind::Melee | AttackKind::Bullet | AttackKind::Missile => None,
    };
    if let Some(seconds) = slow {
        return Some(wait + walk + seconds);
    }
    let target_facts = TargetFacts {
        distance,
        ..*target_facts
    };
    let (chance, blast) = expected_hit(mode, &target_facts, shooter);
    let (charging, damage) = charge_for(mode, target_facts.health);
    let luck = if mode.kind == AttackKind::Bullet {
        tuning.head_hits
    } else {
        1.0
    };
    // What the last hit does beyond his health is wasted.
    let hit = (damage * luck).min(target_facts.health);
    let each = chance * mode.pellets * hit + blast;
    let last = (hit.max(blast) / 2.0)
        .min(target_facts.health - hit)
        .max(0.0);
    let shots = ((target_facts.health + last) / Some(each).filter(|&it| it > 0.01)?).max(1.0);
    let beyond = |have: f32| (shots - have.max(1.0)).max(0.0);
    let refills = match weapon.facts.regrow_seconds {
        Some(seconds) => beyond(weapon.shots()) * (seconds - mode.seconds).max(0.0),
        None => {
            let clip = (f32::from(weapon.facts.clip) / mode.rounds.max(0.01)).max(1.0);
            let reloaded = beyond(weapon.loaded()) - beyond(weapon.shots());
            let reloads = (reloaded / clip).max((reloaded / 2.0).min(1.0));
            let reload = (weapon.reload_seconds(clip.min(reloaded)) - mode.seconds).max(0.0);
            // When it runs dry, a lesser weapon has to finish the job.
            reloads * reload + tuning.running_dry * beyond(weapon.shots()) / shots
        }
    };
    let handiness = match mode.switch {
        Some(ModeSwitch::Zoom) if distance < 160.0 => tuning.zoom_near,
        Some(ModeSwitch::Zoom) if distance < 800.0 => tuning.zoom,
        // A far enemy is easier to keep in sight through a lens.
        Some(ModeSwitch::Zoom) => tuning.zoom_far,
        // A charge can be built up while he is behind something, and gives him no warning.
        _ if mode.charge.is_some() => tuning.charge,
        _ if mode.splashes() => tuning.blast,
        _ if mode.seconds <= RAPID => tuning.rapid,
        _ => 1.0,
    };
    let firing = charging * shots + mode.seconds * (shots - 1.0).max(0.25);
    Some(wait + walk + (firing + refills) * handiness)
}

/// The bare mind's measure: less for a stronger weapon, and more when it is ill suited or not ready.
fn plain_cost(
    weapon: &UsableWeapon,
    wait: f32,
    target_facts: &TargetFacts,
    percepts: &Percepts,
) -> f32 {
    let is_apt = (weapon.mode.safe_distance(percepts.health)..weapon.mode.reach)
        .contains(&target_facts.distance);
    let far = (target_facts.distance / (4.0 * weapon.mode.range())).max(1.0);
    far * if is_apt { 2.0 } else { 20.0 } / weapon.facts.power.max(0.01) + wait
}

/// The mode of least cost. `adjust` gets each with its seconds of waiting, and may change or veto that.
pub fn best<'k>(
    drawing: &WeaponDrawing,
    target_facts: &TargetFacts,
    shooter: &Shooter<'k>,
    adjust: impl Fn(&UsableWeapon, f32) -> Option<f32>,
) -> Option<(UsableWeapon<'k>, f32)> {
    let cost = |weapon: UsableWeapon<'k>| {
        let wait = adjust(&weapon, drawing.wait(&weapon, shooter.now))?;
        let cost = if !shooter.persona.faculties.mind {
            plain_cost(&weapon, wait, target_facts, shooter.percepts)
        } else {
            seconds_to_kill(&weapon, wait, target_facts, shooter)?
        };
        Some((weapon, cost))
    };
    shooter
        .weapons()
        .filter(|weapon| {
            is_known(
                weapon,
                shooter.persona.faculties,
                shooter.persona.skill_limits,
            )
        })
        .filter_map(cost)
        .min_by(|a, b| a.1.total_cmp(&b.1))
}
