//! What a bot is after when it is not trading shots: an order, a pickup, a lost enemy, or a stroll.

use glam::Vec3;
use rand::RngExt;

use super::arms::SIDEARM;
use super::plight::Plight;
use super::wants::worth;
use super::{Errand, Situation};
use crate::map::Goods;
use crate::memory::PickupBelief;
use crate::navigation::mesh::{Area, AreaId, Mesh, Traits, Travel};
use crate::navigation::{Preference, Status, Traveller, across};

/// Players stop chasing once the trail is older than a sprint across a large room.
const TRAIL_GOES_COLD: f64 = 3.0;
/// How often a bot on its way somewhere considers what it is passing.
const SECOND_THOUGHTS: f64 = 0.5;
/// Below this health, a bot takes the safest way and picks no fights.
const FRAIL: f32 = 35.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Goal {
    Collect,
    Chase,
    Roam,
    /// A newcomer makes for the edge of what it knows.
    Explore,
}

#[derive(Clone, Copy, Debug)]
struct Plan {
    goal: Goal,
    at: Vec3,
    /// It is given up after this.
    until: f64,
}

#[derive(Default)]
pub struct Goals {
    order: Option<Vec3>,
    plan: Option<Plan>,
    /// A pickup that is taken on the way, before the plan or the order goes on.
    detour: Option<Plan>,
    next_thought: f64,
    /// The time of the last sign of an enemy that was followed up.
    chased: f64,
    plight: Plight,
    /// What the legs were last asked, which is what their status is about.
    asked: Option<Vec3>,
}

impl Goals {
    pub fn obey(&mut self, order: Option<Vec3>) {
        if order != self.order {
            *self = Goals {
                order,
                ..Goals::default()
            };
        }
    }

    pub fn order(&self) -> Option<Vec3> {
        self.order
    }

    /// Whether it is time to type `kill`.
    pub fn despairs(&mut self) -> bool {
        self.plight.despairs()
    }

    pub fn pursue(&mut self, situation: &mut Situation) -> Errand {
        let asked = self.asked;
        let status_of = |at: Vec3, situation: &Situation| {
            if asked == Some(at) {
                situation.status
            } else {
                Status::Going
            }
        };
        if self
            .plight
            .calls_for_instinct(situation, self.order.is_some())
        {
            for plan in [self.detour.take(), self.plan.take()].into_iter().flatten() {
                situation
                    .memory
                    .pickups
                    .put_off(plan.at, situation.now + 30.0);
            }
            self.asked = None;
            return Errand::Wander;
        }
        for slot in [&mut self.detour, &mut self.plan] {
            *slot = slot.filter(|plan| stands(plan, status_of(plan.at, situation), situation));
        }
        let errand = match self.order {
            Some(order) => self.carry_out(order, status_of(order, situation), situation),
            None => self.play(situation),
        };
        self.asked = if let Errand::Go(to, _) = errand {
            Some(to)
        } else {
            None
        };
        if let Some(plan) = self
            .detour
            .or(self.plan)
            .filter(|plan| plan.goal == Goal::Collect && self.order.is_none())
        {
            _ = situation.attention.places.try_push((plan.at, true));
        }
        errand
    }

    fn carry_out(&mut self, order: Vec3, status: Status, situation: &mut Situation) -> Errand {
        let sources = || {
            situation.memory.pickups.iter().filter(|belief| {
                belief
                    .equipment
                    .is_some_and(|needs| situation.equipment().contains(needs))
            })
        };
        if let Status::Lacks(lacking) = status {
            let feet = situation.percepts.body.feet;
            let remoteness = |belief: &PickupBelief| {
                belief.at.distance(feet) + 250.0 * (belief.back_at - situation.now).max(0.0) as f32
            };
            let source = sources()
                .filter(|belief| lacking.intersects(Travel::enabled_by(belief.goods)))
                .min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
            self.detour = source.map(|belief| Plan {
                goal: Goal::Collect,
                at: belief.at,
                until: situation.now + 60.0,
            });
        }
        let traveller = Traveller {
            dogged: true,
            ..situation.traveller()
        };
        match self.detour {
            Some(detour) => Errand::Go(detour.at, traveller),
            None => Errand::Go(
                order,
                Traveller {
                    obtainable: situation.skills(),
                    ..traveller
                },
            ),
        }
    }

