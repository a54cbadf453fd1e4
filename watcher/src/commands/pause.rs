//! `watcher pause` and `watcher resume`.

use anyhow::Result;

use crate::folder::Folder;
use crate::store::Store;
use crate::terminal;

pub fn run(folder: &Folder, is_paused: bool, json: bool) -> Result<()> {
    Store::open(folder)?.set_paused(is_paused)?;
    folder.ring()?;
    match (json, is_paused) {
        (true, _) => terminal::print_json(&serde_json::json!({ "paused": is_paused })),
        (false, true) => terminal::print(
            "Paused. No write, trial run or model call starts until `watcher resume`. One that has begun is carried \
             to its end, and dumps are still counted.",
        ),
        (false, false) => terminal::print("Resumed. The service goes on with what was held back."),
    }
    Ok(())
}
