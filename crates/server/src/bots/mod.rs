//! The bots that are on the server, kept in step with the bot list.

mod address;
mod backoff;
pub mod chat;
mod head_count;
pub mod respawn_limit;
pub mod spawn_points;
mod team_balance;

use racc_admin::{Admin, BotEntry, BotId, BotList, Drill, GotoOrder, PlayerCounts, Presence};
use racc_bot::MoveOrder;
use racc_games::{Event, MAX_CLIENTS, Slot, Text, Variables};
use racc_mind::profile::{Profile, Skill};

use crate::diagnostics::drill;
use crate::engine::{Engine, PlayerText, SlotTable};
use crate::level::Level;
use backoff::Backoff;
use head_count::HeadCount;
use team_balance::TeamBalance;

/// Seconds between joins. Each sends every human a burst of messages, and too many at once
/// overflow their channels.
const JOIN_GAP: f64 = 0.1;
/// Seconds between reviews while nobody waits to join.
const BETWEEN_REVIEWS: f64 = 0.25;
/// A bot that is kicked within so many seconds of joining was not wanted.
const PROBATION: f64 = 10.0;
/// Seconds after which a kick is taken to be lost.
pub const KICK_PATIENCE: f64 = 1.0;

#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    #[error("the server is full")]
    Full,
    #[error("the game has no `player` class")]
    NoPlayerClass,
    #[error("the game or a plugin refused it, saying {0:?}")]
    Refused(String),
    #[error("it was kicked as it connected")]
    Kicked,
}

#[derive(Default)]
pub struct Bots {
    playing: Vec<(BotId, Slot)>,
    pub team_balance: TeamBalance,
    count: HeadCount,
    /// What the level has been told, by slot.
    skills: [Skill; MAX_CLIENTS],
    last_kick: Option<f64>,
    next_review: f64,
    next_join: f64,
    /// By slot.
    joined_at: [f64; MAX_CLIENTS],
    backoff: Backoff,
    /// The bot that the log has said to be waiting for a slot.
    waiting: Option<BotId>,
}

impl Bots {
    pub fn playing(&self) -> &[(BotId, Slot)] {
        &self.playing
    }

    pub fn counts(&self) -> &PlayerCounts {
        &self.count.counts
    }

    pub fn slot_of(&self, id: BotId) -> Option<Slot> {
        self.playing.iter().find(|bot| bot.0 == id).map(|bot| bot.1)
    }

    pub fn id_in(&self, slot: Slot) -> Option<BotId> {
        self.playing
            .iter()
            .find(|bot| bot.1 == slot)
            .map(|bot| bot.0)
    }

    /// Follows the teams, and the score between humans and the bots that adapt to them.
    pub fn notice(&mut self, event: &Event, admin: &mut Admin, slots: SlotTable) {
        self.team_balance.teams.notice(event);
        let Event::Death {
            killer: Some(killer),
            victim,
        } = *event
        else {
            return;
        };
        let adapts = |slot| {
            (self.id_in(slot).and_then(|id| admin.bot_list.get(id))).is_some_and(BotEntry::adapts)
        };
        let human_won = slots.is_human(killer) && adapts(victim);
        let bot_won = adapts(killer) && slots.is_human(victim);
        if (human_won || bot_won) && !self.team_balance.teams.are_allies(killer, victim) {
            admin.rating.record(human_won);
        }
    }

    /// The bot list has changed.
    pub fn review_soon(&mut self) {
        self.next_review = 0.0;
    }

    /// Removes those who have gone or should go, and returns the next who should join, once it
    /// `has_room` to spawn.
    pub fn update(
        &mut self,
        now: f64,
        engine: &dyn Engine,
        admin: &mut Admin,
        level: &mut Level,
        variables: &dyn Variables,
        has_room: impl FnOnce() -> bool,
    ) -> Option<BotEntry> {
        let due = now >= self.next_review;
        if due {
            engine.confirm_all();
        }
        self.forget_dropped(now, engine.slots(), &mut admin.bot_list, level);
        if !due {
            return None;
        }
        self.next_review = now + JOIN_GAP;

        self.count
            .take(now, engine, variables, self.backoff.ceiling(now));
        self.team_balance.predict_teams(engine, &self.count.players);
        self.note_presence(engine, &mut admin.bot_list);
        self.fill(engine, admin, !self.backoff.rests(now));
        admin.rating.set_skills(&mut admin.bot_list);
        self.follow_list(now, engine, &mut admin.bot_list, level);
        for &(id, slot) in &self.playing {
            if let Some(entry) = admin.bot_list.get(id) {
                level.set_tuning(slot, admin.tuning_of(entry));
            }
        }
        self.team_balance
            .update(now, engine, admin, &self.playing, &self.count.players);
        self.next_to_join(now, engine, admin, variables, has_room)
    }

    /// Those whom an admin, a plugin or the engine has kicked do not come back.
    fn forget_dropped(
        &mut self,
        now: f64,
        slots: SlotTable,
        bot_list: &mut BotList,
        level: &mut Level,
    ) {
        for (id, slot) in self.playing.extract_if(.., |bot| !slots.is_ours(bot.1)) {
            level.leave(slot);
            if let Some(entry) = bot_list.remove(id) {
                log::info!("{} was dropped by the server", entry.shown);
                match now < self.joined_at[slot.index()] + PROBATION {
                    true => self.backoff.note_refusal(slots.taken().count(), now),
                    false => self.backoff.note_kick(now),
                }
            }
        }
    }

