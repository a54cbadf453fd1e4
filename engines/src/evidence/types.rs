//! What the source that is shown does not say about types: those of the dictionary, and the classes of a failed cast.

use std::collections::HashSet;

use abap::dump::{Dump, Target, Value};
use abap::semantics::{Place, Program, Shape, Stop, Type};
use abap::syntax::{ExprKind, Slot};

use super::code::{declaration_of, text_at, variables_of};
use super::excerpt::Excerpt;
use super::text::{clipped, fenced, first_lines};

pub(super) const MOST_BYTES: usize = 1_800;
const LONGEST_TYPE: usize = 600;

pub(super) fn describe(program: &Program, dump: &Dump, stack: &[Stop], excerpt: &Excerpt) -> String {
    let Some(Stop { procedure, place: Some(failing), .. }) = stack.first().copied() else { return String::new() };
    let variables = variables_of(failing).into_iter().chain(procedure.parameters()).chain(procedure.locals());
    let is_declared_above = |ty: &Type| {
        declaration_of(ty, failing).is_some_and(|declaration| excerpt.shows(text_at(declaration), declaration.line()))
    };
    let mut listed = HashSet::new();
    let types = variables.flat_map(|variable| std::iter::successors(Some(variable.ty()), inner_type));
    let definitions = types.filter(|ty| !is_declared_above(ty)).filter_map(|ty| definition(&ty));
    let lines = cast(program, dump, failing).into_iter().chain(definitions).filter(|line| listed.insert(line.clone()));
    let lines = first_lines(lines.map(|line| clipped(&line, LONGEST_TYPE)), MOST_BYTES);
    if lines.is_empty() { lines } else { fenced(&lines) }
}

/// The names of what a dump prints of a structure or a table's row, in that order.
pub(super) fn component_names(ty: &Type) -> Vec<String> {
    let Shape::Structure(components) = &ty.row().unwrap_or(ty).shape else { return Vec::new() };
    let names = |(name, ty): &(String, Type)| match ty.shape {
        Shape::Structure(_) => component_names(ty).iter().map(|inner| format!("{name}-{inner}")).collect(),
        _ => vec![name.clone()],
    };
    components.iter().flat_map(names).collect()
}

fn inner_type(ty: &Type) -> Option<Type> {
    match &ty.shape {
        Shape::Table(table) => Some(table.row.clone()),
        Shape::Data(target) => Some(Type::clone(target)),
        _ => None,
    }
}

/// `None` if the name says all that is known.
fn definition(ty: &Type) -> Option<String> {
    let name = ty.name.as_ref()?;
    let what = match &ty.shape {
        Shape::Structure(components) => {
            let each: Vec<String> = components.iter().map(|(name, ty)| format!("{name} {}", unnamed(ty))).collect();
            format!("a structure of {}", each.join(", "))
        }
        Shape::Table(_) | Shape::Elementary { .. } => unnamed(ty),
        _ => return None,
    };
    (!what.eq_ignore_ascii_case(name)).then(|| format!("{name} is {what}"))
}

fn unnamed(ty: &Type) -> String {
    match ty.shape {
        Shape::Table(_) | Shape::Elementary { .. } => Type { name: None, ..ty.clone() }.to_string(),
        _ => ty.to_string(),
    }
}

/// SAP names both classes in the exception. Where a dump lacks that, the statement and its variables tell.
fn cast(program: &Program, dump: &Dump, failing: Place) -> Vec<String> {
    if !dump.runtime_error.as_deref().is_some_and(|error| error.contains("CAST_ERROR")) {
        return Vec::new();
    }
    let stated = |attribute: &str| {
        let mut attributes = dump.exceptions.iter().flat_map(|exception| &exception.attributes);
        let (_, absolute_name) = attributes.find(|(name, value)| name == attribute && !value.is_empty())?;
        absolute_name.rsplit('=').next().map(str::to_owned)
    };
    let held = || {
        let read: Vec<String> = failing.reads().iter().filter_map(|read| read.path()).collect();
        dump.variables().iter().filter(|variable| read.contains(&variable.name)).find_map(|variable| {
            let Value::Reference(reference) = &variable.value else { return None };
            Some(Target::of(reference)?.name().to_owned())
        })
    };
    let wanted = || {
        let is_cast = |kind: &ExprKind| matches!(kind, ExprKind::Construct(construct) if construct.operator == "CAST");
        let target = failing.expressions().find(|expr| is_cast(&expr.kind)).or(failing.get(Slot::Target))?;
        if let Shape::Object(class) = failing.type_of(target).shape { Some(class.name) } else { None }
    };
    let sides = [
        ("The cast got an object of", stated("SOURCE_TYPENAME").or_else(held)),
        ("It needs", stated("TARGET_TYPENAME").or_else(wanted)),
    ];
    let line = |(side, name): (&str, Option<String>)| {
        let name = name?;
        let class = failing.resolve_class(&name).or_else(|| program.class(&name));
        let kin = class.into_iter().flat_map(|class| class.lineage().into_iter().skip(1).chain(class.interfaces()));
        let kin: Vec<&str> = kin.map(|class| class.name()).collect();
        Some(if kin.is_empty() {
            format!("{side} {name}")
        } else {
            format!("{side} {name}, which is also {}", kin.join(", "))
        })
    };
    sides.into_iter().filter_map(line).collect()
}
