//! SSH as the user's `ssh` does it: the same aliases, keys, agent, jump hosts and known hosts.
//!
//! OpenSSH only says what its configuration means; russh makes the connection. Nothing here ever asks a question, so
//! whatever `ssh` would ask about is an error that says how to settle it.

mod connection;
mod hop;
mod host_key;
mod login;
mod openssh;
#[cfg(test)]
pub mod tests;
mod tunnel;

pub use connection::SshConnection;
pub use tunnel::Tunnel;

use crate::config::{Ssh, anchor};
