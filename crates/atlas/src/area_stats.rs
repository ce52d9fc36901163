//! The atlas's records, sorted into the areas and links of one mesh.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use racc_base::geometry::{Bounds, across};
use racc_games::physics::{JUMP_SPEED, TUCK, flight_seconds};
use racc_map::LineOfSight;
use racc_nav::mesh::{AreaId, LandmarkKind, Launch, LinkId, Spot, Traits};

use crate::observing::Observation;
use crate::{AreaTable, Cell, Kill, Outcomes, PlayRecord, Point};

/// A death, or a spot marked `avoid`, makes the ground within this distance dangerous.
const DANGER_REACH: f32 = 96.0;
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
    danger: u32,
    pub is_avoided: bool,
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
    worst_danger: u32,
    links: BTreeMap<LinkId, Outcomes>,
    shortcuts: BTreeMap<(AreaId, AreaId), Shortcut>,
    /// The killer's place and the victim's.
    pub pairs: VecDeque<(Vec3, Vec3)>,
    /// For cubes of two cells each way: the number of deaths, and their mean place.
    pub death_spots: BTreeMap<Cell, (u32, Vec3)>,
    pub spawns: BTreeMap<Point, Outcomes>,
}

impl MapStats {
    pub fn new(table: &AreaTable, record: &PlayRecord) -> MapStats {
        let mut stats = MapStats {
            areas: vec![AreaStats::default(); table.mesh.areas.len()],
            worst_danger: 0,
            links: BTreeMap::new(),
            shortcuts: BTreeMap::new(),
            pairs: VecDeque::with_capacity(MOST_PAIRS),
            death_spots: BTreeMap::new(),
            spawns: BTreeMap::new(),
        };
        for mark in table.mesh.landmarks.marked(LandmarkKind::Avoid) {
            stats.each_near(table, mark.spot.at, |area| area.is_avoided = true);
        }
        stats.add_record(table, record);
        stats
    }

    pub fn add_record(&mut self, table: &AreaTable, record: &PlayRecord) {
        let ground = (record.ground.iter()).map(|(&cell, &it)| Observation::Ground(cell, it));
        let moves = (record.moves.iter()).map(|(&(from, to), &it)| Observation::Move(from, to, it));
        let lives = (record.spawns.iter()).map(|(&at, &it)| Observation::Life(at, it));
        let kills = record.kills.iter().copied().map(Observation::Kill);
        for observation in ground.chain(moves).chain(lives).chain(kills) {
            self.learn(table, &observation);
        }
    }

    pub fn learn(&mut self, table: &AreaTable, observation: &Observation) {
        match *observation {
            Observation::Ground(cell, traffic) if traffic.survival != Outcomes::default() => {
                if let Some(spot) = floor(table, cell) {
                    self.areas[spot.area.index()].survival.add(traffic.survival);
                }
            }
            Observation::Move(from, to, outcomes) => self.learn_move(table, from, to, outcomes),
            Observation::Kill(kill) => self.learn_kill(table, &kill),
            Observation::Life(at, lives) => self.spawns.entry(at).or_default().add(lives.survival),
            Observation::Ground(..) | Observation::Second | Observation::Pickup(..) => {}
        }
    }

    pub fn of(&self, area: AreaId) -> &AreaStats {
        &self.areas[area.index()]
    }

    /// From 0, where nobody has died, toward 1 at the deadliest place on the map.
    pub fn danger(&self, area: AreaId) -> f32 {
        match self.of(area) {
            area if area.is_avoided => 1.0,
            area => area.danger as f32 / (self.worst_danger as f32 + 2.0),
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

    fn each_near(&mut self, table: &AreaTable, at: Vec3, mut change: impl FnMut(&mut AreaStats)) {
        let within = Bounds::from(at).reaching(DANGER_REACH, 64.0, 64.0);
        table.mesh.areas.each(within, |id, area| {
            if across(area.nearest(at.truncate()), at) <= DANGER_REACH {
                change(&mut self.areas[id.index()]);
            }
        });
    }

    fn learn_kill(&mut self, table: &AreaTable, kill: &Kill) {
        let at = kill.victim.at();
        if let Some(spot) = table.locate(at) {
            let area = &mut self.areas[spot.area.index()];
            area.deaths += 1;
            area.gibs += u32::from(kill.gibbed);
            area.last_death = Some(at);
        }
        let mut worst = self.worst_danger;
        self.each_near(table, at, |area| {
            area.danger += 1;
            worst = worst.max(area.danger);
        });
        self.worst_danger = worst;
        let (count, mean) = self.death_spots.entry(Cell::of(at / 2.0)).or_default();
        *count += 1;
        *mean += (at - *mean) / *count as f32;
        if let Some(pair) = kill.line_of_fire() {
            self.pairs.truncate(MOST_PAIRS - 1);
            self.pairs.push_front(pair);
        }
    }

    /// A failure counts against each link that it set out along, wherever it ended.
    fn learn_move(&mut self, table: &AreaTable, from: Cell, to: Cell, outcomes: Outcomes) {
        let (mesh, start, end) = (&*table.mesh, from.centre(), to.centre());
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
        if let Some((from, to)) = floor(table, from).zip(floor(table, to))
            && !is_linked
            && is_ordinary_jump(table, from, to)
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

fn floor(table: &AreaTable, cell: Cell) -> Option<Spot> {
    table
        .mesh
        .areas
        .nearest(cell.centre(), [Cell::SIZE; 3], |_| true)
}

/// Whether anybody could do it at any time: with no blast, no equipment and no mover.
fn is_ordinary_jump(table: &AreaTable, from: Spot, to: Spot) -> bool {
    let (mesh, physics) = (&table.mesh, table.mesh.physics);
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
        && table.space.solids.is_clear(start, bend)
        && table.space.solids.is_clear(bend, to.at + Vec3::Z)
}
