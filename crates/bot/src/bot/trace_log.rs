//! What a bot senses and feels, in words, for `racc set log trace` and `racc plots`.

use crate::{Bot, BotFrame};

impl Bot {
    pub(super) fn log_senses(&self, frame: &BotFrame) {
        let (percepts, now) = (self.senses.percepts(), frame.now);
        let say = |what: std::fmt::Arguments| log::trace!("{} {now:.2} {what}", self.profile.name);
        let floor = self.senses.floor(&frame.surroundings.playing_sounds, now);
        let (panic, hand) = (self.mind.panic(), self.mouse.reaction());
        say(format_args!(
            "feels floor {floor:.4} panic {panic:.2} hand {hand:.3} and wants to {}",
            self.mind.goal()
        ));
        for noise in &percepts.noises {
            say(format_args!(
                "hears {:?} near {:.0} loudness {:.4} surprise {:.2}",
                noise.kind, noise.at, noise.loudness, noise.surprise
            ));
        }
        if !percepts.looked {
            return;
        }
        say(format_args!("looks"));
        for seen in &percepts.players {
            say(format_args!(
                "sees player {} model {:?} weapon {:?} light {:.2} size {:.0} health {:.0}",
                seen.who.0,
                seen.outfit.model,
                seen.outfit.weapon,
                seen.light,
                seen.size,
                self.memory.enemies.health(seen.who, now),
            ));
        }
        for seen in &percepts.projectiles {
            let outcome = if seen.hits_in.is_some() {
                "hit"
            } else {
                "miss"
            };
            say(format_args!(
                "sees {:?} light {:.2} size {:.0} which will {outcome}",
                seen.kind, seen.light, seen.size
            ));
        }
        if let Some(ranges) = percepts.ranges {
            say(format_args!(
                "has room {:.0?}",
                ranges.0.map(|range| range.1)
            ));
        }
        if let Some(fan) = percepts.fan {
            say(format_args!("fans {:.0?}", fan.distances));
        }
    }
}
