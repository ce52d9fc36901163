//! A server's folder with stand-ins for its libraries, and the tool run on it.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use tempfile::TempDir;

pub const LIBLIST: &str = "valve/liblist.gam";
pub const PLUGINS: &str = "valve/addons/metamod/plugins.ini";
pub const PLAIN: &str =
    "game \"Half-Life\"\ngamedll \"dlls\\hl.dll\"\ngamedll_linux \"dlls/hl.so\"\n";
pub const WITH_METAMOD: &str = "gamedll_linux \"addons/metamod/dlls/metamod.so\"\n";
pub const PLUGIN_LINE: &str = "linux addons/racc/racc.so";

/// For 32-bit Linux, as far as their headers tell.
pub static RACC: LazyLock<Vec<u8>> = LazyLock::new(|| library(&["racc_version"], "noexecstack"));
pub static GAME: LazyLock<Vec<u8>> = LazyLock::new(|| game("noexecstack"));
pub const AMD64: u8 = 62;
pub const ARM64: u8 = 183;
pub const RISCV: u8 = 243;
const I386: u8 = 3;
const MOST_MEMORY: libc::rlimit = libc::rlimit {
    rlim_cur: 128 << 20,
    rlim_max: 128 << 20,
};
const CAP_DAC_OVERRIDE: libc::c_ulong = 1;

pub fn game(stack: &str) -> Vec<u8> {
    library(&["GiveFnptrsToDll", "GetEntityAPI"], stack)
}

pub fn library(exports: &[&str], stack: &str) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let source: Vec<_> = exports
        .iter()
        .map(|name| format!("void {name}(void) {{}}"))
        .collect();
    fs::write(folder.path().join("a.c"), source.concat()).unwrap();
    let mut compiler = Command::new("cc");
    compiler
        .current_dir(&folder)
        .args(["-shared", "a.c", "-z", stack]);
    assert!(compiler.status().unwrap().success());
    for_processor(&fs::read(folder.path().join("a.out")).unwrap(), I386)
}

pub fn for_processor(library: &[u8], processor: u8) -> Vec<u8> {
    let mut library = library.to_vec();
    library[18] = processor;
    library
}

/// The least that is a 32-bit Windows library with one export.
pub fn windows_library(export: &str) -> Vec<u8> {
    let mut file = vec![0; 0x400];
    let mut put = |at: usize, words: &[u32]| {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        file[at..][..bytes.len()].copy_from_slice(&bytes);
    };
    put(0, &[u32::from_le_bytes(*b"MZ\0\0")]);
    put(0x3c, &[0x80]);
    // The file's header, then from the optional header: alignments, and where the exports are.
    put(
        0x80,
        &[
            u32::from_le_bytes(*b"PE\0\0"),
            0x1_014c,
            0,
            0,
            0,
            0x2102_00e0,
            0x10b,
        ],
    );
    put(0xb8, &[0x200, 0x200]);
    put(0xf4, &[16, 0x200, 0x100]);
    // One section, which holds the directory of exports and its three tables.
    put(0x180, &[0x200, 0x200, 0x200, 0x200]);
    put(
        0x20c,
        &[0x240, 1, 1, 1, 0x228, 0x22c, 0x230, 0x380, 0x240, 0],
    );
    file[0x240..][..export.len()].copy_from_slice(export.as_bytes());
    file
}

/// Each file's content by its path. A folder has none.
pub type FolderContent = BTreeMap<PathBuf, Option<Vec<u8>>>;

pub fn files_in(folder: &Path) -> FolderContent {
    let mut files = FolderContent::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            let inner = files_in(&entry.path()).into_iter();
            files.extend(inner.map(|(path, content)| (name.join(path), content)));
        }
        files.insert(name, fs::read(entry.path()).ok());
    }
    files
}

pub struct ServerFolder {
    folder: TempDir,
    /// Stands for an unpacked archive.
    pub archive: TempDir,
}

