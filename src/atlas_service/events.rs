//! What the hooks note for the atlas, whether or not there are bots: noises, deaths with everybody's
//! place at that instant, and a sprite to draw with.

#![forbid(unsafe_code)]

use std::ffi::CStr;

use arrayvec::ArrayVec;
use glam::Vec3;
use parking_lot::Mutex;
use racc_atlas::Name;
use racc_ffi::MAX_CLIENTS;
use racc_games::Slot;

use super::entities;
use super::entities::Inflictor;
use crate::edict::Edict;

const BEAM: &[u8] = b"sprites/laserbeam.spr";

pub(super) struct ReportedDeath {
    pub victim: Slot,
    pub feet: Vec3,
    pub health: f32,
    pub killer: Option<(Slot, Vec3)>,
    pub inflictor: Option<Inflictor>,
    pub weapon: Name,
}

struct Tidings {
    noises: ArrayVec<Vec3, 128>,
    obituaries: ArrayVec<ReportedDeath, { 2 * MAX_CLIENTS }>,
    sprite: Option<i32>,
}

static ATLAS_EVENTS: Mutex<Tidings> = Mutex::new(Tidings {
    noises: ArrayVec::new_const(),
    obituaries: ArrayVec::new_const(),
    sprite: None,
});

pub fn noise(at: Vec3) {
    _ = ATLAS_EVENTS.lock().noises.try_push(at);
}

/// Call while the game announces the death. By the next frame the body may be elsewhere.
pub fn death(killer: Option<Slot>, victim: Slot, weapon: &str) {
    let Some(body) = Edict::player(victim) else {
        return;
    };
    let obituary = ReportedDeath {
        victim,
        feet: entities::feet(body),
        health: body.read(|body| body.v.health),
        killer: killer.and_then(|slot| Some((slot, entities::feet(Edict::player(slot)?)))),
        inflictor: Inflictor::of(body),
        weapon: racc_atlas::name(weapon),
    };
    _ = ATLAS_EVENTS.lock().obituaries.try_push(obituary);
}

/// Asking an engine for a model that the game has not precached ends the server, so the drawing
/// uses one that it was heard to. Any sprite makes a line.
pub fn model_precached(path: &CStr, index: i32) {
    let (path, sprite) = (path.to_bytes(), &mut ATLAS_EVENTS.lock().sprite);
    if index > 0 && (path.eq_ignore_ascii_case(BEAM) || sprite.is_none() && path.ends_with(b".spr"))
    {
        *sprite = Some(index);
    }
}

pub(super) fn sprite() -> Option<i32> {
    ATLAS_EVENTS.lock().sprite
}

pub fn forget_map() {
    discard();
    ATLAS_EVENTS.lock().sprite = None;
}

pub(super) fn discard() {
    take(|_, _| {});
}

/// `read` must not call anything that a hook is on.
pub(super) fn take(read: impl FnOnce(&[Vec3], &[ReportedDeath])) {
    let mut atlas_events = ATLAS_EVENTS.lock();
    read(&atlas_events.noises, &atlas_events.obituaries);
    atlas_events.noises.clear();
    atlas_events.obituaries.clear();
}
