//! Things that are thrown or laid: a cooked grenade, snarks, a satchel and a mine.

use glam::Vec3;
use racc_base::geometry::heading;
use racc_games::physics::FULL_HEALTH;
use racc_games::player::{CENTRE, CENTRE_HEIGHT};
use racc_games::weapons::facts::{AttackKind, FireMode};
use racc_games::weapons::stock::{GRENADE_WIND_UP, SATCHEL_SLIDE, TRIPMINE_ARMING};
use racc_games::{Keys, Physics, Rules};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::aim::AimTarget;
use super::ballistics::Trajectory;
use super::known::{UsableWeapon, WeaponPick};
use super::{Activity, Blast, Shooter, WeaponHandling, WeaponIntent, choice, safety};
use crate::arbiters::TriggerIntent;
use crate::percepts::{Attention, Percepts, Ranges};

/// The `tricks` that it takes to think of one unprompted.
const TRICKS_TO_THROW: f32 = 0.2;
/// It lets so many snarks loose at a time.
const PACK: u8 = 3;

#[derive(Clone, Copy)]
pub struct Throwing {
    pub pick: WeaponPick,
    pub kind: AttackKind,
    at: Vec3,
    began: f64,
    /// When a grenade's pin was pulled, and when the button was let go.
    pub pulled: Option<f64>,
    released: Option<f64>,
    thrown: u8,
    /// The legs should wait for it.
    pub is_planted: bool,
}

impl Throwing {
    fn target(&self, enemy: Option<&AimTarget>) -> AimTarget {
        enemy.copied().unwrap_or(AimTarget::still(self.at))
    }
}

impl WeaponHandling {
    pub(super) fn begin_throw(&mut self, weapon: &UsableWeapon, at: Vec3, now: f64) {
        self.throwing = Some(Throwing {
            pick: weapon.pick,
            kind: weapon.mode.kind,
            at,
            began: now,
            pulled: None,
            released: None,
            thrown: 0,
            is_planted: false,
        });
    }

    /// Whether nothing speaks against leaving this about. What hunts or waits knows no teams.
    pub(super) fn may_lay(&self, weapon: &UsableWeapon, percepts: &Percepts, rules: Rules) -> bool {
        match weapon.mode.kind {
            AttackKind::Satchel => self.trap.is_none(),
            AttackKind::Mine | AttackKind::Creature => !safety::can_hurt_friends(percepts, rules),
            _ => true,
        }
    }

