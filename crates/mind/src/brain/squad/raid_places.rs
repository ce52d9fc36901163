//! The places of a raid: where it meets, which room it takes, and where each stands there.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::heading;
use racc_games::{ItemKind, WeaponTable};
use racc_nav::geography::{Doorway, PostId};

use crate::brain::goals::ambush_spot;
use crate::brain::judgement::Judgement;
use crate::memory::Memory;

/// A third of the way toward the nearest teammate.
pub fn meeting_place(judgement: &Judgement, memory: &Memory) -> Option<PostId> {
    let mates = memory
        .mates
        .iter()
        .filter(|mate| !mate.human)
        .filter_map(|mate| judgement.mesh.post_at(mate.feet));
    let nearest = mates.min_by(|&a, &b| judgement.seconds(a).total_cmp(&judgement.seconds(b)))?;
    let way = judgement
        .geography
        .route(judgement.here, nearest)
        .map(|step| step.to);
    let near = way.take_while(|&post| 3.0 * judgement.seconds(post) < judgement.seconds(nearest));
    [judgement.here]
        .into_iter()
        .chain(near)
        .filter(|&post| judgement.can_stand(post) && !judgement.place_stats.is_spawn(post))
        .last()
}

/// The doorway of the raid's room that a rank watches. The busiest are watched first.
pub fn doorway_of(post: PostId, rank: usize, judgement: &Judgement) -> Option<Doorway> {
    let mut doorways: ArrayVec<&Doorway, 16> = judgement
        .geography
        .room_of(post)
        .doorways
        .iter()
        .take(16)
        .collect();
    let traffic = |doorway: &Doorway| judgement.geography.post(doorway.outside).traffic;
    doorways.sort_unstable_by(|a, b| traffic(b).total_cmp(&traffic(a)));
    doorways.get(rank % doorways.len().max(1)).copied().copied()
}

/// Where a rank stands in the raid's room.
pub fn guard(
    post: PostId,
    holds: bool,
    rank: usize,
    doorway: Option<Doorway>,
    judgement: &Judgement,
) -> Vec3 {
    let held = doorway.filter(|_| holds);
    let lurk = held.and_then(|it| ambush_spot(it.inside, it.outside, 2.0, 300.0, judgement));
    let beside = judgement
        .geography
        .post(post)
        .steps
        .iter()
        .filter(|step| step.is_walk)
        .map(|step| step.to);
    let mut around = [post]
        .into_iter()
        .chain(beside)
        .filter(|&post| judgement.can_stand(post))
        .cycle();
    lurk.map_or(judgement.at(around.nth(rank).unwrap_or(post)), |lurk| {
        lurk.0
    })
}

/// A way into the target's room from another side than the nearest, which takes little longer.
pub fn far_doorway(target: PostId, judgement: &Judgement) -> Option<Doorway> {
    let (geography, middle) = (judgement.geography, judgement.at(target));
    let doorways = geography
        .room_of(target)
        .doorways
        .iter()
        .filter(|it| judgement.knows_the_map() && judgement.can_stand(it.outside));
    let seconds = |it: &Doorway| geography.seconds(judgement.here, it.outside);
    let front = doorways
        .clone()
        .min_by(|a, b| seconds(a).total_cmp(&seconds(b)))?;

    let others = doorways.filter(|it| {
        heading(middle, it.at).dot(heading(middle, front.at)) < 0.3
            && seconds(it) < seconds(front) + 5.0
            && geography.route(judgement.here, it.outside).all(|step| {
                !geography.sees(step.to, target) || geography.seconds(step.to, it.outside) < 1.0
            })
    });
    others
        .min_by(|a, b| seconds(a).total_cmp(&seconds(b)))
        .copied()
}

fn worth_holding(item_kind: ItemKind, weapon_table: &WeaponTable) -> f32 {
    match item_kind {
        ItemKind::Weapon(name) => weapon_table.power(&name).powi(2),
        ItemKind::Battery => 0.4,
        ItemKind::Health => 0.15,
        _ => 0.0,
    }
}

/// What lies within a few steps of a post.
pub fn value(
    post: PostId,
    judgement: &Judgement,
    memory: &Memory,
    weapon_table: &WeaponTable,
) -> f32 {
    let near = memory.pickups.iter().filter(|belief| {
        belief
            .post
            .is_some_and(|at| judgement.geography.seconds(post, at) < 2.0)
    });
    near.map(|belief| worth_holding(belief.item_kind, weapon_table))
        .sum()
}

/// The room that is most worth taking, for what lies in it and who passes through.
pub fn best_room(
    judgement: &Judgement,
    memory: &Memory,
    weapon_table: &WeaponTable,
    now: f64,
) -> Option<PostId> {
    let posts = memory
        .pickups
        .iter()
        .filter(|belief| worth_holding(belief.item_kind, weapon_table) >= 0.4)
        .filter_map(|belief| belief.post);
    let posts = posts.filter(|&post| {
        judgement.can_stand(post) && (2.0..40.0).contains(&judgement.seconds(post))
    });
    let promise = |post: PostId| {
        let staleness = (judgement.place_stats.seconds_since_visit(post, now) / 25.0).min(1.0);
        (value(post, judgement, memory, weapon_table).min(3.0)
            + 2.0 * judgement.place_stats.traffic(judgement.mesh, post))
            * staleness
            / (6.0 + judgement.seconds(post))
    };
    let (_, best) = posts
        .take(40)
        .map(|post| (promise(post), post))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(best)
}
