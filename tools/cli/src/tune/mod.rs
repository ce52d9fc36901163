//! `racc tune`: searches for a stronger tuning, and checks it on maps that the search has not seen.

mod journal;
mod objective;
mod options;
mod plan;
mod progress;
mod search;
mod spsa;

use std::fs;
use std::io::{self, Write};

use anyhow::{Context, Result};
use racc_admin::read_tuning;
use racc_tuning::{Tuning, rounded};

use crate::interruption;
use crate::mesh::shown;
use crate::rounds::{Side, Venue, Versus, VersusResult, parallel};
use journal::{Journal, JournalFile};
pub use options::TuneArgs;
use plan::{SearchPlan, trial_seed};
use search::Search;
use spsa::{Finding, Spsa, StepSizes};

/// Trials that are played from one place. It bounds the cores that are of use, and what a stop loses.
const BATCH: usize = 32;

pub fn run(options: &TuneArgs) -> Result<()> {
    let (searched, checked) = options.maps();
    let start = options
        .from
        .as_deref()
        .map(read_tuning)
        .transpose()?
        .unwrap_or_default();
    let pool = options
        .pool
        .iter()
        .map(|side| side.with_tuning(Some(&start)));
    let pool = pool.collect::<Result<Vec<_>>>()?;
    let keys = options.keys();
    interruption::catch()?;
    let venue = Venue::new(&searched, options.conditions())?;
    let check_venue = Venue::new(&checked, options.conditions())?;
    let plan = SearchPlan {
        keys,
        start,
        maps: venue.maps.iter().map(|map| map.name()).collect(),
        pool: pool.iter().map(|side| side.words.clone()).collect(),
        penalties: [&options.at_most[..], &options.at_least].concat(),
        sizes: StepSizes {
            perturbation: options.perturbation,
            rate: options.rate,
        },
        conditions: options.conditions(),
    };
    fs::create_dir_all(&options.out).with_context(|| shown(&options.out))?;
    let others = Journal::others(&options.out, &plan, options.seed)?;
    let others: Vec<_> = others.iter().map(|journal| plan.replay(journal)).collect();
    let search = Search {
        plan: &plan,
        venue: &venue,
        pool: &pool,
        seed: options.seed,
        jobs: options.jobs,
    };
    let own = go_on(&search, &others, options)?;

    let searches: Vec<_> = others.iter().chain([&own]).collect();
    let (findings, tuned) = save(&plan, &searches, options)?;
    let mut out = io::stdout().lock();
    print_findings(&mut out, &plan, &searches, &findings, &tuned)?;
    if options.has_check() {
        writeln!(out, "\nOn maps that the search has not seen:")?;
        check(&tuned, &plan, &check_venue, options)?.print(&mut out)?;
    }
    writeln!(
        out,
        "\nThe tuning is in {}.",
        shown(options.out.join("tuned.toml"))
    )?;
    Ok(())
}

/// Plays until the journal has the rounds that were asked for.
fn go_on(search: &Search, others: &[Spsa], options: &TuneArgs) -> Result<Spsa> {
    let (mut file, mut journal) = JournalFile::open(&options.out, search.plan, options.seed)?;
    let (mut spsa, wanted) = (
        search.plan.replay(&journal),
        options.rounds.div_ceil(2) as usize,
    );
    let bar = parallel::progress_bar(2 * wanted)?.with_position(2 * spsa.trials() as u64);
    bar.reset_eta();
    while spsa.trials() < wanted {
        let batch = search.play_batch(&spsa, BATCH.min(wanted - spsa.trials()), || bar.inc(2));
        let batch = batch.with_context(|| {
            format!(
                "stopped with {} rounds saved, from which the same command goes on",
                2 * spsa.trials()
            )
        })?;
        file.add(&batch)?;
        for trial in batch {
            spsa.learn(trial_seed(options.seed, spsa.trials()), trial.advantage);
            journal.trials.push(trial);
        }
        save(
            search.plan,
            &others.iter().chain([&spsa]).collect::<Vec<_>>(),
            options,
        )?;
        progress::draw(&options.out, search.plan, &journal, &spsa)?;
    }
    bar.finish_and_clear();
    Ok(spsa)
}

/// Writes the best tuning so far.
fn save(
    plan: &SearchPlan,
    searches: &[&Spsa],
    options: &TuneArgs,
) -> Result<(Vec<Finding>, Tuning)> {
    let findings = spsa::findings(searches);
    let places = findings
        .iter()
        .map(|it| (it.evidence >= options.evidence).then_some(it.place));
    let (tuned, path) = (plan.tuning_at(places), options.out.join("tuned.toml"));
    fs::write(&path, tuned.to_toml()).with_context(|| shown(&path))?;
    Ok((findings, tuned))
}

fn print_findings(
    out: &mut impl Write,
    plan: &SearchPlan,
    searches: &[&Spsa],
    findings: &[Finding],
    tuned: &Tuning,
) -> io::Result<()> {
    let mut moved: Vec<_> = plan.keys.iter().zip(findings).collect();
    moved.retain(|(key, _)| key.get(tuned) != key.get(&plan.start));
    moved.sort_by(|a, b| b.1.evidence.total_cmp(&a.1.evidence));
    let rounds: usize = searches.iter().map(|search| 2 * search.trials()).sum();
    writeln!(
        out,
        "{} of {} keys have moved in {rounds} rounds.\n",
        moved.len(),
        plan.keys.len()
    )?;
    writeln!(
        out,
        "{:34}{:>8}{:>8}{:>10}",
        "key", "from", "to", "evidence"
    )?;
    for (key, finding) in moved {
        let [from, to] = [&plan.start, tuned].map(|tuning| rounded(key.get(tuning), 6));
        writeln!(out, "{key:34}{from:8}{to:8}{:10.1}", finding.evidence)?;
    }
    Ok(())
}

fn check(
    tuned: &Tuning,
    plan: &SearchPlan,
    venue: &Venue,
    options: &TuneArgs,
) -> Result<VersusResult> {
    let versus = Versus {
        sides: [
            &Side::tuned("tuned", tuned),
            &Side::tuned("the start", &plan.start),
        ],
        bots: 4,
        pairs: options.check_rounds.div_ceil(2) as usize,
        seed: options.seed,
        until_clear: None,
        jobs: options.jobs,
    };
    let (result, path) = (versus.play(venue)?, options.out.join("check.json"));
    fs::write(&path, serde_json::to_string(&result)? + "\n").with_context(|| shown(&path))?;
    Ok(result)
}
