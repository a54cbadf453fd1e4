//! Rehearsals drive the `watcher` program from outside, against labs of their own, and judge it by what those hold.

pub mod crashes;
pub mod own_tests;
mod progress;
pub mod repairs;
pub mod rig;
pub mod speed;
mod table;

/// What a rehearsal found.
pub struct Report {
    pub table: String,
    pub json: serde_json::Value,
    /// The runs that make the command exit with 1.
    pub failures: usize,
}
