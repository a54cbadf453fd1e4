//! Other places where the same fault can happen: the same source of a bad value, used in the same way, unchecked.

use super::fault::{Fault, SuspectOperand};
use super::{Slice, raised, runaway};
use crate::dump::Dump;
use crate::semantics::{Place, Procedure, Variable, VariableKind};
use crate::syntax::{Expr, ExprKind, Kind, Slot};

const MOST_SIMILAR: usize = 20;
/// Each candidate costs a walk through its procedure, so this keeps the search linear.
const MOST_PER_PROCEDURE: usize = 100;

/// What stays the same wherever a value comes from the same source.
#[derive(PartialEq)]
enum Provenance<'p> {
    /// An attribute or a global, with the component.
    Shared(Variable<'p>, Option<String>),
    Result(Procedure<'p>),
    Database(String),
}

impl<'p> Slice<'p> {
    /// Whether the fault is of a kind that [`Slice::similar`] looks for.
    pub fn can_recur(&self) -> bool {
        match self.fault {
            _ if self.origin.get(Slot::Entries).is_some() => true,
            Fault::Classic | Fault::Uncaught => self.origin != self.stop,
            Fault::Stop | Fault::Elsewhere | Fault::Other => false,
            _ => !self.suspects.is_empty(),
        }
    }

    /// In all customer code that the program holds, but not in tests.
    pub fn similar(&self) -> Vec<Place<'p>> {
        let is_new = |place: &Place| {
            ![self.stop, self.origin].contains(place)
                && !place.is_standard()
                && place.class().is_none_or(|own| !own.is_for_testing())
        };
        let procedures = self.stop.index.customer_procedures();
        let found = match self.fault {
            _ if !self.can_recur() => Vec::new(),
            _ if self.origin.get(Slot::Entries).is_some() => {
                let unchecked = |place| Some(runaway::all_entries(place, &Dump::default())?.place);
                procedures.flat_map(Procedure::body).filter_map(unchecked).collect()
            }
            Fault::Classic | Fault::Uncaught => self.careless_callers(),
            _ => procedures.flat_map(|procedure| self.same_risk(procedure)).collect(),
        };
        found.into_iter().filter(is_new).take(MOST_SIMILAR).collect()
    }

    /// The other calls that let the same exception go.
    fn careless_callers(&self) -> Vec<Place<'p>> {
        let calls = self.stop.procedure().map(Procedure::callers).unwrap_or_default().into_iter();
        let is_careless = |place: Place, listed: Vec<&str>| match self.fault {
            Fault::Classic => !listed.iter().any(|&name| name == "OTHERS" || Some(name) == self.stop.name()),
            _ => {
                let declared = place.procedure().and_then(Procedure::method).map(|own| &own.signature().exceptions);
                raised(self.stop).is_some() && !is_in_try(place) && declared.is_none_or(Vec::is_empty)
            }
        };
        calls
            .filter(|own| own.call.is_some_and(|call| is_careless(own.place, call.exceptions().collect())))
            .map(|own| own.place)
            .collect()
    }

    fn same_risk(&self, procedure: Procedure<'p>) -> Vec<Place<'p>> {
        let wanted: Vec<Provenance> = self.suspects.iter().filter_map(source).collect();
        let given_by =
            |own: &SuspectOperand<'p>| Some(own.place.definitions(own.place.variable(own.expr)?).first()?.kind);
        let is_copy = |own: &SuspectOperand<'p>| {
            own.place.kind == self.stop.kind
                && own.place.normal() == self.stop.normal()
                && given_by(own) == self.suspects.first().and_then(given_by)
        };
        let suspects =
            procedure.body().into_iter().flat_map(|place| self.fault.suspects(place, None)).take(MOST_PER_PROCEDURE);
        let same = suspects
            .filter(|own| is_copy(own) || (!wanted.is_empty() && source(own).is_some_and(|own| wanted.contains(&own))));
        let unchecked = same.filter(|own| !is_asked_about(own.place, own.expr) && !is_in_try(own.place));
        let mut places: Vec<Place> = unchecked.map(|own| own.place).collect();
        places.dedup();
        places
    }
}

fn source<'p>(suspect: &SuspectOperand<'p>) -> Option<Provenance<'p>> {
    let SuspectOperand { place, expr, .. } = *suspect;
    direct_source(place, expr).or_else(|| {
        let write = *place.definitions(place.variable(expr)?).first()?;
        let database = || Some(Provenance::Database(write.get(Slot::Database)?.path()?));
        let called = || {
            Some(Provenance::Result(
                write.invocations().iter().filter(|own| own.call.is_some()).flat_map(|own| own.procedures()).next()?,
            ))
        };
        let read = || direct_source(write, write.statement().get(Slot::Table).or(write.statement().get(Slot::Source))?);
        database().or_else(read).or_else(called).filter(|_| write.kind != Kind::Loop || !suspect.is_pointer)
    })
}

fn direct_source<'p>(place: Place<'p>, expr: &Expr) -> Option<Provenance<'p>> {
    if let Some(call) = expr.call() {
        let invocation =
            place.invocations().into_iter().find(|own| own.call.is_some_and(|own| std::ptr::eq(own, call)))?;
        return invocation.procedures().next().map(Provenance::Result);
    }
    let variable = place.variable(expr)?;
    let component = if let ExprKind::Component(_, name) = &expr.kind { Some(name.clone()) } else { None };
    let is_shared =
        matches!(variable.kind(), VariableKind::Attribute | VariableKind::StaticAttribute | VariableKind::Global);
    is_shared.then_some(Provenance::Shared(variable, component))
}

/// Whether a condition on the way here looks at the value, or at the `sy-subrc` of the statement that gave it, or
/// whether the procedure has made the value itself.
pub(super) fn is_asked_about(place: Place, expr: &Expr) -> bool {
    let Some(variable) = place.variable(expr) else { return false };
    let gave_it = |earlier: &Place| {
        earlier.written_variables().contains(&variable) || earlier.read_variables().contains(&variable)
    };
    let asks = |earlier: Place| {
        let is_made = matches!(earlier.kind, Kind::CreateObject | Kind::CreateData)
            || earlier
                .get(Slot::Source)
                .and_then(Expr::call)
                .is_some_and(|call| matches!(call.callee, crate::syntax::Callee::New(_)));
        let is_question = earlier.get(Slot::Condition).is_some() || earlier.kind == Kind::Case;
        let is_about_it = || {
            earlier.read_variables().contains(&variable)
                || (earlier.reads_subrc() && earlier.subrc_source().iter().any(gave_it))
        };
        ((is_question && is_about_it()) || (is_made && earlier.written_variables().contains(&variable))).then_some(true)
    };
    let is_own_question =
        place.expressions().any(|own| matches!(&own.kind, ExprKind::Is { operand, .. } if **operand == *expr));
    is_own_question || !place.search(asks).writes.is_empty()
}

fn is_in_try(place: Place) -> bool {
    let mut around = place.tree().around(place.index());
    around.any(|block| place.beside(block.start()).kind == Kind::Try && block.head_of(place.index()) == block.start())
}
