//! Tries a proposed stunt with a dummy, and makes a link of it if it works.

use glam::{Vec2, Vec3};
use racc_base::geometry::{View, across, heading};
use racc_games::Physics;
use racc_games::physics::{FULL_HEALTH, GAUSS_KICK, survives};

use super::draft::Draft;
use crate::mesh::{Area, AreaId, Launch, Link, MoverStop, Spot, Stunt, Traits, Travel, Way};
use crate::motion::{
    Dummy, Gaze, Hand, Keyboard, Pilot, Posture, Progress, Stride, TICK, keys_for,
};
use crate::terrain::Poses;

/// A trial run jumps this much sooner than it need, since a live bot's timing varies.
const CAUTION: f32 = 5.0;
/// And it makes a long flight this much heavier.
const EXTRA_GRAVITY: f32 = 1.04;
const LONGEST_TICKS: u32 = 330;
/// Ticks for which a landing must hold.
const SETTLING: u32 = 5;
/// More than a player would pay for one move, unless it is for what lies on deadly ground.
const MOST_DAMAGE: f32 = 70.0;
/// About ten times what the most demanding real map takes. Past it, no more stunts are found.
const MOST_TICKS: u64 = 10_000_000;

#[derive(Clone, Copy)]
pub struct Proposal {
    pub from: AreaId,
    /// With none, wherever it ends will do.
    pub to: Option<AreaId>,
    pub stunt: Stunt,
    /// Where a mover must be.
    pub away: Option<MoverStop>,
}

/// How a trial run went.
pub struct TrialOutcome {
    pub landing: Option<Spot>,
    pub travel: Travel,
    /// Every few ticks, where the feet were.
    pub track: Vec<Vec3>,
    pub arrived: bool,
    ticks: u32,
    pub damage: f32,
    gravity: f32,
    bumped: Option<MoverStop>,
}

