//! What clients are only shown: blood, fireballs, trails, beams, shakes and fades.

use crate::border::message;
use crate::messages::{Byte, Long, MessageArg, Msg, Point, Short, To};
use crate::player::Player;
use crate::prelude::*;

const FIREBALL: &str = "sprites/zerogxplode.spr";
const WET_FIREBALL: &str = "sprites/WXplo1.spr";
const SMOKE: &str = "sprites/steam1.spr";
const BLOOD_SPRAY: &str = "sprites/bloodspray.spr";
const BLOOD_DROP: &str = "sprites/blood.spr";
pub const SMOKE_TRAIL: &str = "sprites/smoke.spr";
pub const LASER: &str = "sprites/laserbeam.spr";
pub const PLASMA: &str = "sprites/xbeam1.spr";

const TE_BEAMFOLLOW: i32 = 22;

pub fn precache() {
    for sprite in [
        FIREBALL,
        WET_FIREBALL,
        SMOKE,
        BLOOD_SPRAY,
        BLOOD_DROP,
        SMOKE_TRAIL,
        LASER,
        PLASMA,
    ] {
        engine::precache_model(sprite);
    }
}

fn sprite(name: &str) -> MessageArg<'static> {
    Short(engine::model_index(name))
}

fn entity(ent: Ent) -> MessageArg<'static> {
    Short(ent.index() as i32)
}

fn show(to: To, fields: &[MessageArg]) {
    message::send(to, SVC_TEMPENTITY, fields);
}

pub fn blood(at: Vec3, damage: f32) {
    const RED: i32 = 247;
    if damage >= 1.0 {
        let size = Byte((damage as i32 / 5).clamp(3, 16));
        let (spray, drop) = (sprite(BLOOD_SPRAY), sprite(BLOOD_DROP));
        show(
            To::InSight(at),
            &[
                Byte(TE_BLOODSPRITE),
                Point(at),
                spray,
                drop,
                Byte(RED),
                size,
            ],
        );
    }
}

/// A fireball. Clients make its noise themselves.
pub fn explosion(to: To, at: Vec3, scale: i32) {
    let look = sprite(if contents(at) == CONTENTS_WATER {
        WET_FIREBALL
    } else {
        FIREBALL
    });
    show(
        to,
        &[
            Byte(TE_EXPLOSION),
            Point(at),
            look,
            Byte(scale),
            Byte(15),
            Byte(0),
        ],
    );
}

pub fn smoke(at: Vec3, scale: i32) {
    if contents(at) != CONTENTS_WATER {
        show(
            To::InSight(at),
            &[
                Byte(TE_SMOKE),
                Point(at),
                sprite(SMOKE),
                Byte(scale),
                Byte(12),
            ],
        );
    }
}

pub struct Trail {
    pub sprite: &'static str,
    pub tenths_of_a_second: i32,
    pub width: i32,
    pub rgba: [i32; 4],
}

impl Trail {
    pub fn follow(&self, ent: Ent) {
        let [red, green, blue, alpha] = self.rgba.map(Byte);
        let (life, width, look) = (
            Byte(self.tenths_of_a_second),
            Byte(self.width),
            sprite(self.sprite),
        );
        show(
            To::Broadcast,
            &[
                Byte(TE_BEAMFOLLOW),
                entity(ent),
                look,
                life,
                width,
                red,
                green,
                blue,
                alpha,
            ],
        );
    }
}

/// A beam whose origin is its far end. Whoever makes it removes it.
pub fn beam(sprite: &str, far_end: Vec3) -> Ent {
    let beam = Ent::create("beam", far_end, crate::markers::Marker);
    beam.add_flag(FL_CUSTOMENTITY);
    beam.set_model_name(sprite);
    beam.set_modelindex(engine::model_index(sprite));
    beam
}

/// Points the spectators' camera at a player, with more or less `urgency`.
pub fn cue_spectators(subject: Ent, cause: Ent, urgency: i32) {
    const LENGTH: i32 = 9;
    const EVENT: i32 = 2;
    let fields = [
        Byte(LENGTH),
        Byte(EVENT),
        entity(subject),
        entity(cause),
        Long(urgency),
    ];
    message::send(To::Spectators, SVC_DIRECTOR, &fields);
}

fn fixed_point(value: f32, one: f32) -> MessageArg<'static> {
    Short(i32::from((value * one) as u16))
}

/// Shakes the view of those who stand within `radius`, or anywhere if that is 0.
pub fn shake(centre: Vec3, amplitude: f32, frequency: f32, seconds: f32, radius: f32) {
    let fields = [
        fixed_point(amplitude, 4096.0),
        fixed_point(seconds, 4096.0),
        fixed_point(frequency, 256.0),
    ];
    for player in Player::all() {
        let near = radius <= 0.0 || player.ent.origin().distance(centre) < radius;
        if near && player.ent.has_flag(FL_ONGROUND) {
            Msg::ScreenShake.send(To::One(player.ent), &fields);
        }
    }
}

pub struct Fade {
    pub seconds: f32,
    pub hold: f32,
    pub flags: i32,
    pub rgba: [i32; 4],
}

pub fn fade(player: Ent, fade: &Fade) {
    let [red, green, blue, alpha] = fade.rgba.map(Byte);
    let (seconds, hold) = (
        fixed_point(fade.seconds, 4096.0),
        fixed_point(fade.hold, 4096.0),
    );
    Msg::ScreenFade.send(
        To::One(player),
        &[seconds, hold, Short(fade.flags), red, green, blue, alpha],
    );
}
