//! Pictures of how a search is going.

use std::path::Path;

use anyhow::{Context, Result};

use super::journal::Journal;
use super::plan::SearchPlan;
use super::spsa::Spsa;
use crate::chart::{Axis, COLOURS, Chart};
use crate::mesh::shown;

/// The points of a line, at most.
const POINTS: usize = 200;
/// The points of the line of strength, which takes many kills to show.
const STRETCHES: usize = 12;

pub fn draw(folder: &Path, plan: &SearchPlan, journal: &Journal, spsa: &Spsa) -> Result<()> {
    for (name, chart) in [
        ("keys.svg", keys(plan, spsa)),
        ("strength.svg", strength(plan, journal)),
    ] {
        let path = folder.join(name);
        svg::save(&path, &chart.finish()).with_context(|| shown(&path))?;
    }
    Ok(())
}

fn rounds_axis(trials: usize) -> Axis {
    Axis::fitted("rounds", [2.0 * trials as f32])
}

fn keys(plan: &SearchPlan, spsa: &Spsa) -> Chart {
    let path = spsa.path();
    let moved = |key: usize, trial: usize| 100.0 * (path[trial][key] - path[0][key]) as f32;
    let mut keys: Vec<_> = (0..plan.keys.len()).collect();
    keys.sort_by(|&a, &b| {
        moved(b, spsa.trials())
            .abs()
            .total_cmp(&moved(a, spsa.trials()).abs())
    });
    keys.truncate(COLOURS.len());
    let line = |key: usize| {
        let trials = (0..path.len()).rev().step_by(path.len().div_ceil(POINTS));
        trials.map(move |trial| [2.0 * trial as f32, moved(key, trial)])
    };
    let heights = keys.iter().flat_map(|&key| line(key)).map(|point| point[1]);
    let axes = [
        rounds_axis(spsa.trials()),
        Axis::fitted("moved, in % of its range", heights),
    ];
    let mut chart = Chart::new("The keys that have moved most", axes);
    for (key, colour) in keys.into_iter().zip(COLOURS) {
        chart.line(&plan.keys[key].to_string(), colour, line(key));
    }
    chart
}

fn strength(plan: &SearchPlan, journal: &Journal) -> Chart {
    // A stretch has each opponent on each map equally often, or it would show their differences.
    let cycle = plan.maps.len() * plan.pool.len();
    let length = (journal.trials.len() / STRETCHES / cycle).max(1) * cycle;
    let stretches = (1..).zip(journal.trials.chunks_exact(length));
    let points: Vec<_> = stretches
        .map(|(number, trials)| {
            let [won, lost] =
                [0, 1].map(|side| trials.iter().map(|it| it.against_pool[side]).sum::<u32>());
            [
                (2 * number * length - length) as f32,
                100.0 * won as f32 / lost.max(1) as f32,
            ]
        })
        .collect();
    let ratios = Axis::fitted(
        "kills for 100 deaths",
        points.iter().map(|point| point[1]).chain([100.0]),
    );
    let mut chart = Chart::new(
        "Strength against the pool",
        [rounds_axis(journal.trials.len()), ratios],
    );
    chart.line("the two rivals", COLOURS[0], points);
    chart
}
