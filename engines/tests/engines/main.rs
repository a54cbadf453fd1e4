//! The engines, with no SAP system and no model.

#[path = "../../../tests/support/model/mod.rs"]
mod model;
#[path = "../../../tests/support/process.rs"]
mod process;
#[path = "../../../tests/support/shared.rs"]
mod shared;

mod models;
mod reproduction;
mod rules;
mod shop;
