//! What a call can touch, and so what its test must set up and can look at.

use std::collections::{BTreeSet, HashSet};

use abap::ObjectName;
use abap::semantics::{Class, Place, Procedure, Variable};
use abap::syntax::{Call, Callee, Kind, Slot};

use super::stack::short;

pub(super) struct Footprint<'p> {
    pub read: HashSet<Variable<'p>>,
    /// The procedure's own writes come first.
    pub written: Vec<Variable<'p>>,
    /// The names of the methods that it may call.
    pub called: HashSet<String>,
    /// The database tables that it may read.
    pub tables: BTreeSet<String>,
    /// The function modules of others that it may call.
    pub functions: BTreeSet<String>,
}

impl<'p> Footprint<'p> {
    pub fn of(procedure: Procedure<'p>) -> Self {
        let (read, written, called, tables, functions) = Default::default();
        let mut reach = Self { read, written, called, tables, functions };
        for place in statements(procedure) {
            reach.read.extend(place.read_variables());
            reach.written.extend(place.written_variables());
            let methods = place.invocations().into_iter().filter_map(|invocation| invocation.method());
            reach.called.extend(methods.map(|method| short(method.name()).to_owned()));
            reach.note_system_access(place);
        }
        let constructors = procedure.class().into_iter().filter_map(|class| class.implementation("CONSTRUCTOR"));
        constructors.flat_map(statements).for_each(|place| reach.note_system_access(place));
        reach
    }

    fn note_system_access(&mut self, place: Place) {
        self.tables.extend(selected_tables(place));
        self.functions.extend(foreign_function(place).map(|(name, _)| name.to_owned()));
    }

    pub fn uses(&self, variable: Variable<'p>) -> bool {
        self.read.contains(&variable) || self.written.contains(&variable)
    }
}

/// Whether one of its methods reads the database or has an effect.
pub(super) fn depends_on_system(class: Class) -> bool {
    let selects = |procedure| statements(procedure).any(|place| place.kind == Kind::Select);
    let mut procedures = class.lineage().into_iter().flat_map(|class| class.procedures());
    procedures.any(|procedure| procedure.effect().is_some() || selects(procedure))
}

pub(super) fn selected_tables(place: Place) -> Vec<String> {
    let tables = place.statement().all(Slot::Database).filter(|_| place.kind == Kind::Select);
    tables.filter_map(|table| table.path()).collect()
}

/// A direct call of a function module that is SAP's or was not read, and is not known to be harmless.
pub(super) fn foreign_function(place: Place<'_>) -> Option<(&str, &Call)> {
    let invocations =
        (place.kind == Kind::CallFunction && place.own_effect().is_none()).then(|| place.invocations())?;
    invocations.into_iter().filter(|invocation| invocation.foreign_effect().is_some()).find_map(|invocation| {
        let call = invocation.call?;
        let Callee::Function(name) = &call.callee else { return None };
        ObjectName::new(name).is_ok().then_some((name.as_str(), call))
    })
}

fn statements(procedure: Procedure<'_>) -> impl Iterator<Item = Place<'_>> {
    let others = procedure.reachable().into_iter().filter(move |other| *other != procedure && !other.is_standard());
    [procedure].into_iter().chain(others).flat_map(|procedure| procedure.body())
}
