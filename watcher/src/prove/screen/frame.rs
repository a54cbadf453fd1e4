//! Everything around an object's procedures stays: its public interface, its tests and its macros.

use std::collections::HashSet;

use abap::semantics::{Class, Place, ProcedureKind, Program};
use abap::syntax::{Kind, Slot, Visibility};
use abap::{Include, Object};

use super::additions::objection_to;
use super::{Edited, ScreenedFix, Screening, normal, surplus};

/// Picks the statements of one part of an object.
type Picker = for<'p> fn(&'p Program, &Object) -> Vec<Place<'p>>;

pub(super) fn check(fix: ScreenedFix, object: &Object, screening: &mut Screening) {
    let sources = |program: &Program| program.sources(object).cloned().unwrap_or_default();
    let changed = sources(fix.old).differences(&sources(fix.new));
    let parts: [(Picker, Option<Include>, &str); 8] = [
        (test_code, Some(Include::TestClasses), "edits existing tests. The new test goes into the draft's test"),
        (macros, Some(Include::Macros), "adds or edits a macro"),
        (loose, None, "changes statements outside all classes and procedures"),
        (procedure_heads, None, "adds or removes a procedure or an event outside all classes, or changes a signature"),
        (selection_screen, None, "changes the selection screen"),
        (class_heads, None, "adds, removes or redefines a class or an interface"),
        (interface, None, "changes the public or protected section"),
        (foreign_methods, None, "edits a method that is not plain ABAP"),
    ];
    for (part, include, what) in parts {
        let is_same = normal(&part(fix.old, object)) == normal(&part(fix.new, object));
        if !is_same || include.is_some_and(|include| changed.contains(&include)) {
            screening.refuse(format!("in {object}, the fix {what}"));
        }
    }
    for member in surplus(&members(fix.new, object), &members(fix.old, object), |member| member.normal()) {
        objection_to(*member).into_iter().for_each(|objection| screening.refuse(format!("the fix adds {objection}")));
    }
    if repeats_a_method(fix.new, object) && !repeats_a_method(fix.old, object) {
        screening.refuse("the fix implements a method twice");
    }
}

/// Whether all changes are in RAP handlers and savers, which only their framework can create and call.
pub(super) fn are_all_handlers(edited: &[Edited]) -> bool {
    let is_handler = |class: Class| {
        class
            .header()
            .get(Slot::Class)
            .and_then(|base| base.name())
            .is_some_and(|it| it.starts_with("CL_ABAP_BEHAVIOR_"))
    };
    let class_of =
        |one: &Edited<'_>| one.new.first().and_then(|place| place.procedure()?.class()).is_some_and(is_handler);
    !edited.is_empty() && edited.iter().all(class_of)
}

fn places<'p>(program: &'p Program, object: &Object) -> impl Iterator<Item = Place<'p>> {
    object.includes().iter().flat_map(move |include| program.places_in(object, *include))
}

fn test_code<'p>(program: &'p Program, object: &Object) -> Vec<Place<'p>> {
    let classes = program.classes_in(object).into_iter().filter(|class| class.is_for_testing());
    let of_class = |class: Class<'p>| {
        class
            .members()
            .into_iter()
            .map(|(_, member)| member)
            .chain(class.procedures().into_iter().flat_map(|it| it.body()))
    };
    classes.flat_map(of_class).collect()
}

fn macros<'p>(program: &'p Program, object: &Object) -> Vec<Place<'p>> {
    places(program, object).filter(|place| matches!(place.kind, Kind::Define | Kind::MacroBody)).collect()
}

/// The statements outside all classes and procedures. Of those, a program's own data and types may be corrected.
fn loose<'p>(program: &'p Program, object: &Object) -> Vec<Place<'p>> {
    let members: HashSet<Place> = members(program, object).into_iter().collect();
    let is_loose = |place: &Place<'p>| match place.kind {
        _ if members.contains(place) => false,
        _ if place.procedure().is_some() => !object.is_procedural() && place.class().is_none(),
        Kind::Data | Kind::Types if object.is_procedural() => {
            place.has_addition("COMMON PART") || objection_to(*place).is_some()
        }
        Kind::Method | Kind::EndMethod | Kind::Section | Kind::ClassImplementation | Kind::EndClass => false,
        _ => true,
    };
    places(program, object).filter(is_loose).collect()
}

fn procedure_heads<'p>(program: &'p Program, object: &Object) -> Vec<Place<'p>> {
    let procedures = program.procedures_in(object).into_iter().filter(|one| one.kind() != ProcedureKind::Method);
    procedures.filter_map(|procedure| procedure.header()).collect()
}

/// These count for the whole program, even where they stand inside an event block.
fn selection_screen<'p>(program: &'p Program, object: &Object) -> Vec<Place<'p>> {
    let words = ["PARAMETER", "PARAMETERS", "SELECT-OPTIONS", "SELECTION-SCREEN"];
    let declarations = places(program, object).filter(|place| matches!(place.kind, Kind::Data | Kind::Report));
    declarations.filter(|place| words.iter().any(|word| place.has_addition(word))).collect()
}

fn class_heads<'p>(program: &'p Program, object: &Object) -> Vec<Place<'p>> {
    program.classes_in(object).into_iter().map(|class| class.header()).collect()
}

/// Subclasses rely on the protected section as callers do on the public one.
fn interface<'p>(program: &'p Program, object: &Object) -> Vec<Place<'p>> {
    let mut visible = Vec::new();
    for class in program.classes_in(object).into_iter().filter(|class| class.is_global()) {
        for section in [Visibility::Public, Visibility::Protected] {
            let own = class.members().into_iter().filter(|(of, member)| *of == section && member.kind != Kind::Section);
            visible.extend([class.header()].into_iter().chain(own.map(|(_, member)| member)));
        }
    }
    visible
}

/// `BY DATABASE PROCEDURE` and `BY KERNEL MODULE` make the body another language, which the model cannot read.
fn foreign_methods<'p>(program: &'p Program, object: &Object) -> Vec<Place<'p>> {
    let methods = program.procedures_in(object).into_iter().filter_map(|one| Some((one.header()?, one)));
    let foreign = methods.filter(|(header, _)| header.has_addition("BY"));
    foreign.flat_map(|(header, method)| [header].into_iter().chain(method.body())).collect()
}

fn members<'p>(program: &'p Program, object: &Object) -> Vec<Place<'p>> {
    program.classes_in(object).into_iter().flat_map(|class| class.members()).map(|(_, member)| member).collect()
}

fn repeats_a_method(program: &Program, object: &Object) -> bool {
    let mut seen = HashSet::new();
    let mut methods = program.procedures_in(object).into_iter().filter(|one| one.kind() == ProcedureKind::Method);
    methods.any(|method| !seen.insert(method.title()))
}
