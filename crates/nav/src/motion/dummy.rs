//! A stand-in for a player, moved through the terrain by keys, on which moves are tried.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use racc_games::Keys;
use racc_games::physics::{
    HURT_INTERVAL, JUMP_SPEED, LADDER_JUMP_SPEED, LONG_JUMP_SPEED, MAX_VELOCITY, SINKING_SPEED,
    SWIMMING_PACE, TUCK, WATER_JUMP_SPEED,
};
use racc_map::Hull;

use super::Posture;
use super::forces::{after_friction, axes, climbed, pushed, swum, wish};
use crate::mesh::{MoverStop, Travel};
use crate::terrain::{Brush, Effect, Poses, Sweep, Terrain, liquid_harm};

/// The length of a bot's command on a server with the usual frame rate.
pub const TICK: f32 = 0.03;
/// The ducking of a player on the ground takes 0.4 s.
const TICKS_TO_DUCK: u8 = 14;

pub struct Dummy<'t> {
    pub posture: Posture,
    pub has_long_jump: bool,
    pub damage: f32,
    /// The kinds of travel that the map has lent a hand with.
    pub travel: Travel,
    /// The first mover that it ran into.
    pub bumped: Option<MoverStop>,
    terrain: &'t Terrain<'t>,
    poses: Poses,
    held: Keys,
    ducking_for: u8,
    /// Seconds until a trigger can hurt it again.
    spared_for: f32,
    ladder: Option<Brush>,
    /// What pushes and belts add to its velocity.
    carried: Vec3,
    belt: Vec3,
    /// While it vaults out of water: toward the bank.
    vault: Option<Vec2>,
}

