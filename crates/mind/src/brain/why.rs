//! `racc why`: the goal stack, the scores behind it, and the beliefs that it rests on.

use std::fmt::{self, Write};

use glam::Vec3;

use super::Mind;
use crate::memory::{LeadSource, Memory};

struct Place(Vec3);

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.0} {:.0} {:.0}", self.0.x, self.0.y, self.0.z)
    }
}

impl Mind {
    pub fn why(&self, memory: &Memory, now: f64) -> String {
        let mut text = String::new();
        _ = self
            .tell_goals(&mut text)
            .and_then(|()| self.tell_beliefs(&mut text, memory, now));
        text
    }

    fn tell_goals(&self, out: &mut String) -> fmt::Result {
        writeln!(out, "goals:")?;
        for (depth, task) in (1..).zip(self.goals.stack()) {
            writeln!(out, "{:indent$}{task}", "", indent = 2 * depth)?;
        }
        if let Some(task) = self.goals.distraction() {
            writeln!(out, "  distracted: {task}")?;
        }
        if let Some(reflex) = self.reflex_name() {
            writeln!(out, "  just now: {reflex}")?;
        }
        writeln!(out, "  hands: {}", self.weapons.why())?;
        let mut proposals = self.goals.proposals().to_vec();
        proposals.extend(self.goals.top().filter(|top| top.score > 0.0));
        proposals.sort_by(|a, b| b.score.total_cmp(&a.score));
        proposals.dedup_by_key(|task| (task.goal, task.at));
        writeln!(out, "scores:")?;
        proposals
            .iter()
            .try_for_each(|task| writeln!(out, "  {:5.2} {task}", task.score.min(99.0)))
    }

    fn tell_beliefs(&self, out: &mut String, memory: &Memory, now: f64) -> fmt::Result {
        let fight_odds = &self.fight_odds;
        write!(
            out,
            "beliefs:\n  its strength is {:.2} of a stranger's, and its panic {:.2}",
            fight_odds.strength,
            self.panic()
        )?;
        if self.is_unready {
            write!(out, "\n  it cannot shoot until it has reloaded")?;
        }
        if let Some(threat) = fight_odds.threat {
            write!(
                out,
                "\n  its odds against the threat at {} are {:.2}",
                Place(threat.at),
                threat.odds
            )?;
        }
        for lead in memory.leads.iter().filter(|lead| !lead.is_spent) {
            let how = match lead.source {
                LeadSource::Sight => "seen",
                LeadSource::Steps => "heard",
                LeadSource::Gunfire => "heard shooting",
                LeadSource::Wound => "felt",
                LeadSource::Radio => "reported",
            };
            write!(
                out,
                "\n  an enemy was {how} at {}, {:.1} s ago",
                Place(lead.at),
                lead.age(now)
            )?;
            if let Some(who) = lead.who {
                write!(
                    out,
                    ", with about {:.0} health, holding {:?}",
                    memory.enemies.health(who, now),
                    lead.weapon
                )?;
            }
        }
        if let Some(forecast) = &fight_odds.forecast {
            write!(
                out,
                "\n  he will go for the {} at {}",
                forecast.wants.0,
                Place(forecast.wants.1)
            )?;
        }
        if let Some(expectation) = fight_odds.expectation {
            write!(
                out,
                "\n  he may appear at {} in {:.1} s",
                Place(expectation.at),
                (expectation.from - now).max(0.0)
            )?;
        }
        for mate in memory.mates.iter() {
            write!(
                out,
                "\n  a teammate was at {}, {:.1} s ago",
                Place(mate.feet),
                now - mate.when
            )?;
        }
        let mut gone: Vec<_> = memory
            .pickups
            .iter()
            .filter(|belief| belief.back_at > now && belief.back_at.is_finite())
            .collect();
        gone.sort_by(|a, b| a.back_at.total_cmp(&b.back_at));
        for belief in gone.into_iter().take(6) {
            let about = if belief.taken_at.is_some() {
                ""
            } else {
                "about "
            };
            write!(
                out,
                "\n  the {} at {} is back in {about}{:.0} s",
                belief.item_kind,
                Place(belief.at),
                belief.back_at - now
            )?;
        }
        if let Some(at) = memory.died_at {
            write!(out, "\n  it last died at {}", Place(at))?;
        }
        if let Some(alarm) = memory.alarms.alarm() {
            write!(
                out,
                "\n  a strike comes within {:.0} s",
                (alarm.strikes_by - now).max(0.0)
            )?;
        }
        Ok(())
    }
}
