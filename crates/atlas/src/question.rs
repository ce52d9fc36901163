//! The queries in words, as `racc query` takes them on a server's console and in the tool.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec3;
use racc_base::text::parse_point;
use racc_nav::mesh::AreaId;
use serde::Serialize;

use crate::queries::{Activity, Kills};
use crate::{
    Name, PathFinder, PathOptions, Queries, QueryError, RatedSpot, Recent, Snapshot, WaypointKind,
};

pub const FORMS: &str = "\
area|points|adjacent|kills|entities|items|activity X Y Z, or with an area's number for X Y Z
path X Y Z X Y Z [PREFERENCE...]
ambush|cover|sight X Y Z X Y Z
safe|dangerous";

#[derive(Clone, Copy, Debug)]
pub enum QueryTopic {
    Area,
    Points,
    Adjacent,
    Kills,
    Entities,
    Items,
    Activity,
}

#[derive(Clone, Copy, Debug)]
pub enum Question {
    At(QueryTopic, Vec3),
    Numbered(QueryTopic, u32),
    Path(Vec3, Vec3, PathOptions),
    Ambush(Vec3, Vec3),
    Cover(Vec3, Vec3),
    Sight(Vec3, Vec3),
    Safe,
    Dangerous,
}

/// Its fields are those of the tool's JSON.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Area {
        area: u32,
        centre: Vec3,
        min: Vec3,
        max: Vec3,
        features: Vec<String>,
        light: f32,
        width: f32,
        place: Option<String>,
    },
    Points {
        points: Vec<Vec3>,
    },
    Adjacent {
        adjacent: Vec<u32>,
    },
    Kills(Kills),
    Entities {
        entities: Vec<ListedEntity>,
    },
    Items {
        items: Vec<ListedEntity>,
    },
    Activity(Activity),
    Path {
        cost: f32,
        length: f32,
        lengths: BTreeMap<String, f32>,
        waypoints: Vec<ListedWaypoint>,
    },
    Spot(RatedSpot),
    Sight {
        clear: bool,
    },
    Spots {
        spots: Vec<RatedSpot>,
    },
}

#[derive(Serialize)]
pub struct ListedEntity {
    #[serde(skip_serializing_if = "Option::is_none")]
    entity: Option<u16>,
    class: Name,
    at: Vec3,
}

#[derive(Serialize)]
pub struct ListedWaypoint {
    at: Vec3,
    by: Vec<String>,
}

fn words<F: bitflags::Flags>(flags: F) -> Vec<String> {
    flags
        .iter_names()
        .map(|(name, _)| name.to_lowercase())
        .collect()
}

fn path_options(given: &[&str]) -> Result<PathOptions, String> {
    let option = |word: &&str| {
        PathOptions::from_name(&word.to_uppercase().replace('-', "_")).ok_or_else(|| {
            format!(
                "there is no preference {word:?}: there are {}",
                words(PathOptions::all()).join(", ")
            )
        })
    };
    let path_options: PathOptions = given.iter().map(option).collect::<Result<_, _>>()?;
    match path_options.contradict() {
        true => Err(
            "a path cannot be both fastest and shortest, or in both narrow and open spaces".into(),
        ),
        false => Ok(path_options),
    }
}

impl Question {
    pub fn parse(words: &[&str]) -> Result<Question, String> {
        let misfit = || format!("a query is one of:\n{FORMS}");
        let (verb, rest) = words.split_first().ok_or_else(misfit)?;
        let topic = match (verb.to_lowercase().as_str(), rest) {
            ("safe", []) => return Ok(Question::Safe),
            ("dangerous", []) => return Ok(Question::Dangerous),
            (verb @ ("ambush" | "cover" | "sight"), [a, b, c, x, y, z]) => {
                let ask = match verb {
                    "ambush" => Question::Ambush,
                    "cover" => Question::Cover,
                    _ => Question::Sight,
                };
                return Ok(ask(parse_point(a, b, c)?, parse_point(x, y, z)?));
            }
            ("path", [a, b, c, x, y, z, rest @ ..]) => {
                return Ok(Question::Path(
                    parse_point(a, b, c)?,
                    parse_point(x, y, z)?,
                    path_options(rest)?,
                ));
            }
            ("area", _) => QueryTopic::Area,
            ("points", _) => QueryTopic::Points,
            ("adjacent", _) => QueryTopic::Adjacent,
            ("kills", _) => QueryTopic::Kills,
            ("entities", _) => QueryTopic::Entities,
            ("items", _) => QueryTopic::Items,
            ("activity", _) => QueryTopic::Activity,
            _ => return Err(misfit()),
        };
        match rest {
            [x, y, z] => Ok(Question::At(topic, parse_point(x, y, z)?)),
            [number] => (number
                .parse()
                .map(|number| Question::Numbered(topic, number)))
            .map_err(|_| format!("{number:?} is not an area's number")),
            _ => Err(misfit()),
        }
    }
}

