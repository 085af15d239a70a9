//! Links the programs at a fixed address on Linux.
//!
//! Unoptimised crates bring a quarter of a million relocations. Applying them at each start would
//! take more time and memory than the rest of a short run.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
