//! A satchel that has been laid: watching it, and setting it off under someone else.

use glam::Vec3;
use racc_games::player::CENTRE;
use racc_games::weapons::facts::FireMode;
use racc_games::weapons::stock::DRAW_SECONDS;
use racc_games::{Physics, Projectile, Rules};

use super::aim::AimTarget;
use super::known::{UsableWeapon, WeaponPick};
use super::throwables::resting_place;
use super::{Activity, Blast, Shooter, WeaponHandling, WeaponIntent, safety};
use crate::arbiters::TriggerIntent;
use crate::percepts::Percepts;

/// In seconds. Steps on another floor may keep an enemy expected for minutes, and while a bot waits
/// for him it cannot pass its own satchel.
const LONGEST_WATCH: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct SatchelTrap {
    pick: WeaponPick,
    at: Vec3,
    laid_at: f64,
    /// Where another lies, which will go off with it.
    earlier: Option<Vec3>,
    /// When an enemy who is out of sight should be upon it.
    due_at: Option<f64>,
    pressed_at: Option<f64>,
}

impl SatchelTrap {
    fn satchels(&self) -> impl Iterator<Item = Vec3> {
        [self.at].into_iter().chain(self.earlier)
    }

    /// Of the satchel nearest to the bot.
    fn blast(&self, mode: &FireMode, percepts: &Percepts, now: f64) -> Blast {
        let off = |at: &Vec3| at.distance(centre(percepts));
        let nearest = self.satchels().min_by(|a, b| off(a).total_cmp(&off(b)));
        // A blast reaches the skin before the centre, and may strike the head.
        Blast {
            radius: mode.radius() + 32.0,
            ..Blast::of(mode, nearest.unwrap_or(self.at), now, 0.3)
        }
    }

    /// Where it is seen to lie, or to be coming to rest.
    fn sighted(&self, percepts: &Percepts, now: f64) -> Option<Vec3> {
        let is_fresh = now < self.laid_at + 2.0;
        let seen = percepts.projectiles.iter();
        seen.filter(|it| it.kind == Projectile::Satchel)
            .map(|it| it.at + it.velocity.with_z(0.0) * 0.3)
            .find(|at| at.distance(self.at) < if is_fresh { 400.0 } else { 200.0 })
    }
}

fn centre(percepts: &Percepts) -> Vec3 {
    percepts.body.feet + CENTRE
}

impl WeaponHandling {
    /// Whether the bot and its teammates are out of harm's way.
    fn is_clear_of(
        &self,
        trap: &SatchelTrap,
        radius: f32,
        percepts: &Percepts,
        rules: Rules,
        now: f64,
    ) -> bool {
        trap.satchels().all(|at| {
            centre(percepts).distance(at) > radius + 8.0
                && !self.friends.are_near(at, radius, 0.3, rules, now)
        })
    }

    pub(super) fn set_trap(&mut self, weapon: &UsableWeapon, at: Vec3, now: f64) {
        self.trap = Some(SatchelTrap {
            pick: weapon.pick,
            at,
            laid_at: now,
            earlier: None,
            due_at: None,
            pressed_at: None,
        });
    }

