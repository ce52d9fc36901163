//! The trip mine. It goes off when its beam changes length, its wall moves, or it is damaged.

use super::explosion::explode;
use super::{Shape, TICK};
use crate::effects;
use crate::prelude::*;

const ARMING_SECONDS: f32 = 2.5;
const BEAM_RANGE: f32 = 2048.0;

const DEPLOY: &str = "weapons/mine_deploy.wav";
const CHARGE: &str = "weapons/mine_charge.wav";
const ACTIVATE: &str = "weapons/mine_activate.wav";
const SILENCE: &str = "common/null.wav";

pub const SHAPE: Shape = Shape {
    class: "monster_tripmine",
    model: "models/v_tripmine.mdl",
    movetype: MOVETYPE_FLY,
    radius: 8.0,
    sounds: &[&[DEPLOY, CHARGE, ACTIVATE, SILENCE]],
};

pub fn plant_mine(surface: &GameTrace, planter: Ent) {
    let mine = Mine {
        facing: surface.normal,
        support: Cell::new(None),
        planter,
        stage: Cell::new(Stage::Arming {
            until: time() + ARMING_SECONDS,
        }),
    };
    let me = SHAPE.launch(
        mine,
        surface.end + surface.normal * SHAPE.radius,
        Vec3::ZERO,
        planter,
    );
    me.set_angles(model_angles(surface.normal));
    me.set_solid(SOLID_NOT);
    me.relink();
    me.set_takedamage(DAMAGE_YES);
    me.set_health(1.0);
    me.think_in(2.0 * TICK);
    EmittedSound::new(DEPLOY).play(me, CHAN_VOICE);
    EmittedSound::new(CHARGE).volume(0.2).play(me, CHAN_BODY);
}

fn pose(ent: Ent) -> [Vec3; 2] {
    [ent.origin(), ent.angles()]
}

fn vanish(me: Ent) {
    EmittedSound::stopping(DEPLOY).play(me, CHAN_VOICE);
    EmittedSound::stopping(CHARGE).play(me, CHAN_BODY);
    me.remove();
}

#[derive(Clone, Copy)]
enum Stage {
    Arming {
        until: f32,
    },
    /// `reach` is the share of the beam's range that was clear.
    Watching {
        beam: Ent,
        reach: f32,
    },
    Tripped {
        beam: Option<Ent>,
    },
}

struct Mine {
    facing: Vec3,
    /// What it clings to, and how that stood. It takes hold only at its first think.
    support: Cell<Option<(Ent, [Vec3; 2])>>,
    planter: Ent,
    stage: Cell<Stage>,
}

impl Mine {
    fn look(&self, me: Ent) -> GameTrace {
        GameTrace::coarse_line(me.origin(), me.origin() + self.facing * BEAM_RANGE, me)
    }

    fn is_shaken(&self) -> bool {
        self.support
            .get()
            .is_some_and(|(support, was)| !support.exists() || pose(support) != was)
    }

    /// It vanishes if what it was put on has gone, as a player usually has.
    fn take_hold(&self, me: Ent, until: f32) {
        me.set_owner(None);
        let at = me.origin();
        let behind = GameTrace::line(
            at + self.facing * 8.0,
            at - self.facing * 32.0,
            Against::Everything,
            Some(me),
        );
        if behind.start_solid || behind.hit == self.planter {
            self.stage.set(Stage::Arming {
                until: until + TICK,
            });
        } else if behind.is_stopped() {
            self.support.set(Some((behind.hit, pose(behind.hit))));
            me.set_owner(Some(behind.hit));
        } else {
            vanish(me);
        }
    }

    fn arm(&self, me: Ent) {
        me.set_solid(SOLID_BBOX);
        me.relink();
        let sight = self.look(me);
        self.stage.set(Stage::Watching {
            beam: effects::beam(effects::LASER, sight.end),
            reach: sight.fraction,
        });
        EmittedSound::new(ACTIVATE)
            .volume(0.5)
            .flags(1)
            .pitch(75)
            .play(me, CHAN_VOICE);
    }

    /// Becomes a weapon that anyone may pick up.
    fn fall_off(&self, me: Ent) {
        crate::pickups::leave_once("weapon_tripmine", me.origin() + self.facing * 24.0);
        vanish(me);
    }

    fn trip(&self, me: Ent, culprit: Ent) {
        let beam = match self.stage.get() {
            Stage::Watching { beam, .. } => Some(beam),
            _ => None,
        };
        self.stage.set(Stage::Tripped { beam });
        me.set_owner(Some(culprit));
        me.set_takedamage(DAMAGE_NO);
        me.think_in(random(TICK, 3.0 * TICK));
        EmittedSound::new(SILENCE).volume(0.5).play(me, CHAN_BODY);
    }
}

impl GameClass for Mine {
    fn think(&self, me: Ent) {
        me.think_in(TICK);
        match self.stage.get() {
            Stage::Arming { .. } if self.is_shaken() => self.fall_off(me),
            Stage::Arming { until } if self.support.get().is_none() => self.take_hold(me, until),
            Stage::Arming { until } if time() > until => self.arm(me),
            Stage::Arming { .. } => {}
            Stage::Watching { reach, .. } => {
                if self.is_shaken() || (self.look(me).fraction - reach).abs() > 0.001 {
                    self.trip(me, self.planter);
                }
            }
            Stage::Tripped { beam } => {
                beam.into_iter().for_each(Ent::remove);
                explode(
                    me,
                    150.0,
                    me.origin() + self.facing * 8.0,
                    me.origin() - self.facing * 64.0,
                );
            }
        }
    }

    /// A player who shoots it answers for the blast.
    fn hurt(&self, me: Ent, damage: Damage) {
        if damage.amount >= me.health() {
            self.trip(
                me,
                if damage.attacker.is_player() {
                    damage.attacker
                } else {
                    Ent::world()
                },
            );
        }
    }
}
