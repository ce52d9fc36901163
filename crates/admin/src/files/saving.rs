//! `racc save`: puts what was typed into `racc.cfg`, and leaves every other byte of it as it is.

use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use racc_base::limits::InputLimit;
use racc_base::storage::write_parts;
use racc_base::text::decode;

use super::config::commands;
use super::find_saved;
use super::text::straighten;
use crate::bots::entry::AddedBy;
use crate::commands::words::{quoted, split};
use crate::settings::Setting;
use crate::settings::layers::Layer;
use crate::{Admin, Refusal, ServerFacts, SettingSource};

/// The last command of a file that gives a setting its value.
struct Assignment {
    bytes: Range<usize>,
    /// What goes before a new value. `None` if the command does more than set it, and has to stay.
    verb: Option<String>,
}

impl Admin {
    /// Returns the reply.
    pub(crate) fn save(&mut self) -> Result<String, Refusal> {
        let home = (self.files.home.clone())
            .ok_or_else(|| Refusal("there is no folder to save in".into()))?;
        let path = find_saved(&home, "racc.cfg").unwrap_or_else(|| home.join("racc.cfg"));
        let typed = self.layers.of(Layer::Console);
        let typed: Vec<_> = typed
            .map(|(setting, word)| (setting, word.to_owned()))
            .collect();
        let shown = path.display();
        let mut reply = if typed.is_empty() {
            format!("no setting has been typed, so {shown} stays as it is")
        } else {
            let mut file =
                read(&path).map_err(|why| Refusal(format!("cannot read {shown}: {why}")))?;
            let lines: Vec<_> = (typed.iter())
                .map(|(setting, word)| assign(&mut file, *setting, word, &home))
                .collect();
            // A link stays a link.
            let target = fs::canonicalize(&path).unwrap_or(path.clone());
            write_parts(&target, InputLimit::SETTINGS, &[&file])
                .map_err(|why| Refusal(why.to_string()))?;
            for ((setting, word), line) in typed.iter().zip(lines) {
                self.put(*setting, word, SettingSource::Main(line))?;
            }
            let keys: Vec<_> = typed.iter().map(|it| it.0.key).collect();
            format!("saved {} in {shown}", keys.join(", "))
        };
        for (setting, _) in self.layers.of(Layer::Server) {
            if typed.iter().any(|it| it.0.key == setting.key) {
                reply += &format!(
                    "\nracc_{} in server.cfg will overrule it: change that too",
                    setting.key
                );
            }
        }
        if (self.bot_list.entries.iter()).any(|it| it.added_by == AddedBy::Console) {
            reply += "\nbots that were added by hand are not saved: give each an `add` line";
        }
        Ok(reply)
    }
}

/// A missing file is empty, and UTF-16 becomes UTF-8.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    match InputLimit::SETTINGS.read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Ok(file) if matches!(file[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
            Ok(decode(&file).replace('\n', "\r\n").into())
        }
        Ok(file) if text_end(&file).contains(&0) => Err(io::Error::other("it is not UTF-8 text")),
        outcome => outcome,
    }
}

/// Without what DOS tools leave at its end.
fn text_end(file: &[u8]) -> &[u8] {
    let end = file.iter().rposition(|byte| !b"\0\x1a".contains(byte));
    &file[..end.map_or(0, |last| last + 1)]
}

/// Changes the command that sets it, or else adds one. Returns the number of its line.
fn assign(file: &mut Vec<u8>, setting: Setting, word: &str, home: &Path) -> usize {
    let value = quoted(word);
    let (bytes, text) = match last_assignment(file, setting, home) {
        Some(Assignment {
            bytes,
            verb: Some(verb),
        }) => (bytes, format!("{verb} {value}")),
        _ => {
            let text = text_end(file);
            let end = match text.iter().position(|&byte| byte == b'\r') {
                Some(_) if text.contains(&b'\n') => "\r\n",
                Some(_) => "\r",
                None => "\n",
            };
            let start = if matches!(text.last(), None | Some(b'\n' | b'\r')) {
                ""
            } else {
                end
            };
            (
                text.len()..file.len(),
                format!("{start}set {} {value}{end}", setting.key),
            )
        }
    };
    let end = bytes.start + text.trim_end().len();
    file.splice(bytes, text.bytes());
    decode(&file[..end]).lines().count()
}

/// Each command is tried on settings of its own, to see what it sets.
fn last_assignment(file: &[u8], setting: Setting, home: &Path) -> Option<Assignment> {
    let facts = ServerFacts {
        source: SettingSource::Main(0),
        ..ServerFacts::default()
    };
    let lines = text_end(file).rsplit(|byte| b"\r\n".contains(byte));
    // A comment may be in any encoding, and no command that counts is in another.
    let texts = lines.filter_map(|line| Some(line.utf8_chunks().next()?.valid()));
    let all = texts.flat_map(|text| {
        commands(text.trim_start_matches('\u{feff}'))
            .into_iter()
            .rev()
    });
    let mut trial = Admin::default();
    trial.files.home = Some(home.into());
    all.map(str::trim)
        .filter(|it| !it.is_empty())
        .find_map(|command| {
            trial.forget(Layer::Main, None);
            trial.run_line(&straighten(command), &facts).ok()?;
            trial
                .layers
                .of(Layer::Main)
                .find(|it| it.0.key == setting.key)?;
            let words = split(&command.to_lowercase()).ok()?;
            let has = |word: &str| words.iter().any(|it| it == word);
            let start = command.as_ptr().addr() - file.as_ptr().addr();
            Some(Assignment {
                bytes: start..start + command.len(),
                // `skill` changes the bots that the file has added so far, which `set skill` does not.
                verb: (!has("kickall")).then(|| match has("skill") && !has("set") {
                    true => "skill".into(),
                    false => format!("set {}", setting.key),
                }),
            })
        })
}
