//! The monsters that a map may have while `mp_allowmonsters` is on, as a player knows them.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Monster {
    /// Its class without `monster_`.
    pub name: &'static str,
    /// The damage by bullets that it takes to kill.
    pub health: f32,
    /// About what it deals in a second.
    pub damage_rate: f32,
    /// How far it strikes or shoots.
    pub reach: f32,
    /// It attacks a player who has not harmed it.
    pub is_hostile: bool,
}

const fn hostile(name: &'static str, health: f32, damage_rate: f32, reach: f32) -> Monster {
    Monster {
        name,
        health,
        damage_rate,
        reach,
        is_hostile: true,
    }
}

/// For those that bullets do not harm.
const PROOF: f32 = 100_000.0;

const KNOWN: [Monster; 20] = [
    hostile("babycrab", 3.0, 2.0, 256.0),
    hostile("headcrab", 10.0, 5.0, 256.0),
    hostile("houndeye", 20.0, 6.0, 384.0),
    hostile("zombie", 50.0, 12.0, 70.0),
    hostile("bullchicken", 40.0, 12.0, 780.0),
    hostile("alien_slave", 30.0, 10.0, 1024.0),
    hostile("alien_grunt", 150.0, 15.0, 1024.0),
    hostile("alien_controller", 60.0, 12.0, 1024.0),
    hostile("human_grunt", 70.0, 15.0, 2048.0),
    hostile("human_assassin", 40.0, 15.0, 2048.0),
    hostile("barnacle", 25.0, 10.0, 64.0),
    hostile("ichthyosaur", 200.0, 35.0, 128.0),
    hostile("sentry", 40.0, 20.0, 1200.0),
    hostile("miniturret", 40.0, 20.0, 1200.0),
    hostile("turret", 100.0, 40.0, 1200.0),
    hostile("bigmomma", 1500.0, 40.0, 800.0),
    hostile("gargantua", PROOF, 60.0, 330.0),
    hostile("tentacle", PROOF, 60.0, 512.0),
    hostile("apache", PROOF, 60.0, 2048.0),
    Monster {
        is_hostile: false,
        ..hostile("barney", 35.0, 8.0, 1024.0)
    },
];

impl Monster {
    /// Any other, such as a mod's, is left alone until it attacks.
    const UNKNOWN: Monster = Monster {
        is_hostile: false,
        ..hostile("monster", 80.0, 15.0, 512.0)
    };

    /// `None` for a class that is no monster, or is only a dead one's body.
    pub fn of(class: &str) -> Option<&'static Monster> {
        let name = class
            .strip_prefix("monster_")
            .filter(|name| !name.ends_with("_dead"))?;
        Some(
            KNOWN
                .iter()
                .find(|it| it.name == name)
                .unwrap_or(&Monster::UNKNOWN),
        )
    }
}
