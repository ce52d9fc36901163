//! The games whose classes, rounds or objectives our bots know nothing of.

/// Each game's name, and its folders.
const UNSUPPORTED: [(&str, &[&str]); 9] = [
    ("Counter-Strike", &["cstrike", "cstrike_beta"]),
    ("Condition Zero", &["czero", "czeror"]),
    ("Team Fortress", &["tfc"]),
    ("Day of Defeat", &["dod"]),
    ("Natural Selection", &["ns", "nsp"]),
    ("Firearms", &["firearms"]),
    ("Front Line Force", &["frontline"]),
    ("Global Warfare", &["gw"]),
    ("The Battle Grounds", &["bg"]),
];

/// The name of a class-based or round-based game, known by its folder's name or by its title, which
/// is `game` in `liblist.gam`.
pub fn unsupported_game(folder: &str, title: &str) -> Option<&'static str> {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|it: char| !it.is_alphabetic(), "")
    };
    let found = UNSUPPORTED.iter().find(|(name, folders)| {
        folders
            .iter()
            .any(|known| known.eq_ignore_ascii_case(folder))
            || letters(title).starts_with(&letters(name))
    });
    found.map(|(name, _)| *name)
}
