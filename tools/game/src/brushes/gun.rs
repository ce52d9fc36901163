//! Mounted guns and mortars: manned by a player, or turning on players by themselves.

use std::rc::Rc;

use super::explosion;
use super::parts::*;
use super::track_train::turn_between;
use super::zones::zone;
use crate::border::Global;
use crate::damage::strike;
use crate::player::Player;
use crate::projectiles::launch_rocket;

export_classes! {
    func_tank => Blueprint::of(Gun::machine_gun),
    func_tankmortar => Blueprint::of(Gun::mortar),
    func_tankrocket => Blueprint::of(|me, keys| Gun::new(me, keys, Round::Rocket)),
    func_tanklaser => Blueprint::of(|me, keys| Gun::new(me, keys, Round::Blank)),
    func_tankcontrols => Blueprint::of(|me, _| zone(me, Grips)),
}

const ACTIVE: i32 = 1;
const MANNED: i32 = 32;

const RANGE: f32 = 4096.0;
/// A gunner who strays this far lets go.
const GRIP_REACH: f32 = 30.0;
/// By the map's `firespread`.
const SPREADS: [f32; 5] = [0.0, 0.025, 0.05, 0.1, 0.25];

/// The gun that each player last took. It counts only while that gun agrees.
static TAKEN: Global<RefCell<[Option<Ent>; MAX_CLIENTS + 1]>> =
    Global::new(RefCell::new([None; MAX_CLIENTS + 1]));

pub fn manned_by(player: Ent) -> Option<(Ent, Rc<Gun>)> {
    let ent = (*TAKEN.borrow().get(player.index())?)?;
    let gun = ent.class_as::<Gun>()?;
    (gun.gunner.get()?.0 == player).then_some((ent, gun))
}

#[derive(Clone, Copy)]
enum Round {
    Blank,
    Bullet(f32),
    Shell(i32),
    Rocket,
}

pub struct Gun {
    round: Round,
    rounds_per_second: f32,
    spread: f32,
    /// The muzzle: forward, right and up from the pivot.
    muzzle: Vec3,
    /// The angles that it is built at. The next three are in pitch and yaw too.
    centre: Vec3,
    traverse: Vec3,
    turn_rate: Vec3,
    tolerance: Vec3,
    reach: std::ops::RangeInclusive<f32>,
    /// How long it goes on firing at where a player was.
    persistence: f32,
    /// Who mans it, and from where.
    gunner: Cell<Option<(Ent, Vec3)>>,
    /// Where and when it last saw a player.
    sighting: Cell<Option<(Vec3, f32)>>,
    loaded_at: Cell<f32>,
}

impl Gun {
    fn new(me: Ent, keys: &EntityKeys, round: Round) -> Self {
        me.embody(SOLID_BSP, MOVETYPE_PUSH);
        if me.has_spawnflag(ACTIVE) {
            me.think_in(1.0);
        }
        let both = |what: &str| {
            let [pitch, yaw] = ["pitch", "yaw"].map(|axis| keys.number(&format!("{axis}{what}")));
            Vec3::new(pitch, yaw, 0.0).abs()
        };
        let spread = SPREADS.get(keys.integer("firespread") as usize);
        Self {
            round,
            rounds_per_second: keys.number_or("firerate", 1.0).abs(),
            spread: spread.copied().unwrap_or(0.0),
            muzzle: Vec3::from(["barrel", "barrely", "barrelz"].map(|key| keys.number(key))),
            centre: me.angles(),
            traverse: both("range"),
            turn_rate: both("rate"),
            tolerance: both("tolerance"),
            reach: keys.number("minRange")..=keys.number_or("maxRange", f32::INFINITY),
            persistence: keys.number("persistence"),
            gunner: Cell::new(None),
            sighting: Cell::new(None),
            loaded_at: Cell::new(0.0),
        }
    }

    fn machine_gun(me: Ent, keys: &EntityKeys) -> Self {
        // Without a damage of its own, that of the monsters' guns at skill 1.
        let usual = [5.0, 3.0, 8.0].get((keys.integer("bullet") - 1) as usize);
        let bullet = usual.map(|&usual| Round::Bullet(keys.number_or("bullet_damage", usual)));
        Self::new(me, keys, bullet.unwrap_or(Round::Blank))
    }

    fn mortar(me: Ent, keys: &EntityKeys) -> Self {
        Self::new(me, keys, Round::Shell(keys.integer("iMagnitude")))
    }

    fn muzzle(&self, me: Ent) -> Vec3 {
        let (axes, at) = (Axes::of(me.angles()), self.muzzle);
        me.origin() + axes.forward * at.x + axes.right * at.y + axes.up * at.z
    }

