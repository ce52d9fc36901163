//! What the mind goes by during one command, in parts, so that each behaviour is given only those
//! that it needs.

use glam::{Vec2, Vec3};
use racc_base::geometry::across;
use racc_games::weapons::stock::GAUSS_CELLS;
use racc_games::{Locations, Physics, Rules, Slot, WeaponTable};
use racc_nav::geography::PostId;
use racc_nav::mesh::{Mesh, Travel};
use racc_nav::routes::Traveller;
use racc_tuning::Tuning;
use rand_pcg::Pcg32;

use super::judgement::{Judgement, guess_seconds};
use super::needs::Needs;
use super::weapons::can_hurt_friends;
use super::{Assignment, KnownWeapons, Mode};
use crate::legs::{LONG_JUMPS_FROM, LegsStatus};
use crate::memory::{Lead, LeadSource, Mate, Memory};
use crate::percepts::{Attention, Percepts};
use crate::profile::{Faculties, Habits, Personality, SkillLimits};

/// What a bot senses and remembers at one moment, and the weights that it gives to that.
pub struct Beliefs<'a> {
    pub percepts: &'a Percepts,
    pub memory: &'a mut Memory,
    pub known_weapons: &'a KnownWeapons,
    /// `None` while the bot moves by sight alone.
    pub mesh: Option<&'a Mesh>,
    pub now: f64,
    pub tuning: &'a Tuning,
}

/// Who a bot is, and how well it plays.
pub struct Persona<'a> {
    pub slot: Slot,
    pub name: &'a str,
    pub faculties: Faculties,
    pub personality: Personality,
    pub habits: Habits,
    pub skill_limits: &'a SkillLimits,
    /// How far the view trails a moving target, in seconds.
    pub mouse_lag: f32,
    /// It has teammates, and plays with them.
    pub has_squad: bool,
    pub assignment: Option<Assignment>,
}

/// What every player on the server knows.
#[derive(Clone, Copy)]
pub struct GameFacts<'a> {
    pub mode: &'static Mode,
    pub rules: Rules,
    pub locations: &'a Locations,
    pub physics: &'a Physics,
    pub weapon_table: &'a WeaponTable,
    /// Bots are to attack nobody.
    pub hold_fire: bool,
}

/// All the parts. Only a mind's own top level takes this, and hands them out.
pub struct MindInput<'a> {
    pub beliefs: Beliefs<'a>,
    pub persona: Persona<'a>,
    pub game: GameFacts<'a>,
    /// How the legs got on in the last command.
    pub status: LegsStatus,
    /// Since the mind last decided.
    pub seconds: f32,
    pub attention: &'a mut Attention,
    pub random: &'a mut Pcg32,
}

impl Beliefs<'_> {
    pub(super) fn feet(&self) -> Vec3 {
        self.percepts.body.feet
    }

    pub(super) fn own_needs(&self) -> Needs<'_> {
        Needs::own(self.percepts, self.known_weapons, &self.tuning.needs)
    }

    pub(super) fn judgement(&self) -> Option<Judgement<'_>> {
        Judgement::new(self.mesh?, self.memory, self.feet())
    }

    pub(super) fn seconds_to(&self, at: Vec3, post: Option<PostId>) -> f32 {
        match self.judgement().zip(post) {
            Some((judgement, post)) => judgement.seconds_to(at, post),
            None => guess_seconds(self.feet(), at),
        }
    }

    pub(super) fn seconds_to_place(&self, at: Vec3) -> f32 {
        self.seconds_to(at, self.mesh.and_then(|mesh| mesh.post_at(at)))
    }

    /// Firm ground near a place that was only spoken of.
    pub(super) fn standing_room(&self, near: Vec3) -> Option<Vec3> {
        let Some(judgement) = self.judgement() else {
            return Some(near);
        };
        let post = judgement.mesh.post_at(near)?;
        let beside = judgement
            .geography
            .post(post)
            .steps
            .iter()
            .map(|step| step.to);
        let firm = [post]
            .into_iter()
            .chain(beside)
            .find(|&post| judgement.can_stand(post));
        firm.map(|post| judgement.at(post))
    }

    /// Steps alone do not tell an enemy from a teammate who does not say where he is.
    pub(super) fn may_be_a_mate(&self, lead: &Lead) -> bool {
        let is_near = |mate: &Mate| {
            mate.plan.is_none()
                && mate.feet.distance(lead.at)
                    < 300.0 + Physics::STOCK.max_speed * (lead.when - mate.when).abs() as f32
        };
        lead.source == LeadSource::Steps
            && lead.who.is_none()
            && self.memory.mates.iter().any(is_near)
    }

    /// Whether its feet are within some distance of a place on the same floor.
    pub(super) fn is_within(&self, distance: f32, of: Vec3) -> bool {
        across(self.feet(), of) < distance && (-40.0..70.0).contains(&(of.z - self.feet().z))
    }

    /// Whether there is room for a few steps that way.
    pub(super) fn is_open(&self, way: Vec2) -> bool {
        let (feet, step) = (self.feet(), (way * 56.0).extend(0.0));
        match self.mesh {
            Some(mesh) => mesh.areas.is_open_between(feet, feet + step),
            None => self.percepts.ranges.is_none_or(|ranges| ranges.allow(step)),
        }
    }

    /// Whether a long jump, which goes where the view points, would take it about that way over open ground.
    pub(super) fn can_long_jump(&self, way: Vec2, skill_limits: &SkillLimits) -> bool {
        /// In the steps of [`Beliefs::is_open`].
        const LENGTH: f32 = 8.0;
        let (body, ahead) = (&self.percepts.body, self.percepts.body.view.level());
        self.percepts.inventory.has_long_jump
            && skill_limits.agility >= LONG_JUMPS_FROM
            && self.percepts.looked
            && body.on_ground
            && !body.ducked
            && body.velocity.length() > 100.0
            && ahead.dot(way) > 0.6
            && self.mesh.is_some()
            && self.is_open(LENGTH * ahead)
    }

    fn gauss_cells(&self) -> u32 {
        let gauss = self.known_weapons.gauss(&self.percepts.inventory);
        gauss.map_or(0, |gauss| gauss.rounds())
    }

    /// See [`Traveller::may_use_gauss_recoil`].
    pub(super) fn may_use_gauss_recoil(&self, skill_limits: &SkillLimits, rules: Rules) -> bool {
        skill_limits.gauss_jumps
            && self.gauss_cells() >= GAUSS_CELLS + self.tuning.travel.kept_cells as u32
            && self.percepts.health > self.tuning.travel.frail
            && !can_hurt_friends(self.percepts, rules)
    }

    pub(super) fn equipment(&self, skill_limits: &SkillLimits) -> Travel {
        let inventory = &self.percepts.inventory;
        let mut equipment = Travel::empty();
        equipment.set(Travel::LONG_JUMP, inventory.has_long_jump);
        equipment.set(
            Travel::GAUSS_JUMP,
            skill_limits.gauss_jumps && self.gauss_cells() >= GAUSS_CELLS,
        );
        equipment
    }

    pub(super) fn traveller(&self, skill_limits: &SkillLimits) -> Traveller {
        Traveller {
            health: self.percepts.health,
            equipment: self.equipment(skill_limits),
            tuning: self.tuning.routes,
            ..Traveller::default()
        }
    }
}
