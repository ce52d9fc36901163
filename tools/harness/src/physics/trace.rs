//! The server's traces, through the world and the entities in it.

use std::ffi::c_char;

use glam::Vec3;
use racc_ffi::*;

use super::hitboxes;
use crate::border::EngineEdict;
use crate::bsp::{Placement, Retreat, Tree, box_nodes};
use crate::engine::FakeEngine;
use crate::geometry::Extents;
use crate::{BspHull, BspTrace, Flavour, LoggedCall};

/// Half the box with which a missile looks for monsters.
const MISSILE_REACH: f32 = 15.0;

/// What a trace takes no notice of.
#[derive(Clone, Copy)]
struct Filter {
    flags: i32,
    skip: Option<EngineEdict>,
}

impl Filter {
    fn admits(self, edict: EngineEdict) -> bool {
        let is_exempt = match edict.solid() {
            SOLID_NOT | SOLID_TRIGGER => true,
            SOLID_BSP => {
                edict.has(FL_MONSTERCLIP)
                    && !self.skip.is_some_and(|mover| mover.has(FL_MONSTERCLIP))
            }
            _ => self.flags & 0xFF == MOVE_NOMONSTERS && edict.movetype() != MOVETYPE_PUSHSTEP,
        };
        let is_glass = edict.rendermode() != kRenderNormal && !edict.has(FL_WORLDBRUSH);
        let is_kin = |skip: EngineEdict| {
            skip == edict || edict.owner() == skip.raw() || skip.owner() == edict.raw()
        };
        let has_width = |edict: EngineEdict| edict.edit(|vars| vars.size[0] != 0.0);
        !(is_exempt
            || self.flags & MOVE_IGNORE_GLASS != 0 && is_glass
            || self
                .skip
                .is_some_and(|skip| is_kin(skip) || has_width(skip) && !has_width(edict)))
    }
}

impl FakeEngine {
    /// Moves a box, given from its origin, until it meets something.
    pub fn trace(
        &self,
        body: Extents,
        from: Vec3,
        to: Vec3,
        flags: i32,
        skip: Option<EngineEdict>,
    ) -> BspTrace {
        let mut trace = self.trace_against(self.edicts.get(0), body, from, to);
        if trace.fraction == 0.0 {
            return trace;
        }
        // Entities are tried only along the part of the line that the world lets through.
        let (reach, to) = (std::mem::replace(&mut trace.fraction, 1.0), trace.end);
        let for_monsters = match flags {
            MOVE_MISSILE => Extents::default().grown(MISSILE_REACH),
            _ => body,
        };
        self.links.solids.visit(
            Extents::spanning(from, to)
                .swept_by(for_monsters)
                .grown(1.0),
            |edict| {
                if !trace.all_solid && (Filter { flags, skip }).admits(edict) {
                    let body = if edict.has(FL_MONSTER) {
                        for_monsters
                    } else {
                        body
                    };
                    trace.merge(self.trace_against(edict, body, from, to));
                }
            },
        );
        trace.fraction *= reach;
        trace
    }

    fn trace_against(&self, edict: EngineEdict, body: Extents, from: Vec3, to: Vec3) -> BspTrace {
        let mut trace = if edict.solid() == SOLID_BSP {
            let Some(brush) = self.brush_of(edict) else {
                self.fault(format!(
                    "a {} is SOLID_BSP without a brush model",
                    self.class(edict)
                ));
                return BspTrace::unhindered(to);
            };
            let (hull, centre) = BspHull::fitting(body);
            let placement = Placement::new(edict.origin() - centre, edict.angles());
            self.map()
                .trace(brush, hull, &placement, from, to, Retreat::SERVER)
        } else if body.size() == Vec3::ZERO && self.is_player_slot(edict) {
            hitboxes::trace(edict, from, to)
        } else {
            let nodes = box_nodes(edict.body().barring(body));
            Tree::new(&nodes, 0).trace(&Placement::at(edict.origin()), from, to, Retreat::SERVER)
        };
        trace.hit = (trace.fraction < 1.0 || trace.start_solid).then_some(edict.index);
        trace
    }

    /// Where an entity would get to. One that is not solid meets only brushes.
    pub(super) fn trace_entity(&self, edict: EngineEdict, to: Vec3) -> BspTrace {
        let flags = match (edict.movetype(), edict.solid()) {
            (MOVETYPE_FLYMISSILE, _) => MOVE_MISSILE,
            (_, SOLID_NOT | SOLID_TRIGGER) => MOVE_NOMONSTERS,
            _ => MOVE_NORMAL,
        };
        self.trace(edict.body(), edict.origin(), to, flags, Some(edict))
    }

