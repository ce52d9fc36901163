//! Who holds each player slot, and what the server reads of a player.

use std::cell::Cell;
use std::ffi::CStr;

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_bot::senses::Life;
use racc_games::{MAX_CLIENTS, Slot, Text};

use super::Engine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClientKind {
    Human,
    Bot,
    /// HLTV.
    Relay,
}

impl ClientKind {
    /// By his texts alone: while he connects, the edict's flags are still the last player's.
    pub fn of_newcomer(text: impl Fn(PlayerText) -> Text) -> ClientKind {
        match text(PlayerText::AuthId).as_str() {
            "BOT" | "ID_BOT" => ClientKind::Bot,
            "HLTV" => ClientKind::Relay,
            // An ordinary client may send the key too, with a zero.
            _ if !matches!(&*text(PlayerText::Info(c"*hltv")), "" | "0") => ClientKind::Relay,
            _ => ClientKind::Human,
        }
    }
}

#[derive(Clone, Copy)]
pub struct SlotState {
    /// False for humans and for other plugins' bots.
    pub ours: bool,
    pub kind: ClientKind,
    /// It is our bot, and we have asked for its kick.
    pub is_kicked: bool,
    /// Tells apart those who have held one slot.
    pub user_id: i32,
}

/// The slots as they were last known. [`Engine::confirm`] finds out whether they still are so.
#[derive(Clone, Copy)]
pub struct SlotTable<'a>(pub &'a [Cell<Option<SlotState>>; MAX_CLIENTS]);

impl SlotTable<'_> {
    #[inline]
    pub fn get(self, slot: Slot) -> Option<SlotState> {
        self.0[slot.index()].get()
    }

    /// The slots that someone holds, in order.
    #[inline]
    pub fn taken(self) -> impl Iterator<Item = (Slot, SlotState)> {
        (self.0.iter().zip(1..)).filter_map(|(state, slot)| Some((Slot(slot), state.get()?)))
    }

    #[inline]
    pub fn is_ours(self, slot: Slot) -> bool {
        self.get(slot).is_some_and(|state| state.ours)
    }

    #[inline]
    pub fn is_human(self, slot: Slot) -> bool {
        self.get(slot)
            .is_some_and(|state| state.kind == ClientKind::Human)
    }
}

#[derive(Clone, Copy)]
pub struct PlayerState {
    pub life: Life,
    /// He is among the spectators.
    pub spectates: bool,
    /// He is alive, drawn and in the game.
    pub is_playing: bool,
    /// `EF_NODRAW`, which the game sets on a body that it has gibbed.
    pub is_hidden: bool,
    pub frags: i32,
    pub feet: Vec3,
    pub bounds: Bounds,
    pub yaw: f32,
    pub on_ladder: bool,
}

#[derive(Clone, Copy)]
pub enum PlayerText {
    /// As the scoreboard shows it.
    Name,
    /// Such as `STEAM_0:1:234` or `BOT`.
    AuthId,
    /// A value from his info string, which he has while he is still connecting.
    Info(&'static CStr),
}

impl dyn Engine + '_ {
    /// The user id of the human in this slot, if he is still there.
    pub(crate) fn human_id(&self, slot: Slot) -> Option<i32> {
        let state = self.confirm(slot)?;
        (state.kind == ClientKind::Human).then_some(state.user_id)
    }

    /// The user id of our bot in this slot, if nobody has taken its place.
    pub(crate) fn bot_id(&self, slot: Slot) -> Option<i32> {
        let state = self.confirm(slot)?;
        state.ours.then_some(state.user_id)
    }

    /// The names of humans and of other plugins' bots, and of those who are connecting.
    pub(crate) fn other_names(&self) -> Vec<String> {
        let slots = self.slots();
        Slot::up_to(self.max_clients())
            .filter(|&slot| !slots.is_ours(slot) && self.player(slot).is_some())
            .map(|slot| (slot, self.player_text(slot, PlayerText::Info(c"name"))))
            .filter(|(slot, name)| !name.is_empty() || slots.get(*slot).is_some())
            .map(|(_, name)| name.as_str().into())
            .collect()
    }
}
