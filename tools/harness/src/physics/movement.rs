//! The world as the game's `PM_Move` sees it: a short list of what is near the player.

use std::cell::RefCell;
use std::ptr;

use glam::Vec3;
use racc_ffi::*;

use super::links::blend_contents;
use crate::border::{BuiltInCvar, EngineCvars, EngineEdict, Shared, movement_callbacks};
use crate::bsp::{BspMap, BspNode, Placement, Retreat, Tree, box_nodes};
use crate::engine::FakeEngine;
use crate::geometry::Extents;
use crate::{BspHull, BspTrace};

/// How far around a player the engine looks.
const REACH: f32 = 256.0;

type Setter = fn(&mut movevars_t, f32);

/// The cvars that are copied into the settings in every frame.
const SETTINGS: [(&str, Setter); 15] = [
    ("sv_gravity", |all, value| all.gravity = value),
    ("sv_stopspeed", |all, value| all.stopspeed = value),
    ("sv_maxspeed", |all, value| all.maxspeed = value),
    ("sv_accelerate", |all, value| all.accelerate = value),
    ("sv_airaccelerate", |all, value| all.airaccelerate = value),
    ("sv_wateraccelerate", |all, value| {
        all.wateraccelerate = value
    }),
    ("sv_friction", |all, value| all.friction = value),
    ("edgefriction", |all, value| all.edgefriction = value),
    ("sv_waterfriction", |all, value| all.waterfriction = value),
    ("sv_bounce", |all, value| all.bounce = value),
    ("sv_stepsize", |all, value| all.stepsize = value),
    ("sv_maxvelocity", |all, value| all.maxvelocity = value),
    ("mp_footsteps", |all, value| all.footsteps = value as i32),
    ("sv_rollangle", |all, value| all.rollangle = value),
    ("sv_rollspeed", |all, value| all.rollspeed = value),
];

/// Movement has its own numbers for the hulls.
pub fn movement_hull(number: i32) -> BspHull {
    match number {
        1 => BspHull::Ducked,
        2 => BspHull::Point,
        3 => BspHull::Large,
        _ => BspHull::Standing,
    }
}

pub fn pm_trace(trace: &BspTrace) -> pmtrace_t {
    pmtrace_t {
        allsolid: trace.all_solid.into(),
        startsolid: trace.start_solid.into(),
        inopen: trace.in_open.into(),
        inwater: trace.in_water.into(),
        fraction: trace.fraction,
        endpos: trace.end.into(),
        plane: pmplane_t {
            normal: trace.normal.into(),
            dist: trace.plane_distance,
        },
        ent: trace.hit.map_or(-1, |hit| hit as i32),
        ..pmtrace_t::ZERO
    }
}

/// The engine's side of one of the record's `physents`.
struct Obstacle {
    edict: EngineEdict,
    brush: Option<usize>,
    placement: Placement,
    /// Nothing outside this can touch it. `None` for the world and for turned brushes.
    bounds: Option<Extents>,
    /// It has contents, and does not block.
    is_volume: bool,
}

impl Obstacle {
    fn may_block(&self, region: &Extents) -> bool {
        !self.is_volume && self.bounds.is_none_or(|bounds| bounds.touches(region))
    }

    /// The tree of an obstacle that is no brush.
    fn box_nodes(&self, hull: BspHull) -> [BspNode; 6] {
        box_nodes(self.edict.body().barring(hull.bounds()))
    }

    fn trace(&self, map: &BspMap, hull: BspHull, from: Vec3, to: Vec3) -> BspTrace {
        let (placement, retreat) = (&self.placement, Retreat::MOVEMENT);
        match self.brush {
            Some(brush) => map.trace(brush, hull, placement, from, to, retreat),
            None => Tree::new(&self.box_nodes(hull), 0).trace(placement, from, to, retreat),
        }
    }

    fn is_solid(&self, map: &BspMap, hull: BspHull, at: Vec3) -> bool {
        let at = self.placement.local(at);
        match self.brush {
            Some(brush) => map.contents(brush, hull, at) == CONTENTS_SOLID,
            None => Tree::new(&self.box_nodes(hull), 0).is_solid(at),
        }
    }
}

