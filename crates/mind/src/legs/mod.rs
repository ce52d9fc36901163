//! The legs: take a bot to where its mind wants to be, and report how each move turned out.

mod beliefs;
mod by_sight;
mod course;
mod failures;
mod flight_plan;
mod gauss_boost;
mod giving_way;
mod hopping;
mod moves;
mod path;
mod route;
mod switches;
mod unstick;
mod walk;

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_nav::mesh::{Area, Link, LinkId, MOST_KEYS, Mesh, MoverId, Spot, Traits, Travel};
use racc_nav::motion::{Posture, Stride};
use racc_nav::routes::{
    Penalties, RouteEnd, RouteEnds, RouteSearch, SearchBudget, SearchOutcome, Traveller, ends_for,
};

use crate::memory::Layout;
use crate::percepts::{Attention, Percepts};
use beliefs::Recalled;
pub use by_sight::BySight;
use failures::blame;
pub use hopping::LONG_JUMPS_FROM;
use moves::Move;
use route::Route;
use switches::SwitchTask;

/// How long a search that found nothing is believed.
const RETRY_SECONDS: f64 = 1.5;
/// If a switch has handed out nothing, the mind has this long to find the equipment elsewhere.
const BETWEEN_DISPENSERS: f64 = 20.0;

/// Everything that the legs go by during one command.
pub struct LegsInput<'a> {
    pub mesh: &'a Mesh,
    pub layout: &'a mut Layout,
    pub percepts: &'a Percepts,
    pub attention: &'a mut Attention,
    pub traveller: Traveller,
    pub search_budget: &'a SearchBudget,
    /// For the log.
    pub name: &'a str,
    pub now: f64,
    /// The length of the command.
    pub seconds: f32,
}

