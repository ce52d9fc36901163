//! Getters and setters for the entity variables that the game uses, under their engine names.

use std::ffi::CStr;

use glam::Vec3;

use super::engine::{pool, pooled};
use super::entity::Ent;
use super::owned;

macro_rules! getter {
    (_, $($unused:tt)*) => {};
    ($name:ident, $field:ident, $type:ty, $read:expr) => {
        #[inline]
        pub fn $name(self) -> $type {
            // SAFETY: the variables are the engine's, and hold only its edicts and strings.
            unsafe { $read((*self.vars()).$field) }
        }
    };
}

macro_rules! setter {
    (_, $($unused:tt)*) => {};
    ($name:ident, $field:ident, $type:ty, $write:expr) => {
        #[inline]
        pub fn $name(self, value: $type) {
            let value = $write(value);
            // SAFETY: the variables are the engine's, and no reference to them is alive.
            unsafe { (*self.vars()).$field = value }
        }
    };
}

/// Accessors of one type, with its conversions from and to the field's C type. Each entry names
/// the getter, the setter and the field; `_` leaves one out.
macro_rules! fields {
    ($out:ty, $in:ty, $read:expr, $write:expr; $($get:tt $set:tt $field:ident),* $(,)?) => {
        impl Ent {$(
            getter!($get, $field, $out, $read);
            setter!($set, $field, $in, $write);
        )*}
    };
}

fields! { Vec3, Vec3, Vec3::from, Into::into;
    origin set_origin_unlinked origin, velocity set_velocity velocity,
    basevelocity set_basevelocity basevelocity, movedir set_movedir movedir,
    angles set_angles angles, avelocity set_avelocity avelocity,
    punchangle set_punchangle punchangle, v_angle set_v_angle v_angle, absmin set_absmin absmin,
    absmax set_absmax absmax, mins _ mins, maxs _ maxs, size _ size, view_ofs set_view_ofs view_ofs,
    rendercolor set_rendercolor rendercolor,
}

fields! { f32, f32, f32::from, f32::from;
    ltime _ ltime, nextthink set_nextthink nextthink, gravity set_gravity gravity,
    friction set_friction friction, frame set_frame frame, _ set_framerate framerate,
    _ set_scale scale, renderamt set_renderamt renderamt, health set_health health,
    frags set_frags frags, takedamage set_takedamage takedamage,
    max_health set_max_health max_health, armorvalue set_armorvalue armorvalue,
    dmg_take set_dmg_take dmg_take, dmg set_dmg dmg, speed set_speed speed,
    air_finished set_air_finished air_finished, fov set_fov fov,
}

fields! { i32, i32, i32::from, i32::from;
    _ set_fixangle fixangle, _ set_modelindex modelindex, movetype set_movetype movetype,
    solid set_solid solid, skin set_skin skin, _ set_body body, effects set_effects effects,
    _ set_sequence sequence, rendermode set_rendermode rendermode, renderfx set_renderfx renderfx,
    weapons set_weapons weapons, deadflag set_deadflag deadflag, button set_button button,
    impulse set_impulse impulse, spawnflags set_spawnflags spawnflags, flags set_flags flags,
    waterlevel _ waterlevel, watertype _ watertype, _ set_weaponanim weaponanim, _ set_team team,
    _ set_iuser1 iuser1,
}

fields! { Option<Ent>, Option<Ent>, Ent::from_edict, Ent::edict_or_null;
    owner set_owner owner, _ set_aiment aiment, groundentity set_groundentity groundentity,
    dmg_inflictor set_dmg_inflictor dmg_inflictor,
}

fields! { String, &str, text, pool;
    classname set_classname classname, _ set_globalname globalname, model set_model_name model,
    target set_target target, targetname set_targetname targetname, netname set_netname netname,
    message set_message message, noise set_noise noise, _ set_viewmodel viewmodel,
    _ set_weaponmodel weaponmodel,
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
