//! Capture the flag as Adrenaline Gamer plays it, with `sv_ag_gametype ctf` and the teams blue and red.

use crate::border::Global;
use crate::messages::{Byte, Msg, Short, Text, To};
use crate::player::Player;
use crate::prelude::*;
use crate::settings;

export_classes! {
    info_player_team1 => TeamSpawn,
    info_player_team2 => TeamSpawn,
    item_flag_team1 => Flag { team: 0, is_dropped: false },
    item_flag_team2 => Flag { team: 1, is_dropped: false },
}

const TEAMS: [&str; 2] = ["blue", "red"];
const CLASSES: [&str; 2] = ["item_flag_team1", "item_flag_team2"];
const SPAWN_POINTS: [&str; 2] = ["info_player_team1", "info_player_team2"];
const MODEL: &str = "models/flag.mdl";
/// A dropped flag goes home after this long.
const RETURN_SECONDS: f32 = 30.0;

#[derive(Clone, Copy, PartialEq)]
enum Whereabouts {
    Home,
    CarriedBy(Ent),
    Dropped,
}

static FLAGS: Global<Cell<[Whereabouts; 2]>> = Global::new(Cell::new([Whereabouts::Home; 2]));
static CAPTURES: Global<Cell<[i32; 2]>> = Global::new(Cell::new([0; 2]));

struct Flag {
    team: usize,
    /// If not, it is the one that stands at the base, and is only hidden while it is away.
    is_dropped: bool,
}

fn is_on() -> bool {
    settings::GAME_TYPE.text() == "ctf"
}

pub(super) fn start_map() {
    FLAGS.set([Whereabouts::Home; 2]);
    CAPTURES.take();
}

fn team_of(player: &Player) -> Option<usize> {
    TEAMS
        .iter()
        .position(|team| player.team().eq_ignore_ascii_case(team))
}

/// The class of the points at which a player's team appears.
pub(super) fn spawn_class(player: Ent) -> Option<&'static str> {
    Some(SPAWN_POINTS[team_of(&player.player()?).filter(|_| is_on())?])
}

/// Tells a player how the flags stand.
pub fn tell(player: &Player) {
    let states = FLAGS.get().map(|flag| match flag {
        Whereabouts::Home => 0,
        Whereabouts::CarriedBy(carrier) if carrier == player.ent => 3,
        Whereabouts::CarriedBy(_) => 1,
        Whereabouts::Dropped => 2,
    });
    if is_on() {
        player.tell(Msg::Flags, &states.map(Byte));
    }
}

fn put(team: usize, whereabouts: Whereabouts) {
    let mut flags = FLAGS.get();
    if let Whereabouts::CarriedBy(carrier) = std::mem::replace(&mut flags[team], whereabouts) {
        carrier.set_renderfx(0);
    }
    FLAGS.set(flags);
    for flag in LiveEntity::<Flag>::every().filter(|flag| flag.team == team) {
        match (flag.is_dropped, whereabouts) {
            (true, _) => flag.ent.remove(),
            (false, Whereabouts::Home) => flag.ent.clear_effect(EF_NODRAW),
            (false, _) => flag.ent.add_effect(EF_NODRAW),
        }
    }
    let carriers = flags.map(|flag| match flag {
        Whereabouts::CarriedBy(carrier) => carrier.index() as i32,
        _ => 0,
    });
    Msg::FlagCarriers.send(To::All, &carriers.map(Byte));
    Player::all().for_each(|player| tell(&player));
}

/// For a player who dies or leaves.
pub fn drop_from(player: Ent) {
    if let Some(team) = FLAGS
        .get()
        .iter()
        .position(|&it| it == Whereabouts::CarriedBy(player))
    {
        put(team, Whereabouts::Dropped);
        let flag = Ent::create(
            CLASSES[team],
            player.origin(),
            Flag {
                team,
                is_dropped: true,
            },
        );
        flag.set_velocity(player.velocity() * 1.2);
        flag.think_in(RETURN_SECONDS);
    }
}

fn capture(player: &Player, team: usize) {
    let mut captures = CAPTURES.get();
    captures[team] += 1;
    CAPTURES.set(captures);
    put(1 - team, Whereabouts::Home);
    player.log("triggered \"Capture\"");
    for (name, count) in TEAMS.into_iter().zip(captures) {
        Msg::TeamScore.send(To::All, &[Text(name), Short(count), Short(0)]);
    }
}

struct TeamSpawn;

impl GameClass for TeamSpawn {
    fn spawn(&self, me: Ent) {
        if !is_on() {
            me.remove();
        }
    }
}

impl GameClass for Flag {
    fn spawn(&self, me: Ent) {
        if !is_on() {
            return me.remove();
        } else if !self.is_dropped {
            engine::precache_model(MODEL);
        }
        me.set_movetype(MOVETYPE_TOSS);
        me.set_solid(SOLID_TRIGGER);
        me.set_model(MODEL);
        me.set_size(Vec3::new(-16.0, -16.0, 0.0), Vec3::splat(16.0));
    }

    fn touch(&self, me: Ent, other: Ent) {
        let is_there = other.is_alive() && me.effects() & EF_NODRAW == 0;
        let Some(player) = other.player().filter(|_| is_there) else {
            return;
        };
        if team_of(&player) != Some(self.team) {
            put(self.team, Whereabouts::CarriedBy(other));
            other.set_renderfx(kRenderFxGlowShell);
        } else if self.is_dropped {
            put(self.team, Whereabouts::Home);
        } else if FLAGS.get()[1 - self.team] == Whereabouts::CarriedBy(other) {
            capture(&player, self.team);
        }
    }

    fn think(&self, _: Ent) {
        put(self.team, Whereabouts::Home);
    }
}
