//! SAP's doubles for tables and function modules, which open a fence while they are there.

use std::collections::BTreeSet;

use abap::semantics::Place;
use abap::syntax::{Callee, ExprKind, Kind, Slot};

use super::reach::Reach;
use super::rewrite::{Copying, is_plain, opening};
use super::signals;
use super::splices::Splices;

/// Tells a doubled function module from a table of the same name.
pub(super) const FUNCTION: &str = "FUNCTION ";

/// A write or a call gets past its fence from the statement that doubles its table or module, until one may end that.
pub(super) fn follow(place: Place, splices: &mut Splices) {
    let mut calls = place.parts().iter().flat_map(|statement| statement.calls());
    let may_end = calls.any(|call| match &call.callee {
        Callee::Method(_, name) => name.ends_with("DESTROY") || name.contains("REDIRECTION"),
        Callee::Dynamic(_) => true,
        _ => false,
    });
    if may_end {
        splices.insert(opening(place).whole.start, signals::FORGET_DOUBLES);
    } else if let Some(names) = doubled_by(place) {
        splices.insert(place.whole.end, signals::doubled(&names));
    }
}

/// The tables or function modules for which this statement makes SAP's doubles, if it lists them as plain literals.
pub(super) fn doubled_by(place: Place) -> Option<Vec<String>> {
    let call = place.statement().get(Slot::Source).filter(|_| place.kind == Kind::Assign && is_plain(place))?.call()?;
    let kind = match &call.callee {
        Callee::Static(class, method) if class == "CL_OSQL_TEST_ENVIRONMENT" && method == "CREATE" => "",
        Callee::Static(class, method) if class == "CL_FUNCTION_TEST_ENVIRONMENT" && method == "CREATE" => FUNCTION,
        _ => return None,
    };
    let mut names = Vec::new();
    for part in call.arguments.first()?.value.walk() {
        match &part.kind {
            ExprKind::Text(name) => names.push(format!("{kind}{}", abap::ObjectName::new(name).ok()?)),
            ExprKind::Construct(list) if ["VALUE", ""].contains(&list.operator.as_str()) => {}
            _ => return None,
        }
    }
    Some(names)
}

/// The one table that a statement writes over the standard connection.
pub(super) fn written_table(place: Place) -> Option<String> {
    let is_sql = matches!(place.kind, Kind::DatabaseWrite | Kind::Insert | Kind::Modify | Kind::Delete);
    let table = place.get(Slot::Database).or(place.get(Slot::Table))?.name()?;
    (is_sql && !place.tokens().iter().any(|token| token.is("CONNECTION"))).then(|| table.to_owned())
}

/// The database tables that the new tests may read, and give no double.
pub(super) fn undoubled_tables(rewrite: &Copying) -> Vec<String> {
    let reach = Reach::of_tests(&rewrite.plan, rewrite.pools, |test| rewrite.new_tests.contains(&test.header()));
    let places = Vec::from_iter(reach.procedures.iter().flat_map(|procedure| procedure.body()));
    let selects = places.iter().filter(|place| matches!(place.kind, Kind::Select | Kind::Cursor));
    let read =
        BTreeSet::from_iter(selects.flat_map(|select| select.all(Slot::Database)).filter_map(|table| table.path()));
    let doubled = BTreeSet::from_iter(places.iter().filter_map(|place| doubled_by(*place)).flatten());
    read.difference(&doubled).cloned().collect()
}
