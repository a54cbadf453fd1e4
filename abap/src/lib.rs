//! ABAP short dumps, syntax, semantics, source hashes and edits. Nothing here does any I/O.

mod cds;
#[macro_use]
pub mod dump;
mod edit;
mod layout;
mod object;
mod release;
pub mod semantics;
mod source;
mod stop;
pub mod syntax;
pub mod values;

pub use cds::{Annotation, AnnotationValue, CdsView};
pub use edit::{Edit, EditError};
pub use object::{Include, InvalidName, Object, ObjectKind, ObjectName};
pub use release::{InvalidRelease, Release};
pub use source::{Source, SourceHash, Sources};
pub use syntax::token::{Token, TokenKind};
pub use syntax::{Direction, Visibility};