pub struct Movement {
    pub record: Shared<playermove_t>,
    pub settings: Shared<movevars_t>,
    /// What `PM_HullForBsp` and `PM_TraceLine` point to.
    pub lent_hull: Shared<hull_t>,
    pub line: Shared<pmtrace_t>,
    /// The engine's own function, which plugins wrap.
    pub play_sound: Option<PM_PlaySoundFn>,
    obstacles: RefCell<Vec<Obstacle>>,
    cvars: [(BuiltInCvar, Setter); SETTINGS.len()],
}

impl Movement {
    pub fn new(cvars: &EngineCvars) -> Self {
        let (record, settings) = (Shared::<playermove_t>::default(), Shared::default());
        let play_sound = record.with(|record| {
            movement_callbacks(record);
            record.movevars = settings.raw();
            let bodies = [0, 1, 2, 3].map(|number| movement_hull(number).bounds());
            record.player_mins = bodies.map(|body| body.min.into());
            record.player_maxs = bodies.map(|body| body.max.into());
            record.PM_PlaySound
        });
        Self {
            record,
            settings,
            lent_hull: Shared::default(),
            line: Shared::default(),
            play_sound,
            obstacles: RefCell::default(),
            cvars: SETTINGS.map(|(name, setter)| (cvars.built_in(name), setter)),
        }
    }

    pub fn read_settings(&self) {
        self.settings.with(|settings| {
            *settings = movevars_t {
                entgravity: 1.0,
                ..movevars_t::ZERO
            };
            for (cvar, set) in &self.cvars {
                set(settings, cvar.number());
            }
        });
    }

    pub fn restore_play_sound(&self) {
        self.record
            .with(|record| record.PM_PlaySound = self.play_sound);
    }

    pub fn hull(&self) -> BspHull {
        movement_hull(self.record.with(|record| record.usehull))
    }

    pub fn edict(&self, obstacle: i32) -> Option<EngineEdict> {
        self.obstacles
            .borrow()
            .get(obstacle as usize)
            .map(|obstacle| obstacle.edict)
    }

    /// Lists a touch for after the move, once for each obstacle.
    pub fn add_touch(&self, ent: i32, trace: &pmtrace_t) {
        self.record.with(|record| {
            let count = record.numtouch as usize;
            if count < MAX_PHYSENTS
                && record.touchindex[..count]
                    .iter()
                    .all(|touch| touch.ent != ent)
            {
                record.touchindex[count] = pmtrace_t {
                    ent,
                    deltavelocity: record.velocity,
                    ..*trace
                };
                record.numtouch += 1;
            }
        });
    }
}

fn matters_to(player: EngineEdict, edict: EngineEdict) -> bool {
    let body = edict.body();
    let has_substance = match edict.solid() {
        SOLID_NOT => edict.skin() != 0 && edict.modelindex() != 0,
        SOLID_TRIGGER => false,
        SOLID_BSP => !edict.has(FL_MONSTERCLIP),
        _ => !edict.has(FL_CLIENT) || edict.health() > 0.0,
    };
    let is_flat = body.size() == Vec3::ZERO || (body.min.z, body.max.z) == (0.0, 1.0);
    has_substance && !is_flat && edict != player && edict.owner() != player.raw()
}

