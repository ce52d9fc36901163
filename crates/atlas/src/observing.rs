//! Follows players and monsters from ten looks a second, and says what became of them.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_map::Hull;
use racc_nav::mesh::Mesh;

use crate::{Cell, DeathCause, Kill, Lives, Name, Outcomes, PlayRecord, Point, Traffic};

/// Seconds between looks.
pub const LOOK_EVERY: f64 = 0.1;
/// Players and monsters. Any more are not followed.
const MOST_TRACKS: usize = 160;
/// Someone who has tried to move for this long, and is still within this distance, is stuck.
const STUCK_AFTER: f64 = 3.0;
const STUCK_WITHIN: f32 = 24.0;
/// A fall hurts from 580 units a second, and the last look at it may be 80 short of that.
const HARD_LANDING: f32 = 500.0;
/// If the map kills someone this soon after he lands, the move is to blame.
const AFTER_LANDING: f64 = 1.0;

/// A living player or monster, at one look.
#[derive(Clone, Copy, Debug)]
pub struct PlayerSample {
    /// The index of his edict.
    pub who: u16,
    pub is_player: bool,
    pub feet: Vec3,
    pub velocity: Vec3,
    /// Not on the ground, on a ladder or in water.
    pub airborne: bool,
    /// He holds a movement key.
    pub pushes: bool,
    pub health: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observation {
    /// A second has passed with somebody about.
    Second,
    Ground(Cell, Traffic),
    Move(Cell, Cell, Outcomes),
    Kill(Kill),
    Life(Point, Lives),
    Pickup(Point, Name),
}

impl PlayRecord {
    pub fn note(&mut self, observation: &Observation) {
        match *observation {
            Observation::Second => self.seconds = self.seconds.saturating_add(1),
            Observation::Ground(cell, more) => self.ground.entry(cell).or_default().add(more),
            Observation::Move(from, to, more) => {
                self.moves.entry((from, to)).or_default().add(more)
            }
            Observation::Kill(kill) => self.kills.push(kill),
            Observation::Life(at, more) => self.spawns.entry(at).or_default().add(more),
            Observation::Pickup(at, class) => *self.pickups.entry((at, class)).or_default() += 1,
        }
    }
}

/// Where observations go, and the mesh if there is one yet.
pub struct Journal<'a> {
    pub mesh: Option<&'a Mesh>,
    pub now: f64,
    pub entries: &'a mut Vec<Observation>,
}

struct Track {
    last: PlayerSample,
    seen: f64,
    /// Where he last had a footing.
    footing: Vec3,
    /// He has been teleported or thrown since, so this flight is no move of his.
    thrown: bool,
    /// His last move, until it is known whether it killed him.
    landed: Option<(Vec3, Vec3, f64)>,
    /// Where and since when he has been trying to move.
    straining: (Vec3, f64),
    /// `None` for a monster, or if he was alive already at the first look.
    spawn: Option<(Vec3, f64)>,
    has_lasted: bool,
    /// Where he was each second, until it is known whether he outlived it.
    trail: ArrayVec<(Cell, f64), 12>,
}

#[derive(Default)]
pub struct Observer {
    tracks: Vec<Track>,
    /// Rounds of looks so far.
    rounds: u64,
}

impl Observer {
    pub fn see(&mut self, look: PlayerSample, journal: &mut Journal) {
        let now = journal.now;
        if let Some(track) = self.tracks.iter_mut().find(|it| it.last.who == look.who) {
            track.follow(look, journal);
        } else if self.tracks.len() < MOST_TRACKS || look.is_player {
            self.tracks.push(Track {
                last: look,
                seen: now,
                footing: look.feet,
                thrown: true,
                landed: None,
                straining: (look.feet, now),
                spawn: (look.is_player && self.rounds > 0).then_some((look.feet, now)),
                has_lasted: false,
                trail: ArrayVec::new(),
            });
        }
    }

    /// Ends a round of looks. Whoever was not seen in it has left. True if anybody is about.
    pub fn end_round(&mut self, journal: &mut Journal) -> bool {
        self.tracks.retain_mut(|track| {
            if track.seen != journal.now {
                track.judge_move(true, journal);
            }
            track.seen == journal.now
        });
        self.rounds += 1;
        if !self.tracks.is_empty() && self.rounds.is_multiple_of(10) {
            journal.entries.push(Observation::Second);
        }
        !self.tracks.is_empty()
    }

    pub fn death(&mut self, who: u16, kill: Kill, journal: &mut Journal) {
        journal.entries.push(Observation::Kill(kill));
        if let Some(index) = self.tracks.iter().position(|it| it.last.who == who) {
            self.tracks.swap_remove(index).end(&kill, journal);
        }
    }
}

