//! How each link has turned out for one bot.

use std::collections::BTreeMap;

use racc_nav::mesh::LinkId;

/// The failures after which a link is given up.
pub const GIVEN_UP: f32 = 3.0;
/// One failure is forgotten in this many seconds.
const FADES_IN: f64 = 180.0;
/// How long a link that another player was blocking is avoided, and what it then costs.
const CROWD_LASTS: f64 = 10.0;
const CROWD_SECONDS: f32 = 8.0;
/// How long a link is left out of routes when its switch cannot be got to.
const BAR_LASTS: f64 = 30.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct LinkTries {
    /// It has been done, or seen done.
    pub proven: bool,
    failures: f32,
    failed_at: f64,
    crowded_until: f64,
    barred_until: f64,
}

impl LinkTries {
    pub fn new(proven: bool, failures: f32, now: f64) -> LinkTries {
        LinkTries {
            proven,
            failures,
            failed_at: now,
            crowded_until: 0.0,
            barred_until: 0.0,
        }
    }

    /// Those that are not yet forgotten.
    pub fn failures(&self, now: f64) -> f32 {
        (self.failures - ((now - self.failed_at) / FADES_IN).floor() as f32).max(0.0)
    }

    /// Whether what it needs has lately been found out of reach.
    pub fn is_barred(&self, now: f64) -> bool {
        now < self.barred_until
    }

    /// The seconds that its past adds to its price.
    pub fn doubt(&self, now: f64) -> f32 {
        let failures = self.failures(now);
        let crowd = if now < self.crowded_until {
            CROWD_SECONDS
        } else {
            0.0
        };
        crowd
            + if failures >= GIVEN_UP {
                150.0 * failures
            } else {
                0.2 * failures
            }
    }
}

pub struct LinkHistory {
    entries: BTreeMap<LinkId, LinkTries>,
    /// A bit for each link that has an entry, since a search asks about thousands that have none.
    listed: Vec<u64>,
}

impl LinkHistory {
    pub fn new(links: usize) -> LinkHistory {
        LinkHistory {
            entries: BTreeMap::new(),
            listed: vec![0; links.div_ceil(64)],
        }
    }

    pub fn get(&self, link: LinkId) -> Option<&LinkTries> {
        (self.listed[link.0 as usize / 64] & 1 << (link.0 % 64) != 0)
            .then(|| self.entries.get(&link))?
    }

    pub fn entry(&mut self, link: LinkId) -> &mut LinkTries {
        self.listed[link.0 as usize / 64] |= 1 << (link.0 % 64);
        self.entries.entry(link).or_default()
    }

    pub fn entries(&self) -> impl Iterator<Item = (LinkId, &LinkTries)> {
        self.entries.iter().map(|(&link, entry)| (link, entry))
    }

    pub fn succeed(&mut self, link: LinkId, now: f64) {
        let entry = self.entry(link);
        *entry = LinkTries::new(
            true,
            (entry.failures(now) - 1.0).clamp(0.0, GIVEN_UP - 1.0),
            now,
        );
    }

    /// Returns the failures so far.
    pub fn fail(&mut self, link: LinkId, now: f64) -> f32 {
        let entry = self.entry(link);
        *entry = LinkTries::new(entry.proven, entry.failures(now) + 1.0, now);
        entry.failures
    }

    pub fn bar(&mut self, link: LinkId, now: f64) {
        self.entry(link).barred_until = now + BAR_LASTS;
    }

    pub(crate) fn find_crowded(&mut self, link: LinkId, now: f64) {
        self.entry(link).crowded_until = now + CROWD_LASTS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_failures_rule_a_link_out_until_they_fade() {
        let (mut record, link) = (LinkHistory::new(100), LinkId(70));
        let doubts = [0.0, 5.0, 10.0].map(|now| {
            record.fail(link, now);
            record.get(link).unwrap().doubt(now)
        });
        assert!(doubts[1] < 10.0 && doubts[2] > 300.0, "{doubts:?}");
        assert_eq!(record.get(link).unwrap().doubt(600.0), 0.0);
        assert!(record.get(LinkId(71)).is_none());
    }

    #[test]
    fn a_player_in_the_way_is_not_held_against_a_link() {
        let mut record = LinkHistory::new(1);
        record.find_crowded(LinkId(0), 0.0);
        let entry = record.get(LinkId(0)).unwrap();
        assert!(entry.doubt(1.0) > 0.0);
        assert_eq!((entry.failures(1.0), entry.doubt(11.0)), (0.0, 0.0));
    }
}
