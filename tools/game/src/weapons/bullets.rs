//! Bullets and pellets, which hit at once.

use glam::Vec2;

use super::Grip;
use super::events::WeaponEvent;
use crate::border::sound::Playback;
use crate::prelude::*;

/// What one pull of a trigger sends out.
pub struct Volley {
    pub pellets: u32,
    pub damage: f32,
    /// The tangent of the largest deviation, sideways and upwards.
    pub spread: Vec2,
    pub range: f32,
    pub event: WeaponEvent,
}

impl Volley {
    pub const fn bullet(damage: f32, spread: f32, event: WeaponEvent) -> Self {
        Self {
            pellets: 1,
            damage,
            spread: Vec2::splat(spread),
            range: 8192.0,
            event,
        }
    }

    /// A victim is hurt once, by the sum of its hits.
    pub fn fire(&self, grip: &Grip) {
        let (shooter, aim, seed) = (grip.holder(), grip.player.aim(), grip.player.seed.get());
        let mut victims: Vec<(Ent, f32)> = Vec::new();
        let mut off = Vec2::ZERO;
        for pellet in 0..self.pellets {
            off = self.spread * Vec2::new(deviation(seed, pellet), deviation(seed, pellet + 2));
            let direction = aim.forward + aim.right * off.x + aim.up * off.y;
            let trace = grip
                .player
                .trace_along(shooter.eyes(), direction * self.range);
            if trace.is_stopped() && trace.hit.can_be_hurt() {
                let worth = trace.hit.weigh(&DamageHit {
                    amount: self.damage,
                    at: trace.end,
                    group: trace.hit_group,
                });
                match victims.iter_mut().find(|(victim, _)| *victim == trace.hit) {
                    Some((_, sum)) => *sum += worth,
                    None => victims.push((trace.hit, worth)),
                }
            }
        }
        for (victim, amount) in victims {
            victim.hurt(Damage::by(shooter, amount, kind::BULLET | kind::NEVER_GIB));
        }
        shooter.add_effect(EF_MUZZLEFLASH);
        let locks_back = matches!(
            self.event,
            WeaponEvent::PistolAimed | WeaponEvent::PistolRapid
        ) && grip.clip.get() == 0;
        self.event.play(
            shooter,
            Playback {
                floats: off.into(),
                bools: [locks_back, false],
                ..Playback::default()
            },
        );
    }
}

/// The deviations of seed 0, which GoldSrc gives to every command of a bot. Measured on a real
/// server, from the pellets of a double shotgun blast.
const BOT_PATTERN: [f32; 10] = [
    -0.759_308, -0.558_304, 0.093_444, 0.481_353, 0.311_843, 0.617_706, 0.164_108, -0.077_729,
    -0.006_18, 0.206_009,
];

/// The `n`th deviation of a command, from -1 to 1: the sum of two uniform draws, one of which
/// it shares with the next.
fn deviation(seed: u32, n: u32) -> f32 {
    if seed == 0 {
        return BOT_PATTERN[n as usize];
    }
    let draw = |n: u32| {
        let mut bits = seed.wrapping_add(n);
        for _ in 0..3 {
            bits = (bits ^ bits >> 15).wrapping_mul(0x9E37_79B1);
        }
        (bits >> 16) as f32 / 65536.0 - 0.5
    };
    draw(n) + draw(n + 1)
}
