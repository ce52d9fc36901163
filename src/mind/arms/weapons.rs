//! The weapons that a bot can use, and having the right one out.

use crate::actuation::{Keys, Typed};
use crate::mind::Handiwork;
use crate::navigation::motion::Hand;
use crate::sensing::{Kit, Owned, Percepts};

pub struct Weapon {
    /// Its class without `weapon_`. Ids differ between builds of the game, and names do not.
    pub name: &'static str,
    /// How good it is at its best range, from 0 to 1. A matter of taste.
    pub power: f32,
    /// The distance at which it is best, and that beyond which it is not worth a shot.
    pub range: [f32; 2],
    /// The tangent of the error within which a shot is worth taking.
    pub spread: f32,
    /// The rounds that a shot takes, and those that a full clip holds.
    pub rounds: [u8; 2],
    pub fires_under_water: bool,
    /// Of its projectile. Infinite for a weapon that hits at once.
    pub speed: f32,
    /// Nearer than this, its blast reaches its owner.
    pub too_close: f32,
    /// The classes of its ammunition, without `ammo_`.
    pub boxes: &'static [&'static str],
}

/// The power of the pistol that everyone starts with.
pub const SIDEARM: f32 = 0.3;
const NINE_MILLIMETRE: &[&str] = &["9mmclip", "9mmAR", "9mmbox"];

const GUN: Weapon = Weapon {
    name: "",
    power: 0.0,
    range: [400.0, 4096.0],
    spread: 0.01,
    rounds: [1, 0],
    fires_under_water: false,
    speed: f32::INFINITY,
    too_close: 0.0,
    boxes: &[],
};

/// Those that fire along the line of sight.
#[rustfmt::skip]
pub const WEAPONS: [Weapon; 10] = [
    Weapon { name: "crowbar", power: 0.1, range: [24.0, 64.0], spread: 0.3, rounds: [0, 0], fires_under_water: true, ..GUN },
    Weapon { name: "9mmhandgun", power: SIDEARM, rounds: [1, 17], fires_under_water: true, boxes: NINE_MILLIMETRE, ..GUN },
    Weapon { name: "357", power: 0.65, range: [600.0, 4096.0], spread: 0.0, rounds: [1, 6], boxes: &["357"], ..GUN },
    Weapon { name: "9mmAR", power: 0.75, range: [300.0, 1800.0], spread: 0.04, rounds: [1, 50], boxes: NINE_MILLIMETRE, ..GUN },
    Weapon { name: "shotgun", power: 0.8, range: [160.0, 900.0], spread: 0.04, rounds: [1, 8], boxes: &["buckshot"], ..GUN },
    Weapon { name: "gauss", power: 0.85, range: [500.0, 4096.0], rounds: [2, 0], boxes: &["gaussclip"], ..GUN },
    Weapon { name: "egon", power: 1.0, range: [350.0, 2000.0], spread: 0.05, too_close: 64.0, boxes: &["gaussclip"], ..GUN },
    Weapon { name: "crossbow", power: 0.45, rounds: [1, 5], fires_under_water: true, speed: 2000.0, too_close: 100.0, boxes: &["crossbow"], ..GUN },
    Weapon { name: "rpg", power: 0.55, range: [600.0, 2500.0], spread: 0.03, rounds: [1, 1], too_close: 350.0, boxes: &["rpgclip"], ..GUN },
    Weapon { name: "hornetgun", power: 0.28, range: [300.0, 1200.0], spread: 0.1, fires_under_water: true, ..GUN },
];

pub fn named(name: &str) -> Option<&'static Weapon> {
    WEAPONS.iter().find(|weapon| weapon.name == name)
}

fn usable(kit: &Kit) -> impl Iterator<Item = (Owned<'_>, &'static Weapon)> {
    kit.weapons()
        .filter_map(|owned| Some((owned, named(owned.name())?)))
        .filter(|(owned, weapon)| owned.rounds() >= weapon.rounds[0].into())
}

