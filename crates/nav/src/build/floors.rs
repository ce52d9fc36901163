//! Finds the floors and water surfaces, and divides them into areas that are alike throughout.

use std::collections::BTreeMap;

use glam::Vec2;
use racc_base::geometry::Bounds;
use racc_games::physics::{DUCKED_EYES, FULL_HEALTH, HURT_INTERVAL, STANDING_EYES, survives};
use racc_map::{Contents, Hull};

use super::BuildError;
use super::faces::{Face, FaceFinder, HAIR};
use super::polygon::{Linear, Polygon, merged};
use crate::mesh::{Area, Ground, MoverId, MoverStop, Traits};
use crate::terrain::{Brush, Effect, Poses, Solid, Terrain, Volume, liquid_harm};

/// How far under the surface a swimmer's feet hang.
const FLOATING_DEPTH: f32 = 44.0;
const STANDING_WAIST: f32 = Hull::Standing.half_size().z;
const DUCKED_WAIST: f32 = Hull::Ducked.half_size().z;
/// Short areas make for better guesses of distance.
const LONGEST_AREA: f64 = 384.0;
/// And for better guesses of damage.
const LONGEST_HARMFUL_AREA: f64 = 128.0;

/// A plane's worth of floor, cut into pieces.
struct Floor<'a> {
    terrain: &'a Terrain<'a>,
    face_finder: &'a FaceFinder<'a>,
    /// Of the feet.
    height: Linear,
    bounds: Bounds,
    pieces: Vec<(Polygon, Ground)>,
}

pub fn find(terrain: &Terrain, face_finder: &FaceFinder) -> Result<Vec<Area>, BuildError> {
    let mut areas = Vec::new();
    for sheet in sheets(terrain, face_finder)?.0.into_values().flatten() {
        divide(terrain, face_finder, sheet, &mut areas)?;
    }
    Ok(areas)
}

fn sheets(terrain: &Terrain, face_finder: &FaceFinder) -> Result<Sheets, BuildError> {
    let solid: fn(Contents) -> bool = |contents| contents == Contents::Solid;
    let open: fn(Contents) -> bool = |contents| contents != Contents::Solid;
    let air: fn(Contents) -> bool = |contents| contents == Contents::Empty;
    let mut sheets = Sheets::default();
    let mut stand_on = |brush: &Brush, ground: Ground| {
        sheets.add(
            face_finder.faces(brush, Hull::Ducked, [open, solid]),
            -Hull::Ducked.half_size().z,
            ground,
        );
        face_finder.check()
    };
    stand_on(&terrain.world, Ground::default())?;
    for solid in terrain
        .solids
        .iter()
        .filter(|solid| is_floor(terrain, solid))
    {
        let on = solid.when.filter(|stop| terrain.can_leave_home(stop.mover));
        let traits = if solid.belt.truncate() == Vec2::ZERO {
            Traits::empty()
        } else {
            Traits::BELT
        };
        stand_on(
            &solid.brush,
            Ground {
                on,
                traits,
                drift: solid.belt.truncate(),
                ..Ground::default()
            },
        )?;
    }
    let afloat = Ground {
        traits: Traits::SURFACE,
        ..Ground::default()
    };
    if terrain.has_liquid {
        sheets.add(
            face_finder.faces(&terrain.world, Hull::Point, [air, Contents::is_liquid]),
            -FLOATING_DEPTH,
            afloat,
        );
    }
    for volume in terrain
        .volumes
        .iter()
        .filter(|volume| matches!(volume.effect, Effect::Liquid(_)))
    {
        sheets.add(
            face_finder.faces(
                &volume.brush,
                Hull::Point,
                [air, |contents| contents != Contents::Empty],
            ),
            -FLOATING_DEPTH,
            afloat,
        );
        face_finder.check()?;
    }
    face_finder.check().map(|()| sheets)
}

