//! Cover: places nearby that a threat cannot see.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use racc_base::geometry::heading;
use racc_games::Physics;
use racc_nav::geography::{PostId, is_firm};

use super::Beliefs;
use super::judgement::Judgement;
use super::odds::Odds;
use crate::percepts::{FAN_RAYS, Fan};
use crate::profile::Faculties;

/// A ray that is this much longer than the wall beside it would allow has gone past that wall's edge.
const PEAK: f32 = 64.0;

/// An obstacle's upright edge, as the sight fan shows it.
#[derive(Clone, Copy)]
pub struct Corner {
    /// On the level of the feet: where the short ray ends.
    pub near: Vec3,
    /// A step past the edge, along the long ray.
    pub past: Vec3,
}

pub fn corners(fan: &Fan, feet: Vec3) -> impl Iterator<Item = Corner> {
    let triples =
        (1..FAN_RAYS - 1).flat_map(|ray| [(ray - 1, ray, ray + 1), (ray + 1, ray, ray - 1)]);
    triples.filter_map(move |(before, short, long)| {
        // Along a flat wall, the inverse of the distance changes evenly from ray to ray.
        let [outer, inner] = [before, short].map(|ray| fan.distances[ray].max(1.0).recip());
        let wall = (2.0 * inner - outer).clamp(0.4 * inner, inner).recip();
        let along = |ray: usize, distance: f32| feet + fan.direction(ray).forward() * distance;
        (fan.distances[long] > wall + PEAK).then(|| Corner {
            near: along(short, fan.distances[short]),
            past: along(long, wall + PEAK),
        })
    })
}

#[derive(Clone, Copy, Debug)]
pub struct Cover {
    pub at: Vec3,
    pub seconds: f32,
}

/// The best cover from the threat within so many seconds. With an objective, only cover on the way to it will do.
pub fn find(
    fight_odds: &Odds,
    within: f32,
    objective: Option<PostId>,
    beliefs: &Beliefs,
    faculties: Faculties,
    physics: &Physics,
) -> Option<Cover> {
    let threat = fight_odds.threat?;
    let judgement = beliefs.judgement().filter(|_| faculties.cover)?;
    let (geography, feet) = (judgement.geography, beliefs.feet());
    let tuning = &beliefs.tuning.cover;
    let mut found = ArrayVec::<(f32, Cover), 24>::new();
    let mut consider = |at: Vec3, post: PostId| {
        let seconds = judgement.seconds_to(at, post);
        let gain = objective.map_or(1.0, |to| {
            let by_posts = geography.seconds(judgement.here, to) - geography.seconds(post, to);
            let straight = (feet.distance(judgement.at(to)) - at.distance(judgement.at(to)))
                / physics.max_speed;
            if by_posts < -0.2 {
                by_posts
            } else {
                by_posts.max(straight)
            }
        });
        let nearer = feet.distance(threat.at) - at.distance(threat.at);
        if seconds < within
            && gain > 0.4 * seconds.min(1.0)
            && at.distance(threat.at) > tuning.least_distance
            && at.distance(feet) > 24.0
        {
            let cost = seconds - tuning.progress * gain + nearer.max(-200.0) / tuning.approach;
            _ = found.try_push((cost, Cover { at, seconds }));
        }
    };
    let consider_ground = |near: Vec3, consider: &mut dyn FnMut(Vec3, PostId)| {
        let spot = judgement
            .mesh
            .areas
            .nearest(near, [24.0, 24.0, 24.0], is_firm);
        if let Some((spot, post)) =
            spot.and_then(|spot| Some((spot, geography.post_in(spot.area, spot.at)?)))
        {
            consider(spot.at, post);
        }
    };
    let aside = heading(threat.at, feet).perp().extend(0.0);
    for step in [56.0, -56.0, 112.0, -112.0] {
        let at = feet + aside * step;
        if objective.is_none()
            && hides(at, threat.at, &judgement)
            && judgement.mesh.areas.is_open_between(feet, at)
        {
            return Some(Cover {
                at: judgement
                    .mesh
                    .areas
                    .nearest(at, [1.0, 64.0, 64.0], |_| true)?
                    .at,
                seconds: step.abs() / physics.max_speed,
            });
        }
    }
    // Before an edge and behind it are both hidden from someone.
    for corner in &fight_odds.corners {
        let inward = (heading(corner.past, corner.near)
            .reject_from(heading(feet, corner.past))
            .normalize_or_zero()
            * 40.0)
            .extend(0.0);
        for at in [
            corner.near.move_towards(feet, 24.0) + inward,
            corner.past + 2.0 * inward,
        ] {
            consider_ground(at, &mut consider);
        }
    }
    // The fan shows only what is ahead, and posts are far apart.
    let onward = objective.and_then(|to| geography.route(judgement.here, to).take(2).last());
    let away = onward.map_or(heading(threat.at, feet), |step| {
        heading(feet, judgement.at(step.to))
    });
    for (turn, distance) in [-1.2, -0.75, -0.35, 0.0, 0.35, 0.75, 1.2]
        .into_iter()
        .flat_map(|turn| [(turn, 100.0 * within), (turn, 200.0 * within)])
    {
        let at = feet + (Vec2::from_angle(turn).rotate(away) * distance).extend(0.0);
        if !judgement.in_sight(threat.at, at) {
            consider_ground(at, &mut consider);
        }
    }
    let is_near = |post: &PostId| geography.seconds(judgement.here, *post) < within + 0.4;
    let is_unseen = |post: &PostId| {
        threat
            .post
            .is_none_or(|threat| !geography.sees(threat, *post))
    };
    for post in geography
        .ids()
        .filter(is_near)
        .filter(is_unseen)
        .filter(|&post| judgement.can_stand(post))
    {
        consider(judgement.at(post), post);
    }
    found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    found
        .into_iter()
        .map(|found| found.1)
        .take(8)
        .find(|cover| hides(cover.at, threat.at, &judgement))
}

/// Whether neither shoulder of someone standing at a place would show.
pub fn hides(at: Vec3, from: Vec3, judgement: &Judgement) -> bool {
    let shoulder = (heading(from, at).perp() * 15.0).extend(0.0);
    !judgement.in_sight(from, at + shoulder) && !judgement.in_sight(from, at - shoulder)
}
