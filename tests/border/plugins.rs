//! Beside another Metamod plugin. Each test has a process of its own, as a real server has.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use racc_ffi::{IN_ATTACK, edict_t, enginefuncs_t};
use racc_harness::{LoggedCall, Mode, Server};
use racc_libraries::scene;

use crate::support::{ByHand, add, alone, compile};

struct Other<'a>(ByHand<'a>, &'a Server);

impl Other<'_> {
    fn load(server: &Server) -> Other<'_> {
        let path = compile(server, "other", include_str!("other_plugin.c"), &[]);
        let plugin = ByHand::open(server, &path);
        // SAFETY: the export has this type.
        server.as_plugin(|table| unsafe {
            plugin.export::<unsafe extern "C" fn(*mut enginefuncs_t)>(c"GiveFnptrsToDll")(table);
        });
        server.run(0.5);
        Other(plugin, server)
    }

    fn send(&self, message: &CStr, to: Option<usize>, byte: usize, text: &CStr) {
        type Send = unsafe extern "C" fn(i32, *mut edict_t, i32, *const c_char);
        let to = to.map_or(ptr::null_mut(), |player| self.1.edict(player));
        // SAFETY: every engine has this slot, and the export has this type.
        self.1.as_plugin(|table| unsafe {
            let id = (*table).pfnRegUserMsg.unwrap()(message.as_ptr(), -1);
            self.0.export::<Send>(c"send")(id, to, byte as i32, text.as_ptr());
        });
    }
}

#[scene(once)]
fn teams_that_another_plugin_sets_are_heeded() {
    if !alone(&[]) {
        return;
    }
    for teamplay in [0, 1] {
        let stage = racc_libraries::scene("flat").mode(Mode::Metamod);
        let scene = stage
            .cvar("mp_teamplay", teamplay)
            .set("balance", "off")
            .start();
        let other = Other::load(&scene);
        let bot = scene.bot_with("start", "team=hgrunt skill=expert");
        let [human, far] =
            ["Near", "Far"].map(|it| scene.join_human_with(it, &[("model", "scientist")]));
        scene.edit(far, |vars| vars.effects |= racc_ffi::EF_NODRAW);
        scene.send(bot, "start");
        scene.run(1.5);
        for (team, fires) in [(c"red", false), (c"blue", true)] {
            for (player, team) in [(bot, c"red"), (far, c"blue"), (human, team)] {
                other.send(c"TeamInfo", None, player, team);
            }
            scene.run(1.0);
            scene.put(bot, "start");
            scene.place(human, scene.marker("start") + glam::Vec3::X * 300.0);
            scene.run(2.0);
            assert_eq!(scene.pressed(bot, IN_ATTACK), fires, "{teamplay} {team:?}");
        }
    }
}

#[test]
fn only_the_menu_on_the_screen_takes_a_key() {
    if !alone(&[]) {
        return;
    }
    let setup = crate::support::setup(Mode::Metamod).command("racc set admins STEAM_ID_LAN");
    let server = setup.start().unwrap();
    let (other, human) = (Other::load(&server), server.join_human("Human"));
    for (is_replaced, players) in [(true, 1), (false, 2)] {
        server.client_command(human, "racc menu");
        server.run(1.0);
        if is_replaced {
            other.send(c"ShowMenu", Some(human), 1, c"Kick whom?");
        }
        server.client_command(human, "menuselect 1");
        server.run(1.0);
        assert_eq!(server.players().len(), players);
    }
}

#[test]
fn another_plugin_reads_a_bots_chat_and_has_its_table_back_at_the_end() {
    if !alone(&[]) {
        return;
    }
    let setup =
        crate::support::setup(Mode::Metamod).file("addons/racc/chat.txt", "[idle]\ngood game");
    let server = setup.command("racc set chat_idle 100").start().unwrap();
    let Other(other, _) = Other::load(&server);
    // SAFETY: the export has this type, and the slot is that of a function of one pointer.
    server.game(|table| unsafe {
        let hook = other.export::<unsafe extern "C" fn(*mut c_void)>(c"hook_commands");
        hook((&raw mut (*table).pfnClientCommand).cast());
    });
    add(&server, "Ada");
    let has_spoken = |it: &racc_harness::LogEntry| matches!(&it.call, LoggedCall::Log(line) if line.contains(" say "));
    assert!(server.run_until(200.0, || server.take_log().iter().any(has_spoken)));
    // SAFETY: the export is a buffer that ends in a zero.
    let said = unsafe { CStr::from_ptr(other.export(c"last_said")) };
    assert_eq!(said, c"\"good game\"");

    let is_unchanged = || {
        // SAFETY: the export has this type.
        server.as_plugin(|table| unsafe {
            other.export::<unsafe extern "C" fn(*mut enginefuncs_t) -> i32>(c"is_unchanged")(table)
                != 0
        })
    };
    assert!(!is_unchanged() && server.unload_plugin() && is_unchanged());
}
