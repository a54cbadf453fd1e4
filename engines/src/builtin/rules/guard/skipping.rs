//! What is lost if a statement, or the rest of a pass or a procedure, does not run.

use abap::semantics::{Builtin, Place, VariableKind};
use abap::syntax::{Direction, Expr, ExprKind, Kind, Operator, Passing, Slot, Usage};

use super::{Gap, Missing, RiskyUse};
use crate::builtin::rules::reading::expressions::{
    Assignment, argument_of, calls_method, construct, contains, has_operator, is_same, last_name, rests_on, unconverted,
};
use crate::builtin::rules::reading::flow::{always_precedes, branches, is_in_loop, raised, replaces};
use crate::builtin::rules::repair::Doubt;
use crate::builtin::rules::rewrite::copy_of;
use crate::builtin::rules::site::FaultSite;

/// What a statement would do if the value that it lacks were initial.
pub(super) enum EffectIfInitial {
    /// It gives an initial value or adds nothing, so it can be skipped.
    Nothing,
    /// Its other parts still count, so it must run with this literal.
    RunsWith(String),
}

/// These make an initial value of an initial one.
const KEEP_INITIAL: &[&str] =
    &["ROUND", "ABS", "CEIL", "FLOOR", "TRUNC", "TO_UPPER", "TO_LOWER", "CONDENSE", "STRLEN", "LINES"];

impl EffectIfInitial {
    pub fn of(gap: &Gap, used: &RiskyUse) -> Result<Self, Doubt> {
        let RiskyUse { place, operands } = used;
        let loses_more = || Doubt(format!("skipping \"{}\" would lose more than the missing value", place.text()));
        if matches!(gap.missing, Missing::Class) {
            return Err(loses_more());
        }
        if matches!(place.kind, Kind::If | Kind::Case | Kind::Loop) {
            return if is_all_about_it(gap, *place) { Ok(Self::Nothing) } else { Err(loses_more()) };
        }
        if only_tells(used) {
            return Ok(Self::Nothing);
        }
        // A lost update of the missing line would leave no trace.
        if place.writes().iter().any(|(written, _)| operands.iter().any(|operand| contains(operand, written))) {
            return Err(loses_more());
        }
        if !matches!(gap.missing, Missing::Divisor) && operands.iter().any(|operand| is_scale(*place, operand)) {
            return Err(Doubt(format!("\"{}\" scales by the missing value, for which 0 is not neutral", place.text())));
        }
        let assignment = Assignment::of(place.statement());
        if let Some(Assignment { value, accumulates, term, .. }) = assignment {
            let calls_other = value.walk().any(|part| {
                calls_method(part) && part.call().is_some() && !operands.iter().any(|own| contains(own, part))
            });
            if (term.is_some() || !accumulates) && vanishes(term.unwrap_or(value), operands) && !calls_other {
                return Ok(Self::Nothing);
            }
            let scales_itself =
                accumulates && term.is_none() && !matches!(value.kind, ExprKind::Template(_) | ExprKind::Concat(_));
            if scales_itself && !has_operator(value, &[Operator::Add, Operator::Subtract]) {
                return Err(loses_more());
            }
        }
        let can_run_twice =
            assignment.is_some() || matches!(place.kind, Kind::Append | Kind::Insert | Kind::Concatenate | Kind::Write);
        let is_whole_row = place.kind != Kind::Concatenate
            && assignment.is_none()
            && place.get(Slot::Source).is_some_and(|row| operands.contains(&row));
        let initial = operands.first().and_then(|operand| initial_literal(gap, *place, operand));
        let is_one_kind = operands.iter().all(|operand| initial_literal(gap, *place, operand) == initial);
        initial
            .filter(|_| can_run_twice && is_one_kind && !is_whole_row)
            .map(|own| Self::RunsWith(own.into()))
            .ok_or_else(loses_more)
    }
}

/// Whether the statement calls the missing object and takes nothing back, or has it refine a value:
/// `price = rule->apply( price )`.
pub(super) fn only_tells(RiskyUse { place, operands }: &RiskyUse) -> bool {
    let [call] = operands[..] else { return false };
    let Some(arguments) = call.call().map(|call| &call.arguments) else { return false };
    let refines =
        Assignment::of(place.statement()).is_some_and(|own| own.accumulates && own.term.is_none() && own.value == call);
    let takes_back =
        arguments.iter().any(|argument| !matches!(argument.passing, Passing::Exporting | Passing::Changing));
    (refines || place.get(Slot::Call) == Some(call)) && !takes_back
}

/// Whether each branch of the block is for some value of the subject, so that none is for having no value.
fn is_all_about_it(gap: &Gap, head: Place) -> bool {
    let is_about_it = |(own, _): &(Place, Vec<Place>)| match own.kind {
        Kind::If | Kind::ElseIf => own.get(Slot::Condition).is_some_and(|condition| {
            condition.reads().iter().any(|read| rests_on(read, gap.subject))
                && !condition.walk().any(|part| matches!(part.kind, ExprKind::Or(_)))
        }),
        Kind::When => own.get(Slot::Source).is_some(),
        Kind::Case | Kind::Loop => true,
        _ => false,
    };
    let turns_down =
        |place: &Place| raised(*place).is_some() || matches!(place.kind, Kind::Assert | Kind::Message | Kind::Continue);
    branches(head).iter().all(is_about_it) && !head.extent().iter().any(turns_down)
}

