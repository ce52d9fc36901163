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
pub enum TraceHull {
    Ducked = 3,
}

#[derive(Clone, Copy)]
pub struct GameTrace {
    pub all_solid: bool,
    pub start_solid: bool,
    pub fraction: f32,
    pub end: Vec3,
    pub normal: Vec3,
    /// What stopped it; the world if nothing did.
    pub hit: Ent,
    pub hit_group: i32,
}

impl GameTrace {
    pub fn is_stopped(&self) -> bool {
        self.fraction < 1.0
    }

    pub fn line(start: Vec3, end: Vec3, against: Against, skip: Option<Ent>) -> Self {
        let (start, end, skip) = (start.to_array(), end.to_array(), Ent::edict_or_null(skip));
        // SAFETY: the vectors are only read during the call, which fills the result.
        Self::filled(|out| unsafe { call!(pfnTraceLine(&start, &end, against as _, skip, out)) })
    }

    pub fn hull(
        start: Vec3,
        end: Vec3,
        against: Against,
        hull: TraceHull,
        skip: Option<Ent>,
    ) -> Self {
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

    /// Inside a touch: the move that caused it, which the engine leaves in its globals. Anything
    /// that traces in between spoils it.
    pub fn of_touch() -> Self {
        // SAFETY: the globals live as long as the engine, and hold null or one of its edicts.
        unsafe {
            let globals = super::LINK.globals.get();
            Self {
                all_solid: (*globals).trace_allsolid != 0.0,
                start_solid: (*globals).trace_startsolid != 0.0,
                fraction: (*globals).trace_fraction,
                end: (*globals).trace_endpos.into(),
                normal: (*globals).trace_plane_normal.into(),
                hit: Ent::from_edict((*globals).trace_ent).unwrap_or_else(Ent::world),
                hit_group: (*globals).trace_hitgroup,
            }
        }
    }

    /// A line that takes players for their whole boxes.
    pub fn coarse_line(start: Vec3, end: Vec3, skip: Ent) -> Self {
        const SIMPLE_BOX: i32 = 1;
        // SAFETY: the globals live as long as the engine.
        let set_flags = |flags| unsafe { (*super::LINK.globals.get()).trace_flags = flags };
        set_flags(SIMPLE_BOX);
        let trace = Self::line(start, end, Against::Everything, Some(skip));
        set_flags(0);
        trace
    }
}

pub fn contents(point: Vec3) -> i32 {
    // SAFETY: the vector is only read during the call.
    unsafe { call!(pfnPointContents(&point.to_array())) }
}
