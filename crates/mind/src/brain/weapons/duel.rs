//! Fighting an enemy who is in view, or was a moment ago.

use glam::Vec3;
use racc_games::weapons::facts::{AttackKind, ModeSwitch};
use racc_nav::mesh::Traits;

use super::aim::AimTarget;
use super::ballistics::Trajectory;
use super::choice::{ARMOUR, TargetFacts};
use super::known::{UsableWeapon, WeaponPick};
use super::{Task, WeaponHandling, choice, safety};
use crate::brain::{HandIntent, Situation};
use crate::memory::Enemy;
use crate::percepts::SeenPlayer;

/// The seconds by which another mode must be better, to be worth changing one's mind for.
const SECOND_THOUGHTS: f32 = 0.15;

/// And by which another weapon must be, beyond its drawing, or each step nearer or farther would
/// have the bot change again.
const FUMBLING: f32 = 0.35;

/// The mode that was chosen for a fight.
#[derive(Clone, Copy)]
pub struct WeaponChoice {
    pub pick: WeaponPick,
    pub seconds_to_kill: f32,
    pub at: f64,
}

impl WeaponHandling {
    /// Keeps up with an enemy, and says where he seems to be.
    pub(super) fn watch(&mut self, enemy: &Enemy, situation: &Situation) -> Option<AimTarget> {
        let (seen, eyes) = (&enemy.last, situation.percepts.body.eyes());
        if self.watched.replace(seen.who) != Some(seen.who) {
            self.track.forget();
        }
        self.track.see(seen.feet, seen.velocity, enemy.last_seen);
        let delay = situation.skill_limits.tracking_seconds;
        let (feet, velocity) = self.track.belief(delay, situation.now)?;
        let skill = if situation.faculties.mind {
            situation.skill_limits.tricks
        } else {
            0.0
        };
        let (risen, rising) = self.track.arc(delay, situation.now).unwrap_or_default();
        let is_whole = seen.size >= 36.0;
        // With more skill, the aim creeps up from the chest toward the head.
        let rise = match (is_whole, seen.ducked) {
            (true, false) => 12.0,
            (true, true) => 4.0,
            (false, _) => 0.0,
        };
        Some(AimTarget {
            at: feet + (seen.exposed - seen.feet) + Vec3::Z * (rise + risen) * skill,
            velocity: velocity.with_z(rising * skill),
            floor: (is_whole && seen.on_ground && feet.z < eyes.z - 16.0).then_some(feet.z),
            in_view: enemy.in_view,
        })
    }

    pub(super) fn duel(
        &mut self,
        enemy: &Enemy,
        mark: &AimTarget,
        situation: &mut Situation,
    ) -> Option<HandIntent> {
        let (percepts, now) = (situation.percepts, situation.now);
        let health = situation.memory.enemies.health(enemy.last.who, now) + ARMOUR;
        let age = self.choice.map_or(f64::INFINITY, |choice| now - choice.at);
        let is_fresh = age < 0.25;
        // Between the shots of a quick weapon there is no time to think again.
        let has_pause = || {
            let arm = self.choice.and_then(|it| situation.arm(it.pick));
            arm.is_none_or(|arm| arm.loaded() < 1.0 || arm.mode.seconds > 0.15)
        };
        if percepts.looked && age > 0.12 || self.rack.has_fired && has_pause() || !is_fresh {
            let target_facts = TargetFacts {
                distance: mark.at.distance(percepts.body.eyes()),
                health,
                pace: self.track.pace().max(80.0),
                splash: splash(&enemy.last, mark, situation),
            };
            if !is_fresh {
                self.usual_distance +=
                    0.15 * (target_facts.distance.min(1200.0) - self.usual_distance);
            }
            self.choice = self.choose(&target_facts, mark, situation);
        }
        let choice = self.choice?;
        let arm = situation.arm(choice.pick)?;
        self.task = Task::Fighting(choice.seconds_to_kill);
        if arm.mode.kind.is_gun() {
            self.throwing = None;
            return Some(self.fire(&arm, mark, health, situation));
        }
        if self
            .throwing
            .is_none_or(|throwing| throwing.pick != arm.pick)
        {
            self.begin(&arm, mark.at, now);
        }
        self.carry_out(Some(mark), situation)
    }

    fn choose(
        &self,
        target_facts: &TargetFacts,
        mark: &AimTarget,
        situation: &Situation,
    ) -> Option<WeaponChoice> {
        let (percepts, now) = (situation.percepts, situation.now);
        let last = self.choice.filter(|choice| now - choice.at < 0.5);
        if let Some((pick, _)) = self.firing_state.charging.or(self.firing_state.steering) {
            return Some(WeaponChoice {
                pick,
                seconds_to_kill: last.map_or(1.0, |last| last.seconds_to_kill),
                at: now,
            });
        }
        let line = Trajectory::instant(mark.at - percepts.body.eyes());
        let adjust = |arm: &UsableWeapon, wait: f32| {
            let mode = arm.mode;
            let is_cramped = mode.splashes() && now < self.cramped_until;
            let harms = mode.blast > 0.0
                && self
                    .friends
                    .are_near(mark.at, mode.radius(), 0.5, situation);
            let is_reckless =
                mode.kick > 0.0 && !safety::can_take_kick(line.aim, mode.kick, situation);
            let falls_short = mode.kind == AttackKind::Missile
                && Trajectory::to(
                    line.aim,
                    Vec3::ZERO,
                    mode,
                    &percepts.body,
                    situation.physics.gravity,
                )
                .is_none();
            let is_spare = mode.kind.is_gun() || self.may_lay(arm, situation);
            let unzooming = arm.owned.held
                && percepts.inventory.is_zoomed()
                && mode.switch != Some(ModeSwitch::Zoom);
            let is_new = last.is_some_and(|last| last.pick != arm.pick);
            let delay = SECOND_THOUGHTS * f32::from(is_new)
                + FUMBLING * f32::from(!arm.owned.held)
                + 0.5 * f32::from(unzooming)
                + 3.0 * f32::from(is_cramped)
                + 2.0 * f32::from(mode.splashes() && safety::can_hurt_friends(situation))
                + 30.0 * f32::from(falls_short);
            (!harms && !is_reckless && is_spare).then_some(wait + delay)
        };
        let (arm, seconds_to_kill) = choice::best(&self.rack, target_facts, situation, adjust)?;
        Some(WeaponChoice {
            pick: arm.pick,
            seconds_to_kill,
            at: now,
        })
    }
}

/// See [`TargetFacts::splash`].
fn splash(seen: &SeenPlayer, mark: &AimTarget, situation: &Situation) -> f32 {
    let is_submerged = situation.mesh.is_some_and(|mesh| {
        let spot = mesh.areas.nearest(seen.feet, [8.0, 44.0, 24.0], |_| true);
        spot.is_some_and(|spot| mesh.areas[spot.area].is(Traits::SUBMERGED))
    });
    match mark.floor {
        _ if is_submerged != (situation.percepts.body.water_level == 3) => 0.1,
        Some(_) => 1.0,
        None => 0.5,
    }
}
