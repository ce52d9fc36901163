//! The text of each kind of old file, in our form. The plugin's own readers judge every line.

use std::collections::HashSet;

use racc_admin::other_bots::{commands, straighten, translate};
use racc_admin::{Admin, ChatLines, checked_name, quoted, split};

/// Both bots cut a longer name, as the engine would.
const LONGEST_NAME: usize = 31;

/// Theirs, ours, and what `%n` is there.
const SECTIONS: [(&str, &str, &str); 4] = [
    ("[bot_chat]", "[idle]", "{me}"),
    ("[bot_taunt]", "[kill]", "{them}"),
    ("[bot_whine]", "[death]", "{them}"),
    ("[bot_endgame]", "[end]", "{me}"),
];

pub struct Converted {
    pub text: String,
    /// How many lines were carried over.
    pub kept: usize,
    /// Why each of the others was not, by its number.
    pub notes: Vec<(usize, String)>,
}

impl Converted {
    fn new(what: &str) -> Converted {
        Converted {
            text: format!("// {what}, imported by `racc import`. See docs/admin/commands.md.\n\n"),
            kept: 0,
            notes: Vec::new(),
        }
    }

    fn push(&mut self, number: usize, old: &str, new: Result<String, String>) {
        match new {
            Ok(new) => {
                self.text += &format!("{new}\n");
                self.kept += 1;
            }
            Err(why) => {
                self.text += &format!("// Not imported: {old}\n");
                self.notes.push((number, why));
            }
        }
    }
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let all = (1..).zip(text.lines().map(str::trim));
    all.filter(|(_, line)| !line.is_empty())
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

pub fn settings(text: &str, is_main: bool) -> Converted {
    let (mut converted, mut trial) = (Converted::new("Settings"), Admin::default());
    let top = converted.text.len();
    for (number, line) in lines(text).filter(|(_, line)| !is_comment(line)) {
        converted.push(number, line, setting(line, &mut trial));
    }
    let has = |start: &str| converted.text.lines().any(|line| line.starts_with(start));
    let opening = match is_main {
        true if !has("set quota ") => {
            "// There was no max_bots, so no bots fill the server.\nset quota 0\n\n"
        }
        false if has("add ") => "// On this map, its own bots replace the others.\nkick all\n\n",
        _ => "",
    };
    converted.text.insert_str(top, opening);
    converted
}

fn setting(line: &str, trial: &mut Admin) -> Result<String, String> {
    // For those bots, `;` is a letter like any other.
    let words = split(&commands(&straighten(line)).join(";")).map_err(|it| it.to_string())?;
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let ours = translate(&words, &trial.settings).ok_or_else(|| {
        let verb = words.first().unwrap_or(&line);
        format!("{verb:?} is no bot's command, so it was the server's: move the line to server.cfg")
    })?;
    let spell = |word: &String| match word.split_once('=') {
        Some((key, value)) if key.bytes().all(|it| it.is_ascii_lowercase()) => {
            format!("{key}={}", quoted(value))
        }
        _ => quoted(word),
    };
    let ours = ours.map_err(|it| it.to_string())?;
    let ours = ours
        .iter()
        .map(|words| words.iter().map(spell).collect::<Vec<_>>().join(" "));
    let ours = ours.collect::<Vec<_>>().join("; ");
    match trial.configure(ours.as_bytes()).pop() {
        Some((_, refusal)) => Err(refusal.to_string()),
        None => Ok(ours),
    }
}

pub fn names(text: &str) -> Converted {
    let (mut converted, mut seen) = (Converted::new("Bots' names"), HashSet::new());
    for (number, line) in lines(text).filter(|(_, line)| !is_comment(line)) {
        let name = line.trim_matches('"').replace('\t', " ");
        let name = name[..name.floor_char_boundary(LONGEST_NAME)].trim();
        let new = match checked_name(name).and(split(&quoted(name))) {
            Ok(_) if seen.insert(name.to_ascii_lowercase()) => Ok(quoted(name)),
            Ok(_) => Err(format!("{name:?} is in the file already")),
            Err(refusal) => Err(refusal.to_string()),
        };
        converted.push(number, line, new);
    }
    converted
}

/// Whatever comes before the first section is a comment.
pub fn chat(text: &str) -> Converted {
    let (mut converted, mut section) = (Converted::new("What bots say"), None);
    for (number, line) in lines(text) {
        let lower = line.to_lowercase();
        if lower.starts_with("[bot_") && lower.ends_with(']') {
            section = Some(SECTIONS.iter().find(|it| it.0 == lower));
            match section.flatten() {
                Some((_, ours, _)) => converted.text += &format!("{ours}\n"),
                None => converted.push(
                    number,
                    line,
                    Err(format!("the section {line} has no equivalent")),
                ),
            }
        } else if let Some(known) = section {
            let new = known.ok_or("its section has no equivalent".into());
            converted.push(
                number,
                line,
                new.and_then(|&(_, ours, name)| phrase(line, ours, name)),
            );
        }
    }
    if converted.kept > 0 {
        converted.text += &format!("\n{}", ChatLines::built_in_answers());
    }
    converted
}

/// `!` keeps a line from being mistyped, and no line of ours is.
fn phrase(line: &str, section: &str, name: &str) -> Result<String, String> {
    let text = line.strip_prefix('!').unwrap_or(line).trim_start();
    let text = text
        .replace('{', "{{")
        .replace("%n", name)
        .replace("%r", "{anyone}");
    let text = match is_comment(&text) || text.starts_with(['[', '"']) || text.is_empty() {
        true => format!("\"{text}\""),
        false => text,
    };
    match ChatLines::read(&format!("{section}\n{text}")).1.pop() {
        Some((_, refusal)) => Err(refusal.to_string()),
        None => Ok(text),
    }
}