    /// Swings toward a view as far as it can, and returns how far off that view it still points.
    fn aim(&self, me: Ent, view: Vec3) -> Vec3 {
        let swing = turn_between(self.centre, view).clamp(-self.traverse, self.traverse);
        let turn = turn_between(me.angles(), self.centre + swing);
        me.set_avelocity((turn * 10.0).clamp(-self.turn_rate, self.turn_rate));
        turn_between(me.angles(), view).with_z(0.0).abs()
    }

    /// Fires what has come due in `seconds`, and at least one round, if it is loaded.
    fn fire(&self, me: Ent, attacker: Ent, seconds: f32) {
        if time() < self.loaded_at.get() {
            return;
        }
        self.loaded_at.set(time() + 1.0 / self.rounds_per_second);
        let (from, axes) = (self.muzzle(me), Axes::of(me.angles()));
        let shoot = || {
            let stray = || (random(-0.5, 0.5) + random(-0.5, 0.5)) * self.spread;
            let way = axes.forward + axes.right * stray() + axes.up * stray();
            GameTrace::line(from, from + way * RANGE, Against::Everything, Some(me))
        };
        match self.round {
            Round::Blank => {}
            Round::Rocket => _ = launch_rocket(from, me.angles(), me),
            Round::Shell(magnitude) => explosion::set_off(shoot().end, magnitude, me),
            Round::Bullet(amount) => {
                let damage = Damage::by(me, amount, kind::BULLET).on_behalf_of(Some(attacker));
                for _ in 0..=(seconds * self.rounds_per_second) as u8 {
                    strike(&shoot(), damage);
                }
            }
        }
        me.toggle_all(&me.target(), Some(me));
    }

    fn is_deserted(&self) -> bool {
        self.gunner.get().is_some_and(|(player, post)| {
            !player.is_alive() || player.origin().distance(post) >= GRIP_REACH
        })
    }

    /// One command of the gunner's.
    pub fn obey(&self, me: Ent, gunner: Ent) {
        if self.is_deserted() {
            self.release(me);
        } else if gunner.button() & IN_ATTACK != 0 {
            self.fire(me, gunner, 0.01);
        }
    }

    pub fn release(&self, me: Ent) {
        me.halt();
        if let Some(player) = self.gunner.take().and_then(|(ent, _)| ent.player())
            && player.ent.is_alive()
        {
            player.take_weapon_out();
        }
    }

    fn guard(&self, me: Ent) {
        let muzzle = self.muzzle(me);
        let in_sight = |player: &Ent| {
            let line = GameTrace::line(muzzle, player.eyes(), Against::Everything, Some(me));
            self.reach.contains(&muzzle.distance(player.eyes()))
                && (!line.is_stopped() || line.hit == *player)
        };
        let mut living = Player::all().map(|it| it.ent).filter(|ent| ent.is_alive());
        if let Some(player) = living.find(in_sight) {
            let spot = crate::damage::aim_point(player);
            self.sighting.set(Some((spot, time())));
        }
        if let Some((spot, seen_at)) = self.sighting.get() {
            let error = self.aim(
                me,
                model_angles(spot - me.origin()) * Vec3::new(-1.0, 1.0, 0.0),
            );
            if time() - seen_at < self.persistence && error.cmple(self.tolerance).all() {
                self.fire(me, me, 0.09);
            }
        }
    }
}

impl GameClass for Gun {
    fn think(&self, me: Ent) {
        me.halt();
        if self.is_deserted() {
            self.release(me);
        }
        if let Some((gunner, _)) = self.gunner.get() {
            me.think_in(0.05);
            self.aim(me, gunner.v_angle());
        } else if me.has_spawnflag(ACTIVE) {
            me.think_in(0.1);
            self.guard(me);
        }
    }

    fn used(&self, me: Ent, signal: Signal) {
        if !me.has_spawnflag(MANNED) {
            if signal.switch.flips(me.has_spawnflag(ACTIVE)) {
                me.flip_spawnflag(ACTIVE);
                me.think_in(0.1);
            }
            return;
        }
        let Some(player) = signal.activator.and_then(Ent::player) else {
            return;
        };
        if self.gunner.get().is_some() || signal.switch == UseType::Off {
            self.release(me);
        } else if me.is_unlocked_for(signal.activator) {
            player.put_weapon_away();
            self.gunner.set(Some((player.ent, player.ent.origin())));
            TAKEN.borrow_mut()[player.ent.index()] = Some(me);
            me.think_in(0.1);
        }
    }
}

/// Where the use key takes hold of the gun that this targets.
struct Grips;

impl GameClass for Grips {
    fn usage(&self, _: Ent) -> Option<UseKind> {
        Some(UseKind::Press)
    }

    fn used(&self, me: Ent, signal: Signal) {
        if let Some(gun) = Ent::named(&me.target()).find(|ent| ent.class_as::<Gun>().is_some()) {
            gun.signal(signal);
        }
    }
}
