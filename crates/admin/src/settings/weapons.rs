//! The words of the setting `weapons`.

use racc_games::weapons::file::built_in_names;
use racc_games::{ItemKind, ItemName, WeaponLimit};

use crate::commands::words::suggestion;

/// `shotgun,crowbar`, `all`, or `all,-egon`. The error says what the setting takes.
pub fn parse(list: &str) -> Result<WeaponLimit, String> {
    const FORMS: &str = "`all`, a list such as shotgun,crowbar, or one such as all,-egon";
    let items = list.split([',', ';']).map(str::trim);
    // A space parts two names, unless it is within one such as `gluon gun`.
    let words = items.flat_map(|item| match named(item.trim_start_matches('-')) {
        Some(_) => vec![item],
        None => item.split_whitespace().collect(),
    });
    let mut words = words.peekable();
    let is_all = words.next_if(|it| it.eq_ignore_ascii_case("all")).is_some();
    let mut limit = match is_all || words.peek().is_some_and(|it| it.starts_with('-')) {
        true => WeaponLimit::default(),
        false => WeaponLimit::Only(Vec::new()),
    };
    for word in words {
        let bare = word.trim_start_matches('-');
        let name = named(bare).ok_or_else(|| {
            format!(
                "{FORMS}. There is no weapon {bare:?}{}; a mod's own goes by its class, as weapon_NAME",
                suggestion(bare, built_in_names())
            )
        })?;
        limit.set(name, bare == word);
    }
    match limit {
        WeaponLimit::Only(names) if names.is_empty() => Err(FORMS.into()),
        limit => Ok(limit),
    }
}

/// By what players call it, or by its class.
pub fn named(word: &str) -> Option<ItemName> {
    let of_class = |class: &str| match ItemKind::of(class)? {
        ItemKind::Weapon(name) => Some(name),
        _ => None,
    };
    let built_in = |word: &str| {
        let names = built_in_names().flat_map(ItemName::from);
        names
            .into_iter()
            .find(|&name| ItemKind::Weapon(name).is_called(word))
    };
    let is_class = word
        .bytes()
        .all(|it| it.is_ascii_alphanumeric() || it == b'_');
    built_in(word).or_else(|| {
        let name = of_class(&word.to_ascii_lowercase()).filter(|it| is_class && !it.is_empty())?;
        built_in(&name).or(Some(name))
    })
}
