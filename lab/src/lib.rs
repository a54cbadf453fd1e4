//! The lab: a practice system with a deliberately broken ABAP app, behind an ADT server that really executes it.
//!
//! [`Lab::start`] serves ADT and the app's Orders page on loopback. `adt` answers the calls, over the `repository`
//! of sources and the log of each `dump`. Whatever needs ABAP to be understood or run goes to the Node `worker`.

mod account;
mod adt;
pub mod app;
mod checkout;
mod dump;
mod effects;
mod error;
mod options;
mod orders;
mod repository;
mod server;
mod sessions;
mod system;
mod templates;
mod worker;

pub use account::{Account, COLLEAGUE, DEMO, WATCHER};
pub use adt::Quirk;
pub use app::files;
pub use effects::{Effect, effects};
pub use error::Error;
pub use options::{Options, Profile, Release};
pub use server::{Fault, Lab};

/// The system id, unless the options give another.
pub const SYSTEM_ID: &str = "LAB";
pub const CLIENT: &str = "001";
/// The local package that holds the app, or the sources given in its place.
pub const PACKAGE: &str = "$ZDUMP_LAB";
/// Takes the place of [`PACKAGE`] in a transportable lab.
pub const TRANSPORTABLE_PACKAGE: &str = "ZDUMP_LAB";
/// The local package for ABAP Cloud objects, which comes with [`Quirk::AbapCloud`].
pub const CLOUD_PACKAGE: &str = "ZLAB_LOCAL";
/// The modifiable requests that a transportable lab starts with. Their numbers do not follow the system id.
pub const REQUEST_OF_WATCHER: &str = "LABK900001";
pub const REQUEST_OF_COLLEAGUE: &str = "LABK900003";
