//! The ways by which news reaches a person.

pub mod ntfy;
