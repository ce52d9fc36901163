//! The goals of a bot that needs nothing and knows of nobody: wander, explore and hunt.

use glam::Vec3;
use racc_nav::geography::PostId;
use racc_nav::mesh::{Area, AreaId, Traits};
use rand::RngExt;

use super::{Goal, GoalContext, Task};
use crate::brain::Situation;
use crate::percepts::DeathRole;
use crate::profile::Leaning;

const STROLL_UTILITY: f32 = 0.04;
const HUNT_UTILITY: f32 = 0.1;
const SPAWN_HUNT_UTILITY: f32 = 0.2;
/// No hunt scores more.
pub const BEST_HUNT: f32 = 0.36;
/// It looks for a fight from this strength.
const HUNT_ABOVE: f32 = 0.8;

/// Somewhere to go for the sake of going, which an explorer enjoys.
pub fn stroll(situation: &mut Situation) -> Option<Task> {
    let (now, feet, mesh) = (situation.now, situation.feet(), situation.mesh?);
    let explorer = situation.personality.share(Leaning::Explorer);
    let score = STROLL_UTILITY
        + if situation.faculties.mind {
            0.45 * explorer * explorer
        } else {
            0.0
        };
    let (layout, here, random) = (
        situation.memory.layout.as_ref()?,
        situation.memory.here,
        &mut *situation.random,
    );
    let fringe = layout.survey.fringe();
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
                Task::new(Goal::Explore, area.centre, "it has not seen what is there")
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
        layout.survey.knows(id)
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
        Task::new(
            Goal::Wander,
            mesh.areas[area].centre,
            "it has nothing better to do",
        )
        .scoring(score)
        .lasting(20.0, now),
    )
}

/// An explorer wants no part in whatever has left a body there.
pub fn shy_away(situation: &Situation) -> Option<Task> {
    const DISTASTE: f32 = 0.7;
    let (judgement, explorer, now) = (
        situation.judgement()?,
        situation.personality.share(Leaning::Explorer),
        situation.now,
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
        Task::new(Goal::Wander, judgement.at(away), "there is a body here")
            .scoring(DISTASTE * explorer)
            .lasting(10.0, now),
    )
}

pub fn has_seen(place: Vec3, situation: &Situation) -> bool {
    let known = situation
        .mesh
        .zip(situation.memory.layout.as_ref())
        .filter(|_| situation.percepts.looked);
    known.is_some_and(|(mesh, layout)| {
        mesh.areas
            .underfoot(place)
            .is_some_and(|spot| layout.survey.knows(spot.area))
    })
}

#[derive(Default)]
pub struct Hunt {
    killed_at: Option<f64>,
}

impl Hunt {
    pub fn take_in(&mut self, situation: &Situation) {
        if situation
            .percepts
            .obituaries
            .iter()
            .any(|obituary| obituary.part == DeathRole::Killer)
        {
            self.killed_at = Some(situation.now);
        }
    }

    /// It may leave out a hunt that scores less than `least`.
    pub fn propose(
        &self,
        least: f32,
        context: &GoalContext,
        situation: &Situation,
    ) -> Option<Task> {
        /// By then he has armed himself and gone.
        const STILL_AT_SPAWN: f64 = 5.0;
        let (strength, now) = (context.fight_odds.strength, situation.now);
        let judgement = situation
            .judgement()
            .filter(|_| strength > HUNT_ABOVE && !situation.hold_fire)?;
        let (geography, place_stats) = (judgement.geography, judgement.place_stats);
        let keenness = (0.6 + situation.personality.share(Leaning::Achiever)) * strength.min(1.1);
        // The game does not let a player appear right beside another.
        let is_elsewhere =
            |post: &PostId| judgement.can_stand(*post) && !geography.sees(judgement.here, *post);
        if self
            .killed_at
            .is_some_and(|when| now - when < STILL_AT_SPAWN)
        {
            let spawns = geography
                .ids()
                .filter(|&post| place_stats.is_spawn(post))
                .filter(is_elsewhere);
            if let Some(spawn) =
                spawns.min_by(|&a, &b| judgement.seconds(a).total_cmp(&judgement.seconds(b)))
            {
                // It stops short, or he would appear inside it.
                let near = geography
                    .route(judgement.here, spawn)
                    .map(|step| step.to)
                    .find(|&post| geography.sees(post, spawn))?;
                let task = Task::new(
                    Goal::Hunt,
                    judgement.at(near),
                    "its victim may come back there",
                )
                .watching(judgement.at(spawn) + Vec3::Z * 40.0);
                return Some(
                    task.scoring(
                        SPAWN_HUNT_UTILITY * keenness / (1.0 + judgement.seconds(near) / 4.0),
                    )
                    .lasting(8.0, now),
                );
            }
        }
        if HUNT_UTILITY * keenness < least {
            return None;
        }
        let promise = |&post: &PostId| {
            let draw = ((context.whim + post.index() as f32 * 0.618) * 256.0) as i32 as u8;
            let whim = 0.7 + 0.6 * f32::from(draw) / 256.0;
            let staleness = (place_stats.seconds_since_visit(post, now) / 20.0).min(1.0);
            place_stats.traffic(judgement.mesh, post) * whim * staleness
                / (6.0 + geography.seconds(judgement.here, post))
        };
        let in_rooms = geography
            .ids()
            .filter(|&post| !geography.room_of(post).is_hall)
            .filter(is_elsewhere);
        let (_, busiest) = in_rooms
            .map(|post| (promise(&post), post))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|best| best.0 > 0.0)?;
        let task = Task::new(
            Goal::Hunt,
            judgement.at(busiest),
            "enemies are often in that room",
        );
        Some(
            task.scoring(HUNT_UTILITY * keenness)
                .lasting(8.0 + 1.5 * judgement.seconds(busiest), now),
        )
    }
}
