//! The bots that should be on the server. The list outlives maps, which is how bots come back.

use glam::Vec3;

use super::names::{Look, NAMES};
use super::{Refusal, Settings};
use crate::profile::{Knowledge, Skill};

pub const MOST_PLAYERS: usize = 32;

/// Never reused, so a bot that is kicked and added again is a new bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberId(u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Go(Vec3),
    Play,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub id: MemberId,
    pub name: String,
    pub skill: Skill,
    pub knowledge: Knowledge,
    pub team: Option<String>,
    pub look: Look,
    /// It was added to meet the quota, and not by hand.
    pub filler: bool,
    /// The last `goto`, until the host passes it on.
    pub order: Option<Order>,
}

#[derive(Default)]
pub struct Roster {
    members: Vec<Member>,
    issued: u64,
}

impl Roster {
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn get(&mut self, id: MemberId) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.id == id)
    }

    pub fn remove(&mut self, id: MemberId) -> Option<Member> {
        let place = self.members.iter().position(|member| member.id == id)?;
        Some(self.members.remove(place))
    }

    /// Engines tell names apart without regard to case, and so do we.
    pub fn named(&mut self, name: &str) -> Result<&mut Member, Refusal> {
        let found = self
            .members
            .iter_mut()
            .find(|member| member.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Refusal(format!("no bot is called {name:?}: see `racc list`")))
    }

    pub(super) fn clear(&mut self) {
        self.members.clear();
    }

    /// Without a name, takes the first default that no member has and that is not `in_use`.
    pub(super) fn add(
        &mut self,
        name: Option<String>,
        settings: &Settings,
        in_use: &dyn Fn(&str) -> bool,
    ) -> Result<&mut Member, Refusal> {
        if self.members.len() >= MOST_PLAYERS {
            return Err(Refusal(format!(
                "there are {MOST_PLAYERS} bots already, and no server holds more"
            )));
        }
        let name = match name {
            Some(name) if self.named(&name).is_ok() => {
                return Err(Refusal(format!("there is a bot called {name:?} already")));
            }
            Some(name) => name,
            None => NAMES
                .into_iter()
                .find(|name| self.named(name).is_err() && !in_use(name))
                .ok_or_else(|| Refusal("every default name is taken: give a name=".into()))?
                .into(),
        };
        self.issued += 1;
        Ok(self.members.push_mut(Member {
            id: MemberId(self.issued),
            look: Look::of(&name),
            name,
            skill: settings.skill,
            knowledge: settings.knowledge,
            team: None,
            filler: false,
            order: None,
        }))
    }

    /// Adds or drops fillers until, with `others`, the quota is met and one of `slots` stays free.
    pub fn fill(
        &mut self,
        settings: &Settings,
        others: usize,
        slots: usize,
        in_use: &dyn Fn(&str) -> bool,
    ) {
        let wanted = settings
            .quota
            .min(slots.saturating_sub(1))
            .saturating_sub(others);
        while self.members.len() > wanted
            && let Some(newest) = self.members.iter().rposition(|member| member.filler)
        {
            self.members.remove(newest);
        }
        while self.members.len() < wanted
            && let Ok(member) = self.add(None, settings, in_use)
        {
            member.filler = true;
        }
    }

    /// At the end of a map. The next one gets its own, by the settings as they are then.
    pub fn drop_fillers(&mut self) {
        self.members.retain(|member| !member.filler);
    }
}
