//! Collect: go after what is needed, be there when it comes back, and take what is wanted in passing.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::heading;
use racc_games::ItemKind;
use racc_nav::mesh::Travel;
use racc_nav::routes::Traveller;

use super::{Goal, GoalContext, Next, Task, travel};
use crate::brain::needs::{NEEDED, Needs};
use crate::brain::pickup_scores::{PickupScore, PickupValues, prospects};
use crate::brain::squad::is_left_to_a_mate;
use crate::brain::{MoveIntent, Situation};
use crate::legs::LegsStatus;
use crate::memory::PickupBelief;
use crate::profile::Leaning;

/// From a pickup's appeal to a goal's utility.
pub const UTILITY: f32 = 5.0;
/// The worth that each second of a detour has to bring, and the longest detour.
const PASSING_WORTH: f32 = 0.1;
const PASSING_SECONDS: f32 = 1.5;
/// In a duel, a pickup has to be this many times better to be worth the legs.
const UNDER_FIRE: f32 = 0.8;
const FARTHEST_UNDER_FIRE: f32 = 4.0;
/// How much it is put off by a recent death at the place, and by each second near a menace on the way.
const DREAD: f32 = 0.3;
pub const PERIL: f32 = 1.2;
/// What a health kit heals.
const HEALTH_KIT: f32 = 15.0;
/// A pickup that costs this much health has half the appeal.
const HALVING_DAMAGE: f32 = 40.0;
/// It waits for a pickup no longer than this.
pub const PATIENCE: f64 = 5.0;

/// Seconds between two times that it goes over every pickup, in a duel and otherwise.
const BETWEEN_STOCKTAKINGS: [f64; 2] = [0.6, 1.5];
const MOST_LIKELY: usize = 5;

/// What the bot itself could go and get within so many seconds. See [`prospects`] for `choice`.
fn own_prospects<'a>(
    situation: &'a Situation,
    worths: &'a PickupValues,
    choice: (impl Iterator<Item = usize>, f32),
    within: f32,
) -> impl Iterator<Item = PickupScore<'a>> {
    let (feet, now, equipment) = (situation.feet(), situation.now, situation.equipment());
    let judgement = situation.judgement();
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
            && (situation.mesh.is_some() || in_sight());
        let seconds = is_possible.then(|| match judgement.zip(belief.post) {
            Some((judgement, post)) => judgement.seconds_to(belief.at, post),
            None => situation.seconds_to(belief.at, None),
        });
        seconds.filter(|&seconds| {
            seconds < within && belief.back_at < now + f64::from(seconds) + PATIENCE
        })
    };
    prospects(
        situation,
        choice,
        (Needs::own(situation), worths),
        now,
        seconds_to,
    )
    .filter(|prospect| !is_left_to_a_mate(prospect, situation))
}

/// Whether it would set out for a pickup at its price in health. It never waits on harmful ground.
fn can_afford(belief: &PickupBelief, situation: &Situation) -> bool {
    /// The mesh's price is the least that it can cost, and a bot is not that exact.
    const MARGIN: f32 = 1.3;
    const RESERVE: f32 = 20.0;
    let is_worse_than_useless = belief.item_kind == ItemKind::Health && belief.damage >= HEALTH_KIT;
    belief.damage == 0.0
        || MARGIN * belief.damage + RESERVE < situation.percepts.health
            && belief.back_at <= situation.now
            && !is_worse_than_useless
}

/// The indices of the pickups that could be within so many seconds.
fn around(situation: &Situation, seconds: f32) -> impl Iterator<Item = usize> {
    let stock = situation.memory.pickups.stock();
    stock.near(situation.feet(), seconds * situation.physics.max_speed)
}

/// The pickups that came out best when it last went over them all. While little changes, it
/// thinks of no others.
#[derive(Default)]
pub struct Shortlist {
    indices: ArrayVec<usize, MOST_LIKELY>,
    grounds: Grounds,
    until: f64,
    worths: PickupValues,
    /// The edition of the kit that those are for, and its firepower.
    inventory: (u32, f32),
}

#[derive(Default, PartialEq)]
struct Grounds {
    edition: u32,
    in_duel: bool,
    /// In quarters.
    health: u8,
    denied: Option<Vec3>,
}

