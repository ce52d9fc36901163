//! Translating between the engine's `playermove_t` and the plain data of a move.

use glam::Vec3;
use racc_ffi::*;

use super::body::{
    DuckState, Gait, MoveBody, MoveCommand, MoveKeys, MoveRules, Timers, WaterLevel,
};
use super::materials::Material;
use super::surroundings::{Filling, Liquid, MoveHull, MoveObstacle, MoveTrace};

/// The directions of the contents from `CONTENTS_CURRENT_0` down.
const CURRENTS: [Vec3; 6] = [
    Vec3::X,
    Vec3::Y,
    Vec3::NEG_X,
    Vec3::NEG_Y,
    Vec3::Z,
    Vec3::NEG_Z,
];

pub fn usehull(hull: MoveHull) -> i32 {
    match hull {
        MoveHull::Standing => 0,
        MoveHull::Ducked => 1,
        MoveHull::Point => 2,
    }
}

fn obstacle(index: i32) -> Option<MoveObstacle> {
    (index >= 0).then_some(MoveObstacle(index))
}

pub fn obstacle_index(obstacle: Option<MoveObstacle>) -> i32 {
    obstacle.map_or(-1, |obstacle| obstacle.0)
}

/// `contents` reports currents as water; `true_contents` tells them apart.
pub fn filling(contents: i32, true_contents: i32) -> Filling {
    let current = usize::try_from(CONTENTS_CURRENT_0 - true_contents)
        .ok()
        .and_then(|index| CURRENTS.get(index).copied())
        .unwrap_or(Vec3::ZERO);
    match contents {
        CONTENTS_SOLID => Filling::Solid,
        CONTENTS_WATER => Filling::Liquid(Liquid::Water, current),
        CONTENTS_SLIME => Filling::Liquid(Liquid::Slime, current),
        CONTENTS_LAVA => Filling::Liquid(Liquid::Lava, current),
        CONTENTS_CURRENT_DOWN..=CONTENTS_SKY => Filling::Liquid(Liquid::Other(contents), current),
        _ => Filling::Open,
    }
}

pub fn sweep(trace: &pmtrace_t) -> MoveTrace {
    MoveTrace {
        end: trace.endpos.into(),
        fraction: trace.fraction,
        normal: trace.plane.normal.into(),
        plane_distance: trace.plane.dist,
        hit: obstacle(trace.ent),
        started_in_solid: trace.startsolid != 0,
        never_left_solid: trace.allsolid != 0,
    }
}

/// Lists a touch for the engine to deliver after the move, once for each thing touched.
pub fn add_touch(record: &mut playermove_t, sweep: &MoveTrace, velocity: Vec3) {
    let ent = obstacle_index(sweep.hit);
    let count = record.numtouch as usize;
    if count == MAX_PHYSENTS || record.touchindex[..count].iter().any(|old| old.ent == ent) {
        return;
    }
    record.touchindex[count] = pmtrace_t {
        allsolid: sweep.never_left_solid.into(),
        startsolid: sweep.started_in_solid.into(),
        fraction: sweep.fraction,
        endpos: sweep.end.into(),
        plane: pmplane_t {
            normal: sweep.normal.into(),
            dist: sweep.plane_distance,
        },
        ent,
        deltavelocity: velocity.into(),
        ..pmtrace_t::ZERO
    };
    record.numtouch += 1;
}

pub fn rules(vars: &movevars_t, caps_bunny_hops: bool) -> MoveRules {
    MoveRules {
        gravity: vars.gravity,
        stop_speed: vars.stopspeed,
        accelerate: vars.accelerate,
        air_accelerate: vars.airaccelerate,
        friction: vars.friction,
        edge_friction: vars.edgefriction,
        bounce: vars.bounce,
        step_height: vars.stepsize,
        max_velocity: vars.maxvelocity,
        roll_angle: vars.rollangle,
        roll_speed: vars.rollspeed,
        footsteps: vars.footsteps != 0,
        caps_bunny_hops,
    }
}

pub fn command(cmd: &usercmd_t) -> MoveCommand {
    let held = |button: i32| i32::from(cmd.buttons) & button != 0;
    MoveCommand {
        view: cmd.viewangles.into(),
        stick: Vec3::new(cmd.forwardmove, cmd.sidemove, cmd.upmove),
        keys: MoveKeys {
            jump: held(IN_JUMP),
            duck: held(IN_DUCK),
            using: held(IN_USE),
            attack: held(IN_ATTACK),
            forward: held(IN_FORWARD),
            back: held(IN_BACK),
            left: held(IN_MOVELEFT),
            right: held(IN_MOVERIGHT),
        },
        msec: cmd.msec,
    }
}

