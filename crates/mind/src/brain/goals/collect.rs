//! Collect: go after what is needed, be there when it comes back, and take what is wanted in passing.

use arrayvec::ArrayVec;
use racc_base::geometry::heading;
use racc_games::player::DOSE;
use racc_games::{ItemKind, Physics};

use super::{Detours, Goal, GoalContext, GoalSpec, Next, Task, When, travel};
use crate::brain::Reason;
use crate::brain::pickup_scores::{PickupScore, PickupValues, score_pickups};
use crate::brain::squad::is_left_to_a_mate;
use crate::brain::{Beliefs, GameFacts, Persona};
use crate::memory::{Memory, PickupBelief};
use crate::percepts::Percepts;
use crate::profile::Leaning;

pub(super) const COLLECT: GoalSpec = GoalSpec {
    considered: When::Free,
    propose: |review, context, beliefs| {
        let top = review.top();
        let tasks = propose(&mut review.state.shortlist, top, context, beliefs);
        review.offer(tasks);
    },
    is_over: |progress, context, beliefs| {
        let is_main = progress.top.is_some_and(|top| top.at == progress.task.at);
        let patience = if is_main {
            beliefs.tuning.collect.patience
        } else {
            0.0
        };
        is_over(
            progress.task,
            progress.has_arrived,
            patience,
            context.order.is_some(),
            beliefs,
        )
    },
    step: |progress, _, context, beliefs| step(progress.task, context, beliefs),
    // It is no longer wanted, or is left to a teammate.
    lapses: |context, beliefs| context.footwork.is_none() && beliefs.mesh.is_some(),
    keeps_detour: true,
    uses_cover: true,
    ..GoalSpec::named("collect")
};

/// Seconds between two times that it goes over every pickup, in a duel and otherwise.
const BETWEEN_FULL_SEARCHES: [f64; 2] = [0.6, 1.5];
const MOST_LIKELY: usize = 5;

/// What the bot itself could go and get within so many seconds. See [`score_pickups`] for `choice`.
fn reachable_pickups<'a>(
    beliefs: &'a Beliefs,
    persona: &'a Persona,
    game: &'a GameFacts,
    values: &'a PickupValues,
    choice: (impl Iterator<Item = usize>, f32),
    within: f32,
) -> impl Iterator<Item = PickupScore<'a>> {
    let (feet, now, equipment) = (
        beliefs.feet(),
        beliefs.now,
        beliefs.equipment(persona.skill_limits),
    );
    let judgement = beliefs.judgement();
    let seconds_to = move |belief: &PickupBelief| {
        // Without a mesh, only what is in sight on this floor can be walked to.
        let in_sight = || {
            belief.last_seen.is_some_and(|seen| now - seen < 1.5)
                && (belief.at.z - feet.z).abs() < 48.0
        };
        let is_possible = belief
            .equipment
            .is_some_and(|needs| equipment.contains(needs))
            && belief.shunned_until <= now
            && (beliefs.mesh.is_some() || in_sight());
        let seconds = is_possible.then(|| match judgement.zip(belief.post) {
            Some((judgement, post)) => judgement.seconds_to(belief.at, post),
            None => beliefs.seconds_to(belief.at, None),
        });
        seconds.filter(|&seconds| {
            seconds < within
                && belief.back_at < now + f64::from(seconds) + beliefs.tuning.collect.patience
        })
    };
    score_pickups(
        beliefs,
        persona,
        game,
        choice,
        (beliefs.own_needs(), values),
        now,
        seconds_to,
    )
    .filter(|pickup| !is_left_to_a_mate(pickup, beliefs, persona.has_squad))
}

/// Whether it would set out for a pickup at its price in health. It never waits on harmful ground.
fn can_afford(belief: &PickupBelief, percepts: &Percepts, now: f64) -> bool {
    /// The mesh's price is the least that it can cost, and a bot is not that exact.
    const MARGIN: f32 = 1.3;
    const RESERVE: f32 = 20.0;
    let is_worse_than_useless = belief.item_kind == ItemKind::Health && belief.damage >= DOSE;
    belief.damage == 0.0
        || MARGIN * belief.damage + RESERVE < percepts.health
            && belief.back_at <= now
            && !is_worse_than_useless
}

