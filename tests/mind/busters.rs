//! Busters. The built-in game has none of its rules, so the Buster is staged by the glow that marks him.

use glam::Vec3;
use racc_ffi::{FL_GODMODE, IN_ATTACK, IN_ATTACK2, kRenderFxGlowShell};
use racc_libraries::scene;
use racc_mind::brain::Goal;

use super::Play;

fn busters() -> Play {
    let play = Play::new(racc_libraries::scene("ring").cvar("sv_busters", 1), "");
    play.arm("weapon_9mmAR")
}

impl Play {
    fn show_buster(&self) {
        self.show_enemy(self.scene.marker("start") + Vec3::X * 300.0);
        self.scene
            .edit(self.enemy, |vars| vars.renderfx = kRenderFxGlowShell);
    }

    fn shoots_within(&self, seconds: f64) -> bool {
        (self.scene).run_until(seconds, || {
            self.scene.vars(self.ada).button & (IN_ATTACK | IN_ATTACK2) != 0
        })
    }
}

#[scene]
fn only_the_buster_is_shot_at_and_he_shoots_at_all() {
    let play = busters();
    play.show_enemy(play.scene.marker("start") + Vec3::X * 300.0);
    assert!(!play.shoots_within(3.0));
    play.show_buster();
    assert!(play.shoots_within(3.0));

    let play = busters();
    play.show_enemy(play.scene.marker("start") + Vec3::X * 300.0);
    play.scene
        .edit(play.ada, |vars| vars.renderfx = kRenderFxGlowShell);
    assert!(play.shoots_within(3.0));
}

#[scene]
fn it_goes_for_the_gun_where_the_buster_has_fallen() {
    let play = busters();
    play.show_buster();
    play.scene.run(1.5);
    let fell_at = play.scene.origin(play.enemy);
    play.scene
        .edit(play.enemy, |vars| vars.flags &= !FL_GODMODE);
    play.scene.kill(play.enemy);
    play.release();
    assert!(play.comes_to(Goal::FetchGun, 1.0));
    assert!(
        play.scene
            .run_until(3.0, || play.scene.origin(play.ada).distance(fell_at) < 64.0)
    );
}
