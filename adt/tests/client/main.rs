//! The client against a scripted server on the loopback interface.

mod dumps;
mod logon;
mod objects;
mod replies;
mod sap;
mod sessions;
mod unit;
