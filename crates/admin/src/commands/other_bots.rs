//! The commands of jk_botti and HPB_bot, in our words. The console and `racc import` both use this.

use crate::bots::names::checked_team;
use crate::commands::words::{bad_value, switch_word, whole};
pub use crate::files::config::commands;
pub use crate::files::text::straighten;
use crate::settings::weapons;
use crate::{Refusal, Settings};

/// By their numbers, where 1 is best.
const SKILLS: [&str; 5] = ["expert", "hard", "normal", "easy", "novice"];

/// The words that take one value, with the setting that each becomes and the way to its value.
const SETTINGS: [(&str, &str, Convert); 11] = [
    ("botskill", "skill", skill),
    ("max_bots", "quota", count),
    ("min_bots", "min_bots", count),
    ("observer", "ignore_humans", switch),
    ("botdontshoot", "hold_fire", switch),
    ("bot_chat_percent", "chat_idle", same),
    ("bot_taunt_percent", "chat_kill", same),
    ("bot_whine_percent", "chat_death", same),
    ("bot_endgame_percent", "chat_end", same),
    ("team_balancetype", "balance", switch),
    ("team_blockedlist", "avoid_teams", same),
];

#[rustfmt::skip]
const WITHOUT_EQUIVALENT: [(&[&str], &str); 13] = [
    (&["pause"], "commands wait for the map by themselves"),
    (&["autowaypoint", "show_waypoints", "waypoint", "pathwaypoint", "search"],
        "RACC needs no waypoints"),
    (&["bot_chat_tag_percent", "bot_chat_drop_percent", "bot_chat_swap_percent",
        "bot_chat_lower_percent"], "bots type their lines as they are written"),
    (&["bot_logo_percent"], "bots spray no logos"),
    (&["random_color"], "a bot's colours go with its name, unless names.txt gives it others"),
    (&["randomize_bots_on_mapchange"], "the same bots come back on each map"),
    (&["bot_add_level_tag"], "names carry no level; `set prefix` marks them as bots'"),
    (&["bot_conntimes"], "bots do not pass for humans"),
    (&["set_team"], "teams come from the game's messages"),
    (&["botthinkfps", "turn_method", "bot_trace", "debug_minmax", "botstop", "botstart"],
        "it concerns that bot's inner workings"),
    (&["bot_shoot_breakables"], "bots break only what is in their way"),
    (&["bot_skill_setup", "bot_reaction_time", "bot_strafe_percent"],
        "levels.toml holds what each level can do"),
    (&["botweapon", "bot_grenade_time"],
        "bots choose weapons by RACC's own weapon data; only `use_percent 0` carries over"),
];

/// The error says what the word takes.
type Convert = fn(&str) -> Result<String, String>;

/// The words that have a meaning here.
pub fn words() -> impl Iterator<Item = &'static str> {
    ["addbot", "kickall", "info"]
        .into_iter()
        .chain(SETTINGS.map(|it| it.0))
}

/// The setting of ours that one of their words stands for.
pub fn setting_for(word: &str) -> Option<&'static str> {
    (SETTINGS.iter().find(|it| it.0.eq_ignore_ascii_case(word))).map(|it| it.1)
}

/// What to tell an admin who asks about one of their words.
pub fn explain(word: &str) -> Option<String> {
    let ours = match word.to_lowercase().as_str() {
        "addbot" => "add".into(),
        "kickall" => "kick all".into(),
        "info" => "list".into(),
        word => format!("set {}", setting_for(word)?),
    };
    Some(format!(
        "{word} is jk_botti's and HPB_bot's word for `racc {ours}`"
    ))
}