/// The power of the best weapon that has ammunition.
pub fn firepower(kit: &Kit) -> f32 {
    usable(kit)
        .map(|(_, weapon)| weapon.power)
        .fold(0.0, f32::max)
}

/// The best weapon for a target at a distance.
pub fn best(percepts: &Percepts, distance: f32) -> Option<(Owned<'_>, &'static Weapon)> {
    let merit = |(owned, weapon): &(Owned, &Weapon)| {
        let [ideal, farthest] = weapon.range;
        let reach = 1.0 - 0.9 * ((distance - ideal) / (farthest - ideal)).clamp(0.0, 1.0);
        let drowned = percepts.body.water_level == 3 && !weapon.fires_under_water;

        // Drawing takes half a second, and reloading longer.
        let readiness =
            if owned.held { 1.3 } else { 1.0 } * if owned.clip == Some(0) { 0.5 } else { 1.0 };
        if drowned {
            0.0
        } else {
            weapon.power
                * reach
                * readiness
                * if distance < weapon.too_close {
                    0.1
                } else {
                    1.0
                }
        }
    };
    usable(&percepts.kit).max_by(|a, b| merit(a).total_cmp(&merit(b)))
}

/// Whether it is worth reloading in a quiet moment.
fn is_low(owned: &Owned, weapon: &Weapon) -> bool {
    owned
        .clip
        .is_some_and(|clip| f32::from(clip) < 0.7 * f32::from(weapon.rounds[1]))
        && owned.reserve.is_some_and(|reserve| reserve.0 > 0)
}

#[derive(Default)]
pub struct Armoury {
    /// By this time the weapon that was last asked for is out and ready.
    next_change: f64,
}

impl Armoury {
    /// The key press that brings a weapon out, if it is needed and the last was a while ago.
    pub fn draw(&mut self, owned: &Owned, now: f64) -> Option<Typed> {
        (!owned.held && now >= self.next_change).then(|| {
            self.next_change = now + 0.7;
            Typed::Select(owned.listing.class)
        })
    }

    /// Whether a weapon is being drawn or reloaded.
    pub fn is_busy(&self, kit: &Kit, now: f64) -> bool {
        now < self.next_change
            || usable(kit).any(|(owned, weapon)| owned.held && is_low(&owned, weapon))
    }

    /// Does for the legs what they need a hand for, or else keeps a weapon ready.
    pub fn serve(&mut self, hand: Hand, percepts: &Percepts, now: f64) -> Handiwork {
        let (kit, body, mut work) = (&percepts.kit, &percepts.body, Handiwork::default());
        match hand {
            Hand::Use => work.keys = Keys::USE,
            Hand::Gauss { charging } => {
                if let Some(gauss) = kit.weapon("gauss") {
                    work.typed = self.draw(&gauss, now);
                    work.keys.set(
                        Keys::ATTACK2,
                        charging && gauss.held && now >= self.next_change,
                    );
                }
            }
            Hand::Break(target) => {
                let distance = target.distance(body.eyes());
                let club = kit.weapon("crowbar").filter(|_| distance < 44.0);
                let pistol = kit
                    .weapon("9mmhandgun")
                    .filter(|pistol| pistol.rounds() > 0 && club.is_none());
                if let Some(tool) = pistol
                    .or(club)
                    .or_else(|| Some(best(percepts, distance)?.0))
                {
                    work.typed = self.draw(&tool, now);
                    let aimed =
                        body.view.degrees_from(target - body.eyes()).to_radians() * distance < 8.0;
                    work.keys
                        .set(Keys::ATTACK, tool.held && aimed && tool.clip != Some(0));
                }
            }
            Hand::Idle if percepts.looked => {
                if let Some((owned, weapon)) = best(percepts, 400.0) {
                    work.typed = self.draw(&owned, now);
                    work.keys
                        .set(Keys::RELOAD, owned.held && is_low(&owned, weapon));
                }
            }
            Hand::Idle => {}
        }
        work
    }
}
