//! `racc.cfg` and a map's file: console commands in a file.

use racc_base::text::decode;

use crate::commands::words::split;
use crate::files::text::{numbered, straighten};
use crate::{Admin, Complaints, Refusal, Reply, ServerFacts, SettingSource};

impl Admin {
    /// Runs a file as `racc.cfg`.
    pub fn configure(&mut self, file: &[u8]) -> Complaints {
        self.run_file(file, SettingSource::Main, &ServerFacts::default())
    }

    /// Runs every command that it can. `source` makes the source of a line from its number.
    pub(crate) fn run_file(
        &mut self,
        file: &[u8],
        source: fn(usize) -> SettingSource,
        facts: &ServerFacts,
    ) -> Complaints {
        let mut complaints = Vec::new();
        for (number, line) in numbered(&decode(file)) {
            let facts = ServerFacts {
                source: source(number),
                ..facts.clone()
            };
            for command in commands(&straighten(line)) {
                let refusal = self.run_line(command, &facts).err();
                complaints.extend(refusal.map(|refusal| (number, refusal)));
            }
        }
        complaints
    }

    pub(super) fn run_line(&mut self, command: &str, facts: &ServerFacts) -> Result<(), Refusal> {
        let words = split(command)?;
        let prefixed = (words.first()).is_some_and(|word| word.eq_ignore_ascii_case("racc"));
        match self.run_words(&words[usize::from(prefixed)..], facts)? {
            Reply::Live(usage, _) => Err(Refusal(format!(
                "{} needs a running map, so type it at the console",
                usage.name
            ))),
            _ => Ok(()),
        }
    }
}

/// Cuts a line at each `;`, as the console does, and drops a comment. Quoted text is left whole.
pub fn commands(line: &str) -> Vec<&str> {
    let (mut commands, mut start, mut end) = (Vec::new(), 0, line.len());
    let (mut quoted, mut between_words) = (false, true);
    for (at, letter) in line.char_indices() {
        quoted ^= letter == '"';
        if !quoted && between_words && (letter == '#' || line[at..].starts_with("//")) {
            end = at;
            break;
        }
        if !quoted && letter == ';' {
            commands.push(&line[start..at]);
            start = at + 1;
        }
        between_words = letter.is_whitespace() || letter == ';';
    }
    commands.push(&line[start..end]);
    commands
}
