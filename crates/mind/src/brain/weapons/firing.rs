//! Firing one mode of a gun at a target: leading it, zooming, charging, and steering a rocket.

use glam::Vec3;
use racc_games::weapons::facts::{AttackKind, FireButton, FireMode, ModeSwitch, Steering};
use racc_games::{Keys, Slot, Typed};
use rand_pcg::Pcg32;

use super::aim::{AimPoint, AimTarget};
use super::ballistics::Trajectory;
use super::drawing::is_switched_on;
use super::known::{UsableWeapon, WeaponPick};
use super::{Activity, Blast, Shooter, WeaponHandling, choice, safety};
use crate::arbiters::TriggerIntent;
use crate::percepts::{Attention, Percepts};
use crate::profile::{Faculties, SkillLimits};

/// With this many seconds between shots the trigger is not held, and goes down this long before the next.
const CLICKS_FROM_SECONDS: f32 = 0.25;
const CLICKS_AHEAD: f32 = 0.12;
/// With this many, a miss is dear.
const HEAVY_SECONDS: f32 = 0.6;

#[derive(Default)]
pub struct Firing {
    /// The mode whose button is being held for a charge, and since when.
    pub charging: Option<(WeaponPick, f64)>,
    /// Until when a missile of its own follows the crosshair, or is yet to leave the barrel.
    pub steering: Option<(WeaponPick, f64)>,
    /// When a zoom or a laser was last switched.
    switched_at: f64,
    /// The last explosive shot that the finger went down for.
    meant: Option<(WeaponPick, Blast)>,
}

impl Firing {
    /// The seconds for which a mode has been charging.
    pub fn charge(&self, pick: WeaponPick, now: f64) -> Option<f32> {
        let (_, since) = self.charging.filter(|charging| charging.0 == pick)?;
        Some((now - since) as f32)
    }
}

impl WeaponHandling {
    /// The seconds until the charge that it holds is full.
    pub fn charge_wait(&self, shooter: &Shooter) -> f32 {
        let left = self.firing.charging.and_then(|(pick, since)| {
            Some(shooter.weapon(pick)?.mode.charge?.full - (shooter.now - since) as f32)
        });
        left.unwrap_or(0.0).max(0.0)
    }

    /// Notes what has become of the last pull of the trigger.
    pub(super) fn follow_shot(&mut self, shooter: &Shooter) {
        let (now, firing) = (shooter.now, &mut self.firing);
        let in_hand = |pick: WeaponPick| shooter.weapon(pick).filter(|weapon| weapon.owned.held);
        if let Some((pick, blast)) = firing.meant.take()
            && let Some(weapon) = in_hand(pick)
        {
            self.blast = Some(blast);
            if weapon.mode.steering == Steering::Guided {
                firing.steering = Some((pick, blast.until));
            } else if weapon.mode.delay > 0.0 && firing.steering.is_none() {
                firing.steering = Some((pick, now + f64::from(weapon.mode.delay)));
            }
        }
        firing.steering = firing
            .steering
            .filter(|&(pick, until)| now < until && in_hand(pick).is_some());
        // A charge goes off by itself with the last cell, and fizzles under water.
        let lasts = |weapon: UsableWeapon| {
            weapon.owned.rounds() > 0
                && (weapon.facts.under_water || shooter.percepts.body.water_level < 3)
        };
        firing.charging = firing
            .charging
            .filter(|it| in_hand(it.0).is_some_and(lasts));
    }

