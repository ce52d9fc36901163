//! The log: the console, and a file of bounded size.
//!
//! Any thread may log. Lines wait for [`flush`], which prints them, as only the main thread may, and
//! leaves the file to a worker, so that no frame waits for the disk.

use std::fs::{self, File, TryLockError};
use std::io::{self, LineWriter, Write};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use log::LevelFilter;
use racc_base::worker::Worker;
use simplelog::{CombinedLogger, ConfigBuilder, WriteLogger};

use super::panics::shared;

/// The file is set aside at this size, in place of the one that was set aside before. No more than
/// this waits for a disk that has stalled.
const FILE_BYTES: usize = 1 << 20;
/// What one frame may print. The file gets the rest.
const CONSOLE_BYTES: usize = 16 << 10;

static HAS_NEWS: AtomicBool = AtomicBool::new(false);
static CONSOLE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
/// `None` while there is no file.
static FILE: Mutex<Option<Arc<LogFile>>> = Mutex::new(None);
/// From the first line that a running server logs.
static WORKER: Mutex<Option<Worker>> = Mutex::new(None);

pub fn start() {
    let mut console = ConfigBuilder::new();
    console
        .set_time_level(LevelFilter::Off)
        .set_thread_level(LevelFilter::Off)
        .set_target_level(LevelFilter::Off)
        .set_location_level(LevelFilter::Off)
        .add_filter_allow_str("racc");
    let mut file = console.clone();
    file.set_time_level(LevelFilter::Error)
        .set_time_format_rfc3339();
    // This fails only where the library has stayed in memory, with the same logger in place.
    let _ = CombinedLogger::init(vec![
        WriteLogger::new(LevelFilter::Trace, console.build(), Sink(to_console)),
        WriteLogger::new(
            LevelFilter::Trace,
            file.build(),
            LineWriter::new(Sink(to_file)),
        ),
    ]);
}

pub(crate) fn configure(level: LevelFilter, path: Option<PathBuf>) {
    log::set_max_level(level);
    let mut log_file = shared(&FILE);
    if log_file.as_ref().map(|log_file| &log_file.path) != path.as_ref() {
        let old = mem::replace(&mut *log_file, path.map(LogFile::new));
        drop(log_file);
        old.into_iter().for_each(hand_over);
    }
}

/// For frames and commands.
pub fn flush(print: fn(&str)) {
    if HAS_NEWS.load(Ordering::Relaxed) && HAS_NEWS.swap(false, Ordering::Relaxed) {
        current_file().into_iter().for_each(hand_over);
        print_waiting(print);
    }
}

/// For loading and unloading: it waits for the file, and leaves no thread.
pub fn settle(print: fn(&str)) {
    drop(shared(&WORKER).take());
    current_file().inspect(|log_file| log_file.write());
    print_waiting(print);
}

pub fn stop(print: fn(&str)) {
    settle(print);
    configure(LevelFilter::Off, None);
}

fn current_file() -> Option<Arc<LogFile>> {
    shared(&FILE).clone()
}

fn print_waiting(print: fn(&str)) {
    let text = mem::take(&mut *shared(&CONSOLE));
    print(&String::from_utf8_lossy(&text));
}

fn hand_over(log_file: Arc<LogFile>) {
    if !shared(&log_file.lines).is_empty() && !log_file.is_queued.swap(true, Ordering::SeqCst) {
        let mut worker = shared(&WORKER);
        worker.get_or_insert_with(Worker::start).give(move || {
            log_file.write();
            Ok(())
        });
    }
}

/// Never fails: a log that cannot be written must not stop anything else.
struct Sink(fn(&[u8]));

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn to_console(bytes: &[u8]) {
    let mut console = shared(&CONSOLE);
    let room = CONSOLE_BYTES - console.len();
    console.extend(bytes.iter().take(room));
    HAS_NEWS.store(true, Ordering::Relaxed);
}

fn to_file(bytes: &[u8]) {
    if let Some(log_file) = current_file() {
        log_file.note(bytes);
        HAS_NEWS.store(true, Ordering::Relaxed);
    }
}

/// The file, and the lines that are on their way to it.
#[derive(Default)]
struct LogFile {
    path: PathBuf,
    lines: Mutex<Vec<u8>>,
    is_queued: AtomicBool,
    has_complained: AtomicBool,
}

impl LogFile {
    fn new(path: PathBuf) -> Arc<LogFile> {
        Arc::new(LogFile {
            path,
            ..LogFile::default()
        })
    }

    fn note(&self, bytes: &[u8]) {
        let mut lines = shared(&self.lines);
        if lines.len() + bytes.len() <= FILE_BYTES {
            lines.extend(bytes);
        }
    }

    fn write(&self) {
        self.is_queued.store(false, Ordering::SeqCst);
        let lines = mem::take(&mut *shared(&self.lines));
        if !lines.is_empty()
            && let Err(error) = self.append(&lines)
            && !self.has_complained.swap(true, Ordering::Relaxed)
        {
            to_console(format!("cannot write {}: {error}\n", self.path.display()).as_bytes());
        }
    }

    /// The file is opened anew each time, since another server may have set it aside.
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = open(&self.path)?;
        file.write_all(bytes)?;
        let is_full = || fs::metadata(&self.path).is_ok_and(|it| it.len() >= FILE_BYTES as u64);
        // Only one server may set a file aside, or the second would replace it with a new, short one.
        let has_lock = || !matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if !(bytes.ends_with(b"\n") && is_full() && has_lock() && is_full()) {
            return Ok(());
        }
        // Where it cannot be set aside, it starts again: the bound matters more than old lines.
        fs::rename(&self.path, self.path.with_extension("old.log"))
            .or_else(|_| File::create(&self.path).map(drop))
    }
}

fn open(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    // The log may be a pipe that nobody reads.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options.create(true).append(true).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_stays_bounded_and_keeps_the_latest_lines_of_all_who_share_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/racc.log");
        let files = [(); 2].map(|()| LogFile::new(path.clone()));
        let line = |number| format!("{number:9999}\n");
        for number in 0..500 {
            let log_file = &files[number % 2];
            log_file.note(line(number).as_bytes());
            log_file.write();
        }
        let kept =
            [path.with_extension("old.log"), path].map(|path| fs::read_to_string(path).unwrap());
        // 105 lines of 10,000 bytes pass 1 MiB.
        assert!(kept.concat() == (315..500).map(line).collect::<String>());
    }
}
