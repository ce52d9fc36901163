//! `racc import`: the settings, names and chat of jk_botti or HPB_bot, as ours.

mod convert;
mod sources;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use racc_admin::{check_letters, find, split};
use racc_base::limits::InputLimit;
use racc_base::text::{decode, decode_as};

use sources::{ImportKind, ImportSource};

#[derive(clap::Args)]
pub struct ImportArgs {
    /// A game folder such as SERVER/valve, the old bot's own folder, or its files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write here, and not to the game's addons/racc
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
    /// Report, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Replace files that differ, keeping each as NAME.bak
    #[arg(long)]
    force: bool,
    /// The encoding of files that are not UTF-8, such as windows-1251. RACC's own files that are
    /// named are converted in place, each kept as NAME.bak
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("it takes a name such as windows-1252, windows-1251, shift_jis or utf-16")
}

impl ImportArgs {
    /// A file that is UTF-8 already stays as it is.
    fn read(&self, path: &Path) -> Result<(Vec<u8>, String)> {
        let shown = path.display();
        let content =
            (InputLimit::SETTINGS.read(path)).with_context(|| format!("cannot read {shown}"))?;
        let encoding = self
            .encoding
            .filter(|_| check_letters(&decode(&content)).is_err());
        let text = decode_as(encoding.unwrap_or(UTF_8), &content);
        ensure!(
            !text.contains('\0'),
            "{shown} is not a text file, or is UTF-16: give --encoding utf-16"
        );
        Ok((content, text))
    }
}

struct Output {
    path: PathBuf,
    text: String,
    /// What is there now.
    old: Option<Vec<u8>>,
}

impl Output {
    fn replaces(&self) -> bool {
        (self.old.as_ref()).is_some_and(|old| old != self.text.as_bytes())
    }

    fn write(&self) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        if self.replaces() {
            let mut backup = self.path.with_added_extension("bak");
            while backup.exists() {
                backup.add_extension("bak");
            }
            fs::copy(&self.path, backup)?;
        }
        fs::write(&self.path, &self.text)
    }
}

pub fn run(options: &ImportArgs) -> Result<()> {
    if options.encoding.is_some() && options.paths.iter().all(|path| is_ours(path)) {
        return options.paths.iter().try_for_each(|it| recode(it, options));
    }
    let sources = sources::gather(&options.paths)?;
    let home = match &options.to {
        Some(home) => home.clone(),
        None => sources::game_folder(&sources[0].path).join("addons/racc"),
    };
    let mut report = String::new();
    let mut outputs = Vec::new();
    for source in &sources {
        outputs.extend(import(source, &home, options, &mut report)?);
    }
    if !options.dry_run {
        if let Some(output) = outputs.iter().find(|it| it.replaces() && !options.force) {
            bail!(
                "{} is there already, so nothing was written: --force replaces it and keeps a \
                 copy, and --to DIR writes elsewhere",
                output.path.display()
            );
        }
        for output in &outputs {
            (output.write()).with_context(|| format!("cannot write {}", output.path.display()))?;
        }
    }
    let ending = match options.dry_run {
        true => "Nothing was written.",
        false => "Take the old bot out of plugins.ini, or both will add bots.",
    };
    Ok(writeln!(io::stdout(), "{report}{ending}")?)
}

fn is_ours(file: &Path) -> bool {
    let file = std::path::absolute(file).unwrap_or_default();
    file.is_file() && file.ancestors().any(|it| it.ends_with("addons/racc"))
}

fn recode(path: &Path, options: &ImportArgs) -> Result<()> {
    let (shown, (old, text)) = (path.display(), options.read(path)?);
    ensure!(
        check_letters(&text).is_ok(),
        "{shown} is not in that encoding"
    );
    let outcome = if text == decode(&old) {
        "is UTF-8 already"
    } else if options.dry_run {
        "would be converted"
    } else {
        let (path, old) = (path.into(), Some(old));
        (Output { path, text, old }.write()).with_context(|| format!("cannot write {shown}"))?;
        "is UTF-8 now"
    };
    Ok(writeln!(io::stdout(), "{shown} {outcome}")?)
}

fn import(
    source: &ImportSource,
    home: &Path,
    options: &ImportArgs,
    report: &mut String,
) -> Result<Option<Output>> {
    let shown = source.path.display();
    let Some(name) = source.kind.target() else {
        *report += &format!("{shown}: it has no equivalent: bots spray no logos\n");
        return Ok(None);
    };
    let (_, text) = options.read(&source.path)?;
    let path = find(home, &name).unwrap_or_else(|| home.join(&name));
    let old = (path
        .exists()
        .then(|| InputLimit::SETTINGS.read(&path))
        .transpose())
    .with_context(|| format!("cannot read {}", path.display()))?;
    let mut converted = match source.kind {
        ImportKind::Names => convert::names(&text),
        ImportKind::Chat => convert::chat(&text),
        _ => convert::settings(&text, source.kind == ImportKind::Main),
    };
    if source.kind == ImportKind::Main {
        converted
            .text
            .extend(game_library(old.as_deref().unwrap_or_default()));
    }
    *report += &format!(
        "{shown} -> {}: {} carried over, {} not\n",
        path.display(),
        converted.kept,
        converted.notes.len()
    );
    for (line, note) in &converted.notes {
        *report += &format!("{shown}:{line}: {note}\n");
    }
    let text = converted.text;
    Ok(Some(Output { path, text, old }))
}

/// The lines of an older `racc.cfg` without which a proxy could not start.
fn game_library(old: &[u8]) -> Vec<String> {
    let is_the_key = |word: &String| {
        let word = word.to_ascii_lowercase();
        matches!(word.split('=').next(), Some("gamedll" | "racc_gamedll"))
    };
    let names_it = |line: &&str| {
        let words = split(line).unwrap_or_default();
        !line.trim_start().starts_with('#') && words.iter().any(is_the_key)
    };
    let text = decode(old);
    text.lines()
        .filter(names_it)
        .map(|line| format!("{line}\n"))
        .collect()
}
