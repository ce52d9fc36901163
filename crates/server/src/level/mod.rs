//! One map's play: the mesh, the bots on it, and their commands for each frame.

mod clock;
pub mod fine_time;
pub mod hints;
pub mod locations;
mod map_scenery;
mod memory_store;
mod mesh_cache;
mod radio;
mod search_paths;
mod sound_files;
mod unknown_items;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use racc_base::storage::SAVE_EVERY;
use racc_base::worker::{Workers, collect};
use racc_bot::senses::{PlayingSound, Surroundings, World};
use racc_bot::{Bot, BotBeliefs, BotFrame, BotPlan};
use racc_games::physics::SLOWEST;
use racc_games::weapons::stock::GAUSS;
use racc_games::{
    Command, Event, Locations, Physics, Rules, Slot, Sound, Text, WeaponLimit, WeaponTable,
};
use racc_mind::brain::Mode;
use racc_mind::brain::report::MindReport;
use racc_mind::profile::{Profile, Skill, SkillLevels, SkillLimits};
use racc_nav::MapSource;
use racc_nav::mesh::Mesh;
use racc_nav::routes::SearchBudget;
use racc_tuning::Tuning;

use clock::Clock;
use map_scenery::MapScenery;
use memory_store::{MemoryLoad, MemoryStore};
use mesh_cache::MeshCache;
use sound_files::{SoundFiles, SoundSources};
use unknown_items::UnknownItems;

/// A countdown that has not gone on after so many seconds has been called off.
const BETWEEN_COUNTS: f64 = 4.0;

/// The settings that play depends on. They may change from frame to frame.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayOptions {
    pub physics: Physics,
    /// Attack no player. Obstacles may still be broken.
    pub hold_fire: bool,
    pub mode: &'static Mode,
    pub rules: Rules,
    /// The people are frozen though frames go on, so bots send no commands either.
    pub paused: bool,
    /// Teammates' useful news goes to humans as team chat.
    pub radio: bool,
    /// Move by sight alone, even when there is a mesh.
    pub instinct: bool,
    /// Hold the frame until the mesh is built and each sound measured, so that a seed replays exactly.
    pub wait_for_mesh: bool,
    /// Where meshes and memories are kept. With `None`, nothing is read or saved.
    pub data: Option<PathBuf>,
}

/// A bot, with what the level keeps for it.
struct LevelBot {
    slot: Slot,
    bot: Bot,
    clock: Clock,
    memory: MemoryLoad,
    saved_at: Option<f64>,
}

/// Dropping a level saves what its bots have learnt.
pub struct Level {
    bots: Vec<LevelBot>,
    levels: SkillLevels,
    weapon_table: WeaponTable,
    locations: Locations,
    unknown_items: UnknownItems,
    surroundings: Surroundings,
    /// Until it has come.
    scenery: Option<Receiver<Option<MapScenery>>>,
    /// The sounds that the map means to loop.
    loops: Vec<Text>,
    sound_files: SoundFiles,
    radio_channel: radio::RadioChannel,
    mesh_cache: MeshCache,
    memory_store: MemoryStore,
    workers: Arc<Workers>,
    intermission: bool,
    /// Nobody can be hurt until the round or the match has begun.
    counts_down_until: f64,
    now: f64,
}

impl Level {
    /// Never fails: with a bad map the cause is logged, and bots move by sight alone.
    pub fn start(
        map: MapSource,
        levels: SkillLevels,
        weapon_table: WeaponTable,
        locations: Locations,
        options: &PlayOptions,
        workers: Arc<Workers>,
    ) -> Level {
        let map = Arc::new(map);
        // Nothing is read, or kept, for a map that has ended before its turn.
        let source = Arc::downgrade(&map);
        let scenery = move || source.upgrade().map(|it| MapScenery::read(&it));
        Level {
            bots: Vec::new(),
            levels,
            weapon_table,
            locations,
            unknown_items: UnknownItems::new(&map),
            surroundings: Surroundings::default(),
            scenery: Some(workers.files.ask(scenery)),
            loops: Vec::new(),
            radio_channel: Default::default(),
            sound_files: SoundFiles::new(map.sounds.clone(), &map.name),
            memory_store: MemoryStore::new(&map.name, options.data.clone()),
            mesh_cache: MeshCache::start(map, options, &workers.meshes),
            workers,
            intermission: false,
            counts_down_until: 0.0,
            now: 0.0,
        }
    }

