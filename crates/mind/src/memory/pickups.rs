//! Where a bot believes that pickups lie, and when it expects each to be there.

use arrayvec::{ArrayString, ArrayVec};
use glam::Vec3;
use racc_games::{ItemKind, ItemName, NoiseKind, PickupSound};
use racc_nav::geography::PostId;
use racc_nav::mesh::{Access, Mesh, Pickup, Traits, Travel};

use super::respawn_times::RespawnTimes;
use super::stock::Stock;
use crate::percepts::{Attention, CallTopic, Percepts};
use crate::profile::Knowledge;

/// Two sightings this close together are of one pickup.
const SAME_PLACE: f32 = 24.0;
/// The game removes a dead player's pack after 120 s, and someone usually takes it sooner.
const PACK_LASTS: f64 = 45.0;
/// Farther off, the ear cannot tell which pickup has been taken.
const PLACED_BY_EAR: f32 = 400.0;
const MOST_BELIEFS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct PickupBelief {
    pub item_kind: ItemKind,
    pub at: Vec3,
    pub post: Option<PostId>,
    /// The kinds of travel that it takes equipment for; `None` if it is not worth trying.
    pub equipment: Option<Travel>,
    /// The health lost to harmful ground on the way there and back.
    pub damage: f32,
    /// How many more of its kind lie within a step or two.
    pub company: u8,
    /// For a pack, the weapon that its owner was seen to hold.
    pub holds: Option<ArrayString<16>>,
    /// When it should be back, or last came back.
    pub back_at: f64,
    /// When it went, if that is known to within a moment.
    pub taken_at: Option<f64>,
    pub last_seen: Option<f64>,
    /// The bot has failed to get to it, and leaves it alone until this.
    pub shunned_until: f64,
    missed_at: f64,
    /// The bot found it by itself, and was not born knowing it.
    discovered: bool,
    /// The map did not put it there, and it has never been seen to come back.
    is_loose: bool,
}

impl PickupBelief {
    fn loose(item_kind: ItemKind, at: Vec3, mesh: Option<&Mesh>) -> PickupBelief {
        PickupBelief {
            item_kind,
            at,
            post: mesh.and_then(|mesh| mesh.post_at(at)),
            equipment: Some(Travel::empty()),
            damage: 0.0,
            company: 0,
            holds: None,
            back_at: 0.0,
            taken_at: None,
            last_seen: None,
            shunned_until: 0.0,
            missed_at: f64::NEG_INFINITY,
            discovered: false,
            is_loose: true,
        }
    }

    fn placed(pickup: &Pickup, mesh: &Mesh) -> PickupBelief {
        let (mut has_way_back, mut post) = (false, None);
        mesh.areas
            .each_within_reach(pickup.at, pickup.reach(), |spot, jump| {
                has_way_back |= !mesh.areas[spot.area].is(Traits::TRAP);
                let off = spot.at.distance(pickup.at) + if jump { 100.0 } else { 0.0 };
                if let Some(own) = mesh.geography.post_in(spot.area, spot.at)
                    && post.is_none_or(|(least, _)| off < least)
                {
                    post = Some((off, own));
                }
            });
        let equipment = match pickup.access {
            Access::Open { equipment } if has_way_back => Some(equipment),
            _ => None,
        };
        let is_beside = |other: &&Pickup| {
            other.item_kind == pickup.item_kind && other.at.distance(pickup.at) < 128.0
        };
        PickupBelief {
            equipment,
            damage: pickup.damage + pickup.return_damage,
            is_loose: false,
            post: post.map(|post| post.1),
            company: mesh
                .pickups
                .iter()
                .take(MOST_BELIEFS)
                .filter(is_beside)
                .count()
                .clamp(1, 8) as u8
                - 1,
            ..PickupBelief::loose(pickup.item_kind, pickup.at, None)
        }
    }
}

#[derive(Default)]
pub struct Pickups {
    beliefs: Stock,
    /// The first so many were known on entering the mesh, and are never forgotten.
    lasting: usize,
    periods: RespawnTimes,
    /// It does not keep track of when things come back.
    pub is_untimed: bool,
    /// `mp_weaponstay`.
    pub weapons_stay: bool,
    /// The weapons that it has seen which go all the same.
    never_staying: ArrayVec<ItemName, 8>,
    /// What it has last taken itself, where and when.
    pub last_taken: Option<(ItemKind, Vec3, f64)>,
    /// Where enemies have been seen to fall, and what each held.
    fallen: ArrayVec<(Vec3, ArrayString<16>), 4>,
    /// The places that the next looks check on, and where the choice of them has got to.
    doubts: ArrayVec<Vec3, 2>,
    cursor: usize,
    /// A place around which nothing lies, and how far.
    clearing: (Vec3, f32),
}

