//! A lookup finds nothing because two parts of its key are swapped, or because it takes the wrong value for one.

use abap::semantics::{Shape, Type};
use abap::syntax::{Comparison, Expr, ExprKind};

use crate::builtin::rules::reading::expressions::last_name;
use crate::builtin::rules::reading::flow::{feeding_variables, is_input, is_own, unused};
use crate::builtin::rules::reading::lookup::{KeyPart, Lookup};
use crate::builtin::rules::reading::words::are_alike;
use crate::builtin::rules::repair::{Basis, Repair, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;
use crate::reproduction::fields;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let Some(lookup) = Lookup::only_failed(site) else { return Ok(Vec::new()) };
    let swaps = swaps(site, &lookup);
    Ok(if swaps.is_empty() {
        lookup.key.iter().flat_map(|part| other_values(site, &lookup, part)).collect()
    } else {
        swaps
    })
}

fn swaps(site: &FaultSite, lookup: &Lookup) -> Vec<Repair> {
    let pairs =
        (0..lookup.key.len()).flat_map(|first| (first + 1..lookup.key.len()).map(move |second| (first, second)));
    let swap = |(first, second): (usize, usize)| {
        let (one, other) = (&lookup.key[first], &lookup.key[second]);
        let mut sought = lookup.sought(site);
        (sought[first].1, sought[second].1) = (sought[second].1.clone(), sought[first].1.clone());
        let are_crossed = (is_named_for(other.value, one.column) && !is_named_for(one.value, one.column))
            || (is_named_for(one.value, other.column) && !is_named_for(other.value, other.column));
        let are_in_order = is_named_for(one.value, one.column) && is_named_for(other.value, other.column);
        let finds_row = lookup.has_row(site, &sought) && one.comparison == other.comparison;
        (one.value != other.value && (are_crossed || (finds_row && !are_in_order))).then_some(())?;
        let (columns, table) = (format!("{} and {}", one.column, other.column), site.title(lookup.table));
        Some(
            Rewrite::of(site).swap(one.value, other.value).correction(
                format!(
                    "{} looks into {table} with the values for {columns} swapped, and finds nothing.{}",
                    site.name(),
                    site.inputs()
                ),
                format!("The values for {columns} change places in \"{}\", for every input.", lookup.place.text()),
                Basis::code_or(
                    (are_crossed && (finds_row || lookup.rows(site).is_empty()))
                        .then(|| format!("each value is named like the other's column, in the key of {table}")),
                    format!("Are the values for {columns} swapped in \"{}\"?", lookup.place.text()),
                ),
            ),
        )
    };
    pairs.filter_map(swap).collect()
}

/// Tries the other components of the same structure, and the procedure's other variables.
fn other_values(site: &FaultSite, lookup: &Lookup, part: &KeyPart) -> Vec<Repair> {
    if part.comparison != Comparison::Equal
        || !part.value.is_data()
        || is_named_for(part.value, part.column) && lookup.rows(site).is_empty()
    {
        return Vec::new();
    }
    let is_number = |ty: &Type| ty.builtin().map(|kind| kind.is_numeric());
    let wanted = is_number(&lookup.place.type_of(part.value));
    let (idle, table, old) = (unused(site), site.title(lookup.table), site.title(part.value));
    let repair =
        |(written, name, value): (String, String, Option<String>)| {
            let mut sought = lookup.sought(site);
            sought.iter_mut().filter(|(column, _)| *column == part.column).for_each(|own| own.1 = value.clone());
            let finds_row = lookup.has_row(site, &sought) && !lookup.has_row(site, &lookup.sought(site));
            let is_better_named = are_alike(&name, part.column) && !is_named_for(part.value, part.column);
            let is_rival = is_better_named
                || (finds_row
                    && wanted == Some(false)
                    && (are_alike(&name, part.column) || !is_named_for(part.value, part.column)));
            (is_rival
                && !written.eq_ignore_ascii_case(&old)
                && idle.iter().all(|own| !own.name().eq_ignore_ascii_case(&written)))
            .then_some(())?;
            let new = written.to_uppercase();
            Some(Rewrite::of(site).replace(part.value.span.clone(), &written).correction(
                format!(
                    "{} looks for {old} in the column {} of {table}, and finds nothing.{}",
                    site.name(),
                    part.column,
                    site.inputs()
                ),
                format!("\"{}\" now looks for {new}, for every input.", lookup.place.text()),
                Basis::code_or(
                    (is_better_named && finds_row).then(|| {
                        format!("{new} is named like the column {}, and {table} holds its value", part.column)
                    }),
                    format!("Should \"{}\" look for {new} in place of {old}?", lookup.place.text()),
                ),
            ))
        };
    let candidates = neighbours(site, lookup, part.value)
        .into_iter()
        .filter(|(_, _, ty, _)| wanted.is_some() && is_number(ty) == wanted);
    candidates.map(|(written, name, _, value)| (written, name, value)).filter_map(repair).collect()
}

/// Each as it is written, with its last name, its type and its value in the dump.
fn neighbours(site: &FaultSite, lookup: &Lookup, value: &Expr) -> Vec<(String, String, Type, Option<String>)> {
    let shown = |name: &str| site.frame?.variables.iter().find(|own| own.name == name).map(|own| own.value.to_string());
    // What the key is made of is no other value.
    let feeding = feeding_variables(lookup.place, value);
    let variables =
        site.procedure.parameters().into_iter().chain(site.procedure.locals()).filter(|own| !feeding.contains(own));
    let has_value = |own: &abap::semantics::Variable| {
        is_own(*own)
            && !site.outputs().contains(own)
            && (is_input(*own) || own.writers().iter().any(|writer| writer.index() < lookup.place.index()))
    };
    let mut all: Vec<_> = variables
        .filter(has_value)
        .map(|own| (own.name().to_lowercase(), own.name().to_owned(), own.ty(), shown(own.name())))
        .collect();
    if let ExprKind::Component(structure, _) = &value.kind
        && let ty = lookup.place.type_of(structure)
        && let Shape::Structure(components) = &ty.shape
    {
        let cells = if let Some(abap::dump::Value::Structure { components, .. }) = site.value(structure) {
            components
        } else {
            Vec::new()
        };
        let cells = fields(&cells, &ty).unwrap_or_default();
        let cell = |name: &str| cells.iter().find(|field| field.path == name).map(|field| field.text.clone());
        all.extend(components.iter().map(|(name, ty)| {
            (format!("{}-{}", site.written(structure), name.to_lowercase()), name.clone(), ty.clone(), cell(name))
        }));
    }
    all
}

fn is_named_for(value: &Expr, column: &str) -> bool {
    last_name(value).is_some_and(|name| are_alike(name, column))
}
