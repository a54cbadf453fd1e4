//! End-to-end tests: the real program, against a lab of its own for each test.

mod commands;
mod decisions;
mod engines;
mod faults;
mod intake;
mod kinds;
mod promises;
mod scene;
mod support;
mod whole_way;
