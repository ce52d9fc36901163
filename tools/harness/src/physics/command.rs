//! One command of one player: the game thinks, moves the player, hears of touches and thinks again.

use glam::Vec3;
use racc_ffi::*;

use super::movement_hull;
use crate::border::EngineEdict;
use crate::engine::{FakeEngine, Script};
use crate::{BspTrace, Flavour, Input, LoggedCall};

/// A longer command is run as two halves, and loses its odd millisecond.
const LONGEST_MSEC: u8 = 50;

/// Copies the fields that have one name and type in `entvars_t` and `playermove_t`.
macro_rules! copy_state {
    ($from:ident => $to:ident) => {
        copy_state!($from => $to: origin velocity basevelocity movedir view_ofs punchangle deadflag
            effects flags friction movetype bInDuck flTimeStepSound iStepLeft flFallVelocity
            iuser1 iuser2 iuser3 iuser4 fuser1 fuser2 fuser3 fuser4 vuser1 vuser2 vuser3 vuser4)
    };
    ($from:ident => $to:ident: $($field:ident)*) => {{ $($to.$field = $from.$field;)* }};
}

impl FakeEngine {
    /// `RunPlayerMove`.
    pub fn run_bot_move(&self, bot: EngineEdict, input: Input, msec: u8) {
        self.take_disguise_off();
        let problem = match self.connected(bot) {
            Some(client) if client.is_human() => "is a human",
            None => "is not a connected client",
            _ if !bot.has(FL_FAKECLIENT) => "has lost FL_FAKECLIENT, which every spawn clears",
            _ if !(input.forward + input.side + input.up).is_finite() => {
                "was given a speed that is not finite"
            }
            _ => return self.run_move(bot, input, msec),
        };
        self.fault(format!("pfnRunPlayerMove: edict {} {problem}", bot.index));
    }

    /// Does for a test's player what a client or a careful plugin would.
    pub fn run_scripted_move(&self, player: EngineEdict, input: Input, msec: u8) {
        player.edit(|vars| vars.fixangle = 0);
        self.run_move(player, input, msec);
        player.set_flags(
            FL_FAKECLIENT,
            self.connected(player)
                .is_some_and(|client| !client.is_human()),
        );
    }

    pub fn send_held_inputs(&self, of_humans: bool) {
        for player in self.players() {
            let script = &self.client(player).script;
            let Some(Script {
                is_human,
                held: Some(input),
                owed,
            }) = script.get()
            else {
                continue;
            };
            if is_human == of_humans {
                let owed = owed + self.clock.step.get() * 1000.0;
                let msec = (owed + 1e-6) as u8;
                script.set(Some(Script {
                    is_human,
                    held: Some(input),
                    owed: owed - f64::from(msec),
                }));
                if is_human && self.clock.is_paused.get() {
                    let Input { pitch, yaw, .. } = input;
                    self.run_scripted_move(
                        player,
                        Input {
                            pitch,
                            yaw,
                            ..Input::default()
                        },
                        0,
                    );
                } else if msec > 0 {
                    self.run_scripted_move(player, input, msec);
                }
            }
        }
    }

    fn run_move(&self, player: EngineEdict, input: Input, msec: u8) {
        let client = self.client(player);
        let mut pace = client.pace.get();
        pace.commanded += f64::from(msec) / 1000.0;
        client.pace.set(pace);
        let ignored = pace.frozen_until > self.clock.uptime.get();
        self.record(LoggedCall::Move {
            player: player.index,
            input,
            msec,
            ignored,
        });
        if ignored {
            return;
        }
        let seed = match client.is_human() || self.setup.flavour == Flavour::Xash {
            true => self.random_int(0, i32::MAX).cast_unsigned(),
            false => 0,
        };
        let (mut pieces, mut piece_msec) = (1, msec);
        while piece_msec > LONGEST_MSEC {
            (pieces, piece_msec) = (pieces * 2, piece_msec / 2);
        }
        // The command is taken to end when this frame does.
        let mut time = self.clock.now.get() + self.clock.step.get() - f64::from(msec) / 1000.0;
        for piece in 0..pieces {
            let command = usercmd_t {
                msec: piece_msec,
                viewangles: [input.pitch, input.yaw, 0.0],
                forwardmove: input.forward,
                sidemove: input.side,
                upmove: input.up,
                buttons: input.buttons as u16,
                impulse: if piece == 0 { input.impulse } else { 0 },
                ..usercmd_t::ZERO
            };
            let seconds = (f64::from(piece_msec) * 0.001) as f32;
            time += f64::from(seconds);
            self.call_command_start(player, &command, seed);
            self.run_piece(player, &command, time, seconds);
            self.call_command_end(player);
        }
    }

