//! What a bot tells its teammates. It can say only one thing at a time, so the most pressing goes first.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::{FlagState, ItemKind, WeaponTable};

use super::need;
use crate::brain::goals::{Goal, Task};
use crate::brain::needs::Needs;
use crate::brain::odds::Odds;
use crate::brain::{Beliefs, GameFacts, Persona};
use crate::memory::{Enemy, LeadSource};
use crate::percepts::{Call, CallTopic, DeathRole, Whose};
use crate::profile::{Leaning, Personality};

/// Seconds between the starts of two calls.
const BETWEEN_CALLS: f64 = 0.9;
/// What it has not got round to saying by then goes unsaid.
const STALE: f64 = 2.5;
const REPEATS_PLAN: f64 = 3.0;
const KINDS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Utterance {
    Call(Call),
    /// To a human who has given an order.
    Reply(&'static str),
}

/// The kinds of call, the most pressing first, each with the seconds before it is made again.
fn urgency(topic: CallTopic) -> (usize, f64) {
    match topic {
        CallTopic::Explosive => (0, 2.0),
        CallTopic::Flag(_) => (1, 2.5),
        CallTopic::Help => (2, 6.0),
        CallTopic::Enemy { .. } => (3, 1.5),
        CallTopic::HitFrom => (4, 1.5),
        CallTopic::CoverMe => (5, 5.0),
        CallTopic::Here { .. } => (6, 1.5),
        CallTopic::Taken(_) => (7, 1.0),
        CallTopic::Danger => (8, 8.0),
        CallTopic::Claim { .. } => (9, 2.0),
        CallTopic::Human(_) => (10, 2.0),
        CallTopic::Found(_) => (11, 20.0),
    }
}

#[derive(Default)]
pub struct RadioTalk {
    /// With when it came up. There is one of each kind at most.
    waiting: ArrayVec<(Call, f64), KINDS>,
    reply: Option<&'static str>,
    /// By kind, and for any.
    quiet_until: [f64; KINDS],
    busy_until: f64,
    /// What it has last said that it is going for.
    claimed: Vec3,
    /// What it has last said of its own place and plan, and when.
    told: Option<(Call, f64)>,
}

impl RadioTalk {
    pub fn say(&mut self, topic: CallTopic, at: Vec3, now: f64) {
        let kind = urgency(topic).0;
        // What has not changed is not worth the air.
        let is_known = self.told.is_some_and(|(told, when)| {
            told.topic == topic && told.at.distance(at) < 150.0 && now - when < REPEATS_PLAN
        });
        if now >= self.quiet_until[kind] && !is_known {
            self.waiting
                .retain(|other| urgency(other.0.topic).0 != kind);
            self.waiting.push((Call { topic, at }, now));
        }
    }

    pub fn reply(&mut self, words: &'static str) {
        self.reply = Some(words);
    }

    pub fn next(&mut self, now: f64) -> Option<Utterance> {
        if let Some(words) = self.reply.take() {
            return Some(Utterance::Reply(words));
        }
        self.waiting.retain(|waiting| now - waiting.1 < STALE);
        let first = (0..self.waiting.len())
            .filter(|_| now >= self.busy_until)
            .min_by_key(|&index| urgency(self.waiting[index].0.topic).0)?;
        let (call, _) = self.waiting.swap_remove(first);
        let (kind, pause) = urgency(call.topic);
        (self.busy_until, self.quiet_until[kind]) = (now + BETWEEN_CALLS, now + pause);
        if matches!(call.topic, CallTopic::Here { .. }) {
            self.told = Some((call, now));
        }
        if matches!(call.topic, CallTopic::Claim { .. }) {
            self.claimed = call.at;
        }
        Some(Utterance::Call(call))
    }

    /// What has just happened. Call for every command.
    pub fn remark(
        &mut self,
        blast: Option<Vec3>,
        beliefs: &Beliefs,
        personality: Personality,
        weapon_table: &WeaponTable,
    ) {
        let (percepts, memory, now) = (beliefs.percepts, &beliefs.memory, beliefs.now);
        let is_notable = |item_kind: ItemKind| match item_kind {
            ItemKind::Weapon(name) => weapon_table.power(&name) >= beliefs.tuning.squad.notable,
            _ => matches!(item_kind, ItemKind::Battery | ItemKind::LongJump),
        };
        let was_killed = percepts
            .obituaries
            .iter()
            .any(|obituary| obituary.part == DeathRole::Victim);
        let corpse = memory
            .layout
            .as_ref()
            .and_then(|layout| layout.place_stats.latest_corpse());
        let minds_corpses = personality.share(Leaning::Escort) >= 0.25;
        let danger = memory.died_at.filter(|_| was_killed).or(corpse
            .filter(|it| it.found_at == now && minds_corpses)
            .map(|it| it.at));
        danger.inspect(|&at| self.say(CallTopic::Danger, at, now));
        blast.inspect(|&at| self.say(CallTopic::Explosive, at, now));
        if let Some((item_kind, at, _)) = memory
            .pickups
            .last_taken
            .filter(|taken| now - taken.2 < 0.1 && is_notable(taken.0))
        {
            self.say(CallTopic::Taken(item_kind), at, now);
        }
        let is_spare = |item_kind: ItemKind| match item_kind {
            ItemKind::Weapon(name) => percepts.inventory.weapon(&name).is_some(),
            _ => false,
        };
        let mut in_view = percepts.items.iter().filter(|_| percepts.looked);
        if let Some(&(item_kind, at)) = in_view.find(|seen| {
            is_spare(seen.0) && is_notable(seen.0) && seen.1.distance(beliefs.feet()) > 128.0
        }) {
            self.say(CallTopic::Found(item_kind), at, now);
        }
    }

    /// How things stand. Call a few times a second.
    pub fn report(
        &mut self,
        fight_odds: &Odds,
        target: Option<&Enemy>,
        reloads: bool,
        beliefs: &Beliefs,
        weapon_table: &WeaponTable,
    ) {
        let (feet, now) = (beliefs.feet(), beliefs.now);
        // A noise may be anybody's, so it tells only of what it sees.
        if let Some(seen) = target.filter(|enemy| enemy.in_view).map(|enemy| enemy.last) {
            let (who, weapon) = (seen.who, seen.outfit.weapon);
            let is_weak = Needs::seen(who, &weapon, beliefs, weapon_table).strength() < 0.6;
            self.say(
                CallTopic::Enemy {
                    who,
                    weapon,
                    is_weak,
                },
                seen.feet,
                now,
            );
        }
        let mut leads = beliefs.memory.leads.iter();
        if let Some(wound) = leads.find(|it| it.source == LeadSource::Wound && it.age(now) < 0.6) {
            self.say(CallTopic::HitFrom, wound.at, now);
        }
        if let Some(human) = beliefs
            .percepts
            .players
            .iter()
            .find(|seen| seen.friend && seen.human)
        {
            self.say(CallTopic::Human(human.who), human.feet, now);
        }
        for whose in Whose::BOTH {
            let flag = &beliefs.memory.flags[whose];
            // A teammate who carries one says where he is in any case.
            let is_news = flag.seen_at.is_some_and(|seen| now - seen < 5.0)
                && flag.state == FlagState::Dropped
                || flag.seen_at.is_some_and(|seen| now - seen < 0.5) && whose == Whose::Own;
            if let Some((at, _)) = flag.trace.filter(|_| is_news) {
                self.say(CallTopic::Flag(whose), at, now);
            }
        }
        if let Some(threat) = fight_odds.threat {
            let has_company = beliefs.memory.mates.near(feet, 400.0, 3.0, now).count() > 0;
            if has_company && reloads {
                self.say(CallTopic::CoverMe, feet, now);
            } else if !has_company
                && target.is_some()
                && threat.odds < beliefs.tuning.squad.calls_below
            {
                self.say(CallTopic::Help, feet, now);
            }
        }
    }

    /// Says which pickup it is going for. Call a few times a second.
    pub fn claim(
        &mut self,
        top: Option<&Task>,
        beliefs: &Beliefs,
        persona: &Persona,
        game: &GameFacts,
    ) {
        let now = beliefs.now;
        self.claimed = top
            .map(|top| top.at)
            .filter(|&at| at == self.claimed)
            .unwrap_or_default();
        let wanted = top.filter(|top| top.goal == Goal::Collect && top.at != self.claimed);
        if let Some(belief) = wanted.and_then(|top| beliefs.memory.pickups.at(top.at)) {
            let seconds = beliefs.seconds_to(belief.at, belief.post).ceil() as u8;
            self.say(
                CallTopic::Claim {
                    item_kind: belief.item_kind,
                    need: need(
                        beliefs
                            .own_needs()
                            .worth(belief, beliefs.percepts, persona, game),
                    ),
                    seconds,
                },
                belief.at,
                now,
            );
        }
    }
}
