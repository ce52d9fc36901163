//! Crates, panes and grates that break, and what they leave behind.

use super::explosion;
use super::parts::*;
use crate::border::message::{self, MessageArg, To};

export_classes! {
    func_breakable => Blueprint::of(Breakable::new),
}

const TRIGGER_ONLY: i32 = 1;
const BREAKS_ON_IMPACT: i32 = 2;
const BREAKS_UNDERFOOT: i32 = 4;
const ONE_CROWBAR_BLOW: i32 = 256;

const TE_BREAKMODEL: i32 = 108;
const UNBREAKABLE_GLASS: usize = 7;

struct Stuff {
    /// `models/<name>gibs.mdl`
    shards: &'static str,
    /// What clients make the shards sound like.
    shard_sound: i32,
    /// Samples in `debris/`.
    dents: &'static [&'static str],
    crashes: &'static [&'static str],
}

const GLASS: Stuff = Stuff {
    shards: "glass",
    shard_sound: 1,
    dents: &["glass1", "glass2", "glass3"],
    crashes: &["bustglass1", "bustglass2"],
};
const METAL: Stuff = Stuff {
    shards: "metalplate",
    shard_sound: 2,
    dents: &["metal1", "metal3"],
    crashes: &["bustmetal1", "bustmetal2"],
};
const CINDER: Stuff = Stuff {
    shards: "cinder",
    shard_sound: 64,
    dents: &["concrete1", "concrete2", "concrete3"],
    crashes: &["bustconcrete1", "bustconcrete2"],
};

/// By the map's `material`.
static STUFFS: [Stuff; 9] = [
    GLASS,
    Stuff {
        shards: "wood",
        shard_sound: 8,
        dents: &["wood1", "wood2", "wood3"],
        crashes: &["bustcrate1", "bustcrate2"],
    },
    METAL,
    Stuff {
        shards: "flesh",
        shard_sound: 4,
        dents: &["flesh1", "flesh2", "flesh3", "flesh5", "flesh6", "flesh7"],
        crashes: &["bustflesh1", "bustflesh2"],
    },
    CINDER,
    Stuff {
        shards: "ceiling",
        shard_sound: 0,
        dents: &[],
        crashes: &["bustceiling"],
    },
    Stuff {
        shards: "computer",
        dents: &["glass1", "glass2", "glass3", "metal1", "metal3"],
        ..METAL
    },
    GLASS,
    Stuff {
        shards: "rock",
        ..CINDER
    },
];

/// By the map's `spawnobject`, from 1.
const LOOT: &str = "item_battery item_healthkit weapon_9mmhandgun ammo_9mmclip weapon_9mmAR \
    ammo_9mmAR ammo_ARgrenades weapon_shotgun ammo_buckshot weapon_crossbow ammo_crossbow \
    weapon_357 ammo_357 weapon_rpg ammo_rpgclip ammo_gaussclip weapon_handgrenade \
    weapon_tripmine weapon_satchel weapon_snark weapon_hornetgun";

pub struct Breakable {
    stuff: &'static Stuff,
    unbreakable: bool,
    shard_model: i32,
    loot: Option<&'static str>,
    /// The strength of its explosion, if it has one.
    charge: i32,
    /// Someone has stood on it, and its next think breaks it.
    cracking: Cell<bool>,
}

fn sample(name: &str) -> String {
    format!("debris/{name}.wav")
}

fn play_one_of(me: Ent, names: &[&str], volume: f32) {
    if !names.is_empty() {
        let name = sample(pick(names));
        let sound = EmittedSound::new(&name)
            .volume(volume)
            .pitch(random_int(95, 124));
        sound.play(me, CHAN_VOICE);
    }
}

