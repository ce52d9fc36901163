//! Leads a player to an item or a named place. The way is worked out afresh for each direction, so
//! he may stray, die or take a shortcut.

use glam::Vec3;
use racc_base::geometry::{View, across, heading, wrap_degrees};
use racc_games::{ItemKind, Physics};
use racc_map::Hull;
use racc_nav::mesh::{Action, Mesh, Need, Pickup, Spot, Switch, Traits};

use crate::path_options::PathPenalties;
use crate::search::AreaRoute;
use crate::{AreaPath, PathFinder, PathOptions, Queries, Snapshot, Waypoint, WaypointKind};

/// Areas searched in one frame.
const BUDGET: usize = 300;
/// Near enough to be there, and to be told what to do there.
const ARRIVED: f32 = 32.0;
const IMMINENT: f32 = 128.0;
/// In degrees from straight ahead.
const TURN: f32 = 35.0;
const ABOUT_TURN: f32 = 135.0;

/// Case, spaces and punctuation make no difference to a name.
fn folded(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// A class comes from the map, and a client may take some signs in it for a format.
fn item_name(pickup: &Pickup) -> String {
    let name = match pickup.item_kind {
        ItemKind::Other => super::name(pickup.class.trim_start_matches("item_")).to_string(),
        item_kind => item_kind.to_string(),
    };
    name.replace(|letter: char| !letter.is_ascii_alphanumeric(), " ")
}

/// Everything that a player can be led to: the places, then the items.
pub fn destinations(mesh: &Mesh) -> Vec<String> {
    let places = mesh.landmarks.places.iter().map(|place| place.name.clone());
    let mut names = Vec::new();
    for mut kind in [
        Vec::from_iter(places),
        mesh.pickups.iter().map(item_name).collect(),
    ] {
        kind.sort();
        kind.dedup();
        names.append(&mut kind);
    }
    names
}

/// The name that is meant, or else those that may be.
fn meant(mesh: &Mesh, asked: &str) -> Result<String, Vec<String>> {
    let (names, word) = (destinations(mesh), folded(asked));
    let classes = [
        asked.to_lowercase(),
        format!("weapon_{word}"),
        (word.strip_suffix("ammo")).map_or(String::new(), |name| format!("ammo_{name}")),
    ];
    let by_class = mesh.pickups.iter().find(|pickup| {
        let is_known = pickup.item_kind != ItemKind::Other;
        is_known && pickup.item_kind.is_called(&word)
            || classes.iter().any(|class| {
                class.eq_ignore_ascii_case(&pickup.class)
                    || is_known && ItemKind::of(class) == Some(pickup.item_kind)
            })
    });
    let exact = names.iter().find(|name| folded(name) == word).cloned();
    exact.or(by_class.map(item_name)).ok_or(()).or_else(|()| {
        let is_like = |name: &String| !word.is_empty() && folded(name).contains(&word);
        let alike: Vec<_> = names.into_iter().filter(is_like).collect();
        <[String; 1]>::try_from(alike).map(|[name]| name)
    })
}

/// A living player.
#[derive(Clone, Copy)]
pub struct GuidedPlayer {
    pub feet: Vec3,
    pub yaw: f32,
    pub on_ladder: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GuideDirection {
    /// With the distance that is left, to the end or to a switch on the way.
    Go(&'static str, f32),
    Arrived,
    NoWay,
}

pub struct Tour {
    pub name: String,
    /// While the way to a switch is being sought: how it is worked, and the switch if it is a key.
    switch_task: Option<(Action, Option<Switch>)>,
    /// The keys that he has been led to.
    unlocked: Vec<Switch>,
}

impl Tour {
    /// The error lists the names that he may have meant.
    pub fn to(mesh: &Mesh, asked: &str) -> Result<Tour, Vec<String>> {
        Ok(Tour {
            name: meant(mesh, asked)?,
            switch_task: None,
            unlocked: Vec::new(),
        })
    }

    fn goals(&self, mesh: &Mesh) -> Vec<Spot> {
        let mut goals = Vec::new();
        for place in mesh
            .landmarks
            .places
            .iter()
            .filter(|it| it.name == self.name)
        {
            let bounds = place.underfoot();
            mesh.areas.each(bounds, |id, area| {
                let at = area.nearest(bounds.centre().truncate());
                if bounds.distance(at) == 0.0 && !area.is(Traits::LADDER) {
                    goals.push(Spot { area: id, at });
                }
            });
        }
        let is_place = !goals.is_empty();
        for pickup in mesh
            .pickups
            .iter()
            .filter(|it| !is_place && item_name(it) == self.name)
        {
            mesh.areas
                .each_within_reach(pickup.at, pickup.reach(), |spot, _| goals.push(spot));
        }
        goals
    }

    /// Begins the search for his next direction. False where he is over no floor.
    pub fn begin(
        &mut self,
        queries: &Queries,
        walker: GuidedPlayer,
        finder: &mut PathFinder,
    ) -> bool {
        let (mesh, here) = (&queries.table.mesh, queries.table.locate(walker.feet));
        self.switch_task = None;
        if let Some(here) = here {
            finder.start(mesh, here, &self.goals(mesh));
        }
        here.is_some()
    }

    /// Goes on with the search. `None` until it is done.
    pub fn advance(
        &mut self,
        queries: &Queries,
        present: &Snapshot,
        walker: GuidedPlayer,
        finder: &mut PathFinder,
    ) -> Option<GuideDirection> {
        let (table, path_options) = (&queries.table, PathOptions::EASIEST);
        let penalties = PathPenalties {
            queries,
            present,
            path_options,
        };
        let Some(search) = finder.resume(&table.mesh) else {
            // The mesh has been built anew meanwhile.
            self.begin(queries, walker, finder);
            return None;
        };
        if !search.run(&penalties, BUDGET) {
            return None;
        }
        let Some(route) = AreaRoute::found_by(search) else {
            return Some(GuideDirection::NoWay);
        };
        let path = AreaPath::along(&route, &penalties);
        let length = path.length(WaypointKind::empty());
        let is_there =
            length <= ARRIVED && (route.end.at.z - walker.feet.z).abs() < Hull::Standing.height();
        let words = match self.switch_task {
            Some((action, key)) if is_there => {
                self.unlocked.extend(key);
                match action {
                    Action::Use => "press the button",
                    Action::Shoot => "shoot the button",
                    Action::Touch => "touch the switch",
                }
            }
            Some(_) => next_words(&path.waypoints, walker),
            None => {
                let mut places = table
                    .mesh
                    .landmarks
                    .places
                    .iter()
                    .filter(|it| it.name == self.name);
                if is_there || places.any(|place| place.underfoot().distance(walker.feet) == 0.0) {
                    return Some(GuideDirection::Arrived);
                }
                if let Some(stance) = path
                    .first_switch_needed(table, present)
                    .and_then(|need| self.plan_switch(&need))
                {
                    finder.start(&table.mesh, route.start, &[stance]);
                    return None;
                }
                next_words(&path.waypoints, walker)
            }
        };
        Some(GuideDirection::Go(words, length))
    }

    /// Where he has to go first, to have a mover move.
    fn plan_switch(&mut self, need: &Need) -> Option<Spot> {
        let mut keys = need.keys();
        let (stance, switch, key) = match keys.find(|key| !self.unlocked.contains(&key.switch)) {
            Some(key) => (key.stance, key.switch, Some(key.switch)),
            None => (need.stance?, need.switch?, None),
        };
        self.switch_task = Some((switch.action, key));
        Some(stance)
    }
}

fn next_words(waypoints: &[Waypoint], walker: GuidedPlayer) -> &'static str {
    let mut covered = 0.0;
    let mut imminent = waypoints.windows(2).take_while(|leg| {
        let is_near = covered < IMMINENT;
        covered += leg[0].at.distance(leg[1].at);
        is_near
    });
    let move_words = imminent.find_map(|leg| move_words(leg[0].at, leg[1], waypoints));
    let is_aloft = walker.on_ladder
        || waypoints
            .get(1)
            .is_some_and(|next| next.going.contains(WaypointKind::RIDE));
    // Beyond a ladder or a teleporter, the way on says nothing of where to turn now.
    let last_level = (waypoints.iter().skip(1))
        .position(|next| {
            next.going
                .intersects(WaypointKind::TELEPORT | WaypointKind::RIDE | WaypointKind::LADDER)
        })
        .unwrap_or(waypoints.len() - 1);
    let level = &waypoints[..=last_level];
    let aim = level
        .iter()
        .find(|next| across(next.at, walker.feet) > ARRIVED);
    let bearing = aim.filter(|_| !is_aloft).map_or(0.0, |aim| {
        wrap_degrees(View::along(heading(walker.feet, aim.at).extend(0.0)).yaw - walker.yaw)
    });
    match bearing {
        _ if bearing.abs() > ABOUT_TURN => "turn around",
        _ if bearing > TURN => "turn left",
        _ if bearing < -TURN => "turn right",
        _ => move_words.unwrap_or("straight on"),
    }
}

/// The words for a leg that is more than a walk.
fn move_words(from: Vec3, to: Waypoint, all: &[Waypoint]) -> Option<&'static str> {
    let has = |going| to.going.contains(going);
    // Getting on to a ladder or a stair may be level, so the whole of it decides.
    let rises = |going| {
        let from_here = all.iter().skip_while(|next| next.at != to.at);
        let end = from_here
            .take_while(|next| next.going.contains(going))
            .last();
        end.is_some_and(|end| end.at.z > from.z)
    };
    Some(match () {
        () if has(WaypointKind::TELEPORT) => "into the teleporter",
        () if has(WaypointKind::LADDER) && rises(WaypointKind::LADDER) => "up the ladder",
        () if has(WaypointKind::LADDER) => "down the ladder",
        () if has(WaypointKind::RIDE) && (to.at.z - from.z).abs() > 32.0 => "take the lift",
        () if has(WaypointKind::RIDE) => "ride the platform",
        () if has(WaypointKind::BREAK) => "break through",
        () if has(WaypointKind::DOOR) => "through the door",
        () if has(WaypointKind::PUSHED) => "on to the jump pad",
        () if has(WaypointKind::JUMP) && to.at.z - from.z > Physics::STOCK.step_height => "jump up",
        () if has(WaypointKind::JUMP) => "jump across",
        () if has(WaypointKind::FALL) => "drop down",
        () if has(WaypointKind::UNDER_WATER) => "dive",
        () if has(WaypointKind::WATER) => "swim",
        () if has(WaypointKind::CROUCH) => "crouch",
        () if has(WaypointKind::STEPS) && rises(WaypointKind::STEPS) => "up the stairs",
        () if has(WaypointKind::STEPS) => "down the stairs",
        () => return None,
    })
}