fn divide(
    terrain: &Terrain,
    face_finder: &FaceFinder,
    (height, ground, outlines): Sheet,
    areas: &mut Vec<Area>,
) -> Result<(), BuildError> {
    let mut alike: Vec<(Ground, Vec<Polygon>)> = Vec::new();
    for outline in merged(outlines, face_finder.cancel)? {
        for (piece, ground) in
            Floor::new(terrain, face_finder, outline, height, ground).into_pieces()?
        {
            match alike.iter_mut().rfind(|group| group.0 == ground) {
                Some(group) => group.1.push(piece),
                None => alike.push((ground, vec![piece])),
            }
        }
    }
    for (ground, pieces) in alike {
        // A sea of lava stays in large pieces, since most of it is never used.
        let longest = match ground.harm > 0.0 && !ground.is_deadly() {
            true => LONGEST_HARMFUL_AREA,
            false => LONGEST_AREA,
        };
        for piece in merged(pieces, face_finder.cancel)? {
            // One piece may be as large as the world.
            let fewest_parts = (piece.size() / longest.powi(2)) as usize;
            face_finder
                .cancel
                .check_areas(areas.len().saturating_add(fewest_parts))?;
            let mut parts = Vec::new();
            piece.chopped(longest, &mut parts);
            parts.retain(|part| !part.is_hairline());
            areas.extend(parts.iter().map(|part| area(part, height, ground)));
        }
    }
    Ok(())
}

/// A mover is a floor where it rests, and wherever else it can carry someone.
fn is_floor(terrain: &Terrain, solid: &Solid) -> bool {
    solid.bears_weight
        && solid
            .when
            .is_none_or(|stop| stop.index == 0 || terrain.can_leave_home(stop.mover))
}

pub fn area(outline: &Polygon, height: Linear, ground: Ground) -> Area {
    let middle = outline.middle();
    Area {
        corners: outline.0.iter().map(|corner| corner.as_vec2()).collect(),
        centre: middle.extend(height.at(middle)).as_vec3(),
        slope: height.slope.as_vec2(),
        ground,
        return_damage: 0.0,
    }
}

/// Faces gathered by plane, and within a plane by what they are the floor of.
#[derive(Default)]
struct Sheets(BTreeMap<[i64; 3], Vec<Sheet>>);

type Sheet = (Linear, Ground, Vec<Polygon>);

impl Sheets {
    fn add(&mut self, faces: Vec<Face>, feet: f32, ground: Ground) {
        for Face { outline, height } in faces.into_iter().map(|face| face.raised(feet.into())) {
            let key = [
                height.base * 64.0,
                height.slope.x * 1.0e6,
                height.slope.y * 1.0e6,
            ]
            .map(|part| part.round() as i64);
            let sheets = self.0.entry(key).or_default();
            match sheets.iter_mut().rfind(|sheet| sheet.1 == ground) {
                Some(sheet) => sheet.2.push(outline),
                None => sheets.push((height, ground, vec![outline])),
            }
        }
    }
}

