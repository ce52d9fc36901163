//! Monsters, which a server allows with `mp_allowmonsters`.

use glam::Vec3;
use racc_libraries::scene;
use racc_mind::brain::Reason;

use super::{Play, words};

/// Ada is armed and free, with a monster so far in front of her.
fn meet(class: &str, distance: f32) -> (Play, usize) {
    let stage = racc_libraries::scene("ring").cvar("mp_allowmonsters", 1);
    let play = Play::new(stage, "").arm("weapon_9mmAR");
    let at = play.scene.marker("start") + Vec3::new(distance, 0.0, -35.0);
    let monster = play.scene.spawn(class, &[("origin", &words(at))]).unwrap();
    play.scene.run(0.6);
    play.release();
    (play, monster)
}

#[scene]
fn it_kills_one_that_comes_for_it() {
    let (play, zombie) = meet("monster_zombie", 300.0);
    assert!(
        play.scene
            .run_until(6.0, || play.scene.health(zombie) <= 0.0)
    );
    assert_eq!(play.scene.health(play.ada), 100.0);
}

#[scene]
fn it_gets_away_from_one_that_it_cannot_beat() {
    let (play, gargantua) = meet("monster_gargantua", 300.0);
    let health = play.scene.health(gargantua);
    assert!(play.comes_to(Reason::MonsterIsTooStrong, 2.0));
    play.scene.run(6.0);
    assert_eq!(play.scene.health(gargantua), health);
    assert!(play.scene.health(play.ada) > 90.0);
}

#[scene]
fn it_leaves_a_peaceful_one_alone() {
    let (play, guard) = meet("monster_barney", 200.0);
    let health = play.scene.health(guard);
    play.scene.run(6.0);
    assert_eq!(play.scene.health(guard), health);
}