    fn next_to_join(
        &mut self,
        now: f64,
        engine: &dyn Engine,
        admin: &Admin,
        variables: &dyn Variables,
        has_room: impl FnOnce() -> bool,
    ) -> Option<BotEntry> {
        let ours = engine
            .slots()
            .taken()
            .filter(|(_, state)| state.ours)
            .count();
        // Joins wait for a kick to free its slot and its name.
        let kicking = ours > self.playing.len()
            && self
                .last_kick
                .is_some_and(|kicked| now < kicked + KICK_PATIENCE);
        // A listen server's host is still connecting as its map starts, and the first slot is his.
        let awaits_host = self.count.counts.humans == 0 && !engine.is_dedicated();
        if kicking || awaits_host || now < self.next_join {
            return None;
        }
        let absent = |entry: &&BotEntry| self.slot_of(entry.id).is_none();
        let Some(next) = admin.bot_list.wanted().find(absent) else {
            self.next_review = now + BETWEEN_REVIEWS;
            return None;
        };
        if self.count.taken >= self.count.public {
            if self.waiting.replace(next.id) != Some(next.id) {
                log::info!(
                    "{} joins when a slot is free: the server is full",
                    next.shown
                );
            }
            return None;
        }
        if self.team_balance.keeps_waiting(next, admin, variables, now) || !has_room() {
            return None;
        }
        self.next_join = now + JOIN_GAP;
        let mut next = next.clone();
        next.appearance.model = self
            .team_balance
            .model_for(&next, admin, &self.count.players);
        Some(next)
    }

    /// Tells the bot list what has become of its bots on the server.
    fn note_presence(&self, engine: &dyn Engine, bot_list: &mut BotList) {
        for &(id, slot) in &self.playing {
            if let Some((entry, state)) = bot_list.get_mut(id).zip(engine.slots().get(slot)) {
                entry.presence = Some(Presence {
                    name: engine.player_text(slot, PlayerText::Name),
                    user_id: state.user_id,
                    watches: !self.count.players.contains(&slot),
                    team: (self.team_balance.teams.of(slot)).and_then(|it| Text::from(it).ok()),
                });
            }
        }
    }

    /// Makes the bot list meet the quota, or only keep within it.
    pub fn fill(&self, engine: &dyn Engine, admin: &mut Admin, may_add: bool) {
        // One who has not joined is missed the least, and then one of the largest team.
        let spare = |entry: &BotEntry| {
            self.slot_of(entry.id).map_or(usize::MAX, |slot| {
                self.team_balance
                    .teams
                    .team_size_of(slot, &self.count.players)
            })
        };
        admin.fill(
            &self.count.counts,
            may_add,
            &|| engine.other_names(),
            &spare,
        );
    }

    /// Kicks those who are off the bot list, and gives the others their orders.
    fn follow_list(
        &mut self,
        now: f64,
        engine: &dyn Engine,
        bot_list: &mut BotList,
        level: &mut Level,
    ) {
        self.playing.retain(|&(id, slot)| {
            let Some(entry) = bot_list.get_mut(id).filter(|it| it.absence.is_none()) else {
                level.leave(slot);
                engine.kick(slot);
                self.last_kick = Some(now);
                return false;
            };
            if std::mem::replace(&mut self.skills[slot.index()], entry.skill) != entry.skill {
                level.set_skill(slot, entry.skill);
            }
            if let Some((order, bot)) = entry.order.take().zip(level.bot(slot)) {
                bot.order_move(match order {
                    GotoOrder::Go(place) => Some(MoveOrder::Go(place)),
                    GotoOrder::Play => None,
                });
            }
            true
        });
    }

    /// The engine has given a slot to a bot.
    pub fn joined(
        &mut self,
        entry: &BotEntry,
        slot: Slot,
        profile: Profile,
        now: f64,
        level: &mut Level,
    ) {
        drill::panic_if_ordered(Drill::Join);
        // The engine frees a slot before we know, if a plugin keeps the disconnect from us.
        if let Some(stale) = self.playing.iter().position(|bot| bot.1 == slot) {
            self.playing.remove(stale);
            level.leave(slot);
        }
        self.playing.push((entry.id, slot));
        self.joined_at[slot.index()] = now;
        self.skills[slot.index()] = entry.skill;
        self.team_balance.joined(slot, entry, now);
        level.join(slot, profile);
        self.review_soon();
    }

    pub fn failed_to_join(
        &mut self,
        engine: &dyn Engine,
        entry: &BotEntry,
        why: &JoinError,
        bot_list: &mut BotList,
        level: &mut Level,
    ) {
        let now = engine.time();
        if let JoinError::Full = why {
            // The engine holds a slot for a while after its player has gone.
            self.next_join = now + KICK_PATIENCE;
            return;
        }
        log::warn!("{} cannot join: {why}", entry.shown);
        bot_list.remove(entry.id);
        self.backoff.note_refusal(self.count.taken, now);
        self.follow_list(now, engine, bot_list, level);
    }
}
