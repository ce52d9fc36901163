//! Where a bot believes that its teammates are, and what each has said that he is after.

use glam::Vec3;
use racc_games::player::CENTRE;
use racc_games::{ItemKind, NoiseKind, Physics, Slot};

use crate::percepts::{CallTopic, Percepts, Role};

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
    /// What he has last said of himself.
    pub plan: Option<MatePlan>,
}

#[derive(Clone, Copy, Debug)]
pub struct MatePlan {
    pub bound: Vec3,
    pub is_fit: bool,
    pub role: Role,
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

    /// Those who were within a distance of a place, less than so many seconds ago.
    pub(crate) fn near(
        &self,
        at: Vec3,
        distance: f32,
        seconds: f64,
        now: f64,
    ) -> impl Iterator<Item = &Mate> {
        self.iter()
            .filter(move |mate| now - mate.when < seconds && mate.feet.distance(at) < distance)
    }

    pub fn get(&self, who: Slot) -> Option<&Mate> {
        self.iter().find(|mate| mate.who == who)
    }

    pub(super) fn forget(&mut self) {
        self.whereabouts.clear();
        self.claims.clear();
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
                CallTopic::Here {
                    bound,
                    is_fit,
                    role,
                } => {
                    self.hear_of(who, call.at, false, now).plan = Some(MatePlan {
                        bound,
                        is_fit,
                        role,
                    });
                }
                CallTopic::Help | CallTopic::CoverMe => _ = self.hear_of(who, call.at, false, now),
                CallTopic::Human(human) => _ = self.hear_of(human, call.at, true, now),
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
        self.follow_wards_steps(percepts, now);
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
                plan: self.get(seen.who).and_then(|known| known.plan),
            });
        }
        let is_mate = |who: Slot| percepts.teammates & 1 << who.index() != 0;
        self.whereabouts
            .retain(|mate| is_mate(mate.who) && now - mate.when < REMEMBERED);
        self.claims
            .retain(|claim| is_mate(claim.by) && now < claim.due + 2.0);
    }

    /// It keeps up with its ward by ear when it cannot see him. Steps that another teammate is as
    /// likely to have made tell nothing: others may be following him too.
    fn follow_wards_steps(&mut self, percepts: &Percepts, now: f64) {
        let Some(&ward) = self.ward.and_then(|ward| self.get(ward)) else {
            return;
        };
        let unseen = (now - ward.when) as f32;
        let is_his = |feet: &Vec3| {
            let mut others = self
                .iter()
                .filter(|it| it.who != ward.who && now - it.when < 4.0);
            let off = ward.feet.distance(*feet);
            off < 100.0 + 300.0 * unseen && others.all(|it| it.feet.distance(*feet) > off + 100.0)
        };
        let steps =
            (percepts.noises.iter()).filter(|noise| noise.kind == NoiseKind::Step && unseen > 0.3);
        if let Some(feet) = steps.map(|noise| noise.at - CENTRE).find(is_his) {
            let way = (feet - ward.feet).with_z(0.0);
            self.place(Mate {
                feet,
                velocity: way.clamp_length_max(Physics::STOCK.max_speed * unseen) / unseen,
                when: now,
                yaw: None,
                ..ward
            });
        }
    }

    /// A word of someone is rougher and older than a sight of him.
    fn hear_of(&mut self, who: Slot, feet: Vec3, human: bool, now: f64) -> &mut Mate {
        let known = self.get(who).copied();
        self.place(known.filter(|mate| now - mate.when <= 1.0).unwrap_or(Mate {
            who,
            feet,
            velocity: Vec3::ZERO,
            when: now - 0.8,
            yaw: None,
            human,
            plan: known.and_then(|mate| mate.plan),
        }))
    }

    fn place(&mut self, mate: Mate) -> &mut Mate {
        match self.whereabouts.iter().position(|it| it.who == mate.who) {
            Some(index) => {
                self.whereabouts[index] = mate;
                &mut self.whereabouts[index]
            }
            None => self.whereabouts.push_mut(mate),
        }
    }
}
