//! The mesh while it is being built: which areas have been reached, and how long it takes to get
//! between them with the links found so far.

use super::BuildError;
use super::cancel::Cancel;
use crate::mesh::{
    AreaId, Areas, Landmarks, Link, MoverKind, MoverStop, Need, Stunt, SwitchChoices, Traits,
    Travel, Way,
};
use crate::routes::Flood;
use crate::terrain::Terrain;

/// Added for a link that waits on a mover, so that ways round it are still looked for.
const MOVER_SECONDS: f32 = 6.0;
/// What a point of health is worth.
const SECONDS_PER_DAMAGE: f32 = 0.2;

pub struct Draft<'t> {
    pub terrain: &'t Terrain<'t>,
    pub cancel: Cancel<'t>,
    pub areas: Areas,
    pub landmarks: Landmarks,
    pub links: Vec<Link>,
    /// The links out of each area.
    pub edges: Vec<Vec<Edge>>,
    /// The areas that have a link into each.
    pub incoming: Vec<Vec<AreaId>>,
    /// The areas that can be reached from a spawn point, in the order of their discovery.
    pub reached: Vec<AreaId>,
    /// The commands of all trial runs so far.
    pub ticks: u64,
    /// For each reached area, the factor on gravity that players arrive with.
    gravity: Vec<Option<f32>>,
    timer: Timer,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub link: u32,
    pub to: AreaId,
    /// From centre to centre.
    pub seconds: f32,
    /// What makes it worse than its time.
    trouble: f32,
    pub equipped: bool,
}

/// A search from one area, which goes only as far as it is asked to.
struct Timer {
    /// The area, and whether links that take equipment count.
    from: Option<(AreaId, bool)>,
    flood: Flood,
}

impl Timer {
    fn follow(&mut self, from: usize, edge: &Edge) {
        if !edge.equipped || self.from.is_some_and(|(_, equipped)| equipped) {
            let cost = self.flood.cost(from) + edge.seconds + edge.trouble;
            self.flood.offer(edge.to.index(), cost);
        }
    }
}

