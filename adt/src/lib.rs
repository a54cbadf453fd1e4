//! A client for SAP's ABAP Development Tools protocol.
//!
//! A [`Client`] reads dumps and repository objects, checks and activates source, and runs tests. Writing needs a
//! [`Session`], which holds the locks. `docs/adt.md` lists the paths behind each call.
//! A system without ADT is read through [`Rfc`].
//!
//! SAP counts rejected passwords and locks the user after a few. So the first refusal is final: from then on the
//! client and all its clones return [`Error::LogonRefused`] and send nothing.

mod activation;
mod atc;
mod check;
mod classes;
mod client;
mod creating;
mod dump_id;
mod dumps;
mod error;
mod oauth;
mod packages;
mod repository;
mod revisions;
mod rfc;
mod route;
mod secret_file;
mod session;
mod sign_in;
mod sources;
mod surroundings;
mod transports;
mod unit;
mod uri;
mod wire;
mod xml;

pub use atc::AtcFinding;
pub use check::CheckMessage;
pub use classes::ClassRun;
pub use client::{Client, Logon};
pub use dump_id::{DumpId, InvalidDumpId};
pub use dumps::{Feed, FeedEntry, FeedPages, FeedQuery};
pub use error::Error;
pub use oauth::{OAuth, ServiceKey};
pub use repository::{Metadata, SearchHit};
pub use revisions::Revision;
pub use rfc::Rfc;
pub use route::Route;
pub use session::{Lock, Session, SessionTicket};
pub use sign_in::SignIn;
pub use sources::{DatedText, Version};
pub use transports::{Transport, TransportCheck};
pub use unit::{Alert, Runner, StackEntry, TestClass, TestMethod, TestRun};
pub use uri::Position;
pub use wire::ReplyShape;