impl<'t> Dummy<'t> {
    /// `None` if there is no room. It starts ducked if it must.
    pub fn new(terrain: &'t Terrain<'t>, poses: Poses, mut posture: Posture) -> Option<Dummy<'t>> {
        posture.feet.z += 0.125;
        posture.ducked |= !terrain.fits(Hull::Standing, posture.feet, &poses);
        if posture.ducked && !terrain.fits(Hull::Ducked, posture.feet, &poses) {
            return None;
        }
        let mut dummy = Dummy {
            posture,
            has_long_jump: false,
            damage: 0.0,
            travel: Travel::empty(),
            bumped: None,
            terrain,
            poses,
            held: Keys::empty(),
            ducking_for: 0,
            spared_for: 0.0,
            ladder: None,
            carried: Vec3::ZERO,
            belt: Vec3::ZERO,
            vault: None,
        };
        dummy.find_footing();
        dummy.meet_volumes();
        Some(dummy)
    }

    /// Runs one command.
    pub fn tick(&mut self, keys: Keys) {
        self.duck(keys.contains(Keys::DUCK));
        if let Some(ladder) = self.ladder.filter(|_| self.vault.is_none()) {
            self.climb(keys, &ladder);
        } else if self.posture.swims() || self.vault.is_some() {
            self.swim(keys);
        } else {
            self.run(keys);
        }
        self.held = keys;
        self.meet_volumes();
    }

    fn hull(&self) -> Hull {
        Hull::of_player(self.posture.ducked)
    }

    fn sweep(&self, from: Vec3, by: Vec3) -> Sweep {
        self.terrain
            .sweep(self.hull(), from, from + by, &self.poses)
    }

    fn duck(&mut self, wanted: bool) {
        let body = &mut self.posture;
        let shift = if body.on_ground { 0.0 } else { TUCK };
        self.ducking_for = if wanted {
            self.ducking_for.saturating_add(1)
        } else {
            0
        };
        if wanted && !body.ducked && (!body.on_ground || self.ducking_for >= TICKS_TO_DUCK) {
            (body.ducked, body.feet.z) = (true, body.feet.z + shift);
        } else if !wanted
            && body.ducked
            && self
                .terrain
                .fits(Hull::Standing, body.feet - Vec3::Z * shift, &self.poses)
        {
            (body.ducked, body.feet.z) = (false, body.feet.z - shift);
        }
    }

    fn run(&mut self, keys: Keys) {
        let physics = self.terrain.physics;
        let half_fall = physics.gravity * self.posture.gravity * TICK / 2.0;
        let (forward, right) = axes(self.posture.view);
        self.posture.velocity.z += std::mem::take(&mut self.carried.z) * TICK;
        if self.posture.on_ground && (keys - self.held).contains(Keys::JUMP) {
            self.jump(keys);
        }
        let mut level = self.posture.velocity.truncate();
        let on_ground = self.posture.on_ground;
        if on_ground && level != Vec2::ZERO {
            let ahead =
                self.posture.feet + (level.normalize() * 16.0).extend(-self.hull().half_size().z);
            level = after_friction(
                level,
                if self.sweep(ahead, Vec3::Z * -34.0).is_clear() {
                    2.0
                } else {
                    1.0
                },
                TICK,
            );
        }
        let wish = wish(
            keys - Keys::SWIM_UP - Keys::SWIM_DOWN,
            forward.extend(0.0),
            right,
            &self.posture,
            &physics,
        );
        let rise = if on_ground {
            0.0
        } else {
            self.posture.velocity.z - half_fall
        };
        self.advance(
            pushed(level, wish.truncate(), on_ground, TICK).extend(rise),
            on_ground,
        );
        let body = &mut self.posture;
        body.velocity.z = if body.on_ground {
            0.0
        } else {
            body.velocity.z - half_fall
        };
        // Water breaks a fall, but one is not trusted to shallows that may have drained.
        if body.on_ground && !body.swims() {
            self.damage += physics.fall_damage(-rise);
        }
    }

    fn jump(&mut self, keys: Keys) {
        let body = &mut self.posture;
        body.on_ground = false;
        body.velocity.z = JUMP_SPEED;
        if self.has_long_jump
            && keys.contains(Keys::DUCK)
            && body.velocity.truncate().length() > 50.0
        {
            body.velocity = (body.view.forward() * LONG_JUMP_SPEED[0]).with_z(LONG_JUMP_SPEED[1]);
        }
    }

    fn climb(&mut self, keys: Keys, ladder: &Brush) {
        let centre = self.hull().centre(self.posture.feet);
        let mut velocity = self.posture.velocity;
        // A ladder that is brushed at this speed may as well be missed.
        self.damage += self.terrain.physics.fall_damage(-velocity.z);
        if let Some(normal) = ladder.face_toward(&self.terrain.map.hulls, centre) {
            velocity = if keys.contains(Keys::JUMP) {
                normal * LADDER_JUMP_SPEED
            } else {
                climbed(keys, &self.posture, normal)
            };
        }
        self.travel |= Travel::LADDER;
        self.advance(velocity, false);
    }

    fn swim(&mut self, keys: Keys) {
        let body = self.posture;
        if self.vault.is_none() && body.water_level == 2 && self.faces_bank() {
            self.vault = Some(body.view.level());
            self.posture.velocity.z = WATER_JUMP_SPEED;
            self.travel |= Travel::WATER_JUMP;
        }
        let velocity = match self.vault {
            Some(bank) => (bank * 50.0).extend(self.posture.velocity.z),
            None => {
                let wish = wish(
                    keys,
                    body.view.forward(),
                    axes(body.view).1,
                    &body,
                    &self.terrain.physics,
                );
                swum(
                    body.velocity,
                    if wish == Vec3::ZERO {
                        Vec3::Z * -SINKING_SPEED
                    } else {
                        wish
                    } * SWIMMING_PACE,
                    TICK,
                )
            }
        };
        self.travel |= Travel::SWIM;
        self.carried.z = 0.0;
        self.advance(velocity, self.vault.is_none());
        if self.posture.water_level == 0 || self.posture.velocity.z < 1.0 {
            self.vault = None;
        }
    }

    /// Whether there is a wall just ahead, which ends below the top of the head.
    fn faces_bank(&self) -> bool {
        let (body, hull) = (&self.posture, self.hull());
        let ahead = (body.view.level() * 24.0).extend(0.0);
        let line = |height: f32| {
            let from = hull.centre(body.feet) + Vec3::Z * height;
            self.terrain
                .sweep(Hull::Point, from, from + ahead, &self.poses)
        };
        let low = line(8.0);
        let approaches = body.velocity.z >= -180.0 && body.velocity.dot(ahead) >= 0.0;
        approaches
            && !low.is_clear()
            && low.normal.z.abs() < 0.1
            && line(hull.half_size().z).is_clear()
    }

    /// Moves for one tick, over a step if that is allowed and gets farther.
    fn advance(&mut self, velocity: Vec3, may_step: bool) {
        let (from, velocity) = (
            self.posture.feet,
            velocity.clamp(Vec3::splat(-MAX_VELOCITY), Vec3::splat(MAX_VELOCITY)) + self.carried,
        );
        let (mut feet, mut left) = self.slide(from, velocity);
        if may_step && left != velocity {
            let step = Vec3::Z * self.terrain.physics.step_height;
            let (over, left_over) = self.slide(self.sweep(from, step).end, velocity);
            let down = self.sweep(over, -step);
            let covered = |end: Vec3| (end - from).truncate().length_squared();
            if down.hit_floor() && covered(down.end) > covered(feet) {
                (feet, left) = (down.end, left_over.with_z(left.z));
            }
        }
        (self.posture.feet, self.posture.velocity) = (feet, left - self.carried);
        self.find_footing();
    }

    /// Where a tick at this velocity ends, and what the walls leave of the velocity.
    fn slide(&mut self, mut feet: Vec3, mut velocity: Vec3) -> (Vec3, Vec3) {
        let mut walls = ArrayVec::<Vec3, 4>::new();
        let mut seconds = TICK;
        while !walls.is_full() && velocity != Vec3::ZERO {
            let sweep = self.sweep(feet, velocity * seconds);
            feet = sweep.end;
            if sweep.is_clear() {
                break;
            }
            self.bumped = self
                .bumped
                .or_else(|| self.terrain.solids[sweep.solid?].when);
            seconds *= 1.0 - sweep.fraction;
            velocity = velocity.reject_from_normalized(sweep.normal);
            if let Some(other) = walls.iter().find(|wall| wall.dot(velocity) < -0.01) {
                let crease = other.cross(sweep.normal).normalize_or_zero();
                velocity = crease * crease.dot(velocity);
            }
            walls.push(sweep.normal);
        }
        (feet, velocity)
    }

    fn find_footing(&mut self) {
        let below = (self.posture.velocity.z <= 180.0)
            .then(|| self.sweep(self.posture.feet, Vec3::Z * -2.0));
        let floor = below.filter(Sweep::hit_floor);
        let body = &mut self.posture;
        body.on_ground = floor.is_some();
        self.belt = floor
            .and_then(|floor| floor.solid)
            .map_or(Vec3::ZERO, |solid| self.terrain.solids[solid].belt);
        if let Some(floor) = floor.filter(|_| !body.swims()) {
            body.feet = floor.end;
        }
        let liquid = self.terrain.liquid(body.feet + Vec3::Z);
        body.water_level = 0;
        if liquid.is_liquid() {
            let higher = [Hull::of_player(body.ducked).centre(body.feet), body.eyes()];
            body.water_level = 1 + higher
                .iter()
                .take_while(|&&point| self.terrain.liquid(point).is_liquid())
                .count() as u8;
            self.damage += liquid_harm(liquid) * f32::from(body.water_level) * TICK;
        }
    }

    fn meet_volumes(&mut self) {
        let (mut push, mut exit, mut harm) = (self.belt, None, 0.0);
        self.ladder = None;
        self.terrain.each_volume(
            self.hull(),
            self.posture.feet,
            &self.poses,
            |volume| match volume.effect {
                Effect::Ladder => self.ladder = self.ladder.or(Some(volume.brush)),
                Effect::Push(speed) => {
                    push += speed;
                    self.travel |= Travel::PUSH;
                }
                Effect::Teleport { feet } => exit = Some(feet),
                Effect::Hurt(rate) => harm += rate,
                Effect::Gravity(factor) => self.posture.gravity = factor,
                Effect::Liquid(_) => {}
            },
        );
        self.spared_for -= TICK;
        if harm > 0.0 && self.spared_for <= 0.0 {
            self.damage += harm * HURT_INTERVAL;
            self.spared_for = HURT_INTERVAL;
        }
        if push == Vec3::ZERO {
            self.posture.velocity += self.carried;
        }
        self.carried = push;
        self.posture.on_ladder = self.ladder.is_some();
        if let Some(feet) = exit {
            (self.posture.feet, self.posture.velocity, self.carried) =
                (feet, Vec3::ZERO, Vec3::ZERO);
            self.travel |= Travel::TELEPORT;
            self.find_footing();
        }
    }
}
