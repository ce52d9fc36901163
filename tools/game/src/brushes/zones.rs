//! Invisible brushes that act on whatever is inside them.

use super::parts::*;

export_classes! {
    trigger_multiple => Blueprint::of(|me, keys| Tripwire::new(me, keys.number_or("wait", 0.2))),
    trigger_once => Blueprint::of(|me, _| Tripwire::new(me, -1.0)),
    trigger_hurt => Blueprint::of(Harm::new),
    trigger_push => Blueprint::of(wind),
    trigger_teleport => Blueprint::of(|me, _| zone(me, Teleporter)),
    info_teleport_destination => Inert,
    trigger_gravity => Blueprint::of(|me, _| zone(me, Gravity)),
    func_friction => Blueprint::of(Slick::new),

    // These are for monsters, music and the way between single-player maps.
    trigger_monsterjump => Blueprint::of(|me, _| zone(me, Inert)),
    trigger_cdaudio => Blueprint::of(|me, _| zone(me, Inert)),
    trigger_changelevel => Blueprint::of(|me, _| zone(me, Inert)),
    trigger_transition => Inert,
    trigger_camera => Inert,
    trigger_autosave => Blueprint::of(unwanted),
    trigger_endsection => Blueprint::of(unwanted),
}

const ADMITS_MONSTERS: i32 = 1;
const IGNORES_PLAYERS: i32 = 2;
const ADMITS_PUSHABLES: i32 = 4;
const STARTS_OFF: i32 = 2;

/// Makes the entity a zone that behaves as `class`.
pub fn zone<T>(me: Ent, class: T) -> T {
    if me.angles() != Vec3::ZERO {
        me.take_direction();
    }
    me.embody(SOLID_TRIGGER, MOVETYPE_NONE);
    me.add_effect(EF_NODRAW);
    class
}

fn unwanted(me: Ent, _: &EntityKeys) -> Inert {
    me.remove();
    Inert
}

/// A zone that any signal switches on or off.
fn switchable<T>(me: Ent, class: T) -> T {
    let class = zone(me, class);
    if me.has_spawnflag(STARTS_OFF) {
        switch(me);
    }
    class
}

fn switch(me: Ent) {
    if me.solid() == SOLID_NOT {
        me.set_solid(SOLID_TRIGGER);
        engine::force_retouch(1.0);
    } else {
        me.set_solid(SOLID_NOT);
    }
    me.relink();
}

fn admits(me: Ent, other: Ent) -> bool {
    other.has_flag(FL_CLIENT) && !me.has_spawnflag(IGNORES_PLAYERS)
        || other.has_flag(FL_MONSTER) && me.has_spawnflag(ADMITS_MONSTERS)
}

/// Fires its target when entered, and again after each `wait`.
struct Tripwire {
    /// Negative: it fires once.
    wait: f32,
    armed_at: Cell<f32>,
}

impl Tripwire {
    fn new(me: Ent, wait: f32) -> Self {
        engine::precache_sound(&me.noise());
        let armed_at = Cell::new(0.0);
        zone(me, Self { wait, armed_at })
    }
}

impl GameClass for Tripwire {
    fn touch(&self, me: Ent, other: Ent) {
        let counts =
            admits(me, other) || me.has_spawnflag(ADMITS_PUSHABLES) && other.is("func_pushable");
        if !counts || time() < self.armed_at.get() || !me.is_unlocked_for(Some(other)) {
            return;
        }
        if self.wait > 0.0 {
            self.armed_at.set(time() + self.wait);
        } else {
            self.armed_at.set(f32::INFINITY);
            me.remove_in(0.1);
        }
        let noise = me.noise();
        if !noise.is_empty() {
            EmittedSound::new(&noise).play(me, CHAN_VOICE);
        }
        me.fire_targets(Some(other), UseType::Toggle);
    }
}

const HARM_FIRES_ONCE: i32 = 1;
const HARM_SPARES_PLAYERS: i32 = 8;
const HARM_FIRES_FOR_PLAYERS: i32 = 16;
const HARM_ONLY_PLAYERS: i32 = 32;
const HARM_PERIOD: f32 = 0.5;

/// Deals its `dmg` each second, in two doses. A negative one heals.
struct Harm {
    kind: i32,
    last_dose: Cell<f32>,
    /// The players who have had their dose of this period.
    dosed: RefCell<Vec<Ent>>,
}

