//! What the hands do with no enemy in view: serve the legs, clear pests and mines, and make ready.

use glam::Vec3;
use racc_games::weapons::facts::{AttackKind, FireButton, ModeSwitch};
use racc_games::{Keys, Projectile};
use racc_nav::motion::Hand;

use super::aim::AimTarget;
use super::ballistics::Trajectory;
use super::choice::TargetFacts;
use super::drawing::DRAW_SECONDS;
use super::known::{UsableWeapon, WeaponPick};
use super::{Blast, Task, WeaponHandling, WeaponIntent, choice, safety};
use crate::brain::{HandIntent, Situation};
use crate::percepts::SeenMine;

impl WeaponHandling {
    /// `None` if the legs ask for nothing that the bot can do.
    pub(super) fn serve(&mut self, hand: Hand, situation: &Situation) -> Option<HandIntent> {
        let (percepts, body, now) = (situation.percepts, &situation.percepts.body, situation.now);
        let mut work = HandIntent::default();
        match hand {
            Hand::Idle => return None,
            Hand::Use => work.keys = Keys::USE,
            Hand::Gauss { charging } => {
                let mut picks = percepts.inventory.weapons().map(|owned| WeaponPick {
                    id: owned.listing.id,
                    button: FireButton::Secondary,
                });
                let kicks = |arm: &UsableWeapon| arm.mode.kick > 0.0;
                let gun = picks.find_map(|pick| situation.arm(pick).filter(kicks))?;
                work.typed = self.rack.draw(&gun, now);
                let is_out = gun.owned.held && !self.rack.is_drawing(now);
                work.keys.set(gun.trigger(), charging && is_out);
                self.firing_state.charging = None;
            }
            Hand::Break(target) => {
                let offset = target - body.eyes();
                let tool = self.tool(offset.length(), situation)?;
                work.typed = self.rack.draw(&tool, now);
                let is_aimed = body.view.degrees_from(offset).to_radians() * offset.length() < 8.0;
                let line = Trajectory::instant(offset);
                if tool.loaded() < 1.0 {
                    work.keys = self.rack.reload(&tool, now);
                } else if tool.owned.held
                    && is_aimed
                    && !self.friends.are_in_the_way(tool.mode, &line, situation)
                {
                    work.keys = tool.trigger();
                }
            }
        }
        self.task = Task::Serving;
        Some(work)
    }

