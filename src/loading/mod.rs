//! How the library gets into a server: as a Metamod plugin, or as a proxy for the game library.

mod exports;
mod game_library;
pub mod library_path;
pub mod metamod;
pub mod proxy;
pub mod version_cvar;
