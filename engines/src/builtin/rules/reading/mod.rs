//! The questions that several rules put to the model of the program. Nothing here drafts anything.

pub(super) mod comments;
pub(super) mod conversion;
pub(super) mod expressions;
pub(super) mod failed;
pub(super) mod flow;
pub(super) mod lookup;
pub(super) mod substring;
pub(super) mod words;
