//! Playing with a human: obeying him, or noticing that he has attached himself to the bot.

use glam::{Vec2, Vec3};
use racc_base::geometry::{View, heading};
use racc_games::Slot;
use racc_nav::geography::SHOULDERS;

use super::orders::HumanOrder;
use super::places::{named, pointed_at};
use super::talk::RadioTalk;
use crate::brain::Reason;
use crate::brain::goals::{Goal, Task};
use crate::brain::{Beliefs, GameFacts};
use crate::percepts::{Remark, Role};

const PLACES_TO_CONVINCE: u8 = 3;
/// Seconds between two looks round for him, when he has been near and when he has not.
const LOOKS_ROUND: [f64; 2] = [1.5, 7.0];

#[derive(Clone, Copy, PartialEq)]
enum Service {
    Following,
    /// He follows the bot, which goes its own way and waits for him.
    Accompanying,
    Holding(Vec3),
    Going(Vec3),
    /// It plays the mode, in the part that he has given it.
    Playing(Role),
}

#[derive(Default)]
pub struct Escort {
    /// For whom, and until when.
    service: Option<(Service, Slot, f64)>,
    /// Who has been found at its heels, at how many places, and where and when last.
    tail: Option<(Slot, u8, Vec3, f64)>,
    /// He has told it to roam, and is not taken for a follower until then.
    dismissed_until: f64,
    station: Option<Vec3>,
    leads_from: f64,
    /// When it next looks round.
    looks_round_at: f64,
}

impl Escort {
    pub fn is_engaged(&self) -> bool {
        self.service.is_some()
    }

    pub fn ordered_role(&self) -> Option<Role> {
        match self.service? {
            (Service::Playing(role), ..) => Some(role),
            _ => None,
        }
    }

    pub fn take_in(
        &mut self,
        talk: &mut RadioTalk,
        beliefs: &mut Beliefs,
        name: &str,
        game: &GameFacts,
    ) {
        let (percepts, now) = (beliefs.percepts, beliefs.now);
        if let Some((who, remark)) = &percepts.remark {
            let order = match (remark, self.service.map(|service| service.0)) {
                (Remark::TeamChat(line), _) => HumanOrder::read(line, name),
                (Remark::Nudge, Some(Service::Following)) => Some(HumanOrder::Hold),
                (Remark::Nudge, Some(Service::Holding(_))) => Some(HumanOrder::Roam),
                (Remark::Nudge, _) => Some(HumanOrder::Follow),
            };
            order.inspect(|&order| self.obey(order, *who, talk, beliefs, game));
            self.looks_round_at = if order.is_some() {
                now
            } else {
                self.looks_round_at
            };
        }
        if !percepts.looked {
            return;
        }
        let human = percepts.players.iter().find(|seen| {
            seen.friend
                && seen.human
                && seen.feet.distance(beliefs.feet()) < beliefs.tuning.escort.tagging_along
        });
        if human.is_some() || now > self.looks_round_at + 0.8 {
            let is_about = human.is_some()
                || self.is_engaged()
                || self.tail.is_some_and(|tail| now - tail.3 < 10.0);
            self.looks_round_at = now + LOOKS_ROUND[usize::from(!is_about)];
        }
        if let Some(human) = human.filter(|_| now >= self.dismissed_until) {
            let known = self
                .tail
                .filter(|tail| tail.0 == human.who && now - tail.3 < 10.0);
            let (_, places, last, _) = known.unwrap_or((human.who, 1, human.feet, now));
            let has_come_on = last.distance(human.feet) > 250.0;
            let places = places.saturating_add(has_come_on.into());
            self.tail = Some((
                human.who,
                places,
                if has_come_on { human.feet } else { last },
                now,
            ));
            if places >= PLACES_TO_CONVINCE
                && has_come_on
                && self
                    .service
                    .is_none_or(|service| service.0 == Service::Accompanying)
            {
                self.service.is_none().then(|| talk.reply("I am with you."));
                self.service = Some((Service::Accompanying, human.who, now + 20.0));
            }
        }
        self.service = self
            .service
            .filter(|service| now < service.2 && percepts.teammates & 1 << service.1.index() != 0);
        let keeps_company = |service: &(Service, Slot, f64)| {
            matches!(service.0, Service::Following | Service::Accompanying)
        };
        beliefs.memory.mates.ward = self.service.filter(keeps_company).map(|service| service.1);
    }

