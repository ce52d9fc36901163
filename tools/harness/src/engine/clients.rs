//! The players' slots: joining, names, leaving, and the speed-hack check.

use std::cell::Cell;
use std::ffi::CStr;

use racc_ffi::*;

use super::FakeEngine;
use super::info::Info;
use crate::border::EngineEdict;
use crate::{Flavour, Input};

const LONGEST_NAME: usize = 31;

/// A player whom a test controls.
#[derive(Clone, Copy)]
pub struct Script {
    pub is_human: bool,
    /// Sent in every frame.
    pub held: Option<Input>,
    /// The part of a millisecond that the last command left over.
    pub owed: f64,
}

/// How far a client's commands have run ahead of the wall clock.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// The time of the first check. Commands from before it count as lead.
    pub start: Option<f64>,
    pub commanded: f64,
    pub frozen_until: f64,
}

#[derive(Default)]
pub struct Client {
    is_connected: Cell<bool>,
    pub user_id: Cell<i32>,
    pub info: Info,
    pub physics: Info,
    /// The game has yet to hear of a change to `info`.
    info_is_stale: Cell<bool>,
    pub pace: Cell<Pace>,
    /// `None` for the plugin's bots.
    pub script: Cell<Option<Script>>,
}

impl Client {
    pub fn is_human(&self) -> bool {
        self.script.get().is_some_and(|script| script.is_human)
    }
}

impl FakeEngine {
    pub fn is_player_slot(&self, edict: EngineEdict) -> bool {
        (1..=self.setup.slots).contains(&edict.index)
    }

    /// # Panics
    /// If the edict is not in a player's slot.
    pub fn client(&self, player: EngineEdict) -> &Client {
        &self.clients[player.index.wrapping_sub(1)]
    }

    pub fn connected(&self, player: EngineEdict) -> Option<&Client> {
        self.clients
            .get(player.index.wrapping_sub(1))
            .filter(|client| client.is_connected.get())
    }

    pub fn players(&self) -> impl Iterator<Item = EngineEdict> {
        let slots = (1..=self.setup.slots).map(|index| self.edicts.get(index));
        slots.filter(|&player| self.connected(player).is_some())
    }

    pub fn name(&self, player: EngineEdict) -> String {
        self.client(player).info.get("name")
    }

