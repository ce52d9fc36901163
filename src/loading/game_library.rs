//! The real game library, once the proxy has loaded it.

use std::cell::OnceCell;
use std::error::Error;
use std::ffi::{CStr, CString};
use std::path::{Path, PathBuf};

use libloading::Library;
use racc_admin::server_files::game::GameError;
use racc_admin::server_files::{Binary, BinaryError, BinaryPlatform, game};

pub struct GameLibrary {
    path: PathBuf,
    library: Library,
    /// Each exported function's address, and the name that it is saved by. Only saved games need them.
    functions: OnceCell<Vec<(usize, CString)>>,
}

impl GameLibrary {
    pub fn load(path: PathBuf) -> Result<GameLibrary, GameError> {
        let loaded = game::check(&path, BinaryPlatform::OWN).and_then(|_| {
            open(&path).map_err(|error| {
                BinaryError::refused(
                    error
                        .source()
                        .map_or(error.to_string(), ToString::to_string),
                )
            })
        });
        match loaded {
            Ok(library) => Ok(GameLibrary {
                path,
                library,
                functions: OnceCell::new(),
            }),
            Err(cause) => Err(GameError::Unusable { path, cause }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// # Safety
    /// `F` is the function's type, and it is not called after the library is dropped.
    pub unsafe fn function<F: Copy>(&self, name: &CStr) -> Option<F> {
        // SAFETY: the caller's promise.
        unsafe { self.library.get::<F>(name) }
            .ok()
            .map(|symbol| *symbol)
    }

    fn address(&self, name: &CStr) -> Option<usize> {
        // SAFETY: any symbol has an address, and nothing is called.
        unsafe { self.function::<*const ()>(name) }.map(<*const ()>::expose_provenance)
    }

    fn functions(&self) -> &[(usize, CString)] {
        self.functions.get_or_init(|| {
            let names = Binary::read(&self.path, BinaryPlatform::OWN)
                .into_iter()
                .flat_map(|binary| binary.exports);
            let names = names.filter_map(|name| CString::new(name).ok());
            names
                .filter_map(|name| Some((self.address(&name)?, saved_name(name))))
                .collect()
        })
    }

    /// Takes a symbol's own name, or the `Method@Class` by which Xash and Windows save it.
    pub fn address_of(&self, name: &CStr) -> Option<usize> {
        self.address(name).or_else(|| {
            let prefix = gcc_prefix(name.to_str().ok()?);
            let matches = |it: &CStr| it == name || it.to_bytes().starts_with(prefix.as_bytes());
            Some(self.functions().iter().find(|(_, name)| matches(name))?.0)
        })
    }

    /// The name lasts as long as the library.
    pub fn name_of(&self, address: usize) -> Option<&CStr> {
        Some(
            &self
                .functions()
                .iter()
                .find(|function| function.0 == address)?
                .1,
        )
    }
}

/// How GCC begins the symbol of a `Method@Class`.
fn gcc_prefix(neutral: &str) -> String {
    let scopes = neutral
        .rsplit('@')
        .map(|part| format!("{}{part}", part.len()));
    format!("_ZN{}E", scopes.collect::<String>())
}

/// The Windows engines cut MSVC's `?Method@Class@@TYPES` down to `Method@Class`, and know no other name.
fn saved_name(symbol: CString) -> CString {
    let method = || CString::new(symbol.to_str().ok()?.strip_prefix('?')?.split_once("@@")?.0).ok();
    method().unwrap_or(symbol)
}

/// Binds every symbol now, as the engines do, so that a missing one cannot end the server in play.
#[cfg(unix)]
fn open(path: &Path) -> Result<Library, libloading::Error> {
    use libloading::os::unix;
    // SAFETY: this runs the start-up code of the game that the admin chose, as the engine would.
    unsafe { unix::Library::open(Some(path), unix::RTLD_NOW | unix::RTLD_LOCAL) }.map(Library::from)
}

#[cfg(not(unix))]
fn open(path: &Path) -> Result<Library, libloading::Error> {
    // SAFETY: this runs the start-up code of the game that the admin chose, as the engine would.
    unsafe { Library::new(path) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_is_saved_by_the_name_that_windows_engines_know() {
        let saved = |symbol: &CStr| saved_name(symbol.into());
        assert_eq!(
            saved(c"?DoorGoDown@CBaseDoor@@QAEXXZ"),
            c"DoorGoDown@CBaseDoor"
        );
        assert_eq!(
            saved(c"_ZN9CBaseDoor10DoorGoDownEv"),
            c"_ZN9CBaseDoor10DoorGoDownEv"
        );
    }

    #[test]
    fn a_saved_method_is_found_under_gccs_name() {
        let gcc = gcc_prefix("DoorGoDown@CBaseDoor");
        assert!("_ZN9CBaseDoor10DoorGoDownEv".starts_with(&gcc));
        assert!(!"_ZN9CBaseDoor14DoorGoDownFastEv".starts_with(&gcc));
    }
}
