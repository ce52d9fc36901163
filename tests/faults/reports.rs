//! Keeps docs/contributor/faults.md true, and the source to a rule that no run can show.

use std::fs;
use std::path::Path;

use crate::files::paths_in;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn sources(folder: &str) -> impl Iterator<Item = String> {
    let paths = paths_in(&root().join(folder)).into_iter();
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "rs"));
    paths.map(|path| fs::read_to_string(path).unwrap())
}

#[test]
fn every_test_that_the_manual_names_exists() {
    let code: String = ["src", "crates", "tests", "tools"]
        .into_iter()
        .flat_map(sources)
        .collect();
    let manual = fs::read_to_string(root().join("docs/contributor/faults.md")).unwrap();
    let quoted = manual.split('`').skip(1).step_by(2);
    let is_sentence =
        |text: &&str| text.matches('_').count() >= 3 && !text.contains(char::is_uppercase);
    let tests: Vec<_> = quoted.filter(is_sentence).collect();
    assert!(tests.len() >= 29);
    for test in tests {
        assert!(code.contains(&format!("fn {test}()")), "there is no {test}");
    }
}

/// These give the calling thread a destructor in this library. On the server's thread, that runs
/// after the library may have been unloaded.
#[test]
fn nothing_leaves_a_destructor_on_the_servers_thread() {
    for source in ["src", "crates"].into_iter().flat_map(sources) {
        let shipped = source.split("mod tests {").next().unwrap();
        for line in shipped
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
        {
            let calls = [
                ".recv()",
                ".recv_timeout(",
                "thread::current",
                "thread::park",
                "thread::scope",
            ];
            assert!(!calls.iter().any(|call| line.contains(call)), "{line}");
        }
    }
}
