//! Bots of one team: what they tell each other, and what they do together.

use glam::Vec3;
use racc_ffi::{EF_NODRAW, FL_GODMODE, IN_ATTACK};
use racc_harness::Scene;
use racc_libraries::scene;
use racc_mind::arbiters::LegsPriority;
use racc_mind::brain::Reason;
use racc_mind::brain::report::MindReport;
use racc_mind::memory::LeadSource;

use super::{arm, comes_to, degrees_off, misses_gauss, thinks_within, why, words};

const NAMES: [&str; 3] = ["Ada", "Bob", "Cy"];

/// Bots who wait at markers until they are let go, and an enemy who is not yet drawn.
struct Team {
    scene: Scene,
    bots: Vec<usize>,
    enemy: usize,
}

fn team(room: &str, markers: &[&str], options: &str) -> Team {
    let scene = racc_libraries::untuned_scene(room)
        .cvar("mp_teamplay", 1)
        .cvar("mp_friendlyfire", 1)
        .set("chat", "off")
        .start();
    let enemy = scene.join_human_with("Enemy", &[("model", "scientist")]);
    scene.put(enemy, "goal");
    scene.edit(enemy, |vars| {
        (vars.effects, vars.flags) = (EF_NODRAW, vars.flags | FL_GODMODE)
    });
    let join = |(index, marker): (usize, &&str)| {
        let bot = scene.bot_with(
            marker,
            &format!(
                "name={} team=hgrunt skill=expert personality=achiever+escort {options}",
                NAMES[index]
            ),
        );
        scene.place(bot, scene.marker(marker) + Vec3::X * 40.0 * index as f32);
        scene.command(&format!(
            "racc goto {} {}",
            NAMES[index],
            words(scene.origin(bot))
        ));
        bot
    };
    let bots = markers.iter().enumerate().map(join).collect();
    scene.run(2.0);
    Team { scene, bots, enemy }
}

fn knows_of_enemy(report: &MindReport) -> bool {
    !report.leads.is_empty()
}

impl Team {
    fn armed(self, guns: &[&str]) -> Team {
        for (&bot, gun) in self
            .bots
            .iter()
            .flat_map(|bot| guns.iter().map(move |gun| (bot, gun)))
        {
            arm(&self.scene, bot, gun);
        }
        self
    }

    fn release(&self, bots: std::ops::Range<usize>) {
        bots.for_each(|index| _ = self.scene.command(&format!("racc goto {}", NAMES[index])));
    }

    fn show_enemy(&self, at: Vec3) {
        self.scene.place(self.enemy, at);
        self.scene.edit(self.enemy, |vars| vars.effects = 0);
    }
}

#[scene]
fn a_sighting_reaches_a_teammate_late_and_roughly_and_only_with_squad_play() {
    for (squad, is_told) in [("on", true), ("off", false)] {
        let team = team(
            "ring",
            &["start", "goal"],
            &format!("squad={squad} hearing=off"),
        );
        let place = team.scene.marker("start") + Vec3::new(301.0, 37.0, 0.0);
        team.show_enemy(place);
        assert!(!thinks_within(&team.scene, "Bob", knows_of_enemy, 0.8));
        assert_eq!(
            thinks_within(
                &team.scene,
                "Bob",
                |it: &MindReport| it.leads.iter().any(|lead| lead.source == LeadSource::Radio),
                2.5
            ),
            is_told
        );
        for lead in why(&team.scene, "Bob").leads {
            let error = (lead.at - place).truncate().length();
            assert!((5.0..70.0).contains(&error), "{error}");
        }
    }
}

#[scene]
fn a_reported_enemy_is_forgotten_at_his_obituary() {
    let team = team("ring", &["start", "goal"], "hearing=off");
    team.scene.give(team.enemy, "weapon_gauss");
    team.scene.run(1.0);
    team.show_enemy(team.scene.marker("start") + Vec3::X * 300.0);
    assert!(thinks_within(
        &team.scene,
        "Bob",
        |it: &MindReport| it
            .leads
            .iter()
            .flat_map(|lead| lead.enemy)
            .any(|enemy| enemy.weapon.as_str() == "gauss"),
        3.0
    ));
    team.scene.kill(team.enemy);
    team.scene.run(0.2);
    assert!(!thinks_within(&team.scene, "Bob", knows_of_enemy, 1.5));
}

#[scene]
fn a_teammate_hears_that_a_weapon_is_taken_and_times_it() {
    let team = team("ring", &["goal", "start"], "hearing=off");
    team.scene.put(team.enemy, "south");
    team.release(0..1);
    assert!(team.scene.reaches(team.bots[0], "item", 4.0));
    assert!(comes_to(&team.scene, "Bob", misses_gauss, 4.0));
}

#[scene]
fn a_weapon_is_left_to_the_nearer_and_to_the_needier() {
    let nearer = team("ring", &["north", "start"], "");
    nearer.release(0..2);
    nearer.scene.run(2.2);
    assert!(why(&nearer.scene, "Ada").has_reason(Reason::NeedsWeapon));
    assert!(!why(&nearer.scene, "Bob").has_reason(Reason::NeedsWeapon));
    let needier = team("ring", &["north_door", "bend"], "");
    arm(&needier.scene, needier.bots[0], "weapon_357");
    needier.release(0..2);
    assert!(needier.scene.reaches(needier.bots[1], "item", 12.0));
    needier.scene.run(0.5);
    let weapons = needier
        .bots
        .iter()
        .map(|&bot| needier.scene.vars(bot).weapons.count_ones());
    assert_eq!(weapons.collect::<Vec<_>>(), [4, 4]);
}

