//! Who plays and who watches, as the quota and the teams count them.

use arrayvec::ArrayVec;
use racc_admin::PlayerCounts;
use racc_bot::senses::Life;
use racc_games::{MAX_CLIENTS, Slot, Variables};
use racc_mind::brain::Mode;

use crate::engine::{ClientKind, Engine, PlayerState, PlayerText};

/// Seconds for which a spectator keeps his place. Some mods make one of a player at each death.
const SHORT_BREAK: f64 = 8.0;

/// Of whoever holds a slot.
#[derive(Clone, Copy, Default)]
struct History {
    user_id: Option<i32>,
    watching_since: Option<f64>,
    has_played: bool,
    /// When he last played.
    was_dead: bool,
}

#[derive(Default)]
pub struct HeadCount {
    pub counts: PlayerCounts,
    /// Everyone who is not a watcher, our bots included.
    pub players: ArrayVec<Slot, MAX_CLIENTS>,
    /// The slots that are held, and those that anybody but an admin may hold.
    pub taken: usize,
    pub public: usize,
    histories: [History; MAX_CLIENTS],
    /// A bit for each slot whose player has gone from his death to the spectators.
    eliminated: u32,
}

impl HeadCount {
    /// Those who are still connecting count, or bots would take their slots at each map change.
    /// The quota uses no more slots than the `ceiling`.
    pub fn take(
        &mut self,
        now: f64,
        engine: &dyn Engine,
        variables: &dyn Variables,
        ceiling: Option<usize>,
    ) {
        let slots = engine.max_clients();
        (self.taken, self.public) = (
            0,
            slots.saturating_sub(racc_games::reserved_slots(variables)),
        );
        let limits = racc_games::visible_slots(variables)
            .into_iter()
            .chain(ceiling);
        self.counts = PlayerCounts {
            slots: limits.fold(self.public, usize::min),
            ..PlayerCounts::default()
        };
        // One such player may be an admin's doing. Two are a mode that has no variable to tell of it.
        let has_rounds = Mode::identify(variables, None).death_is_final
            || racc_games::is_match_running(variables)
            || self.eliminated.count_ones() > 1;
        self.players.clear();
        for slot in Slot::up_to(slots) {
            let text = |which| engine.player_text(slot, which);
            let (kind, ours, history) = match engine.slots().get(slot) {
                Some(state) => {
                    let Some(player) = engine.player(slot) else {
                        continue;
                    };
                    (
                        state.kind,
                        state.ours,
                        self.follow(slot, state.user_id, &player, now),
                    )
                }
                None if text(PlayerText::Info(c"name")).is_empty() => continue,
                None => (ClientKind::of_newcomer(text), false, History::default()),
            };
            // To replace a bot that is not let in would only add another such.
            let waits_to_play = if history.has_played { has_rounds } else { ours };
            let watches = kind == ClientKind::Relay
                || !waits_to_play
                    && (history.watching_since).is_some_and(|it| now - it >= SHORT_BREAK);
            self.taken += 1;
            self.counts.humans += usize::from(kind == ClientKind::Human);
            self.counts.watchers += usize::from(watches);
            self.counts.players += usize::from(!watches && !ours);
            self.players.extend((!watches).then_some(slot));
        }
    }

    fn follow(&mut self, slot: Slot, user_id: i32, player: &PlayerState, now: f64) -> History {
        let (history, user_id) = (&mut self.histories[slot.index()], Some(user_id));
        if history.user_id != user_id {
            *history = History {
                user_id,
                ..History::default()
            };
        }
        if player.spectates {
            history.watching_since.get_or_insert(now);
            self.eliminated |= u32::from(history.was_dead) << slot.index();
        } else {
            (history.watching_since, history.has_played) = (None, true);
            history.was_dead = player.life != Life::Alive;
        }
        *history
    }
}
