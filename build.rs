//! The library embeds `kb`, so a new file there must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=kb");
}
