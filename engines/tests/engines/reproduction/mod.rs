//! The test that repeats a dump, from the dump and the sources to its text. No ABAP runs here: `watcher rehearse
//! repairs` runs such tests in the lab.

mod assertions;
mod doubles;
mod frames;
mod objects;
mod programs;
mod scene;
mod values;
