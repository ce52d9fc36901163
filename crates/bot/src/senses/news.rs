//! What a player reads at the edges of his screen: obituaries, and what his teammates type.

use arrayvec::ArrayVec;
use racc_base::geometry::{View, heading};
use racc_games::{Event, Scoreboard, Slot, Sound};
use racc_mind::percepts::{DeathRole, Obituary, Percepts, Remark};

use super::{Body, World};

#[derive(Default)]
pub struct News {
    obituaries: ArrayVec<Obituary, 8>,
    remarks: ArrayVec<(Slot, Remark), 4>,
}

impl News {
    pub fn read(&mut self, event: &Event, own: Slot, now: f64) {
        match *event {
            Event::Death { killer, victim } => {
                let part = if victim == own {
                    self.obituaries.truncate(self.obituaries.capacity() - 1);
                    DeathRole::Victim
                } else if killer == Some(own) {
                    DeathRole::Killer
                } else {
                    DeathRole::Bystander
                };
                _ = self.obituaries.try_push(Obituary {
                    killer,
                    victim,
                    when: now,
                    part,
                });
            }
            Event::Chat {
                by,
                team_only: true,
                text,
            } if by != own => {
                _ = self.remarks.try_push((by, Remark::TeamChat(text)));
            }
            _ => {}
        }
    }

    /// The game clicks when the use key finds nothing to work.
    pub fn hear(&mut self, sound: &Sound) {
        if let Some(by) = sound
            .by
            .filter(|_| sound.name.ends_with("wpn_denyselect.wav"))
        {
            _ = self.remarks.try_push((by, Remark::Nudge));
        }
    }

    pub fn deliver(
        &mut self,
        world: &dyn World,
        own: &Body,
        roster: &Scoreboard,
        percepts: &mut Percepts,
    ) {
        const WITHIN_ARMS_LENGTH: f32 = 110.0;
        percepts.obituaries.clear();
        percepts.obituaries.extend(self.obituaries.drain(..));
        percepts.remark = None;
        while let Some((by, remark)) = self.remarks.pop_at(0) {
            let is_meant = |speaker: &Body| {
                let facing = View {
                    pitch: 0.0,
                    yaw: speaker.view.y,
                }
                .level();
                remark != Remark::Nudge
                    || speaker.origin.distance(own.origin) < WITHIN_ARMS_LENGTH
                        && facing.dot(heading(speaker.origin, own.origin)) > 0.85
            };
            let mut speakers = world
                .players()
                .iter()
                .filter(|body| body.slot == by && body.human);
            if roster.are_teammates(own.slot, by) && speakers.any(is_meant) {
                percepts.remark = Some((by, remark));
                return;
            }
        }
    }
}
