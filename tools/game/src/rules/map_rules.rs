//! Entities through which a map changes the rules: kit at spawn, disarming, points and the end.

use super::{last_standing, round, score, teams};
use crate::keys;
use crate::player::Player;
use crate::prelude::*;

export_classes! {
    game_player_equip => Kit::default(),
    player_weaponstrip => Disarmer,
    game_score => Award { points: Cell::new(0.0) },
    game_end => Ending,
}

/// Hands a player who has just spawned the map's kits, or the usual one if it has none.
pub fn equip(player: &Player) {
    const ONLY_WHEN_FIRED: i32 = 1;
    if last_standing::is_on() {
        return last_standing::equip(player);
    }
    let kits: Vec<_> = LiveEntity::<Kit>::every().collect();
    if kits.is_empty() {
        player.give("weapon_crowbar");
        player.give("weapon_9mmhandgun");
        player.add_ammo(crate::weapons::Ammo::Bullets, 68);
    }
    for kit in kits {
        if !kit.ent.has_spawnflag(ONLY_WHEN_FIRED) && kit.ent.is_unlocked_for(Some(player.ent)) {
            kit.hand_to(player);
        }
    }
}

/// Each of its keys is a class, and the value a count.
#[derive(Default)]
struct Kit {
    items: RefCell<Vec<(String, i32)>>,
}

impl Kit {
    fn hand_to(&self, player: &Player) {
        for (class, count) in self.items.borrow().iter() {
            (0..*count).for_each(|_| player.give(class));
        }
    }
}

impl GameClass for Kit {
    fn key_value(&self, key: &str, value: &str) -> bool {
        let is_item = key != "master";
        if is_item {
            // Editors number repeated keys with a `#n` suffix.
            let class = key.split('#').next().unwrap_or(key);
            self.items
                .borrow_mut()
                .push((class.into(), keys::integer(value).max(1)));
        }
        is_item
    }

    fn spawn(&self, me: Ent) {
        me.add_effect(EF_NODRAW);
    }

    fn used(&self, _: Ent, signal: Signal) {
        if let Some(player) = signal.activator.and_then(Ent::player) {
            self.hand_to(&player);
        }
    }
}

struct Disarmer;

impl GameClass for Disarmer {
    fn used(&self, _: Ent, signal: Signal) {
        if let Some(player) = signal.activator.and_then(Ent::player) {
            player.disarm();
        }
    }
}

struct Award {
    points: Cell<f32>,
}

impl GameClass for Award {
    fn key_value(&self, key: &str, value: &str) -> bool {
        if key == "points" {
            self.points.set(keys::number(value).trunc());
        }
        key == "points"
    }

    fn used(&self, me: Ent, signal: Signal) {
        const BELOW_ZERO: i32 = 1;
        const TO_ALLIES: i32 = 2;
        let earner = signal.activator.and_then(Ent::player);
        let Some(earner) = earner.filter(|_| me.is_unlocked_for(signal.activator)) else {
            return;
        };
        let is_rewarded = |player: &Player| {
            if me.has_spawnflag(TO_ALLIES) {
                teams::are_allies(&earner, player)
            } else {
                player.ent == earner.ent
            }
        };
        for player in Player::all().filter(is_rewarded) {
            let frags = player.ent.frags();
            let floor = if me.has_spawnflag(BELOW_ZERO) {
                f32::MIN
            } else {
                frags.min(0.0)
            };
            player.ent.set_frags((frags + self.points.get()).max(floor));
            score::publish(&player);
        }
    }
}

struct Ending;

impl GameClass for Ending {
    fn used(&self, me: Ent, signal: Signal) {
        if me.is_unlocked_for(signal.activator) {
            round::end();
        }
    }
}
