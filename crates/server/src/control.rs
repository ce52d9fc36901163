//! What other plugins may do to the bots, and are told of them. The C API is its border.

use std::sync::{Arc, Weak};

use arrayvec::ArrayVec;
use racc_admin::{BotEntry, BotId, Refusal, ServerFacts, SettingSource};
use racc_bot::{Bot, OrderOutcome};
use racc_games::{MAX_CLIENTS, Slot};
use racc_mind::profile::Skill;
use racc_nav::mesh::Mesh;

use crate::engine::{Engine, SlotTable};
use crate::level::Level;
use crate::server::{BotServer, Phase};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    /// Queries are answered, and any earlier handles are void.
    MeshReady,
    BotAdded(Slot),
    BotRemoved(Slot),
    GoalChanged(Slot, &'static str),
    OrderEnded(Slot, OrderOutcome),
}

/// Those of one frame. Each slot has one of each kind at the most.
pub type Notices = ArrayVec<Notice, { 1 + 4 * MAX_CLIENTS }>;

#[derive(Default)]
pub struct ControlState {
    /// By slot, the user id of a player whom an order has named.
    named: [Option<i32>; MAX_CLIENTS],
    /// What the listeners have been told: the mesh, and by slot each bot and its goal.
    mesh: Weak<Mesh>,
    bots: [Option<(BotId, &'static str)>; MAX_CLIENTS],
}

impl ControlState {
    /// An order about a player is not about the next to take his slot.
    pub fn forget_leavers(&mut self, slots: SlotTable, level: &mut Level) {
        for (slot, named) in Slot::up_to(MAX_CLIENTS).zip(&mut self.named) {
            if named
                .take_if(|&mut id| slots.get(slot).is_none_or(|it| it.user_id != id))
                .is_some()
            {
                level.bots().for_each(|(_, bot)| bot.forget_player(slot));
            }
        }
    }
}

impl BotServer {
    /// It joins within moments, or when the map is ready, and leaves as the map ends.
    pub fn add_bot(
        &mut self,
        engine: &dyn Engine,
        options: &[(&str, &str)],
    ) -> Result<(), Refusal> {
        let facts = ServerFacts {
            source: SettingSource::Plugin,
            ..self.facts(engine)
        };
        self.admin.add(options, &facts).map(drop)
    }

    /// These four give `None` unless one of our bots has the slot.
    pub fn bot(&mut self, slot: Slot) -> Option<&mut Bot> {
        match &mut self.phase {
            Phase::Playing(play) => play.level.bot(slot),
            _ => None,
        }
    }

    pub fn bot_entry(&mut self, slot: Slot) -> Option<&mut BotEntry> {
        match &self.phase {
            Phase::Playing(play) => self.admin.bot_list.get_mut(play.bots.id_in(slot)?),
            _ => None,
        }
    }

    pub fn kick_bot(&mut self, slot: Slot) -> Option<()> {
        let Phase::Playing(play) = &mut self.phase else {
            return None;
        };
        self.admin.bot_list.remove(play.bots.id_in(slot)?);
        play.bots.review_soon();
        Some(())
    }

    pub fn set_bot_skill(&mut self, slot: Slot, skill: Skill) -> Option<()> {
        let entry = self.bot_entry(slot)?;
        (entry.skill, entry.skill_choice) = (skill, skill.into());
        Some(())
    }

    /// Call before an order names a player. False if nobody has the slot.
    pub fn name_player(&mut self, engine: &dyn Engine, player: Slot) -> bool {
        let (Phase::Playing(play), Some(state)) = (&mut self.phase, engine.confirm(player)) else {
            return false;
        };
        play.control.forget_leavers(engine.slots(), &mut play.level);
        play.control.named[player.index()] = Some(state.user_id);
        true
    }

    /// What has changed since the last call. Call it once the frame's orders are carried out.
    pub fn notices(&mut self, engine: &dyn Engine) -> Notices {
        let mut notices = Notices::new();
        let Phase::Playing(play) = &mut self.phase else {
            return notices;
        };
        let told = &mut play.control;
        if let Some(atlas) = play.atlas_service.query(engine)
            && told.mesh.as_ptr() != Arc::as_ptr(&atlas.queries.table.mesh)
        {
            told.mesh = Arc::downgrade(&atlas.queries.table.mesh);
            notices.push(Notice::MeshReady);
        }
        for (slot, known) in Slot::up_to(MAX_CLIENTS).zip(&mut told.bots) {
            let id = play.bots.id_in(slot);
            if known.take_if(|known| Some(known.0) != id).is_some() {
                notices.push(Notice::BotRemoved(slot));
            }
            let Some((id, bot)) = id.and_then(|id| Some((id, play.level.bot(slot)?))) else {
                continue;
            };
            match known.replace((id, bot.goal())) {
                None => notices.push(Notice::BotAdded(slot)),
                Some((_, goal)) if goal != bot.goal() => {
                    notices.push(Notice::GoalChanged(slot, bot.goal()))
                }
                Some(_) => {}
            }
            notices.extend(
                bot.take_outcome()
                    .map(|outcome| Notice::OrderEnded(slot, outcome)),
            );
        }
        notices
    }
}
