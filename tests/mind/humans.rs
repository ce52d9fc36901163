//! A bot with a human on its team: what it tells him, and what it does when he asks or tags along.

use std::collections::VecDeque;

use glam::Vec3;
use racc_ffi::{FL_GODMODE, IN_USE};
use racc_harness::{Arg, LoggedCall, Scene, Stage};
use racc_libraries::scene;
use racc_mind::brain::report::MindReport;
use racc_mind::brain::{Goal, Reason};

use super::{arm, comes_to, degrees_off, lay, thinks_within, why};

struct Pair {
    scene: Scene,
    ada: usize,
    human: usize,
}

/// The human stands 200 units in front of Ada, who is armed.
fn pair(room: &str) -> Pair {
    pair_on(racc_libraries::scene(room))
}

fn pair_on(stage: Stage) -> Pair {
    let scene = stage.cvar("mp_teamplay", 1).set("chat", "off").start();
    let human = scene.join_human_with("Human", &[("model", "hgrunt")]);
    scene.put(human, "goal");
    let ada = scene.bot_with(
        "start",
        "name=Ada team=hgrunt skill=expert personality=achiever",
    );
    arm(&scene, ada, "weapon_gauss");
    scene.send(ada, "start");
    scene.place(human, scene.marker("start") + Vec3::X * 200.0);
    scene.run(2.0);
    scene.command("racc goto Ada");
    Pair { scene, ada, human }
}

fn has_orders(report: &MindReport) -> bool {
    let orders = [Reason::ToldToFollow, Reason::ToldToHold, Reason::ToldToGo];
    orders.into_iter().any(|order| report.has_reason(order))
}

impl Pair {
    fn say(&self, line: &str) {
        self.scene
            .client_command(self.human, &format!("say_team {line}"));
    }

    fn apart(&self) -> f32 {
        self.scene
            .origin(self.ada)
            .distance(self.scene.origin(self.human))
    }

    /// What he has read of Ada's, each with its time.
    fn chat(&self) -> Vec<(f32, String)> {
        let line = |entry: racc_harness::LogEntry| match entry.call {
            LoggedCall::Message(message) if message.ent == Some(self.human) => {
                message.args.into_iter().find_map(|arg| match arg {
                    Arg::Text(text) => Some((
                        entry.time,
                        text.split_once("(TEAM) Ada: ")?.1.trim().to_owned(),
                    )),
                    _ => None,
                })
            }
            _ => None,
        };
        self.scene.take_log().into_iter().filter_map(line).collect()
    }
}

#[scene]
fn it_follows_holds_goes_and_roams_as_team_chat_tells_it() {
    let pair = pair("ring");
    let Pair { scene, ada, human } = &pair;
    pair.say("follow me");
    for marker in ["north_door", "north"] {
        assert!(scene.walk(*human, marker, 0, 5.0));
    }
    scene.run(2.5);
    assert!(pair.apart() < 300.0, "{}", scene.command("racc why Ada"));
    pair.say("Ada hold");
    scene.run(1.0);
    let post = scene.origin(*ada);
    scene.put(*human, "bend");
    scene.run(8.0);
    assert!(scene.origin(*ada).distance(post) < 100.0);
    pair.say("go to the gauss");
    assert!(comes_to(scene, "Ada", Reason::ToldToGo, 1.0));
    assert!(
        scene.run_until(6.0, || scene.origin(*ada).distance(scene.marker("item"))
            < 250.0),
        "{}",
        scene.command("racc why Ada")
    );
    scene.run(1.0);
    pair.say("roam");
    scene.run(2.0);
    assert!(!thinks_within(scene, "Ada", Goal::Cooperate, 2.0));
    let replies = pair
        .chat()
        .into_iter()
        .map(|line| line.1)
        .filter(|line| line.ends_with('.'));
    assert_eq!(
        replies.collect::<Vec<_>>(),
        ["Following.", "Holding here.", "On my way.", "Roaming."]
    );
}

#[scene]
fn go_alone_sends_it_the_way_that_he_faces() {
    let pair = pair("flat");
    pair.say("go");
    assert!(comes_to(&pair.scene, "Ada", Reason::ToldToGo, 1.0));
    assert!(pair.scene.run_until(6.0, || {
        pair.scene
            .origin(pair.ada)
            .distance(pair.scene.marker("goal"))
            < 250.0
    }));
}

#[scene]
fn orders_in_public_to_another_bot_or_from_the_other_team_are_not_obeyed() {
    let pair = pair("flat");
    let enemy = pair
        .scene
        .join_human_with("Enemy", &[("model", "scientist")]);
    pair.scene.client_command(enemy, "say_team hold");
    pair.scene.client_command(pair.human, "say hold");
    pair.scene.run(1.5);
    pair.say("Bob hold");
    assert!(!thinks_within(&pair.scene, "Ada", has_orders, 2.0));
}

#[scene]
fn the_use_key_has_it_follow_then_hold_then_roam() {
    let pair = pair("flat");
    for order in [Some(Reason::ToldToFollow), Some(Reason::ToldToHold), None] {
        pair.scene
            .place(pair.human, pair.scene.origin(pair.ada) + Vec3::Y * 60.0);
        pair.scene.look_at(pair.human, pair.scene.origin(pair.ada));
        pair.scene.press(pair.human, IN_USE);
        pair.scene.run(0.1);
        pair.scene.press(pair.human, 0);
        pair.scene.run(1.5);
        match order {
            Some(order) => assert!(comes_to(&pair.scene, "Ada", order, 0.5)),
            None => assert!(!thinks_within(&pair.scene, "Ada", has_orders, 0.5)),
        }
    }
}

