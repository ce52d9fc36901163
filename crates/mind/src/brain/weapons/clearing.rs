//! Shooting what is no player and is in the way: snarks, monsters and mines.

use glam::Vec3;
use racc_games::Projectile;
use racc_games::weapons::facts::{AttackKind, ModeSwitch};
use racc_games::weapons::stock::TRIPMINE_RADIUS;
use rand_pcg::Pcg32;

use super::aim::AimTarget;
use super::choice::TargetFacts;
use super::known::UsableWeapon;
use super::{Activity, Blast, Shooter, WeaponHandling, choice};
use crate::arbiters::TriggerIntent;
use crate::percepts::{Attention, SeenMonster};

/// The health of something that dies of any hit.
const ONE_HIT: f32 = 10.0;

impl WeaponHandling {
    /// With a plain gun, and none that is stronger than it need be.
    fn shoot_thing(
        &mut self,
        target: &AimTarget,
        health: f32,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> Option<TriggerIntent> {
        let target_facts = TargetFacts {
            distance: target.at.distance(shooter.percepts.body.eyes()),
            health,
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
        let (at, velocity) = self.track.belief(
            shooter.persona.skill_limits.tracking_seconds,
            &shooter.tuning.aim,
            now,
        )?;
        let target = AimTarget {
            velocity,
            in_view: seen_at == percepts.looked_at,
            ..AimTarget::still(at + Vec3::Z * 2.0)
        };
        self.activity = Activity::Clearing;
        self.shoot_thing(&target, ONE_HIT, shooter, attention, random)
    }

    pub(super) fn shoot_monster(
        &mut self,
        seen: &SeenMonster,
        seen_at: f64,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> Option<TriggerIntent> {
        if self.watched.take().is_some() {
            self.track.forget();
        }
        self.track.see(seen.centre, seen.velocity, seen_at);
        let delay = shooter.persona.skill_limits.tracking_seconds;
        let (at, velocity) = self.track.belief(delay, &shooter.tuning.aim, shooter.now)?;
        let target = AimTarget {
            velocity,
            in_view: seen_at == shooter.percepts.looked_at,
            ..AimTarget::still(at)
        };
        self.activity = Activity::Clearing;
        self.shoot_thing(&target, seen.kind.health, shooter, attention, random)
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
        let is_far = |at: Vec3| at.distance(eyes) > TRIPMINE_RADIUS + 48.0;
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
            radius: TRIPMINE_RADIUS + 64.0,
            until: now + 0.5,
        });
        let target = AimTarget {
            in_view: is_far(at)
                && exposed().any(|seen| seen.distance(at) < 16.0)
                && now - since > shooter.persona.skill_limits.reaction_seconds.into()
                && !self.friends.are_near(
                    at,
                    TRIPMINE_RADIUS,
                    0.5,
                    shooter.game.rules,
                    shooter.now,
                ),
            ..AimTarget::still(at)
        };
        self.shoot_thing(&target, ONE_HIT, shooter, attention, random)
    }
}