impl<'t> Draft<'t> {
    pub fn new(
        terrain: &'t Terrain<'t>,
        areas: Areas,
        landmarks: Landmarks,
        cancel: Cancel<'t>,
    ) -> Draft<'t> {
        let count = areas.len();
        let timer = Timer {
            from: None,
            flood: Flood::new(count),
        };
        Draft {
            terrain,
            cancel,
            areas,
            landmarks,
            links: Vec::new(),
            edges: vec![Vec::new(); count],
            incoming: vec![Vec::new(); count],
            reached: Vec::new(),
            ticks: 0,
            gravity: vec![None; count],
            timer,
        }
    }

    /// Whether the build may go on.
    pub fn check(&self) -> Result<(), BuildError> {
        self.cancel.check_links(self.links.len())
    }

    pub fn gravity(&self, area: AreaId) -> f32 {
        self.gravity[area.index()].unwrap_or(1.0)
    }

    pub fn is_reached(&self, area: AreaId) -> bool {
        self.gravity[area.index()].is_some()
    }

    /// `away` is where a mover must be during the move, besides what the two areas ask.
    pub fn add(&mut self, mut link: Link, away: Option<MoverStop>) {
        let (start, end) = link.ends();
        let is_direct =
            matches!(link.way, Way::Portal { .. }) || link.travel.contains(Travel::TELEPORT);
        if !is_direct && self.landmarks.bars(start, end) {
            return;
        }
        let (from, to) = (&self.areas[link.from], &self.areas[link.to]);
        let new = away
            .into_iter()
            .chain(to.ground.needs())
            .filter(|stop| !from.ground.needs().any(|own| own == *stop));
        let risk = if link.is_shaky() {
            Stunt::SHAKY_SECONDS
        } else {
            0.0
        };
        let mut trouble = link.stunt_damage() * SECONDS_PER_DAMAGE + risk + to.ground.harm;
        if let Some(stop) = new.min_by_key(|stop| stop.index == 0) {
            let mover = self.terrain.mover(stop.mover);
            link.travel |= match mover.kind {
                MoverKind::Door if to.ground.on == Some(stop) && mover.carries() => Travel::LIFT,
                MoverKind::Door | MoverKind::Wall => Travel::DOOR,
                MoverKind::Lift => Travel::LIFT,
                MoverKind::Train => Travel::TRAIN,
                MoverKind::Breakable if stop.index > 0 => Travel::BREAKABLE,
                MoverKind::Breakable => Travel::empty(),
                MoverKind::Field => Travel::empty(),
            };
            link.need = Some(Box::new(Need {
                stop,
                switch: None,
                stance: None,
                keys: SwitchChoices::default(),
                seconds: 0.0,
            }));
            trouble += if stop.index > 0 { MOVER_SECONDS } else { 0.0 };
        }
        let (entry, exit) = link.passage(from.centre.midpoint(to.centre));
        let pace = if link.travel.contains(Travel::CROUCH) {
            0.5
        } else {
            1.0
        } * self.terrain.physics.max_speed;
        let seconds =
            link.seconds + (from.centre.distance(entry) + exit.distance(to.centre)) / pace;
        let opposed = to
            .ground
            .drift
            .dot((to.centre - from.centre).truncate().normalize_or_zero())
            < -0.8 * pace;
        trouble += if opposed || to.is(Traits::UPDRAFT | Traits::PIT) {
            MOVER_SECONDS
        } else {
            0.0
        };
        trouble += if to.is(Traits::SNAG) { 1.0 } else { 0.0 };
        let edge = Edge {
            link: self.links.len() as u32,
            to: link.to,
            seconds,
            trouble,
            equipped: link.travel.intersects(Travel::EQUIPPED),
        };
        self.edges[link.from.index()].push(edge);
        self.incoming[link.to.index()].push(link.from);
        self.timer.follow(link.from.index(), &edge);
        let (from, to) = (link.from, link.to);
        self.links.push(link);
        if let Some(gravity) = self.gravity[from.index()] {
            self.reach(to, gravity);
        }
    }

    /// Notes that players get to an area, and so to everywhere that it leads.
    pub fn reach(&mut self, area: AreaId, gravity: f32) {
        let mut next = self.reached.len();
        self.arrive(area, gravity);
        while let Some(&from) = self.reached.get(next) {
            for index in 0..self.edges[from.index()].len() {
                self.arrive(self.edges[from.index()][index].to, self.gravity(from));
            }
            next += 1;
        }
    }

    fn arrive(&mut self, area: AreaId, gravity: f32) {
        if self.gravity[area.index()].is_none() {
            self.gravity[area.index()] = Some(self.areas[area].ground.gravity.unwrap_or(gravity));
            self.reached.push(area);
        }
    }

    /// Whether the ways found so far from one area to another all take longer than `seconds`.
    fn is_slower(&mut self, from: AreaId, to: AreaId, seconds: f32, equipped: bool) -> bool {
        if !self.is_reached(to) {
            return true;
        }
        let timer = &mut self.timer;
        if timer.from != Some((from, equipped)) {
            timer.from = Some((from, equipped));
            timer.flood.start(from.index());
        }
        while timer.flood.cost(to.index()) > seconds
            && let Some(area) = timer.flood.take_within(seconds)
        {
            self.edges[area]
                .iter()
                .for_each(|edge| timer.follow(area, edge));
        }
        timer.flood.cost(to.index()) > seconds
    }

    /// Whether a move from one area to another would save `saving` seconds, at a rough guess.
    pub fn would_save(&mut self, from: AreaId, to: AreaId, saving: f32, equipped: bool) -> bool {
        let (source, target) = (&self.areas[from], &self.areas[to]);
        let guess =
            0.5 + 1.2 * source.centre.distance(target.centre) / self.terrain.physics.max_speed;
        from != to
            && !super::borders::conflict(&source.ground, &target.ground)
            && self.is_slower(from, to, guess + saving, equipped)
    }
}