impl<'a> Floor<'a> {
    fn new(
        terrain: &'a Terrain<'a>,
        face_finder: &'a FaceFinder<'a>,
        outline: Polygon,
        height: Linear,
        ground: Ground,
    ) -> Floor<'a> {
        let corners = outline
            .0
            .iter()
            .map(|&corner| corner.extend(height.at(corner)).as_vec3());
        let bounds = Bounds::of(corners).reaching(Hull::HALF_WIDTH, 0.0, Hull::Standing.height());
        Floor {
            terrain,
            face_finder,
            height,
            bounds,
            pieces: vec![(outline, ground)],
        }
    }

    fn into_pieces(mut self) -> Result<Vec<(Polygon, Ground)>, BuildError> {
        let terrain = self.terrain;
        let solids: Vec<&Solid> = terrain.solids_near(self.bounds).collect();
        let fixed = solids
            .iter()
            .filter(|solid| solid.when.is_none())
            .map(|solid| &solid.brush);
        for brush in std::iter::once(&terrain.world).chain(fixed.clone()) {
            self.mark_solid(brush, Hull::Ducked, |_| None);
        }
        let mut movers: Vec<MoverId> = solids
            .iter()
            .filter_map(|solid| Some(solid.when?.mover))
            .collect();
        movers.sort_unstable();
        movers.dedup();
        for mover in movers {
            self.make_way_for(mover, &solids);
        }
        let crouched = |ground: Ground| {
            Some(Ground {
                traits: ground.traits | Traits::CROUCH,
                ..ground
            })
        };
        for brush in std::iter::once(&terrain.world).chain(fixed) {
            self.mark_solid(brush, Hull::Standing, crouched);
        }
        for solid in solids.iter().filter(|solid| solid.when.is_some()) {
            let is_there =
                |ground: Ground| Poses::default().with(ground.needs()).admits(solid.when);
            self.mark_solid(&solid.brush, Hull::Standing, |ground| {
                if is_there(ground) {
                    crouched(ground)
                } else {
                    Some(ground)
                }
            });
        }
        if terrain.has_liquid {
            self.burn(&terrain.world, |it| it == Contents::Lava, Contents::Lava);
            self.burn(&terrain.world, |it| it == Contents::Slime, Contents::Slime);
            self.flood(&terrain.world, Contents::is_liquid);
        }
        for volume in terrain.volumes_near(self.bounds) {
            self.apply(volume);
        }
        // Where one pool lies on another there is no surface.
        self.pieces.retain(|(_, ground)| {
            !ground.traits.contains(Traits::SURFACE | Traits::SUBMERGED)
                || ground.traits.contains(Traits::CROUCH)
        });
        self.face_finder.check().map(|()| self.pieces)
    }

    /// Changes the ground, or removes it, where a hull of a brush has contents that pass a test
    /// at some height over the feet.
    fn mark(
        &mut self,
        brush: &Brush,
        hull: Hull,
        over: f64,
        test: fn(Contents) -> bool,
        change: impl Fn(Ground) -> Option<Ground>,
    ) {
        let mut pieces = std::mem::take(&mut self.pieces);
        // A floor under thousands of entities is gone through for each.
        if pieces.len() > 64 && self.face_finder.check().is_err() {
            pieces.clear();
        }
        for (outline, ground) in pieces {
            let changed = change(ground);
            if changed == Some(ground) {
                self.pieces.push((outline, ground));
                continue;
            }
            let face = Face {
                outline,
                height: self.height,
            }
            .raised(over);
            self.face_finder.divide(
                brush,
                brush.model.root(hull),
                face,
                test,
                &mut |part, inside| {
                    self.pieces.extend(
                        if inside { changed } else { Some(ground) }.map(|ground| (part, ground)),
                    );
                },
            );
        }
    }

    fn mark_solid(&mut self, brush: &Brush, hull: Hull, change: impl Fn(Ground) -> Option<Ground>) {
        // The hulls of a slope are rounded differently, so the standing one is given more room.
        let room = if hull == Hull::Standing {
            4.0 * HAIR
        } else {
            HAIR
        };
        self.mark(
            brush,
            hull,
            f64::from(hull.half_size().z) + room,
            |contents| contents == Contents::Solid,
            change,
        );
    }

    /// Ground that a mover covers at one stop is open only while it is at another.
    fn make_way_for(&mut self, id: MoverId, solids: &[&Solid]) {
        let (terrain, floor) = (self.terrain, self.bounds.min.z);
        let mover = terrain.mover(id);
        let its_own = solids
            .iter()
            .filter_map(|solid| Some((solid.when.filter(|stop| stop.mover == id)?, &solid.brush)));
        for (stop, brush) in its_own {
            if stop.index > 0 && !terrain.can_leave_home(id) {
                continue;
            }
            let elsewhere = MoverStop {
                index: u8::from(stop.index == 0),
                ..stop
            };
            let is_pit = mover.carries() && brush.bounds.max.z - floor < 48.0;
            self.mark_solid(brush, Hull::Ducked, |ground| {
                match (ground.on, ground.gate) {
                    (Some(on), _) if on.mover == id => Some(ground).filter(|_| on != stop),
                    _ if mover.stops.len() == 1 => None,
                    (_, Some(gate)) if gate == stop => None,
                    // Only one gate is kept: the one that is the more trouble.
                    (_, Some(gate))
                        if gate.index > 0 && (stop.index > 0 || terrain.can_leave_home(id)) =>
                    {
                        Some(ground)
                    }
                    _ => {
                        let traits = if is_pit {
                            ground.traits | Traits::PIT
                        } else {
                            ground.traits
                        };
                        Some(Ground {
                            gate: Some(elsewhere),
                            traits,
                            ..ground
                        })
                    }
                }
            });
        }
    }

    fn flood(&mut self, brush: &Brush, test: fn(Contents) -> bool) {
        for (crouched, depths) in [
            (false, [STANDING_WAIST, STANDING_EYES]),
            (true, [DUCKED_WAIST, DUCKED_EYES]),
        ] {
            for (depth, wetness) in depths.into_iter().zip([Traits::WATER, Traits::SUBMERGED]) {
                self.mark(
                    brush,
                    Hull::Point,
                    f64::from(depth) + HAIR,
                    test,
                    |ground| {
                        let applies = ground.traits.contains(Traits::CROUCH) == crouched;
                        Some(Ground {
                            traits: if applies {
                                ground.traits | wetness
                            } else {
                                ground.traits
                            },
                            ..ground
                        })
                    },
                );
            }
        }
    }

    /// Adds a liquid's harm for each of the feet, the waist and the eyes that are in it.
    fn burn(&mut self, brush: &Brush, test: fn(Contents) -> bool, liquid: Contents) {
        let harm = liquid_harm(liquid);
        let depths = [
            (1.0, None),
            (DUCKED_WAIST, Some(true)),
            (DUCKED_EYES, Some(true)),
            (STANDING_WAIST, Some(false)),
            (STANDING_EYES, Some(false)),
        ];
        for (depth, crouched) in depths.into_iter().filter(|_| harm > 0.0) {
            self.mark(brush, Hull::Point, depth.into(), test, |ground| {
                let applies = crouched.is_none_or(|crouched| {
                    ground.traits & (Traits::CROUCH | Traits::CAUSTIC)
                        == Traits::CAUSTIC
                            | if crouched {
                                Traits::CROUCH
                            } else {
                                Traits::empty()
                            }
                });
                Some(match applies {
                    true => Ground {
                        traits: ground.traits | Traits::CAUSTIC,
                        harm: ground.harm + harm,
                        ..ground
                    },
                    false => ground,
                })
            });
        }
    }

    fn apply(&mut self, volume: &Volume) {
        let inside: fn(Contents) -> bool = |contents| contents != Contents::Empty;
        let with = |ground: Ground, traits| Ground {
            traits: ground.traits | traits,
            ..ground
        };
        let change = |ground: Ground| match volume.effect {
            Effect::Hurt(rate) => Some(Ground {
                harm: ground.harm + rate,
                ..ground
            })
            .filter(|_| survives(FULL_HEALTH, rate * HURT_INTERVAL)),
            Effect::Teleport { .. } => Some(with(ground, Traits::TELEPORTER)),
            Effect::Gravity(factor) => Some(Ground {
                gravity: Some(factor),
                ..ground
            }),
            Effect::Push(push) => {
                let lifts = if push.z > 1.0 {
                    Traits::UPDRAFT
                } else {
                    Traits::empty()
                };
                let drift = if push.truncate().length() > 1.0 {
                    push.truncate()
                } else {
                    Vec2::ZERO
                };
                // A push that has to be switched on leaves the floor as it is until then.
                let drift = if volume.when.is_none() {
                    drift
                } else {
                    Vec2::ZERO
                };
                Some(Ground {
                    drift: ground.drift + drift,
                    ..with(ground, lifts)
                })
            }
            Effect::Ladder => Some(with(ground, Traits::SNAG)),
            Effect::Liquid(_) => Some(ground),
        };
        match volume.effect {
            Effect::Liquid(liquid) => {
                self.burn(&volume.brush, inside, liquid);
                self.flood(&volume.brush, inside);
            }
            _ => {
                for hull in [Hull::Standing, Hull::Ducked] {
                    let fits = |ground: Ground| {
                        ground.traits.contains(Traits::CROUCH) == (hull == Hull::Ducked)
                    };
                    let over = f64::from(hull.half_size().z) + HAIR;
                    self.mark(&volume.brush, hull, over, inside, |ground| {
                        if fits(ground) {
                            change(ground)
                        } else {
                            Some(ground)
                        }
                    });
                }
            }
        }
    }
}
