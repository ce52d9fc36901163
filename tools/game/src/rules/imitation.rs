//! `fake_imitate bhl` or `ag` makes the game behave as another does, where that has tripped bots up.

use crate::border::Global;
use crate::border::cvar::GameCvar;
use crate::prelude::*;
use crate::settings;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Imitated {
    Nothing,
    /// It claims teams in a free-for-all, and has a rule under which falls do no harm.
    Bugfixed,
    /// Only attack and use bring a dead player back.
    AdrenalineGamer,
}

static IMITATED: Global<Cell<Imitated>> = Global::new(Cell::new(Imitated::Nothing));
/// Variables that only the one game has.
static SCOPE_DAMAGE: GameCvar = GameCvar::new(c"mp_dmg_xbow_scope", c"120");
static BOLT_DAMAGE: GameCvar = GameCvar::new(c"sv_ag_dmg_crossbow", c"20");

pub fn imitated() -> Imitated {
    IMITATED.get()
}

pub(super) fn start_map() {
    IMITATED.set(match settings::IMITATE.text().as_str() {
        "bhl" => {
            SCOPE_DAMAGE.register();
            Imitated::Bugfixed
        }
        "ag" => {
            BOLT_DAMAGE.register();
            Imitated::AdrenalineGamer
        }
        _ => Imitated::Nothing,
    });
}
