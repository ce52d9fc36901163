//! Firing one mode of a gun at a mark: leading it, zooming, charging, and steering a rocket.

use glam::Vec3;
use racc_games::weapons::facts::{AttackKind, FireButton, FireMode, ModeSwitch, Steering};
use racc_games::{Keys, Typed};

use super::aim::{AimPoint, AimTarget};
use super::ballistics::Trajectory;
use super::drawing::is_switched_on;
use super::known::{UsableWeapon, WeaponPick};
use super::{Blast, Task, WeaponHandling, choice, safety};
use crate::brain::{HandIntent, Situation};

/// A shot that takes this long to repeat is worth aiming with care.
const DELIBERATE: f32 = 0.45;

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
    /// Notes what has become of the last pull of the trigger.
    pub(super) fn follow_shot(&mut self, situation: &Situation) {
        let (now, firing_state) = (situation.now, &mut self.firing_state);
        let in_hand = |pick: WeaponPick| situation.arm(pick).filter(|arm| arm.owned.held);
        if let Some((pick, blast)) = firing_state.meant.take()
            && let Some(arm) = in_hand(pick)
        {
            self.blast = Some(blast);
            if arm.mode.steering == Steering::Guided {
                firing_state.steering = Some((pick, blast.until));
            } else if arm.mode.delay > 0.0 && firing_state.steering.is_none() {
                firing_state.steering = Some((pick, now + f64::from(arm.mode.delay)));
            }
        }
        firing_state.steering = firing_state
            .steering
            .filter(|&(pick, until)| now < until && in_hand(pick).is_some());
        // A charge goes off by itself with the last cell, and fizzles under water.
        let lasts = |arm: UsableWeapon| {
            arm.owned.rounds() > 0
                && (arm.facts.under_water || situation.percepts.body.water_level < 3)
        };
        firing_state.charging = firing_state
            .charging
            .filter(|it| in_hand(it.0).is_some_and(lasts));
    }

    /// `health` is what the mark is thought to have left.
    pub(super) fn fire(
        &mut self,
        arm: &UsableWeapon,
        mark: &AimTarget,
        health: f32,
        situation: &mut Situation,
    ) -> HandIntent {
        let (percepts, now, mode) = (situation.percepts, situation.now, arm.mode);
        let solved = self.flight(mode, mark, situation);
        let flight = solved.unwrap_or(Trajectory::instant(mark.at - percepts.body.eyes()));
        let sight = self.wrist.point(flight.aim, mark.velocity, situation);
        let mut work = HandIntent {
            look: Some(sight.look),
            keys: Keys::empty(),
            typed: self.rack.draw(arm, now),
        };
        if !arm.owned.held {
            return work;
        }
        if arm.loaded() < 1.0 && self.firing_state.charging.is_none() {
            // The laser's dot may not move while a key is down.
            if self.firing_state.steering.is_none() {
                work.keys = self.rack.reload(arm, now);
            }
            return work;
        }
        let (wait, distance) = (self.rack.wait(arm, now), flight.impact.length());
        let is_barred = self.friends.are_in_the_way(mode, &flight, situation);
        if is_barred {
            self.task = Task::HoldingFire;
        }
        let mut fires = solved.is_some()
            && (mark.in_view
                || mode.splashes()
                    && mode.radius() > 150.0
                    && !safety::can_hurt_friends(situation))
            && distance < mode.reach
            && is_on_target(mode, &sight, distance, situation)
            && !is_barred
            && (mode.charge.is_some() || !hesitates(situation))
            && safety::has_room(mode, &flight, mark, percepts);
        if mode.splashes() || mode.charge.is_some() && mode.bounces {
            if wait < 0.15 && sight.error < 0.3 {
                self.ask_for_room(mode, &flight, situation);
            }
            // Only a fresh look will do for what bursts.
            fires &= self.has_room && (percepts.looked && wait == 0.0 || !mode.splashes());
        }
        if mode.charge.is_some() {
            let enough = choice::charge_for(mode, health).0;
            let lets_go = fires
                && self.firing_state.charge(arm.pick, now) >= Some(enough)
                && safety::can_take_kick(flight.aim, mode.kick, situation);
            work.keys = self.charge(arm, lets_go, &mut work.typed, situation);
            return work;
        }
        let wants_on = mode.switch.is_some();
        // A zoom is put off until the mark is near the crosshair, where it stays in the picture.
        let may_switch =
            mode.switch != Some(ModeSwitch::Zoom) || mark.in_view && sight.error < 0.08;
        if may_switch {
            work.keys = self.switch(arm, wants_on, situation);
        }
        let awaits_zoom = mode.switch == Some(ModeSwitch::Zoom) && !percepts.inventory.is_zoomed();
        if fires && !awaits_zoom {
            work.keys |= arm.trigger();
            if mode.splashes() {
                let blast = Blast::of(
                    mode,
                    percepts.body.eyes() + flight.impact,
                    now,
                    flight.seconds,
                );
                self.firing_state.meant = Some((arm.pick, blast));
            }
        }
        work
    }

    fn flight(
        &self,
        mode: &FireMode,
        mark: &AimTarget,
        situation: &Situation,
    ) -> Option<Trajectory> {
        let (body, tricks) = (&situation.percepts.body, situation.skill_limits.tricks);
        // A blast at his feet needs no direct hit.
        let floor = mark
            .floor
            .filter(|_| mode.splashes() && tricks > 0.0 && situation.faculties.mind);
        let offset = floor.map_or(mark.at, |floor| mark.at.with_z(floor + 6.0)) - body.eyes();
        if mode.kind != AttackKind::Missile {
            return Some(Trajectory::instant(offset));
        }
        // Over a long flight, a dodge to and fro comes to nothing, and only his drift counts.
        let seconds = mode.delay + offset.length() / mode.speed;
        let course = mark
            .velocity
            .with_z(0.0)
            .lerp(self.track.drift(), (seconds - 0.2).clamp(0.0, 1.0));
        let lead = match mode.steering {
            Steering::Straight => course * (0.5 + 0.5 * tricks) * (1.0 - 0.25 * seconds).max(0.5),
            Steering::Guided => course * 0.25 / seconds,
            Steering::Homing => Vec3::ZERO,
        };
        let lead = if mark.in_view { lead } else { Vec3::ZERO };
        Trajectory::to(offset, lead, mode, body, situation.physics.gravity)
    }

    /// With the enemy gone, keeps the crosshair where a missile was sent, and so off nearer walls.
    pub(super) fn follow_through(&mut self, situation: &Situation) -> Option<HandIntent> {
        let blast = self.firing_state.steering.and(self.blast)?;
        self.task = Task::Steering;
        Some(HandIntent {
            look: Some(blast.at - situation.percepts.body.eyes()),
            ..HandIntent::default()
        })
    }

    /// Has the next look check that a shot has the room that it needs.
    pub(super) fn ask_for_room(
        &mut self,
        mode: &FireMode,
        flight: &Trajectory,
        situation: &mut Situation,
    ) {
        let depths = &mut situation.attention.depths;
        depths.clear();
        if mode.splashes() {
            let is_guided = mode.steering == Steering::Guided;
            let sidestep = situation.percepts.body.velocity * if is_guided { 0.35 } else { 0.0 };
            depths.extend(safety::clearance(flight, mode.radius(), sidestep));
        } else {
            // A charge that glances off a wall bursts there.
            depths.push(flight.impact.clamp_length_max(250.0) * 0.9);
        }
    }

    /// The key that brings the zoom or the laser to the state that is wanted, if it is not in it.
    pub(super) fn switch(
        &mut self,
        arm: &UsableWeapon,
        wants_on: bool,
        situation: &mut Situation,
    ) -> Keys {
        /// For the dot to come or go, and to be seen to.
        const SETTLING: f64 = 0.6;
        let now = situation.now;
        if !situation.faculties.mind || !arm.owned.held || self.rack.is_reloading() {
            return Keys::empty();
        }
        let is_laser = arm.facts.switch() == Some(ModeSwitch::Laser);
        let since = if is_laser && self.rack.is_drawing(now - 0.2) {
            0.0
        } else {
            now - self.firing_state.switched_at
        };
        situation.attention.dot |= is_laser && since > SETTLING / 2.0;
        if is_switched_on(arm, situation.percepts) != Some(!wants_on)
            || is_laser && since < SETTLING
        {
            return Keys::empty();
        }
        self.firing_state.switched_at = now;
        FireButton::Secondary.key()
    }

    /// Begins or keeps up a charge, unless it `lets_go`. One that nears its limit is got rid of.
    pub(super) fn charge(
        &mut self,
        arm: &UsableWeapon,
        lets_go: bool,
        typed: &mut Option<Typed>,
        situation: &Situation,
    ) -> Keys {
        let now = situation.now;
        let limit = arm.mode.charge.map_or(0.0, |charge| charge.limit);
        let Some(seconds) = self.firing_state.charge(arm.pick, now) else {
            let begins = self.rack.wait(arm, now) == 0.0 && situation.percepts.body.charge == 0.0;
            self.firing_state.charging = begins.then_some((arm.pick, now));
            return if begins { arm.trigger() } else { Keys::empty() };
        };
        if lets_go || seconds > 0.92 * limit {
            self.firing_state.charging = None;
            return Keys::empty();
        }
        if seconds > 0.8 * limit {
            // Putting it away loses the charge with no kick, and no shot at nobody knows whom.
            let others = situation.arms();
            let other = others
                .filter(|other| other.pick.id != arm.pick.id)
                .max_by(|a, b| a.facts.power.total_cmp(&b.facts.power));
            *typed = other.and_then(|other| self.rack.draw(&other, now));
        }
        arm.trigger()
    }
}

/// A beginner fires a short burst, and looks to see what it did.
fn hesitates(situation: &Situation) -> bool {
    const BURST: f64 = 0.4;
    let pause = f64::from(situation.skill_limits.hesitation_seconds);
    pause > 0.0 && (situation.now + f64::from(situation.slot.0)) % (BURST + pause) > BURST
}

fn is_on_target(mode: &FireMode, sight: &AimPoint, distance: f32, situation: &Situation) -> bool {
    let is_slow = mode.seconds > DELIBERATE || mode.charge.is_some();
    let width = match mode.kind {
        AttackKind::Melee => 30.0,
        _ if mode.splashes() => 24.0,
        _ if is_slow && situation.faculties.mind => 9.0,
        _ => 20.0,
    };
    let cone = match mode.steering {
        Steering::Straight => 0.4 * mode.spread.x + if is_slow { 0.003 } else { 0.01 },
        Steering::Guided => 0.03,
        Steering::Homing => 0.15,
    };
    sight.error < width * situation.skill_limits.trigger_slack / distance.max(1.0) + cone
}
