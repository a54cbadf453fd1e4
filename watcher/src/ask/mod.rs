//! Asking a person: the page, and offering an expired proposal again.

pub mod offer;
pub mod page;
