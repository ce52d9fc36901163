//! Every kind of stored file against damage, later releases, panics and a full disk.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{fs, ptr};

use glam::Vec3;
use racc_atlas::Atlas;
use racc_harness::{Mode, Server, our_map};
use racc_map::Map;

use crate::support::{MAP, alone, alone_under, assert_plays, assert_says, joined, setup};

/// The content of each file under a folder, by its path from there.
pub type DamagedFiles = BTreeMap<PathBuf, Vec<u8>>;

pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let within = |path: PathBuf| {
        if path.is_dir() {
            paths_in(&path)
        } else {
            vec![path]
        }
    };
    entries.flat_map(|entry| within(entry.path())).collect()
}

/// Without the locks, which hold nothing.
pub fn read_all(data: &Path) -> DamagedFiles {
    let paths = paths_in(data)
        .into_iter()
        .filter(|path| !is_a(path, "lock"));
    paths
        .map(|path| {
            (
                path.strip_prefix(data).unwrap().into(),
                fs::read(path).unwrap(),
            )
        })
        .collect()
}

pub fn write_all(data: &Path, files: &DamagedFiles) {
    for (name, content) in files {
        let path = data.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

fn is_a(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it == extension)
}

/// Makes a file one of another version, whose checksum has this seed.
fn reseal(file: &mut [u8], version: u8, seed: u64) {
    let checksum = racc_base::digest(seed, &file[20..]);
    file[8] = version;
    file[12..20].copy_from_slice(&checksum.to_le_bytes());
}

/// A server that has yet to run a frame. Another `gravity` makes another mesh, and another match.
pub fn start(data: &Path, gravity: u32) -> Server {
    let settings = format!(
        "set quota 0; set wait_for_mesh on; set knowledge newcomer; set data \"{}\"; set seed {gravity}\n\
         add name=Ada; add name=Bob",
        data.display()
    );
    let setup = setup(Mode::Proxy)
        .seed(gravity.into())
        .cvar("sv_gravity", gravity);
    setup
        .file("addons/racc/racc.cfg", settings)
        .start()
        .unwrap()
}

/// Gives both bots and the atlas something new to save: a room that the first visit did not see, and two deaths.
pub fn play(server: &Server) {
    play_in(server, "hum");
}

pub fn play_in(server: &Server, room: &str) {
    let map = Map::read(&our_map(MAP)).unwrap();
    let start = map.named(&format!("{room}.start")).unwrap().origin();
    server.run(2.0);
    let bots = ["Ada", "Bob"].map(|name| joined(server, name));
    server.place(bots[0], start);
    server.place(bots[1], start + Vec3::X * 64.0);
    server.run(1.0);
    bots.into_iter().for_each(|bot| server.kill(bot));
    server.run(2.0);
}

pub fn end_map(server: &Server) {
    server.command(&format!("changelevel {MAP}"));
}

/// What one visit leaves: a mesh, an atlas and two memories.
pub fn first_visit() -> DamagedFiles {
    static FILES: LazyLock<DamagedFiles> = LazyLock::new(|| {
        let data = tempfile::tempdir().unwrap();
        play_in(&start(data.path(), 800), "dark");
        read_all(data.path())
    });
    assert_eq!(FILES.len(), 4, "{:?}", FILES.keys());
    FILES.clone()
}

/// What a second visit makes of them.
pub fn second_visit(before: &DamagedFiles) -> DamagedFiles {
    let data = tempfile::tempdir().unwrap();
    write_all(data.path(), before);
    play(&start(data.path(), 700));
    let after = read_all(data.path());
    for (name, old) in before {
        assert!(after[name] != *old, "{name:?} has nothing new");
    }
    after
}

/// Each file must be as it was before the second visit, or as it is after it. Returns how many are new.
pub fn assert_old_or_new(data: &Path, before: &DamagedFiles, after: &DamagedFiles) -> usize {
    let now = read_all(data);
    for (name, old) in before.iter().filter(|(name, old)| now[*name] != **old) {
        if is_a(name, "atlas") {
            // A visit's id is random.
            let [old, now, new] =
                [old, &now[name], &after[name]].map(|it| Atlas::from_bytes(it).unwrap());
            assert_eq!(
                (&now.visits()[1..], now.total()),
                (old.visits(), new.total())
            );
        } else {
            assert!(now[name] == after[name], "{} is torn", name.display());
        }
    }
    before
        .iter()
        .filter(|(name, old)| now[*name] != **old)
        .count()
}

#[test]
fn every_damaged_file_is_kept_however_often_it_comes_and_a_new_one_begun() {
    let (data, good) = (tempfile::tempdir().unwrap(), first_visit());
    let ways: [fn(&mut Vec<u8>); 6] = [
        |bytes| bytes.clear(),
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() - 1),
        |bytes| bytes.fill(0),
        |bytes| bytes[25] ^= 1,
        |bytes| bytes[8] += 1,
    ];
    let (server, mut all_damaged) = (start(data.path(), 800), Vec::new());
    for damage in ways {
        let mut damaged = good.clone();
        damaged.values_mut().for_each(damage);
        write_all(data.path(), &damaged);
        all_damaged.extend(damaged.into_values());
        play(&server);
        end_map(&server);
        assert_eq!(server.take_console().matches("; it is kept as").count(), 4);
    }
    let (aside, new): (DamagedFiles, DamagedFiles) = read_all(data.path())
        .into_iter()
        .partition(|it| is_a(&it.0, "damaged"));
    let mut aside = Vec::from_iter(aside.into_values());
    aside.sort();
    all_damaged.sort();
    assert!(aside == all_damaged && new.keys().eq(good.keys()));
    play(&server);
    assert_says(&server.console(), "read from the cache");
    assert!(!server.console().contains("WARN"));
}

