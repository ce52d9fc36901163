//! Where enemies who are out of sight were last known to be, by sight, by sound or by a teammate's word.

use arrayvec::{ArrayString, ArrayVec};
use glam::{Vec2, Vec3};
use racc_base::geometry::heading;
use racc_games::player::CENTRE;
use racc_games::{NoiseKind, Physics, Slot};
use racc_nav::geography::PostId;
use racc_nav::mesh::Mesh;

use super::Mates;
use crate::percepts::{CallTopic, DeathRole, Percepts};

/// About how far off is whoever a player shoots at.
const SHOT_AT: f32 = 400.0;
/// About how fast players run.
const PACE: f32 = Physics::STOCK.max_speed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LeadSource {
    Sight,
    Steps,
    Gunfire,
    /// A wound, which gives only the side.
    Wound,
    Radio,
}

#[derive(Clone, Copy, Debug)]
pub struct Lead {
    /// His feet.
    pub at: Vec3,
    pub velocity: Vec3,
    pub when: f64,
    pub source: LeadSource,
    /// Who he is and what he held, if he was seen on this trail.
    pub who: Option<Slot>,
    pub weapon: ArrayString<16>,
    /// `None` off the mesh, and until [`Leads::locate`].
    pub post: Option<PostId>,
    /// The bot has been to see, and found nobody.
    pub is_spent: bool,
    /// A teammate has said that he is weak, or has just died fighting him.
    pub is_weak: bool,
    located_at: Vec3,
}

impl Lead {
    pub fn age(&self, now: f64) -> f32 {
        (now - self.when) as f32
    }
}

#[derive(Default)]
pub struct Leads {
    trails: ArrayVec<Lead, 6>,
    /// By slot, the time of each player's last obituary. A report of him may still be on its way.
    died_at: [f64; 32],
    /// A point on the side that it was last hit from, and when.
    pub wound: Option<(Vec3, f64)>,
}

impl Leads {
    pub fn iter(&self) -> impl Iterator<Item = &Lead> {
        self.trails.iter()
    }

    /// The leads near a place have been followed up.
    pub fn spend(&mut self, place: Vec3, until: f64) {
        for lead in self
            .trails
            .iter_mut()
            .filter(|lead| lead.at.distance(place) < 256.0 && lead.when <= until)
        {
            lead.is_spent = true;
        }
    }

    /// Finds each lead's post. That is put off until it is needed, as leads change many times a second.
    pub fn locate(&mut self, mesh: &Mesh) {
        for lead in self
            .trails
            .iter_mut()
            .filter(|lead| lead.at.distance(lead.located_at) > 32.0)
        {
            (lead.post, lead.located_at) = (mesh.post_at(lead.at), lead.at);
        }
    }

    /// A lead `lasts` for so many seconds.
    pub(super) fn absorb(&mut self, percepts: &Percepts, mates: &Mates, lasts: f64, now: f64) {
        let feet = percepts.body.feet;
        for obituary in &percepts.obituaries {
            self.wound = self.wound.filter(|_| obituary.part != DeathRole::Victim);
            self.trails.retain(|lead| lead.who != Some(obituary.victim));
            self.died_at[obituary.victim.index()] = obituary.when;
        }
        if percepts.looked {
            self.trails.retain(|lead| now - lead.when < lasts);
            for seen in percepts.players.iter().filter(|seen| !seen.friend) {
                // He accounts for what was heard thereabouts.
                let is_he = |lead: &Lead| {
                    lead.who.map_or(
                        lead.at.distance(seen.feet) < 200.0 + 0.3 * feet.distance(seen.feet),
                        |who| who == seen.who,
                    )
                };
                let known = self
                    .trails
                    .iter()
                    .find(|lead| lead.who == Some(seen.who))
                    .copied();
                self.trails.retain(|lead| !is_he(lead));
                self.add(Lead {
                    at: seen.feet,
                    velocity: seen.velocity,
                    when: now,
                    source: LeadSource::Sight,
                    who: Some(seen.who),
                    weapon: seen.outfit.weapon,
                    is_spent: false,
                    ..known.unwrap_or(unknown(seen.feet, LeadSource::Sight, now))
                });
            }
        }
        for noise in percepts
            .noises
            .iter()
            .filter(|noise| noise.kind.is_made_by_player())
        {
            let (at, blur) = (noise.at - CENTRE, 96.0 + 0.25 * noise.at.distance(feet));
            if !mates.accounts_for(at, blur, now) {
                let source = if noise.kind == NoiseKind::Gunfire {
                    LeadSource::Gunfire
                } else {
                    LeadSource::Steps
                };
                self.follow(at, blur, source, percepts, now);
            } else if noise.kind == NoiseKind::Gunfire {
                self.hear_teammate_shoot(at, blur, percepts, now);
            }
        }
        if let Some(from) = percepts
            .hurt_from
            .filter(|&from| heading(feet, from).length() > 0.0)
        {
            self.wound = Some((from, now));
            let lies_that_way = |at: Vec3| heading(feet, at).dot(heading(feet, from)) > 0.9;
            if !self
                .trails
                .iter()
                .any(|lead| lead.age(now) < 1.0 && lies_that_way(lead.at))
            {
                self.follow(from.with_z(feet.z), 128.0, LeadSource::Wound, percepts, now);
            }
        }
        for (_, call) in &percepts.calls {
            // It was news when he began to say it.
            let when = now - 0.8;
            if call.topic == CallTopic::HitFrom && call.at.distance(feet) > 150.0 {
                self.follow(call.at, 200.0, LeadSource::Radio, percepts, when);
            }
            let CallTopic::Enemy {
                who,
                weapon,
                is_weak,
            } = call.topic
            else {
                continue;
            };
            if self.died_at[who.index()] > when - 2.0
                || self.iter().any(|it| it.who == Some(who) && it.when > when)
            {
                continue;
            }
            self.trails.retain(|lead| lead.who != Some(who));
            if let Some(lead) = self.follow(call.at, 128.0, LeadSource::Radio, percepts, when) {
                lead.is_weak = is_weak;
                if lead.who.is_none() {
                    (lead.who, lead.weapon) = (Some(who), weapon);
                }
            }
        }
    }

