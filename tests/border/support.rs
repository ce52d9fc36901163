//! Servers, questions about them, and a library loaded by hand.

use std::ffi::{CStr, c_void};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use racc_ffi::{
    DLL_FUNCTIONS, GetEntityAPI2Fn, GiveFnptrsToDllFn, INTERFACE_VERSION, globalvars_t,
};
use racc_harness::{Flavour, Library, LoggedCall, Mode, Server, Setup, our_map};
pub use racc_libraries::assert_says;

/// A bot that has just joined sends its first command within this many seconds.
pub const SETTLING: f64 = 0.7;

/// Small, so that its mesh costs the tests little.
pub const MAP: &str = "rooms_senses";

pub fn setup(mode: Mode) -> Setup {
    racc_libraries::setup(mode).map(our_map(MAP))
}

/// Both ways of loading, on both engines.
pub fn every_way() -> impl Iterator<Item = Setup> {
    [Mode::Proxy, Mode::Metamod]
        .into_iter()
        .flat_map(|mode| [Flavour::GoldSrc, Flavour::Xash].map(|flavour| (mode, flavour)))
        .map(|(mode, flavour)| {
            println!("{mode:?} on {flavour:?}");
            setup(mode).flavour(flavour)
        })
}

/// Adds a bot, and waits until it is on the server.
pub fn add(server: &Server, name: &str) -> usize {
    server.command(&format!("racc add name=\"{name}\""));
    joined(server, name)
}

pub fn joined(server: &Server, name: &str) -> usize {
    server.run_until(2.0, || server.player(name).is_some());
    server
        .player(name)
        .unwrap_or_else(|| panic!("{name} has not joined"))
}

pub fn names(server: &Server) -> Vec<String> {
    server
        .players()
        .into_iter()
        .map(|player| server.name(player))
        .collect()
}

/// The milliseconds of commands that a player sends in the next two seconds.
pub fn commanded(server: &Server, who: usize) -> u32 {
    server.take_log();
    server.run(2.0);
    let moves = server
        .take_log()
        .into_iter()
        .filter_map(|entry| match entry.call {
            LoggedCall::Move { player, msec, .. } if player == who => Some(u32::from(msec)),
            _ => None,
        });
    moves.sum()
}

#[track_caller]
pub fn assert_plays(server: &Server, bot: usize) {
    server.run(SETTLING);
    let msec = commanded(server, bot);
    assert!(
        (1850..=2150).contains(&msec),
        "{msec} ms of commands in 2 s"
    );
}

pub fn bytes(library: Library) -> Vec<u8> {
    match library {
        Library::Image(image) => image.into(),
        Library::File(path) => fs::read(path).unwrap(),
        Library::Linked(_) => panic!("it is not a file"),
    }
}

/// For [`alone`]. Otherwise the allocator counts what its caches hold as in use.
pub const EXACT_HEAP: (&str, &str) = ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");

pub fn heap_bytes(server: &Server) -> usize {
    server.take_log();
    server.take_console();
    // SAFETY: it only reads the allocator's counters.
    let heap = unsafe { libc::mallinfo() };
    (heap.uordblks + heap.hblkhd) as usize
}

pub fn count(folder: impl AsRef<Path>) -> usize {
    fs::read_dir(folder).unwrap().count()
}

/// Runs the calling test, as the last arguments of `wrapper` if there is one.
pub fn this_test(wrapper: &[&str]) -> Command {
    let mut words = (wrapper.iter().map(PathBuf::from)).chain([env::current_exe().unwrap()]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    command
}

/// Runs the calling test again in a process of its own, and returns true in that process.
pub fn alone(variables: &[(&str, &str)]) -> bool {
    alone_under(&[], variables)
}

pub fn alone_under(wrapper: &[&str], variables: &[(&str, &str)]) -> bool {
    const SIGN: &str = "RACC_TEST_IS_ALONE";
    if env::var_os(SIGN).is_some() {
        return true;
    }
    let output = this_test(wrapper)
        .env(SIGN, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let [said, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(
        output.status.success() && said.contains("1 passed"),
        "{said}{errors}"
    );
    print!("{said}");
    false
}

/// A library that the test loads, beside whatever the server has loaded.
pub struct ByHand<'a> {
    server: &'a Server,
    library: libloading::Library,
    globals: Box<globalvars_t>,
}

impl ByHand<'_> {
    pub fn open<'a>(server: &'a Server, path: &Path) -> ByHand<'a> {
        ByHand {
            server,
            // SAFETY: one of our own libraries.
            library: unsafe { libloading::Library::new(path) }.unwrap(),
            globals: Box::new(server.globals()),
        }
    }

    /// A copy of the plugin, which shares no variable with any other.
    pub fn copy(server: &Server) -> ByHand<'_> {
        let path = write(server, "dlls/racc_copy.so", bytes(racc_libraries::plugin()));
        ByHand::open(server, &path)
    }

    /// # Safety
    /// `F` is the export's type.
    pub unsafe fn export<F: Copy>(&self, name: &CStr) -> F {
        // SAFETY: the caller's promise.
        *unsafe { self.library.get(name) }.unwrap()
    }

    pub fn address(&self, name: &CStr) -> usize {
        // SAFETY: any export has an address.
        unsafe { self.export::<*const c_void>(name) }.addr()
    }

    pub fn give_engine(&mut self) {
        // SAFETY: the export has this type, and the table and the globals outlast the library.
        unsafe {
            let give: GiveFnptrsToDllFn = self.export(c"GiveFnptrsToDll");
            self.server
                .engine(|table| give(table, &raw mut *self.globals));
        }
    }

    /// Loads it as an engine loads its game. `None` if it refuses.
    pub fn start_as_game(&mut self) -> Option<DLL_FUNCTIONS> {
        self.give_engine();
        let (mut functions, mut version) = (DLL_FUNCTIONS::ZERO, INTERFACE_VERSION);
        // SAFETY: the export has this type.
        let agreed = self.server.engine(|_| unsafe {
            self.export::<GetEntityAPI2Fn>(c"GetEntityAPI2")(&mut functions, &mut version)
        });
        (agreed != 0).then_some(functions)
    }
}

/// Puts a file in the game's folder.
pub fn write(server: &Server, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = server.game_dir().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

/// Builds `old_game.c` with these definitions.
pub fn old_game(server: &Server, definitions: &[&str]) -> PathBuf {
    compile(server, "old", include_str!("old_game.c"), definitions)
}

/// Makes `dlls/NAME.so` of C source.
pub fn compile(server: &Server, name: &str, source: &str, definitions: &[&str]) -> PathBuf {
    let source = write(server, &format!("{name}.c"), source);
    let library = server.game_dir().join(format!("dlls/{name}.so"));
    let status = Command::new(env::var_os("CC").unwrap_or("cc".into()))
        .args(cfg!(target_arch = "x86").then_some("-m32"))
        .args(["-shared", "-fPIC", "-o"])
        .args([&library, &source])
        .args(definitions)
        .status();
    assert!(status.unwrap().success());
    library
}
