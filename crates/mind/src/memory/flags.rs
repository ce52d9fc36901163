//! Where a bot believes the two flags to be. Its display says whether each is at home, carried or
//! dropped, and only its eyes, the radio and its own reckoning say where.

use std::ops::Index;

use glam::Vec3;
use racc_games::{FlagState, Slot};
use racc_nav::mesh::Mesh;

use super::{Leads, Mates};
use crate::percepts::{CallTopic, FlagSign, Percepts, Whose};

#[derive(Clone, Copy, Debug, Default)]
pub struct FlagBelief {
    pub state: FlagState,
    pub carrier: Option<Slot>,
    /// Where it stands at home.
    pub stand: Option<Vec3>,
    /// While it is away: where it was last known to be, and when.
    pub trace: Option<(Vec3, f64)>,
    /// When the bot last saw it away, or had it.
    pub seen_at: Option<f64>,
}

#[derive(Default)]
pub struct Flags([FlagBelief; 2]);

impl Index<Whose> for Flags {
    type Output = FlagBelief;

    fn index(&self, whose: Whose) -> &FlagBelief {
        &self.0[whose as usize]
    }
}

impl Flags {
    /// A regular player knows where the bases are. The stands are by [`Whose`].
    pub fn know_stands(&mut self, stands: [Option<Vec3>; 2]) {
        for (flag, stand) in self.0.iter_mut().zip(stands) {
            flag.stand = stand.or(flag.stand);
        }
    }

    /// Where a flag is likely to be at some time. A carrier is taken to run home the quickest way.
    pub fn place(&self, whose: Whose, mesh: Option<&Mesh>, time: f64) -> Option<Vec3> {
        let (flag, other) = (&self[whose], &self.0[1 - whose as usize]);
        if flag.state == FlagState::Home {
            return flag.stand;
        }
        let (at, when) = flag.trace?;
        let run = mesh
            .zip(other.stand)
            .filter(|_| flag.state == FlagState::Carried);
        let onward = run.and_then(|(mesh, home)| mesh.along(at, home, (time - when) as f32));
        Some(onward.unwrap_or(at))
    }

    pub(super) fn absorb(
        &mut self,
        percepts: &Percepts,
        (leads, mates): (&Leads, &Mates),
        mesh: Option<&Mesh>,
        now: f64,
    ) {
        let Some(signs) = percepts.objectives.flags else {
            return;
        };
        for (whose, sign) in Whose::BOTH.into_iter().zip(signs) {
            if sign.state != self[whose].state {
                let at = self.place(whose, mesh, now);
                self.0[whose as usize].trace = at.map(|at| (at, now));
            }
            let flag = &mut self.0[whose as usize];
            (flag.state, flag.carrier) = (sign.state, sign.carrier);
            let mut calls = percepts.calls.iter().map(|(_, call)| call);
            let told = calls.find(|call| call.topic == CallTopic::Flag(whose));
            flag.learn(told.map(|call| (call.at, now - 0.8)));
            let lead = leads
                .iter()
                .find(|lead| lead.who.is_some() && lead.who == sign.carrier);
            flag.learn(lead.map(|lead| (lead.at, lead.when)));
            let mate = sign.carrier.and_then(|carrier| mates.get(carrier));
            flag.learn(mate.map(|mate| (mate.feet, mate.when)));
            if percepts.looked {
                let has_it = whose == Whose::Enemy && percepts.objectives.is_marked;
                flag.look(sign, has_it, percepts, now);
            }
        }
    }
}

impl FlagBelief {
    /// The word of someone who has seen it lie is better than any reckoning.
    fn learn(&mut self, news: Option<(Vec3, f64)>) {
        let is_better = |&(_, when): &(Vec3, f64)| match self.state {
            FlagState::Dropped => self.seen_at.is_none_or(|seen| seen < when - 1.0),
            _ => self.trace.is_none_or(|trace| trace.1 < when),
        };
        self.trace = news.filter(is_better).or(self.trace);
    }

    fn look(&mut self, sign: FlagSign, has_it: bool, percepts: &Percepts, now: f64) {
        /// For so long after it was dropped or last seen, a flag may only be out of view.
        const LOOKS_ROUND: f64 = 1.5;
        let feet = percepts.body.feet;
        let carrier = (percepts.players.iter()).find(|seen| Some(seen.who) == sign.carrier);
        let seen = has_it
            .then_some(feet)
            .or(carrier.map(|it| it.feet))
            .or(sign.at);
        match (self.state, seen) {
            (FlagState::Home, _) => (self.stand, self.seen_at) = (self.stand.or(sign.at), None),
            (_, Some(at)) => (self.trace, self.seen_at) = (Some((at, now)), Some(now)),
            (FlagState::Dropped, None) => {
                let is_empty = |trace: &mut (Vec3, f64)| {
                    trace.0.distance(feet) < 48.0 && now > trace.1 + LOOKS_ROUND
                };
                self.trace.take_if(is_empty);
            }
            (FlagState::Carried, None) => {}
        }
    }
}
