//! The places that a human may mean: by a name, or by the way that he faces.

use glam::Vec3;
use racc_base::geometry::View;
use racc_games::Locations;
use racc_map::LineOfSight;
use racc_nav::geography::SHOULDERS;

use crate::brain::Beliefs;
use crate::memory::Mate;
use crate::percepts::Whose;

/// The far end of his line of sight.
pub fn pointed_at(human: &Mate, beliefs: &Beliefs) -> Option<Vec3> {
    const FARTHEST: f32 = 1500.0;
    let yaw = human.yaw.filter(|_| beliefs.now - human.when < 4.0)?;
    let (way, eyes) = (View { pitch: 0.0, yaw }.forward(), human.feet + SHOULDERS);
    let reach = (beliefs.mesh).map_or(0.3, |mesh| {
        mesh.geography.walls.reach(eyes, eyes + way * FARTHEST)
    });
    beliefs.standing_room(human.feet + way * (reach * FARTHEST - 64.0).max(0.0))
}

/// The nearest of a name: a base, a place that the mapper or the game's locations have named, or a
/// pickup. Failing those, a part of a location's name will do.
pub fn named(name: &str, locations: &Locations, beliefs: &Beliefs) -> Option<Vec3> {
    let judgement = beliefs.judgement()?;
    let is_it = |own: &str| own.eq_ignore_ascii_case(name);
    let hinted = (judgement.geography.ids().map(|post| judgement.at(post)))
        .filter(|&at| judgement.mesh.landmarks.name_at(at).is_some_and(is_it));
    let located = locations.iter().filter(|it| is_it(it.0)).map(|it| it.1);
    let pickups = (beliefs.memory.pickups.iter())
        .filter(|belief| belief.item_kind.is_called(name))
        .map(|belief| belief.at);
    let nearest = |places: &mut dyn Iterator<Item = Vec3>| {
        let timed = places.map(|at| (beliefs.seconds_to_place(at), at));
        timed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    };
    let in_part = || {
        let part = name.to_lowercase();
        let alike = locations
            .iter()
            .filter(|it| it.0.to_lowercase().contains(&part));
        nearest(&mut alike.map(|it| it.1))
    };
    let at = base(name, beliefs)
        .or_else(|| nearest(&mut hinted.chain(located).chain(pickups)))
        .or_else(in_part)?;
    beliefs.standing_room(at)
}

/// Such as `home`, `our flag`, `enemy base` or `red base`.
fn base(name: &str, beliefs: &Beliefs) -> Option<Vec3> {
    let own_team = beliefs.percepts.objectives.flags?[Whose::Own as usize].team;
    let name = name.to_lowercase();
    let owner = ["base", "flag", "home"]
        .into_iter()
        .find_map(|word| name.strip_suffix(word))?;
    let whose = match owner.trim_end() {
        "" | "our" | "own" | "my" => Whose::Own,
        "enemy" | "enemy's" | "their" => Whose::Enemy,
        team if team == own_team => Whose::Own,
        team => racc_games::FlagState::index_of_team(team).map(|_| Whose::Enemy)?,
    };
    beliefs.memory.flags[whose].stand
}
