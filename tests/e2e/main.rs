//! End-to-end tests: the real program, against a lab of its own for each test.

mod approver;
mod browser;
mod causes;
mod changes;
mod channels;
mod commands;
mod decisions;
mod engines;
mod faults;
mod findings;
mod first_run;
mod intake;
mod kinds;
mod landscape;
mod layout;
mod logons;
mod manual;
mod monitoring;
#[cfg(target_os = "linux")]
mod package;
mod promises;
mod pull_requests;
mod real_code;
mod releases;
mod rereading;
mod scene;
mod setup;
mod store;
mod support;
mod trials;
mod values;
mod whole_way;
mod without_adt;