    fn play(&mut self, situation: &mut Situation) -> Errand {
        let (now, frail) = (situation.now, situation.percepts.health < FRAIL);
        if now >= self.next_thought || self.plan.is_none() && situation.mesh.is_some() {
            self.next_thought = now + SECOND_THOUGHTS;
            self.plan = self
                .chase(situation)
                .or(self.plan)
                .or_else(|| new_plan(situation));
            self.detour = self.detour.or_else(|| in_passing(situation));
        }
        let Some(plan) = self.detour.or(self.plan) else {
            return Errand::Wander;
        };
        let preference = match plan.goal {
            _ if frail => Preference::Safest,
            Goal::Explore => Preference::Shortest,
            Goal::Collect | Goal::Chase | Goal::Roam => Preference::Fastest,
        };
        Errand::Go(
            plan.at,
            Traveller {
                preference,
                ..situation.traveller()
            },
        )
    }

    fn chase(&mut self, situation: &Situation) -> Option<Plan> {
        let (enemies, percepts, now) =
            (&situation.memory.enemies, situation.percepts, situation.now);
        let seen = enemies
            .foremost
            .map(|enemy| (enemy.last.feet, enemy.last_seen));
        let (at, when) = seen
            .filter(|seen| now - seen.1 < TRAIL_GOES_COLD)
            .or(enemies.sign)?;
        let is_fit =
            percepts.health >= FRAIL && situation.arsenal.firepower(&percepts.kit) > SIDEARM;
        let is_news = when > self.chased
            && self
                .plan
                .is_none_or(|plan| plan.goal != Goal::Chase || when > self.chased + 2.0);
        if situation.hold_fire || !is_fit || !is_news || now - when > TRAIL_GOES_COLD {
            return None;
        }
        self.chased = when;
        let floor = |mesh: &Mesh| {
            mesh.areas.nearest(at, [96.0, 160.0, 64.0], |area| {
                area.is(Traits::REACHABLE) && !area.is(Traits::TRAP | Traits::LADDER)
            })
        };
        let at = situation
            .mesh
            .map_or(Some(at), |mesh| Some(floor(mesh)?.at))?;
        Some(Plan {
            goal: Goal::Chase,
            at,
            until: now + if situation.mesh.is_some() { 7.0 } else { 2.0 },
        })
    }
}

/// Whether a plan is still worth following. A pickup that ends one is noted as gone.
fn stands(plan: &Plan, status: Status, situation: &mut Situation) -> bool {
    let (feet, now) = (situation.percepts.body.feet, situation.now);
    let within = |distance: f32| {
        across(feet, plan.at) < distance && (-16.0..70.0).contains(&(plan.at.z - feet.z))
    };
    let hopeless = matches!(status, Status::NoRoute | Status::Lacks(_)) || now > plan.until;
    if plan.goal != Goal::Collect {
        let seen = plan.goal == Goal::Explore
            && situation
                .mesh
                .zip(situation.memory.layout.as_ref())
                .is_some_and(|(mesh, layout)| {
                    situation.percepts.looked
                        && mesh
                            .areas
                            .underfoot(plan.at)
                            .is_some_and(|spot| layout.survey.knows(spot.area))
                });
        return !(hopeless || seen || status == Status::Arrived || within(48.0));
    }
    let pickups = &mut situation.memory.pickups;
    if hopeless || within(24.0) || status == Status::Arrived && (within(48.0) || now.fract() > 0.9)
    {
        let respawn = pickups
            .at(plan.at)
            .map_or(0.0, |belief| belief.goods.respawn_seconds());
        pickups.put_off(
            plan.at,
            now + f64::from(if hopeless { 60.0 } else { respawn }),
        );
        return false;
    }
    !situation.percepts.looked
        || pickups
            .at(plan.at)
            .is_some_and(|belief| belief.back_at < now + 5.0 || plan.until > now + 45.0)
}

/// About how long the way to a place is, with no search: climbing is slow, and ways wind.
fn guess_seconds(from: Vec3, to: Vec3) -> f32 {
    (1.3 * across(from, to) + 3.0 * (to.z - from.z).abs()) / 270.0
}

