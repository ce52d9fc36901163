//! Sliding and hinged doors, and pools, which are doors that hold a liquid.
//!
//! Doors that touch are not linked, unlike in Quake. Only a shared name makes leaves act together.

use super::noises::{Latch, Motor};
use super::parts::*;
use super::travel::{MoverPose, Shuttle, Shuttles, TravelEnd, TravelPhase};

export_classes! {
    func_door => Blueprint::of(Door::sliding),
    func_water => Blueprint::of(Door::sliding),
    func_door_rotating => Blueprint::of(Door::hinged),
}

const STARTS_OPEN: i32 = 1;
const PASSABLE: i32 = 8;
const ONE_WAY: i32 = 16;
const TOGGLES: i32 = 32;
const USE_ONLY: i32 = 256;

const LATCH_PAUSE: f32 = 3.0;

struct Door {
    shuttle: Shuttle,
    /// The open angles of a door that swings away from whoever opens it.
    two_way_swing: Option<Vec3>,
    /// Negative: it stays open, and does not give way to what blocks it.
    wait: f32,
    /// Given to the player who opens it.
    health_gift: f32,
    /// None for a pool.
    motor: Option<Motor>,
    latch: Latch,
    opener: Cell<Option<Ent>>,
}

/// The two ends of a sliding door. One that starts open is moved there, and works in reverse.
pub fn slide_ends(me: Ent, keys: &EntityKeys) -> (Vec3, Vec3) {
    let (shut, open) = (me.origin(), me.slid_aside(keys.number("lip")));
    if me.has_spawnflag(STARTS_OPEN) {
        me.set_origin(open);
        (open, shut)
    } else {
        (shut, open)
    }
}

impl Door {
    fn new(me: Ent, keys: &EntityKeys, home: MoverPose, away: MoverPose) -> Self {
        me.speed_or(100.0);
        Self {
            shuttle: Shuttle::new(home, away, TravelEnd::Home),
            two_way_swing: None,
            wait: keys.number("wait"),
            health_gift: keys.number("healthvalue"),
            motor: Some(Motor::of_door(keys)),
            latch: Latch::new(keys, LATCH_PAUSE),
            opener: Cell::new(None),
        }
    }

    fn sliding(me: Ent, keys: &EntityKeys) -> Self {
        let is_pool = me.skin() != 0;
        me.take_direction();
        if is_pool {
            me.embody(SOLID_NOT, MOVETYPE_PUSH);
        } else {
            me.embody_mover(PASSABLE);
        }
        let (home, away) = slide_ends(me, keys);
        let mut door = Self::new(me, keys, MoverPose::At(home), MoverPose::At(away));
        door.motor.take_if(|_| is_pool);
        door
    }

    fn hinged(me: Ent, keys: &EntityKeys) -> Self {
        let axis = me.directed(me.axis());
        let shut = me.angles();
        let mut away = shut + axis * keys.number("distance");
        me.embody_mover(PASSABLE);
        if me.has_spawnflag(STARTS_OPEN) {
            // The real game loses the open angles, so such a door shuts once and for all.
            me.set_angles(away);
            away = shut;
        }
        Self {
            two_way_swing: (axis.y != 0.0 && !me.has_spawnflag(ONE_WAY)).then_some(away),
            ..Self::new(me, keys, MoverPose::Turned(shut), MoverPose::Turned(away))
        }
    }

    /// Where it would go if it were worked now.
    fn next_end(&self, me: Ent) -> Option<TravelEnd> {
        match self.shuttle.phase() {
            TravelPhase::Resting(TravelEnd::Home) => Some(TravelEnd::Away),
            TravelPhase::Resting(TravelEnd::Away) if me.has_spawnflag(TOGGLES) => {
                Some(TravelEnd::Home)
            }
            _ => None,
        }
    }

    fn work(&self, me: Ent, opener: Option<Ent>) {
        self.opener.set(opener);
        let Some(to) = self.next_end(me).filter(|_| me.is_unlocked_for(opener)) else {
            return;
        };
        if to == TravelEnd::Away {
            if let Some(player) = opener.filter(|ent| ent.is_player() && self.health_gift > 0.0) {
                player.heal(self.health_gift);
            }
            self.latch.answer(me, true);
        }
        self.depart(me, to);
    }

    fn give_way(&self, me: Ent) {
        if self.wait < 0.0 {
            return;
        }
        if let Some(motor) = &self.motor {
            motor.cut(me);
        }
        let was_closing = self.shuttle.phase() == TravelPhase::Bound(TravelEnd::Home);
        self.depart(
            me,
            if was_closing {
                TravelEnd::Away
            } else {
                TravelEnd::Home
            },
        );
    }
}

impl Shuttles for Door {
    fn shuttle(&self) -> &Shuttle {
        &self.shuttle
    }

    fn depart(&self, me: Ent, to: TravelEnd) {
        if let (Some(motor), TravelPhase::Resting(_)) = (&self.motor, self.shuttle.phase()) {
            motor.start(me);
        }
        if let Some(open) = self.two_way_swing {
            // It turns the way in which the opener, walking on, would go round the hinge.
            let opener = self.opener.get().filter(|ent| ent.exists());
            let clockwise = opener.is_some_and(|opener| {
                let heading = Axes::of(opener.angles()).forward;
                (opener.origin() - me.origin()).cross(heading).z < 0.0
            });
            let angles = if clockwise { -open } else { open };
            self.shuttle.away.set(MoverPose::Turned(angles));
        }
        self.travel(me, to);
    }

    fn arrived(&self, me: Ent, at: TravelEnd) {
        if let Some(motor) = &self.motor {
            motor.stop(me);
        }
        if at == TravelEnd::Away && !me.has_spawnflag(TOGGLES) && self.wait >= 0.0 {
            me.think_in(self.wait);
        }
        let opener = self.opener.get().filter(|ent| ent.exists());
        me.fire_targets(opener, UseType::Toggle);
        let is_shut = (at == TravelEnd::Away) == me.has_spawnflag(STARTS_OPEN);
        if is_shut {
            me.toggle_all(&me.netname(), opener);
        }
    }
}

impl GameClass for Door {
    fn think(&self, me: Ent) {
        self.advance(me);
    }

    fn touch(&self, me: Ent, other: Ent) {
        if !other.is_player() || me.has_spawnflag(USE_ONLY) {
            return;
        }
        if !me.is_named("") || !me.is_unlocked_for(Some(other)) {
            self.latch.answer(me, false);
        } else if self.next_end(me).is_some() {
            self.work(me, Some(other));
        }
    }

    fn used(&self, me: Ent, signal: Signal) {
        self.work(me, signal.activator);
    }

    fn usage(&self, me: Ent) -> Option<UseKind> {
        me.has_spawnflag(USE_ONLY).then_some(UseKind::Press)
    }

    fn blocked(&self, me: Ent, other: Ent) {
        if me.dmg() != 0.0 {
            me.crush(other, me.dmg());
        }
        if other.is("monster_satchel") {
            other.signal(me.sends(UseType::On, Some(me)));
        }
        self.give_way(me);
        for leaf in Ent::named(&me.targetname()).filter(|&ent| ent != me && !ent.is("func_water")) {
            if let Some(door) = leaf.class_as::<Self>() {
                door.give_way(leaf);
            }
        }
    }
}
