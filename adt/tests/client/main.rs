//! The client against a scripted server on the loopback interface.

mod atc;
mod dumps;
mod logon;
mod oauth;
mod objects;
mod read_only;
mod replies;
mod rfc;
mod routes;
mod sap;
mod sessions;
#[path = "../../../tests/support/shared.rs"]
mod shared;
mod transports;
mod unit;
