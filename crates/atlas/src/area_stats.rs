//! The atlas's records, sorted into the areas and links of one mesh.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use racc_base::geometry::{Bounds, across};
use racc_games::physics::{JUMP_SPEED, TUCK, flight_seconds};
use racc_map::LineOfSight;
use racc_nav::mesh::{AreaId, LandmarkKind, Launch, LinkId, Spot, Traits};

use crate::observing::Observation;
use crate::{AreaTable, Cell, Kill, Outcomes, PlayRecord, Point};

/// A death, or a spot marked `avoid`, makes the ground within this distance perilous.
const PERIL_REACH: f32 = 96.0;
/// The newest lines of fire that are kept for ambushes.
const MOST_PAIRS: usize = 8192;
/// The ends of a move are known to a cell, and to the stride between two looks.
const SLACK: f32 = 64.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct AreaStats {
    pub deaths: u32,
    pub gibs: u32,
    pub last_death: Option<Vec3>,
    pub survival: Outcomes,
    /// Deaths in or near it.
    peril: u32,
    pub is_shunned: bool,
}

/// A jump or a fall that players make, and that the mesh has no link for.
#[derive(Clone, Copy, Debug)]
pub struct Shortcut {
    pub from: Vec3,
    pub to: Spot,
    outcomes: Outcomes,
}

pub struct MapStats {
    areas: Vec<AreaStats>,
    worst_peril: u32,
    links: BTreeMap<LinkId, Outcomes>,
    shortcuts: BTreeMap<(AreaId, AreaId), Shortcut>,
    /// The killer's place and the victim's.
    pub pairs: VecDeque<(Vec3, Vec3)>,
    /// For cubes of two cells each way: the number of deaths, and their mean place.
    pub graves: BTreeMap<Cell, (u32, Vec3)>,
    pub spawns: BTreeMap<Point, Outcomes>,
}

impl MapStats {
    pub fn new(chart: &AreaTable, record: &PlayRecord) -> MapStats {
        let mut stats = MapStats {
            areas: vec![AreaStats::default(); chart.mesh.areas.len()],
            worst_peril: 0,
            links: BTreeMap::new(),
            shortcuts: BTreeMap::new(),
            pairs: VecDeque::with_capacity(MOST_PAIRS),
            graves: BTreeMap::new(),
            spawns: BTreeMap::new(),
        };
        for mark in chart.mesh.landmarks.marked(LandmarkKind::Avoid) {
            stats.each_near(chart, mark.spot.at, |area| area.is_shunned = true);
        }
        stats.study(chart, record);
        stats
    }

    pub fn study(&mut self, chart: &AreaTable, record: &PlayRecord) {
        let ground = (record.ground.iter()).map(|(&cell, &it)| Observation::Ground(cell, it));
        let moves = (record.moves.iter()).map(|(&(from, to), &it)| Observation::Move(from, to, it));
        let lives = (record.spawns.iter()).map(|(&at, &it)| Observation::Life(at, it));
        let kills = record.kills.iter().copied().map(Observation::Kill);
        for observation in ground.chain(moves).chain(lives).chain(kills) {
            self.learn(chart, &observation);
        }
    }

    pub fn learn(&mut self, chart: &AreaTable, observation: &Observation) {
        match *observation {
            Observation::Ground(cell, footfall) if footfall.survival != Outcomes::default() => {
                if let Some(spot) = floor(chart, cell) {
                    self.areas[spot.area.index()]
                        .survival
                        .add(footfall.survival);
                }
            }
            Observation::Move(from, to, outcomes) => self.learn_move(chart, from, to, outcomes),
            Observation::Kill(kill) => self.learn_kill(chart, &kill),
            Observation::Life(at, lives) => self.spawns.entry(at).or_default().add(lives.survival),
            Observation::Ground(..) | Observation::Second | Observation::Pickup(..) => {}
        }
    }

    pub fn of(&self, area: AreaId) -> &AreaStats {
        &self.areas[area.index()]
    }

    /// From 0, where nobody has died, toward 1 at the deadliest place on the map.
    pub fn peril(&self, area: AreaId) -> f32 {
        match self.of(area) {
            area if area.is_shunned => 1.0,
            area => area.peril as f32 / (self.worst_peril as f32 + 2.0),
        }
    }

    pub fn of_link(&self, link: LinkId) -> Outcomes {
        self.links.get(&link).copied().unwrap_or_default()
    }