impl Harm {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.set_dmg(keys.number_or("damage", me.dmg()));
        let harm = Self {
            kind: keys.integer("damagetype"),
            last_dose: Cell::new(-HARM_PERIOD),
            dosed: RefCell::default(),
        };
        switchable(me, harm)
    }

    /// Everything that is inside at the instant of a dose shares it. A player who comes later gets
    /// one at once, which starts the period again for all.
    fn is_due(&self, victim: Ent) -> bool {
        let mut dosed = self.dosed.borrow_mut();
        if time() >= self.last_dose.get() + HARM_PERIOD {
            *dosed = vec![victim];
        } else if time() != self.last_dose.get() {
            if !victim.is_player() || dosed.contains(&victim) {
                return false;
            }
            dosed.push(victim);
        }
        self.last_dose.set(time());
        true
    }
}

impl GameClass for Harm {
    fn touch(&self, me: Ent, other: Ent) {
        let spared = me.has_spawnflag(if other.is_player() {
            HARM_SPARES_PLAYERS
        } else {
            HARM_ONLY_PLAYERS
        });
        if spared || !other.can_be_hurt() || !self.is_due(other) {
            return;
        }
        let dose = me.dmg() * HARM_PERIOD;
        if dose >= 0.0 {
            other.hurt(Damage::by(me, dose, self.kind));
        } else if other.deadflag() == DEAD_NO {
            other.heal(-dose);
        }
        let fires = other.is_player() || !me.has_spawnflag(HARM_FIRES_FOR_PLAYERS);
        if fires && !me.target().is_empty() {
            me.fire_targets(Some(other), UseType::Toggle);
            if me.has_spawnflag(HARM_FIRES_ONCE) {
                me.set_target("");
            }
        }
    }

    fn used(&self, me: Ent, _: Signal) {
        switch(me);
    }
}

const ONE_GUST: i32 = 1;

struct Wind;

fn wind(me: Ent, _: &EntityKeys) -> Wind {
    me.take_direction();
    me.speed_or(100.0);
    switchable(me, Wind)
}

impl GameClass for Wind {
    fn touch(&self, me: Ent, other: Ent) {
        let anchored = matches!(
            other.movetype(),
            MOVETYPE_NONE | MOVETYPE_PUSH | MOVETYPE_NOCLIP | MOVETYPE_FOLLOW
        );
        if anchored || matches!(other.solid(), SOLID_NOT | SOLID_BSP) {
            return;
        }
        let push = me.movedir() * me.speed();
        if me.has_spawnflag(ONE_GUST) {
            other.set_velocity(other.velocity() + push);
            if other.velocity().z > 0.0 {
                other.clear_flag(FL_ONGROUND);
            }
            me.remove();
        } else if other.has_flag(FL_BASEVELOCITY) {
            other.set_basevelocity(other.basevelocity() + push);
        } else {
            other.set_basevelocity(push);
            other.add_flag(FL_BASEVELOCITY);
        }
    }

    fn used(&self, me: Ent, _: Signal) {
        switch(me);
    }
}

/// Always leads to the first entity of its target's name, and kills nobody who stands there.
struct Teleporter;

impl GameClass for Teleporter {
    fn touch(&self, me: Ent, other: Ent) {
        if !admits(me, other) || !me.is_unlocked_for(Some(other)) {
            return;
        }
        let Some(exit) = Ent::named(&me.target()).next() else {
            return;
        };
        let mut place = exit.origin() + Vec3::Z;
        if other.is_player() {
            place.z -= other.mins().z;
            other.set_v_angle(exit.angles());
        }
        other.clear_flag(FL_ONGROUND);
        other.set_origin(place);
        other.set_angles(exit.angles());
        other.set_fixangle(1);
        other.set_velocity(Vec3::ZERO);
        other.set_basevelocity(Vec3::ZERO);
    }
}

/// The player keeps its gravity after leaving.
struct Gravity;

impl GameClass for Gravity {
    fn touch(&self, me: Ent, other: Ent) {
        if other.is_player() {
            other.set_gravity(me.gravity());
        }
    }
}

struct Slick {
    grip: f32,
}

impl Slick {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.embody(SOLID_TRIGGER, MOVETYPE_NONE);
        Self {
            grip: keys.number("modifier") / 100.0,
        }
    }
}

impl GameClass for Slick {
    fn touch(&self, _: Ent, other: Ent) {
        // For things that bounce, `friction` is their elasticity.
        if !matches!(other.movetype(), MOVETYPE_BOUNCE | MOVETYPE_BOUNCEMISSILE) {
            other.set_friction(self.grip);
        }
    }
}
