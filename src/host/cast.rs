//! The bots that are on the server, kept in step with the roster.

#![forbid(unsafe_code)]

use super::clients::{self, JoinError};
use super::{engine, seats};
use crate::admin::{Admin, Member, MemberId, Order, Roster};
use crate::level::Level;
use crate::profile::{Faculties, Personality, Profile};
use crate::sensing::Slot;

/// Seconds between joins. Each sends every human a burst of messages, and too many at once
/// overflow their channels. The roster is reviewed as often.
const JOIN_GAP: f64 = 0.1;
/// Seconds that the quota rests after losing a bot, so that it does not fight another plugin.
const QUOTA_REST: f64 = 5.0;
/// Seconds that joins wait for a kick to free its slot and its name.
const KICK_PATIENCE: f64 = 1.0;

#[derive(Default)]
pub struct Cast {
    playing: Vec<(MemberId, Slot)>,
    last_kick: Option<f64>,
    next_review: f64,
    next_join: f64,
    next_fill: f64,
}

impl Cast {
    pub fn playing(&self) -> &[(MemberId, Slot)] {
        &self.playing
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
                    log::info!("{} was dropped by the server", member.name);
                    self.next_fill = now + QUOTA_REST;
                }
            }
            here
        });
        if !due {
            return None;
        }
        self.next_review = now + JOIN_GAP;

        if now >= self.next_fill {
            let others = seats::taken().filter(|(_, seat)| !seat.ours).count();
            let in_use = |name: &str| {
                seats::other_names()
                    .iter()
                    .any(|other| other.eq_ignore_ascii_case(name))
            };
            admin
                .roster
                .fill(&admin.settings, others, engine::max_clients(), &in_use);
        }
        self.follow(now, &mut admin.roster, level);

        let ours = seats::taken().filter(|(_, seat)| seat.ours).count();
        let kicking = ours > self.playing.len()
            && self
                .last_kick
                .is_some_and(|kicked| now < kicked + KICK_PATIENCE);
        if kicking || now < self.next_join {
            return None;
        }
        let absent = |member: &&Member| self.playing.iter().all(|&(id, _)| id != member.id);
        let next = admin.roster.members().iter().find(absent)?;
        self.next_join = now + JOIN_GAP;
        Some(next.clone())
    }

    /// Kicks those who are off the roster, and gives the others their orders.
    fn follow(&mut self, now: f64, roster: &mut Roster, level: &mut Level) {
        self.playing.retain(|&(id, slot)| {
            let Some(member) = roster.get(id) else {
                level.leave(slot);
                clients::kick(slot);
                self.last_kick = Some(now);
                return false;
            };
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
        // The engine frees a slot before we know, if a plugin keeps the disconnect from us.
        if let Some(stale) = self.playing.iter().position(|bot| bot.1 == slot) {
            self.playing.remove(stale);
            level.leave(slot);
        }
        self.playing.push((member.id, slot));
        let profile = Profile {
            personality: Personality::of_name(&member.name),
            faculties: Faculties::default(),
            name: member.name.clone(),
            skill: member.skill,
            knowledge: member.knowledge,
            seed,
        };
        level.join(slot, profile);
        self.review_soon();
    }

    pub fn turn_away(
        &mut self,
        member: &Member,
        why: &JoinError,
        roster: &mut Roster,
        level: &mut Level,
    ) {
        log::warn!("{} cannot join: {why}", member.name);
        let now = engine::time();
        roster.remove(member.id);
        self.next_fill = now + QUOTA_REST;
        self.follow(now, roster, level);
    }
}
