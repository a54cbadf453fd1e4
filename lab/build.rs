//! `include_dir!` does not tell Cargo which folders it embeds.

fn main() {
    for folder in ["app", "templates", "worker/kernel", "worker/src"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
