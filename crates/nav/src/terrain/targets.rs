//! Follows the map's targets backwards, from a door to the switches that a player can work.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use racc_map::{Entity, Map};

use super::Brush;
use crate::mesh::{Action, MOST_KEYS, Switch};

/// Beyond this, a switch is a trap or a timer and not a way to open something.
const LONGEST_DELAY: f32 = 12.0;
const MOST_SWITCHES: usize = 8;
/// Of one name. It keeps thousands of entities that all call each other from taking their square.
const MOST_SOURCES: usize = 256;

#[derive(Clone)]
pub struct Wire {
    pub switch: Switch,
    /// False where the switch is the mover itself.
    pub remote: bool,
    /// The switches that must all be on when it is worked.
    pub keys: Vec<Switch>,
    /// It and its keys must stay on until the player has got there, as for a locked teleporter.
    pub sustains: bool,
}

impl Wire {
    /// The same behind a lock: once for each set of switches that opens the lock.
    pub fn behind(&self, lock: &[Vec<Switch>]) -> impl Iterator<Item = Wire> {
        let wires = lock.iter().map(|keys| {
            let is_new = |key: &&Switch| !self.keys.contains(key);
            Wire {
                keys: (self.keys.iter().chain(keys.iter().filter(is_new)))
                    .copied()
                    .collect(),
                ..*self
            }
        });
        wires.filter(|wire| wire.keys.len() <= MOST_KEYS)
    }

    /// The ways to get all of a set of switches on, each with another of them as the last.
    pub(crate) fn completing(set: &[Switch]) -> impl Iterator<Item = Wire> {
        (0..set.len()).map(|last| Wire {
            switch: set[last],
            remote: true,
            sustains: false,
            keys: [&set[..last], &set[last + 1..]].concat(),
        })
    }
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

