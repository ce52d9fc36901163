//! The gauss gun: quick shots, or a charge that pierces walls and throws its holder back.

use super::events::WeaponEvent;
use super::guns::MISFIRE_SECONDS;
use super::{Action, Countdown, Grip};
use crate::border::sound::Playback;
use crate::damage::{self, BLAST_REACH};
use crate::effects::{self, Fade};
use crate::prelude::*;

const CRACKLES: [&str; 3] = [
    "weapons/electro4.wav",
    "weapons/electro5.wav",
    "weapons/electro6.wav",
];
pub const SOUNDS: &[&str] = &CRACKLES;

const FULL_CHARGE_SECONDS: f32 = 1.5;
const FULL_DAMAGE: f32 = 200.0;
const OVERLOAD_SECONDS: f32 = 10.0;
const RANGE: f32 = 8192.0;

const IDLE_POSE: i32 = 0;
const SPIN_UP_POSE: i32 = 3;
const SPIN_POSE: i32 = 4;

#[derive(Default)]
pub struct Gauss {
    charging_since: Cell<Option<f32>>,
    is_up_to_speed: Cell<bool>,
    /// Whether the charge still draws cells.
    is_hungry: Cell<bool>,
    until_next_cell: Countdown,
    until_full: Countdown,
    crackle_at: Cell<Option<f32>>,
}

impl Gauss {
    fn start_charge(&self, grip: &Grip) {
        if !grip.spend(1) {
            grip.click();
            return grip.occupy_hands(0.5);
        }
        self.charging_since.set(Some(time()));
        self.is_up_to_speed.set(false);
        self.is_hungry.set(true);
        self.until_next_cell.start(0.0);
        self.until_full.start(FULL_CHARGE_SECONDS);
        grip.motion.start(0.5);
        grip.pose(SPIN_UP_POSE);
        whine(grip, 110, false);
    }

    fn keep_charging(&self, grip: &Grip, seconds: f32) {
        if self.is_hungry.get() && self.until_next_cell.is_over() {
            grip.spend(1);
            self.until_next_cell.start(0.1);
        }
        self.is_hungry.set(!self.until_full.is_over());
        if grip.reserve() == 0 {
            self.release(grip);
            return grip.occupy_hands(1.0);
        }
        whine(grip, (100 + (100.0 * seconds) as i32).min(250), true);
        if seconds > OVERLOAD_SECONDS {
            self.overload(grip);
        }
    }

    fn overload(&self, grip: &Grip) {
        let holder = grip.holder();
        self.charging_since.set(None);
        grip.occupy_hands(1.0);
        spark(holder, CRACKLES[0], CHAN_WEAPON);
        spark(holder, CRACKLES[2], CHAN_ITEM);
        holder.hurt(Damage::by(Ent::world(), 50.0, kind::SHOCK));
        effects::fade(
            holder,
            &Fade {
                seconds: 2.0,
                hold: 0.5,
                flags: 0,
                rgba: [255, 128, 0, 128],
            },
        );
        grip.pose(IDLE_POSE);
    }

    fn release(&self, grip: &Grip) {
        if let Some(since) = self.charging_since.take() {
            let holder = grip.holder();
            let damage = FULL_DAMAGE * ((time() - since) / FULL_CHARGE_SECONDS).min(1.0);
            holder.set_velocity(holder.velocity() - grip.player.aim().forward * damage * 5.0);
            self.shoot(grip, damage, true);
        }
    }

    fn shoot(&self, grip: &Grip, damage: f32, is_charged: bool) {
        let holder = grip.holder();
        self.crackle_at.set(Some(time() + random(0.3, 0.8)));
        let shot = Playback {
            flags: FEV_NOTHOST,
            floats: [damage, 0.0],
            bools: [!is_charged, false],
            ..Playback::default()
        };
        WeaponEvent::Gauss.play_placed(holder, shot);
        stop_whine(grip, FEV_NOTHOST);
        holder.add_effect(EF_MUZZLEFLASH);
        let (at, direction) = (holder.eyes(), grip.player.aim().forward);
        let mut slug = Slug {
            grip,
            at,
            direction,
            goal: at + direction * RANGE,
            damage,
            leaving: Some(holder),
            may_pierce: is_charged,
        };
        for _ in 0..10 {
            if slug.damage <= 10.0 || !slug.fly() {
                break;
            }
        }
    }
}

fn whine(grip: &Grip, pitch: i32, is_repeat: bool) {
    WeaponEvent::GaussSpin.play(
        grip.holder(),
        Playback {
            ints: [pitch, 0],
            bools: [is_repeat, false],
            ..Playback::default()
        },
    );
}