    /// Call before the game hears of the player, so that no message for it is missed.
    pub fn join(&mut self, slot: Slot, profile: Profile) {
        self.leave(slot);
        self.bots.push(LevelBot {
            slot,
            memory: self.memory_store.fetch(&profile.name, &self.workers.files),
            bot: Bot::new(slot, self.skill_limits(profile.skill), profile),
            clock: Clock::new(slot),
            saved_at: None,
        });
    }

    pub fn leave(&mut self, slot: Slot) {
        for it in self.bots.extract_if(.., |it| it.slot == slot) {
            self.memory_store.put(
                &it.memory,
                it.bot.notes(self.mesh_cache.mesh(), self.now),
                &self.workers.files,
            );
        }
    }

    /// Drops the bots unsaved. After a panic, half of what one knew may be missing.
    pub fn abandon(&mut self) {
        self.bots.clear();
    }

    pub fn bot(&mut self, slot: Slot) -> Option<&mut Bot> {
        self.bots().find(|it| it.0 == slot).map(|it| it.1)
    }

    /// Takes effect at once, and the bot keeps what it knows and what it is doing.
    pub fn set_skill(&mut self, slot: Slot, skill: Skill) {
        let skill_limits = self.skill_limits(skill);
        if let Some(bot) = self.bot(slot) {
            bot.profile.skill = skill;
            bot.set_skill_limits(skill_limits);
        }
    }

    fn skill_limits(&self, skill: Skill) -> SkillLimits {
        let mut skill_limits = self.levels.skill_limits(skill);
        skill_limits.gauss_jumps &= self.weapon_table.limit.allows(GAUSS);
        skill_limits
    }

    pub fn set_tuning(&mut self, slot: Slot, tuning: &Arc<Tuning>) {
        if let Some(bot) = self.bot(slot) {
            bot.set_tuning(tuning);
        }
    }

    /// The limit stays as it is.
    pub fn set_weapons(&mut self, weapon_table: WeaponTable) {
        self.weapon_table.entries = weapon_table.entries;
        self.bots.iter_mut().for_each(|it| it.bot.forget_weapons());
    }

    pub fn set_weapon_limit(&mut self, limit: &WeaponLimit) {
        if self.weapon_table.limit != *limit {
            self.weapon_table.limit = limit.clone();
            for index in 0..self.bots.len() {
                self.set_skill(self.bots[index].slot, self.bots[index].bot.profile.skill);
                self.bots[index].bot.forget_weapons();
            }
        }
    }

    pub fn bots(&mut self) -> impl Iterator<Item = (Slot, &mut Bot)> {
        self.bots.iter_mut().map(|it| (it.slot, &mut it.bot))
    }

    pub fn source(&self) -> &Arc<MapSource> {
        self.mesh_cache.source()
    }