/// The indices of the pickups that could be within so many seconds.
fn around(
    percepts: &Percepts,
    memory: &Memory,
    physics: &Physics,
    seconds: f32,
) -> impl Iterator<Item = usize> {
    let stock = memory.pickups.stock();
    stock.near(percepts.body.feet, seconds * physics.max_speed)
}

/// Of the pickups that are always on the map, those that came out best when it last went over them
/// all. While little changes, it thinks only of these, of what lies loose, and of what an enemy wants.
#[derive(Default)]
pub struct Shortlist {
    indices: ArrayVec<usize, MOST_LIKELY>,
    inputs: ShortlistInputs,
    until: f64,
    values: PickupValues,
    /// The edition of the inventory that those are for, and its firepower.
    inventory: (u32, f32),
}

#[derive(Default, PartialEq)]
struct ShortlistInputs {
    lasting: usize,
    in_duel: bool,
    /// In quarters.
    health: u8,
}

/// The best pickup, and the one that it is already after.
fn propose<'a>(
    shortlist: &'a mut Shortlist,
    top: Option<&Task>,
    context: &'a GoalContext,
    beliefs: &'a Beliefs,
) -> impl Iterator<Item = Task> + use<> {
    let (inventory, tuning) = (&beliefs.percepts.inventory, &context.tuning.collect);
    let inventory = (
        inventory.edition(),
        beliefs.known_weapons.firepower(inventory),
    );
    if std::mem::replace(&mut shortlist.inventory, inventory) != inventory {
        shortlist.values = PickupValues::default();
    }
    let (now, in_duel, judgement) = (beliefs.now, context.footwork.is_some(), beliefs.judgement());
    let (stock, forecast) = (
        beliefs.memory.pickups.stock(),
        context.fight_odds.forecast.as_ref(),
    );
    let denied = forecast.map(|it| (it.wants.1, it.route[it.route.len() - 1].1));
    let sought = top
        .filter(|top| top.goal == Goal::Collect)
        .map(|top| top.at);
    let within = if in_duel {
        tuning.farthest_under_fire
    } else {
        60.0
    };
    let weigh = |pickup: PickupScore<'a>| {
        let at = pickup.belief.at;
        let forestalls =
            denied.is_some_and(|(his, when)| his == at && now + f64::from(pickup.seconds) < when);
        let place = judgement
            .zip(pickup.belief.post)
            .filter(|_| context.persona.faculties.mind);
        let risk = place.map_or(0.0, |(judgement, post)| {
            tuning.dread * judgement.place_stats.dread(post, now)
        });
        // Chance keeps bots from all wanting the same thing. It is drawn once, and spread by place.
        let draw = ((context.jitter + at.element_sum() * 0.377) * 256.0) as i32 as u8;
        let jitter = if sought == Some(at) {
            tuning.loyalty
        } else {
            0.85 + 0.3 * f32::from(draw) / 256.0
        };
        let price = 1.0 + pickup.belief.damage / tuning.halving_damage;
        PickupScore {
            appeal: pickup.appeal / price
                * jitter
                * (1.0 - risk)
                * if forestalls { tuning.forestalling } else { 1.0 },
            ..pickup
        }
    };
    let mut likeliest = ArrayVec::<PickupScore, MOST_LIKELY>::new();
    let mut rank = |pickup: PickupScore<'a>| {
        if !can_afford(pickup.belief, beliefs.percepts, beliefs.now) {
            return;
        }
        let pickup = weigh(pickup);
        let beats = |other: &PickupScore| pickup.appeal > other.appeal;
        if sought != Some(pickup.belief.at) && likeliest.get(MOST_LIKELY - 1).is_none_or(beats) {
            likeliest.truncate(MOST_LIKELY - 1);
            likeliest.insert(likeliest.partition_point(|other| !beats(other)), pickup);
        }
    };
    let inputs = ShortlistInputs {
        lasting: beliefs.memory.pickups.lasting(),
        in_duel,
        health: (beliefs.percepts.health / 25.0) as u8,
    };
    let is_fresh = top.is_some() && now < shortlist.until && inputs == shortlist.inputs;
    let mut rank_among = |indices: &mut dyn Iterator<Item = usize>| {
        let choice = (indices, context.tuning.needs.needed);
        let (persona, game) = (context.persona, context.game);
        reachable_pickups(beliefs, persona, game, &shortlist.values, choice, within)
            .for_each(&mut rank);
    };
    if is_fresh {
        let is_unlisted =
            |index: &usize| *index < inputs.lasting && !shortlist.indices.contains(index);
        let wanted = denied.iter().flat_map(|it| stock.near(it.0, 0.0));
        let listed = shortlist.indices.iter().copied();
        rank_among(
            &mut listed
                .chain(wanted.filter(is_unlisted))
                .chain(inputs.lasting..stock.len()),
        );
    } else {
        let physics = context.game.physics;
        rank_among(&mut around(
            beliefs.percepts,
            beliefs.memory,
            physics,
            within,
        ));
        let indices = likeliest.iter().map(|pickup| pickup.index);
        shortlist.indices = indices.filter(|&index| index < inputs.lasting).collect();
        shortlist.inputs = inputs;
        shortlist.until = now + BETWEEN_FULL_SEARCHES[usize::from(!in_duel)];
    }
    let heed = |pickup: PickupScore<'a>| {
        let danger = judgement
            .zip(pickup.belief.post)
            .map_or(0.0, |(judgement, post)| {
                context.fight_odds.danger_on_way(post, &judgement)
            });
        PickupScore {
            appeal: pickup.appeal / (1.0 + tuning.danger_on_way * danger),
            ..pickup
        }
    };
    let present = sought.and_then(|at| {
        reachable_pickups(
            beliefs,
            context.persona,
            context.game,
            &shortlist.values,
            (stock.near(at, 0.0), 0.0),
            within,
        )
        .last()
    });
    let present = present.map(weigh).map(heed);
    // Only those that could still come first are worth thinking the way through for.
    let mut best: Option<PickupScore> = None;
    for pickup in likeliest {
        let leads = |it: &PickupScore| best.is_none_or(|best| it.appeal > best.appeal);
        best = Some(pickup).filter(leads).map(heed).filter(leads).or(best);
    }
    [best, present]
        .map(|pickup| {
            let PickupScore {
                belief,
                seconds,
                appeal,
                ..
            } = pickup?;
            let why = match belief.item_kind {
                _ if denied.is_some_and(|denied| denied.0 == belief.at) => Reason::EnemyWantsIt,
                _ if belief.back_at > now => Reason::DueBack,
                ItemKind::Weapon(_) => Reason::NeedsWeapon,
                ItemKind::Ammo(_) => Reason::NeedsAmmunition,
                ItemKind::Health => Reason::NeedsHealth,
                ItemKind::Battery => Reason::NeedsArmour,
                ItemKind::Pack => Reason::Dropped,
                ItemKind::LongJump | ItemKind::Other => Reason::NeedsItem,
            };
            let greed = 0.8
                + 0.4
                    * context
                        .persona
                        .personality
                        .share(if belief.item_kind == ItemKind::Pack {
                            Leaning::Griefer
                        } else {
                            Leaning::Achiever
                        });
            let patience = if beliefs.mesh.is_some() {
                (10.0 + 2.0 * seconds).min(45.0)
            } else {
                1.0 + seconds
            };
            let score =
                tuning.utility * appeal * greed * if in_duel { tuning.under_fire } else { 1.0 };
            Some(
                Task::new(Goal::Collect, belief.at, why)
                    .scoring(score)
                    .lasting(patience, now),
            )
        })
        .into_iter()
        .flatten()
}

