//! The game must not notice the proxy.

use std::ffi::{CStr, c_void};
use std::ptr;

use racc_ffi::{
    ENGINE_SLOTS_LEAST, EntityFn, GetNewDLLFunctionsFn, NEW_DLL_FUNCTIONS, SV_SaveGameCommentFn,
    Server_GetBlendingInterfaceFn, Server_GetPhysicsInterfaceFn, physics_interface_t,
};
use racc_harness::{Flavour, Input, Mode, Quirks, Server};

use crate::support::{ByHand, old_game, setup, write};

/// As the game does in the middle of play.
fn create_named(server: &Server, class: &CStr) -> Option<usize> {
    // SAFETY: every engine has these slots, and they take a C string and its offset.
    server.index(server.engine(|table| unsafe {
        (*table).pfnCreateNamedEntity.unwrap()((*table).pfnAllocString.unwrap()(class.as_ptr()))
    }))
}

#[test]
fn a_class_that_we_never_heard_of_spawns_in_a_map_and_in_play() {
    assert!(racc_ffi::entity_classes().all(|class| class != "racc_test_widget"));
    for flavour in [Flavour::GoldSrc, Flavour::Xash] {
        let server = setup(Mode::Proxy).flavour(flavour).start().unwrap();
        let placed = server.spawn("racc_test_widget", &[]);
        // The class's own Spawn sets this.
        assert_eq!(server.health(placed.unwrap()), 42.0);
        for widget in [placed, create_named(&server, c"racc_test_widget")] {
            assert!(server.has_private_data(widget.unwrap()));
            assert_eq!(server.class(widget.unwrap()), "racc_test_widget");
        }
    }
}

#[test]
fn a_class_that_the_game_lacks_comes_to_nothing_whether_we_export_it_or_not() {
    assert!(racc_ffi::entity_classes().any(|class| class == "weapon_penguin"));
    for flavour in [Flavour::GoldSrc, Flavour::Xash] {
        let server = setup(Mode::Proxy).flavour(flavour).start().unwrap();
        for class in [c"weapon_penguin", c"no_such_class"] {
            assert_eq!(create_named(&server, class), None);
            server.spawn(class.to_str().unwrap(), &[]);
            server.frame();
            assert_eq!(server.find(class.to_str().unwrap()), [0_usize; 0]);
        }
    }
}

#[test]
fn without_bots_a_match_runs_exactly_as_without_the_library() {
    let play = |mode| {
        let server = racc_libraries::setup(mode).start().unwrap();
        let human = server.join_human("Human");
        server.give(human, "weapon_9mmAR");
        for turn in 0..20u8 {
            let buttons = racc_ffi::IN_ATTACK << (turn % 2 * 11);
            server.hold(
                human,
                Input {
                    yaw: f32::from(turn) * 50.0,
                    forward: 400.0,
                    buttons,
                    ..Input::default()
                },
            );
            server.run(0.5);
        }
        let entities = server.entities().into_iter();
        let entities: Vec<_> = entities
            .map(|entity| (server.class(entity), server.origin(entity)))
            .collect();
        (entities, server.take_log())
    };
    let alone = play(Mode::GameAlone);
    assert!(alone.1.len() > 1000);
    assert!(play(Mode::Proxy) == alone);
    assert!(play(Mode::Metamod) == alone);
}

/// The proxy in front of `old_game.c`, which the test can look into.
fn with_old_game(test: impl FnOnce(&Server, &ByHand, &ByHand)) {
    // Like ReHLDS, this engine finds no function by name.
    let quirks = Quirks {
        null_slots: vec!["pfnFunctionFromName", "pfnNameForFunction"],
        ..Quirks::default()
    };
    let server = setup(Mode::GameAlone).quirks(quirks).start().unwrap();
    let game = ByHand::open(&server, &old_game(&server, &[]));
    write(&server, "addons/racc/racc.cfg", "set gamedll dlls/old.so");
    // SAFETY: the table is an array of at least so many pointers.
    let slots =
        || server.engine(|table| unsafe { table.cast::<[usize; ENGINE_SLOTS_LEAST]>().read() });
    let before = slots();

    let mut proxy = ByHand::copy(&server);
    let functions = proxy.start_as_game().unwrap();
    assert_eq!(
        functions.pfnGameInit.unwrap() as usize,
        game.address(c"game_init")
    );
    let mut more = NEW_DLL_FUNCTIONS::ZERO;
    // SAFETY: the exports have these types.
    server.engine(|_| unsafe {
        assert_eq!(
            proxy.export::<GetNewDLLFunctionsFn>(c"GetNewDLLFunctions")(&mut more, &mut 1),
            1
        );
        assert_eq!(
            more.pfnOnFreeEntPrivateData.unwrap() as usize,
            game.address(c"free_private_data")
        );
        assert_ne!(slots(), before);
        test(&server, &proxy, &game);
        more.pfnGameShutdown.unwrap()();
        assert_eq!(*game.export::<*const i32>(c"shutdowns"), 1);
    });
    assert_eq!(slots(), before, "hooks are left in the engine");
}

#[test]
fn a_games_optional_interfaces_are_passed_on() {
    // SAFETY: the exports have these types, and the game follows none of the made-up pointers.
    with_old_game(|server, proxy, game| unsafe {
        let (mut out, none, bones) = (
            ptr::null_mut(),
            ptr::null_mut(),
            ptr::dangling_mut::<c_void>(),
        );
        let blend: Server_GetBlendingInterfaceFn = proxy.export(c"Server_GetBlendingInterface");
        assert_eq!((blend(1, &mut out, none, none, bones), out), (1, bones));

        let mut physics = [0usize; 32];
        let get: Server_GetPhysicsInterfaceFn = proxy.export(c"Server_GetPhysicsInterface");
        assert_eq!(get(6, none, physics.as_mut_ptr().cast()), 1);
        assert_eq!(physics[2], game.address(c"game_init"));
        let create = (*physics.as_ptr().cast::<physics_interface_t>())
            .SV_CreateEntity
            .unwrap();
        assert_eq!(
            [c"mine", c"nobodys"].map(|class| create(server.edict(0), class.as_ptr())),
            [7, -1]
        );

        let mut vars = server.vars(0);
        proxy.export::<EntityFn>(c"weapon_penguin")(&mut vars);
        assert_eq!(
            (*game.export::<*const i32>(c"customs"), vars.flags),
            (1, server.vars(0).flags)
        );
    });
}

#[test]
fn a_saved_game_finds_the_real_games_functions() {
    with_old_game(|server, proxy, game| {
        // SAFETY: the exports and the slots have these types.
        server.engine(|table| unsafe {
            let symbol = c"_ZN9CBaseDoor10DoorGoDownEv";
            let address = game.address(symbol);
            assert_eq!(
                CStr::from_ptr((*table).pfnNameForFunction.unwrap()(address)),
                symbol
            );
            let found = [symbol, c"DoorGoDown@CBaseDoor", c"DoorGoUp@CBaseDoor"]
                .map(|name| (*table).pfnFunctionFromName.unwrap()(name.as_ptr()));
            assert_eq!(found, [address, address, 0]);

            let mut title = [0; 80];
            proxy.export::<SV_SaveGameCommentFn>(c"SV_SaveGameComment")(title.as_mut_ptr(), 80);
            assert_eq!(CStr::from_ptr(title.as_ptr()), c"Chapter 1");
        })
    });
}
