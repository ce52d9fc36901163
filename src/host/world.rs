//! The live world, read from the engine's edicts when a bot first asks for it in a frame.

use std::cell::{OnceCell, RefCell};
use std::mem;

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_ffi::{
    DEAD_NO, DEAD_RESPAWNABLE, EF_NODRAW, FL_DUCKING, FL_FROZEN, FL_KILLME, FL_ONGROUND, FL_PROXY,
    FL_SPECTATOR, MAX_CLIENTS, MOVE_IGNORE_GLASS, MOVE_NOMONSTERS, MOVE_NORMAL, MOVETYPE_FLY,
    TraceResult, edict_t, entvars_t, kRenderNormal, kRenderTransColor, kRenderTransTexture,
    string_t, vec3_t,
};

use super::edict::Edict;
use super::{engine, seats};
use crate::navigation::physics::SLOWEST;
use crate::sensing::{Body, Class, Hit, Life, Slot, Stops, Thing, Trace, World};

/// Of 255. A player who is drawn fainter than this is taken to be invisible.
const FAINTEST_SEEN: f32 = 16.0;

/// What is kept between frames, so that a frame allocates nothing and compares no text.
#[derive(Default)]
pub struct Scratch {
    things: Vec<Thing>,
    /// For each edict after the players.
    classes: Vec<(Identity, Option<Class>)>,
}

/// An edict's serial number, class name and model.
type Identity = (i32, string_t, string_t);

pub struct LiveWorld<'a> {
    players: OnceCell<ArrayVec<Body, MAX_CLIENTS>>,
    things: OnceCell<Vec<Thing>>,
    scratch: RefCell<&'a mut Scratch>,
}

impl LiveWorld<'_> {
    pub fn new(scratch: &mut Scratch) -> LiveWorld<'_> {
        LiveWorld {
            players: OnceCell::new(),
            things: OnceCell::new(),
            scratch: RefCell::new(scratch),
        }
    }
}

impl Drop for LiveWorld<'_> {
    fn drop(&mut self) {
        if let Some(things) = self.things.take() {
            self.scratch.get_mut().things = things;
        }
    }
}

impl World for LiveWorld<'_> {
    fn trace(&self, from: Vec3, to: Vec3, stops: Stops, viewer: Slot) -> Trace {
        let blocked = |hit| Trace {
            fraction: 0.0,
            end: vector(from.into()),
            normal: Vec3::ZERO,
            hit,
        };
        if !from.is_finite() || !to.is_finite() {
            return blocked(Hit::World);
        }
        let flags = match stops {
            Stops::Bullets => MOVE_NORMAL,
            Stops::Walls => MOVE_NOMONSTERS,
            Stops::OpaqueWalls => MOVE_NOMONSTERS | MOVE_IGNORE_GLASS,
        };
        let skip = Edict::player(viewer).map(Edict::raw).unwrap_or_default();
        let mut result = TraceResult::ZERO;
        // SAFETY: two vectors, an edict and a record go in, and null or an edict comes out.
        let entity = unsafe {
            engine!(pfnTraceLine(
                &from.to_array(),
                &to.to_array(),
                flags,
                skip,
                &mut result
            ));
            Edict::new(result.pHit)
        };
        // A trace that never leaves solid reports a fraction of 1.
        if result.fAllSolid != 0 || result.fStartSolid != 0 {
            return blocked(hit(entity));
        }
        Trace {
            fraction: number(result.flFraction),
            end: vector(result.vecEndPos),
            normal: vector(result.vecPlaneNormal),
            hit: if result.flFraction >= 1.0 {
                Hit::Nothing
            } else {
                hit(entity)
            },
        }
    }

    fn players(&self) -> &[Body] {
        self.players.get_or_init(|| {
            let bodies = seats::taken().filter_map(|(slot, seat)| {
                Edict::player(slot)?
                    .read(|edict| in_use(edict).then(|| body(slot, seat.ours, &edict.v)))
            });
            bodies.collect()
        })
    }

    fn things(&self) -> &[Thing] {
        self.things
            .get_or_init(|| self.scratch.borrow_mut().gather())
    }
}

