//! Reads `weapons.toml`: the built-in one, and then a modder's on top of it.

use glam::Vec2;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::facts::{AttackKind, ChargeUp, FireButton, FireMode, ModeSwitch, Steering, Weapon};
use super::table::WeaponEntry;
use crate::{Edition, WeaponTable};
use crate::{ItemKind, ItemName};

const BUILT_IN: &str = include_str!("../../../../examples/weapons.toml");
const VERSION: f32 = 1.0;

const EDITIONS: [(&str, Option<Edition>); 3] = [
    ("auto", None),
    ("classic", Some(Edition::Classic)),
    ("anniversary", Some(Edition::Anniversary)),
];
const KINDS: [(&str, AttackKind); 7] = [
    ("melee", AttackKind::Melee),
    ("bullet", AttackKind::Bullet),
    ("missile", AttackKind::Missile),
    ("grenade", AttackKind::Grenade),
    ("satchel", AttackKind::Satchel),
    ("mine", AttackKind::Mine),
    ("creature", AttackKind::Creature),
];
const SWITCHES: [(&str, Option<ModeSwitch>); 3] = [
    ("none", None),
    ("zoom", Some(ModeSwitch::Zoom)),
    ("laser", Some(ModeSwitch::Laser)),
];
const STEERINGS: [(&str, Steering); 3] = [
    ("straight", Steering::Straight),
    ("guided", Steering::Guided),
    ("homing", Steering::Homing),
];
const BUTTONS: [(&str, FireButton); 2] = [
    ("primary", FireButton::Primary),
    ("secondary", FireButton::Secondary),
];

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct WeaponTableError {
    pub line: usize,
    pub cause: String,
}

type Outcome<T = ()> = Result<T, WeaponTableError>;

/// The classes of the built-in weapons, without `weapon_`.
pub fn built_in_names() -> impl Iterator<Item = &'static str> + Clone {
    (BUILT_IN.lines()).filter_map(|line| line.strip_prefix("[weapon_")?.strip_suffix(']'))
}

impl WeaponTable {
    pub fn built_in(edition: Edition) -> WeaponTable {
        let mut weapon_table = WeaponTable::default();
        parse(BUILT_IN)
            .and_then(|table| weapon_table.amend(BUILT_IN, &table, edition))
            .expect("the built-in weapons are valid");
        weapon_table
    }

    /// With the server's own changes, each a line of a file. One that is out of range is left out.
    pub fn changed(self, changes: &[String]) -> WeaponTable {
        changes.iter().fold(self, |weapon_table, line| {
            let (file, mut changed) = (format!("version = 1\n{line}"), weapon_table.clone());
            let outcome = parse(&file).and_then(|it| changed.amend(&file, &it, Edition::Classic));
            outcome.map_or(weapon_table, |()| changed)
        })
    }

    /// The built-in facts with the server's `changes`, and then those of a file. The file may
    /// overrule the edition that was `seen`.
    pub fn with_file(file: &str, seen: Edition, changes: &[String]) -> Outcome<WeaponTable> {
        let table = parse(file)?;
        let forced = fields(file, &table).find(|field| field.key == "edition");
        let forced = forced.map(|field| field.choice(&EDITIONS)).transpose()?;
        let read = |edition| {
            let mut weapon_table = WeaponTable::built_in(edition).changed(changes);
            weapon_table
                .amend(file, &table, edition)
                .map(|()| weapon_table)
        };
        // A fault is reported even if it is in the part for the other edition.
        let (classic, anniversary) = (read(Edition::Classic)?, read(Edition::Anniversary)?);
        Ok(match forced.flatten().unwrap_or(seen) {
            Edition::Classic => classic,
            Edition::Anniversary => anniversary,
        })
    }

    fn amend(&mut self, file: &str, table: &DeTable, edition: Edition) -> Outcome {
        let mut special = None;
        for field in fields(file, table) {
            match EDITIONS[1..].iter().find(|it| it.0 == field.key) {
                Some(named) if named.1 == Some(edition) => special = Some(field),
                None if !matches!(field.key, "version" | "edition") => self.amend_weapon(field)?,
                _ => {}
            }
        }
        special.map_or(Ok(()), |part| {
            part.fields()?.try_for_each(|it| self.amend_weapon(it))
        })
    }

