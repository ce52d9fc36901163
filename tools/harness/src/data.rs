//! Where tests find maps and recordings.

use std::env;
use std::io::{Write, stderr};
use std::path::{Path, PathBuf};

fn repository() -> &'static Path {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.nth(2).expect("the harness is in tools/harness")
}

pub(crate) fn our_maps() -> PathBuf {
    repository().join("maps")
}

/// The path of one of the project's compiled maps, such as `racc_arena`.
pub fn our_map(name: &str) -> PathBuf {
    our_maps().join(format!("{name}.bsp"))
}

/// The folder of other people's maps and of recordings: `RACC_TEST_DATA`, or `shared` beside the
/// repository. Without it, says that the test is skipped and returns `None`.
///
/// # Panics
/// If the folder is absent and `CI` is set.
pub fn test_data() -> Option<PathBuf> {
    let named = env::var_os("RACC_TEST_DATA").unwrap_or_else(|| "../shared".into());
    let folder = repository().join(named);
    if folder.is_dir() {
        return Some(folder);
    }
    skip(&format!(
        "no test data in {}; set RACC_TEST_DATA",
        folder.display()
    ));
    None
}

/// Says that the running test is skipped.
///
/// # Panics
/// If `CI` is set.
pub fn skip(reason: &str) {
    assert!(env::var_os("CI").is_none(), "{reason}");
    let thread = std::thread::current();
    // The test runner would swallow `eprintln!` from a test that passes.
    _ = writeln!(
        stderr(),
        "skipped {}: {reason}",
        thread.name().unwrap_or("a test")
    );
}
