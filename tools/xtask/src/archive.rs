//! Packs a folder as a `.tar.gz`, or as a `.zip` for Windows.
//!
//! There are no entries for folders: unpacked in a server, they would change who owns its `addons`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::dist::files_in;
use crate::platform::Platform;

pub fn pack(platform: Platform, top: &Path) -> Result<()> {
    let path = platform.archive();
    let write = if platform.is_windows() { zip } else { tar };
    let packed = File::create(&path)
        .map_err(Into::into)
        .and_then(|file| write(top, file));
    packed.with_context(|| format!("cannot write {}", path.display()))
}

fn tar(top: &Path, file: File) -> Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::default()));
    for name in files_in(top)? {
        let source = File::open(top.join(&name))?;
        let mut header = tar::Header::new_gnu();
        // Root's, and readable by all, whoever built it.
        let metadata = source.metadata()?;
        header.set_metadata_in_mode(&metadata, tar::HeaderMode::Deterministic);
        header.set_mtime(
            metadata
                .modified()?
                .duration_since(std::time::UNIX_EPOCH)?
                .as_secs(),
        );
        archive.append_data(&mut header, name, source)?;
    }
    archive.into_inner()?.finish()?;
    Ok(())
}

fn zip(top: &Path, file: File) -> Result<()> {
    let mut archive = ZipWriter::new(file);
    for name in files_in(top)? {
        archive.start_file(&name, SimpleFileOptions::default())?;
        archive.write_all(&fs::read(top.join(name))?)?;
    }
    archive.finish()?;
    Ok(())
}
