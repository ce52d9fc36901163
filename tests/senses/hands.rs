//! No level is an aimbot.

use racc_ffi::{FL_GODMODE, IN_ATTACK, IN_BACK, IN_FORWARD, IN_JUMP, IN_MOVELEFT, IN_MOVERIGHT};
use racc_harness::{Flavour, Input, LoggedCall};
use racc_libraries::{arena, scene};
use racc_mind::profile::SkillLevels;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::{Watchpost, most, watchpost};

/// The seconds from an enemy's appearing, as plain as can be, to the first command that differs.
fn response(post: &Watchpost, wait: f64) -> f64 {
    post.scene.run(wait);
    post.scene.take_log();
    post.appear(post.off(150.0, 30.0));
    post.scene.hold(
        post.human,
        Input {
            forward: 150.0,
            ..Input::default()
        },
    );
    post.scene.edit(post.human, |vars| vars.velocity[0] = 150.0);
    let start = post.scene.time();
    let responds = |(input, _): &(Input, u8)| input.yaw != 0.0 || input.buttons != 0;
    assert!(
        post.scene
            .run_until(4.0, || post.scene.commands(post.bot).iter().any(responds))
    );
    // The frame that brought the command began this long ago.
    post.scene.time() - start - 0.01
}

#[scene(once)]
fn each_level_responds_sooner_than_the_last_and_none_within_150_ms() {
    let quickest = SkillLevels::NAMES.map(|skill| {
        (0..9)
            .map(|frames| response(&watchpost("flat", skill), f64::from(frames) * 0.01))
            .fold(9.0, f64::min)
    });
    println!("{quickest:.3?}");
    assert!(quickest.is_sorted_by(|worse, better| worse > better) && quickest[4] > 0.1499);
}

#[scene]
fn an_admins_file_changes_a_level_and_a_bad_one_is_reported() {
    let with =
        |file: &str| scene("flat").setup(|setup| setup.file("addons/racc/levels.toml", file));
    assert!(
        response(
            &Watchpost::new(
                with("version = 1\n[expert]\nreaction_seconds = 1.5"),
                "expert"
            ),
            0.0
        ) > 1.5
    );
    let scene = with("version = 1\n[expert]\nfastest_turn = 5000").start();
    scene.bot("start");
    assert!(scene.console().contains(
        "levels.toml, line 3: `fastest_turn` of [expert] must be a number from 180 to 1200"
    ));
}

/// The bot's yaw at the end of each command of a turn to a wound, from the start of the first that moves.
fn flick(post: &Watchpost, to: glam::Vec3) -> Vec<(f32, f32)> {
    post.scene.take_log();
    post.wound(1, to);
    post.scene.run(2.2);
    let moving = post
        .scene
        .commands(post.bot)
        .into_iter()
        .skip_while(|(input, _)| input.yaw == 0.0);
    let timed = moving.scan(0.0, |time, (input, msec)| {
        *time += f32::from(msec) / 1000.0;
        Some((*time, input.yaw.abs()))
    });
    [(0.0, 0.0)].into_iter().chain(timed).collect()
}

fn time_to_reach(flick: &[(f32, f32)], yaw: f32) -> f32 {
    let pair = flick
        .windows(2)
        .find(|pair| pair[1].1 >= yaw)
        .unwrap_or_else(|| panic!("{flick:?}"));
    pair[0].0 + (pair[1].0 - pair[0].0) * (yaw - pair[0].1) / (pair[1].1 - pair[0].1)
}

#[scene]
fn a_flick_of_90_degrees_takes_at_least_150_ms_and_strays_off_its_axis() {
    for skill in SkillLevels::NAMES {
        let post = watchpost("hum", skill);
        let seconds = time_to_reach(&flick(&post, post.off(0.0, 300.0)), 85.0);
        let strayed = most(
            post.scene
                .commands(post.bot)
                .iter()
                .map(|(input, _)| input.pitch.abs()),
        );
        println!("{skill}: {seconds:.3} s, {strayed:.2}° off");
        assert!(seconds >= 0.15 && strayed > 0.02);
    }
}

