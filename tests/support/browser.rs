//! A person with a phone: real headless Chromium, driven by `tests/browser/visit.js`.
#![allow(dead_code, reason = "each test binary uses a part of this")]

use super::process::{command, output, program, repository};

/// Opens `url` at phone size, clicks the button labelled `click` if given, and returns the text that is then visible.
///
/// It blocks until the browser has closed, so the page's server must not run on the calling thread.
pub fn visit(url: &str, click: Option<&str>) -> String {
    let driver = repository().join("node_modules/playwright-core");
    assert!(driver.is_dir(), "This test needs the npm package playwright-core. Run tests/setup to install it.");
    let home = tempfile::tempdir().unwrap();
    let mut node = command("node");
    node.arg(repository().join("tests/browser/visit.js")).arg(program("chromium")).arg(url).args(click);
    output(node.env("HOME", home.path()))
}
