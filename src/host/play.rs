//! A map that is ready for bots: its level, its cast, and the memory that its frames reuse.

#![forbid(unsafe_code)]

use std::ffi::{CStr, CString};
use std::path::Path;

use racc_ffi::DEAD_RESPAWNABLE;

use super::cast::Cast;
use super::edict::Edict;
use super::engine::{self, Cvar};
use super::menus::Menus;
use super::meter::Meter;
use super::office::Office;
use super::server::HOME;
use super::talk::{Scene, Talk};
use super::world::{LiveWorld, Scratch};
use super::{inbox, seats};
use crate::actuation::Command;
use crate::admin::{Admin, Member, Settings, read_levels, read_weapons};
use crate::level::{Edition, Level, MapSource, Options, Physics, Rules};
use crate::sensing::{Event, Slot};

/// Gravity, top speed, step height and `mp_falldamage`: each with its default and its sane range.
const PHYSICS: [(&CStr, f32, [f32; 2]); 4] = [
    (c"sv_gravity", 800.0, [-1e5, 1e5]),
    (c"sv_maxspeed", 320.0, [0.0, 1e5]),
    (c"sv_stepsize", 18.0, [0.0, 1e5]),
    (c"mp_falldamage", 0.0, [-1e5, 1e5]),
];

/// Each with what is taken for it in a game that lacks it.
const RULES: [(&CStr, bool); 3] = [
    (c"mp_friendlyfire", true),
    (c"mp_weaponstay", false),
    (c"mp_footsteps", true),
];

type PhysicsCvars = [Option<Cvar>; PHYSICS.len()];

pub struct Play {
    pub map: String,
    pub level: Level,
    pub cast: Cast,
    pub office: Office,
    pub menus: Menus,
    pub meter: Meter,
    talk: Talk,
    cvars: PhysicsCvars,
    rules: [Option<Cvar>; RULES.len()],
    options: Options,
    /// Those of the last frame.
    pub events: Vec<Event>,
    scratch: Scratch,
}

impl Play {
    pub fn start(admin: &Admin, game_folder: &Path) -> Play {
        let settings = &admin.settings;
        let name = engine::map_name();
        let path = CString::new([b"maps/", name.to_bytes(), b".bsp"].concat()).unwrap_or_default();
        let map = name.to_string_lossy().into_owned();
        let entities = inbox::lock().take_entities();
        let source = MapSource {
            name: map.clone(),
            bsp: engine::load_file(&path),
            entities,
            sounds: game_folder.join("sound"),
            hints: super::hints::for_map(&map, game_folder),
        };
        let cvars = PHYSICS.map(|(name, ..)| Cvar::find(name));
        let options = options(settings, game_folder, &cvars);
        let level = Level::start(
            source,
            read_levels(&game_folder.join(HOME)),
            read_weapons(&game_folder.join(HOME), edition()),
            &options,
        );
        Play {
            map,
            office: Office::open(&level, options.data.as_deref()),
            level,
            cast: Cast::default(),
            menus: Menus::default(),
            meter: Meter::default(),
            talk: Talk::new(admin),
            cvars,
            rules: RULES.map(|(name, _)| Cvar::find(name)),
            options,
            events: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    /// The settings or the roster may have changed.
    pub fn reconsider(&mut self, settings: &Settings, game_folder: &Path) {
        self.options = options(settings, game_folder, &self.cvars);
        self.office.move_to(self.options.data.as_deref());
        self.cast.review_soon();
    }

    /// Appends the bots' commands, and returns a bot that should join.
    pub fn think(
        &mut self,
        now: f64,
        admin: &mut Admin,
        commands: &mut Vec<(Slot, Command)>,
    ) -> Option<Member> {
        let newcomer = self.cast.update(now, admin, &mut self.level);
        inbox::lock().exchange(&mut self.events);
        let ignores_humans = admin.settings.ignore_humans;
        if ignores_humans {
            self.events.retain(
                |event| !matches!(event, Event::Sound(sound) if sound.by.is_some_and(seats::is_human)),
            );
        }
        for event in &self.events {
            log::trace!("{event:?}");
            self.cast.notice(event, admin);
        }
        self.options.physics = physics(&self.cvars);
        self.options.rules = rules(&self.rules);
        let world = LiveWorld::new(&mut self.scratch, ignores_humans);
        self.level
            .frame(now, &world, &self.events, &self.options, commands);
        drop(world);
        let turnstile = &self.scratch.turnstile;
        commands.retain(|&(slot, _)| turnstile.admits(slot, now) || !awaits_respawn(slot));
        self.office
            .frame(now, &mut self.level, &self.events, &admin.settings);
        let scene = Scene {
            admin,
            teams: &self.cast.sides.teams,
            map: &self.map,
            now,
        };
        self.menus.invite(admin, now);
        self.talk.update(&self.events, &scene, commands);
        newcomer
    }
}

fn awaits_respawn(slot: Slot) -> bool {
    Edict::player(slot).is_some_and(|bot| bot.read(|bot| bot.v.deadflag == DEAD_RESPAWNABLE))
}

/// The anniversary update brought the game mode that this variable turns on.
fn edition() -> Edition {
    Cvar::find(c"sv_busters").map_or(Edition::Classic, |_| Edition::Anniversary)
}

fn options(settings: &Settings, game_folder: &Path, cvars: &PhysicsCvars) -> Options {
    Options {
        physics: physics(cvars),
        hold_fire: settings.hold_fire,
        rules: rules(&[None; RULES.len()]),
        radio: settings.radio,
        instinct: settings.instinct,
        wait_for_mesh: settings.wait_for_mesh,
        data: settings.data.as_ref().map(|data| game_folder.join(data)),
    }
}

fn rules(cvars: &[Option<Cvar>; RULES.len()]) -> Rules {
    let [friendly_fire, weapons_stay, footsteps] = std::array::from_fn(|index| {
        cvars[index].map_or(RULES[index].1, |cvar| cvar.value() != 0.0)
    });
    Rules {
        friendly_fire,
        weapons_stay,
        footsteps,
    }
}

fn physics(cvars: &PhysicsCvars) -> Physics {
    let [gravity, max_speed, step_height, falls] = std::array::from_fn(|index| {
        let (_, default, [least, most]) = PHYSICS[index];
        let value = cvars[index]
            .map(Cvar::value)
            .filter(|value| !value.is_nan());
        value.map_or(default, |value| value.clamp(least, most))
    });
    Physics {
        gravity,
        max_speed,
        step_height,
        falls: [crate::level::Falls::Flat, crate::level::Falls::BySpeed][usize::from(falls != 0.0)],
    }
}
