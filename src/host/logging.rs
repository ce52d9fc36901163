//! The log: the console, and a file of bounded size.
//!
//! Any thread may log, but only the main one may print, so lines for the console wait for [`flush`].

#![forbid(unsafe_code)]

use std::fs::{self, File};
use std::io::{self, LineWriter, Write};
use std::mem;
use std::path::{Path, PathBuf};

use log::LevelFilter;
use parking_lot::Mutex;
use simplelog::{CombinedLogger, ConfigBuilder, WriteLogger};

use super::engine;

/// The file is set aside at this size, in place of the one that was set aside before.
const FILE_BYTES: u64 = 1 << 20;
/// What one frame may print. The file gets the rest.
const CONSOLE_BYTES: usize = 16 << 10;

static CONSOLE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static FILE: Mutex<Option<LogFile>> = Mutex::new(None);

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

pub fn configure(level: LevelFilter, path: Option<PathBuf>) {
    log::set_max_level(level);
    let mut file = FILE.lock();
    if file.as_ref().map(|file| &file.path) != path.as_ref() {
        *file = path.map(|path| LogFile {
            path,
            open: None,
            complained: false,
        });
    }
}

pub fn flush() {
    let text = mem::take(&mut *CONSOLE.lock());
    engine::print(&String::from_utf8_lossy(&text));
}

pub fn stop() {
    flush();
    configure(LevelFilter::Off, None);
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
    let mut console = CONSOLE.lock();
    let room = CONSOLE_BYTES - console.len();
    console.extend(bytes.iter().take(room));
}

fn to_file(bytes: &[u8]) {
    if let Some(file) = &mut *FILE.lock()
        && let Err(error) = file.append(bytes)
        && !mem::replace(&mut file.complained, true)
    {
        to_console(format!("cannot write {}: {error}\n", file.path.display()).as_bytes());
    }
}

struct LogFile {
    path: PathBuf,
    open: Option<File>,
    complained: bool,
}

impl LogFile {
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.open.take().map_or_else(|| open(&self.path), Ok)?;
        file.write_all(bytes)?;
        if !bytes.ends_with(b"\n") || file.metadata()?.len() < FILE_BYTES {
            self.open = Some(file);
            return Ok(());
        }
        drop(file);
        // Where it cannot be set aside, it starts again: the bound matters more than old lines.
        fs::rename(&self.path, self.path.with_extension("old.log"))
            .or_else(|_| File::create(&self.path).map(drop))
    }
}

fn open(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().create(true).append(true).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_stays_bounded_and_keeps_the_latest_lines() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/racc.log");
        let mut file = LogFile {
            path: path.clone(),
            open: None,
            complained: false,
        };
        let line = |number| format!("{number:9999}\n");
        (0..500).for_each(|number| file.append(line(number).as_bytes()).unwrap());
        let kept =
            [path.with_extension("old.log"), path].map(|path| fs::read_to_string(path).unwrap());
        // 105 lines of 10,000 bytes pass 1 MiB.
        assert!(kept.concat() == (315..500).map(line).collect::<String>());
    }
}
