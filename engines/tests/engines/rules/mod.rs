//! The rules, from a dump and a source to a verdict. No ABAP runs here: trials are scripted, and the tests read what is
//! drafted. The repair benchmark runs the drafts.

mod bench;
mod catalog;
mod changes;
mod scene;
mod strangers;
mod trials;
mod value_help;
mod whole_classes;
