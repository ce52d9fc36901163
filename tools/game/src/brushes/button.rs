//! Buttons and levers, worked by the use key, by touch or by a shot.

use super::effects;
use super::masters::MultiSource;
use super::noises::{self, Latch};
use super::parts::*;
use super::travel::{MoverPose, Shuttle, Shuttles, TravelEnd, TravelPhase};

export_classes! {
    func_button => Blueprint::of(Button::sliding),
    func_rot_button => Blueprint::of(Button::lever),
    button_target => Blueprint::of(shooting_target),
}

const STAYS_PUT: i32 = 1;
const LEVER_NOT_SOLID: i32 = 1;
const TOGGLES: i32 = 32;
const SPARKS: i32 = 64;
const TOUCH_ONLY: i32 = 256;

const LATCH_PAUSE: f32 = 0.5;
const FIRST_SPARK: f32 = 0.5;

struct Button {
    shuttle: Shuttle,
    /// -1: it stays in for good.
    wait: f32,
    click: String,
    latch: Latch,
    /// It sparks while it is out.
    sparks: bool,
    presser: Cell<Option<Ent>>,
    /// Its master locked it on the way in, after which it never works again.
    jammed: Cell<bool>,
}

impl Button {
    fn new(me: Ent, keys: &EntityKeys, home: MoverPose, away: MoverPose) -> Self {
        me.speed_or(40.0);
        if me.health() > 0.0 {
            me.set_takedamage(DAMAGE_YES);
        }
        Self {
            shuttle: Shuttle::new(home, away, TravelEnd::Home),
            wait: keys.number_or("wait", 1.0),
            click: noises::button(keys.integer("sounds")),
            latch: Latch::new(keys, LATCH_PAUSE),
            sparks: false,
            presser: Cell::new(None),
            jammed: Cell::new(false),
        }
    }

    fn sliding(me: Ent, keys: &EntityKeys) -> Self {
        me.take_direction();
        me.embody(SOLID_BSP, MOVETYPE_PUSH);
        let out = me.origin();
        let pressed = Some(me.slid_aside(keys.number_or("lip", 4.0)))
            .filter(|pressed| pressed.distance(out) >= 1.0 && !me.has_spawnflag(STAYS_PUT));
        let sparks = me.has_spawnflag(SPARKS);
        if sparks {
            effects::precache_sparks();
            me.set_nextthink(time() + FIRST_SPARK);
        }
        Self {
            sparks,
            ..Self::new(
                me,
                keys,
                MoverPose::At(out),
                MoverPose::At(pressed.unwrap_or(out)),
            )
        }
    }

    fn lever(me: Ent, keys: &EntityKeys) -> Self {
        let thrown = me.angles() + me.directed(me.axis()) * keys.number("distance");
        me.embody_mover(LEVER_NOT_SOLID);
        Self::new(
            me,
            keys,
            MoverPose::Turned(me.angles()),
            MoverPose::Turned(thrown),
        )
    }

    /// Where a press would send it now.
    fn next_end(&self, me: Ent) -> Option<TravelEnd> {
        let comes_out = me.has_spawnflag(TOGGLES) && self.wait != -1.0 && !self.jammed.get();
        match self.shuttle.phase() {
            TravelPhase::Resting(at) if at == TravelEnd::Home || comes_out => Some(at.other()),
            _ => None,
        }
    }

    /// A locked button still clicks, and can still be let out.
    fn press(&self, me: Ent, presser: Option<Ent>) {
        let Some(to) = self.next_end(me) else { return };
        self.presser.set(presser);
        EmittedSound::new(&self.click).play(me, CHAN_VOICE);
        if to == TravelEnd::Away {
            let opens = me.is_unlocked_for(presser);
            self.latch.answer(me, opens);
            if !opens {
                return;
            }
        }
        self.depart(me, to);
    }