    /// The name of an entity that passes on whatever signal it gets.
    fn relayed(&self, entity: &'m Entity) -> Option<&'m str> {
        entity.name().filter(|own| match entity.class() {
            "multisource" => self.callers(own).len() == 1,
            class => ["multi_manager", "trigger_relay", "func_button"].contains(&class),
        })
    }

    /// Everything that sets off `name`, directly or through relays, with the delay on the way.
    pub fn sources(&self, name: &'m str) -> Vec<(&'m Entity, f32)> {
        self.sources_through(name, |_| true)
    }

    /// Those whose signal still says which player caused it. A relay and a multisource drop that.
    fn personal_sources(&self, entity: &'m Entity) -> Vec<(&'m Entity, f32)> {
        let keeps = |relay: &Entity| relay.class() == "multi_manager";
        let sources = entity.name().map(|name| self.sources_through(name, keeps));
        sources.unwrap_or_default()
    }

    /// How long after the game fires a name for a player an entity acts on him, if it does.
    pub(crate) fn delay_from(&self, event: &str, entity: &'m Entity) -> Option<f32> {
        let mut sources = self.personal_sources(entity);
        sources.retain(|source| source.0.class() == "multi_manager");
        let named = sources.into_iter().chain([(entity, 0.0)]);
        (named.filter(|source| source.0.name() == Some(event)))
            .map(|source| source.1)
            .max_by(f32::total_cmp)
    }

    /// The unlocked switches that have an entity act on the player who works them.
    pub(crate) fn switches_serving(&self, entity: &'m Entity) -> impl Iterator<Item = Switch> {
        (self.personal_sources(entity).into_iter())
            .filter(|(source, _)| {
                source.class() != "func_breakable" && self.keys_to(source).is_none()
            })
            .filter_map(|(source, delay)| self.switch(source, delay))
    }

    fn sources_through(
        &self,
        name: &'m str,
        passes: impl Fn(&Entity) -> bool,
    ) -> Vec<(&'m Entity, f32)> {
        let (mut found, mut open, mut seen) =
            (Vec::new(), vec![(name, 0.0)], BTreeSet::from([name]));
        while let Some((name, later)) = open.pop() {
            for &(caller, delay) in self.callers(name).iter().take(MOST_SOURCES - found.len()) {
                found.push((caller, later + delay));
                if let Some(own) = self
                    .relayed(caller)
                    .filter(|&own| passes(caller) && seen.insert(own))
                {
                    open.push((own, later + delay));
                }
            }
        }
        found
    }

    pub(crate) fn fires_at_start(&self, name: &'m str) -> bool {
        self.sources(name)
            .iter()
            .any(|(source, _)| source.class() == "trigger_auto")
    }

    pub(crate) fn switches_for(&self, name: &'m str) -> Vec<Wire> {
        let mut sources = self.sources(name);
        sources.retain(|source| source.1 <= LONGEST_DELAY);
        sources.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut wires: Vec<Wire> = Vec::new();
        for &(source, delay) in &sources {
            if wires.len() < MOST_SWITCHES
                && let Some(switch) = self.switch(source, delay)
                && !wires.iter().any(|wire| wire.switch.bounds == switch.bounds)
            {
                let wire = Wire {
                    switch,
                    remote: true,
                    sustains: false,
                    keys: Vec::new(),
                };
                match self.keys_to(source) {
                    Some(lock) => wires.extend(wire.behind(&lock)),
                    None => wires.push(wire),
                }
            }
        }
        let locks = sources.iter().filter(|(source, _)| {
            source.class() == "multisource" && self.relayed(source).is_none()
        });
        for &(lock, delay) in locks.take(MOST_SWITCHES) {
            let sets = lock
                .name()
                .map(|name| self.openers(name))
                .unwrap_or_default();
            let ways = sets.iter().flat_map(|set| Wire::completing(set));
            wires.extend(ways.take(MOST_SWITCHES).map(|mut wire| {
                wire.switch.delay += delay;
                wire
            }));
        }
        wires
    }

    /// For an entity whose master starts locked, the sets of switches that unlock it.
    pub(crate) fn keys_to(&self, entity: &'m Entity) -> Option<Vec<Vec<Switch>>> {
        let master = entity.text("master")?;
        let locks = self.map.named(master)?.class() == "multisource";
        (locks.then(|| self.openers(master))).filter(|sets| !sets.iter().any(Vec::is_empty))
    }

    /// The sets of switches that turn on every input of a multisource that is not on by itself.
    fn openers(&self, lock: &'m str) -> Vec<Vec<Switch>> {
        /// The game counts no more.
        const MOST_INPUTS: usize = 32;
        let mut sets = vec![Vec::new()];
        let inputs = self.callers(lock).chunk_by(|a, b| std::ptr::eq(a.0, b.0));
        for signals in inputs.take(MOST_INPUTS) {
            let input = signals[0].0;
            let is_on = input.class() == "trigger_auto"
                || self
                    .relayed(input)
                    .is_some_and(|own| self.fires_at_start(own));
            if is_on {
                continue;
            }
            let switches = self.switches_of_input(signals);
            let longer = sets.iter().flat_map(|set| {
                switches
                    .iter()
                    .map(move |switch| match set.contains(switch) {
                        true => set.clone(),
                        false => [set, &[*switch][..]].concat(),
                    })
            });
            sets = (longer.filter(|set| set.len() <= MOST_KEYS + 1))
                .take(MOST_SWITCHES)
                .collect();
            if sets.is_empty() {
                break;
            }
        }
        sets
    }

    /// The switches that turn on one input of a multisource, given the signals that it sends.
    fn switches_of_input(&self, signals: &[(&'m Entity, f32)]) -> Vec<Switch> {
        let mut delays = Vec::from_iter(signals.iter().map(|signal| signal.1));
        delays.sort_by(f32::total_cmp);
        let (input, on) = (signals[0].0, delays[0]);
        // A button takes back its signal as it comes out, and a manager by sending it again.
        let own = self.switch(input, on);
        let off =
            (own.map(|button| button.holds).or(delays.get(1).copied())).unwrap_or(f32::INFINITY);
        let sources = self.relayed(input).map(|name| self.sources(name));
        let indirect = sources.into_iter().flatten().filter_map(|(source, delay)| {
            let switch = self.switch(source, delay + on)?;
            Some(Switch {
                holds: switch.delay - on + off,
                ..switch
            })
        });
        let switches = own.into_iter().chain(indirect);
        switches
            .filter(|switch| switch.holds > 0.0)
            .take(MOST_SWITCHES)
            .collect()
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
            holds: 2.0 * stroke + stays_in(entity),
        })
    }
}

/// The seconds for which a switch stays in, between its two strokes.
fn stays_in(switch: &Entity) -> f32 {
    let comes_out = switch.class().ends_with("button") && !switch.flag(32);
    Some(switch.number_or("wait", 1.0))
        .filter(|&wait| comes_out && wait > 0.0)
        .unwrap_or(f32::INFINITY)
}
