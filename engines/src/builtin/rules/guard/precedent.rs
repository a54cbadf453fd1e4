//! What the code does in the very same case elsewhere: where the same thing is missing, and a check sees that.
//!
//! A check of anything else is no precedent, however near it stands. Copying its `CONTINUE` would make rows vanish.

use abap::semantics::{Place, Procedure};
use abap::syntax::{Comparison, Expr, ExprKind, Kind, Predicate, Slot};

use super::exceptions::gives_reason;
use super::reaction::Reaction;
use super::skipping::{self, EffectIfInitial};
use super::{Check, Gap, Missing, Ruling};
use crate::builtin::rules::reading::expressions::{Assignment, argument_of, construct, is_same, last_name};
use crate::builtin::rules::reading::flow::{branches, callees, is_in_loop, is_own, last_write, raised};
use crate::builtin::rules::reading::lookup::Lookup;
use crate::builtin::rules::repair::{Basis, Intended};
use crate::builtin::rules::rewrite::copy_of;
use crate::builtin::rules::site::{FaultSite, declared_exceptions};

struct Precedent<'a> {
    check: Place<'a>,
    /// What runs if the thing is there, as far as the check encloses it.
    guarded: Vec<Place<'a>>,
    /// What runs if it is not. For a `CHECK` or a table expression that is nothing.
    reaction: Vec<Place<'a>>,
}

#[derive(PartialEq)]
enum Conduct {
    Raises(String),
    /// The procedure ends with an empty result.
    GivesNothing,
    SkipsRow,
    /// It does without, and goes on.
    GoesOn,
    /// It takes this constant or literal.
    Takes(String),
    Other,
}

const MOST_PRECEDENTS: usize = 12;

/// Says of a simple condition whether its being true means that the thing is there. `None` if it is about another.
type TruthTest<'t> = &'t dyn Fn(&Expr) -> Option<bool>;

pub(super) fn ruling<'a>(site: &FaultSite<'a>, gap: &Gap<'a>) -> Option<Ruling> {
    let all = precedents(site, gap);
    let is_own_procedure = |own: &&Precedent| own.check.procedure() == Some(site.procedure);
    // Whether a procedure may raise an exception decides what it does, so only those count that are like this one.
    let can_raise = |procedure: Option<Procedure>| procedure.is_some_and(|own| !declared_exceptions(own).is_empty());
    let is_optional = matches!(gap.missing, Missing::Object { optional: Some(_) });
    let is_alike =
        |own: &&Precedent| is_optional || can_raise(own.check.procedure()) == can_raise(Some(site.procedure));
    let mut closest: Vec<&Precedent> = all.iter().filter(is_own_procedure).collect();
    if closest.is_empty() {
        closest = all.iter().filter(is_alike).collect();
    }
    closest.sort_by_key(|own| own.check.index().abs_diff(site.place.index()));
    closest.truncate(MOST_PRECEDENTS);
    let first = *closest.first()?;
    let conduct = first.conduct();
    let is_quiet = |conduct: &Conduct| matches!(conduct, Conduct::GivesNothing | Conduct::GoesOn);
    let agrees = |other: Conduct| other == conduct || (is_quiet(&other) && is_quiet(&conduct));
    closest.iter().all(|other| agrees(other.conduct())).then_some(())?;

    let is_here = is_own_procedure(&first);
    let is_simply_skipped =
        gap.uses.iter().all(|used| matches!(EffectIfInitial::of(gap, used), Ok(EffectIfInitial::Nothing)));
    let reactions = match conduct {
        Conduct::Raises(exception) => {
            let is_declared = is_here || declared_exceptions(site.procedure).contains(&exception);
            let tells_it_here = is_here && !matches!(gap.missing, Missing::Line(_) | Missing::Number | Missing::Class);
            let lines = first
                .copy(site)
                .filter(|_| is_declared && (tells_it_here || !first.reaction.iter().any(|own| gives_reason(*own))))?;
            vec![(Reaction::Leave(lines, format!("raises {exception}")), Intended::Raises(exception))]
        }
        Conduct::SkipsRow if is_here && first.check.loops() == site.place.loops() && first.reaction.len() <= 1 => {
            vec![(Reaction::Continue, Intended::Calculated)]
        }
        Conduct::Takes(value) if first.takes_the_same(gap) => vec![(Reaction::StandIn(value), Intended::Calculated)],
        _ if !is_quiet(&conduct) => return None,
        _ if is_optional && is_simply_skipped => {
            let takes_answer = |places: &[Place]| places.iter().any(|place| !place.writes().is_empty());
            let has_same_form = gap.uses.iter().all(skipping::only_tells)
                || closest.iter().any(|own| takes_answer(&own.guarded) || own.conduct() == Conduct::GivesNothing);
            Some(vec![(Reaction::GoOn, Intended::Calculated)]).filter(|_| has_same_form)?
        }
        _ if closest.iter().any(|own| own.conduct() == Conduct::GivesNothing)
            && !is_in_loop(site.place)
            && only_answers(site) =>
        {
            let skipped = is_simply_skipped.then_some(Reaction::GoOn);
            skipped.into_iter().chain([Reaction::Return(None)]).map(|own| (own, Intended::Initial)).collect()
        }
        _ => return None,
    };
    let procedure = first.check.procedure().map_or("", |own| own.name());
    Some(Ruling { reactions, basis: Basis::code(format!("{procedure} does so after \"{}\"", first.check.text())) })
}

