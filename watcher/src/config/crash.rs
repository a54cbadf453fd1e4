//! Crash points. `CRASH_AFTER=<point>` kills the process there, to rehearse what a power cut would do.

use std::sync::OnceLock;

use anyhow::ensure;
use rustix::process::{Signal, getpid, kill_process};

const POINTS: [&str; 7] = ["decision", "beforePush", "push", "testInclude", "writeFix", "restoreOriginal", "threadEnd"];

static ARMED: OnceLock<String> = OnceLock::new();

pub fn arm(point: &str) -> anyhow::Result<()> {
    ensure!(
        POINTS.contains(&point) || point.starts_with("enter:"),
        "CRASH_AFTER={point} names no crash point. Use {} or enter:<step>",
        POINTS.join(", ")
    );
    ARMED.get_or_init(|| point.to_owned());
    Ok(())
}

pub fn at(point: &str) {
    if ARMED.get().is_some_and(|armed| armed == point) {
        kill_process(getpid(), Signal::KILL).expect("a process may kill itself");
    }
}

pub fn on_entering(step: &str) {
    at(&format!("enter:{step}"));
}
