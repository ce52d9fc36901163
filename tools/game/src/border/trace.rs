//! Asking the engine what lies along a line or at a point.

use glam::Vec3;
use racc_ffi::TraceResult;

use super::entity::Ent;

/// What a trace stops at, besides brushes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Against {
    Everything = 0,
    Brushes = 1,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hull {
    Standing = 1,
    Ducked = 3,
}

#[derive(Clone, Copy)]
pub struct Trace {
    pub all_solid: bool,
    pub start_solid: bool,
    pub fraction: f32,
    pub end: Vec3,
    pub normal: Vec3,
    /// What stopped it; the world if nothing did.
    pub hit: Ent,
    pub hit_group: i32,
}

impl Trace {
    pub fn is_stopped(&self) -> bool {
        self.fraction < 1.0
    }

    pub fn line(start: Vec3, end: Vec3, against: Against, skip: Option<Ent>) -> Self {
        let (start, end, skip) = (start.to_array(), end.to_array(), Ent::edict_or_null(skip));
        // SAFETY: the vectors are only read during the call, which fills the result.
        Self::filled(|out| unsafe { call!(pfnTraceLine(&start, &end, against as _, skip, out)) })
    }

    pub fn hull(start: Vec3, end: Vec3, against: Against, hull: Hull, skip: Option<Ent>) -> Self {
        let (start, end, skip) = (start.to_array(), end.to_array(), Ent::edict_or_null(skip));
        // SAFETY: the vectors are only read during the call, which fills the result.
        Self::filled(|out| unsafe {
            call!(pfnTraceHull(
                &start,
                &end,
                against as _,
                hull as _,
                skip,
                out
            ))
        })
    }

    fn filled(trace: impl FnOnce(*mut TraceResult)) -> Self {
        // SAFETY: zeroes are valid for numbers and a raw pointer.
        let mut result: TraceResult = unsafe { std::mem::zeroed() };
        trace(&mut result);
        Self {
            all_solid: result.fAllSolid != 0,
            start_solid: result.fStartSolid != 0,
            fraction: result.flFraction,
            end: result.vecEndPos.into(),
            normal: result.vecPlaneNormal.into(),
            // SAFETY: the engine left null or one of its edicts there.
            hit: unsafe { Ent::from_edict(result.pHit) }.unwrap_or_else(Ent::world),
            hit_group: result.iHitgroup,
        }
    }

    /// Inside a touch: the normal of the surface that was struck, which the engine leaves in its
    /// globals. Anything that traces in between spoils it.
    pub fn touch_normal() -> Vec3 {
        // SAFETY: the globals live as long as the engine.
        unsafe { (*super::LINK.globals.get()).trace_plane_normal.into() }
    }

    /// Inside a touch: the hit group that was struck, with the same caveat.
    pub fn touch_hit_group() -> i32 {
        // SAFETY: the globals live as long as the engine.
        unsafe { (*super::LINK.globals.get()).trace_hitgroup }
    }
}

pub fn contents(point: Vec3) -> i32 {
    // SAFETY: the vector is only read during the call.
    unsafe { call!(pfnPointContents(&point.to_array())) }
}