    pub fn auth_id(&self, player: EngineEdict) -> &'static CStr {
        match (
            self.connected(player).map(Client::is_human),
            self.setup.flavour,
        ) {
            (None, _) => c"",
            (Some(true), _) => c"STEAM_ID_LAN",
            (Some(false), Flavour::GoldSrc) => c"BOT",
            (Some(false), Flavour::Xash) => c"ID_BOT",
        }
    }

    pub fn info_of(&self, edict: Option<EngineEdict>) -> &Info {
        edict
            .filter(|&edict| self.is_player_slot(edict))
            .map_or(&self.server_info, |player| &self.client(player).info)
    }

    pub fn set_info(&self, buffer: usize, key: &str, value: &str) {
        match self
            .clients
            .iter()
            .find(|client| client.info.raw().addr() == buffer)
        {
            Some(client) => client
                .info_is_stale
                .update(|is_stale| client.info.set(key, value) || is_stale),
            None if self.server_info.raw().addr() == buffer => _ = self.server_info.set(key, value),
            None => self.fault(format!(
                "the key {key} was set in a buffer that is not the engine's"
            )),
        }
    }

    /// Text for a player's own console.
    pub fn tell(&self, slot: &str, player: Option<EngineEdict>, text: &str) {
        match player.filter(|&player| self.connected(player).is_some_and(Client::is_human)) {
            Some(player) => self.print(&format!("to {}: {text}", self.name(player))),
            None => self.fault(format!("{slot}: the entity has no network connection")),
        }
    }

    fn take_slot(&self, name: &str) -> Option<EngineEdict> {
        let index = 1 + self
            .clients
            .iter()
            .position(|client| !client.is_connected.get())?;
        let player = self.edicts.get(index);
        let client = self.client(player);
        self.last_user_id.update(|id| id + 1);
        client.user_id.set(self.last_user_id.get());
        client.is_connected.set(true);
        client.pace.take();
        for (key, value) in [
            ("name", name),
            ("model", "gordon"),
            ("topcolor", "1"),
            ("bottomcolor", "1"),
        ] {
            client.info.set(key, value);
        }
        client.info_is_stale.set(true);
        Some(player)
    }

    /// As on a real server, the slot keeps whatever its last player left in it.
    pub fn create_fake_client(&self, name: &str) -> Option<EngineEdict> {
        self.take_disguise_off();
        if self.level.count.get() == 0 {
            self.fault("pfnCreateFakeClient: no map is loaded");
            return None;
        }
        let player = self.take_slot(&name[..name.floor_char_boundary(LONGEST_NAME)])?;
        player.edit(|vars| vars.flags = FL_CLIENT | FL_FAKECLIENT);
        self.announce_info(player);
        Some(player)
    }

    /// Makes the name acceptable and unique, and tells the game.
    fn announce_info(&self, player: EngineEdict) {
        let wanted = self.name(player).replace(
            |character: char| "%&".contains(character) || character.is_control(),
            " ",
        );
        let wanted = match wanted.trim_start_matches('#').trim() {
            name if name.is_empty() || name.eq_ignore_ascii_case("console") => "unnamed",
            name => name,
        };
        let is_free = |name: &String| {
            !self
                .players()
                .any(|other| other != player && self.name(other).eq_ignore_ascii_case(name))
        };
        let mut candidates = (0..).map(|count| {
            let name = if count == 0 {
                wanted.into()
            } else {
                format!("({count}){wanted}")
            };
            name[..name.floor_char_boundary(LONGEST_NAME)].to_owned()
        });
        self.client(player).info.set(
            "name",
            &candidates.find(is_free).expect("there are few players"),
        );
        // The game notices a change of name by seeing the old one in `netname`.
        let is_new = player.edit(|vars| vars.netname == 0);
        if is_new || !player.has_private_data() {
            self.publish_name(player);
        }
        self.call_info_changed(player);
        self.publish_name(player);
    }

    fn publish_name(&self, player: EngineEdict) {
        let name = self.strings.set_name(player.index, &self.name(player));
        player.edit(|vars| vars.netname = name);
    }

    /// The error is why the player was turned away.
    pub fn join(
        &self,
        name: &str,
        is_human: bool,
        keys: &[(&str, &str)],
    ) -> Result<EngineEdict, String> {
        let slot = if is_human {
            self.take_slot(name)
        } else {
            self.create_fake_client(name)
        };
        let player = slot.ok_or("the server is full")?;
        let client = self.client(player);
        client.script.set(Some(Script {
            is_human,
            held: Some(Input::default()),
            owed: 0.0,
        }));
        self.reset_player(player);
        if !is_human {
            self.call_class(c"player", player);
        }
        for (key, value) in keys {
            client.info.set(key, value);
        }
        self.admit(player).map(|()| player)
    }

    fn reset_player(&self, player: EngineEdict) {
        self.free_private_data(player);
        player.blank();
        self.publish_name(player);
        player.edit(|vars| vars.colormap = player.index as i32);
        player.set_flags(FL_CLIENT | FL_FAKECLIENT, !self.client(player).is_human());
    }

    fn admit(&self, player: EngineEdict) -> Result<(), String> {
        let client = self.client(player);
        if client.is_human() {
            // A human connected long before sending any command.
            client.pace.set(Pace {
                start: Some(self.clock.uptime.get()),
                ..Pace::default()
            });
            self.announce_info(player);
        }
        self.call_connect(player, &self.name(player))
            .inspect_err(|_| self.vacate(player))?;
        self.call_put_in_server(player);
        player.set_flags(FL_FAKECLIENT, !client.is_human());
        Ok(())
    }

    /// Brings humans onto a new map.
    pub(super) fn readmit_clients(&self) {
        for player in self
            .players()
            .filter(|&player| self.client(player).is_human())
        {
            self.reset_player(player);
            if let Err(reason) = self.admit(player) {
                self.print(&format!("a player was turned away: {reason}\n"));
            }
        }
    }

    /// The edict stays in use, with its class, health and private data.
    pub fn drop_client(&self, player: EngineEdict) {
        self.call_disconnect(player);
        self.print(&format!("Dropped {} from server\n", self.name(player)));
        self.vacate(player);
    }

    fn vacate(&self, player: EngineEdict) {
        let client = self.client(player);
        client.is_connected.set(false);
        client.script.take();
        client.info.clear();
        client.physics.clear();
        self.strings.set_name(player.index, "");
        player.edit(|vars| (vars.flags, vars.takedamage, vars.solid) = (0, DAMAGE_NO, SOLID_NOT));
    }

    /// What the engine does while it sends the frame out.
    pub(super) fn update_clients(&self) {
        for player in self.players() {
            let client = self.client(player);
            if client.info_is_stale.take() {
                self.announce_info(player);
            }
            if client.is_human() {
                self.call_update_client_data(player);
            }
        }
    }

    /// Once a second, freezes each client whose commands lead the wall clock by too much.
    pub(super) fn check_speed_hacks(&self) {
        let now = self.clock.uptime.get();
        if now - self.clock.last_check.get() < 1.0 {
            return;
        }
        self.clock.last_check.set(now);
        let window = f64::from(self.cvars.number("clockwindow"));
        for client in self.players().map(|player| self.client(player)) {
            let mut pace = client.pace.get();
            let elapsed = now - *pace.start.get_or_insert(now);
            let lead = pace.commanded - elapsed;
            if lead > window {
                pace.frozen_until = now + window;
            }
            if lead.abs() > window {
                pace.commanded = elapsed;
            }
            client.pace.set(pace);
        }
    }
}
