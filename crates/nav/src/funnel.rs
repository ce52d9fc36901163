//! Pulls a path taut through a row of portals.

use glam::{Vec2, Vec3};
use racc_base::geometry::nearest_share;

/// The first corner of the shortest way from `from` through the portals, each given as its left
/// and right end, with the index of its portal. The last portal is the point to get to.
pub fn first_corner(from: Vec2, portals: &[(Vec3, Vec3)]) -> (Vec3, usize) {
    let toward = |point: Vec3| point.truncate() - from;
    let last = portals.len() - 1;
    let nearest = |(left, right): (Vec3, Vec3)| {
        left.lerp(
            right,
            nearest_share(left.truncate(), right.truncate(), from),
        )
    };
    // One that the bot stands in bounds nothing.
    let Some(first) = portals
        .iter()
        .position(|&portal| toward(nearest(portal)).length() > 2.0)
    else {
        return (portals[last].0, last);
    };
    let (left, right) = portals[first];
    if toward(right).perp_dot(toward(left)) <= 0.5 * (left - right).truncate().length() {
        // Seen edge-on or from behind, it has to be gone to.
        return (nearest(portals[first]), first);
    }
    let (mut left, mut right) = ((left, first), (right, first));
    for (index, &(next_left, next_right)) in portals.iter().enumerate().skip(first + 1) {
        if toward(left.0).perp_dot(toward(next_right)) > 0.0
            && toward(right.0).perp_dot(toward(next_right)) >= 0.0
        {
            return left;
        } else if toward(right.0).perp_dot(toward(next_left)) < 0.0
            && toward(left.0).perp_dot(toward(next_left)) <= 0.0
        {
            return right;
        }
        if toward(right.0).perp_dot(toward(next_right)) >= 0.0 {
            right = (next_right, index);
        }
        if toward(left.0).perp_dot(toward(next_left)) <= 0.0 {
            left = (next_left, index);
        }
    }
    match (left.1 == last, right.1 == last) {
        (true, true) => left,
        // What is left is straight behind, so the way round is by the nearer side.
        _ if left.0.distance(portals[last].0) < right.0.distance(portals[last].0)
            && left.1 != last
            || right.1 == last =>
        {
            left
        }
        _ => right,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(x: f32, y: f32) -> Vec3 {
        Vec3::new(x, y, 0.0)
    }

    #[test]
    fn a_goal_in_plain_sight_is_made_for_directly() {
        let portals = [
            (at(50.0, 40.0), at(50.0, -40.0)),
            (at(200.0, 30.0), at(200.0, 30.0)),
        ];
        assert_eq!(first_corner(Vec2::ZERO, &portals), (at(200.0, 30.0), 1));
    }

    #[test]
    fn a_portal_farther_along_the_wall_is_not_cut_short() {
        let portals = [
            (at(100.0, 0.0), at(120.0, 0.0)),
            (at(-50.0, 90.0), at(-50.0, 90.0)),
        ];
        assert_eq!(first_corner(Vec2::ZERO, &portals), (at(100.0, 0.0), 0));
    }

    #[test]
    fn a_bend_is_taken_by_its_inner_corner() {
        let left_turn = [
            (at(50.0, 40.0), at(50.0, -40.0)),
            (at(60.0, 300.0), at(60.0, 300.0)),
        ];
        assert_eq!(first_corner(Vec2::ZERO, &left_turn), (at(50.0, 40.0), 0));
        let right_turn = [left_turn[0], (at(60.0, -300.0), at(60.0, -300.0))];
        assert_eq!(first_corner(Vec2::ZERO, &right_turn), (at(50.0, -40.0), 0));
    }
}
