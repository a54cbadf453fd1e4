//! Whether a diagnosis names the procedure that the reference changes.

use std::collections::BTreeSet;

use abap::syntax::Tree;
use serde::{Deserialize, Serialize};

use super::files::{self, Files};
use super::outline;

/// Where the watcher says that the bad value came from.
#[derive(Serialize, Deserialize)]
pub struct Origin {
    object: String,
    procedure: Option<String>,
    line: Option<u32>,
}

impl Origin {
    /// Where the reference changes no procedure, as in an exit's include or a declaration, the object is enough.
    pub fn is_changed_by(&self, reference: &Files, sources: &Files) -> bool {
        let procedure = self.procedure.as_deref().unwrap_or_default().rsplit('>').next().unwrap_or_default();
        let is_object = |file: &str| {
            files::meanings(file).iter().any(|(object, _)| object.name.as_str().eq_ignore_ascii_case(&self.object))
        };
        reference.iter().filter(|(file, _)| is_object(file)).any(|(file, new)| {
            let old = procedures(sources.get(file).map_or("", String::as_str));
            let changed: Vec<_> = procedures(new).into_iter().filter(|new| !old.contains(new)).collect();
            changed.is_empty() || changed.iter().any(|(name, _)| name.eq_ignore_ascii_case(procedure))
        })
    }
}

/// The name and the text of each method, subroutine and function module.
fn procedures(text: &str) -> BTreeSet<(String, String)> {
    let tree = Tree::parse(text);
    outline::procedures(&tree).into_iter().map(|found| (found.name.to_owned(), text[found.span].to_owned())).collect()
}
