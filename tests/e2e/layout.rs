//! Holds each folder of `watcher/src` to its row.

use std::path::{Path, PathBuf};

use regex::Regex;

/// A folder may use only the rows below its own.
const ROWS: [&[&str]; 8] = [
    &["main"],
    &["cli"],
    &["service"],
    &["notice", "analyze", "ask", "deliver", "review"],
    &["prove"],
    &["sap", "channels", "forge"],
    &["ssh", "store"],
    &["config", "error"],
];

fn files_in(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|ending| *ending == "rs").map(|_| path.to_owned())),
    }
}

#[test]
fn each_folder_uses_only_the_rows_below_its_own_and_only_the_commands_print() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let row = |folder: &str| {
        ROWS.iter().position(|row| row.contains(&folder)).unwrap_or_else(|| panic!("{folder} has no row"))
    };
    let [used, names, prints] = [r"crate::(\w+|\{[^;]*\};)", r"(?:^|[{,]\s*)([a-z_]+)", r"\be?print(ln)?!"]
        .map(|pattern| Regex::new(pattern).unwrap());
    for file in files_in(&src) {
        let own = file.strip_prefix(&src).unwrap().iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(text.starts_with("//!"), "{file:?} has no opening comment");
        assert!(own == "cli" || !prints.is_match(&text), "{file:?} prints");
        for path in used.captures_iter(&text) {
            for name in names.captures_iter(&path[1]) {
                assert!(&name[1] == own || row(&name[1]) > row(own), "{file:?} uses {}", &name[1]);
            }
        }
    }
}
