//! What a bot does before it thinks: it starts at a noise, turns to a hit, and steps out of the way
//! of what is about to strike it.

use glam::{Vec2, Vec3};
use racc_base::geometry::{View, heading, wrap_degrees};
use racc_games::weapons::stock::GRENADE_RADIUS;
use racc_games::{NoiseKind, Projectile};
use racc_map::LineOfSight;
use racc_nav::motion::Stride;

use super::{Beliefs, Persona};
use crate::percepts::{Attention, CallTopic, Percepts};
use crate::profile::SkillLimits;

#[derive(Clone, Copy)]
struct Glance {
    direction: Vec3,
    surprise: f32,
    from: f64,
    /// How long the head stays turned.
    seconds: f64,
    is_wound: bool,
    /// A wall stands between the bot and the noise.
    is_muffled: bool,
}

#[derive(Default)]
pub struct Reflexes {
    glance: Option<Glance>,
    /// Since when something has been seen to be on its way.
    incoming_since: Option<f64>,
    /// The step aside, and until when.
    dodge: Option<(Vec2, f64)>,
    /// An explosive that it has seen or been warned of, and until when it keeps away.
    explosive: Option<(Vec3, f64)>,
}

impl Reflexes {
    pub fn take_in(&mut self, beliefs: &Beliefs, persona: &Persona) {
        let (percepts, body, now) = (beliefs.percepts, &beliefs.percepts.body, beliefs.now);
        let tuning = &beliefs.tuning.reflexes;
        // Noises come late as it is, and a wound at once.
        let noises = percepts
            .noises
            .iter()
            .filter(|noise| match noise.kind {
                NoiseKind::Respawn => false,
                // Its own lift, or the door that it has just opened.
                NoiseKind::Machine => noise.at.distance(body.feet) > 160.0,
                _ => true,
            })
            .filter(|noise| {
                !persona.has_squad
                    || noise.kind == NoiseKind::Gunfire
                    || !beliefs.memory.mates.accounts_for(noise.at, 128.0, now)
            })
            .map(|noise| (noise.at, noise.surprise, now));
        let warnings = percepts
            .calls
            .iter()
            .filter(|call| call.1.topic == CallTopic::Explosive)
            .map(|call| call.1.at);
        let known = self
            .explosive_in_view(percepts)
            .into_iter()
            .chain(warnings)
            .map(|at| (at, now + 3.0));
        self.explosive = known
            .chain(self.explosive)
            .find(|it| now < it.1 && it.0.distance(body.feet) < 2.0 * blast_radius(beliefs));
        let wound = percepts.hurt_from.map(|at| {
            (
                at,
                1.0,
                now + f64::from(persona.skill_limits.reaction_seconds),
            )
        });
        for (at, surprise, from) in noises.chain(wound) {
            let outdoes = |old: Glance| {
                now > old.from + tuning.wary
                    || surprise > 1.3 * old.surprise
                    || surprise == 1.0 && now > old.from + tuning.startled
            };
            if surprise >= tuning.least_surprise
                && heading(body.feet, at) != Vec2::ZERO
                && self.glance.is_none_or(outdoes)
            {
                let source = View::along((at - body.eyes()) * Vec3::new(1.0, 1.0, 0.3));
                let turned = View {
                    pitch: body.view.pitch + (source.pitch - body.view.pitch) * surprise,
                    yaw: body.view.yaw + wrap_degrees(source.yaw - body.view.yaw) * surprise,
                };
                self.glance = Some(Glance {
                    direction: turned.forward(),
                    surprise,
                    from,
                    seconds: tuning.startled,
                    is_wound: from > now,
                    is_muffled: from <= now
                        && beliefs
                            .mesh
                            .is_some_and(|mesh| !mesh.geography.walls.is_clear(body.eyes(), at)),
                });
            }
        }
    }

    /// Where a hit or a noise has it look. One who is on guard does not stare at a wall for what is behind it.
    pub fn glance(&self, now: f64, is_on_guard: bool) -> Option<Vec3> {
        let glance = self.glance.filter(|glance| {
            (0.0..glance.seconds).contains(&(now - glance.from))
                && !(is_on_guard && glance.is_muffled)
        });
        glance.map(|glance| glance.direction)
    }

    /// Whether no start is on its way, and nothing is about to blow up.
    pub fn are_at_rest(&self, now: f64) -> bool {
        self.explosive.is_none() && self.glance.is_none_or(|glance| glance.from <= now)
    }

