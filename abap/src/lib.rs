//! ABAP short dumps, statements, source hashes and edits. Nothing here does any I/O.

mod block;
mod cds;
#[macro_use]
pub mod dump;
mod edit;
mod layout;
mod object;
mod outline;
mod program;
pub mod semantics;
mod signature;
mod source;
mod statement;
mod stop;
pub mod syntax;
pub mod values;

pub use block::{Block, Blocks};
pub use cds::{Annotation, AnnotationValue, CdsView};
pub use edit::{Edit, EditError};
pub use object::{Include, InvalidName, Object, ObjectKind, ObjectName};
pub use outline::{Definition, Method, Outline};
pub use signature::{Parameter, Signature};
pub use source::{Source, SourceHash, Sources};
pub use statement::{Statement, statements};
pub use stop::Stop;
pub use syntax::token::{Token, TokenKind};
pub use syntax::{Direction, Visibility};