/// Whether a check of the subject keeps the statement from running without it.
pub(in crate::builtin::rules) fn is_checked(place: Place, subject: &Expr) -> bool {
    let test = |condition: &Expr| presence(condition, subject);
    let condition = |head: usize| place.tree().statements()[head].get(Slot::Condition);
    let own = place.get(Slot::Condition).is_some_and(|own| own.walk().any(|part| test(part).is_some()));
    own || place.tree().around(place.index()).any(|block| {
        let head = block.head_of(place.index());
        let mut passed =
            block.heads.iter().take_while(|earlier| **earlier < head).filter_map(|earlier| condition(*earlier));
        condition(head).is_some_and(|own| implies(own, true, &test))
            || passed.any(|earlier| implies(earlier, false, &test))
    })
}

/// Whether the statement asks if the subject is there.
pub(super) fn tests(place: Place, subject: &Expr) -> bool {
    place.expressions().any(|part| presence(part, subject).is_some())
}

fn precedents<'a>(site: &FaultSite<'a>, gap: &Gap<'a>) -> Vec<Precedent<'a>> {
    let everywhere: Vec<Place> = site.siblings().into_iter().flat_map(|sibling| sibling.body()).collect();
    if let Check::Exception(exception) = gap.check {
        let catches = |head: &Place| {
            head.all(Slot::Class).any(|class| class.name().is_some_and(|own| own.eq_ignore_ascii_case(exception)))
        };
        let handlers = site.body.iter().filter(|head| head.kind == Kind::Try).flat_map(|head| branches(*head));
        return handlers
            .filter(|(head, _)| catches(head))
            .map(|(check, reaction)| Precedent { check, guarded: Vec::new(), reaction })
            .collect();
    }
    let origin = last_write(site, site.place, gap.subject);
    let mut found = match (&gap.missing, origin) {
        (Missing::Line(lookup), _) => everywhere.iter().filter_map(|place| after_lookup(*place, lookup)).collect(),
        (Missing::Text { is_empty: false }, _) => return Vec::new(),
        (Missing::Text { .. }, _) | (_, None) => Vec::new(),
        (_, Some(origin)) => everywhere.iter().filter_map(|place| after_call(*place, origin)).collect(),
    };
    let is_shared = gap.subject.reads().iter().all(|read| site.place.variable(read).is_some_and(|own| !is_own(own)));
    if !matches!(gap.missing, Missing::Line(_)) {
        let heads = if is_shared { &everywhere } else { &site.body };
        found.extend(heads.iter().filter_map(|head| Precedent::at(*head, &|own| presence(own, gap.subject))));
    }
    found.retain(|own| !own.check.extent().contains(&site.place));
    found
}

