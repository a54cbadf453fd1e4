//! Where a value comes from, and how a procedure ends.

use abap::semantics::{Place, Procedure, Shape, Variable, VariableKind};
use abap::syntax::{Callee, Direction, Expr, ExprKind, Kind, Operator, Slot, Usage, Visibility};

use super::expressions::{Assignment, argument_of, contains, is_same, rests_on};
use crate::builtin::rules::site::{FaultSite, constant, declared_exceptions};

/// A value that comes a longer way than this is not followed further.
const MOST_ORIGINS: usize = 40;
const MOST_SETTERS: usize = 3;

/// The statements that give the expression its value, nearest first, also in the procedures that it calls.
/// However a table or a text is filled, it can be empty, so what is only measured is not followed.
pub fn origins<'a>(place: Place<'a>, expr: &'a Expr) -> Vec<Place<'a>> {
    let mut found = writers_of(place, &[expr]);
    let mut next = 0;
    while let Some(&origin) = found.get(next).filter(|_| found.len() < MOST_ORIGINS) {
        let passes_on = !matches!(origin.kind, Kind::Select | Kind::ReadTable | Kind::Loop);
        let read = origin.statement().operands.iter().filter(|own| matches!(own.usage, Usage::Read | Usage::Change));
        let read: Vec<&Expr> = read.filter(|_| passes_on).map(|operand| &operand.expr).collect();
        for writer in writers_of(origin, &read) {
            if !found.contains(&writer) {
                found.push(writer);
            }
        }
        next += 1;
    }
    found
}

/// The variables that the expression reads, and those of the same procedure from which they get their values.
pub fn feeding_variables<'a>(place: Place<'a>, expr: &'a Expr) -> Vec<Variable<'a>> {
    let own = origins(place, expr).into_iter().filter(|origin| origin.procedure() == place.procedure());
    let direct = expr.reads().into_iter().filter_map(|read| place.variable(read));
    direct.chain(own.flat_map(|origin| origin.read_variables())).collect()
}

/// `row-price = ...` gives `row-quantity` no value.
fn sets_only_a_sibling(writer: Place, read: &Expr) -> bool {
    let target = Assignment::of(writer.statement()).filter(|_| writer.writes().len() == 1).map(|own| own.target);
    let Some((written, read)) = target.and_then(Expr::path).zip(read.path()) else { return false };
    let mut steps = written.split('-').zip(read.split('-'));
    steps.next().is_some_and(|(one, other)| one == other) && steps.any(|(one, other)| one != other)
}

fn writers_of<'a>(place: Place<'a>, exprs: &[&'a Expr]) -> Vec<Place<'a>> {
    let parts = || exprs.iter().flat_map(|expr| expr.walk());
    let measured: Vec<&Expr> = parts().filter_map(|part| argument_of(part, &["LINES", "STRLEN"])).collect();
    let reads = exprs.iter().flat_map(|expr| expr.reads()).filter(|read| !measured.iter().any(|m| contains(m, read)));
    let mut writers = Vec::new();
    for (read, variable) in reads.filter_map(|read| Some((read, place.variable(read)?))) {
        let all = if is_own(variable) { place.definitions(variable) } else { variable.writers() };
        writers.extend(all.into_iter().filter(|writer| !sets_only_a_sibling(*writer, read)));
    }
    if parts().any(|part| part.call().is_some_and(|call| !call.is_builtin())) {
        let outputs = callees(place).into_iter().flat_map(|callee| callee.parameters()).filter(|p| !is_input(*p));
        writers.extend(outputs.flat_map(|output| output.writers()));
    }
    writers.retain(|writer| !writer.kind.is_declaration());
    writers.truncate(MOST_ORIGINS);
    writers
}

/// The customer's procedures that a statement can call.
pub fn callees<'a>(place: Place<'a>) -> Vec<Procedure<'a>> {
    place.invocations().iter().filter(|call| call.call.is_some()).flat_map(|call| call.procedures()).collect()
}

/// The last statement above the site that gives the subject a value, or points it somewhere.
pub fn last_write<'a>(site: &FaultSite<'a>, before: Place<'a>, subject: &Expr) -> Option<Place<'a>> {
    site.before(before).iter().rev().copied().find(|place| replaces(*place, subject))
}

