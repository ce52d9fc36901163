//! Brushes that stay where they are: walls, false walls, ladders and conveyor belts.

use super::parts::*;

export_classes! {
    func_wall => Blueprint::of(wall),
    func_wall_toggle => Blueprint::of(vanishing_wall),
    func_monsterclip => Blueprint::of(monster_clip),
    func_illusionary => Blueprint::of(illusion),
    func_ladder => Blueprint::of(ladder),
    func_conveyor => Blueprint::of(conveyor),
}

const STARTS_OFF: i32 = 1;
const BELT_ONLY_SCROLLS: i32 = 1;
const BELT_NOT_SOLID: i32 = 2;

/// A signal switches between its two textures.
struct Wall;

fn wall(me: Ent, _: &EntityKeys) -> Wall {
    me.set_angles(Vec3::ZERO);
    me.embody(SOLID_BSP, MOVETYPE_PUSH);
    me.add_flag(FL_WORLDBRUSH);
    Wall
}

impl GameClass for Wall {
    fn used(&self, me: Ent, signal: Signal) {
        if signal.switch.flips(me.frame() != 0.0) {
            me.set_frame(1.0 - me.frame());
        }
    }
}

struct VanishingWall;

fn vanishing_wall(me: Ent, keys: &EntityKeys) -> VanishingWall {
    wall(me, keys);
    if me.has_spawnflag(STARTS_OFF) {
        VanishingWall.used(me, me.sends(UseType::Off, None));
    }
    VanishingWall
}

impl GameClass for VanishingWall {
    fn used(&self, me: Ent, signal: Signal) {
        let present = me.solid() != SOLID_NOT;
        if signal.switch.flips(present) {
            me.set_solid(if present { SOLID_NOT } else { SOLID_BSP });
            me.set_effects(me.effects() & !EF_NODRAW | if present { EF_NODRAW } else { 0 });
            me.relink();
        }
    }
}

fn monster_clip(me: Ent, keys: &EntityKeys) -> Inert {
    wall(me, keys);
    me.set_effects(EF_NODRAW);
    me.add_flag(FL_MONSTERCLIP);
    Inert
}

fn illusion(me: Ent, _: &EntityKeys) -> Inert {
    me.set_angles(Vec3::ZERO);
    me.embody(SOLID_NOT, MOVETYPE_NONE);
    Inert
}

fn ladder(me: Ent, _: &EntityKeys) -> Inert {
    me.set_skin(CONTENTS_LADDER);
    me.set_rendermode(kRenderTransTexture);
    me.set_renderamt(0.0);
    me.clear_effect(EF_NODRAW);
    me.embody(SOLID_NOT, MOVETYPE_PUSH);
    Inert
}

/// The engine carries whoever stands on it. A signal reverses it.
struct Conveyor;

fn conveyor(me: Ent, keys: &EntityKeys) -> Conveyor {
    me.take_direction();
    me.speed_or(100.0);
    wall(me, keys);
    if !me.has_spawnflag(BELT_ONLY_SCROLLS) {
        me.add_flag(FL_CONVEYOR);
    }
    if me.has_spawnflag(BELT_NOT_SOLID) {
        // Left linked as a solid, which is why points inside it have the contents 0.
        me.set_solid(SOLID_NOT);
        me.set_skin(0);
    }
    Conveyor
}

impl GameClass for Conveyor {
    fn used(&self, me: Ent, _: Signal) {
        me.set_speed(-me.speed());
    }
}
