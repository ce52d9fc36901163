//! Wiring that asks who a player is, or where: locks for one team, and roll calls of an area.

use super::logic::{hidden, pass_on};
use super::parts::*;
use crate::player::Player;
use crate::rules::teams;

export_classes! {
    game_team_master => Blueprint::of(TeamMaster::new),
    game_team_set => Blueprint::of(|me, _| hidden(me, TeamSetter)),
    game_zone_player => Blueprint::of(RollCall::new),
}

const ANY_TEAM_IF_UNSET: i32 = 2;
const CLEARS_TEAM: i32 = 2;

fn team_of(activator: Option<Ent>) -> Option<usize> {
    let player = activator?.player().filter(|_| teams::is_on())?;
    teams::index_of(&player.team())
}

/// A master that is open to one team, and a relay for that team's signals.
struct TeamMaster {
    team: Cell<Option<usize>>,
    switch: UseType,
}

impl TeamMaster {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        let team = Cell::new(keys.integer("teamindex").try_into().ok());
        let switch = keys.switch();
        hidden(me, Self { team, switch })
    }
}

impl GameClass for TeamMaster {
    fn is_open(&self, me: Ent, activator: Option<Ent>) -> Option<bool> {
        Some(match self.team.get() {
            None => me.has_spawnflag(ANY_TEAM_IF_UNSET),
            team => team == team_of(activator),
        })
    }

    /// `Set` hands it to the activator's team, or if negative to none.
    fn used(&self, me: Ent, signal: Signal) {
        if !me.is_unlocked_for(signal.activator) {
            return;
        }
        if let UseType::Set(value) = signal.switch {
            let team = team_of(signal.activator).filter(|_| value >= 0.0);
            self.team.set(team);
        } else if self.is_open(me, signal.activator) == Some(true) {
            pass_on(me, signal.activator, self.switch);
        }
    }
}

struct TeamSetter;

impl GameClass for TeamSetter {
    fn used(&self, me: Ent, signal: Signal) {
        if me.is_unlocked_for(signal.activator) {
            let value = -f32::from(me.has_spawnflag(CLEARS_TEAM));
            pass_on(me, signal.activator, UseType::Set(value));
        }
    }
}

/// Fires one target for each player in its box and another for each outside, then tells the counts.
struct RollCall {
    /// For those inside, then those outside: the target for each, and the target for their number.
    sides: [(String, String); 2],
}

impl RollCall {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.embody(SOLID_NOT, MOVETYPE_NONE);
        let sides = [("intarget", "incount"), ("outtarget", "outcount")]
            .map(|(each, count)| (keys.text(each).into(), keys.text(count).into()));
        hidden(me, Self { sides })
    }
}

impl GameClass for RollCall {
    fn used(&self, me: Ent, signal: Signal) {
        if !me.is_unlocked_for(signal.activator) {
            return;
        }
        let players = Player::all().map(|player| player.ent);
        let (inside, outside): (Vec<_>, _) =
            players.partition(|player| player.overlaps(me.absmin(), me.absmax()));
        for (players, (each, count)) in [inside, outside].into_iter().zip(&self.sides) {
            for &player in &players {
                fire(each, me.sends(signal.switch, Some(player)));
            }
            let number = UseType::Set(players.len() as f32);
            fire(count, me.sends(number, signal.activator));
        }
    }
}