/// The best pickup, and the one that it is already after.
pub fn propose<'a>(
    shortlist: &'a mut Shortlist,
    top: Option<&Task>,
    context: &GoalContext,
    situation: &'a Situation,
) -> impl Iterator<Item = Task> + use<> {
    let inventory = &situation.percepts.inventory;
    let inventory = (
        inventory.edition(),
        situation.known_weapons.firepower(inventory),
    );
    if std::mem::replace(&mut shortlist.inventory, inventory) != inventory {
        shortlist.worths = PickupValues::default();
    }
    let (now, in_duel, judgement) = (
        situation.now,
        context.footwork.is_some(),
        situation.judgement(),
    );
    let (stock, forecast) = (
        situation.memory.pickups.stock(),
        context.fight_odds.forecast.as_ref(),
    );
    let denied = forecast.map(|it| (it.wants.1, it.route[it.route.len() - 1].1));
    let sought = top
        .filter(|top| top.goal == Goal::Collect)
        .map(|top| top.at);
    let within = if in_duel { FARTHEST_UNDER_FIRE } else { 60.0 };
    let weigh = |prospect: PickupScore<'a>| {
        let at = prospect.belief.at;
        let forestalls =
            denied.is_some_and(|(his, when)| his == at && now + f64::from(prospect.seconds) < when);
        let place = judgement
            .zip(prospect.belief.post)
            .filter(|_| situation.faculties.mind);
        let risk = place.map_or(0.0, |(judgement, post)| {
            DREAD * judgement.place_stats.dread(post, now)
        });
        // Chance keeps bots from all wanting the same thing. It is drawn once, and spread by place.
        let draw = ((context.whim + at.element_sum() * 0.377) * 256.0) as i32 as u8;
        let whim = if sought == Some(at) {
            1.15
        } else {
            0.85 + 0.3 * f32::from(draw) / 256.0
        };
        let price = 1.0 + prospect.belief.damage / HALVING_DAMAGE;
        PickupScore {
            appeal: prospect.appeal / price
                * whim
                * (1.0 - risk)
                * if forestalls { 2.0 } else { 1.0 },
            ..prospect
        }
    };
    let mut likeliest = ArrayVec::<PickupScore, MOST_LIKELY>::new();
    let mut rank = |prospect: PickupScore<'a>| {
        if !can_afford(prospect.belief, situation) {
            return;
        }
        let prospect = weigh(prospect);
        let beats = |other: &PickupScore| prospect.appeal > other.appeal;
        if sought != Some(prospect.belief.at) && likeliest.get(MOST_LIKELY - 1).is_none_or(beats) {
            likeliest.truncate(MOST_LIKELY - 1);
            likeliest.insert(likeliest.partition_point(|other| !beats(other)), prospect);
        }
    };
    let grounds = Grounds {
        edition: stock.edition(),
        in_duel,
        health: (situation.percepts.health / 25.0) as u8,
        denied: denied.map(|denied| denied.0),
    };
    if top.is_some() && now < shortlist.until && grounds == shortlist.grounds {
        let indices = shortlist.indices.iter().copied();
        own_prospects(situation, &shortlist.worths, (indices, NEEDED), within).for_each(&mut rank);
    } else {
        own_prospects(
            situation,
            &shortlist.worths,
            (around(situation, within), NEEDED),
            within,
        )
        .for_each(&mut rank);
        shortlist.indices = likeliest.iter().map(|prospect| prospect.index).collect();
        shortlist.grounds = grounds;
        shortlist.until = now + BETWEEN_STOCKTAKINGS[usize::from(!in_duel)];
    }
    let heed = |prospect: PickupScore<'a>| {
        let peril = judgement
            .zip(prospect.belief.post)
            .map_or(0.0, |(judgement, post)| {
                context.fight_odds.peril_on_way(post, &judgement)
            });
        PickupScore {
            appeal: prospect.appeal / (1.0 + PERIL * peril),
            ..prospect
        }
    };
    let present = sought.and_then(|at| {
        own_prospects(
            situation,
            &shortlist.worths,
            (stock.near(at, 0.0), 0.0),
            within,
        )
        .last()
    });
    let present = present.map(weigh).map(heed);
    // Only those that could still come first are worth thinking the way through for.
    let mut best: Option<PickupScore> = None;
    for prospect in likeliest {
        let leads = |it: &PickupScore| best.is_none_or(|best| it.appeal > best.appeal);
        best = Some(prospect)
            .filter(leads)
            .map(heed)
            .filter(leads)
            .or(best);
    }
    [best, present]
        .map(|prospect| {
            let PickupScore {
                belief,
                seconds,
                appeal,
                ..
            } = prospect?;
            let why = match belief.item_kind {
                _ if denied.is_some_and(|denied| denied.0 == belief.at) => {
                    "an enemy wants it, and the bot can be there first"
                }
                _ if belief.back_at > now => "it is due back",
                ItemKind::Weapon(_) => "it needs the weapon",
                ItemKind::Ammo(_) => "it needs the ammunition",
                ItemKind::Health => "it is hurt",
                ItemKind::Battery => "it needs armour",
                ItemKind::Pack => "somebody has dropped it",
                ItemKind::LongJump | ItemKind::Other => "it needs the item",
            };
            let greed = 0.8
                + 0.4
                    * situation
                        .personality
                        .share(if belief.item_kind == ItemKind::Pack {
                            Leaning::Griefer
                        } else {
                            Leaning::Achiever
                        });
            let patience = if situation.mesh.is_some() {
                (10.0 + 2.0 * seconds).min(45.0)
            } else {
                1.0 + seconds
            };
            let score = UTILITY * appeal * greed * if in_duel { UNDER_FIRE } else { 1.0 };
            Some(
                Task::new(Goal::Collect, belief.at, why)
                    .scoring(score)
                    .lasting(patience, now),
            )
        })
        .into_iter()
        .flatten()
}