#[scene]
fn in_a_match_no_view_turns_faster_than_the_limit_and_no_key_moves_faster_than_a_finger() {
    let server = arena()
        .command("racc set skill expert; racc set quota 6")
        .start()
        .unwrap();
    server.run(40.0);
    let log = server.take_log();
    let (mut fastest, mut strokes, mut hasty) = (0.0_f32, 0, 0);
    for bot in server.players() {
        let (mut time, mut commands) = (0_u32, Vec::new());
        for entry in &log {
            if let LoggedCall::Move {
                player,
                input,
                msec,
                ..
            } = entry.call
                && player == bot
            {
                commands.push((time, input));
                time += u32::from(msec);
            }
        }
        let view = |input: Input| racc_base::geometry::View {
            pitch: input.pitch,
            yaw: input.yaw,
        };
        // Only the game turns a view further in one command, at a spawn or a teleporter. No run of
        // four commands holds two of those, so the two middle turns of each run are the hand's.
        for run in commands.windows(5) {
            let mut rates: Vec<f32> = run
                .windows(2)
                .map(|pair| {
                    view(pair[0].1).degrees_from(view(pair[1].1).forward()) * 1000.0
                        / (pair[1].0 - pair[0].0) as f32
                })
                .collect();
            rates.sort_by(f32::total_cmp);
            fastest = fastest.max(rates[1]);
        }
        for key in [
            IN_ATTACK,
            IN_JUMP,
            IN_FORWARD,
            IN_BACK,
            IN_MOVELEFT,
            IN_MOVERIGHT,
        ] {
            let moves: Vec<_> = commands
                .windows(2)
                .filter(|pair| (pair[0].1.buttons ^ pair[1].1.buttons) & key != 0)
                .collect();
            let is_hasty = |pair: &&[&[(u32, Input)]]| pair[1][1].0 - pair[0][1].0 < 50;
            hasty += moves.windows(2).filter(is_hasty).count();
            strokes += moves.len();
        }
    }
    // A dead bot's command is withheld while its spawn is taken, which may cut a press short.
    assert!(hasty * 500 <= strokes, "{hasty} of {strokes}");
    assert!(
        (500.0..1200.0).contains(&fastest) && strokes > 500,
        "{fastest} {strokes}"
    );
}

#[scene]
fn the_hand_quickens_with_experience_and_slows_before_a_better_weapon() {
    let post = watchpost("flat", "normal");
    post.appear(post.off(300.0, 0.0));
    post.scene.run(15.0);
    let hand = Vec::from_iter(post.states().map(|it| it.hand));
    assert!(
        hand.is_sorted() && hand[hand.len() - 1] > hand[0] + 0.02,
        "{hand:?}"
    );

    let post = watchpost("flat", "normal");
    post.scene.give(post.human, "weapon_egon");
    post.scene.client_command(post.human, "weapon_egon");
    post.appear(post.off(300.0, 0.0));
    post.scene.run(1.5);
    assert!(post.states().any(|it| it.hand < hand[0] - 0.01));
}

#[scene]
fn a_revolvers_kick_throws_the_aim_off() {
    let steady = "version = 1\n[normal]\ntremor = 0\nhand_leak = 0";
    let post = Watchpost::new(
        scene("flat").setup(|setup| setup.file("addons/racc/levels.toml", steady)),
        "normal",
    );
    post.scene.give(post.bot, "weapon_357");
    post.scene.run(1.5);
    post.appear(post.off(600.0, 0.0));
    let fires = || {
        post.scene
            .take_log()
            .iter()
            .any(|entry| matches!(&entry.call, LoggedCall::Event(event) if event.name.contains("python")))
    };
    assert!(post.scene.run_until(5.0, fires));
    let aimed = post.scene.vars(post.bot).v_angle[0];
    post.scene.run(0.4);
    let thrown = most(
        post.scene
            .commands(post.bot)
            .iter()
            .map(|(input, _)| input.pitch - aimed),
    );
    assert!((2.0..10.0).contains(&thrown), "{thrown}");
}

/// The pistol shots that hit and those fired, at a target 600 units away that picks a side at random
/// every 0.2 to 0.6 s, or else stands still.
fn shots(skill: &str, dodges: bool) -> (usize, usize) {
    let post = Watchpost::new(
        scene("flat").setup(|setup| setup.flavour(Flavour::Xash)),
        skill,
    );
    let Watchpost { scene, bot, human } = &post;
    scene.command("racc set log info");
    scene.edit(*human, |vars| {
        (vars.health, vars.flags) = (1e5, vars.flags & !FL_GODMODE)
    });
    post.appear(post.off(600.0, 0.0));
    let (mut random, mut hits, mut fired) = (Pcg32::seed_from_u64(scene.seed()), 0, 0);
    while fired < 200 && scene.time() < 900.0 {
        let astray = scene.origin(*human) - post.off(600.0, 0.0);
        let side = if astray.y.abs() > 100.0 {
            astray.y.signum()
        } else {
            [-1.0, 1.0][random.random_range(0..2)]
        };
        scene.hold(
            *human,
            Input {
                side: side * 400.0 * f32::from(dodges),
                forward: -astray.x,
                ..Input::default()
            },
        );
        let mut health = scene.health(*human);
        scene.run_until(random.random_range(0.2..0.6), || {
            hits += usize::from(std::mem::replace(&mut health, scene.health(*human)) > health);
            false
        });
        let is_shot = |call: &LoggedCall| matches!(call, LoggedCall::Event(event) if event.name.contains("glock"));
        let new = scene
            .take_log()
            .iter()
            .filter(|entry| is_shot(&entry.call))
            .count();
        if (fired + new) / 17 > fired / 17 {
            scene.give(*bot, "ammo_9mmclip");
        }
        fired += new;
    }
    (hits, fired)
}

