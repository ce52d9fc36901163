//! The mind's bids for the legs: it takes in what is new, reviews its goals, and heeds its reflexes.

use racc_nav::motion::Stride;
use racc_nav::routes::Traveller;

use super::goals::{Goal, GoalContext, GoalStep, Task};
use super::weapons::Shooter;
use super::{Beliefs, GameFacts, Mind, MindInput, Persona, Reason, reflexes};
use crate::arbiters::{LegsArbiter, LegsPriority, MoveIntent};
use crate::memory::Lead;
use crate::percepts::{Call, CallTopic};

/// Seconds between two reviews of its goals when nothing happens, for each second of its reaction
/// time, and at the least.
const DELIBERATION: f32 = 2.7;
const BETWEEN_REVIEWS: f64 = 0.1;

impl Mind {
    pub fn bid_for_legs(&mut self, legs: &mut LegsArbiter, input: &mut MindInput) {
        self.take_in(input);
        if let Some(step) = self.unchanged_footwork(&input.beliefs) {
            return legs.bid(LegsPriority::Goal, Some(step));
        }
        let goal_step = self.pursue_goals(input);
        self.bid_reflexes(legs, input);
        let priority = match self.goals.order() {
            Some(_) => LegsPriority::Order,
            None => LegsPriority::Goal,
        };
        legs.bid(
            priority,
            Some(self.with_hands(goal_step.movement, input.beliefs.now)),
        );

        self.reflex = legs
            .winner()
            .filter(|winner| winner.reflex_name().is_some());
        self.goal_step = self.reflex.is_none().then_some(goal_step);
        if self.reflex.is_some() {
            self.goals.overrule();
        }
    }

    /// What becomes of the legs' step along a route while an enemy is in view.
    pub fn swerve(&mut self, stride: Stride, input: &mut MindInput) -> Stride {
        let MindInput {
            beliefs,
            persona,
            random,
            ..
        } = input;
        let is_free =
            persona.faculties.mind && persona.skill_limits.dodges && self.goals.order().is_none();
        match self.target.filter(|_| is_free) {
            Some(enemy) => self
                .footwork
                .swerve(stride, enemy.last.feet, beliefs, persona, random),
            None => stride,
        }
    }

    /// The duties that go on under any goal.
    fn take_in(&mut self, input: &mut MindInput) {
        let MindInput {
            beliefs,
            persona,
            game,
            seconds,
            attention,
            ..
        } = input;
        let (percepts, now) = (beliefs.percepts, beliefs.now);
        self.panic
            .update(percepts, persona.skill_limits.nerve, now, *seconds);
        self.reflexes.take_in(beliefs, persona);
        self.monsters.take_in(beliefs);
        self.fight_odds
            .scan(percepts, persona.faculties, now, attention);
        let foremost = beliefs.memory.enemies.foremost;
        let target = foremost.filter(|enemy| {
            !game.hold_fire
                && enemy.last.in_the_clear
                && now - enemy.last_seen < beliefs.tuning.targets.linger
        });
        let is_news = |lead: &Lead| lead.when > self.reviewed_at;
        let is_call = |call: &(_, Call)| {
            matches!(
                call.1.topic,
                CallTopic::Enemy { .. } | CallTopic::HitFrom | CallTopic::CoverMe
            )
        };
        let signs = &percepts.objectives;
        let objectives = (
            signs.is_marked,
            signs.flags.map(|flags| flags.map(|it| it.state)),
        );
        let may_wait = now < self.reviewed_at + 2.0 * BETWEEN_REVIEWS;
        self.is_stale |= target.map(|it| it.last.who) != self.target.map(|it| it.last.who)
            || percepts.hurt_from.is_some() && (target.is_none() || !may_wait)
            || percepts.remark.is_some()
            || target.is_none() && percepts.calls.iter().any(is_call)
            || !self.monsters.is_at_rest()
            || std::mem::replace(&mut self.objectives, objectives) != objectives
            || !may_wait
                && self.fight_odds.threat.is_none()
                && beliefs.memory.leads.iter().any(is_news);
        self.target = target;
        self.fought += target.map_or(0.0, |_| *seconds);
        self.squad.listen(&self.fight_odds, beliefs, persona, game);
        if persona.has_squad {
            let own = self.weapons.keep_clear(now).map(|blast| blast.0);
            let blast = own.or(self.reflexes.explosive_in_view(percepts));
            self.squad
                .talk
                .remark(blast, beliefs, persona.personality, game.weapon_table);
        }
    }

    /// In a duel the feet change course only with a look.
    fn unchanged_footwork(&self, beliefs: &Beliefs) -> Option<MoveIntent> {
        let movement = self.goal_step.as_ref()?.movement;
        let holds = matches!(movement, MoveIntent::Step(_))
            && self.target.is_some()
            && beliefs.mesh.is_some()
            && !beliefs.percepts.looked
            && self.is_settled()
            && self.weapons.keep_clear(beliefs.now).is_none()
            && self.goals.innermost() == Some(Goal::Attack);
        holds.then_some(movement)
    }