    /// Once there is one.
    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        self.mesh_cache.shared().map(|shared| shared.0)
    }

    pub fn plans(&self) -> impl Iterator<Item = BotPlan> {
        let mesh = self.mesh_cache.mesh();
        (self.bots.iter()).map(move |it| it.bot.plan(it.slot, mesh))
    }

    pub fn beliefs(&self) -> impl Iterator<Item = BotBeliefs> {
        (self.bots.iter()).map(|it| it.bot.beliefs(it.slot, self.mesh_cache.mesh(), self.now))
    }

    /// A bot's goals, their scores and its beliefs.
    pub fn why(&self, slot: Slot) -> Option<MindReport> {
        let it = self.bots.iter().find(|it| it.slot == slot)?;
        Some(it.bot.why(self.mesh_cache.mesh(), self.now))
    }

    /// The state of the mesh, in a line for an admin.
    pub fn status(&self) -> String {
        self.mesh_cache.status()
    }

    /// Appends the commands that are due at `now`, the engine's time at the start of the frame.
    pub fn frame(
        &mut self,
        now: f64,
        world: &dyn World,
        events: &[Event],
        options: &PlayOptions,
        commands: &mut Vec<(Slot, Command)>,
    ) {
        let frame_seconds = now - std::mem::replace(&mut self.now, now);
        self.pass_on_events(events, world, options.wait_for_mesh);
        self.unknown_items
            .update(events, world, &self.weapon_table, now);
        for it in &mut self.bots {
            if let Some(notes) = it.memory.arrival(options.wait_for_mesh) {
                it.bot.recall(notes);
            }
        }
        self.memory_store.move_to(options.data.as_deref());
        if let Some(old) = self.mesh_cache.update(options, &self.workers.meshes, now) {
            self.bots
                .iter_mut()
                .for_each(|it| it.bot.leave_mesh(&old, now));
        }
        let frame = BotFrame {
            world,
            surroundings: &self.surroundings,
            mesh: self.mesh_cache.mesh().filter(|_| !options.instinct),
            search_budget: SearchBudget::for_frame(frame_seconds),
            physics: options.physics.workable(),
            weapon_table: &self.weapon_table,
            hold_fire: options.hold_fire || now < self.counts_down_until,
            mode: options.mode,
            locations: &self.locations,
            rules: options.rules,
            intermission: self.intermission,
            frozen: options.physics.max_speed < SLOWEST,
            now,
        };
        for index in 0..self.bots.len() {
            let it = &mut self.bots[index];
            if let Some(msec) = it.clock.due(now, frame_seconds, it.bot.is_strafing())
                && !options.paused
                && let Some(own) = world.players().iter().find(|body| body.slot == it.slot)
            {
                let mut command = it.bot.think(own, &frame, msec);
                // It cannot type and change weapons at once.
                let types = options.radio && command.typed.is_none();
                command.typed = (self.radio_channel)
                    .carry(&mut self.bots, index, &frame, types)
                    .or(command.typed);
                commands.push((own.slot, command));
            }
        }
        // One bot a frame, so that saving never adds up to a hitch.
        if let Some(it) = self
            .bots
            .iter_mut()
            .find_map(|it| (now - *it.saved_at.get_or_insert(now) > SAVE_EVERY).then_some(it))
        {
            it.saved_at = Some(now);
            self.memory_store.put(
                &it.memory,
                it.bot.notes(self.mesh_cache.mesh(), now),
                &self.workers.files,
            );
        }
    }

    /// Brings the surroundings up to date, and passes the events on to the bots' senses.
    fn pass_on_events(&mut self, events: &[Event], world: &dyn World, waits: bool) {
        let (surroundings, now) = (&mut self.surroundings, self.now);
        let sources = SoundSources {
            load: &|path| world.load(path),
            worker: &self.workers.files,
            waits,
        };
        if let Some(scenery) = self
            .scenery
            .as_ref()
            .and_then(|answers| collect(answers, waits).ok()?)
        {
            (self.scenery, surroundings.surfaces) = (None, scenery.surfaces);
            self.loops = scenery.loops.iter().map(|(sound, _)| sound.name).collect();
            for (sound, _) in scenery.loops.iter().filter(|(_, plays)| *plays) {
                if let Some(playing) = self.sound_files.play(
                    sound,
                    true,
                    sources,
                    &mut surroundings.playing_sounds,
                    now,
                ) {
                    let since = f64::NEG_INFINITY;
                    surroundings
                        .playing_sounds
                        .start(PlayingSound { since, ..playing });
                }
            }
        }
        self.sound_files
            .update(sources, &mut surroundings.playing_sounds);
        for event in events {
            self.intermission |= *event == Event::Intermission;
            surroundings.notice(event, world, now);
            let bots = self.bots.iter_mut().map(|it| &mut it.bot);
            match event {
                Event::Sound(order @ Sound { stops: true, .. }) => {
                    surroundings.playing_sounds.stop(order)
                }
                Event::Sound(sound) => {
                    let (loops, playing_sounds) = (
                        self.loops.contains(&sound.name),
                        &mut surroundings.playing_sounds,
                    );
                    if let Some(mut playing) =
                        self.sound_files
                            .play(sound, loops, sources, playing_sounds, now)
                    {
                        bots.for_each(|bot| bot.senses.hear(&mut playing, surroundings));
                        surroundings.playing_sounds.start(playing);
                    }
                }
                Event::Countdown(true) => self.counts_down_until = now + BETWEEN_COUNTS,
                Event::Countdown(false) => {
                    self.counts_down_until = now;
                    bots.for_each(|bot| bot.start_round(now));
                }
                _ => bots.for_each(|bot| bot.senses.notice(event, now)),
            }
        }
        if !self.bots.is_empty() {
            surroundings.update(world, now);
        }
    }
}

impl Drop for Level {
    fn drop(&mut self) {
        self.mesh_cache.cancel();
        while let Some(slot) = self.bots.last().map(|it| it.slot) {
            self.leave(slot);
        }
    }
}
