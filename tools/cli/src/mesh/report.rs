//! What is said about one mesh: the fields of its JSON, and the summary for people.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use glam::Vec3;
use racc_games::physics::{FULL_HEALTH, survives};
use racc_games::{Falls, Physics};
use racc_nav::mesh::{Access, Mesh, Obstacle, Pickup, Spawn, Traits, Travel};
use serde::Serialize;

use super::text::shown;

#[derive(Serialize)]
pub struct Report {
    pub map: String,
    file: String,
    areas: usize,
    areas_reachable: usize,
    links: usize,
    pickups: usize,
    pickups_reachable: usize,
    spawns: usize,
    spawns_reachable: usize,
    seconds: f64,
    bytes: usize,
    physics: Settings,
    /// A link counts under each kind of travel that it involves.
    links_by_travel: BTreeMap<String, usize>,
    need_equipment: Vec<Site>,
    cost_health: Vec<Site>,
    pub unreachable: Vec<Site>,
    /// The names that the hints give.
    places: Vec<String>,
    misfit_hints: Vec<String>,
}

#[derive(Serialize)]
struct Settings {
    #[serde(flatten)]
    physics: Physics,
    realistic_falls: bool,
}

/// A pickup or a spawn point.
#[derive(Serialize)]
pub struct Site {
    class: String,
    #[serde(serialize_with = "whole_units")]
    pub at: Vec3,
    #[serde(flatten)]
    pub standing: Standing,
    #[serde(flatten)]
    price: Option<Price>,
}

/// The health that harmful ground takes for a pickup.
#[derive(Serialize)]
struct Price {
    damage: u8,
    /// `None` if nobody gets back alive.
    round_trip_damage: Option<u8>,
}

impl Price {
    fn of(pickup: &Pickup) -> Option<Price> {
        let both_ways = pickup.damage + pickup.return_damage;
        let costs = pickup.damage > 0.0 && matches!(pickup.access, Access::Open { .. });
        costs.then(|| Price {
            damage: pickup.damage.ceil() as u8,
            round_trip_damage: survives(FULL_HEALTH, both_ways).then_some(both_ways.ceil() as u8),
        })
    }
}

impl fmt::Display for Price {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "costs {} health", self.damage)?;
        match self.round_trip_damage {
            Some(damage) => write!(out, ", and {damage} with the way back"),
            None => write!(out, ", and there is no way back alive"),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Standing {
    Open,
    Equipped {
        equipment: Vec<String>,
    },
    Barred {
        /// A word for scripts.
        obstacle: &'static str,
        reason: String,
    },
}

fn rounded(at: Vec3) -> [i32; 3] {
    at.to_array().map(|part| part.round() as i32)
}

fn whole_units<S: serde::Serializer>(at: &Vec3, serializer: S) -> Result<S::Ok, S::Error> {
    rounded(*at).serialize(serializer)
}

fn names(travel: Travel) -> impl Iterator<Item = String> {
    travel.iter_names().map(|(name, _)| name.to_lowercase())
}

impl Standing {
    fn barred(obstacle: Obstacle, mesh: &Mesh) -> Standing {
        Standing::Barred {
            obstacle: match obstacle {
                Obstacle::InSolid | Obstacle::Sunk { .. } => "in_solid",
                Obstacle::NoFooting => "no_footing",
                Obstacle::Drift => "drift",
                Obstacle::Harm => "harm",
                Obstacle::Mover { .. } => "mover",
                Obstacle::Gap { .. } => "gap",
                Obstacle::NoWayOut => "no_way_out",
            },
            reason: obstacle.reason(mesh),
        }
    }
}

impl Site {
    pub fn of_pickup(pickup: &Pickup, mesh: &Mesh) -> Site {
        Site {
            class: pickup.class.clone(),
            at: pickup.at,
            price: Price::of(pickup),
            standing: match pickup.access {
                Access::Open { equipment } if equipment.is_empty() => Standing::Open,
                Access::Open { equipment } => Standing::Equipped {
                    equipment: names(equipment).collect(),
                },
                Access::Barred(obstacle) => Standing::barred(obstacle, mesh),
            },
        }
    }

    pub fn of_spawn(spawn: &Spawn, mesh: &Mesh) -> Site {
        Site {
            class: "spawn".into(),
            at: spawn.origin,
            price: None,
            standing: spawn
                .obstacle
                .map_or(Standing::Open, |it| Standing::barred(it, mesh)),
        }
    }

    pub fn is_barred(&self) -> bool {
        matches!(self.standing, Standing::Barred { .. })
    }
}

impl fmt::Display for Site {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [x, y, z] = rounded(self.at);
        write!(out, "{} at {x} {y} {z}", shown(&self.class))?;
        if let Some(price) = &self.price {
            write!(out, ": {price}")?;
        }
        match &self.standing {
            Standing::Open => Ok(()),
            Standing::Equipped { equipment } => {
                write!(
                    out,
                    ": takes a {}",
                    equipment.join(" and a ").replace('_', " ")
                )
            }
            Standing::Barred { reason, .. } => write!(out, ": {}", shown(reason)),
        }
    }
}

