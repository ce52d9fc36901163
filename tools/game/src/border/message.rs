//! Network messages. Each is sent whole from a list of fields, so none can nest or stay open.

use std::ffi::CStr;
use std::ptr;

use glam::Vec3;
use racc_ffi::{MSG_ALL, MSG_BROADCAST, MSG_ONE, MSG_PAS, MSG_PVS, MSG_SPEC};

use super::c_string;
use super::entity::Ent;

#[derive(Clone, Copy)]
pub enum To {
    One(Ent),
    All,
    /// Everyone, unreliably.
    Broadcast,
    /// Those who might see the point.
    InSight(Vec3),
    /// Those who might hear the point.
    InEarshot(Vec3),
    Spectators,
}

#[derive(Clone, Copy)]
pub enum MessageArg<'a> {
    Byte(i32),
    Short(i32),
    Long(i32),
    Point(Vec3),
    Text(&'a str),
}

/// Announces a user message of a fixed size, or of any size (-1), and returns its id.
pub fn register(name: &'static CStr, size: i32) -> i32 {
    // SAFETY: the name lasts as long as the library.
    unsafe { call!(pfnRegUserMsg(name.as_ptr(), size)) }
}

pub fn send(to: To, id: i32, fields: &[MessageArg]) {
    let (destination, point, client) = match to {
        To::One(client) => (MSG_ONE, None, Some(client)),
        To::All => (MSG_ALL, None, None),
        To::Broadcast => (MSG_BROADCAST, None, None),
        To::InSight(point) => (MSG_PVS, Some(point.to_array()), None),
        To::InEarshot(point) => (MSG_PAS, Some(point.to_array()), None),
        To::Spectators => (MSG_SPEC, None, None),
    };
    let point = point.as_ref().map_or(ptr::null(), ptr::from_ref);
    // SAFETY: the point and the strings are only read during their calls.
    unsafe {
        call!(pfnMessageBegin(
            destination,
            id,
            point,
            Ent::edict_or_null(client)
        ));
        for &field in fields {
            match field {
                MessageArg::Byte(value) => call!(pfnWriteByte(value)),
                MessageArg::Short(value) => call!(pfnWriteShort(value)),
                MessageArg::Long(value) => call!(pfnWriteLong(value)),
                MessageArg::Point(point) => {
                    for value in point.to_array() {
                        call!(pfnWriteCoord(value));
                    }
                }
                MessageArg::Text(text) => call!(pfnWriteString(c_string(text).as_ptr())),
            }
        }
        call!(pfnMessageEnd());
    }
}
