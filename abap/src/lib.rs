//! ABAP short dumps, statements, source hashes and edits. Nothing here does any I/O.

pub mod dump;
mod object;
mod source;

pub use object::{Include, InvalidName, Object, ObjectKind, ObjectName};
pub use source::{Source, SourceHash, Sources};
