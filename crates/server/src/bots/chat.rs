//! When bots speak: small talk that fits the moment, and one queue for everything that they say.

use arrayvec::ArrayVec;
use racc_admin::{Admin, ChatOccasion, Teams};
use racc_base::digest;
use racc_games::{Command, Event, MAX_CLIENTS, Slot, Text, Typed};
use racc_mind::brain::HumanOrder;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::address::Words;
use crate::engine::{ClientKind, Engine};

/// The game drops a line that comes within a second of the speaker's last.
const OWN_GAP: f64 = 1.15;
/// Seconds between any two lines, each of which goes to every human's reliable channel.
const COMMON_GAP: f64 = 0.1;
/// Seconds between two lines of small talk.
const SMALL_TALK_GAP: f64 = 2.0;
/// A line that has waited this many seconds no longer fits the moment.
const STALE: f64 = 4.0;
const MOST_WAITING: usize = 32;
const MOST_SMALL_TALK: usize = 2;

/// Before the first key, and then for each letter: about 100 words a minute.
const THINKING_SECONDS: f64 = 0.8;
const LETTER_SECONDS: f64 = 0.12;
/// `chat_idle` is each bot's chance in this many seconds.
const IDLE_PERIOD: f64 = 30.0;
/// Humans who appear within this many seconds of a map's start have come along from the last.
const NO_GREETINGS: f64 = 20.0;
const SPREE: u32 = 5;
/// Seconds until the same person is answered again.
const ANSWER_GAP: f64 = 10.0;

struct Line {
    by: Slot,
    /// It is never said by the slot's next holder.
    user_id: Option<i32>,
    due: f64,
    typed: Typed,
    is_small_talk: bool,
}

#[derive(Clone, Copy, Default)]
struct Record {
    silent_until: f64,
    last_killer: Option<Slot>,
    kills_this_life: u32,
    was_human: bool,
    next_answer: f64,
}

/// What a remark may draw on.
pub struct ChatScene<'a> {
    pub engine: &'a dyn Engine,
    pub admin: &'a Admin,
    pub teams: &'a Teams,
    pub map: &'a str,
    pub now: f64,
}

pub struct Chat {
    /// Its own, so that chat changes nothing in play.
    random: Pcg32,
    waiting: Vec<Line>,
    records: [Record; MAX_CLIENTS],
    turns: [usize; ChatOccasion::COUNT],
    started: Option<f64>,
    next_greeting: f64,
    next_line: f64,
    next_small_talk: f64,
    team_scores: ArrayVec<(Text, i32), MAX_CLIENTS>,
    is_over: bool,
}

impl ChatScene<'_> {
    fn frags(&self, player: Slot) -> i32 {
        self.engine.player(player).map_or(0, |it| it.frags)
    }

    fn bots(&self) -> impl Iterator<Item = Slot> {
        self.engine
            .slots()
            .taken()
            .filter(|it| it.1.ours)
            .map(|it| it.0)
    }
}

impl Chat {
    pub fn new(admin: &Admin) -> Chat {
        let mut random =
            Pcg32::seed_from_u64(digest(admin.settings.seed, &admin.maps.to_le_bytes()));
        Chat {
            turns: std::array::from_fn(|_| random.random::<u16>().into()),
            random,
            waiting: Vec::with_capacity(MOST_WAITING),
            records: Default::default(),
            started: None,
            next_greeting: 0.0,
            next_line: 0.0,
            next_small_talk: 0.0,
            team_scores: ArrayVec::new(),
            is_over: false,
        }
    }

    /// Call once the bots' commands for the frame are made.
    pub fn update(
        &mut self,
        events: &[Event],
        scene: &ChatScene,
        commands: &mut [(Slot, Command)],
    ) {
        events.iter().for_each(|event| self.notice(event, scene));
        self.greet_and_idle(scene);
        self.pace(commands, scene);
    }

    fn notice(&mut self, event: &Event, scene: &ChatScene) {
        match *event {
            Event::Death { killer, victim } => {
                self.death(killer.filter(|&it| it != victim), victim, scene)
            }
            Event::TeamScore { name, score } => {
                self.team_scores.retain(|known| known.0 != name);
                _ = self.team_scores.try_push((name, score));
            }
            Event::Chat {
                by,
                team_only,
                text,
            } => self.answer(by, team_only, &text, scene),
            Event::Intermission if !self.is_over => self.end_match(scene),
            _ => {}
        }
    }

