//! The four kinds of player differ in what they do, on finding a body and over a whole match.

use glam::Vec3;
use racc_ffi::FL_GODMODE;

use racc_libraries::{arena, scene};
use racc_mind::brain::Goal;

use super::{Play, why};

#[scene]
fn at_a_body_an_explorer_keeps_away_an_achiever_loots_and_moves_on_and_a_griefer_camps() {
    let [explorer, achiever, griefer] = ["explorer", "achiever", "griefer"].map(|kind| {
        // If he came back to life in her room, she would leave the body to fight him.
        let stage = scene("ring").cvar("mp_forcerespawn", 0);
        let play = Play::new(stage, &format!("personality={kind}")).arm("weapon_gauss");
        let body = play.scene.marker("start") + Vec3::X * 250.0;
        play.scene.place(play.enemy, body);
        play.scene
            .edit(play.enemy, |vars| vars.flags &= !FL_GODMODE);
        play.scene.kill(play.enemy);
        play.show_enemy(body);
        play.scene.run(0.6);
        play.release();
        play.scene.run(8.0);
        let track = play.scene.track(play.ada);
        let share = |test: &dyn Fn(&racc_harness::Sample) -> bool| {
            track.iter().filter(|it| test(it)).count() as f32 / track.len() as f32
        };
        let has_looted = play.scene.find("weaponbox").is_empty();
        (
            has_looted,
            share(&|it| it.origin.distance(body) < 400.0),
            share(&|it| it.velocity.length() < 20.0),
        )
    });
    println!(
        "looted, share of the time near the body, and standing: {explorer:?} {achiever:?} {griefer:?}"
    );
    assert!(!explorer.0 && explorer.1 < 0.4);
    assert!(achiever.0 && achiever.1 < 0.8 && achiever.2 < 0.2);
    assert!(griefer.1 > 0.9 && griefer.2 > 0.3);
}

/// Prints the table in docs/figures.md.
#[scene(2 of 4)]
fn over_a_match_each_kind_does_the_most_of_what_it_likes() -> bool {
    const KINDS: [&str; 4] = ["explorer", "achiever", "griefer", "escort"];
    const SAMPLES: u32 = 300;
    let server = arena().cvar("mp_teamplay", 1).start().unwrap();
    for (team, kind) in ["hgrunt", "scientist"]
        .into_iter()
        .flat_map(|team| KINDS.map(|kind| (team, kind)))
    {
        server.command(&format!(
            "racc add name={kind}_{team} team={team} personality={kind} skill=hard"
        ));
    }
    assert!(server.run_until(10.0, || server.players().len() == 8));
    let likes = [
        &[Goal::Wander, Goal::AvoidCorpse, Goal::Explore][..],
        &[Goal::Hunt, Goal::Chase, Goal::Collect],
        &[Goal::Ambush],
        &[Goal::Cooperate],
    ];
    let mut shares = [[0.0_f32; 4]; 4];
    for _ in 0..SAMPLES {
        server.run(1.0);
        for bot in server.players() {
            let name = server.name(bot);
            let Some(&top) = why(&server, &name).goals.first() else {
                continue;
            };
            let kind = KINDS
                .iter()
                .position(|kind| name.starts_with(kind))
                .unwrap();
            let liked = likes.iter().position(|goals| goals.contains(&top.goal));
            liked.inspect(|&liked| shares[kind][liked] += 50.0 / SAMPLES as f32);
        }
        server.take_log();
    }
    println!("{likes:?}");
    KINDS
        .iter()
        .zip(shares)
        .for_each(|(kind, row)| println!("{kind}: {row:.0?}"));
    (0..4)
        .all(|own| (0..4).all(|other| other == own || shares[own][own] > 1.1 * shares[other][own]))
}
