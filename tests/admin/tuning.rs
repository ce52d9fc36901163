//! Giving bots other numbers.

use std::fs;

use racc_harness::{Server, Setup};

use crate::support::{OTHER_MAP, assert_says, bots, change_level, setup, started};

/// Of a bot that has nothing better to do, in `racc why`.
fn wandering_score(server: &Server, name: &str) -> f64 {
    // A goal keeps the score that it was taken up with.
    server.command(&format!("racc goto {name} 0 0 0"));
    server.run(0.3);
    server.command(&format!("racc goto {name}"));
    let mut score = None;
    let has_wandered = server.run_until(5.0, || {
        let why = server.command(&format!("racc why {name}"));
        let scores = why.split_once("scores:").expect("there are scores").1;
        let line = scores.lines().find(|line| line.contains(" wander "));
        score = line.and_then(|line| line.split_whitespace().find_map(|word| word.parse().ok()));
        score.is_some()
    });
    assert!(has_wandered, "{name} does not wander");
    score.unwrap()
}

/// With bots whose personality adds nothing to that score.
fn with_files(settings: &str) -> Setup {
    let settings =
        format!("set wait_for_mesh on; set hold_fire on; set mind bare; set quota 0\n{settings}");
    setup(&settings)
        .file(
            "addons/racc/idle.toml",
            "version = 1\n[wander]\nutility = 0.09",
        )
        .file("busy.toml", "version = 1\n[wander]\nutility = 0.01")
}

#[test]
fn a_bot_has_its_own_tuning_or_else_the_settings_which_takes_effect_at_once() {
    let server = started(with_files(
        "add name=Own tuning=idle.toml; add name=Plain; add name=Stock tuning=default",
    ));
    let scores = || ["Own", "Plain", "Stock"].map(|name| wandering_score(&server, name));
    let [own, usual, stock] = scores();
    assert_eq!((own, stock), (0.09, usual));
    assert_says(&server.command("racc list"), "tuning=idle.toml");

    assert_says(
        &server.command("racc set tuning busy.toml"),
        "tuning is busy.toml",
    );
    assert_eq!(scores(), [0.09, 0.01, usual]);
    server.command("racc set tuning off");
    assert_eq!(scores(), [0.09, usual, usual]);
}

#[test]
fn an_edited_file_is_read_again_and_one_gone_bad_keeps_its_numbers() {
    let server = started(with_files("set tuning idle.toml; add name=Ada"));
    let path = server.game_dir().join("addons/racc/idle.toml");
    fs::write(&path, "[wander]\nutility = 0.07").unwrap();
    server.command("racc reload");
    server.run(0.5);
    assert_eq!(wandering_score(&server, "Ada"), 0.07);

    fs::write(&path, "[wander]\nutility = 7").unwrap();
    change_level(&server, OTHER_MAP);
    assert_says(
        &server.console(),
        "idle.toml, line 2: `wander.utility` must be",
    );
    assert_eq!(wandering_score(&server, "Ada"), 0.07);
}

#[test]
fn a_bad_file_is_named_with_its_line_and_key_and_changes_nothing() {
    let server = started(with_files("set tuning idle.toml; add name=Ada"));
    let good = "version = 1\n[wander]\nutility = 0.02\n";
    for (rest, fault) in [
        (
            "utilty = 1",
            "line 4: there is no key `wander.utilty` (did you mean wander.utility?)",
        ),
        (
            "\n[aim]\nheight = 500",
            "line 6: `aim.height` must be a number from 0 to 28",
        ),
        (
            "standoff = 1",
            "line 4: there is no key `wander.standoff` (there is one under [footwork])",
        ),
        ("[aim]\ntremor = 0", "line 5: there is no key `aim.tremor`"),
        (
            "[expert]\ntremor = 0",
            "line 4: there is no section `expert`",
        ),
    ] {
        fs::write(
            server.game_dir().join("addons/racc/bad.toml"),
            format!("{good}{rest}"),
        )
        .unwrap();
        for command in ["racc set tuning bad.toml", "racc add tuning=bad.toml"] {
            assert_says(&server.command(command), &format!("bad.toml, {fault}"));
        }
    }
    assert_says(&server.command("racc set tuning none.toml"), "cannot read");
    server.run(1.0);
    assert_says(&server.command("racc get tuning"), "tuning is idle.toml");
    assert_eq!((bots(&server), wandering_score(&server, "Ada")), (1, 0.09));
}

#[test]
fn a_file_as_notepad_saves_it_and_names_txt_names_it_is_read() {
    let typed = "\u{feff}[Wander]\r\n  Utility: 0,08 ; lazier\r\n";
    let saved: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let server = started(
        with_files("add name=Ada")
            .file("addons/racc/Lazy.toml.txt", saved)
            .file(
                "addons/racc/names.txt",
                "Ada tuning=lazy.toml\nBob tuning=none.toml",
            ),
    );
    assert_eq!(wandering_score(&server, "Ada"), 0.08);
    assert_says(&server.console(), "names.txt, line 2: cannot read");
}
