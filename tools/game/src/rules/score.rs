//! Frags, and how a death is announced to clients and to the log.

use super::teams;
use crate::effects;
use crate::messages::{self, Byte, Msg, Short, Text, To};
use crate::player::Player;
use crate::prelude::*;

pub fn tell(to: To, player: &Player) {
    let team = teams::index_of(&player.team()).map_or(0, |index| index as i32 + 1);
    let [frags, deaths, class, team] =
        [player.ent.frags() as i32, player.deaths.get(), 0, team].map(Short);
    Msg::ScoreInfo.send(
        to,
        &[messages::index(player.ent), frags, deaths, class, team],
    );
}

pub fn publish(player: &Player) {
    tell(To::All, player);
}

/// Scores a death by this blow, or by the `kill` command if there was none.
///
/// A death that the map causes costs no frag.
pub fn record_death(victim: &Player, blow: Option<Damage>) {
    let killer = blow.map_or(victim.ent, |blow| blow.attacker).player();
    let betrayer = killer
        .as_ref()
        .filter(|killer| teams::are_allies(killer, victim));
    if let Some(betrayer) = betrayer {
        let fields = [
            messages::index(betrayer.ent),
            messages::index(victim.ent),
            Text("teammate"),
        ];
        Msg::Death.send(To::All, &fields);
    } else {
        announce(victim, killer.as_ref(), blow.map(|blow| blow.inflictor));
    }

    victim.deaths.set(victim.deaths.get() + 1);
    victim.fire_hook("game_playerdie");
    if let Some(killer) = &killer {
        let is_suicide = killer.ent == victim.ent;
        let points = if is_suicide || betrayer.is_some() {
            -1.0
        } else {
            1.0
        };
        killer.ent.set_frags(killer.ent.frags() + points);
        if !is_suicide {
            killer.fire_hook("game_playerkill");
        }
    }
    publish(victim);
    killer.iter().for_each(publish);
}

fn announce(victim: &Player, killer: Option<&Player>, inflictor: Option<Ent>) {
    const DRAMATIC: i32 = 39;
    let class = match (inflictor, killer) {
        (Some(inflictor), Some(killer)) if inflictor == killer.ent => killer
            .weapon_in_hand()
            .map(|weapon| weapon.spec.class.into()),
        _ => inflictor.map(Ent::classname),
    };
    let class = class.unwrap_or_else(|| "world".into());
    let weapon = ["weapon_", "monster_", "func_"]
        .into_iter()
        .find_map(|prefix| class.strip_prefix(prefix))
        .unwrap_or(&class);
    let credited = inflictor
        .and(killer)
        .map_or(Byte(0), |killer| messages::index(killer.ent));
    Msg::Death.send(
        To::All,
        &[credited, messages::index(victim.ent), Text(weapon)],
    );

    let weapon = match weapon {
        "gauss" => "tau_cannon",
        "egon" => "gluon gun",
        other => other,
    };
    match killer {
        Some(killer) if killer.ent != victim.ent => {
            killer.log(&format!("killed {} with \"{weapon}\"", victim.log_name()));
        }
        Some(_) => victim.log(&format!("committed suicide with \"{weapon}\"")),
        None => victim.log(&format!("committed suicide with \"{weapon}\" (world)")),
    }
    effects::cue_spectators(victim.ent, inflictor.unwrap_or(victim.ent), DRAMATIC);
}
