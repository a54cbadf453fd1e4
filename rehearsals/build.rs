//! `include_dir!` does not tell Cargo which folder it embeds.

fn main() {
    println!("cargo::rerun-if-changed=cases");
}
