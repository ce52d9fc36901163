//! Which weapons an admin lets the bots use.

use std::fmt;

use super::file::built_in_names;
use crate::ItemName;

/// The names are classes without `weapon_`, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WeaponLimit {
    AllBut(Vec<ItemName>),
    Only(Vec<ItemName>),
}

impl Default for WeaponLimit {
    fn default() -> WeaponLimit {
        WeaponLimit::AllBut(Vec::new())
    }
}

impl WeaponLimit {
    pub fn allows(&self, name: &str) -> bool {
        let (WeaponLimit::AllBut(names) | WeaponLimit::Only(names)) = self;
        names.iter().any(|it| it.eq_ignore_ascii_case(name)) == matches!(self, WeaponLimit::Only(_))
    }

    pub fn set(&mut self, name: ItemName, is_allowed: bool) {
        let is_listed = is_allowed == matches!(self, WeaponLimit::Only(_));
        let (WeaponLimit::AllBut(names) | WeaponLimit::Only(names)) = self;
        names.retain(|it| *it != name);
        names.extend(is_listed.then_some(name));
        names.sort();
    }
}

/// As the setting takes it.
impl fmt::Display for WeaponLimit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = |name: &ItemName| match built_in_names().any(|it| it == name.as_str()) {
            true => name.to_string(),
            false => format!("weapon_{name}"),
        };
        let words: Vec<_> = match self {
            WeaponLimit::Only(names) => names.iter().map(word).collect(),
            WeaponLimit::AllBut(names) => (["all".into()].into_iter())
                .chain(names.iter().map(|name| format!("-{}", word(name))))
                .collect(),
        };
        out.write_str(&words.join(","))
    }
}
