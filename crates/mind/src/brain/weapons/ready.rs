//! Between fights: reloading, and holding the weapon that suits what is likely to come.

use glam::Vec3;
use racc_games::weapons::facts::ModeSwitch;
use racc_games::weapons::stock::DRAW_SECONDS;

use super::choice::TargetFacts;
use super::known::UsableWeapon;
use super::{Activity, Shooter, WeaponHandling, WeaponIntent, choice, safety};
use crate::arbiters::TriggerIntent;
use crate::percepts::Attention;

impl WeaponHandling {
    /// Reloads, and holds the best weapon for what is likely to come.
    pub(super) fn make_ready(
        &mut self,
        intent: WeaponIntent,
        shooter: &Shooter,
        attention: &mut Attention,
    ) -> TriggerIntent {
        let (percepts, body, now) = (shooter.percepts, &shooter.percepts.body, shooter.now);
        let tuning = &shooter.tuning.readiness;
        let (toward, within) = match intent {
            WeaponIntent::Expect { at, within } => (Some(at - body.eyes()), within),
            WeaponIntent::Fight(enemy) => (Some(enemy.last.exposed - body.eyes()), 0.0),
            WeaponIntent::Monster { seen, .. } => (Some(seen.centre - body.eyes()), 0.0),
            WeaponIntent::Withdraw { .. } => (None, 2.0),
            WeaponIntent::Alert => (None, WeaponIntent::ALERT_SECONDS),
            WeaponIntent::Calm => (None, f32::INFINITY),
        };
        let mut hands = TriggerIntent {
            look: toward,
            ..TriggerIntent::default()
        };
        if percepts.looked && now >= self.next_review {
            self.next_review = now + 0.2;
            // Where he first shows says only so much about where the fight will be.
            let distance = toward.map_or(self.usual_distance, |toward| {
                toward.length() + (self.usual_distance - toward.length()) * tuning.usual_distance
            });
            let best = self.best_to_hold(distance, within, shooter);
            // Another weapon has to be best twice running, or a glimpse of someone would bring it out.
            let last = std::mem::replace(
                &mut self.best_at_last_review,
                best.as_ref().map(|it| it.pick),
            );
            self.readied = best
                .filter(|it| it.owned.held || last.is_some_and(|last| last.id == it.pick.id))
                .map(|it| it.pick);
        }
        let pick = self.firing.charging.map(|it| it.0).or(self.readied);
        let Some(weapon) = pick.and_then(|pick| shooter.weapon(pick)) else {
            return hands;
        };
        self.activity = Activity::Ready;
        hands.typed = self.drawing.draw(&weapon, now);
        if !weapon.owned.held {
            return hands;
        }
        // A charge costs cells whether or not he comes.
        let precharges = |aim: Vec3| {
            weapon
                .mode
                .charge
                .is_some_and(|charge| within < charge.full + tuning.charges_early)
                && weapon.shots() >= 2.0
                && !shooter.game.hold_fire
                && safety::can_take_kick(
                    aim,
                    weapon.mode.kick,
                    shooter.percepts,
                    shooter.mesh,
                    shooter.game.physics,
                )
        };
        let aim = toward.or(matches!(intent, WeaponIntent::Alert).then(|| body.view.forward()));
        if self.firing.charging.is_some() || aim.is_some_and(precharges) {
            hands.keys = self.charge(&weapon, false, &mut hands.typed, shooter);
        } else if weapon.is_low(tuning)
            && (weapon.loaded() < 1.0 || within > weapon.reload_seconds(1.0))
        {
            hands.keys = self.drawing.reload(&weapon, now);
        } else if weapon.facts.switch() == Some(ModeSwitch::Laser) {
            // The dot would give an ambush away.
            let lurks =
                toward.is_some() && within > 1.0 && shooter.persona.skill_limits.tricks >= 0.8;
            hands.keys = self.switch(
                &weapon,
                weapon.mode.switch.is_some() && !lurks,
                shooter.percepts,
                shooter.persona.faculties,
                shooter.now,
                attention,
            );
        } else if now > self.choice.map_or(0.0, |choice| choice.at) + 0.4 {
            hands.keys = self.switch(
                &weapon,
                false,
                shooter.percepts,
                shooter.persona.faculties,
                shooter.now,
                attention,
            );
        }
        hands
    }

    fn best_to_hold<'k>(
        &self,
        distance: f32,
        within: f32,
        shooter: &Shooter<'k>,
    ) -> Option<UsableWeapon<'k>> {
        let tuning = &shooter.tuning.readiness;
        let reluctance = self.drawing.reluctance(tuning.keeps_for, shooter.now);
        // What suits an enemy who is awaited half suits one who is not, or each would bring a change.
        let awaited = if within.is_finite() { 1.0 } else { 0.5 };
        let spare = |weapon: &UsableWeapon, wait: f32| {
            let charging = weapon.mode.charge.filter(|_| weapon.shots() >= 2.0);
            let head_start =
                charging.map_or(0.0, |charge| tuning.head_start * charge.full * awaited);
            let fuss = if weapon.owned.held {
                0.0
            } else {
                tuning.change + reluctance
            };
            // Whoever turns up may be too near for a blast.
            let risk = if weapon.mode.splashes() {
                tuning.blast_risk * (1.5 - awaited)
            } else {
                0.0
            };
            let wait = (wait - within).max(0.0) - head_start + fuss + risk;
            weapon.mode.kind.is_gun().then_some(wait)
        };
        let (best, _) = choice::best(
            &self.drawing,
            &TargetFacts::typical(distance, &shooter.tuning.choice),
            shooter,
            spare,
        )?;
        // A reload that it has drawn a gun for is seen through.
        if let Some(held) = shooter
            .weapon_in_hand()
            .filter(|it| self.drawing.is_reloading() && self.drawing.wait(it, shooter.now) < within)
        {
            return Some(held);
        }
        if within.is_finite()
            || best.is_low(tuning)
            || self.drawing.is_reloading() && best.owned.held
        {
            return Some(best);
        }
        // With time to spare, the other guns that are worth falling back on get their turn.
        let needs_turn = |weapon: &UsableWeapon| {
            let is_nearly_empty = weapon.owned.clip <= Some(weapon.facts.clip / 3);
            let is_quick = weapon.reload_seconds(4.0) + DRAW_SECONDS < 4.0 || weapon.loaded() < 1.0;
            weapon.is_low(tuning)
                && weapon.mode.kind.is_gun()
                && (weapon.owned.held
                    || reluctance == 0.0
                        && is_nearly_empty
                        && is_quick
                        && weapon.facts.power > 0.7 * best.facts.power)
        };
        shooter
            .weapons()
            .filter(needs_turn)
            .max_by_key(|weapon| weapon.owned.held)
            .or(Some(best))
    }
}
