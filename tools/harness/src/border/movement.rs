//! The callbacks that the game's `PM_Move` finds in its record.

use std::ffi::{c_char, c_void};
use std::ptr;

use glam::Vec3;
use racc_ffi::*;

use super::callbacks::{Address, Out, Text, Unused};
use super::variadic;
use crate::bsp::{Placement, Retreat};
use crate::engine::info;
use crate::physics::{movement_hull, pm_trace};
use crate::{BspHull, LoggedSound, MessageRoute};

/// Copies the next line of a file, with its newline.
unsafe extern "C" fn read_line(
    file: *mut u8,
    size: i32,
    at: *mut i32,
    line: *mut c_char,
    room: i32,
) -> *mut c_char {
    // SAFETY: the game passes a file of `size` bytes, its place in it, and `room` bytes for a line.
    unsafe {
        if file.is_null() || *at >= size || room < 2 {
            return ptr::null_mut();
        }
        let rest = std::slice::from_raw_parts(file.add(*at as usize), (size - *at) as usize);
        let length = rest
            .split_inclusive(|&byte| byte == b'\n')
            .next()
            .map_or(0, <[u8]>::len)
            .min(room as usize - 1);
        line.copy_from(rest.as_ptr().cast(), length);
        line.add(length).write(0);
        *at += length as i32;
        line
    }
}

/// A brush entity of the record: its model's number and its origin.
///
/// # Safety
/// `entity` is one of the record's.
unsafe fn brush(entity: *mut physent_t) -> (usize, Vec3) {
    // SAFETY: the caller's promise.
    unsafe {
        (
            (*entity).model.addr().saturating_sub(1),
            (*entity).origin.into(),
        )
    }
}

pub fn callbacks(record: &mut playermove_t) {
    record.Con_Printf = Some(variadic::racc_print);
    record.Con_DPrintf = Some(variadic::racc_print);
    record.Con_NPrintf = Some(variadic::racc_print_at);
    record.memfgets = Some(read_line);
    general(record);
    collisions(record);
    brushes(record);
}

fn general(record: &mut playermove_t) {
    callbacks! { record, engine:
        PM_Info_ValueForKey(buffer: Text, key: Text) -> *const c_char {
            engine.strings.lend(info::value(buffer.bytes(), key.bytes()))
        }
        PM_Particle(_at: Unused, _colour: i32, _life: f32, _z: i32, _rise: i32) {}
        Sys_FloatTime() -> f64 { engine.clock.uptime.get() }
        RandomLong(low: i32, high: i32) -> i32 { engine.random_int(low, high) }
        RandomFloat(low: f32, high: f32) -> f32 { engine.random_float(low, high) }
        COM_FileSize(path: String) -> i32 { engine.folder.size(&path) }
        COM_LoadFile(path: String, _hunk: i32, length: Out<i32>) -> *mut u8 {
            let (content, bytes) = engine.folder.lend(&path);
            length.set(bytes);
            content
        }
        COM_FreeFile(content: Address) { engine.require(engine.folder.take_back(content.0)) }
        PM_PlaySound(channel: i32, sample: String, volume: f32, attenuation: f32, flags: i32, pitch: i32) {
            let (ent, origin) = engine.movement.record.with(|record| (record.player_index as usize + 1, record.origin.into()));
            engine.play(LoggedSound { route: MessageRoute::Movement, ent, origin, channel, sample, volume, attenuation, flags, pitch });
        }
    }
}

fn collisions(record: &mut playermove_t) {
    callbacks! { record, engine:
        PM_PlayerTrace(from: Vec3, to: Vec3, flags: i32, skip: i32) -> pmtrace_t {
            pm_trace(&engine.move_trace(engine.movement.hull(), from, to, flags, skip))
        }
        PM_TraceLine(from: Vec3, to: Vec3, _list: i32, hull: i32, skip: i32) -> *mut pmtrace_t {
            let trace = pm_trace(&engine.move_trace(movement_hull(hull), from, to, PM_NORMAL, skip));
            engine.movement.line.with(|line| *line = trace);
            engine.movement.line.raw()
        }
        PM_TestPlayerPosition(at: Vec3, out: Out<pmtrace_t>) -> i32 {
            if out.is_wanted() {
                // The engine traces where the player is, and not where it was asked.
                let origin = engine.movement.record.with(|record| record.origin.into());
                out.set(pm_trace(&engine.move_trace(engine.movement.hull(), origin, origin, PM_NORMAL, -1)));
            }
            engine.obstacle_at(at).map_or(-1, |index| index as i32)
        }
        PM_StuckTouch(hit: i32, trace: *mut pmtrace_t) {
            // SAFETY: the game passes null or a trace.
            unsafe { trace.as_ref() }.inspect(|trace| engine.movement.add_touch(hit, trace));
        }
        PM_PointContents(at: Vec3, true_contents: Out<i32>) -> i32 {
            let contents = engine.world_contents(at);
            true_contents.set(contents);
            engine.move_contents(at, contents)
        }
        PM_TruePointContents(at: Vec3) -> i32 { engine.world_contents(at) }
        PM_TraceTexture(ground: i32, from: Vec3, to: Vec3) -> *const c_char {
            engine.movement.edict(ground).map_or(ptr::null(), |ground| engine.texture(ground, from, to))
        }
    }
}

/// A model pointer is the model's number plus one: the game only hands it back.
fn brushes(record: &mut playermove_t) {
    callbacks! { record, engine:
        PM_GetModelType(_model: Unused) -> i32 { mod_brush }
        PM_GetModelBounds(model: Address, mins: Out<vec3_t>, maxs: Out<vec3_t>) {
            let bounds = engine.map().models[model.0.saturating_sub(1)].bounds;
            mins.set(bounds.min);
            maxs.set(bounds.max);
        }
        PM_HullForBsp(entity: *mut physent_t, offset: Out<vec3_t>) -> *mut c_void {
            // SAFETY: the game passes one of the record's entities.
            let (model, origin) = unsafe { brush(entity) };
            offset.set(origin);
            let hull = engine.movement.hull();
            engine.movement.lent_hull.with(|lent| {
                (lent.firstclipnode, lent.lastclipnode) = (engine.map().root(model, hull), hull as i32);
            });
            engine.movement.lent_hull.raw().cast()
        }
        PM_HullPointContents(_hull: Unused, node: i32, at: Vec3) -> i32 {
            let hull = BspHull::numbered(engine.movement.lent_hull.with(|lent| lent.lastclipnode));
            engine.map().subtree(hull, node).contents(at)
        }
        PM_TraceModel(entity: *mut physent_t, from: Vec3, to: Vec3, out: Out<trace_t>) -> f32 {
            // SAFETY: the game passes one of the record's entities.
            let (model, origin) = unsafe { brush(entity) };
            let trace = engine.map().tree(model, BspHull::Point).trace(&Placement::at(origin), from, to, Retreat::SERVER);
            let pmtrace_t { allsolid, startsolid, inopen, inwater, fraction, endpos, plane, .. } = pm_trace(&trace);
            out.set(trace_t { allsolid, startsolid, inopen, inwater, fraction, endpos, plane, ..trace_t::ZERO });
            fraction
        }
    }
}
