//! How entities set each other off: targets, delays, kill targets and masters.

use std::cell::Cell;

use crate::border::Global;
use crate::prelude::*;

/// What a signal asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UseType {
    Off,
    On,
    Set(f32),
    Toggle,
}

impl UseType {
    /// Whether something that is now `on` should change.
    pub fn flips(self, on: bool) -> bool {
        !matches!((self, on), (Self::On, true) | (Self::Off, false))
    }
}

#[derive(Clone, Copy)]
pub struct Signal {
    /// Who began the chain, usually a player.
    pub activator: Option<Ent>,
    /// The entity that sent this signal.
    pub caller: Ent,
    pub switch: UseType,
}

/// A map may wire entities in a ring, which would overflow the stack.
const DEEPEST_CHAIN: u32 = 64;
static DEPTH: Global<Cell<u32>> = Global::new(Cell::new(0));

/// Signals every entity with this `targetname`, at once.
pub fn fire(name: &str, signal: Signal) {
    for target in Ent::named(name) {
        target.signal(signal);
    }
}

impl Ent {
    pub fn signal(self, signal: Signal) {
        if DEPTH.get() < DEEPEST_CHAIN
            && let Some(class) = self.class()
        {
            DEPTH.set(DEPTH.get() + 1);
            class.used(self, signal);
            DEPTH.set(DEPTH.get() - 1);
        }
    }

    /// After its `delay`, removes its `killtarget` and fires its `target`.
    pub fn fire_targets(self, activator: Option<Ent>, switch: UseType) {
        let wiring = self.wiring();
        let order = Order {
            target: self.target(),
            killtarget: wiring.killtarget,
            activator,
            switch,
        };
        if order.target.is_empty() && order.killtarget.is_empty() {
            return;
        }
        if wiring.delay == 0.0 {
            order.carry_out(self);
        } else {
            // Only a player is remembered across a delay.
            let activator = activator.filter(|ent| ent.is_player());
            Ent::create("DelayedUse", Vec3::ZERO, Order { activator, ..order })
                .think_in(wiring.delay);
        }
    }

    /// Whether its `master` lets it work. A name that is no master locks nothing.
    pub fn is_unlocked_for(self, activator: Option<Ent>) -> bool {
        let name = self.wiring().master;
        let master = Ent::named(&name).next();
        master
            .and_then(|master| master.class()?.is_open(master, activator))
            .unwrap_or(true)
    }
}

/// A firing. A delayed one waits as an entity of its own.
struct Order {
    target: String,
    killtarget: String,
    activator: Option<Ent>,
    switch: UseType,
}

impl Order {
    fn carry_out(&self, caller: Ent) {
        Ent::named(&self.killtarget).for_each(Ent::remove);
        fire(
            &self.target,
            Signal {
                activator: self.activator,
                caller,
                switch: self.switch,
            },
        );
    }
}

impl GameClass for Order {
    fn think(&self, me: Ent) {
        self.carry_out(me);
        me.remove();
    }
}