    /// Those that have worked at least twice, and far more often than not.
    pub fn shortcuts_from(&self, area: AreaId) -> impl Iterator<Item = &Shortcut> {
        let all = self
            .shortcuts
            .range((area, AreaId(0))..=(area, AreaId(u32::MAX)));
        all.map(|(_, shortcut)| shortcut)
            .filter(|shortcut| shortcut.outcomes.chance() >= 0.75)
    }

    fn each_near(&mut self, chart: &AreaTable, at: Vec3, mut change: impl FnMut(&mut AreaStats)) {
        let within = Bounds::from(at).reaching(PERIL_REACH, 64.0, 64.0);
        chart.mesh.areas.each(within, |id, area| {
            if across(area.nearest(at.truncate()), at) <= PERIL_REACH {
                change(&mut self.areas[id.index()]);
            }
        });
    }

    fn learn_kill(&mut self, chart: &AreaTable, kill: &Kill) {
        let at = kill.victim.at();
        if let Some(spot) = chart.locate(at) {
            let area = &mut self.areas[spot.area.index()];
            area.deaths += 1;
            area.gibs += u32::from(kill.gibbed);
            area.last_death = Some(at);
        }
        let mut worst = self.worst_peril;
        self.each_near(chart, at, |area| {
            area.peril += 1;
            worst = worst.max(area.peril);
        });
        self.worst_peril = worst;
        let (count, mean) = self.graves.entry(Cell::of(at / 2.0)).or_default();
        *count += 1;
        *mean += (at - *mean) / *count as f32;
        if let Some(pair) = kill.line_of_fire() {
            self.pairs.truncate(MOST_PAIRS - 1);
            self.pairs.push_front(pair);
        }
    }

    /// A failure counts against each link that it set out along, wherever it ended.
    fn learn_move(&mut self, chart: &AreaTable, from: Cell, to: Cell, outcomes: Outcomes) {
        let (mesh, start, end) = (&*chart.mesh, from.centre(), to.centre());
        let mut is_linked = false;
        mesh.areas.each(
            Bounds::from(start).reaching(2.0 * SLACK, SLACK, SLACK),
            |id, _| {
                for (id, stunt) in mesh
                    .links_from(id)
                    .filter_map(|(id, link)| Some((id, link.stunt()?)))
                {
                    let is_along = (stunt.landing - stunt.takeoff)
                        .truncate()
                        .dot((end - start).truncate())
                        > 0.0;
                    if stunt.takeoff.distance(start) <= SLACK && is_along {
                        let arrives = stunt.landing.distance(end) <= 1.5 * SLACK;
                        let good = if arrives { outcomes.good } else { 0 };
                        self.links
                            .entry(id)
                            .or_default()
                            .add(Outcomes { good, ..outcomes });
                        is_linked |= arrives && matches!(stunt.launch, Launch::Step | Launch::Jump);
                    }
                }
            },
        );
        if let Some((from, to)) = floor(chart, from).zip(floor(chart, to))
            && !is_linked
            && is_ordinary_jump(chart, from, to)
        {
            let shortcut = self
                .shortcuts
                .entry((from.area, to.area))
                .or_insert(Shortcut {
                    from: from.at,
                    to,
                    outcomes: Outcomes::default(),
                });
            shortcut.outcomes.add(outcomes);
        }
    }
}

fn floor(chart: &AreaTable, cell: Cell) -> Option<Spot> {
    chart
        .mesh
        .areas
        .nearest(cell.centre(), [Cell::SIZE; 3], |_| true)
}

/// Whether anybody could do it at any time: with no blast, no equipment and no mover.
fn is_ordinary_jump(chart: &AreaTable, from: Spot, to: Spot) -> bool {
    let (mesh, physics) = (&chart.mesh, chart.mesh.physics);
    let is_lasting = |spot: Spot| {
        let area = &mesh.areas[spot.area];
        area.ground.needs().next().is_none() && !area.is(Traits::TELEPORTER | Traits::UPDRAFT)
    };
    let seconds = flight_seconds(JUMP_SPEED, to.at.z - from.at.z - TUCK, physics.gravity);
    let [start, bend] = [from, to].map(|end| end.at.with_z(from.at.z.max(to.at.z) + 20.0));
    from.area != to.area
        && is_lasting(from)
        && is_lasting(to)
        && seconds
            .is_some_and(|seconds| across(from.at, to.at) <= seconds * physics.max_speed + SLACK)
        && !mesh.landmarks.bars(from.at, to.at)
        && chart.space.solids.is_clear(start, bend)
        && chart.space.solids.is_clear(bend, to.at + Vec3::Z)
}