fn stop_whine(grip: &Grip, flags: i32) {
    let flags = flags | FEV_RELIABLE | FEV_GLOBAL;
    WeaponEvent::Gauss.play_placed(
        grip.holder(),
        Playback {
            flags,
            delay: 0.01,
            bools: [false, true],
            ..Playback::default()
        },
    );
}

fn spark(holder: Ent, sample: &str, channel: i32) {
    EmittedSound::new(sample)
        .pitch(random_int(80, 140))
        .play(holder, channel);
}

impl Action for Gauss {
    fn primary(&self, grip: &Grip) {
        if grip.is_submerged() {
            grip.click();
            grip.pace_both(MISFIRE_SECONDS);
        } else if grip.spend(2) {
            self.charging_since.set(None);
            self.shoot(grip, 20.0, false);
            grip.occupy_hands(0.2);
        } else {
            grip.click();
            grip.occupy_hands(0.5);
        }
    }

    fn secondary(&self, grip: &Grip) {
        if grip.is_submerged() {
            match self.charging_since.take() {
                Some(_) => spark(grip.holder(), CRACKLES[0], CHAN_WEAPON),
                None => grip.click(),
            }
            return grip.pace_both(0.5);
        }
        match self.charging_since.get() {
            None => self.start_charge(grip),
            Some(since) if self.is_up_to_speed.get() => self.keep_charging(grip, time() - since),
            Some(_) if grip.motion.is_over() => {
                self.is_up_to_speed.set(true);
                grip.pose(SPIN_POSE);
            }
            Some(_) => {}
        }
    }

    fn rest(&self, grip: &Grip) {
        if self.crackle_at.get().is_some_and(|due| due < time()) {
            self.crackle_at.set(None);
            if random_int(0, 3) != 0 {
                EmittedSound::new(pick(&CRACKLES))
                    .volume(random(0.7, 0.8))
                    .play(grip.holder(), CHAN_WEAPON);
            }
        }
        if grip.motion.is_over() {
            self.release(grip);
        }
    }

    fn each_command(&self, _: &Grip) {
        self.until_next_cell.pass(engine::frame_time());
        self.until_full.pass(engine::frame_time());
    }

    fn put_away(&self, grip: &Grip) {
        self.charging_since.set(None);
        self.crackle_at.set(None);
        stop_whine(grip, 0);
    }
}

/// A shot on its way. It goes through bodies, glances off walls, and if charged pierces one.
struct Slug<'a> {
    grip: &'a Grip<'a>,
    at: Vec3,
    direction: Vec3,
    goal: Vec3,
    damage: f32,
    /// The body that it starts in.
    leaving: Option<Ent>,
    may_pierce: bool,
}

impl Slug<'_> {
    /// Flies to the next thing in its way. False if it ends there.
    fn fly(&mut self) -> bool {
        let shooter = self.grip.holder();
        let mut trace = self.trace(self.at, self.goal);
        if trace.all_solid || !trace.is_stopped() {
            return false;
        }
        if trace.hit == shooter {
            trace.hit_group = HITGROUP_GENERIC;
        }
        damage::strike(&trace, Damage::by(shooter, self.damage, kind::BULLET));
        if trace.hit.can_be_hurt() || !trace.hit.is_brush() {
            (self.at, self.leaving) = (trace.end + self.direction, Some(trace.hit));
            return true;
        }
        self.leaving = None;
        let squareness = -trace.normal.dot(self.direction);
        if squareness < 0.5 {
            self.splash(trace.end, self.damage * squareness, BLAST_REACH);
            self.damage *= 1.0 - squareness;
            self.direction = self.direction.reflect(trace.normal);
            self.at = trace.end + self.direction * 8.0;
            self.goal = self.at + self.direction * RANGE;
            return true;
        }
        std::mem::take(&mut self.may_pierce) && self.pierce(trace.end)
    }

    fn pierce(&mut self, entry: Vec3) -> bool {
        let beyond = self.trace(entry + self.direction * 8.0, self.goal);
        if beyond.all_solid {
            return false;
        }
        let exit = self.trace(beyond.end, entry).end;
        let thickness = exit.distance(entry).max(1.0);
        // At too thick a wall the real game repeats the last stretch with nobody exempt, which
        // is how players come to shoot themselves.
        if thickness < self.damage {
            self.damage -= thickness;
            self.splash(exit + self.direction * 8.0, self.damage, 1.75);
            self.at = exit + self.direction;
        }
        true
    }

    fn trace(&self, from: Vec3, to: Vec3) -> GameTrace {
        GameTrace::line(from, to, Against::Everything, self.leaving)
    }

    fn splash(&self, at: Vec3, amount: f32, reach_per_point: f32) {
        if amount > 0.0 {
            let damage = Damage::by(self.grip.weapon.ent, amount, kind::BLAST);
            damage::blast(
                at,
                damage.on_behalf_of(Some(self.grip.holder())),
                amount * reach_per_point,
            );
        }
    }
}