/// Our commands for one of theirs, each as its words. `None` if it is not theirs.
pub fn translate(words: &[&str], settings: &Settings) -> Option<Result<Vec<Vec<String>>, Refusal>> {
    let (verb, values) = match words {
        [bot, verb, values @ ..] if ["jk_botti", "hpb_bot"].contains(&&*bot.to_lowercase()) => {
            (verb.to_lowercase(), values)
        }
        [verb, values @ ..] => (verb.to_lowercase(), values),
        [] => return None,
    };
    let ours = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    Some(match verb.as_str() {
        "addbot" => addbot(values).map(|words| vec![words]),
        "kickall" => Ok(vec![ours(&["set", "quota", "0"]), ours(&["kick", "all"])]),
        "botweapon"
            if let [class, key, share] = values
                && key.eq_ignore_ascii_case("use_percent")
                && whole(share) == Some(0) =>
        {
            without_weapon(class, settings).map(|list| vec![ours(&["set", "weapons", &list])])
        }
        "info" => Ok(vec![ours(&["list"])]),
        verb => match (SETTINGS.iter().find(|it| it.0 == verb), values) {
            (Some((_, key, _)), [] | [""]) => Ok(vec![ours(&["get", key])]),
            (Some((_, key, convert)), values) => {
                let value = values.join(" ");
                let converted = convert(&value).map_err(|takes| bad_value(verb, &value, &takes));
                converted.map(|value| vec![ours(&["set", key, &value])])
            }
            (None, _) => {
                let (_, why) = WITHOUT_EQUIVALENT.iter().find(|it| it.0.contains(&verb))?;
                Err(Refusal(format!("{verb} has no equivalent: {why}")))
            }
        },
    })
}

/// An empty word leaves its default, and so does a negative number.
fn addbot(values: &[&str]) -> Result<Vec<String>, Refusal> {
    if values.len() > 5 {
        return Err(Refusal(
            "usage: addbot [MODEL] [NAME] [SKILL] [TOP] [BOTTOM] (put quotes round text with spaces)".into(),
        ));
    }
    let mut words = vec!["add".to_owned()];
    let keys = ["team", "name", "skill", "topcolor", "bottomcolor"];
    for (key, &value) in keys.into_iter().zip(values) {
        words.push(match key {
            _ if value.is_empty() => continue,
            "team" if checked_team(value).is_err() => format!("model={value}"),
            "team" | "name" => format!("{key}={value}"),
            _ if is_negative(value) => continue,
            "skill" => format!(
                "skill={}",
                skill(value).map_err(|takes| bad_value(key, value, &takes))?
            ),
            _ => format!("{key}={value}"),
        });
    }
    words.push("yields=on".into());
    Ok(words)
}

/// The setting `weapons`, with one fewer.
fn without_weapon(class: &str, settings: &Settings) -> Result<String, Refusal> {
    let name = weapons::named(class)
        .ok_or_else(|| bad_value("botweapon", class, "a class such as weapon_egon"))?;
    let mut limit = settings.weapons.clone();
    limit.set(name, false);
    Ok(limit.to_string())
}

fn is_negative(word: &str) -> bool {
    whole::<i32>(word).is_some_and(|number| number < 0)
}

fn skill(word: &str) -> Result<String, String> {
    let level = |word| whole::<usize>(word).and_then(|number| SKILLS.get(number.checked_sub(1)?));
    let name = match word.split_once('-') {
        Some((best, worst)) => level(worst)
            .zip(level(best))
            .map(|(low, high)| format!("{low}-{high}")),
        None => level(word).map(|&name| name.into()),
    };
    name.ok_or("a number from 1, the best, to 5, or a range such as 2-4".into())
}

/// -1 switches a limit off.
fn count(word: &str) -> Result<String, String> {
    same(if is_negative(word) { "0" } else { word })
}

/// Any number but 0 is on.
fn switch(word: &str) -> Result<String, String> {
    same(whole::<u32>(word).map_or(word, |number| if number == 0 { "0" } else { "1" }))
        .map(|word| switch_word(&word).into())
}

fn same(word: &str) -> Result<String, String> {
    Ok(word.into())
}