#[scene]
fn a_dodging_target_is_hard_to_hit_at_every_level() {
    let share = |skill, dodges| {
        let (hits, fired) = shots(skill, dodges);
        println!("{skill}, dodging {dodges}: {hits} of {fired}");
        assert!(fired >= 200);
        hits as f32 / fired as f32
    };
    let [novice, .., expert] = SkillLevels::NAMES.map(|skill| share(skill, true));
    assert!(novice < 0.2 && expert < 0.6 && expert > 1.5 * novice);
    // It is the dodging that does it.
    assert!(share("expert", false) > 0.8);
}

#[scene]
fn the_aim_goes_on_the_old_way_for_a_moment_after_he_turns_back() {
    let post = watchpost("flat", "expert");
    post.appear(post.off(600.0, -220.0));
    // How far the aim is to his left in each frame, while he runs sideways.
    let errors = |side: f32, seconds| {
        post.scene.hold(
            post.human,
            Input {
                side,
                ..Input::default()
            },
        );
        let mut errors = Vec::new();
        post.scene.run_until(seconds, || {
            let offset = post.scene.origin(post.human) - post.scene.origin(post.bot);
            errors.push(offset.x * post.yaw().to_radians().tan() - offset.y);
            false
        });
        errors
    };
    // The hand trembles, so one frame says little.
    let settled = |errors: &[f32]| errors.iter().rev().take(50).sum::<f32>() / 50.0;
    let (out, back) = (errors(-200.0, 2.0), errors(200.0, 1.5));
    let (before, after, worst) = (settled(&out), settled(&back), most(back));
    let usual = before.abs().max(after.abs());
    assert!(
        usual < 24.0 && worst > 32.0_f32.max(2.0 * usual),
        "{before} {worst} {after}"
    );
}

#[scene]
fn speed_jump_height_and_turn_time_are_the_same_at_any_frame_rate() {
    let figures = [100.0, 20.0, 512.0, 1000.0, 2000.0].map(|rate| {
        let post = Watchpost::new(
            scene("jump").setup(|setup| setup.frame_msec(1000.0 / rate)),
            "normal",
        );
        let Watchpost { scene, bot, human } = &post;
        scene.command("racc set log info");
        scene.kick(*human);
        scene.run(2.4);
        let turn = time_to_reach(&flick(&post, post.off(0.0, 300.0)), 70.0);
        scene.put(*bot, "start");
        scene.run(0.5);
        scene.send(*bot, "goal");
        assert!(scene.run_until(3.0, || scene.origin(*bot).x > post.off(2.0, 0.0).x));
        scene.hitch(0.4);
        assert!(scene.reaches(*bot, "goal", 6.0));
        let mut track = scene.track(*bot);
        track.dedup_by_key(|sample| sample.origin);
        let passes = |x: f32| {
            let pair = track
                .windows(2)
                .find(|pair| pair[1].origin.x >= post.off(x, 0.0).x)
                .unwrap();
            let share =
                (post.off(x, 0.0).x - pair[0].origin.x) / (pair[1].origin.x - pair[0].origin.x);
            let time = pair[0].time + (pair[1].time - pair[0].time) * f64::from(share);
            (time, pair[0].origin.lerp(pair[1].origin, share))
        };
        let [from, to] = [100.0, 170.0].map(passes);
        let speed = from.1.distance(to.1) / (to.0 - from.0) as f32;
        let feet = |sample: &racc_harness::Sample| {
            sample.origin.z - if sample.is_ducked { 0.0 } else { 18.0 }
        };
        // It may land on the ledge before the top of its arc, so that is worked out from its speed.
        let top = |sample: &racc_harness::Sample| {
            feet(sample) + sample.velocity.z.max(0.0).powi(2) / (2.0 * 800.0)
        };
        let height = most(track.iter().map(top)) - feet(&track[0]);
        println!("{rate} frames a second: speed {speed:.1}, jump {height:.1}, turn {turn:.3}");
        [speed, height, turn]
    });
    for index in 0..3 {
        let (greatest, least) = (
            most(figures.map(|it| it[index])),
            -most(figures.map(|it| -it[index])),
        );
        assert!(greatest < 1.05 * least, "{figures:?}");
    }
}
