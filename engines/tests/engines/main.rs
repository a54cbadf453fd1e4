//! The engines, with no SAP system and no model.

#[path = "../../../tests/support/model/mod.rs"]
mod model;
#[path = "../../../tests/support/process.rs"]
mod process;

mod models;
mod reproduction;
mod rules;
mod shop;
