//! A [`MindReport`] in words, for an admin.

use std::fmt;

use glam::Vec3;
use racc_games::FlagState;

use super::report::{EnemyReport, FlagReport, LeadReport, MindReport, MissingPickup, TaskReport};
use crate::memory::LeadSource;
use crate::percepts::{Role, Whose};

/// More would crowd the console.
const MOST_PICKUPS: usize = 6;

struct Place(Vec3);

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.0} {:.0} {:.0}", self.0.x, self.0.y, self.0.z)
    }
}

impl fmt::Display for TaskReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, at) = (self.goal.name(), Place(self.at));
        write!(out, "{name} at {at}: {}", self.reason)
    }
}

impl fmt::Display for LeadReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let how = match self.source {
            LeadSource::Sight => "seen",
            LeadSource::Steps => "heard",
            LeadSource::Gunfire => "heard shooting",
            LeadSource::Wound => "felt",
            LeadSource::Radio => "reported",
        };
        let (at, age) = (Place(self.at), self.age);
        write!(out, "an enemy was {how} at {at}, {age:.1} s ago")?;
        if let Some(EnemyReport { health, weapon }) = self.enemy {
            write!(out, ", with about {health:.0} health, holding {weapon:?}")?;
        }
        Ok(())
    }
}

impl fmt::Display for MissingPickup {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (item, at, seconds) = (self.item, Place(self.at), self.back_in);
        let about = if self.is_estimate { "about " } else { "" };
        write!(out, "the {item} at {at} is back in {about}{seconds:.0} s")
    }
}

impl fmt::Display for FlagReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self.whose {
            Whose::Own => "its flag",
            Whose::Enemy => "the enemy's flag",
        })?;
        out.write_str(match self.state {
            FlagState::Home => " is at home",
            FlagState::Carried => " is carried",
            FlagState::Dropped => " has been dropped",
        })?;
        self.at
            .map_or(Ok(()), |at| write!(out, ", at {}", Place(at)))
    }
}

impl fmt::Display for MindReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write_goals(out)?;
        self.write_beliefs(out)
    }
}

impl MindReport {
    fn write_goals(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "goals:")?;
        for (depth, task) in (1..).zip(&self.goals) {
            writeln!(out, "{:indent$}{task}", "", indent = 2 * depth)?;
        }
        if let Some(task) = self.distraction {
            writeln!(out, "  distracted: {task}")?;
        }
        if let Some(reflex) = self.reflex.and_then(|reflex| reflex.reflex_name()) {
            writeln!(out, "  just now: {reflex}")?;
        }
        writeln!(out, "  hands: {}", self.hands)?;
        writeln!(out, "scores:")?;
        for task in &self.scores {
            writeln!(out, "  {:5.2} {task}", task.score)?;
        }
        Ok(())
    }

    fn write_beliefs(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "beliefs:\n  its strength is {:.2} of a stranger's, and its panic {:.2}",
            self.strength, self.panic
        )?;
        if self.must_reload {
            write!(out, "\n  it cannot shoot until it has reloaded")?;
        }
        if let Some(threat) = self.threat {
            let (at, odds) = (Place(threat.at), threat.odds);
            write!(out, "\n  its odds against the threat at {at} are {odds:.2}")?;
        }
        for lead in &self.leads {
            write!(out, "\n  {lead}")?;
        }
        if let Some(forecast) = self.forecast {
            let (item, at) = (forecast.item, Place(forecast.at));
            write!(out, "\n  he will go for the {item} at {at}")?;
        }
        if let Some(expectation) = self.expectation {
            let (at, seconds) = (Place(expectation.at), expectation.soonest);
            write!(out, "\n  he may appear at {at} in {seconds:.1} s")?;
        }
        for teammate in &self.teammates {
            let (at, age) = (Place(teammate.at), teammate.age);
            write!(out, "\n  a teammate was at {at}, {age:.1} s ago")?;
        }
        for pickup in self.missing_pickups.iter().take(MOST_PICKUPS) {
            write!(out, "\n  {pickup}")?;
        }
        for flag in &self.flags {
            write!(out, "\n  {flag}")?;
        }
        if self.role == Role::Defence {
            write!(out, "\n  its part is the defence")?;
        }
        if let Some(at) = self.died_at {
            write!(out, "\n  it last died at {}", Place(at))?;
        }
        if let Some(seconds) = self.strike_within {
            write!(out, "\n  a strike comes within {seconds:.0} s")?;
        }
        Ok(())
    }
}
