//! The live world, read from the engine's edicts when a bot first asks for it in a frame.

use std::cell::{OnceCell, RefCell};
use std::ffi::{CStr, CString};
use std::mem;

use arrayvec::ArrayString;
use glam::Vec3;
use racc_bot::senses::{Body, EntityClass, Hit, Life, Trace, TraceFilter, World, WorldEntity};
use racc_ffi::{
    CONTENTS_EMPTY, DEAD_NO, DEAD_RESPAWNABLE, EF_BRIGHTLIGHT, EF_DIMLIGHT, EF_NODRAW, FL_DUCKING,
    FL_FROZEN, FL_KILLME, FL_ONGROUND, FL_PROXY, FL_SPECTATOR, MOVE_NOMONSTERS, MOVE_NORMAL,
    MOVETYPE_FLY, SOLID_BBOX, SOLID_NOT, SOLID_SLIDEBOX, TraceResult, edict_t, entvars_t,
    kRenderFxGlowShell, kRenderNormal, kRenderTransAlpha, kRenderTransColor, kRenderTransTexture,
    string_t, vec3_t,
};
use racc_games::physics::SLOWEST;
use racc_games::{Slot, Text};
use racc_mind::percepts::Outfit;
use racc_server::engine::{ClientKind, EntityRoom, SlotState};

use crate::border::c_text;
use crate::edict::Edict;
use crate::{engine, slots};

/// Of 255. A player who is drawn fainter than this is taken to be invisible.
const FAINTEST_SEEN: f32 = 16.0;
/// Nothing can be made out through a brush that is drawn this strongly.
const NEARLY_OPAQUE: f32 = 255.0 - FAINTEST_SEEN;

/// Through more panes than this, nothing can be made out.
const MOST_PANES: usize = 4;

/// What is kept between frames, so that a frame allocates nothing and compares no text.
#[derive(Default)]
pub struct Scratch {
    players: Vec<Body>,
    things: Vec<WorldEntity>,
    /// For each edict after the players.
    classes: Vec<(Identity, Option<EntityClass>)>,
    /// Counted whenever the things are gathered.
    pub room: Option<EntityRoom>,
}

/// An edict's serial number, class name and model.
pub type Identity = (i32, string_t, string_t);

pub struct LiveWorld<'a> {
    players: OnceCell<Vec<Body>>,
    things: OnceCell<Vec<WorldEntity>>,
    scratch: RefCell<&'a mut Scratch>,
    /// Humans count as spectators.
    ignores_humans: bool,
}

impl LiveWorld<'_> {
    pub fn new(scratch: &mut Scratch, ignores_humans: bool) -> LiveWorld<'_> {
        LiveWorld {
            players: OnceCell::new(),
            things: OnceCell::new(),
            scratch: RefCell::new(scratch),
            ignores_humans,
        }
    }
}

impl Drop for LiveWorld<'_> {
    fn drop(&mut self) {
        if let Some(players) = self.players.take() {
            self.scratch.get_mut().players = players;
        }
        if let Some(things) = self.things.take() {
            self.scratch.get_mut().things = things;
        }
    }
}

