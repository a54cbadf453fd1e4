//! Follows a value backwards: through assignments, out to the callers on the stack, and into the callees.

mod across;

use std::collections::{HashSet, VecDeque};

use super::fault::SuspectOperand;
use super::{Active, Step, quote, shortened};
use crate::Direction;
use crate::semantics::{Invocation, Place, Variable, VariableKind};
use crate::syntax::{Callee, Construct, Expr, ExprKind, Kind, Slot, Usage};

/// Bounds the slice, and with it the work.
const MOST_STEPS: usize = 20;
const MOST_VISITS: usize = 200;
const MOST_BRANCHES: usize = 4;

#[derive(Default)]
pub(super) struct Trail<'p> {
    /// The likeliest way.
    pub main: Vec<TrailLink<'p>>,
    pub others: Vec<TrailLink<'p>>,
}

pub(super) struct TrailLink<'p> {
    pub step: Step<'p>,
    pub how: How,
    /// Whether the dump shows that the statement was running.
    pub on_stack: bool,
    /// Whether no other statement could have given the value so far.
    pub is_sure: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum How {
    Copied,
    Passed,
    /// Passed on just as the procedure itself had to be given it.
    Relayed,
    Returned,
    Computed,
    /// Looked up, which may find nothing.
    Looked,
    /// A literal, or nothing at all.
    Fixed,
}

impl How {
    pub fn is_source(self) -> bool {
        matches!(self, Self::Computed | Self::Looked | Self::Fixed)
    }
}

#[derive(Clone)]
struct Followed<'p> {
    place: Place<'p>,
    of: Of<'p>,
    focus: Vec<String>,
    is_pointer: bool,
    /// Whether it is known to be initial, so that what did not run counts more than what did.
    is_initial: bool,
    /// The frame of the dump's stack that it lies in or under. `None` in code that ran earlier.
    frame: Option<usize>,
    /// The calls that the walk has gone into, outermost first.
    entered: Vec<Invocation<'p>>,
}