/// `innermost` is what the bot is doing for the goal `top`.
pub fn in_passing(
    shortlist: &Shortlist,
    top: &Task,
    innermost: Option<&Task>,
    context: &GoalContext,
    situation: &Situation,
) -> Option<Task> {
    let within = match (top.goal, innermost?.goal) {
        (Goal::Obey | Goal::Face, _) | (_, Goal::Wait | Goal::Use | Goal::TakeCover) => {
            return None;
        }
        (Goal::Attack | Goal::Retreat | Goal::Shelter | Goal::Ambush, _) => 0.4 * PASSING_SECONDS,
        _ => PASSING_SECONDS,
    };
    let (feet, onward) = (
        situation.feet(),
        situation
            .percepts
            .body
            .velocity
            .truncate()
            .normalize_or_zero(),
    );
    // What lies ahead costs next to nothing, and what lies behind costs the way there and back.
    let detour = |prospect: &PickupScore| {
        prospect.seconds * (1.2 - 0.8 * heading(feet, prospect.belief.at).dot(onward))
    };
    let price = PASSING_WORTH
        * (1.0 + 2.0 * top.score.min(1.0))
        * if context.target.is_some() { 1.5 } else { 1.0 };
    let stock = situation.memory.pickups.stock();
    let stocked = around(situation, within).filter(|&index| stock[index].back_at <= situation.now);
    let near =
        own_prospects(situation, &shortlist.worths, (stocked, 0.0), within).filter(|prospect| {
            prospect.belief.at != top.at
                && prospect.belief.damage == 0.0
                && prospect.worth > price * detour(prospect)
        });
    let belief = near.min_by(|a, b| a.seconds.total_cmp(&b.seconds))?.belief;
    Some(Task::new(Goal::Collect, belief.at, "it is on the way").lasting(3.0, situation.now))
}

/// `patience` is how long it would wait there. Equipment is gone to even if it is believed gone.
pub fn is_over(
    task: &Task,
    has_arrived: bool,
    patience: f64,
    is_equipment: bool,
    situation: &mut Situation,
) -> bool {
    let (now, is_there) = (situation.now, situation.is_within(24.0, task.at));
    // What is overhead is jumped for once a second.
    let has_reached = has_arrived
        && (situation.is_within(48.0, task.at) && task.at.z < situation.feet().z + 70.0
            || now.fract() > 0.9);
    if now > task.until {
        situation.memory.pickups.shun(task.at, now + 30.0);
        return true;
    }
    if !(is_there || has_reached || situation.percepts.looked) {
        return false;
    }
    let Some(&belief) = situation.memory.pickups.at(task.at) else {
        return true;
    };
    let seconds = f64::from(situation.seconds_to(task.at, belief.post));
    let patience = if belief.damage > 0.0 { 0.0 } else { patience };
    let is_awaited = belief.back_at > now && belief.back_at < now + patience;
    if (is_there || has_reached) && !is_awaited {
        situation.memory.pickups.reach(task.at, now);
        // It may have been no use after all, and so still lie there.
        situation.memory.pickups.shun(task.at, now + 8.0);
        return true;
    }
    !is_equipment
        && belief.back_at > now + patience + if patience > 0.0 { seconds } else { 0.0 } + 1.0
}

pub fn advance(task: &Task, context: &GoalContext, situation: &Situation) -> Next {
    let is_near =
        situation.is_within(200.0, task.at) && situation.percepts.looked && task.score > 0.0;
    let back_at = is_near
        .then(|| situation.memory.pickups.at(task.at))
        .flatten()
        .map(|belief| belief.back_at);
    let run = f64::from(situation.feet().distance(task.at) / situation.physics.max_speed);
    match back_at.filter(|&back_at| back_at > situation.now + run + 0.5) {
        Some(back_at) => Next::Subgoal(Task {
            until: back_at - run,
            ..Task::new(Goal::Wait, situation.feet(), "it is not back yet")
        }),
        None => Next::Do(travel::toward(task, context, situation)),
    }
}

/// An order is carried out whatever it takes, the fetching of equipment included.
pub fn equip_for(order: &Task, was_asked: bool, situation: &Situation) -> Next {
    let (feet, now, equipment) = (situation.feet(), situation.now, situation.equipment());
    if let (LegsStatus::Lacks(lacking), true) = (situation.status, was_asked) {
        let remoteness = |belief: &PickupBelief| {
            belief.at.distance(feet) + 250.0 * (belief.back_at - now).max(0.0) as f32
        };
        let sources = situation.memory.pickups.iter().filter(|belief| {
            belief
                .equipment
                .is_some_and(|needs| equipment.contains(needs))
                && lacking.intersects(Travel::enabled_by(belief.item_kind))
        });
        if let Some(source) = sources.min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))) {
            return Next::Subgoal(
                Task::new(Goal::Collect, source.at, "the way takes it").lasting(60.0, now),
            );
        }
    }
    Next::Do(
        MoveIntent::Go(
            order.at,
            Traveller {
                dogged: true,
                obtainable: situation.skills(),
                ..situation.traveller()
            },
        )
        .into(),
    )
}