    /// `None` while the hands are free for something else.
    pub(super) fn watch_satchel(
        &mut self,
        intent: WeaponIntent,
        enemy: Option<&AimTarget>,
        shooter: &Shooter,
    ) -> Option<TriggerIntent> {
        let (percepts, body, now) = (shooter.percepts, &shooter.percepts.body, shooter.now);
        let mut trap = self.trap.take()?;
        let weapon = shooter.weapon(trap.pick)?;
        let radius = weapon.mode.radius();
        // The finger comes off again if someone has run into the blast meanwhile.
        trap.pressed_at = trap.pressed_at.filter(|_| {
            self.drawing.has_fired
                || self.is_clear_of(
                    &trap,
                    radius,
                    shooter.percepts,
                    shooter.game.rules,
                    shooter.now,
                )
        });
        if let Some(pressed_at) = trap.pressed_at {
            self.blast = Some(trap.blast(weapon.mode, shooter.percepts, shooter.now));
            return self.detonate(
                trap,
                &weapon,
                now - pressed_at,
                shooter.percepts,
                shooter.game.physics,
                shooter.now,
            );
        }
        trap.at = trap
            .sighted(shooter.percepts, shooter.now)
            .unwrap_or(trap.at);

        let is_upon =
            |place: Vec3| place.distance(trap.at) < shooter.tuning.throws.satchel_reach * radius;
        let mut noises = percepts.noises.iter();
        let is_heard = noises.any(|noise| noise.kind.is_made_by_player() && is_upon(noise.at));
        if let WeaponIntent::Withdraw { from } = intent {
            let run = from.distance(trap.at) / shooter.game.physics.max_speed;
            trap.due_at.get_or_insert(now + f64::from(run));
        }
        let is_due = trap
            .due_at
            .is_some_and(|due| (due..due + 1.5).contains(&now));
        let is_stale = now > trap.laid_at + shooter.tuning.throws.satchel_lasts
            && matches!(intent, WeaponIntent::Calm);
        // Where it could be a teammate, only the sight of an enemy will do.
        let may_guess =
            enemy.is_none() && !safety::can_hurt_friends(shooter.percepts, shooter.game.rules);
        let ahead = if weapon.owned.held { 0.1 } else { DRAW_SECONDS };
        let is_sprung = enemy.is_some_and(|enemy| is_upon(enemy.at + enemy.velocity * ahead))
            || may_guess && (is_heard || is_due || is_stale);

        let is_unarmed = || !shooter.weapons().any(|it| it.mode.kind.is_gun());
        let waits = match intent {
            WeaponIntent::Expect { at, .. } => {
                at.distance(trap.at) < radius && now < trap.laid_at + LONGEST_WATCH
            }
            WeaponIntent::Withdraw { .. } => trap.due_at.is_some_and(|due| now < due + 1.5),
            WeaponIntent::Fight(_) => is_unarmed(),
            WeaponIntent::Alert | WeaponIntent::Calm | WeaponIntent::Monster { .. } => false,
        };
        if waits || is_sprung {
            self.blast = Some(trap.blast(weapon.mode, shooter.percepts, shooter.now));
        }
        let goes_off = is_sprung
            && self.is_clear_of(
                &trap,
                radius,
                shooter.percepts,
                shooter.game.rules,
                shooter.now,
            );
        if goes_off
            && weapon.owned.held
            && now > trap.laid_at + 0.5
            && !self.drawing.is_drawing(now)
        {
            trap.pressed_at = Some(now);
        }
        self.trap = Some(trap);
        (waits || goes_off).then(|| {
            self.activity = Activity::WatchingSatchel;
            TriggerIntent {
                look: enemy.map(|enemy| enemy.at - body.eyes()),
                typed: self.drawing.draw(&weapon, now),
                ..TriggerIntent::default()
            }
        })
    }

    /// Builds of the game differ in which button does it, and the wrong one throws another satchel.
    fn detonate(
        &mut self,
        trap: SatchelTrap,
        weapon: &UsableWeapon,
        seconds: f64,
        percepts: &Percepts,
        physics: &Physics,
        now: f64,
    ) -> Option<TriggerIntent> {
        /// Long enough for either button to be ready after a throw.
        const PRESS: f64 = 0.55;
        if self.drawing.has_fired {
            self.swaps_satchel_buttons ^= true;
            self.trap = Some(SatchelTrap {
                at: resting_place(weapon.mode, percepts, physics),
                // It has yet to fly clear.
                laid_at: now + 0.5,
                earlier: Some(trap.at),
                pressed_at: None,
                ..trap
            });
            return None;
        }
        let mut button = weapon.mode.detonator;
        // With none left to throw, trying both does no harm.
        if self.swaps_satchel_buttons != (weapon.shots() < 1.0 && seconds > PRESS / 2.0) {
            button = button.other();
        }
        (seconds < PRESS && weapon.owned.held).then(|| {
            (self.trap, self.activity) = (Some(trap), Activity::WatchingSatchel);
            TriggerIntent {
                keys: button.key(),
                ..TriggerIntent::default()
            }
        })
    }
}
