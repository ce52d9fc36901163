//! Whether a line of chat is meant for a bot: it names the bot, or greets everybody.

/// A shorter word of a name is too likely to come up by chance.
const DISTINCTIVE: usize = 5;
#[rustfmt::skip]
const GREETINGS: &[&str] = &[
    "hi", "hello", "hey", "heya", "hiya", "howdy", "yo", "sup", "greetings", "morning", "evening",
    "hola", "ola", "olá", "oi", "hallo", "moin", "salut", "bonjour", "ciao", "hej", "czesc", "cześć", "siema",
    "ahoj", "selam", "merhaba", "privet", "привет", "ку", "здарова", "你好",
];
/// What may stand round a greeting that is for everybody.
#[rustfmt::skip]
const EVERYBODY: &[&str] = &[
    "good", "there", "all", "everyone", "everybody", "guys", "folks", "people", "bots", "bot", "server", "team",
    "again", "to", "a", "todos", "tous", "tutti", "alle", "всем", "vsem",
];

/// A line in lower case, without its punctuation.
pub struct Words(Vec<String>);

impl Words {
    pub fn of(text: &str) -> Words {
        let words = text.split(|letter: char| !letter.is_alphanumeric());
        Words(
            words
                .filter(|it| !it.is_empty())
                .map(str::to_lowercase)
                .collect(),
        )
    }

    /// Whether it holds a whole name, which counts for 2, or the name's longest word, which counts for 1.
    pub fn mentions(&self, name: &str) -> u8 {
        let name = Words::of(name).0;
        let longest = name.iter().max_by_key(|word| word.chars().count());
        if !name.is_empty() && self.0.windows(name.len()).any(|words| words == name) {
            return 2;
        }
        longest
            .is_some_and(|it| it.chars().count() >= DISTINCTIVE && self.0.contains(it))
            .into()
    }

    pub fn has_greeting(&self) -> bool {
        self.0.iter().any(|word| GREETINGS.contains(&word.as_str()))
    }

    /// `hi all` does, and `hi Bob` and `hey, stop that` do not.
    pub fn greets_everybody(&self) -> bool {
        let fits = |word: &String| GREETINGS.iter().chain(EVERYBODY).any(|it| it == word);
        self.has_greeting() && self.0.iter().all(fits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_whole_or_by_its_longest_word_and_never_within_a_word() {
        for (line, name, weight) in [
            ("nice one, OLD bandit!", "Old Bandit", 2),
            ("bandit?", "[X] Old Bandit", 1),
            ("so old", "Old Bandit", 0),
            ("canada", "Ada", 0),
            ("ЁЖ, где ты", "Ёж", 2),
            ("anything", ":)", 0),
        ] {
            assert_eq!(Words::of(line).mentions(name), weight, "{line}");
        }
    }

    #[test]
    fn only_a_line_that_is_nothing_but_a_greeting_greets_everybody() {
        for line in ["Hi!", "hello, everyone :)", "good evening", "всем привет"] {
            assert!(Words::of(line).greets_everybody(), "{line}");
        }
        for line in ["hi Bob", "hey, stop that", "high", "good", ""] {
            assert!(!Words::of(line).greets_everybody(), "{line}");
        }
    }
}
