//! `racc merge`: joins the atlases of one map.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use racc_atlas::Atlas;

use crate::mesh::shown;

#[derive(clap::Args)]
pub struct MergeArgs {
    /// Atlas files of one map, such as addons/racc/data/atlas/crossfire.atlas
    #[arg(value_name = "FILE.atlas", required = true)]
    files: Vec<PathBuf>,
    /// The file to write; if it is an atlas already, what it holds is kept too
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(options: &MergeArgs) -> Result<()> {
    let (first, out) = (&options.files[0], &options.out);
    // A server that saves to this file has left a lock file beside it.
    let is_shared = out.with_added_extension("lock").exists();
    let _lock = (is_shared.then(|| racc_atlas::lock(out)).transpose())
        .with_context(|| format!("{}: cannot be locked", shown(out)))?;
    let has_content = out.metadata().is_ok_and(|it| it.len() > 0 || !it.is_file());
    let mut all = Atlas::read(first).with_context(|| shown(first))?;
    for path in options.files[1..].iter().chain(has_content.then_some(out)) {
        let next = Atlas::read(path).with_context(|| shown(path))?;
        all.merge(next)
            .map_err(|other| anyhow!("{}: {other}, which {} is for", shown(path), shown(first)))?;
    }
    all.write(out).map_err(|cause| anyhow!(shown(cause)))?;
    let total = all.total();
    Ok(writeln!(
        io::stdout(),
        "{}: map {}, visits {}, minutes of play {:.1}, deaths {}",
        shown(out),
        shown(all.map()),
        all.visits().len(),
        f64::from(total.seconds) / 60.0,
        total.kills.len()
    )?)
}