impl Queries {
    pub fn answer(
        &self,
        question: Question,
        present: &Snapshot,
        recent: &Recent,
        finder: &mut PathFinder,
    ) -> Result<Answer, QueryError> {
        Ok(match question {
            Question::At(topic, at) => {
                let spot = self.table.locate(at).ok_or(QueryError::NoArea)?;
                self.about(topic, spot.area, spot.at, present, recent)
            }
            Question::Numbered(topic, number) => {
                let area = self
                    .table
                    .mesh
                    .areas
                    .get(number as usize)
                    .ok_or(QueryError::NoArea)?;
                self.about(topic, AreaId(number), area.centre, present, recent)
            }
            Question::Path(from, to, path_options) => {
                let path = self.path(from, to, path_options, present, finder)?;
                let lengths = WaypointKind::all()
                    .iter_names()
                    .map(|(name, mask)| (name.to_lowercase(), path.length(mask)));
                let stops = path.waypoints.iter().map(|it| ListedWaypoint {
                    at: it.at,
                    by: words(it.going),
                });
                Answer::Path {
                    cost: path.cost(self, present).ok_or(QueryError::NoPath)?,
                    length: path.length(WaypointKind::empty()),
                    lengths: lengths.filter(|(_, length)| *length > 0.0).collect(),
                    waypoints: stops.collect(),
                }
            }
            Question::Ambush(me, target) => Answer::Spot(self.ambush(me, target, present, finder)?),
            Question::Cover(me, threat) => Answer::Spot(self.cover(me, threat, present, finder)?),
            Question::Sight(from, to) => Answer::Sight {
                clear: self.is_in_sight(from, to),
            },
            Question::Safe => Answer::Spots {
                spots: self.safe_spots(),
            },
            Question::Dangerous => Answer::Spots {
                spots: self.dangerous_spots(),
            },
        })
    }

    fn about(
        &self,
        topic: QueryTopic,
        id: AreaId,
        at: Vec3,
        present: &Snapshot,
        recent: &Recent,
    ) -> Answer {
        let (mesh, facts) = (&self.table.mesh, self.table.facts(id));
        let things = |items| {
            let occupants = self.occupants(id, items, present);
            occupants
                .map(|it| ListedEntity {
                    entity: it.entity,
                    class: it.class,
                    at: it.feet,
                })
                .collect()
        };
        match topic {
            QueryTopic::Area => Answer::Area {
                area: id.0,
                centre: mesh.areas[id].centre,
                min: mesh.areas[id].bounds().min,
                max: mesh.areas[id].bounds().max,
                features: words(self.features(id)),
                light: facts.light,
                width: facts.width,
                place: mesh.landmarks.name_at(at).map(String::from),
            },
            QueryTopic::Points => Answer::Points {
                points: self.table.points(id),
            },
            QueryTopic::Adjacent => Answer::Adjacent {
                adjacent: self.table.adjacent(id).iter().map(|area| area.0).collect(),
            },
            QueryTopic::Kills => Answer::Kills(self.kills(id, recent, present.now)),
            QueryTopic::Entities => Answer::Entities {
                entities: things(false),
            },
            QueryTopic::Items => Answer::Items {
                items: things(true),
            },
            QueryTopic::Activity => Answer::Activity(self.activity(id, recent, present.now)),
        }
    }
}

/// As the commands take it.
fn xyz(at: Vec3) -> String {
    let [x, y, z] = at.to_array().map(|axis| axis.round() as i32);
    format!("{x} {y} {z}")
}

fn listed<T>(items: &[T], between: &str, show: impl Fn(&T) -> String) -> String {
    match items {
        [] => "none".into(),
        _ => items.iter().map(show).collect::<Vec<_>>().join(between),
    }
}

fn rated(spot: &RatedSpot) -> String {
    let source = format!("{:?}", spot.source).to_lowercase();
    format!(
        "{}: score {:.2}, evidence {}, from {source}",
        xyz(spot.at),
        spot.score,
        spot.evidence
    )
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Answer::Area {
                area,
                centre,
                min,
                max,
                features,
                light,
                width,
                place,
            } => format!(
                "area {area}{}: centre {}, from {} to {}\nlight {light:.0}, width {width:.0}, features: {}",
                place
                    .as_ref()
                    .map_or(String::new(), |place| format!(" in {place}")),
                xyz(*centre),
                xyz(*min),
                xyz(*max),
                listed(features, ", ", String::clone),
            ),
            Answer::Points { points } => listed(points, "\n", |&at| xyz(at)),
            Answer::Adjacent { adjacent } => listed(adjacent, " ", u32::to_string),
            Answer::Kills(kills) => format!(
                "deaths {}, gibs {}; in the last minute, deaths {}, gibs {}{}{}",
                kills.deaths,
                kills.gibs,
                kills.recent_deaths,
                kills.recent_gibs,
                kills
                    .last_at
                    .map_or(String::new(), |at| format!("\nthe last was at {}", xyz(at))),
                kills
                    .seconds_since_last
                    .map_or(String::new(), |ago| format!(", {ago:.1} s ago")),
            ),
            Answer::Entities { entities: things } | Answer::Items { items: things } => {
                listed(things, "\n", |thing| {
                    let entity = thing
                        .entity
                        .map_or(String::new(), |index| format!(" (entity {index})"));
                    format!("{}{entity} at {}", thing.class, xyz(thing.at))
                })
            }
            Answer::Activity(Activity { moves, noises }) => {
                format!("moves {moves}, noises {noises}")
            }
            Answer::Path {
                cost,
                length,
                lengths,
                waypoints,
            } => format!(
                "cost {cost:.2}, length {length:.0} ({})\n{}",
                listed(&Vec::from_iter(lengths), ", ", |(name, length)| format!(
                    "{name} {length:.0}"
                )),
                listed(waypoints, "\n", |stop| format!(
                    "{} {}",
                    xyz(stop.at),
                    stop.by.join(" ")
                )
                .trim_end()
                .into()),
            ),
            Answer::Spot(spot) => rated(spot),
            Answer::Sight { clear } => if *clear { "clear" } else { "blocked" }.into(),
            Answer::Spots { spots } => listed(spots, "\n", rated),
        };
        out.write_str(&text)
    }
}