#[derive(Clone, Copy)]
enum Of<'p> {
    Expr(&'p Expr),
    Variable(Variable<'p>),
}

/// One way back from a value: what is to be said, and the values to follow from there.
struct WayBack<'p> {
    said: Option<(Place<'p>, How, String)>,
    from: Vec<Followed<'p>>,
}

impl<'p> Trail<'p> {
    pub fn of(suspects: &[SuspectOperand<'p>], stack: &[Active<'_, 'p>], is_initial: bool) -> Self {
        let start = |SuspectOperand { place, expr, focus, is_pointer, .. }: SuspectOperand<'p>| Followed {
            place,
            of: Of::Expr(expr),
            focus,
            is_pointer,
            is_initial,
            frame: Some(0),
            entered: Vec::new(),
        };
        let mut pending: VecDeque<_> =
            suspects.iter().cloned().map(start).enumerate().map(|(at, own)| (own, at == 0)).collect();
        let (mut way, mut said, mut is_sure) = (Self::default(), HashSet::from([stack[0].place]), true);
        for _ in 0..MOST_VISITS {
            let Some((value, is_main)) = pending.pop_front() else { break };
            let mut branches = value.back(stack);
            branches.retain(|branch| {
                branch.said.as_ref().is_none_or(|(place, how, _)| !said.contains(place) || *how == How::Returned)
            });
            is_sure &= !is_main || branches.len() == 1;
            for (at, WayBack { said: saying, from }) in branches.into_iter().take(MOST_BRANCHES).enumerate() {
                let is_main = is_main && at == 0;
                if let Some((place, how, why)) = saying.filter(|_| way.main.len() + way.others.len() < MOST_STEPS) {
                    said.insert(place);
                    let on_stack = stack.iter().any(|frame| frame.place == place);
                    let link = TrailLink { step: Step { place, why }, how, on_stack, is_sure };
                    let list = if is_main { &mut way.main } else { &mut way.others };
                    list.extend(
                        Some(link).filter(|new| {
                            list.iter().all(|old| old.step.place != place || old.step.why != new.step.why)
                        }),
                    );
                }
                for (at, next) in from.into_iter().take(MOST_BRANCHES).enumerate() {
                    if is_main && at == 0 { pending.push_front((next, true)) } else { pending.push_back((next, false)) }
                }
            }
        }
        way
    }
}

impl<'p> Followed<'p> {
    fn back(&self, stack: &[Active<'_, 'p>]) -> Vec<WayBack<'p>> {
        let expr = match self.of {
            Of::Variable(variable) => return self.writes_of(variable, stack),
            Of::Expr(expr) => expr.ungrouped(),
        };
        let silently = |from| vec![WayBack { said: None, from }];
        let mut steps = std::iter::successors(Some(expr), |step| step.base());
        let focus = [components(self.place, expr), self.focus.clone()].concat();
        if expr.covers_subrc() {
            let sources = self.place.subrc_source().into_iter();
            return sources.map(|place| self.at(place).looked("sets sy-subrc")).collect();
        }
        if let Some(variable) = self.place.variable(expr) {
            return silently(vec![Self { of: Of::Variable(variable), focus, ..self.clone() }]);
        }
        if let Some(call) = steps.find(|step| step.call().is_some_and(|call| !call.is_builtin())) {
            return Self { focus, ..self.clone() }.result_of(call, "the value");
        }
        match handed_on(expr, &self.focus) {
            Some(parts) => silently(parts.into_iter().map(|(part, focus)| Self { focus, ..self.with(part) }).collect()),
            None => silently(self.operands(expr)),
        }
    }

    fn writes_of(&self, variable: Variable<'p>, stack: &[Active<'_, 'p>]) -> Vec<WayBack<'p>> {
        let reaching = self.place.search(|place| self.write_in(place, variable).map(|write| write.replaces));
        let mut writes = reaching.writes;
        // A start value and a sum say less than what is added.
        writes.sort_by_key(|place| {
            place.kind == Kind::Clear || place.get(Slot::Source).is_some_and(|own| own.constant().is_some())
        });
        let is_own = matches!(
            variable.kind(),
            VariableKind::Local | VariableKind::Parameter(Direction::Returning | Direction::Exporting)
        );
        let may_be_skipped = self.is_initial && reaching.from_start && is_own;
        let mut branches: Vec<_> = writes.into_iter().filter_map(|place| self.at(place).written(variable)).collect();
        for (_, how, why) in branches.iter_mut().filter(|_| may_be_skipped).filter_map(|branch| branch.said.as_mut()) {
            if !matches!(how, How::Looked | How::Returned) {
                (*how, *why) = (How::Looked, format!("{why}, but that need not have run"));
            }
        }
        if reaching.from_start {
            let outside = self.at_start(variable, stack, branches.is_empty());
            // What a caller passes to be changed is older than any change.
            branches.extend(outside);
        }
        branches
    }

    /// How a statement writes the part of the variable that matters.
    fn write_in(&self, place: Place<'p>, variable: Variable<'p>) -> Option<Overwrite<'p>> {
        let mut writes = place.parts().iter().flat_map(|part| part.writes());
        let found = writes.find_map(|(target, usage)| {
            let is_own = place.variable(target) == Some(variable);
            let behind = || place.pointed_at(target).into_iter().find(|data| place.variable(data) == Some(variable));
            let path = match is_own {
                true if self.is_pointer && usage != Usage::Bind => return None,
                true => components(place, target),
                false if usage == Usage::Bind || self.is_pointer => return None,
                false => [components(place, behind()?), components(place, target)].concat(),
            };
            let is_whole = is_own && target.path().is_some() && path.len() <= self.focus.len();
            let is_certain = matches!(
                place.kind,
                Kind::Assign | Kind::Clear | Kind::CreateObject | Kind::Call | Kind::Concatenate | Kind::Split
            );
            let replaces = usage == Usage::Bind || (is_whole && usage == Usage::Write && is_certain);
            let rest = self.focus.get(path.len()..).unwrap_or_default().to_vec();
            path.iter().zip(&self.focus).all(|(a, b)| a == b).then_some(Overwrite { target, rest, replaces })
        });
        let by_subroutine = || place.written_paths().into_iter().find(|path| place.variable(path) == Some(variable));
        let changed = |target| Overwrite { target, rest: self.focus.clone(), replaces: false };
        found.or_else(|| (place.kind == Kind::Perform).then(by_subroutine)?.map(changed))
    }

    /// Where this statement takes what it writes from.
    fn written(&self, variable: Variable<'p>) -> Option<WayBack<'p>> {
        let (place, Overwrite { target, rest, .. }) = (self.place, self.write_in(self.place, variable)?);
        let (own, name) = (Self { focus: rest, is_pointer: false, ..self.clone() }, name_of(place, target));
        let statement =
            place.parts().iter().find(|part| part.writes().iter().any(|(own, _)| std::ptr::eq(*own, target)));
        let statement = statement.unwrap_or(place.statement());
        let is_argument = |invocation: &Invocation| {
            invocation.call.is_some_and(|call| call.arguments.iter().any(|a| std::ptr::eq(&a.value, target)))
        };
        if let Some(invocation) = place.invocations().into_iter().find(is_argument) {
            let parameter = invocation.arguments().into_iter().find(|(_, own)| std::ptr::eq(*own, target));
            return Some(own.entering(invocation, parameter.map(|(parameter, _)| parameter), &name));
        }
        let says = |how, why: String, from| Some(WayBack { said: Some((place, how, why)), from });
        let (source, table) = (statement.get(Slot::Source), statement.get(Slot::Table));
        let is_dynamic = statement.sets_subrc();
        match statement.kind {
            Kind::Clear => says(How::Fixed, format!("clears {name}"), Vec::new()),
            Kind::Unassign => says(How::Computed, format!("unassigns {name}"), Vec::new()),
            Kind::CreateObject | Kind::CreateData => says(How::Fixed, format!("creates {name}"), Vec::new()),
            Kind::Append | Kind::Insert if table != Some(target) => {
                says(How::Fixed, format!("points {name} at a new row"), Vec::new())
            }
            Kind::Condense | Kind::Translate => {
                says(How::Copied, format!("tidies {name}: {}", shortened(&place.text())), vec![own.variable(variable)])
            }
            Kind::Loop if self.is_pointer => Some(own.looked(&format!("assigns {name} only if it finds a row"))),
            Kind::Loop => says(
                How::Copied,
                format!("takes {name} from the rows of {}", quote(place, table?)),
                vec![own.with(table?)],
            ),
            Kind::ReadTable | Kind::Select => Some(own.looked(&format!("fills {name} only if it finds a row"))),
            Kind::AssignField if is_dynamic => Some(own.looked(&format!("assigns {name} only if it succeeds"))),
            Kind::Assign
            | Kind::MoveCorresponding
            | Kind::AssignField
            | Kind::GetReference
            | Kind::Append
            | Kind::Insert
            | Kind::Collect
            | Kind::Modify
                if statement.kind != Kind::Assign
                    || statement.has_addition("=")
                    || statement.has_addition("?=")
                    || statement.has_addition("MOVE") =>
            {
                let Some(source) = source else {
                    return says(How::Copied, format!("adds a row to {name}"), Vec::new());
                };
                if table.is_none()
                    && source.call().is_some_and(|call| !call.is_builtin() && !matches!(call.callee, Callee::New(_)))
                {
                    return own.result_of(source, &name).pop();
                }
                let (how, parts) = own.making(source);
                let verb = if table.is_some() { "fills" } else { "sets" };
                let shown = if let [(part, _)] = parts[..] { part } else { source };
                let with = if table.is_some() { "with" } else { "to" };
                says(how, format!("{verb} {name} {with} {}", quote(place, shown)), vec![own.with(source)])
            }
            // Sorting and deleting make no value.
            Kind::Sort => None,
            Kind::Delete => says(
                How::Computed,
                format!("deletes rows of {name}: {}", shortened(&place.text())),
                vec![own.variable(variable)],
            ),
            _ => {
                let from = statement
                    .reads()
                    .into_iter()
                    .map(|read| Self { focus: Vec::new(), is_initial: false, ..own.with(read) })
                    .collect();
                says(How::Computed, format!("works out {name}: {}", shortened(&place.text())), from)
            }
        }
    }

    /// Whether an expression makes its value or only hands one on, and the parts of it that matter.
    fn making(&self, source: &'p Expr) -> (How, Vec<(&'p Expr, Vec<String>)>) {
        let mut parts = vec![(source.ungrouped(), self.focus.clone())];
        while let [(only, focus)] = &parts[..]
            && let Some(inner) = handed_on(only, focus)
        {
            parts = inner;
        }
        let is_constant = |expr: &Expr| expr.reads().is_empty() && expr.walk().all(|own| own.call().is_none());
        let is_plain = |expr: &Expr| {
            let mut steps = std::iter::successors(Some(expr), |step| step.base());
            !steps.any(|step| matches!(step.kind, ExprKind::Substring { .. }))
                && (expr.is_data() || expr.base().is_some() || expr.call().is_some_and(|call| !call.is_builtin()))
        };
        let is_optional = |expr: &Expr| matches!(&expr.kind, ExprKind::Construct(own) if own.parts.iter().any(|part| part.word == "OPTIONAL"));
        let how = match () {
            () if is_optional(source) => How::Looked,
            () if parts.iter().all(|(part, _)| is_constant(part)) => How::Fixed,
            () if parts.iter().all(|(part, _)| is_plain(part) || is_constant(part)) => How::Copied,
            () => How::Computed,
        };
        (how, parts)
    }

    fn looked(&self, why: &str) -> WayBack<'p> {
        let from = self.place.statement().reads().into_iter().rev().map(|read| Self {
            focus: Vec::new(),
            is_initial: false,
            is_pointer: false,
            ..self.with(read)
        });
        WayBack {
            said: Some((self.place, How::Looked, format!("{why}: {}", shortened(&self.place.text())))),
            from: from.collect(),
        }
    }

    /// The results and the data that a calculation uses.
    fn operands(&self, expr: &'p Expr) -> Vec<Self> {
        let calls = expr.walk().filter(|own| own.call().is_some_and(|call| !call.is_builtin()));
        calls
            .chain(expr.reads())
            .filter(|own| !std::ptr::eq(*own, expr))
            .map(|own| Self { focus: Vec::new(), is_initial: false, ..self.with(own) })
            .collect()
    }

    fn at(&self, place: Place<'p>) -> Self {
        Self { place, ..self.clone() }
    }

    fn with(&self, expr: &'p Expr) -> Self {
        Self { of: Of::Expr(expr), ..self.clone() }
    }

    fn variable(&self, variable: Variable<'p>) -> Self {
        Self { of: Of::Variable(variable), ..self.clone() }
    }
}

