//! What every bot's senses draw on, worked out once for all of them. Like the live world, it holds
//! things that a given bot cannot sense, and only the senses read it.

use std::sync::Arc;

use glam::{EulerRot, Quat, Vec3};
use racc_games::{Event, ItemKind, Scoreboard, Slot, Sound, SoundOrigin};
use racc_map::{AudibleSet, Surfaces};
use racc_mind::percepts::SeenMine;

use super::{EntityClass, Life, PlayingSounds, World, WorldEntity};

/// Seconds between two passes over the entities. The times are fixed, so that what one bot sees
/// never depends on what happens elsewhere.
const BETWEEN_PASSES: f64 = 0.1;
/// A flag that has just appeared is on the floor after this many seconds.
const FALLS_FOR: f64 = 1.5;
/// The lightmap value from which a player is plain to see.
const WELL_LIT: f32 = 64.0;

#[derive(Default)]
pub struct Surroundings {
    pub roster: Scoreboard,
    pub playing_sounds: PlayingSounds,
    /// Where each flag has come to rest since it first appeared. The mesh does not tell, as the game
    /// may put flags on any map.
    pub flag_stands: [Option<Vec3>; 2],
    flags_appeared: [Option<f64>; 2],
    pub(super) flags: [Option<Vec3>; 2],
    pub(super) buster_guns: Vec<Vec3>,
    pub(super) monsters: Vec<WorldEntity>,
    /// `None` until the map has been read, and if it cannot be.
    pub surfaces: Option<Arc<Surfaces>>,
    /// All as they were at the last pass, whose number follows.
    pub(super) projectiles: Vec<WorldEntity>,
    pub(super) mines: Vec<SeenMine>,
    pub(super) items: Vec<(ItemKind, Vec3)>,
    pub(super) corpses: Vec<Vec3>,
    veils: Vec<WorldEntity>,
    pass: Option<u32>,
    /// From the place of the latest sound.
    source: AudibleSet,
    /// For each slot, a running total of the damage that sprays of blood have shown.
    blood: [u32; 32],
    flashes_until: [f64; 32],
}

impl Surroundings {
    pub fn notice(&mut self, event: &Event, world: &dyn World, now: f64) {
        self.roster.notice(event);
        match *event {
            Event::Blood { at, damage } => {
                let living = world
                    .players()
                    .iter()
                    .filter(|body| body.life == Life::Alive);
                let distances = living.map(|body| (body.origin.distance(at), body.slot));
                if let Some((_, slot)) = distances
                    .filter(|near| near.0 < 56.0)
                    .min_by(|a, b| a.0.total_cmp(&b.0))
                {
                    self.blood[slot.index()] = self.blood(slot).wrapping_add(damage.into());
                }
            }
            Event::Sound(ref sound) => {
                if let Some(surfaces) = &self.surfaces {
                    surfaces.place(&mut self.source, sound.at);
                }
                if let Some(shooter) = sound.by.filter(|_| sound.recoil().is_some()) {
                    self.flashes_until[shooter.index()] = now + 0.15;
                }
            }
            _ => {}
        }
    }

    pub fn update(&mut self, world: &dyn World, now: f64) {
        let pass = Some((now / BETWEEN_PASSES) as u32);
        if std::mem::replace(&mut self.pass, pass) == pass {
            return;
        }
        self.projectiles.clear();
        self.mines.clear();
        self.items.clear();
        self.corpses.clear();
        self.veils.clear();
        self.buster_guns.clear();
        self.monsters.clear();
        self.flags = [None; 2];
        for thing in world.things() {
            match thing.class {
                EntityClass::Projectile(_) => self.projectiles.push(*thing),
                EntityClass::Pickup(item_kind) => {
                    self.items.push((item_kind, thing.origin));
                    self.buster_guns
                        .extend(item_kind.is_weapon("egon").then_some(thing.origin));
                }
                EntityClass::BusterGun => self.buster_guns.push(thing.origin),
                EntityClass::Monster(_) if !thing.is_dead => self.monsters.push(*thing),
                EntityClass::Flag(index) => {
                    self.flags[index] = Some(thing.origin);
                    let appeared = *self.flags_appeared[index].get_or_insert(now);
                    if now < appeared + FALLS_FOR {
                        self.flag_stands[index] = Some(thing.origin);
                    }
                }
                EntityClass::Corpse => self.corpses.push(thing.origin),
                EntityClass::Mine => self.mines.push(super::mines::with_beam(thing, world)),
                EntityClass::Brush(_) if thing.veils || thing.is_cut_out => self.veils.push(*thing),
                _ => {}
            }
        }
    }

    pub(super) fn blood(&self, of: Slot) -> u32 {
        self.blood[of.index()]
    }

    /// Whether the engine would send the sound that was last noticed to a listener. Ambient sounds
    /// are sent to everyone.
    pub(super) fn carries(&self, sound: &Sound, listener: &AudibleSet) -> bool {
        sound.origin == SoundOrigin::Ambient || self.source.meets(listener)
    }

    /// Whether a muzzle flash lights a player.
    pub(super) fn flashes(&self, player: Slot, now: f64) -> bool {
        now < self.flashes_until[player.index()]
    }

    /// From 0 in the dark to 1 in good light.
    pub(super) fn light(&self, at: Vec3) -> f32 {
        let light = self
            .surfaces
            .as_ref()
            .and_then(|surfaces| surfaces.light(at));
        light.map_or(1.0, |light| (light / WELL_LIT).min(1.0))
    }

    /// Whether a wall that lines of sight are traced through hides one point from another. Without
    /// the map, the whole box of one that veils does.
    pub(super) fn is_veiled(&self, from: Vec3, to: Vec3) -> bool {
        let pace = (to - from).recip();
        self.veils.iter().any(|veil| {
            let (one, other) = ((veil.min - from) * pace, (veil.max - from) * pace);
            let (enters, leaves) = (one.min(other).max_element(), one.max(other).min_element());
            enters.max(0.0) <= leaves.min(1.0)
                && match (&self.surfaces, veil.class) {
                    (Some(surfaces), EntityClass::Brush(model)) => {
                        let [pitch, yaw, roll] = veil.angles.to_array().map(f32::to_radians);
                        let back = Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll).inverse();
                        let line = [from, to].map(|point| back * (point - veil.origin));
                        surfaces.covers(model, line, veil.is_cut_out)
                    }
                    _ => veil.veils && enters > 0.0,
                }
        })
    }
}
