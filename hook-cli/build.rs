//! Links `ballast` at a fixed address on Linux.
//!
//! Relocating its tables at every start is a tenth of a hook's time. The stack, the heap and the
//! libraries are still placed at random.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
