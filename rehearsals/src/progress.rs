//! How far a rehearsal has come, on standard error. The bar shows only on a terminal; the lines also reach a log.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub struct Progress(ProgressBar);

impl Progress {
    /// `things` says what is counted, such as "runs".
    pub fn of(total: usize, things: &'static str) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} {msg}, about {eta} left");
        let bar = ProgressBar::new(total as u64).with_style(style.expect("the template is a valid literal"));
        Self(bar.with_message(things).with_finish(ProgressFinish::AndClear))
    }

    pub fn advance(&self) {
        self.0.inc(1);
    }

    pub fn tell(&self, line: &str) {
        self.0.suspend(|| eprintln!("{line}"));
    }
}