    fn amend_weapon(&mut self, weapon: Field) -> Outcome {
        let Some(ItemKind::Weapon(name)) = ItemKind::of(weapon.key) else {
            return Err(weapon.fault("must be a class: `weapon_` and up to 24 more characters"));
        };
        let known = self.entries.iter().position(|entry| entry.name == name);
        let index = known.unwrap_or_else(|| {
            self.entries.push(WeaponEntry {
                name,
                model: name,
                ammo: Default::default(),
                facts: Weapon::default(),
            });
            self.entries.len() - 1
        });
        let entry = &mut self.entries[index];
        let facts = &mut entry.facts;
        for field in weapon.fields()? {
            match field.key {
                "model" => entry.model = field.name()?,
                "ammo" => entry.ammo[0] = field.boxes()?,
                "second_ammo" => entry.ammo[1] = field.boxes()?,
                "power" => facts.power = field.number(0.0, 1.0)?,
                "clip" => facts.clip = field.number(0.0, 255.0)? as u8,
                "reload_seconds" => facts.reload_seconds = field.number(0.0, 60.0)?,
                "reloads_singly" => facts.reloads_singly = field.flag()?,
                "regrow_seconds" => facts.regrow_seconds = Some(field.number(0.01, 60.0)?),
                "under_water" => facts.under_water = field.flag()?,
                "primary" => facts.modes[0] = read_mode(field, facts.modes[0])?,
                "secondary" => facts.modes[1] = read_mode(field, facts.modes[1])?,
                _ => return Err(field.fault("is not one of a weapon's keys")),
            }
        }
        if known.is_none() && facts.modes == [None; 2] && weapon.value.get("primary").is_none() {
            return Err(weapon.fault("is new, and so needs a `primary`"));
        }
        Ok(())
    }
}

/// `false` takes a mode away, and another `kind` starts it afresh.
fn read_mode(table: Field, old: Option<FireMode>) -> Outcome<Option<FireMode>> {
    const FAR: f32 = 100_000.0;
    if table.value.as_bool() == Some(false) {
        return Ok(None);
    }
    let kind = table.fields()?.find(|field| field.key == "kind");
    let mut mode = match (kind.map(|field| field.choice(&KINDS)).transpose()?, old) {
        (Some(kind), old) => old
            .filter(|it| it.kind == kind)
            .unwrap_or(FireMode::new(kind)),
        (None, Some(old)) => old,
        (None, None) => return Err(table.fault("is new, and so needs a `kind`")),
    };
    for field in table.fields()? {
        match field.key {
            "kind" => {}
            "switch" if table.key == "primary" => {
                return Err(field.fault("belongs to the `secondary`"));
            }
            "switch" => mode.switch = field.choice(&SWITCHES)?,
            "damage" => mode.damage = field.number(0.0, FAR)?,
            "pellets" => mode.pellets = field.number(1.0, 100.0)?,
            "seconds" => mode.seconds = field.number(0.01, 60.0)?,
            "rounds" => mode.rounds = field.number(0.0, 255.0)?,
            "spread" if field.value.is_array() => mode.spread = field.numbers(0.0, 1.0)?.into(),
            "spread" => mode.spread = Vec2::splat(field.number(0.0, 1.0)?),
            "reach" => mode.reach = field.number(16.0, FAR)?,
            "range" => mode.range = Some(field.number(16.0, FAR)?),
            "speed" => mode.speed = field.number(50.0, FAR)?,
            "speed_under_water" => mode.speed_under_water = Some(field.number(50.0, FAR)?),
            "speed_per_degree" => mode.speed_per_degree = field.number(0.0, 100.0)?,
            "gravity" => mode.gravity = field.number(0.0, 10.0)?,
            "carry" => mode.carry = field.number(0.0, 1.0)?,
            "delay" => mode.delay = field.number(0.0, 10.0)?,
            "steering" => mode.steering = field.choice(&STEERINGS)?,
            "blast" => mode.blast = field.number(0.0, FAR)?,
            "radius" => mode.radius = Some(field.number(0.0, FAR)?),
            "charge_seconds" => mode.charge = Some(field.charge()?),
            "kick" => mode.kick = field.number(0.0, FAR)?,
            "bounces" => mode.bounces = field.flag()?,
            "fuse_seconds" => mode.fuse_seconds = field.number(1.0, 60.0)?,
            "detonator" => mode.detonator = field.choice(&BUTTONS)?,
            _ => return Err(field.fault("is not one of a fire mode's keys")),
        }
    }
    // A server may make a weapon harmless, but a new one that is has surely been mistyped.
    if old.is_none_or(|old| old.kind != mode.kind) && mode.damage + mode.blast == 0.0 {
        return Err(table.fault("needs a `damage` or a `blast`"));
    }
    Ok(Some(mode))
}

