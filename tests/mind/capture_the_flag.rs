//! Capture the flag, on the map with two bases. The bots are blue.

use glam::Vec3;
use racc_ffi::{EF_NODRAW, FL_GODMODE};
use racc_harness::{LoggedCall, Scene, Stage};
use racc_libraries::{assert_says, scene};
use racc_mind::brain::report::MindReport;
use racc_mind::brain::{Goal, Reason};

use super::{arm, comes_to, in_sight, passed, thinks_within, why};

struct Game {
    scene: Scene,
    bots: Vec<usize>,
    /// He is red, cannot be hurt, and is not drawn.
    enemy: usize,
}

const NAMES: [&str; 5] = ["Ada", "Bob", "Cy", "Di", "Ed"];

fn stage() -> Stage {
    (racc_libraries::scene("bases").set("chat", "off"))
        .cvar("mp_teamplay", 1)
        .cvar("mp_teamlist", "blue;red")
        .cvar("sv_ag_gametype", "ctf")
}

/// The bots are armed, and wait at their base until they are let go.
fn game(bots: usize) -> Game {
    let scene = stage().start();
    let enemy = scene.join_human_with("Enemy", &[("model", "red")]);
    scene.put(enemy, "goal");
    scene.edit(enemy, |vars| {
        (vars.effects, vars.flags) = (EF_NODRAW, vars.flags | FL_GODMODE)
    });
    let join = |(index, name): (usize, &&str)| {
        let bot = scene.bot_with(
            "start",
            &format!("name={name} team=blue skill=expert personality=achiever"),
        );
        scene.place(
            bot,
            scene.marker("start") + Vec3::X * 48.0 * (1.0 + index as f32),
        );
        scene.command(&format!(
            "racc goto {name} {}",
            super::words(scene.origin(bot))
        ));
        for gun in ["weapon_gauss", "weapon_9mmAR", "weapon_357", "weapon_egon"] {
            arm(&scene, bot, gun);
        }
        bot
    };
    let bots = NAMES[..bots].iter().enumerate().map(join).collect();
    scene.run(2.0);
    Game { scene, bots, enemy }
}

impl Game {
    fn release(&self) {
        NAMES[..self.bots.len()]
            .iter()
            .for_each(|name| _ = self.scene.command(&format!("racc goto {name}")));
    }

    /// A player touches the flag at a base, and is then at a marker.
    fn steal(&self, player: usize, base: &str, then: &str) {
        self.scene.put(player, base);
        self.scene.run(0.1);
        self.scene.put(player, then);
    }

    fn teammate(&self, marker: &str) -> usize {
        let human = self.scene.join_human_with("Mate", &[("model", "blue")]);
        self.scene.put(human, marker);
        self.scene.run(0.5);
        human
    }

    fn captures_within(&self, seconds: f64) -> bool {
        self.scene.run_until(seconds, || {
            let mut log = self.scene.take_log().into_iter();
            log.any(|it| matches!(it.call, LoggedCall::Log(line) if line.contains("\"Capture\"")))
        })
    }

    fn distance(&self, player: usize, marker: &str) -> f32 {
        self.scene
            .origin(player)
            .distance(self.scene.marker(marker))
    }

    fn defenders(&self) -> usize {
        let defends = |name: &&&str| {
            why(&self.scene, name)
                .scores
                .iter()
                .any(|it| it.goal == Goal::Defend)
        };
        NAMES[..self.bots.len()].iter().filter(defends).count()
    }
}

#[scene]
fn it_takes_the_flag_and_brings_it_home_with_or_without_a_squad() {
    for squad in ["on", "off"] {
        let scene = stage().start();
        let ada = scene.bot_with(
            "start",
            &format!("name=Ada team=blue skill=expert squad={squad}"),
        );
        assert_says(&scene.command("racc status"), "capture the flag");
        let game = Game {
            scene,
            bots: vec![ada],
            enemy: 0,
        };
        assert!(comes_to(&game.scene, "Ada", Reason::BringsFlagHome, 60.0));
        assert!(game.captures_within(25.0));
    }
}

#[scene]
fn it_goes_after_the_enemy_who_has_its_flag_and_returns_what_he_drops() {
    let game = game(1);
    game.steal(game.enemy, "blue", "lane");
    game.scene.edit(game.enemy, |vars| {
        (vars.effects, vars.flags) = (0, vars.flags & !FL_GODMODE)
    });
    game.release();
    assert!(comes_to(&game.scene, "Ada", Goal::ChaseCarrier, 3.0));
    assert!(
        game.scene
            .run_until(20.0, || !game.scene.is_alive(game.enemy))
    );
    assert!(comes_to(&game.scene, "Ada", Goal::ReturnFlag, 3.0));
    assert!(
        game.scene
            .run_until(10.0, || game.scene.find("item_flag_team1").len() == 1)
    );
}

