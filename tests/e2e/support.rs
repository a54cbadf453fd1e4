//! The outside programs that these tests use.

#[path = "../support/browser.rs"]
pub mod browser;
#[path = "../support/gitea.rs"]
pub mod gitea;
#[path = "../support/mailpit.rs"]
pub mod mailpit;
#[path = "../support/model/mod.rs"]
pub mod model;
#[path = "../support/ntfy.rs"]
pub mod ntfy;
#[path = "../support/process.rs"]
pub mod process;
#[path = "../support/shared.rs"]
pub mod shared;
#[path = "../support/sshd.rs"]
pub mod sshd;
