//! Where hooks leave what they see until the next frame.
//!
//! Hooks run in the middle of the game's code, and inside our own calls to it. So they do nothing
//! but write here, within bounds, and only the keys of a loading map take new memory.

use std::ffi::CStr;
use std::mem;

use arrayvec::ArrayVec;
use racc_games::messages::MessageReader;
use racc_games::{Event, MAX_CLIENTS, Slot, Text};
use racc_map::{KeyValues, entity_text};

use super::pause::PauseDetector;
use crate::atlas_service::events::AtlasEvents;

/// A bot's first command brings about 60 events, and a busy frame with 31 bots fewer than that.
const MOST_EVENTS: usize = 1024;
/// A lost sound is soon stale, while a lost weapon list is never sent again.
const MOST_SOUNDS: usize = MOST_EVENTS / 2;
/// GoldSrc's own limit on event files.
const MOST_EVENT_FILES: usize = 256;
/// Bounds what is kept of a map's keys. The largest entity lumps hold about a tenth of this.
const MOST_KEYS: usize = 200_000;

pub struct Inbox {
    events: Vec<Event>,
    /// Events that found the inbox full.
    pub(crate) lost: u64,
    pub messages: MessageReader,
    /// Those that other plugins send. Of these only teams are heeded, since plugins send many of the
    /// game's own again.
    pub plugin_messages: MessageReader,
    pub(crate) has_plugin_teams: bool,
    /// A bit for each slot on whose screen another's menu has taken the place of ours.
    pub other_menus: u32,
    pub atlas: AtlasEvents,
    pub pause: PauseDetector,
    event_files: [Text; MOST_EVENT_FILES],
    entities: Vec<KeyValues>,
    keys: usize,
}

/// As much of the text as fits and is UTF-8.
pub fn short_text(text: &CStr) -> Text {
    let valid = text
        .to_bytes()
        .utf8_chunks()
        .next()
        .map_or("", |chunk| chunk.valid());
    let mut short = Text::new();
    short.push_str(&valid[..valid.floor_char_boundary(short.capacity())]);
    short
}

impl Inbox {
    pub const EMPTY: Inbox = Inbox {
        events: Vec::new(),
        lost: 0,
        messages: MessageReader::NEW,
        plugin_messages: MessageReader::NEW,
        has_plugin_teams: false,
        other_menus: 0,
        atlas: AtlasEvents::EMPTY,
        pause: PauseDetector::NEW,
        event_files: [Text::new_const(); MOST_EVENT_FILES],
        entities: Vec::new(),
        keys: 0,
    };

    /// Nothing is kept before the first `exchange` of a map provides the room.
    pub fn push(&mut self, event: Event) {
        let most = match event {
            Event::Sound(_) => MOST_SOUNDS,
            _ => MOST_EVENTS,
        };
        if self.events.len() >= most {
            self.lost += 1;
        } else if self.events.len() < self.events.capacity() {
            self.events.push(event);
        }
    }

    /// Hands over the new events, and keeps the memory of the old.
    pub(crate) fn exchange(&mut self, events: &mut Vec<Event>) {
        events.clear();
        // With room for one more, which says whether there are teams.
        events.reserve(MOST_EVENTS + 1);
        mem::swap(&mut self.events, events);
    }

    pub fn register_message(&mut self, name: &CStr, id: i32) {
        self.messages.register(name, id);
        self.plugin_messages.register(name, id);
    }

    /// A message has begun, for one player or for all.
    #[inline]
    pub fn note_menu(&mut self, id: i32, player: Option<Slot>) {
        if self.messages.id(c"ShowMenu") == Some(id) {
            self.other_menus |= player.map_or(u32::MAX, |slot| 1 << slot.index());
        }
    }

    pub fn end_plugin_message(&mut self) {
        if let Some(event) = self.plugin_messages.end().filter(Event::tells_of_teams) {
            self.has_plugin_teams |= matches!(event, Event::Team { name, .. } if !name.is_empty());
            self.push(event);
        }
    }

    /// The teams, if the game or a plugin has listed them since the last call.
    pub(crate) fn take_teams(&mut self) -> Option<ArrayVec<Text, MAX_CLIENTS>> {
        let games = self.messages.take_teams();
        self.plugin_messages.take_teams().or(games)
    }

    pub fn name_event_file(&mut self, index: u16, path: &CStr) {
        if let Some(name) = self.event_files.get_mut(usize::from(index)) {
            *name = short_text(path);
        }
    }

    pub fn event_file(&self, index: u16) -> Text {
        self.event_files
            .get(usize::from(index))
            .copied()
            .unwrap_or_default()
    }

    pub fn key_value(&mut self, opens_entity: bool, key: &CStr, value: &CStr) {
        if self.keys == MOST_KEYS {
            return;
        }
        if opens_entity {
            self.entities.push(KeyValues::new());
        }
        if let Some(entity) = self.entities.last_mut() {
            entity.push([key, value].map(|text| entity_text(text.to_bytes())).into());
            self.keys += 1;
        }
    }

    /// `None` unless the whole map was seen to load.
    pub(crate) fn take_entities(&mut self) -> Option<Vec<KeyValues>> {
        let whole = (1..MOST_KEYS).contains(&mem::take(&mut self.keys));
        Some(mem::take(&mut self.entities)).filter(|_| whole)
    }

    /// Message ids alone outlast a map.
    pub fn forget_map(&mut self) {
        *self = Inbox {
            messages: mem::replace(&mut self.messages, MessageReader::NEW),
            plugin_messages: mem::replace(&mut self.plugin_messages, MessageReader::NEW),
            ..Inbox::EMPTY
        };
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use racc_games::{Sound, SoundOrigin};

    use super::*;

    #[test]
    fn a_flood_of_sounds_leaves_room_for_messages_and_takes_no_memory() {
        let (mut inbox, mut events) = (Inbox::EMPTY, Vec::new());
        inbox.exchange(&mut events);
        let room = inbox.events.capacity();
        let sound = Event::Sound(Sound {
            origin: SoundOrigin::Entity,
            name: Text::new(),
            at: Vec3::ZERO,
            by: None,
            volume: 1.0,
            attenuation: 1.0,
            stops: false,
        });
        for event in [sound, Event::Intermission] {
            (0..5000).for_each(|_| inbox.push(event));
        }
        inbox.exchange(&mut events);
        assert_eq!(
            events
                .iter()
                .filter(|&&event| event == Event::Intermission)
                .count(),
            512
        );
        assert_eq!(
            (events.len(), events.capacity(), inbox.lost),
            (1024, room, 10_000 - 1024)
        );
    }

    #[test]
    fn text_is_cut_between_letters() {
        let long = std::ffi::CString::new(format!("a{}", "é".repeat(40))).unwrap();
        assert_eq!(short_text(&long).as_str(), format!("a{}", "é".repeat(23)));
        assert_eq!(short_text(c"caf\xe9s").as_str(), "caf");
    }
}
