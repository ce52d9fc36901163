//! Turns the messages that the game sends to players into events.
//!
//! Hooks get the game's raw arguments, so "none" may be -1 or 255, and nothing is in range until checked.

use std::ffi::CStr;

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::MAX_CLIENTS;
use crate::UNSUPPORTED;
use crate::{Event, FlagState, Hud, Slot, Sound, SoundOrigin, Text, WeaponListing};

const SVC_INTERMISSION: i32 = 30;
const SVC_TEMPENTITY: i32 = 23;
const TE_BLOODSPRITE: i32 = 115;
const TE_EXPLFLAG_NOSOUND: i32 = 4;
const TE_EXPLOSION: i32 = 3;

#[derive(Clone, Copy, Debug)]
pub enum MessageField {
    Int(i32),
    Float(f32),
    Text(Text),
}
use MessageField::{Float, Int};

#[derive(Clone, Copy)]
enum Decoder {
    /// What any player may be told.
    Public(fn(&[MessageField]) -> Option<Event>),
    /// What counts only for the bot that it is sent to.
    Private(fn(&[MessageField]) -> Option<Hud>),
    /// A list, which is kept for the balance.
    Teams,
}
use Decoder::{Private, Public};

/// By name, since ids differ between engines and games.
const USER_MESSAGES: [(&CStr, Decoder); 17] = [
    (c"DeathMsg", Public(death)),
    (c"GameMode", Public(game_mode)),
    (c"TeamInfo", Public(team)),
    (c"TeamScore", Public(team_score)),
    (c"Countdown", Public(countdown)),
    (c"CTFFlag", Public(flag_carriers)),
    (c"CTF", Private(flags)),
    (c"ResetHUD", Private(|_| Some(Hud::Reset))),
    (c"WeaponList", Private(weapon_list)),
    (c"CurWeapon", Private(clip)),
    (c"AmmoX", Private(reserve)),
    (c"Damage", Private(damage)),
    (c"SetFOV", Private(field_of_view)),
    (c"ScreenFade", Private(fade)),
    (c"TeamNames", Decoder::Teams),
    // These we only send.
    (c"SayText", Private(|_| None)),
    (c"ShowMenu", Private(|_| None)),
];

/// After ours come those by which games are known.
const KNOWN: usize = USER_MESSAGES.len() + UNSUPPORTED.len();

/// The message that the game, or a plugin, is writing.
pub struct MessageReader {
    ids: [Option<i32>; KNOWN],
    /// With the bot that it is for. `None` while the message is of no interest.
    open: Option<(Decoder, Option<Slot>)>,
    /// As many as the longest message that we read has.
    fields: ArrayVec<MessageField, { 1 + MAX_CLIENTS }>,
    teams: Option<ArrayVec<Text, MAX_CLIENTS>>,
}

impl MessageReader {
    pub const NEW: MessageReader = MessageReader {
        ids: [None; KNOWN],
        open: None,
        fields: ArrayVec::new_const(),
        teams: None,
    };

    pub fn names() -> impl Iterator<Item = &'static CStr> {
        let signs = UNSUPPORTED.iter().filter_map(|game| game.message);
        USER_MESSAGES.into_iter().map(|(name, _)| name).chain(signs)
    }

    pub fn register(&mut self, name: &CStr, id: i32) {
        if let Some(place) = MessageReader::names().position(|known| known == name) {
            self.ids[place] = (id > 0).then_some(id);
        }
    }

    pub fn id(&self, name: &CStr) -> Option<i32> {
        self.ids[MessageReader::names().position(|known| known == name)?]
    }

    /// The teams, if the game has listed them since the last call.
    pub fn take_teams(&mut self) -> Option<ArrayVec<Text, MAX_CLIENTS>> {
        self.teams.take()
    }

    /// `bot` is the addressee, if that is one of ours.
    pub fn begin(&mut self, id: i32, bot: Option<Slot>) {
        let decoder = match id {
            SVC_INTERMISSION => Some(Public(|_| Some(Event::Intermission))),
            SVC_TEMPENTITY => Some(Public(|fields| explosion(fields).or_else(|| blood(fields)))),
            _ => (self.ids.iter().position(|&known| known == Some(id)))
                .and_then(|place| Some(USER_MESSAGES.get(place)?.1)),
        };
        self.open = decoder.map(|decoder| (decoder, bot));
        self.fields.clear();
    }

    pub fn write(&mut self, field: impl FnOnce() -> MessageField) {
        if self.open.is_some() && !self.fields.is_full() {
            self.fields.push(field());
        }
    }

    /// The last field of the latest message, if that is text: an obituary's weapon.
    pub fn last_text(&self) -> &str {
        match self.fields.last() {
            Some(MessageField::Text(text)) => text,
            _ => "",
        }
    }

    pub fn end(&mut self) -> Option<Event> {
        match self.open.take()? {
            (Public(decode), _) => decode(&self.fields),
            (Private(decode), bot) => Some(Event::Hud(bot?, decode(&self.fields)?)),
            (Decoder::Teams, _) => {
                let names = self.fields.iter().skip(1).filter_map(|field| match field {
                    MessageField::Text(name) => Some(*name),
                    _ => None,
                });
                self.teams = Some(names.collect());
                None
            }
        }
    }
}