#[test]
fn files_of_a_later_release_are_left_alone_even_if_they_come_in_mid_map() {
    let mut later = first_visit();
    later.values_mut().for_each(|bytes| reseal(bytes, 9, 9));
    for is_there_from_the_start in [true, false] {
        let data = tempfile::tempdir().unwrap();
        let server = start(data.path(), 800);
        if !is_there_from_the_start {
            play(&server);
        }
        write_all(data.path(), &later);
        for _ in 0..2 {
            play(&server);
            end_map(&server);
        }
        assert!(read_all(data.path()) == later);
        for name in later.keys() {
            assert_says(
                &server.console(),
                &format!("{} is in version", name.display()),
            );
        }
    }
}

#[test]
fn a_mesh_of_an_earlier_release_is_replaced() {
    let (data, mut files) = (tempfile::tempdir().unwrap(), first_visit());
    files.retain(|name, _| is_a(name, "mesh"));
    let current = files.clone();
    files.values_mut().for_each(|bytes| reseal(bytes, 2, 0));
    write_all(data.path(), &files);
    start(data.path(), 800).run(0.1);
    assert!(read_all(data.path()) == current);
}

#[test]
fn after_a_panic_no_memory_is_saved_over() {
    let (data, before) = (tempfile::tempdir().unwrap(), first_visit());
    write_all(data.path(), &before);
    let server = start(data.path(), 700);
    play(&server);
    server.command("racc drill frame");
    server.run(0.1);
    end_map(&server);
    let after = read_all(data.path());
    for (name, old) in before {
        assert_eq!(
            after[&name] == old,
            is_a(&name, "racc"),
            "{}",
            name.display()
        );
    }
}

#[test]
fn a_new_map_under_an_old_name_gets_a_new_mesh_and_what_was_learnt_is_kept() {
    let (folder, before) = (tempfile::tempdir().unwrap(), first_visit());
    let path = folder.path().join(format!("{MAP}.bsp"));
    fs::copy(our_map("rooms_jump"), &path).unwrap();
    let settings =
        "set quota 0; set wait_for_mesh on; set knowledge newcomer; add name=Ada; add name=Bob";
    let server = setup(Mode::Proxy)
        .map(path)
        .file("addons/racc/racc.cfg", settings)
        .start()
        .unwrap();
    let data = server.game_dir().join("addons/racc/data");
    write_all(&data, &before);
    play(&server);
    end_map(&server);
    assert_says(&server.console(), "mesh built in");
    let after = read_all(&data);
    for (name, old) in &before {
        if is_a(name, "atlas") {
            let [old, new] = [old, &after[name]].map(|it| Atlas::from_bytes(it).unwrap());
            assert_eq!(new.visits()[1..], *old.visits());
        } else if is_a(name, "racc") {
            // The first list follows the header and its length: the places that it has seen.
            let mut places = old[21..].chunks(12).take(old[20].into());
            let is_kept = |place| after[name].windows(12).any(|it| it == place);
            assert!(after[name] != *old && places.any(is_kept));
        }
    }
}