    fn pursue_goals(&mut self, input: &mut MindInput) -> GoalStep {
        let now = input.beliefs.now;
        let pause = match self.is_stale || self.goals.top().is_none() {
            true => BETWEEN_REVIEWS,
            false => (DELIBERATION * input.persona.skill_limits.reaction_seconds).into(),
        };
        let reviews = now - self.reviewed_at >= pause;
        let MindInput {
            beliefs,
            persona,
            game,
            attention,
            random,
            ..
        } = input;
        let target = self.target.as_ref().filter(|_| persona.faculties.mind);
        let shooter = Shooter::new(beliefs, persona, game);
        let footwork =
            self.footwork
                .step(target, &self.weapons, beliefs, &shooter, attention, random);
        let hides_to_charge = game.mode.death_is_final
            && persona.faculties.cover
            && self.weapons.charge_wait(&shooter) > beliefs.tuning.cover.hides_to_charge;
        let reloads = self.weapons.is_unready(&shooter);
        self.is_unready = hides_to_charge || reloads;
        if reviews {
            self.take_stock(reloads, beliefs, persona, game);
        }
        let context = GoalContext {
            persona,
            game,
            tuning: beliefs.tuning,
            status: input.status,
            seconds: input.seconds,
            fight_odds: &self.fight_odds,
            target: self.target.as_ref(),
            footwork,
            is_unready: self.is_unready,
            range: self.range,
            order: self.goals.order(),
            duty: self.duty.filter(|duty| now <= duty.until),
            role: self.squad.role(),
            monster: (self
                .monsters
                .foe(persona.skill_limits.reaction_seconds, now))
            .map(|foe| foe.0),
            jitter: self.goals.jitter(),
        };
        let has_ended = self.goals.prune(&context, beliefs);
        if reviews || has_ended {
            self.goals.review(&context, beliefs, random);
        }
        self.goals.pursue(&context, beliefs, attention)
    }

    /// Works out anew what the goals are weighed against. Only a bot that `reloads` calls for cover: a
    /// charge is over before anybody could give it.
    fn take_stock(
        &mut self,
        reloads: bool,
        beliefs: &mut Beliefs,
        persona: &Persona,
        game: &GameFacts,
    ) {
        (self.reviewed_at, self.is_stale) = (beliefs.now, false);
        let is_at_post =
            |top: &Task| top.goal == Goal::Cooperate && beliefs.is_within(64.0, top.at);
        let lies_in_wait =
            self.goals.innermost() == Some(Goal::Wait) || self.goals.top().is_some_and(is_at_post);
        let target = self.target.as_ref();
        self.fight_odds
            .update(target, lies_in_wait, beliefs, persona, game);
        if self.fight_odds.threat.is_some() || self.range == 0.0 {
            let best = self
                .weapons
                .best_range(&Shooter::new(beliefs, persona, game), 400.0);
            self.range = best.unwrap_or(0.0).max(160.0);
        }
        let in_squad =
            (self.squad).duty(&self.fight_odds, target.is_some(), beliefs, persona, game);
        self.duty = match persona.assignment {
            Some(assignment) => assignment.duty(self.duty.map(|it| it.at), beliefs),
            None => in_squad,
        };
        // With a part to play, it does not go off to hunt alone.
        if self.squad.is_in_group() {
            self.fight_odds.restlessness = beliefs.tuning.group.restlessness;
        } else if self.duty.is_some() {
            self.fight_odds.restlessness = 1.0;
        }
        if persona.has_squad {
            self.squad.tell_plan(self.goals.top(), beliefs);
            let talk = &mut self.squad.talk;
            talk.report(
                &self.fight_odds,
                target,
                reloads,
                beliefs,
                game.weapon_table,
            );
            talk.claim(self.goals.top(), beliefs, persona, game);
        }
    }

    /// What the body does whatever the goals are.
    fn bid_reflexes(&mut self, legs: &mut LegsArbiter, input: &mut MindInput) {
        let MindInput {
            beliefs,
            persona,
            game,
            status,
            attention,
            ..
        } = input;
        let (skill_limits, now) = (persona.skill_limits, beliefs.now);
        let scatter = self.reflexes.scatter(
            self.weapons.keep_clear(now),
            beliefs,
            skill_limits,
            attention,
        );
        let dodge = self.reflexes.dodge(beliefs, skill_limits, attention);
        let plant = self.weapons.wants_still().then(Stride::default);
        legs.bid(LegsPriority::Scatter, scatter.map(MoveIntent::Step));
        legs.bid(LegsPriority::Dodge, dodge.map(MoveIntent::Step));
        legs.bid(LegsPriority::Plant, plant.map(MoveIntent::Step));
        legs.bid_with(LegsPriority::Escape, || {
            let enemy = self
                .target
                .filter(|it| it.in_view && skill_limits.gauss_jumps)?;
            let shooter = Shooter::new(beliefs, persona, game);
            let threat =
                (self.fight_odds.threat).filter(|_| self.weapons.is_about_to_kick(&shooter))?;
            reflexes::escape(enemy.last.feet, threat.odds, beliefs).map(MoveIntent::Step)
        });
        let has_sunk_in = |since| now - since >= f64::from(skill_limits.reaction_seconds);
        // A carrier is on the run as it is, and knows where to.
        let carries = self
            .goals
            .top()
            .is_some_and(|top| top.why == Reason::BringsFlagHome);
        if self.panic.broke_at().is_some_and(has_sunk_in) && !carries {
            legs.bid_with(LegsPriority::Flee, || {
                let run =
                    self.fleeing
                        .run(&self.fight_odds, *status, beliefs, persona, game.physics)?;
                Some(self.with_hands(run, now))
            });
        } else {
            self.fleeing = Default::default();
        }
    }

    /// Tells the legs whether a hand is free for a switch on the way.
    fn with_hands(&self, movement: MoveIntent, now: f64) -> MoveIntent {
        let MoveIntent::Go(to, traveller) = movement else {
            return movement;
        };
        let hands_busy = self.weapons.is_busy(now);
        MoveIntent::Go(
            to,
            Traveller {
                hands_busy,
                ..traveller
            },
        )
    }
}
