//! Players whom a test controls, and what can be asked of any player.

use racc_ffi::{FL_FAKECLIENT, SF_NORESPAWN};

use super::Server;
use crate::Input;
use crate::border::c_string;
use crate::engine::Script;

impl Server {
    /// Joins a fake client that stands idle, as a careful plugin would.
    pub fn join_bot(&self, name: &str) -> usize {
        self.join_bot_with(name, &[])
    }

    /// `info` holds keys such as `model`.
    pub fn join_bot_with(&self, name: &str, info: &[(&str, &str)]) -> usize {
        self.join(name, false, info)
    }

    /// Joins a human who stands idle, and who stays through a `changelevel`.
    pub fn join_human(&self, name: &str) -> usize {
        self.join_human_with(name, &[])
    }

    pub fn join_human_with(&self, name: &str, info: &[(&str, &str)]) -> usize {
        self.join(name, true, info)
    }

    fn join(&self, name: &str, is_human: bool, info: &[(&str, &str)]) -> usize {
        let joined = self.enter(|engine| engine.join(name, is_human, info));
        joined
            .unwrap_or_else(|reason| panic!("{name} could not join: {reason}"))
            .index
    }

    /// Everyone who is connected, including the plugin's bots.
    pub fn players(&self) -> Vec<usize> {
        self.engine.players().map(|player| player.index).collect()
    }

    pub fn player(&self, name: &str) -> Option<usize> {
        self.players()
            .into_iter()
            .find(|&player| self.name(player) == name)
    }

    pub fn name(&self, player: usize) -> String {
        self.info(player, "name")
    }

    pub fn user_id(&self, player: usize) -> i32 {
        self.engine.client(self.handle(player)).user_id.get()
    }

    pub fn info(&self, player: usize, key: &str) -> String {
        self.engine.client(self.handle(player)).info.get(key)
    }

    /// The game hears of it at the end of the frame.
    pub fn set_info(&self, player: usize, key: &str, value: &str) {
        self.engine.set_info(
            self.engine.client(self.handle(player)).info.raw().addr(),
            key,
            value,
        );
    }

    fn set_held(&self, player: usize, held: Option<Input>) {
        let script = &self.engine.client(self.handle(player)).script;
        let old = script.get().expect("the player is scripted");
        script.set(Some(Script { held, ..old }));
    }

    /// Sends this input in every frame from now on.
    pub fn hold(&self, player: usize, input: Input) {
        self.set_held(player, Some(input));
    }

    /// What a scripted player is sending.
    pub fn held(&self, player: usize) -> Option<Input> {
        self.engine.client(self.handle(player)).script.get()?.held
    }

    /// Sends no more commands, so that the player neither moves nor thinks.
    pub fn release(&self, player: usize) {
        self.set_held(player, None);
    }

    /// Runs one command of a scripted player now.
    pub fn run_move(&self, player: usize, input: Input, msec: u8) {
        self.enter(|engine| engine.run_scripted_move(self.handle(player), input, msec));
    }

    /// Turns a player. The plugin's bots are turned as a teleporter would turn them.
    pub fn face(&self, player: usize, pitch: f32, yaw: f32) {
        let is_scripted = self
            .engine
            .client(self.handle(player))
            .script
            .get()
            .is_some();
        self.edit(player, |vars| {
            vars.v_angle = [pitch, yaw, 0.0];
            vars.angles = [if is_scripted { -pitch / 3.0 } else { pitch }, yaw, 0.0];
            vars.fixangle = (!is_scripted).into();
        });
        if let Some(input) = self.held(player) {
            self.hold(
                player,
                Input {
                    pitch,
                    yaw,
                    ..input
                },
            );
        }
    }

    /// Spawns an item on the player and touches it.
    pub fn give(&self, player: usize, class: &str) {
        let player = self.handle(player);
        self.enter(|engine| {
            let item = engine.create(engine.pool(&c_string(class)));
            let item = item.unwrap_or_else(|| panic!("the game has no {class}"));
            item.set_origin(player.origin());
            item.edit(|vars| vars.spawnflags |= SF_NORESPAWN);
            engine.call_spawn(item);
            engine.call_touch(item, player);
        });
    }

    /// Gives the game a command of the player's, such as `say hello` or `weapon_crowbar`.
    pub fn client_command(&self, player: usize, line: &str) {
        self.enter(|engine| engine.run_client_command(self.handle(player), line));
    }

    /// The player's `kill` command.
    pub fn kill(&self, player: usize) {
        let player = self.handle(player);
        let was_flagged = player.has(FL_FAKECLIENT);
        self.enter(|engine| engine.call_kill(player));
        player.set_flags(FL_FAKECLIENT, was_flagged);
    }

    pub fn kick(&self, player: usize) {
        self.command(&format!("kick #{}", self.user_id(player)));
    }
}
