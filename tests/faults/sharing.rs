//! Data folders and logs that other servers and programs use too.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::fs::{self, File};
use std::path::Path;

use racc_harness::Mode;

use crate::files::{end_map, paths_in, play_in, start};
use crate::support::{MAP, add, assert_plays, assert_says, setup};

/// The first list of Ada's memory, which has the places that she has seen.
fn places(data: &Path) -> BTreeSet<[u32; 3]> {
    let is_hers = |path: &std::path::PathBuf| path.to_str().unwrap().contains("/ada+");
    let file = fs::read(paths_in(data).into_iter().find(is_hers).unwrap()).unwrap();
    let (places, _): (Vec<[f32; 3]>, _) = postcard::take_from_bytes(&file[20..]).unwrap();
    places.into_iter().map(|it| it.map(f32::to_bits)).collect()
}

#[test]
fn what_a_bot_learns_on_either_of_two_servers_is_kept_whichever_quits_last() {
    let rooms = ["dark", "hum"];
    let alone = rooms.map(|room| {
        let data = tempfile::tempdir().unwrap();
        play_in(&start(data.path(), 800), room);
        places(data.path())
    });
    assert!(!alone[0].is_subset(&alone[1]) && !alone[1].is_subset(&alone[0]));
    for order in [[0, 1], [1, 0]] {
        let data = tempfile::tempdir().unwrap();
        // A thread can hold one server, so the first lets the second run while it is up.
        let first = start(data.path(), 800);
        play_in(&first, rooms[order[0]]);
        std::thread::scope(|scope| {
            scope.spawn(|| play_in(&start(data.path(), 800), rooms[order[1]]));
        });
        drop(first);
        assert_eq!(places(data.path()), &alone[0] | &alone[1]);
    }
}

#[test]
fn a_minutes_play_is_on_the_disk_though_the_server_never_stops() {
    let data = tempfile::tempdir().unwrap();
    let server = start(data.path(), 800);
    play_in(&server, "dark");
    server.age(52.0);
    server.run(0.1);
    let is_learnt = |path: &&std::path::PathBuf| {
        path.extension()
            .is_some_and(|it| it == "racc" || it == "atlas")
    };
    // The workers need no frames, only time.
    let has_saved = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        paths_in(data.path()).iter().filter(is_learnt).count() == 3
    });
    assert!(has_saved);
}

fn make_pipe(path: &Path) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    _ = fs::remove_file(path);
    let path = CString::new(path.to_str().unwrap()).unwrap();
    // SAFETY: a C string.
    assert_eq!(unsafe { libc::mkfifo(path.as_ptr(), 0o600) }, 0);
}

#[test]
fn a_log_that_is_a_pipe_which_nobody_reads_holds_nothing_up() {
    let server = setup(Mode::Proxy).start().unwrap();
    make_pipe(&server.game_dir().join("addons/racc/racc.log"));
    let server = server.restart().unwrap();
    make_pipe(&server.game_dir().join("addons/racc/racc.log"));
    add(&server, "Ada");
    end_map(&server);
    assert_plays(&server, crate::support::joined(&server, "Ada"));
    server.stop().unwrap();
}

/// A lease makes whoever opens the file wait until it is given up, as a stalled disk would.
#[test]
fn a_map_change_does_not_wait_for_a_save() {
    use std::os::fd::AsRawFd;
    let server = setup(Mode::Proxy).start().unwrap();
    let path = server
        .game_dir()
        .join(format!("addons/racc/data/atlas/{MAP}.atlas.lock"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, "").unwrap();
    let lease = File::open(&path).unwrap();
    // SAFETY: an open file, and the signal that tells of a waiter is ignored.
    unsafe {
        libc::signal(libc::SIGIO, libc::SIG_IGN);
        assert_eq!(
            libc::fcntl(lease.as_raw_fd(), libc::F_SETLEASE, libc::F_RDLCK),
            0
        );
    }
    add(&server, "Ada");
    server.run(3.0);
    end_map(&server);
    assert_plays(&server, crate::support::joined(&server, "Ada"));
    // Had the change waited, the system would have broken the lease, and the save would be done.
    assert!(!path.with_extension("").exists());
    drop(lease);
    let server = server.restart().unwrap();
    let atlas = server
        .game_dir()
        .join(format!("addons/racc/data/atlas/{MAP}.atlas"));
    assert!(atlas.exists());
}

#[test]
fn a_folder_that_cannot_be_written_is_warned_of_once() {
    let data = tempfile::NamedTempFile::new().unwrap();
    let server = start(data.path(), 800);
    for _ in 0..3 {
        play_in(&server, "dark");
        end_map(&server);
    }
    assert_says(&server.console(), "cannot be written");
    assert_eq!(
        server.console().matches("[WARN]").count(),
        1,
        "{}",
        server.console()
    );
}
