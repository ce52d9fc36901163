//! What a bot is told: obituaries, and what teammates say.

use arrayvec::ArrayString;
use glam::Vec3;
use racc_games::{ItemKind, Slot, Speech};
use serde::{Deserialize, Serialize};

use super::Whose;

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
    /// The speaker sees him there. He may seem badly hurt, or hardly armed.
    Enemy {
        who: Slot,
        weapon: ArrayString<16>,
        is_weak: bool,
    },
    /// The speaker has been hit from that side, by someone whom he does not see.
    HitFrom,
    /// The speaker has been killed there, or has found a body.
    Danger,
    /// Something is about to blow up there.
    Explosive,
    /// The speaker is there, and losing a fight.
    Help,
    /// The speaker is there, and would like to be covered while he reloads or moves.
    CoverMe,
    /// The speaker is there, and on his way to `bound`. He is fit for a fight, or has yet to arm himself.
    Here {
        bound: Vec3,
        is_fit: bool,
        role: Role,
    },
    /// The speaker sees this human of their team there.
    Human(Slot),
    Found(ItemKind),
    Taken(ItemKind),
    /// The speaker is on his way to this item: how badly he needs it, from 0 to 3, and in how
    /// many seconds he will be there.
    Claim {
        item_kind: ItemKind,
        need: u8,
        seconds: u8,
    },
    /// This flag is there, on the ground or on its carrier's back.
    Flag(Whose),
}

/// A player's part in a mode that has a base.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Attack,
    Defence,
}
