//! Whether a mesh can be trusted. One read from a file may have been tampered with.

use glam::{Vec2, Vec3};
use racc_base::geometry::Bounds;

use super::{
    Area, AreaId, Drive, Launch, Link, Mesh, Mover, MoverStop, Need, Spot, Stunt, Switch, Way,
};

/// An entity's numbers are held to 10 million, and a few may be added up.
const LARGEST: f32 = 1.0e9;
/// From its centre, along an axis. The builder chops its areas far shorter.
const LONGEST_AREA: f32 = 1024.0;

fn is_number(number: f32) -> bool {
    number.abs() <= LARGEST
}

fn is_amount(number: f32) -> bool {
    (0.0..=LARGEST).contains(&number)
}

fn is_point(point: Vec3) -> bool {
    point.to_array().into_iter().all(is_number)
}

fn is_flat(point: Vec2) -> bool {
    is_point(point.extend(0.0))
}

fn is_box(bounds: Bounds) -> bool {
    is_point(bounds.min) && is_point(bounds.max)
}

fn is_switch(switch: Switch) -> bool {
    is_box(switch.bounds) && is_amount(switch.delay) && switch.holds > 0.0
}

fn is_mover(mover: &Mover) -> bool {
    let wait = match mover.drive {
        Drive::Returns { wait } | Drive::Cycles { wait } => wait,
        Drive::Stays | Drive::Toggles => 0.0,
    };
    let mut places = mover.stops.iter().flatten();
    !mover.stops.is_empty()
        && is_amount(mover.travel)
        && is_amount(wait)
        && places.all(|it| is_point(it.origin) && is_point(it.angles) && is_box(it.bounds))
}

fn is_stunt(stunt: &Stunt) -> bool {
    let charge = match stunt.launch {
        Launch::Gauss { charge } => charge,
        Launch::Step | Launch::Jump | Launch::LongJump => 0.0,
    };
    let points = [stunt.start, stunt.takeoff, stunt.aim, stunt.landing];
    let amounts = [stunt.speed, stunt.damage, stunt.gravity, charge];
    points.into_iter().all(is_point)
        && amounts.into_iter().all(is_amount)
        && stunt.ladders.into_iter().all(is_flat)
}

impl Mesh {
    /// Whether everything that it refers to is there, and every number could be a map's.
    pub fn is_consistent(&self) -> bool {
        let (marks, landmarks) = (&self.landmarks.marks, &self.landmarks);
        let places = landmarks.places.iter().map(|place| place.bounds);
        let ends = self.teleports.iter().flat_map(|&(from, to)| [from, to]);
        let pickups = self.pickups.iter().map(|pickup| pickup.at);
        let spawns = self.spawns.iter().map(|spawn| spawn.origin);
        let mut spots = (self.spawns.iter().filter_map(|spawn| spawn.spot))
            .chain(marks.iter().map(|mark| mark.spot))
            .chain(self.dispensers.iter().map(|it| it.stance));
        !self.areas.is_empty()
            && self.is_indexed()
            && self.areas.iter().all(|area| self.is_area(area))
            && self.links.iter().all(|link| self.is_link(link))
            && self.movers.iter().all(is_mover)
            && self.dispensers.iter().all(|it| is_switch(it.switch))
            && (self.pickups.iter()).all(|it| is_amount(it.damage) && is_amount(it.return_damage))
            && ends.chain(pickups).chain(spawns).all(is_point)
            && spots.all(|spot| self.has_spot(spot))
            && marks.iter().filter_map(|mark| mark.yaw).all(f32::is_finite)
            && places.chain(landmarks.blocks.iter().copied()).all(is_box)
    }

    fn is_indexed(&self) -> bool {
        let leaves = |area| self.links_from(area).all(|(_, link)| link.from == area);
        self.first_links.len() == self.areas.len() + 1
            && self.first_links.is_sorted()
            && self.first_links.first() == Some(&0)
            && self.first_links.last() == Some(&(self.links.len() as u32))
            && self.areas.ids().all(leaves)
    }

    fn has_area(&self, area: AreaId) -> bool {
        area.index() < self.areas.len()
    }

    fn has_spot(&self, spot: Spot) -> bool {
        self.has_area(spot.area) && is_point(spot.at)
    }

    fn has_stop(&self, stop: MoverStop) -> bool {
        let mover = self.movers.get(usize::from(stop.mover.0));
        mover.is_some_and(|mover| usize::from(stop.index) < mover.stops.len())
    }

    fn is_area(&self, area: &Area) -> bool {
        let (ground, centre) = (&area.ground, area.centre.truncate());
        let is_near = |corner: &Vec2| {
            (corner - centre)
                .abs()
                .cmple(Vec2::splat(LONGEST_AREA))
                .all()
        };
        area.corners.len() >= 3
            && is_point(area.centre)
            && area.corners.iter().all(is_near)
            && area.slope.length() < 2.0
            && is_flat(ground.drift)
            && is_flat(ground.facing)
            && is_amount(ground.harm)
            && is_amount(area.return_damage)
            && ground.gravity.is_none_or(is_amount)
            && ground.needs().all(|stop| self.has_stop(stop))
    }

    fn is_link(&self, link: &Link) -> bool {
        let is_way = match &link.way {
            Way::Portal { left, right } => is_point(*left) && is_point(*right),
            Way::Carried { from, to } => is_point(*from) && is_point(*to),
            Way::Stunt(stunt) => is_stunt(stunt),
            Way::Trail(_) => false,
        };
        is_way
            && self.has_area(link.to)
            && is_amount(link.seconds)
            && link.need.as_deref().is_none_or(|need| self.is_need(need))
    }

    fn is_need(&self, need: &Need) -> bool {
        self.has_stop(need.stop)
            && is_amount(need.seconds)
            && need.switch.is_none_or(is_switch)
            && need.stance.is_none_or(|stance| self.has_spot(stance))
            && (need.keys()).all(|key| is_switch(key.switch) && self.has_spot(key.stance))
    }
}
