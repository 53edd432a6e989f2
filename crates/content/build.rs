//! Cargo does not see what `include_dir!` reads, so it is told here.

fn main() {
    println!("cargo::rerun-if-changed=../../assets");
    println!("cargo::rerun-if-changed=../../levels");
}
