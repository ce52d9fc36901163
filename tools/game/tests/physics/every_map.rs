//! The machinery of other people's maps, set off all at once.

use std::collections::BTreeSet;

use glam::Vec3;
use racc_harness::Mode;

use crate::room::TestRoom;

/// The harness faults on a sample that was not announced, a volume out of range, and the like.
#[test]
fn firing_every_name_on_every_map_moves_something_and_breaks_no_rule_of_the_engine() {
    let Some(data) = racc_harness::test_data() else {
        return;
    };
    let mut moved = 0;
    for map in crate::files(&data.join("maps"), "bsp") {
        // Xash loads the one map whose entities GoldSrc refuses.
        let setup = racc_libraries::setup(Mode::GameAlone).flavour(racc_harness::Flavour::Xash);
        let room = TestRoom(setup.map(&map).start().unwrap());
        room.hold(room.join_human("witness"), Default::default());
        let name = |ent| room.string(room.vars(ent).targetname);
        let names: BTreeSet<_> = room.entities().into_iter().map(name).collect();
        let doors = room.find("func_door");
        let places: Vec<_> = doors.iter().map(|&door| room.origin(door)).collect();
        names.iter().for_each(|name| room.fire(name));
        room.run(1.0);
        let now = doors.iter().map(|&door| room.origin(door));
        moved += now.zip(places).filter(|(now, then)| now != then).count();
        for ent in room.entities() {
            let vars = room.vars(ent);
            let motion = [vars.origin, vars.angles, vars.velocity, vars.avelocity];
            let is_sound = motion.into_iter().all(|it| Vec3::from(it).is_finite());
            assert!(is_sound, "{}: a {} is lost", map.display(), room.class(ent));
        }
    }
    assert!(moved > 0, "no door moved");
}