fn slot(index: i32) -> Option<Slot> {
    (1..=MAX_CLIENTS as i32)
        .contains(&index)
        .then_some(Slot(index as u8))
}

fn weapon_id(id: i32) -> Option<u8> {
    (1..=30).contains(&id).then_some(id as u8)
}

fn ammo_index(index: i32) -> Option<u8> {
    (0..32).contains(&index).then_some(index as u8)
}

fn count(number: i32) -> u8 {
    number.clamp(0, 255) as u8
}

fn point(x: f32, y: f32, z: f32) -> Option<Vec3> {
    Some(Vec3::new(x, y, z)).filter(|point| point.is_finite())
}

/// Binds the leading fields of a message, and gives up on one of another shape.
macro_rules! read {
    ($fields:ident: $($field:pat),*) => {
        let [$($field,)* ..] = *$fields else {
            return None;
        };
    };
}

fn death(fields: &[MessageField]) -> Option<Event> {
    read!(fields: Int(killer), Int(victim));
    Some(Event::Death {
        killer: slot(killer),
        victim: slot(victim)?,
    })
}

fn game_mode(fields: &[MessageField]) -> Option<Event> {
    read!(fields: Int(mode));
    Some(Event::Teamplay(mode != 0))
}

fn team(fields: &[MessageField]) -> Option<Event> {
    read!(fields: Int(player), MessageField::Text(name));
    Some(Event::Team {
        player: slot(player)?,
        name,
    })
}

fn team_score(fields: &[MessageField]) -> Option<Event> {
    read!(fields: MessageField::Text(name), Int(score));
    Some(Event::TeamScore { name, score })
}

fn countdown(fields: &[MessageField]) -> Option<Event> {
    read!(fields: Int(seconds));
    Some(Event::Countdown(!matches!(seconds, -1 | 255)))
}

fn flag_carriers(fields: &[MessageField]) -> Option<Event> {
    read!(fields: Int(blue), Int(red));
    Some(Event::FlagCarriers([blue, red].map(slot)))
}

/// The state of a flag that the reader himself carries is 3.
fn flags(fields: &[MessageField]) -> Option<Hud> {
    read!(fields: Int(blue), Int(red));
    let state = |number| match number {
        0 => Some(FlagState::Home),
        1 | 3 => Some(FlagState::Carried),
        2 => Some(FlagState::Dropped),
        _ => None,
    };
    Some(Hud::Flags(state(blue).zip(state(red)).map(Into::into)))
}

fn explosion(fields: &[MessageField]) -> Option<Event> {
    read!(fields: Int(TE_EXPLOSION), Float(x), Float(y), Float(z), _, _, _, Int(flags));
    (flags & TE_EXPLFLAG_NOSOUND == 0).then_some(Event::Sound(Sound {
        origin: SoundOrigin::Explosion,
        name: Text::new(),
        at: point(x, y, z)?,
        by: None,
        volume: 1.0,
        attenuation: 0.3,
        stops: false,
    }))
}

/// The spray's size is a fifth of the damage, from 3 to 16.
fn blood(fields: &[MessageField]) -> Option<Event> {
    read!(fields: Int(TE_BLOODSPRITE), Float(x), Float(y), Float(z), _, _, _, Int(size));
    Some(Event::Blood {
        at: point(x, y, z)?,
        damage: count(size.saturating_mul(5)),
    })
}

fn weapon_list(fields: &[MessageField]) -> Option<Hud> {
    const LIMITED_IN_WORLD: i32 = 8;
    read!(fields: MessageField::Text(class), Int(first), Int(most), Int(second), Int(most2), _, _, Int(id), Int(flags));
    let ammo = [(first, most), (second, most2)];
    Some(Hud::Weapon(WeaponListing {
        class,
        id: weapon_id(id)?,
        ammo: ammo.map(|(index, most)| Some((ammo_index(index)?, count(most)))),
        never_stays: flags & LIMITED_IN_WORLD != 0,
    }))
}

fn clip(fields: &[MessageField]) -> Option<Hud> {
    read!(fields: Int(state), Int(id), Int(rounds));
    if state == 0 && matches!(id, -1 | 0 | 255) {
        return Some(Hud::Disarmed);
    }
    Some(Hud::Clip {
        weapon: weapon_id(id)?,
        held: state != 0,
        rounds: (0..255).contains(&rounds).then_some(rounds as u8),
    })
}

fn reserve(fields: &[MessageField]) -> Option<Hud> {
    read!(fields: Int(ammo), Int(rounds));
    Some(Hud::Reserve {
        ammo: ammo_index(ammo)?,
        rounds: count(rounds),
    })
}

fn damage(fields: &[MessageField]) -> Option<Hud> {
    read!(fields: _, Int(health @ 1..), _, Float(x), Float(y), Float(z));
    Some(Hud::Damage {
        health: count(health),
        from: point(x, y, z)?,
    })
}

fn field_of_view(fields: &[MessageField]) -> Option<Hud> {
    read!(fields: Int(degrees));
    Some(Hud::FieldOfView(count(degrees)))
}

