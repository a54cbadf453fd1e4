//! The proof of a draft: the screen that reads it, and the trial that runs it on a fenced copy.

mod copy;
mod library;
mod readable;
pub mod released;
mod screen;
pub mod test_results;
pub mod trial;

pub use library::Library;
pub use readable::ensure_readable;

use crate::error::{Result, StepError};

/// Work on a large program takes a while, and the page must answer meanwhile.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(StepError::fault)
}
