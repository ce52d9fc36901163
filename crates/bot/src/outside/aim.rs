//! An outside mind's aim. It has the built-in mind's hand, with its tremor and its late tracking.

use glam::Vec3;
use racc_games::Slot;
use racc_mind::brain::{AimNoise, Shooter, TargetTrack};
use rand_pcg::Pcg32;

#[derive(Default)]
pub struct Aim {
    pub noise: AimNoise,
    target: Option<Slot>,
    track: TargetTrack,
}

impl Aim {
    /// Where to turn, and whether to fire. `None` unless the bot sees the target.
    pub fn track(
        &mut self,
        who: Slot,
        shooter: &Shooter,
        random: &mut Pcg32,
    ) -> Option<(Vec3, bool)> {
        /// A shot that is off by this many units still hits a player.
        const NEAR_ENOUGH: f32 = 20.0;
        let (percepts, limits) = (shooter.percepts, shooter.persona.skill_limits);
        let seen = percepts.players.iter().find(|seen| seen.who == who)?;
        if self.target.replace(who) != Some(who) {
            self.track.forget();
        }
        (self.track).see(seen.exposed, seen.velocity, percepts.looked_at);
        let (at, velocity) =
            (self.track).belief(limits.tracking_seconds, &shooter.tuning.aim, shooter.now)?;
        let offset = at - percepts.body.eyes();
        let point = self.noise.point(offset, velocity, shooter, random);
        let is_on_mark = point.error * offset.length() < NEAR_ENOUGH * limits.trigger_slack;
        Some((point.look, seen.in_the_clear && is_on_mark))
    }
}