/// The check of another lookup by the same columns in the same table.
fn after_lookup<'a>(place: Place<'a>, failed: &Lookup<'a>) -> Option<Precedent<'a>> {
    let columns = |lookup: &Lookup| lookup.key.iter().map(|part| part.column.to_owned()).collect::<Vec<_>>();
    let lookup = Lookup::of_statement(place)
        .filter(|own| is_same(own.table, failed.table) && columns(own) == columns(failed))?;
    (place != failed.place && place.variable(lookup.table) == failed.place.variable(failed.table)).then_some(())?;
    let exists = |own: &Expr| argument_of(own, &["LINE_EXISTS"]).map(|_| true);
    match place.kind {
        Kind::If | Kind::Check => Precedent::at(place, &exists),
        Kind::Assign => Some(Precedent { check: place, guarded: Vec::new(), reaction: Vec::new() }),
        _ => {
            let found = |own: &Expr| return_code(own).or_else(|| presence(own, lookup.target()?));
            Precedent::at(place.extent().last()?.next()?, &found)
        }
    }
}

/// The check of what another call of the same procedure gave.
fn after_call<'a>(place: Place<'a>, origin: Place<'a>) -> Option<Precedent<'a>> {
    let call = |own: Place<'a>| Assignment::of(own.statement()).and_then(|own| Some((own.target, own.value.call()?)));
    let ((target, own), (_, failed)) = (call(place)?, call(origin)?);
    (place != origin && own.callee == failed.callee && !callees(place).is_empty() && callees(place) == callees(origin))
        .then_some(())?;
    Precedent::at(place.next()?, &|own| presence(own, target))
}

impl<'a> Precedent<'a> {
    fn at(check: Place<'a>, test: TruthTest) -> Option<Self> {
        let condition = check.get(Slot::Condition).filter(|_| matches!(check.kind, Kind::If | Kind::Check))?;
        let is_there_if_true = implies(condition, true, test);
        if check.kind == Kind::Check || !(is_there_if_true || implies(condition, false, test)) {
            return is_there_if_true.then(|| Self { check, guarded: Vec::new(), reaction: Vec::new() });
        }
        let mut branches = branches(check).into_iter().map(|(_, inside)| inside);
        let (first, others) = (branches.next()?, branches.flatten().collect());
        let (guarded, reaction) = if is_there_if_true { (first, others) } else { (others, first) };
        Some(Self { check, guarded, reaction })
    }

    fn conduct(&self) -> Conduct {
        let leaving = if is_in_loop(self.check) { Conduct::SkipsRow } else { Conduct::GivesNothing };
        match self.reaction[..] {
            [] if self.check.kind == Kind::Check => leaving,
            [] if self.default().is_some() => Conduct::Takes(self.default().unwrap_or_default()),
            [] if self.check.extent().last().is_some_and(|end| end.next().is_none()) => leaving,
            [] => Conduct::GoesOn,
            [only] if only.kind == Kind::Return && only.operands.is_empty() => Conduct::GivesNothing,
            [only] if only.kind == Kind::Continue => Conduct::SkipsRow,
            [ref before @ .., last] => {
                let taken = Assignment::of(last.statement())
                    .filter(|_| before.is_empty())
                    .and_then(|own| fixed_value(last, own.value));
                raised(last).map(Conduct::Raises).or(taken.map(Conduct::Takes)).unwrap_or(Conduct::Other)
            }
        }
        .unless_preset(self)
    }

    /// What follows `DEFAULT` in a table expression.
    fn default(&self) -> Option<String> {
        let parts =
            self.check.statement().expressions().filter_map(|expr| construct(expr, "VALUE")).flat_map(|own| &own.parts);
        let value = parts.filter(|part| part.word == "DEFAULT").find_map(|part| part.value.as_ref())?;
        Some(fixed_value(self.check, value).unwrap_or_default())
    }

    /// Whether its default is for the same component as the missing one.
    fn takes_the_same(&self, gap: &Gap) -> bool {
        let own = self.guarded.iter().chain([&self.check]).flat_map(|place| place.statement().reads());
        let names: Vec<&str> = own.filter(|read| read.base().is_some()).filter_map(last_name).collect();
        let is_plain =
            self.guarded.iter().all(|place| Assignment::of(place.statement()).is_some_and(|own| own.value.is_data()));
        let mut operands = gap.uses.iter().flat_map(|used| &used.operands);
        is_plain
            && self.guarded.len() <= 1
            && operands.all(|operand| last_name(operand).is_some_and(|name| names.contains(&name)))
    }