#[scene]
fn where_a_flag_is_dropped_out_of_sight_changes_nothing_until_it_is_seen() {
    let first_steps = |y: f32| {
        let game = game(1);
        game.steal(game.enemy, "blue", "goal");
        game.scene.place(game.enemy, Vec3::new(1152.0, y, 36.0));
        game.scene.run(0.5);
        game.scene.kill(game.enemy);
        game.release();
        game.scene.run(2.0);
        assert_eq!(game.scene.find("item_flag_team1").len(), 2);
        game.scene.origin(game.bots[0])
    };
    assert_eq!(first_steps(672.0), first_steps(-672.0));
}

#[scene]
fn with_both_flags_out_it_waits_out_of_sight_and_scores_when_its_own_is_back() {
    let game = game(1);
    let (scene, ada) = (&game.scene, game.bots[0]);
    let mate = game.teammate("lane");
    game.steal(game.enemy, "blue", "goal");
    game.steal(ada, "red", "middle");
    game.release();
    assert!(comes_to(scene, "Ada", Reason::BothFlagsAreOut, 2.0));
    assert!(!game.captures_within(14.0));
    assert!(
        game.distance(ada, "blue") < 1100.0
            && !in_sight(scene, scene.origin(ada), scene.marker("middle"))
    );
    scene.kill(game.enemy);
    scene.run(1.0);
    let dropped = scene.find("item_flag_team1")[1];
    scene.place(mate, scene.origin(dropped) + Vec3::Z * 37.0);
    assert!(game.captures_within(10.0));
}

#[scene]
fn while_a_teammate_carries_some_escort_him_and_the_rest_keep_the_flag_at_home() {
    let game = game(3);
    game.steal(game.teammate("lane"), "red", "lane");
    game.release();
    game.scene.run(6.0);
    assert_eq!(game.defenders(), 2);
    let escorts = |name: &&str| why(&game.scene, name).has_goal(Goal::EscortCarrier);
    assert!((0..40).any(|_| {
        game.scene.run(0.2);
        NAMES[..3].iter().any(escorts)
    }));
}

#[scene]
fn of_five_one_defends_unless_a_human_does() {
    let bots = game(5);
    bots.release();
    bots.scene.run(6.0);
    assert_eq!(bots.defenders(), 1);

    let mixed = game(4);
    let human = mixed.teammate("start");
    mixed.scene.place(
        human,
        mixed.scene.marker("blue") + Vec3::new(250.0, 260.0, 0.0),
    );
    mixed
        .bots
        .iter()
        .for_each(|&bot| mixed.scene.look_at(bot, mixed.scene.origin(human)));
    mixed.scene.run(2.0);
    mixed.release();
    mixed.scene.run(6.0);
    assert_eq!(mixed.defenders(), 0);
    mixed.scene.kick(human);
    mixed.teammate("goal");
    let has_one = (0..300).any(|_| {
        mixed.scene.run(0.2);
        mixed.defenders() == 1
    });
    assert!(has_one);
}

#[scene]
fn two_attackers_come_at_the_base_by_different_lanes() {
    let game = game(2);
    game.scene.remove(game.scene.find("weapon_gauss")[0]);
    game.release();
    assert!(comes_to(&game.scene, "Bob", Reason::Flanks, 10.0));
    assert!(!why(&game.scene, "Ada").has_reason(Reason::Flanks));
    assert!(
        game.scene
            .run_until(30.0, || game.bots.iter().any(|&bot| passed(
                &game.scene,
                bot,
                "red"
            )))
    );
}

#[scene]
fn it_defends_gets_the_flag_and_goes_to_a_base_as_it_is_told() {
    let game = game(1);
    let (scene, ada, human) = (&game.scene, game.bots[0], game.teammate("lane"));
    game.release();
    scene.client_command(human, "say_team defend");
    assert!(comes_to(scene, "Ada", Goal::Defend, 6.0));
    let sets_out = |it: &MindReport| it.has_goal(Goal::TakeFlag);
    assert!(!thinks_within(scene, "Ada", sets_out, 8.0));
    assert!(game.distance(ada, "blue") < 900.0);
    scene.client_command(human, "say_team get the flag");
    assert!(game.captures_within(50.0));
    scene.client_command(human, "say_team go to the red base");
    assert!(comes_to(scene, "Ada", Reason::ToldToGo, 2.0));
    assert!(scene.run_until(20.0, || game.distance(ada, "red") < 300.0));
}
