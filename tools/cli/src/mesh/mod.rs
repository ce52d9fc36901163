//! `racc mesh`: builds the mesh of each map, and reports on it.

mod files;
pub mod picture;
pub mod report;
mod text;

use std::io::{self, Write};
use std::panic;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use racc_games::{Falls, Physics};
use racc_map::Map;
use racc_nav::build_with;
use racc_nav::mesh::Mesh;

use crate::hints;
use files::Pictures;
pub use files::opening;
use report::Report;
pub use text::shown;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct MeshArgs {
    /// Half-Life maps; a folder stands for every .bsp in it
    #[arg(value_name = "MAP.bsp|FOLDER", required = true)]
    maps: Vec<PathBuf>,
    /// Print one line of JSON for each map
    #[arg(long)]
    json: bool,
    /// Draw the mesh; with several maps or a folder, this is a folder for their pictures
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    recipe: Recipe,
}

/// What a mesh depends on, besides its map.
#[derive(clap::Args)]
pub struct Recipe {
    /// The hints file [default: MAP.hints.toml beside the map, if there is one]
    #[arg(long, value_name = "FILE")]
    hints: Option<PathBuf>,
    /// An .ent file that the server loads in place of the map's entities
    #[arg(long, value_name = "FILE")]
    entities: Option<PathBuf>,
    /// The server's sv_gravity
    #[arg(long, value_name = "N", default_value_t = Physics::STOCK.gravity, value_parser = setting(|physics| &mut physics.gravity))]
    gravity: f32,
    /// The server's sv_maxspeed
    #[arg(long, value_name = "N", default_value_t = Physics::STOCK.max_speed, value_parser = setting(|physics| &mut physics.max_speed))]
    max_speed: f32,
    /// The server's sv_stepsize
    #[arg(long, value_name = "N", default_value_t = Physics::STOCK.step_height, value_parser = setting(|physics| &mut physics.step_height))]
    step_height: f32,
    /// What a long fall costs: mp_falldamage 0, 1, and Bugfixed HL's 2
    #[arg(long, value_name = "RULE", default_value = "flat", value_parser = fall_rule())]
    falls: Falls,
    /// The same as --falls by_speed
    #[arg(long, conflicts_with = "falls")]
    realistic_falls: bool,
}

fn fall_rule() -> impl TypedValueParser<Value = Falls> {
    PossibleValuesParser::new(["flat", "by_speed", "harmless"])
        .try_map(|name| serde_json::from_value(name.into()))
}

/// A parser that refuses the values which the builder would silently change.
fn setting(field: fn(&mut Physics) -> &mut f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    let [least, most] = [f32::MIN, f32::MAX].map(|extreme| {
        let mut physics = Physics::STOCK;
        *field(&mut physics) = extreme;
        *field(&mut physics.workable())
    });
    move |text| {
        let value = text.parse().ok();
        value
            .filter(|value| (least..=most).contains(value))
            .ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

impl From<Physics> for Recipe {
    fn from(physics: Physics) -> Recipe {
        Recipe {
            hints: None,
            entities: None,
            gravity: physics.gravity,
            max_speed: physics.max_speed,
            step_height: physics.step_height,
            falls: physics.falls,
            realistic_falls: false,
        }
    }
}

impl Recipe {
    fn physics(&self) -> Physics {
        Physics {
            gravity: self.gravity,
            max_speed: self.max_speed,
            step_height: self.step_height,
            falls: match self.realistic_falls {
                true => Falls::BySpeed,
                false => self.falls,
            },
        }
    }

    /// The map has the entities that the mesh was built with.
    pub fn build(&self, path: &Path) -> Result<(Map, Mesh)> {
        let attempt = || -> Result<(Map, Mesh)> {
            let mut map = Map::read(path)?;
            if let Some(file) = &self.entities {
                map = (map.with_entity_file(file))
                    .map_err(|cause| anyhow!("{} {cause}", shown(file)))?;
            }
            let hints = hints::for_map(path, self.hints.as_deref())?;
            let mesh = build_with(&map, &hints, self.physics(), &AtomicBool::new(false))?;
            Ok((map, mesh))
        };
        panic::catch_unwind(attempt)
            .unwrap_or_else(|_| Err(anyhow!("met a bug in the mesh builder")))
    }
}

/// Says what went wrong at once, and keeps it for the exit status, so that the other maps can go on.
struct Failures<'a> {
    bar: &'a ProgressBar,
    status: ExitCode,
}

impl Failures<'_> {
    fn check<T>(&mut self, path: &Path, outcome: Result<T>) -> Option<T> {
        let complain = |error: &anyhow::Error| {
            self.status = ExitCode::FAILURE;
            self.bar
                .suspend(|| note!("racc: {}: {error:#}\n", shown(path)));
        };
        outcome.inspect_err(complain).ok()
    }
}

pub fn run(options: &MeshArgs) -> Result<ExitCode> {
    let is_batch = options.maps.len() > 1 || options.maps.iter().any(|path| path.is_dir());
    let bar = match is_batch {
        true => ProgressBar::no_length(),
        false => ProgressBar::hidden(),
    };
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} maps {wide_msg}")?;
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    let mut failures = Failures {
        bar: &bar,
        status: ExitCode::SUCCESS,
    };
    let mut pictures = None;
    if let Some(path) = &options.svg {
        pictures = failures.check(path, Pictures::at(path, is_batch));
        if pictures.is_none() {
            return Ok(failures.status);
        }
    }
    let maps: Vec<PathBuf> = options
        .maps
        .iter()
        .filter_map(|path| failures.check(path, files::maps_at(path)))
        .flatten()
        .collect();

    bar.set_length(maps.len() as u64);
    for (done, path) in maps.iter().enumerate() {
        bar.set_position(done as u64);
        bar.set_message(shown(path.file_name().unwrap_or_default()));
        let start = Instant::now();
        let Some((_, mesh)) = failures.check(path, options.recipe.build(path)) else {
            continue;
        };
        let report = Report::new(path, &mesh, start.elapsed());
        if let Some(pictures) = &mut pictures {
            let file = pictures.file_for(path);
            failures.check(&file, files::save(&file, &picture::draw(&mesh, &report)));
        }
        let text = match options.json {
            true => text::json(&report)?,
            false => report.to_string(),
        };
        match bar.suspend(|| writeln!(io::stdout(), "{text}")) {
            // A reader such as `head` has left, which does not undo the failures so far.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            written => written?,
        }
    }
    Ok(failures.status)
}