    /// A teammate who is seen to shoot shows the way to an enemy: one who is known to be there, or another.
    fn hear_teammate_shoot(&mut self, at: Vec3, blur: f32, percepts: &Percepts, now: f64) {
        let mut players = percepts.players.iter();
        let Some(mate) = players.find(|seen| seen.friend && seen.feet.distance(at) < blur) else {
            return;
        };
        let way = Vec2::from_angle(mate.yaw.to_radians());
        let lies_that_way = |lead: &Lead| heading(mate.feet, lead.at).dot(way) > 0.95;
        let named = |lead: &&Lead| lead.who.is_some() && lead.age(now) < 3.0 && lies_that_way(lead);
        let known = self.iter().find(named).map(|lead| lead.at);
        self.follow(
            known.unwrap_or(mate.feet + way.extend(0.0) * SHOT_AT),
            200.0,
            LeadSource::Radio,
            percepts,
            now,
        );
    }

    /// Whoever has killed a teammate is near where he was, and has not come through it unhurt.
    pub(super) fn avenge(&mut self, mate: Vec3, now: f64) {
        let reported = self.trails.iter_mut().filter(|lead| {
            lead.source == LeadSource::Radio
                && lead.age(now) < 3.0
                && lead.at.distance(mate) < 900.0
        });
        match reported.max_by(|a, b| a.when.total_cmp(&b.when)) {
            Some(lead) => (lead.when, lead.is_weak) = (now, true),
            None => self.add(unknown(mate, LeadSource::Radio, now)),
        }
    }

    /// A sign of someone goes on the trail of whoever could have got there, or starts a new one.
    fn follow(
        &mut self,
        at: Vec3,
        blur: f32,
        source: LeadSource,
        percepts: &Percepts,
        when: f64,
    ) -> Option<&mut Lead> {
        if percepts
            .players
            .iter()
            .any(|seen| seen.feet.distance(at) < blur)
        {
            return None;
        }
        let off = |lead: &Lead| lead.at.distance(at);
        let fits = |&index: &usize| {
            off(&self.trails[index]) < blur + PACE * self.trails[index].age(when).clamp(0.0, 2.0)
        };
        let Some(index) = (0..self.trails.len())
            .filter(fits)
            .min_by(|&a, &b| off(&self.trails[a]).total_cmp(&off(&self.trails[b])))
        else {
            self.add(unknown(at, source, when));
            return self.trails.last_mut();
        };
        let lead = &mut self.trails[index];
        // A fresh sighting is more exact than any sound.
        if lead.when <= when && (lead.source != LeadSource::Sight || lead.age(when) >= 0.7) {
            *lead = Lead {
                at,
                velocity: Vec3::ZERO,
                when,
                source,
                is_spent: false,
                ..*lead
            };
        }
        Some(lead)
    }

    fn add(&mut self, lead: Lead) {
        if self.trails.is_full()
            && let Some(oldest) = (0..self.trails.len())
                .min_by(|&a, &b| self.trails[a].when.total_cmp(&self.trails[b].when))
        {
            self.trails.swap_remove(oldest);
        }
        self.trails.push(lead);
    }

    pub(super) fn forget(&mut self) {
        self.trails.clear();
    }
}

fn unknown(at: Vec3, source: LeadSource, when: f64) -> Lead {
    Lead {
        at,
        velocity: Vec3::ZERO,
        when,
        source,
        who: None,
        weapon: ArrayString::new(),
        post: None,
        is_spent: false,
        is_weak: false,
        located_at: Vec3::INFINITY,
    }
}
