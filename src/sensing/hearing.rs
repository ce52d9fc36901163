//! Hearing: which sounds reach a bot, and roughly where it places them.

use glam::Vec3;

use super::{Noise, Sound, SoundOrigin};

/// Quieter sounds are lost among the bot's own.
const FAINTEST: f32 = 0.1;

/// `None` for a sound that is too faint, or that gives away no player.
pub fn hear(sound: &Sound, ears: Vec3) -> Option<Noise> {
    let distance = sound.at.distance(ears);
    let loudness = sound.volume * (1.0 - distance * sound.attenuation / 1000.0);
    let telling =
        matches!(sound.origin, SoundOrigin::Weapon | SoundOrigin::Movement) || sound.by.is_some();
    // Ears place a sound to about a quarter of its distance.
    let blur = (distance / 4.0).max(32.0).log2().round().exp2();
    (telling && !sound.stops && loudness > FAINTEST).then(|| Noise {
        at: ears + ((sound.at - ears) / blur).round() * blur,
        loudness,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shot(at: Vec3) -> Sound {
        Sound {
            origin: SoundOrigin::Weapon,
            name: Default::default(),
            at,
            by: None,
            volume: 1.0,
            attenuation: 0.8,
            stops: false,
        }
    }

    #[test]
    fn a_shot_is_placed_only_roughly_and_a_distant_one_is_not_heard() {
        let near = Vec3::new(700.0, 90.0, 0.0);
        let error = hear(&shot(near), Vec3::ZERO).unwrap().at.distance(near);
        assert!((20.0..150.0).contains(&error), "{error}");
        assert!(hear(&shot(Vec3::X * 1250.0), Vec3::ZERO).is_none());
    }
}
