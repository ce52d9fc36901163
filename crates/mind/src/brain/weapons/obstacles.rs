//! What the legs need a hand for: a switch, something to break, or a gauss jump.

use racc_games::Keys;
use racc_games::weapons::facts::{AttackKind, FireButton};
use racc_nav::motion::Hand;

use super::ballistics::Trajectory;
use super::known::{UsableWeapon, WeaponPick};
use super::{Activity, Shooter, WeaponHandling};
use crate::arbiters::TriggerIntent;

impl WeaponHandling {
    /// `None` if the legs ask for nothing that the bot can do.
    pub(super) fn help_legs(&mut self, hand: Hand, shooter: &Shooter) -> Option<TriggerIntent> {
        let (percepts, body, now) = (shooter.percepts, &shooter.percepts.body, shooter.now);
        let mut hands = TriggerIntent::default();
        match hand {
            Hand::Idle => return None,
            Hand::Use => hands.keys = Keys::USE,
            Hand::Gauss { charging } => {
                let mut picks = percepts.inventory.weapons().map(|owned| WeaponPick {
                    id: owned.listing.id,
                    button: FireButton::Secondary,
                });
                let kicks = |weapon: &UsableWeapon| weapon.mode.kick > 0.0;
                let gun = picks.find_map(|pick| shooter.weapon(pick).filter(kicks))?;
                hands.typed = self.drawing.draw(&gun, now);
                let is_out = gun.owned.held && !self.drawing.is_drawing(now);
                hands.keys.set(gun.trigger(), charging && is_out);
                // Should the legs think again, the charge is kept, and not let off at random.
                let since = now - f64::from(body.charge);
                self.firing.charging = (charging && is_out).then_some((gun.pick, since));
            }
            Hand::Break(target) => {
                let offset = target - body.eyes();
                let tool = self.tool(offset.length(), shooter)?;
                hands.typed = self.drawing.draw(&tool, now);
                let is_aimed = body.view.degrees_from(offset).to_radians() * offset.length() < 8.0;
                let line = Trajectory::instant(offset);
                if tool.loaded() < 1.0 {
                    hands.keys = self.drawing.reload(&tool, now);
                } else if tool.owned.held
                    && is_aimed
                    && !self.friends.are_in_the_way(
                        tool.mode,
                        &line,
                        shooter.percepts,
                        shooter.game.rules,
                        shooter.now,
                    )
                {
                    hands.keys = tool.trigger();
                }
            }
        }
        self.activity = Activity::HelpingLegs;
        Some(hands)
    }

    /// The humblest weapon that will break something at a distance.
    pub(super) fn tool<'k>(
        &self,
        distance: f32,
        shooter: &Shooter<'k>,
    ) -> Option<UsableWeapon<'k>> {
        let cost = |weapon: &UsableWeapon| match weapon.mode.kind {
            AttackKind::Melee if distance < 44.0 => {
                -weapon.mode.damage / weapon.mode.seconds / weapon.mode.reach
            }
            AttackKind::Bullet => weapon.facts.power + weapon.mode.spread.x,
            AttackKind::Missile => 2.0 + weapon.facts.power,
            _ => 4.0,
        };
        let is_fit = |weapon: &UsableWeapon| {
            let mode = weapon.mode;
            let is_plain = mode.kind.is_gun() && mode.charge.is_none() && mode.switch.is_none();
            is_plain
                && mode.gravity == 0.0
                && distance >= mode.safe_distance(shooter.percepts.health)
        };
        let tools = shooter.weapons().filter(is_fit);
        tools.min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }
}
