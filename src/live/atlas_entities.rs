//! Goes through the edicts for the atlas: who is where, what was fired from where, what was taken.

use glam::Vec3;
use racc_atlas::{
    AtlasRecorder, BrushPose, DeathCause, Kill, Name, Occupant, PlayerSample, Point, Snapshot,
};
use racc_bot::senses::EntityClass;
use racc_ffi::{
    DEAD_NO, FL_FLY, FL_FROZEN, FL_KILLME, FL_MONSTER, FL_ONGROUND, FL_PROXY, FL_SPECTATOR,
    FL_SWIM, IN_BACK, IN_FORWARD, IN_MOVELEFT, IN_MOVERIGHT, MOVETYPE_FLY, MOVETYPE_FOLLOW,
    MOVETYPE_NOCLIP, SOLID_NOT, edict_t, entvars_t,
};
use racc_games::{ItemKind, Slot};
use racc_server::engine::{Inflictor, ReportedDeath};

use super::world::{Identity, drawn, identity, in_use, vector};
use crate::edict::Edict;
use crate::{engine, slots};

/// A pickup that vanishes with a player this near was taken. He may have run on for a look's time.
const TAKEN_WITHIN: f32 = 128.0;

/// What is known of one edict after the players.
#[derive(Clone, Copy, Default)]
struct Entry {
    identity: Identity,
    class: Option<EntityClass>,
    name: Name,
    /// Whose it was when it was first seen, and where he stood.
    launch: Option<(u16, Vec3)>,
    /// Where it was at the last look, if it is a living monster or a pickup that can be taken.
    standing: Option<Vec3>,
}

/// Call while the game announces the death.
pub fn report_death(killer: Option<Slot>, victim: Slot, weapon: &str) -> Option<ReportedDeath> {
    let body = Edict::player(victim)?;
    Some(ReportedDeath {
        victim,
        feet: feet(body),
        health: body.read(|body| body.v.health),
        killer: killer.and_then(|slot| Some((slot, feet(Edict::player(slot)?)))),
        inflictor: inflictor(body),
        weapon: racc_atlas::name(weapon),
    })
}

fn inflictor(victim: Edict) -> Option<Inflictor> {
    // SAFETY: the game keeps null or an edict there.
    let edict = unsafe { Edict::new(victim.read(|victim| victim.v.dmg_inflictor)) }?;
    let (name, serial) =
        edict.read(|it| in_use(it).then(|| (class_name(&it.v), it.serialnumber)))?;
    Some(Inflictor {
        index: edict.index(),
        serial,
        name,
        feet: (is_actor(edict) && class_of(&name, "").is_none()).then(|| feet(edict)),
        is_carried: edict.read(|it| it.v.movetype == MOVETYPE_FOLLOW),
    })
}

/// To the atlas, a flag is a pickup, and a monster is whatever has no class here and the game's flag for one.
fn class_of(name: &str, model: &str) -> Option<EntityClass> {
    match EntityClass::of(name, model)? {
        EntityClass::Monster(_) => None,
        EntityClass::Flag(_) | EntityClass::BusterGun => {
            ItemKind::of(name).map(EntityClass::Pickup)
        }
        class => Some(class),
    }
}

#[derive(Default)]
pub struct AtlasEntities {
    /// By edict index.
    entries: Vec<Entry>,
}

impl AtlasEntities {
    /// Tells the recorder what has happened since the last look.
    pub fn observe(&mut self, recorder: &mut AtlasRecorder, now: f64) {
        for (slot, player) in players() {
            recorder.see(sample(slot.0.into(), player), now);
        }
        self.each(|index, edict, entry, before| {
            let standing = entry.standing_now(edict);
            let is_replaced = before.identity.0 != entry.identity.0;
            match (
                before
                    .standing
                    .filter(|_| standing.is_none() || is_replaced),
                before.class,
            ) {
                (None, _) | (_, Some(EntityClass::Pickup(ItemKind::Pack))) => {}
                (Some(at), Some(_)) => {
                    if players().any(|(_, player)| feet(player).distance(at) < TAKEN_WITHIN) {
                        recorder.pickup(at, before.name);
                    }
                }
                (Some(at), None) => {
                    if let Some(kill) = monster_death(edict, at) {
                        recorder.death(index, kill, now);
                    }
                }
            }
            entry.standing = standing;
            if standing.is_some() && entry.class.is_none() {
                recorder.see(sample(index, edict), now);
            }
        });
    }

