//! Loading a map, leaving it, and shutting down.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use racc_ffi::{FL_FAKECLIENT, MOVETYPE_PUSH, SOLID_BSP};

use super::FakeEngine;
use crate::border::c_string;
use crate::bsp::BspMap;
use crate::{Flavour, LoggedCall};

/// Before play, entities settle for so many frames of so many seconds, while the clock stands still.
const SETTLING: (usize, f64) = (16, 0.8);

#[derive(Default)]
pub struct EngineLevel {
    name: RefCell<String>,
    /// How many maps this server has loaded.
    pub count: Cell<usize>,
    /// `None` while a map is loading.
    pub strings_at_start: Cell<Option<usize>>,
    change_is_queued: Cell<bool>,
}

impl FakeEngine {
    pub fn map_name(&self) -> String {
        self.level.name.borrow().clone()
    }

    pub(super) fn is_loading(&self) -> bool {
        self.level.strings_at_start.get().is_none()
    }

    pub fn as_if_loading<R>(&self, work: impl FnOnce() -> R) -> R {
        let strings = self.level.strings_at_start.take();
        let result = work();
        self.level.strings_at_start.set(strings);
        result
    }

    pub fn start_map(&self, name: &str, map: Rc<BspMap>) {
        self.clear_map(name);
        self.map.replace(map.clone());
        self.reset_resources(name);

        let world = self.edicts.get(0);
        let model = self.pool(&c_string(&format!("maps/{name}.bsp")));
        world.edit(|vars| (vars.model, vars.modelindex) = (model, 1));
        world.edit(|vars| (vars.solid, vars.movetype) = (SOLID_BSP, MOVETYPE_PUSH));
        for (index, pairs) in map.entities.iter().enumerate() {
            self.spawn(if index == 0 { world } else { self.allocate() }, pairs);
        }
        self.call_activate();
        self.level.strings_at_start.set(Some(self.strings.used()));

        let (frames, step) = SETTLING;
        self.clock.step.set(step);
        self.movement.read_settings();
        // GoldSrc's first real frame is as long as these.
        let long_frames = usize::from(self.setup.flavour == Flavour::GoldSrc);
        for _ in 0..frames + long_frames {
            self.reset_time();
            self.call_start_frame();
            self.move_entities();
        }
        self.clock.now.update(|now| now + step * long_frames as f64);
        self.clock.step.set(self.setup.frame_seconds);
        self.reset_time();
        self.readmit_clients();
    }

    fn clear_map(&self, name: &str) {
        self.edicts
            .from(0)
            .for_each(|edict| self.free_private_data(edict));
        self.links.clear();
        self.disguise.wanted.take();
        self.edicts.renew(1 + self.setup.slots);
        self.strings.renew();
        self.level.name.replace(name.into());
        self.level.count.update(|count| count + 1);
        self.level.strings_at_start.set(None);
        self.level.change_is_queued.set(false);
        self.clock.now.set(1.0);
        self.reset_time();
        let name = self.pool(&c_string(name));
        self.globals.with(|globals| {
            globals.pStringBase = self.strings.raw(0);
            globals.mapname = name;
            globals.deathmatch = self.cvars.number("deathmatch");
            globals.coop = self.cvars.number("coop");
            globals.maxClients = self.setup.slots as i32;
            globals.maxEntities = self.edicts.capacity() as i32;
            globals.trace_ent = self.edicts.get(0).raw();
        });
    }

    /// The game's `ChangeLevel`. Only the first on a map counts.
    pub fn ask_for_map(&self, name: &str) {
        self.record(LoggedCall::ChangeLevel(name.into()));
        if !self.level.change_is_queued.replace(true) {
            self.console.queue(&format!("changelevel \"{name}\""));
        }
    }

    /// The `changelevel` command keeps humans on the server; `map` does not.
    pub(super) fn change_map(&self, name: &str, keeps_humans: bool) {
        let (name, map) = match self.folder.map(name).map(|file| file.load()) {
            Some(Ok(loaded)) => loaded,
            Some(Err(error)) => return self.print(&format!("{error}\n")),
            None => {
                return self.print(&format!(
                    "map change failed: '{name}' not found on server.\n"
                ));
            }
        };
        if self.level.count.get() == 0 {
            return self.print("the first map is the setup's to choose\n");
        }
        let is_xash = self.setup.flavour == Flavour::Xash;
        if !keeps_humans && !is_xash {
            self.call_deactivate();
        }
        for player in self.players() {
            // Xash knows a bot only by its flag, so one that has lost it stays on as a ghost.
            let is_bot = if is_xash {
                player.has(FL_FAKECLIENT)
            } else {
                !self.client(player).is_human()
            };
            if is_bot || !keeps_humans {
                self.drop_client(player);
            }
        }
        self.call_deactivate();
        self.start_map(&name, map);
    }

    pub fn shut_down(&self) {
        if self.level.count.take() > 0 {
            self.reset_time();
            self.players().for_each(|player| self.drop_client(player));
            self.call_deactivate();
            self.edicts
                .from(0)
                .for_each(|edict| self.free_private_data(edict));
        }
        self.call_shutdown();
        self.game.unload();
    }
}
