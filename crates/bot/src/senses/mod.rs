//! The senses: the only reader of the live world.

mod hearing;
mod line_of_fire;
mod mines;
mod monsters;
mod news;
mod noticing;
mod objectives;
mod occlusion;
mod playing_sounds;
mod projectile;
mod radio;
mod screen;
mod sight;
mod surroundings;
mod touch;
mod world;

use glam::Vec3;
use racc_base::geometry::View;
use racc_games::physics::{FREE_HOPS_KEY, LONG_JUMP_KEY};
use racc_games::{Event, FlagState, Hud, Slot};
use racc_map::AudibleSet;
use racc_mind::brain::Mode;
use racc_mind::percepts::{Attention, Call, Percepts};
use racc_mind::profile::SkillLimits;
use racc_nav::motion::Posture;

use playing_sounds::Ears;
pub use playing_sounds::{PlayingSound, PlayingSounds};
pub use surroundings::Surroundings;
pub use world::{Body, EntityClass, Hit, Life, Trace, TraceFilter, World, WorldEntity};

/// Which sounds the engine sends to a player changes little within this distance.
const AUDIBLE_SET_HOLDS: f32 = 64.0;

/// What a bot knows from its own hands.
#[derive(Clone, Copy)]
pub struct HandState {
    /// Without the recoil.
    pub view: View,
    /// Seconds for which the second button has been down.
    pub charge: f32,
}

/// One bot's senses.
pub struct Senses {
    slot: Slot,
    skill_limits: SkillLimits,
    /// For measuring what hearing adds.
    pub is_deaf: bool,
    /// Whom its orders make a friend and an enemy, whatever the teams are.
    pub(crate) leader: Option<Slot>,
    pub(crate) named_enemy: Option<Slot>,
    screen: screen::Screen,
    sight: sight::Vision,
    shadows: occlusion::Occlusion,
    hearing: hearing::Hearing,
    audible_set: AudibleSet,
    audible_set_at: Option<Vec3>,
    touch: touch::Touch,
    news: news::News,
    radio: radio::Radio,
    percepts: Percepts,
    /// What its display shows.
    flags: Option<[FlagState; 2]>,
    /// What has come in since the last command.
    recoil: Option<[f32; 2]>,
    died: u32,
}

impl Senses {
    pub fn new(slot: Slot, skill_limits: SkillLimits) -> Senses {
        Senses {
            slot,
            skill_limits,
            is_deaf: false,
            leader: None,
            named_enemy: None,
            screen: Default::default(),
            sight: Default::default(),
            shadows: Default::default(),
            hearing: Default::default(),
            audible_set: Default::default(),
            audible_set_at: None,
            touch: Default::default(),
            news: Default::default(),
            radio: Default::default(),
            percepts: Percepts::default(),
            flags: None,
            recoil: None,
            died: 0,
        }
    }

    pub fn set_skill_limits(&mut self, skill_limits: SkillLimits) {
        self.skill_limits = skill_limits;
    }

    /// What was heard and felt in the last life was somewhere else.
    pub fn start_life(&mut self) {
        (self.sight, self.hearing, self.touch, self.recoil) = Default::default();
    }

    /// A teammate has begun to say something.
    pub fn receive(&mut self, from: Slot, call: Call, now: f64) {
        self.radio
            .receive(from, call, self.skill_limits.reaction_seconds, now);
    }

    pub fn notice(&mut self, event: &Event, now: f64) {
        self.news.read(event, self.slot, now);
        match event {
            Event::Hud(slot, _) if *slot != self.slot => {}
            Event::Hud(_, Hud::Damage { health, from }) => self.touch.wound(*health, *from),
            Event::Hud(_, Hud::Flags(states)) => self.flags = *states,
            Event::Hud(_, hud) => {
                self.percepts.inventory.read(hud);
                self.screen.read(hud, now);
            }
            Event::Death { victim, .. } => self.died |= 1 << victim.index(),
            _ => {}
        }
    }

