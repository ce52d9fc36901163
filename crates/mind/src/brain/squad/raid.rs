//! A raid: one bot proposes it, others join or decline, and they gather, set out together, attack
//! in line or from two sides, and hold what they take.

use glam::{Vec2, Vec3};
use racc_base::geometry::heading;
use racc_games::player::CHEST;
use racc_games::{Slot, WeaponTable};
use racc_nav::geography::{Doorway, PostId};

use super::raid_places::{best_room, doorway_of, far_doorway, guard, meeting_place, value};
use super::talk::RadioTalk;
use super::{eagerness, standing_room};
use crate::brain::Reason;
use crate::brain::goals::{Goal, Task};
use crate::brain::judgement::Judgement;
use crate::brain::odds::Odds;
use crate::brain::{Beliefs, GameFacts, Persona};
use crate::memory::Memory;
use crate::percepts::{Call, CallTopic, Percepts};

/// A leader repeats the plan this often, and one who has not heard it for three times that goes home.
const REPEATS: f64 = 5.0;

#[derive(Clone, Copy)]
struct Raid {
    leader: Slot,
    /// What the leader has last said: `Raid`, `Go` or `Hold`.
    plan: Call,
    post: PostId,
    since: f64,
    said_at: f64,
    /// Those who have joined, as a bit for each [`Slot::index`].
    members: u32,
}

#[derive(Default)]
pub struct Raiding {
    raid: Option<Raid>,
    /// It proposes none before this.
    idle_until: f64,
    /// Where it was last told to be, which it keeps to until that is well out of date.
    station: Option<Vec3>,
    /// It has been round by the far doorway.
    has_flanked: bool,
    /// The far doorway that it has set out for.
    flank: Option<Doorway>,
    /// As a leader, it waits for stragglers until the first time, and not again until the second.
    halt: (f64, f64),
}

impl Raiding {
    pub fn start_life(&mut self) {
        *self = Raiding::default();
    }

    fn forget_place(&mut self) {
        (self.station, self.flank, self.has_flanked) = (None, None, false);
    }