impl FakeEngine {
    fn describe(&self, edict: EngineEdict) -> (Obstacle, physent_t) {
        let brush = self
            .brush_of(edict)
            .filter(|_| matches!(edict.solid(), SOLID_BSP | SOLID_NOT));
        let angles = if edict.solid() == SOLID_BSP {
            edict.angles()
        } else {
            Vec3::ZERO
        };
        let obstacle = Obstacle {
            edict,
            brush,
            placement: Placement::new(edict.origin(), angles),
            bounds: (edict.index != 0 && angles == Vec3::ZERO)
                .then(|| Extents::spanning(edict.origin(), edict.origin()).swept_by(edict.body())),
            is_volume: edict.solid() == SOLID_NOT,
        };
        let record = edict.edit(|vars| physent_t {
            player: if self.is_player_slot(edict) {
                edict.index as i32
            } else {
                0
            },
            info: edict.index as i32,
            model: ptr::without_provenance_mut(brush.map_or(0, |brush| brush + 1)),
            origin: vars.origin,
            angles: vars.angles,
            mins: vars.mins,
            maxs: vars.maxs,
            solid: vars.solid,
            skin: vars.skin,
            rendermode: vars.rendermode,
            movetype: vars.movetype,
            ..physent_t::ZERO
        });
        (obstacle, record)
    }

    /// Fills the record's lists of obstacles and ladders.
    pub(super) fn gather_surroundings(&self, player: EngineEdict) {
        let mut obstacles = self.movement.obstacles.borrow_mut();
        obstacles.clear();
        self.movement.record.with(|record| {
            record.nummoveent = 0;
            let mut add = |edict: EngineEdict| {
                let (obstacle, described) = self.describe(edict);
                if obstacle.is_volume && described.skin == CONTENTS_LADDER {
                    if let Some(slot) = record.moveents.get_mut(record.nummoveent as usize) {
                        *slot = described;
                        record.nummoveent += 1;
                    }
                } else if let Some(slot) = record.physents.get_mut(obstacles.len()) {
                    *slot = described;
                    obstacles.push(obstacle);
                }
            };
            add(self.edicts.get(0));
            self.links.solids.visit(
                Extents::around(player.origin(), Vec3::splat(REACH)),
                |edict| {
                    if matters_to(player, edict) {
                        add(edict);
                    }
                },
            );
            record.numphysent = obstacles.len() as i32;
        });
    }

    /// Unlike the server's trace, one that starts in solid gets nowhere. `hit` is an obstacle's index.
    pub fn move_trace(
        &self,
        hull: BspHull,
        from: Vec3,
        to: Vec3,
        flags: i32,
        skip: i32,
    ) -> BspTrace {
        let (map, obstacles) = (self.map(), self.movement.obstacles.borrow());
        let region = Extents::spanning(from, to)
            .swept_by(hull.bounds())
            .grown(1.0);
        let count = if flags & PM_WORLD_ONLY != 0 {
            1
        } else {
            obstacles.len()
        };
        let mut nearest = BspTrace::unhindered(to);
        for (index, obstacle) in obstacles.iter().enumerate().take(count) {
            let is_ignored = index as i32 == skip
                || flags & PM_GLASS_IGNORE != 0 && obstacle.edict.rendermode() != 0;
            if is_ignored || !obstacle.may_block(&region) {
                continue;
            }
            let mut trace = obstacle.trace(&map, hull, from, to);
            if trace.start_solid || trace.all_solid {
                (trace.start_solid, trace.fraction, trace.end) = (true, 0.0, from);
            }
            if trace.fraction < nearest.fraction {
                nearest = BspTrace {
                    hit: Some(index),
                    ..trace
                };
            }
        }
        nearest
    }

    /// The first obstacle that the hull in use would overlap.
    pub fn obstacle_at(&self, at: Vec3) -> Option<usize> {
        let (map, hull) = (self.map(), self.movement.hull());
        let region = Extents::spanning(at, at).swept_by(hull.bounds()).grown(1.0);
        self.movement
            .obstacles
            .borrow()
            .iter()
            .position(|obstacle| obstacle.may_block(&region) && obstacle.is_solid(&map, hull, at))
    }

    /// Ladders are not among the obstacles, so they do not show here.
    pub fn move_contents(&self, at: Vec3, world: i32) -> i32 {
        let obstacles = self.movement.obstacles.borrow();
        let mut volumes = obstacles.iter().filter(|obstacle| obstacle.is_volume);
        blend_contents(
            world,
            volumes.find_map(|volume| self.volume_contents(volume.edict, at)),
        )
    }
}
