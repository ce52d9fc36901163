//! Movement's entry points, and its surroundings as the engine's callbacks give them.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::ptr;

use glam::Vec3;
use racc_ffi::*;

use super::materials::{Material, Materials};
use super::record;
use super::stride::{self, Habits};
use super::surroundings::{
    Filling, Ladder, MoveHull, MoveObstacle, MoveSource, MoveTrace, MoveWorld, Overlap,
};

/// Asks `COM_LoadFile` for memory that `COM_FreeFile` takes back.
const LOAD_ONTO_HEAP: i32 = 5;

thread_local! {
    // Each server runs on one thread.
    static MATERIALS: RefCell<Materials> = RefCell::default();
    static HABITS: RefCell<[Habits; MAX_CLIENTS]> = RefCell::default();
}

/// Calls one of the record's callbacks. The slot is read anew each time, since plugins wrap them.
macro_rules! call {
    ($record:expr, $slot:ident($($argument:expr),*)) => {
        (*$record).$slot.expect(concat!("the engine has no ", stringify!($slot)))($($argument),*)
    };
}

/// The game's `PM_Init`.
///
/// # Safety
/// `record` is the engine's, with its callbacks filled in.
pub unsafe extern "C" fn pm_init(record: *mut playermove_t) {
    let mut length = 0;
    // SAFETY: the engine returns null or `length` bytes, which are ours until they are freed.
    let materials = unsafe {
        let path = c"sound/materials.txt".as_ptr();
        let text = call!(record, COM_LoadFile(path, LOAD_ONTO_HEAP, &mut length));
        if text.is_null() {
            Materials::default()
        } else {
            let parsed = Materials::parse(std::slice::from_raw_parts(text, length as usize));
            call!(record, COM_FreeFile(text.cast()));
            parsed
        }
    };
    MATERIALS.set(materials);
    HABITS.take();
}

/// The game's `PM_FindTextureType`.
///
/// # Safety
/// `texture` is a C string.
pub unsafe extern "C" fn pm_find_texture_type(texture: *const c_char) -> c_char {
    // SAFETY: the caller's promise.
    let texture = unsafe { CStr::from_ptr(texture) };
    MATERIALS.with_borrow(|materials| materials.of(texture.to_bytes()).0 as c_char)
}

/// The game's `PM_Move`.
///
/// # Safety
/// `record` is the engine's, set up for one command of one player.
pub unsafe extern "C" fn pm_move(record: *mut playermove_t, server: qboolean) {
    let mut world = Callbacks(record);
    let (has_long_jump, hops_freely) = (world.is_set(c"slj"), world.is_set(c"bj"));
    // SAFETY: the engine has pointed `movevars` at its settings.
    let rules = record::rules(unsafe { &*world.record().movevars }, !hops_freely);
    let start = world.record();
    start.server = server;
    start.numtouch = 0;
    start.frametime = f32::from(start.cmd.msec) * 0.001;
    let command = record::command(&start.cmd);
    let mut body = record::read_body(start, has_long_jump);
    let player = start.player_index as usize;

    HABITS.with_borrow_mut(|habits| {
        stride::run(&mut body, &mut habits[player], &mut world, rules, command);
    });
    record::write_body(world.record(), &body);
}

/// The engine's record, during a `PM_Move`.
struct Callbacks(*mut playermove_t);

impl Callbacks {
    fn record(&mut self) -> &mut playermove_t {
        // SAFETY: the record is ours during the move. Callbacks use it too, but they are called
        // only through `&mut self`, which ends this borrow.
        unsafe { &mut *self.0 }
    }

    /// Whether a key of the player's physics information is 1.
    fn is_set(&mut self, key: &CStr) -> bool {
        // SAFETY: both arguments are C strings, and so is the result, until the next such call.
        unsafe {
            let info = (&raw const (*self.0).physinfo).cast();
            CStr::from_ptr(call!(self.0, PM_Info_ValueForKey(info, key.as_ptr()))) == c"1"
        }
    }

    /// The index of what the hull overlaps, or -1. The engine makes a trace only if one is wanted.
    fn test_position(&mut self, hull: MoveHull, at: Vec3, trace: Option<&mut pmtrace_t>) -> i32 {
        self.record().usehull = record::usehull(hull);
        let trace = trace.map_or(ptr::null_mut(), ptr::from_mut);
        // SAFETY: the vector is live, and the trace is live or null.
        unsafe { call!(self.0, PM_TestPlayerPosition(&at.to_array(), trace)) }
    }

