//! Fighting an enemy who is in view, or was a moment ago.

use glam::Vec3;
use racc_games::player::CENTRE_HEIGHT;
use racc_games::weapons::facts::{AttackKind, FireMode, ModeSwitch};
use racc_nav::mesh::{Mesh, Traits};
use rand_pcg::Pcg32;

use super::aim::AimTarget;
use super::ballistics::Trajectory;
use super::choice::TargetFacts;
use super::known::{UsableWeapon, WeaponPick};
use super::{Activity, Shooter, WeaponHandling, choice, safety};
use crate::arbiters::TriggerIntent;
use crate::memory::{Enemies, Enemy};
use crate::percepts::{Attention, Percepts, SeenPlayer};

/// The mode that was chosen for a fight.
#[derive(Clone, Copy)]
pub struct WeaponChoice {
    pub pick: WeaponPick,
    pub seconds_to_kill: f32,
    pub at: f64,
}

impl WeaponHandling {
    /// Keeps up with an enemy, and says where he seems to be.
    pub(super) fn watch(&mut self, enemy: &Enemy, shooter: &Shooter) -> Option<AimTarget> {
        let (seen, eyes) = (&enemy.last, shooter.percepts.body.eyes());
        if self.watched.replace(seen.who) != Some(seen.who) {
            self.track.forget();
        }
        self.track.see(seen.feet, seen.velocity, enemy.last_seen);
        let delay = shooter.persona.skill_limits.tracking_seconds;
        let (feet, velocity) = self.track.belief(delay, &shooter.tuning.aim, shooter.now)?;
        let skill = if shooter.persona.faculties.mind {
            shooter.persona.skill_limits.tricks
        } else {
            0.0
        };
        let (risen, rising) = self.track.arc(delay, shooter.now).unwrap_or_default();
        let is_whole = seen.size >= CENTRE_HEIGHT;
        // With more skill, the aim creeps up from the chest toward the head.
        let rise = match (is_whole, seen.ducked) {
            (true, false) => shooter.tuning.aim.height,
            (true, true) => shooter.tuning.aim.ducked_height,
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
        target: &AimTarget,
        enemies: &Enemies,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> Option<TriggerIntent> {
        let (percepts, now) = (shooter.percepts, shooter.now);
        let health = enemies.health(enemy.last.who, now) + shooter.tuning.choice.armour;
        let age = self.choice.map_or(f64::INFINITY, |choice| now - choice.at);
        let is_fresh = age < 0.25;
        // Between the shots of a quick weapon there is no time to think again.
        let has_pause = || {
            let weapon = self.choice.and_then(|it| shooter.weapon(it.pick));
            weapon.is_none_or(|weapon| weapon.loaded() < 1.0 || weapon.mode.seconds > choice::RAPID)
        };
        if percepts.looked && age > 0.12 || self.drawing.has_fired && has_pause() || !is_fresh {
            let target_facts = TargetFacts {
                distance: target.at.distance(percepts.body.eyes()),
                health,
                pace: self.track.pace().max(80.0),
                splash: splash(&enemy.last, target, shooter.percepts, shooter.mesh),
            };
            if !is_fresh {
                self.usual_distance += shooter.tuning.readiness.distance_learning
                    * (target_facts.distance.min(1200.0) - self.usual_distance);
            }
            self.choice = self.choose(&target_facts, target, shooter);
        }
        let choice = self.choice?;
        let weapon = shooter.weapon(choice.pick)?;
        self.activity = Activity::Fighting(choice.seconds_to_kill);
        if weapon.mode.kind.is_gun() {
            self.throwing = None;
            let distance = target.at.distance(percepts.body.eyes());
            let is_lowered =
                enemy.last.size >= CENTRE_HEIGHT && suits_the_chest(weapon.mode, distance, health);
            let target = &AimTarget {
                at: target.at - Vec3::Z * shooter.tuning.aim.chest_drop * f32::from(is_lowered),
                ..*target
            };
            return Some(self.fire(&weapon, target, health, shooter, attention, random));
        }
        if self
            .throwing
            .is_none_or(|throwing| throwing.pick != weapon.pick)
        {
            self.begin_throw(&weapon, target.at, now);
        }
        self.continue_throw(Some(target), shooter, attention, random)
    }

    fn choose(
        &self,
        target_facts: &TargetFacts,
        target: &AimTarget,
        shooter: &Shooter,
    ) -> Option<WeaponChoice> {
        let (percepts, now) = (shooter.percepts, shooter.now);
        let last = self.choice.filter(|choice| now - choice.at < 0.5);
        if let Some((pick, _)) = self.firing.charging.or(self.firing.steering) {
            return Some(WeaponChoice {
                pick,
                seconds_to_kill: last.map_or(1.0, |last| last.seconds_to_kill),
                at: now,
            });
        }
        let line = Trajectory::instant(target.at - percepts.body.eyes());
        let tuning = &shooter.tuning.choice;
        let adjust = |weapon: &UsableWeapon, wait: f32| {
            let mode = weapon.mode;
            let is_cramped = mode.splashes() && now < self.cramped_until;
            let harms = mode.blast > 0.0
                && self.friends.are_near(
                    target.at,
                    mode.radius(),
                    0.5,
                    shooter.game.rules,
                    shooter.now,
                );
            let is_reckless = mode.kick > 0.0
                && !safety::can_take_kick(
                    line.aim,
                    mode.kick,
                    shooter.percepts,
                    shooter.mesh,
                    shooter.game.physics,
                );
            let falls_short = mode.kind == AttackKind::Missile
                && Trajectory::to(
                    line.aim,
                    Vec3::ZERO,
                    mode,
                    &percepts.body,
                    shooter.game.physics.gravity,
                )
                .is_none();
            let is_spare =
                mode.kind.is_gun() || self.may_lay(weapon, shooter.percepts, shooter.game.rules);
            let unzooming = weapon.owned.held
                && percepts.inventory.is_zoomed()
                && mode.switch != Some(ModeSwitch::Zoom);
            let is_new = last.is_some_and(|last| last.pick != weapon.pick);
            let delay = tuning.change_of_mode * f32::from(is_new)
                + tuning.change_of_weapon * f32::from(!weapon.owned.held)
                + self.drawing.reluctance(tuning.keeps_for, now)
                    * f32::from(
                        !weapon.owned.held
                            && last.is_none_or(|last| last.pick.id != weapon.pick.id),
                    )
                + 0.5 * f32::from(unzooming)
                + tuning.cramped * f32::from(is_cramped)
                + 2.0
                    * f32::from(
                        mode.splashes()
                            && safety::can_hurt_friends(shooter.percepts, shooter.game.rules),
                    )
                + 30.0 * f32::from(falls_short);
            (!harms && !is_reckless && is_spare).then_some(wait + delay)
        };
        let (weapon, seconds_to_kill) = choice::best(&self.drawing, target_facts, shooter, adjust)?;
        Some(WeaponChoice {
            pick: weapon.pick,
            seconds_to_kill,
            at: now,
        })
    }
}

/// Whether a hit on the head would add nothing, or the shot scatters too much to be meant for it.
fn suits_the_chest(mode: &FireMode, distance: f32, health: f32) -> bool {
    const HEAD_AND_SHOULDERS: f32 = 20.0;
    choice::charge_for(mode, health).1 >= health
        || mode.pellets > 1.0
        || mode.spread.y * distance > HEAD_AND_SHOULDERS
}

/// See [`TargetFacts::splash`].
fn splash(seen: &SeenPlayer, target: &AimTarget, percepts: &Percepts, mesh: Option<&Mesh>) -> f32 {
    let is_submerged = mesh.is_some_and(|mesh| {
        let spot = mesh.areas.nearest(seen.feet, [8.0, 44.0, 24.0], |_| true);
        spot.is_some_and(|spot| mesh.areas[spot.area].is(Traits::SUBMERGED))
    });
    match target.floor {
        _ if is_submerged != (percepts.body.water_level == 3) => 0.1,
        Some(_) => 1.0,
        None => 0.5,
    }
}