fn fade(fields: &[MessageField]) -> Option<Hud> {
    read!(fields: Int(duration), Int(hold), Int(flags), _, _, _, Int(alpha));
    let seconds = |ticks: i32| f32::from(ticks as u16) / 4096.0;
    Some(Hud::Fade {
        duration: seconds(duration),
        hold: seconds(hold),
        flags: flags as u16,
        alpha: count(alpha),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOT: Slot = Slot(3);

    fn text(text: &str) -> Text {
        Text::from(text).unwrap()
    }

    fn ints(values: &[i32]) -> Vec<MessageField> {
        values.iter().copied().map(Int).collect()
    }

    fn send(
        id: i32,
        to: Option<Slot>,
        fields: &[MessageField],
        messages: &mut MessageReader,
    ) -> Option<Event> {
        messages.begin(id, to);
        fields.iter().for_each(|&field| messages.write(|| field));
        messages.end()
    }

    fn decode(name: &CStr, to: Option<Slot>, fields: &[MessageField]) -> Option<Event> {
        let mut messages = MessageReader::NEW;
        messages.register(name, 77);
        send(77, to, fields, &mut messages)
    }

    fn hud(name: &CStr, fields: &[MessageField]) -> Option<Hud> {
        decode(name, Some(BOT), fields).map(|event| match event {
            Event::Hud(BOT, hud) => hud,
            other => panic!("{other:?} is not for the bot"),
        })
    }

    #[test]
    fn none_may_be_minus_one_or_255() {
        for none in [-1, 255] {
            let fields = [
                &[MessageField::Text(text("weapon_357"))][..],
                &ints(&[4, 36, none, none, 1, 1, 3, 0]),
            ];
            let listing = WeaponListing {
                class: text("weapon_357"),
                id: 3,
                ammo: [Some((4, 36)), None],
                never_stays: false,
            };
            assert_eq!(
                hud(c"WeaponList", &fields.concat()),
                Some(Hud::Weapon(listing))
            );
            let crowbar = Hud::Clip {
                weapon: 1,
                held: true,
                rounds: None,
            };
            assert_eq!(hud(c"CurWeapon", &ints(&[64, 1, none])), Some(crowbar));
        }
    }

    #[test]
    fn what_is_out_of_range_or_of_another_shape_is_dropped() {
        assert_eq!(hud(c"CurWeapon", &ints(&[1, 255, 255])), None);
        assert_eq!(hud(c"CurWeapon", &ints(&[0, 31, 0])), None);
        assert_eq!(hud(c"AmmoX", &ints(&[32, 5])), None);
        assert_eq!(hud(c"AmmoX", &ints(&[2])), None);
        assert_eq!(hud(c"WeaponList", &ints(&[1; 200])), None);
        assert_eq!(decode(c"DeathMsg", None, &ints(&[1, 33])), None);
    }

    #[test]
    fn damage_counts_only_when_health_was_lost() {
        let hit = |health, x| {
            [
                Int(0),
                Int(health),
                Int(0),
                Float(x),
                Float(2.0),
                Float(3.0),
            ]
        };
        let felt = Hud::Damage {
            health: 255,
            from: Vec3::new(1.0, 2.0, 3.0),
        };
        assert_eq!(hud(c"Damage", &hit(300, 1.0)), Some(felt));
        assert_eq!(hud(c"Damage", &hit(0, 1.0)), None);
        assert_eq!(hud(c"Damage", &hit(5, f32::NAN)), None);
    }

    #[test]
    fn a_bot_reads_obituaries_but_not_the_displays_of_others() {
        assert_eq!(decode(c"AmmoX", None, &ints(&[2, 68])), None);
        assert_eq!(
            hud(c"AmmoX", &ints(&[2, 68])),
            Some(Hud::Reserve {
                ammo: 2,
                rounds: 68
            })
        );
        let by_the_world = Event::Death {
            killer: None,
            victim: Slot(32),
        };
        assert_eq!(
            decode(c"DeathMsg", None, &ints(&[0, 32])),
            Some(by_the_world)
        );
    }

    #[test]
    fn fade_times_are_unsigned() {
        let fade = Hud::Fade {
            duration: 0.5,
            hold: 8.0,
            flags: 1,
            alpha: 200,
        };
        assert_eq!(
            hud(c"ScreenFade", &ints(&[2048, -32768, 1, 0, 0, 0, 200])),
            Some(fade)
        );
    }

    #[test]
    fn of_temporary_entities_only_a_loud_explosion_is_heard() {
        let heard = |kind, flags| {
            let at = [Int(kind), Float(1.0), Float(2.0), Float(3.0)];
            let fields = [&at[..], &ints(&[9, 30, 15, flags])].concat();
            match send(23, None, &fields, &mut { MessageReader::NEW }) {
                Some(Event::Sound(sound)) => Some(sound.at),
                _ => None,
            }
        };
        assert_eq!(heard(3, 0), Some(Vec3::new(1.0, 2.0, 3.0)));
        assert_eq!([heard(3, 4), heard(5, 0)], [None, None]);
    }
}
