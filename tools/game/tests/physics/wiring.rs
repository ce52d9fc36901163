//! Signals between entities: schedules, relays, counters and locks.

use crate::room::{EAST, near, rooms};

#[test]
fn a_manager_fires_each_target_after_its_delay_and_is_deaf_meanwhile() {
    let manager = "targetname=show; late=2; early=0.5; early#1=1";
    let plan = rooms("walk").with("multi_manager", manager);
    let room = plan.counting("early").counting("late").start();
    room.fire("show");
    near(room.time_until(|| room.count("early") == 1.0), 0.5, 0.03);
    near(room.time_until(|| room.count("early") == 2.0), 0.5, 0.03);
    room.fire("show");
    near(room.time_until(|| room.count("late") == 1.0), 0.9, 0.03);
    room.run(3.0);
    assert_eq!((room.count("early"), room.count("late")), (2.0, 1.0));
}

#[test]
fn a_manager_whose_runs_overlap_can_restart_itself() {
    for (flags, ticks) in [(0, 1.0), (1, 6.0)] {
        let manager = format!("targetname=clock; spawnflags={flags}; tick=0; clock=1");
        let plan = rooms("walk").with("multi_manager", &manager);
        let room = plan.counting("tick").start();
        room.fire("clock");
        room.run(5.5);
        assert_eq!(room.count("tick"), ticks);
    }
}

#[test]
fn a_multisource_fires_when_all_its_inputs_are_on() {
    let room = rooms("walk")
        .with("multisource", "targetname=lock; target=opened")
        .with("trigger_relay", "targetname=left; target=lock")
        .with("multi_manager", "targetname=right; lock=0")
        .counting("opened")
        .start();
    for (input, opened) in [("left", 0.0), ("left", 0.0), ("right", 0.0), ("left", 1.0)] {
        room.fire(input);
        room.run(0.1);
        assert_eq!(room.count("opened"), opened);
    }
}

#[test]
fn a_multisource_also_needs_its_global_state() {
    let room = rooms("walk")
        .with(
            "env_global",
            "targetname=power; globalstate=mains; triggermode=3",
        )
        .with("multisource", "targetname=lock; globalstate=mains")
        .with("game_counter", "targetname=guarded; master=lock; health=9")
        .start();
    for count in [0.0, 1.0, 1.0] {
        room.fire("guarded");
        assert_eq!(room.count("guarded"), count);
        room.fire("power");
    }
}

#[test]
fn a_relay_sends_its_own_state_removes_its_killtarget_and_may_fire_once() {
    let room = rooms("doors")
        .with(
            "trigger_relay",
            "targetname=down; target=level; triggerstate=0",
        )
        .with(
            "trigger_relay",
            "targetname=up; target=level; triggerstate=1; spawnflags=1",
        )
        .with(
            "trigger_relay",
            "targetname=demolish; killtarget=door_sealed_door",
        )
        .counting("level")
        .start();
    for name in ["up", "up", "down", "down", "down", "demolish"] {
        room.fire(name);
    }
    room.frame();
    assert_eq!(room.count("level"), -2.0);
    assert_eq!(room.find_model("*13"), None);
}

#[test]
fn a_counter_fires_at_its_count_and_never_again() {
    let plan = rooms("walk").with("trigger_counter", "targetname=votes; count=3; target=done");
    let room = plan.counting("done").start();
    for done in [0.0, 0.0, 1.0, 1.0, 1.0, 1.0] {
        room.fire("votes");
        assert_eq!(room.count("done"), done);
    }
}

#[test]
fn a_target_can_be_changed() {
    let room = rooms("walk")
        .with(
            "trigger_relay",
            "targetname=relay; target=old; triggerstate=1",
        )
        .with(
            "trigger_changetarget",
            "targetname=change; target=relay; m_iszNewTarget=new",
        )
        .counting("old")
        .counting("new")
        .start();
    for name in ["relay", "change", "relay", "relay"] {
        room.fire(name);
    }
    assert_eq!((room.count("old"), room.count("new")), (1.0, 2.0));
}

#[test]
fn an_ambient_sound_that_starts_silent_plays_when_fired() {
    let alarm = "targetname=alarm; message=ambience/siren.wav; health=10; spawnflags=16";
    let room = rooms("walk").with("ambient_generic", alarm).start();
    for plays in [false, true, false] {
        assert_eq!(room.heard().contains(&"ambience/siren.wav".into()), plays);
        room.fire("alarm");
    }
}

#[test]
fn a_team_master_opens_a_door_to_its_own_team_only() {
    let plan = rooms("doors").with("game_team_master", "targetname=scientists; teamindex=1");
    let plan = plan.edit("*1", "master=scientists");
    let room = plan.cvar("mp_teamplay", 1.0).start();
    for (model, opens) in [("hgrunt", false), ("scientist", true)] {
        let player = room.join_human_with(model, &[("model", model)]);
        room.put(player, room.marker("door_touch.start"));
        room.walk(player, EAST);
        room.run(2.0);
        assert_eq!(room.origin(room.brush("*1")).z > 0.0, opens);
        room.put(player, room.marker("door_use.goal"));
    }
}

#[test]
fn a_zone_counts_the_players_in_it_and_fires_for_each() {
    let zone = "classname=game_zone_player; targetname=roll; intarget=sting; outcount=absent";
    let plan = rooms("hazards").edit("*3", zone).counting("absent");
    let room = plan
        .with("game_player_hurt", "targetname=sting; dmg=9")
        .start();
    let players = ["hurt.harm", "hurt.start", "hurt.goal"].map(|marker| room.enter(marker));
    room.fire("roll");
    assert_eq!(players.map(|it| room.health(it)), [91.0, 100.0, 100.0]);
    assert_eq!(room.count("absent"), 2.0);
}
