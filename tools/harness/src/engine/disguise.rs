//! Shows the plugin values in an entity that the game itself would not survive.

use std::cell::{Cell, RefCell};

use racc_ffi::entvars_t;

use super::FakeEngine;

type Change = Box<dyn Fn(&mut entvars_t)>;

#[derive(Default)]
pub struct Disguise {
    /// With the entity's index.
    pub wanted: RefCell<Option<(usize, Change)>>,
    /// While it is worn. Boxed, since every move takes it out to look.
    truth: Cell<Option<(usize, Box<entvars_t>)>>,
}

impl FakeEngine {
    pub(super) fn put_disguise_on(&self) {
        if let Some((index, change)) = &*self.disguise.wanted.borrow() {
            self.edicts.get(*index).edit(|vars| {
                self.disguise.truth.set(Some((*index, Box::new(*vars))));
                change(vars);
            });
        }
    }

    /// The game is about to run. What a plugin may write to a player is kept.
    pub fn take_disguise_off(&self) {
        if let Some((index, truth)) = self.disguise.truth.take() {
            self.edicts.get(index).edit(|vars| {
                *vars = entvars_t {
                    flags: vars.flags,
                    fixangle: vars.fixangle,
                    ..*truth
                }
            });
        }
    }
}
