//! Adrenaline Gamer's names for the places on a map: `locs/MAP.loc`, which is `NAME#X#Y#Z#` over and over.

use glam::Vec3;
use racc_base::text::{decode, parse_point};

#[derive(Debug, Default)]
pub struct Locations(Vec<(String, Vec3)>);

impl Locations {
    /// The error follows the file's name.
    pub fn parse(file: &[u8]) -> Result<Locations, String> {
        let text = decode(file);
        let fields = Vec::from_iter(text.trim_end().split_terminator('#').map(str::trim));
        let place = |fields: &[&str]| match *fields {
            [name, x, y, z] => parse_point(x, y, z).map(|at| (name.to_owned(), at)),
            _ => Err("it needs X, Y and Z, each after a #".into()),
        };
        let places = fields.chunks(4).map(|fields| {
            let name = format!("{:.40}", fields[0]);
            place(fields).map_err(|cause| format!("at {name:?}, {cause:.120}"))
        });
        places.collect::<Result<_, _>>().map(Locations)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Vec3)> {
        self.0.iter().map(|(name, at)| (name.as_str(), *at))
    }

    /// The name that players' own messages would give a place, if one is near.
    pub fn name_at(&self, place: Vec3) -> Option<&str> {
        const FARTHEST: f32 = 700.0;
        let near = self.iter().map(|(name, at)| (at.distance(place), name));
        let (_, name) = (near.filter(|it| it.0 < FARTHEST)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_goes_by_the_nearest_name_however_the_file_was_saved() {
        for file in [
            "Yard#0#0#0#Pump Hall#500.5#0#0#",
            "\u{feff}Yard#0#0#0#\r\nPump Hall # 500,5#0#0\r\n",
        ] {
            let locations = Locations::parse(file.as_bytes()).unwrap();
            let names = [200.0, 300.0, 1300.0].map(|x| locations.name_at(Vec3::X * x));
            assert_eq!(names, [Some("Yard"), Some("Pump Hall"), None]);
        }
    }

    #[test]
    fn a_fault_is_told_with_its_place() {
        let fault = |file: &str| Locations::parse(file.as_bytes()).unwrap_err();
        assert!(fault("Yard#0#0#0#Hall#1#2#").contains("\"Hall\", it needs X, Y and Z"));
        assert!(fault("Yard#0#up#0#").contains("\"Yard\", Y cannot be \"up\""));
    }
}
