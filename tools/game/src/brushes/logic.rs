//! Entities that only pass signals on: relays, schedules and counters.

use super::masters;
use super::parts::*;

export_classes! {
    trigger_relay => Blueprint::of(|_, keys| Relay(keys.switch())),
    trigger_auto => Blueprint::of(Starter::new),
    multi_manager => Blueprint::of(Schedule::new),
    trigger_counter => Blueprint::of(Countdown::new),
    trigger_changetarget => Blueprint::of(|_, keys| Rewirer(keys.text("m_iszNewTarget").into())),
    game_counter => Blueprint::of(|me, _| hidden(me, Tally { start: me.frags() })),
    game_counter_set => Blueprint::of(|me, _| hidden(me, TallySetter)),
    game_player_hurt => Blueprint::of(|me, _| hidden(me, Punisher)),
}

const FIRES_ONCE: i32 = 1;

/// Makes the entity an undrawn point that behaves as `class`.
pub fn hidden<T>(me: Ent, class: T) -> T {
    me.set_effects(EF_NODRAW);
    class
}

/// Fires the targets, and removes an entity that is marked to fire once.
pub fn pass_on(me: Ent, activator: Option<Ent>, switch: UseType) {
    me.fire_targets(activator, switch);
    if me.has_spawnflag(FIRES_ONCE) {
        me.remove();
    }
}

/// Turns any signal into its own, and forgets who began the chain.
struct Relay(UseType);

impl GameClass for Relay {
    fn used(&self, me: Ent, _: Signal) {
        pass_on(me, Some(me), self.0);
    }
}

/// Fires as the map starts.
struct Starter {
    switch: UseType,
    global: String,
}

impl Starter {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.think_in(0.1);
        Self {
            switch: keys.switch(),
            global: keys.text("globalstate").into(),
        }
    }
}

impl GameClass for Starter {
    fn think(&self, me: Ent) {
        if masters::global_allows(&self.global) {
            pass_on(me, Some(me), self.switch);
        }
    }
}

const RUNS_OVERLAP: i32 = 1;
const MOST_ENTRIES: usize = 16;
/// The real game spends an edict on each run, and dies when a ring of them has used all.
const MOST_RUNS: usize = 256;

#[derive(Clone, Copy)]
struct Run {
    began: f32,
    fired: usize,
    activator: Option<Ent>,
}

/// Toggles each of its targets after that target's delay. It is deaf while it runs.
pub struct Schedule {
    /// Names and delays, soonest first.
    entries: Vec<(String, f32)>,
    runs: RefCell<Vec<Run>>,
}

impl Schedule {
    fn new(_: Ent, keys: &EntityKeys) -> Self {
        let entry = |(key, delay): (&str, &str)| {
            let name = key.split_once('#').map_or(key, |(name, _)| name);
            (name.to_owned(), crate::keys::number(delay))
        };
        let listed = keys.iter().filter(|(key, _)| *key != "wait");
        let mut entries: Vec<_> = listed.take(MOST_ENTRIES).map(entry).collect();
        entries.sort_by(|a, b| a.1.total_cmp(&b.1));
        Self {
            entries,
            runs: RefCell::default(),
        }
    }

    pub fn lists(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.0 == name)
    }
}

impl GameClass for Schedule {
    fn used(&self, me: Ent, signal: Signal) {
        let mut runs = self.runs.borrow_mut();
        if runs.is_empty() || me.has_spawnflag(RUNS_OVERLAP) && runs.len() < MOST_RUNS {
            runs.push(Run {
                began: time(),
                fired: 0,
                activator: signal.activator,
            });
            me.think_in(0.0);
        }
    }

    fn think(&self, me: Ent) {
        // A target may signal back and add a run, so no borrow is held while firing.
        let begun = self.runs.borrow().clone();
        for (index, run) in begun.into_iter().enumerate() {
            let due = self.entries[run.fired..].iter();
            for (name, _) in due.take_while(|entry| entry.1 <= time() - run.began) {
                self.runs.borrow_mut()[index].fired += 1;
                me.toggle_all(name, run.activator.filter(|ent| ent.exists()));
            }
        }
        let mut runs = self.runs.borrow_mut();
        runs.retain(|run| run.fired < self.entries.len());
        let times = runs.iter().map(|run| run.began + self.entries[run.fired].1);
        if let Some(soonest) = times.reduce(f32::min) {
            me.set_nextthink(soonest.max(time()));
        }
    }
}

/// Fires at its `count`th signal, and only then.
struct Countdown(Cell<i32>);

impl Countdown {
    fn new(_: Ent, keys: &EntityKeys) -> Self {
        Self(Cell::new(keys.number_or("count", 2.0) as i32))
    }
}

impl GameClass for Countdown {
    fn used(&self, me: Ent, signal: Signal) {
        self.0.set(self.0.get().saturating_sub(1));
        if self.0.get() == 0 && me.is_unlocked_for(signal.activator) {
            me.fire_targets(signal.activator, UseType::Toggle);
            me.remove_in(0.1);
        }
    }
}

/// Gives its target a new target.
struct Rewirer(String);

impl GameClass for Rewirer {
    fn used(&self, me: Ent, _: Signal) {
        if let Some(target) = Ent::named(&me.target()).next() {
            target.set_target(&self.0);
        }
    }
}

const TALLY_RESETS: i32 = 2;

/// Counts signals up and down in `frags`, and fires on reaching its `health`.
struct Tally {
    start: f32,
}

impl GameClass for Tally {
    fn used(&self, me: Ent, signal: Signal) {
        if !me.is_unlocked_for(signal.activator) {
            return;
        }
        me.set_frags(match signal.switch {
            UseType::On | UseType::Toggle => me.frags() + 1.0,
            UseType::Off => me.frags() - 1.0,
            UseType::Set(count) => count.trunc(),
        });
        if me.frags().trunc() == me.health().trunc() {
            pass_on(me, signal.activator, UseType::Toggle);
            if me.has_spawnflag(TALLY_RESETS) {
                me.set_frags(self.start);
            }
        }
    }
}

struct TallySetter;

impl GameClass for TallySetter {
    fn used(&self, me: Ent, signal: Signal) {
        if me.is_unlocked_for(signal.activator) {
            pass_on(me, signal.activator, UseType::Set(me.frags()));
        }
    }
}

/// Hurts or heals the player who began the chain.
struct Punisher;

impl GameClass for Punisher {
    fn used(&self, me: Ent, signal: Signal) {
        if !me.is_unlocked_for(signal.activator) {
            return;
        }
        match signal.activator.filter(|ent| ent.is_player()) {
            Some(player) if me.dmg() < 0.0 => _ = player.heal(-me.dmg()),
            Some(player) => player.hurt(Damage::by(me, me.dmg(), kind::GENERIC)),
            None => {}
        }
        pass_on(me, signal.activator, signal.switch);
    }
}