    /// Calls `visit` for each edict but those that lie as they did, with its entry, brought up to
    /// date, and the entry as it was.
    fn each(&mut self, mut visit: impl FnMut(u16, Edict, &mut Entry, &Entry)) {
        self.entries
            .resize(engine::max_entities(), Entry::default());
        let first = engine::max_clients() + 1;
        let entries = self.entries.iter_mut().zip(0..).skip(first);
        for (edict, (entry, index)) in Edict::others().zip(entries) {
            let is_same = entry.identity == edict.read(identity);
            let is_monster = entry.class.is_none() && entry.standing.is_some();
            if is_same && !is_monster && entry.standing == entry.standing_now(edict) {
                continue;
            }
            let before = *entry;
            if !is_same {
                *entry = Entry::of(edict, &before);
            }
            visit(index, edict, entry, &before);
        }
    }

    /// It changes no entry, so asking never alters what is learnt.
    pub fn describe(&self, snapshot: &mut Snapshot) {
        snapshot.now = engine::time();
        snapshot.poses.clear();
        snapshot.occupants.clear();
        snapshot
            .occupants
            .extend(players().map(|(slot, player)| Occupant {
                entity: Some(slot.0.into()),
                class: racc_atlas::name("player"),
                feet: feet(player),
                is_item: false,
            }));
        for (edict, index) in Edict::others().zip(engine::max_clients() + 1..) {
            let known = self
                .entries
                .get(index)
                .filter(|it| it.identity == edict.read(identity));
            let entry = known
                .copied()
                .unwrap_or_else(|| Entry::of(edict, &Entry::default()));
            if let Some(EntityClass::Brush(model)) = entry.class {
                snapshot
                    .poses
                    .extend(edict.read(|edict| pose(model, edict)));
            } else if let Some(feet) = entry.standing_now(edict) {
                snapshot.occupants.push(Occupant {
                    entity: Some(index as u16),
                    class: entry.name,
                    feet,
                    is_item: entry.class.is_some(),
                });
            }
        }
    }

    pub fn launch(&self, inflictor: &Inflictor) -> Option<(u16, Vec3)> {
        let entry = self.entries.get(usize::from(inflictor.index))?;
        entry
            .launch
            .filter(|_| entry.identity.0 == inflictor.serial)
    }
}

impl Entry {
    fn of(edict: Edict, before: &Entry) -> Entry {
        let (identity, is_there, owner) = edict.read(|it| (identity(it), in_use(it), it.v.owner));
        if !is_there {
            return Entry {
                identity,
                ..Entry::default()
            };
        }
        let name = edict.read(|edict| class_name(&edict.v));
        // SAFETY: the game keeps null or an edict there.
        let owner = unsafe { Edict::new(owner) }.filter(|&owner| is_actor(owner));
        let earlier = before.launch.filter(|_| before.identity.0 == identity.0);
        Entry {
            identity,
            class: engine::with_string(identity.2, |model| {
                class_of(&name, model.to_str().unwrap_or_default())
            }),
            name,
            launch: earlier.or(owner.map(|owner| (owner.index(), feet(owner)))),
            standing: None,
        }
    }

    /// Hornets and snarks are flagged as monsters, and count as projectiles.
    fn standing_now(&self, edict: Edict) -> Option<Vec3> {
        let is_there = edict.read(|edict| {
            let vars = &edict.v;
            let counts = match self.class {
                Some(EntityClass::Pickup(_)) => vars.movetype != MOVETYPE_FOLLOW,
                Some(_) => false,
                None => {
                    vars.flags & FL_MONSTER != 0 && vars.health > 0.0 && vars.deadflag == DEAD_NO
                }
            };
            counts && in_use(edict) && drawn(vars)
        });
        is_there.then(|| match self.class {
            Some(_) => edict.read(|edict| vector(edict.v.origin)),
            None => feet(edict),
        })
    }
}

