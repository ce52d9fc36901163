//! The live world as the host shows it to the senses: plain values, with no pointers.

use std::ffi::CStr;

use glam::Vec3;
use racc_games::{FlagState, ItemKind, Monster, Projectile, Slot, Text};
use racc_map::{Hull, LineOfSight};
use racc_mind::percepts::Outfit;

/// The server, as it stands at the start of a frame. Every number in it is finite.
pub trait World {
    /// The engine's TraceLine, passing through `viewer`.
    fn trace(&self, from: Vec3, to: Vec3, stops: TraceFilter, viewer: Slot) -> Trace;

    /// Everyone who is connected, in the order of their slots.
    fn players(&self) -> &[Body];

    /// The other entities that have a class of interest. Those that are not drawn are left out, and
    /// brushes that neither veil nor are cut out may be.
    fn things(&self) -> &[WorldEntity];

    /// Visits the drawn entities of one class. One that has appeared since [`World::things`] was
    /// last called may be missed.
    fn each(&self, class: EntityClass, visit: &mut dyn FnMut(&WorldEntity)) {
        let things = self.things().iter();
        things.filter(|it| it.class == class).for_each(visit);
    }

    fn outfit(&self, player: Slot) -> Outfit;

    /// Whether one of the physics keys that the player's own client is sent is on.
    fn has_physics_key(&self, player: Slot, key: &CStr) -> bool;

    /// As the scoreboard shows it.
    fn name(&self, player: Slot) -> Text;

    /// A file from the engine's search paths and archives.
    fn load(&self, path: &str) -> Option<Vec<u8>>;
}

/// The walls as they are now, doors and lifts included.
pub struct LiveWalls<'a> {
    pub world: &'a dyn World,
    pub viewer: Slot,
}

impl LineOfSight for LiveWalls<'_> {
    fn reach(&self, from: Vec3, to: Vec3) -> f32 {
        (self.world.trace(from, to, TraceFilter::Walls, self.viewer)).fraction
    }
}

/// What ends a trace, besides the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceFilter {
    /// Whatever stops a bullet, players included.
    Bullets,
    /// Brush entities.
    Walls,
    /// Brush entities, except those that can be seen through.
    OpaqueWalls,
}

#[derive(Clone, Copy, Debug)]
pub struct Trace {
    /// Of the way that was clear. It is 0 for a trace that began in solid.
    pub fraction: f32,
    pub end: Vec3,
    pub normal: Vec3,
    pub hit: Hit,
    /// It went through glass or a grating.
    pub glazed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    Nothing,
    World,
    Player(Slot),
    /// A brush entity, by the number of its model in the map.
    Brush {
        model: u16,
        transparent: bool,
    },
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    Alive,
    /// Dying, or dead and waiting for all keys to be released.
    Dead,
    /// Dead, and any press brings it back.
    Respawnable,
}

/// A player. Only a bot's own senses may pass on all of this, and only of its own body.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub slot: Slot,
    /// False for humans and for other plugins' bots.
    pub ours: bool,
    /// False for our bots, for other plugins' bots and for HLTV.
    pub human: bool,
    pub life: Life,
    /// False for spectators and for players who are not drawn.
    pub visible: bool,
    /// It carries a light, such as the flashlight.
    pub glows: bool,
    /// It has a glowing shell or can be seen through, as those who are protected often are.
    pub has_aura: bool,
    /// The centre of its box.
    pub origin: Vec3,
    pub eyes: Vec3,
    pub velocity: Vec3,
    /// `v_angle`: pitch (positive downwards), yaw and roll.
    pub view: Vec3,
    /// `punchangle`: the recoil that the server applies.
    pub punch: Vec3,
    /// `angles`, while `fixangle` is 1: the game has turned the player, at a spawn or a teleporter.
    /// The host clears `fixangle` as it runs the bot's next command.
    pub forced_view: Option<Vec3>,
    pub on_ground: bool,
    /// The model of the brush entity underfoot.
    pub standing_on: Option<u16>,
    pub ducked: bool,
    pub on_ladder: bool,
    /// The game, or a plugin, keeps it from moving.
    pub frozen: bool,
    /// 0 dry, 1 feet, 2 waist, 3 eyes.
    pub water_level: u8,
    /// The factor on `sv_gravity`; 1 where the game left it at 0.
    pub gravity: f32,
    pub health: f32,
    pub armour: f32,
    /// Bit n is set while it owns the weapon with id n.
    pub weapons: u32,
}

impl Body {
    fn half_size(&self) -> Vec3 {
        Hull::of_player(self.ducked).half_size()
    }

    pub fn feet(&self) -> Vec3 {
        self.origin - Vec3::Z * self.half_size().z
    }

    pub fn touches(&self, other: &Body) -> bool {
        (self.origin - other.origin)
            .abs()
            .cmple(self.half_size() + other.half_size() + 2.0)
            .all()
    }
}

/// An entity other than a player.
#[derive(Clone, Copy, Debug)]
pub struct WorldEntity {
    pub class: EntityClass,
    pub origin: Vec3,
    pub angles: Vec3,
    pub velocity: Vec3,
    /// `absmin` and `absmax`.
    pub min: Vec3,
    pub max: Vec3,
    /// The animation frame, which is 1 for an empty charger.
    pub frame: f32,
    /// It hides what is behind it and stops no trace, as a `func_illusionary` does.
    pub veils: bool,
    /// It is a monster that is dying or dead.
    pub is_dead: bool,
    /// It is a brush that is drawn solid but for the holes in its textures, if they have any.
    pub is_cut_out: bool,
}

/// What sort of thing an entity is. The host asks once for each entity and keeps the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EntityClass {
    /// A brush entity, by the number of its model in the map.
    Brush(u16),
    Pickup(ItemKind),
    Corpse,
    Mine,
    /// Where a laser sight points.
    Dot,
    Projectile(Projectile),
    /// One that stands or lies, by its place in the game's order.
    Flag(usize),
    /// What the Buster leaves: a pack that looks like his gun.
    BusterGun,
    Monster(&'static Monster),
}

impl EntityClass {
    /// `None` for entities that no bot cares about.
    pub fn of(classname: &str, model: &str) -> Option<EntityClass> {
        match model.strip_prefix('*') {
            Some(number) => number.parse().ok().map(EntityClass::Brush),
            None if classname == "monster_tripmine" => Some(EntityClass::Mine),
            None if matches!(classname, "laser_spot" | "eagle_laser") => Some(EntityClass::Dot),
            None if classname == "bodyque" => Some(EntityClass::Corpse),
            None if classname == "weaponbox" && model == "models/w_egon.mdl" => {
                Some(EntityClass::BusterGun)
            }
            None => Projectile::of(classname)
                .map(EntityClass::Projectile)
                .or_else(|| FlagState::index_of_class(classname).map(EntityClass::Flag))
                .or_else(|| Monster::of(classname).map(EntityClass::Monster))
                .or_else(|| ItemKind::of(classname).map(EntityClass::Pickup)),
        }
    }
}