    fn run_piece(&self, player: EngineEdict, command: &usercmd_t, time: f64, seconds: f32) {
        self.update_drift(player, seconds);
        let old_view = player.v_angle();
        player.edit(|vars| {
            vars.button = command.buttons.into();
            if command.impulse != 0 {
                vars.impulse = command.impulse.into();
            }
            if vars.fixangle == 0 {
                vars.v_angle = command.viewangles;
            }
        });
        self.set_time(time);
        self.call_pre_think(player);
        self.think_by(player, time, seconds.into());

        self.gather_surroundings(player);
        self.fill_record(player, command, time, seconds, old_view);
        if self.setup.flavour == Flavour::GoldSrc {
            self.movement.restore_play_sound();
        }
        self.call_move();
        self.read_record(player);
        if player.solid() != SOLID_NOT {
            self.link_and_touch(player);
            self.deliver_touches(player);
        }
        self.set_time(time);
        self.globals.with(|globals| globals.frametime = seconds);
        self.call_post_think(player);
    }

    /// One record serves all players, and the ground and water level are left as the last one had them.
    fn fill_record(
        &self,
        player: EngineEdict,
        command: &usercmd_t,
        time: f64,
        seconds: f32,
        old_view: Vec3,
    ) {
        let most_speed = self.movement.settings.with(|settings| settings.maxspeed);
        let physics_info = self.client(player).physics.bytes();
        self.movement.record.with(|record| {
            player.edit(|vars| {
                copy_state!(vars => record);
                copy_state!(vars => record: gravity oldbuttons);
                vars.clbasevelocity = vars.basevelocity;
                record.angles = vars.v_angle;
                record.usehull = (vars.flags & FL_DUCKING != 0).into();
                record.dead = (vars.health <= 0.0).into();
                record.clientmaxspeed = vars.maxspeed;
                record.waterjumptime = vars.teleport_time;
                record.flDuckTime = vars.flDuckTime as f32;
                record.flSwimTime = vars.flSwimTime as f32;
            });
            record.player_index = player.index as i32 - 1;
            (record.server, record.runfuncs, record.multiplayer) =
                (1, 1, (self.setup.slots > 1).into());
            (record.time, record.frametime) = ((time * 1000.0) as f32, seconds);
            record.oldangles = old_view.into();
            record.maxspeed = most_speed;
            record.cmd = *command;
            record.physinfo = physics_info.map(|byte| byte as _);
        });
    }

    fn read_record(&self, player: EngineEdict) {
        let (ground, hull) = self.movement.record.with(|record| {
            player.edit(|vars| {
                copy_state!(record => vars);
                copy_state!(record => vars: waterlevel watertype);
                vars.maxspeed = record.clientmaxspeed;
                vars.teleport_time = record.waterjumptime;
                vars.flDuckTime = record.flDuckTime as i32;
                vars.flSwimTime = record.flSwimTime as i32;
                vars.oldbuttons = record.cmd.buttons.into();
                if vars.fixangle == 0 {
                    let [pitch, yaw, roll] = record.angles;
                    (vars.v_angle, vars.angles) = (record.angles, [-pitch / 3.0, yaw, roll]);
                }
            });
            (record.onground, movement_hull(record.usehull))
        });
        let ground = self.movement.edict(ground);
        player.set_flags(FL_ONGROUND, ground.is_some());
        if let Some(ground) = ground {
            player.edit(|vars| vars.groundentity = ground.raw());
        }
        self.set_size(player, hull.bounds());
    }

    /// Each touch sees the velocity that the player had at the time.
    fn deliver_touches(&self, player: EngineEdict) {
        let velocity = player.velocity();
        let count = self.movement.record.with(|record| record.numtouch as usize);
        for index in 0..count.min(MAX_PHYSENTS) {
            let touch = self.movement.record.with(|record| record.touchindex[index]);
            if let Some(touched) = self.movement.edict(touch.ent) {
                player.set_velocity(touch.deltavelocity.into());
                let trace = BspTrace {
                    fraction: touch.fraction,
                    normal: touch.plane.normal.into(),
                    plane_distance: touch.plane.dist,
                    hit: Some(touched.index),
                    ..BspTrace::unhindered(touch.endpos.into())
                };
                self.collide(touched, player, &trace);
            }
        }
        player.set_velocity(velocity);
    }
}
