//! Everything around an object's procedures stays: its public interface, its tests and its macros.

use std::collections::BTreeSet;

use abap::{Definition, Include, Outline, Statement, Visibility};

use super::additions::objection_to;
use super::{Draft, Screening, normal, quote, surplus};

pub(super) fn check(draft: &Draft, old: &Outline, new: &Outline, screening: &mut Screening) {
    let changed = draft.original.differences(draft.fixed);
    if changed.contains(&Include::TestClasses) || test_code(old) != test_code(new) {
        screening.refuse("the fix edits existing tests. The new test goes into the draft's test");
    }
    if changed.contains(&Include::Macros) || macros(old) != macros(new) {
        screening.refuse("the fix adds or edits a macro");
    }
    if fixed_part(draft, old) != fixed_part(draft, new) {
        screening.refuse("the fix changes statements outside all classes and procedures");
    }
    if procedure_heads(old) != procedure_heads(new) {
        screening.refuse("the fix adds or removes a procedure or an event outside all classes, or changes a signature");
    }
    if selection_screen(old) != selection_screen(new) {
        screening.refuse("the fix changes the selection screen");
    }
    if headers(old) != headers(new) {
        screening.refuse("the fix adds, removes or redefines a class or an interface");
    }
    let name = draft.target.name.as_str();
    if old.definition(name).map(interface) != new.definition(name).map(interface) {
        screening.refuse(format!("the fix changes the public or protected section of {name}"));
    }
    for member in surplus(&members(new), &members(old), |member| member.normal()) {
        if let Some(objection) = objection_to(member, new) {
            screening.refuse(format!("the fix adds {objection}"));
        }
    }
    // `BY DATABASE PROCEDURE` and `BY KERNEL MODULE` make the body another language, which these checks cannot read.
    let is_plain = |head: &Statement| head.tokens.len() == 2 || !head.starts_with("METHOD");
    let foreign = new.methods.iter().filter(|method| !is_plain(&method.header));
    for method in foreign.filter(|method| {
        old.method(&method.class, &method.name)
            .is_none_or(|was| normal(&was.body) != normal(&method.body) || is_plain(&was.header))
    }) {
        screening.refuse(format!("the fix edits a method that is not plain ABAP: {}", quote(&method.header)));
    }
    if repeats_a_method(new) && !repeats_a_method(old) {
        screening.refuse("the fix implements a method twice");
    }
}

/// Whether all changes are in RAP handlers and savers, which only their framework can create and call.
pub(super) fn only_handlers_change(old: &Outline, new: &Outline) -> bool {
    let is_handler = |class: &Definition| {
        class.header.word_after("INHERITING FROM").is_some_and(|base| base.starts_with("CL_ABAP_BEHAVIOR_"))
    };
    let mut changed = new
        .methods
        .iter()
        .filter(|method| {
            old.method(&method.class, &method.name).is_none_or(|was| normal(&was.body) != normal(&method.body))
        })
        .peekable();
    changed.peek().is_some() && changed.all(|method| new.definition(&method.class).is_some_and(is_handler))
}

/// Subclasses rely on the protected section as callers do on the public one.
fn interface(class: &Definition) -> Vec<(Visibility, String)> {
    let visible = class.members.iter().filter(|(visibility, _)| *visibility != Visibility::Private);
    visible.map(|(visibility, member)| (*visibility, member.normal())).collect()
}

fn test_code(outline: &Outline) -> Vec<String> {
    let classes = outline.definitions.iter().filter(|class| class.is_for_testing());
    let statements = classes.flat_map(|class| {
        let methods = outline.methods.iter().filter(|method| method.class == class.name);
        class.members.iter().map(|(_, member)| member).chain(methods.flat_map(|method| &method.body))
    });
    normal(statements)
}

fn macros(outline: &Outline) -> Vec<(&String, Vec<String>)> {
    outline.macros.iter().map(|(name, body)| (name, normal(body))).collect()
}

fn headers(outline: &Outline) -> Vec<String> {
    normal(outline.definitions.iter().map(|definition| &definition.header))
}

fn members(outline: &Outline) -> Vec<&Statement> {
    outline.definitions.iter().flat_map(|definition| &definition.members).map(|(_, member)| member).collect()
}

fn repeats_a_method(outline: &Outline) -> bool {
    let mut seen = BTreeSet::new();
    let mut methods = outline.methods.iter().filter(|method| method.header.starts_with("METHOD"));
    methods.any(|method| !seen.insert((&method.class, &method.name)))
}

/// The statements outside all classes and procedures. Of those, a program's own data and types may be corrected.
fn fixed_part(draft: &Draft, outline: &Outline) -> Vec<String> {
    let is_own = |statement: &Statement| {
        statement.starts_with_any(&["DATA", "TYPES", "CONSTANTS", "FIELD-SYMBOLS"]) && !statement.has("COMMON PART")
    };
    normal(outline.loose.iter().filter(|statement| !(draft.target.is_procedural() && is_own(statement))))
}

fn procedure_heads(outline: &Outline) -> Vec<String> {
    normal(outline.methods.iter().map(|method| &method.header).filter(|header| !header.starts_with("METHOD")))
}

/// These count for the whole program, even where they stand inside an event block.
fn selection_screen(outline: &Outline) -> Vec<String> {
    let statements = outline.methods.iter().flat_map(|method| &method.body);
    normal(statements.filter(|s| s.starts_with_any(&["PARAMETER", "PARAMETERS", "SELECT-OPTIONS", "SELECTION-SCREEN"])))
}