impl World for LiveWorld<'_> {
    fn trace(&self, from: Vec3, to: Vec3, stops: TraceFilter, viewer: Slot) -> Trace {
        let flags = if stops == TraceFilter::Bullets {
            MOVE_NORMAL
        } else {
            MOVE_NOMONSTERS
        };
        let (mut trace, mut entity) = trace_line(from, to, flags, Edict::player(viewer));
        // The engine's own flag for glass misses a `func_wall`, and passes brushes that only look solid.
        for _ in 0..MOST_PANES {
            if stops != TraceFilter::OpaqueWalls
                || !matches!(
                    trace.hit,
                    Hit::Brush {
                        transparent: true,
                        ..
                    }
                )
            {
                break;
            }
            let (beyond, next) = trace_line(trace.end, to, flags, entity);
            let fraction = 1.0 - (1.0 - trace.fraction) * (1.0 - beyond.fraction);
            (trace, entity) = (
                Trace {
                    fraction,
                    glazed: true,
                    ..beyond
                },
                next,
            );
        }
        trace
    }

    fn players(&self) -> &[Body] {
        self.players.get_or_init(|| {
            let mut players = mem::take(&mut self.scratch.borrow_mut().players);
            players.clear();
            for (slot, state) in slots::table().taken() {
                let Some(player) = Edict::player(slot).filter(|it| it.read(in_use)) else {
                    continue;
                };
                let body = players.push_mut(player.read(|edict| body(slot, state, &edict.v)));
                body.visible &= !(self.ignores_humans && body.human);
            }
            players
        })
    }

    fn things(&self) -> &[WorldEntity] {
        self.things
            .get_or_init(|| self.scratch.borrow_mut().gather())
    }

    fn each(&self, class: EntityClass, visit: &mut dyn FnMut(&WorldEntity)) {
        let scratch = self.scratch.borrow();
        for (edict, known) in Edict::others().zip(&scratch.classes) {
            if known.1 == Some(class)
                && edict.read(|it| in_use(it) && drawn(&it.v) && identity(it) == known.0)
            {
                visit(&edict.read(|edict| thing(class, &edict.v)));
            }
        }
    }

    fn outfit(&self, player: Slot) -> Outfit {
        let Some(edict) = Edict::player(player) else {
            return Outfit::default();
        };
        // SAFETY: a player's edict goes in. Out come null or a C string, which is copied at once.
        let model = unsafe {
            let keys = engine!(pfnGetInfoKeyBuffer(edict.raw()));
            if keys.is_null() {
                c""
            } else {
                c_text(engine!(pfnInfoKeyValue(keys, c"model".as_ptr())))
            }
        };
        Outfit {
            model: model_name(model),
            weapon: engine::with_string(edict.read(|edict| edict.v.weaponmodel), model_name),
        }
    }

    fn has_physics_key(&self, player: Slot, key: &CStr) -> bool {
        Edict::player(player).is_some_and(|player| player.has_physics_key(key))
    }

    fn name(&self, player: Slot) -> Text {
        Edict::player(player)
            .map(Edict::short_name)
            .unwrap_or_default()
    }

    fn load(&self, path: &str) -> Option<Vec<u8>> {
        engine::load_file(&CString::new(path).ok()?)
    }
}

fn model_name(path: &CStr) -> ArrayString<16> {
    let name = path
        .to_str()
        .unwrap_or_default()
        .trim_start_matches("models/p_")
        .trim_end_matches(".mdl");
    ArrayString::from(&name[..name.floor_char_boundary(16)]).unwrap_or_default()
}

/// Also returns the entity that was hit.
fn trace_line(from: Vec3, to: Vec3, flags: i32, skip: Option<Edict>) -> (Trace, Option<Edict>) {
    let blocked = |hit| Trace {
        fraction: 0.0,
        end: vector(from.into()),
        normal: Vec3::ZERO,
        hit,
        glazed: false,
    };
    if !from.is_finite() || !to.is_finite() {
        return (blocked(Hit::World), None);
    }
    let skip = skip.map(Edict::raw).unwrap_or_default();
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
        return (blocked(hit(entity)), entity);
    }
    let trace = Trace {
        fraction: number(result.flFraction),
        end: vector(result.vecEndPos),
        normal: vector(result.vecPlaneNormal),
        hit: if result.flFraction >= 1.0 {
            Hit::Nothing
        } else {
            hit(entity)
        },
        glazed: false,
    };
    (trace, entity)
}

