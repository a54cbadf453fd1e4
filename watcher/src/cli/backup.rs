//! `watcher backup`: a whole copy of the store, also while the service runs.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::terminal;
use crate::store::Store;

/// The copy takes its name only when it is whole, so an earlier backup of that name survives a failure.
pub fn run(store: &Store, file: &Path, json: bool) -> Result<()> {
    let folder = file.parent().unwrap_or(Path::new("")).join(".");
    let cannot = || format!("cannot write the backup {}", file.display());
    let is_in_state_folder = folder.canonicalize().with_context(cannot)? == store.folder.path().canonicalize()?;
    ensure!(!is_in_state_folder, "a backup does not go into the state folder, where it could replace the store");
    let copy = tempfile::NamedTempFile::new_in(folder).with_context(cannot)?;
    store.back_up(copy.path()).with_context(cannot)?;
    copy.persist(file).with_context(cannot)?;
    match json {
        true => terminal::print_json(&serde_json::json!({ "file": file })),
        false => terminal::print(&format!("The store is copied to {}. It holds keys and source code.", file.display())),
    }
    Ok(())
}
