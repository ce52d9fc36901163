//! Works out from an entity's keys where it stops, what drives it, and how long it takes.

use glam::Vec3;
use racc_map::{Entity, Hull, Map, Model};

use super::Brush;
use super::targets::{Wire, Wiring};
use crate::mesh::{Action, Drive, Mover, MoverKind, MoverPlace, Switch};

/// More than a player would spend on one obstacle.
const TOUGHEST_BREAKABLE: f32 = 400.0;
/// What the pistol deals, reloading included.
const DAMAGE_PER_SECOND: f32 = 30.0;
const MOST_WIRES: usize = 8;

pub struct MoverPlan {
    pub mover: Mover,
    pub wires: Vec<Wire>,
}

struct Subject<'a> {
    map: &'a Map,
    entity: &'a Entity,
    number: u16,
    model: &'a Model,
    wiring: &'a Wiring<'a>,
}

/// `None` for entities that never change, or that no route can reckon with.
pub fn plan(
    map: &Map,
    entity: &Entity,
    number: u16,
    model: &Model,
    wiring: &Wiring,
) -> Option<MoverPlan> {
    let subject = Subject {
        map,
        entity,
        number,
        model,
        wiring,
    };
    let solid_door = !entity.flag(8) && entity.number("skin") == 0.0;
    match entity.class() {
        "func_door" if solid_door => Some(subject.sliding_door()),
        "func_door_rotating" if solid_door => Some(subject.rotating_door()),
        "func_plat" | "func_platrot" => Some(subject.plat()),
        "func_train" if !entity.flag(8) => Some(subject.train()),
        "func_tracktrain" | "func_vehicle" if !entity.flag(8) => subject.track_train(),
        "func_trackchange" | "func_trackautochange" => Some(subject.track_change()),
        "func_breakable" => subject.breakable(),
        "func_pushable" if entity.flag(128) => subject.breakable(),
        "func_wall_toggle" => Some(subject.toggled(MoverKind::Wall, entity.flag(1))),
        "trigger_teleport" => subject.locked_teleporter(&wiring.keys_to(entity)?),
        "trigger_push" if entity.flag(2) && !entity.flag(1) => {
            Some(subject.toggled(MoverKind::Field, true))
        }
        _ => None,
    }
}

/// Water that "starts open" begins at the far end of its travel, as a door does.
pub fn liquid_offset(entity: &Entity, model: &Model) -> Vec3 {
    if entity.class() == "func_water" && entity.flag(1) {
        slide(entity, model)
    } else {
        Vec3::ZERO
    }
}

fn slide(entity: &Entity, model: &Model) -> Vec3 {
    let direction = entity.direction();
    direction * (direction.abs().dot(model.max - model.min) - entity.number("lip"))
}

/// Which of its pitch, yaw and roll something turns by.
fn axis(entity: &Entity) -> Vec3 {
    match (entity.flag(64), entity.flag(128)) {
        (true, _) => Vec3::Z,
        (_, true) => Vec3::X,
        _ => Vec3::Y,
    }
}