impl Scratch {
    fn gather(&mut self) -> Vec<WorldEntity> {
        let mut things = mem::take(&mut self.things);
        things.clear();
        self.classes
            .resize(engine::max_entities(), Default::default());
        let (mut used, mut solids) = (engine::max_clients() + 1, 0);
        for (edict, known) in Edict::others().zip(&mut self.classes) {
            edict.read(|edict| {
                let vars = &edict.v;
                used += usize::from(edict.free == 0 && !edict.pvPrivateData.is_null());
                if !in_use(edict) || !drawn(vars) {
                    return;
                }
                solids += usize::from([SOLID_BBOX, SOLID_SLIDEBOX].contains(&vars.solid));
                if known.0 != identity(edict) {
                    *known = (identity(edict), class(vars));
                }
                match known.1 {
                    Some(EntityClass::Brush(_)) if !veils(vars) && !is_cut_out(vars) => {}
                    Some(class) => things.push(thing(class, vars)),
                    None => {}
                }
            });
        }
        self.room = Some(EntityRoom {
            free_edicts: engine::max_entities().saturating_sub(used),
            solids,
        });
        things
    }
}

pub fn identity(edict: &edict_t) -> Identity {
    (edict.serialnumber, edict.v.classname, edict.v.model)
}

pub fn in_use(edict: &edict_t) -> bool {
    edict.free == 0 && !edict.pvPrivateData.is_null() && edict.v.flags & FL_KILLME == 0
}

pub fn drawn(vars: &entvars_t) -> bool {
    vars.modelindex != 0 && vars.effects & EF_NODRAW == 0
}

fn class(vars: &entvars_t) -> Option<EntityClass> {
    engine::with_string(vars.classname, |class| {
        engine::with_string(vars.model, |model| {
            EntityClass::of(class.to_str().ok()?, model.to_str().unwrap_or_default())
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
    vars.rendermode != kRenderNormal && !(blended && vars.renderamt >= NEARLY_OPAQUE)
}

/// Such a brush passes for transparent here, and the senses look at its textures.
fn is_cut_out(vars: &entvars_t) -> bool {
    vars.rendermode == kRenderTransAlpha && vars.renderamt > 0.0
}

pub fn life(vars: &entvars_t) -> Life {
    match vars.deadflag {
        DEAD_NO => Life::Alive,
        DEAD_RESPAWNABLE => Life::Respawnable,
        _ => Life::Dead,
    }
}

fn body(slot: Slot, state: SlotState, vars: &entvars_t) -> Body {
    let on_ground = vars.flags & FL_ONGROUND != 0;
    // SAFETY: the engine keeps null or an edict there.
    let ground = unsafe { Edict::new(vars.groundentity) }.filter(|it| on_ground && !it.is_world());
    let spectating = vars.flags & (FL_SPECTATOR | FL_PROXY) != 0 || vars.iuser1 != 0;
    let faint = vars.rendermode != kRenderNormal && vars.renderamt < FAINTEST_SEEN;
    let origin = vector(vars.origin);
    Body {
        slot,
        ours: state.ours,
        human: state.kind == ClientKind::Human,
        life: life(vars),
        visible: drawn(vars) && !spectating && !faint,
        glows: vars.effects & (EF_BRIGHTLIGHT | EF_DIMLIGHT) != 0,
        has_aura: vars.renderfx == kRenderFxGlowShell || transparent(vars),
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

fn thing(class: EntityClass, vars: &entvars_t) -> WorldEntity {
    WorldEntity {
        class,
        origin: vector(vars.origin),
        angles: vector(vars.angles),
        velocity: vector(vars.velocity),
        min: vector(vars.absmin),
        max: vector(vars.absmax),
        frame: number(vars.frame),
        veils: veils(vars),
        is_dead: vars.deadflag != DEAD_NO,
        is_cut_out: is_cut_out(vars),
    }
}

/// Liquids and ladders keep their contents in `skin`. What turns, such as a fan, has gaps.
fn veils(vars: &entvars_t) -> bool {
    vars.solid == SOLID_NOT
        && vars.skin >= CONTENTS_EMPTY
        && vars.avelocity == [0.0; 3]
        && !transparent(vars)
}

/// The game does produce a NaN now and then, and the bots are promised none.
fn number(raw: f32) -> f32 {
    if raw.is_finite() { raw } else { 0.0 }
}

pub fn vector(raw: vec3_t) -> Vec3 {
    match Vec3::from(raw) {
        sound if sound.element_sum().is_finite() => sound,
        _ => {
            std::hint::cold_path();
            raw.map(number).into()
        }
    }
}