fn class_name(vars: &entvars_t) -> Name {
    engine::with_string(vars.classname, |class| {
        racc_atlas::name(class.to_str().unwrap_or_default())
    })
}

fn is_actor(edict: Edict) -> bool {
    edict.slot().is_some() || edict.read(|edict| edict.v.flags & FL_MONSTER != 0)
}

pub fn feet(edict: Edict) -> Vec3 {
    edict.read(|edict| vector(edict.v.origin) + Vec3::Z * vector(edict.v.mins).z)
}

pub fn is_playing(player: Edict) -> bool {
    player.read(|edict| {
        let vars = &edict.v;
        let only_watches = vars.flags & (FL_SPECTATOR | FL_PROXY) != 0
            || vars.iuser1 != 0
            || vars.movetype == MOVETYPE_NOCLIP;
        in_use(edict)
            && drawn(vars)
            && vars.deadflag == DEAD_NO
            && vars.health > 0.0
            && !only_watches
    })
}

/// Those who are alive and in the game.
fn players() -> impl Iterator<Item = (Slot, Edict)> {
    let held = slots::table()
        .taken()
        .filter_map(|(slot, _)| Some((slot, Edict::player(slot)?)));
    held.filter(|&(_, player)| is_playing(player))
}

fn sample(who: u16, edict: Edict) -> PlayerSample {
    const KEYS: i32 = IN_FORWARD | IN_BACK | IN_MOVELEFT | IN_MOVERIGHT;
    let (is_player, feet) = (edict.slot().is_some(), feet(edict));
    edict.read(|edict| {
        let vars = &edict.v;
        let is_held_up = vars.flags & (FL_ONGROUND | FL_FLY | FL_SWIM) != 0
            || vars.movetype == MOVETYPE_FLY
            || vars.waterlevel >= 2;
        PlayerSample {
            who,
            is_player,
            feet,
            velocity: vector(vars.velocity),
            airborne: !is_held_up,
            pushes: vars.button & KEYS != 0 && vars.flags & FL_FROZEN == 0,
            health: vars.health,
        }
    })
}

/// `None` if it was only taken away. A freed edict keeps its health until it is used again.
fn monster_death(edict: Edict, last_seen: Vec3) -> Option<Kill> {
    let (is_dead, is_gone) = edict.read(|it| {
        let is_gone = it.free != 0 || it.v.flags & FL_KILLME != 0 || !drawn(&it.v);
        (it.v.health <= 0.0 || it.v.deadflag != DEAD_NO, is_gone)
    });
    let inflictor = inflictor(edict).filter(|_| is_dead);
    let killer = inflictor.and_then(|it| Some((usize::from(it.index), it.feet?)));
    is_dead.then(|| Kill {
        victim: Point::of(last_seen),
        killer: killer.map(|killer| Point::of(killer.1)),
        cause: match killer {
            Some((index, _)) if index <= engine::max_clients() => DeathCause::Enemy,
            Some(_) => DeathCause::Monster,
            None => DeathCause::World,
        },
        weapon: inflictor.map(|it| it.name).unwrap_or_default(),
        gibbed: is_gone,
        of_monster: true,
    })
}

/// A mover's own clock is `ltime`, and it thinks when its wait is over.
fn pose(model: u16, edict: &edict_t) -> Option<BrushPose> {
    let vars = &edict.v;
    (in_use(edict) && vars.solid != SOLID_NOT).then(|| BrushPose {
        model,
        origin: vector(vars.origin),
        angles: vector(vars.angles),
        velocity: vector(vars.velocity),
        spin: vector(vars.avelocity),
        rests_for: Some(vars.nextthink - vars.ltime)
            .filter(|seconds| (0.0..3600.0).contains(seconds)),
    })
}
