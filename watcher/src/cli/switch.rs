//! The switches that concern no single case: `pause` and `resume`, and `mute` and `unmute` for a runtime error.

use anyhow::Result;

use crate::cli::terminal;
use crate::store::Store;

pub fn pause(store: &Store, is_paused: bool, json: bool) -> Result<()> {
    store.set_paused(is_paused, &super::this_account())?;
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

pub fn mute(store: &Store, error: &str, is_muted: bool, json: bool) -> Result<()> {
    let (error, by) = (error.trim().to_uppercase(), super::this_account());
    if is_muted {
        store.mute_error(&error, &by)?
    } else {
        store.unmute_error(&error, &by)?
    }
    match (json, is_muted) {
        (true, _) => terminal::print_json(&serde_json::json!({ "muted_errors": store.muted_errors()? })),
        (false, true) => terminal::print(&format!("From now on, {error} is counted, and neither analyzed nor pushed.")),
        (false, false) => terminal::print(&format!("{error} is looked at again.")),
    }
    Ok(())
}
