//! A map that is ready for bots: its level, its bots, and the memory that its frames reuse.

use std::ffi::CString;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use racc_admin::{Admin, Settings, read_levels, read_weapons};
use racc_base::worker::Workers;
use racc_bot::senses::Life;
use racc_games::{Command, Event, Game, Slot, Teamplay, Variables};
use racc_mind::brain::{Mode, Sides};
use racc_nav::{MapFile, MapSource};

use crate::HOME;
use crate::atlas_service::AtlasService;
use crate::bots::Bots;
use crate::bots::chat::{Chat, ChatScene};
use crate::bots::respawn_limit::RespawnLimit;
use crate::bots::spawn_points::SpawnPoints;
use crate::console::menus::Menus;
use crate::console::outbox::Outbox;
use crate::control::ControlState;
use crate::diagnostics::frame_times::FrameTimes;
use crate::engine::Engine;
use crate::level::fine_time::FineTime;
use crate::level::{Level, PlayOptions, hints, locations};
use crate::server::FrameOrders;

/// Seconds that bots may take to learn that one of the game's variables has changed.
const BETWEEN_READINGS: f64 = 0.05;

pub struct Play {
    pub map: String,
    pub began: f64,
    pub level: Level,
    pub bots: Bots,
    pub atlas_service: AtlasService,
    pub menus: Menus,
    pub frame_times: FrameTimes,
    pub control: ControlState,
    chat: Chat,
    fine_time: FineTime,
    game: &'static Game,
    /// The changes that the game type makes to the weapons.
    variant: &'static [&'static str],
    /// Where `weapons.toml` is.
    home: PathBuf,
    variables: Box<dyn Variables + Send>,
    variables_read_at: f64,
    teamplay: Teamplay,
    spawn_points: SpawnPoints,
    respawn_limit: RespawnLimit,
    options: PlayOptions,
    /// Those of the last frame.
    pub events: Vec<Event>,
}

impl Play {
    pub fn start(
        engine: &dyn Engine,
        admin: &Admin,
        game_folder: &Path,
        workers: &Arc<Workers>,
    ) -> Play {
        let settings = &admin.settings;
        let name = engine.map_name();
        let path = CString::new([b"maps/", name.to_bytes(), b".bsp"].concat()).unwrap_or_default();
        let map = name.to_string_lossy().into_owned();
        let entities = engine.inbox().take_entities();
        let source = MapSource {
            name: map.clone(),
            bsp: MapFile::new(engine.load_file(&path)),
            entities,
            sounds: game_folder.join("sound"),
            hints: hints::for_map(engine, &map, game_folder),
        };
        let variables = engine.variables();
        let game = Game::identify(&*variables);
        let (mode, home) = (Mode::identify(&*variables, None), game_folder.join(HOME));
        let options = options(settings, game_folder, (game, mode), &*variables);
        engine.begin_map(settings.seed);
        engine.inbox().pause.reset();
        let mut level = Level::start(
            source,
            read_levels(&home),
            read_weapons(
                &home,
                game.edition,
                &game.weapon_changes(&*engine.variables()),
            ),
            locations::for_map(engine, &map),
            &options,
            Arc::clone(workers),
        );
        level.set_weapon_limit(&settings.weapons);
        Play {
            map,
            began: engine.time(),
            atlas_service: AtlasService::start(
                engine,
                &level,
                options.data.as_deref(),
                Arc::clone(workers),
            ),
            level,
            bots: Bots::default(),
            menus: Menus::default(),
            frame_times: FrameTimes::default(),
            control: ControlState::default(),
            chat: Chat::new(admin),
            fine_time: FineTime::default(),
            game,
            variant: game.variant(&*variables),
            home,
            teamplay: Teamplay::new(&*variables),
            variables,
            variables_read_at: f64::NEG_INFINITY,
            spawn_points: SpawnPoints::find(engine),
            respawn_limit: RespawnLimit::default(),
            options,
            events: Vec::new(),
        }
    }

    /// The settings or the bot list may have changed.
    pub fn apply_settings(&mut self, settings: &Settings, game_folder: &Path) {
        self.options = options(
            settings,
            game_folder,
            (self.game, self.options.mode),
            &*self.variables,
        );
        self.atlas_service.move_to(self.options.data.as_deref());
        self.level.set_weapon_limit(&settings.weapons);
        self.bots.review_soon();
    }

