//! Capture the flag: a team scores when one of it brings the enemy's flag to its own, which has to
//! be at home. A touch takes up the enemy's flag, and sends one's own home from where it was dropped.
//!
//! Every bot weighs all of this for itself. A squad adds roles, and a second way in.

use glam::Vec3;
use racc_games::player::CHEST;
use racc_games::{FlagState, GAME_TYPE};
use racc_nav::geography::PostId;

use super::Mode;
use crate::brain::goals::{Detours, Goal, GoalContext, GoalSpec, Review, Task, ambush_spot};
use crate::brain::judgement::Judgement;
use crate::brain::squad::choose_approach;
use crate::brain::{Beliefs, Reason};
use crate::percepts::{Role, Whose};

pub(super) const MODE: Mode = Mode {
    name: "capture the flag",
    is_on: |variables| variables.is_one_of(GAME_TYPE, &["ctf"]),
    has_flags: true,
    propose,
    ..Mode::DEATHMATCH
};

pub(in crate::brain) const TAKE_FLAG: GoalSpec = GoalSpec::objective("take");
pub(in crate::brain) const CARRY_FLAG: GoalSpec = GoalSpec {
    detours: Detours::Short,
    ..GoalSpec::objective("carry")
};
pub(in crate::brain) const RETURN_FLAG: GoalSpec = GoalSpec {
    name: "return",
    ..CARRY_FLAG
};
pub(in crate::brain) const CHASE_CARRIER: GoalSpec = GoalSpec::objective("pursue");
pub(in crate::brain) const ESCORT_CARRIER: GoalSpec = GoalSpec::objective("escort");
pub(in crate::brain) const DEFEND: GoalSpec = GoalSpec::objective("defend");

fn propose(review: &mut Review, context: &GoalContext, beliefs: &Beliefs) {
    if beliefs.percepts.objectives.flags.is_none() {
        return;
    }
    let play = FlagPlay { context, beliefs };
    let [own, enemy] = Whose::BOTH.map(|whose| beliefs.memory.flags[whose].state);
    let has_flag = beliefs.percepts.objectives.is_marked;
    let is_alone = beliefs.percepts.teammates == 0;
    let recovery = match own {
        FlagState::Home => None,
        FlagState::Dropped => play.return_flag(has_flag && !is_alone),
        // Unless there is nobody else to get it back, a carrier keeps out of harm's way.
        FlagState::Carried if has_flag && !is_alone => None,
        FlagState::Carried => play.chase_carrier(),
    };
    review.offer(recovery);
    review.offer(match (enemy, own) {
        (_, FlagState::Home) if has_flag => play.carry(),
        _ if has_flag && is_alone && recovery.is_some() => None,
        _ if has_flag => play.hide(),
        (FlagState::Carried, _) => play.escort(),
        _ => play.take_flag(),
    });
    if context.role == Role::Defence && own == FlagState::Home && !has_flag {
        review.offer(play.defend(review.top()));
    }
}

struct FlagPlay<'a> {
    context: &'a GoalContext<'a>,
    beliefs: &'a Beliefs<'a>,
}

