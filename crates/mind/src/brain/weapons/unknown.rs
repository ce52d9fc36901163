//! Working out a weapon that no file tells of, from its listing and from what happens when it is fired.

use glam::Vec2;
use racc_games::weapons::facts::{AttackKind, FireMode, Weapon};
use racc_games::{NoiseKind, OwnedWeapon};

use crate::percepts::Percepts;

/// Few rounds to carry suggest that each is an explosive.
const SCARCE: u8 = 12;
/// A trigger that has been down this long without a shot is let go, in case that is what fires.
const PATIENCE: f32 = 1.2;
const LETTING_GO: f32 = 0.25;
/// After this many pulls that spend nothing, a button is taken to do nothing.
const PULLS: u8 = 3;

#[derive(Default)]
pub struct WeaponTrial {
    watched_at: f64,
    /// Seconds for which the trigger has been down since the last shot.
    pulling: f32,
    idle_pulls: u8,
    shots: f32,
    shot_at: f64,
    /// The trigger has been down ever since.
    unbroken: bool,
    /// Shots that an explosion followed, and whether the last is among them.
    bangs: f32,
    has_banged: bool,
    /// The damage that blood has shown just after its shots.
    bled: f32,
}

impl WeaponTrial {
    pub fn first_guess(owned: &OwnedWeapon) -> Weapon {
        let mode = match owned.reserve {
            None => FireMode {
                damage: 20.0,
                rounds: 0.0,
                ..FireMode::new(AttackKind::Melee)
            },
            Some((_, ..=SCARCE)) => explosive(FireMode::new(AttackKind::Missile)),
            Some((_, most)) => FireMode {
                damage: (1500.0 / f32::from(most)).clamp(12.0, 50.0),
                seconds: (20.0 / f32::from(most)).clamp(0.15, 0.6),
                spread: Vec2::splat(0.03),
                ..FireMode::new(AttackKind::Bullet)
            },
        };
        Weapon {
            clip: owned.clip.unwrap_or(0),
            under_water: mode.kind == AttackKind::Melee,
            modes: [Some(mode), None],
            ..Weapon::default()
        }
    }

    pub fn lets_go(&self) -> bool {
        self.pulling > PATIENCE
    }

    /// Call in every command while the weapon is in hand, with the rounds that it has just `spent`.
    pub fn watch(
        &mut self,
        facts: &mut Weapon,
        is_pulled: bool,
        spent: u32,
        percepts: &Percepts,
        now: f64,
    ) {
        let seconds = ((now - std::mem::replace(&mut self.watched_at, now)) as f32).min(0.1);
        let clip = percepts.inventory.held().and_then(|owned| owned.clip);
        facts.clip = facts.clip.max(clip.unwrap_or(0));
        let mut modes = facts.modes.iter_mut().flatten();
        let Some(mode) = modes.find(|mode| mode.kind != AttackKind::Melee) else {
            return;
        };
        let since = (now - self.shot_at) as f32;
        if spent > 0 {
            if self.unbroken && since < 3.0 || since < mode.seconds {
                mode.seconds = since.max(0.03);
            }
            mode.rounds = spent as f32;
            self.revise(mode);
            (self.shots, self.shot_at) = (self.shots + 1.0, now);
            (self.pulling, self.idle_pulls) = (0.0, 0);
            (self.unbroken, self.has_banged) = (true, false);
        } else if self.shots > 0.0 {
            self.see_effects(mode, since, percepts);
        }
        self.unbroken &= is_pulled;
        self.pulling += if is_pulled || self.lets_go() {
            seconds
        } else {
            0.0
        };
        if self.pulling > PATIENCE + LETTING_GO {
            self.pulling = 0.0;
            self.idle_pulls += u8::from(self.shots == 0.0);
        }
        if self.idle_pulls >= PULLS {
            self.idle_pulls = 0;
            facts.modes = [None, facts.modes[0]];
        }
    }

    fn see_effects(&mut self, mode: &mut FireMode, since: f32, percepts: &Percepts) {
        if percepts.looked && since < 0.8 {
            self.bled += percepts.players.iter().map(|seen| seen.bled).sum::<f32>();
        }
        let mut noises = percepts.noises.iter();
        if since < 3.0 && !self.has_banged && noises.any(|it| it.kind == NoiseKind::Explosion) {
            (self.bangs, self.has_banged) = (self.bangs + 1.0, true);
            if 2.0 * self.bangs > self.shots {
                *mode = explosive(*mode);
            }
        }
    }

    /// Judges by the shots so far, each of which has had its effect.
    fn revise(&self, mode: &mut FireMode) {
        /// The share of its shots that a player expects to hit with.
        const HITS: f32 = 0.4;
        if self.shots < 4.0 {
            return;
        }
        if 3.0 * self.bangs < self.shots {
            (mode.kind, mode.blast) = (AttackKind::Bullet, 0.0);
        }
        let seen = self.bled / (HITS * self.shots);
        mode.damage = (0.9 * mode.damage + 0.1 * seen).max(4.0);
    }
}

fn explosive(mode: FireMode) -> FireMode {
    FireMode {
        kind: AttackKind::Missile,
        damage: mode.damage.max(20.0),
        blast: 100.0,
        ..mode
    }
}
