//! A TOML file of sections and values, read a line at a time, so that a bad line spoils no other.

use crate::commands::words::whole;
use crate::files::text::{check_letters, numbered, straighten};
use crate::{Complaints, Refusal};

/// `amend` takes a whole file of version 1. A line that it refuses is tried again in the spelling
/// that its writer must have meant.
pub fn amended<T: Clone>(
    built_in: T,
    text: &str,
    amend: impl Fn(T, &str) -> Result<T, String>,
) -> (T, Complaints) {
    let (mut table, mut complaints) = (built_in.clone(), Vec::new());
    // `None` within a section that was refused.
    let mut section = Some(String::new());
    for (number, line) in numbered(text) {
        let tidied = tidy(line);
        if let Err(refusal) = check_letters(&tidied) {
            complaints.push((number, refusal));
            continue;
        }
        if let Some(version) = tidied.strip_prefix("version = ") {
            if whole(version) != Some(1) {
                let refusal = "this RACC reads `version = 1` only, so the file is left out";
                return (built_in, vec![(number, Refusal(refusal.into()))]);
            }
            continue;
        }
        let opens = line.starts_with('[');
        let Some(head) = (if opens { Some("") } else { section.as_deref() }) else {
            continue;
        };
        let attempt = |line: &str| {
            let file = format!("version = 1\n{head}\n{line}");
            amend(table.clone(), &file)
        };
        // A heading is read again with each line under it, so only its short form is kept.
        let outcome = match opens {
            true => attempt(&tidied),
            false => attempt(line).or_else(|_| attempt(&tidied)),
        };
        if opens {
            section = outcome.is_ok().then_some(tidied);
        }
        match outcome {
            Ok(changed) => table = changed,
            Err(cause) => complaints.push((number, Refusal(cause))),
        }
    }
    (table, complaints)
}

fn tidy(line: &str) -> String {
    let line = straighten(line).to_lowercase().replace(['"', '\''], "");
    let line = ["#", "//", ";"].iter().fold(line.as_str(), |line, mark| {
        line.split_once(mark).map_or(line, |(before, _)| before)
    });
    if line.starts_with('[') {
        return line.split_whitespace().collect();
    }
    let (key, value) = (line.split_once(['=', ':']))
        .or(line.split_once(char::is_whitespace))
        .unwrap_or((line, ""));
    let value = match value.trim() {
        "true" | "on" | "yes" => "true".into(),
        "false" | "off" | "no" => "false".into(),
        // What is no number goes as text, so that the refusal can say what the key takes.
        other => (other.replace(',', ".").parse::<f64>().ok())
            .filter(|number| number.abs() < 1e15)
            .map_or(format!("{other:?}"), |number| number.to_string()),
    };
    format!("{} = {value}", key.trim())
}