    /// Only people are answered, so bots never keep each other talking. No word of the line is repeated.
    fn answer(&mut self, to: Slot, team_only: bool, line: &str, scene: &ChatScene) {
        let settings = &scene.admin.settings;
        // These begin a command for RACC or for another plugin, or a word to the admins.
        if line.starts_with(['!', '/', '@'])
            || !settings.chat
            || !scene.engine.slots().is_human(to)
            || scene.now < self.records[to.index()].next_answer
        {
            return;
        }
        let words = Words::of(line);
        let name = |bot| scene.engine.player_name(bot).unwrap_or_default();
        let hearers = || {
            scene
                .bots()
                .filter(|&bot| !team_only || scene.teams.are_allies(bot, to))
        };
        let mentions = |&bot: &Slot| {
            let name = name(bot);
            words.mentions(name.strip_prefix(&settings.prefix).unwrap_or(&name))
        };
        let named = hearers()
            .max_by_key(mentions)
            .filter(|bot| mentions(bot) > 0);
        let (bot, occasion) = match named {
            // An order has a reply of its own.
            Some(bot) if team_only && HumanOrder::read(line, &name(bot)).is_some() => return,
            Some(_) if words.has_greeting() => (named, ChatOccasion::Greeted),
            Some(_) => (named, ChatOccasion::Named),
            None if words.greets_everybody() => (
                hearers().nth(self.random.random_range(0..hearers().count().max(1))),
                ChatOccasion::Greeted,
            ),
            None => return,
        };
        if let Some(bot) = bot.filter(|_| self.happens(settings.chat_answer.into())) {
            self.records[to.index()].next_answer = scene.now + ANSWER_GAP;
            self.waiting
                .retain(|line| !(line.is_small_talk && line.by == bot));
            self.say(bot, occasion, Some(to), team_only, scene);
        }
    }

    fn happens(&mut self, percent: f64) -> bool {
        self.random.random::<f64>() * 100.0 < percent
    }

    /// Only a few get a word in, and a winner is the first.
    fn end_match(&mut self, scene: &ChatScene) {
        self.is_over = true;
        self.waiting.clear();
        let percent = f64::from(scene.admin.settings.chat_end);
        let winner = scene.bots().filter(|&bot| self.has_won(bot, scene));
        if let Some(bot) = winner.max_by_key(|&bot| scene.frags(bot)) {
            self.remark(
                bot,
                ChatOccasion::Win,
                None,
                if percent > 0.0 { 100.0 } else { 0.0 },
                scene,
            );
        }
        for bot in scene.bots() {
            let occasion = match self.has_won(bot, scene) {
                true => ChatOccasion::Win,
                false => ChatOccasion::End,
            };
            self.remark(bot, occasion, None, percent, scene);
        }
    }

    /// By its team's score where there are teams, which is their frags unless the game says otherwise.
    fn has_won(&self, bot: Slot, scene: &ChatScene) -> bool {
        let players = || scene.engine.slots().taken().map(|it| it.0);
        let is_with = |one, other| one == other || scene.teams.are_allies(one, other);
        let score = |player: Slot| {
            let team = scene.teams.of(player).unwrap_or_default();
            let told = self
                .team_scores
                .iter()
                .find(|it| it.0.eq_ignore_ascii_case(team));
            let side = players().filter(|&other| is_with(player, other));
            told.map_or_else(|| side.map(|it| scene.frags(it)).sum(), |told| told.1)
        };
        players().all(|other| is_with(bot, other) || score(other) < score(bot))
    }

    fn death(&mut self, killer: Option<Slot>, victim: Slot, scene: &ChatScene) {
        let settings = &scene.admin.settings;
        let record = &mut self.records[victim.index()];
        (record.last_killer, record.kills_this_life) = (killer, 0);
        let Some(killer) = killer else {
            return self.remark(
                victim,
                ChatOccasion::Accident,
                None,
                settings.chat_death.into(),
                scene,
            );
        };
        if scene.teams.are_allies(killer, victim) {
            return self.remark(killer, ChatOccasion::Sorry, Some(victim), 100.0, scene);
        }
        let record = &mut self.records[killer.index()];
        record.kills_this_life += 1;
        let occasion = match record.last_killer.take_if(|it| *it == victim) {
            _ if record.kills_this_life == SPREE => ChatOccasion::Spree,
            Some(_) => ChatOccasion::Revenge,
            None => ChatOccasion::Kill,
        };
        self.remark(
            killer,
            occasion,
            Some(victim),
            settings.chat_kill.into(),
            scene,
        );
        self.remark(
            victim,
            ChatOccasion::Death,
            Some(killer),
            settings.chat_death.into(),
            scene,
        );
    }

