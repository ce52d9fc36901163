//! Declares sections of numbers, so that each can be used as a field and found by its name.

use std::fmt;

use crate::Tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Seconds,
    /// The game's units. A player is 72 tall, and runs 270 in a second.
    Distance,
    Radians,
    Health,
    HealthPerSecond,
    Count,
    /// A part of a whole.
    Share,
    /// It multiplies something.
    Factor,
    /// A goal's score. A fight at even odds has 1.
    Score,
    /// How much a pickup is wanted, from 0 to about 1.
    Worth,
    /// A strength over another, or over a stranger's.
    Odds,
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Unit::Seconds => "seconds",
            Unit::Distance => "units",
            Unit::Radians => "radians",
            Unit::Health => "health",
            Unit::HealthPerSecond => "health a second",
            Unit::Count => "count",
            Unit::Share => "share",
            Unit::Factor => "factor",
            Unit::Score => "score",
            Unit::Worth => "worth",
            Unit::Odds => "odds",
        })
    }
}

/// A number of a section, as it was declared.
pub(crate) struct Field {
    pub name: &'static str,
    pub about: &'static str,
    pub unit: Unit,
    pub range: [f64; 2],
}

pub(crate) trait Section {
    /// `place` is one of its fields', in the order of their declaration.
    fn get(&self, place: usize) -> f64;
    fn set(&mut self, place: usize, value: f64);
}

pub(crate) struct SectionEntry {
    pub name: &'static str,
    pub about: &'static str,
    pub fields: &'static [Field],
    pub of: fn(&Tuning) -> &dyn Section,
    pub of_mut: fn(&mut Tuning) -> &mut dyn Section,
}

/// One number of a [`Tuning`]. It is shown as `section.name`.
#[derive(Clone, Copy)]
pub struct TuningKey {
    pub(crate) section: &'static SectionEntry,
    place: usize,
}

impl TuningKey {
    /// In the order of the file.
    pub fn all() -> impl Iterator<Item = TuningKey> {
        crate::SECTIONS.iter().flat_map(|section| {
            (0..section.fields.len()).map(move |place| TuningKey { section, place })
        })
    }

    pub fn section(self) -> &'static str {
        self.section.name
    }

    pub fn name(self) -> &'static str {
        self.field().name
    }

    /// The least and the most that it may be.
    pub fn range(self) -> [f64; 2] {
        self.field().range
    }

    pub fn get(self, tuning: &Tuning) -> f64 {
        (self.section.of)(tuning).get(self.place)
    }

    /// A value out of range becomes the nearest that is in it.
    pub fn set(self, tuning: &mut Tuning, value: f64) {
        let [least, most] = self.range();
        (self.section.of_mut)(tuning).set(self.place, value.clamp(least, most));
    }

    pub(crate) fn field(self) -> &'static Field {
        &self.section.fields[self.place]
    }
}

impl fmt::Display for TuningKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&format!("{}.{}", self.section(), self.name()))
    }
}

macro_rules! section {
    (#[doc = $about:literal] $section:ident {
        $(#[doc = $doc:literal] $name:ident: $type:ty, $unit:ident, $least:literal..=$most:literal;)*
    }) => {
        #[doc = $about]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $section {
            $(#[doc = $doc] pub $name: $type,)*
        }

        impl $section {
            pub(crate) const ABOUT: &str = $about;
            pub(crate) const ZEROS: $section = $section { $($name: 0.0,)* };
            pub(crate) const FIELDS: &[$crate::key::Field] = &[$($crate::key::Field {
                name: stringify!($name),
                about: $doc,
                unit: $crate::Unit::$unit,
                range: [$least, $most],
            },)*];
        }

        impl $crate::key::Section for $section {
            fn get(&self, place: usize) -> f64 {
                [$(self.$name as f64,)*][place]
            }

            fn set(&mut self, place: usize, value: f64) {
                let setters: &[fn(&mut $section, f64)] = &[$(|it, value| it.$name = value as $type,)*];
                setters[place](self, value);
            }
        }
    };
}

macro_rules! sections {
    ($($name:ident: $section:ty,)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct Tuning {
            $(pub $name: $section,)*
        }

        impl Tuning {
            const ZEROS: Tuning = Tuning { $($name: <$section>::ZEROS,)* };
        }

        $(impl Default for $section {
            fn default() -> $section {
                Tuning::built_in().$name
            }
        })*

        static SECTIONS: &[key::SectionEntry] = &[$(key::SectionEntry {
            name: stringify!($name),
            about: <$section>::ABOUT,
            fields: <$section>::FIELDS,
            of: |tuning| &tuning.$name,
            of_mut: |tuning| &mut tuning.$name,
        },)*];
    };
}

pub(crate) use {section, sections};