impl Report {
    pub fn new(file: &Path, mesh: &Mesh, took: Duration) -> Report {
        let mut links_by_travel = BTreeMap::new();
        for name in mesh.links.iter().flat_map(|link| names(link.travel)) {
            *links_by_travel.entry(name).or_default() += 1;
        }
        let pickups = mesh.pickups.iter().map(|it| Site::of_pickup(it, mesh));
        let (mut unreachable, mut reachable): (Vec<_>, Vec<_>) = pickups.partition(Site::is_barred);
        let pickups_reachable = reachable.len();
        reachable.retain(|site| matches!(site.standing, Standing::Equipped { .. }));
        let spawns = mesh.spawns.iter().map(|it| Site::of_spawn(it, mesh));
        let (cut_off, joined): (Vec<_>, Vec<_>) = spawns.partition(Site::is_barred);
        unreachable.extend(cut_off);
        let areas = mesh.areas.iter();
        Report {
            map: file.file_stem().unwrap_or_default().display().to_string(),
            file: file.display().to_string(),
            areas: areas.len(),
            areas_reachable: areas.filter(|area| area.is(Traits::REACHABLE)).count(),
            links: mesh.links.len(),
            pickups: mesh.pickups.len(),
            pickups_reachable,
            spawns: mesh.spawns.len(),
            spawns_reachable: joined.len(),
            seconds: took.as_micros() as f64 / 1e6,
            bytes: mesh.bytes(),
            physics: Settings {
                physics: mesh.physics,
                realistic_falls: mesh.physics.falls == Falls::BySpeed,
            },
            links_by_travel,
            need_equipment: reachable,
            cost_health: (mesh.pickups.iter().map(|it| Site::of_pickup(it, mesh)))
                .filter(|site| site.price.is_some())
                .collect(),
            unreachable,
            places: (mesh.landmarks.places.iter())
                .map(|place| place.name.clone())
                .collect(),
            misfit_hints: mesh.landmarks.misfits.clone(),
        }
    }

    pub fn reach(&self) -> String {
        format!(
            "{} of {} pickups, {} of {} spawns, {} of {} areas",
            self.pickups_reachable,
            self.pickups,
            self.spawns_reachable,
            self.spawns,
            self.areas_reachable,
            self.areas
        )
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const KINDS_PER_LINE: usize = 6;
        writeln!(
            out,
            "{}: {} areas, {} links, {:.2} MB, built in {:.3} s",
            shown(&self.file),
            self.areas,
            self.links,
            self.bytes as f64 / 1e6,
            self.seconds
        )?;
        writeln!(out, "  reachable: {}", self.reach())?;
        if self.spawns == 0 {
            writeln!(out, "  the map has no spawn point to start from")?;
        }
        let mut kinds: Vec<_> = self.links_by_travel.iter().collect();
        kinds.sort_by(|a, b| b.1.cmp(a.1));
        for (line, kinds) in kinds.chunks(KINDS_PER_LINE).enumerate() {
            let label = if line == 0 { "links:" } else { "" };
            let counts: Vec<_> = kinds
                .iter()
                .map(|(name, count)| format!("{count} {}", name.replace('_', " ")))
                .collect();
            writeln!(out, "  {label:10} {}", counts.join(", "))?;
        }
        if !self.places.is_empty() {
            writeln!(out, "  places:    {}", self.places.join("; "))?;
        }
        for misfit in &self.misfit_hints {
            writeln!(out, "  in the hints, {misfit}")?;
        }
        for (heading, sites) in [
            ("need equipment", &self.need_equipment),
            ("cost health", &self.cost_health),
            ("unreachable", &self.unreachable),
        ] {
            if !sites.is_empty() {
                writeln!(out, "  {heading}:")?;
            }
            for site in sites {
                writeln!(out, "    {site}")?;
            }
        }
        Ok(())
    }
}