    /// One frame: the hooks' events and a snapshot of the world go to the bots, and their commands
    /// come out.
    pub fn think(
        &mut self,
        now: f64,
        engine: &dyn Engine,
        admin: &mut Admin,
        outbox: &mut Outbox,
        orders: &mut FrameOrders,
    ) {
        let has_room = || self.spawn_points.admit_newcomer(engine, now);
        orders.newcomer = self.bots.update(
            now,
            engine,
            admin,
            &mut self.level,
            &*self.variables,
            has_room,
        );
        self.control.forget_leavers(engine.slots(), &mut self.level);
        self.take_events(engine, admin);
        if self.options.paused || (now - self.variables_read_at).abs() >= BETWEEN_READINGS {
            self.variables_read_at = now;
            self.read_variables();
        }
        let fine_now = self.fine_time.advance(now, engine.frame_seconds());
        let room = engine.with_world(admin.settings.ignore_humans, &mut |world| {
            self.level.frame(
                fine_now,
                world,
                &self.events,
                &self.options,
                &mut orders.commands,
            );
        });
        if let Some(room) = room {
            self.respawn_limit.count(room);
        }
        self.hold_back_respawns(now, engine, orders);
        if !self.options.paused {
            self.atlas_service.frame(
                now,
                engine,
                &mut self.level,
                &self.events,
                &admin.settings,
                outbox,
            );
        }
        self.menus.invite(engine, outbox, admin, now);
        self.add_chat(now, engine, admin, &mut orders.commands);
    }

    /// In words for an admin.
    pub fn game_and_mode(&self) -> String {
        format!("{}: {}", self.game.name, self.options.mode.name)
    }

    /// The map is over, though its entities may be gone already.
    pub fn end(&mut self, engine: &dyn Engine) {
        self.atlas_service.end(engine);
    }

    fn take_events(&mut self, engine: &dyn Engine, admin: &mut Admin) {
        let (mut inbox, slots) = (engine.inbox(), engine.slots());
        inbox.exchange(&mut self.events);
        self.teamplay.by_plugin = inbox.has_plugin_teams;
        self.options.paused = inbox.pause.seems_paused(slots);
        drop(inbox);
        let spectates = |slot| engine.player(slot).is_some_and(|it| it.spectates);
        let has_teams = self.options.mode.sides == Sides::Teams;
        self.teamplay
            .correct(&mut self.events, has_teams, spectates);
        if admin.settings.ignore_humans {
            let is_human = |slot| slots.is_human(slot);
            self.events.retain(
                |event| !matches!(event, Event::Sound(sound) if sound.by.is_some_and(is_human)),
            );
        }
        for event in &self.events {
            log::trace!(
                "overheard {}",
                serde_json::to_string(event).unwrap_or_default()
            );
            self.bots.notice(event, admin, slots);
        }
    }

    fn read_variables(&mut self) {
        let (options, variables) = (&mut self.options, &*self.variables);
        options.physics = self.game.physics(variables);
        options.rules = racc_games::rules(variables);
        options.paused = options.paused && variables.is_on(c"pausable") != Some(false);
        options.mode = Mode::identify(variables, Some(options.mode));
        let variant = self.game.variant(variables);
        if mem::replace(&mut self.variant, variant) != variant {
            let changes = self.game.weapon_changes(variables);
            self.level
                .set_weapons(read_weapons(&self.home, self.game.edition, &changes));
        }
    }

    /// Drops the commands of the dead bots that may not come back yet.
    fn hold_back_respawns(&mut self, now: f64, engine: &dyn Engine, orders: &mut FrameOrders) {
        let mut is_spawning = orders.newcomer.is_some();
        orders.commands.retain(|&(slot, _)| {
            let awaits_respawn = engine
                .player(slot)
                .is_some_and(|it| it.life == Life::Respawnable && !it.spectates);
            // One a frame, so that each finds the last in his place.
            !awaits_respawn
                || self.respawn_limit.admits(slot, now)
                    && self.spawn_points.admit(engine, slot, now)
                    && !mem::replace(&mut is_spawning, true)
        });
    }

    fn add_chat(
        &mut self,
        now: f64,
        engine: &dyn Engine,
        admin: &Admin,
        commands: &mut [(Slot, Command)],
    ) {
        let scene = ChatScene {
            engine,
            admin,
            teams: &self.bots.team_balance.teams,
            map: &self.map,
            now,
        };
        self.chat.update(&self.events, &scene, commands);
    }
}

fn options(
    settings: &Settings,
    game_folder: &Path,
    (game, mode): (&Game, &'static Mode),
    variables: &dyn Variables,
) -> PlayOptions {
    PlayOptions {
        physics: game.physics(variables),
        hold_fire: settings.hold_fire,
        mode,
        rules: racc_games::rules(variables),
        paused: false,
        radio: settings.radio,
        instinct: settings.instinct,
        wait_for_mesh: settings.wait_for_mesh,
        data: settings.data.as_ref().map(|data| game_folder.join(data)),
    }
}
