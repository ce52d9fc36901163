//! The mind's bids for the gaze and the trigger, once the legs have said what they need of both.

use glam::Vec3;
use racc_games::Typed;
use racc_nav::motion::{Gaze, Hand, Stride};

use super::goals::Goal;
use super::monsters::can_beat;
use super::weapons::{Shooter, WeaponIntent};
use super::{Beliefs, Mind, MindInput, Persona, looking_around};
use crate::arbiters::{
    GazeArbiter, GazePriority, LegsPriority, TriggerArbiter, TriggerIntent, TriggerPriority,
};
use crate::legs::LegsStatus;

impl Mind {
    pub fn bid_for_hands(
        &mut self,
        gaze: &mut GazeArbiter,
        trigger: &mut TriggerArbiter,
        stride: &Stride,
        input: &mut MindInput,
    ) {
        let MindInput {
            beliefs,
            persona,
            game,
            status,
            attention,
            random,
            ..
        } = input;
        let uses = self.goal_step.is_some_and(|step| step.uses);
        let hand = if uses { Hand::Use } else { stride.hand };
        let intent = self.weapon_intent(
            stride.gaze,
            hand,
            beliefs.percepts.body.on_ground,
            beliefs.now,
        );
        let monster = (self
            .monsters
            .foe(persona.skill_limits.reaction_seconds, beliefs.now))
        .filter(|(seen, _)| {
            can_beat(seen.kind, beliefs) && !matches!(stride.gaze, Gaze::Needed(_))
        });
        let intent = match (intent, monster) {
            (WeaponIntent::Fight(_), _) | (_, None) => intent,
            (_, Some((seen, seen_at))) => WeaponIntent::Monster { seen, seen_at },
        };
        let shooter = Shooter::new(beliefs, persona, game);
        self.weapons.bid(
            trigger,
            (intent, hand),
            &shooter,
            beliefs.memory,
            attention,
            random,
        );
        let hands = trigger.intent().unwrap_or_default();
        if self.goals.gives_up() {
            let typed = Some(Typed::Kill);
            trigger.bid(
                TriggerPriority::GiveUp,
                Some(TriggerIntent { typed, ..hands }),
            );
        }

        match (trigger.winner(), intent) {
            (
                Some(TriggerPriority::Ready | TriggerPriority::Charge),
                WeaponIntent::Expect { within, .. },
            ) => {
                // It does not run backwards for long, for someone who may not come.
                let is_due = within < beliefs.tuning.anticipation.looks_back
                    || trigger.winner() == Some(TriggerPriority::Charge);
                let is_behind =
                    |look: &Vec3| look.normalize_or_zero().dot(stride.velocity) < -100.0;
                gaze.bid(
                    GazePriority::Expected,
                    hands.look.filter(|look| is_due || !is_behind(look)),
                );
            }
            _ => gaze.bid(GazePriority::Weapon, hands.look),
        }
        if matches!(intent, WeaponIntent::Expect { .. }) {
            gaze.bid(GazePriority::Hit, self.reflexes.toward_hit(beliefs.now));
        }
        if !matches!(intent, WeaponIntent::Fight(_)) {
            self.bid_glances(gaze, stride, *status, beliefs, persona, game.hold_fire);
        }
    }

    fn weapon_intent(&self, gaze: Gaze, hand: Hand, on_ground: bool, now: f64) -> WeaponIntent {
        let needs_eyes = matches!(gaze, Gaze::Needed(_));
        let is_calm = needs_eyes || hand != Hand::Idle || self.goals.order().is_some();
        let withdraws = self.reflex == Some(LegsPriority::Flee)
            || self
                .goals
                .top()
                .is_some_and(|top| top.goal == Goal::Retreat);
        let soonest = if self.squad.is_alert() {
            WeaponIntent::ALERT_SECONDS
        } else {
            f32::INFINITY
        };
        match (
            self.target,
            self.fight_odds.threat,
            self.fight_odds.expectation,
        ) {
            (Some(_), ..) if needs_eyes && !on_ground => WeaponIntent::Calm,
            (Some(enemy), ..) => WeaponIntent::Fight(enemy),
            _ if is_calm => WeaponIntent::Calm,
            (_, Some(threat), _) if withdraws => WeaponIntent::Withdraw { from: threat.at },
            (.., Some(it)) => WeaponIntent::Expect {
                at: it.at,
                within: ((it.from - now).max(0.0) as f32).min(soonest),
            },
            _ if self.squad.is_alert() => WeaponIntent::Alert,
            _ => WeaponIntent::Calm,
        }
    }

    /// Where to look when there is nobody to fight.
    fn bid_glances(
        &mut self,
        gaze: &mut GazeArbiter,
        stride: &Stride,
        status: LegsStatus,
        beliefs: &Beliefs,
        persona: &Persona,
        hold_fire: bool,
    ) {
        let (percepts, mesh, now) = (beliefs.percepts, beliefs.mesh, beliefs.now);
        let (body, eyes) = (&percepts.body, percepts.body.eyes());
        let watched = self.goal_step.and_then(|step| step.watch);
        gaze.bid(GazePriority::Goal, watched.map(|point| point - eyes));
        // A charger gives only while it is faced, so nothing less than a hit turns the head.
        if self.goals.innermost() == Some(Goal::Use) {
            return gaze.bid(GazePriority::Startle, self.reflexes.toward_hit(now));
        }
        let is_busy = self.goals.order().is_some()
            || self
                .goals
                .top()
                .is_some_and(|top| top.goal == Goal::Explore);
        let is_on_guard = persona.faculties.mind && !hold_fire && !is_busy && mesh.is_some();
        gaze.bid_with(GazePriority::Startle, || {
            self.reflexes.glance(now, is_on_guard)
        });
        gaze.bid_with(GazePriority::Teammate, || {
            self.squad.glance(beliefs, persona.has_squad)
        });
        if self.goals.is_waiting(status) {
            gaze.bid_with(GazePriority::Hint, || {
                looking_around::hinted(percepts, mesh)
            });
        }
        if stride.gaze == Gaze::Free {
            let stranger = percepts.players.iter().find(|seen| !seen.friend);
            gaze.bid(
                GazePriority::Stranger,
                stranger.map(|seen| seen.exposed - eyes),
            );
        }
        // Water and ladders are got through by looking the way that one goes, and so is unknown ground.
        if is_on_guard && body.on_ground && !body.swims() {
            gaze.bid_with(GazePriority::LookAround, || {
                let course = stride.velocity.truncate().normalize_or_zero();
                self.looking_around
                    .look(course, &self.fight_odds.corners, beliefs)
            });
        }
    }
}
