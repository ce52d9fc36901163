//! Decides what a bot wants: where its legs should go, where to look, and when to fire.

mod anticipation;
mod cover;
mod fleeing;
mod footwork;
mod goals;
mod judgement;
mod looking_around;
mod needs;
mod odds;
mod panic;
mod pickup_scores;
mod reflexes;
mod squad;
mod stuck;
mod weapons;
mod why;

use std::fmt;

use glam::Vec3;
use racc_games::{Keys, Physics, Rules, Slot, Typed, WeaponTable};
use racc_nav::mesh::Mesh;
use racc_nav::motion::{Gaze, Hand, Stride};
use racc_nav::routes::Traveller;
use rand_pcg::Pcg32;

use crate::legs::LegsStatus;
use crate::memory::{Enemy, Memory};
use crate::percepts::{Attention, Percepts};
use crate::profile::{Faculties, Personality, SkillLimits};
use goals::{Goal, GoalContext, GoalStep, Goals, Task};
pub use squad::Utterance;
pub use weapons::KnownWeapons;
use weapons::{WeaponHandling, WeaponIntent};

/// The aim stays on a corner for this long after an enemy has gone round it.
const LINGER: f64 = 0.4;
/// Seconds between two reviews of its goals when nothing happens, for each second of its reaction
/// time, and at the least.
const DELIBERATION: f32 = 2.7;
const BETWEEN_REVIEWS: f64 = 0.1;

/// Everything that the mind goes by during one command.
pub struct Situation<'a> {
    pub percepts: &'a Percepts,
    pub memory: &'a mut Memory,
    pub attention: &'a mut Attention,
    /// `None` while the bot moves by instinct.
    pub mesh: Option<&'a Mesh>,
    /// How the legs got on in the last command.
    pub status: LegsStatus,
    pub hold_fire: bool,
    pub rules: Rules,
    pub slot: Slot,
    pub name: &'a str,
    pub faculties: Faculties,
    pub personality: Personality,
    pub weapon_table: &'a WeaponTable,
    pub known_weapons: &'a KnownWeapons,

    pub physics: &'a Physics,
    pub skill_limits: SkillLimits,
    /// How far the view trails a moving target, in seconds.
    pub mouse_lag: f32,
    pub random: &'a mut Pcg32,
    pub now: f64,
    /// Since it last decided.
    pub seconds: f32,
}

/// What the mind asks of the legs.
#[derive(Clone, Copy, Debug)]
pub enum MoveIntent {
    Go(Vec3, Traveller),
    /// Footwork in a fight, or a step out of harm's way.
    Step(Stride),
    /// Wherever sight leads.
    Wander,
}

impl fmt::Display for MoveIntent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            MoveIntent::Go(to, _) => write!(out, "for {to:.0}"),
            MoveIntent::Step(_) => write!(out, "stepping"),
            MoveIntent::Wander => write!(out, "wandering"),
        }
    }
}

/// What the mind asks of the hands.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandIntent {
    /// The direction to turn to.
    pub look: Option<Vec3>,
    pub keys: Keys,
    pub typed: Option<Typed>,
}

#[derive(Default)]
pub struct Mind {
    target: Option<Enemy>,
    fight_odds: odds::Odds,
    goals: Goals,
    squad: squad::Squad,
    duty: Option<Task>,
    reviewed_at: f64,
    /// Something has happened that may change what is best.
    is_stale: bool,
    /// The distance that its weapon likes.
    range: f32,
    /// It cannot shoot until it has reloaded.
    is_unready: bool,
    /// What the goals have asked for, unless an urge has overruled them.
    conduct: Option<GoalStep>,
    footwork: footwork::Footwork,
    watch: looking_around::LookingAround,
    arms: WeaponHandling,
    reflexes: reflexes::Reflexes,
    panic: panic::Panic,
    flight: fleeing::Fleeing,
    /// Seconds spent in fights on this map.
    fought: f32,
    /// What has taken the legs from the goals.
    urge: Option<&'static str>,
}

impl Mind {
    /// Drop everything, go to a place and wait there. `None` lets the bot play again.
    pub fn obey(&mut self, order: Option<Vec3>) {
        self.goals.obey(order);
    }

    pub fn die(&mut self, at: Vec3) {
        self.goals.die(at);
        self.urge = None;
    }

