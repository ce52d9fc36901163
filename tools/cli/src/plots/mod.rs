//! `racc plots`: draws what a bot sees and hears in a match, and how each level moves the mouse.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use racc_base::geometry::View;
use racc_base::limits::InputLimit;
use racc_base::text::decode;
use racc_bot::sense_record::{SenseRecord, Sensed};
use racc_bot::{Effort, Mouse};
use racc_games::NoiseKind;
use racc_harness::{Flavour, Mode};
use racc_mind::percepts::{FAN_RAYS, Fan};
use racc_mind::profile::{Skill, SkillLevels};
use svg::Document;

use crate::chart::{Axis, COLOURS, Chart};
use crate::offline_server::built_in_map;

const MATCH_SECONDS: f64 = 120.0;
const FIGHT_SECONDS: f32 = 12.0;

#[derive(clap::Args)]
pub struct PlotArgs {
    /// Where to write fan.svg, hearing.svg and flicks.svg
    #[arg(value_name = "FOLDER")]
    folder: PathBuf,
    /// Draw the flicks with the numbers of this levels.toml
    #[arg(long, value_name = "FILE")]
    levels: Option<PathBuf>,
    /// The same seed plays the same match
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

pub fn run(options: &PlotArgs) -> Result<()> {
    let levels = match &options.levels {
        Some(path) => {
            let read = || {
                anyhow::Ok(
                    SkillLevels::default().amended(&decode(&InputLimit::SETTINGS.read(path)?))?,
                )
            };
            read().with_context(|| path.display().to_string())?
        }
        None => SkillLevels::default(),
    };
    fs::create_dir_all(&options.folder).with_context(|| options.folder.display().to_string())?;
    crate::interruption::catch()?;
    let console = play(options.seed)?;
    crate::interruption::check()?;
    let mut story = SenseRecord::read_all(&console)?;
    story.retain(|record| record.bot == "Subject");
    for (name, plot) in [
        ("fan.svg", fan(&story)?),
        ("hearing.svg", hearing(&story)?),
        ("flicks.svg", flicks(&levels)),
    ] {
        let path = options.folder.join(name);
        svg::save(&path, &plot).with_context(|| path.display().to_string())?;
        writeln!(io::stdout(), "{}", path.display())?;
    }
    Ok(())
}

/// The trace log of a match in the arena. The bots move by sight, which is when they cast fans.
fn play(seed: u64) -> Result<String> {
    let (file, content) = built_in_map(None);
    let server = racc_libraries::setup(Mode::Proxy)
        .flavour(Flavour::Xash)
        .seed(seed)
        .embedded_map(file, content)
        .command("racc set wait_for_mesh on; racc set data off; racc set instinct on; racc set log trace")
        .command(&format!("racc set seed {seed}; racc add name=Subject; racc add; racc add; racc add"))
        .start()?;
    server.attempt(|| server.run(MATCH_SECONDS))?;
    Ok(server.console())
}

/// The fan with the most to show.
fn fan(story: &[SenseRecord]) -> Result<Document> {
    let relief = |fan: &[f32; FAN_RAYS]| {
        fan.windows(2)
            .map(|pair| (pair[0] - pair[1]).abs().sqrt())
            .sum::<f32>()
    };
    let fans = story.iter().filter_map(|record| match record.sensed {
        Sensed::Fan(distances) => Some(distances),
        _ => None,
    });
    let distances = fans
        .max_by(|a, b| relief(a).total_cmp(&relief(b)))
        .context("the bot cast no fan")?;
    let fan = Fan {
        yaw: 0.0,
        distances,
        drop_ahead: 0.0,
    };
    let rays: Vec<_> = (0..FAN_RAYS)
        .map(|ray| [-fan.direction(ray).yaw, distances[ray]])
        .collect();
    let mut chart = Chart::new(
        "One look: the free distance along each ray of the fan",
        [
            Axis {
                name: "degrees to the right of the facing",
                range: [-52.0, 52.0],
                step: 16.0,
            },
            Axis {
                name: "units",
                range: [0.0, Fan::FARTHEST],
                step: 250.0,
            },
        ],
    );
    chart.line("distance", COLOURS[0], rays.iter().copied());
    chart.dots("the facing", COLOURS[3], [rays[FAN_RAYS / 2]]);
    Ok(chart.finish())
}

/// The stretch in which the bot heard the most gunfire, of those that it lived through.
fn hearing(story: &[SenseRecord]) -> Result<Document> {
    const LULL: f32 = 3.0;
    let time = |record: &SenseRecord| record.time as f32;
    let within = |start: f32| {
        story
            .iter()
            .filter(move |record| (0.0..FIGHT_SECONDS).contains(&(time(record) - start)))
    };
    let is_shot = |record: &&SenseRecord| matches!(record.sensed, Sensed::Noise(noise) if noise.kind == NoiseKind::Gunfire);
    let merit = |&start: &f32| {
        let times: Vec<_> = within(start).map(time).collect();
        let is_whole = times.is_sorted_by(|a, b| b - a < 0.2)
            && times.last() > Some(&(start + FIGHT_SECONDS - 0.2));
        (is_whole, within(start).filter(is_shot).count())
    };
    let starts = story
        .iter()
        .filter(is_shot)
        .map(|record| time(record) - LULL)
        .filter(|&start| start > time(&story[0]));
    let start = starts
        .max_by_key(merit)
        .context("the bot heard no fight; try another seed")?;
    let point = |time: f32, loudness: f32| [time - start, 20.0 * loudness.log10()];
    let mut chart = Chart::new(
        "The hearing floor through a fight, and the sounds that it did not mask",
        [
            Axis {
                name: "seconds",
                range: [0.0, FIGHT_SECONDS],
                step: 1.0,
            },
            Axis {
                name: "decibels below full scale",
                range: [-45.0, 0.0],
                step: 10.0,
            },
        ],
    );
    chart.line(
        "floor",
        COLOURS[0],
        within(start).filter_map(|record| match record.sensed {
            Sensed::State(state) => Some(point(time(record), state.hearing_floor)),
            _ => None,
        }),
    );
    // A noise is told of when it has sunk in, and is drawn where it began.
    let delay = SkillLevels::default()
        .skill_limits(Skill::default())
        .reaction_seconds;
    let heard = |shots: bool| {
        let wanted = within(start + delay).filter(move |record| is_shot(record) == shots);
        wanted.filter_map(move |record| match record.sensed {
            Sensed::Noise(noise) => Some(point(time(record) - delay, noise.loudness)),
            _ => None,
        })
    };
    chart.dots("others' gunfire", COLOURS[3], heard(true));
    chart.dots("other sounds", COLOURS[1], heard(false));
    Ok(chart.finish())
}

fn flicks(levels: &SkillLevels) -> Document {
    const STEP_MS: u16 = 10;
    let mut chart = Chart::new(
        "A flick of 90° at each level, with the hand at its best",
        [
            Axis {
                name: "milliseconds",
                range: [0.0, 700.0],
                step: 100.0,
            },
            Axis {
                name: "degrees turned",
                range: [0.0, 105.0],
                step: 15.0,
            },
        ],
    );
    for ((skill, name), colour) in Skill::ALL.into_iter().zip(SkillLevels::NAMES).zip(COLOURS) {
        let mut mouse = Mouse::new(levels.skill_limits(skill));
        let points = (0..=700).step_by(STEP_MS.into()).map(|ms: u16| {
            let yaw = mouse.view().yaw;
            mouse.turn_toward(
                View {
                    pitch: 0.0,
                    yaw: 90.0,
                },
                Effort::Aim,
                f32::from(STEP_MS) / 1000.0,
            );
            [ms.into(), yaw]
        });
        chart.line(name, colour, points);
    }
    chart.finish()
}
