//! Choosing where a player appears.

use crate::border::Global;
use crate::player::Player;
use crate::prelude::*;

/// A spawn point is taken while another player's box is this close.
const ELBOW_ROOM: f32 = 128.0;
/// Each choice starts from the last, at most so many points further down the map's list.
const LONGEST_SKIP: i32 = 9;

static LAST_CHOICE: Global<Cell<Option<usize>>> = Global::new(Cell::new(None));

pub(super) fn start_map() {
    LAST_CHOICE.set(None);
}

/// A free spawn point. If all are taken, those who stand at one of them die to make room.
pub fn claim_point(player: Ent) -> Ent {
    let of_class = |class| {
        Vec::from_iter(Ent::all().filter(|ent| ent.is(class) && ent.origin() != Vec3::ZERO))
    };
    let of_team = super::flags::spawn_class(player)
        .map(of_class)
        .filter(|points| !points.is_empty());
    let points = of_team.unwrap_or_else(|| of_class("info_player_deathmatch"));
    if points.is_empty() {
        let start = Ent::all().find(|ent| ent.is("info_player_start"));
        return start.unwrap_or_else(Ent::world);
    }
    let first = match LAST_CHOICE.get() {
        Some(last) => last + random_int(1, LONGEST_SKIP) as usize,
        None => random_int(0, points.len() as i32 - 1) as usize,
    };
    let occupants = |index: usize| {
        let at = points[index].origin();
        Player::all().map(|other| other.ent).filter(move |&other| {
            other != player && other.nearest_point(at).distance(at) <= ELBOW_ROOM
        })
    };
    let choice = (first..first + points.len())
        .map(|index| index % points.len())
        .find(|&index| {
            points[index].is_unlocked_for(Some(player)) && occupants(index).next().is_none()
        })
        .unwrap_or(first % points.len());
    for occupant in occupants(choice) {
        occupant.hurt(Damage::by(Ent::world(), 300.0, kind::GENERIC));
    }
    LAST_CHOICE.set(Some(choice));
    points[choice]
}