    /// Once a second: greets newcomers, and lets one bot make an idle remark.
    fn greet_and_idle(&mut self, scene: &ChatScene) {
        let started = *self.started.get_or_insert(scene.now);
        if scene.now < self.next_greeting || self.is_over {
            return;
        }
        self.next_greeting = scene.now + 1.0;
        let (settings, count) = (&scene.admin.settings, scene.bots().count());
        let speaker = scene.bots().nth(self.random.random_range(0..count.max(1)));
        for slot in Slot::up_to(MAX_CLIENTS) {
            let is_human = scene.engine.slots().is_human(slot);
            let is_new = !std::mem::replace(&mut self.records[slot.index()].was_human, is_human);
            if let Some(bot) =
                speaker.filter(|_| is_human && is_new && scene.now > started + NO_GREETINGS)
            {
                self.remark(
                    bot,
                    ChatOccasion::Hello,
                    Some(slot),
                    settings.chat_hello.into(),
                    scene,
                );
            }
        }
        if let Some(bot) = speaker {
            let percent = f64::from(settings.chat_idle) * count as f64 / IDLE_PERIOD;
            self.remark(bot, ChatOccasion::Idle, None, percent, scene);
        }
    }

    fn remark(
        &mut self,
        by: Slot,
        occasion: ChatOccasion,
        them: Option<Slot>,
        percent: f64,
        scene: &ChatScene,
    ) {
        let mut small_talk = self.waiting.iter().filter(|line| line.is_small_talk);
        if scene.admin.settings.chat
            && scene.engine.slots().is_ours(by)
            && small_talk.clone().count() < MOST_SMALL_TALK
            && !small_talk.any(|line| line.by == by)
            && self.happens(percent)
        {
            self.say(by, occasion, them, false, scene);
        }
    }

    /// Queues the occasion's next line, for when the bot has typed it.
    fn say(
        &mut self,
        by: Slot,
        occasion: ChatOccasion,
        them: Option<Slot>,
        team_only: bool,
        scene: &ChatScene,
    ) {
        let others = || {
            scene
                .engine
                .slots()
                .taken()
                .filter(|(slot, state)| *slot != by && state.kind != ClientKind::Relay)
        };
        let anyone = others().nth(self.random.random_range(0..others().count().max(1)));
        let name = |slot: Option<Slot>| {
            slot.and_then(|slot| scene.engine.player_name(slot))
                .unwrap_or_else(|| "somebody".into())
        };
        let [me, them, anyone] = [Some(by), them, anyone.map(|it| it.0)].map(name);
        let turn = &mut self.turns[occasion as usize];
        *turn += 1;
        if let Some(text) =
            (scene.admin.chat_lines).line(occasion, *turn, [&me, &them, &anyone, scene.map])
        {
            let typing = THINKING_SECONDS + LETTER_SECONDS * text.chars().count() as f64;
            self.queue(
                scene.engine,
                by,
                Typed::say(team_only, text),
                scene.now + typing,
                true,
            );
        }
    }

    fn queue(
        &mut self,
        engine: &dyn Engine,
        by: Slot,
        typed: Typed,
        due: f64,
        is_small_talk: bool,
    ) {
        if self.waiting.len() < MOST_WAITING {
            self.waiting.push(Line {
                by,
                user_id: engine.bot_id(by),
                due,
                typed,
                is_small_talk,
            });
        }
    }

    /// Takes the bots' own lines out of their commands, and puts back the one whose turn it is.
    fn pace(&mut self, commands: &mut [(Slot, Command)], scene: &ChatScene) {
        let (may_chat, now) = (scene.admin.settings.chat, scene.now);
        for (slot, command) in commands.iter_mut() {
            if let Some(typed) = command.typed.take_if(|it| matches!(it, Typed::Say { .. })) {
                self.queue(scene.engine, *slot, typed, now, false);
            }
        }
        self.waiting
            .retain(|line| now < line.due + STALE && (may_chat || !line.is_small_talk));
        if now < self.next_line {
            return;
        }
        let ready = self.waiting.iter().enumerate().find_map(|(index, line)| {
            let floor = if line.is_small_talk {
                self.next_small_talk
            } else {
                0.0
            };
            let earliest = line
                .due
                .max(floor)
                .max(self.records[line.by.index()].silent_until);
            let is_free = |it: &(Slot, Command)| it.0 == line.by && it.1.typed.is_none();
            (now >= earliest).then(|| Some((index, commands.iter().position(is_free)?)))?
        });
        let Some((line, command)) =
            ready.map(|(index, command)| (self.waiting.remove(index), command))
        else {
            return;
        };
        if scene.engine.bot_id(line.by) == line.user_id {
            commands[command].1.typed = Some(line.typed);
            self.records[line.by.index()].silent_until = now + OWN_GAP;
            self.next_line = now + COMMON_GAP;
            if line.is_small_talk {
                self.next_small_talk = now + SMALL_TALK_GAP;
            }
        }
    }
}
