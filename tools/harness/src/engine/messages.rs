//! User messages, and the mistakes with them that are fatal on GoldSrc.

use std::cell::RefCell;

use glam::Vec3;
use racc_ffi::{MAX_USER_MSG_DATA, MSG_ONE, MSG_ONE_UNRELIABLE};

use super::FakeEngine;
use crate::border::EngineEdict;
use crate::{Arg, Flavour, LoggedCall, Message};

const LONGEST_NAME: usize = 11;

#[derive(Clone)]
pub struct MessageKind {
    pub name: String,
    /// -1 if it varies.
    pub size: i32,
    pub id: i32,
}

#[derive(Default)]
pub struct Messages {
    kinds: RefCell<Vec<MessageKind>>,
    open: RefCell<Option<Message>>,
}

impl Messages {
    pub fn kind(&self, matches: impl Fn(&MessageKind) -> bool) -> Option<MessageKind> {
        self.kinds
            .borrow()
            .iter()
            .find(|kind| matches(kind))
            .cloned()
    }
}

impl Arg {
    fn bytes(&self) -> usize {
        match self {
            Self::Byte(_) | Self::Char(_) | Self::Angle(_) => 1,
            Self::Short(_) | Self::Entity(_) | Self::Coord(_) => 2,
            Self::Long(_) => 4,
            Self::Text(text) => text.len() + 1,
        }
    }
}

impl FakeEngine {
    fn first_message_id(&self) -> i32 {
        self.setup
            .quirks
            .first_message_id
            .unwrap_or(match self.setup.flavour {
                Flavour::GoldSrc => 64,
                Flavour::Xash => 60,
            })
    }

    /// 0 if it is refused.
    pub fn register_message(&self, name: String, size: i32) -> i32 {
        if name.len() > LONGEST_NAME || size > MAX_USER_MSG_DATA as i32 {
            return 0;
        }
        if let Some(known) = self.messages.kind(|kind| kind.name == name) {
            return known.id;
        }
        let id = self.first_message_id() + self.messages.kinds.borrow().len() as i32;
        self.record(LoggedCall::RegUserMsg {
            name: name.clone(),
            size,
            id,
        });
        self.messages
            .kinds
            .borrow_mut()
            .push(MessageKind { name, size, id });
        id
    }

    pub fn begin_message(
        &self,
        dest: i32,
        id: i32,
        origin: Option<Vec3>,
        player: Option<EngineEdict>,
    ) {
        self.take_disguise_off();
        self.forbid_in_hook("pfnMessageBegin");
        let name = self
            .messages
            .kind(|kind| kind.id == id)
            .map(|kind| kind.name);
        let is_known = name.is_some() || (1..self.first_message_id()).contains(&id);
        let ent = player.map(|player| player.index);
        let was_open = self.messages.open.replace(Some(Message {
            name,
            id,
            dest,
            origin,
            ent,
            args: Vec::new(),
        }));
        let problem = match (matches!(dest, MSG_ONE | MSG_ONE_UNRELIABLE), player) {
            _ if was_open.is_some() => "began inside another",
            _ if !is_known => "is not registered",
            (true, None) => "is for one player, and names none",
            (true, Some(player)) if !self.is_player_slot(player) => {
                "is for an entity that is no player"
            }
            (false, Some(_)) => "is a broadcast, and names a player",
            _ => return,
        };
        self.fault(format!("message {id} {problem}"));
    }

    pub fn write(&self, arg: Arg) {
        match &mut *self.messages.open.borrow_mut() {
            Some(message) => message.args.push(arg),
            None => self.fault("a field was written outside any message"),
        }
    }

    pub fn end_message(&self) {
        let Some(message) = self.messages.open.take() else {
            return self.fault("pfnMessageEnd: no message was begun");
        };
        if let Some(MessageKind { name, size, .. }) =
            self.messages.kind(|kind| kind.id == message.id)
        {
            let bytes: usize = message.args.iter().map(Arg::bytes).sum();
            if bytes > MAX_USER_MSG_DATA {
                self.fault(format!(
                    "{name} has {bytes} bytes, over the limit of {MAX_USER_MSG_DATA}"
                ));
            } else if size >= 0 && bytes != size as usize {
                self.fault(format!(
                    "{name} has {bytes} bytes, but was registered with {size}"
                ));
            }
        }
        self.record(LoggedCall::Message(message));
    }
}