impl FlagPlay<'_> {
    /// Where a flag will be in so many seconds.
    fn place(&self, whose: Whose, seconds: f32) -> Option<Vec3> {
        let Beliefs {
            memory, mesh, now, ..
        } = self.beliefs;
        memory.flags.place(whose, *mesh, now + f64::from(seconds))
    }

    fn stand(&self, whose: Whose) -> Option<Vec3> {
        self.beliefs.memory.flags[whose].stand
    }

    /// From 1 beside a place toward 0 far from it.
    fn nearness(&self, at: Vec3) -> f32 {
        1.0 / (1.0 + self.beliefs.seconds_to_place(at) / self.context.tuning.flags.near)
    }

    fn take_flag(&self) -> Option<Task> {
        let (tuning, at) = (&self.context.tuning.flags, self.place(Whose::Enemy, 0.0)?);
        let is_dropped = self.beliefs.memory.flags[Whose::Enemy].state == FlagState::Dropped;
        // One who is poorly armed first takes what lies near.
        let far_off = match self.context.role {
            Role::Attack => tuning.take_utility * self.context.fight_odds.strength.clamp(0.5, 1.0),
            Role::Defence => 0.0,
        };
        let score = far_off + tuning.grab_utility * self.nearness(at).powi(2);
        let take = Task::new(Goal::TakeFlag, at, Reason::EnemyFlagIsThere).scoring(score);
        Some(match is_dropped {
            true => take,
            false => choose_approach(take, self.context, self.beliefs),
        })
    }

    fn carry(&self) -> Option<Task> {
        let carry = Task::new(
            Goal::CarryFlag,
            self.stand(Whose::Own)?,
            Reason::BringsFlagHome,
        );
        Some(carry.scoring(self.context.tuning.flags.carry_utility))
    }

    /// Near enough to its own flag's stand to score as soon as that is back.
    fn hide(&self) -> Option<Task> {
        let (tuning, judgement) = (&self.context.tuning.flags, self.beliefs.judgement()?);
        let geography = judgement.geography;
        let home = judgement.mesh.post_at(self.stand(Whose::Own)?)?;
        let exposure = |post: PostId| {
            let (place, stats) = (geography.post(post), judgement.place_stats);
            f32::from(place.exposure) / 20.0
                + 2.0 * place.traffic
                + 3.0 * f32::from(geography.sees(post, home) || stats.is_spawn(post))
                + 0.3 * geography.seconds(post, home)
        };
        let spot = near(home, tuning.hides_within, &judgement)
            .min_by(|&a, &b| exposure(a).total_cmp(&exposure(b)))?;
        let way_in = geography.route(spot, home).take(2).last();
        let at = judgement.at(spot);
        let score = match self.beliefs.seconds_to_place(at) > tuning.hides_within {
            true => tuning.carry_utility,
            false => tuning.hide_utility,
        };
        Some(Task {
            watch: way_in.map(|step| judgement.at(step.to) + CHEST),
            ..Task::new(Goal::CarryFlag, at, Reason::BothFlagsAreOut).scoring(score)
        })
    }

    fn return_flag(&self, only_if_near: bool) -> Option<Task> {
        let (tuning, at) = (&self.context.tuning.flags, self.place(Whose::Own, 0.0)?);
        let far_off = if only_if_near {
            0.0
        } else {
            tuning.return_utility
        };
        let score = far_off + tuning.grab_utility * self.nearness(at);
        Some(Task::new(Goal::ReturnFlag, at, Reason::OwnFlagLiesThere).scoring(score))
    }

    /// It heads him off where it can. If he is home already, it looks for him round his base.
    fn chase_carrier(&self) -> Option<Task> {
        let (tuning, beliefs) = (&self.context.tuning.flags, self.beliefs);
        let mut ahead = [0.5, 2.0, 4.0, 7.0, 11.0]
            .into_iter()
            .filter_map(|seconds| {
                (self.place(Whose::Own, seconds))
                    .filter(|&at| beliefs.seconds_to_place(at) < seconds + 1.0)
            });
        let at = ahead.next().or_else(|| self.stand(Whose::Enemy))?;
        let is_lost = beliefs.memory.flags[Whose::Own]
            .trace
            .is_none_or(|it| beliefs.now > it.1 + 3.0);
        let search = || {
            let judgement = beliefs.judgement()?;
            let base = judgement.mesh.post_at(self.stand(Whose::Enemy)?)?;
            let unvisited = |post: PostId| {
                judgement
                    .place_stats
                    .seconds_since_visit(post, beliefs.now)
                    .min(30.0)
                    - 3.0 * judgement.seconds(post)
            };
            let has_come = judgement.mesh.post_at(at) == Some(base)
                && judgement.seconds(base) < 2.0 * tuning.hides_within;
            near(base, tuning.hides_within, &judgement)
                .filter(|&post| has_come && !judgement.geography.sees(judgement.here, post))
                .max_by(|&a, &b| unvisited(a).total_cmp(&unvisited(b)))
                .map(|post| judgement.at(post))
        };
        let at = is_lost.then(search).flatten().unwrap_or(at);
        // In a duel with him it is where it should be.
        let score = match self
            .context
            .target
            .is_some_and(|enemy| enemy.last.is_marked)
        {
            true => tuning.chase_in_sight_utility,
            false => tuning.chase_utility * (1.0 + self.nearness(at)),
        };
        let at = beliefs.standing_room(at)?;
        Some(Task::new(Goal::ChaseCarrier, at, Reason::HeadsOffCarrier).scoring(score))
    }

    fn escort(&self) -> Option<Task> {
        let (tuning, beliefs) = (&self.context.tuning.flags, self.beliefs);
        let apart = beliefs.seconds_to_place(self.place(Whose::Enemy, 0.0)?);
        let at = beliefs.standing_room(self.place(Whose::Enemy, 0.5 * apart.min(20.0))?)?;
        let score = tuning.escort_utility * (0.5 + self.nearness(at));
        Some(Task {
            // The pursuit comes from their base.
            watch: (beliefs.mesh.zip(self.stand(Whose::Enemy)))
                .and_then(|(mesh, base)| mesh.along(at, base, 1.5))
                .map(|behind| behind + CHEST),
            ..Task::new(Goal::EscortCarrier, at, Reason::TeammateHasFlag).scoring(score)
        })
    }

    /// From a place that sees the flag and is hidden from the way in. It may stray for a pickup or a
    /// fight, but the farther it is, the more it is drawn back.
    fn defend(&self, top: Option<&Task>) -> Option<Task> {
        let (tuning, judgement) = (&self.context.tuning.flags, self.beliefs.judgement()?);
        let (mesh, stand) = (judgement.mesh, self.stand(Whose::Own)?);
        let way_in = |seconds| mesh.along(stand, self.stand(Whose::Enemy)?, seconds);
        let spot = || {
            let (home, outside) = (mesh.post_at(stand)?, mesh.post_at(way_in(4.0)?)?);
            let within = judgement.seconds(home) + 2.0;
            Some(ambush_spot(home, outside, within, tuning.defends_from, &judgement)?.0)
        };
        let held = top.filter(|top| top.goal == Goal::Defend).map(|top| top.at);
        let at = held
            .or_else(spot)
            .or_else(|| self.beliefs.standing_room(stand))?;
        let score = tuning.defend_utility * self.context.fight_odds.strength.min(1.0)
            / self.nearness(stand).max(0.25);
        let watch = way_in(1.0)
            .filter(|&it| judgement.in_sight(at, it))
            .unwrap_or(stand);
        Some(
            Task::new(Goal::Defend, at, Reason::GuardsFlag)
                .watching(watch + CHEST)
                .scoring(score),
        )
    }
}

/// The places to stand from which a post is within so many seconds.
fn near<'a>(
    post: PostId,
    seconds: f32,
    judgement: &'a Judgement,
) -> impl Iterator<Item = PostId> + 'a {
    let geography = judgement.geography;
    (geography.ids())
        .filter(move |&it| geography.seconds(it, post) < seconds && judgement.can_stand(it))
}