impl LegsInput<'_> {
    fn body(&self) -> &Posture {
        &self.percepts.body
    }

    fn penalties(&self) -> Penalties<'_, Recalled<'_>> {
        Penalties {
            mesh: self.mesh,
            beliefs: Recalled {
                layout: self.layout,
                now: self.now,
            },
            traveller: self.traveller,
        }
    }

    fn mover_underfoot(&self) -> Option<MoverId> {
        self.mesh.mover_with_model(self.percepts.standing_on?)
    }

    fn link(&self, id: LinkId) -> &Link {
        self.layout.link(self.mesh, id)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LegsStatus {
    #[default]
    Going,
    /// For a door or a lift, or breaking something.
    Waiting,
    Arrived,
    NoRoute,
    /// The way takes equipment that the bot has not got.
    Lacks(Travel),
    /// The bot is nowhere on the mesh.
    Lost,
}

/// How a command's worth of following turned out.
enum Step {
    Take(Stride),
    /// The same, while a mover keeps the bot waiting.
    Wait(Stride),
    /// The link is behind the bot.
    Done,
    /// The route no longer fits, through no fault of the link.
    Replan,
    Failed,
    /// Another player stays in the way.
    Crowded,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Unplanned,
    Searching,
    Following,
    GivenUp { status: LegsStatus, until: f64 },
}

pub struct Legs {
    destination: Option<Vec3>,
    /// The last ordered destination that the log has called unreachable.
    reported: Option<Vec3>,
    phase: Phase,
    search: RouteSearch,
    route: Route,
    /// The link that is being performed, unless it is only walked through.
    performing: Option<Move>,
    walker: walk::Walker,
    /// Switches to work before going on, the most urgent last.
    switch_tasks: ArrayVec<SwitchTask, { 2 * (MOST_KEYS + 1) }>,
    hand: switches::SwitchUser,
    /// Seconds under water.
    breath: f32,
    last_feet: Vec3,
    revision: u8,
    /// The health that a route which costs some was planned with.
    counts_on: f32,
    /// When it may next go to a switch for equipment.
    equips_from: f64,
}

impl Legs {
    pub fn new(mesh: &Mesh) -> Legs {
        Legs {
            destination: None,
            reported: None,
            phase: Phase::Unplanned,
            search: RouteSearch::new(mesh),
            route: Route::default(),
            performing: None,
            walker: walk::Walker::default(),
            switch_tasks: ArrayVec::new(),
            hand: switches::SwitchUser::default(),
            breath: 0.0,
            last_feet: Vec3::ZERO,
            revision: 0,
            counts_on: 0.0,
            equips_from: 0.0,
        }
    }

    /// Forgets the route, as after a death or a fight.
    pub fn halt(&mut self) {
        (self.destination, self.performing) = (None, None);
    }

    /// Whether it is in the middle of a move that cannot be broken off.
    pub fn is_committed(&self) -> bool {
        self.performing.as_ref().is_some_and(Move::is_committed)
    }

    /// Whether it is on a stretch that takes nothing but walking.
    pub fn is_walking(&self) -> bool {
        self.performing.is_none() && self.phase == Phase::Following
    }

    /// Where it is on its route, for the log.
    pub fn describe(&self) -> String {
        let doing = if self.is_committed() {
            "committed to"
        } else if self.performing.is_some() {
            "starting"
        } else {
            "to"
        };
        self.route.next().map_or(String::new(), |link| {
            format!(", area {} {doing} link {}", self.route.area.0, link.0)
        })
    }

    pub fn go(&mut self, destination: Vec3, legs_input: &mut LegsInput) -> (Stride, LegsStatus) {
        let body = *legs_input.body();
        self.breath = if body.water_level == 3 {
            self.breath + legs_input.seconds
        } else {
            0.0
        };
        if self.destination != Some(destination) && !self.is_committed() {
            self.destination = Some(destination);
            self.switch_tasks.clear();
            self.replan();
        }
        if std::mem::replace(&mut self.last_feet, body.feet).distance(body.feet) > 150.0
            && !self.is_committed()
        {
            self.replan();
        }
        let revision =
            (legs_input.traveller.revision).wrapping_add(legs_input.layout.mines.surprises());
        if self.performing.is_none()
            && body.on_ground
            && self.switch_tasks.is_empty()
            && std::mem::replace(&mut self.revision, revision) != self.revision
        {
            self.replan();
        }
        if legs_input.traveller.health < self.counts_on
            && self.phase == Phase::Following
            && body.on_ground
            && !self.is_committed()
            && legs_input.mesh.areas[self.route.area].ground.harm == 0.0
        {
            self.replan();
        }
        // A finished link leads straight into the next, within one command.
        for _ in 0..3 {
            if let Some(idle) = self.plan(legs_input) {
                return idle;
            }
            let step = match self.follow(legs_input) {
                Step::Take(stride) => {
                    return (
                        self.come_up_for_air(stride, legs_input),
                        if self.has_arrived() {
                            LegsStatus::Arrived
                        } else {
                            LegsStatus::Going
                        },
                    );
                }
                Step::Wait(stride) => return (stride, LegsStatus::Waiting),
                step => step,
            };
            self.conclude(&step, legs_input);
        }
        (Stride::default(), LegsStatus::Going)
    }

    /// A route counts the breath only where the mesh has water. In a flood, it comes up now and then.
    fn come_up_for_air(&self, stride: Stride, legs_input: &LegsInput) -> Stride {
        const LONGEST_DIVE: f32 = 5.0;
        let is_dry = || !legs_input.mesh.areas[self.route.area].is(Traits::WATER | Traits::SURFACE);
        match self.breath > LONGEST_DIVE && is_dry() {
            true => Stride {
                velocity: stride.velocity.with_z(legs_input.mesh.physics.max_speed),
                ..stride
            },
            false => stride,
        }
    }

    fn has_arrived(&self) -> bool {
        self.switch_tasks.is_empty() && self.route.next().is_none() && self.walker.has_arrived()
    }

    fn replan(&mut self) {
        (self.phase, self.performing) = (Phase::Unplanned, None);
    }

    /// What to do for want of a route, or `None` once there is one.
    fn plan(&mut self, legs_input: &mut LegsInput) -> Option<(Stride, LegsStatus)> {
        let body = *legs_input.body();
        // In water, doing nothing is sinking.
        let idle = Stride {
            velocity: if body.swims() {
                Vec3::Z * 200.0
            } else {
                Vec3::ZERO
            },
            duck: body.ducked && body.is_airborne(),
            ..Stride::default()
        };
        match self.phase {
            Phase::Following => return None,
            Phase::GivenUp { status, until } if legs_input.now < until => {
                return Some((idle, status));
            }
            Phase::Searching => {}
            Phase::Unplanned | Phase::GivenUp { .. } => {
                let Some(here) = locate(legs_input) else {
                    return Some(self.walker.regain_footing(legs_input));
                };
                let ends = match self.switch_tasks.last().map(|task| task.stance) {
                    Some(spot) => RouteEnds::from_iter([RouteEnd {
                        spot,
                        handicap: 0.0,
                        jump: false,
                    }]),
                    None => ends_for(legs_input.mesh, self.destination?),
                };
                if ends.is_empty() {
                    return Some((idle, self.give_up(LegsStatus::NoRoute, legs_input)));
                }
                self.search
                    .start(&legs_input.penalties(), here, self.breath, ends);
                (self.route.area, self.phase) = (here.area, Phase::Searching);
            }
        }
        let search = |left: &mut usize| self.search.run(&legs_input.penalties(), left);
        match legs_input.search_budget.spend(search) {
            // A runner does not stop to think where the ground ahead is safe.
            SearchOutcome::Unfinished => {
                let onward = body.velocity.with_z(0.0);
                let runs_on = body.on_ground
                    && legs_input
                        .mesh
                        .areas
                        .is_open_between(body.feet, body.feet + onward * 0.2);
                Some((
                    if runs_on {
                        Stride {
                            velocity: onward,
                            is_rough: true,
                            ..idle
                        }
                    } else {
                        idle
                    },
                    LegsStatus::Going,
                ))
            }
            SearchOutcome::NoRoute if self.switch_tasks.is_empty() => {
                Some((idle, self.give_up(LegsStatus::NoRoute, legs_input)))
            }
            SearchOutcome::NoRoute => {
                self.abandon_switch_task(legs_input);
                Some((idle, LegsStatus::Going))
            }
            SearchOutcome::Found(end) => {
                self.route.lay(self.search.backtrack(), end);
                self.counts_on = match self.search.is_harmful(legs_input.mesh) {
                    true => legs_input.traveller.health,
                    false => 0.0,
                };
                self.adopt_route(legs_input).map(|status| (idle, status))
            }
        }
    }

    fn give_up(&mut self, status: LegsStatus, legs_input: &LegsInput) -> LegsStatus {
        let is_news = status == LegsStatus::NoRoute
            && legs_input.traveller.retries_failed_links
            && self.reported != self.destination;
        if let Some(Vec3 { x, y, z }) = self.destination.filter(|_| is_news) {
            log::info!(
                "{} knows no way to {x:.0} {y:.0} {z:.0}, and waits for one",
                legs_input.name
            );
            self.reported = self.destination;
        }
        self.phase = Phase::GivenUp {
            status,
            until: legs_input.now + RETRY_SECONDS,
        };
        status
    }

    /// Starts on a new route, unless something has to be done first.
    fn adopt_route(&mut self, legs_input: &mut LegsInput) -> Option<LegsStatus> {
        let travel: Travel = self
            .route
            .ahead()
            .map(|id| legs_input.link(id).travel)
            .collect();
        let lacking = (travel & Travel::EQUIPPED) - legs_input.traveller.equipment;
        if !lacking.is_empty() {
            if self.switch_tasks.is_empty()
                && legs_input.now >= self.equips_from
                && let Some(task) = switches::to_equip(lacking, legs_input)
            {
                self.switch_tasks.push(task);
                self.equips_from = legs_input.now + BETWEEN_DISPENSERS;
                self.replan();
                return Some(LegsStatus::Going);
            }
            self.switch_tasks.retain(|task| task.stop().is_some());
            return Some(self.give_up(LegsStatus::Lacks(lacking), legs_input));
        }
        if let Some(need) = switches::first_on(&self.route, legs_input) {
            self.replan();
            if self
                .switch_tasks
                .iter()
                .any(|other| other.stop() == Some(need.stop))
                || self.switch_tasks.remaining_capacity() <= need.keys().count()
            {
                self.abandon_switch_task(legs_input);
            } else {
                self.switch_tasks
                    .extend(switches::all_for(&need, legs_input));
            }
            return Some(LegsStatus::Going);
        }
        self.phase = Phase::Following;
        self.walker.set_out();
        self.hand = switches::SwitchUser::default();
        None
    }

    /// The switch cannot be got to, so neither can anything else that needs it from there.
    fn abandon_switch_task(&mut self, legs_input: &mut LegsInput) {
        if let Some(task) = self.switch_tasks.pop() {
            let alike = |link: &Link| {
                link.need.as_ref().is_some_and(|other| {
                    Some(other.stop) == task.stop()
                        && (other.stance == Some(task.stance) || other.keys().next().is_some())
                })
            };
            for (id, _) in (0..)
                .map(LinkId)
                .zip(&legs_input.mesh.links)
                .filter(|(_, link)| alike(link))
            {
                legs_input.layout.link_history.bar(id, legs_input.now);
            }
        }
        self.switch_tasks.clear();
        self.phase = Phase::GivenUp {
            status: LegsStatus::Going,
            until: legs_input.now + 0.2,
        };
    }

    fn follow(&mut self, legs_input: &mut LegsInput) -> Step {
        if self.performing.is_none() {
            let task = self.switch_tasks.last().copied();
            let goal = task
                .map(|task| task.stance.at)
                .or(self.destination)
                .unwrap_or_default();
            match self.walker.walk(&mut self.route, goal, legs_input) {
                walk::RouteStep::Step(step @ Step::Take(_))
                    if self.route.next().is_none()
                        && let Some(task) = task =>
                {
                    let Some(done) =
                        self.hand
                            .work_remote(&task, self.walker.has_arrived(), legs_input)
                    else {
                        return step;
                    };
                    self.walker.stand_by();
                    if matches!(done, Step::Replan) {
                        self.switch_tasks.pop();
                    }
                    return done;
                }
                walk::RouteStep::Step(step) => return step,
                walk::RouteStep::Perform(link) => {
                    self.performing = Some(Move::new(link, legs_input))
                }
            }
        }
        match (&mut self.performing, self.route.next()) {
            (Some(performing), Some(link)) => performing.perform(link, legs_input),
            _ => Step::Replan,
        }
    }

    fn conclude(&mut self, step: &Step, legs_input: &mut LegsInput) {
        let Some(link) = self.route.next() else {
            return self.replan();
        };
        match step {
            Step::Done => {
                legs_input.layout.link_history.succeed(link, legs_input.now);
                self.route.pass(legs_input.link(link).to);
                self.performing = None;
                return self.walker.set_out();
            }
            Step::Failed => {
                if let Some(need) = legs_input.link(link).need.as_deref().copied() {
                    legs_input.layout.movers.doubt_keys(&need);
                }
                blame(link, legs_input);
            }
            Step::Crowded => legs_input
                .layout
                .link_history
                .find_crowded(link, legs_input.now),
            Step::Take(_) | Step::Wait(_) | Step::Replan => {}
        }
        self.replan();
    }
}

/// The area that the bot is in. Where a mover can be in two places, what it stands on decides.
fn locate(legs_input: &LegsInput) -> Option<Spot> {
    let (mesh, body) = (legs_input.mesh, legs_input.body());
    let underfoot = legs_input.mover_underfoot();
    let on = |area: &Area| area.ground.on.map(|stop| stop.mover);
    let open = |area: &Area| {
        area.ground.gate.is_none_or(|gate| {
            legs_input
                .layout
                .movers
                .wait_for(mesh, gate, legs_input.now)
                .is_some()
        })
    };
    let exact = mesh.areas.holding(body, |area| {
        (on(area) == underfoot || !body.on_ground) && open(area) && !area.is(Traits::TELEPORTER)
    });
    let beneath = || {
        mesh.areas
            .nearest(body.feet, [24.0, 2048.0, 64.0], |area| {
                area.is(Traits::WATER | Traits::SURFACE)
            })
            // Or else the water has risen over dry ground.
            .or_else(|| {
                mesh.areas
                    .nearest(body.feet, [4.0, 2048.0, 20.0], Area::is_plain)
            })
    };
    exact
        .or_else(|| {
            mesh.areas.holding(body, |area| {
                on(area).is_none() && !area.is(Traits::TELEPORTER)
            })
        })
        .or_else(|| body.swims().then(beneath)?)
}