/// The engine keeps one record for all players and does not reset `onground` or `chtexturetype`,
/// so a move begins with those of whoever moved last, as it does in the real game.
pub fn read_body(record: &playermove_t, has_long_jump: bool) -> MoveBody {
    let flag = |bit: i32| record.flags & bit != 0;
    let dead = record.dead != 0;
    let watching = record.spectator != 0 || record.iuser1 > 0;
    MoveBody {
        origin: record.origin.into(),
        velocity: record.velocity.into(),
        drift: record.basevelocity.into(),
        angles: record.oldangles.into(),
        punch: record.punchangle.into(),
        eye_height: record.view_ofs[2],
        gait: match record.movetype {
            MOVETYPE_NOCLIP => Gait::Ghost,
            _ if watching => Gait::Ghost,
            MOVETYPE_WALK => Gait::OnFoot,
            MOVETYPE_FLY => Gait::Climbing,
            MOVETYPE_TOSS | MOVETYPE_BOUNCE => Gait::Limp,
            _ => Gait::Fixed,
        },
        posture: match (flag(FL_DUCKING), record.bInDuck != 0) {
            (true, _) => DuckState::Ducked,
            (false, true) => DuckState::Lowering,
            (false, false) => DuckState::Upright,
        },
        ground: obstacle(record.onground),
        depth: match record.waterlevel {
            ..=0 => WaterLevel::Dry,
            1 => WaterLevel::Feet,
            2 => WaterLevel::Waist,
            3.. => WaterLevel::Eyes,
        },
        liquid: match filling(record.watertype, 0) {
            Filling::Liquid(liquid, _) => Some(liquid),
            Filling::Open | Filling::Solid => None,
        },
        fall_speed: record.flFallVelocity,
        water_jump_heading: record.movedir.into(),
        marked_water_jumping: flag(FL_WATERJUMP),
        gravity_scale: record.gravity,
        grip: record.friction,
        top_speed: match record.clientmaxspeed {
            0.0 => record.maxspeed,
            own => own.min(record.maxspeed),
        },
        timers: Timers {
            next_step: record.flTimeStepSound,
            duck: record.flDuckTime,
            next_stroke: record.flSwimTime,
            water_jump: record.waterjumptime,
        },
        on_left_foot: record.iStepLeft != 0,
        underfoot: Material(record.chtexturetype.to_ne_bytes()[0]),
        jump_spent: record.oldbuttons & IN_JUMP != 0,
        duck_was_held: record.oldbuttons & IN_DUCK != 0,
        dead,
        frozen: flag(FL_FROZEN),
        driving: flag(FL_ONTRAIN),
        has_long_jump,
    }
}

pub fn write_body(record: &mut playermove_t, body: &MoveBody) {
    let set = |bits: &mut i32, bit: i32, on: bool| *bits = *bits & !bit | if on { bit } else { 0 };
    record.origin = body.origin.into();
    record.velocity = body.velocity.into();
    record.basevelocity = body.drift.into();
    record.angles = body.angles.into();
    record.punchangle = body.punch.into();
    record.view_ofs[2] = body.eye_height;
    record.movetype = match body.gait {
        Gait::OnFoot => MOVETYPE_WALK,
        Gait::Climbing => MOVETYPE_FLY,
        Gait::Limp | Gait::Ghost | Gait::Fixed => record.movetype,
    };
    record.usehull = usehull(body.hull());
    record.bInDuck = (body.posture == DuckState::Lowering).into();
    record.onground = obstacle_index(body.ground);
    record.waterlevel = body.depth as i32;
    record.watertype = match body.liquid {
        None => CONTENTS_EMPTY,
        Some(Liquid::Water) => CONTENTS_WATER,
        Some(Liquid::Slime) => CONTENTS_SLIME,
        Some(Liquid::Lava) => CONTENTS_LAVA,
        Some(Liquid::Other(contents)) => contents,
    };
    record.flFallVelocity = body.fall_speed;
    record.movedir = body.water_jump_heading.into();
    record.gravity = body.gravity_scale;
    record.friction = body.grip;
    record.maxspeed = body.top_speed;
    record.flTimeStepSound = body.timers.next_step;
    record.flDuckTime = body.timers.duck;
    record.flSwimTime = body.timers.next_stroke;
    record.waterjumptime = body.timers.water_jump;
    record.iStepLeft = body.on_left_foot.into();
    record.chtexturetype = body.underfoot.0 as _;
    set(&mut record.oldbuttons, IN_JUMP, body.jump_spent);
    set(&mut record.oldbuttons, IN_DUCK, body.duck_was_held);
    set(&mut record.flags, FL_ONGROUND, body.ground.is_some());
    set(
        &mut record.flags,
        FL_DUCKING,
        body.hull() == MoveHull::Ducked,
    );
    set(&mut record.flags, FL_WATERJUMP, body.marked_water_jumping);
}