impl Subject<'_> {
    fn place(&self, origin: Vec3, angles: Vec3) -> MoverPlace {
        MoverPlace {
            origin,
            angles,
            bounds: Brush::new(self.model, origin, angles).bounds,
        }
    }

    fn home(&self) -> MoverPlace {
        self.place(self.entity.origin(), Vec3::ZERO)
    }

    /// `None` if whoever steps in touches the triggers that unlock it. Mappers build one so to give
    /// it a sound, or to have it take turns with another.
    fn locked_teleporter(&self, lock: &[Vec<Switch>]) -> Option<MoverPlan> {
        let reach = self.home().bounds.grown(Hull::Standing.half_size());
        let is_within = |key: &Switch| key.action == Action::Touch && key.bounds.touches(&reach);
        let wires = lock.iter().flat_map(|set| Wire::completing(set));
        (!lock.iter().any(|set| set.iter().all(is_within))).then(|| MoverPlan {
            wires: wires
                .map(|wire| Wire {
                    sustains: true,
                    ..wire
                })
                .take(MOST_WIRES)
                .collect(),
            ..self.toggled(MoverKind::Field, true)
        })
    }

    fn plan(
        &self,
        kind: MoverKind,
        stops: Vec<Option<MoverPlace>>,
        travel: f32,
        drive: Drive,
        wires: Vec<Wire>,
    ) -> MoverPlan {
        MoverPlan {
            mover: Mover {
                model: self.number,
                label: self.entity.label(),
                kind,
                stops,
                travel: travel.abs().min(600.0),
                drive,
                own_switch: wires
                    .iter()
                    .find(|wire| !wire.remote)
                    .map(|wire| wire.switch.action),
            },
            wires,
        }
    }

    fn remote_wires(&self) -> Vec<Wire> {
        self.entity
            .name()
            .map(|name| self.wiring.switches_for(name))
            .unwrap_or_default()
    }

    fn own_wire(&self, action: Action, place: &MoverPlace) -> Wire {
        Wire {
            switch: Switch {
                action,
                bounds: place.bounds,
                delay: 0.0,
                holds: f32::INFINITY,
            },
            remote: false,
            sustains: false,
            keys: Vec::new(),
        }
    }

    fn sliding_door(&self) -> MoverPlan {
        let travel = slide(self.entity, self.model);
        let open = self.place(self.entity.origin() + travel, Vec3::ZERO);
        self.door([self.home(), open], travel.length())
    }

    fn rotating_door(&self) -> MoverPlan {
        let entity = self.entity;
        let degrees = entity.number("distance") * if entity.flag(2) { -1.0 } else { 1.0 };
        let ends = [entity.angles(), entity.angles() + axis(entity) * degrees];
        self.door(
            ends.map(|angles| self.place(entity.origin(), angles)),
            degrees,
        )
    }

    fn door(&self, mut ends: [MoverPlace; 2], distance: f32) -> MoverPlan {
        let entity = self.entity;
        if entity.flag(1) {
            ends.reverse();
        }
        let mut wires = self.remote_wires();
        if entity.flag(256) {
            wires.push(self.own_wire(Action::Use, &ends[0]));
        } else if entity.name().is_none() {
            wires.push(self.own_wire(Action::Touch, &ends[0]));
        }
        if let Some(lock) = self.wiring.keys_to(entity) {
            wires = (wires.iter().flat_map(|wire| wire.behind(&lock)))
                .take(MOST_WIRES)
                .collect();
        }
        let drive = match entity.number("wait") {
            _ if entity.flag(32) => Drive::Toggles,
            wait if wait < 0.0 => Drive::Stays,
            wait => Drive::Returns { wait },
        };
        let travel = distance / entity.number_or("speed", 100.0);
        self.plan(MoverKind::Door, ends.map(Some).into(), travel, drive, wires)
    }

    /// How far a platform goes down from where the map shows it.
    fn descent(&self) -> f32 {
        let height = self.model.max.z - self.model.min.z;
        self.entity.number_or("height", height - 6.0)
    }

    /// A platform for a piece of track, which is turned at the top. Only its train moves the automatic kind.
    fn track_change(&self) -> MoverPlan {
        let (entity, degrees) = (self.entity, self.entity.number("rotation"));
        let (descent, distance) = match entity.flag(16) {
            true => (0.0, degrees),
            false => (self.descent(), self.descent()),
        };
        let mut ends = [
            self.place(entity.origin(), axis(entity) * degrees),
            self.place(entity.origin() - Vec3::Z * descent, Vec3::ZERO),
        ];
        if entity.flag(8) {
            ends.reverse();
        }
        let (stops, wires) = match entity.class() {
            "func_trackchange" => (ends.map(Some).into(), self.remote_wires()),
            _ => (vec![Some(ends[0])], Vec::new()),
        };
        let travel = distance / entity.number_or("speed", 150.0);
        self.plan(MoverKind::Lift, stops, travel, Drive::Toggles, wires)
    }

    fn plat(&self) -> MoverPlan {
        let (entity, height) = (self.entity, self.descent());
        let (top, bottom) = (
            self.home(),
            self.place(entity.origin() - Vec3::Z * height, Vec3::ZERO),
        );
        let travel = height / entity.number_or("speed", 150.0);
        let (stops, drive, wires) = match (entity.name(), entity.flag(1)) {
            (None, _) => (
                [bottom, top],
                Drive::Returns { wait: 3.0 },
                vec![self.own_wire(Action::Touch, &bottom)],
            ),
            (Some(_), true) => ([top, bottom], Drive::Toggles, self.remote_wires()),
            // Once called down, it rises under whoever steps on it.
            (Some(_), false) => (
                [top, bottom],
                Drive::Returns { wait: 3.0 },
                self.remote_wires(),
            ),
        };
        self.plan(
            MoverKind::Lift,
            stops.map(Some).into(),
            travel,
            drive,
            wires,
        )
    }

    /// The stops are the first corner and those at which it pauses.
    fn train(&self) -> MoverPlan {
        let centre = self.model.min.midpoint(self.model.max);
        let next = |entity: &Entity| self.map.named(entity.text("target")?);
        let mut corners: Vec<&Entity> = Vec::new();
        let mut ahead = next(self.entity);
        while let Some(corner) = ahead.filter(|&corner| {
            corners.len() < 256 && !corners.iter().any(|&seen| std::ptr::eq(seen, corner))
        }) {
            corners.push(corner);
            ahead = next(corner);
        }
        let holds = |corner: &Entity| corner.flag(1) || corner.number("wait") < 0.0;
        let pauses = |corner: &Entity| holds(corner) || corner.number("wait") > 0.0;
        let started = self
            .entity
            .name()
            .is_none_or(|name| self.wiring.fires_at_start(name));
        let runs = started && ahead.is_some() && !corners.iter().any(|corner| holds(corner));
        // It is sent from its first corner, and comes round to that corner by itself.
        let comes_back = ahead.is_some_and(|again| std::ptr::eq(again, corners[0]))
            && holds(corners[0])
            && !corners[1..].iter().any(|corner| holds(corner));
        if comes_back && let Some(plan) = self.returning_train(&corners, centre) {
            return plan;
        }
        // A train that never pauses can still be boarded where it turns, if it is slow.
        let every_corner = runs && !corners.iter().skip(1).any(|corner| pauses(corner));
        let stops = corners
            .iter()
            .enumerate()
            .filter(|(index, corner)| *index == 0 || every_corner || pauses(corner));
        let mut stops: Vec<_> = stops
            .take(Mover::MOST_STOPS)
            .map(|(_, corner)| Some(self.place(corner.origin() - centre, Vec3::ZERO)))
            .collect();
        if stops.is_empty() {
            stops.push(Some(self.home()));
        }
        let length: f32 = corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .map(|(a, b)| a.origin().distance(b.origin()))
            .sum();
        let travel = length / self.entity.number_or("speed", 100.0) / stops.len() as f32;
        let wait = corners
            .iter()
            .map(|corner| corner.number("wait"))
            .fold(0.0, f32::max);
        let (drive, wires) = if runs {
            (Drive::Cycles { wait }, Vec::new())
        } else {
            (Drive::Toggles, self.remote_wires())
        };
        self.plan(MoverKind::Train, stops, travel, drive, wires)
    }

    /// A train that serves as a door or a lift. It counts as there where it pauses longest.
    fn returning_train(&self, corners: &[&Entity], centre: Vec3) -> Option<MoverPlan> {
        let wait = |index: usize| corners[index].number("wait");
        let stop = (1..corners.len())
            .filter(|&index| wait(index) > 0.0)
            .max_by(|&a, &b| wait(a).total_cmp(&wait(b)))?;
        // A corner's speed holds from that corner on.
        let mut speed = self.entity.number_or("speed", 100.0);
        let legs = (0..stop).map(|index| {
            speed = corners[index].number_or("speed", speed);
            let length = corners[index]
                .origin()
                .distance(corners[index + 1].origin());
            length / speed + if index > 0 { wait(index) } else { 0.0 }
        });
        let stops =
            [0, stop].map(|index| Some(self.place(corners[index].origin() - centre, Vec3::ZERO)));
        let drive = Drive::Returns { wait: wait(stop) };
        Some(self.plan(
            MoverKind::Train,
            stops.into(),
            legs.sum(),
            drive,
            self.remote_wires(),
        ))
    }

    /// Bots do not drive: a track train or a vehicle is floor and obstacle where it comes to rest.
    /// One that goes round for ever is nowhere for long enough to be either.
    fn track_train(&self) -> Option<MoverPlan> {
        const LONGEST_TRACK: usize = 1024;
        let next = |entity: &Entity| {
            let track = self.map.named(entity.text("target")?);
            track.filter(|track| track.class() == "path_track" && !track.flag(1))
        };
        let first = (self.entity.text("target"))
            .and_then(|name| self.map.named(name))
            .filter(|track| track.class() == "path_track");
        let runs = self.entity.number("startspeed") > 0.0
            || (self.entity.name()).is_some_and(|name| self.wiring.fires_at_start(name));
        let line = std::iter::successors(first, |track| next(track));
        let line = Vec::from_iter(line.take(if runs { LONGEST_TRACK } else { 2 }));
        let (rest, stretch) = match (runs, line.len()) {
            (_, LONGEST_TRACK) => return None,
            (true, _) => (line.last(), line.last_chunk()),
            (false, _) => (line.first(), line.first_chunk()),
        };
        let origin = rest.map_or(self.entity.origin(), |track| {
            track.origin() + Vec3::Z * self.entity.number("height")
        });
        let angles = stretch.map_or(self.entity.angles(), |[from, to]| {
            Vec3::Y
                * (from.origin() - to.origin())
                    .truncate()
                    .to_angle()
                    .to_degrees()
        });
        let stops = vec![Some(self.place(origin, angles))];
        Some(self.plan(MoverKind::Train, stops, 0.0, Drive::Stays, Vec::new()))
    }

    fn breakable(&self) -> Option<MoverPlan> {
        let (entity, home) = (self.entity, self.home());
        let health = entity.number("health");
        let proof =
            entity.flag(1) || entity.number("material") == 7.0 || health > TOUGHEST_BREAKABLE;
        let wires = if proof {
            self.remote_wires()
        } else {
            vec![self.own_wire(Action::Shoot, &home)]
        };
        let seconds = if proof {
            0.0
        } else {
            0.5 + health.max(0.0) / DAMAGE_PER_SECOND
        };
        (!wires.is_empty()).then(|| {
            self.plan(
                MoverKind::Breakable,
                vec![Some(home), None],
                seconds,
                Drive::Stays,
                wires,
            )
        })
    }

    fn toggled(&self, kind: MoverKind, starts_off: bool) -> MoverPlan {
        let stops = if starts_off {
            vec![None, Some(self.home())]
        } else {
            vec![Some(self.home()), None]
        };
        self.plan(kind, stops, 0.0, Drive::Toggles, self.remote_wires())
    }
}
