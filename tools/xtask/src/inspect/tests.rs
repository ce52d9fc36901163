//! Each check refuses a small C library that has its fault, and passes one that has none.

use std::process::Command;

use super::*;

const SOUND: &str = "int racc_version(void) { return 1; }";

fn compiled<R>(source: &str, flags: &[&str], check: impl Fn(&Path) -> R) -> R {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.c"), source).unwrap();
    let mut compiler = Command::new("cc");
    compiler
        .current_dir(&folder)
        .args(["-shared", "-fPIC", "-O1", "a.c", "-o", "a.so"]);
    crate::run(compiler.args(flags)).unwrap();
    check(&folder.path().join("a.so"))
}

fn complaints(source: &str, flags: &[&str]) -> String {
    let findings = compiled(source, flags, |path| {
        read(Platform::LinuxAmd64, path).unwrap()
    });
    [findings.faults, findings.needs, findings.past_sse2]
        .concat()
        .join("; ")
}

#[test]
fn a_plain_library_needs_nothing() {
    assert_eq!(complaints(SOUND, &[]), "");
}

#[test]
fn a_newer_glibc_is_refused() {
    let source = "#include <sys/random.h>\nlong f(void *to) { return getrandom(to, 1, 0); }";
    assert_eq!(complaints(source, &[]), "needs GLIBC_2.25");
    assert!(is_old_glibc("GLIBC_2.2.5") && is_old_glibc("GLIBC_2.17"));
    assert!(!is_old_glibc("GLIBC_2.18") && !is_old_glibc("GLIBC_ABI_DT_RELR"));
}

#[test]
fn the_compilers_own_libraries_are_refused() {
    let flags = ["-Wl,--no-as-needed", "-lgcc_s"];
    assert_eq!(complaints(SOUND, &flags), "needs libgcc_s.so.1");
    let judge = |is_portable| {
        compiled(SOUND, &flags, |path| {
            tool(Platform::LinuxAmd64, path, is_portable)
        })
    };
    assert!(judge(true).is_err() && judge(false).is_ok());
}

#[test]
fn an_executable_stack_is_refused() {
    assert_eq!(
        complaints(SOUND, &["-Wl,-z,execstack"]),
        "needs an executable stack"
    );
}

#[test]
fn an_instruction_past_sse2_is_refused_with_its_function() {
    let source = "int count(int bits) { return __builtin_popcount(bits); }";
    assert_eq!(complaints(source, &["-mpopcnt"]), "uses POPCNT in count");
}

#[test]
fn missing_exports_and_another_platform_are_refused() {
    let refusal = |platform| {
        let outcome = compiled(SOUND, &[], |path| library(platform, path, true));
        format!("{:#}", outcome.unwrap_err())
    };
    let missing = refusal(Platform::LinuxAmd64);
    assert!(missing.contains("export GiveFnptrsToDll,") && missing.contains(" func_door,"));
    assert!(!missing.contains("racc_version"), "{missing}");
    assert!(refusal(Platform::LinuxI386).contains("is not for linux-i386"));
    assert!(refusal(Platform::WindowsI386).contains("is not for windows-i386"));
}