    /// Where a hit has it look.
    pub fn toward_hit(&self, now: f64) -> Option<Vec3> {
        self.glance(now, false)
            .filter(|_| self.glance.is_some_and(|glance| glance.is_wound))
    }

    /// A grenade that has come to rest, or nearly.
    pub fn explosive_in_view(&self, percepts: &Percepts) -> Option<Vec3> {
        let mut seen = percepts.projectiles.iter().filter(|_| percepts.looked);
        seen.find(|seen| seen.kind == Projectile::Grenade && seen.velocity.length() < 300.0)
            .map(|seen| seen.at)
    }

    /// Away from an explosive, or from a blast of its own, whose centre and radius are given.
    pub fn scatter(
        &self,
        own: Option<(Vec3, f32)>,
        beliefs: &Beliefs,
        skill_limits: &SkillLimits,
        attention: &mut Attention,
    ) -> Option<Stride> {
        let others = self
            .explosive
            .filter(|_| skill_limits.dodges)
            .map(|explosive| (explosive.0, blast_radius(beliefs)));
        let (feet, body) = (beliefs.feet(), &beliefs.percepts.body);
        let soon = feet + body.velocity.with_z(0.0) * 0.15;
        let (at, _) = own
            .into_iter()
            .chain(others)
            .find(|&(at, radius)| soon.distance(at).min(feet.distance(at)) < radius)?;
        attention.ranges |= beliefs.mesh.is_none();
        let away = Some(heading(at, feet))
            .filter(|&away| away != Vec2::ZERO)
            .unwrap_or(body.view.level());
        let mut ways = [0.0, 0.8, -0.8, 1.5, -1.5]
            .into_iter()
            .map(|turn| Vec2::from_angle(turn).rotate(away));
        let way = ways.find(|&way| beliefs.is_open(way))?;
        Some(Stride::leaping(
            way,
            beliefs.can_long_jump(way, skill_limits),
        ))
    }

    pub fn dodge(
        &mut self,
        beliefs: &Beliefs,
        skill_limits: &SkillLimits,
        attention: &mut Attention,
    ) -> Option<Stride> {
        let (percepts, body, now) = (beliefs.percepts, &beliefs.percepts.body, beliefs.now);
        let mut on_course = percepts
            .projectiles
            .iter()
            .filter(|seen| seen.hits_in.is_some() && skill_limits.dodges);
        let incoming = on_course.next();
        self.incoming_since = incoming.map(|_| self.incoming_since.unwrap_or(now));
        attention.ranges |= incoming.is_some() && beliefs.mesh.is_none();
        self.dodge = self.dodge.filter(|dodge| now < dodge.1);
        if let Some((incoming, since)) = incoming.zip(self.incoming_since)
            && now - since >= skill_limits.reaction_seconds.into()
            && self.dodge.is_none()
            && percepts.looked
            && body.on_ground
        {
            let away = heading(incoming.at, body.feet);
            let course = incoming.velocity.truncate().normalize_or_zero();
            let aside = course.perp() * course.perp().dot(away).signum();
            let ways = [aside, -aside, away, away.perp(), -away.perp()];
            let way = ways
                .into_iter()
                .find(|&way| way != Vec2::ZERO && beliefs.is_open(way));
            self.dodge = way.map(|way| (way, now + beliefs.tuning.reflexes.sidestep));
        }
        self.dodge
            .map(|(way, _)| Stride::leaping(way, beliefs.can_long_jump(way, skill_limits)))
    }
}

/// A jump away from an enemy, for the recoil of a charge to go on with. On the ground it would be a slide.
pub fn escape(enemy: Vec3, odds: f32, beliefs: &Beliefs) -> Option<Stride> {
    /// In the steps of [`Beliefs::is_open`].
    const FLIGHT: f32 = 10.0;
    let away = heading(enemy, beliefs.feet());
    let body = &beliefs.percepts.body;
    let escapes = odds < beliefs.tuning.reflexes.escapes_below
        && body.on_ground
        && beliefs.mesh.is_some()
        && beliefs.is_open(FLIGHT * away);
    escapes.then(|| Stride {
        // It backs off first, or the jump would take it to him.
        jump: body.velocity.truncate().dot(away) > 100.0,
        ..Stride::running(away)
    })
}

/// A few steps farther than a grenade does harm.
fn blast_radius(beliefs: &Beliefs) -> f32 {
    GRENADE_RADIUS + beliefs.tuning.reflexes.blast_margin
}