impl Pickups {
    pub fn iter(&self) -> impl Iterator<Item = &PickupBelief> {
        self.beliefs.iter()
    }

    pub fn at(&self, point: Vec3) -> Option<&PickupBelief> {
        Some(&self.beliefs[self.index_at(point)?])
    }

    pub fn stock(&self) -> &Stock {
        &self.beliefs
    }

    /// How many beliefs, at the start of the stock, keep their indices while it is on this mesh.
    pub fn lasting(&self) -> usize {
        self.lasting
    }

    fn index_at(&self, point: Vec3) -> Option<usize> {
        self.beliefs.places().position(|at| at == point)
    }

    pub(crate) fn shun(&mut self, point: Vec3, until: f64) {
        for index in 0..self.beliefs.len() {
            if self.beliefs[index].at == point {
                self.beliefs[index].shunned_until = until;
            }
        }
    }

    /// The bot is as near to a place as it can get, so whatever was there is gone.
    pub fn reach(&mut self, point: Vec3, now: f64) {
        if let Some(index) = self.index_at(point) {
            self.touch(index, now);
        }
    }

    pub(super) fn see_fall(&mut self, at: Vec3, weapon: ArrayString<16>) {
        self.fallen.drain(..usize::from(self.fallen.is_full()));
        self.fallen.push((at, weapon));
    }

    pub(super) fn discovered(&self) -> impl Iterator<Item = Vec3> {
        self.iter()
            .filter(|belief| belief.discovered)
            .map(|belief| belief.at)
    }

    /// Takes from `noted` the places that match the mesh's pickups.
    pub(super) fn learn_from(
        &mut self,
        mesh: &Mesh,
        knowledge: Knowledge,
        noted: &mut Vec<[f32; 3]>,
    ) {
        self.beliefs.sweep(0, |_| true);
        self.clearing = Default::default();
        for pickup in mesh.pickups.iter().take(MOST_BELIEFS) {
            let discovered = noted
                .extract_if(.., |at| pickup.at.distance((*at).into()) < 1.0)
                .count()
                > 0;
            if discovered || knowledge == Knowledge::Veteran {
                self.beliefs.add(PickupBelief {
                    discovered,
                    ..PickupBelief::placed(pickup, mesh)
                });
            }
        }
        self.lasting = self.beliefs.len();
    }

    pub(super) fn leave_mesh(&mut self) {
        (0..self.beliefs.len()).for_each(|index| self.beliefs[index].post = None);
    }

    fn period(&self, item_kind: ItemKind) -> f64 {
        match item_kind {
            ItemKind::Pack => f64::INFINITY,
            _ if self.is_untimed => f64::INFINITY,
            _ => self.periods.of(item_kind),
        }
    }

    fn take(&mut self, index: usize, when: f64) {
        let period = self.period(self.beliefs[index].item_kind);
        let belief = &mut self.beliefs[index];
        (belief.back_at, belief.taken_at) =
            (when + period, Some(when).filter(|_| !self.is_untimed));
    }

    fn stays(&self, weapon: ItemName) -> bool {
        self.weapons_stay && !self.never_staying.contains(&weapon)
    }

    fn touch(&mut self, index: usize, now: f64) {
        let belief = &self.beliefs[index];
        match belief.last_seen {
            _ if belief.back_at > now
                || belief.last_seen.is_some()
                    && matches!(belief.item_kind, ItemKind::Weapon(name) if self.stays(name)) => {}
            Some(seen) if now - seen < 2.5 && seen > belief.missed_at => {
                self.last_taken = Some((belief.item_kind, belief.at, now));
                self.take(index, now);
            }
            _ => self.miss(index, now),
        }
    }

