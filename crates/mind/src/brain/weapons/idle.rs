//! What the hands do with no enemy in view: serve the legs, clear pests and mines, and make ready.

use glam::Vec3;
use racc_games::weapons::facts::{AttackKind, FireButton, ModeSwitch};
use racc_games::{Keys, Projectile};
use racc_nav::motion::Hand;
use rand_pcg::Pcg32;

use super::aim::AimTarget;
use super::ballistics::Trajectory;
use super::choice::TargetFacts;
use super::drawing::DRAW_SECONDS;
use super::known::{UsableWeapon, WeaponPick};
use super::{Activity, Blast, Shooter, WeaponHandling, WeaponIntent, choice, safety};
use crate::arbiters::TriggerIntent;
use crate::percepts::{Attention, SeenMine};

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
                self.firing.charging = None;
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
    fn tool<'k>(&self, distance: f32, shooter: &Shooter<'k>) -> Option<UsableWeapon<'k>> {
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

    /// Shoots at something small that dies of one hit.
    fn shoot_small(
        &mut self,
        target: &AimTarget,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> Option<TriggerIntent> {
        let target_facts = TargetFacts {
            distance: target.at.distance(shooter.percepts.body.eyes()),
            health: 10.0,
            pace: target.velocity.length(),
            splash: 0.0,
        };
        let thrift = |weapon: &UsableWeapon, wait: f32| {
            let mode = weapon.mode;
            let is_simple = matches!(mode.kind, AttackKind::Bullet | AttackKind::Melee)
                && mode.charge.is_none()
                && mode.switch != Some(ModeSwitch::Zoom);
            (is_simple && target_facts.distance < mode.reach).then_some(wait + mode.damage / 100.0)
        };
        let (weapon, _) = choice::best(&self.drawing, &target_facts, shooter, thrift)?;
        Some(self.fire(
            &weapon,
            target,
            target_facts.health,
            shooter,
            attention,
            random,
        ))
    }

    /// Shoots a snark that is coming for the bot, and a penguin while it is still far enough off.
    pub(super) fn shoot_pest(
        &mut self,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> Option<TriggerIntent> {
        let (percepts, now) = (shooter.percepts, shooter.now);
        let eyes = percepts.body.eyes();
        let pest = percepts.projectiles.iter().find(|seen| {
            let (distance, comes) = (
                seen.at.distance(eyes),
                seen.velocity.dot(eyes - seen.at) > 0.0,
            );
            match seen.kind {
                Projectile::Snark => distance < 110.0 || comes && distance < 350.0,
                Projectile::Penguin => comes && distance > 280.0,
                _ => false,
            }
        });
        if let Some(pest) = pest.filter(|_| percepts.looked) {
            let since = self
                .pest_seen
                .filter(|it| now < it.1 + 0.6)
                .map_or(now, |it| it.0);
            self.pest_seen = Some((since, now));
            if self.watched.take().is_some() {
                self.track.forget();
            }
            self.track.see(pest.at, pest.velocity, now);
        }
        let (since, seen_at) = self
            .pest_seen
            .filter(|it| now < it.1 + 0.3 && self.watched.is_none())?;
        if now - since < shooter.persona.skill_limits.reaction_seconds.into() {
            return None;
        }
        let (at, velocity) = self
            .track
            .belief(shooter.persona.skill_limits.tracking_seconds, now)?;
        let target = AimTarget {
            velocity,
            in_view: seen_at == percepts.looked_at,
            ..AimTarget::still(at + Vec3::Z * 2.0)
        };
        self.activity = Activity::Clearing;
        self.shoot_small(&target, shooter, attention, random)
    }

    /// Shoots a mine from beyond its blast, after backing off from one that bars the way.
    pub(super) fn clear_mine(
        &mut self,
        barring: Option<Vec3>,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> Option<TriggerIntent> {
        /// A mine that has stood this many seconds of it is left alone for as long again.
        const PATIENCE: f64 = 5.0;
        let (percepts, now) = (shooter.percepts, shooter.now);
        let eyes = percepts.body.eyes();
        let is_own = |at: Vec3| self.mines_laid.iter().any(|laid| laid.distance(at) < 32.0);
        // In a narrow way the blast starts inside the far wall, and is then at full force to its rim.
        let is_far = |at: Vec3| at.distance(eyes) > SeenMine::RADIUS + 48.0;
        let exposed = || {
            percepts
                .mines
                .iter()
                .filter(|mine| mine.is_exposed)
                .map(|mine| mine.at)
        };
        let at = barring.or_else(|| exposed().find(|&at| is_far(at) && !is_own(at)))?;
        let since = self
            .clearing_since
            .filter(|&since| now < since + 2.0 * PATIENCE)
            .unwrap_or(now);
        self.clearing_since = Some(since);
        if now > since + PATIENCE
            || !shooter.persona.faculties.mind
            || self.tool(1000.0, shooter)?.mode.kind == AttackKind::Melee
        {
            return None;
        }
        self.activity = Activity::Clearing;
        self.blast = Some(Blast {
            at,
            radius: SeenMine::RADIUS + 64.0,
            until: now + 0.5,
        });
        let target = AimTarget {
            in_view: is_far(at)
                && exposed().any(|seen| seen.distance(at) < 16.0)
                && now - since > shooter.persona.skill_limits.reaction_seconds.into()
                && !self.friends.are_near(
                    at,
                    SeenMine::RADIUS,
                    0.5,
                    shooter.game.rules,
                    shooter.now,
                ),
            ..AimTarget::still(at)
        };
        self.shoot_small(&target, shooter, attention, random)
    }

    /// Reloads, and holds the best weapon for what is likely to come.
    pub(super) fn make_ready(
        &mut self,
        intent: WeaponIntent,
        shooter: &Shooter,
        attention: &mut Attention,
    ) -> TriggerIntent {
        let (percepts, body, now) = (shooter.percepts, &shooter.percepts.body, shooter.now);
        let (toward, within) = match intent {
            WeaponIntent::Expect { at, within } => (Some(at - body.eyes()), within),
            WeaponIntent::Fight(enemy) => (Some(enemy.last.exposed - body.eyes()), 0.0),
            WeaponIntent::Withdraw { .. } => (None, 2.0),
            WeaponIntent::Calm => (None, f32::INFINITY),
        };
        let mut hands = TriggerIntent {
            look: toward,
            ..TriggerIntent::default()
        };
        if percepts.looked && now >= self.next_review {
            self.next_review = now + 0.3;
            let distance = toward.map_or(self.usual_distance, Vec3::length);
            self.readied = self
                .best_to_hold(distance, within, shooter)
                .map(|weapon| weapon.pick);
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
                .is_some_and(|charge| within < charge.full + 0.5)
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
        if self.firing.charging.is_some() || toward.is_some_and(precharges) {
            hands.keys = self.charge(&weapon, false, &mut hands.typed, shooter);
        } else if weapon.is_low() && (weapon.loaded() < 1.0 || within > weapon.reload_seconds(1.0))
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
        let spare = |weapon: &UsableWeapon, wait: f32| {
            let charging = weapon
                .mode
                .charge
                .filter(|_| within.is_finite() && weapon.shots() >= 2.0);
            let head_start = charging.map_or(0.0, |charge| 0.6 * charge.full);
            let fuss = if weapon.owned.held { 0.0 } else { 0.3 };
            // Whoever turns up may be too near for a blast.
            let risk = if weapon.mode.splashes() && within.is_infinite() {
                0.7
            } else {
                0.0
            };
            let wait = (wait - within).max(0.0) - head_start + fuss + risk;
            weapon.mode.kind.is_gun().then_some(wait)
        };
        let (best, _) = choice::best(
            &self.drawing,
            &TargetFacts::typical(distance),
            shooter,
            spare,
        )?;
        if within.is_finite() || best.is_low() || self.drawing.is_reloading() && best.owned.held {
            return Some(best);
        }
        // With time to spare, the other guns that are worth falling back on get their turn.
        let needs_turn = |weapon: &UsableWeapon| {
            let is_nearly_empty = weapon.owned.clip <= Some(weapon.facts.clip / 3);
            let is_quick = weapon.reload_seconds(4.0) + DRAW_SECONDS < 4.0 || weapon.loaded() < 1.0;
            weapon.is_low()
                && weapon.mode.kind.is_gun()
                && (weapon.owned.held
                    || is_nearly_empty && is_quick && weapon.facts.power > 0.7 * best.facts.power)
        };
        shooter
            .weapons()
            .filter(needs_turn)
            .max_by_key(|weapon| weapon.owned.held)
            .or(Some(best))
    }
}
