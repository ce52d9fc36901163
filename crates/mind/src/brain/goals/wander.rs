//! Wander and explore: the goals of a bot that needs nothing and knows of nobody.

use glam::Vec3;
use racc_nav::geography::PostId;
use racc_nav::mesh::{Area, AreaId, Traits};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::{Goal, GoalSpec, RouteStyle, Task, When};
use crate::brain::Reason;
use crate::brain::{Beliefs, Persona};
use crate::profile::{Leaning, Personality};

pub(super) const WANDER: GoalSpec = GoalSpec {
    considered: When::Free,
    propose: |review, context, beliefs| {
        if review.top().is_none() {
            let task = somewhere_to_go(beliefs, context.persona, review.random);
            review.offer(task);
        }
    },
    is_over: |progress, _, beliefs| progress.is_within(64.0, beliefs),
    keeps_detour: true,
    uses_cover: true,
    ..GoalSpec::named("wander")
};

/// It is proposed in place of wandering, where there is something to explore.
pub(super) const EXPLORE: GoalSpec = GoalSpec {
    name: "explore",
    considered: When::Never,
    is_over: |progress, _, beliefs| {
        has_seen(progress.task.at, beliefs) || progress.is_within(64.0, beliefs)
    },
    route: RouteStyle::Shortest,
    ..WANDER
};

/// To an onlooker this is wandering, so it goes by that name.
pub(super) const AVOID_CORPSE: GoalSpec = GoalSpec {
    considered: When::OutOfDuel,
    propose: |review, context, beliefs| {
        review.offer(shy_away(beliefs, context.persona.personality))
    },
    ..WANDER
};

/// Somewhere to go for the sake of going, which an explorer enjoys.
fn somewhere_to_go(beliefs: &Beliefs, persona: &Persona, random: &mut Pcg32) -> Option<Task> {
    let (now, feet, mesh) = (beliefs.now, beliefs.feet(), beliefs.mesh?);
    let explorer = persona.personality.share(Leaning::Explorer);
    let score = beliefs.tuning.wander.utility
        + if persona.faculties.mind {
            beliefs.tuning.wander.explorer_utility * explorer * explorer
        } else {
            0.0
        };
    let (layout, here) = (beliefs.memory.layout.as_ref()?, beliefs.memory.here);
    let fringe = layout.explored.fringe();
    let is_fair = |area: &Area| {
        area.is(Traits::REACHABLE)
            && !area.is(Traits::TRAP
                | Traits::TELEPORTER
                | Traits::WATER
                | Traits::LADDER
                | Traits::CROUCH)
            && area.ground.harm == 0.0
    };
    if !fringe.is_empty() && random.random_bool(0.5 + 0.5 * f64::from(explorer)) {
        let drawn = (0..8)
            .map(|_| &mesh.areas[fringe[random.random_range(0..fringe.len() as u32) as usize]]);
        let promise = |area: &Area| area.size() / (300.0 + area.centre.distance(feet));
        let best = drawn
            .filter(|area| is_fair(area))
            .max_by(|a, b| promise(a).total_cmp(&promise(b)));
        if let Some(area) = best.filter(|area| area.size() > 1000.0) {
            return Some(
                Task::new(Goal::Explore, area.centre, Reason::Unexplored)
                    .scoring(score + 0.1)
                    .lasting(15.0, now),
            );
        }
    }
    let has_way = |id: AreaId| {
        let posts = here.zip(mesh.geography.post_in(id, mesh.areas[id].centre));
        posts.is_none_or(|(here, there)| mesh.geography.seconds(here, there).is_finite())
    };
    let drawn = (0..48).map(|_| AreaId(random.random_range(0..mesh.areas.len() as u32)));
    let known = drawn.filter(|&id| {
        layout.explored.knows(id)
            && is_fair(&mesh.areas[id])
            && mesh.areas[id].centre.distance(feet) > 128.0
            && has_way(id)
    });
    // Players are met in the open. An explorer minds more that he has not been there of late, and that nobody has died there.
    let promise = |&id: &AreaId| {
        let (area, place_stats) = (&mesh.areas[id], &layout.place_stats);
        let post = mesh.geography.post_in(id, area.centre);
        let novelty = post.map_or(0.0, |post| {
            (place_stats.seconds_since_visit(post, now) / 120.0).min(1.0)
                - 4.0 * place_stats.dread(post, now)
        });
        (1.0 - explorer) * (area.size() / 40_000.0).min(1.0) + explorer * novelty
    };
    let area = known
        .take(6)
        .max_by(|a, b| promise(a).total_cmp(&promise(b)))?;
    Some(
        Task::new(Goal::Wander, mesh.areas[area].centre, Reason::Idle)
            .scoring(score)
            .lasting(20.0, now),
    )
}

/// An explorer wants no part in whatever has left a body there.
fn shy_away(beliefs: &Beliefs, personality: Personality) -> Option<Task> {
    let (judgement, explorer, now) = (
        beliefs.judgement()?,
        personality.share(Leaning::Explorer),
        beliefs.now,
    );
    let corpse = judgement
        .place_stats
        .latest_corpse()
        .filter(|corpse| now - corpse.found_at < 1.5 && explorer > 0.3)?;
    let from = judgement.mesh.post_at(corpse.at)?;
    let lead = |post: PostId| {
        judgement.geography.seconds(from, post).min(6.0) - 0.6 * judgement.seconds(post)
    };
    let posts = judgement
        .geography
        .ids()
        .filter(|&post| judgement.can_stand(post) && judgement.seconds(post) < 8.0);
    let (_, away) = posts
        .map(|post| (lead(post), post))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(
        Task::new(Goal::AvoidCorpse, judgement.at(away), Reason::BodyHere)
            .scoring(beliefs.tuning.wander.distaste * explorer)
            .lasting(10.0, now),
    )
}

fn has_seen(place: Vec3, beliefs: &Beliefs) -> bool {
    let known = beliefs
        .mesh
        .zip(beliefs.memory.layout.as_ref())
        .filter(|_| beliefs.percepts.looked);
    known.is_some_and(|(mesh, layout)| {
        mesh.areas
            .underfoot(place)
            .is_some_and(|spot| layout.explored.knows(spot.area))
    })
}
