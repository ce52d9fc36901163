//! Kills a server at every point of its saves.
//!
//! Files change only in system calls. So the server is stopped at each of them, and killed after the
//! first change to its data, then in a new run after the second, and so on.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, io};

use crate::files::{
    assert_old_or_new, end_map, first_visit, paths_in, play, second_visit, start, write_all,
};
use crate::support::this_test;

const DATA: &str = "RACC_TEST_KILLED_IN";

fn listing(data: &Path) -> Vec<(PathBuf, Option<[u64; 2]>)> {
    let mut paths = paths_in(data);
    paths.sort();
    let facts = |path: &Path| path.metadata().ok().map(|it| [it.ino(), it.len()]);
    paths
        .into_iter()
        .map(|path| (path.clone(), facts(&path)))
        .collect()
}

/// False if the server ended of itself before so many changes.
fn kill_after(changes: usize, data: &Path) -> bool {
    // For the folder that the victim cannot clear away.
    let scratch = tempfile::tempdir().unwrap();
    let mut command = this_test(&[]);
    command
        .env(DATA, data)
        .env("TMPDIR", scratch.path())
        .stdout(Stdio::null());
    // SAFETY: one system call, which touches no memory.
    unsafe {
        command.pre_exec(
            || match libc::ptrace(libc::PTRACE_TRACEME, 0, 0_usize, 0_usize) {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            },
        );
    }
    let victim = command.spawn().expect("a test may trace its child").id() as libc::pid_t;
    let (mut last, mut seen) = (listing(data), 0);
    loop {
        let mut status = 0;
        // SAFETY: room for the status. With these flags, only this thread's own child is waited for.
        let thread = unsafe { libc::waitpid(-1, &mut status, libc::__WALL | libc::__WNOTHREAD) };
        assert!(thread > 0, "{}", io::Error::last_os_error());
        if !libc::WIFSTOPPED(status) {
            if thread == victim {
                assert_eq!(status, if seen < changes { 0 } else { libc::SIGKILL });
                return seen == changes;
            }
            continue;
        }
        if seen < changes {
            let now = listing(data);
            seen += usize::from(now != last);
            last = now;
        }
        let options = libc::PTRACE_O_TRACECLONE | libc::PTRACE_O_EXITKILL;
        let signal = match libc::WSTOPSIG(status) {
            libc::SIGTRAP | libc::SIGSTOP => 0,
            other => other,
        };
        // SAFETY: the process is our child, and no call takes a pointer.
        unsafe {
            if seen == changes {
                libc::kill(victim, libc::SIGKILL);
            } else {
                libc::ptrace(libc::PTRACE_SETOPTIONS, thread, 0_usize, options as usize);
                libc::ptrace(libc::PTRACE_SYSCALL, thread, 0_usize, signal as usize);
            }
        }
    }
}

#[test]
fn killed_at_any_point_of_a_save_a_server_loses_nothing_that_was_saved() {
    if let Some(data) = env::var_os(DATA) {
        return play(&start(Path::new(&data), 700));
    }
    let before = first_visit();
    let after = second_visit(&before);
    let mut saved = Vec::new();
    for changes in 1.. {
        let data = tempfile::tempdir().unwrap();
        write_all(data.path(), &before);
        if !kill_after(changes, data.path()) {
            assert_eq!(assert_old_or_new(data.path(), &before, &after), 4);
            break;
        }
        saved.push(assert_old_or_new(data.path(), &before, &after));
        // Neither a draft nor a lock is in the next server's way.
        if saved.ends_with(&[2, 3, 3]) {
            let server = start(data.path(), 700);
            play(&server);
            end_map(&server);
            assert!(!server.console().contains("WARN"), "{}", server.console());
        }
    }
    println!("files saved by the time of each kill: {saved:?}");
    // Each of the four was caught in mid-save. Several threads write, so the exact sequence varies.
    assert!(saved.len() >= 8 && saved.contains(&0) && saved.iter().any(|&it| it >= 2));
}
