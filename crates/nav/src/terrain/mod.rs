//! The map as a moving player meets it: solids, movers at each of their stops, and the volumes
//! that carry, hurt or hold him. Positions are those of the feet.

mod brush;
mod entities;
mod equipment;
mod movers;
mod targets;

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_games::{ItemKind, Physics};
use racc_map::{Contents, Hull, Map};

use crate::grid::Grid;
use crate::mesh::{Mover, MoverId, MoverStop, Travel};
pub use brush::Brush;
use equipment::GivenEquipment;
pub use targets::{Wire, Wiring};

pub struct Terrain<'m> {
    pub map: &'m Map,
    pub physics: Physics,
    pub world: Brush,
    pub solids: Vec<Solid>,
    pub volumes: Vec<Volume>,
    /// Where the feet of a player are when he is in the way of something that turns.
    rotating: Vec<Bounds>,
    pub movers: Vec<Mover>,
    /// For each mover, the switches that set it going.
    pub wires: Vec<Vec<Wire>>,
    /// Whether the world itself, and not only an entity, holds liquid.
    pub has_liquid: bool,
    /// The kinds of travel for which the map has the equipment.
    pub equipment: Travel,
    pub given_equipment: GivenEquipment,
    solid_grid: Grid,
    volume_grid: Grid,
    rotating_grid: Grid,
}

pub struct Solid {
    pub brush: Brush,
    /// Set if it is only here while a mover is at a stop.
    pub when: Option<MoverStop>,
    /// False for things that turn or swing.
    pub bears_weight: bool,
    /// The speed of a conveyor's surface.
    pub belt: Vec3,
}

pub struct Volume {
    pub brush: Brush,
    pub when: Option<MoverStop>,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Ladder,
    Liquid(Contents),
    /// Sideways it is a speed, and upwards an acceleration.
    Push(Vec3),
    Teleport {
        feet: Vec3,
    },
    /// Damage each second.
    Hurt(f32),
    /// A factor on gravity, which stays with the player.
    Gravity(f32),
}

/// Which movers are away from home.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Poses(pub [Option<MoverStop>; 3]);

impl Poses {
    /// With one more mover in place, if there is room to note it.
    pub fn with(mut self, stop: impl IntoIterator<Item = MoverStop>) -> Poses {
        for stop in stop {
            if let Some(slot) = self
                .0
                .iter_mut()
                .find(|slot| slot.is_none_or(|posed| posed.mover == stop.mover))
            {
                *slot = Some(stop);
            }
        }
        self
    }

    /// With a mover nowhere at all.
    pub fn without(self, mover: MoverId) -> Poses {
        self.with([MoverStop {
            mover,
            index: u8::MAX,
        }])
    }

    pub fn places(&self, mover: MoverId) -> bool {
        self.0.iter().flatten().any(|posed| posed.mover == mover)
    }