impl ServerFolder {
    pub fn empty() -> ServerFolder {
        let server = ServerFolder {
            folder: TempDir::with_prefix("hlds é ").unwrap(),
            archive: TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
        };
        fs::write(server.archive.path().join("racc.so"), &*RACC).unwrap();
        // Under another name than in an archive, or every test would copy it.
        fs::hard_link(
            env!("CARGO_BIN_EXE_racc"),
            server.archive.path().join("tool"),
        )
        .unwrap();
        server
    }

    pub fn plain() -> ServerFolder {
        let server = ServerFolder::empty();
        server.write("hlds_linux", &*GAME);
        server.write("valve/dlls/hl.so", &*GAME);
        server.write(LIBLIST, PLAIN);
        server
    }

    pub fn with_metamod() -> ServerFolder {
        let server = ServerFolder::plain();
        server.write(LIBLIST, WITH_METAMOD);
        server.write("valve/addons/metamod/dlls/metamod.so", &*GAME);
        server.write(PLUGINS, "linux addons/other/other.so\n");
        server
    }

    pub fn installed(self) -> ServerFolder {
        self.run("install", 0);
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    pub fn files(&self) -> FolderContent {
        files_in(self.folder.path())
    }

    /// Runs a command on the server. Returns all that it prints, or only stderr if it is to fail.
    #[track_caller]
    pub fn run(&self, words: &str, status: i32) -> String {
        self.run_in("", words, status)
    }

    #[track_caller]
    pub fn run_in(&self, folder: &str, words: &str, status: i32) -> String {
        let output = self.try_in(folder, words);
        let [out, errors] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(status), "{words}: {out}{errors}");
        if status == 0 { out + &errors } else { errors }
    }

    pub fn try_in(&self, folder: &str, words: &str) -> Output {
        let mut tool = Command::new(self.archive.path().join("tool"));
        tool.args(words.split(' '))
            .arg(self.path(folder))
            .current_dir(&self.folder);
        tool.env_remove("RACC_GAMEDLL").env_remove("RACC_PLUGIN");
        // Root could write to anything. For others the call fails, and is not needed.
        // SAFETY: they are system calls, which allocate nothing.
        unsafe {
            tool.pre_exec(|| {
                libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
                libc::setrlimit(libc::RLIMIT_DATA, &MOST_MEMORY);
                Ok(())
            })
        };
        tool.output().unwrap()
    }

    /// Expects a failure that names its cause and changes nothing.
    #[track_caller]
    pub fn refuses(&self, words: &str, cause: &[&str]) {
        let before = self.files();
        assert_says(&self.run(words, 1), cause);
        assert!(self.files() == before, "{words} changed the server");
    }

    /// Installs twice and uninstalls. Returns `file` as it was meanwhile, the only one that changed.
    #[track_caller]
    pub fn round_trip(&self, options: &str, file: &str) -> Vec<u8> {
        let before = self.files();
        self.run(format!("install {options}").trim_end(), 0);
        let (installed, edited) = (self.files(), self.read(file));
        let changed = before
            .keys()
            .filter(|path| installed.get(*path) != before.get(*path));
        if let Some(original) = before.get(Path::new(file)) {
            assert_eq!(Vec::from_iter(changed), [Path::new(file)]);
            let backup = format!("{}.racc-backup", file.to_lowercase());
            assert_eq!(&installed[Path::new(&backup)], original);
        }
        assert_says(
            &self.run(format!("install {options}").trim_end(), 0),
            &["was already installed"],
        );
        assert!(
            self.files() == installed,
            "the second install changed something"
        );
        self.run("uninstall", 0);
        assert_eq!(
            Vec::from_iter(self.files().keys()),
            Vec::from_iter(before.keys())
        );
        assert!(
            self.files() == before,
            "{:?}",
            String::from_utf8_lossy(&self.read(file))
        );
        edited
    }
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
