//! A map that is ready for bots: its level, its bots, and the memory that its frames reuse.

#![forbid(unsafe_code)]

use std::ffi::CString;
use std::path::Path;
use std::sync::Arc;

use racc_admin::{Admin, BotEntry, Settings, read_levels, read_weapons};
use racc_base::worker::Workers;
use racc_ffi::DEAD_RESPAWNABLE;
use racc_games::{Command, Event, Game, Slot, Teamplay};
use racc_nav::{MapFile, MapSource};
use racc_server::level::{Level, PlayOptions};

use crate::atlas_service::AtlasService;
use crate::bots::Bots;
use crate::chat::{Chat, ChatScene};
use crate::edict::Edict;
use crate::frame_times::FrameTimes;
use crate::menus::Menus;
use crate::server::HOME;
use crate::spawn_points::SpawnPoints;
use crate::variables::LiveVariables;
use crate::world::{LiveWorld, Scratch};
use crate::{engine, inbox, pause, plugins, slots, spread};

pub struct Play {
    pub map: String,
    pub began: f64,
    pub level: Level,
    pub bots: Bots,
    pub atlas_service: AtlasService,
    pub menus: Menus,
    pub frame_times: FrameTimes,
    talk: Chat,
    game: Game,
    variables: LiveVariables,
    teamplay: Teamplay,
    spawn_points: SpawnPoints,
    options: PlayOptions,
    /// Those of the last frame.
    pub events: Vec<Event>,
    scratch: Scratch,
}

impl Play {
    pub fn start(admin: &Admin, game_folder: &Path, workers: &Arc<Workers>) -> Play {
        let settings = &admin.settings;
        let name = engine::map_name();
        let path = CString::new([b"maps/", name.to_bytes(), b".bsp"].concat()).unwrap_or_default();
        let map = name.to_string_lossy().into_owned();
        let entities = inbox::lock().take_entities();
        let source = MapSource {
            name: map.clone(),
            bsp: MapFile::new(engine::load_file(&path)),
            entities,
            sounds: game_folder.join("sound"),
            hints: super::hints::for_map(&map, game_folder),
        };
        let variables = LiveVariables::default();
        let game = Game::identify(&variables);
        let changes = game.weapon_changes(&LiveVariables::default());
        let options = options(settings, game_folder, game, &variables);
        plugins::intercept();
        pause::forget();
        spread::start(settings.seed);
        let level = Level::start(
            source,
            read_levels(&game_folder.join(HOME)),
            read_weapons(&game_folder.join(HOME), game.edition(), &changes),
            &options,
            Arc::clone(workers),
        );
        Play {
            map,
            began: engine::time(),
            atlas_service: AtlasService::open(&level, options.data.as_deref(), Arc::clone(workers)),
            level,
            bots: Bots::default(),
            menus: Menus::default(),
            frame_times: FrameTimes::default(),
            talk: Chat::new(admin),
            game,
            teamplay: Teamplay::new(&variables),
            variables,
            spawn_points: SpawnPoints::find(),
            options,
            events: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    /// The settings or the roster may have changed.
    pub fn reconsider(&mut self, settings: &Settings, game_folder: &Path) {
        self.options = options(settings, game_folder, self.game, &self.variables);
        self.atlas_service.move_to(self.options.data.as_deref());
        self.bots.review_soon();
    }

    /// Appends the bots' commands, and returns a bot that should join.
    pub fn think(
        &mut self,
        now: f64,
        admin: &mut Admin,
        commands: &mut Vec<(Slot, Command)>,
    ) -> Option<BotEntry> {
        let has_room = || self.spawn_points.admit_newcomer(now);
        let newcomer = (self.bots).update(now, admin, &mut self.level, &self.variables, has_room);
        self.take_events();
        let ignores_humans = admin.settings.ignore_humans;
        if ignores_humans {
            self.events.retain(
                |event| !matches!(event, Event::Sound(sound) if sound.by.is_some_and(slots::is_human)),
            );
        }
        for event in &self.events {
            log::trace!("{event:?}");
            self.bots.notice(event, admin);
        }
        self.options.physics = self.game.physics(&self.variables);
        self.options.rules = racc_games::rules(&self.variables);
        self.options.paused = pause::is_on(&self.variables);
        let world = LiveWorld::new(&mut self.scratch, ignores_humans);
        self.level
            .frame(now, &world, &self.events, &self.options, commands);
        drop(world);
        let respawn_limit = &self.scratch.respawn_limit;
        commands.retain(|&(slot, _)| respawn_limit.admits(slot, now) || !awaits_respawn(slot));
        let mut is_spawning = newcomer.is_some();
        commands.retain(|&(slot, _)| {
            // One a frame, so that each finds the last in his place.
            !awaits_respawn(slot)
                || self.spawn_points.admit(slot, now) && !std::mem::replace(&mut is_spawning, true)
        });
        if !self.options.paused {
            (self.atlas_service).frame(now, &mut self.level, &self.events, &admin.settings);
        }
        let scene = ChatScene {
            admin,
            teams: &self.bots.team_balance.teams,
            map: &self.map,
            now,
        };
        self.menus.invite(admin, now);
        self.talk.update(&self.events, &scene, commands);
        newcomer
    }

    fn take_events(&mut self) {
        let mut inbox = inbox::lock();
        inbox.exchange(&mut self.events);
        self.teamplay.by_plugin = inbox.has_plugin_teams;
        drop(inbox);
        let spectates = |slot| Edict::player(slot).is_some_and(Edict::spectates);
        (self.teamplay).correct(&mut self.events, &self.variables, spectates);
    }
}

fn awaits_respawn(slot: Slot) -> bool {
    let is_ready = |bot: Edict| bot.read(|bot| bot.v.deadflag == DEAD_RESPAWNABLE);
    Edict::player(slot).is_some_and(|bot| is_ready(bot) && !bot.spectates())
}

fn options(
    settings: &Settings,
    game_folder: &Path,
    game: Game,
    variables: &LiveVariables,
) -> PlayOptions {
    PlayOptions {
        physics: game.physics(variables),
        hold_fire: settings.hold_fire,
        rules: racc_games::rules(variables),
        paused: false,
        radio: settings.radio,
        instinct: settings.instinct,
        wait_for_mesh: settings.wait_for_mesh,
        data: settings.data.as_ref().map(|data| game_folder.join(data)),
    }
}
