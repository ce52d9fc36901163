//! What reaches us from the game and its players: messages, and orders in chat.

use racc_games::messages::{MessageField, MessageReader};
use racc_games::{Event, Inventory, Slot, Text};
use racc_mind::brain::HumanOrder;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

use crate::damage::{FLOATS, edited};
use crate::fuzz::fuzz;

/// The ids of the intermission and of temporary entities.
const ENGINES_OWN: [i32; 2] = [30, 23];
/// Among them are the kinds of temporary entity that we read, and the ends of each range.
#[rustfmt::skip]
const INTEGERS: [i32; 14] = [0, 1, 2, 3, 4, 30, 31, 32, 33, 115, 255, -1, i32::MIN, i32::MAX];
const ORDERS: [&str; 4] = [
    "Jörg, follow me!",
    "go to the Pump Hall, Jörg",
    "all: get the flag",
    "bots hold",
];

fn field(kind: u8, random: &mut Pcg32) -> MessageField {
    match kind {
        b'i' => MessageField::Int(*INTEGERS.choose(random).unwrap()),
        b'f' => MessageField::Float(*FLOATS.choose(random).unwrap()),
        _ => {
            let text = edited("weapon_shotgun", random);
            MessageField::Text(Text::from(&String::from_utf8_lossy(&text)).unwrap_or_default())
        }
    }
}

#[test]
fn a_message_of_any_shape_is_dropped_or_names_a_slot_that_exists() {
    /// Of the integers, floats and texts that the messages begin with.
    const SHAPES: [&str; 7] = [
        "iiiiiii",
        "iit",
        "itttt",
        "tiiiiiiii",
        "iiifff",
        "ifffiiii",
        "",
    ];
    fuzz(|random, tally| {
        let (mut reader, mut inventory) = (MessageReader::NEW, Inventory::default());
        let mut ids = Vec::from(ENGINES_OWN);
        for (id, name) in (64..).zip(MessageReader::names()) {
            reader.register(name, id);
            ids.push(id);
        }
        for _ in 0..20_000 {
            reader.begin(*ids.choose(random).unwrap(), Some(Slot(1)));
            let shape = SHAPES.choose(random).unwrap().bytes();
            for kind in shape.cycle().take(random.random_range(0..40)) {
                reader.write(|| field(kind, random));
            }
            let event = reader.end();
            tally.note(event.is_some());
            let slots = match event {
                Some(Event::Death { killer, victim }) => [killer, Some(victim)],
                Some(Event::Team { player, .. }) => [Some(player), None],
                Some(Event::Hud(slot, hud)) => {
                    inventory.set_owned(random.random());
                    inventory.read(&hud);
                    assert!(
                        inventory
                            .weapons()
                            .all(|it| (1..=30).contains(&it.listing.id))
                    );
                    [Some(slot), None]
                }
                _ => [None, None],
            };
            assert!(slots.iter().flatten().all(|it| (1..=32).contains(&it.0)));
        }
    });
}

#[test]
fn a_place_that_is_ordered_is_a_part_of_the_line() {
    fuzz(|random, tally| {
        for _ in 0..5000 {
            let [line, name] =
                [*ORDERS.choose(random).unwrap(), "Jörg"].map(|original| {
                    match random.random_bool(0.7) {
                        true => String::from_utf8_lossy(&edited(original, random)).into_owned(),
                        false => original.into(),
                    }
                });
            let order = HumanOrder::read(&line, &name);
            tally.note(order.is_some());
            if let Some(HumanOrder::Go(place)) = order {
                assert!(line.contains(place) && place.len() < line.len(), "{line:?}");
            }
        }
    });
}
