//! Watching a bot's goals and beliefs.

use racc_harness::{Scene, Server};
use racc_mind::brain::report::MindReport;
use racc_mind::brain::{Goal, Reason};

/// A bot's goals and beliefs, by `racc why NAME json`.
///
/// # Panics
/// If there is no such bot.
pub fn why(server: &Server, name: &str) -> MindReport {
    let reply = server.command(&format!("racc why \"{name}\" json"));
    // A failure shows the end of the console, which the JSON would fill.
    server.take_console();
    serde_json::from_str(&reply.replace("[RACC]", ""))
        .unwrap_or_else(|error| panic!("{error} in:\n{reply}"))
}

/// What a scene looks for in a bot's mind: a goal, a reason for one, or any test of its report.
pub trait Thought {
    fn is_in(&self, report: &MindReport) -> bool;
}

impl Thought for Goal {
    fn is_in(&self, report: &MindReport) -> bool {
        report.has_goal(*self)
    }
}

impl Thought for Reason {
    fn is_in(&self, report: &MindReport) -> bool {
        report.has_reason(*self)
    }
}

impl<F: Fn(&MindReport) -> bool> Thought for F {
    fn is_in(&self, report: &MindReport) -> bool {
        self(report)
    }
}

/// Runs until the bot has the thought. If time runs out, gives what it thought every 0.1 s.
fn wait_for(
    scene: &Scene,
    name: &str,
    thought: impl Thought,
    seconds: f64,
) -> Result<(), Vec<MindReport>> {
    let mut reports = Vec::new();
    for tenth in 0..=(seconds * 10.0) as u32 {
        scene.run(if tenth == 0 { 0.0 } else { 0.1 });
        let report = why(scene, name);
        if thought.is_in(&report) {
            return Ok(());
        }
        reports.push(report);
    }
    Err(reports)
}

/// Whether the bot has the thought at any time in so many seconds.
pub fn thinks_within(scene: &Scene, name: &str, thought: impl Thought, seconds: f64) -> bool {
    wait_for(scene, name, thought, seconds).is_ok()
}

/// The same, for when it should: a failure tells what the bot thought instead.
pub fn comes_to(scene: &Scene, name: &str, thought: impl Thought, seconds: f64) -> bool {
    let Err(reports) = wait_for(scene, name, thought, seconds) else {
        return true;
    };
    for report in reports.iter().step_by(reports.len() / 4 + 1) {
        eprintln!("{report}");
    }
    false
}
