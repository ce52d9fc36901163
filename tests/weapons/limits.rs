//! The setting `weapons`.

use racc_ffi::{IN_ATTACK, IN_ATTACK2};
use racc_harness::{Arg, LoggedCall, our_map};
use racc_libraries::{arena, scene};

use crate::range;

#[scene]
fn it_uses_the_allowed_weapon_over_a_better_one_and_none_if_it_has_none() {
    let range = range(&["weapon_egon", "weapon_shotgun"]);
    range.shield(range.human);
    let fires_within = |seconds| {
        range.run_until(seconds, || {
            range.vars(range.bot).button & (IN_ATTACK | IN_ATTACK2) != 0
        })
    };
    let held = || range.string(range.vars(range.bot).weaponmodel);
    range.command("racc set weapons crowbar");
    range.open(200.0);
    assert!(!fires_within(3.0));
    for weapon in ["shotgun", "egon"] {
        range.command(&format!("racc set weapons {weapon},crowbar"));
        range.run(0.1);
        assert!(fires_within(3.0));
        assert_eq!(held(), format!("models/p_{weapon}.mdl"));
    }
}

#[scene(once)]
fn in_a_match_bots_kill_with_the_allowed_weapons_alone_and_go_for_no_other() {
    let setup = arena()
        .map(our_map("racc_arena"))
        .command("racc set weapons shotgun,crowbar; racc add 6");
    let server = setup.start().unwrap();
    let others = [
        "weapon_egon",
        "weapon_rpg",
        "weapon_gauss",
        "weapon_crossbow",
        "weapon_357",
        "ammo_gaussclip",
    ];
    let others = Vec::from_iter(
        others
            .iter()
            .flat_map(|class| server.find(class))
            .map(|it| server.origin(it)),
    );
    let mut weapons = Vec::new();
    for _ in 0..90 {
        server.run(1.0);
        for line in server.command("racc plans").lines() {
            let plan: serde_json::Value =
                serde_json::from_str(line.trim_start_matches("[RACC] ")).unwrap();
            let to: Option<glam::Vec3> = serde_json::from_value(plan["to"].clone()).unwrap();
            let is_other = to.is_some_and(|to| {
                others.iter().any(|it| {
                    it.truncate().distance(to.truncate()) < 2.0 && (it.z - to.z).abs() < 64.0
                })
            });
            assert!(!(plan["goal"] == "collect" && is_other), "{line}");
        }
        for entry in server.take_log() {
            if let LoggedCall::Message(message) = entry.call
                && let (Some("DeathMsg"), [Arg::Byte(1..), _, Arg::Text(weapon)]) =
                    (message.name.as_deref(), &message.args[..])
            {
                weapons.push(weapon.clone());
            }
        }
    }
    assert!(
        weapons.len() > 4 && weapons.iter().all(|it| it == "shotgun" || it == "crowbar"),
        "{weapons:?}"
    );
}
