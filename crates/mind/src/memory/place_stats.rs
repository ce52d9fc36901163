//! What a bot has learnt of each place: where enemies are met, where players appear, and where it
//! or others have died.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::NoiseKind;
use racc_nav::geography::PostId;
use racc_nav::mesh::{LandmarkKind, Mesh};
use racc_tuning::beliefs::PlaceTuning;

use super::notes::{DeathNote, Notes};
use crate::percepts::{CallTopic, Percepts};
use crate::profile::Knowledge;

/// Past this many sightings all are halved, so that new habits show.
const MOST_SIGHTINGS: f32 = 2000.0;

#[derive(Clone, Copy, Default)]
struct Place {
    sightings: f32,
    /// Its own deaths there, by other players and by the map.
    deaths: [u8; 2],
    dreaded_until: f32,
    is_spawn: bool,
    /// The mapper has marked it.
    is_shunned: bool,
    visited_at: Option<f32>,
}

/// A body that it has just come upon.
#[derive(Clone, Copy, Debug)]
pub struct Corpse {
    pub at: Vec3,
    pub found_at: f64,
    seen_at: f64,
}

pub struct PlaceStats {
    places: Vec<Place>,
    sightings: f32,
    most_sightings: f32,
    /// A veteran expects enemies where the ways between pickups run.
    is_veteran: bool,
    /// The posts that it has come by, the latest last.
    footprints: ArrayVec<PostId, 10>,
    /// The bodies that it knows of, the latest last.
    corpses: ArrayVec<Corpse, 12>,
    /// For each charger, when it should be worth using again.
    pub chargers: Vec<f64>,
    next_tally: f64,
    pub(super) tuning: PlaceTuning,
}

impl PlaceStats {
    /// Takes from the notes whatever has a place on this mesh.
    pub(super) fn recall(mesh: &Mesh, knowledge: Knowledge, notes: &mut Notes) -> PlaceStats {
        let mut place_stats = PlaceStats {
            places: vec![Place::default(); mesh.geography.posts.len()],
            sightings: 0.0,
            most_sightings: 1.0,
            is_veteran: knowledge == Knowledge::Veteran,
            footprints: ArrayVec::new(),
            corpses: ArrayVec::new(),
            chargers: vec![0.0; mesh.geography.chargers.len()],
            next_tally: 0.0,
            tuning: PlaceTuning::default(),
        };
        let post_of = |at: [f32; 3]| {
            mesh.areas
                .underfoot(at.into())
                .and_then(|spot| mesh.geography.post_in(spot.area, spot.at))
        };
        notes.enemy_places.retain(|&(at, sightings)| {
            post_of(at)
                .inspect(|&post| place_stats.sight(post, sightings))
                .is_none()
        });
        notes.deaths.retain(|note| {
            let deaths = post_of(note.at).map(|post| &mut place_stats.places[post.index()].deaths);
            deaths
                .map(|deaths| {
                    *deaths = [
                        deaths[0].saturating_add(note.by_players),
                        deaths[1].saturating_add(note.by_map),
                    ]
                })
                .is_none()
        });
        notes.spawns.retain(|&at| {
            post_of(at)
                .inspect(|post| place_stats.places[post.index()].is_spawn = true)
                .is_none()
        });
        let spawns = mesh
            .spawns
            .iter()
            .filter_map(|spawn| spawn.spot)
            .filter(|_| place_stats.is_veteran);
        for post in spawns
            .filter_map(|spot| mesh.geography.post_in(spot.area, spot.at))
            .collect::<Vec<_>>()
        {
            place_stats.places[post.index()].is_spawn = true;
        }
        for mark in mesh.landmarks.marked(LandmarkKind::Avoid) {
            if let Some(post) = mesh.geography.post_in(mark.spot.area, mark.spot.at) {
                place_stats.places[post.index()].is_shunned = true;
            }
        }
        place_stats
    }

    pub(super) fn write(&self, mesh: &Mesh, notes: &mut Notes) {
        for (place, post) in self.places.iter().zip(&mesh.geography.posts) {
            let (at, [by_players, by_map]) = (post.at.to_array(), place.deaths);
            notes
                .enemy_places
                .extend((place.sightings >= 0.5).then_some((at, place.sightings)));
            notes
                .deaths
                .extend((place.deaths != [0; 2]).then_some(DeathNote {
                    at,
                    by_players,
                    by_map,
                }));
            notes
                .spawns
                .extend((place.is_spawn && !self.is_veteran).then_some(at));
        }
    }

