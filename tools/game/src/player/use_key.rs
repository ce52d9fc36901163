//! The use key: it works the best aligned thing in reach, even through a wall.

use super::Player;
use crate::brushes;
use crate::prelude::*;

const REACH: f32 = 64.0;
const LEAST_ALIGNMENT: f32 = 0.7;

const FOUND: &str = "common/wpn_select.wav";
const NOT_FOUND: &str = "common/wpn_denyselect.wav";
pub const SOUNDS: &[&str] = &[FOUND, NOT_FOUND];

impl Player {
    pub(super) fn work_use_key(&self) {
        let me = self.ent;
        if me.button() & IN_USE == 0 {
            return;
        }
        let is_fresh = self.pressed.get() & IN_USE != 0;
        if brushes::take_use_key(me, is_fresh) {
            return;
        }
        let found = self.usable_in_view();
        if is_fresh {
            EmittedSound::new(if found.is_some() { FOUND } else { NOT_FOUND })
                .volume(0.4)
                .play(me, CHAN_ITEM);
        }
        if let Some((thing, usage)) = found
            && (is_fresh || usage == UseKind::Hold)
        {
            thing.signal(Signal {
                activator: Some(me),
                caller: me,
                switch: UseType::Set(1.0),
            });
        }
    }

    fn usable_in_view(&self) -> Option<(Ent, UseKind)> {
        let me = self.ent;
        let view = Axes::of(me.v_angle()).forward;
        let alignment = |thing: Ent| {
            let (offset, half) = (thing.centre() - me.eyes(), thing.size() * 0.5);
            (offset - offset.max(-half).min(half))
                .normalize_or(Vec3::Z)
                .dot(view)
        };
        Ent::within(me.origin(), REACH)
            .filter_map(|thing| Some((thing, thing.class()?.usage(thing)?)))
            .filter(|&(thing, _)| alignment(thing) > LEAST_ALIGNMENT)
            // Of equals, the first wins.
            .min_by(|one, other| alignment(other.0).total_cmp(&alignment(one.0)))
    }
}
