//! The input link: a bot's percepts as its client reads them.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::{View, wrap_degrees};
use racc_games::{ItemKind, NoiseKind, Projectile, Slot};
use racc_mind::brain::Beliefs;
use racc_mind::memory::Memory;
use racc_mind::percepts;
use racc_mind::percepts::{FAN_RAYS, Noise, Percepts};
use serde::Serialize;

use super::append;

/// It takes a bot this many seconds to run its eye over every pickup in view.
const PICKUPS_LINGER: f64 = 1.5;
const MOST_RECALLED: usize = 256;
const SECONDS_BETWEEN_RECALLS: f64 = 1.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    #[default]
    Outside,
    Builtin,
    Admin,
}

/// How the standing act is getting on.
#[derive(Default, Serialize)]
pub struct Feedback {
    pub control: Control,
    #[serde(serialize_with = "in_milliseconds")]
    pub builtin_seconds: f64,
    pub go_to: Option<&'static str>,
    pub stocked: Option<bool>,
    pub attack: Option<&'static str>,
    pub select: Option<&'static str>,
    pub error: Option<String>,
}

/// Keeps what the bot senses between two percepts, so that a slow client misses little.
pub struct Reporter {
    /// The client has asked what the bot knows of the map's pickups.
    pub recalls: bool,
    next_recall: f64,
    slot: Slot,
    name: String,
    map: String,
    tick: u64,
    kills: u32,
    deaths: u32,
    obituaries: ArrayVec<Obituary, 32>,
    noises: ArrayVec<Noise, 32>,
    /// Each with when it was last seen.
    pickups: ArrayVec<(ItemKind, Vec3, f64), 48>,
    damage: f32,
    hurt_from: Option<Vec3>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "percept")]
struct Percept<'a> {
    tick: u64,
    game: Game<'a>,
    #[serde(rename = "self")]
    own: Own<'a>,
    players: ArrayVec<Player<'a>, 32>,
    pickups: ArrayVec<Pickup<'a>, 48>,
    projectiles: ArrayVec<Missile, 8>,
    sounds: ArrayVec<Sound, 32>,
    ranges: Option<Ranges>,
    fan: Option<Fan>,
    feedback: &'a Feedback,
    #[serde(skip_serializing_if = "Option::is_none")]
    known_pickups: Option<Vec<Pickup<'a>>>,
}

#[derive(Serialize)]
struct Game<'a> {
    map: &'a str,
    #[serde(serialize_with = "in_milliseconds")]
    time: f64,
    mesh: bool,
    hold_fire: bool,
    obituaries: &'a [Obituary],
}

#[derive(Serialize)]
struct Obituary {
    killer: Option<u8>,
    victim: u8,
}

#[derive(Serialize)]
struct Own<'a> {
    id: u8,
    name: &'a str,
    at: Vec3,
    eyes: Vec3,
    velocity: Vec3,
    yaw: f32,
    pitch: f32,
    on_ground: bool,
    on_ladder: bool,
    ducked: bool,
    water_level: u8,
    health: f32,
    armour: f32,
    long_jump: bool,
    weapon: Option<&'a str>,
    weapons: &'a [Weapon<'a>],
    damage: f32,
    hurt_from: Option<Place>,
    kills: u32,
    deaths: u32,
}

#[derive(Serialize)]
struct Weapon<'a> {
    name: &'a str,
    clip: Option<u8>,
    reserve: Option<u8>,
}

/// In the map's coordinates, and as seen from the bot.
#[derive(Serialize)]
struct Place {
    at: Vec3,
    distance: f32,
    bearing: f32,
}

#[derive(Serialize)]
struct Player<'a> {
    id: u8,
    #[serde(flatten)]
    place: Place,
    exposed: Vec3,
    velocity: Vec3,
    yaw: f32,
    friend: bool,
    ducked: bool,
    in_the_clear: bool,
    light: f32,
    model: &'a str,
    weapon: &'a str,
    health_guess: f32,
}

#[derive(Serialize)]
struct Pickup<'a> {
    kind: &'static str,
    name: Option<&'a str>,
    #[serde(flatten)]
    place: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    age: Option<f32>,
}

#[derive(Serialize)]
struct Missile {
    kind: &'static str,
    #[serde(flatten)]
    place: Place,
    velocity: Vec3,
    hits_in: Option<f32>,
}

#[derive(Serialize)]
struct Sound {
    kind: &'static str,
    #[serde(flatten)]
    place: Place,
    loudness: f32,
}

#[derive(Serialize)]
struct Ranges {
    front: f32,
    left: f32,
    back: f32,
    right: f32,
    up: f32,
    down: f32,
}

#[derive(Serialize)]
struct Fan {
    yaws: [f32; FAN_RAYS],
    distances: [f32; FAN_RAYS],
    drop_ahead: f32,
}

