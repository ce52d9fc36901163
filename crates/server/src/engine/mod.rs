//! The engine as this crate sees it: one trait, and the plain values that pass through it.

mod inbox;
mod pause;
mod players;

use std::ffi::{CStr, CString};

use glam::Vec3;
use parking_lot::MutexGuard;
use racc_admin::{Admin, SettingSource};
use racc_atlas::debug_lines::DebugLine;
use racc_atlas::{AtlasRecorder, Snapshot};
use racc_bot::senses::World;
use racc_games::{Slot, Text, Variables};

pub use crate::atlas_service::events::{Inflictor, ReportedDeath};
pub use inbox::{Inbox, short_text};
pub use players::{ClientKind, PlayerState, PlayerText, SlotState, SlotTable};

/// How many more entities the engine has room for.
#[derive(Clone, Copy)]
pub struct EntityRoom {
    pub free_edicts: usize,
    /// The solid entities other than players and brushes.
    pub solids: usize,
}

/// No method may call the game: the server's lock is held over all of them. What does call it, such
/// as a bot's move, is returned as [`FrameOrders`](crate::FrameOrders).
pub trait Engine {
    fn time(&self) -> f64;
    /// The length of this frame, until a bot has moved in it.
    fn frame_seconds(&self) -> f64;
    fn max_clients(&self) -> usize;
    fn is_dedicated(&self) -> bool;
    fn is_deathmatch(&self) -> bool;
    fn map_name(&self) -> CString;
    /// From the engine's search paths and archives.
    fn load_file(&self, path: &CStr) -> Option<Vec<u8>>;
    /// Forgets the last map's entities. `seed` is for the spread of the bots' bullets.
    fn begin_map(&self, seed: u64);
    /// What the hooks have noted. Nothing that a hook is on may be called while it is held.
    fn inbox(&self) -> MutexGuard<'_, Inbox>;

    /// The engine's and the game's variables. The result looks each up once, so it is for one map.
    fn variables(&self) -> Box<dyn Variables + Send>;
    /// Takes up what has been typed into the settings' variables. True if anything was.
    fn poll_cvars(&self, admin: &mut Admin, source: SettingSource) -> bool;
    /// Writes the settings to their variables.
    fn publish_cvars(&self, admin: &Admin);

    fn slots(&self) -> SlotTable<'_>;
    /// Asks whether a slot's holder is still there, and empties the slot if not.
    fn confirm(&self, slot: Slot) -> Option<SlotState>;
    /// The same for every slot. It also takes in the plugins that have been loaded since.
    fn confirm_all(&self);
    /// The player who runs a listen server.
    fn host(&self) -> Option<Slot>;
    /// A slot that nobody holds keeps the state of its last player.
    fn player(&self, slot: Slot) -> Option<PlayerState>;
    /// It takes no memory, and is empty if there is none.
    fn player_text(&self, slot: Slot, which: PlayerText) -> Text;
    /// The whole name, even where it is not UTF-8.
    fn player_name(&self, slot: Slot) -> Option<String>;
    /// Queues the kick of one of our bots.
    fn kick(&self, bot: Slot);
    /// In teamplay this changes the bot's team, at the end of the frame.
    fn set_model(&self, bot: Slot, model: &str);
    /// Not from inside a hook, where a message may be open.
    fn draw_beam(&self, viewer: Slot, line: &DebugLine, sprite: i32, seconds: f32);

    /// Shows `work` the world as it stands. The room is known if `work` asked for the entities.
    fn with_world(
        &self,
        ignores_humans: bool,
        work: &mut dyn FnMut(&dyn World),
    ) -> Option<EntityRoom>;
    /// Where the entities of a class are.
    fn origins(&self, class: &CStr) -> Vec<Vec3>;
    /// Tells the recorder where players and monsters are, and what was taken or killed since the last call.
    fn observe(&self, recorder: &mut AtlasRecorder, now: f64);
    /// The movers, players, monsters and items. It does not change what `observe` will find.
    fn describe(&self, snapshot: &mut Snapshot);
    /// The index of whoever owned an entity when `observe` first saw it, and where he stood.
    fn launch(&self, inflictor: &Inflictor) -> Option<(u16, Vec3)>;
}