/// Whether the subject, or the structure that holds it, is another afterwards.
pub fn replaces(place: Place, subject: &Expr) -> bool {
    let is_symbol = subject.name().is_some_and(|name| name.starts_with('<'));
    place.writes().iter().any(|(written, usage)| rests_on(subject, written) && (*usage == Usage::Bind || !is_symbol))
}

/// Whether `later` can only run after `earlier` has.
pub fn always_precedes(earlier: Place, later: Place) -> bool {
    let branch = |place: Place| {
        let block = place.tree().around(place.index()).next();
        block.map(|block| (block.start(), block.head_of(place.index())))
    };
    let mut around = later.tree().around(later.index()).map(|block| (block.start(), block.head_of(later.index())));
    let is_try = |(start, head): (usize, usize)| start == head && earlier.tree().statements()[start].kind == Kind::Try;
    earlier.index() < later.index() && branch(earlier).is_none_or(|own| is_try(own) || around.any(|other| other == own))
}

pub fn is_in_loop(place: Place) -> bool {
    place.tree().around(place.index()).any(|block| block.is_loop)
}

/// Whether it lives only as long as a call.
pub fn is_own(variable: Variable) -> bool {
    matches!(variable.kind(), VariableKind::Local | VariableKind::Parameter(_))
}

pub fn is_input(variable: Variable) -> bool {
    variable.kind() == VariableKind::Parameter(Direction::Importing)
}

/// Whether only its own class can give the variable a value, and never does.
pub fn is_never_set(variable: Variable) -> bool {
    let is_closed = match variable.kind() {
        VariableKind::Local => true,
        VariableKind::Attribute | VariableKind::StaticAttribute => {
            variable.visibility() == Visibility::Private || variable.is_read_only()
        }
        _ => false,
    };
    is_closed && variable.value().is_none() && variable.writers().iter().all(|writer| writer.kind == Kind::Clear)
}

/// The parameters and local variables that have a value at the site, and that nothing reads.
pub fn unused<'a>(site: &FaultSite<'a>) -> Vec<Variable<'a>> {
    let (mut set, mut read) = (std::collections::HashSet::new(), std::collections::HashSet::new());
    for &place in &site.body {
        let own = Assignment::of(place.statement()).map(|assignment| assignment.target);
        let own =
            own.filter(|target| target.root().is_some_and(|root| !root.starts_with('<')) && target.base().is_none());
        let reads = place.reads().into_iter().filter(|read| own.is_none_or(|own| !is_same(read, own)));
        read.extend(reads.filter_map(Expr::root).map(str::to_owned));
        // Writing through a field symbol or a reference is a use of it.
        let through = place.writes().into_iter().filter(|(_, usage)| *usage != Usage::Bind);
        read.extend(
            through.filter_map(|(expr, _)| expr.root().filter(|root| root.starts_with('<'))).map(str::to_owned),
        );
        read.extend(place.expansion().iter().flat_map(|inner| inner.reads()).filter_map(Expr::root).map(str::to_owned));
        if place.index() < site.place.index() {
            let found = place.get(Slot::Assigning).filter(|_| place.kind == Kind::ReadTable);
            set.extend(own.or(found).and_then(Expr::root).map(str::to_owned));
        }
    }
    let locals = site.procedure.locals().into_iter().filter(|local| set.contains(local.name()));
    let inputs = site.procedure.parameters().into_iter().filter(|parameter| is_input(*parameter));
    locals.chain(inputs).filter(|variable| !read.contains(variable.name())).collect()
}

/// An integer as `factor * size + constant`, where `size` is the length of a text or the lines of a table.
#[derive(Clone, Copy, PartialEq)]
pub struct Linear {
    pub factor: i64,
    pub constant: i64,
}

