//! The public repositories in `../shared/real`, which lie outside the project.

#[path = "../../../tests/support/shared.rs"]
mod shared;

use std::path::{Path, PathBuf};

/// It stands in for SAP's standard classes.
pub const LIBRARY: &str = "open-abap-core";

/// `None`, with a notice, in a checkout without the folder.
pub fn repository(name: &str) -> Option<PathBuf> {
    shared::shared(&format!("real/{name}"))
}

/// The name and the text of each file below a folder.
pub fn files(folder: &Path) -> Vec<(String, String)> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: PathBuf| match path.is_dir() {
        true => files(&path),
        false => Vec::from_iter(
            std::fs::read_to_string(&path).map(|text| (path.file_name().unwrap().display().to_string(), text)),
        ),
    };
    paths.into_iter().flat_map(read).collect()
}

pub fn borrowed(files: &[(String, String)]) -> impl Iterator<Item = (&str, &str)> {
    files.iter().map(|(name, text)| (name.as_str(), text.as_str()))
}