    /// Now and then, thinks of a throw that suits the intent.
    pub(super) fn plan_throw(
        &mut self,
        intent: WeaponIntent,
        shooter: &Shooter,
        random: &mut Pcg32,
    ) {
        let (percepts, now, tricks) = (
            shooter.percepts,
            shooter.now,
            shooter.persona.skill_limits.tricks,
        );
        let is_free = self.throwing.is_none()
            && self.firing.charging.is_none()
            && !self.drawing.is_reloading();
        if !percepts.looked || !is_free || now < self.next_throw || !percepts.body.on_ground {
            return;
        }
        if !shooter.persona.faculties.mind || shooter.game.hold_fire || tricks < TRICKS_TO_THROW {
            return;
        }
        let is_thrown =
            |weapon: &UsableWeapon| !weapon.mode.kind.is_gun() || weapon.mode.gravity > 0.0;
        if !shooter.weapons().any(|weapon| is_thrown(&weapon)) {
            self.next_throw = now + 0.5;
            return;
        }
        let eyes = percepts.body.eyes();
        let mut wall = None;
        if matches!(intent, WeaponIntent::Calm) && now >= self.next_mine {
            wall = self.wall_to_mine(shooter);
        }
        // Whoever is out of sight could be a teammate, or be near one.
        let is_blind_fire_safe = !safety::can_hurt_friends(shooter.percepts, shooter.game.rules);
        let suit = |weapon: &UsableWeapon| {
            let (mode, safe) = (weapon.mode, weapon.mode.radius());
            let is_within =
                |at: Vec3, least: f32, most: f32| (least..most).contains(&at.distance(eyes));
            match (mode.kind, intent) {
                (AttackKind::Grenade | AttackKind::Missile, _) if !is_blind_fire_safe => None,
                // One that explodes is too likely to come home.
                (
                    AttackKind::Creature,
                    WeaponIntent::Expect { at, .. } | WeaponIntent::Withdraw { from: at },
                ) if mode.blast > 0.0 && at.z > eyes.z - 160.0 => None,
                (AttackKind::Grenade, WeaponIntent::Expect { at, within }) => {
                    (is_within(at, 1.4 * safe, 1100.0) && (1.5..5.0).contains(&within))
                        .then_some(at)
                }
                (AttackKind::Missile, WeaponIntent::Expect { at, within }) => {
                    let is_lobbed = mode.gravity > 0.0 && mode.splashes() && weapon.shots() >= 2.0;
                    (is_lobbed && is_within(at, 1.4 * safe, 1000.0) && within < 1.5).then_some(at)
                }
                (AttackKind::Satchel, WeaponIntent::Expect { at, within }) => {
                    (is_within(at, 200.0, 480.0) && within > 2.0).then_some(at)
                }
                (AttackKind::Creature, WeaponIntent::Expect { at, within }) => {
                    let is_off = at.z < eyes.z - 96.0 || at.distance(eyes) > 350.0;
                    (is_off && is_within(at, safe, 900.0) && (1.0..4.0).contains(&within))
                        .then_some(at)
                }
                (AttackKind::Satchel | AttackKind::Creature, WeaponIntent::Withdraw { from }) => {
                    is_within(from, 250.0, 1200.0).then_some(from + CENTRE)
                }
                (AttackKind::Mine, WeaponIntent::Calm) => wall,
                _ => None,
            }
        };
        let idea = shooter
            .weapons()
            .filter(is_thrown)
            .filter(|weapon| {
                self.may_lay(weapon, shooter.percepts, shooter.game.rules)
                    && choice::is_known(
                        weapon,
                        shooter.persona.faculties,
                        shooter.persona.skill_limits,
                    )
            })
            .find_map(|weapon| Some((weapon, suit(&weapon)?)));
        if let Some((weapon, at)) = idea {
            let tuning = &shooter.tuning.throws;
            let pause = random.random_range(tuning.least_pause..2.0 * tuning.least_pause);
            let pause = f64::from(pause / tricks);
            self.next_throw = now + pause;
            self.next_mine = now + f64::from(tuning.mine_pause) * pause;
            self.begin_throw(&weapon, at, now);
            if let Some(throwing) = &mut self.throwing {
                throwing.is_planted =
                    !throwing.kind.is_gun() && !matches!(intent, WeaponIntent::Withdraw { .. });
            }
        }
    }

    /// A point on the wall of a narrow way that the bot is running along, a little behind it.
    fn wall_to_mine(&mut self, shooter: &Shooter) -> Option<Vec3> {
        let (percepts, body) = (shooter.percepts, &shooter.percepts.body);
        let has_mine = || {
            shooter
                .weapons()
                .any(|weapon| weapon.mode.kind == AttackKind::Mine)
        };
        if body.velocity.truncate().dot(body.view.level()) < 200.0 || !has_mine() {
            self.next_mine = shooter.now + 0.5;
            return None;
        }
        self.feels_for_walls = percepts.ranges.is_none();
        let [_, left, _, right, ..] = percepts.ranges?.0;
        self.next_mine = shooter.now + 0.4;
        let (toward, near) = if left.1 < right.1 { left } else { right };
        let behind = -body.view.level().extend(0.0) * 24.0;
        (left.1.max(right.1) < Ranges::FARTHEST && left.1 + right.1 < shooter.tuning.throws.narrow)
            .then(|| body.feet + toward * near + behind + Vec3::Z * 32.0)
    }

