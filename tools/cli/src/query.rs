//! `racc query`: the C API's queries, on a map as it loads and an atlas's file.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::error::ErrorKind;
use racc_atlas::{AreaTable, FORMS, PathFinder, Queries, Question, Recent, Snapshot};
use racc_map::Surfaces;

use crate::mesh::{Recipe, shown};
use crate::report::{Atlases, Subject};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = format!("The queries:\n{FORMS}"))]
pub struct QueryArgs {
    /// A Half-Life map
    #[arg(value_name = "MAP.bsp")]
    map: PathBuf,
    /// The query, in the words that follow `racc query` on a server
    #[arg(value_name = "WORD", required = true)]
    words: Vec<String>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    atlases: Atlases,
    #[command(flatten)]
    recipe: Recipe,
}

pub fn run(options: &QueryArgs) -> Result<()> {
    let words: Vec<_> = options.words.iter().map(String::as_str).collect();
    let question = Question::parse(&words)
        .unwrap_or_else(|cause| clap::Error::raw(ErrorKind::InvalidValue, cause + "\n").exit());
    let path = &options.map;
    let subject = Subject::read(path, &options.recipe).with_context(|| shown(path))?;
    let record = subject.read_atlases(path, &options.atlases)?;
    let surfaces = Surfaces::of(&subject.map, &fs::read(path).with_context(|| shown(path))?).ok();
    let present = Snapshot::at_rest(&subject.mesh);
    let table = AreaTable::new(Arc::new(subject.mesh), &subject.map, surfaces.as_ref());
    let answer = Queries::new(table, &record.unwrap_or_default())
        .answer(
            question,
            &present,
            &Recent::default(),
            &mut PathFinder::default(),
        )
        .with_context(|| shown(path))?;
    let text = match options.json {
        true => serde_json::to_string(&answer)?,
        false => answer.to_string(),
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}