fn in_milliseconds<S: serde::Serializer>(seconds: &f64, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64((seconds * 1000.0).round() / 1000.0)
}

fn short(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}

impl Place {
    fn of(at: Vec3, percepts: &Percepts) -> Place {
        let offset = at - percepts.body.feet;
        Place {
            at: at.map(short),
            distance: short(offset.length()),
            bearing: short(wrap_degrees(
                View::along(offset).yaw - percepts.body.view.yaw,
            )),
        }
    }
}

impl<'a> Pickup<'a> {
    fn new(item_kind: &'a ItemKind, at: Vec3, percepts: &Percepts) -> Pickup<'a> {
        let (kind, name) = match item_kind {
            ItemKind::Weapon(name) => ("weapon", Some(name.as_str())),
            ItemKind::Ammo(name) => ("ammo", Some(name.as_str())),
            ItemKind::Health => ("health", None),
            ItemKind::Battery => ("battery", None),
            ItemKind::LongJump => ("long_jump", None),
            ItemKind::Pack => ("pack", None),
            _ => ("other", None),
        };
        Pickup {
            kind,
            name,
            place: Place::of(at, percepts),
            age: None,
        }
    }
}

impl Missile {
    fn new(seen: &percepts::SeenProjectile, percepts: &Percepts) -> Missile {
        Missile {
            kind: match seen.kind {
                Projectile::Rocket => "rocket",
                Projectile::Grenade => "grenade",
                Projectile::Satchel => "satchel",
                Projectile::Bolt => "bolt",
                Projectile::Hornet => "hornet",
                Projectile::Snark | Projectile::Penguin => "snark",
            },
            place: Place::of(seen.at, percepts),
            velocity: seen.velocity.map(short),
            hits_in: seen.hits_in.map(short),
        }
    }
}

impl Sound {
    fn new(noise: &Noise, percepts: &Percepts) -> Sound {
        Sound {
            kind: match noise.kind {
                NoiseKind::Step => "step",
                NoiseKind::Gunfire => "gunfire",
                NoiseKind::Explosion => "explosion",
                NoiseKind::Impact => "impact",
                NoiseKind::Pickup(_) => "pickup",
                NoiseKind::Respawn => "respawn",
                NoiseKind::Person => "person",
                NoiseKind::Machine => "machine",
                NoiseKind::Ambience => "ambience",
            },
            place: Place::of(noise.at, percepts),
            loudness: (noise.loudness * 1e4).round() / 1e4,
        }
    }
}

impl<'a> Player<'a> {
    fn new(seen: &'a percepts::SeenPlayer, beliefs: &Beliefs) -> Player<'a> {
        Player {
            id: seen.who.0,
            place: Place::of(seen.feet, beliefs.percepts),
            exposed: seen.exposed.map(short),
            velocity: seen.velocity.map(short),
            yaw: short(seen.yaw),
            friend: seen.friend,
            ducked: seen.ducked,
            in_the_clear: seen.in_the_clear,
            light: short(seen.light),
            model: &seen.outfit.model,
            weapon: &seen.outfit.weapon,
            health_guess: (beliefs.memory.enemies)
                .health(seen.who, beliefs.now)
                .round(),
        }
    }
}

impl From<percepts::Ranges> for Ranges {
    fn from(ranges: percepts::Ranges) -> Ranges {
        let [front, left, back, right, up, down] = ranges.0.map(|range| short(range.1));
        Ranges {
            front,
            left,
            back,
            right,
            up,
            down,
        }
    }
}

impl From<percepts::Fan> for Fan {
    fn from(fan: percepts::Fan) -> Fan {
        Fan {
            yaws: std::array::from_fn(|ray| short(wrap_degrees(fan.direction(ray).yaw))),
            distances: fan.distances.map(short),
            drop_ahead: short(fan.drop_ahead),
        }
    }
}

/// The oldest makes room.
fn keep<T, const N: usize>(list: &mut ArrayVec<T, N>, item: T) {
    if list.is_full() {
        list.remove(0);
    }
    list.push(item);
}

impl Reporter {
    pub fn new(slot: Slot, name: &str, map: &str) -> Reporter {
        Reporter {
            recalls: false,
            next_recall: 0.0,
            slot,
            name: name.into(),
            map: map.into(),
            tick: 0,
            kills: 0,
            deaths: 0,
            obituaries: ArrayVec::new(),
            noises: ArrayVec::new(),
            pickups: ArrayVec::new(),
            damage: 0.0,
            hurt_from: None,
        }
    }

    pub fn start_life(&mut self) {
        self.pickups.clear();
        self.forget_moments();
    }

    fn forget_moments(&mut self) {
        self.noises.clear();
        (self.damage, self.hurt_from) = (0.0, None);
    }