    /// The humblest weapon that will break something at a distance.
    fn tool<'k>(&self, distance: f32, situation: &Situation<'k>) -> Option<UsableWeapon<'k>> {
        let cost = |arm: &UsableWeapon| match arm.mode.kind {
            AttackKind::Melee if distance < 44.0 => {
                -arm.mode.damage / arm.mode.seconds / arm.mode.reach
            }
            AttackKind::Bullet => arm.facts.power + arm.mode.spread.x,
            AttackKind::Missile => 2.0 + arm.facts.power,
            _ => 4.0,
        };
        let is_fit = |arm: &UsableWeapon| {
            let mode = arm.mode;
            let is_plain = mode.kind.is_gun() && mode.charge.is_none() && mode.switch.is_none();
            is_plain
                && mode.gravity == 0.0
                && distance >= mode.safe_distance(situation.percepts.health)
        };
        let tools = situation.arms().filter(is_fit);
        tools.min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// Shoots at something small that dies of one hit.
    fn plink(&mut self, mark: &AimTarget, situation: &mut Situation) -> Option<HandIntent> {
        let target_facts = TargetFacts {
            distance: mark.at.distance(situation.percepts.body.eyes()),
            health: 10.0,
            pace: mark.velocity.length(),
            splash: 0.0,
        };
        let thrift = |arm: &UsableWeapon, wait: f32| {
            let mode = arm.mode;
            let is_simple = matches!(mode.kind, AttackKind::Bullet | AttackKind::Melee)
                && mode.charge.is_none()
                && mode.switch != Some(ModeSwitch::Zoom);
            (is_simple && target_facts.distance < mode.reach).then_some(wait + mode.damage / 100.0)
        };
        let (arm, _) = choice::best(&self.rack, &target_facts, situation, thrift)?;
        Some(self.fire(&arm, mark, target_facts.health, situation))
    }

    /// Shoots a snark that is coming for the bot, and a penguin while it is still far enough off.
    pub(super) fn fend_off(&mut self, situation: &mut Situation) -> Option<HandIntent> {
        let (percepts, now) = (situation.percepts, situation.now);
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
                .pestered
                .filter(|it| now < it.1 + 0.6)
                .map_or(now, |it| it.0);
            self.pestered = Some((since, now));
            if self.watched.take().is_some() {
                self.track.forget();
            }
            self.track.see(pest.at, pest.velocity, now);
        }
        let (since, seen_at) = self
            .pestered
            .filter(|it| now < it.1 + 0.3 && self.watched.is_none())?;
        if now - since < situation.skill_limits.reaction_seconds.into() {
            return None;
        }
        let (at, velocity) = self
            .track
            .belief(situation.skill_limits.tracking_seconds, now)?;
        let mark = AimTarget {
            velocity,
            in_view: seen_at == percepts.looked_at,
            ..AimTarget::still(at + Vec3::Z * 2.0)
        };
        self.task = Task::Clearing;
        self.plink(&mark, situation)
    }

    /// Shoots a mine from beyond its blast, after backing off from one that bars the way.
    pub(super) fn sweep(&mut self, situation: &mut Situation) -> Option<HandIntent> {
        /// A mine that has stood this many seconds of it is left alone for as long again.
        const PATIENCE: f64 = 5.0;
        let (percepts, now) = (situation.percepts, situation.now);
        let eyes = percepts.body.eyes();
        let layout = situation.memory.layout.as_ref();
        let barring = layout.and_then(|layout| layout.mines.barring(now));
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
            .sweeping
            .filter(|&since| now < since + 2.0 * PATIENCE)
            .unwrap_or(now);
        self.sweeping = Some(since);
        if now > since + PATIENCE
            || !situation.faculties.mind
            || self.tool(1000.0, situation)?.mode.kind == AttackKind::Melee
        {
            return None;
        }
        self.task = Task::Clearing;
        self.blast = Some(Blast {
            at,
            radius: SeenMine::RADIUS + 64.0,
            until: now + 0.5,
        });
        let mark = AimTarget {
            in_view: is_far(at)
                && exposed().any(|seen| seen.distance(at) < 16.0)
                && now - since > situation.skill_limits.reaction_seconds.into()
                && !self.friends.are_near(at, SeenMine::RADIUS, 0.5, situation),
            ..AimTarget::still(at)
        };
        self.plink(&mark, situation)
    }

    /// Reloads, and holds the best weapon for what is likely to come.
    pub(super) fn make_ready(
        &mut self,
        intent: WeaponIntent,
        situation: &mut Situation,
    ) -> HandIntent {
        let (percepts, body, now) = (situation.percepts, &situation.percepts.body, situation.now);
        let (toward, within) = match intent {
            WeaponIntent::Expect { at, within } => (Some(at - body.eyes()), within),
            WeaponIntent::Fight(enemy) => (Some(enemy.last.exposed - body.eyes()), 0.0),
            WeaponIntent::Withdraw { .. } => (None, 2.0),
            WeaponIntent::Calm => (None, f32::INFINITY),
        };
        let mut work = HandIntent {
            look: toward,
            ..HandIntent::default()
        };
        if percepts.looked && now >= self.next_review {
            self.next_review = now + 0.3;
            let distance = toward.map_or(self.usual_distance, Vec3::length);
            self.readied = self
                .best_to_hold(distance, within, situation)
                .map(|arm| arm.pick);
        }
        let pick = self.firing_state.charging.map(|it| it.0).or(self.readied);
        let Some(arm) = pick.and_then(|pick| situation.arm(pick)) else {
            return work;
        };
        self.task = Task::Ready;
        work.typed = self.rack.draw(&arm, now);
        if !arm.owned.held {
            return work;
        }
        // A charge costs cells whether or not he comes.
        let precharges = |aim: Vec3| {
            arm.mode
                .charge
                .is_some_and(|charge| within < charge.full + 0.5)
                && arm.shots() >= 2.0
                && !situation.hold_fire
                && safety::can_take_kick(aim, arm.mode.kick, situation)
        };
        if self.firing_state.charging.is_some() || toward.is_some_and(precharges) {
            work.keys = self.charge(&arm, false, &mut work.typed, situation);
        } else if arm.is_low() && (arm.loaded() < 1.0 || within > arm.reload_seconds(1.0)) {
            work.keys = self.rack.reload(&arm, now);
        } else if arm.facts.switch() == Some(ModeSwitch::Laser) {
            // The dot would give an ambush away.
            let lurks = toward.is_some() && within > 1.0 && situation.skill_limits.tricks >= 0.8;
            work.keys = self.switch(&arm, arm.mode.switch.is_some() && !lurks, situation);
        } else if now > self.choice.map_or(0.0, |choice| choice.at) + 0.4 {
            work.keys = self.switch(&arm, false, situation);
        }
        work
    }

    fn best_to_hold<'k>(
        &self,
        distance: f32,
        within: f32,
        situation: &Situation<'k>,
    ) -> Option<UsableWeapon<'k>> {
        let spare = |arm: &UsableWeapon, wait: f32| {
            let charging = arm
                .mode
                .charge
                .filter(|_| within.is_finite() && arm.shots() >= 2.0);
            let head_start = charging.map_or(0.0, |charge| 0.6 * charge.full);
            let fuss = if arm.owned.held { 0.0 } else { 0.3 };
            // Whoever turns up may be too near for a blast.
            let risk = if arm.mode.splashes() && within.is_infinite() {
                0.7
            } else {
                0.0
            };
            let wait = (wait - within).max(0.0) - head_start + fuss + risk;
            arm.mode.kind.is_gun().then_some(wait)
        };
        let (best, _) = choice::best(
            &self.rack,
            &TargetFacts::typical(distance),
            situation,
            spare,
        )?;
        if within.is_finite() || best.is_low() || self.rack.is_reloading() && best.owned.held {
            return Some(best);
        }
        // With time to spare, the other guns that are worth falling back on get their turn.
        let needs_turn = |arm: &UsableWeapon| {
            let is_nearly_empty = arm.owned.clip <= Some(arm.facts.clip / 3);
            let is_quick = arm.reload_seconds(4.0) + DRAW_SECONDS < 4.0 || arm.loaded() < 1.0;
            arm.is_low()
                && arm.mode.kind.is_gun()
                && (arm.owned.held
                    || is_nearly_empty && is_quick && arm.facts.power > 0.7 * best.facts.power)
        };
        situation
            .arms()
            .filter(needs_turn)
            .max_by_key(|arm| arm.owned.held)
            .or(Some(best))
    }
}
