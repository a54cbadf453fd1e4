//! The reference material beside the repository, which a plain checkout lacks.

use std::io::Write;
use std::path::{Path, PathBuf};

/// A file or folder of it. Without it a test fails in CI, and elsewhere says that it was left out.
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(path);
    if path.exists() {
        return Some(path);
    }
    assert!(std::env::var_os("CI").is_none(), "CI must have {}", path.display());
    // Written past the test harness, which hides what a passing test prints.
    std::io::stderr().write_all(format!("LEFT OUT: there is no {}\n", path.display()).as_bytes()).unwrap();
    None
}