fn parse(file: &str) -> Outcome<DeTable<'_>> {
    let table = DeTable::parse(file)
        .map(Spanned::into_inner)
        .map_err(|error| WeaponTableError {
            line: line_of(file, error.span().map_or(0, |span| span.start)),
            cause: error.message().into(),
        })?;
    let version = fields(file, &table).find(|field| field.key == "version");
    if version.is_none_or(|field| field.number(VERSION, VERSION).is_err()) {
        return Err(WeaponTableError {
            line: version.map_or(1, |field| line_of(file, field.at)),
            cause: format!("the file must begin with `version = {VERSION}`"),
        });
    }
    Ok(table)
}

fn line_of(file: &str, offset: usize) -> usize {
    let before = file.bytes().take(offset);
    1 + before.filter(|&byte| byte == b'\n').count()
}

/// A key and its value, with where they are.
#[derive(Clone, Copy)]
struct Field<'a> {
    file: &'a str,
    at: usize,
    key: &'a str,
    value: &'a DeValue<'a>,
}

fn fields<'a>(file: &'a str, table: &'a DeTable<'a>) -> impl Iterator<Item = Field<'a>> {
    table.iter().map(move |(key, value)| Field {
        file,
        at: key.span().start,
        key: key.get_ref(),
        value: value.get_ref(),
    })
}

impl<'a> Field<'a> {
    fn fault(self, cause: &str) -> WeaponTableError {
        WeaponTableError {
            line: line_of(self.file, self.at),
            cause: format!("`{}` {cause}", self.key.escape_debug()),
        }
    }

