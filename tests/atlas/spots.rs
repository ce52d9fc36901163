//! Ambushes, and safe and dangerous spots.

use glam::{Vec3, vec3};
use racc_atlas::PlayRecord;
use racc_ffi::MOVE_NOMONSTERS;
use racc_ffi::api::*;
use racc_harness::BspHull;

use crate::support::*;

fn ambush(room: &AtlasRoom, me: &str, target: &str) -> CallResult<racc_spot> {
    let (me, target) = (room.marker(me), room.marker(target));
    ask!(room, ambush(raw(&me), raw(&target)))
}

/// The only cover from the goal is the bend, whose inner corner is at (320, 64) from the start.
#[test]
fn with_no_kills_an_ambush_is_beside_cover() {
    let room = room("corner");
    let spot = ambush(&room, "start", "goal").unwrap();
    assert_eq!((spot.source, spot.evidence), (RACC_FROM_GEOMETRY, 0));
    assert_near(spot.at, room.feet("start") + vec3(320.0, 0.0, 0.0), 72.0);
    let sees = |feet: Vec3| {
        let eyes = feet + Vec3::Z * 64.0;
        room.trace(
            BspHull::Point,
            eyes,
            room.marker("goal"),
            MOVE_NOMONSTERS,
            None,
        )
        .is_clear()
    };
    assert!(sees(spot.at.into()) && !sees(Vec3::from(spot.at) - Vec3::X * 48.0));
}

#[test]
fn an_ambush_is_where_most_killers_of_someone_there_have_stood() {
    let room = room("niche");
    let (target, recess) = (room.feet("goal"), room.feet("recess"));
    let [mouth, corridor] = [recess - Vec3::Y * 160.0, target - Vec3::X * 200.0];
    let mut kills = vec![kill(mouth, target); 3];
    kills.push(kill(corridor, target));
    // Neither kills of someone elsewhere count, nor those from where the target is out of sight.
    kills.extend([kill(corridor, room.feet("start")), kill(recess, target)].repeat(9));
    room.teach(PlayRecord {
        kills,
        ..PlayRecord::default()
    });
    let spot = ambush(&room, "start", "goal").unwrap();
    assert_eq!((spot.source, spot.evidence), (RACC_FROM_ATLAS, 3));
    assert_near(spot.at, mouth, 1.0);
}

#[test]
fn there_is_no_ambush_on_someone_behind_a_wall() {
    let room = room("sealed");
    assert_eq!(ambush(&room, "start", "goal").err(), Some(RACC_NO_SPOT));
}

#[test]
fn where_players_live_long_is_safe_and_where_they_die_is_dangerous() {
    let room = room("doorway");
    let near = |spots: Vec<racc_spot>, marker| {
        spots
            .into_iter()
            .find(|spot| Vec3::from(spot.at).distance(room.feet(marker)) < 32.0)
    };
    let safe = || list!(room, safe_spots()).unwrap();
    let dangerous = || -> Vec<racc_spot> { list!(room, dangerous_spots()).unwrap() };
    // At first there are only the map's own spawn points, and the far room has none.
    assert_eq!(
        near(safe(), "start").map(|it| (it.score, it.source)),
        Some((0.5, RACC_FROM_GEOMETRY))
    );
    assert!(near(safe(), "goal").is_none() && dangerous().is_empty());

    room.human("goal");
    (0..4).for_each(|_| room.die_at("start"));
    room.run(40.0);
    assert!(near(safe(), "start").is_none());
    let best = safe()[0];
    assert_eq!(room.area(best.at.into()), room.area(room.marker("goal")));
    assert!(best.score > 0.9 && best.source == RACC_FROM_ATLAS);

    room.die_at("goal");
    let scores: Vec<_> = dangerous().iter().map(|spot| spot.score).collect();
    assert_eq!(scores, [4.0, 1.0]);
    assert_near(dangerous()[0].at, room.feet("start"), 1.0);
}
