//! Being in view is not being seen: a player has to catch the eye, and the mind takes a moment more.

use glam::Vec3;
use racc_games::player::CENTRE_HEIGHT;
use racc_map::Hull;
use racc_mind::percepts::{Outfit, SeenPlayer};

use super::sight::{BETWEEN_LOOKS, Eyes};
use super::{Body, Life};

const RANGE: f32 = 4096.0;
/// He was there at the last look.
const STILL_IN_VIEW: f64 = 1.9 * BETWEEN_LOOKS;
/// After this long out of sight his return takes a reaction, and after this long a new search.
const LOST: f64 = 0.35;
const FORGOTTEN: f64 = 1.5;
/// Seconds between two looks at what he wears and holds.
const BETWEEN_APPRAISALS: f64 = 0.5;

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Chest,
    Head,
    Left,
    Right,
    Shins,
}

impl Part {
    fn of(self, body: &Body, seen_from: Vec3) -> Vec3 {
        let chest = body.origin.lerp(body.eyes, 0.4);
        let aside =
            || ((chest - seen_from).truncate().perp().normalize_or_zero() * 12.0).extend(0.0);
        match self {
            Part::Chest => chest,
            Part::Head => body.eyes,
            Part::Left => chest + aside(),
            Part::Right => chest - aside(),
            Part::Shins => body.feet() + Vec3::Z * 10.0,
        }
    }
}

/// How far one player has got into a bot's awareness. Nothing in it changes while he is hidden.
#[derive(Clone, Copy, Default)]
pub struct Noticing {
    /// He catches the eye at 1.
    awareness: f32,
    caught_at: Option<f64>,
    last_seen: f64,
    part: Part,
    blood: u32,
    outfit: Outfit,
    light: f32,
    next_appraisal: f64,
}

impl Noticing {
    /// The parts of him that a look tries. Most players are hidden, so it tries few.
    fn parts_to_try(&self, away: f64, turn: u32, watches_enemy: bool) -> [Option<Part>; 2] {
        let outer =
            |turn: u32| [Part::Head, Part::Left, Part::Right, Part::Shins][turn as usize % 4];
        let chest = Some(Part::Chest);
        match self.part {
            Part::Chest if away < STILL_IN_VIEW => [chest, Some(Part::Head)],
            part if away < STILL_IN_VIEW => [chest, Some(part)],
            _ if away < FORGOTTEN => [chest, Some(outer(turn))],
            _ if turn.is_multiple_of(2) => [chest, Some(outer(turn / 2))],
            // Whoever has his eyes on one enemy is slower to find the next.
            _ => [chest.filter(|_| !watches_enemy), None],
        }
    }

    /// `turn` counts the looks.
    pub fn look(
        &mut self,
        eyes: &Eyes,
        other: &Body,
        turn: u32,
        watches_enemy: bool,
    ) -> Option<SeenPlayer> {
        let (own, now) = (eyes.own, eyes.now);
        let distance = other.origin.distance(own.eyes);
        if other.slot == own.slot
            || other.life != Life::Alive
            || !other.visible
            || distance > RANGE * eyes.picture.zoom
        {
            return None;
        }
        let away = now - self.last_seen;
        let parts = self.parts_to_try(away, turn.wrapping_add(other.slot.0.into()), watches_enemy);
        let (part, exposed, eccentricity, line) = parts.into_iter().flatten().find_map(|part| {
            let point = part.of(other, own.eyes);
            let eccentricity = eyes.picture.eccentricity(point - own.eyes)?;
            Some((part, point, eccentricity, eyes.line_to(point)?))
        })?;
        if away > LOST {
            self.caught_at = None;
            self.awareness = if away > FORGOTTEN {
                0.0
            } else {
                self.awareness
            };
        }
        let blood = eyes.surroundings.blood(other.slot);
        let bled = if away < STILL_IN_VIEW {
            blood.wrapping_sub(self.blood)
        } else {
            0
        };
        (self.last_seen, self.part, self.blood) = (now, part, blood);
        // The light matters only until he has caught the eye.
        if self.awareness < 1.0 || now >= self.next_appraisal {
            self.light = eyes.surroundings.light(other.origin);
        }
        if now >= self.next_appraisal {
            (self.outfit, self.next_appraisal) =
                (eyes.world.outfit(other.slot), now + BETWEEN_APPRAISALS);
        }
        let shines =
            other.glows || eyes.is_marked(other) || eyes.surroundings.flashes(other.slot, now);
        let seen = SeenPlayer {
            who: other.slot,
            friend: eyes.is_friend(other),
            human: other.human,
            feet: other.feet(),
            velocity: other.velocity,
            yaw: other.view.y,
            ducked: other.ducked,
            on_ground: other.on_ground,
            exposed,
            in_the_clear: !line.glazed,
            light: if shines { 1.0 } else { self.light },
            size: 2.0
                * Hull::of_player(other.ducked).half_size().z
                * if part == Part::Chest { 1.0 } else { 0.25 },
            outfit: self.outfit,
            is_marked: eyes.is_marked(other),
            has_aura: other.has_aura && !eyes.is_marked(other),
            bled: bled as f32,
        };
        let seconds = eyes.skill_limits.notice_seconds
            * obscurity(&seen, distance / eyes.picture.zoom, eccentricity)
            / (1.0 - eyes.picture.cover);
        self.awareness = (self.awareness + BETWEEN_LOOKS as f32 / seconds).min(1.0);
        let has_sunk_in = self.awareness == 1.0
            && now - *self.caught_at.get_or_insert(now)
                >= eyes.skill_limits.reaction_seconds.into();
        has_sunk_in.then_some(seen)
    }
}

/// How many times longer he takes to notice than the plainest of targets. A matter of taste.
fn obscurity(seen: &SeenPlayer, distance: f32, eccentricity: f32) -> f32 {
    /// A standing player is plain within 500 units.
    const PLAIN_SIZE: f32 = 2.0 * CENTRE_HEIGHT / 500.0;
    let dark = 1.0 + 8.0 * (1.0 - seen.light).powi(2);
    let small = (PLAIN_SIZE * distance / seen.size).max(1.0);
    let still = 2.5 - 1.5 * (seen.velocity.length() / 100.0).min(1.0);
    let aside = 1.0 + 3.0 * eccentricity * eccentricity;
    dark * small * still * aside
}
