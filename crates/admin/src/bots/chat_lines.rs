//! `chat.txt`: what bots may say at each kind of moment.

use crate::commands::words::{Choices, bad_value, suggestion};
use crate::files::text::{check_letters, numbered};
use crate::{Complaints, Refusal};

const BUILT_IN: &str = include_str!("../../../../examples/chat.txt");
/// What is left of a chat line after a short name.
const LONGEST_PHRASE: usize = 110;
const BLANKS: [&str; 4] = ["me", "them", "anyone", "map"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChatOccasion {
    Idle,
    Hello,
    Kill,
    Revenge,
    Spree,
    Sorry,
    Death,
    Accident,
    End,
    Win,
    Named,
    Greeted,
}

const SECTIONS: Choices<ChatOccasion> = Choices(&[
    ("idle", ChatOccasion::Idle),
    ("hello", ChatOccasion::Hello),
    ("kill", ChatOccasion::Kill),
    ("revenge", ChatOccasion::Revenge),
    ("spree", ChatOccasion::Spree),
    ("sorry", ChatOccasion::Sorry),
    ("death", ChatOccasion::Death),
    ("accident", ChatOccasion::Accident),
    ("end", ChatOccasion::End),
    ("win", ChatOccasion::Win),
    ("named", ChatOccasion::Named),
    ("greeted", ChatOccasion::Greeted),
]);

impl ChatOccasion {
    pub const COUNT: usize = SECTIONS.0.len();

    /// The moment whose lines will do where this one has none.
    fn plainer(self) -> ChatOccasion {
        match self {
            ChatOccasion::Revenge | ChatOccasion::Spree => ChatOccasion::Kill,
            ChatOccasion::Win => ChatOccasion::End,
            ChatOccasion::Greeted => ChatOccasion::Hello,
            other => other,
        }
    }

    fn has_other_party(self) -> bool {
        !matches!(
            self.plainer(),
            ChatOccasion::Idle | ChatOccasion::Accident | ChatOccasion::End
        )
    }
}

/// In the order of the blanks' names: the speaker, the other party, any other player, the map.
pub type Blanks<'a> = [&'a str; BLANKS.len()];

#[derive(Debug, PartialEq, Eq)]
pub struct ChatLines([Vec<String>; ChatOccasion::COUNT]);

impl Default for ChatLines {
    fn default() -> ChatLines {
        ChatLines::read(BUILT_IN).0
    }
}

impl ChatLines {
    pub fn read(text: &str) -> (ChatLines, Complaints) {
        let (mut chat_lines, mut complaints) = (ChatLines(Default::default()), Vec::new());
        // The error says whether it has been mentioned.
        let mut section = Err(false);
        for (number, line) in numbered(text) {
            let outcome = match (heading(line), section) {
                (Some(name), _) => {
                    let occasion = SECTIONS.parse(name);
                    section = occasion.as_ref().copied().map_err(|_| true);
                    (occasion.map(drop)).map_err(|expected| bad_value("a section", name, &expected))
                }
                (None, Ok(occasion)) => {
                    checked(line, occasion).map(|line| chat_lines.0[occasion as usize].push(line))
                }
                (None, Err(true)) => Ok(()),
                (None, Err(false)) => Err(Refusal("it is in no section, such as [idle]".into())),
            };
            complaints.extend(outcome.err().map(|refusal| (number, refusal)));
        }
        (chat_lines, complaints)
    }

    /// The sections of the built-in file that answer people, which no other bot's file has.
    pub fn built_in_answers() -> &'static str {
        let start = BUILT_IN.find("// A person has named");
        start.map_or("", |start| &BUILT_IN[start..])
    }

    /// Successive turns go through all the lines before one comes again.
    pub fn line(&self, occasion: ChatOccasion, turn: usize, blanks: Blanks) -> Option<String> {
        let choices = [occasion, occasion.plainer()].map(|it| &self.0[it as usize]);
        let lines = choices.into_iter().find(|lines| !lines.is_empty())?;
        let filled = parts(&lines[turn % lines.len()]).map(|part| match part {
            Ok(text) => text,
            Err(blank) => index_of(blank).map_or("", |index| blanks[index]),
        });
        Some(filled.collect())
    }
}

/// The word of a line such as `[kill]`, which a comment may follow.
fn heading(line: &str) -> Option<&str> {
    let (name, rest) = line.strip_prefix('[')?.split_once(']')?;
    numbered(rest).next().is_none().then_some(name.trim())
}

fn index_of(blank: &str) -> Option<usize> {
    BLANKS.iter().position(|it| it.eq_ignore_ascii_case(blank))
}

/// Text, and as errors the words in braces. `{{` is a brace, and so is one that opens no word.
fn parts(mut line: &str) -> impl Iterator<Item = Result<&str, &str>> {
    std::iter::from_fn(move || {
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_alphabetic());
        let blank = line.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let part;
        (part, line) = match (blank, line.find('{')) {
            _ if line.is_empty() => return None,
            (Some((word, rest)), _) if is_word(word) => (Err(word), rest),
            (_, Some(0)) => (Ok("{"), line.strip_prefix("{{").unwrap_or(&line[1..])),
            (_, Some(brace)) => (Ok(&line[..brace]), &line[brace..]),
            (_, None) => (Ok(line), ""),
        };
        Some(part)
    })
}

/// Quotes round a whole line are dropped, which lets it begin with `#`, `//` or `[`.
fn checked(line: &str, occasion: ChatOccasion) -> Result<String, Refusal> {
    check_letters(line)?;
    let inner = line
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let line = inner.unwrap_or(line).replace('\t', " ");
    if !(1..=LONGEST_PHRASE).contains(&line.len()) {
        return Err(Refusal(format!(
            "a line of chat takes 1 to {LONGEST_PHRASE} bytes"
        )));
    }
    for blank in parts(&line).filter_map(Result::err) {
        if index_of(blank).is_none() {
            return Err(Refusal(format!(
                "there is no blank {{{blank}}}{}: there are {{{}}}, and {{{{ is a brace",
                suggestion(blank, BLANKS),
                BLANKS.join("}, {")
            )));
        }
        if blank.eq_ignore_ascii_case("them") && !occasion.has_other_party() {
            let section = SECTIONS.name(occasion);
            return Err(Refusal(format!(
                "[{section}] has no {{them}}: try {{anyone}}"
            )));
        }
    }
    Ok(line)
}