    /// It went at some time since it was last known to be there.
    fn miss(&mut self, index: usize, now: f64) {
        let period = self.period(self.beliefs[index].item_kind);
        let belief = &mut self.beliefs[index];
        belief.missed_at = now;
        let is_only_late = belief
            .taken_at
            .is_some_and(|taken| now < taken + period + 2.0);
        let unwatched = (now - belief.last_seen.unwrap_or(0.0).max(belief.back_at)).min(period);
        if belief.back_at > now {
        } else if is_only_late {
            belief.back_at = now + 0.5;
        } else if self.is_untimed || belief.item_kind == ItemKind::Pack {
            belief.back_at = now + period;
        } else if unwatched < 3.0 && belief.last_seen.is_some_and(|seen| now - seen < 3.0) {
            self.take(index, now - unwatched / 2.0);
        } else {
            belief.back_at = now + period - unwatched / 2.0;
        }
    }

    /// `is_witnessed` if it has come back this moment.
    fn find(&mut self, index: usize, is_witnessed: bool, now: f64) {
        let belief = &mut self.beliefs[index];
        if let Some(taken) = belief.taken_at.take().filter(|_| is_witnessed) {
            self.periods.add_timing(belief.item_kind, now - taken);
        }
        belief.is_loose &= !is_witnessed;
        belief.back_at = belief.back_at.min(now);
    }

    /// The likeliest pickup to be meant by a rough place.
    fn meant(&self, at: Vec3, blur: f32, fits: impl Fn(&PickupBelief) -> bool) -> Option<usize> {
        let off = |&index: &usize| self.beliefs[index].at.distance_squared(at);
        let near = self.beliefs.near(at, blur);
        near.filter(|&index| fits(&self.beliefs[index]))
            .min_by(|a, b| off(a).total_cmp(&off(b)))
    }

    pub(super) fn listen(&mut self, percepts: &Percepts, mesh: Option<&Mesh>, now: f64) {
        let feet = percepts.body.feet;
        let is_timed = !self.is_untimed;
        for noise in percepts.noises.iter().filter(|_| is_timed) {
            let blur = 64.0 + 0.25 * noise.at.distance(feet);
            match noise.kind {
                NoiseKind::Respawn => {
                    let is_gone = |belief: &PickupBelief| {
                        belief.item_kind != ItemKind::Pack
                            && (belief.back_at > now - 1.5 || belief.taken_at.is_some())
                    };
                    self.meant(noise.at, blur, is_gone)
                        .inspect(|&index| self.find(index, true, now));
                }
                // Its own takings it knows of by touch.
                NoiseKind::Pickup(haul)
                    if (128.0..PLACED_BY_EAR).contains(&noise.at.distance(feet)) =>
                {
                    let fits = |belief: &PickupBelief| {
                        belief.back_at <= now
                            && haul
                                == match belief.item_kind {
                                    ItemKind::Ammo(_) => PickupSound::Ammunition,
                                    ItemKind::Health => PickupSound::Health,
                                    _ => PickupSound::Gear,
                                }
                    };
                    // Where it could have been either of two things, it tells nothing.
                    let meant = self.meant(noise.at, blur, fits).filter(|&index| {
                        self.meant(noise.at, blur, |other| {
                            fits(other) && other.item_kind != self.beliefs[index].item_kind
                        })
                        .is_none()
                    });
                    meant.inspect(|&index| self.take(index, now));
                }
                _ => {}
            }
        }
        for (_, call) in &percepts.calls {
            match call.topic {
                CallTopic::Taken(item_kind) => {
                    _ = self
                        .meant(call.at, 96.0, |belief| {
                            belief.item_kind == item_kind && belief.back_at <= now
                        })
                        .inspect(|&index| self.take(index, now - 1.0))
                }
                CallTopic::Found(item_kind) => self.see(item_kind, call.at, 96.0, mesh, now),
                _ => {}
            }
        }
    }

    fn see(&mut self, item_kind: ItemKind, at: Vec3, blur: f32, mesh: Option<&Mesh>, now: f64) {
        let index =
            self.meant(at, blur, |belief| belief.item_kind == item_kind)
                .or_else(|| {
                    let fits = |pickup: &&Pickup| {
                        pickup.item_kind == item_kind && pickup.at.distance(at) < blur
                    };
                    let placed = mesh.and_then(|mesh| {
                        Some(PickupBelief::placed(mesh.pickups.iter().find(fits)?, mesh))
                    });
                    let holds = self.fallen.iter().rfind(|fallen| {
                        item_kind == ItemKind::Pack && fallen.0.distance(at) < 300.0
                    });
                    let belief = match placed {
                        Some(placed) => PickupBelief {
                            discovered: true,
                            ..placed
                        },
                        None => PickupBelief {
                            holds: holds.map(|fallen| fallen.1),
                            ..PickupBelief::loose(item_kind, at, mesh)
                        },
                    };
                    self.clearing = Default::default();
                    (self.beliefs.len() < MOST_BELIEFS).then(|| self.beliefs.add(belief))
                });
        if let Some(index) = index {
            self.find(index, now - self.beliefs[index].missed_at < 1.5, now);
            self.beliefs[index].last_seen = Some(now);
        }
    }