    /// The ladder at `index` in the record's list, if it is one and the hull in use overlaps it.
    fn ladder_at(&mut self, index: usize, at: Vec3) -> Option<Ladder> {
        let entity = &self.record().moveents[index];
        let model = entity.model;
        if entity.skin != CONTENTS_LADDER || model.is_null() {
            return None;
        }
        let (mut offset, mut mins, mut maxs) = ([0.0; 3], [0.0; 3], [0.0; 3]);
        let mut trace = trace_t {
            fraction: 1.0,
            allsolid: 1,
            ..trace_t::ZERO
        };
        // SAFETY: the entity, its model and its hull are the engine's own; the rest are our locals.
        unsafe {
            if call!(self.0, PM_GetModelType(model)) != mod_brush {
                return None;
            }
            let entity = &raw mut (*self.0).moveents[index];
            let hull = call!(self.0, PM_HullForBsp(entity, &mut offset));
            let root = (*hull.cast::<hull_t>()).firstclipnode;
            let inside = (at - Vec3::from(offset)).to_array();
            if call!(self.0, PM_HullPointContents(hull, root, &inside)) == CONTENTS_EMPTY {
                return None;
            }
            call!(self.0, PM_GetModelBounds(model, &mut mins, &mut maxs));
            let middle = Vec3::from(mins).midpoint(maxs.into()).to_array();
            call!(
                self.0,
                PM_TraceModel(entity, &at.to_array(), &middle, &mut trace)
            );
        }
        Some(Ladder {
            face: (trace.fraction != 1.0).then(|| trace.plane.normal.into()),
        })
    }
}

impl MoveWorld for Callbacks {
    fn sweep(&mut self, hull: MoveHull, from: Vec3, to: Vec3) -> MoveTrace {
        self.record().usehull = record::usehull(hull);
        let (from, to) = (from.to_array(), to.to_array());
        // SAFETY: both pointers are to live vectors.
        record::sweep(&unsafe { call!(self.0, PM_PlayerTrace(&from, &to, PM_NORMAL, -1)) })
    }

    fn overlap(&mut self, hull: MoveHull, at: Vec3) -> Option<Overlap> {
        let index = usize::try_from(self.test_position(hull, at, None)).ok()?;
        Some(match self.record().physents[index].player {
            0 => Overlap::Other,
            _ => Overlap::Player,
        })
    }

    fn filling(&mut self, at: Vec3) -> Filling {
        let mut true_contents = 0;
        // SAFETY: both pointers are to live values of the right type.
        let contents =
            unsafe { call!(self.0, PM_PointContents(&at.to_array(), &mut true_contents)) };
        record::filling(contents, true_contents)
    }

    fn ladder(&mut self, hull: MoveHull, at: Vec3) -> Option<Ladder> {
        self.record().usehull = record::usehull(hull);
        (0..self.record().nummoveent as usize).find_map(|index| self.ladder_at(index, at))
    }

    fn material(&mut self, ground: Option<MoveObstacle>, from: Vec3, to: Vec3) -> Material {
        let (ground, from, to) = (record::obstacle_index(ground), from.into(), to.into());
        // SAFETY: both pointers are to live vectors, and the result is null or a C string.
        let texture = unsafe {
            let name = call!(self.0, PM_TraceTexture(ground, &from, &to));
            (!name.is_null()).then(|| CStr::from_ptr(name))
        };
        texture.map_or(Material::CONCRETE, |name| {
            MATERIALS.with_borrow(|materials| materials.of(name.to_bytes()))
        })
    }

    fn bump(&mut self, sweep: &MoveTrace, velocity: Vec3) {
        record::add_touch(self.record(), sweep, velocity);
    }

    fn bump_overlapped(&mut self, hull: MoveHull, at: Vec3) {
        let mut trace = pmtrace_t::ZERO;
        let hit = self.test_position(hull, at, Some(&mut trace));
        // SAFETY: these are the index and the trace that the engine has just given.
        unsafe { call!(self.0, PM_StuckTouch(hit, ptr::from_mut(&mut trace))) }
    }

    fn play(&mut self, source: MoveSource, sample: &str, volume: f32) {
        let channel = match source {
            MoveSource::Body => CHAN_BODY,
            MoveSource::Voice => CHAN_VOICE,
        };
        let sample = CString::new(sample).expect("samples are named without NUL");
        // SAFETY: the sample's name outlives the call.
        unsafe {
            call!(
                self.0,
                PM_PlaySound(channel, sample.as_ptr(), volume, ATTN_NORM, 0, PITCH_NORM)
            );
        }
    }

    fn pick(&mut self, choices: u8) -> u8 {
        // SAFETY: takes only numbers.
        unsafe { call!(self.0, RandomLong(0, i32::from(choices) - 1)) as u8 }
    }
}
