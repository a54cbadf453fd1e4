//! The page on which a person decides about a proposed fix.

mod view;

pub use view::*;
