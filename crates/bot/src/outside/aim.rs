//! An outside mind's aim, with the faults that its bot's level has: a tremor, and late tracking.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use racc_base::geometry::View;
use racc_games::Slot;
use racc_mind::brain::Persona;
use racc_mind::percepts::{Percepts, SeenPlayer};
use racc_mind::profile::SkillLimits;
use rand::RngExt;
use rand_pcg::Pcg32;

#[derive(Default)]
pub struct Aim {
    /// The error in yaw and pitch, and when it next changes.
    tremor: (Vec2, f64),
    /// The sightings of the target since he came into view, the newest last.
    trail: ArrayVec<(SeenPlayer, f64), 9>,
}

impl Aim {
    /// Where the hand takes the view when it is meant to go along `direction`.
    pub fn shaken(
        &mut self,
        direction: Vec3,
        skill_limits: &SkillLimits,
        now: f64,
        random: &mut Pcg32,
    ) -> Vec3 {
        if now >= self.tremor.1 {
            let spread = skill_limits.tremor;
            let mut draw = || random.random_range(-1.0..1.0_f32) * spread;
            self.tremor = (Vec2::new(draw(), draw() * 0.6), now + 0.3);
        }
        let meant = View::along(direction);
        View {
            yaw: meant.yaw + self.tremor.0.x,
            pitch: (meant.pitch + self.tremor.0.y).clamp(-89.0, 89.0),
        }
        .forward()
    }

    /// Where to turn, and whether to fire. `None` unless the bot sees the target.
    pub fn track(
        &mut self,
        who: Slot,
        percepts: &Percepts,
        persona: &Persona,
        now: f64,
        random: &mut Pcg32,
    ) -> Option<(Vec3, bool)> {
        /// Sightings further apart than this are not of one movement.
        const UNBROKEN: f64 = 0.2;
        let skill_limits = persona.skill_limits;
        let seen = percepts.players.iter().find(|seen| seen.who == who)?;
        match self.trail.last() {
            Some((last, at)) if last.who == who && *at == percepts.looked_at => {}
            last => {
                let goes_on = last.is_some_and(|(last, at)| last.who == who && now - at < UNBROKEN);
                let kept = if goes_on {
                    self.trail.capacity() - 1
                } else {
                    0
                };
                self.trail.drain(..self.trail.len().saturating_sub(kept));
                self.trail.push((*seen, percepts.looked_at));
            }
        }
        let has_sunk_in = |(_, at): &&(_, f64)| now - at >= skill_limits.tracking_seconds.into();
        let (old, at) = *(self.trail.iter().rfind(has_sunk_in)).or(self.trail.first())?;
        let course = old.velocity.with_z(0.0);
        let target = old.exposed.with_z(seen.exposed.z) + course * (now - at) as f32;
        let offset = target - percepts.body.eyes();
        let lead = (course - percepts.body.velocity).with_z(0.0) * persona.mouse_lag;
        let error =
            percepts
                .body
                .view
                .degrees_from(self.shaken(offset, persona.skill_limits, now, random));
        let miss = error.to_radians() * offset.length();
        let fires = seen.in_the_clear && miss < 20.0 * skill_limits.trigger_slack;
        Some((
            self.shaken(offset + lead, persona.skill_limits, now, random),
            fires,
        ))
    }
}