/// A pickup that is worth a detour on the way to the goal `top`.
pub fn in_passing(
    shortlist: &Shortlist,
    top: &Task,
    context: &GoalContext,
    beliefs: &Beliefs,
) -> Option<Task> {
    let tuning = &context.tuning.collect;
    let within = match top.goal.spec().detours {
        Detours::None => return None,
        Detours::Short => 0.4 * tuning.passing_seconds,
        Detours::Any => tuning.passing_seconds,
    };
    let (feet, onward) = (
        beliefs.feet(),
        beliefs
            .percepts
            .body
            .velocity
            .truncate()
            .normalize_or_zero(),
    );
    // What lies ahead costs next to nothing, and what lies behind costs the way there and back.
    let detour = |pickup: &PickupScore| {
        pickup.seconds * (1.2 - 0.8 * heading(feet, pickup.belief.at).dot(onward))
    };
    let price = tuning.passing_worth
        * (1.0 + 2.0 * top.score.min(1.0))
        * if context.target.is_some() {
            tuning.passing_under_fire
        } else {
            1.0
        };
    let stock = beliefs.memory.pickups.stock();
    let stocked = around(
        beliefs.percepts,
        beliefs.memory,
        context.game.physics,
        within,
    )
    .filter(|&index| stock[index].back_at <= beliefs.now);
    let near = reachable_pickups(
        beliefs,
        context.persona,
        context.game,
        &shortlist.values,
        (stocked, 0.0),
        within,
    )
    .filter(|pickup| {
        pickup.belief.at != top.at
            && pickup.belief.damage == 0.0
            && pickup.worth > price * detour(pickup)
    });
    let belief = near.min_by(|a, b| a.seconds.total_cmp(&b.seconds))?.belief;
    Some(Task::new(Goal::Collect, belief.at, Reason::OnTheWay).lasting(3.0, beliefs.now))
}

