//! What a bot spends its time on: a route search, a look, and a whole think. On crossfire, or without
//! the test data on our arena.

use std::hint::black_box;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use glam::Vec3;
use racc_base::geometry::View;
use racc_bot::senses::{
    Body, EntityClass, HandState, Hit, Life, Senses, Surroundings, Trace, TraceFilter, World,
    WorldEntity,
};
use racc_games::{Physics, Slot, Text};
use racc_harness::{LoggedCall, Mode, Server, our_map, test_data};
use racc_map::{Hull, Map, Surfaces};
use racc_mind::percepts::{Attention, Outfit};
use racc_mind::profile::{Skill, SkillLevels};
use racc_nav::build;
use racc_nav::geography::Geography;
use racc_nav::mesh::Mesh;
use racc_nav::routes::Planner;

fn map_file() -> PathBuf {
    test_data().map_or(our_map("racc_arena"), |data| {
        data.join("maps/crossfire.bsp")
    })
}

fn survey() -> (Map, Mesh) {
    let (map, cancel) = (
        Map::read(&map_file()).expect("the map can be read"),
        AtomicBool::new(false),
    );
    let mut mesh = build(&map, Physics::STOCK, &cancel).expect("the map has a mesh");
    mesh.geography = Geography::build(&map, &mesh, &cancel);
    (map, mesh)
}

/// From each spawn point to each pickup that it has a way to, in turn.
fn search(criterion: &mut Criterion) {
    let (_, mesh) = survey();
    let mut planner = Planner::new(&mesh);
    let starts = mesh.spawns.iter().filter_map(|spawn| spawn.spot);
    let trips: Vec<_> = starts
        .flat_map(|from| mesh.pickups.iter().map(move |pickup| (from, pickup.at)))
        .filter(|&(from, to)| planner.plan(from, to).is_some())
        .collect();
    let mut trips = trips.iter().cycle();
    criterion.bench_function("search", |bencher| {
        bencher.iter(|| {
            let &(from, to) = trips.next().expect("some pickup can be reached");
            planner.plan(from, to)
        })
    });
}

/// The map's walls and pickups, with a player standing at each of eight spawn points.
struct Tableau {
    map: Map,
    players: Vec<Body>,
    things: Vec<WorldEntity>,
}

impl Tableau {
    fn new() -> Tableau {
        let (map, mesh) = survey();
        let players = (1..=8).zip(&mesh.spawns).map(|(slot, spawn)| Body {
            slot: Slot(slot),
            ours: true,
            human: false,
            life: Life::Alive,
            visible: true,
            glows: false,
            has_aura: false,
            origin: spawn.origin,
            eyes: spawn.origin + Vec3::Z * 28.0,
            velocity: Vec3::ZERO,
            view: Vec3::ZERO,
            punch: Vec3::ZERO,
            forced_view: None,
            on_ground: true,
            standing_on: None,
            ducked: false,
            on_ladder: false,
            frozen: false,
            water_level: 0,
            gravity: 1.0,
            health: 100.0,
            armour: 0.0,
            weapons: 0,
        });
        let things = mesh.pickups.iter().map(|pickup| WorldEntity {
            class: EntityClass::Pickup(pickup.item_kind),
            origin: pickup.at,
            angles: Vec3::ZERO,
            velocity: Vec3::ZERO,
            min: pickup.at,
            max: pickup.at,
            frame: 0.0,
            veils: false,
            is_dead: false,
            is_cut_out: false,
        });
        Tableau {
            players: players.collect(),
            things: things.collect(),
            map,
        }
    }
}

impl World for Tableau {
    fn trace(&self, from: Vec3, to: Vec3, _: TraceFilter, _: Slot) -> Trace {
        let world = self.map.models[0].root(Hull::Point);
        let impact = self.map.hulls.trace(world, from, to);
        let fraction = impact.map_or(1.0, |impact| impact.fraction);
        Trace {
            fraction,
            end: from.lerp(to, fraction),
            normal: impact.map_or(Vec3::ZERO, |impact| impact.normal),
            hit: impact.map_or(Hit::Nothing, |_| Hit::World),
            glazed: false,
        }
    }

    fn players(&self) -> &[Body] {
        &self.players
    }

    fn things(&self) -> &[WorldEntity] {
        &self.things
    }

    fn outfit(&self, _: Slot) -> Outfit {
        Outfit::default()
    }

    fn has_physics_key(&self, _: Slot, _: &std::ffi::CStr) -> bool {
        false
    }

    fn name(&self, _: Slot) -> Text {
        Text::default()
    }

    fn load(&self, _: &str) -> Option<Vec<u8>> {
        None
    }
}

/// Each player looks in turn, and all turn slowly round.
fn sight(criterion: &mut Criterion) {
    let (world, skill_limits) = (
        Tableau::new(),
        SkillLevels::default().skill_limits(Skill::Expert),
    );
    let mut surroundings = Surroundings::default();
    let file = std::fs::read(map_file()).expect("the map can be read");
    surroundings.surfaces = Surfaces::parse(&file).ok().map(Into::into);
    surroundings.update(&world, 1.0);
    let senses = |body: &Body| Senses::new(body.slot, skill_limits);
    let mut senses: Vec<Senses> = world.players.iter().map(senses).collect();
    let (attention, mut turn) = (Attention::default(), 0);
    criterion.bench_function("look", |bencher| {
        bencher.iter(|| {
            turn += 1;
            let (round, index) = (turn / senses.len(), turn % senses.len());
            let view = View {
                pitch: 0.0,
                yaw: (round * 7 % 360) as f32,
            };
            let (hands, own) = (HandState { view, charge: 0.0 }, &world.players[index]);
            let now = 0.1 * round as f64;
            black_box(senses[index].sense(
                &world,
                own,
                hands,
                &attention,
                (&surroundings, &racc_mind::brain::Mode::DEATHMATCH),
                now,
            ));
        })
    });
}

/// The time that the plugin says that its own code has taken.
fn own_time(server: &Server) -> Duration {
    let status = server.command("racc status");
    let (_, rest) = status.split_once("has taken ").expect("frames are timed");
    let millis = rest.split(' ').next().and_then(|it| it.parse::<f64>().ok());
    Duration::from_secs_f64(millis.expect("a number follows") / 1e3)
}

/// All of the plugin's work in a match on the fake engine, for each command that a bot sends.
fn think(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("think");
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    for bots in [8, 31] {
        let server = racc_libraries::setup(Mode::Proxy)
            .map(map_file())
            .slots(32)
            .command("racc set wait_for_mesh on")
            .start()
            .expect("the server starts");
        (0..bots).for_each(|_| _ = server.command("racc add skill=expert"));
        server.run(20.0);
        group.bench_function(format!("{bots} bots"), |bencher| {
            bencher.iter_custom(|wanted| {
                server.take_log();
                let (before, mut commands) = (own_time(&server), 0);
                while commands < wanted {
                    server.run(0.1);
                    let log = server.take_log();
                    let moves = log
                        .iter()
                        .filter(|it| matches!(it.call, LoggedCall::Move { .. }));
                    commands += moves.count() as u64;
                }
                (own_time(&server) - before).mul_f64(wanted as f64 / commands as f64)
            })
        });
    }
    group.finish();
}

criterion_group!(benches, search, sight, think);
criterion_main!(benches);