#[scene]
fn a_call_for_help_is_answered() {
    let team = team("ring", &["start", "south"], "hearing=off");
    // It has one trigger, so that any shot is a press of that.
    arm(&team.scene, team.bots[1], "weapon_egon");
    team.scene.give(team.enemy, "weapon_gauss");
    team.scene.run(1.0);
    team.show_enemy(team.scene.marker("start") + Vec3::X * 350.0);
    team.scene
        .look_at(team.enemy, team.scene.origin(team.bots[0]));
    team.release(1..2);
    assert!(comes_to(&team.scene, "Bob", Reason::CalledForHelp, 3.0));
    assert!(
        team.scene
            .run_until(8.0, || team.scene.pressed(team.bots[1], IN_ATTACK))
    );
}

#[scene]
fn a_fight_round_the_corner_is_joined_only_with_squad_play() {
    for (squad, joins) in [("on", true), ("off", false)] {
        let team = team(
            "ring",
            &["start", "north"],
            &format!("squad={squad} hearing=off"),
        )
        .armed(&["weapon_9mmAR"]);
        team.scene.remove(team.scene.find("weapon_gauss")[0]);
        team.scene.face(team.bots[1], 0.0, 0.0);
        team.show_enemy(team.scene.marker("start") + Vec3::new(200.0, -150.0, 0.0));
        team.scene.run(1.0);
        team.scene.command("racc goto Bob");
        assert_eq!(
            thinks_within(&team.scene, "Bob", is_drawn_to_the_fight, 2.0),
            joins
        );
    }
}

fn is_drawn_to_the_fight(report: &MindReport) -> bool {
    report
        .scores
        .iter()
        .any(|task| task.reason == Reason::JoinsFight)
}

#[scene]
fn what_is_only_heard_is_not_reported_as_an_enemy() {
    let team = team("ring", &["start", "goal"], "");
    let mate = team.scene.join_human_with("Mate", &[("model", "hgrunt")]);
    team.scene.put(mate, "south");
    team.scene.edit(mate, |vars| vars.effects = EF_NODRAW);
    assert!(team.scene.walk(mate, "south_door", 0, 6.0));
    assert!(thinks_within(&team.scene, "Ada", knows_of_enemy, 0.5));
    let was_told = |it: &MindReport| it.leads.iter().any(|lead| lead.source == LeadSource::Radio);
    assert!(!thinks_within(&team.scene, "Bob", was_told, 3.0));
}

#[scene]
fn one_covers_while_another_reloads() {
    let team = team("flat", &["start", "start"], "");
    arm(&team.scene, team.bots[1], "weapon_9mmAR");
    team.scene.command(&format!(
        "racc goto Bob {}",
        words(team.scene.marker("start") + Vec3::Y * 150.0)
    ));
    team.scene.run(2.0);
    team.scene.face(team.bots[1], 0.0, 180.0);
    team.show_enemy(team.scene.marker("goal"));
    assert!(comes_to(
        &team.scene,
        "Ada",
        |it: &MindReport| it.must_reload,
        20.0
    ));
    team.scene.run(0.5);
    team.scene.edit(team.enemy, |vars| vars.effects = EF_NODRAW);
    team.release(1..2);
    assert!(comes_to(&team.scene, "Bob", Reason::CoversTeammate, 2.5));
    team.scene.run(1.2);
    let bob = team.scene.vars(team.bots[1]);
    assert!(Vec3::from(bob.velocity).length() < 50.0);
    assert!(
        degrees_off(
            bob.v_angle.into(),
            bob.origin.into(),
            team.scene.origin(team.enemy)
        ) < 40.0
    );
}

#[scene]
fn they_scatter_from_a_grenade_that_only_one_has_seen() {
    let team = team("flat", &["start", "start"], "").armed(&["weapon_9mmAR"]);
    let middle = team.scene.marker("start") + Vec3::X * 450.0;
    team.scene.give(team.enemy, "weapon_handgrenade");
    team.scene.client_command(team.enemy, "weapon_handgrenade");
    team.scene.place(team.enemy, middle);
    team.scene.face(team.enemy, 89.0, 0.0);
    team.scene.run(1.0);
    for (index, x) in [(0, -150.0), (1, 150.0)] {
        team.scene.place(team.bots[index], middle + Vec3::X * x);
        team.scene.command(&format!(
            "racc goto {} {}",
            NAMES[index],
            words(middle + Vec3::X * x)
        ));
        team.scene.face(team.bots[index], 10.0, 0.0);
    }
    team.scene.press(team.enemy, IN_ATTACK);
    team.scene.run(0.1);
    team.scene.press(team.enemy, 0);
    assert!(
        team.scene
            .run_until(1.0, || !team.scene.find("grenade").is_empty())
    );
    let grenade = team.scene.find("grenade")[0];
    team.scene.place(grenade, middle - Vec3::Z * 30.0);
    team.scene.edit(grenade, |vars| vars.velocity = [0.0; 3]);
    team.release(0..2);
    assert!(comes_to(
        &team.scene,
        "Ada",
        |it: &MindReport| it.reflex == Some(LegsPriority::Scatter),
        0.5
    ));
    team.scene.run(3.0);
    assert!(team.bots.iter().all(|&bot| team.scene.health(bot) > 97.0));
}
