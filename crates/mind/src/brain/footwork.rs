//! Footwork in a fight: circle the enemy at the weapon's best range, and never keep to one course.

use glam::{Vec2, Vec3};
use racc_base::geometry::heading;
use racc_games::physics::eyes;
use racc_map::LineOfSight;
use racc_nav::motion::{Gaze, Stride};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::weapons::{Shooter, WeaponHandling};
use super::{Beliefs, Persona};
use crate::memory::Enemy;
use crate::percepts::Attention;

const TRICKS_TO_SNIPE: f32 = 0.5;

#[derive(Default)]
pub struct Footwork {
    /// The way that the bot is stepping, which side it is circling to, and until when.
    step: Vec2,
    side: f32,
    side_until: f64,
    /// 1 or -1 for a slanting step toward him or away, and more for a straight one.
    closing: f32,
    jumps_at: Option<f64>,
    snipes: bool,
    swerve: Vec2,
    /// Its weapon is a club.
    runs_up: bool,
    /// Where the bot has been dancing about, and since when.
    spot: Option<(Vec3, f64)>,
    /// It keeps to its route until this, and shoots as it goes.
    travels_until: Option<f64>,
}

impl Footwork {
    /// `None` when the legs are better used for getting somewhere.
    pub fn step(
        &mut self,
        target: Option<&Enemy>,
        weapons: &WeaponHandling,
        beliefs: &Beliefs,
        shooter: &Shooter,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) -> Option<Stride> {
        let (percepts, body, now) = (beliefs.percepts, &beliefs.percepts.body, beliefs.now);
        let tuning = &beliefs.tuning.footwork;
        let is_free = now >= *self.travels_until.get_or_insert(now + tuning.leaving_spawn)
            && !body.on_ladder
            && !body.swims();
        let Some(enemy) = target.filter(|_| is_free) else {
            (self.spot, self.step) = (None, Vec2::ZERO);
            return None;
        };
        let spot = self
            .spot
            .filter(|spot| spot.0.distance(body.feet) < 96.0)
            .unwrap_or((body.feet, now));
        self.spot = Some(spot);
        if now - spot.1 > tuning.cornered {
            self.travels_until = Some(now + tuning.moves_on);
        }
        attention.ranges |= beliefs.mesh.is_none();
        let mut stride = None;
        if percepts.looked && !body.is_airborne() || self.step == Vec2::ZERO {
            let was_standing = std::mem::take(&mut self.step) == Vec2::ZERO;
            let distance = enemy.last.feet.distance(body.feet);
            let ideal = weapons.best_range(shooter, distance).filter(|&ideal| {
                distance < tuning.duel_range.max(ideal)
                    || percepts.inventory.is_zoomed() && distance > tuning.ducks_beyond
            })?;
            let is_new =
                self.choose_side(enemy.last.feet, beliefs, shooter.persona, random) || was_standing;
            // A blow has to be run up to.
            self.runs_up = ideal < 80.0;
            let excess = distance - ideal * if self.runs_up { 1.0 } else { tuning.standoff };
            if is_new || self.runs_up {
                let steepest = if self.runs_up { 3.0 } else { tuning.closing };
                let closing = (excess / tuning.range_slack).clamp(-tuning.backing, steepest);
                // The keys have only a straight and a slanting step, so chance gives the mean between them.
                self.closing = (closing + random.random::<f32>()).floor();
            }
            let toward = heading(body.feet, enemy.last.feet);
            self.find_room(toward, weapons.keep_clear(now), beliefs)?;
            self.snipes =
                can_snipe(enemy, beliefs) && shooter.persona.skill_limits.tricks >= TRICKS_TO_SNIPE;
            stride = self.jump(is_new, toward, excess, beliefs, shooter.persona, random);
        }
        let stands = !shooter.persona.skill_limits.tactics && !self.runs_up || self.snipes;
        stride.or(Some(Stride {
            duck: self.snipes,
            ..Stride::running(if stands { Vec2::ZERO } else { self.step })
        }))
    }

    /// Keeps to the step that it has chosen, or else takes the most like it that there is room for.
    /// `blast` is the centre and radius of one of its own.
    fn find_room(
        &mut self,
        toward: Vec2,
        blast: Option<(Vec3, f32)>,
        beliefs: &Beliefs,
    ) -> Option<()> {
        let (feet, side, closing) = (beliefs.feet(), self.side, self.closing);
        let steps = [
            (side, closing),
            (side, 0.0),
            (-side, closing),
            (-side, 0.0),
            (side, 1.0),
            (-side, -1.0),
            (0.0, 1.0),
        ];
        let way = |(side, closing): (f32, f32)| {
            let aside = if closing.abs() > 1.0 { 0.0 } else { side };
            (toward.perp() * aside + toward * closing).normalize_or_zero()
        };
        let is_safe = |way: Vec2| {
            let next = feet + (way * 80.0).extend(0.0);
            blast.is_none_or(|(at, radius)| next.distance(at) > radius.min(feet.distance(at)))
        };
        let step = steps
            .into_iter()
            .find(|&step| is_safe(way(step)) && beliefs.is_open(way(step)))?;
        ((self.side, self.closing), self.step) = (step, way(step));
        if self.side != side {
            self.side_until =
                (self.side_until).max(beliefs.now + beliefs.tuning.footwork.shortest_step);
        }
        Some(())
    }

