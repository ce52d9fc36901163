//! The orders that a human can give his teammates by team chat.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HumanOrder<'a> {
    Follow,
    Hold,
    /// To where he is.
    Come,
    /// The base, or where there is none the place where he is.
    Defend,
    GetFlag,
    /// To a named place, or with no name the way that he is facing.
    Go(&'a str),
    Roam,
}

impl HumanOrder<'_> {
    /// A line is an order only if it holds nothing else, so that talk is not taken for one. It is
    /// for every bot unless it begins or ends with a name.
    pub fn read<'a>(line: &'a str, own_name: &str) -> Option<HumanOrder<'a>> {
        let trim = |text: &'a str| {
            text.trim_matches(|letter: char| letter.is_whitespace() || ",.:!".contains(letter))
        };
        let without = |text: &'a str, word: &str| {
            let is_word = |part: &str, rest: &str| {
                part.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphanumeric)
            };
            text.split_at_checked(word.len())
                .filter(|&(part, rest)| is_word(part, rest))
                .map(|(_, rest)| trim(rest))
        };
        let line = trim(line);
        let named_last = line
            .split_at_checked(line.len().saturating_sub(own_name.len()))
            .filter(|(rest, name)| {
                name.eq_ignore_ascii_case(own_name) && rest.ends_with([' ', ','])
            });
        let addressed = [own_name, "all", "bots"]
            .into_iter()
            .find_map(|name| without(line, name))
            .or(named_last.map(|(rest, _)| trim(rest)));
        let mut readings = addressed.into_iter().chain([line]);
        readings.find_map(|words| {
            let is = |phrases: &[&str]| {
                phrases
                    .iter()
                    .any(|phrase| words.eq_ignore_ascii_case(phrase))
            };
            match () {
                () if is(&["follow", "follow me", "cover me"]) => Some(HumanOrder::Follow),
                () if is(&["hold", "hold here", "hold position", "stay", "stay here"]) => {
                    Some(HumanOrder::Hold)
                }
                () if is(&["come", "come here", "come to me"]) => Some(HumanOrder::Come),
                () if is(&[
                    "defend",
                    "def",
                    "defend the flag",
                    "defend the base",
                    "defend base",
                ]) =>
                {
                    Some(HumanOrder::Defend)
                }
                () if is(&["get the flag", "get flag", "take the flag", "attack"]) => {
                    Some(HumanOrder::GetFlag)
                }
                () if is(&["roam", "free"]) => Some(HumanOrder::Roam),
                () if is(&["go", "go there", "go go go"]) => Some(HumanOrder::Go("")),
                () => ["go to the", "go to", "come to the", "come to"]
                    .into_iter()
                    .find_map(|start| without(words, start))
                    .filter(|place| !place.is_empty())
                    .map(HumanOrder::Go),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_is_for_everyone_or_for_the_one_that_it_names() {
        for (line, order) in [
            ("follow", Some(HumanOrder::Follow)),
            ("Follow me!", Some(HumanOrder::Follow)),
            ("ada lee, hold here", Some(HumanOrder::Hold)),
            ("roam, Ada Lee", Some(HumanOrder::Roam)),
            ("all go", Some(HumanOrder::Go(""))),
            ("go to the Pump Hall.", Some(HumanOrder::Go("Pump Hall"))),
            ("come here!", Some(HumanOrder::Come)),
            ("come to the lj", Some(HumanOrder::Go("lj"))),
            ("Ada Lee: defend", Some(HumanOrder::Defend)),
            ("bots, get the flag", Some(HumanOrder::GetFlag)),
            ("come on", None),
            ("Bob follow", None),
            ("Ada Leeroy follow", None),
            ("hold on a second", None),
            ("i have to go", None),
            ("go to", None),
            ("é", None),
        ] {
            assert_eq!(HumanOrder::read(line, "Ada Lee"), order, "{line}");
        }
    }
}
