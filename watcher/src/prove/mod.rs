//! The proof of a draft: the screen that reads it, and the trial that runs it on a copy.

pub mod checks;
pub mod test_results;
pub mod trial;