    fn obey(
        &mut self,
        order: HumanOrder,
        who: Slot,
        talk: &mut RadioTalk,
        beliefs: &Beliefs,
        game: &GameFacts,
    ) {
        let human = beliefs.memory.mates.get(who);
        let (service, reply) = match order {
            HumanOrder::Follow if human.is_none() => (
                Some(Service::Following),
                "I will follow you when I see you.",
            ),
            HumanOrder::Follow => (Some(Service::Following), "Following."),
            HumanOrder::Hold => (Some(Service::Holding(beliefs.feet())), "Holding here."),
            HumanOrder::Roam => (None, "Roaming."),
            HumanOrder::Defend if game.mode.has_flags => {
                (Some(Service::Playing(Role::Defence)), "Defending.")
            }
            HumanOrder::GetFlag if game.mode.has_flags => {
                (Some(Service::Playing(Role::Attack)), "Going for the flag.")
            }
            HumanOrder::GetFlag => return talk.reply("There is no flag to get."),
            HumanOrder::Defend | HumanOrder::Come => {
                match human.and_then(|it| beliefs.standing_room(it.feet)) {
                    Some(at) if order == HumanOrder::Defend => {
                        (Some(Service::Holding(at)), "Defending.")
                    }
                    Some(at) => (Some(Service::Going(at)), "Coming."),
                    None => return talk.reply("Where are you?"),
                }
            }
            HumanOrder::Go("") => match human.and_then(|human| pointed_at(human, beliefs)) {
                Some(at) => (Some(Service::Going(at)), "On my way."),
                None => return talk.reply("Where? I cannot see you."),
            },
            HumanOrder::Go(place) => match named(place, game.locations, beliefs) {
                Some(at) => (Some(Service::Going(at)), "On my way."),
                None => return talk.reply("I do not know that place."),
            },
        };
        talk.reply(reply);
        (self.station, self.tail, self.dismissed_until) = (None, None, beliefs.now + 30.0);
        self.service = service.map(|service| {
            (
                service,
                who,
                beliefs.now + beliefs.tuning.escort.order_lasts,
            )
        });
    }

    pub fn duty(&mut self, beliefs: &Beliefs, slot: Slot) -> Option<Task> {
        let ((service, who, until), feet, now) = (self.service?, beliefs.feet(), beliefs.now);
        let tuning = &beliefs.tuning.escort;
        let task = |at, why| Task::new(Goal::Cooperate, at, why).scoring(tuning.order_utility);
        let human = match service {
            Service::Holding(at) => return Some(task(at, Reason::ToldToHold)),
            Service::Going(at) => {
                // It stays a while, for him to come up.
                self.service = Some((
                    service,
                    who,
                    if beliefs.is_within(128.0, at) {
                        until.min(now + 15.0)
                    } else {
                        until
                    },
                ));
                return Some(task(at, Reason::ToldToGo));
            }
            Service::Playing(_) => return None,
            Service::Following | Service::Accompanying => beliefs.memory.mates.get(who)?,
        };
        let (distance, unseen) = (human.feet.distance(feet), (now - human.when) as f32);
        // When he has fallen behind it goes back to him, waits a moment, and leads on.

        if distance > tuning.at_heel + 60.0 || unseen > 2.0 {
            self.leads_from = now + 4.0;
        }
        if service == Service::Accompanying && now >= self.leads_from {
            self.station = None;
            return None;
        }
        let likely = human.feet + human.velocity.with_z(0.0) * unseen.min(1.5);
        let at = *self.station.insert(match unseen < 4.0 {
            true => station_by(likely, self.station, beliefs)?,
            false => floor(likely, likely, beliefs)?,
        });
        // It watches a side that he does not.
        let turn = if slot.0.is_multiple_of(2) {
            125.0
        } else {
            -125.0
        };
        let watch = human
            .yaw
            .filter(|_| distance < tuning.at_heel && human.velocity.length() < 50.0)
            .map(|yaw| {
                feet + View {
                    pitch: 0.0,
                    yaw: yaw + turn,
                }
                .forward()
                    * 500.0
                    + SHOULDERS
            });
        let (score, why) = if service == Service::Following {
            (tuning.order_utility, Reason::ToldToFollow)
        } else {
            (tuning.company_utility, Reason::IsFollowed)
        };
        Some(Task {
            watch,
            ..task(at, why).scoring(score)
        })
    }

    pub fn glance(&self, beliefs: &Beliefs, has_squad: bool) -> Option<Vec3> {
        let (percepts, now) = (beliefs.percepts, beliefs.now);
        if !percepts.has_human_teammate || now < self.looks_round_at || !has_squad {
            return None;
        }
        let human = beliefs
            .memory
            .mates
            .iter()
            .find(|mate| mate.human && now - mate.when < 4.0);
        let behind = Some(-percepts.body.velocity.truncate()).filter(|back| back.length() > 100.0);
        let toward = human
            .map(|human| heading(beliefs.feet(), human.feet))
            .filter(|&way| way != Vec2::ZERO);
        let scan = Vec2::from_angle(self.looks_round_at as f32 * 2.4);
        Some(toward.or(behind).unwrap_or(scan).extend(0.0))
    }
}

/// Where to stand so as to be near someone and out of his way. The place that it has `kept` comes first.
pub fn station_by(him: Vec3, kept: Option<Vec3>, beliefs: &Beliefs) -> Option<Vec3> {
    let (feet, at_heel) = (beliefs.feet(), beliefs.tuning.escort.at_heel);
    let is_near = |at: &Vec3| (48.0..at_heel).contains(&at.distance(him));
    let short_of_him = || floor(him.move_towards(feet, 0.5 * at_heel), him, beliefs);
    kept.into_iter()
        .chain([feet])
        .find(is_near)
        .or_else(short_of_him)
}

/// The ground at a place, if it can be walked to from beside it, or else any near that.
fn floor(at: Vec3, beside: Vec3, beliefs: &Beliefs) -> Option<Vec3> {
    let Some(mesh) = beliefs.mesh else {
        return Some(at);
    };
    let spot = mesh
        .areas
        .underfoot(at)
        .filter(|_| mesh.areas.is_open_between(beside, at));
    spot.map(|spot| spot.at)
        .or_else(|| beliefs.standing_room(beside))
}
