//! Flight: while panic lasts, the legs serve nothing but getting away.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::heading;
use racc_games::Physics;
use racc_nav::mesh::{AreaId, Mesh, Traits, Way};

use super::odds::{Odds, Threat};
use super::{Beliefs, Persona, cover};
use crate::arbiters::MoveIntent;
use crate::legs::LegsStatus;

/// Seconds between two choices of a refuge, at least and at most.
const RECONSIDERS: [f64; 2] = [0.4, 2.0];
/// The areas that a choice looks at.
const MOST_AREAS: usize = 96;

#[derive(Default)]
pub struct Fleeing {
    /// Where it runs to, unless it is cornered, and when that was chosen.
    choice: Option<(Option<Vec3>, f64)>,
    /// The legs know no way there.
    is_lost: bool,
    /// What it runs from, which it does not turn back toward when it has lost track of it.
    from: Option<Vec3>,
}

impl Fleeing {
    /// `None` when it is cornered, and has to fight.
    pub fn run(
        &mut self,
        fight_odds: &Odds,
        status: LegsStatus,
        beliefs: &Beliefs,
        persona: &Persona,
        physics: &Physics,
    ) -> Option<MoveIntent> {
        let (threat, tuning) = (fight_odds.threat, &beliefs.tuning.cover);
        let (body, now) = (&beliefs.percepts.body, beliefs.now);
        let known = threat.map(|threat| threat.at).or(self.from);
        let from = *self
            .from
            .insert(known.unwrap_or(body.feet + body.view.forward()));
        let is_under_way = matches!(status, LegsStatus::Going | LegsStatus::Waiting);
        self.is_lost |= matches!(status, LegsStatus::NoRoute | LegsStatus::Lost);
        let (refuge, since) = match self.choice {
            Some(choice) if now - choice.1 < RECONSIDERS[usize::from(is_under_way)] => choice,
            _ => {
                self.is_lost = false;
                let straight_away = body.feet + (heading(from, body.feet) * 1000.0).extend(0.0);
                let on_mesh = |mesh: &Mesh| {
                    refuge(
                        mesh,
                        mesh.areas.holding(body, |_| true)?.area,
                        body.feet,
                        from,
                    )
                };
                let is_exposed = |threat: &Threat| {
                    beliefs
                        .judgement()
                        .is_some_and(|it| it.in_sight(body.feet, threat.at))
                };
                let cover = threat.filter(is_exposed).and_then(|_| {
                    cover::find(
                        fight_odds,
                        tuning.flees_within,
                        None,
                        beliefs,
                        persona.faculties,
                        physics,
                    )
                });
                let far = || {
                    let new = beliefs.mesh.map_or(Some(straight_away), on_mesh)?;
                    let old = self.choice.and_then(|it| it.0).filter(|_| is_under_way);
                    let is_as_good =
                        |old: &Vec3| tuning.clearly_safer * old.distance(from) > new.distance(from);
                    Some(old.filter(is_as_good).unwrap_or(new))
                };
                let refuge = cover.map(|it| it.at).or_else(far);
                *self.choice.insert((refuge, now))
            }
        };
        // Without a route it sets off the right way, and then runs where sight leads.
        let has_route = beliefs.mesh.is_some() && !self.is_lost;
        refuge.map(|refuge| {
            if has_route || now - since < RECONSIDERS[0] / 2.0 {
                MoveIntent::Go(refuge, beliefs.traveller(persona.skill_limits))
            } else {
                MoveIntent::Wander
            }
        })
    }
}

/// The place farthest from a threat that can be walked to without passing close to it.
fn refuge(mesh: &Mesh, start: AreaId, feet: Vec3, threat: Vec3) -> Option<Vec3> {
    /// A shorter run is not worth turning one's back for.
    const LEAST_GAIN: f32 = 96.0;
    let farthest = |id: AreaId| {
        let area = &mesh.areas[id];
        let corners = area
            .corners
            .iter()
            .map(|&corner| area.lift(corner).lerp(area.centre, 0.2));
        let away = corners.filter(|&corner| {
            heading(feet, corner).dot(heading(feet, threat)) < 0.5 || id != start
        });
        away.max_by(|a, b| a.distance(threat).total_cmp(&b.distance(threat)))
            .unwrap_or(feet)
    };
    let distance = feet.distance(threat);
    let mut found = ArrayVec::<(AreaId, Vec3), MOST_AREAS>::from_iter([(start, farthest(start))]);
    let safety = |found: &(AreaId, Vec3)| found.1.distance(threat);
    // The areas before `next` have been left, the safest of the rest first.
    let mut next = 0;
    while let Some(safest) =
        (next..found.len()).max_by(|&a, &b| safety(&found[a]).total_cmp(&safety(&found[b])))
    {
        found.swap(next, safest);
        for (_, link) in mesh.links_from(found[next].0) {
            let area = &mesh.areas[link.to];
            if matches!(link.way, Way::Portal { .. })
                && link.need.is_none()
                && area.ground.harm == 0.0
                && !area.is(Traits::TRAP | Traits::LADDER | Traits::SUBMERGED)
                && link.passage(feet).0.distance(threat) > 0.6 * distance
                && !found.is_full()
                && found.iter().all(|known| known.0 != link.to)
            {
                found.push((link.to, farthest(link.to)));
            }
        }
        next += 1;
    }
    let best = found
        .iter()
        .max_by(|a, b| safety(a).total_cmp(&safety(b)))?;
    (safety(best) > distance + LEAST_GAIN).then_some(best.1)
}
