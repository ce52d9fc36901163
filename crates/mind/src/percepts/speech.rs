//! What a bot is told: obituaries, and what teammates say.

use arrayvec::ArrayString;
use glam::Vec3;
use racc_games::{ItemKind, Slot, Speech};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obituary {
    /// `None` for the world.
    pub killer: Option<Slot>,
    pub victim: Slot,
    pub when: f64,
    pub part: DeathRole,
}

/// The reader's own part in a death.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeathRole {
    Victim,
    Killer,
    Bystander,
}

/// What a human teammate has said to the bot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remark {
    TeamChat(Speech),
    /// He has pressed his use key at it, from close by.
    Nudge,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub topic: CallTopic,
    pub at: Vec3,
}

/// What a call says of its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallTopic {
    /// With who he is and what he holds, if the speaker has seen that, and whether he seems badly
    /// hurt or hardly armed.
    Enemy {
        seen: Option<(Slot, ArrayString<16>)>,
        is_weak: bool,
    },
    /// The speaker has been killed there, or has found a body.
    Danger,
    /// Something is about to blow up there.
    Explosive,
    /// The speaker is there, and losing a fight.
    Help,
    /// The speaker is there, and would like to be covered while he reloads or moves.
    CoverMe,
    /// The speaker is there.
    Here,
    Found(ItemKind),
    Taken(ItemKind),
    /// The speaker is on his way to this item: how badly he needs it, from 0 to 3, and in how
    /// many seconds he will be there.
    Claim {
        item_kind: ItemKind,
        need: u8,
        seconds: u8,
    },
    /// The speaker proposes a raid, which gathers there.
    Raid,
    /// The answers to a raid of this player's.
    Join(Slot),
    Decline(Slot),
    /// The raid sets out for there, as one line or from two sides.
    Go {
        pincer: bool,
    },
    /// The raid holds the room there.
    Hold,
    Disband,
}
