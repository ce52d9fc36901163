//! Everyday questions about an entity's flags and its box.

use crate::prelude::*;

impl Ent {
    /// Whether any of these `FL_` bits is set.
    pub fn has_flag(self, flags: i32) -> bool {
        self.flags() & flags != 0
    }

    pub fn add_flag(self, flags: i32) {
        self.set_flags(self.flags() | flags);
    }

    pub fn clear_flag(self, flags: i32) {
        self.set_flags(self.flags() & !flags);
    }

    pub fn has_spawnflag(self, flags: i32) -> bool {
        self.spawnflags() & flags != 0
    }

    pub fn add_effect(self, effects: i32) {
        self.set_effects(self.effects() | effects);
    }

    pub fn clear_effect(self, effects: i32) {
        self.set_effects(self.effects() & !effects);
    }

    pub fn is_player(self) -> bool {
        (1..=engine::max_clients()).contains(&self.index()) && self.has_private_data()
    }

    pub fn is_alive(self) -> bool {
        self.deadflag() == DEAD_NO && self.health() > 0.0
    }

    pub fn is_brush(self) -> bool {
        self.solid() == SOLID_BSP || self.movetype() == MOVETYPE_PUSHSTEP
    }

    /// The middle of its box.
    pub fn centre(self) -> Vec3 {
        (self.absmin() + self.absmax()) * 0.5
    }

    pub fn eyes(self) -> Vec3 {
        self.origin() + self.view_ofs()
    }

    /// Whether no brush stands between its eyes and the other's.
    pub fn has_line_to(self, other: Self) -> bool {
        !GameTrace::line(self.eyes(), other.eyes(), Against::Brushes, Some(self)).is_stopped()
    }

    /// The point of its box that is nearest to `point`.
    pub fn nearest_point(self, point: Vec3) -> Vec3 {
        point.max(self.absmin()).min(self.absmax())
    }

    /// Links it into the world again, as is needed after a change of `solid`.
    pub fn relink(self) {
        self.set_origin(self.origin());
    }

    /// Works out the box in which the engine looks for it.
    pub(crate) fn update_box(self) {
        let (low, high) = self
            .class()
            .and_then(|class| class.touch_box())
            .unwrap_or_else(|| {
                let (mins, maxs) = (self.mins(), self.maxs());
                if self.solid() == SOLID_BSP && self.angles() != Vec3::ZERO {
                    let reach = mins.abs().max(maxs.abs()).max_element() + 1.0;
                    (Vec3::splat(-reach), Vec3::splat(reach))
                } else {
                    (mins - 1.0, maxs + 1.0)
                }
            });
        self.set_absmin(self.origin() + low);
        self.set_absmax(self.origin() + high);
    }
}