impl Breakable {
    pub fn new(me: Ent, keys: &EntityKeys) -> Self {
        let material = usize::try_from(keys.integer("material")).ok();
        let material = material.filter(|&it| it < STUFFS.len()).unwrap_or(1);
        let stuff = &STUFFS[material];
        for name in stuff.dents.iter().chain(stuff.crashes) {
            engine::precache_sound(&sample(name));
        }

        let shard_model = engine::precache_model(&match keys.text("gibmodel") {
            "" => format!("models/{}gibs.mdl", stuff.shards),
            own => own.into(),
        });

        me.set_takedamage((!me.has_spawnflag(TRIGGER_ONLY)).into());
        me.set_angles(me.angles().with_y(0.0));
        me.embody(SOLID_BSP, MOVETYPE_PUSH);
        let unbreakable = material == UNBREAKABLE_GLASS;
        if unbreakable && me.rendermode() != kRenderNormal {
            me.add_flag(FL_WORLDBRUSH);
        }
        let loot = usize::try_from(keys.integer("spawnobject") - 1).ok();
        Self {
            stuff,
            unbreakable,
            shard_model,
            loot: loot.and_then(|index| LOOT.split(' ').nth(index)),
            charge: keys.integer("explodemagnitude"),
            cracking: Cell::new(false),
        }
    }

    fn shatter(&self, me: Ent) {
        if self.unbreakable || me.solid() == SOLID_NOT {
            return;
        }
        // Out of reach before anything is fired, since its own blast or target may come back to it.
        me.set_solid(SOLID_NOT);
        me.set_takedamage(DAMAGE_NO);
        me.set_targetname("");
        me.remove_in(0.1);

        let volume = random(0.85, 1.0) + me.health().abs() / 100.0;
        play_one_of(me, self.stuff.crashes, volume.min(1.0));
        let middle = me.origin() + me.mins().midpoint(me.maxs());
        let shards = [
            MessageArg::Byte(TE_BREAKMODEL),
            MessageArg::Point(middle),
            MessageArg::Point(me.size()),
            MessageArg::Point(Vec3::ZERO),
            MessageArg::Byte(10),
            MessageArg::Short(self.shard_model),
            MessageArg::Byte(0),
            MessageArg::Byte(25),
            MessageArg::Byte(self.stuff.shard_sound),
        ];
        message::send(To::InSight(middle), SVC_TEMPENTITY, &shards);

        drop_what_rests_on(me);
        me.fire_targets(None, UseType::Toggle);
        if let Some(loot) = self.loot.and_then(Ent::create_named) {
            loot.set_origin_unlinked(me.absmin() + me.size() * 0.5);
            loot.set_owner(Some(me));
            loot.spawn();
        }
        if self.charge > 0 {
            explosion::set_off(me.centre(), self.charge, me);
        }
    }
}

fn drop_what_rests_on(me: Ent) {
    let low = me.absmin().with_z(me.absmax().z);
    let high = me.absmax() + Vec3::Z * 8.0;
    for ent in Ent::all().filter(|ent| ent.overlaps(low, high)) {
        ent.clear_flag(FL_ONGROUND);
        ent.set_groundentity(None);
    }
}

impl GameClass for Breakable {
    fn hurt(&self, me: Ent, damage: Damage) {
        if self.unbreakable {
            return;
        }
        let clubbed = damage.kind & kind::CLUB != 0;
        let loss = if clubbed && me.has_spawnflag(ONE_CROWBAR_BLOW) && damage.inflictor.is_player()
        {
            me.health()
        } else if clubbed {
            damage.amount * 2.0
        } else if damage.kind & kind::POISON != 0 {
            damage.amount * 0.1
        } else {
            damage.amount
        };
        me.set_health(me.health() - loss);
        if me.health() <= 0.0 {
            self.shatter(me);
        } else {
            play_one_of(me, self.stuff.dents, random(0.75, 1.0));
        }
    }

    fn used(&self, me: Ent, _: Signal) {
        self.shatter(me);
    }

    fn think(&self, me: Ent) {
        self.shatter(me);
    }

    fn touch(&self, me: Ent, other: Ent) {
        if !other.is_player() || self.unbreakable || !me.can_be_hurt() || self.cracking.get() {
            return;
        }
        let impact = other.velocity().length() * 0.01;
        if me.has_spawnflag(BREAKS_ON_IMPACT) && impact >= me.health() {
            other.crush(me, impact);
            other.hurt(Damage::by(me, impact / 4.0, kind::SLASH));
        } else if me.has_spawnflag(BREAKS_UNDERFOOT) && other.absmin().z >= me.maxs().z - 2.0 {
            self.cracking.set(true);
            play_one_of(me, self.stuff.dents, random(0.75, 1.0));
            let delay = me.wiring().delay;
            me.think_in(if delay == 0.0 { 0.1 } else { delay });
        }
    }
}
