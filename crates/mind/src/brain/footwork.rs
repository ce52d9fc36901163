//! Footwork in a fight: circle the enemy at the weapon's best range, and never keep to one course.

use glam::{Vec2, Vec3};
use racc_base::geometry::heading;
use racc_games::Keys;
use racc_nav::motion::{Gaze, Stride};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::Beliefs;
use super::weapons::{Shooter, WeaponHandling};
use crate::memory::Enemy;
use crate::percepts::Attention;
use crate::profile::SkillLimits;

#[derive(Default)]
pub struct Footwork {
    /// The way that the bot is stepping, which side it is circling to, and until when.
    step: Vec2,
    side: f32,
    side_until: f64,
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
        if percepts.looked || self.step == Vec2::ZERO {
            self.step = Vec2::ZERO;
            let distance = enemy.last.feet.distance(body.feet);
            let ideal = weapons
                .best_range(shooter, distance)
                .filter(|&ideal| distance < tuning.duel_range.max(2.0 * ideal))?;
            self.choose_side(
                enemy.last.feet,
                beliefs,
                shooter.persona.skill_limits,
                random,
            );
            let toward = heading(body.feet, enemy.last.feet);
            // A blow has to be run up to.
            self.runs_up = ideal < 80.0;
            let steepest = if self.runs_up { 3.0 } else { tuning.closing };
            let ideal = ideal * if self.runs_up { 1.0 } else { tuning.standoff };
            let closing =
                ((distance - ideal) / tuning.range_slack).clamp(-tuning.backing, steepest);
            let ways = [
                (self.side, closing),
                (-self.side, closing),
                (self.side, 0.0),
                (-self.side, 0.0),
                (self.side, 2.0),
                (-self.side, -2.0),
                (0.0, 1.0),
            ];
            let mut ways = ways.into_iter().map(|(side, closing)| {
                (
                    side,
                    (toward.perp() * side + toward * closing).normalize_or_zero(),
                )
            });
            let is_safe = |way: Vec2| {
                let next = body.feet + (way * 80.0).extend(0.0);
                weapons.keep_clear(now).is_none_or(|(blast, radius)| {
                    next.distance(blast) > radius.min(body.feet.distance(blast))
                })
            };
            (self.side, self.step) = ways.find(|way| is_safe(way.1) && beliefs.is_open(way.1))?;
        }
        let stands = !shooter.persona.skill_limits.tactics && !self.runs_up;
        Some(Stride {
            velocity: (self.step * if stands { 0.0 } else { Keys::SPEED }).extend(0.0),
            ..Stride::default()
        })
    }

    /// A runner who is being shot at swerves from side to side, where there is room.
    pub fn swerve(
        &mut self,
        stride: Stride,
        enemy: Vec3,
        beliefs: &Beliefs,
        skill_limits: &SkillLimits,
        random: &mut Pcg32,
    ) -> Stride {
        let (course, speed) = stride.velocity.truncate().normalize_and_length();
        let is_plain = speed > 200.0
            && beliefs.percepts.body.on_ground
            && !stride.jump
            && !stride.duck
            && matches!(stride.gaze, Gaze::Ahead(_));
        if !is_plain || beliefs.mesh.is_none() {
            return stride;
        }
        if beliefs.percepts.looked {
            self.choose_side(enemy, beliefs, skill_limits, random);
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

    fn choose_side(
        &mut self,
        enemy: Vec3,
        beliefs: &Beliefs,
        skill_limits: &SkillLimits,
        random: &mut Pcg32,
    ) {
        let (feet, now, tuning) = (beliefs.feet(), beliefs.now, &beliefs.tuning.footwork);
        if now >= self.side_until {
            let first = if random.random_bool(0.5) { 1.0 } else { -1.0 };
            self.side = if now - self.side_until > 1.0 || self.side == 0.0 {
                first
            } else {
                -self.side
            };
            // A slower player changes course less often.
            let slowness = f64::from(skill_limits.reaction_seconds / 0.15).sqrt();
            self.side_until = now
                + slowness
                    * random.random_range(
                        tuning.shortest_step..=tuning.shortest_step + tuning.step_spread,
                    );
        }
        // It steps away from a teammate's line of fire, not across it.
        let aside = heading(feet, enemy).perp();
        let beside = beliefs
            .memory
            .mates
            .iter()
            .filter(|mate| now - mate.when < 1.5 && mate.feet.distance(feet) < 400.0);
        let offsets = beside.map(|mate| (mate.feet - feet).truncate().dot(aside));
        if let Some(offset) = offsets
            .min_by(|a, b| a.abs().total_cmp(&b.abs()))
            .filter(|offset| offset.abs() < 72.0)
        {
            self.side = -offset.signum();
        }
    }
}
