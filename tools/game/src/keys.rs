//! Reading the keys of a map, as leniently as C reads numbers.

use crate::prelude::*;

/// The number that the text starts with, or 0.
pub fn number(text: &str) -> f32 {
    let text = text.trim_start();
    let numeric = text
        .bytes()
        .take_while(|c| c.is_ascii_digit() || b"+-.eE".contains(c))
        .count();
    (1..=numeric)
        .rev()
        .find_map(|end| text[..end].parse().ok())
        .unwrap_or(0.0)
}

pub fn integer(text: &str) -> i32 {
    text.trim().parse().unwrap_or_else(|_| number(text) as i32)
}

pub fn vector(text: &str) -> Vec3 {
    let mut parts = text.split_whitespace().map(number);
    Vec3::from_array(std::array::from_fn(|_| parts.next().unwrap_or(0.0)))
}

/// Sets the entity variable of this name, if there is one.
pub fn set_variable(ent: Ent, key: &str, value: &str) -> bool {
    match key.to_ascii_lowercase().as_str() {
        "classname" => ent.set_classname(value),
        "globalname" => ent.set_globalname(value),
        "model" => ent.set_model_name(value),
        "target" => ent.set_target(value),
        "targetname" => ent.set_targetname(value),
        "netname" => ent.set_netname(value),
        "message" => ent.set_message(value),
        "noise" => ent.set_noise(value),
        "origin" => ent.set_origin_unlinked(vector(value)),
        "angles" => ent.set_angles(vector(value)),
        "v_angle" => ent.set_v_angle(vector(value)),
        "velocity" => ent.set_velocity(vector(value)),
        "avelocity" => ent.set_avelocity(vector(value)),
        "movedir" => ent.set_movedir(vector(value)),
        "rendercolor" => ent.set_rendercolor(vector(value)),
        "renderamt" => ent.set_renderamt(number(value)),
        "health" => ent.set_health(number(value)),
        "max_health" => ent.set_max_health(number(value)),
        "armorvalue" => ent.set_armorvalue(number(value)),
        "frags" => ent.set_frags(number(value)),
        "takedamage" => ent.set_takedamage(number(value)),
        "speed" => ent.set_speed(number(value)),
        "dmg" => ent.set_dmg(number(value)),
        "gravity" => ent.set_gravity(number(value)),
        "friction" => ent.set_friction(number(value)),
        "frame" => ent.set_frame(number(value)),
        "framerate" => ent.set_framerate(number(value)),
        "scale" => ent.set_scale(number(value)),
        "spawnflags" => ent.set_spawnflags(integer(value)),
        "rendermode" => ent.set_rendermode(integer(value)),
        "renderfx" => ent.set_renderfx(integer(value)),
        "skin" => ent.set_skin(integer(value)),
        "body" => ent.set_body(integer(value)),
        "sequence" => ent.set_sequence(integer(value)),
        "effects" => ent.set_effects(integer(value)),
        "solid" => ent.set_solid(integer(value)),
        "movetype" => ent.set_movetype(integer(value)),
        "impulse" => ent.set_impulse(integer(value)),
        "team" => ent.set_team(integer(value)),
        _ => return false,
    }
    true
}
