//! The parts of the mind that can be switched off, to measure what each adds.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Faculties {
    /// Without it a bot only roams, picks up and shoots what it sees, whatever else is on.
    pub mind: bool,
    pub anticipation: bool,
    pub timing: bool,
    pub cover: bool,
    pub hearing: bool,
    pub squad: bool,
}

impl Default for Faculties {
    fn default() -> Faculties {
        Faculties {
            mind: true,
            anticipation: true,
            timing: true,
            cover: true,
            hearing: true,
            squad: true,
        }
    }
}

impl Faculties {
    /// Each key, with what it is about.
    /// What holds while a switch is off follows a `|`.
    pub const NAMES: [(&str, &str); 6] = [
        (
            "mind",
            "full, or bare: only roam, pick up and shoot what is seen",
        ),
        (
            "anticipation",
            "bots predict where an enemy goes and appears|bots predict nothing of an enemy",
        ),
        (
            "timing",
            "bots keep track of when pickups come back|bots do not time pickups",
        ),
        (
            "cover",
            "bots take cover, and keep out of a threat's sight|bots take no cover",
        ),
        ("hearing", "bots heed sounds|bots heed no sounds"),
        (
            "squad",
            "teammates talk and act together|teammates each play alone",
        ),
    ];

    /// A key's switch, with its words for off and on.
    fn switch(&mut self, key: &str) -> Option<(&mut bool, [&'static str; 2])> {
        let switch = match key.to_ascii_lowercase().as_str() {
            "mind" => return Some((&mut self.mind, ["bare", "full"])),
            "anticipation" => &mut self.anticipation,
            "timing" => &mut self.timing,
            "cover" => &mut self.cover,
            "hearing" => &mut self.hearing,
            "squad" => &mut self.squad,
            _ => return None,
        };
        Some((switch, ["off", "on"]))
    }

    /// `None` for a key that is not one of [`Faculties::NAMES`].
    pub fn show(mut self, key: &str) -> Option<&'static str> {
        self.switch(key).map(|(on, words)| words[usize::from(*on)])
    }

    /// The error says what the key takes.
    pub fn set(&mut self, key: &str, word: &str) -> Result<(), String> {
        let (switch, [off, on]) = self.switch(key).ok_or("nothing")?;
        *switch = match word.to_ascii_lowercase().as_str() {
            word if word == on || word == "on" => true,
            word if word == off || word == "off" => false,
            _ => return Err(format!("{on} or {off}")),
        };
        Ok(())
    }

    /// What is left to a player who has no tactics.
    pub fn naive(self) -> Faculties {
        Faculties {
            anticipation: false,
            timing: false,
            cover: false,
            ..self
        }
    }

    /// What is left of the rest when the mind is bare. It keeps its ears.
    pub fn in_effect(self) -> Faculties {
        if self.mind {
            return self;
        }
        Faculties {
            squad: false,
            ..self.naive()
        }
    }
}
