//! The lab, tested from outside: over HTTP, through its files, and with an ADT client that others wrote.

mod app_lint;
mod cases;
mod checkouts;
mod client;
mod dumps;
mod editing;
mod effects;
mod landscape;
mod lifecycle;
mod logon;
mod orders;
mod outside_client;
mod programs;
mod quirks;
mod reading;
mod runtime;
#[path = "../../../tests/support/shared.rs"]
mod shared;
mod unit;
