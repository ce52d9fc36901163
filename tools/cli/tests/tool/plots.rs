//! `racc plots`, as its users run it.

use std::fs;
use std::process::Command;

#[test]
fn three_plots_are_drawn_and_a_bad_levels_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_racc"));
    assert!(
        command
            .arg("plots")
            .arg(folder.path())
            .output()
            .unwrap()
            .status
            .success()
    );
    for (name, curves, least_points) in [
        ("fan.svg", 1, 13),
        ("hearing.svg", 1, 300),
        ("flicks.svg", 5, 70),
    ] {
        let text = fs::read_to_string(folder.path().join(name)).unwrap();
        let document = roxmltree::Document::parse(&text).unwrap();
        let lines = document
            .descendants()
            .filter_map(|node| node.attribute("points"));
        assert_eq!(
            lines
                .filter(|points| points.split(' ').count() >= 2 * least_points)
                .count(),
            curves,
            "{name}"
        );
    }

    let levels = folder.path().join("levels.toml");
    fs::write(&levels, "version = 1\n[expert]\nhand_speed = 1").unwrap();
    let refusal = command.arg("--levels").arg(&levels).output().unwrap();
    assert_eq!(refusal.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&refusal.stderr).contains("levels.toml: `hand_speed` of [expert]")
    );
}
