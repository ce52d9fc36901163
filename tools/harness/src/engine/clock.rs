//! The server's clocks, and one frame.

use std::cell::{Cell, RefCell};

use rand::RngExt;
use rand_pcg::Pcg32;

use super::FakeEngine;
use crate::Setup;

/// GoldSrc cuts longer frames to this.
const LONGEST_FRAME: f64 = 0.25;

pub struct EngineClock {
    /// The map's time, which starts again at 1 on each map.
    pub now: Cell<f64>,
    /// The length of the current frame.
    pub step: Cell<f64>,
    /// Stands in for the wall clock.
    pub uptime: Cell<f64>,
    /// The uptime of the last speed-hack check.
    pub last_check: Cell<f64>,
    /// The length of the next frame alone.
    pub hitch: Cell<Option<f64>>,
    /// On Xash: frames go on, and the commands of humans are emptied.
    pub is_paused: Cell<bool>,
    usual_step: f64,
    /// A stream of its own, so that uneven frames do not take the game's chances.
    jitter: Option<RefCell<Pcg32>>,
}

impl EngineClock {
    pub fn new(setup: &Setup) -> Self {
        Self {
            now: Cell::new(1.0),
            step: Cell::new(setup.frame_seconds),
            uptime: Cell::new(0.0),
            last_check: Cell::new(0.0),
            hitch: Cell::new(None),
            is_paused: Cell::new(false),
            usual_step: setup.frame_seconds,
            jitter: setup
                .quirks
                .uneven_frames
                .then(|| RefCell::new(Pcg32::new(setup.seed, 1))),
        }
    }

    fn next_step(&self) -> f64 {
        let Some(mut jitter) = self.jitter.as_ref().map(RefCell::borrow_mut) else {
            return self.usual_step;
        };
        match jitter.random_ratio(1, 200) {
            true => jitter.random_range(self.usual_step..=LONGEST_FRAME),
            false => (self.usual_step * jitter.random_range(0.1..2.0)).min(LONGEST_FRAME),
        }
    }
}

impl FakeEngine {
    pub fn set_time(&self, time: f64) {
        self.globals.with(|globals| globals.time = time as f32);
    }

    /// Undoes what players' commands have done to the game's clock.
    pub fn reset_time(&self) {
        self.set_time(self.clock.now.get());
        self.globals
            .with(|globals| globals.frametime = self.clock.step.get() as f32);
    }

    /// `script` runs after the game's StartFrame, and before scripted bots and entities move.
    pub fn frame(&self, script: impl FnOnce()) {
        let step = self
            .clock
            .hitch
            .take()
            .unwrap_or_else(|| self.clock.next_step());
        self.run_commands();
        self.clock.uptime.update(|uptime| uptime + step);
        self.clock.step.set(step);
        self.movement.read_settings();
        self.check_speed_hacks();
        self.reset_time();
        self.send_held_inputs(true);

        self.reset_time();
        self.put_disguise_on();
        self.call_start_frame();
        self.take_disguise_off();
        self.reset_time();
        script();
        self.send_held_inputs(false);
        self.move_entities();
        self.clock.now.update(|now| now + step);
        self.update_clients();
    }
}
