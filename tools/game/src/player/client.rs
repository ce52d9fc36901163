//! A client's coming and going, its user info, and its name in the log.

use std::rc::Rc;

use super::{Person, Player};
use crate::border::cvar;
use crate::messages::{self, Byte, MessagePlace, Msg, Text, To};
use crate::prelude::*;
use crate::rules::imitation::{Imitated, imitated};
use crate::rules::{flags, round, score, teams};

pub fn put_in_server(me: Ent) {
    if Player::of(me).is_none() {
        me.attach(Rc::new(Person::default()));
    }
    let player = Player::of(me).expect("a person is attached");
    player.is_present.set(true);
    player.read_preferences();
    player.spawn();
    me.add_effect(EF_NOINTERP);
}

impl Player {
    /// The player's first sight of the match.
    pub(super) fn welcome(&self) {
        self.tell(Msg::InitHud, &[]);
        teams::assign(self);
        let news = format!("{} has joined the game\n", self.ent.netname());
        messages::notify(To::All, MessagePlace::Corner, &news);
        self.log("entered the game");
        let claims_teams = imitated() == Imitated::Bugfixed && !teams::is_on();
        self.tell(
            Msg::GameMode,
            &[Byte((teams::is_on() || claims_teams).into())],
        );
        if claims_teams {
            Msg::TeamInfo.send(To::All, &[messages::index(self.ent), Text("Players")]);
        }
        score::publish(self);
        self.tell(
            Msg::ServerName,
            &[Text(messages::clipped(&cvar::text("hostname"), 128))],
        );
        Self::all().for_each(|player| score::tell(To::One(self.ent), &player));
        if round::is_over() {
            crate::border::message::send(To::One(self.ent), SVC_INTERMISSION, &[]);
        }
        if teams::is_on() {
            teams::welcome(self);
        }
        flags::tell(self);
        self.fire_hook("game_playerjoin");
    }

    /// The edict keeps its class, health and private data, as in the real game.
    pub fn leave(&self) {
        let me = self.ent;
        flags::drop_from(me);
        if !round::is_over() {
            messages::chat(
                To::All,
                me,
                &format!("- {} has left the game\n", me.netname()),
            );
            me.set_takedamage(DAMAGE_NO);
            me.set_solid(SOLID_NOT);
            me.set_effects(0);
            me.set_flags(0);
            me.relink();
            self.fire_hook("game_playerleave");
            self.log("disconnected");
            me.set_weapons(0);
            self.disarm();
        }
        self.is_present.set(false);
    }

    pub fn adopt_user_info(&self) {
        let (old, new) = (self.ent.netname(), self.ent.info("name"));
        if !old.is_empty() && old != new {
            let new = messages::clipped(&new, 31);
            messages::chat(
                To::All,
                self.ent,
                &format!("* {old} changed name to {new}\n"),
            );
            self.log(&format!("changed name to \"{new}\""));
        }
        if teams::is_on() {
            teams::follow_model(self);
        } else {
            self.read_preferences();
        }
    }

    fn read_preferences(&self) {
        self.inventory
            .set_switching(&self.ent.info("cl_autowepswitch"));
    }

    pub fn log(&self, deed: &str) {
        engine::log(&format!("{} {deed}", self.log_name()));
    }

    pub fn log_name(&self) -> String {
        if teams::is_on() {
            self.log_name_on(&self.ent.info("model"))
        } else {
            self.log_name_on(&self.ent.user_id().to_string())
        }
    }

    pub fn log_name_on(&self, team: &str) -> String {
        let me = self.ent;
        format!(
            "\"{}<{}><{}><{team}>\"",
            me.netname(),
            me.user_id(),
            me.auth_id()
        )
    }
}