#[scene]
fn it_notices_who_keeps_following_it_stays_with_him_covers_him_and_leaves_him_items() {
    let pair = pair("pillars");
    let Pair { scene, ada, human } = &pair;
    // He treads in her steps, some way behind.
    let (mut trail, mut is_noticed) = (VecDeque::new(), false);
    scene.run_until(60.0, || {
        trail.push_back(scene.origin(*ada));
        if let Some(step) = trail.pop_front_if(|step| step.distance(scene.origin(*ada)) > 150.0) {
            scene.place(*human, step);
        }
        is_noticed |= pair.chat().iter().any(|line| line.1 == "I am with you.");
        is_noticed
    });
    assert!(is_noticed);

    assert!(comes_to(scene, "Ada", Reason::IsFollowed, 6.0));
    scene.run(2.0);
    scene.edit(*ada, |vars| vars.armorvalue = 50.0);
    let aside = (scene.origin(*human) - scene.origin(*ada)).cross(Vec3::Z);
    let beside_him = scene.origin(*human) + aside.normalize() * 50.0;
    lay(scene, "item_battery", beside_him);
    let mut watches_his_back = false;
    for _ in 0..80 {
        scene.run(0.1);
        assert!(pair.apart() < 750.0);
        // She may tread on it as she leads on, but never goes for it.
        assert!(!why(scene, "Ada").has_goal(Goal::Collect));
        watches_his_back |=
            degrees_off(scene.vars(*ada).v_angle.into(), Vec3::ZERO, Vec3::X) > 100.0;
    }
    assert!(watches_his_back);

    // It was for his sake that she left it.
    scene.kick(*human);
    scene.send(*ada, "start");
    scene.run(25.0);
    scene.put(*ada, "start");
    scene.edit(*ada, |vars| vars.armorvalue = 50.0);
    let ahead = scene.marker("start") + Vec3::X * 200.0;
    lay(scene, "item_battery", ahead);
    scene.look_at(*ada, ahead);
    scene.run(0.5);
    scene.command("racc goto Ada");
    assert!(comes_to(scene, "Ada", Goal::Collect, 3.0));
}

#[scene]
fn sightings_come_as_short_rare_team_chat_with_a_landmark_unless_the_radio_is_off() {
    let lines = |radio: &str| {
        let pair = pair("ring");
        pair.scene.command(&format!("racc set radio {radio}"));
        let enemy = pair
            .scene
            .join_human_with("Enemy", &[("model", "scientist")]);
        pair.scene
            .place(enemy, pair.scene.marker("goal") + Vec3::Y * 150.0);
        pair.scene.edit(enemy, |vars| vars.flags |= FL_GODMODE);
        pair.scene.put(pair.ada, "north");
        pair.scene.send(pair.ada, "north");
        pair.scene.run(30.0);
        pair.chat()
    };
    let heard = lines("on");
    assert!(
        heard.iter().any(|line| line.1 == "Enemy near the gauss"),
        "{heard:?}"
    );
    assert!(
        heard.len() > 1 && heard.windows(2).all(|pair| pair[1].0 - pair[0].0 > 4.9),
        "{heard:?}"
    );
    assert_eq!(lines("off"), []);
}

#[scene]
fn two_who_hear_follow_me_both_follow() {
    let pair = pair("ring");
    let Pair { scene, ada, human } = &pair;
    let bob = scene.bot_with("start", "name=Bob team=hgrunt skill=expert");
    arm(scene, bob, "weapon_gauss");
    scene.send(*ada, "start");
    scene.send(bob, "start");
    scene.run(2.0);
    scene.command("racc goto Ada; racc goto Bob");
    scene.place(bob, scene.marker("start") + Vec3::Y * 64.0);
    scene.place(*ada, scene.marker("start") - Vec3::Y * 64.0);
    for bot in [*ada, bob] {
        scene.look_at(bot, scene.origin(*human));
    }
    pair.say("follow me");
    scene.run(1.0);
    for marker in ["north_door", "north", "goal"] {
        assert!(scene.walk(*human, marker, 0, 6.0));
    }
    scene.run(4.0);
    for bot in [*ada, bob] {
        assert!(scene.origin(bot).distance(scene.origin(*human)) < 350.0);
    }
}

#[scene]
fn it_comes_when_called_and_says_so_when_an_order_makes_no_sense() {
    let pair = pair("flat");
    pair.scene.send(pair.ada, "start");
    pair.scene.put(pair.ada, "start");
    pair.scene.put(pair.human, "goal");
    pair.scene.run(1.5);
    pair.say("come");
    pair.scene.run(0.5);
    pair.scene.command("racc goto Ada");
    assert!(pair.scene.run_until(6.0, || pair.apart() < 250.0));
    for line in ["get the flag", "go to the moon"] {
        pair.scene.run(2.0);
        pair.say(line);
    }
    pair.scene.run(2.0);
    let replies = Vec::from_iter(pair.chat().into_iter().map(|line| line.1));
    assert_eq!(
        replies,
        [
            "Coming.",
            "There is no flag to get.",
            "I do not know that place."
        ]
    );
}

#[scene]
fn it_goes_to_a_place_by_its_name_in_the_games_locations() {
    let stage = racc_libraries::scene("ring");
    let bend = stage.clone().start().marker("bend");
    let locations = format!("Far Bend#{}#{}#{}#", bend.x, bend.y, bend.z);
    let pair = pair_on(stage.setup(|setup| setup.file("locs/rooms_mind.loc", locations)));
    pair.say("go to far bend");
    assert!(comes_to(&pair.scene, "Ada", Reason::ToldToGo, 1.0));
    assert!(
        pair.scene
            .run_until(10.0, || pair.scene.origin(pair.ada).distance(bend) < 200.0)
    );
}
