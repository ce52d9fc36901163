//! The C API's control of bots.

use std::ffi::c_char;

use racc_admin::SkillChoice;
use racc_bot::{Bot, MoveOrder};
use racc_ffi::api::*;
use racc_games::{MAX_CLIENTS, Slot};
use racc_mind::profile::Skill;
use racc_server::BotServer;

use super::arguments::{List, Out, optional_text, point};
use super::{Served, on_main_thread, when_idle};
use crate::live::LiveEngine;
use crate::{fake_clients, lifecycle, slots};

fn serve(work: impl FnOnce(&mut BotServer, &LiveEngine) -> Served) -> racc_status {
    when_idle(|| lifecycle::with_server(work))
}

fn slot(index: i32) -> Option<Slot> {
    Slot::up_to(MAX_CLIENTS).find(|slot| i32::from(slot.0) == index)
}

/// The engine is asked, since a human may have taken the slot since the last frame.
fn bot_slot(index: i32) -> Result<Slot, racc_status> {
    slot(index)
        .filter(|&it| slots::our_bot(it).is_some() || fake_clients::is_being_created(it))
        .ok_or(RACC_NO_BOT)
}

fn bot_in(server: &mut BotServer, index: i32) -> Result<&mut Bot, racc_status> {
    server.bot(bot_slot(index)?).ok_or(RACC_NOT_IN_GAME)
}

fn order(server: &mut BotServer, index: i32, give: impl FnOnce(&mut Bot)) -> Served {
    bot_in(server, index).map(give).and(Ok(RACC_OK))
}

/// Whom an order to a bot is about.
fn other_player(
    server: &mut BotServer,
    engine: &LiveEngine,
    bot: i32,
    player: i32,
) -> Result<Slot, racc_status> {
    bot_in(server, bot)?;
    slot(player)
        .filter(|&it| player != bot && server.name_player(engine, it))
        .ok_or(RACC_NO_PLAYER)
}

fn skill(level: i32) -> Result<Skill, racc_status> {
    Skill::ALL
        .into_iter()
        .find(|&it| it as i32 == level)
        .ok_or(RACC_BAD_ARGUMENT)
}

entries! {
    pub unsafe extern "C" fn is_bot(player: i32) -> racc_status {
        on_main_thread(|| bot_slot(player).and(Ok(RACC_OK)))
    }
}

functions! {
    serve:

    fn add_bot(name: *const c_char, level: i32, team: *const c_char)
    [name = optional_text(name), team = optional_text(team)] |server, engine| {
        let level = (level != RACC_LEVEL_DEFAULT).then(|| skill(level)).transpose()?;
        let level = level.map(|skill| SkillChoice::from(skill).to_string());
        let options = [("name", name), ("skill", level.as_deref()), ("team", team)];
        let options: Vec<_> = options.into_iter().filter_map(|(key, word)| Some((key, word?))).collect();
        server.add_bot(engine, &options).and(Ok(RACC_OK)).map_err(|why| {
            log::warn!("a plugin's bot is refused: {why}");
            RACC_REFUSED
        })
    }

    fn kick_bot(bot: i32) [] |server, _| {
        server.kick_bot(bot_slot(bot)?).and(Some(RACC_OK)).ok_or(RACC_NOT_IN_GAME)
    }

    fn bot_level(bot: i32, level: *mut i32) [out = Out::new(level)] |server, _| {
        out.put(server.bot_entry(bot_slot(bot)?).ok_or(RACC_NOT_IN_GAME)?.skill as i32)
    }

    fn set_bot_level(bot: i32, level: i32) [] |server, _| {
        server.set_bot_skill(bot_slot(bot)?, skill(level)?).and(Some(RACC_OK)).ok_or(RACC_NOT_IN_GAME)
    }

    fn bot_goal(bot: i32, goal: *mut c_char, capacity: u32, count: *mut u32)
    [list = List::new(goal, capacity, count)] |server, _| {
        list.fill_with_text(bot_in(server, bot)?.goal())
    }

    fn send_bot(bot: i32, to: *const f32) [to = point(to)] |server, _| {
        order(server, bot, |bot| bot.order_move(Some(MoveOrder::Go(to))))
    }

    fn guard(bot: i32, at: *const f32) [at = point(at)] |server, _| {
        order(server, bot, |bot| bot.order_move(Some(MoveOrder::Guard(at))))
    }

    fn follow(bot: i32, player: i32) [] |server, engine| {
        let leader = other_player(server, engine, bot, player)?;
        order(server, bot, |bot| bot.order_move(Some(MoveOrder::Follow(leader))))
    }

    fn set_enemy(bot: i32, player: i32) [] |server, engine| {
        let enemy = (player != 0).then(|| other_player(server, engine, bot, player)).transpose()?;
        order(server, bot, |bot| bot.order_enemy(enemy))
    }

    fn hold_fire(bot: i32, holds: i32) [] |server, _| {
        order(server, bot, |bot| bot.order_hold_fire(holds != 0))
    }

    fn release_bot(bot: i32) [] |server, _| {
        order(server, bot, |bot| {
            bot.order_move(None);
            bot.order_enemy(None);
            bot.order_hold_fire(false);
        })
    }
}