    /// How often enemies are met at a post, from 0 to about 1 for the most.
    pub fn traffic(&self, mesh: &Mesh, post: PostId) -> f32 {
        let expected = if self.is_veteran {
            mesh.geography.post(post).traffic
        } else {
            0.2
        };
        let seen = (self.places[post.index()].sightings / self.most_sightings).sqrt();
        let trust = self.tuning.trust_in_sightings * self.sightings
            / (self.sightings + self.tuning.sightings_to_convince);
        expected + (seen - expected) * trust
    }

    /// From 0 to 1: somebody has died there of late.
    pub fn dread(&self, post: PostId, now: f64) -> f32 {
        let place = &self.places[post.index()];
        let fresh = ((place.dreaded_until - now as f32) / self.tuning.dread_lasts).clamp(0.0, 1.0);
        if place.is_shunned { 1.0 } else { fresh }
    }

    /// Its own deaths at a post, by other players and by the map.
    pub fn deaths(&self, post: PostId) -> [u8; 2] {
        self.places[post.index()].deaths
    }

    pub fn is_spawn(&self, post: PostId) -> bool {
        self.places[post.index()].is_spawn
    }

    /// Infinite for a post that it has not been to on this map.
    pub(crate) fn seconds_since_visit(&self, post: PostId, now: f64) -> f32 {
        self.places[post.index()]
            .visited_at
            .map_or(f32::INFINITY, |then| now as f32 - then)
    }

    pub(crate) fn latest_corpse(&self) -> Option<Corpse> {
        self.corpses.last().copied()
    }

    fn sight(&mut self, post: PostId, weight: f32) {
        let sightings = &mut self.places[post.index()].sightings;
        *sightings += weight;
        self.most_sightings = self.most_sightings.max(*sightings);
        self.sightings += weight;
        if self.sightings > MOST_SIGHTINGS {
            self.places
                .iter_mut()
                .for_each(|place| place.sightings /= 2.0);
            (self.sightings, self.most_sightings) =
                (self.sightings / 2.0, self.most_sightings / 2.0);
        }
    }

    /// `how_much` is from 0 to 1.
    fn fear(&mut self, post: PostId, how_much: f32, now: f64) {
        let until = &mut self.places[post.index()].dreaded_until;
        *until = until.max(now as f32 + how_much * self.tuning.dread_lasts);
    }

    /// It was killed at the end of its footprints, and so will not come that way again for a while.
    pub(super) fn note_death(&mut self, by_map: bool, now: f64) {
        if let Some(last) = self.footprints.last() {
            let deaths = &mut self.places[last.index()].deaths[usize::from(by_map)];
            *deaths = deaths.saturating_add(1);
        }
        for post in self.footprints.take() {
            self.fear(post, 1.0, now);
        }
    }

    pub(super) fn forget_footprints(&mut self) {
        self.footprints.clear();
    }

    pub(super) fn appear(&mut self, post: PostId) {
        self.places[post.index()].is_spawn = true;
    }

    pub(super) fn absorb(
        &mut self,
        percepts: &Percepts,
        mesh: &Mesh,
        here: Option<PostId>,
        now: f64,
    ) {
        for (_, call) in percepts
            .calls
            .iter()
            .filter(|call| call.1.topic == CallTopic::Danger)
        {
            if let Some(post) = mesh.post_at(call.at) {
                self.fear(post, self.tuning.reported_dread, now);
            }
        }
        if let Some(here) = here.filter(|here| self.footprints.last() != Some(here)) {
            self.places[here.index()].visited_at = Some(now as f32);
            self.footprints.retain(|post| *post != here);
            self.footprints
                .drain(..usize::from(self.footprints.is_full()));
            self.footprints.push(here);
        }
        let shots = percepts
            .noises
            .iter()
            .find(|noise| noise.kind == NoiseKind::Gunfire);
        let seen = percepts
            .players
            .iter()
            .find(|seen| !seen.friend)
            .filter(|_| percepts.looked);
        if let Some((at, weight)) = seen
            .map(|seen| (seen.feet, 1.0))
            .or(shots.map(|noise| (noise.at, 0.3)))
            && now >= self.next_tally
            && let Some(post) = mesh.post_at(at)
        {
            self.sight(post, weight);
            self.next_tally = now + 1.0;
        }
        // A body that it has not noticed for a while may be a new one.
        self.corpses.retain(|corpse| now - corpse.seen_at < 30.0);
        for &at in percepts.corpses.iter().filter(|_| percepts.looked) {
            if let Some(known) = self
                .corpses
                .iter_mut()
                .find(|known| known.at.distance(at) < 64.0)
            {
                known.seen_at = now;
            } else {
                self.corpses.drain(..usize::from(self.corpses.is_full()));
                self.corpses.push(Corpse {
                    at,
                    found_at: now,
                    seen_at: now,
                });
                mesh.post_at(at)
                    .inspect(|&post| self.fear(post, self.tuning.corpse_dread, now));
            }
        }
    }
}