    pub(super) fn look(
        &mut self,
        percepts: &Percepts,
        mesh: Option<&Mesh>,
        here: Option<PostId>,
        now: f64,
    ) {
        let body = &percepts.body;
        for &(item_kind, at) in &percepts.items {
            if let ItemKind::Weapon(name) = item_kind
                && self.stays(name)
                && !percepts.inventory.may_stay(&name)
            {
                _ = self.never_staying.try_push(name);
            }
            self.see(item_kind, at, SAME_PLACE, mesh, now);
        }
        for glimpse in &percepts.glimpses {
            let index = glimpse.stocked.and_then(|_| self.index_at(glimpse.at));
            match (index, glimpse.stocked) {
                // A weapon is taken from a step away.
                (Some(index), Some(false)) if glimpse.at.distance(body.feet) < 64.0 => {
                    self.touch(index, now)
                }
                (Some(index), Some(false)) => self.miss(index, now),
                (Some(index), _) => {
                    self.see(self.beliefs[index].item_kind, glimpse.at, 1.0, mesh, now)
                }
                (None, _) => {}
            }
        }
        self.feel_around(body.feet, now);
        if percepts.surveyed {
            self.beliefs.sweep(self.lasting, |belief| {
                let last_seen = belief.last_seen.unwrap_or(0.0);
                match belief.item_kind {
                    ItemKind::Pack => belief.back_at.is_infinite() || now - last_seen >= PACK_LASTS,
                    // It has had the time to come back, and has been missed since.
                    _ => belief.is_loose && belief.missed_at - last_seen > 35.0,
                }
            });
            self.choose_doubts(percepts, mesh.zip(here), now);
        }
    }

    /// Touches what lies at its feet.
    fn feel_around(&mut self, feet: Vec3, now: f64) {
        /// The middle of what is within reach, and half its size.
        const MIDDLE: Vec3 = Vec3::new(0.0, 0.0, 27.0);
        const REACH: Vec3 = Vec3::new(30.0, 30.0, 43.0);
        let (centre, room) = self.clearing;
        if (feet - centre).abs().max_element() < room {
            return;
        }
        let mut touched = ArrayVec::<usize, 16>::new();
        let mut room = f32::INFINITY;
        for (index, at) in self.beliefs.places().enumerate() {
            let gap = ((at - feet - MIDDLE).abs() - REACH).max_element();
            room = room.min(gap);
            if gap < 0.0 {
                _ = touched.try_push(index);
            }
        }
        touched.into_iter().for_each(|index| self.touch(index, now));
        self.clearing = (feet, room);
    }

    /// Those that should be in view and have not been seen, a few at a time.
    fn choose_doubts(&mut self, percepts: &Percepts, place: Option<(&Mesh, PostId)>, now: f64) {
        let (feet, ahead) = (percepts.body.feet, percepts.body.view.level().extend(0.0));
        self.doubts.clear();
        let Some((mesh, here)) = place else { return };
        for _ in 0..self.beliefs.len() {
            self.cursor = Some(self.cursor + 1)
                .filter(|&next| next < self.beliefs.len())
                .unwrap_or(0);
            let (at, belief) = (self.beliefs.place(self.cursor), &self.beliefs[self.cursor]);
            let (onward, squared) = (
                (at - feet).dot(ahead),
                (at - feet).truncate().length_squared(),
            );
            let is_ahead = (squared < 1000.0 * 1000.0) & (onward * onward.abs() > 0.36 * squared);
            if is_ahead
                && belief
                    .post
                    .is_some_and(|post| mesh.geography.sees(here, post))
                && !matches!(belief.item_kind, ItemKind::Ammo(_) | ItemKind::Other)
                && belief.back_at <= now
                && belief.last_seen.is_none_or(|seen| now - seen > 1.5)
                && self.doubts.try_push(at).is_err()
            {
                return;
            }
        }
    }

    pub(super) fn direct_attention(&self, attention: &mut Attention) {
        for &at in &self.doubts {
            _ = attention.places.try_push((at, true));
        }
    }
}
