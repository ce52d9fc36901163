//! Logs what a bot senses and feels, for `racc set log trace` and `racc plots`.

use crate::sense_record::{BotState, PlayerSighting, ProjectileSighting, SenseRecord, Sensed};
use crate::{Bot, BotFrame};

impl Bot {
    pub(super) fn log_senses(&self, frame: &BotFrame) {
        let (percepts, time) = (self.senses.percepts(), frame.now);
        let record = |sensed| {
            let bot = self.profile.name.to_string();
            log::trace!("{}", SenseRecord { bot, time, sensed });
        };
        record(Sensed::State(BotState {
            hearing_floor: self.senses.floor(&frame.surroundings.playing_sounds, time),
            panic: self.mind.panic(),
            hand: self.mouse.reaction(),
            goal: self.mind.top_goal(),
            reflex: self.mind.active_reflex(),
        }));
        for &noise in &percepts.noises {
            record(Sensed::Noise(noise));
        }
        if !percepts.looked {
            return;
        }
        record(Sensed::Look);
        for seen in &percepts.players {
            record(Sensed::Player(PlayerSighting {
                who: seen.who,
                outfit: seen.outfit,
                light: seen.light,
                size: seen.size,
                health: self.memory.enemies.health(seen.who, time),
            }));
        }
        for seen in &percepts.projectiles {
            record(Sensed::Projectile(ProjectileSighting {
                kind: seen.kind,
                light: seen.light,
                size: seen.size,
                will_hit: seen.hits_in.is_some(),
            }));
        }
        if let Some(ranges) = percepts.ranges {
            record(Sensed::Ranges(ranges.0.map(|range| range.1)));
        }
        if let Some(fan) = percepts.fan {
            record(Sensed::Fan(fan.distances));
        }
    }
}