/// Whether the expression is initial when these operands are.
fn vanishes(expr: &Expr, missing: &[&Expr]) -> bool {
    let corresponding = construct(expr, "CORRESPONDING").filter(|own| own.parts.len() == 1);
    let inner = argument_of(expr, KEEP_INITIAL).or_else(|| corresponding?.parts[0].value.as_ref());
    let expr = if missing.contains(&expr) { expr } else { unconverted(expr) };
    match &expr.kind {
        _ if missing.contains(&expr) => true,
        ExprKind::Arithmetic(Operator::Multiply, left, right) => vanishes(left, missing) || vanishes(right, missing),
        ExprKind::Arithmetic(Operator::Divide | Operator::Div | Operator::Mod, left, _) | ExprKind::Negate(left) => {
            vanishes(left, missing)
        }
        _ => inner.is_some_and(|inner| vanishes(inner, missing)),
    }
}

/// Whether the operand is in a divisor, or is a factor by its name. What is neutral there is 1.
fn is_scale(place: Place, operand: &Expr) -> bool {
    let is_factor = last_name(operand)
        .is_some_and(|name| ["FACTOR", "FAKTOR", "MULTIPLIER"].iter().any(|word| name.contains(word)));
    place.expressions().any(|expr| match &expr.kind {
        ExprKind::Arithmetic(Operator::Divide | Operator::Div | Operator::Mod, _, divisor) => {
            contains(divisor, operand)
        }
        ExprKind::Arithmetic(Operator::Multiply, ..) => is_factor && contains(expr, operand),
        _ => false,
    })
}

fn initial_literal(gap: &Gap, place: Place, operand: &Expr) -> Option<&'static str> {
    match (&gap.missing, place.type_of(operand).builtin()) {
        (Missing::Divisor | Missing::Number, _) => Some("0"),
        (Missing::Text { .. }, _) | (_, Some(Builtin::C | Builtin::String)) => Some("``"),
        (_, Some(number)) if number.is_numeric() => Some("0"),
        _ => None,
    }
}

/// The statement again, with a stand-in for what is missing.
pub(super) fn with_stand_in(RiskyUse { place, operands }: &RiskyUse, stand_in: &str) -> Result<String, Doubt> {
    let declared: Vec<(&Expr, String)> = place
        .expressions()
        .filter_map(|expr| Some((expr, inline_name(*place, expr)?)))
        .map(|(expr, name)| Ok((expr, name?)))
        .collect::<Result<_, Doubt>>()?;
    let is_read = !place.writes().iter().any(|(written, _)| operands.iter().any(|operand| contains(operand, written)));
    if !is_read || place.extent().len() > 1 {
        return Err(Doubt(format!("no value can stand in for the missing one in \"{}\"", place.text())));
    }
    let replaced = operands
        .iter()
        .map(|operand| (*operand, stand_in))
        .chain(declared.iter().map(|(expr, name)| (*expr, name.as_str())));
    Ok(copy_of(*place, &replaced.collect::<Vec<_>>()))
}

/// How a second statement must write what the first declares inline.
fn inline_name(place: Place, expr: &Expr) -> Option<Result<String, Doubt>> {
    let ExprKind::Inline(name) = &expr.kind else { return None };
    Some(match place.text_of(expr).to_uppercase().starts_with("FINAL") {
        true => Err(Doubt(format!("{name} is declared with FINAL, so a second branch cannot set it"))),
        false => Ok(name.to_lowercase()),
    })
}

/// A `CLEAR`, if the target of a skipped assignment would keep a value from an earlier pass, call or copy.
pub(super) fn clearing(site: &FaultSite, place: Place) -> Result<Option<String>, Doubt> {
    let Some(Assignment { target, accumulates: false, .. }) = Assignment::of(place.statement()) else {
        return Ok(None);
    };
    let is_returned = VariableKind::Parameter(Direction::Returning);
    let starts_initial = place.variable(target).is_some_and(|own| {
        (own.kind() == VariableKind::Local || own.kind() == is_returned)
            && !own.is_field_symbol()
            && !own.place().has_addition("STATICS")
    });
    let is_untouched = !is_in_loop(place) && !site.before(place).iter().any(|earlier| replaces(*earlier, target));
    if preset(site, place, target).is_some() || (starts_initial && is_untouched) {
        return Ok(None);
    }
    let name = inline_name(place, target).unwrap_or_else(|| Ok(site.written(target)))?;
    Ok(Some(site.code("CLEAR $.", &[&name])))
}

/// The statement that gives the target a value in the same pass, whichever way leads here.
pub(super) fn preset<'a>(site: &FaultSite<'a>, place: Place, target: &Expr) -> Option<Place<'a>> {
    let sets = |earlier: &Place| {
        earlier.writes().iter().any(|(written, usage)| *usage == Usage::Write && is_same(written, target))
    };
    pass_before(site, place).iter().rev().copied().find(|earlier| sets(earlier) && always_precedes(*earlier, place))
}

