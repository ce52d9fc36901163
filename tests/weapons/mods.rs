//! A modder's `weapons.toml`, and what the log says of a mod that has none.

use racc_libraries::scene;

use crate::Range;

fn with_file(content: impl Into<Vec<u8>>) -> Range {
    let stage = scene("flat").setup(|setup| setup.file("addons/racc/weapons.toml", content));
    Range::new(stage, "expert", &["weapon_357", "weapon_9mmhandgun"])
}

fn first_shot(range: &Range) -> String {
    range.open(500.0);
    assert!(range.hurts_within(4.0));
    range.shots().remove(0)
}

#[scene]
fn a_file_changes_what_bots_choose_however_notepad_saved_it() {
    let file = "\u{feff}version = 1\r\n[weapon_glock.primary]\r\ndamage = 200\r\n";
    let wide: Vec<u8> = file.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(first_shot(&with_file(file)), "glock1");
    assert_eq!(first_shot(&with_file(wide)), "glock1");
}

#[scene]
fn a_bad_file_is_reported_and_left_out() {
    let range = with_file("version = 1\n[weapon_glock.primary]\ndamage = 200\nspread = 7");
    assert!(
        range
            .console()
            .contains("weapons.toml, line 4: `spread` must be a number from 0 to 1")
    );
    assert_eq!(first_shot(&range), "python");
}

#[scene]
fn the_edition_is_told_from_the_game_unless_the_file_names_one() {
    let old_pistol = "classic.weapon_glock.primary.damage = 200";
    let file = |edition| format!("version = 1\nedition = \"{edition}\"\n{old_pistol}");
    assert_eq!(first_shot(&with_file(file("auto"))), "python");
    assert_eq!(first_shot(&with_file(file("classic"))), "glock1");
}

#[scene(once)]
fn the_log_names_unknown_weapons_and_pickups_once_a_map() {
    let stock = crate::range(&[]);
    assert!(!stock.console().contains("weapons.toml") && !stock.console().contains("work out"));

    let scene = scene("flat").start();
    let nails = scene.spawn("ammo_357", &[]).unwrap();
    scene.place(nails, scene.marker("goal") - glam::Vec3::Y * 200.0);
    // SAFETY: every engine has this slot, and it copies the text.
    let class =
        scene.engine(|table| unsafe { (*table).pfnAllocString.unwrap()(c"ammo_nails".as_ptr()) });
    scene.edit(nails, |vars| vars.classname = class as _);
    let (human, bot) = (scene.human("goal"), scene.bot("start"));
    scene.place(human, scene.marker("start") + glam::Vec3::Y * 100.0);
    let range = Range { scene, bot, human };
    range.send(bot, "start");
    range.relist(20, "weapon_nailgun", [20, 200]);
    range.run(3.0);
    range.bot("goal");
    range.run(3.0);
    for words in [
        "does not tell of weapon_nailgun:",
        "pickups are for: ammo_nails\n",
    ] {
        assert_eq!(range.console().matches(words).count(), 1, "{words}");
    }
}

#[scene]
fn the_buster_fires_the_gun_that_has_no_weapon_bit() {
    let stage = racc_libraries::scene("flat").cvar("sv_busters", 1);
    let range = crate::Range::new(stage, "expert", &["weapon_egon"]);
    assert_eq!(range.vars(range.bot).weapons << 1, 0);
    range.edit(range.bot, |vars| {
        vars.renderfx = racc_ffi::kRenderFxGlowShell
    });
    range.open(300.0);
    assert!(range.kills_within(4.0));
}

#[scene]
fn it_stops_shooting_a_player_whose_aura_protects_him_until_that_is_gone() {
    // Some protection lets a player bleed, and some does not.
    for bleeds in [false, true] {
        let range = crate::range(&["weapon_9mmAR", "ammo_9mmbox"]);
        range.shield(range.human);
        range.edit(range.human, |vars| {
            (vars.renderfx, vars.takedamage) = (racc_ffi::kRenderFxGlowShell, f32::from(bleeds));
        });
        range.open(300.0);
        range.run(10.0);
        let shots = range.shots().len();
        assert!((4..48).contains(&shots), "{shots} shots");
        range.edit(range.human, |vars| {
            (vars.renderfx, vars.takedamage) = (0, 2.0);
            vars.flags &= !racc_ffi::FL_GODMODE;
        });
        assert!(range.hurts_within(2.5));
    }
}

#[scene]
fn an_aura_alone_protects_nobody() {
    let range = crate::range(&["weapon_9mmAR", "ammo_9mmbox"]);
    range.edit(range.human, |vars| {
        (vars.renderfx, vars.armorvalue) = (racc_ffi::kRenderFxGlowShell, 100.0);
    });
    range.open(150.0);
    assert!(range.kills_within(5.0));
}

#[scene]
fn its_bullets_scatter_on_goldsrc_as_a_players_do() {
    for mode in [racc_harness::Mode::Proxy, racc_harness::Mode::Metamod] {
        let scene = racc_libraries::untuned_scene("flat").mode(mode).start();
        let (human, bot) = (scene.human("goal"), scene.bot_with("start", "skill=expert"));
        scene.give(bot, "weapon_9mmAR");
        scene.edit(human, |vars| vars.flags |= racc_ffi::FL_GODMODE);
        scene.place(human, scene.marker("start") + glam::Vec3::X * 300.0);
        scene.run(5.0);
        // A shot's event carries the spread, for the clients to draw.
        let leftward = |entry: racc_harness::LogEntry| match entry.call {
            racc_harness::LoggedCall::Event(event) if event.name.ends_with("mp5.sc") => {
                Some(event.floats[0] < 0.0)
            }
            _ => None,
        };
        let sides = Vec::from_iter(scene.take_log().into_iter().filter_map(leftward));
        assert!(sides.contains(&true) && sides.contains(&false), "{sides:?}");
    }
}