/// `patience` is how long it would wait there. Equipment is gone to even if it is believed gone.
fn is_over(
    task: &Task,
    has_arrived: bool,
    patience: f64,
    is_equipment: bool,
    beliefs: &mut Beliefs,
) -> bool {
    let (now, is_there) = (beliefs.now, beliefs.is_within(24.0, task.at));
    // What is overhead is jumped for once a second.
    let has_reached = has_arrived
        && (beliefs.is_within(48.0, task.at) && task.at.z < beliefs.feet().z + 70.0
            || now.fract() > 0.9);
    if now > task.until {
        beliefs.memory.pickups.shun(task.at, now + 30.0);
        return true;
    }
    if !(is_there || has_reached || beliefs.percepts.looked) {
        return false;
    }
    let Some(&belief) = beliefs.memory.pickups.at(task.at) else {
        return true;
    };
    let seconds = f64::from(beliefs.seconds_to(task.at, belief.post));
    let patience = if belief.damage > 0.0 { 0.0 } else { patience };
    let is_awaited = belief.back_at > now && belief.back_at < now + patience;
    if (is_there || has_reached) && !is_awaited {
        beliefs.memory.pickups.reach(task.at, now);
        // It may have been no use after all, and so still lie there.
        beliefs.memory.pickups.shun(task.at, now + 8.0);
        return true;
    }
    !is_equipment
        && belief.back_at > now + patience + if patience > 0.0 { seconds } else { 0.0 } + 1.0
}

fn step(task: &Task, context: &GoalContext, beliefs: &Beliefs) -> Next {
    let is_near = beliefs.is_within(200.0, task.at) && beliefs.percepts.looked && task.score > 0.0;
    let back_at = is_near
        .then(|| beliefs.memory.pickups.at(task.at))
        .flatten()
        .map(|belief| belief.back_at);
    let run = f64::from(beliefs.feet().distance(task.at) / context.game.physics.max_speed);
    match back_at.filter(|&back_at| back_at > beliefs.now + run + 0.5) {
        Some(back_at) => Next::Subgoal(Task {
            until: back_at - run,
            ..Task::new(Goal::Wait, beliefs.feet(), Reason::NotBackYet)
        }),
        None => Next::Do(travel::toward(task, context, beliefs)),
    }
}
