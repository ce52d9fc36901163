//! The laws of merging, and the stored format.

use glam::Vec3;
use proptest::collection::vec;
use proptest::prelude::*;
use racc_atlas::{Atlas, Cell, Lives, Outcomes, PlayRecord, Point, Traffic, Visit};

use crate::support::kill;

/// From few values, so that atlases often hold different copies of one visit.
fn visit() -> impl Strategy<Value = Visit> {
    let record = (
        0..3_u32,
        vec(0..3_i16, 0..5),
        vec((0..4_i16, 0..3_u32), 0..4),
    )
        .prop_map(|(seconds, kills, ground)| {
            let footfall = |(x, tenths)| {
                (
                    Cell([x, 0, 0]),
                    Traffic {
                        tenths,
                        ..Traffic::default()
                    },
                )
            };
            PlayRecord {
                seconds,
                kills: kills
                    .into_iter()
                    .map(|x| kill(Vec3::ZERO, Vec3::X * f32::from(x)))
                    .collect(),
                ground: ground.into_iter().map(footfall).collect(),
                ..PlayRecord::default()
            }
        });
    (0..4_u64, 0..3_u64, 0..2_u64, record).prop_map(|(began, id, build, record)| Visit {
        began,
        id,
        build,
        record,
    })
}

fn any_atlas() -> impl Strategy<Value = Atlas> {
    vec(visit(), 0..6).prop_map(|visits| Atlas::new("map", visits))
}

fn merged<'a>(atlases: impl IntoIterator<Item = &'a Atlas>, bound: usize) -> Atlas {
    let mut all = Atlas::new("map", Vec::new());
    for atlas in atlases {
        all.merge_within(atlas.clone(), bound).unwrap();
    }
    all
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn neither_order_nor_grouping_matters(
        (atlases, shuffled) in vec(any_atlas(), 2..5).prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle())),
        cut in 0..3_usize,
        bound in 1..60_usize,
    ) {
        let halves = <[_; 2]>::from(shuffled.split_at(cut)).map(|half| merged(half, bound));
        prop_assert_eq!(merged(&halves, bound).to_bytes(), merged(&atlases, bound).to_bytes());
    }

    #[test]
    fn merging_twice_changes_nothing(a in any_atlas(), b in any_atlas(), bound in 1..60_usize) {
        let once = merged([&a, &b], bound);
        prop_assert_eq!(&merged([&once, &b, &a, &once], bound), &once);
        prop_assert_eq!(Atlas::from_bytes(&once.to_bytes()).unwrap(), once);
    }

    #[test]
    fn separate_visits_add_up_and_a_later_copy_replaces_an_earlier(a in visit(), b in visit(), more in visit()) {
        let (b, mut later) = (Visit { id: 9, ..b }, a.clone());
        later.record.add(&more.record);
        let atlases = [&later, &b, &a].map(|visit| Atlas::new("map", vec![visit.clone()]));
        let total = merged(&atlases, usize::MAX).total();
        let kills = [&a, &b, &more].map(|visit| visit.record.kills.len());
        prop_assert_eq!(total.kills.len(), kills.iter().sum::<usize>());
        prop_assert_eq!(total.seconds, a.record.seconds + b.record.seconds + more.record.seconds);
    }

    #[test]
    fn only_the_oldest_are_forgotten_and_the_size_is_bounded(atlases in vec(any_atlas(), 1..5), bound in 1..40_usize) {
        let (all, kept) = (merged(&atlases, usize::MAX), merged(&atlases, bound));
        prop_assert!(all.visits().starts_with(kept.visits()));
        let sizes: Vec<_> = kept.visits().iter().map(|visit| visit.record.entries() + 1).collect();
        prop_assert!(sizes.iter().rev().skip(1).sum::<usize>() < bound);
        prop_assert!(kept == all || sizes.iter().sum::<usize>() >= bound);
    }
}

#[test]
fn an_atlas_of_another_map_is_refused_by_name() {
    let mut ours = Atlas::new("Crossfire", vec![]);
    assert!(ours.merge(Atlas::new("CROSSFIRE", vec![])).is_ok());
    let refusal = ours.merge(Atlas::new("bounce", vec![])).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "is for the map \"bounce\", not \"crossfire\""
    );
}

const VERSION_2: &[u8] = include_bytes!("../samples/atlas-v2.atlas");
const VERSION_1: &[u8] = include_bytes!("../samples/atlas-v1.atlas");

#[test]
fn a_file_of_each_version_opens_whole() {
    let outcomes = |good, bad| Outcomes { good, bad };
    let record = PlayRecord {
        seconds: 600,
        ground: [(
            Cell([1, -2, 3]),
            Traffic {
                tenths: 40,
                stuck: 5,
                survival: outcomes(6, 7),
            },
        )]
        .into(),
        moves: [((Cell([1, -2, 3]), Cell([4, -2, 0])), outcomes(8, 9))].into(),
        kills: vec![kill(
            Vec3::new(10.0, -11.0, 12.0),
            Vec3::new(130.0, 14.0, -15.0),
        )],
        spawns: [(
            Point([16, 17, 18]),
            Lives {
                survival: outcomes(19, 20),
                ended: 21,
                seconds: 220,
            },
        )]
        .into(),
        pickups: [((Point([23, 24, 25]), racc_atlas::name("weapon_rpg")), 26)].into(),
    };
    let sample = Atlas::new(
        "sample",
        vec![Visit {
            began: 1_800_000_000,
            id: 27,
            build: 28,
            record,
        }],
    );
    for file in [VERSION_1, VERSION_2] {
        assert_eq!(Atlas::from_bytes(file).unwrap(), sample);
    }
    assert_eq!(sample.to_bytes(), VERSION_2);
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    for index in 0..VERSION_1.len() {
        let mut changed = VERSION_1.to_vec();
        changed[index] ^= 4;
        assert!(
            Atlas::from_bytes(&changed).is_err() && Atlas::from_bytes(&VERSION_1[..index]).is_err()
        );
    }
}
