//! Where the eyes go when nobody is in view: to where an enemy could come from, but never so far
//! round as to turn the back on the way ahead.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Vec2, Vec3};
use racc_base::geometry::{across, heading};
use racc_nav::mesh::Mesh;

use super::Beliefs;
use super::cover::Corner;
use crate::percepts::Percepts;

const SECTORS: usize = 16;
/// Whoever waits for an enemy sways about this far from his place.
const AT_A_SPOT: f32 = 80.0;

#[derive(Default)]
pub struct LookingAround {
    point: Option<Vec3>,
    until: f64,
    /// The side opening that it last watched.
    checked: Vec3,
}

impl LookingAround {
    /// The direction to look in. `course` is zero for a bot that stands, which may face any way.
    pub fn look(&mut self, course: Vec2, corners: &[Corner], beliefs: &Beliefs) -> Option<Vec3> {
        let (feet, now, tuning) = (beliefs.feet(), beliefs.now, &beliefs.tuning.looking);
        // The nearest side opening that it is about to pass.
        let openings = corners.iter().map(|corner| corner.past).filter(|&past| {
            heading(feet, past).dot(course) > 0.0
                && (64.0..tuning.opening_within).contains(&across(feet, past))
                && past.distance(self.checked) > 128.0
        });
        if let Some(opening) = openings
            .min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)))
            .filter(|_| self.point != Some(self.checked) || now >= self.until)
        {
            (self.point, self.checked, self.until) =
                (Some(opening), opening, now + tuning.checks_for);
        } else if now >= self.until {
            (self.point, self.until) = (likeliest(course, beliefs), now + tuning.resettles);
        }
        let point = self.point.filter(|&point| {
            heading(feet, point).dot(course) >= 0.0 && across(feet, point) > 48.0
        })?;
        beside(course, point - feet)
    }
}

/// A runner looks where a pair of keys keeps him on his course: ahead, which is `None`, or an
/// eighth or a quarter of a turn aside. What he wants to see is then well within his view.
fn beside(course: Vec2, look: Vec3) -> Option<Vec3> {
    let (way, distance) = look.truncate().normalize_and_length();
    if course == Vec2::ZERO {
        return Some(look);
    }
    let angle = course.angle_to(way);
    let eighths = (angle.abs() / FRAC_PI_4 + 0.2).floor();
    (eighths > 0.0).then(|| {
        (Vec2::from_angle((eighths * FRAC_PI_4).copysign(angle)).rotate(course) * distance)
            .extend(look.z)
    })
}

/// The way that the hints say to face, for a bot that waits at one of their spots.
pub fn hinted(percepts: &Percepts, mesh: Option<&Mesh>) -> Option<Vec3> {
    let (marks, feet) = (&mesh?.landmarks.marks, percepts.body.feet);
    let facings = marks
        .iter()
        .filter_map(|mark| Some((mark.spot.at.distance(feet), mark.facing()?)));
    let (distance, facing) = facings.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (distance < AT_A_SPOT).then_some(facing.extend(0.0))
}

/// The middle of the view that takes in the most of the places where players come and go.
fn likeliest(course: Vec2, beliefs: &Beliefs) -> Option<Vec3> {
    let (judgement, feet) = (beliefs.judgement()?, beliefs.feet());
    let (geography, tuning) = (judgement.geography, &beliefs.tuning.looking);
    let mut sectors = [(0.0_f32, Vec3::ZERO); SECTORS];
    // In a wide open place a sample of them tells as much.
    let stride = 1 + usize::from(geography.post(judgement.here).exposure) / 48;
    for post in geography
        .in_sight(judgement.here)
        .step_by(stride)
        .filter(|&post| judgement.knows(post))
    {
        let (way, distance) = (judgement.at(post) - feet).normalize_and_length();
        let onward = way.truncate().dot(course);
        if distance < 96.0 || onward < 0.0 {
            continue;
        }
        let is_way_in = geography
            .post(post)
            .steps
            .iter()
            .any(|step| !geography.sees(judgement.here, step.to));
        let weight = (tuning.least_traffic + judgement.place_stats.traffic(judgement.mesh, post))
            * if is_way_in { 1.0 } else { tuning.dead_end }
            * (1.0 + tuning.ahead * onward)
            * tuning.near
            / (tuning.near + distance);
        let turns = 1.0 + libm::atan2f(way.y, way.x) / TAU;
        let sector = &mut sectors[(turns * SECTORS as f32) as usize % SECTORS];
        *sector = (sector.0 + weight, sector.1 + way * weight);
    }
    let view = |middle: usize| {
        let near = [(SECTORS - 1, 0.7), (0, 1.0), (1, 0.7)].map(|(aside, share)| {
            let (weight, way) = sectors[(middle + aside) % SECTORS];
            (weight * share, way * share)
        });
        let (weight, way) = near.into_iter().fold((0.0, Vec3::ZERO), |sum, part| {
            (sum.0 + part.0, sum.1 + part.1)
        });
        // Eyes that flit between two views that are as good see neither.
        let is_held = beliefs
            .percepts
            .body
            .view
            .level()
            .dot(way.truncate().normalize_or_zero())
            > 0.9;
        (weight * if is_held { tuning.steadiness } else { 1.0 }, way)
    };
    let (_, way) = (0..SECTORS).map(view).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(feet + way.try_normalize()? * tuning.near)
}
