//! When a build is given up. Every stage asks as it goes, since a change of map waits for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::BuildError;
use crate::mesh::{MOST_AREAS, MOST_LINKS};

/// Counts bound the memory and most of the work. This is for what they miss, such as thousands of
/// entities in one place. The slowest real map takes about a second.
const LONGEST_BUILD: Duration = Duration::from_secs(120);

#[derive(Clone, Copy)]
pub struct Cancel<'c> {
    cancel: &'c AtomicBool,
    ends: Instant,
}

impl Cancel<'_> {
    pub fn new(cancel: &AtomicBool) -> Cancel<'_> {
        Cancel {
            cancel,
            ends: Instant::now() + LONGEST_BUILD,
        }
    }

    pub fn check(self) -> Result<(), BuildError> {
        if self.cancel.load(Ordering::Relaxed) {
            Err(BuildError::Cancelled)
        } else if Instant::now() > self.ends {
            Err(BuildError::TooSlow(LONGEST_BUILD.as_secs()))
        } else {
            Ok(())
        }
    }

    /// The same, for a stage that has made `count` of something.
    pub fn check_count(
        self,
        count: usize,
        most: usize,
        what: &'static str,
    ) -> Result<(), BuildError> {
        if count > most {
            return Err(BuildError::TooIntricate { what, most });
        }
        self.check()
    }

    pub fn check_areas(self, count: usize) -> Result<(), BuildError> {
        self.check_count(count, MOST_AREAS, "areas")
    }

    pub fn check_links(self, count: usize) -> Result<(), BuildError> {
        self.check_count(count, MOST_LINKS, "links")
    }
}