/// Whether the rest of the pass or the procedure has nothing to do without the missing value.
pub(super) fn all_needs_it(site: &FaultSite, gap: &Gap) -> bool {
    let mut needed: Vec<&Expr> = vec![gap.subject];
    let mut skipped_until = 0;
    for place in rest_of_pass(site, gap.first()) {
        let is_idle = place.kind.is_declaration() || matches!(place.kind, Kind::EndIf | Kind::EndTry | Kind::EndCase);
        if is_idle || place.index() < skipped_until {
            continue;
        }
        let assignment = Assignment::of(place.statement());
        let is_sum = assignment
            .as_ref()
            .is_some_and(|own| has_operator(own.term.unwrap_or(own.value), &[Operator::Add, Operator::Subtract]));
        let needs_it = gap.uses.iter().any(|used| used.place == *place)
            || place.reads().iter().any(|read| needed.iter().any(|own| rests_on(read, own)));
        if !needs_it || is_sum || branches(*place).len() > 1 {
            return false;
        }
        needed.extend(assignment.filter(|own| !own.accumulates).map(|own| own.target));
        skipped_until = place.extent().last().map_or(0, |end| end.index() + 1);
    }
    true
}

/// Whether leaving the pass would leave a row out of a list.
pub(super) fn adds_rows(site: &FaultSite) -> bool {
    rest_of_pass(site, site.place).iter().any(|place| {
        let joins = Assignment::of(place.statement()).is_some_and(|own| own.accumulates && own.term.is_none());
        joins || matches!(place.kind, Kind::Append | Kind::Insert | Kind::Concatenate | Kind::Write)
    })
}

/// Whether the loop counts or reports a row that it skips. Then a bare `CONTINUE` may be too little.
pub(super) fn keeps_book(site: &FaultSite) -> bool {
    let pass = site.place.loops().first().map(|head| head.extent()).unwrap_or_default();
    pass.iter().any(|place| {
        place.kind == Kind::Continue
            && place.previous().is_some_and(|before| {
                !matches!(before.kind, Kind::If | Kind::ElseIf | Kind::Else | Kind::When | Kind::Catch)
            })
    })
}

/// Refuses to leave a pass that has counted or collected something already.
pub(super) fn nothing_begun(site: &FaultSite, at: Place) -> Result<(), Doubt> {
    let outputs = site.outputs();
    let has_worked = |place: &&Place| {
        let leaves_anyway =
            !always_precedes(**place, at) && place.next().is_some_and(|next| next.kind == Kind::Continue);
        let hands_back = place.written_variables().iter().any(|written| outputs.contains(written));
        !leaves_anyway && (hands_back || matches!(place.kind, Kind::Append | Kind::Insert | Kind::Collect))
    };
    half_done(pass_before(site, at).iter().find(has_worked))
}

/// Refuses to call a result empty that has been given a value, or may still hold the caller's.
pub(super) fn nothing_handed_back(site: &FaultSite, at: Place) -> Result<(), Doubt> {
    let outputs = site.outputs();
    let hands_back = |place: &&Place| {
        let leaves_anyway = !always_precedes(**place, at) && place.next().is_some_and(|next| next.kind == Kind::Return);
        !leaves_anyway
            && place.kind != Kind::Clear
            && place.written_variables().iter().any(|written| outputs.contains(written))
    };
    let is_cleared = |output: &&abap::semantics::Variable| {
        site.before(at).iter().any(|place| place.written_variables().contains(output))
    };
    let by_reference = |output: &&abap::semantics::Variable| {
        let parameters = site.procedure.method().map_or(&[][..], |method| &method.signature().parameters);
        parameters.iter().any(|own| own.name == output.name() && own.direction == Direction::Exporting && !own.by_value)
    };
    if let Some(stale) = outputs.iter().filter(by_reference).find(|output| !is_cleared(output)) {
        return Err(Doubt(format!("{} would keep the caller's old value", stale.name())));
    }
    let looped = at.loops().last().map(|head| head.extent()).unwrap_or_default();
    half_done(site.before(at).iter().chain(&looped).find(hands_back))
}

fn half_done(work: Option<&Place>) -> Result<(), Doubt> {
    work.map_or(Ok(()), |work| Err(Doubt(format!("leaving would leave the work of \"{}\" half done", work.text()))))
}

fn pass_before<'s, 'a>(site: &'s FaultSite<'a>, place: Place) -> &'s [Place<'a>] {
    place.loops().first().map_or(site.before(place), |head| site.between(*head, place))
}

fn rest_of_pass<'s, 'a>(site: &'s FaultSite<'a>, place: Place) -> &'s [Place<'a>] {
    let end = place.tree().around(place.index()).find(|block| block.is_loop).map_or(usize::MAX, |block| block.end);
    let rest = site.from(place);
    &rest[..rest.partition_point(|own| own.index() < end)]
}
