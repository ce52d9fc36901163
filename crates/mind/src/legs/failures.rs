//! Counts a failure against a link, and against those beside it that the same fault would stop.

use racc_base::geometry::{Bounds, heading};
use racc_nav::mesh::{Link, LinkId, Way};

use super::LegsInput;
use crate::memory::GIVEN_UP;

pub fn blame(id: LinkId, legs_input: &mut LegsInput) {
    let (mesh, now, feet, link) = (
        legs_input.mesh,
        legs_input.now,
        legs_input.body().feet,
        legs_input.link(id),
    );
    let (from, travel, (start, end)) = (link.from, link.travel, link.ends());
    let is_walked = |link: &Link| matches!(link.way, Way::Portal { .. });
    let stop_of = |link: &Link| link.need.as_ref().map(|need| need.stop);
    let (walked, stop, way) = (
        is_walked(link),
        stop_of(link),
        heading(feet, link.passage(feet).0),
    );
    // All the ways down one doubtful shaft stand or fall together.
    let spread = if link.stunt().is_some_and(|stunt| stunt.shaky) {
        96.0
    } else {
        24.0
    };
    let is_alike = |other: &Link| {
        let (other_start, other_end) = other.ends();
        if stop.is_some() {
            other.from == from && stop_of(other) == stop
        } else if walked || is_walked(other) {
            walked
                && is_walked(other)
                && other.from == from
                && heading(feet, other.passage(feet).0).dot(way) > 0.7
        } else {
            let never_left = feet.distance(start) < 32.0
                && heading(other_start, other_end).dot(heading(start, end)) > 0.7;
            other_start.distance(start) < spread && (never_left || other_end.distance(end) < spread)
        }
    };
    let record = &mut legs_input.layout.link_history;
    let near = Bounds::from(start).reaching(spread + 48.0, 24.0, 24.0);
    mesh.areas.each(near, |area, _| {
        for (other, _) in mesh
            .links_from(area)
            .filter(|&(other, link)| other != id && is_alike(link))
        {
            record.fail(other, now);
        }
    });
    let (name, at) = (legs_input.name, if walked { feet } else { start });
    log::debug!("{name} failed at {at:.0} for {end:.0} ({travel:?}), and is at {feet:.0}");
    if record.fail(id, now) == GIVEN_UP {
        log::info!(
            "{name} gives up on the way at {:.0} {:.0} {:.0} after three tries",
            at.x,
            at.y,
            at.z
        );
    }
}
