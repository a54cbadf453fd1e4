//! A person with a phone: real headless Chromium, driven by `tests/browser/drive.js`.
//!
//! Each step blocks until the browser has taken it, so the page's server must not run on the calling thread.
#![allow(dead_code, reason = "each test binary uses a part of this")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::process::{command, program, repository};

/// The steps that return a `String` return the text that is then visible.
pub struct Browser {
    driver: Child,
    answers: BufReader<ChildStdout>,
    _home: TempDir,
}

/// Opens `url` at phone size, clicks the button labelled `click` if given, and returns the text that is then visible.
pub fn visit(url: &str, click: Option<&str>) -> String {
    let mut browser = Browser::start();
    let text = browser.open(url);
    click.map_or(text, |label| browser.click(label))
}

impl Browser {
    pub fn start() -> Self {
        let package = repository().join("node_modules/playwright-core");
        assert!(package.is_dir(), "This test needs the npm package playwright-core. Run tests/setup to install it.");
        let home = tempfile::tempdir().unwrap();
        let mut node = command("node");
        node.arg(repository().join("tests/browser/drive.js")).arg(program("chromium")).env("HOME", home.path());
        let mut driver = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { answers: BufReader::new(driver.stdout.take().unwrap()), driver, _home: home }
    }

    pub fn open(&mut self, url: &str) -> String {
        self.open_on(url, json!({}))
    }

    /// `device` holds Playwright's options, such as `viewport`, `colorScheme` or `javaScriptEnabled`, and the
    /// driver's `latency`, `textSize` and `stoppedClock`.
    pub fn open_on(&mut self, url: &str, device: Value) -> String {
        self.read(json!(["open", url, device]))
    }

    /// In the same tab, which is much quicker than a new one.
    pub fn go_to(&mut self, url: &str) -> String {
        self.read(json!(["goTo", url]))
    }

    pub fn click(&mut self, label: &str) -> String {
        self.read(json!(["click", label]))
    }

    pub fn reload(&mut self) -> String {
        self.read(json!(["reload"]))
    }

    /// Taps where `label` is at each of these milliseconds. Returns how many it really took, and the labels of the
    /// buttons that lie under the finger in the end.
    pub fn tap_repeatedly(&mut self, label: &str, times: &[u32]) -> (f64, Value) {
        let mut result = self.step(json!(["tapRepeatedly", label, times]));
        (result["took"].as_f64().unwrap(), result["below"].take())
    }

    pub fn tap_at(&mut self, x: u32, y: u32) {
        self.step(json!(["tapAt", x, y]));
    }

    /// Lets a stopped clock run for that long, and the page refresh itself once.
    pub fn pass(&mut self, milliseconds: u32) -> String {
        self.read(json!(["pass", milliseconds]))
    }

    pub fn text(&mut self) -> String {
        self.read(json!(["text"]))
    }

    pub fn is_in_view(&mut self, words: &str) -> bool {
        self.step(json!(["isInView", words])) == true
    }

    pub fn choose(&mut self, label: &str, option: &str) {
        self.step(json!(["choose", label, option]));
    }

    pub fn wait_for(&mut self, words: &str) -> String {
        self.read(json!(["wait", words]))
    }

    pub fn fill(&mut self, label: &str, text: &str) {
        self.step(json!(["fill", label, text]));
    }

    pub fn press(&mut self, key: &str) {
        self.step(json!(["press", key]));
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        self.step(json!(["evaluate", expression]))
    }

    fn read(&mut self, step: Value) -> String {
        self.step(step).as_str().unwrap().to_owned()
    }

    fn step(&mut self, step: Value) -> Value {
        writeln!(self.driver.stdin.as_mut().unwrap(), "{step}").unwrap();
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        let mut answer: Value = serde_json::from_str(&line).expect("the browser is still running");
        assert!(answer["error"].is_null(), "{step} failed: {}", answer["error"].as_str().unwrap());
        answer["value"].take()
    }
}

impl Drop for Browser {
    /// Waiting closes the driver's input, and so it closes Chromium.
    fn drop(&mut self) {
        self.driver.wait().ok();
    }
}