struct Overwrite<'p> {
    target: &'p Expr,
    /// What is left of the focus inside the target.
    rest: Vec<String>,
    replaces: bool,
}

/// The components that a path selects inside its variable.
fn components(place: Place, path: &Expr) -> Vec<String> {
    let is_component = |step: &Expr| match &step.kind {
        ExprKind::Component(..) => true,
        ExprKind::Attribute(reference, _) => place.index.class_of(&place.type_of(reference)).is_none(),
        _ => false,
    };
    let steps = std::iter::successors(Some(path), |step| step.base());
    let inside = steps.take_while(|step| is_component(step) || !matches!(step.kind, ExprKind::Attribute(..)));
    let mut names: Vec<String> = inside
        .filter_map(|step| match &step.kind {
            ExprKind::Component(_, name) | ExprKind::Attribute(_, name) => Some(name.clone()),
            _ => None,
        })
        .collect();
    names.reverse();
    names
}

/// The operands of a constructor expression that become the part in focus, each with what is left of the focus.
fn handed_on<'p>(expr: &'p Expr, focus: &[String]) -> Option<Vec<(&'p Expr, Vec<String>)>> {
    let ExprKind::Construct(construct) = &expr.kind else { return None };
    let Construct { operator, parts, .. } = &**construct;
    let is_result = |word| match operator.as_str() {
        "COND" | "SWITCH" => matches!(word, "THEN" | "ELSE"),
        _ => matches!(word, "" | "BASE" | "DEFAULT" | "LINES OF"),
    };
    let handed = parts.iter().filter(|part| is_result(part.word)).filter_map(|part| {
        let inside = match (&part.name, focus.split_first()) {
            (Some(name), Some((first, rest))) => (name == first).then_some(rest)?,
            _ => focus,
        };
        Some((part.value.as_ref()?.ungrouped(), inside.to_vec()))
    });
    (operator != "REDUCE").then(|| handed.collect())
}

fn name_of(place: Place, target: &Expr) -> String {
    if let ExprKind::Inline(name) = &target.kind { name.to_lowercase() } else { quote(place, target) }
}
