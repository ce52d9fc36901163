//! What a player's keys do at the controls of a track train or behind a mounted gun.

use super::gun;
use super::parts::*;
use super::track_train::{THROTTLE_SOUND, TrackTrain};

/// Whether the player mans a gun, and so cannot fire a weapon of their own.
pub fn is_at_gun(player: Ent) -> bool {
    gun::manned_by(player).is_some()
}

/// The train underfoot, if the player stands where it is driven from.
fn drivable_train(player: Ent) -> Option<Ent> {
    let floor = player.groundentity()?;
    let train = floor.class_as::<TrackTrain>()?;
    (player.has_flag(FL_ONGROUND) && train.can_be_driven_by(floor, player)).then_some(floor)
}

/// Offers the use key to guns and trains before anything in view. True if one of them took it.
pub fn take_use_key(player: Ent, fresh_press: bool) -> bool {
    if !fresh_press {
        return false;
    }
    if let Some((ent, gun)) = gun::manned_by(player) {
        gun.release(ent);
    } else if player.has_flag(FL_ONTRAIN) {
        player.clear_flag(FL_ONTRAIN);
    } else if player.button() & IN_JUMP == 0 && drivable_train(player).is_some() {
        player.add_flag(FL_ONTRAIN);
        let click = EmittedSound::new(THROTTLE_SOUND).volume(0.8);
        click.play(player, CHAN_ITEM);
    } else {
        return false;
    }
    true
}

/// Once in each command. `pressed` holds the buttons that were up in the last one.
pub fn drive(player: Ent, pressed: i32) {
    if let Some((ent, gun)) = gun::manned_by(player) {
        gun.obey(ent, player);
    }
    if !player.has_flag(FL_ONTRAIN) {
        return;
    }
    let stepping_aside = player.button() & (IN_MOVELEFT | IN_MOVERIGHT) != 0;
    let Some(train) = drivable_train(player).filter(|_| !stepping_aside) else {
        return player.clear_flag(FL_ONTRAIN);
    };
    player.set_velocity(Vec3::ZERO);
    let shift = [(IN_FORWARD, 1.0), (IN_BACK, -1.0)];
    if let Some(&(_, notches)) = shift.iter().find(|(button, _)| pressed & button != 0) {
        train.signal(player.sends(UseType::Set(notches), Some(player)));
    }
}
