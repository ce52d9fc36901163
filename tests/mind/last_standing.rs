//! Last team standing, on the map with two bases. The bots are blue.

use racc_ffi::{EF_NODRAW, FL_GODMODE, IN_ATTACK, IN_ATTACK2};
use racc_harness::Scene;
use racc_libraries::{assert_says, scene};
use racc_mind::brain::Reason;

use super::{comes_to, thinks_within};

const COUNTDOWN_SECONDS: f64 = 8.0;

struct Round {
    scene: Scene,
    bots: Vec<usize>,
    enemy: usize,
}

/// The countdown has just begun.
fn round(game_type: &str, bots: &[&str], options: &str) -> Round {
    tuned_round(game_type, bots, options, "")
}

fn tuned_round(game_type: &str, bots: &[&str], options: &str, tuning: &str) -> Round {
    let scene = (racc_libraries::scene("bases").set("chat", "off"))
        .tuning(tuning)
        .cvar("mp_teamplay", 1)
        .cvar("mp_teamlist", "blue;red")
        .cvar("sv_ag_gametype", game_type)
        .start();
    let join = |name: &&str| {
        scene.command(&format!(
            "racc add name={name} team=blue skill=expert personality=achiever {options}"
        ));
        assert!(scene.run_until(10.0, || scene.player(name).is_some()));
        scene.player(name).unwrap()
    };
    let bots = bots.iter().map(join).collect();
    let enemy = scene.join_human_with("Enemy", &[("model", "red")]);
    Round { scene, bots, enemy }
}

impl Round {
    /// The enemy cannot be found, and the bots are at markers.
    fn begin(&self, markers: &[&str]) {
        self.scene.run(COUNTDOWN_SECONDS + 0.3);
        self.scene.edit(self.enemy, |vars| {
            (vars.effects, vars.flags) = (EF_NODRAW, vars.flags | FL_GODMODE)
        });
        self.bots
            .iter()
            .zip(markers)
            .for_each(|(&bot, marker)| self.scene.put(bot, marker));
    }
}

#[scene(3 of 4)]
fn the_dead_sit_out_a_round_and_play_the_next() -> bool {
    let round = round("lms", &["Ada", "Bob"], "");
    let (scene, ada) = (&round.scene, round.bots[0]);
    round.begin(&["start", "lane"]);
    scene.kill(ada);
    assert!(!scene.run_until(20.0, || scene.is_alive(ada)));
    scene.kill(round.enemy);
    assert!(scene.run_until(COUNTDOWN_SECONDS + 3.0, || scene.is_alive(ada)));
    scene.run_until(90.0, || !scene.is_alive(round.enemy))
}

#[scene]
fn nobody_shoots_during_the_countdown_and_a_mode_is_followed_in_mid_map() {
    let round = round("tdm", &["Ada"], "");
    let (scene, ada) = (&round.scene, round.bots[0]);
    scene.edit(round.enemy, |vars| vars.flags |= FL_GODMODE);
    scene.put(round.enemy, "blue");
    scene.put(ada, "start");
    scene.send(ada, "start");
    scene.look_at(ada, scene.origin(round.enemy));
    let shoots = || scene.vars(ada).button & (IN_ATTACK | IN_ATTACK2) != 0;
    assert!(scene.run_until(8.0, shoots));
    assert_says(&scene.command("racc status"), "deathmatch");
    scene.set_cvar("sv_ag_gametype", "lms");
    scene.run(2.0);
    assert_says(&scene.command("racc status"), "last man or team standing");
    assert!(!scene.run_until(COUNTDOWN_SECONDS - 3.0, shoots));
}

#[scene]
fn a_squad_comes_together_keeps_its_guns_charged_and_does_not_stay_put() {
    // Three would soon split up to search for one.
    let round = tuned_round("lms", &["Ada", "Bob", "Cy"], "", "[group]\nsplits_at = 30");
    let scene = &round.scene;
    round.begin(&["start", "goal", "lane"]);
    assert!(comes_to(scene, "Ada", Reason::LeadsGroup, 8.0));
    assert!(comes_to(scene, "Cy", Reason::KeepsWithGroup, 8.0));
    let leader = || scene.origin(round.bots[0]);
    let are_together = || {
        round
            .bots
            .iter()
            .all(|&bot| scene.origin(bot).distance(leader()) < 450.0)
    };
    assert!(scene.run_until(20.0, are_together));
    assert!(scene.run_until(5.0, || scene.vars(round.bots[1]).button & IN_ATTACK2 != 0));
    let met_at = leader();
    assert!(scene.run_until(40.0, || leader().distance(met_at) > 700.0 && are_together()));
}

#[scene]
fn without_squad_play_each_goes_its_own_way() {
    let round = round("lms", &["Ada", "Bob"], "squad=off");
    round.begin(&["start", "goal"]);
    assert!(!thinks_within(
        &round.scene,
        "Bob",
        Reason::KeepsWithGroup,
        10.0
    ));
}
