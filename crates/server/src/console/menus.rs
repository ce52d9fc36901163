//! The menus that are open on players' screens.

use racc_admin::{Admin, MenuPage, PlayerCounts};
use racc_games::Slot;

use super::outbox::{MENU_SECONDS, Outbox, OutputPlace};
use crate::engine::Engine;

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

impl Menus {
    /// Tells a listen server's host of the menu, on the first map.
    pub fn invite(&mut self, engine: &dyn Engine, outbox: &mut Outbox, admin: &Admin, now: f64) {
        if admin.maps == 1
            && !self.has_invited
            && let Some(host) = engine.host()
            && now > *self.host_since.get_or_insert(now) + SETTLING_IN
        {
            self.has_invited = true;
            outbox.tell(
                engine,
                host,
                OutputPlace::Chat,
                "To manage the bots, type `racc menu` in the console.",
            );
        }
    }

    pub fn open(
        &mut self,
        engine: &dyn Engine,
        outbox: &mut Outbox,
        slot: Slot,
        page: MenuPage,
        admin: &Admin,
        counts: &PlayerCounts,
    ) {
        self.close(engine, slot);
        let (text, keys) = page.show(admin, counts);
        outbox.tell(engine, slot, OutputPlace::Menu(keys), &text);
        self.open.push(Open {
            slot,
            user_id: engine.human_id(slot),
            page,
            until: engine.time() + f64::from(MENU_SECONDS),
        });
    }

    /// Returns the page that the player had before him.
    pub fn close(&mut self, engine: &dyn Engine, slot: Slot) -> Option<MenuPage> {
        let open = self.open.extract_if(.., |open| open.slot == slot).last()?;
        let is_replaced = engine.inbox().other_menus & 1 << slot.index() != 0;
        (!is_replaced && open.user_id == engine.human_id(slot) && engine.time() < open.until)
            .then_some(open.page)
    }
}