    fn fields(self) -> Outcome<impl Iterator<Item = Field<'a>>> {
        let table = self.value.as_table();
        let table = table.ok_or_else(|| self.fault("must be a table"))?;
        Ok(fields(self.file, table))
    }

    fn items(self) -> Option<impl Iterator<Item = Field<'a>>> {
        let values = self.value.as_array()?.iter().map(Spanned::get_ref);
        Some(values.map(move |value| Field { value, ..self }))
    }

    fn flag(self) -> Outcome<bool> {
        let flag = self.value.as_bool();
        flag.ok_or_else(|| self.fault("must be true or false"))
    }

    fn number(self, least: f32, most: f32) -> Outcome<f32> {
        let given = match self.value {
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
                .ok()
                .map(|whole| whole as f32),
            DeValue::Float(number) => number.as_str().parse().ok(),
            _ => None,
        };
        given
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| self.fault(&format!("must be a number from {least} to {most}")))
    }

    fn numbers<const N: usize>(self, least: f32, most: f32) -> Outcome<[f32; N]> {
        let items = self.items().into_iter().flatten();
        let numbers: Outcome<Vec<f32>> = items.map(|item| item.number(least, most)).collect();
        numbers?
            .try_into()
            .map_err(|_| self.fault(&format!("must be a list of {N} numbers")))
    }

    fn charge(self) -> Outcome<ChargeUp> {
        let [least, full, limit] = self.numbers(0.05, 600.0)?;
        if least > full || full > limit {
            return Err(self.fault("must rise: the least, the full and the longest charge"));
        }
        Ok(ChargeUp { least, full, limit })
    }

    fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Outcome<T> {
        let word = self.value.as_str();
        let chosen = choices.iter().find(|choice| Some(choice.0) == word);
        chosen.map(|choice| choice.1).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.fault(&format!("must be one of \"{}\"", words.join("\", \"")))
        })
    }

    fn name(self) -> Outcome<ItemName> {
        let name = self.value.as_str().and_then(|name| name.parse().ok());
        name.ok_or_else(|| self.fault("must be a name of up to 24 characters, in quotes"))
    }

    fn boxes(self) -> Outcome<Vec<ItemName>> {
        let name = |item: Field| match ItemKind::of(item.value.as_str()?)? {
            ItemKind::Ammo(name) => Some(name),
            _ => None,
        };
        self.items()
            .and_then(|items| items.map(name).collect())
            .ok_or_else(|| self.fault("must be a list of classes, such as [\"ammo_357\"]"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(weapon_table: &WeaponTable, name: &str) -> FireMode {
        weapon_table.facts(name).unwrap().modes[0].unwrap()
    }

    #[test]
    fn the_editions_differ_as_the_games_do() {
        let [old, new] = [Edition::Classic, Edition::Anniversary].map(WeaponTable::built_in);
        assert_eq!(first(&old, "satchel").detonator, FireButton::Primary);
        assert_eq!(first(&new, "satchel").detonator, FireButton::Secondary);
        assert_eq!(first(&old, "handgrenade").speed, 500.0);
        assert_eq!(first(&old, "handgrenade").blast, 100.0);
        assert_eq!(first(&new, "357").damage, 50.0);
    }

    #[test]
    fn a_file_of_version_1_adds_and_changes_only_what_it_names() {
        let file = include_str!("../../../../tests/samples/weapons-v1.toml");
        let mut read = WeaponTable::with_file(file, Edition::Anniversary, &[]).unwrap();
        let added = read.entries.pop().unwrap();
        assert_eq!((added.name.as_str(), added.facts.clip), ("nailgun", 30));
        assert_eq!(added.facts.modes[0].unwrap().speed, 1500.0);
        assert_eq!(added.ammo[0][0].as_str(), "nails");

        let mut expected = WeaponTable::built_in(Edition::Classic);
        for entry in &mut expected.entries {
            match entry.name.as_str() {
                "9mmAR" => entry.facts.modes[1] = None,
                "357" => entry.facts.modes[0].as_mut().unwrap().damage = 75.0,
                _ => {}
            }
        }
        assert_eq!(read, expected);
    }

    #[test]
    fn a_bad_file_is_refused_with_its_line_and_cause() {
        let refusal = |file: &str| {
            let read = WeaponTable::with_file(file, Edition::Anniversary, &[]);
            read.unwrap_err().to_string()
        };
        assert!(refusal("").starts_with("line 1: the file must begin"));
        assert!(refusal("\nversion = 2").starts_with("line 2: the file must begin"));
        for (line, fault) in [
            ("[weapon_357", "`]`"),
            ("edition = 1998", "\"auto\", \"classic\""),
            ("gun.power = 1", "`gun` must be a class"),
            ("weapon_357 = 3", "must be a table"),
            ("weapon_357.power = nan", "from 0 to 1"),
            ("weapon_357.colour = 1", "`colour` is not one of"),
            ("weapon_357.ammo = [\"357\"]", "list of classes"),
            ("weapon_357.primary.spread = [0.1]", "list of 2"),
            ("weapon_357.primary.switch = \"zoom\"", "`secondary`"),
            ("weapon_357.primary.charge_seconds = [3, 2, 1]", "rise"),
            ("weapon_new.power = 1", "needs a `primary`"),
            ("weapon_new.primary.damage = 1", "needs a `kind`"),
            ("weapon_new.primary.kind = \"bullet\"", "needs a `damage`"),
            ("classic.weapon_357.clip = -1", "from 0 to 255"),
        ] {
            let error = refusal(&format!("version = 1\r\n\r\n{line}"));
            assert!(
                error.starts_with("line 3: ") && error.contains(fault),
                "{error}"
            );
        }
    }
}
