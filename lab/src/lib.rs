//! The lab: a practice system with a deliberately broken ABAP app, behind an ADT server that really executes it.
//!
//! [`Lab::start`] serves ADT and the app's Orders page on loopback. `adt` answers the calls, over the `repository`
//! of sources and the log of each `dump`. Whatever needs ABAP to be understood or run goes to the Node `worker`.

mod account;
mod adt;
pub mod app;
mod dump;
mod error;
mod orders;
mod repository;
mod server;
mod sessions;
mod system;
mod templates;
mod worker;

pub use account::{Account, COLLEAGUE, DEMO, WATCHER};
pub use app::files;
pub use error::Error;
pub use server::{Lab, Options};

pub const SYSTEM_ID: &str = "LAB";
pub const CLIENT: &str = "001";
/// The local package that holds the app, or the sources given in its place.
pub const PACKAGE: &str = "$ZDUMP_LAB";