    /// `health` is what the target is thought to have left.
    pub(super) fn fire(
        &mut self,
        weapon: &UsableWeapon,
        target: &AimTarget,
        health: f32,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> TriggerIntent {
        let (percepts, now, mode) = (shooter.percepts, shooter.now, weapon.mode);
        let solved = self.trajectory(mode, target, shooter);
        let trajectory = solved.unwrap_or(Trajectory::instant(target.at - percepts.body.eyes()));
        let aim_point = self
            .aim_noise
            .point(trajectory.aim, target.velocity, shooter, random);
        let mut hands = TriggerIntent {
            look: Some(aim_point.look),
            keys: Keys::empty(),
            typed: self.drawing.draw(weapon, now),
        };
        if !weapon.owned.held {
            return hands;
        }
        if weapon.loaded() < 1.0 && self.firing.charging.is_none() {
            // The laser's dot may not move while a key is down.
            if self.firing.steering.is_none() {
                hands.keys = self.drawing.reload(weapon, now);
            }
            return hands;
        }
        let (wait, distance) = (self.drawing.wait(weapon, now), trajectory.impact.length());
        let is_barred = self.friends.are_in_the_way(
            mode,
            &trajectory,
            shooter.percepts,
            shooter.game.rules,
            shooter.now,
        );
        if is_barred {
            self.activity = Activity::HoldingFire;
        }
        let mut fires = solved.is_some()
            && (target.in_view
                || mode.splashes()
                    && mode.radius() > 150.0
                    && !safety::can_hurt_friends(shooter.percepts, shooter.game.rules))
            && distance < mode.reach
            && is_on_target(mode, &aim_point, distance, shooter)
            && !is_barred
            && (mode.charge.is_some()
                || !hesitates(
                    shooter.persona.slot,
                    shooter.persona.skill_limits,
                    shooter.now,
                ))
            && safety::has_room(mode, &trajectory, target, percepts);
        if mode.splashes() || mode.charge.is_some() && mode.bounces {
            if wait < 0.15 && aim_point.error < 0.3 {
                self.ask_for_room(mode, &trajectory, shooter.percepts, attention);
            }
            // Only a fresh look will do for what bursts.
            fires &= self.has_room && (percepts.looked && wait == 0.0 || !mode.splashes());
        }
        if mode.charge.is_some() {
            let enough = choice::charge_for(mode, health).0;
            let lets_go = fires
                && self.firing.charge(weapon.pick, now) >= Some(enough)
                && safety::can_take_kick(
                    trajectory.aim,
                    mode.kick,
                    shooter.percepts,
                    shooter.mesh,
                    shooter.game.physics,
                );
            hands.keys = self.charge(weapon, lets_go, &mut hands.typed, shooter);
            return hands;
        }
        let wants_on = mode.switch.is_some();
        // A zoom is put off until the target is near the crosshair, where it stays in the picture.
        let may_switch = mode.switch != Some(ModeSwitch::Zoom)
            || target.in_view && aim_point.error < shooter.tuning.trigger.zooms_within;
        if may_switch {
            hands.keys = self.switch(
                weapon,
                wants_on,
                shooter.percepts,
                shooter.persona.faculties,
                shooter.now,
                attention,
            );
        }
        let awaits_zoom = mode.switch == Some(ModeSwitch::Zoom) && !percepts.inventory.is_zoomed();
        // A slow gun is clicked for each shot, as it comes ready.
        let is_early = mode.seconds > CLICKS_FROM_SECONDS && wait > CLICKS_AHEAD;
        if fires && !awaits_zoom && !is_early {
            hands.keys |= weapon.trigger();
            if mode.splashes() {
                let blast = Blast::of(
                    mode,
                    percepts.body.eyes() + trajectory.impact,
                    now,
                    trajectory.seconds,
                );
                self.firing.meant = Some((weapon.pick, blast));
            }
        }
        hands
    }

    fn trajectory(
        &self,
        mode: &FireMode,
        target: &AimTarget,
        shooter: &Shooter,
    ) -> Option<Trajectory> {
        let (body, tricks) = (&shooter.percepts.body, shooter.persona.skill_limits.tricks);
        let tuning = &shooter.tuning.aim;
        // A blast at his feet needs no direct hit.
        let floor = target
            .floor
            .filter(|_| mode.splashes() && tricks > 0.0 && shooter.persona.faculties.mind);
        let offset = floor.map_or(target.at, |floor| {
            target.at.with_z(floor + tuning.blast_height)
        }) - body.eyes();
        if mode.kind != AttackKind::Missile {
            return Some(Trajectory::instant(offset));
        }
        // Over a long flight, a dodge to and fro comes to nothing, and only his drift counts.
        let seconds = mode.delay + offset.length() / mode.speed;
        let course = target
            .velocity
            .with_z(0.0)
            .lerp(self.track.drift(), (seconds - 0.2).clamp(0.0, 1.0));
        let lead = match mode.steering {
            Steering::Straight => {
                course
                    * tuning.missile_lead
                    * (0.5 + 0.5 * tricks)
                    * (1.0 - 0.25 * seconds).max(0.5)
            }
            Steering::Guided => course * tuning.guided_lead / seconds,
            Steering::Homing => Vec3::ZERO,
        };
        let lead = if target.in_view { lead } else { Vec3::ZERO };
        Trajectory::to(offset, lead, mode, body, shooter.game.physics.gravity)
    }

    /// With the enemy gone, keeps the crosshair where a missile was sent, and so off nearer walls.
    pub(super) fn steer_missile(&mut self, percepts: &Percepts) -> Option<TriggerIntent> {
        let blast = self.firing.steering.and(self.blast)?;
        self.activity = Activity::Steering;
        Some(TriggerIntent {
            look: Some(blast.at - percepts.body.eyes()),
            ..TriggerIntent::default()
        })
    }

    /// Has the next look check that a shot has the room that it needs.
    pub(super) fn ask_for_room(
        &mut self,
        mode: &FireMode,
        trajectory: &Trajectory,
        percepts: &Percepts,
        attention: &mut Attention,
    ) {
        let depths = &mut attention.depths;
        depths.clear();
        if mode.splashes() {
            let is_guided = mode.steering == Steering::Guided;
            let sidestep = percepts.body.velocity * if is_guided { 0.35 } else { 0.0 };
            depths.extend(safety::clearance(trajectory, mode.radius(), sidestep));
        } else {
            // A charge that glances off a wall bursts there.
            depths.push(trajectory.impact.clamp_length_max(250.0) * 0.9);
        }
    }

    /// The key that brings the zoom or the laser to the state that is wanted, if it is not in it.
    pub(super) fn switch(
        &mut self,
        weapon: &UsableWeapon,
        wants_on: bool,
        percepts: &Percepts,
        faculties: Faculties,
        now: f64,
        attention: &mut Attention,
    ) -> Keys {
        /// For the dot to come or go, and to be seen to.
        const SETTLING: f64 = 0.6;
        if !faculties.mind || !weapon.owned.held || self.drawing.is_reloading() {
            return Keys::empty();
        }
        let is_laser = weapon.facts.switch() == Some(ModeSwitch::Laser);
        let since = if is_laser && self.drawing.is_drawing(now - 0.2) {
            0.0
        } else {
            now - self.firing.switched_at
        };
        attention.dot |= is_laser && since > SETTLING / 2.0;
        if is_switched_on(weapon, percepts) != Some(!wants_on) || is_laser && since < SETTLING {
            return Keys::empty();
        }
        self.firing.switched_at = now;
        FireButton::Secondary.key()
    }

    /// Begins or keeps up a charge, unless it `lets_go`. One that nears its limit is got rid of.
    pub(super) fn charge(
        &mut self,
        weapon: &UsableWeapon,
        lets_go: bool,
        typed: &mut Option<Typed>,
        shooter: &Shooter,
    ) -> Keys {
        let now = shooter.now;
        let limit = weapon.mode.charge.map_or(0.0, |charge| charge.limit);
        let Some(seconds) = self.firing.charge(weapon.pick, now) else {
            let begins =
                self.drawing.wait(weapon, now) == 0.0 && shooter.percepts.body.charge == 0.0;
            self.firing.charging = begins.then_some((weapon.pick, now));
            return if begins {
                weapon.trigger()
            } else {
                Keys::empty()
            };
        };
        if lets_go || seconds > 0.92 * limit {
            self.firing.charging = None;
            return Keys::empty();
        }
        if seconds > 0.8 * limit {
            // Putting it away loses the charge with no kick, and no shot at nobody knows whom.
            let others = shooter.weapons();
            let other = others
                .filter(|other| other.pick.id != weapon.pick.id)
                .max_by(|a, b| a.facts.power.total_cmp(&b.facts.power));
            *typed = other.and_then(|other| self.drawing.draw(&other, now));
        }
        weapon.trigger()
    }
}

/// A beginner fires a short burst, and looks to see what it did.
fn hesitates(slot: Slot, skill_limits: &SkillLimits, now: f64) -> bool {
    const BURST: f64 = 0.4;
    let pause = f64::from(skill_limits.hesitation_seconds);
    pause > 0.0 && (now + f64::from(slot.0)) % (BURST + pause) > BURST
}

fn is_on_target(mode: &FireMode, aim_point: &AimPoint, distance: f32, shooter: &Shooter) -> bool {
    let (persona, tuning) = (shooter.persona, &shooter.tuning.trigger);
    let is_slow = mode.seconds > tuning.deliberate || mode.charge.is_some();
    let is_heavy = mode.seconds > HEAVY_SECONDS || mode.charge.is_some();
    let width = match mode.kind {
        AttackKind::Melee => 30.0,
        _ if mode.splashes() => tuning.blast_width,
        _ if is_heavy && persona.faculties.mind => tuning.heavy_width,
        _ if is_slow && persona.faculties.mind => tuning.careful_width,
        _ => tuning.rapid_width,
    };
    let cone = match mode.steering {
        Steering::Straight => tuning.spread * mode.spread.x + if is_slow { 0.003 } else { 0.01 },
        Steering::Guided => 0.03,
        Steering::Homing => 0.15,
    };
    aim_point.error < width * persona.skill_limits.trigger_slack / distance.max(1.0) + cone
}
