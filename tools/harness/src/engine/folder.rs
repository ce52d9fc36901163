//! A server's own game folder, and the files that it lends to the libraries.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use tempfile::TempDir;

use crate::bsp::BspMap;
use crate::setup::ServerMap;
use crate::{Error, Mode, Setup};

impl ServerMap {
    fn name(&self) -> Cow<'_, str> {
        self.path.file_stem().unwrap_or_default().to_string_lossy()
    }

    fn read(&self) -> Result<Cow<'static, [u8]>, Error> {
        match self.content {
            Some(content) => Ok(content.into()),
            // A device or a pipe may never end.
            None if self.path.exists() && !self.path.is_file() => Err(Error::at(&self.path)(
                io::Error::other("not a regular file"),
            )),
            None => fs::read(&self.path)
                .map(Cow::from)
                .map_err(Error::at(&self.path)),
        }
    }

    pub fn load(&self) -> Result<(String, Rc<BspMap>), Error> {
        let map = BspMap::parse(&self.read()?).map_err(|cause| Error::Map {
            path: self.path.clone(),
            cause,
        })?;
        Ok((self.name().into(), Rc::new(map)))
    }
}

pub struct Folder {
    root: TempDir,
    game_name: String,
    is_proxy: bool,
    maps: Vec<ServerMap>,
    /// By address.
    lent: RefCell<BTreeMap<usize, Vec<u8>>>,
}

impl Folder {
    /// Lays out a new folder. It takes over the plugin's settings and data from an `old` one.
    pub fn new(setup: &Setup, old: Option<&Self>) -> Result<Self, Error> {
        let root = TempDir::with_prefix("racc-").map_err(Error::at(std::env::temp_dir()))?;
        let folder = Self {
            root,
            game_name: setup.game_name.clone(),
            is_proxy: setup.mode == Mode::Proxy,
            maps: setup.maps.clone(),
            lent: RefCell::default(),
        };
        let (libraries, addons) = (folder.path().join("dlls"), folder.path().join("addons"));
        fs::create_dir_all(&libraries).map_err(Error::at(&libraries))?;
        if let Some(old) = old {
            // The new copy must be a new file, or the loader may hand back the old library.
            let _ = fs::remove_file(old.plugin_library());
            fs::rename(old.path().join("addons"), &addons).map_err(Error::at(&addons))?;
        }
        fs::create_dir_all(addons.join("racc")).map_err(Error::at(&addons))?;

        let game = folder.game_library();
        setup.game.install(&game)?;
        if game.exists() {
            let alias = libraries.join(format!("{}_amd64.so", folder.game_stem()));
            fs::hard_link(&game, &alias).map_err(Error::at(&alias))?;
        }
        if let Some(plugin) = setup
            .plugin
            .as_ref()
            .filter(|_| setup.mode != Mode::GameAlone)
        {
            plugin.install(&folder.plugin_library())?;
        }
        for (path, content) in &setup.files {
            let path = folder.path().join(path);
            let parent = path.parent().expect("it is inside the folder");
            fs::create_dir_all(parent)
                .and_then(|()| fs::write(&path, content))
                .map_err(Error::at(&path))?;
        }
        Ok(folder)
    }

    pub fn path(&self) -> PathBuf {
        self.root.path().join(&self.game_name)
    }

    fn game_stem(&self) -> &'static str {
        if self.game_name == "gearbox" {
            "opfor"
        } else {
            "hl"
        }
    }

    pub fn game_library(&self) -> PathBuf {
        self.path()
            .join(format!("dlls/{}{DLL_SUFFIX}", self.game_stem()))
    }

    pub fn plugin_library(&self) -> PathBuf {
        let folder = if self.is_proxy { "dlls" } else { "addons/racc" };
        self.path().join(format!("{folder}/racc{DLL_SUFFIX}"))
    }

    pub fn map(&self, name: &str) -> Option<&ServerMap> {
        self.maps
            .iter()
            .find(|map| map.name().eq_ignore_ascii_case(name))
    }

    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        if Path::new(path).is_absolute() || path.split('/').any(|part| part == "..") {
            return None;
        }
        fs::read(self.path().join(path)).ok().or_else(|| {
            let map = self.map(path.strip_prefix("maps/")?.strip_suffix(".bsp")?)?;
            Some(map.read().ok()?.into())
        })
    }

    /// -1 if there is no such file.
    pub fn size(&self, path: &str) -> i32 {
        self.read(path).map_or(-1, |content| content.len() as i32)
    }

    /// A file's content with a zero after it, and its length. Null if there is no such file.
    pub fn lend(&self, path: &str) -> (*mut u8, i32) {
        let Some(mut content) = self.read(path) else {
            return (std::ptr::null_mut(), 0);
        };
        let length = content.len() as i32;
        content.push(0);
        let start = content.as_mut_ptr();
        self.lent.borrow_mut().insert(start.addr(), content);
        (start, length)
    }

    pub fn take_back(&self, address: usize) -> Result<(), &'static str> {
        match self.lent.borrow_mut().remove(&address) {
            None if address != 0 => Err("pfnFreeFile: not a file that is on loan"),
            _ => Ok(()),
        }
    }
}