    /// Now and then a step is a jump, and a long one at an enemy who is `excess` too far off.
    fn jump(
        &mut self,
        is_new: bool,
        toward: Vec2,
        excess: f32,
        beliefs: &Beliefs,
        persona: &Persona,
        random: &mut Pcg32,
    ) -> Option<Stride> {
        /// It gets up to speed first.
        const AFTER: f64 = 0.2;
        const FLIGHT: f64 = 0.6;
        /// In the steps of [`Beliefs::is_open`].
        const LENGTH: f32 = 3.5;
        let (body, now, tuning) = (
            &beliefs.percepts.body,
            beliefs.now,
            &beliefs.tuning.footwork,
        );
        if is_new
            && excess > tuning.long_jumps_beyond
            && beliefs.can_long_jump(toward, persona.skill_limits)
        {
            return Some(Stride::leaping(toward, true));
        } else if is_new {
            let chance = tuning.jumps * persona.skill_limits.agility * persona.habits.jumpiness;
            self.jumps_at = (random.random::<f32>() < chance).then_some(now + AFTER);
        }
        self.jumps_at.take_if(|at| now >= *at)?;
        let is_running = body.on_ground && body.velocity.truncate().dot(self.step) > 180.0;
        (is_running && beliefs.mesh.is_some() && beliefs.is_open(LENGTH * self.step)).then(|| {
            self.side_until = now + FLIGHT;
            Stride {
                jump: true,
                ..Stride::running(self.step)
            }
        })
    }

    /// A runner who is being shot at swerves from side to side, where there is room.
    pub fn swerve(
        &mut self,
        stride: Stride,
        enemy: Vec3,
        beliefs: &Beliefs,
        persona: &Persona,
        random: &mut Pcg32,
    ) -> Stride {
        let (course, speed) = stride.velocity.truncate().normalize_and_length();
        let is_plain = speed > 200.0
            && beliefs.percepts.body.on_ground
            && stride.is_rough
            && !stride.jump
            && !stride.duck
            && matches!(stride.gaze, Gaze::Ahead(_));
        if !is_plain || beliefs.mesh.is_none() {
            return stride;
        }
        if beliefs.percepts.looked {
            self.choose_side(enemy, beliefs, persona, random);
            // Only a change of course across his line of sight throws his aim.
            let aside = heading(beliefs.feet(), enemy).perp() * self.side;
            let swerve = aside.reject_from_normalized(course) * beliefs.tuning.footwork.swerve;
            self.swerve = if beliefs.is_open(1.5 * (course + swerve).normalize())
                && beliefs.is_open(1.5 * course)
            {
                swerve
            } else {
                Vec2::ZERO
            };
        }
        Stride {
            velocity: ((course + self.swerve).normalize_or_zero() * speed)
                .extend(stride.velocity.z),
            ..stride
        }
    }

    /// Returns whether a new step begins.
    fn choose_side(
        &mut self,
        enemy: Vec3,
        beliefs: &Beliefs,
        persona: &Persona,
        random: &mut Pcg32,
    ) -> bool {
        let (feet, now, tuning) = (beliefs.feet(), beliefs.now, &beliefs.tuning.footwork);
        let is_new = now >= self.side_until;
        if is_new {
            let first = if random.random_bool(persona.habits.leftness.into()) {
                1.0
            } else {
                -1.0
            };
            self.side = if now - self.side_until > 1.0 || self.side == 0.0 {
                first
            } else {
                -self.side
            };
            // A slower player changes course less often.
            let slowness = f64::from(persona.skill_limits.reaction_seconds / 0.15).sqrt();
            self.side_until = now
                + slowness
                    * random.random_range(
                        tuning.shortest_step..=tuning.shortest_step + tuning.step_spread,
                    );
        }
        // It steps away from a teammate's line of fire, not across it.
        let aside = heading(feet, enemy).perp();
        let beside = beliefs.memory.mates.near(feet, 400.0, 1.5, now);
        let offsets = beside.map(|mate| (mate.feet - feet).truncate().dot(aside));
        if let Some(offset) = offsets
            .min_by(|a, b| a.abs().total_cmp(&b.abs()))
            .filter(|offset| offset.abs() < 72.0)
        {
            self.side = -offset.signum();
        }
        is_new
    }
}

/// Whether it can keep low and still behind its zoom, and have him in its sights from there.
fn can_snipe(enemy: &Enemy, beliefs: &Beliefs) -> bool {
    let (feet, seen) = (beliefs.feet(), &enemy.last);
    let facing = Vec2::from_angle(seen.yaw.to_radians()).dot(heading(seen.feet, feet));
    beliefs.percepts.inventory.is_zoomed()
        && feet.distance(seen.feet) > beliefs.tuning.footwork.ducks_beyond
        && facing < 0.9
        && (beliefs.mesh).is_some_and(|mesh| {
            mesh.geography
                .walls
                .is_clear(eyes(feet, true), seen.exposed)
        })
}