    pub fn hear(
        &mut self,
        who: Slot,
        call: Call,
        fight_odds: &Odds,
        talk: &mut RadioTalk,
        beliefs: &Beliefs,
        persona: &Persona,
    ) {
        let (own, now) = (persona.slot, beliefs.now);
        let tuning = &beliefs.tuning.raid;
        match (call.topic, &mut self.raid) {
            (CallTopic::Join(leader), Some(raid)) if raid.leader == leader => {
                raid.members |= 1 << who.index()
            }
            (CallTopic::Join(_) | CallTopic::Decline(_), Some(raid)) => {
                raid.members &= !(1 << who.index())
            }
            (CallTopic::Disband, Some(raid)) if raid.leader == who => self.raid = None,
            (CallTopic::Raid | CallTopic::Go { .. } | CallTopic::Hold, known) => {
                let Some((judgement, post)) = beliefs
                    .judgement()
                    .and_then(|it| Some((it, it.mesh.post_at(call.at)?)))
                else {
                    return;
                };
                self.idle_until = now + 2.0 * REPEATS;
                let new = Raid {
                    leader: who,
                    plan: call,
                    post,
                    since: now,
                    said_at: now,
                    members: 1 << own.index(),
                };
                match known {
                    Some(raid) if raid.leader == who && raid.plan == call => {
                        // Whoever has joined since may not know of it.
                        raid.said_at = now;
                        talk.say(CallTopic::Join(who), beliefs.feet(), now);
                    }
                    Some(raid) if raid.leader == who => {
                        *raid = Raid {
                            members: raid.members,
                            ..new
                        };
                        talk.say(CallTopic::Join(who), beliefs.feet(), now);
                        self.forget_place();
                    }
                    // Of two who propose at once, the one higher on the scoreboard's list leads.
                    Some(raid) if raid.leader < who => {}
                    _ if fight_odds.strength * eagerness(persona.personality)
                        >= tuning.joins_from
                        && judgement.seconds(post)
                            < tuning.joins_within * eagerness(persona.personality) =>
                    {
                        self.raid = Some(new);
                        self.forget_place();
                        talk.say(CallTopic::Join(who), beliefs.feet(), now);
                    }
                    _ if call.topic == CallTopic::Raid => {
                        talk.say(CallTopic::Decline(who), beliefs.feet(), now)
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// Call for every command.
    pub fn read_obituaries(&mut self, percepts: &Percepts) {
        for obituary in &percepts.obituaries {
            self.raid
                .iter_mut()
                .for_each(|raid| raid.members &= !(1 << obituary.victim.index()));
            if self
                .raid
                .take_if(|raid| raid.leader == obituary.victim)
                .is_some()
            {
                self.idle_until = 0.0;
            }
        }
    }

    pub fn duty(
        &mut self,
        fight_odds: &Odds,
        talk: &mut RadioTalk,
        beliefs: &Beliefs,
        persona: &Persona,
        game: &GameFacts,
    ) -> Option<Task> {
        let (judgement, own, now) = (beliefs.judgement()?, persona.slot, beliefs.now);
        let tuning = &beliefs.tuning.raid;
        let is_mate = |who: Slot| who == own || beliefs.percepts.teammates & 1 << who.index() != 0;
        self.raid = self
            .raid
            .filter(|raid| now - raid.said_at < 3.0 * REPEATS && is_mate(raid.leader));
        if self.raid.is_none()
            && now >= self.idle_until
            && fight_odds.strength >= tuning.leads_from
            && !game.hold_fire
        {
            let rally = meeting_place(&judgement, beliefs.memory)?;
            self.announce(
                CallTopic::Raid,
                rally,
                &judgement,
                talk,
                persona.slot,
                beliefs.now,
            );
        }
        if self.raid?.leader == own {
            self.lead(&judgement, talk, beliefs, persona.slot, game.weapon_table);
        }
        let raid = self.raid?;
        // It drops out while it is unfit.
        if fight_odds.strength < 0.7 * tuning.joins_from {
            return None;
        }
        // The leader is 0, and the rest count by their slots.
        let rank = if raid.leader == own {
            0
        } else {
            1 + (raid.members & ((1 << own.index()) - 1)).count_ones() as usize
        };
        let (at, watch, why) = match raid.plan.topic {
            CallTopic::Go { pincer } => {
                self.march(&raid, rank, pincer, &judgement, talk, beliefs)?
            }
            _ => {
                let doorway = doorway_of(raid.post, rank, &judgement);
                let at = self.station.unwrap_or_else(|| {
                    guard(
                        raid.post,
                        raid.plan.topic == CallTopic::Hold,
                        rank,
                        doorway,
                        &judgement,
                    )
                });
                let watch = doorway.map(|it| it.at + CHEST);
                (
                    at,
                    watch,
                    if raid.plan.topic == CallTopic::Hold {
                        Reason::RaidHolds
                    } else {
                        Reason::RaidGathers
                    },
                )
            }
        };
        let at = *self.station.insert(
            self.station
                .filter(|station| station.distance(at) < 96.0)
                .unwrap_or(at),
        );
        let score = if rank == 0 {
            tuning.leading_utility
        } else {
            tuning.following_utility * eagerness(persona.personality)
        };
        Some(Task {
            watch,
            ..Task::new(Goal::Cooperate, at, why).scoring(score)
        })
    }

    fn announce(
        &mut self,
        topic: CallTopic,
        post: PostId,
        judgement: &Judgement,
        talk: &mut RadioTalk,
        slot: Slot,
        now: f64,
    ) {
        let plan = Call {
            topic,
            at: judgement.at(post),
        };
        let members = self.raid.map_or(0, |raid| raid.members);
        self.forget_place();
        self.raid = Some(Raid {
            leader: slot,
            plan,
            post,
            since: now,
            said_at: now,
            members,
        });
        talk.say(topic, plan.at, now);
    }

    fn disband(&mut self, talk: &mut RadioTalk, percepts: &Percepts, now: f64) {
        talk.say(CallTopic::Disband, percepts.body.feet, now);
        (self.raid, self.idle_until) = (None, now + 2.0 * REPEATS);
    }

    /// Moves the plan on.
    fn lead(
        &mut self,
        judgement: &Judgement,
        talk: &mut RadioTalk,
        beliefs: &Beliefs,
        slot: Slot,
        weapon_table: &WeaponTable,
    ) {
        let (Some(raid), now) = (&mut self.raid, beliefs.now) else {
            return;
        };
        let tuning = &beliefs.tuning.raid;
        let (age, joined) = (now - raid.since, raid.members.count_ones() as usize);
        let near = whereabouts(raid, beliefs.memory, beliefs.now)
            .filter(|at| at.distance(beliefs.feet()) < tuning.together)
            .count();
        let is_there = judgement.seconds(raid.post) < 0.8;
        let enemy_post = beliefs
            .memory
            .leads
            .iter()
            .filter(|lead| !lead.is_spent && lead.age(now) < 6.0 && !beliefs.may_be_a_mate(lead))
            .filter_map(|lead| lead.post);
        let enemy_post = enemy_post
            .filter(|&post| judgement.seconds(post) < 12.0)
            .min_by(|&a, &b| judgement.seconds(a).total_cmp(&judgement.seconds(b)));
        let has_moved = enemy_post
            .is_some_and(|post| judgement.geography.seconds(raid.post, post) > 3.0)
            && age > 3.0;
        let sets_out = match raid.plan.topic {
            _ if joined == 0 && age > 3.5 => {
                return self.disband(talk, beliefs.percepts, beliefs.now);
            }
            CallTopic::Raid => age > tuning.gathering || age > 2.0 && joined > 0 && near == joined,
            CallTopic::Go { .. }
                if is_there
                    && enemy_post.is_none()
                    && value(raid.post, judgement, beliefs.memory, weapon_table) > 1.0 =>
            {
                let post = raid.post;
                return self.announce(CallTopic::Hold, post, judgement, talk, slot, beliefs.now);
            }
            CallTopic::Go { .. } => is_there || has_moved || age > 25.0,
            _ => age > tuning.holding || has_moved,
        };
        if sets_out
            && let Some(target) = enemy_post
                .filter(|&post| judgement.seconds(post) > 1.0)
                .or_else(|| best_room(judgement, beliefs.memory, weapon_table, beliefs.now))
        {
            let pincer = near > 0 && far_doorway(target, judgement).is_some();
            self.announce(
                CallTopic::Go { pincer },
                target,
                judgement,
                talk,
                slot,
                beliefs.now,
            );
        } else if sets_out {
            self.disband(talk, beliefs.percepts, beliefs.now);
        } else if now - raid.said_at > REPEATS {
            raid.said_at = now;
            talk.say(raid.plan.topic, raid.plan.at, now);
        }
    }

    /// Where to be on the way to the target, what to watch, and why.
    fn march(
        &mut self,
        raid: &Raid,
        rank: usize,
        pincer: bool,
        judgement: &Judgement,
        talk: &mut RadioTalk,
        beliefs: &Beliefs,
    ) -> Option<(Vec3, Option<Vec3>, Reason)> {
        let (geography, feet, now) = (judgement.geography, beliefs.feet(), beliefs.now);
        let tuning = &beliefs.tuning.raid;
        let target = standing_room(judgement.at(raid.post), beliefs)?;
        if rank == 0 {
            let nearest = whereabouts(raid, beliefs.memory, beliefs.now)
                .map(|at| at.distance(feet))
                .reduce(f32::min);
            if now > self.halt.1
                && nearest.is_some_and(|distance| distance > 1.3 * tuning.together)
                && judgement.can_stand(judgement.here)
            {
                (self.halt, self.station) = ((now + 2.0, now + 6.0), Some(feet));
                talk.say(CallTopic::Here, feet, now);
            }
            // Short of the room, it gives those who go round a moment to get there.
            if pincer
                && !self.has_flanked
                && geography.seconds(judgement.here, raid.post) < 2.5
                && now > self.halt.0
            {
                (self.halt, self.station, self.has_flanked) =
                    ((now + 2.0, now + 6.0), Some(feet), true);
            }
            return Some(match self.station.filter(|_| now < self.halt.0) {
                Some(station) => (station, None, Reason::CoversRaid),
                None => (target, None, Reason::LeadsRaid),
            });
        }
        if let Some(doorway) = self.flank {
            self.has_flanked |= judgement.seconds(doorway.outside) < 0.5;
            // The legs would take the quickest way, through the room, so it goes a stretch at a time.
            let way = geography
                .route(judgement.here, doorway.outside)
                .map(|step| step.to)
                .take(4);
            let next = way
                .filter(|&post| judgement.can_stand(post))
                .last()
                .unwrap_or(doorway.outside);
            let at = if self.has_flanked {
                target
            } else {
                judgement.at(next)
            };
            return Some((
                at,
                Some(doorway.at + CHEST).filter(|_| !self.has_flanked),
                Reason::Flanks,
            ));
        }
        let leader = beliefs
            .memory
            .mates
            .get(raid.leader)
            .filter(|mate| now - mate.when < 5.0);
        let Some((leader, his)) =
            leader.and_then(|mate| Some((mate, judgement.mesh.post_at(mate.feet)?)))
        else {
            return Some((target, None, Reason::MakesForTarget));
        };
        let splits =
            pincer && rank % 2 == 1 && !self.has_flanked && geography.seconds(his, raid.post) < 7.0;
        self.flank = self
            .flank
            .or_else(|| far_doorway(raid.post, judgement).filter(|_| splits));
        // He is taken to have gone on toward the target since he was last seen or heard.
        let mut left = (now - leader.when) as f32 + 0.8;
        let ahead = geography.route(his, raid.post).take_while(|step| {
            left -= step.seconds;
            left + step.seconds > 0.0
        });
        let next = ahead.last().map_or(his, |step| step.to);
        let course = Some(heading(leader.feet, judgement.at(next)))
            .filter(|&course| course != Vec2::ZERO)
            .unwrap_or(heading(feet, target));
        let side = if rank % 2 == 1 { 1.0 } else { -1.0 };
        let (beside, row) = (course.perp() * side * tuning.abreast, (rank - 1) / 2);
        let mut places = [
            beside - course * tuning.abreast * row as f32,
            -course * tuning.abreast * rank as f32,
        ]
        .into_iter()
        .map(|offset| judgement.at(next) + offset.extend(0.0));
        let place = places.find(|&place| {
            judgement
                .mesh
                .areas
                .is_open_between(judgement.at(next), place)
        });
        let place = place.and_then(|place| {
            judgement
                .mesh
                .areas
                .nearest(place, [1.0, 64.0, 64.0], |_| true)
        });
        let sector = Vec2::from_angle(side * if row == 0 { 0.7 } else { 2.6 }).rotate(course);
        let watch = feet + (sector * 700.0).extend(0.0) + CHEST;
        let at = place
            .map(|spot| spot.at)
            .or_else(|| standing_room(judgement.at(next), beliefs))?;
        Some((
            at,
            Some(watch).filter(|&watch| judgement.in_sight(feet, feet.lerp(watch, 0.3))),
            Reason::KeepsFormation,
        ))
    }
}

fn whereabouts(raid: &Raid, memory: &Memory, now: f64) -> impl Iterator<Item = Vec3> {
    let members = memory
        .mates
        .iter()
        .filter(|mate| raid.members & 1 << mate.who.index() != 0);
    members
        .filter(move |mate| now - mate.when < 4.0)
        .map(|mate| mate.feet)
}