    fn went_in(&self, me: Ent, presser: Option<Ent>) {
        if !me.is_unlocked_for(presser) {
            self.jammed.set(true);
            return;
        }
        if self.wait != -1.0 && !me.has_spawnflag(TOGGLES) {
            me.think_in(self.wait);
        }
        me.set_frame(1.0);
        me.fire_targets(presser, UseType::Toggle);
    }

    fn came_out(&self, me: Ent, presser: Option<Ent>) {
        if me.has_spawnflag(TOGGLES) {
            me.fire_targets(presser, UseType::Toggle);
        }
        // A button holds its master open only while it is in.
        for master in Ent::named(&me.target()).filter(|ent| ent.class_as::<MultiSource>().is_some())
        {
            master.signal(me.sends(UseType::Toggle, presser));
        }
        if self.sparks {
            me.set_nextthink(time() + FIRST_SPARK);
        }
    }
}

impl Shuttles for Button {
    fn shuttle(&self) -> &Shuttle {
        &self.shuttle
    }

    fn depart(&self, me: Ent, to: TravelEnd) {
        if to == TravelEnd::Home {
            me.set_frame(0.0);
        }
        self.travel(me, to);
    }

    fn arrived(&self, me: Ent, at: TravelEnd) {
        let presser = self.presser.get().filter(|ent| ent.exists());
        match at {
            TravelEnd::Away => self.went_in(me, presser),
            TravelEnd::Home => self.came_out(me, presser),
        }
    }
}

impl GameClass for Button {
    fn think(&self, me: Ent) {
        if self.sparks && self.shuttle.phase() == TravelPhase::Resting(TravelEnd::Home) {
            me.think_in(0.1 + random(0.0, 1.5));
            effects::crackle(me, me.absmin() + me.size() * 0.5);
        } else {
            self.advance(me);
        }
    }

    fn usage(&self, me: Ent) -> Option<UseKind> {
        (!me.can_be_hurt()).then_some(UseKind::Press)
    }

    fn used(&self, me: Ent, signal: Signal) {
        if !me.has_spawnflag(TOUCH_ONLY) {
            self.press(me, signal.activator);
        }
    }

    fn touch(&self, me: Ent, other: Ent) {
        let pressable = me.has_spawnflag(TOUCH_ONLY) && other.is_player();
        let Some(to) = self.next_end(me).filter(|_| pressable) else {
            return;
        };
        if !me.is_unlocked_for(Some(other)) {
            self.latch.answer(me, false);
            return;
        }
        if to == TravelEnd::Home {
            // Let out by touch, it fires now as well as on arrival.
            me.fire_targets(Some(other), UseType::Toggle);
        }
        self.press(me, Some(other));
    }

    /// Any damage is enough: its `health` only marks it as one to be shot.
    fn hurt(&self, me: Ent, damage: Damage) {
        self.press(me, Some(damage.attacker));
    }
}

/// Each hit switches it, and its targets, on or off.
struct ShootingTarget;

const TARGET_TAKES_USE: i32 = 1;
const TARGET_STARTS_ON: i32 = 2;

fn shooting_target(me: Ent, _: &EntityKeys) -> ShootingTarget {
    me.embody(SOLID_BSP, MOVETYPE_PUSH);
    me.set_takedamage(DAMAGE_YES);
    me.set_frame(me.has_spawnflag(TARGET_STARTS_ON).into());
    ShootingTarget
}

impl GameClass for ShootingTarget {
    fn usage(&self, me: Ent) -> Option<UseKind> {
        me.has_spawnflag(TARGET_TAKES_USE).then_some(UseKind::Press)
    }

    fn used(&self, me: Ent, signal: Signal) {
        let was_on = me.frame() != 0.0;
        if signal.switch.flips(was_on) {
            me.set_frame((!was_on).into());
            let switch = if was_on { UseType::Off } else { UseType::On };
            fire(&me.target(), me.sends(switch, signal.activator));
        }
    }

    fn hurt(&self, me: Ent, damage: Damage) {
        self.used(me, me.sends(UseType::Toggle, Some(damage.attacker)));
    }
}