    /// Call after the surroundings have noticed the sound, and before it is added to their soundscape.
    pub fn hear(&mut self, new: &mut PlayingSound, surroundings: &Surroundings) {
        let ears = self.ears();
        if new.sound.by == Some(self.slot) {
            self.recoil = new.sound.recoil().or(self.recoil);
        } else if new.level(ears) > 0.0 && !surroundings.carries(&new.sound, &self.audible_set) {
            new.withheld |= 1 << self.slot.index();
        } else if !self.is_deaf {
            self.news.hear(&new.sound);
            self.hearing.hear(new, &surroundings.playing_sounds, ears);
        }
    }

    /// The noise that a sound has to stand out from.
    pub fn floor(&self, playing_sounds: &PlayingSounds, now: f64) -> f32 {
        playing_sounds.floor(self.ears(), now)
    }

    pub fn percepts(&self) -> &Percepts {
        &self.percepts
    }

    fn ears(&self) -> Ears {
        Ears {
            of: self.slot,
            at: self.percepts.body.eyes(),
        }
    }

    pub fn sense(
        &mut self,
        world: &dyn World,
        own: &Body,
        HandState { view, charge }: HandState,
        attention: &Attention,
        (surroundings, mode): (&Surroundings, &Mode),
        now: f64,
    ) -> &Percepts {
        let percepts = &mut self.percepts;
        percepts.body = Posture {
            feet: own.feet(),
            velocity: own.velocity,
            view,
            on_ground: own.on_ground,
            ducked: own.ducked,
            on_ladder: own.on_ladder,
            water_level: own.water_level,
            gravity: own.gravity,
            charge,
        };
        (percepts.health, percepts.armour, percepts.standing_on) =
            (own.health, own.armour, own.standing_on);
        percepts.inventory.set_owned(own.weapons);
        (percepts.recoil, percepts.died) = (self.recoil.take(), std::mem::take(&mut self.died));
        self.news
            .deliver(world, own, &surroundings.roster, percepts);
        percepts.calls.clear();
        percepts.calls.extend(self.radio.take_until(now));
        percepts.noises.clear();
        percepts.looked = self.sight.is_due(self.slot, now);
        if percepts.looked {
            let sunk_in = now - f64::from(self.skill_limits.reaction_seconds);
            percepts.noises.extend(self.hearing.take_until(sunk_in));
        }
        (percepts.feeling, percepts.hurt_from) =
            self.touch
                .feel(own, surroundings.blood(self.slot), &percepts.noises);
        let others = world
            .players()
            .iter()
            .filter(|other| other.slot != own.slot && other.life == Life::Alive && other.visible);
        percepts.touching = others
            .filter(|other| other.touches(own))
            .map(Body::feet)
            .next();
        if percepts.looked {
            percepts.inventory.has_long_jump = world.has_physics_key(self.slot, LONG_JUMP_KEY);
            percepts.hops_are_capped = !world.has_physics_key(self.slot, FREE_HOPS_KEY);
            let picture = self.screen.picture(view, now);
            let eyes = sight::Eyes {
                shadows: &self.shadows,
                world,
                surroundings,
                own,
                mode,
                leader: self.leader,
                named_enemy: self.named_enemy,
                skill_limits: &self.skill_limits,
                view,
                picture,
                now,
            };
            self.sight.look(&eyes, attention, percepts);
            percepts.objectives = eyes.objectives(self.flags);
            if let Some(surfaces) = &surroundings.surfaces
                && self
                    .audible_set_at
                    .is_none_or(|at| at.distance(own.eyes) > AUDIBLE_SET_HOLDS)
            {
                surfaces.place(&mut self.audible_set, own.eyes);
                self.audible_set_at = Some(own.eyes);
            }
            let ears = Ears {
                of: self.slot,
                at: own.eyes,
            };
            percepts.ambience.clear();
            percepts
                .ambience
                .extend(
                    surroundings
                        .playing_sounds
                        .ambience(ears, now)
                        .take(if self.is_deaf {
                            0
                        } else {
                            percepts.ambience.capacity()
                        }),
                );
            percepts.named_enemy = self.named_enemy;
            percepts.teammates = surroundings.roster.teammates(self.slot);
            let is_mate = |other: &Body| percepts.teammates & 1 << other.slot.index() != 0;
            percepts.has_human_teammate = percepts.teammates != 0
                && world
                    .players()
                    .iter()
                    .any(|other| other.human && is_mate(other));
        }
        percepts
    }
}
