//! Point entities that mark a place or decorate it, and do nothing else.

use crate::prelude::*;

export_classes! {
    info_player_deathmatch => Marker,
    info_player_start => Marker,
    info_target => Marker,
    info_landmark => Marker,
    env_sound => Marker,
    env_blood => Marker,
    env_shooter => Marker,
    game_text => Unseen,
    monstermaker => Marker,
    speaker => Marker,
    target_cdaudio => Marker,
    info_intermission => Viewpoint,
    info_null => Discarded,
    info_node => Discarded,
    info_node_air => Discarded,
    infodecal => Discarded,
    env_sprite => Ornament { solid: false },
    env_glow => Ornament { solid: false },
    cycler => Ornament { solid: true },
    // The plugin has no export of this name, so it shows that unlisted classes still spawn.
    racc_test_widget => Widget,
}

pub struct Marker;

impl GameClass for Marker {}

struct Unseen;

impl GameClass for Unseen {
    fn spawn(&self, me: Ent) {
        me.add_effect(EF_NODRAW);
    }
}

/// What only the map's compiler, monsters or clients have a use for.
struct Discarded;

impl GameClass for Discarded {
    fn spawn(&self, me: Ent) {
        me.remove();
    }
}

/// Where the dead look on from, facing its target.
pub struct Viewpoint;

impl GameClass for Viewpoint {
    fn spawn(&self, me: Ent) {
        me.add_effect(EF_NODRAW);
    }

    fn activate(&self, me: Ent) {
        if let Some(subject) = Ent::named(&me.target()).next() {
            me.set_v_angle(
                model_angles(subject.origin() - me.origin()) * Vec3::new(-1.0, 1.0, 1.0),
            );
        }
    }
}

/// A sprite or a model. A solid one stands in the way like a player.
struct Ornament {
    solid: bool,
}

impl GameClass for Ornament {
    fn spawn(&self, me: Ent) {
        let model = me.model();
        if model.is_empty() {
            return me.remove();
        }
        engine::precache_model(&model);
        me.set_model(&model);
        if self.solid {
            me.set_solid(SOLID_SLIDEBOX);
            me.set_size(Vec3::new(-16.0, -16.0, 0.0), Vec3::new(16.0, 16.0, 72.0));
        }
    }
}

/// Proves that the game made it: spawning sets its `health` to 42.
struct Widget;

impl GameClass for Widget {
    fn spawn(&self, me: Ent) {
        me.set_health(42.0);
    }
}
