//! One decision: everything that wants the legs, the gaze or the trigger is asked for its bid.

use racc_games::{Keys, Slot};
use racc_mind::arbiters::{GazeArbiter, LegsArbiter, MoveIntent, TriggerArbiter, TriggerIntent};
use racc_mind::brain::{Beliefs, GameFacts, Mind, MindInput, Persona};
use racc_mind::percepts::Attention;
use racc_nav::motion::Stride;
use racc_nav::routes::SearchBudget;

use super::hands::Controls;
use super::locomotion::Locomotion;
use crate::outside::Outside;
use crate::{Bot, BotFrame};

/// The bidders, and what they go by.
pub struct Decision<'a> {
    mind: &'a mut Mind,
    outside: &'a mut Outside,
    locomotion: &'a mut Locomotion,
    input: MindInput<'a>,
}

impl Bot {
    pub(super) fn decision<'a>(
        &'a mut self,
        slot: Slot,
        frame: &'a BotFrame,
        seconds: f32,
    ) -> Decision<'a> {
        self.attention = Attention::default();
        let (percepts, faculties) = (self.senses.percepts(), self.faculties());
        let input = MindInput {
            beliefs: Beliefs {
                percepts,
                memory: &mut self.memory,
                known_weapons: &self.known_weapons,
                mesh: frame.mesh,
                now: frame.now,
                tuning: &self.weights,
            },
            persona: Persona {
                slot,
                name: &self.profile.name,
                faculties,
                personality: self.profile.personality,
                habits: self.habits,
                skill_limits: &self.skill_limits,
                mouse_lag: self.mouse.lag(),
                has_squad: faculties.squad && percepts.teammates != 0,
                assignment: self.orders.assignment(),
            },
            game: GameFacts {
                mode: frame.mode,
                rules: frame.rules,
                locations: frame.locations,
                physics: &frame.physics,
                weapon_table: frame.weapon_table,
                hold_fire: frame.hold_fire || self.orders.holds_fire,
            },
            status: self.locomotion.status,
            seconds: seconds + std::mem::take(&mut self.routine_seconds),
            attention: &mut self.attention,
            random: &mut self.random,
        };
        Decision {
            mind: &mut self.mind,
            outside: &mut self.outside,
            locomotion: &mut self.locomotion,
            input,
        }
    }
}

impl Decision<'_> {
    pub fn arbitrate_legs(&mut self) -> MoveIntent {
        let mut legs = LegsArbiter::default();
        let takes_over = self.outside.bid_for_legs(&mut legs, &mut self.input);
        if takes_over {
            // The built-in mind's plans and targets would go stale while it is not asked.
            self.mind.start_life(self.input.beliefs.percepts.body.feet);
        }
        if !self.outside.is_in_charge() {
            self.mind.bid_for_legs(&mut legs, &mut self.input);
        }
        self.locomotion.bid_for_legs(&mut legs);
        legs.intent().unwrap_or(MoveIntent::Wander)
    }

    /// `seconds` is the length of the command.
    pub fn walk(&mut self, intent: MoveIntent, seconds: f32, budget: &SearchBudget) -> Stride {
        let swerve = |stride, input: &mut MindInput| self.mind.swerve(stride, input);
        self.locomotion
            .step(intent, seconds, budget, &mut self.input, swerve)
    }

    pub fn arbitrate_gaze_and_trigger(&mut self, stride: Stride) -> Controls {
        let (mut gaze, mut trigger) = (GazeArbiter::default(), TriggerArbiter::default());
        gaze.bid_for_stride(stride.gaze);
        self.outside
            .bid_for_hands(&mut gaze, &mut trigger, &stride, &mut self.input);
        if trigger.winner().is_none() {
            // In a client's bot, the built-in mind only lends the legs a hand.
            self.input.game.hold_fire |= self.outside.is_in_charge();
            self.mind
                .bid_for_hands(&mut gaze, &mut trigger, &stride, &mut self.input);
        }
        let TriggerIntent {
            mut keys, typed, ..
        } = trigger.intent().unwrap_or_default();
        // The limit binds an outside mind too.
        let held = self.input.beliefs.percepts.inventory.held();
        if held.is_some_and(|held| !self.input.game.weapon_table.limit.allows(held.name())) {
            keys -= Keys::ATTACK | Keys::ATTACK2;
        }
        Controls {
            stride,
            look: gaze.winner().zip(gaze.intent()),
            keys,
            typed,
        }
    }
}
