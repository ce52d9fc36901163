//! Teamplay. A team is a player model, and the mode is fixed when the map loads.

use super::score;
use crate::border::{Global, cvar};
use crate::messages::{self, Byte, Msg, Text, To};
use crate::player::Player;
use crate::prelude::*;
use crate::settings;

const LONGEST_NAME: usize = 15;
/// As many names as are sure to fit in one message.
const MOST_NAMES_TOLD: usize = 11;

/// What the map's world entity says about teams.
#[derive(Default)]
pub struct MapTeams {
    pub list: String,
    pub forces_first: bool,
}

static IS_ON: Global<Cell<bool>> = Global::new(Cell::new(false));
/// Empty when any model makes a team.
static ALLOWED: Global<RefCell<Vec<String>>> = Global::new(RefCell::new(Vec::new()));

pub(super) fn start_map(map: &MapTeams) {
    IS_ON.set(settings::TEAMPLAY.is_on());
    cvar::set("mp_defaultteam", if map.forces_first { "1" } else { "0" });
    let list = if settings::MAP_OVERRIDES_TEAMS.is_on() && !map.list.is_empty() {
        map.list.clone()
    } else {
        settings::TEAM_LIST.text()
    };
    let names = distinct(list.split(';').map(team_name));
    ALLOWED.replace(if names.len() < 2 { Vec::new() } else { names });
}

pub fn is_on() -> bool {
    IS_ON.get()
}

fn team_name(model: &str) -> String {
    messages::clipped(model, LONGEST_NAME).into()
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for name in names {
        if !name.is_empty() && !found.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
            found.push(name);
        }
    }
    found
}

fn names() -> Vec<String> {
    let allowed = ALLOWED.borrow().clone();
    if allowed.is_empty() {
        distinct(Player::all().map(|player| player.team()))
    } else {
        allowed
    }
}

pub fn index_of(team: &str) -> Option<usize> {
    names()
        .iter()
        .position(|name| name.eq_ignore_ascii_case(team))
}

fn is_allowed(team: &str) -> bool {
    !team.is_empty() && (ALLOWED.borrow().is_empty() || index_of(team).is_some())
}

/// Whether two different players are on one team.
pub fn are_allies(one: &Player, other: &Player) -> bool {
    is_on() && one.ent != other.ent && one.team().eq_ignore_ascii_case(&other.team())
}

/// Puts a player on the team of their model, or on the smallest if that is no team.
pub fn assign(player: &Player) {
    if !is_on() {
        return;
    }
    let wanted = team_name(&player.ent.info("model"));
    let size = |team: &String| {
        Player::all()
            .filter(|other| other.ent != player.ent && other.team().eq_ignore_ascii_case(team))
            .count()
    };
    let imposed = if settings::FORCE_FIRST_TEAM.is_on() {
        names().into_iter().next()
    } else if is_allowed(&wanted) {
        None
    } else {
        names().into_iter().min_by_key(size)
    };
    player.set_team(imposed.unwrap_or(wanted));
}

/// Tells a newcomer about the teams, and everyone about the newcomer.
pub fn welcome(player: &Player) {
    let to = To::One(player.ent);
    let mut names = names();
    names.truncate(MOST_NAMES_TOLD);
    let mut fields = vec![Byte(names.len() as i32)];
    fields.extend(names.iter().map(|name| Text(name)));
    Msg::TeamNames.send(to, &fields);

    let team = player.team();
    let greeting = if player.ent.info("model") == team {
        format!("* you are on team '{team}'\n")
    } else {
        format!("* assigned to team {team}\n")
    };
    put_on_colours(player);
    messages::chat(to, player.ent, &greeting);
    tell_rosters(to);
}

/// Follows a change of model, which costs the player's life but no frag, or undoes it.
pub fn follow_model(player: &Player) {
    let wanted = team_name(&player.ent.info("model"));
    if !is_on() || wanted.eq_ignore_ascii_case(&player.team()) {
        return;
    }
    let refusal = if settings::FORCE_FIRST_TEAM.is_on() {
        vec!["* Not allowed to change teams in this game!\n".to_owned()]
    } else if is_allowed(&wanted) {
        return change(player, wanted);
    } else {
        let list = names().join(";");
        vec![
            format!("* Can't change team to '{wanted}'\n"),
            format!(
                "* Server limits teams to '{}'\n",
                messages::clipped(&list, 128)
            ),
        ]
    };
    player.ent.set_info("model", &player.team());
    for line in refusal {
        messages::chat(To::One(player.ent), player.ent, &line);
    }
}

fn change(player: &Player, team: String) {
    let news = format!("* {} has changed to team '{team}'\n", player.ent.netname());
    messages::chat(To::All, player.ent, &news);
    engine::log(&format!(
        "{} joined team \"{team}\"",
        player.log_name_on(&player.team())
    ));
    player.kill_off_the_record();
    player.set_team(team);
    put_on_colours(player);
    tell_rosters(To::All);
}

fn put_on_colours(player: &Player) {
    let team = player.team();
    player.ent.set_info("model", &team);
    player.ent.set_info("team", &team);
    tell_team(To::All, player);
    score::publish(player);
}

fn tell_rosters(to: To) {
    Player::all().for_each(|player| tell_team(to, &player));
}

fn tell_team(to: To, player: &Player) {
    Msg::TeamInfo.send(to, &[messages::index(player.ent), Text(&player.team())]);
}