impl Draft<'_> {
    /// A step from one spot to another, to be varied by the caller.
    pub fn propose(&self, from: Spot, to: Spot) -> Proposal {
        let (source, target) = (&self.areas[from.area], &self.areas[to.area]);
        let stunt = Stunt {
            launch: Launch::Step,
            start: from.at,
            takeoff: from.at,
            aim: to.at,
            landing: to.at,
            speed: self.terrain.physics.max_speed,
            crouch: source.is(Traits::CROUCH)
                || target.is(Traits::CROUCH) && source.is(Traits::LADDER | Traits::WATER),
            tuck: source.is(Traits::CROUCH) || target.is(Traits::CROUCH),
            ladders: [source.ground.facing, target.ground.facing],
            wet: target.is(Traits::WATER | Traits::SURFACE),
            damage: 0.0,
            gravity: self.gravity(from.area),
            shaky: false,
        };
        Proposal {
            from: from.area,
            to: Some(to.area),
            stunt,
            away: None,
        }
    }

    /// Moves a proposal's start back from its takeoff, as far as there is floor, up to `length`.
    pub fn give_run_up(&self, proposal: &mut Proposal, direction: Vec2, length: f32) {
        const STRIDE: f32 = 8.0;
        let own = self.areas[proposal.from].ground;
        let alike = |area: &Area| {
            let differs = (area.ground.traits ^ own.traits)
                .intersects(Traits::CROUCH | Traits::WATER | Traits::TELEPORTER | Traits::LADDER);
            !differs
                && (area.ground.on, area.ground.gate, area.ground.harm)
                    == (own.on, own.gate, own.harm)
        };
        let back = |spot: &Spot| {
            self.areas.nearest(
                spot.at - (direction * STRIDE).extend(0.0),
                [0.0, 10.0, 10.0],
                alike,
            )
        };
        let takeoff = Spot {
            area: proposal.from,
            at: proposal.stunt.takeoff,
        };
        let strides: Vec<Spot> = std::iter::successors(Some(takeoff), back)
            .take((length / STRIDE) as usize + 2)
            .collect();
        // The last stride may be on the very edge of the floor.
        let start = strides[strides.len().saturating_sub(2)];
        (proposal.from, proposal.stunt.start) = (start.area, start.at);
    }

    /// Tries a proposal, and again without the first mover that it runs into.
    pub fn attempt(&mut self, mut proposal: Proposal) -> bool {
        let mut outcome = self.trial_run(&proposal);
        if !outcome.arrived
            && proposal.away.is_none()
            && let Some(blocking) = outcome
                .bumped
                .filter(|stop| !self.poses(&proposal).places(stop.mover))
            && let Some(away) = self.terrain.out_of_the_way(blocking)
        {
            proposal.away = Some(away);
            outcome = self.trial_run(&proposal);
        }
        self.adopt(&proposal, &outcome) && (outcome.arrived || proposal.to.is_none())
    }

    /// Makes a link of a trial run that ended as planned, or by no skill somewhere worth going.
    pub fn adopt(&mut self, proposal: &Proposal, outcome: &TrialOutcome) -> bool {
        let Some(landing) = outcome
            .landing
            .filter(|landing| landing.area != proposal.from)
        else {
            return false;
        };
        let travel = outcome.travel | self.classify(&proposal.stunt, landing.at, outcome.travel);
        let seconds = outcome.ticks as f32 * TICK;
        let unskilled = proposal.stunt.launch == Launch::Step
            || travel.intersects(Travel::PUSH | Travel::TELEPORT);
        if !(outcome.arrived
            || unskilled && self.would_save(proposal.from, landing.area, seconds, false))
        {
            return false;
        }
        let mut stunt = Stunt {
            damage: outcome.damage,
            shaky: self.is_shaky(proposal, outcome, landing),
            ..proposal.stunt
        };
        if !outcome.arrived || stunt.ladders[1] == Vec2::ZERO && !stunt.wet {
            let target = &self.areas[landing.area];
            (stunt.landing, stunt.wet) = (landing.at, target.is(Traits::WATER | Traits::SURFACE));
            stunt.ladders[1] = target.ground.facing;
        }
        if outcome.gravity != stunt.gravity {
            self.reach(landing.area, outcome.gravity);
        }
        self.add(
            Link {
                from: proposal.from,
                to: landing.area,
                travel,
                way: Way::Stunt(Box::new(stunt)),
                seconds,
                need: None,
            },
            proposal.away,
        );
        true
    }

    fn is_shaky(&mut self, proposal: &Proposal, outcome: &TrialOutcome, landing: Spot) -> bool {
        let stunt = &proposal.stunt;
        if (outcome.track.iter()).any(|&feet| self.terrain.is_near_rotating(feet)) {
            return true;
        } else if stunt.ladders.iter().all(|&ladder| ladder != Vec2::ZERO)
            || stunt.wet && outcome.travel == Travel::SWIM
        {
            return false;
        }
        let way = heading(stunt.takeoff, stunt.aim);
        let has_floor = |along: f32| {
            self.areas
                .underfoot(landing.at + (way * along).extend(0.0))
                .is_some()
        };
        if !stunt.wet && stunt.ladders[1] == Vec2::ZERO && !has_floor(6.0) && !has_floor(-6.0) {
            return true;
        }
        let nudged =
            [3.5, -3.5].map(|aside| stunt.start + (way.perp() * aside - way * 3.0).extend(0.0));
        let again = nudged
            .into_iter()
            .map(|feet| self.trial_run_from(feet, proposal))
            .find(|again| again.ticks > 0);
        again.is_some_and(|again| {
            again
                .landing
                .is_none_or(|other| other.at.distance(landing.at) > 64.0)
        })
    }

    fn classify(&self, stunt: &Stunt, landing: Vec3, helped: Travel) -> Travel {
        let falls = stunt.takeoff.z - landing.z > self.terrain.physics.step_height
            && stunt.ladders[1] == Vec2::ZERO;
        let mut travel = match stunt.launch {
            Launch::Step if falls && !stunt.wet && !helped.contains(Travel::LADDER) => Travel::DROP,
            Launch::Step if helped.is_empty() => Travel::WALK,
            Launch::Step => Travel::empty(),
            Launch::Jump
                if across(stunt.takeoff, landing) > 72.0 && !helped.contains(Travel::PUSH) =>
            {
                Travel::GAP_JUMP
            }
            Launch::Jump if stunt.tuck => Travel::DUCK_JUMP,
            Launch::Jump => Travel::JUMP,
            Launch::LongJump => Travel::LONG_JUMP,
            Launch::Gauss { .. } => Travel::GAUSS_JUMP,
        };
        travel.set(Travel::CROUCH, stunt.crouch);
        let gravity = stunt.gravity * self.terrain.physics.gravity;
        travel.set(
            Travel::LOW_GRAVITY,
            stunt.launch != Launch::Step && gravity < Physics::STOCK.gravity,
        );
        travel
    }

    fn poses(&self, proposal: &Proposal) -> Poses {
        let needs = |area: AreaId| self.areas[area].ground.needs();
        Poses::default()
            .with(needs(proposal.from))
            .with(proposal.away)
            .with(proposal.to.into_iter().flat_map(needs))
    }

    pub fn trial_run(&mut self, proposal: &Proposal) -> TrialOutcome {
        self.trial_run_from(proposal.stunt.start, proposal)
    }

    fn trial_run_from(&mut self, feet: Vec3, proposal: &Proposal) -> TrialOutcome {
        let (stunt, poses, physics) = (proposal.stunt, self.poses(proposal), self.terrain.physics);
        let mut outcome = TrialOutcome::default();
        let gravity = stunt.gravity
            * if across(stunt.takeoff, stunt.aim) > 72.0 {
                EXTRA_GRAVITY
            } else {
                1.0
            };
        let posture = Posture {
            feet,
            ducked: stunt.crouch,
            gravity,
            ..Posture::default()
        };
        let Some(mut actor) = Actor::new(self, poses, posture) else {
            return outcome;
        };
        actor.dummy.has_long_jump = stunt.launch == Launch::LongJump;
        let mut pilot = Pilot::cautious(stunt, CAUTION);
        let plunges = (proposal.to).is_some_and(|to| self.areas[to].ground.is_deadly());
        let is_bearable = |damage| damage < MOST_DAMAGE || plunges && survives(FULL_HEALTH, damage);

        let end = loop {
            let stride = match pilot.fly(&actor.dummy.posture, &physics, TICK) {
                Progress::Going(stride)
                    if outcome.ticks < LONGEST_TICKS
                        && pilot.stalled() < 0.35
                        && is_bearable(actor.dummy.damage) =>
                {
                    stride
                }
                end => break end,
            };
            actor.act(&stride, &physics);
            let body = &mut actor.dummy.posture;
            match stride.hand {
                Hand::Gauss { charging: true } => body.charge += TICK,
                _ => {
                    body.velocity -=
                        body.view.forward() * GAUSS_KICK * std::mem::take(&mut body.charge)
                }
            }
            outcome.ticks += 1;
            outcome.track.extend(
                outcome
                    .ticks
                    .is_multiple_of(3)
                    .then_some(actor.dummy.posture.feet),
            );
        };
        self.ticks += u64::from(outcome.ticks);
        if !matches!(end, Progress::Going(_)) {
            outcome.arrived = matches!(end, Progress::Arrived);
            outcome.landing = actor
                .settle(self, outcome.arrived.then_some(stunt.aim))
                .filter(|_| is_bearable(actor.dummy.damage));
            outcome.arrived &= outcome.landing.is_some();
            // Holds lie close together, and so do a floor and the surface over it.
            if let Some(area) = proposal
                .to
                .filter(|_| outcome.arrived && (stunt.wet || stunt.ladders[1] != Vec2::ZERO))
            {
                outcome.landing = Some(Spot {
                    area,
                    at: stunt.aim,
                });
            }
        }
        let dummy = &actor.dummy;
        TrialOutcome {
            travel: dummy.travel,
            damage: dummy.damage,
            gravity: if dummy.posture.gravity == gravity {
                stunt.gravity
            } else {
                dummy.posture.gravity
            },
            bumped: dummy.bumped,
            ..outcome
        }
    }

    /// Where a player who is put here and touches no key ends up, and under what gravity.
    pub fn put_down(&mut self, feet: Vec3, gravity: f32) -> Option<(Spot, f32)> {
        // The game frees a player who is put a little way into a floor or a wall.
        let freed = || {
            Some(
                self.areas
                    .nearest(feet, [16.0, 0.0, 40.0], |area| !area.is(Traits::LADDER))?
                    .at,
            )
        };
        let actor = |feet| {
            Actor::new(
                self,
                Poses::default(),
                Posture {
                    feet,
                    gravity,
                    ..Posture::default()
                },
            )
        };
        let mut actor = actor(feet).or_else(|| actor(freed()?))?;
        for _ in 0..LONGEST_TICKS {
            if !actor.dummy.posture.is_airborne() {
                break;
            }
            actor.act(
                &Stride::coasting(&actor.dummy.posture),
                &self.terrain.physics,
            );
            self.ticks += 1;
        }
        let body = actor.dummy.posture;
        let beneath = || {
            self.areas
                .nearest(body.feet, [16.0, 2048.0, 0.0], |_| body.swims())
        };
        Some((actor.spot(self).or_else(beneath)?, body.gravity))
    }
}

