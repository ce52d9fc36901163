//! What may happen in one step of a chaos run.

use std::ffi::{CStr, CString};
use std::ptr;

use glam::Vec3;
use racc_ffi::{
    FL_FAKECLIENT, MOVETYPE_FOLLOW, MSG_ALL, MSG_ONE, SVC_INTERMISSION, SVC_TEMPENTITY,
    TE_BLOODSPRITE, TE_EXPLOSION, enginefuncs_t, entvars_t,
};
use racc_harness::{Input, Mode};

use crate::chaos::Chaos;

/// A name, how often it is chosen, and the deed, which gives up if there is nobody to do it to.
type ChaosAction = (&'static str, usize, fn(&mut Chaos) -> Option<()>);

pub const ACTIONS: &[ChaosAction] = &[
    ("join", 10, join),
    ("kick", 8, kick),
    ("command", 30, command),
    ("guest", 24, guest_acts),
    ("hitch", 8, hitch),
    ("cvar", 10, cvar),
    ("strip", 8, strip),
    ("give", 20, give),
    ("kill", 5, kill),
    ("displace", 12, displace),
    ("message", 50, message),
    ("sound", 16, sound),
    ("free", 20, free),
    ("disguise", 40, disguise),
    ("drill", 2, drill),
    ("map", 3, change_map),
    ("reload", 1, reload),
    ("lose commands", 2, lose_commands),
];

/// The first value of each is the usual one.
pub const CVARS: &[(&str, &[&str])] = &[
    ("sv_gravity", &["800", "100", "0", "-50", "1e9"]),
    ("sv_maxspeed", &["270", "0", "1", "2000", "-1"]),
    ("sv_stepsize", &["18", "0", "64"]),
    ("sv_friction", &["4", "0", "100"]),
    ("mp_falldamage", &["0", "1"]),
    ("mp_teamplay", &["0", "1", "1"]),
    ("mp_teamlist", &["\"hgrunt;scientist\"", "\"\"", "red"]),
    ("mp_friendlyfire", &["0", "1"]),
    ("mp_weaponstay", &["0", "1"]),
    ("mp_footsteps", &["1", "0"]),
    ("mp_forcerespawn", &["1", "0"]),
    ("mp_fraglimit", &["0", "0", "5"]),
    ("racc_quota", &["8", "3", "32", "-1", "many"]),
    ("racc_skill", &["normal", "expert", "auto", "\"\""]),
];

#[rustfmt::skip]
const NUMBERS: [f32; 10] = [
    f32::NAN, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e20, 3e9, -70_000.0, 1e-42, 0.0,
];
const INTEGERS: [i32; 14] = [0, 1, 1, 2, 3, 4, 7, 12, 31, 33, 255, -1, i32::MAX, i32::MIN];
#[rustfmt::skip]
const TEXTS: [&[u8]; 11] = [
    b"", b"weapon_357", b"weapon_satchel", b"weapon_", b"item_longjump", b"hgrunt", b"%s%n",
    b"caf\xe9\n\xff", b"../../x.wav", b"weapons/explode3.wav", &[b'w'; 100],
];
#[rustfmt::skip]
const ITEM_KIND: [&str; 18] = [
    "weapon_357", "weapon_9mmAR", "weapon_crossbow", "weapon_shotgun", "weapon_rpg", "weapon_gauss",
    "weapon_egon", "weapon_hornetgun", "weapon_handgrenade", "weapon_tripmine", "weapon_satchel",
    "weapon_snark", "weapon_crowbar", "weapon_9mmhandgun", "ammo_ARgrenades", "ammo_rpgclip",
    "item_longjump", "item_battery",
];
/// Each with the fields that it should have: `i`nteger, `f`loat or `t`ext.
const MESSAGES: [(&CStr, &str); 12] = [
    (c"DeathMsg", "iit"),
    (c"GameMode", "i"),
    (c"TeamInfo", "it"),
    (c"TeamNames", "ittt"),
    (c"ResetHUD", "i"),
    (c"WeaponList", "tiiiiiiii"),
    (c"CurWeapon", "iii"),
    (c"AmmoX", "ii"),
    (c"ItemPickup", "t"),
    (c"Damage", "iiifff"),
    (c"SetFOV", "i"),
    (c"ScreenFade", "iiiiiii"),
];
/// `{}` is a player's name, and `@` a place.
#[rustfmt::skip]
const COMMANDS: [&str; 32] = [
    "add", "add skill=expert", "add skill=novice knowledge=newcomer", "add team=scientist",
    "add name=\"{}\"", "add name=../%s", "kick \"{}\"", "kick all; racc set quota 8",
    "skill all expert", "skill \"{}\" auto", "team \"{}\" hgrunt", "team \"{}\" auto",
    "goto \"{}\" @", "goto \"{}\"", "goto \"{}\"", "set quota 12", "set quota 6", "set instinct on",
    "set instinct off", "set instinct off", "set hold_fire off", "set knowledge newcomer",
    "set data off", "set data addons/racc/data", "set chat_idle 100", "reload", "status", "list",
    "plans", "why \"{}\"", "query area @", "query path @ @",
];
#[rustfmt::skip]
const REQUESTS: [&str; 14] = [
    "say_team follow me", "say_team hold", "say_team go", "say !guide rpg", "say \"", "racc guide health",
    "racc draw mesh", "racc draw path \"{}\"", "racc menu", "menuselect 1", "menuselect 4",
    "menuselect 0", "racc", "drop weapon_9mmhandgun",
];

fn join(chaos: &mut Chaos) -> Option<()> {
    (chaos.has_room() && chaos.guests.len() < 5).then_some(())?;
    let name = chaos.pick(&["Human", "Bandit", "a;b %s", "Ёжик"]);
    let info = [("model", chaos.pick(&["hgrunt", "scientist", "gina"]))];
    let guest = match chaos.below(4) {
        0 => chaos.server.join_bot_with(name, &info),
        _ => chaos.server.join_human_with(name, &info),
    };
    chaos.guests.push(chaos.server.user_id(guest));
    Some(())
}

fn kick(chaos: &mut Chaos) -> Option<()> {
    let player = chaos.anyone()?;
    chaos.server.kick(player);
    chaos.recount();
    Some(())
}

/// Near something, and often inside a wall.
fn place(chaos: &mut Chaos) -> Vec3 {
    let landmark = chaos.pick(&chaos.server.entities());
    let offset = [(); 3].map(|()| chaos.pick(&[0.0, 0.0, 0.0, 40.0, 40.0, -100.0, 3000.0]));
    (chaos.server.origin(landmark) + Vec3::from(offset)).clamp_length_max(8000.0)
}

fn fill_in(chaos: &mut Chaos, lines: &[&str]) -> Option<String> {
    let someone = chaos.anyone().map(|it| chaos.server.name(it));
    let mut line = chaos
        .pick(lines)
        .replace("{}", &someone.unwrap_or_default());
    while line.contains('@') {
        let Vec3 { x, y, z } = place(chaos);
        line = line.replacen('@', &format!("{x} {y} {z}"), 1);
    }
    Some(line)
}

fn command(chaos: &mut Chaos) -> Option<()> {
    let line = fill_in(chaos, &COMMANDS)?;
    chaos.server.command(&format!("racc {line}"));
    Some(())
}

fn guest_acts(chaos: &mut Chaos) -> Option<()> {
    let guest = chaos.guest()?;
    match chaos.below(8) {
        0 => chaos.server.edit(guest, |vars| vars.iuser1 ^= 1),
        1 => {
            let model = chaos.pick(&["hgrunt", "scientist", "gman"]);
            chaos.server.set_info(guest, "model", model);
        }
        2..5 => {
            let line = fill_in(chaos, &REQUESTS)?;
            chaos.server.client_command(guest, &line);
        }
        _ => {
            let input = Input {
                yaw: chaos.below(360) as f32,
                forward: 400.0,
                buttons: chaos.below(1 << 14) as i32,
                ..Input::default()
            };
            chaos.server.hold(guest, input);
        }
    }
    Some(())
}

fn hitch(chaos: &mut Chaos) -> Option<()> {
    let seconds = chaos.pick(&[1e-6, 0.25, 0.25, 0.4, 3.0, 301.0, 86_400.0]);
    match seconds {
        ..10.0 => chaos.server.hitch(seconds),
        _ => chaos.server.age(seconds),
    }
    Some(())
}

fn cvar(chaos: &mut Chaos) -> Option<()> {
    let (name, values) = chaos.pick(CVARS);
    let value = chaos.pick(values);
    chaos.server.command(&format!("{name} {value}"));
    Some(())
}

fn strip(chaos: &mut Chaos) -> Option<()> {
    let player = chaos.anyone()?;
    let server = &chaos.server;
    let disarmer = server.spawn("player_weaponstrip", &[("targetname", "strip")])?;
    let trigger = server.spawn("trigger_once", &[("target", "strip"), ("model", "*1")])?;
    let edicts = [trigger, player].map(|entity| server.edict(entity));
    // SAFETY: every game has this slot, and both edicts are live.
    server.game(|table| unsafe { (*table).pfnTouch.unwrap()(edicts[0], edicts[1]) });
    server.remove(disarmer);
    Some(())
}

fn give(chaos: &mut Chaos) -> Option<()> {
    let (player, class) = (chaos.anyone()?, chaos.pick(&ITEM_KIND));
    chaos.server.give(player, class);
    Some(())
}

fn kill(chaos: &mut Chaos) -> Option<()> {
    let player = chaos.anyone()?;
    chaos.server.kill(player);
    Some(())
}

/// As another plugin's teleport or respawn would, which also clears a bot's flag.
fn displace(chaos: &mut Chaos) -> Option<()> {
    let (player, to) = (chaos.anyone()?, place(chaos));
    chaos.server.place(player, to);
    if chaos.server.info(player, "*bot") == "1" {
        chaos
            .server
            .edit(player, |vars| vars.flags &= !FL_FAKECLIENT);
    }
    Some(())
}

fn text(chaos: &mut Chaos) -> CString {
    CString::new(chaos.pick(&TEXTS)).unwrap()
}

/// A place, of which some parts are no numbers or absurd ones.
fn odd_place(chaos: &mut Chaos) -> [f32; 3] {
    place(chaos).to_array().map(|part| match chaos.below(3) {
        0 => chaos.pick(&NUMBERS),
        _ => part,
    })
}

/// Makes calls in the game's name that the harness would object to. The plugin's hooks come first.
fn as_broken_game(chaos: &Chaos, calls: impl FnOnce(*mut enginefuncs_t)) {
    if let Err(fault) = chaos.server.attempt(|| chaos.server.as_game(calls)) {
        assert!(!fault.0.contains("hook"), "{fault}");
    }
}

fn message(chaos: &mut Chaos) -> Option<()> {
    let (name, shape) = chaos.pick(&MESSAGES);
    let (engines_own, shape) = match chaos.below(60) {
        0 => (Some((SVC_INTERMISSION, 0)), ""),
        1..6 => (Some((SVC_TEMPENTITY, TE_EXPLOSION)), "fffiiii"),
        6..10 => (Some((SVC_TEMPENTITY, TE_BLOODSPRITE)), "fffiiii"),
        _ => (None, shape),
    };
    let mut shape = shape.as_bytes().to_vec();
    match chaos.below(8) {
        0 => shape.truncate(chaos.below(4)),
        1 => shape = (0..chaos.below(60)).map(|_| chaos.pick(b"ift")).collect(),
        _ => {}
    }
    let (at, to) = (odd_place(chaos), chaos.anyone()?);
    let fields: Vec<_> = (shape.into_iter().zip(at.into_iter().cycle()))
        .map(|(kind, float)| (kind, chaos.pick(&INTEGERS), float, text(chaos)))
        .collect();
    let (destination, to) = match chaos.below(6) {
        0 => (MSG_ALL, ptr::null_mut()),
        _ => (MSG_ONE, chaos.server.edict(to)),
    };
    // One that never ends is followed by a field and an end that belong to none.
    let ends = chaos.pick(&[1, 1, 1, 1, 1, 1, 2]);
    // SAFETY: slots that every engine has, with arguments of their types.
    as_broken_game(chaos, |table| unsafe {
        let id = engines_own.map_or_else(
            || (*table).pfnRegUserMsg.unwrap()(name.as_ptr(), -1),
            |it| it.0,
        );
        for _ in 0..ends {
            (*table).pfnMessageBegin.unwrap()(destination, id, ptr::null(), to);
        }
        engines_own.inspect(|it| (*table).pfnWriteByte.unwrap()(it.1));
        for _ in 0..ends {
            for (kind, integer, float, text) in &fields {
                match kind {
                    b'i' => (*table).pfnWriteByte.unwrap()(*integer),
                    b'f' => (*table).pfnWriteCoord.unwrap()(*float),
                    _ if text.is_empty() => (*table).pfnWriteString.unwrap()(ptr::null()),
                    _ => (*table).pfnWriteString.unwrap()(text.as_ptr()),
                }
            }
            (*table).pfnMessageEnd.unwrap()();
        }
    });
    Some(())
}

fn sound(chaos: &mut Chaos) -> Option<()> {
    let source = chaos.pick(&chaos.server.entities());
    let source = chaos.pick(&[
        chaos.server.edict(source),
        chaos.server.edict(source),
        ptr::null_mut(),
    ]);
    let (name, at, flags) = (text(chaos), odd_place(chaos), chaos.pick(&[0, 0, 32, -1]));
    let [volume, fading] = [(); 2].map(|()| match chaos.below(2) {
        0 => chaos.pick(&NUMBERS),
        _ => 0.8,
    });
    let (route, event) = (chaos.below(3), chaos.pick(&INTEGERS) as u16);
    // Sometimes more than the plugin has room for.
    let times = chaos.pick(&[1, 1, 1, 1, 1, 600]);
    // SAFETY: slots that every engine has, with arguments of their types.
    as_broken_game(chaos, |table| unsafe {
        let name = name.as_ptr();
        for _ in 0..times {
            match route {
                0 => (*table).pfnEmitSound.unwrap()(source, 0, name, volume, fading, flags, 100),
                1 => (*table).pfnEmitAmbientSound.unwrap()(
                    source, &at, name, volume, fading, flags, 100,
                ),
                _ => (*table).pfnPlaybackEvent.unwrap()(
                    0,
                    source,
                    event,
                    0.0,
                    &at,
                    ptr::null(),
                    0.0,
                    0.0,
                    0,
                    0,
                    0,
                    0,
                ),
            }
        }
    });
    Some(())
}

/// What a player stands on, has fired or is closest to. The game itself needs what he carries.
fn in_use_by(chaos: &mut Chaos, player: usize) -> Option<usize> {
    let server = &chaos.server;
    let mut entities = server.entities();
    entities.retain(|&entity| {
        let vars = server.vars(entity);
        entity > server.globals().maxClients as usize
            && vars.modelindex != 0
            && vars.movetype != MOVETYPE_FOLLOW
    });
    entities.sort_by_cached_key(|&entity| {
        let (vars, own) = (server.vars(entity), server.vars(player));
        let is_his = vars.owner == server.edict(player) || own.groundentity == server.edict(entity);
        let centre = Vec3::from(vars.absmin).midpoint(vars.absmax.into());
        (!is_his, centre.distance(own.origin.into()) as u32)
    });
    entities.get(chaos.pick(&[0, 0, 1, 2])).copied()
}

/// Its slot soon goes to something else.
fn free(chaos: &mut Chaos) -> Option<()> {
    let player = chaos.anyone()?;
    let entity = in_use_by(chaos, player)?;
    chaos.server.remove(entity);
    let (class, Vec3 { x, y, z }) = (chaos.pick(&ITEM_KIND), chaos.server.origin(player));
    let origin = format!("{} {y} {z}", x + 64.0);
    chaos.server.spawn(class, &[("origin", &origin)]).map(drop)
}

fn disguise(chaos: &mut Chaos) -> Option<()> {
    let player = chaos.anyone()?;
    let entity = match chaos.below(8) {
        0 | 1 => {
            chaos.server.unmask();
            return Some(());
        }
        2..6 => player,
        _ => in_use_by(chaos, player)?,
    };
    let (number, integer, axes) = (
        chaos.pick(&NUMBERS),
        chaos.pick(&INTEGERS),
        1 + chaos.below(7),
    );
    let fields = chaos.below(1 << 10) & chaos.below(1 << 10) | 1 << chaos.pick(&[0, 0, 1, 2]);
    chaos.server.disguise(entity, move |vars: &mut entvars_t| {
        let is_chosen = |field: usize| fields >> field & 1 != 0;
        let vectors = [
            vec![&mut vars.origin],
            vec![&mut vars.velocity, &mut vars.avelocity],
            vec![&mut vars.angles, &mut vars.v_angle],
            vec![&mut vars.punchangle],
            vec![&mut vars.view_ofs],
            vec![&mut vars.absmin, &mut vars.mins],
        ];
        for (_, group) in (0..).zip(vectors).filter(|it| is_chosen(it.0)) {
            for vector in group {
                (0..3)
                    .filter(|axis| axes >> axis & 1 != 0)
                    .for_each(|axis| vector[axis] = number);
            }
        }
        if is_chosen(6) {
            (vars.health, vars.armorvalue, vars.frags) = (number, number, number);
        }
        if is_chosen(7) {
            (vars.gravity, vars.maxspeed, vars.frame, vars.nextthink) =
                (number, number, number, number);
        }
        if is_chosen(8) {
            (vars.weapons, vars.waterlevel) = (integer, integer);
        }
        vars.fixangle |= i32::from(is_chosen(9));
    });
    Some(())
}

fn drill(chaos: &mut Chaos) -> Option<()> {
    let place = chaos.pick(&["command", "frame", "hook", "join", "map_end", "background"]);
    chaos.server.command(&format!("racc drill {place}"));
    // The bots would be away for too much of the run.
    chaos.server.run(0.5);
    change_map(chaos)
}

fn change_map(chaos: &mut Chaos) -> Option<()> {
    let verb = chaos.pick(&["changelevel", "changelevel", "map"]);
    let map = chaos.pick(&chaos.maps.clone());
    chaos.server.command(&format!("{verb} {map}"));
    chaos.recount();
    Some(())
}

fn reload(chaos: &mut Chaos) -> Option<()> {
    (chaos.mode == Mode::Metamod).then_some(())?;
    assert!(chaos.server.unload_plugin());
    chaos.server.frame();
    chaos.server.load_plugin().unwrap();
    Some(())
}

fn lose_commands(chaos: &mut Chaos) -> Option<()> {
    let name = chaos.anyone().map(|it| chaos.server.name(it))?;
    chaos.server.command(&format!("racc kick \"{name}\""));
    chaos.server.frame();
    chaos.server.lose_queue();
    Some(())
}
