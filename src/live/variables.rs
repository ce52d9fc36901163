//! The engine's and the game's variables, each looked up once a map.

#![forbid(unsafe_code)]

use std::cell::RefCell;
use std::ffi::CStr;

use racc_games::Variables;

use crate::engine::Cvar;

#[derive(Default)]
pub struct LiveVariables(RefCell<Vec<(&'static CStr, Option<Cvar>)>>);

impl LiveVariables {
    fn find(&self, name: &'static CStr) -> Option<Cvar> {
        let mut known = self.0.borrow_mut();
        match known.iter().find(|it| it.0 == name) {
            Some(&(_, cvar)) => cvar,
            None => known.push_mut((name, Cvar::find(name))).1,
        }
    }
}

impl Variables for LiveVariables {
    fn number(&self, name: &'static CStr) -> Option<f32> {
        self.find(name).map(Cvar::value)
    }

    fn is_one_of(&self, name: &'static CStr, words: &[&str]) -> bool {
        let is_listed = |text: &CStr| {
            let mut words = words.iter();
            words.any(|word| text.to_bytes().eq_ignore_ascii_case(word.as_bytes()))
        };
        self.find(name).is_some_and(|it| it.with_text(is_listed))
    }
}
