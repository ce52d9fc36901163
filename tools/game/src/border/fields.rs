//! A getter and a setter for each entity variable that the game uses, under its engine name.

use std::ffi::CStr;

use glam::Vec3;

use super::engine::{pool, pooled};
use super::entity::Ent;
use super::owned;

/// Accessors of one type, with its conversions from and to the field's C type.
macro_rules! fields {
    ($out:ty, $in:ty, $read:expr, $write:expr; $($get:ident $set:ident $field:ident),* $(,)?) => {
        #[allow(dead_code, reason = "some variables are only read, or only written")]
        impl Ent {$(
            #[inline]
            pub fn $get(self) -> $out {
                // SAFETY: the variables are the engine's, and hold only its edicts and strings.
                unsafe { $read((*self.vars()).$field) }
            }

            #[inline]
            pub fn $set(self, value: $in) {
                let value = $write(value);
                // SAFETY: the variables are the engine's, and no reference to them is alive.
                unsafe { (*self.vars()).$field = value }
            }
        )*}
    };
}

fields! { Vec3, Vec3, Vec3::from, Into::into;
    origin set_origin_unlinked origin, velocity set_velocity velocity,
    basevelocity set_basevelocity basevelocity, movedir set_movedir movedir,
    angles set_angles angles, avelocity set_avelocity avelocity,
    punchangle set_punchangle punchangle, v_angle set_v_angle v_angle,
    absmin set_absmin absmin, absmax set_absmax absmax,
    mins set_mins_unlinked mins, maxs set_maxs_unlinked maxs, size set_size_unlinked size,
    view_ofs set_view_ofs view_ofs, rendercolor set_rendercolor rendercolor,
    oldorigin set_oldorigin oldorigin,
}

fields! { f32, f32, f32::from, f32::from;
    ltime set_ltime ltime, nextthink set_nextthink nextthink,
    gravity set_gravity gravity, friction set_friction friction,
    frame set_frame frame, framerate set_framerate framerate, scale set_scale scale,
    renderamt set_renderamt renderamt, health set_health health, frags set_frags frags,
    takedamage set_takedamage takedamage, max_health set_max_health max_health,
    teleport_time set_teleport_time teleport_time, armorvalue set_armorvalue armorvalue,
    dmg_take set_dmg_take dmg_take, dmg set_dmg dmg, dmgtime set_dmgtime dmgtime,
    speed set_speed speed, air_finished set_air_finished air_finished,
    maxspeed set_maxspeed maxspeed, fov set_fov fov,
    fall_velocity set_fall_velocity flFallVelocity,
}

fields! { i32, i32, i32::from, i32::from;
    fixangle set_fixangle fixangle, modelindex set_modelindex modelindex,
    movetype set_movetype movetype, solid set_solid solid, skin set_skin skin, body set_body body,
    effects set_effects effects, sequence set_sequence sequence,
    rendermode set_rendermode rendermode, renderfx set_renderfx renderfx,
    weapons set_weapons weapons, deadflag set_deadflag deadflag, button set_button button,
    impulse set_impulse impulse, spawnflags set_spawnflags spawnflags, flags set_flags flags,
    waterlevel set_waterlevel waterlevel, watertype set_watertype watertype,
    weaponanim set_weaponanim weaponanim, team set_team team,
}

fields! { Option<Ent>, Option<Ent>, Ent::from_edict, Ent::edict_or_null;
    owner set_owner owner, aiment set_aiment aiment, enemy set_enemy enemy,
    groundentity set_groundentity groundentity, dmg_inflictor set_dmg_inflictor dmg_inflictor,
}

fields! { String, &str, text, pool;
    classname set_classname classname, globalname set_globalname globalname,
    model set_model_name model, target set_target target, targetname set_targetname targetname,
    netname set_netname netname, message set_message message, noise set_noise noise,
}

fields! { String, &str, text, pool;
    viewmodel set_viewmodel viewmodel, weaponmodel set_weaponmodel weaponmodel,
}

fn text(string: racc_ffi::string_t) -> String {
    // SAFETY: the engine's strings are terminated.
    unsafe { owned(pooled(string)) }
}

impl Ent {
    /// Whether the entity is of this class.
    pub fn is(self, class: &str) -> bool {
        // SAFETY: the variables are the engine's, and its strings are terminated.
        unsafe { CStr::from_ptr(pooled((*self.vars()).classname)).to_bytes() == class.as_bytes() }
    }

    /// Whether this is the entity's `targetname`.
    pub fn is_named(self, name: &str) -> bool {
        // SAFETY: the variables are the engine's, and its strings are terminated.
        unsafe { CStr::from_ptr(pooled((*self.vars()).targetname)).to_bytes() == name.as_bytes() }
    }
}
