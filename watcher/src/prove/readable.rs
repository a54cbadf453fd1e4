//! What stands in for SAP's syntax check where there is none.

use abap::semantics::Program;
use abap::syntax::Kind;
use abap::{Object, Sources};
use cases::ChangedObject;
use engines::Objection;

/// Objects to each new statement that the model of the program cannot read.
pub fn ensure_readable(part: &ChangedObject) -> Result<(), Objection> {
    let known = unreadable(&part.object, &part.original);
    let mut new = unreadable(&part.object, &part.intended);
    new.retain(|statement| !known.contains(statement));
    if new.is_empty() { Ok(()) } else { Err(Objection::Syntax(new)) }
}

fn unreadable(object: &Object, sources: &Sources) -> Vec<String> {
    let program = Program::of(object, sources);
    let places = object.includes().iter().flat_map(|&include| program.places_in(object, include));
    places
        .filter(|place| place.kind == Kind::Unknown)
        .map(|place| format!("`{}` cannot be read", place.text()))
        .collect()
}