    /// Its statements, if they mean the same at the site.
    fn copy(&self, site: &FaultSite<'a>) -> Option<Vec<String>> {
        let means_the_same = |place: &Place<'a>| {
            let is_known = |read: &&Expr| match (place.variable(read), site.place.variable(read)) {
                (Some(there), Some(here)) => {
                    there == here
                        || (is_own(there)
                            && there.kind() == here.kind()
                            && there.kind() != abap::semantics::VariableKind::Local)
                }
                (there, _) => there.is_none(),
            };
            place.declares().is_empty() && place.extent().len() == 1 && place.reads().iter().all(is_known)
        };
        self.reaction
            .iter()
            .all(means_the_same)
            .then(|| self.reaction.iter().map(|place| copy_of(*place, &[])).collect())
    }
}

impl Conduct {
    /// A procedure that has set its result before the check gives that, and not nothing.
    fn unless_preset(self, precedent: &Precedent) -> Self {
        let outputs = precedent.check.procedure().map(|own| own.parameters()).unwrap_or_default();
        let sets_result = |place: Place| {
            place.kind != Kind::Clear && place.written_variables().iter().any(|own| outputs.contains(own))
        };
        match self {
            Self::Takes(value) if value.is_empty() => Self::Other,
            Self::GivesNothing
                if std::iter::successors(precedent.check.previous(), |own| own.previous()).any(sets_result) =>
            {
                Self::GoesOn
            }
            other => other,
        }
    }
}

/// Whether the procedure changes nothing but its results, so that an empty result says all that happened.
fn only_answers(site: &FaultSite) -> bool {
    !site.outputs().is_empty() && site.body.iter().flat_map(|place| place.written_variables()).all(is_own)
}

fn fixed_value(place: Place, value: &Expr) -> Option<String> {
    let is_shared = place.variable(value).is_some_and(|own| !is_own(own));
    (value.constant().is_some() || is_shared).then(|| place.text_of(value).to_owned())
}

/// Whether the thing is there if the condition has this truth.
fn implies(condition: &Expr, truth: bool, test: TruthTest) -> bool {
    let of = |part: &Expr| implies(part, truth, test);
    match &condition.ungrouped().kind {
        ExprKind::Not(inner) => implies(inner, !truth, test),
        ExprKind::And(parts) if truth => parts.iter().any(of),
        ExprKind::Or(parts) if !truth => parts.iter().any(of),
        ExprKind::And(parts) | ExprKind::Or(parts) => parts.iter().all(of),
        _ => test(condition.ungrouped()) == Some(truth),
    }
}

/// Whether the condition is true when the subject is there, or when it is not. `None` if it is about something else.
pub(in crate::builtin::rules) fn presence(condition: &Expr, subject: &Expr) -> Option<bool> {
    let measured = argument_of(subject, &["LINES"]);
    let is_it = |expr: &Expr| {
        let inner = argument_of(expr, &["STRLEN", "LINES"]).unwrap_or(expr);
        is_same(expr, subject) || is_same(inner, subject) || measured.is_some_and(|table| is_same(inner, table))
    };
    match &condition.kind {
        ExprKind::Is { operand, predicate: Predicate::Bound | Predicate::Assigned, negated } if is_it(operand) => {
            Some(!negated)
        }
        ExprKind::Is { operand, predicate: Predicate::Initial, negated } if is_it(operand) => Some(*negated),
        ExprKind::Compare(comparison, left, right) if is_it(left) => is_not_zero(*comparison, right),
        _ => argument_of(condition, &["LINE_EXISTS"]).filter(|line| is_same(line, subject)).map(|_| true),
    }
}

/// The same for the success of the statement before it.
pub(in crate::builtin::rules) fn return_code(condition: &Expr) -> Option<bool> {
    match &condition.kind {
        ExprKind::Is { operand, predicate: Predicate::Initial, negated } if operand.covers_subrc() => Some(!negated),
        ExprKind::Compare(Comparison::Equal, left, right) if left.covers_subrc() => Some(right.constant() == Some("0")),
        ExprKind::Compare(comparison, left, right) if left.covers_subrc() => {
            is_not_zero(*comparison, right).map(|own| !own)
        }
        _ => None,
    }
}

fn is_not_zero(comparison: Comparison, other: &Expr) -> Option<bool> {
    match (comparison, other.constant()?) {
        (Comparison::NotEqual | Comparison::Greater, "0" | "") | (Comparison::GreaterOrEqual, "1") => Some(true),
        (Comparison::Equal | Comparison::LessOrEqual, "0" | "") | (Comparison::Less, "1") => Some(false),
        _ => None,
    }
}
