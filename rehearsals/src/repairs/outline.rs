//! The classes and procedures of one text.

use std::ops::Range;

use abap::syntax::{Kind, Statement, Tree};

/// A method's implementation, a subroutine or a function module.
pub struct OutlinedProcedure<'a> {
    pub class: &'a str,
    pub name: &'a str,
    pub span: Range<usize>,
}

pub fn procedures(tree: &Tree) -> Vec<OutlinedProcedure<'_>> {
    let mut found: Vec<OutlinedProcedure> = Vec::new();
    for (class, statement) in by_class(tree) {
        match (statement.kind, statement.name(), found.last_mut()) {
            (Kind::Method | Kind::Form | Kind::Function, Some(name), _) => {
                found.push(OutlinedProcedure { class, name, span: statement.span.clone() });
            }
            (Kind::EndMethod | Kind::EndForm | Kind::EndFunction, _, Some(open)) => open.span.end = statement.span.end,
            _ => {}
        }
    }
    found
}

/// Each statement with the name of the class that was opened last.
pub fn by_class(tree: &Tree) -> impl Iterator<Item = (&str, &Statement)> {
    tree.statements().iter().scan("", |class, statement| {
        if matches!(statement.kind, Kind::ClassDefinition | Kind::ClassImplementation) {
            *class = statement.name().unwrap_or_default();
        }
        Some((*class, statement))
    })
}