    /// Orders and experience outlast a death, and nothing else does.
    pub fn start_life(&mut self, at: Vec3) {
        *self = Mind {
            goals: Goals::spawned(self.goals.order(), at),
            fought: self.fought,
            arms: std::mem::take(&mut self.arms),
            squad: std::mem::take(&mut self.squad),
            ..Mind::default()
        };
        self.arms.start_life();
        self.squad.start_life();
    }

    /// Posts and places mean nothing on the next mesh.
    pub fn leave_mesh(&mut self) {
        (self.fight_odds, self.squad, self.duty) = Default::default();
        self.goals = Goals::spawned(self.goals.order(), Vec3::ZERO);
    }

    pub fn panic(&self) -> f32 {
        self.panic.factor()
    }

    /// What it is doing, in a word.
    pub fn goal(&self) -> &'static str {
        let top = self.goals.top().map(|top| top.goal);
        self.urge.unwrap_or(top.unwrap_or(Goal::Wander).name())
    }

    /// From 0 on joining to 1 when it has warmed up.
    pub fn experience(&self) -> f32 {
        const WARMED_UP: f32 = 30.0;
        (self.fought / WARMED_UP).min(1.0)
    }

    /// From 0 to 1. Panic takes it away, and so does an enemy who seems fitter or better armed.
    pub fn confidence(&self, situation: &Situation) -> f32 {
        let odds = self
            .target
            .and(self.fight_odds.threat)
            .map_or(1.0, |threat| threat.odds.min(1.0));
        (0.5 + 0.5 * odds - self.panic.factor() / situation.skill_limits.nerve).clamp(0.0, 1.0)
    }

    /// Whether it would decide as it just has, so long as nothing happens before its next look.
    fn is_settled(&self) -> bool {
        self.urge.is_none()
            && !self.is_stale
            && self.panic.broke_at().is_none()
            && !self.arms.wants_still()
    }

    /// Whether it would also leave its eyes and hands as they are.
    pub fn is_at_ease(&self, now: f64) -> bool {
        self.is_settled()
            && self.target.is_none()
            && self.reflexes.are_at_rest(now)
            && self.arms.are_at_rest(now)
    }

    /// What it says to its teammates in this command.
    pub fn utterance(&mut self, now: f64) -> Option<Utterance> {
        self.squad.talk.next(now)
    }

    /// Brings the known weapons up to date, which the [`Situation`] then only reads.
    pub fn read_inventory(
        &mut self,
        known_weapons: &mut KnownWeapons,
        weapon_table: &WeaponTable,
        percepts: &Percepts,
        now: f64,
    ) {
        self.arms
            .read_inventory(known_weapons, weapon_table, percepts, now);
    }

    /// The one arbiter of the legs.
    pub fn decide(&mut self, situation: &mut Situation) -> MoveIntent {
        self.take_in(situation);
        // In a duel the feet change course only with a look.
        if let Some(conduct) = self.conduct
            && matches!(conduct.errand, MoveIntent::Step(_))
            && self.target.is_some()
            && situation.mesh.is_some()
            && !situation.percepts.looked
            && self.is_settled()
            && self.arms.keep_clear(situation.now).is_none()
            && self
                .goals
                .stack()
                .last()
                .is_some_and(|task| task.goal == Goal::Attack)
        {
            return conduct.errand;
        }
        let conduct = self.deliberate(situation);
        let urge = self
            .urge_of(situation)
            .filter(|_| self.goals.order().is_none());
        urge.inspect(|_| self.goals.overrule());
        (self.urge, self.conduct) = (urge.map(|urge| urge.0), urge.is_none().then_some(conduct));
        match urge.map_or(conduct.errand, |urge| urge.1) {
            MoveIntent::Go(to, traveller) => MoveIntent::Go(
                to,
                Traveller {
                    hands_busy: self.arms.is_busy(situation),
                    ..traveller
                },
            ),
            errand => errand,
        }
    }

    /// The duties that go on under any goal.
    fn take_in(&mut self, situation: &mut Situation) {
        let (percepts, now) = (situation.percepts, situation.now);
        self.panic.update(
            percepts,
            situation.skill_limits.nerve,
            now,
            situation.seconds,
        );
        self.reflexes.take_in(situation);
        self.fight_odds.scan(situation);
        let foremost = situation.memory.enemies.foremost;
        let target = foremost.filter(|enemy| {
            !situation.hold_fire && enemy.last.in_the_clear && now - enemy.last_seen < LINGER
        });
        let is_news = |lead: &crate::memory::Lead| lead.when > self.reviewed_at;
        let may_wait = now < self.reviewed_at + 2.0 * BETWEEN_REVIEWS;
        self.is_stale |= target.map(|it| it.last.who) != self.target.map(|it| it.last.who)
            || percepts.hurt_from.is_some() && (target.is_none() || !may_wait)
            || percepts.remark.is_some()
            || !may_wait
                && self.fight_odds.threat.is_none()
                && situation.memory.leads.iter().any(is_news);
        self.target = target;
        self.fought += target.map_or(0.0, |_| situation.seconds);
        self.squad.listen(&self.fight_odds, situation);
        if situation.has_squad() {
            let own = self.arms.keep_clear(now).map(|blast| blast.0);
            self.squad
                .talk
                .remark(own.or(self.reflexes.explosive_in_view(percepts)), situation);
        }
    }

    fn deliberate(&mut self, situation: &mut Situation) -> GoalStep {
        let since = situation.now - self.reviewed_at;
        let is_wanted = self.is_stale || self.goals.top().is_none();
        let reviews = since
            >= if is_wanted {
                BETWEEN_REVIEWS
            } else {
                (DELIBERATION * situation.skill_limits.reaction_seconds).into()
            };
        let target = self.target.as_ref();
        let footwork = self.footwork.step(
            target.filter(|_| situation.faculties.mind),
            &self.arms,
            situation,
        );
        let is_unready = self.arms.is_unready(situation);
        self.is_unready = is_unready;
        if reviews {
            (self.reviewed_at, self.is_stale) = (situation.now, false);
            let lies_in_wait = self
                .goals
                .stack()
                .last()
                .is_some_and(|task| task.goal == Goal::Wait);
            self.fight_odds.update(target, lies_in_wait, situation);
            if self.fight_odds.threat.is_some() || self.range == 0.0 {
                self.range = self
                    .arms
                    .best_range(situation, 400.0)
                    .unwrap_or(0.0)
                    .max(160.0);
            }
            self.duty = self.squad.duty(&self.fight_odds, situation);
            if situation.has_squad() {
                self.squad.talk.report(
                    &self.fight_odds,
                    target,
                    self.goals.top(),
                    is_unready,
                    situation,
                );
            }
        }
        let context = GoalContext {
            fight_odds: &self.fight_odds,
            target,
            footwork,
            is_unready,
            range: self.range,
            duty: self.duty.filter(|duty| situation.now <= duty.until),
            whim: self.goals.whim(),
        };
        let has_ended = self.goals.prune(&context, situation);
        if reviews || has_ended {
            self.goals.review(&context, situation);
        }
        self.goals.pursue(&context, situation)
    }

    /// What the body does whatever the goals are.
    fn urge_of(&mut self, situation: &mut Situation) -> Option<(&'static str, MoveIntent)> {
        let now = situation.now;
        let scatter = self.reflexes.scatter(self.arms.keep_clear(now), situation);
        let dodge = self.reflexes.dodge(situation);
        let still = self.arms.wants_still().then(Stride::default);
        let steps = [("scatter", scatter), ("dodge", dodge), ("plant", still)];
        let step = steps
            .into_iter()
            .find_map(|(name, stride)| Some((name, MoveIntent::Step(stride?))));
        let flees = self
            .panic
            .broke_at()
            .is_some_and(|since| now - since >= situation.skill_limits.reaction_seconds.into());
        if !flees {
            self.flight = Default::default();
        }
        step.or_else(|| {
            Some((
                "flee",
                flees.then(|| self.flight.run(&self.fight_odds, situation))??,
            ))
        })
    }

    /// What becomes of the legs' step along a route.
    pub fn embellish(&mut self, stride: Stride, situation: &mut Situation) -> Stride {
        let is_free = situation.faculties.mind
            && situation.skill_limits.dodges
            && self.goals.order().is_none();
        match self.target.filter(|_| is_free) {
            Some(enemy) => self.footwork.swerve(stride, enemy.last.feet, situation),
            None => stride,
        }
    }

    /// The one arbiter of the gaze and the trigger, given what the legs ask of them.
    pub fn handle(&mut self, stride: &Stride, situation: &mut Situation) -> HandIntent {
        let conduct = self.conduct;
        let uses = conduct.is_some_and(|conduct| conduct.uses);
        let intent = self.intent(stride, uses, situation);
        let mut work = self.arms.handle(
            intent,
            if uses { Hand::Use } else { stride.hand },
            situation,
        );
        if !matches!(intent, WeaponIntent::Fight(_)) {
            work.look = match (intent, self.reflexes.wince(situation.now)) {
                (WeaponIntent::Expect { .. }, Some(wince)) => Some(wince),
                _ => work.look.or_else(|| self.gaze(stride, conduct, situation)),
            };
        }
        work.look = work.look.or(match stride.gaze {
            Gaze::Needed(direction) | Gaze::Ahead(direction) => Some(direction),
            Gaze::Free => None,
        });
        if self.goals.despairs() {
            work.typed = Some(Typed::Kill);
        }
        work
    }

    fn intent(&self, stride: &Stride, uses: bool, situation: &Situation) -> WeaponIntent {
        let needs_eyes = matches!(stride.gaze, Gaze::Needed(_));
        let is_calm =
            uses || needs_eyes || stride.hand != Hand::Idle || self.goals.order().is_some();
        let withdraws = self.urge == Some("flee")
            || self
                .goals
                .top()
                .is_some_and(|top| top.goal == Goal::Retreat);
        match (
            self.target,
            self.fight_odds.threat,
            self.fight_odds.expectation,
        ) {
            (Some(_), ..) if needs_eyes && !situation.percepts.body.on_ground => WeaponIntent::Calm,
            (Some(enemy), ..) => WeaponIntent::Fight(enemy),
            _ if is_calm => WeaponIntent::Calm,
            (_, Some(threat), _) if withdraws => WeaponIntent::Withdraw { from: threat.at },
            (.., Some(it)) => WeaponIntent::Expect {
                at: it.at,
                within: (it.from - situation.now).max(0.0) as f32,
            },
            _ => WeaponIntent::Calm,
        }
    }

    /// Where to look when the weapons have no use for the eyes.
    fn gaze(
        &mut self,
        stride: &Stride,
        conduct: Option<GoalStep>,
        situation: &mut Situation,
    ) -> Option<Vec3> {
        let (percepts, eyes) = (situation.percepts, situation.percepts.body.eyes());
        let watched = conduct
            .and_then(|conduct| conduct.watch)
            .map(|point| point - eyes);
        let is_at_charger = self
            .goals
            .stack()
            .last()
            .is_some_and(|task| task.goal == Goal::Use);
        match stride.gaze {
            Gaze::Needed(direction) => return Some(direction),
            _ if is_at_charger => return self.reflexes.wince(situation.now).or(watched),
            _ => {}
        }
        let stranger = percepts
            .players
            .iter()
            .find(|seen| !seen.friend && stride.gaze == Gaze::Free);
        // Water and ladders are got through by looking the way that one goes, and so is unknown ground.
        let is_free = percepts.body.on_ground && !percepts.body.swims() && situation.mesh.is_some();
        let is_busy = self.goals.order().is_some()
            || self
                .goals
                .top()
                .is_some_and(|top| top.goal == Goal::Explore);
        let is_on_guard = situation.faculties.mind
            && !situation.hold_fire
            && !is_busy
            && situation.mesh.is_some();
        let startled = self.reflexes.glance(situation.now, is_on_guard);
        let told = startled
            .or_else(|| self.squad.glance(situation))
            .or_else(|| {
                self.goals
                    .is_waiting(situation)
                    .then(|| looking_around::hinted(situation))?
            })
            .or(watched);
        told.or(stranger.map(|seen| seen.exposed - eyes))
            .or_else(|| {
                let course = stride.velocity.truncate().normalize_or_zero();
                (is_free && is_on_guard)
                    .then(|| self.watch.look(course, &self.fight_odds.corners, situation))?
            })
    }
}

impl Situation<'_> {
    /// Whether it has teammates, and plays with them.
    fn has_squad(&self) -> bool {
        self.faculties.squad && self.percepts.teammates != 0
    }
}
