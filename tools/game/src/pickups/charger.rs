//! The wall chargers for health and for armour.

use crate::player::Player;
use crate::prelude::*;
use crate::settings;

export_classes! {
    func_healthcharger => Charger::new(&HEALTH),
    func_recharge => Charger::new(&ARMOUR),
}

struct Make {
    capacity: i32,
    /// Counted from the last use that found it empty.
    refill_seconds: f32,
    /// Gives one point, unless the player is full.
    give: fn(&Player) -> bool,
    volume: f32,
    start: &'static str,
    hum: &'static str,
    refusal: &'static str,
    announces_refill: bool,
}

const HEALTH: Make = Make {
    capacity: 50,
    refill_seconds: 60.0,
    give: |player| player.ent.heal(1.0),
    volume: 1.0,
    start: "items/medshot4.wav",
    hum: "items/medcharge4.wav",
    refusal: "items/medshotno1.wav",
    announces_refill: true,
};

const ARMOUR: Make = Make {
    capacity: 30,
    refill_seconds: 30.0,
    give: |player| player.add_armour(1.0),
    volume: 0.85,
    start: "items/suitchargeok1.wav",
    hum: "items/suitcharge1.wav",
    refusal: "items/suitchargeno1.wav",
    announces_refill: false,
};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Idle,
    Starting,
    Humming,
    Refilling,
}

struct Charger {
    make: &'static Make,
    left: Cell<i32>,
    stage: Cell<Stage>,
    next_point: Cell<f32>,
    quiet_until: Cell<f32>,
}

impl Charger {
    fn new(make: &'static Make) -> Self {
        Self {
            make,
            left: Cell::new(make.capacity),
            stage: Cell::new(Stage::Idle),
            next_point: Cell::new(0.0),
            quiet_until: Cell::new(0.0),
        }
    }

    fn play(&self, me: Ent, sample: &str, channel: i32) {
        EmittedSound::new(sample)
            .volume(self.make.volume)
            .play(me, channel);
    }

    fn dispense(&self, me: Ent, player: &Player) {
        if self.stage.get() == Stage::Idle {
            self.stage.set(Stage::Starting);
            self.quiet_until.set(time() + 0.56);
            self.play(me, self.make.start, CHAN_ITEM);
        } else if self.stage.get() == Stage::Starting && self.quiet_until.get() <= time() {
            self.stage.set(Stage::Humming);
            self.play(me, self.make.hum, CHAN_STATIC);
        }
        self.left
            .update(|left| left - i32::from((self.make.give)(player)));
        self.next_point.set(time() + 0.1);
    }

    fn shut_off(&self, me: Ent) {
        if self.stage.replace(Stage::Idle) == Stage::Humming {
            EmittedSound::stopping(self.make.hum).play(me, CHAN_STATIC);
        }
        if self.left.get() == 0 {
            self.stage.set(Stage::Refilling);
            me.think_in(self.make.refill_seconds);
        }
    }
}

impl GameClass for Charger {
    fn spawn(&self, me: Ent) {
        [self.make.start, self.make.hum, self.make.refusal]
            .into_iter()
            .for_each(engine::precache_sound);
        me.set_solid(SOLID_BSP);
        me.set_movetype(MOVETYPE_PUSH);
        me.set_model(&me.model());
    }

    fn usage(&self, _: Ent) -> Option<UseKind> {
        Some(UseKind::Hold)
    }

    fn used(&self, me: Ent, signal: Signal) {
        let Some(player) = signal.activator.and_then(Ent::player) else {
            return;
        };
        if self.left.get() > 0 && !settings::NO_CHARGERS.is_on() {
            // Unless it is used again, it shuts off.
            me.think_in(0.25);
            if self.next_point.get() < time() {
                self.dispense(me, &player);
            }
            return;
        }
        me.set_frame(1.0);
        self.shut_off(me);
        if self.quiet_until.get() <= time() {
            self.quiet_until.set(time() + 0.62);
            self.play(me, self.make.refusal, CHAN_ITEM);
        }
    }

    fn think(&self, me: Ent) {
        if self.stage.get() != Stage::Refilling {
            return self.shut_off(me);
        }
        self.stage.set(Stage::Idle);
        self.left.set(self.make.capacity);
        me.set_frame(0.0);
        if self.make.announces_refill {
            self.play(me, self.make.start, CHAN_ITEM);
        }
    }
}