impl Linear {
    /// Follows a variable to the one statement that sets it.
    pub fn of<'a>(site: &FaultSite<'a>, place: Place<'a>, expr: &'a Expr, measured: &Expr) -> Option<Self> {
        Self::within(MOST_SETTERS, site, place, expr, measured)
    }

    fn within<'a>(
        setters: usize,
        site: &FaultSite<'a>,
        place: Place<'a>,
        expr: &'a Expr,
        measured: &Expr,
    ) -> Option<Self> {
        let expr = expr.ungrouped();
        if let Some(constant) = constant(place, expr) {
            return Some(Self { factor: 0, constant: constant.parse::<i32>().ok()?.into() });
        }
        if let Some(inner) = argument_of(expr, &["STRLEN", "XSTRLEN", "NUMOFCHAR", "LINES"]) {
            let is_unchanged = !site
                .between(place, site.place)
                .iter()
                .any(|other| other.writes().iter().any(|(w, _)| is_same(w, inner)));
            return (is_same(inner, measured) && is_unchanged).then_some(Self { factor: 1, constant: 0 });
        }
        if let ExprKind::Arithmetic(operator @ (Operator::Add | Operator::Subtract), left, right) = &expr.kind {
            let sign = if *operator == Operator::Add { 1 } else { -1 };
            let (left, right) = (
                Self::within(setters, site, place, left, measured)?,
                Self::within(setters, site, place, right, measured)?,
            );
            return Some(Self {
                factor: left.factor + sign * right.factor,
                constant: left.constant + sign * right.constant,
            });
        }
        let setter = only_setter(place, expr).filter(|setter| setter.index() < place.index())?;
        if setter.kind == Kind::Describe {
            return setter
                .get(Slot::Table)
                .filter(|table| is_same(table, measured))
                .map(|_| Self { factor: 1, constant: 0 });
        }
        let assignment = Assignment::of(setter.statement()).filter(|assignment| !assignment.accumulates)?;
        Self::within(setters.checked_sub(1)?, site, setter, assignment.value, measured)
    }
}

/// The statement that sets a local variable, if only one can have.
pub fn only_setter<'a>(place: Place<'a>, expr: &Expr) -> Option<Place<'a>> {
    let variable =
        place.variable(expr).filter(|variable| variable.kind() == VariableKind::Local && expr.base().is_none())?;
    let mut setters = place.definitions(variable).into_iter().filter(|setter| !setter.kind.is_declaration());
    setters.next().filter(|_| setters.next().is_none())
}

/// The exception with which a statement ends its procedure: a class or a classic one, also through a helper that does
/// nothing but raise it.
pub fn raised(place: Place) -> Option<String> {
    raised_directly(place).or_else(|| {
        let [helper] = callees(place)[..] else { return None };
        let body = helper.body();
        let last = *body.last().filter(|_| matches!(place.kind, Kind::Call | Kind::Perform))?;
        let leaves_early = body.iter().any(|other| matches!(other.kind, Kind::Return | Kind::Check | Kind::Exit));
        let through_second = || {
            callees(last)
                .into_iter()
                .any(|second| second.body().last().is_some_and(|end| raised_directly(*end).is_some()))
        };
        let declared =
            || declared_exceptions(helper).first().cloned().filter(|_| last.kind == Kind::Call && through_second());
        raised_directly(last).or_else(declared).filter(|_| !leaves_early)
    })
}

fn raised_directly(place: Place) -> Option<String> {
    match place.kind {
        Kind::Raise | Kind::Message => place.name().map(str::to_owned),
        Kind::RaiseException => place
            .calls()
            .iter()
            .find_map(|call| match &call.callee {
                Callee::New(class) => class.clone(),
                _ => None,
            })
            .or_else(|| match place.type_of(place.get(Slot::Source)?).shape {
                Shape::Object(class) => Some(class.name.to_string()),
                _ => None,
            }),
        Kind::Macro => place.expansion().last().filter(|last| last.kind == Kind::RaiseException).and_then(|last| {
            last.calls()
                .iter()
                .find_map(|call| if let Callee::New(class) = &call.callee { class.clone() } else { None })
        }),
        _ => None,
    }
}

/// The statements of each branch of the block that this statement opens.
pub fn branches<'a>(head: Place<'a>) -> Vec<(Place<'a>, Vec<Place<'a>>)> {
    let (Some(block), extent) = (head.tree().opened_by(head.index()), head.extent()) else { return Vec::new() };
    let at = |index: usize| index - head.index();
    block.branches().map(|(own, inside)| (extent[at(own)], extent[at(inside.start)..at(inside.end)].to_vec())).collect()
}

/// The database table that a `SELECT` reads.
pub fn selected_table<'a>(place: Place<'a>) -> Option<&'a str> {
    place.statement().get(Slot::Database).filter(|_| place.kind == Kind::Select)?.name()
}