    pub fn trace_model(&self, edict: EngineEdict, hull: BspHull, from: Vec3, to: Vec3) -> BspTrace {
        // Even a trigger is traced as its brush.
        let (solid, is_brush) = (edict.solid(), self.brush_of(edict).is_some());
        edict.edit(|vars| vars.solid = if is_brush { SOLID_BSP } else { solid });
        let trace = self.trace_against(edict, hull.bounds(), from, to);
        edict.edit(|vars| vars.solid = solid);
        trace
    }

    pub fn trace_result(&self, trace: &BspTrace) -> TraceResult {
        TraceResult {
            fAllSolid: trace.all_solid.into(),
            fStartSolid: trace.start_solid.into(),
            fInOpen: trace.in_open.into(),
            fInWater: trace.in_water.into(),
            flFraction: trace.fraction,
            vecEndPos: trace.end.into(),
            flPlaneDist: trace.plane_distance,
            vecPlaneNormal: trace.normal.into(),
            pHit: EngineEdict::raw_or_null(trace.hit.map(|hit| self.edicts.get(hit))),
            iHitgroup: trace.hit_group,
        }
    }

    /// Overwrites the `trace_` globals.
    pub(super) fn publish_trace(&self, trace: &BspTrace) {
        self.globals.with(|globals| {
            globals.trace_allsolid = trace.all_solid.into();
            globals.trace_startsolid = trace.start_solid.into();
            globals.trace_inopen = trace.in_open.into();
            globals.trace_inwater = trace.in_water.into();
            globals.trace_fraction = trace.fraction;
            globals.trace_endpos = trace.end.into();
            globals.trace_plane_normal = trace.normal.into();
            globals.trace_plane_dist = trace.plane_distance;
            globals.trace_ent = self.edicts.get(trace.hit.unwrap_or(0)).raw();
            globals.trace_hitgroup = trace.hit_group;
        });
    }

    /// `TraceLine`, which names the world when it hits nothing.
    pub fn trace_line(
        &self,
        from: Vec3,
        to: Vec3,
        flags: i32,
        skip: Option<EngineEdict>,
    ) -> TraceResult {
        self.forbid_in_hook("pfnTraceLine");
        let mut result = self.trace(BspHull::Point.bounds(), from, to, flags, skip);
        result.hit.get_or_insert(0);
        self.publish_trace(&result);
        if self.setup.logs_traces {
            self.record(LoggedCall::Trace {
                from,
                to,
                flags,
                skip: skip.map(|skip| skip.index),
                result,
            });
        }
        self.trace_result(&result)
    }

    /// `TraceHull`, which gives null when it hits nothing.
    pub fn trace_body(
        &self,
        body: Extents,
        from: Vec3,
        to: Vec3,
        flags: i32,
        skip: Option<EngineEdict>,
    ) -> TraceResult {
        self.forbid_in_hook("pfnTraceHull");
        let trace = self.trace(body, from, to, flags, skip);
        let result = self.trace_result(&trace);
        match self.setup.flavour {
            Flavour::GoldSrc => self.globals.with(|globals| globals.trace_ent = result.pHit),
            Flavour::Xash => self.publish_trace(&trace),
        }
        result
    }

    /// Null if the line crosses no surface of the entity. The name lasts for the map.
    pub fn texture(&self, edict: EngineEdict, from: Vec3, to: Vec3) -> *const c_char {
        let (map, placement) = (self.map(), Placement::new(edict.origin(), edict.angles()));
        let name = self
            .brush_of(edict)
            .and_then(|brush| map.texture(brush, placement.local(from), placement.local(to)));
        name.map_or(std::ptr::null(), |name| name.as_ptr())
    }

    /// -1 if it is inside a wall, 0 if there is no floor within 256, and 1 once it is on the floor.
    pub fn drop_to_floor(&self, edict: EngineEdict) -> i32 {
        let origin = edict.origin();
        let trace = self.trace(
            edict.body(),
            origin,
            origin - Vec3::Z * 256.0,
            MOVE_NORMAL,
            Some(edict),
        );
        if trace.all_solid || trace.fraction == 1.0 {
            return -i32::from(trace.all_solid);
        }
        edict.set_origin(trace.end);
        self.link(edict);
        self.land(edict, &trace);
        1
    }

    pub(super) fn land(&self, edict: EngineEdict, trace: &BspTrace) {
        let ground = self.edicts.get(trace.hit.unwrap_or(0)).raw();
        edict.set_flags(FL_ONGROUND, true);
        edict.edit(|vars| vars.groundentity = ground);
    }

    /// Whether the world is right under a corner of the entity's box.
    pub fn has_floor(&self, edict: EngineEdict) -> bool {
        let Extents { min, max } = edict.body();
        let corners = [
            (min.x, min.y),
            (min.x, max.y),
            (max.x, min.y),
            (max.x, max.y),
        ];
        corners.into_iter().any(|(x, y)| {
            self.world_contents(edict.origin() + Vec3::new(x, y, min.z - 1.0)) == CONTENTS_SOLID
        })
    }
}
