//! What each class of brush entity adds to the terrain.

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_map::{Contents, Entity, Hull, Model};

use super::movers::MoverPlan;
use super::targets::Wiring;
use super::{Brush, Effect, Solid, Terrain, Volume, movers};
use crate::mesh::{MoverId, MoverStop};

/// Classes that stay where they are and can be stood on. The game turns none of them.
const FIXED: [&str; 8] = [
    "func_wall",
    "func_button",
    "func_healthcharger",
    "func_recharge",
    "func_breakable",
    "func_pushable",
    "button_target",
    "momentary_door",
];
/// Classes that turn, and so are only ever an obstacle, with the flag that makes them passable.
const TURNING: [(&str, u32); 9] = [
    ("func_rotating", 64),
    ("func_pendulum", 8),
    ("func_rot_button", 1),
    ("momentary_rot_button", 1),
    ("func_tank", 0),
    ("func_tanklaser", 0),
    ("func_tankrocket", 0),
    ("func_tankmortar", 0),
    ("func_guntarget", 0),
];

impl Terrain<'_> {
    pub(super) fn add_entity(&mut self, entity: &Entity, wiring: &Wiring) {
        let Some((number, model)) = self.map.model_of(entity) else {
            return;
        };
        let class = entity.class();
        let unturned = Brush::new(model, entity.origin(), Vec3::ZERO);
        if let Some(plan) = movers::plan(self.map, entity, number, model, wiring) {
            self.add_mover(plan, entity, model);
        } else if let Some(effect) = self.effect_of(entity) {
            let starts_off = matches!(effect, Effect::Push(_) | Effect::Hurt(_)) && entity.flag(2);
            let origin = entity.origin() + movers::liquid_offset(entity, model);
            if !starts_off {
                self.volumes.push(Volume {
                    brush: Brush::new(model, origin, Vec3::ZERO),
                    when: None,
                    effect,
                });
            }
        } else if FIXED.contains(&class) {
            self.solids.push(Solid {
                brush: unturned,
                when: None,
                bears_weight: true,
                belt: Vec3::ZERO,
            });
        } else if class == "func_conveyor" && !entity.flag(2) {
            let speed = if entity.flag(1) {
                0.0
            } else {
                entity.number_or("speed", 100.0)
            };
            self.solids.push(Solid {
                brush: unturned,
                when: None,
                bears_weight: true,
                belt: entity.direction() * speed,
            });
        } else if TURNING
            .iter()
            .any(|&(turning, passable)| turning == class && !entity.flag(passable))
        {
            let brush = Brush::new(model, entity.origin(), entity.angles());
            if ["func_rotating", "func_pendulum"].contains(&class) {
                let reach = model.min.abs().max(model.max.abs());
                // Flags 4 and 8 lay the axis of a `func_rotating` on its side.
                let is_upright = class == "func_rotating" && !entity.flag(4 | 8);
                let swept = if is_upright {
                    Vec3::splat(reach.x.max(reach.y)).with_z(reach.z)
                } else {
                    Vec3::splat(reach.max_element())
                };
                self.rotating
                    .push(Bounds::around(entity.origin(), swept).reaching(
                        Hull::HALF_WIDTH,
                        Hull::Standing.height(),
                        0.0,
                    ));
            }
            self.solids.push(Solid {
                brush,
                when: None,
                bears_weight: false,
                belt: Vec3::ZERO,
            });
        }
    }

    fn add_mover(&mut self, plan: MoverPlan, entity: &Entity, model: &Model) {
        let mover = MoverId(self.movers.len() as u16);
        let effect = self.effect_of(entity);
        for (index, place) in plan.mover.stops.iter().enumerate() {
            let Some(place) = place else { continue };
            let when = Some(MoverStop {
                mover,
                index: index as u8,
            });
            let brush = Brush::new(model, place.origin, place.angles);
            match effect {
                Some(effect) => self.volumes.push(Volume {
                    brush,
                    when,
                    effect,
                }),
                None => self.solids.push(Solid {
                    brush,
                    when,
                    bears_weight: true,
                    belt: Vec3::ZERO,
                }),
            }
        }
        self.movers.push(plan.mover);
        self.wires.push(plan.wires);
    }

    fn effect_of(&self, entity: &Entity) -> Option<Effect> {
        let skin = entity.number("skin") as i32;
        Some(match entity.class() {
            "func_ladder" => Effect::Ladder,
            "func_water" | "func_illusionary" | "func_door" if skin == -16 => Effect::Ladder,
            "func_water" | "func_illusionary" | "func_door"
                if Contents::from_code(skin).is_liquid() =>
            {
                Effect::Liquid(Contents::from_code(skin))
            }
            "trigger_push" if !entity.flag(1) => {
                Effect::Push(entity.direction() * entity.number_or("speed", 100.0))
            }
            "trigger_hurt" if !entity.flag(8) && entity.number("dmg") > 0.0 => {
                Effect::Hurt(entity.number("dmg"))
            }
            "trigger_gravity" => {
                Effect::Gravity(entity.number_or("gravity", 1.0).clamp(0.01, 10.0))
            }
            "trigger_teleport" if !entity.flag(2) => Effect::Teleport {
                feet: self.map.named(entity.text("target")?)?.origin() + Vec3::Z,
            },
            _ => return None,
        })
    }
}