    /// Takes the throw a step further. With an `enemy` to hand, it is turned on him.
    pub(super) fn continue_throw(
        &mut self,
        enemy: Option<&AimTarget>,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> Option<TriggerIntent> {
        let now = shooter.now;
        let mut throwing = self.throwing.take()?;
        let weapon = shooter.weapon(throwing.pick)?;
        self.activity = Activity::Throwing(throwing.kind);
        if let Some(enemy) = enemy {
            (throwing.at, throwing.is_planted) = (enemy.at, false);
        }
        if self.drawing.has_fired && weapon.owned.held {
            throwing.thrown += 1;
            if throwing.kind == AttackKind::Satchel {
                self.set_trap(
                    &weapon,
                    resting_place(weapon.mode, shooter.percepts, shooter.game.physics),
                    now,
                );
            }
        }
        let is_done = throwing.thrown
            >= if throwing.kind == AttackKind::Creature {
                PACK
            } else {
                1
            };
        let has_lapsed = match (throwing.pulled, throwing.released) {
            (None, _) => {
                now > throwing.began + shooter.tuning.throws.patience || weapon.shots() < 1.0
            }
            (Some(_), released) => !weapon.owned.held || released.is_some_and(|at| now > at + 0.6),
        };
        if is_done || has_lapsed {
            return None;
        }
        let hands = match throwing.kind {
            AttackKind::Grenade => {
                self.cook(&mut throwing, &weapon, enemy, shooter, attention, random)
            }
            AttackKind::Melee | AttackKind::Bullet | AttackKind::Missile => {
                let target = throwing.target(enemy);
                let floor = Some(target.at.z - CENTRE_HEIGHT);
                Some(self.fire(
                    &weapon,
                    &AimTarget { floor, ..target },
                    FULL_HEALTH,
                    shooter,
                    attention,
                    random,
                ))
            }
            _ => Some(self.toss(
                &throwing,
                &weapon,
                enemy.is_some(),
                shooter,
                attention,
                random,
            )),
        };
        // The last mine takes its counter with it, so a mine is taken as laid at the press.
        let is_stuck =
            throwing.kind == AttackKind::Mine && hands.is_some_and(|hands| !hands.keys.is_empty());
        if is_stuck {
            self.note_mine(weapon.mode, throwing.at, shooter.percepts, shooter.now);
        }
        self.throwing = hands.filter(|_| !is_stuck).map(|_| throwing);
        hands
    }

    /// Holds a grenade until it will burst as it arrives.
    fn cook(
        &mut self,
        throwing: &mut Throwing,
        weapon: &UsableWeapon,
        enemy: Option<&AimTarget>,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> Option<TriggerIntent> {
        /// With this much of the fuse left, it goes wherever the bot is looking.
        const LAST_MOMENT: f32 = 0.7;
        let (percepts, body, now) = (shooter.percepts, &shooter.percepts.body, shooter.now);
        let (target, is_threatened) = (throwing.target(enemy), enemy.is_some());
        let (mode, offset) = (weapon.mode, target.at - body.eyes());
        let drift = if is_threatened {
            self.track.drift() * 0.6
        } else {
            Vec3::ZERO
        };
        let solved = Trajectory::to(offset, drift, mode, body, shooter.game.physics.gravity);
        let trajectory = solved.or(throwing.pulled.map(|_| Trajectory::instant(offset)))?;
        let impact = body.eyes() + trajectory.impact;
        let is_safe = self.has_room
            && !self.friends.are_in_the_way(
                mode,
                &trajectory,
                shooter.percepts,
                shooter.game.rules,
                shooter.now,
            );
        self.ask_for_room(mode, &trajectory, shooter.percepts, attention);
        let mut aim_point = self.aim_noise.point(trajectory.aim, drift, shooter, random);
        let mut hands = TriggerIntent::default();
        let Some(pulled) = throwing.pulled else {
            if is_safe && offset.length() > mode.safe_distance(percepts.health) {
                hands.typed = self.drawing.draw(weapon, now);
                if weapon.owned.held && self.drawing.wait(weapon, now) == 0.0 {
                    (throwing.pulled, hands.keys) = (Some(now), weapon.trigger());
                }
            }
            hands.look = Some(aim_point.look);
            return Some(hands);
        };
        let held = (now - pulled) as f32;
        let left = mode.fuse_seconds - held;
        if !is_safe && left < LAST_MOMENT + 0.7 {
            // It has to go somewhere: down the longest line in view.
            attention.fan = true;
            if let Some(fan) = percepts.fan {
                let rays = fan.distances.iter().enumerate();
                let longest = rays.max_by(|a, b| a.1.total_cmp(b.1));
                aim_point.look = fan.direction(longest.map_or(0, |ray| ray.0)).forward();
            }
        }
        // Less skill lets go sooner, and so does having a gun to get back to.
        let has_gun = || {
            shooter
                .weapons()
                .any(|it| it.mode.kind == AttackKind::Bullet)
        };
        let early = 1.2 * (1.0 - shooter.persona.skill_limits.tricks);
        let is_due =
            left <= trajectory.seconds.max(LAST_MOMENT) + early || is_threatened && has_gun();
        let is_aimed = aim_point.error < 0.04 * shooter.persona.skill_limits.trigger_slack;
        if throwing.released.is_none()
            && (left <= LAST_MOMENT || held > GRENADE_WIND_UP && is_due && is_safe && is_aimed)
        {
            throwing.released = Some(now);
            self.blast = Some(Blast::of(mode, impact, now, left));
        }
        hands
            .keys
            .set(weapon.trigger(), throwing.released.is_none());
        hands.look = Some(aim_point.look);
        Some(hands)
    }

    /// Lets go of a satchel or a creature toward the place, or sticks a mine on it.
    fn toss(
        &mut self,
        throwing: &Throwing,
        weapon: &UsableWeapon,
        is_threatened: bool,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> TriggerIntent {
        let (percepts, body, now) = (shooter.percepts, &shooter.percepts.body, shooter.now);
        let level = heading(body.feet, throwing.at).extend(0.0);
        let aim = match throwing.kind {
            // With no wall chosen, the floor between them will do.
            AttackKind::Mine if is_threatened => {
                level * 90.0 - Vec3::Z * (body.eyes().z - body.feet.z)
            }
            AttackKind::Mine => throwing.at - body.eyes(),
            AttackKind::Satchel => level * 120.0 + Vec3::Z * 30.0,
            _ => level * 120.0,
        };
        let aim_point = self.aim_noise.point(aim, Vec3::ZERO, shooter, random);
        attention.depths.clear();
        attention.depths.push(match throwing.kind {
            AttackKind::Mine => body.view.forward() * (weapon.mode.reach - 8.0),
            _ => aim,
        });
        let has_place = match throwing.kind {
            AttackKind::Mine => percepts
                .depths
                .first()
                .is_some_and(|depth| (0.01..1.0).contains(&depth.share)),
            _ => self.has_room,
        };
        let lets_go = weapon.owned.held
            && has_place
            && aim_point.error < 0.15
            && self.drawing.wait(weapon, now) == 0.0;
        TriggerIntent {
            look: Some(aim_point.look),
            keys: if lets_go {
                weapon.trigger()
            } else {
                Keys::empty()
            },
            typed: self.drawing.draw(weapon, now),
        }
    }

    fn note_mine(&mut self, mode: &FireMode, meant: Vec3, percepts: &Percepts, now: f64) {
        /// Seconds until it is live, and a few steps more.
        const ARMING: f32 = TRIPMINE_ARMING + 1.0;
        let at = percepts.depths.first().map_or(meant, |it| it.end);
        if self.mines_laid.is_full() {
            self.mines_laid.remove(0);
        }
        self.mines_laid.push(at);
        self.blast = Some(Blast::of(mode, at, now, ARMING));
    }
}

/// About where a satchel that has just left the hand will stop.
pub fn resting_place(mode: &FireMode, percepts: &Percepts, physics: &Physics) -> Vec3 {
    let body = &percepts.body;
    let velocity = body.view.forward() * mode.speed + body.velocity * mode.carry;
    let seconds = SATCHEL_SLIDE * (Physics::STOCK.gravity / physics.gravity).sqrt();
    body.feet + velocity.with_z(0.0) * seconds
}
