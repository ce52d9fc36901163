//! The bots that are on the server, kept in step with the roster.

#![forbid(unsafe_code)]

use racc_ffi::MAX_CLIENTS;

use super::census::Count;
use super::clients::{self, JoinError, KICK_PATIENCE};
use super::sides::Sides;
use super::{drill, engine, seats};
use crate::admin::{Admin, Census, Drill, Member, MemberId, Order, Roster};
use crate::level::Level;
use crate::profile::Skill;
use crate::sensing::{Event, Slot};

/// Seconds between joins. Each sends every human a burst of messages, and too many at once
/// overflow their channels.
const JOIN_GAP: f64 = 0.1;
/// Seconds between reviews while nobody waits to join.
const BETWEEN_REVIEWS: f64 = 0.25;
/// Seconds that the quota rests after losing a bot, so that it does not fight another plugin.
const QUOTA_REST: f64 = 5.0;

#[derive(Default)]
pub struct Cast {
    playing: Vec<(MemberId, Slot)>,
    pub sides: Sides,
    count: Count,
    /// What the level has been told, by slot.
    skills: [Skill; MAX_CLIENTS],
    last_kick: Option<f64>,
    next_review: f64,
    next_join: f64,
    next_fill: f64,
}

impl Cast {
    pub fn playing(&self) -> &[(MemberId, Slot)] {
        &self.playing
    }

    pub fn census(&self) -> &Census {
        &self.count.census
    }

    /// Follows the teams, and the score between humans and the bots that adapt to them.
    pub fn notice(&mut self, event: &Event, admin: &mut Admin) {
        self.sides.teams.notice(event);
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
        let human_won = seats::is_human(killer) && adapts(victim);
        let bot_won = adapts(killer) && seats::is_human(victim);
        if (human_won || bot_won) && !self.sides.teams.are_allies(killer, victim) {
            admin.rating.record(human_won);
        }
    }

    /// The roster has changed.
    pub fn review_soon(&mut self) {
        self.next_review = 0.0;
    }

    /// Sees off those who have gone or should go, and returns the next who should join.
    pub fn update(&mut self, now: f64, admin: &mut Admin, level: &mut Level) -> Option<Member> {
        let due = now >= self.next_review;
        if due {
            seats::confirm_all();
        }
        self.playing.retain(|&(id, slot)| {
            let here = seats::is_ours(slot);
            if here {
                clients::keep_flag(slot);
            } else {
                level.leave(slot);
                if let Some(member) = admin.roster.remove(id) {
                    log::info!("{} was dropped by the server", member.shown);
                    self.next_fill = now + QUOTA_REST;
                }
            }
            here
        });
        if !due {
            return None;
        }
        self.next_review = now + JOIN_GAP;

        self.count.take(now);
        self.sides.foresee(&self.count.players);
        if now >= self.next_fill {
            self.fill(admin);
        }
        admin.rating.grade(&mut admin.roster);
        self.follow(now, &mut admin.roster, level);
        self.sides
            .update(now, admin, &self.playing, &self.count.players);

        let ours = seats::taken().filter(|(_, seat)| seat.ours).count();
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
        let absent = |member: &&Member| self.playing.iter().all(|&(id, _)| id != member.id);
        let Some(next) = admin.roster.wanted().find(absent) else {
            self.next_review = now + BETWEEN_REVIEWS;
            return None;
        };
        if self.sides.keeps_waiting(next, admin, now) {
            return None;
        }
        self.next_join = now + JOIN_GAP;
        let mut next = next.clone();
        next.look.model = self.sides.model_for(&next, admin, &self.count.players);
        Some(next)
    }

    /// Makes the roster meet the quota.
    pub fn fill(&self, admin: &mut Admin) {
        // One who has not joined is missed the least, and then one of the largest team.
        let spare = |member: &Member| {
            let seat = self.playing.iter().find(|seat| seat.0 == member.id);
            seat.map_or(usize::MAX, |it| {
                self.sides.teams.company(it.1, &self.count.players)
            })
        };
        admin.fill(&self.count.census, &seats::other_names, &spare);
    }

    /// Kicks those who are off the roster, and gives the others their orders.
    fn follow(&mut self, now: f64, roster: &mut Roster, level: &mut Level) {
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
                Some(Order::Go(place)) => level.send(slot, Some(place)),
                Some(Order::Play) => level.send(slot, None),
                None => {}
            }
            true
        });
    }

    /// The engine has given a slot to a member.
    pub fn seat(&mut self, member: &Member, slot: Slot, seed: u64, level: &mut Level) {
        drill::strike(Drill::Join);
        // The engine frees a slot before we know, if a plugin keeps the disconnect from us.
        if let Some(stale) = self.playing.iter().position(|bot| bot.1 == slot) {
            self.playing.remove(stale);
            level.leave(slot);
        }
        self.playing.push((member.id, slot));
        self.skills[slot.index()] = member.skill;
        self.sides.joined(slot, member, engine::time());
        level.join(slot, member.profile(seed));
        self.review_soon();
    }

    pub fn turn_away(
        &mut self,
        member: &Member,
        why: &JoinError,
        roster: &mut Roster,
        level: &mut Level,
    ) {
        log::warn!("{} cannot join: {why}", member.shown);
        let now = engine::time();
        roster.remove(member.id);
        self.next_fill = now + QUOTA_REST;
        self.follow(now, roster, level);
    }
}
