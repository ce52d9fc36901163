//! What a bot carries, as its head-up display shows it.

use crate::{Hud, WeaponListing};

#[derive(Default)]
pub struct Inventory {
    /// By the game's weapon ids, which differ between builds.
    listings: [Option<WeaponListing>; 32],
    clips: [Option<u8>; 32],
    reserves: [u8; 32],
    owned: u32,
    held: Option<u8>,
    edition: u32,
    pub has_long_jump: bool,
    /// The field of view in degrees, while it is narrower than usual.
    zoom: Option<u8>,
}

/// A weapon that the bot has.
#[derive(Clone, Copy, Debug)]
pub struct OwnedWeapon<'k> {
    pub listing: &'k WeaponListing,
    pub held: bool,
    /// `None` for a weapon without a clip.
    pub clip: Option<u8>,
    /// The spare rounds and the most that can be carried, for a weapon that uses any.
    pub reserve: Option<(u8, u8)>,
    /// The same, of a second kind of ammunition.
    pub second: Option<(u8, u8)>,
}

impl OwnedWeapon<'_> {
    /// Its class without `weapon_`.
    pub fn name(&self) -> &str {
        self.listing
            .class
            .strip_prefix("weapon_")
            .unwrap_or(&self.listing.class)
    }

    pub fn rounds(&self) -> u32 {
        self.reserve.map_or(u32::MAX, |(spare, _)| {
            u32::from(spare) + u32::from(self.clip.unwrap_or(0))
        })
    }
}

impl Inventory {
    pub fn read(&mut self, hud: &Hud) {
        let index = |id: u8| usize::from(id % 32);
        let is_news = matches!(hud, Hud::Reset | Hud::Weapon(_) | Hud::Reserve { .. });
        self.edition = self.edition.wrapping_add(is_news.into());
        match *hud {
            Hud::Reset => self.reserves = [0; 32],
            Hud::Disarmed => self.held = None,
            Hud::Weapon(listing) => self.listings[index(listing.id)] = Some(listing),
            Hud::Clip {
                weapon,
                held,
                rounds,
            } => {
                self.clips[index(weapon)] = rounds;
                self.held = if held {
                    Some(weapon)
                } else {
                    self.held.filter(|&id| id != weapon)
                };
            }
            Hud::Reserve { ammo, rounds } => self.reserves[index(ammo)] = rounds,
            Hud::FieldOfView(degrees) => {
                self.zoom = Some(degrees).filter(|it| (1..90).contains(it))
            }
            Hud::Damage { .. } | Hud::Fade { .. } | Hud::Flags(_) => {}
        }
    }

    /// What is in its hands is its own, though the game may leave out the bit, as for the Buster.
    pub fn set_owned(&mut self, weapons: u32) {
        let weapons = weapons | self.held.map_or(0, |id| 1 << (id % 32));
        self.edition = self.edition.wrapping_add((self.owned != weapons).into());
        self.owned = weapons;
    }

    /// Changes with the weapons, and with the spare rounds.
    pub fn edition(&self) -> u32 {
        self.edition
    }

    pub fn is_zoomed(&self) -> bool {
        self.zoom.is_some()
    }

    /// How far the view turns for a move of the hand, beside the usual. A client slows the mouse
    /// under a zoom, by the stock `zoom_sensitivity_ratio`.
    pub fn sensitivity(&self) -> f32 {
        self.zoom
            .map_or(1.0, |degrees| (1.2 * f32::from(degrees) / 90.0).min(1.0))
    }

    pub fn weapons(&self) -> impl Iterator<Item = OwnedWeapon<'_>> {
        self.ids().filter_map(|id| self.by_id(id))
    }

    /// The last bit is the suit's.
    fn ids(&self) -> impl Iterator<Item = u8> + use<> {
        let mut left = self.owned & (u32::MAX >> 1);
        std::iter::from_fn(move || {
            let id = (left != 0).then(|| left.trailing_zeros() as u8)?;
            left &= left - 1;
            Some(id)
        })
    }

    pub fn by_id(&self, id: u8) -> Option<OwnedWeapon<'_>> {
        let index = usize::from(id % 32);
        if self.owned & 1 << index == 0 {
            return None;
        }
        let listing = self.listings[index].as_ref()?;
        let [reserve, second] = listing
            .ammo
            .map(|kind| kind.map(|(ammo, most)| (self.reserves[usize::from(ammo % 32)], most)));
        Some(OwnedWeapon {
            listing,
            held: self.held == Some(id),
            clip: self.clips[index],
            reserve,
            second,
        })
    }

    pub fn held(&self) -> Option<OwnedWeapon<'_>> {
        self.by_id(self.held?)
    }

    /// Whether `mp_weaponstay` leaves a weapon of this name in its place.
    pub fn may_stay(&self, name: &str) -> bool {
        let mut listings = self.listings.iter().flatten();
        !listings.any(|it| it.never_stays && it.class.strip_prefix("weapon_") == Some(name))
    }

    pub fn weapon(&self, name: &str) -> Option<OwnedWeapon<'_>> {
        self.weapons().find(|weapon| weapon.name() == name)
    }
}