impl Scratch {
    fn gather(&mut self) -> Vec<Thing> {
        let mut things = mem::take(&mut self.things);
        things.clear();
        self.classes
            .resize(engine::max_entities(), Default::default());
        for (edict, known) in Edict::others().zip(&mut self.classes) {
            edict.read(|edict| {
                let vars = &edict.v;
                if !in_use(edict) || !drawn(vars) {
                    return;
                }
                let identity = (edict.serialnumber, vars.classname, vars.model);
                if known.0 != identity {
                    *known = (identity, class(vars));
                }
                things.extend(known.1.map(|class| thing(class, vars)));
            });
        }
        things
    }
}

fn in_use(edict: &edict_t) -> bool {
    edict.free == 0 && !edict.pvPrivateData.is_null() && edict.v.flags & FL_KILLME == 0
}

fn drawn(vars: &entvars_t) -> bool {
    vars.modelindex != 0 && vars.effects & EF_NODRAW == 0
}

fn class(vars: &entvars_t) -> Option<Class> {
    engine::with_string(vars.classname, |class| {
        engine::with_string(vars.model, |model| {
            Class::of(class.to_str().ok()?, model.to_str().unwrap_or_default())
        })
    })
}

fn brush_model(entity: Edict) -> Option<u16> {
    let model = entity.read(|edict| edict.v.model);
    engine::with_string(model, |model| {
        model.to_str().ok()?.strip_prefix('*')?.parse().ok()
    })
}

fn hit(entity: Option<Edict>) -> Hit {
    let Some(entity) = entity.filter(|entity| !entity.is_world()) else {
        return Hit::World;
    };
    if let Some(slot) = entity.slot() {
        return Hit::Player(slot);
    }
    brush_model(entity).map_or(Hit::Other, |model| Hit::Brush {
        model,
        transparent: entity.read(|edict| transparent(&edict.v)),
    })
}

fn transparent(vars: &entvars_t) -> bool {
    let blended = [kRenderTransColor, kRenderTransTexture].contains(&vars.rendermode);
    vars.rendermode != kRenderNormal && !(blended && vars.renderamt >= 255.0)
}

fn body(slot: Slot, ours: bool, vars: &entvars_t) -> Body {
    let on_ground = vars.flags & FL_ONGROUND != 0;
    // SAFETY: the engine keeps null or an edict there.
    let ground = unsafe { Edict::new(vars.groundentity) }.filter(|_| on_ground);
    let spectating = vars.flags & (FL_SPECTATOR | FL_PROXY) != 0 || vars.iuser1 != 0;
    let faint = vars.rendermode != kRenderNormal && vars.renderamt < FAINTEST_SEEN;
    let origin = vector(vars.origin);
    Body {
        slot,
        ours,
        life: match vars.deadflag {
            DEAD_NO => Life::Alive,
            DEAD_RESPAWNABLE => Life::Respawnable,
            _ => Life::Dead,
        },
        visible: drawn(vars) && !spectating && !faint,
        origin,
        eyes: vector((origin + Vec3::from(vars.view_ofs)).into()),
        velocity: vector(vars.velocity),
        view: vector(vars.v_angle),
        punch: vector(vars.punchangle),
        forced_view: (vars.fixangle == 1).then(|| vector(vars.angles)),
        on_ground,
        standing_on: ground.and_then(brush_model),
        ducked: vars.flags & FL_DUCKING != 0,
        on_ladder: vars.movetype == MOVETYPE_FLY,
        frozen: vars.flags & FL_FROZEN != 0 || vars.maxspeed > 0.0 && vars.maxspeed < SLOWEST,
        water_level: vars.waterlevel.clamp(0, 3) as u8,
        gravity: Some(number(vars.gravity))
            .filter(|&factor| factor != 0.0)
            .unwrap_or(1.0),
        health: number(vars.health),
        armour: number(vars.armorvalue),
        weapons: vars.weapons as u32,
    }
}

fn thing(class: Class, vars: &entvars_t) -> Thing {
    Thing {
        class,
        origin: vector(vars.origin),
        angles: vector(vars.angles),
        velocity: vector(vars.velocity),
        min: vector(vars.absmin),
        max: vector(vars.absmax),
        frame: number(vars.frame),
    }
}

/// The game does produce a NaN now and then, and the bots are promised none.
fn number(raw: f32) -> f32 {
    if raw.is_finite() { raw } else { 0.0 }
}

fn vector(raw: vec3_t) -> Vec3 {
    raw.map(number).into()
}
