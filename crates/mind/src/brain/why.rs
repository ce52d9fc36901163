//! Draws up the report of `racc why`: the goal stack, the scores behind it, and the beliefs that it rests on.

use racc_nav::mesh::Mesh;

use super::goals::Task;
use super::report::{
    EnemyReport, ExpectationReport, FlagReport, ForecastReport, LeadReport, MindReport,
    MissingPickup, TaskReport, TeammateReport, ThreatReport,
};
use super::{Goal, Mind};
use crate::arbiters::LegsPriority;
use crate::memory::Memory;
use crate::percepts::Whose;

/// An order's true score has 39 digits.
const HIGHEST_SCORE_SHOWN: f32 = 99.0;

impl Mind {
    pub fn why(&self, memory: &Memory, mesh: Option<&Mesh>, now: f64) -> MindReport {
        let odds = &self.fight_odds;
        let seconds_until = |time: f64| (time - now).max(0.0) as f32;
        let teammates = memory.mates.iter().map(|mate| TeammateReport {
            at: mate.feet,
            age: (now - mate.when) as f32,
        });
        let flags = Whose::BOTH.into_iter().map(|whose| FlagReport {
            whose,
            state: memory.flags[whose].state,
            at: memory.flags.place(whose, mesh, now),
        });
        MindReport {
            goals: self.goals.stack().iter().map(task_report).collect(),
            distraction: self.goals.distraction().map(task_report),
            reflex: self.active_reflex(),
            hands: self.weapons.why().to_string(),
            scores: self.scores(),
            strength: odds.strength,
            panic: self.panic(),
            must_reload: self.is_unready,
            threat: odds.threat.map(|threat| ThreatReport {
                at: threat.at,
                odds: threat.odds,
            }),
            leads: leads(memory, now),
            forecast: odds.forecast.as_ref().map(|forecast| ForecastReport {
                item: forecast.wants.0,
                at: forecast.wants.1,
            }),
            expectation: odds.expectation.map(|expectation| ExpectationReport {
                at: expectation.at,
                soonest: seconds_until(expectation.from),
            }),
            teammates: teammates.collect(),
            missing_pickups: missing_pickups(memory, now),
            flags: flags.filter(|_| self.objectives.1.is_some()).collect(),
            role: self.squad.role(),
            died_at: memory.died_at,
            strike_within: (memory.alarms.alarm()).map(|alarm| seconds_until(alarm.strikes_by)),
        }
    }

    pub fn top_goal(&self) -> Option<Goal> {
        self.goals.top().map(|top| top.goal)
    }

    /// The reflex that has taken the legs from the goals. An order or a jump is no reflex.
    pub fn active_reflex(&self) -> Option<LegsPriority> {
        self.reflex.filter(|reflex| reflex.reflex_name().is_some())
    }

    fn scores(&self) -> Vec<TaskReport> {
        let mut proposals = self.goals.proposals().to_vec();
        proposals.extend(self.goals.top().filter(|top| top.score > 0.0));
        proposals.sort_by(|a, b| b.score.total_cmp(&a.score));
        proposals.dedup_by_key(|task| (task.goal, task.at));
        proposals.iter().map(task_report).collect()
    }
}

fn task_report(task: &Task) -> TaskReport {
    TaskReport {
        goal: task.goal,
        at: task.at,
        reason: task.why,
        score: task.score.min(HIGHEST_SCORE_SHOWN),
    }
}

fn leads(memory: &Memory, now: f64) -> Vec<LeadReport> {
    let open = memory.leads.iter().filter(|lead| !lead.is_spent);
    let reports = open.map(|lead| LeadReport {
        source: lead.source,
        at: lead.at,
        age: lead.age(now),
        enemy: lead.who.map(|who| EnemyReport {
            health: memory.enemies.health(who, now),
            weapon: lead.weapon,
        }),
    });
    reports.collect()
}

fn missing_pickups(memory: &Memory, now: f64) -> Vec<MissingPickup> {
    let mut missing: Vec<_> = (memory.pickups.iter())
        .filter(|belief| belief.back_at > now && belief.back_at.is_finite())
        .map(|belief| MissingPickup {
            item: belief.item_kind,
            at: belief.at,
            back_in: (belief.back_at - now) as f32,
            is_estimate: belief.taken_at.is_none(),
        })
        .collect();
    missing.sort_by(|a, b| a.back_in.total_cmp(&b.back_in));
    missing
}