/// The pickups that the bot could have when it got there, with their worth and their distance.
fn prospects<'a>(
    situation: &'a Situation,
    within: f32,
) -> impl Iterator<Item = (&'a PickupBelief, f32, f32)> {
    let (percepts, now, equipment) = (situation.percepts, situation.now, situation.equipment());
    situation.memory.pickups.iter().filter_map(move |belief| {
        let seconds = guess_seconds(percepts.body.feet, belief.at);
        // Without a mesh, only what is in sight on this floor can be walked to.
        let in_sight = belief.last_seen.is_some_and(|seen| now - seen < 1.5)
            && (belief.at.z - percepts.body.feet.z).abs() < 48.0;
        let possible = belief
            .equipment
            .is_some_and(|needs| equipment.contains(needs))
            && (in_sight || situation.mesh.is_some());
        (possible && seconds < within && belief.back_at <= now + f64::from(seconds.min(4.0)))
            .then(|| (belief, worth(belief.goods, situation), seconds))
    })
}

fn in_passing(situation: &Situation) -> Option<Plan> {
    let near = prospects(situation, 1.6).filter(|&(belief, worth, seconds)| {
        worth > 0.12 * seconds && (belief.goods != Goods::Pack || seconds < 1.2)
    });
    let (belief, ..) = near.min_by(|a, b| a.2.total_cmp(&b.2))?;
    Some(Plan {
        goal: Goal::Collect,
        at: belief.at,
        until: situation.now + 4.0,
    })
}

fn new_plan(situation: &mut Situation) -> Option<Plan> {
    /// A pickup has to give this much for each second of the way, or a stroll is as good.
    const WORTHWHILE: f32 = 0.025;
    let (now, feet) = (situation.now, situation.percepts.body.feet);
    // Chance keeps bots from all wanting the same thing. It is drawn once, and spread by place.
    let whim: f32 = situation.random.random();
    let appeal = |&(belief, worth, seconds): &(&PickupBelief, f32, f32)| {
        worth / (2.0 + seconds)
            * (0.7 + 0.6 * (whim + belief.at.element_sum() * 0.377).rem_euclid(1.0))
    };
    let best = prospects(situation, f32::INFINITY).max_by(|a, b| appeal(a).total_cmp(&appeal(b)));
    if let Some((belief, _, seconds)) = best.filter(|best| appeal(best) > WORTHWHILE) {
        let patience = if situation.mesh.is_some() {
            (12.0 + 3.0 * seconds).min(45.0)
        } else {
            1.0 + seconds
        };
        return Some(Plan {
            goal: Goal::Collect,
            at: belief.at,
            until: now + f64::from(patience),
        });
    }
    let (mesh, survey) = (situation.mesh?, &situation.memory.layout.as_ref()?.survey);
    let (random, fringe) = (&mut *situation.random, survey.fringe());
    let is_fair = |area: &&Area| {
        area.is(Traits::REACHABLE)
            && !area.is(Traits::TRAP
                | Traits::TELEPORTER
                | Traits::WATER
                | Traits::LADDER
                | Traits::CROUCH)
            && area.ground.harm == 0.0
    };
    if !fringe.is_empty() && random.random_bool(0.5) {
        let drawn = (0..8)
            .map(|_| &mesh.areas[fringe[random.random_range(0..fringe.len() as u32) as usize]])
            .filter(is_fair);
        let best = drawn.max_by(|a, b| {
            (a.size() / (300.0 + a.centre.distance(feet)))
                .total_cmp(&(b.size() / (300.0 + b.centre.distance(feet))))
        });
        if let Some(area) = best.filter(|area| area.size() > 1000.0) {
            return Some(Plan {
                goal: Goal::Explore,
                at: area.centre,
                until: now + 15.0,
            });
        }
    }
    // Players are met in the open, so the largest of a few areas is the one to stroll to.
    let drawn = (0..24).map(|_| AreaId(random.random_range(0..mesh.areas.len() as u32)));
    let known = drawn
        .filter(|&id| survey.knows(id))
        .map(|id| &mesh.areas[id])
        .filter(is_fair)
        .filter(|area| area.centre.distance(feet) > 128.0);
    let area = known.take(6).max_by(|a, b| a.size().total_cmp(&b.size()))?;
    Some(Plan {
        goal: Goal::Roam,
        at: area.centre,
        until: now + 20.0,
    })
}
