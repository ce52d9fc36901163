//! The menus that are open on players' screens.

#![forbid(unsafe_code)]

use racc_admin::{Admin, CommandOutcome, MenuPage, PlayerCounts, Reply};
use racc_games::Slot;

use crate::console::LiveCommand;
use crate::edict::Edict;
use crate::outbox::{MENU_SECONDS, OutputPlace};
use crate::{engine, inbox, outbox, slots};

struct Open {
    slot: Slot,
    user_id: Option<i32>,
    page: MenuPage,
    /// After that, a key is for another plugin's menu.
    until: f64,
}

/// Seconds after which a host who has joined can be expected to read the screen.
const SETTLING_IN: f64 = 5.0;

#[derive(Default)]
pub struct Menus {
    open: Vec<Open>,
    host_since: Option<f64>,
    has_invited: bool,
}

fn user_id(slot: Slot) -> Option<i32> {
    slots::human(slot).and_then(Edict::user_id)
}

impl Menus {
    /// Tells a listen server's host of the menu, on the first map.
    pub fn invite(&mut self, admin: &Admin, now: f64) {
        if admin.maps == 1
            && !self.has_invited
            && let Some(host) = slots::host()
            && now > *self.host_since.get_or_insert(now) + SETTLING_IN
        {
            self.has_invited = true;
            outbox::tell(
                host,
                OutputPlace::Chat,
                "To manage the bots, type `racc menu` in the console.",
            );
        }
    }

    pub fn open(&mut self, slot: Slot, page: MenuPage, admin: &Admin, census: &PlayerCounts) {
        self.close(slot);
        let (text, keys) = page.show(admin, census);
        outbox::tell(slot, OutputPlace::Menu(keys), &text);
        self.open.push(Open {
            slot,
            user_id: user_id(slot),
            page,
            until: engine::time() + f64::from(MENU_SECONDS),
        });
    }

    /// Returns the page that the player had before him.
    pub fn close(&mut self, slot: Slot) -> Option<MenuPage> {
        let open = self.open.extract_if(.., |open| open.slot == slot).last()?;
        let is_replaced = inbox::lock().other_menus & 1 << slot.index() != 0;
        (!is_replaced && open.user_id == user_id(slot) && engine::time() < open.until)
            .then_some(open.page)
    }
}

/// `racc menu`.
pub fn command(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    words.is_empty().then(|| {
        let (slot, play) = (live.player()?, &mut *live.play);
        play.menus
            .open(slot, MenuPage::Main, live.admin, play.bots.census());
        Ok(Reply::Say(
            "the menu is on the screen: close the console, and press a number".into(),
        ))
    })
}