    pub fn admits(&self, when: Option<MoverStop>) -> bool {
        when.is_none_or(|stop| {
            let posed = self
                .0
                .iter()
                .flatten()
                .find(|posed| posed.mover == stop.mover);
            posed.map_or(0, |posed| posed.index) == stop.index
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub fraction: f32,
    pub end: Vec3,
    /// Zero if nothing was hit, or if the move began in solid.
    pub normal: Vec3,
    /// The entity that was hit, as an index into the solids.
    pub solid: Option<usize>,
}

impl Sweep {
    pub fn is_clear(&self) -> bool {
        self.fraction == 1.0
    }

    pub(crate) fn hit_floor(&self) -> bool {
        self.normal.z >= racc_games::physics::STEEPEST_FLOOR
    }
}

impl<'m> Terrain<'m> {
    pub fn new(map: &'m Map, physics: Physics) -> Terrain<'m> {
        let wiring = Wiring::new(map);
        let given_equipment = GivenEquipment::find(map, &wiring);
        let mut terrain = Terrain {
            map,
            physics,
            world: Brush::new(&map.models[0], Vec3::ZERO, Vec3::ZERO),
            solids: Vec::new(),
            volumes: Vec::new(),
            rotating: Vec::new(),
            movers: Vec::new(),
            wires: Vec::new(),
            has_liquid: map.hulls.has_liquid(),
            equipment: map
                .entities
                .iter()
                .filter_map(|entity| ItemKind::of(entity.class()))
                .map(Travel::enabled_by)
                .chain([given_equipment.all()])
                .collect(),
            given_equipment,
            solid_grid: Grid::default(),
            volume_grid: Grid::default(),
            rotating_grid: Grid::default(),
        };
        for entity in map.entities.iter().filter(|entity| entity.in_deathmatch()) {
            terrain.add_entity(entity, &wiring);
        }
        terrain.solid_grid = Grid::new(
            terrain
                .solids
                .iter()
                .map(|solid| solid.brush.bounds)
                .collect(),
            256.0,
        );
        terrain.volume_grid = Grid::new(
            terrain
                .volumes
                .iter()
                .map(|volume| volume.brush.bounds)
                .collect(),
            256.0,
        );
        terrain.rotating_grid = Grid::new(terrain.rotating.clone(), 256.0);
        terrain
    }

    /// Whether a player whose feet are here is in the way of something that turns.
    pub(crate) fn is_near_rotating(&self, feet: Vec3) -> bool {
        let mut found = false;
        self.rotating_grid.each(feet.into(), |_| found = true);
        found
    }

    pub fn mover(&self, id: MoverId) -> &Mover {
        &self.movers[usize::from(id.0)]
    }

    /// Whether a player can get a mover away from home, or it goes by itself.
    pub(crate) fn can_leave_home(&self, id: MoverId) -> bool {
        self.mover(id).stops.len() > 1
            && (!self.wires[usize::from(id.0)].is_empty() || self.mover(id).arrives_by_itself(1))
    }

    /// The stop at which a mover would be out of the way, if it can be got there.
    pub(crate) fn out_of_the_way(&self, blocking: MoverStop) -> Option<MoverStop> {
        self.can_leave_home(blocking.mover).then_some(MoverStop {
            index: u8::from(blocking.index == 0),
            ..blocking
        })
    }

    pub(crate) fn solids_near(&self, bounds: Bounds) -> impl Iterator<Item = &Solid> {
        self.solid_grid
            .collect(bounds)
            .into_iter()
            .map(|index| &self.solids[index])
    }

    pub(crate) fn volumes_near(&self, bounds: Bounds) -> impl Iterator<Item = &Volume> {
        self.volume_grid
            .collect(bounds)
            .into_iter()
            .map(|index| &self.volumes[index])
    }

    pub(crate) fn sweep(&self, hull: Hull, from: Vec3, to: Vec3, poses: &Poses) -> Sweep {
        let (start, end) = (hull.centre(from), hull.centre(to));
        let mut first = self.world.trace(&self.map.hulls, hull, start, end);
        let mut hit = None;
        self.solid_grid.each(
            Bounds::between(start, end).grown(hull.half_size()),
            |index| {
                let solid = &self.solids[index];
                if poses.admits(solid.when)
                    && let Some(impact) = solid.brush.trace(&self.map.hulls, hull, start, end)
                    && first.is_none_or(|first| impact.fraction < first.fraction)
                {
                    (first, hit) = (Some(impact), Some(index));
                }
            },
        );
        let (fraction, normal) =
            first.map_or((1.0, Vec3::ZERO), |impact| (impact.fraction, impact.normal));
        Sweep {
            fraction,
            end: from.lerp(to, fraction),
            normal,
            solid: hit,
        }
    }

    pub(crate) fn fits(&self, hull: Hull, feet: Vec3, poses: &Poses) -> bool {
        self.sweep(hull, feet, feet, poses).is_clear()
    }

    /// Calls `visit` for each volume that a box with its feet here is in.
    pub(crate) fn each_volume(
        &self,
        hull: Hull,
        feet: Vec3,
        poses: &Poses,
        mut visit: impl FnMut(&Volume),
    ) {
        let centre = hull.centre(feet);
        self.volume_grid
            .each(Bounds::around(centre, hull.half_size()), |index| {
                let volume = &self.volumes[index];
                if poses.admits(volume.when) && volume.brush.holds(&self.map.hulls, hull, centre) {
                    visit(volume);
                }
            });
    }

    /// The liquid at a point, or `Empty`.
    pub(crate) fn liquid(&self, point: Vec3) -> Contents {
        let mut found = Contents::Empty;
        if self.has_liquid {
            let contents = self
                .map
                .hulls
                .contents(self.world.model.root(Hull::Point), point);
            found = if contents.is_liquid() {
                contents
            } else {
                found
            };
        }
        self.each_volume(Hull::Point, point, &Poses::default(), |volume| {
            if let Effect::Liquid(contents) = volume.effect {
                found = contents;
            }
        });
        found
    }
}

/// Damage each second from a liquid at the feet. It is twice that at the waist, and thrice at the eyes.
pub(crate) fn liquid_harm(contents: Contents) -> f32 {
    // The game deals it with every command, of which a bot sends up to 33 a second.
    match contents {
        Contents::Lava => 330.0,
        Contents::Slime => 132.0,
        _ => 0.0,
    }
}
