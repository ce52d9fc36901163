//! One map's play: the mesh, the bots on it, and their commands for each frame.

mod clock;
pub mod hints;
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

use glam::Vec3;
use racc_base::storage::SAVE_EVERY;
use racc_base::worker::{Workers, collect};
use racc_bot::senses::{PlayingSound, Surroundings, World};
use racc_bot::{Bot, BotFrame, BotPlan};
use racc_games::physics::SLOWEST;
use racc_games::{Command, Event, Physics, Rules, Slot, Sound, Text, WeaponTable};
use racc_mind::profile::{Levels, Profile, Skill};
use racc_nav::MapSource;
use racc_nav::mesh::Mesh;

use clock::Clock;
use map_scenery::MapScenery;
use memory_store::{MemoryLoad, MemoryStore};
use mesh_cache::MeshCache;
use sound_files::{SoundFiles, SoundSources};
use unknown_items::UnknownItems;

/// The settings that play depends on. They may change from frame to frame.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayOptions {
    pub physics: Physics,
    /// Attack no player. Obstacles may still be broken.
    pub hold_fire: bool,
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

struct Seat {
    slot: Slot,
    bot: Bot,
    clock: Clock,
    loan: MemoryLoad,
    saved_at: Option<f64>,
}

/// Dropping a level saves what its bots have learnt.
pub struct Level {
    seats: Vec<Seat>,
    levels: Levels,
    weapon_table: WeaponTable,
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
    now: f64,
}

impl Level {
    /// Never fails: with a bad map the cause is logged, and bots move by sight alone.
    pub fn start(
        map: MapSource,
        levels: Levels,
        weapon_table: WeaponTable,
        options: &PlayOptions,
        workers: Arc<Workers>,
    ) -> Level {
        let map = Arc::new(map);
        // Nothing is read, or kept, for a map that has ended before its turn.
        let source = Arc::downgrade(&map);
        let scenery = move || source.upgrade().map(|it| MapScenery::read(&it));
        Level {
            seats: Vec::new(),
            levels,
            weapon_table,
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
            now: 0.0,
        }
    }

    /// Call before the game hears of the player, so that no message for it is missed.
    pub fn join(&mut self, slot: Slot, profile: Profile) {
        self.leave(slot);
        self.seats.push(Seat {
            slot,
            loan: self.memory_store.fetch(&profile.name, &self.workers.files),
            bot: Bot::new(slot, self.levels.skill_limits(profile.skill), profile),
            clock: Clock::new(slot),
            saved_at: None,
        });
    }

    pub fn leave(&mut self, slot: Slot) {
        for seat in self.seats.extract_if(.., |seat| seat.slot == slot) {
            self.memory_store.put(
                &seat.loan,
                seat.bot.notes(self.mesh_cache.mesh(), self.now),
                &self.workers.files,
            );
        }
    }

    /// Drops the bots unsaved. After a panic, half of what one knew may be missing.
    pub fn abandon(&mut self) {
        self.seats.clear();
    }

    /// Has a bot drop everything, go to a place and wait there. `None` lets it play again.
    pub fn send(&mut self, slot: Slot, to: Option<Vec3>) {
        self.seats
            .iter_mut()
            .filter(|seat| seat.slot == slot)
            .for_each(|seat| seat.bot.obey(to));
    }

    /// Takes effect at once, and the bot keeps what it knows and what it is doing.
    pub fn set_skill(&mut self, slot: Slot, skill: Skill) {
        for seat in self.seats.iter_mut().filter(|seat| seat.slot == slot) {
            seat.bot.profile.skill = skill;
            seat.bot.set_skill_limits(self.levels.skill_limits(skill));
        }
    }

    pub fn bots(&mut self) -> impl Iterator<Item = (Slot, &mut Bot)> {
        self.seats.iter_mut().map(|seat| (seat.slot, &mut seat.bot))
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
        (self.seats.iter()).map(move |seat| seat.bot.plan(seat.slot, mesh))
    }

    /// A bot's goals, their scores and its beliefs, in lines for an admin.
    pub fn why(&self, slot: Slot) -> Option<String> {
        let seat = self.seats.iter().find(|seat| seat.slot == slot)?;
        Some(seat.bot.why(self.now))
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
        self.overhear(events, world, options.wait_for_mesh);
        self.unknown_items
            .update(events, world, &self.weapon_table, now);
        for seat in &mut self.seats {
            if let Some(notes) = seat.loan.arrival(options.wait_for_mesh) {
                seat.bot.recall(notes);
            }
        }
        self.memory_store.move_to(options.data.as_deref());
        if let Some(old) = self.mesh_cache.update(options, &self.workers.meshes, now) {
            self.seats
                .iter_mut()
                .for_each(|seat| seat.bot.leave_mesh(&old, now));
        }
        let moment = BotFrame {
            world,
            surroundings: &self.surroundings,
            mesh: self.mesh_cache.mesh().filter(|_| !options.instinct),
            physics: options.physics.workable(),
            weapon_table: &self.weapon_table,
            hold_fire: options.hold_fire,
            rules: options.rules,
            intermission: self.intermission,
            frozen: options.physics.max_speed < SLOWEST,
            now,
        };
        for index in 0..self.seats.len() {
            let seat = &mut self.seats[index];
            if let Some(msec) = seat.clock.due(now, frame_seconds)
                && !options.paused
                && let Some(own) = world.players().iter().find(|body| body.slot == seat.slot)
            {
                let mut command = seat.bot.think(own, &moment, msec);
                // It cannot type and change weapons at once.
                let types = options.radio && command.typed.is_none();
                command.typed = (self.radio_channel)
                    .carry(&mut self.seats, index, &moment, types)
                    .or(command.typed);
                commands.push((own.slot, command));
            }
        }
        // One bot a frame, so that saving never adds up to a hitch.
        if let Some(seat) = self
            .seats
            .iter_mut()
            .find_map(|seat| (now - *seat.saved_at.get_or_insert(now) > SAVE_EVERY).then_some(seat))
        {
            seat.saved_at = Some(now);
            self.memory_store.put(
                &seat.loan,
                seat.bot.notes(self.mesh_cache.mesh(), now),
                &self.workers.files,
            );
        }
    }

    /// Brings the surroundings up to date, and passes the events on to the bots' senses.
    fn overhear(&mut self, events: &[Event], world: &dyn World, waits: bool) {
        let (surroundings, now) = (&mut self.surroundings, self.now);
        let means = SoundSources {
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
                if let Some(playing) =
                    self.sound_files
                        .play(sound, true, means, &mut surroundings.playing_sounds, now)
                {
                    let since = f64::NEG_INFINITY;
                    surroundings
                        .playing_sounds
                        .start(PlayingSound { since, ..playing });
                }
            }
        }
        self.sound_files
            .update(means, &mut surroundings.playing_sounds);
        for event in events {
            self.intermission |= *event == Event::Intermission;
            surroundings.notice(event, world, now);
            let bots = self.seats.iter_mut().map(|seat| &mut seat.bot);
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
                            .play(sound, loops, means, playing_sounds, now)
                    {
                        bots.for_each(|bot| bot.senses.hear(&mut playing, surroundings));
                        surroundings.playing_sounds.start(playing);
                    }
                }
                _ => bots.for_each(|bot| bot.senses.notice(event, now)),
            }
        }
        if !self.seats.is_empty() {
            surroundings.update(world, now);
        }
    }
}

impl Drop for Level {
    fn drop(&mut self) {
        self.mesh_cache.cancel();
        while let Some(slot) = self.seats.last().map(|seat| seat.slot) {
            self.leave(slot);
        }
    }
}