impl Default for TrialOutcome {
    fn default() -> TrialOutcome {
        TrialOutcome {
            landing: None,
            travel: Travel::empty(),
            track: Vec::new(),
            arrived: false,
            ticks: 0,
            damage: 0.0,
            gravity: 1.0,
            bumped: None,
        }
    }
}

/// A dummy with hands, whose mouse takes no time.
struct Actor<'t> {
    dummy: Dummy<'t>,
    keyboard: Keyboard,
    poses: Poses,
}

impl<'t> Actor<'t> {
    fn new(draft: &Draft<'t>, poses: Poses, posture: Posture) -> Option<Actor<'t>> {
        let may_go_on = draft.ticks < MOST_TICKS && draft.check().is_ok();
        let dummy = Dummy::new(draft.terrain, poses, posture).filter(|_| may_go_on)?;
        Some(Actor {
            dummy,
            keyboard: Keyboard::default(),
            poses,
        })
    }

    fn act(&mut self, stride: &Stride, physics: &Physics) {
        if let Gaze::Ahead(direction) | Gaze::Needed(direction) = stride.gaze {
            self.dummy.posture.view = View::along(direction);
        }
        let keys = keys_for(stride, &self.dummy.posture, physics, &self.keyboard);
        self.dummy.tick(self.keyboard.play(keys, TICK));
    }

    fn spot(&self, draft: &Draft) -> Option<Spot> {
        draft.areas.holding(&self.dummy.posture, |area| {
            area.ground
                .needs()
                .all(|stop| self.poses.admits(Some(stop)))
        })
    }

    /// Where it has landed, unless it cannot stop before it is over an edge again.
    fn settle(&mut self, draft: &Draft, aim: Option<Vec3>) -> Option<Spot> {
        let (spot, body) = (self.spot(draft)?, self.dummy.posture);
        if body.on_ground && !body.on_ladder && draft.areas[spot.area].is(Traits::LEDGE) {
            for _ in 0..SETTLING {
                let stop =
                    Stride::stopping_at(self.dummy.posture.feet, aim.unwrap_or(spot.at), 100.0);
                self.act(
                    &Stride {
                        duck: body.ducked,
                        ..stop
                    },
                    &draft.terrain.physics,
                );
            }
            let after = &self.dummy.posture;
            return Some(spot)
                .filter(|_| !after.is_airborne() && after.feet.z > body.feet.z - 20.0);
        }
        Some(spot)
    }
}
