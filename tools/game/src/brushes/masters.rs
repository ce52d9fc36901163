//! Locks: what an entity's `master` key may name, and the global states that a lock may also need.

use super::logic::Schedule;
use super::parts::*;

export_classes! {
    multisource => Blueprint::of(MultiSource::new),
    env_global => Blueprint::of(GlobalSwitch::new),
}

const MOST_INPUTS: usize = 32;

/// Open while every entity that targets it has signalled an odd number of times.
pub struct MultiSource {
    global: String,
    /// Each input, and whether it is on. None until the map has settled.
    inputs: RefCell<Option<Vec<(Ent, bool)>>>,
}

impl MultiSource {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.think_in(0.1);
        Self {
            global: keys.text("globalstate").into(),
            inputs: RefCell::new(None),
        }
    }
}

impl GameClass for MultiSource {
    fn think(&self, me: Ent) {
        let name = me.targetname();
        let direct = Ent::all().filter(|ent| !name.is_empty() && ent.target() == name);
        let scheduled =
            Ent::all().filter(|ent| ent.class_as::<Schedule>().is_some_and(|it| it.lists(&name)));
        let inputs = direct.chain(scheduled).take(MOST_INPUTS);
        *self.inputs.borrow_mut() = Some(inputs.map(|ent| (ent, false)).collect());
    }

    fn used(&self, me: Ent, signal: Signal) {
        if let Some(inputs) = &mut *self.inputs.borrow_mut() {
            // A stranger, such as a delayed signal, counts as the last input.
            let known = inputs.iter().position(|input| input.0 == signal.caller);
            if let Some(index) = known.or(inputs.len().checked_sub(1)) {
                inputs[index].1 ^= true;
            }
        }
        if self.is_open(me, None) == Some(true) {
            let switch = match &*self.global {
                "" => UseType::Toggle,
                _ => UseType::On,
            };
            fire(&me.target(), me.sends(switch, None));
        }
    }

    fn is_open(&self, _: Ent, _: Option<Ent>) -> Option<bool> {
        let inputs = self.inputs.borrow();
        let all_on = inputs.as_ref().is_some_and(|it| it.iter().all(|it| it.1));
        Some(all_on && global_allows(&self.global))
    }
}

const SETS_AT_START: i32 = 1;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Off,
    On,
    /// Off, and deaf to toggles.
    Dead,
}

impl State {
    fn numbered(number: i32) -> Option<Self> {
        let states = [Self::Off, Self::On, Self::Dead];
        states.get(usize::try_from(number).ok()?).copied()
    }
}

/// Sets a named state. Every switch of that name holds a copy, so states end with the map.
struct GlobalSwitch {
    name: String,
    /// None toggles.
    sets: Option<State>,
    state: Cell<Option<State>>,
}

fn switches(name: &str) -> impl Iterator<Item = std::rc::Rc<GlobalSwitch>> {
    let all = Ent::all().filter_map(Ent::class_as::<GlobalSwitch>);
    all.filter(move |switch| switch.name == name)
}

fn state_of(name: &str) -> State {
    let known = switches(name).find_map(|switch| switch.state.get());
    known.unwrap_or(State::Off)
}

/// Whether a `globalstate` key is empty, or names a state that is on.
pub fn global_allows(name: &str) -> bool {
    name.is_empty() || state_of(name) == State::On
}

impl GlobalSwitch {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        let first = State::numbered(keys.integer("initialstate"));
        Self {
            name: keys.text("globalstate").into(),
            sets: State::numbered(keys.integer("triggermode")),
            state: Cell::new(first.filter(|_| me.has_spawnflag(SETS_AT_START))),
        }
    }
}

impl GameClass for GlobalSwitch {
    fn used(&self, _: Ent, _: Signal) {
        let state = self.sets.unwrap_or_else(|| match state_of(&self.name) {
            State::Off => State::On,
            State::On => State::Off,
            State::Dead => State::Dead,
        });
        switches(&self.name).for_each(|switch| switch.state.set(Some(state)));
    }
}
