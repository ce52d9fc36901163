//! One of a server's text files, edited a line at a time with every other byte left as it is.

use anyhow::{Result, ensure};
use racc_admin::server_files::liblist::LiblistEntry;
use racc_admin::server_files::{BACKUP_ENDING, liblist};

use super::Target;
use super::game::GameFolder;

#[derive(Clone, PartialEq, Eq)]
pub struct PluginList {
    /// From the game's folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl PluginList {
    /// A missing file reads as empty.
    pub fn read(game: &GameFolder, name: &str) -> Result<PluginList> {
        Ok(PluginList {
            name: name.into(),
            bytes: game.read(name)?.unwrap_or_default(),
        })
    }

    /// Refuses what a server would not read as lines.
    pub fn check(&self, game: &GameFolder) -> Result<()> {
        let path = game.path(&self.name);
        ensure!(
            !self
                .bytes
                .iter()
                .rev()
                .skip_while(|&&byte| byte == 0)
                .any(|&byte| byte == 0),
            "{}: it is UTF-16 or not text, and the server cannot read it. Save it as ANSI or UTF-8",
            path.display()
        );
        let mut lines = self.bytes.split_inclusive(|&byte| byte == b'\n');
        ensure!(
            !self.bytes.ends_with(b"\r")
                && lines.all(|line| !line.trim_ascii_end().contains(&b'\r')),
            "{}: a line ends with CR alone, which the server does not take for a line end. Save it \
             with LF or CRLF",
            path.display()
        );
        Ok(())
    }

    pub fn backup_name(&self) -> String {
        // The proxy looks for these in lower case.
        let usual = liblist::NAMES
            .iter()
            .find(|name| name.eq_ignore_ascii_case(&self.name));
        format!("{}{BACKUP_ENDING}", usual.unwrap_or(&self.name.as_str()))
    }

    /// The lines that are not comments.
    pub fn entries(&self) -> Vec<LiblistEntry> {
        let mut entries = liblist::entries(&self.bytes);
        entries.retain(|entry| !entry.is_comment);
        entries
    }

    /// The lines that name a game library for a platform.
    pub fn games(&self, target: Target) -> Vec<LiblistEntry> {
        let mut entries = self.entries();
        entries.retain(|entry| entry.key == liblist::key(target.platform()));
        entries
    }

    /// As in a message.
    pub fn place(&self, entry: &LiblistEntry) -> String {
        format!("{}:{}", self.name, entry.number)
    }

    pub fn set_value(&mut self, entry: &LiblistEntry, value: &[u8]) {
        self.bytes
            .splice(entry.value_at.clone(), value.iter().copied());
    }

    /// A file that does not end with a line end stays so, which lets `remove` undo this exactly.
    pub fn append(&mut self, line: &str, target: Target) {
        let end = match self.bytes.iter().rposition(|&byte| byte == b'\n') {
            Some(at) if self.bytes[..at].ends_with(b"\r") => "\r\n",
            None if !target.platform().is_linux() => "\r\n",
            _ => "\n",
        };
        let parts = match self.bytes.last() {
            None | Some(b'\n') => [line, end],
            Some(_) => [end, line],
        };
        self.bytes.extend(parts.concat().bytes());
    }

    pub fn remove(&mut self, entry: &LiblistEntry) {
        // A byte order mark goes with its line, or Metamod would skip the next.
        let start = if entry.number == 1 {
            0
        } else {
            entry.line.start
        };
        let (before, after) = (&self.bytes[..start], &self.bytes[entry.line.end..]);
        let (before, after) = match after.iter().position(|&byte| byte == b'\n') {
            Some(end) => (before, &after[end + 1..]),
            None => {
                let ends = [&b"\r\n"[..], b"\n"];
                let cut = ends.iter().find_map(|end| before.strip_suffix(*end));
                (cut.unwrap_or(before), after)
            }
        };
        self.bytes = [before, after].concat();
    }
}
