//! The two systems that a case concerns.

use super::Sap;

/// Where a dump happened, and where its code is repaired. Mostly that is one and the same system.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub origin: &'a Sap,
    pub home: &'a Sap,
}

impl Site<'_> {
    /// The name of the system that dumped, if the repair goes to another one.
    pub fn other_origin(&self) -> Option<&str> {
        Some(self.origin.name()).filter(|origin| *origin != self.home.name())
    }
}
