//! Which team each of our bots joins, and when one changes sides. A team is a player model.

use racc_admin::{Admin, BotEntry, BotId, Teams};
use racc_bot::senses::Life;
use racc_games::{MAX_CLIENTS, Slot, Variables};

use crate::engine::{Engine, PlayerText};

/// Seconds that the game may take to answer. It first tells a new bot anything at its first command.
const PATIENCE: f64 = 2.0;
/// Seconds for which teams may be uneven before a dead bot moves, since people often even them out.
const UNEVEN_FOR_THE_DEAD: f64 = 2.0;
/// And before a living one does, at the cost of its life.
const UNEVEN_FOR_THE_LIVING: f64 = 10.0;

/// What one of our bots has asked of the game.
#[derive(Clone, Default)]
struct Request {
    /// The team that the admin had given it then.
    given: Option<String>,
    /// The team, and when. `None` once it is answered.
    open: Option<(String, f64)>,
    /// The game has refused to move it, so the balance leaves it alone.
    is_fixed: bool,
}

#[derive(Default)]
pub struct TeamBalance {
    pub teams: Teams,
    requests: [Request; MAX_CLIENTS],
    first_join: Option<f64>,
    uneven_since: Option<f64>,
}

impl TeamBalance {
    /// The game names its teams to the first player only as he begins, and the next waits for that.
    pub fn keeps_waiting(
        &self,
        entry: &BotEntry,
        admin: &Admin,
        variables: &dyn Variables,
        now: f64,
    ) -> bool {
        self.teams.teamplay.is_none()
            && admin.settings.balance
            && entry.team.is_none()
            && self.first_join.is_some_and(|first| now < first + PATIENCE)
            && variables.is_on(c"mp_teamplay") == Some(true)
    }

    /// The model that a bot should join in.
    pub fn model_for(&self, entry: &BotEntry, admin: &Admin, players: &[Slot]) -> String {
        let (teams, settings, own) = (
            &self.teams,
            &admin.settings,
            entry.appearance.model.as_str(),
        );
        let balanced = || match teams.sole(players) {
            Some(sole) => [own, "hgrunt", "scientist", "robo"]
                .into_iter()
                .find(|model| {
                    let mut taken = settings
                        .avoid_teams
                        .iter()
                        .map(String::as_str)
                        .chain([sole]);
                    !taken.any(|team| team.eq_ignore_ascii_case(model))
                }),
            None => teams.smallest(players, &settings.avoid_teams),
        };
        let team = entry.team.as_deref();
        (team.or_else(|| balanced().filter(|_| settings.balance)))
            .unwrap_or(own)
            .into()
    }

    /// Forgets those who have gone. One who is connecting, or waits for his first round, is expected
    /// on his model's team, so that the bot who makes way for him leaves that team.
    pub fn predict_teams(&mut self, engine: &dyn Engine, players: &[Slot]) {
        let slots = engine.slots();
        for slot in Slot::up_to(MAX_CLIENTS).filter(|&slot| slots.get(slot).is_none()) {
            self.teams.forget(slot);
        }
        for &slot in players
            .iter()
            .filter(|slot| self.requests[slot.index()].open.is_none() || !slots.is_ours(**slot))
        {
            if self.teams.teamplay == Some(true) && self.teams.of(slot).is_none() {
                let model = engine.player_text(slot, PlayerText::Info(c"model"));
                let team = Some(model.as_str()).filter(|model| self.teams.lists(model));
                self.teams.ask(slot, team);
            }
        }
    }

    pub fn joined(&mut self, slot: Slot, entry: &BotEntry, now: f64) {
        self.first_join.get_or_insert(now);
        self.teams.forget(slot);
        self.requests[slot.index()] = Request {
            given: entry.team.clone(),
            ..Request::default()
        };
        self.ask(slot, &entry.appearance.model, now);
    }

    fn ask(&mut self, slot: Slot, team: &str, now: f64) {
        self.teams.ask(slot, Some(team));
        self.requests[slot.index()].open = Some((team.into(), now));
    }

    fn change(&mut self, engine: &dyn Engine, slot: Slot, team: &str, now: f64) {
        self.ask(slot, team, now);
        engine.set_model(slot, team);
    }

    pub fn update(
        &mut self,
        now: f64,
        engine: &dyn Engine,
        admin: &Admin,
        bots: &[(BotId, Slot)],
        players: &[Slot],
    ) {
        if let Some(listed) = engine.inbox().take_teams() {
            self.teams.listed = listed;
        }
        let entries = (bots.iter()).filter_map(|&(id, slot)| Some((admin.bot_list.get(id)?, slot)));
        for (entry, slot) in entries.clone() {
            self.follow(engine, entry, slot, now);
        }
        let (teams, settings) = (&self.teams, &admin.settings);
        let smallest = teams.smallest(players, &settings.avoid_teams);
        let is_settled = entries
            .clone()
            .all(|(_, slot)| self.requests[slot.index()].open.is_none());
        let Some(smallest) = smallest.filter(|_| settings.balance && is_settled) else {
            return;
        };
        let fewest = teams.size(smallest, players);
        let is_avoided = |slot| {
            let team = teams.of(slot).unwrap_or_default();
            settings
                .avoid_teams
                .iter()
                .any(|it| it.eq_ignore_ascii_case(team))
        };
        let is_dead = |slot| engine.player(slot).is_some_and(|it| it.life != Life::Alive);
        let mover = entries
            .filter(|&(entry, slot)| entry.team.is_none() && !self.requests[slot.index()].is_fixed)
            .filter(|&(_, slot)| is_avoided(slot) || teams.team_size_of(slot, players) > fewest + 1)
            .max_by_key(|&(_, slot)| (teams.team_size_of(slot, players), is_dead(slot)));
        self.uneven_since = mover.map(|_| self.uneven_since.unwrap_or(now));
        if let Some(((entry, slot), since)) = mover.zip(self.uneven_since)
            && now - since
                >= if is_dead(slot) {
                    UNEVEN_FOR_THE_DEAD
                } else {
                    UNEVEN_FOR_THE_LIVING
                }
        {
            let team = smallest.to_owned();
            log::info!("{} moves to {team}, to even the teams", entry.shown);
            self.change(engine, slot, &team, now);
        }
    }

    /// Passes on the admin's choice of a team, and sees what has become of a request.
    fn follow(&mut self, engine: &dyn Engine, entry: &BotEntry, slot: Slot, now: f64) {
        let request = &mut self.requests[slot.index()];
        if request.given != entry.team {
            request.given.clone_from(&entry.team);
            if let Some(team) = &entry.team {
                return self.change(engine, slot, team, now);
            }
        }
        let actual = self.teams.of(slot);
        let is_met = |team: &str| actual.is_none_or(|actual| actual.eq_ignore_ascii_case(team));
        let is_over = |(team, at): &mut (String, f64)| {
            actual.is_some() && is_met(team) || now > *at + PATIENCE
        };
        let Some((team, _)) = request.open.take_if(is_over) else {
            return;
        };
        // A bot's own model is no request for a team, so the game's choice is no refusal.
        if let Some(actual) = actual.filter(|_| !is_met(&team)) {
            request.is_fixed = self.teams.lists(&team);
            if entry.team.is_some() {
                log::warn!(
                    "the game keeps {} on {actual}, and not on {team}: see mp_teamlist",
                    entry.shown
                );
            }
        }
        self.teams.ask(slot, None);
    }
}
