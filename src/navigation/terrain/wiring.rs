//! Follows the map's targets backwards, from a door to the switches that a player can work.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::Brush;
use crate::map::{Entity, Map};
use crate::navigation::mesh::{Action, Switch};

/// Beyond this, a switch is a trap or a timer and not a way to open something.
const LONGEST_DELAY: f32 = 12.0;
const MOST_SWITCHES: usize = 8;
/// Of one name. It keeps thousands of entities that all call each other from taking their square.
const MOST_SOURCES: usize = 256;

#[derive(Clone, Copy)]
pub struct Wire {
    pub switch: Switch,
    /// False where the switch is the mover itself.
    pub remote: bool,
    /// A switch that must be worked first, and the seconds for which it then holds.
    pub key: Option<(Switch, f32)>,
}

pub struct Wiring<'m> {
    map: &'m Map,
    /// For each name, who fires it and how long after being set off.
    callers: BTreeMap<&'m str, Vec<(&'m Entity, f32)>>,
}

impl<'m> Wiring<'m> {
    pub fn new(map: &'m Map) -> Wiring<'m> {
        let mut callers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for entity in map.entities.iter().filter(|entity| entity.in_deathmatch()) {
            if entity.class() == "multi_manager" {
                let own = [
                    "classname",
                    "targetname",
                    "origin",
                    "angle",
                    "angles",
                    "spawnflags",
                    "wait",
                ];
                for (key, _) in entity.pairs().filter(|(key, _)| !own.contains(key)) {
                    let name = key.split('#').next().unwrap_or(key);
                    callers
                        .entry(name)
                        .or_default()
                        .push((entity, entity.number(key)));
                }
            } else if let Some(name) = entity.text("target") {
                callers
                    .entry(name)
                    .or_default()
                    .push((entity, entity.number("delay")));
            }
        }
        Wiring { map, callers }
    }

    fn callers(&self, name: &str) -> &[(&'m Entity, f32)] {
        self.callers.get(name).map_or(&[], Vec::as_slice)
    }

    /// Everything that sets off `name`, directly or through relays, with the delay on the way.
    pub fn sources(&self, name: &'m str) -> Vec<(&'m Entity, f32)> {
        let (mut found, mut open, mut seen) =
            (Vec::new(), vec![(name, 0.0)], BTreeSet::from([name]));
        while let Some((name, later)) = open.pop() {
            for &(caller, delay) in self.callers(name).iter().take(MOST_SOURCES - found.len()) {
                found.push((caller, later + delay));
                let relays = match (caller.class(), caller.name()) {
                    ("multisource", Some(own)) => self.callers(own).len() == 1,
                    (class, _) => {
                        ["multi_manager", "trigger_relay", "func_button"].contains(&class)
                    }
                };
                if let Some(own) = caller.name().filter(|&own| relays && seen.insert(own)) {
                    open.push((own, later + delay));
                }
            }
        }
        found
    }

    pub fn fires_at_start(&self, name: &'m str) -> bool {
        self.sources(name)
            .iter()
            .any(|(source, _)| source.class() == "trigger_auto")
    }

    pub fn switches_for(&self, name: &'m str) -> Vec<Wire> {
        let mut sources = self.sources(name);
        let pairs = (sources.iter()).filter_map(|&(source, delay)| self.pair_for(source, delay));
        let pairs: Vec<_> = pairs.take(MOST_SWITCHES).collect();
        sources.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut wires: Vec<Wire> = Vec::new();
        for (source, delay) in sources
            .into_iter()
            .filter(|source| source.1 <= LONGEST_DELAY)
        {
            if wires.len() < MOST_SWITCHES
                && let Some(switch) = self.switch(source, delay)
                && !wires.iter().any(|wire| wire.switch.bounds == switch.bounds)
            {
                wires.push(Wire {
                    switch,
                    remote: true,
                    key: None,
                });
            }
        }
        wires.extend(pairs);
        wires
    }

    /// The way to set off a multisource that takes two switches: first the one that holds longer.
    fn pair_for(&self, lock: &'m Entity, delay: f32) -> Option<Wire> {
        let &[(one, _), (other, _)] =
            self.callers(lock.name().filter(|_| lock.class() == "multisource")?)
        else {
            return None;
        };
        let (first, last) = if holds(one) >= holds(other) {
            (one, other)
        } else {
            (other, one)
        };
        Some(Wire {
            switch: self.switch(last, delay)?,
            remote: true,
            key: Some((self.switch(first, 0.0)?, holds(first))),
        })
    }

    /// The name of an entity's master, if it has one that starts locked.
    fn lock_on(&self, entity: &'m Entity) -> Option<&'m str> {
        let name = entity.text("master")?;
        let locks = self.map.named(name)?.class() == "multisource";
        (locks && !self.callers(name).is_empty() && !self.fires_at_start(name)).then_some(name)
    }

    /// For a locked entity, the switches that unlock it, each with the seconds for which it does.
    /// A lock that takes several has none.
    pub fn keys_to(&self, entity: &'m Entity) -> Option<Vec<(Switch, f32)>> {
        let master = self.lock_on(entity)?;
        let sources = self
            .sources(master)
            .into_iter()
            .filter(|_| self.callers(master).len() == 1);
        let keys = sources.filter_map(|(source, delay)| {
            // Only a button that is wired straight to a lock takes back its signal as it comes out.
            let is_direct = source.text("target") == Some(master);
            Some((
                self.switch(source, delay)?,
                if is_direct {
                    holds(source)
                } else {
                    f32::INFINITY
                },
            ))
        });
        Some(keys.take(MOST_SWITCHES).collect())
    }

    fn switch(&self, entity: &Entity, delay: f32) -> Option<Switch> {
        let (_, model) = self.map.model_of(entity)?;
        let shot = entity.number("health") > 0.0;
        let (action, stroke) = match entity.class() {
            "func_button" | "func_rot_button" => {
                let action = if shot {
                    Action::Shoot
                } else if entity.flag(256) {
                    Action::Touch
                } else {
                    Action::Use
                };
                let stroke = match entity.class() {
                    "func_rot_button" => entity.number("distance"),
                    _ if entity.flag(1) => 0.0,
                    _ => {
                        entity.direction().abs().dot(model.max - model.min)
                            - entity.number_or("lip", 4.0)
                    }
                };
                (action, (stroke / entity.number_or("speed", 40.0)).abs())
            }
            "trigger_multiple" | "trigger_once" if !entity.flag(2) => (Action::Touch, 0.0),
            "func_breakable" if !entity.flag(1) => (Action::Shoot, 0.0),
            _ => return None,
        };
        let bounds = Brush::new(model, entity.origin(), Vec3::ZERO).bounds;
        Some(Switch {
            action,
            bounds,
            delay: (delay + stroke).clamp(0.0, LONGEST_DELAY),
        })
    }
}

/// The seconds for which a switch stays on.
fn holds(switch: &Entity) -> f32 {
    let comes_out = switch.class().ends_with("button") && !switch.flag(32);
    Some(switch.number_or("wait", 1.0))
        .filter(|&wait| comes_out && wait > 0.0)
        .unwrap_or(f32::INFINITY)
}
