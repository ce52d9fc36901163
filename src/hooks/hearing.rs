//! Notes sounds: entities', weapons' and footsteps. Explosions come as messages.

use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

use glam::Vec3;
use racc_ffi::{ATTN_NORM, PM_PlaySoundFn, SND_STOP, VOL_NORM, playermove_t};
use racc_games::{Event, Slot, Sound, SoundOrigin};
use racc_server::diagnostics::panics::contain;
use racc_server::engine::short_text;

use crate::border::{MainThread, c_text};
use crate::edict::Edict;
use crate::{inbox, slots};

/// A sample, as the game asks for it to be played.
#[derive(Clone, Copy)]
pub struct HookedSound<'a> {
    pub name: &'a CStr,
    pub volume: f32,
    pub attenuation: f32,
    pub flags: i32,
}

impl HookedSound<'_> {
    fn heard(self, origin: SoundOrigin, at: Vec3, by: Option<Slot>) {
        note(Sound {
            origin,
            name: short_text(self.name),
            at,
            by,
            volume: self.volume,
            attenuation: self.attenuation,
            stops: self.flags & SND_STOP != 0,
        });
    }
}

fn note(sound: Sound) {
    if !(sound.at.is_finite() && sound.volume.is_finite() && sound.attenuation.is_finite()) {
        return;
    }
    let mut inbox = inbox::lock();
    if !sound.stops {
        inbox.atlas.noise(sound.at);
    }
    // A loop that is switched on or off now matters to a bot that joins later.
    if slots::any_ours() || sound.origin == SoundOrigin::Ambient {
        inbox.push(Event::Sound(sound));
    }
}

/// Most brush entities have their origin at zero, wherever they are.
fn centre(entity: Edict) -> Vec3 {
    entity.read(|edict| {
        Vec3::from(edict.v.origin) + Vec3::from(edict.v.mins).midpoint(edict.v.maxs.into())
    })
}

/// Without a place, it comes from the entity.
pub fn entity_sound(entity: Option<Edict>, at: Option<Vec3>, sample: HookedSound) {
    let origin = if at.is_some() {
        SoundOrigin::Ambient
    } else {
        SoundOrigin::Entity
    };
    if let Some(at) = at.or(entity.map(centre)) {
        sample.heard(origin, at, entity.and_then(Edict::slot));
    }
}

/// Most weapons pass a zero origin, and mean the invoker's.
pub fn weapon_event(invoker: Option<Edict>, index: u16, at: Option<Vec3>) {
    if let Some(at) = at.filter(|&at| at != Vec3::ZERO).or(invoker.map(centre)) {
        let name = inbox::lock().event_file(index);
        let sound = Sound {
            origin: SoundOrigin::Weapon,
            name,
            at,
            by: invoker.and_then(Edict::slot),
            volume: VOL_NORM,
            attenuation: ATTN_NORM,
            stops: false,
        };
        if sound.is_shot() {
            note(sound);
        }
    }
}

/// The move that is running, and the function whose place [`play_sound`] has taken in it.
#[derive(Clone, Copy)]
struct Move {
    movement: NonNull<playermove_t>,
    slot: Slot,
    play_sound: PM_PlaySoundFn,
}

static MOVE: MainThread<Option<Move>> = MainThread::new(None);

/// Footsteps bypass the engine's table. GoldSrc resets their function before each move while Xash
/// sets it once, so it is wrapped for the length of a move.
///
/// # Safety
/// `movement` is what the engine passes to `PM_Move`.
pub unsafe fn begin_move(movement: *mut playermove_t) {
    end_move();
    let Some(movement) = NonNull::new(movement) else {
        return;
    };
    // SAFETY: the caller's promise. Only single fields are touched, since its length varies.
    let (index, original) = unsafe {
        (
            (*movement.as_ptr()).player_index,
            &mut (*movement.as_ptr()).PM_PlaySound,
        )
    };
    if !(0..racc_ffi::MAX_CLIENTS as i32).contains(&index) {
        return;
    }
    let slot = Slot(index as u8 + 1);
    slots::moved(slot);
    if let Some(engines) = *original {
        MOVE.set(Some(Move {
            movement,
            slot,
            play_sound: engines,
        }));
        *original = Some(play_sound);
    }
}

pub fn end_move() {
    if let Some(Move {
        movement,
        play_sound,
        ..
    }) = MOVE.take()
    {
        // SAFETY: the engine has one movement record, which it keeps while the game is loaded.
        unsafe { (*movement.as_ptr()).PM_PlaySound = Some(play_sound) };
    }
}

entries! {
    unsafe extern "C" fn play_sound(
        channel: i32, name: *const c_char, volume: f32, attenuation: f32, flags: i32, pitch: i32,
    ) {
        let Some(Move { movement, slot, play_sound }) = MOVE.get() else {
            return;
        };
        // SAFETY: the move is running, and the arguments are the game's.
        unsafe {
            let at = (*movement.as_ptr()).origin.into();
            let sample = HookedSound { name: c_text(name), volume, attenuation, flags };
            contain(|| sample.heard(SoundOrigin::Movement, at, Some(slot)));
            play_sound(channel, name, volume, attenuation, flags, pitch);
        }
    }
}
