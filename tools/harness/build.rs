//! Compiles the variadic functions, which stable Rust cannot define.

fn main() {
    const SHIM: &str = "src/border/variadic.c";
    println!("cargo::rerun-if-changed={SHIM}");
    cc::Build::new().file(SHIM).compile("racc_variadic");
}
