//! Where a bot believes that its teammates are, and what each has said that he is after.

use glam::Vec3;
use racc_games::player::CENTRE;
use racc_games::{ItemKind, NoiseKind, Physics, Slot};

use crate::percepts::{CallTopic, Percepts};

/// A teammate's whereabouts are forgotten after this many seconds.
const REMEMBERED: f64 = 20.0;

#[derive(Clone, Copy, Debug)]
pub struct Mate {
    pub who: Slot,
    pub feet: Vec3,
    pub velocity: Vec3,
    pub when: f64,
    /// The way that he faced, if he was seen then and not only heard.
    pub yaw: Option<f32>,
    pub human: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub by: Slot,
    pub item_kind: ItemKind,
    pub at: Vec3,
    pub need: u8,
    pub due: f64,
}

#[derive(Default)]
pub struct Mates {
    whereabouts: Vec<Mate>,
    claims: Vec<Claim>,
    /// The human whom it keeps company with.
    pub ward: Option<Slot>,
}

impl Mates {
    pub fn iter(&self) -> impl Iterator<Item = &Mate> {
        self.whereabouts.iter()
    }

    pub fn get(&self, who: Slot) -> Option<&Mate> {
        self.iter().find(|mate| mate.who == who)
    }

    pub(crate) fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter()
    }

    /// Whether a teammate is likely to have made a noise that was heard there.
    pub(crate) fn accounts_for(&self, at: Vec3, blur: f32, now: f64) -> bool {
        self.iter().any(|mate| {
            let age = (now - mate.when) as f32;
            age < 4.0 && mate.feet.distance(at) < blur + 200.0 * age
        })
    }

    pub(super) fn absorb(&mut self, percepts: &Percepts, now: f64) {
        for &(who, call) in &percepts.calls {
            match call.topic {
                CallTopic::Here | CallTopic::Help | CallTopic::CoverMe
                    if self.get(who).is_none_or(|mate| now - mate.when > 1.0) =>
                {
                    self.place(Mate {
                        who,
                        feet: call.at,
                        velocity: Vec3::ZERO,
                        when: now - 0.8,
                        yaw: None,
                        human: false,
                    });
                }
                CallTopic::Claim {
                    item_kind,
                    need,
                    seconds,
                } => {
                    self.claims.retain(|claim| claim.by != who);
                    self.claims.push(Claim {
                        by: who,
                        item_kind,
                        at: call.at,
                        need,
                        due: now + f64::from(seconds) - 0.8,
                    });
                }
                _ => {}
            }
        }
        // It follows its ward's steps when it cannot see him.
        let steps = percepts
            .noises
            .iter()
            .find(|noise| noise.kind == NoiseKind::Step);
        if let Some((noise, &ward)) = steps.zip(self.ward.and_then(|ward| self.get(ward))) {
            let (feet, unseen) = (noise.at - CENTRE, (now - ward.when) as f32);
            if unseen > 0.3 && ward.feet.distance(feet) < 100.0 + 300.0 * unseen {
                let velocity = (feet - ward.feet)
                    .with_z(0.0)
                    .clamp_length_max(Physics::STOCK.max_speed * unseen)
                    / unseen;
                self.place(Mate {
                    feet,
                    velocity,
                    when: now,
                    yaw: None,
                    ..ward
                });
            }
        }
        for obituary in &percepts.obituaries {
            self.whereabouts.retain(|mate| mate.who != obituary.victim);
            self.claims.retain(|claim| claim.by != obituary.victim);
        }
        if !percepts.looked {
            return;
        }
        for seen in percepts.players.iter().filter(|seen| seen.friend) {
            self.place(Mate {
                who: seen.who,
                feet: seen.feet,
                velocity: seen.velocity,
                when: now,
                yaw: Some(seen.yaw),
                human: seen.human,
            });
        }
        let is_mate = |who: Slot| percepts.teammates & 1 << who.index() != 0;
        self.whereabouts
            .retain(|mate| is_mate(mate.who) && now - mate.when < REMEMBERED);
        self.claims
            .retain(|claim| is_mate(claim.by) && now < claim.due + 2.0);
    }

    fn place(&mut self, mate: Mate) {
        match self
            .whereabouts
            .iter_mut()
            .find(|known| known.who == mate.who)
        {
            Some(known) => *known = mate,
            None => self.whereabouts.push(mate),
        }
    }
}
