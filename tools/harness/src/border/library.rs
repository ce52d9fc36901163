//! Game libraries and plugins, and loading them.
//!
//! Each server loads its own copy of a file, so that no two share any static variable.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::CStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::system::{self, image_of};
use crate::Error;

#[derive(Clone)]
pub enum Library {
    /// The content of a shared object.
    Image(Cow<'static, [u8]>),
    /// A shared object on disk.
    File(PathBuf),
    /// Functions of the running program, by the names that they would be exported under. Each must
    /// have the type that the interface gives that name.
    Linked(Vec<(&'static str, *const ())>),
}

impl Library {
    /// Makes the private copy.
    pub(crate) fn install(&self, path: &Path) -> Result<(), Error> {
        match self {
            Self::Image(image) => fs::write(path, image).map_err(Error::at(path)),
            Self::File(source) => fs::copy(source, path).map(drop).map_err(Error::at(source)),
            Self::Linked(_) => Ok(()),
        }
    }

    /// Loads the copy that was installed at `path`.
    pub(super) fn load(&self, path: &Path) -> Result<Loaded, Error> {
        let exports = match self {
            Self::Linked(functions) => Exports::Linked(functions.clone()),
            // SAFETY: running the library's code is the purpose of the harness.
            _ => match unsafe { system::open(path) } {
                Ok(library) => Exports::Shared(library),
                Err(error) => {
                    let cause = std::error::Error::source(&error)
                        .unwrap_or(&error)
                        .to_string();
                    return Err(Error::Library {
                        path: path.into(),
                        cause,
                    });
                }
            },
        };
        Ok(Loaded {
            path: path.into(),
            exports,
            holds: RefCell::default(),
        })
    }
}

enum Exports {
    Shared(libloading::Library),
    Linked(Vec<(&'static str, *const ())>),
}

pub struct Loaded {
    pub path: PathBuf,
    exports: Exports,
    /// The answers of `holds`, which is slow.
    holds: RefCell<BTreeMap<usize, bool>>,
}

impl Loaded {
    fn address(&self, name: &CStr) -> Option<*const ()> {
        match &self.exports {
            Exports::Linked(functions) => {
                let found = functions
                    .iter()
                    .find(|function| function.0.as_bytes() == name.to_bytes());
                found.map(|function| function.1)
            }
            // SAFETY: only the address is taken.
            Exports::Shared(library) => unsafe {
                library
                    .get(name.to_bytes_with_nul())
                    .ok()
                    .map(|found| *found)
            },
        }
    }

    /// # Safety
    /// `F` is the export's type of function pointer, and is not called after the library is dropped.
    pub unsafe fn export<F: Copy>(&self, name: &CStr) -> Option<F> {
        // SAFETY: the caller's promise.
        self.address(name)
            .map(|address| unsafe { std::mem::transmute_copy(&address) })
    }

    pub fn refused(&self, cause: &str) -> Error {
        Error::Library {
            path: self.path.clone(),
            cause: cause.into(),
        }
    }

    /// Whether a function is this library's own, and not that of one which it loaded or links to.
    pub fn holds(&self, function: usize) -> bool {
        *self.holds.borrow_mut().entry(function).or_insert_with(|| {
            let known = self
                .address(c"GiveFnptrsToDll")
                .and_then(|known| image_of(known.addr()));
            known.is_some() && known == image_of(function)
        })
    }
}