impl Track {
    fn follow(&mut self, look: PlayerSample, journal: &mut Journal) {
        let (last, now) = (std::mem::replace(&mut self.last, look), journal.now);
        let elapsed = (now - std::mem::replace(&mut self.seen, now)) as f32;
        let speed = last.velocity.length().max(look.velocity.length());
        let is_teleported = last.feet.distance(look.feet) > 2.0 * speed * elapsed + 64.0;
        // He has hopped between two looks, or something has kicked him.
        let is_relaunched =
            last.airborne && look.airborne && look.velocity.z > last.velocity.z + 50.0;
        if is_teleported || is_relaunched {
            (self.footing, self.thrown) = (look.feet, true);
        }
        if self
            .landed
            .is_some_and(|landed| now - landed.2 > AFTER_LANDING)
        {
            self.judge_move(true, journal);
        }
        if !look.airborne {
            if last.airborne && !self.thrown {
                self.judge_move(true, journal);
                self.landed = Some((self.footing, look.feet, now));
                if last.velocity.z < -HARD_LANDING && look.health < last.health {
                    self.judge_move(false, journal);
                }
            }
            (self.footing, self.thrown) = (look.feet, false);
        }
        self.note_traffic(journal);
        self.age(journal);
    }

    /// A hop counts as traffic on the floor that it left.
    fn note_traffic(&mut self, journal: &mut Journal) {
        let (look, now) = (self.last, journal.now);
        if !look.pushes
            || look.feet.truncate().distance(self.straining.0.truncate()) > STUCK_WITHIN
            || !look.airborne && (look.feet.z - self.straining.0.z).abs() > STUCK_WITHIN
        {
            self.straining = (look.feet, now);
        }
        if (look.feet.z - self.footing.z).abs() > 64.0 {
            return;
        }
        let cell = Cell::of(look.feet.with_z(self.footing.z));
        let is_new_second = self.trail.last().is_none_or(|last| now - last.1 >= 1.0);
        if is_new_second {
            _ = self.trail.try_push((cell, now));
        }
        let traffic = Traffic {
            tenths: 1,
            stuck: (is_new_second && now - self.straining.1 >= STUCK_AFTER).into(),
            ..Traffic::default()
        };
        journal.entries.push(Observation::Ground(cell, traffic));
    }

    fn age(&mut self, journal: &mut Journal) {
        let is_long_ago = |then: f64| journal.now - then >= PlayRecord::SOON;
        let has_lasted = self.spawn.is_some_and(|spawn| is_long_ago(spawn.1));
        if self.trail.first().is_some_and(|first| is_long_ago(first.1)) {
            journal.survival(self.trail.remove(0).0, true);
        }
        if has_lasted && !std::mem::replace(&mut self.has_lasted, true) {
            let survival = Outcomes::of(true);
            self.note_life(
                Lives {
                    survival,
                    ..Lives::default()
                },
                journal,
            );
        }
    }

    fn end(mut self, kill: &Kill, journal: &mut Journal) {
        let by_the_map = kill.cause == DeathCause::World;
        if self.last.airborne && !self.thrown && by_the_map {
            self.judge_move(true, journal);
            self.landed = Some((self.footing, kill.victim.at(), journal.now));
        }
        self.judge_move(!by_the_map, journal);
        for &(cell, _) in &self.trail {
            journal.survival(cell, false);
        }
        let lives = Lives {
            survival: Outcomes {
                good: 0,
                bad: (!self.has_lasted).into(),
            },
            ended: 1,
            seconds: self
                .spawn
                .map_or(0, |spawn| (journal.now - spawn.1).round() as u32),
        };
        self.note_life(lives, journal);
    }

    /// A hop along an open floor tells nothing, and is left out.
    fn judge_move(&mut self, is_good: bool, journal: &mut Journal) {
        let Some((from, to, _)) = self.landed.take() else {
            return;
        };
        let is_walkable = |mesh: &Mesh| mesh.areas.is_open_between(from, to);
        let is_hop = (from.z - to.z).abs() <= 24.0 && journal.mesh.is_none_or(is_walkable);
        if !(is_good && is_hop) {
            let outcome = Outcomes::of(is_good);
            journal
                .entries
                .push(Observation::Move(Cell::of(from), Cell::of(to), outcome));
        }
    }

    /// He has taken a step or two by the first look, so the map's own spawn point is sought.
    fn note_life(&self, lives: Lives, journal: &mut Journal) {
        let Some((first_seen, _)) = self.spawn else {
            return;
        };
        let spawns = journal.mesh.into_iter().flat_map(|mesh| &mesh.spawns);
        let nearest = spawns
            .filter_map(|spawn| {
                Some((
                    first_seen.distance(Hull::Standing.feet(spawn.origin)),
                    spawn.spot?.at,
                ))
            })
            .filter(|(distance, _)| *distance < 64.0)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let at = nearest.map_or(Cell::of(first_seen).centre(), |nearest| nearest.1);
        journal
            .entries
            .push(Observation::Life(Point::of(at), lives));
    }
}

impl Journal<'_> {
    fn survival(&mut self, cell: Cell, is_good: bool) {
        let traffic = Traffic {
            survival: Outcomes::of(is_good),
            ..Traffic::default()
        };
        self.entries.push(Observation::Ground(cell, traffic));
    }
}