    /// Every player is shown these.
    pub fn read_obituary(&mut self, killer: Option<Slot>, victim: Slot) {
        self.deaths += u32::from(victim == self.slot);
        self.kills += u32::from(killer == Some(self.slot) && victim != self.slot);
        let (killer, victim) = (killer.map(|slot| slot.0), victim.0);
        keep(&mut self.obituaries, Obituary { killer, victim });
    }

    /// Call at every command.
    pub fn gather(&mut self, percepts: &Percepts, now: f64) {
        for &noise in &percepts.noises {
            keep(&mut self.noises, noise);
        }
        self.damage += percepts.feeling.damage;
        self.hurt_from = percepts.hurt_from.or(self.hurt_from);
        if percepts.looked {
            self.pickups.retain(|&mut (item_kind, at, seen)| {
                now - seen < PICKUPS_LINGER && !percepts.items.contains(&(item_kind, at))
            });
            for &(item_kind, at) in &percepts.items {
                keep(&mut self.pickups, (item_kind, at, now));
            }
        }
    }

    /// Adds a percept as one line.
    pub fn write(
        &mut self,
        feedback: &Feedback,
        beliefs: &Beliefs,
        hold_fire: bool,
        lines: &mut Vec<u8>,
    ) {
        let recalls = self.recalls && beliefs.now >= self.next_recall;
        if recalls {
            (self.recalls, self.next_recall) = (false, beliefs.now + SECONDS_BETWEEN_RECALLS);
        }
        self.tick += 1;
        self.append(feedback, recalls, beliefs, hold_fire, lines);
        self.obituaries.clear();
        self.forget_moments();
    }

    fn append(
        &self,
        feedback: &Feedback,
        recalls: bool,
        beliefs: &Beliefs,
        hold_fire: bool,
        to: &mut Vec<u8>,
    ) {
        let (percepts, now) = (beliefs.percepts, beliefs.now);
        let owned: ArrayVec<_, 32> = percepts.inventory.weapons().collect();
        let weapons = owned.iter().map(|owned| Weapon {
            name: owned.name(),
            clip: owned.clip,
            reserve: owned.reserve.map(|reserve| reserve.0),
        });
        let weapons: ArrayVec<_, 32> = weapons.collect();
        let held = owned.iter().find(|owned| owned.held);
        let pickups = self.pickups.iter().map(|(item_kind, at, seen)| Pickup {
            age: Some(short((now - seen) as f32)),
            ..Pickup::new(item_kind, *at, percepts)
        });
        let players = percepts.players.iter();
        let missiles = percepts.projectiles.iter().take(8);
        let noises = self.noises.iter();
        let percept = Percept {
            tick: self.tick,
            game: Game {
                map: &self.map,
                time: now,
                mesh: beliefs.mesh.is_some(),
                hold_fire,
                obituaries: &self.obituaries,
            },
            own: self.own(percepts, held.map(|held| held.name()), &weapons),
            players: players.map(|seen| Player::new(seen, beliefs)).collect(),
            pickups: pickups.collect(),
            projectiles: missiles.map(|seen| Missile::new(seen, percepts)).collect(),
            sounds: noises.map(|noise| Sound::new(noise, percepts)).collect(),
            ranges: percepts.ranges.map(Ranges::from),
            fan: percepts.fan.map(Fan::from),
            feedback,
            known_pickups: recalls.then(|| recall(beliefs.percepts, beliefs.memory)),
        };
        append(to, &percept);
    }

    fn own<'a>(
        &'a self,
        percepts: &Percepts,
        weapon: Option<&'a str>,
        weapons: &'a [Weapon],
    ) -> Own<'a> {
        let body = &percepts.body;
        Own {
            id: self.slot.0,
            name: &self.name,
            at: body.feet.map(short),
            eyes: body.eyes().map(short),
            velocity: body.velocity.map(short),
            yaw: short(wrap_degrees(body.view.yaw)),
            pitch: short(body.view.pitch),
            on_ground: body.on_ground,
            on_ladder: body.on_ladder,
            ducked: body.ducked,
            water_level: body.water_level,
            health: percepts.health.round(),
            armour: percepts.armour.round(),
            long_jump: percepts.inventory.has_long_jump,
            weapon,
            weapons,
            damage: self.damage.round(),
            hurt_from: self.hurt_from.map(|from| Place::of(from, percepts)),
            kills: self.kills,
            deaths: self.deaths,
        }
    }
}

/// Where the bot believes that pickups lie, the nearest first.
fn recall<'a>(percepts: &'a Percepts, memory: &'a Memory) -> Vec<Pickup<'a>> {
    let beliefs = memory.pickups.iter();
    let mut known: Vec<_> = beliefs
        .filter(|belief| belief.equipment.is_some() && belief.item_kind != ItemKind::Pack)
        .map(|belief| Pickup::new(&belief.item_kind, belief.at, percepts))
        .collect();
    known.sort_by(|a, b| a.place.distance.total_cmp(&b.place.distance));
    known.truncate(MOST_RECALLED);
    known
}
