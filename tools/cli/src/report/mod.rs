//! `racc report`: one HTML page on a map, and on what has been seen to happen there.

mod causes;
mod document;
mod entities;
mod floors;
mod history;
mod plan;
pub mod replay;
mod sight;
mod sites;
mod spots;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use racc_atlas::{Atlas, PlayRecord};
use racc_games::Physics;
use racc_map::Map;
use racc_nav::mesh::Mesh;
use serde::Serialize;

use crate::mesh::{Recipe, shown};
pub use document::check_writable;
use entities::{CitedEntities, EntityNote};
use floors::Floors;
use history::History;
use plan::FloorPlan;
use replay::{Recording, Replay};
use sight::{Sightline, Sightlines};
use sites::Sites;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct ReportArgs {
    /// A Half-Life map
    #[arg(value_name = "MAP.bsp")]
    map: PathBuf,
    /// The page to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    atlases: Atlases,
    #[command(flatten)]
    recipe: Recipe,
}

/// Where to read what has been learnt of a map.
#[derive(clap::Args)]
pub struct Atlases {
    /// A server's data folder, or that of `racc match --data` [default: ../addons/racc/data from the map's folder]
    #[arg(long, value_name = "DIR", conflicts_with = "atlas")]
    data: Option<PathBuf>,
    /// An atlas file of this map; may be repeated
    #[arg(long, value_name = "FILE")]
    atlas: Vec<PathBuf>,
}

/// The map that a page is about.
pub struct Subject {
    pub name: String,
    pub map: Map,
    pub mesh: Mesh,
}

/// All that the page's script reads.
#[derive(Serialize)]
struct Content<'a> {
    map: &'a str,
    physics: Physics,
    plan: FloorPlan<'a>,
    sites: Sites<'a>,
    sight: Sightlines,
    history: Option<History>,
    replay: Option<Replay<'a>>,
    /// Those that findings cite, by their numbers in the map.
    entities: BTreeMap<usize, EntityNote<'a>>,
}

impl Subject {
    pub fn read(path: &Path, recipe: &Recipe) -> Result<Subject> {
        let (map, mesh) = recipe.build(path)?;
        Ok(Subject {
            name: path.file_stem().unwrap_or_default().display().to_string(),
            mesh,
            map,
        })
    }

    /// With a record of nothing, the page has only what the map itself tells.
    pub fn write_page(
        &self,
        record: &PlayRecord,
        replay: Option<&Recording>,
        to: &Path,
    ) -> Result<()> {
        let floors = Floors::of(&self.mesh);
        let sight = Sightline::new(&self.map, &floors);
        let mut cited = CitedEntities::new(&self.map, &floors);
        let content = Content {
            map: &self.name,
            physics: self.mesh.physics,
            plan: FloorPlan::new(&floors, &mut cited),
            sites: Sites::new(&floors, &sight, record, &mut cited),
            sight: sight.survey(&floors),
            history: (record.entries() > 0).then(|| History::new(&floors, record, &mut cited)),
            replay: replay.map(|recording| recording.lay_out(&floors)),
            entities: cited.notes,
        };
        document::save(&content, to).with_context(|| shown(to))
    }

    /// What the atlases hold on the map as it is now, if there are any.
    pub fn read_atlases(&self, map: &Path, options: &Atlases) -> Result<Option<PlayRecord>> {
        let beside = map.with_file_name("../addons/racc/data");
        let found = racc_atlas::path_in(options.data.as_ref().unwrap_or(&beside), &self.name);
        if let Some(data) = &options.data {
            ensure!(data.is_dir(), "{}: is not a folder", shown(data));
        }
        let paths = match &options.atlas[..] {
            [] if found.exists() => &[found],
            [] => return Ok(None),
            named => named,
        };
        let mut all = Atlas::new(&self.name, Vec::new());
        for path in paths {
            let atlas = Atlas::read(path).with_context(|| shown(path))?;
            all.merge(atlas).with_context(|| shown(path))?;
        }
        Ok(Some(all.total_on(&self.mesh, self.map.digest)))
    }
}

pub fn run(options: &ReportArgs) -> Result<()> {
    check_writable(&options.out)?;
    let subject = Subject::read(&options.map, &options.recipe);
    let subject = subject.with_context(|| shown(&options.map))?;
    let record = subject.read_atlases(&options.map, &options.atlases)?;
    let basis = match &record {
        None => "no atlas was found, so it shows the layout alone; see --data and --atlas".into(),
        Some(record) if record.entries() == 0 => {
            "the atlas has nothing on this build of the map, so it shows the layout alone".into()
        }
        Some(record) => format!(
            "{:.1} minutes of play; deaths: {}",
            f64::from(record.seconds) / 60.0,
            record.kills.len()
        ),
    };
    subject.write_page(&record.unwrap_or_default(), None, &options.out)?;
    Ok(writeln!(io::stdout(), "{}: {basis}", shown(&options.out))?)
}
