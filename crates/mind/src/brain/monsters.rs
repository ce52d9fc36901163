//! Which monster, if any, a bot has to deal with, and whether it can.

use racc_base::geometry::heading;
use racc_games::Monster;
use racc_games::player::damage_to_kill;

use super::Beliefs;
use crate::percepts::SeenMonster;

/// It is reckoned with for this long after it was last seen.
const REMEMBERED: f64 = 1.5;
/// For this long after a wound, it looks for what dealt it.
const BLAMES_FOR: f64 = 2.0;

#[derive(Default)]
pub struct MonsterWatch {
    /// With when it was first and last seen.
    foe: Option<(SeenMonster, f64, f64)>,
    /// A kind that is peaceful as a rule, and has hurt the bot in this life.
    provoked: Option<&'static Monster>,
}

impl MonsterWatch {
    pub fn take_in(&mut self, beliefs: &Beliefs) {
        let (percepts, now, feet) = (beliefs.percepts, beliefs.now, beliefs.feet());
        if !percepts.looked {
            return;
        }
        let wound = beliefs
            .memory
            .leads
            .wound
            .filter(|wound| now < wound.1 + BLAMES_FOR);
        let is_within_reach =
            |seen: &SeenMonster| seen.centre.distance(feet) < 2.0 * seen.kind.reach + 250.0;
        // A player who is in view is the likelier cause.
        let has_struck = |seen: &&SeenMonster| {
            wound
                .is_some_and(|(from, _)| heading(feet, from).dot(heading(feet, seen.centre)) > 0.95)
                && is_within_reach(seen)
                && percepts.players.iter().all(|it| it.friend)
        };
        let culprit = percepts.monsters.iter().find(has_struck);
        self.provoked = culprit.map(|seen| seen.kind).or(self.provoked);
        let is_foe = |seen: &&SeenMonster| {
            (seen.kind.is_hostile || self.provoked == Some(seen.kind)) && is_within_reach(seen)
        };
        let known = self.foe.filter(|foe| now < foe.2 + REMEMBERED);
        let seen = culprit.or(percepts.monsters.iter().find(is_foe));
        self.foe = seen
            .map(|&seen| (seen, known.map_or(now, |foe| foe.1), now))
            .or(known);
    }

    pub fn is_at_rest(&self) -> bool {
        self.foe.is_none()
    }

    /// Once it has sunk in. It comes with when it was last seen.
    pub fn foe(&self, reaction_seconds: f32, now: f64) -> Option<(SeenMonster, f64)> {
        let (seen, since, last) = self.foe?;
        (now - since >= reaction_seconds.into()).then_some((seen, last))
    }
}

/// Whether the bot would kill it for a price in health that it is ready to pay.
pub fn can_beat(monster: &Monster, beliefs: &Beliefs) -> bool {
    let (needs, tuning) = (beliefs.own_needs(), &beliefs.tuning.monsters);
    let seconds = monster.health / (tuning.damage_rate * needs.firepower.max(0.05));
    seconds * monster.damage_rate < tuning.price * damage_to_kill(needs.health, needs.armour)
}