/// `limit` leaves room for so many bytes in `data`, or for any number.
fn survive_a_full_disk(data: &Path, rooms: &[usize], cause: &str, limit: impl Fn(Option<usize>)) {
    let before = first_visit();
    let after = second_visit(&before);
    for &room in rooms {
        write_all(data, &before);
        let server = start(data, 700);
        limit(Some(room));
        play(&server);
        end_map(&server);
        limit(None);
        let saved = assert_old_or_new(data, &before, &after);
        assert!(saved < 4 && (room > 0 || saved == 0));
        assert_eq!(
            server
                .console()
                .matches(&format!("cannot be written: {cause}"))
                .count(),
            1
        );
        assert!(read_all(data).keys().eq(before.keys()), "a draft is left");
    }

    // What could not be saved in mid-map is saved once there is room.
    write_all(data, &before);
    let server = start(data, 700);
    limit(Some(0));
    play(&server);
    server.age(59.0);
    server.run(0.1);
    // A new mesh waits for the workers, and so for the saves.
    server.set_cvar("sv_gravity", 600);
    assert_plays(&server, joined(&server, "Ada"));
    assert_says(&server.console(), " cannot be written");
    // The newest mesh may be on its way to the disk by now.
    let learnt = || before.iter().filter(|(name, _)| !is_a(name, "mesh"));
    assert!(learnt().all(|(name, old)| fs::read(data.join(name)).unwrap() == *old));
    limit(None);
    end_map(&server);
    for (name, old) in learnt() {
        let content = fs::read(data.join(name)).unwrap();
        assert!(content != *old);
        if is_a(name, "atlas") {
            assert!(Atlas::from_bytes(&content).unwrap().total().kills.len() >= 4);
        }
    }
}

#[test]
fn a_full_disk_loses_nothing_that_was_saved() {
    const NAMESPACE: [&str; 3] = ["unshare", "--map-root-user", "--mount"];
    let trial = Command::new(NAMESPACE[0])
        .args(&NAMESPACE[1..])
        .arg("true")
        .output();
    if !trial.is_ok_and(|it| it.status.success()) {
        return racc_harness::skip("this system does not let a test mount a disk");
    }
    if !alone_under(&NAMESPACE, &[]) {
        return;
    }
    let disk = tempfile::tempdir().unwrap();
    let path = CString::new(disk.path().to_str().unwrap()).unwrap();
    let (kind, size) = (c"tmpfs".as_ptr(), c"size=2m".as_ptr());
    // SAFETY: C strings. The mount is seen by this process alone.
    let failure = unsafe { libc::mount(kind, path.as_ptr(), kind, 0, size.cast()) };
    assert_eq!(failure, 0);
    let ballast = disk.path().join("ballast");
    survive_a_full_disk(
        &disk.path().join("data"),
        &[0, 4096],
        "No space left",
        |room| match room {
            Some(room) => {
                fs::write(&ballast, vec![1; 2 << 20]).unwrap_err();
                let file = fs::File::options().write(true).open(&ballast).unwrap();
                file.set_len(file.metadata().unwrap().len() - room as u64)
                    .unwrap();
            }
            None => fs::remove_file(&ballast).unwrap(),
        },
    );
    // SAFETY: a C string.
    unsafe { libc::umount(path.as_ptr()) };
}

/// This needs no privilege, cuts a write at any byte, and stops the log too.
#[test]
fn a_write_that_is_cut_short_loses_nothing_that_was_saved() {
    if !alone(&[]) {
        return;
    }
    let data = tempfile::tempdir().unwrap();
    survive_a_full_disk(data.path(), &[0, 21], "File too large", |room| {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: a record of the right type, in a process that runs this test alone.
        unsafe {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::getrlimit(libc::RLIMIT_FSIZE, ptr::from_mut(&mut limit));
            limit.rlim_cur = room.map_or(limit.rlim_max, |room| room as _);
            assert_eq!(libc::setrlimit(libc::RLIMIT_FSIZE, &limit), 0);
        }
    });
}
