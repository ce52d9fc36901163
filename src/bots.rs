//! The bots that are on the server, kept in step with the roster.

#![forbid(unsafe_code)]

use racc_admin::{AddRequest, Admin, BotEntry, BotId, BotList, Drill, PlayerCounts, Presence};
use racc_ffi::MAX_CLIENTS;
use racc_games::{Event, Slot, Variables};
use racc_mind::profile::Skill;
use racc_server::level::Level;

use crate::backoff::Backoff;
use crate::census::HeadCount;
use crate::clients::{JoinError, KICK_PATIENCE};
use crate::edict::Edict;
use crate::team_balance::TeamBalance;
use crate::{clients, drill, engine, plugins, slots};

/// Seconds between joins. Each sends every human a burst of messages, and too many at once
/// overflow their channels.
const JOIN_GAP: f64 = 0.1;
/// Seconds between reviews while nobody waits to join.
const BETWEEN_REVIEWS: f64 = 0.25;
/// A bot that is kicked within so many seconds of joining was not wanted.
const PROBATION: f64 = 10.0;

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

    pub fn census(&self) -> &PlayerCounts {
        &self.count.census
    }

    /// Follows the teams, and the score between humans and the bots that adapt to them.
    pub fn notice(&mut self, event: &Event, admin: &mut Admin) {
        self.team_balance.teams.notice(event);
        let Event::Death {
            killer: Some(killer),
            victim,
        } = *event
        else {
            return;
        };
        let adapts = |slot| {
            let seat = self.playing.iter().find(|seat| seat.1 == slot);
            seat.and_then(|seat| admin.roster.member(seat.0))
                .is_some_and(|it| it.adapts)
        };
        let human_won = slots::is_human(killer) && adapts(victim);
        let bot_won = adapts(killer) && slots::is_human(victim);
        if (human_won || bot_won) && !self.team_balance.teams.are_allies(killer, victim) {
            admin.rating.record(human_won);
        }
    }

    /// The roster has changed.
    pub fn review_soon(&mut self) {
        self.next_review = 0.0;
    }

    /// Sees off those who have gone or should go, and returns the next who should join, once it
    /// `has_room` to spawn.
    pub fn update(
        &mut self,
        now: f64,
        admin: &mut Admin,
        level: &mut Level,
        variables: &impl Variables,
        has_room: impl FnOnce() -> bool,
    ) -> Option<BotEntry> {
        let due = now >= self.next_review;
        if due {
            slots::confirm_all();
            plugins::keep_up();
        }
        self.playing.retain(|&(id, slot)| {
            let here = slots::is_ours(slot);
            if here {
                clients::keep_flag(slot);
            } else {
                level.leave(slot);
                if let Some(member) = admin.roster.remove(id) {
                    log::info!("{} was dropped by the server", member.shown);
                    match now < self.joined_at[slot.index()] + PROBATION {
                        true => self.backoff.note_refusal(slots::taken().count(), now),
                        false => self.backoff.note_kick(now),
                    }
                }
            }
            here
        });
        if !due {
            return None;
        }
        self.next_review = now + JOIN_GAP;

        self.count.take(now, variables, self.backoff.ceiling(now));
        self.team_balance.foresee(&self.count.players);
        self.note_presence(&mut admin.roster);
        self.fill(admin, !self.backoff.rests(now));
        admin.rating.grade(&mut admin.roster);
        self.follow(now, &mut admin.roster, level);
        self.team_balance
            .update(now, admin, &self.playing, &self.count.players);

        let ours = slots::taken().filter(|(_, seat)| seat.ours).count();
        // Joins wait for a kick to free its slot and its name.
        let kicking = ours > self.playing.len()
            && self
                .last_kick
                .is_some_and(|kicked| now < kicked + KICK_PATIENCE);
        // A listen server's host is still connecting as its map starts, and the first slot is his.
        let awaits_host = self.count.census.humans == 0 && !engine::is_dedicated();
        if kicking || awaits_host || now < self.next_join {
            return None;
        }
        let absent = |member: &&BotEntry| self.playing.iter().all(|&(id, _)| id != member.id);
        let Some(next) = admin.roster.wanted().find(absent) else {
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
        if self.team_balance.keeps_waiting(next, admin, now) || !has_room() {
            return None;
        }
        self.next_join = now + JOIN_GAP;
        let mut next = next.clone();
        next.look.model = self
            .team_balance
            .model_for(&next, admin, &self.count.players);
        Some(next)
    }

    /// Tells the roster what has become of its members on the server.
    fn note_presence(&self, roster: &mut BotList) {
        for &(id, slot) in &self.playing {
            if let Some((member, bot)) = roster.get(id).zip(Edict::player(slot)) {
                member.presence = Some(Presence {
                    name: bot.short_name(),
                    user_id: bot.user_id().unwrap_or_default(),
                    watches: !self.count.players.contains(&slot),
                });
            }
        }
    }

    /// Makes the roster meet the quota, or only keep within it.
    pub fn fill(&self, admin: &mut Admin, may_add: bool) {
        // One who has not joined is missed the least, and then one of the largest team.
        let spare = |member: &BotEntry| {
            let seat = self.playing.iter().find(|seat| seat.0 == member.id);
            seat.map_or(usize::MAX, |it| {
                self.team_balance.teams.company(it.1, &self.count.players)
            })
        };
        admin.fill(&self.count.census, may_add, &slots::other_names, &spare);
    }

    /// Kicks those who are off the roster, and gives the others their orders.
    fn follow(&mut self, now: f64, roster: &mut BotList, level: &mut Level) {
        self.playing.retain(|&(id, slot)| {
            let Some(member) = roster.get(id).filter(|it| it.absence.is_none()) else {
                level.leave(slot);
                clients::kick(slot);
                self.last_kick = Some(now);
                return false;
            };
            if std::mem::replace(&mut self.skills[slot.index()], member.skill) != member.skill {
                level.set_skill(slot, member.skill);
            }
            match member.order.take() {
                Some(AddRequest::Go(place)) => level.send(slot, Some(place)),
                Some(AddRequest::Play) => level.send(slot, None),
                None => {}
            }
            true
        });
    }

    /// The engine has given a slot to a member.
    pub fn seat(&mut self, member: &BotEntry, slot: Slot, seed: u64, level: &mut Level) {
        drill::strike(Drill::Join);
        // The engine frees a slot before we know, if a plugin keeps the disconnect from us.
        if let Some(stale) = self.playing.iter().position(|bot| bot.1 == slot) {
            self.playing.remove(stale);
            level.leave(slot);
        }
        self.playing.push((member.id, slot));
        self.joined_at[slot.index()] = engine::time();
        self.skills[slot.index()] = member.skill;
        self.team_balance.joined(slot, member, engine::time());
        level.join(slot, member.profile(seed));
        self.review_soon();
    }

    pub fn turn_away(
        &mut self,
        member: &BotEntry,
        why: &JoinError,
        roster: &mut BotList,
        level: &mut Level,
    ) {
        let now = engine::time();
        if let JoinError::Full = why {
            // The engine holds a slot for a while after its player has gone.
            self.next_join = now + KICK_PATIENCE;
            return;
        }
        log::warn!("{} cannot join: {why}", member.shown);
        roster.remove(member.id);
        self.backoff.note_refusal(self.count.taken, now);
        self.follow(now, roster, level);
    }
}
