//! Who defends the base. Nobody hands out roles: each bot counts the defenders that it knows of, and
//! fills a gap or gives up its place.

use racc_games::{FlagState, Slot};

use crate::brain::Beliefs;
use crate::memory::Mate;
use crate::percepts::{Role, Whose};

/// A human who was last seen this near his flag is taken to defend it.
const AT_BASE_SECONDS: f32 = 4.0;

pub fn choose(present: Role, own: Slot, beliefs: &Beliefs) -> Role {
    let Some((judgement, home)) = (beliefs.judgement()).and_then(|it| {
        Some((
            it,
            it.mesh.post_at(beliefs.memory.flags[Whose::Own].stand?)?,
        ))
    }) else {
        return Role::Attack;
    };
    let team = 1 + beliefs.percepts.teammates.count_ones();
    // A teammate who has the enemy's flag can score only while their own is kept at home.
    let share = match beliefs.memory.flags[Whose::Enemy].state {
        _ if beliefs.percepts.objectives.is_marked => 0.0,
        FlagState::Carried => beliefs.tuning.flags.defenders_for_carrier,
        _ => beliefs.tuning.flags.defenders,
    };
    let wanted = (team as f32 * share) as usize;
    let seconds_home = |mate: &Mate| {
        let post = judgement.mesh.post_at(mate.feet);
        post.map_or(f32::INFINITY, |post| {
            judgement.geography.seconds(post, home)
        })
    };
    let defends = |mate: &&Mate| match mate.plan {
        Some(plan) => plan.role == Role::Defence,
        None => mate.human && seconds_home(mate) < AT_BASE_SECONDS,
    };
    let mates = || beliefs.memory.mates.iter();
    let stays = match present {
        // Of two who have stepped in at once, the one lower on the scoreboard's list goes.
        Role::Defence => {
            mates()
                .filter(defends)
                .filter(|it| it.human || it.who < own)
                .count()
                < wanted
        }
        Role::Attack => {
            let own = judgement.geography.seconds(judgement.here, home);
            let is_nearer = |mate: &&Mate| !mate.human && seconds_home(mate) < own;
            mates()
                .filter(|mate| defends(mate) || is_nearer(mate))
                .count()
                < wanted
                && own < 3.0 * AT_BASE_SECONDS
        }
    };
    if stays { Role::Defence } else { Role::Attack }
}
