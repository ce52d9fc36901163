//! What the hooks note for the atlas, whether or not there are bots: noises, deaths with everybody's
//! place at that instant, and a sprite to draw with.

use std::ffi::CStr;

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_atlas::{DeathCause, Kill, Name, Point};
use racc_games::physics::GIB_HEALTH;
use racc_games::{MAX_CLIENTS, Slot};

use crate::engine::Engine;

const BEAM: &[u8] = b"sprites/laserbeam.spr";

pub struct AtlasEvents {
    pub(super) noises: ArrayVec<Vec3, 128>,
    pub(super) deaths: ArrayVec<ReportedDeath, { 2 * MAX_CLIENTS }>,
    pub(super) sprite: Option<i32>,
}

impl AtlasEvents {
    pub(crate) const EMPTY: AtlasEvents = AtlasEvents {
        noises: ArrayVec::new_const(),
        deaths: ArrayVec::new_const(),
        sprite: None,
    };

    pub fn noise(&mut self, at: Vec3) {
        _ = self.noises.try_push(at);
    }

    pub fn death(&mut self, death: ReportedDeath) {
        _ = self.deaths.try_push(death);
    }

    /// Asking an engine for a model that the game has not precached ends the server, so the drawing
    /// uses one that it was seen to. Any sprite makes a line.
    pub fn model_precached(&mut self, path: &CStr, index: i32) {
        let path = path.to_bytes();
        if index > 0
            && (path.eq_ignore_ascii_case(BEAM) || self.sprite.is_none() && path.ends_with(b".spr"))
        {
            self.sprite = Some(index);
        }
    }

    /// The sprite stays.
    pub(super) fn clear(&mut self) {
        self.noises.clear();
        self.deaths.clear();
    }
}

/// What last hurt somebody.
#[derive(Clone, Copy)]
pub struct Inflictor {
    pub index: u16,
    pub serial: i32,
    pub name: Name,
    /// Where it stands, if it is a monster or a player.
    pub feet: Option<Vec3>,
    /// It is a weapon in somebody's hands, and so was never launched.
    pub is_carried: bool,
}

/// As things stood while the game announced it. By the next frame the body may be elsewhere.
pub struct ReportedDeath {
    pub victim: Slot,
    pub feet: Vec3,
    pub health: f32,
    pub killer: Option<(Slot, Vec3)>,
    pub inflictor: Option<Inflictor>,
    pub weapon: Name,
}

impl ReportedDeath {
    /// The game decides whether to leave a body after it has announced the death.
    /// Players can be read only while the map `is_running`.
    pub(super) fn to_kill(&self, engine: &dyn Engine, is_running: bool) -> Kill {
        let body = is_running.then(|| engine.player(self.victim)).flatten();
        let launched = self.inflictor.filter(|it| !it.is_carried);
        let launch = launched.and_then(|inflictor| engine.launch(&inflictor));
        let (cause, killer) = match self.killer {
            Some((slot, feet)) => {
                let fired_from = launch.filter(|launch| launch.0 == u16::from(slot.0));
                let cause = match self.weapon.as_str() {
                    _ if slot == self.victim => DeathCause::Suicide,
                    "teammate" => DeathCause::Teammate,
                    _ => DeathCause::Enemy,
                };
                (cause, Some(fired_from.map_or(feet, |launch| launch.1)))
            }
            None => {
                // After `kill`, the inflictor is whatever hurt him last, and the message names another.
                let is_named =
                    |it: &Inflictor| !self.weapon.is_empty() && it.name.ends_with(&*self.weapon);
                let is_monsters = |index: u16| usize::from(index) > engine.max_clients();
                let monster = self.inflictor.filter(is_named).and_then(|inflictor| {
                    let own = inflictor.feet.map(|feet| (inflictor.index, feet));
                    own.or(launch).filter(|it| is_monsters(it.0))
                });
                (
                    monster.map_or(DeathCause::World, |_| DeathCause::Monster),
                    monster.map(|it| it.1),
                )
            }
        };
        Kill {
            victim: Point::of(self.feet),
            killer: killer.map(Point::of),
            cause,
            weapon: self.weapon,
            gibbed: body.map_or(self.health < GIB_HEALTH, |body| body.is_hidden),
            of_monster: false,
        }
    }
}
