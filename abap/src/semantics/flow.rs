//! Which variables a statement reads and writes, and which earlier writes can reach it.

use std::collections::{HashMap, HashSet};

use super::{Place, Procedure, Variable, VariableKind};
use crate::syntax::{Callee, Expr, ExprKind, Kind, Passing, Slot, Statement, Usage};

/// For each position in a procedure's body, those that can run just before it. One more stands for the end.
pub(super) struct Graph(Vec<Vec<usize>>);

/// What a procedure does with its names, whatever the order of its statements.
#[derive(Default)]
pub(super) struct Pointers {
    /// What each field symbol and data reference may point at.
    targets: HashMap<String, Vec<Expr>>,
    /// The names that it writes, or hands to a subroutine.
    written: HashSet<String>,
}

/// The writes that can reach a statement.
pub struct Reaching<'p> {
    /// Nearest first.
    pub writes: Vec<Place<'p>>,
    /// Whether the value from before the procedure can arrive too.
    pub from_start: bool,
}

impl<'p> Place<'p> {
    pub fn read_variables(self) -> Vec<Variable<'p>> {
        distinct(self.parts().iter().flat_map(Statement::reads).filter_map(|path| self.variable(path)))
    }

    /// Also what a subroutine may change through `USING`, and what a field symbol or a reference may point at.
    pub fn written_variables(self) -> Vec<Variable<'p>> {
        distinct(self.written_paths().into_iter().filter_map(|path| self.variable(path)))
    }

    /// The same as paths, such as `row-price`.
    pub fn written_paths(self) -> Vec<&'p Expr> {
        let mut paths = Vec::new();
        for statement in self.parts() {
            let changed = self.changed_by_subroutine(statement).into_iter().map(|path| (path, Usage::Change));
            for (path, usage) in statement.writes().into_iter().chain(changed) {
                paths.push(path);
                if usage != Usage::Bind {
                    paths.extend(self.pointed_at(path));
                }
            }
        }
        paths
    }

    /// Whether `sy-subrc` can differ after it, also through a macro or a field symbol.
    pub fn changes_subrc(self) -> bool {
        self.parts().iter().any(Statement::sets_subrc)
            || self.written_paths().iter().any(|path| path.covers_subrc() || matches!(path.kind, ExprKind::Dynamic(_)))
    }

    /// The statements of this procedure whose write to the variable can still hold here, nearest first.
    pub fn definitions(self, variable: Variable<'p>) -> Vec<Self> {
        self.reaching(variable).writes
    }

    pub fn reaching(self, variable: Variable<'p>) -> Reaching<'p> {
        self.search(|place| place.written_variables().contains(&variable).then(|| place.replaces(variable)))
    }

    /// The statements whose `sy-subrc` can still hold here, nearest first.
    pub fn subrc_source(self) -> Vec<Self> {
        self.search(|place| place.changes_subrc().then_some(true)).writes
    }

    /// Walks backwards. `judge` picks a statement, and says whether the walk ends there.
    pub fn search(self, judge: impl Fn(Self) -> Option<bool>) -> Reaching<'p> {
        let mut found = Reaching { writes: Vec::new(), from_start: false };
        let Some(procedure) = self.procedure() else { return found };
        let Graph(before) = procedure.data().flow.get_or_init(|| Graph::of(procedure));
        let start = self.position().unwrap_or(if self.kind.ends_procedure() { before.len() - 1 } else { 0 });
        let (mut pending, mut seen) = (std::collections::VecDeque::from([start]), HashSet::new());
        while let Some(position) = pending.pop_front() {
            found.from_start |= position == 0;
            for &earlier in before[position].iter().rev().filter(|&&earlier| seen.insert(earlier)) {
                let place = self.in_body(earlier).expect("the graph holds positions of the body");
                let verdict = judge(place);
                found.writes.extend(verdict.map(|_| place));
                pending.extend((verdict != Some(true)).then_some(earlier));
            }
        }
        found
    }

    /// Every text that a dynamic name can hold here, if all of them are literals of this procedure.
    pub(super) fn possible_names(self, name: &Expr) -> Option<Vec<String>> {
        let text = |literal: &Expr| Some(literal.constant()?.trim().to_uppercase());
        let name = if let ExprKind::Dynamic(inner) = &name.kind { inner } else { name };
        let Some(variable) = self.variable(name).filter(|_| name.base().is_none()) else {
            return Some(vec![text(name)?]);
        };
        let is_own = variable.kind() == VariableKind::Local
            && !variable.is_field_symbol()
            && !variable.place().has_addition("STATICS");
        let writes = if is_own { variable.writers() } else { Vec::new() };
        let assigned = |place: &Self| {
            text(place.get(Slot::Source).filter(|_| place.kind == Kind::Assign && place.replaces(variable))?)
        };
        // It could be changed unseen if anything else takes a reference to it.
        let is_plain_use = |place: &Self| {
            place.expressions().any(|own| matches!(&own.kind, ExprKind::Dynamic(inner) if **inner == *name))
        };
        let is_fixed =
            variable.kind() == VariableKind::Constant || (is_own && variable.readers().iter().all(is_plain_use));
        variable
            .value()
            .map(text)
            .into_iter()
            .chain(writes.iter().map(assigned))
            .collect::<Option<_>>()
            .filter(|_| is_fixed)
    }

    /// Whether it always gives the whole variable a new value.
    fn replaces(self, variable: Variable<'p>) -> bool {
        let may_find_nothing = matches!(self.kind, Kind::ReadTable | Kind::Loop | Kind::Find | Kind::Import)
            || (self.kind == Kind::Select && !self.has_addition("TABLE"))
            || (self.kind == Kind::AssignField && self.sets_subrc());
        let is_whole = |path: &Expr| path.base().is_none_or(|base| base.name() == Some("ME"));
        let sets = |&(path, usage): &(&Expr, Usage)| {
            usage != Usage::Change && is_whole(path) && self.variable(path) == Some(variable)
        };
        !may_find_nothing && self.statement().writes().iter().any(sets)
    }

    fn changed_by_subroutine(self, statement: &'p Statement) -> Vec<&'p Expr> {
        let Some(call) = statement.get(Slot::Call).and_then(Expr::call).filter(|_| statement.kind == Kind::Perform)
        else {
            return Vec::new();
        };
        let form =
            if let Callee::Form { name, program } = &call.callee { self.form(name, program.as_deref()) } else { None };
        let is_changed = |position: usize| {
            let formal = form.and_then(|form| Some((form, form.method()?.signature().parameters.get(position)?)));
            formal.is_none_or(|(form, formal)| !formal.by_value && form.pointers().written.contains(&formal.name))
        };
        let using = call.arguments.iter().enumerate().filter(|(_, own)| own.passing == Passing::Exporting);
        using
            .filter(|&(position, own)| own.value.is_data() && is_changed(position))
            .map(|(_, own)| &own.value)
            .collect()
    }

    /// The data that a path may really mean, if it goes through a field symbol or a data reference.
    pub fn pointed_at(self, path: &Expr) -> Vec<&'p Expr> {
        let Some(pointers) = self.procedure().map(Procedure::pointers) else { return Vec::new() };
        let pointer = |path: &Expr| {
            let mut steps = std::iter::successors(Some(path), |step| step.base());
            let follows = steps.any(|step| matches!(step.kind, ExprKind::Deref(_) | ExprKind::Attribute(..)));
            path.root()
                .filter(|root| follows || root.starts_with('<'))
                .and_then(|root| pointers.targets.get_key_value(root))
        };
        let (mut found, mut seen): (Vec<&Expr>, HashSet<&String>) = Default::default();
        let mut pending = Vec::from_iter(pointer(path));
        while let Some((name, targets)) = pending.pop() {
            if seen.insert(name) {
                found.extend(targets);
                pending.extend(targets.iter().filter_map(pointer));
            }
        }
        found
    }
}

impl<'p> Procedure<'p> {
    fn pointers(self) -> &'p Pointers {
        self.data().pointers.get_or_init(|| {
            let (mut pointers, mut seen) = (Pointers::default(), HashSet::new());
            for statement in self.body().into_iter().flat_map(Place::parts) {
                let passed = statement
                    .reads()
                    .into_iter()
                    .filter(|_| matches!(statement.kind, Kind::Perform | Kind::AssignField));
                let written = statement.writes().into_iter().map(|(path, _)| path).chain(passed);
                pointers.written.extend(written.filter_map(Expr::root).map(str::to_owned));
                let Some((name, target)) = binding(statement) else { continue };
                if seen.insert((name, target.path().or(target.root().map(str::to_owned)))) {
                    pointers.targets.entry(name.to_owned()).or_default().push(target.clone());
                }
            }
            pointers
        })
    }
}

/// The field symbol or reference that a statement points at some data, and that data.
fn binding(statement: &Statement) -> Option<(&str, &Expr)> {
    let (pointer, target) = match statement.kind {
        Kind::AssignField | Kind::GetReference => (statement.get(Slot::Target)?, statement.get(Slot::Source)?),
        Kind::Assign => match &statement.get(Slot::Source)?.kind {
            ExprKind::Construct(own) if own.operator == "REF" => {
                (statement.get(Slot::Target)?, own.parts.first()?.value.as_ref()?)
            }
            _ => return None,
        },
        _ if statement.has_addition("REFERENCE INTO") => (statement.get(Slot::Into)?, statement.get(Slot::Table)?),
        _ => (statement.get(Slot::Assigning)?, statement.get(Slot::Table)?),
    };
    Some((pointer.root()?, target))
}

impl Graph {
    fn of(procedure: Procedure) -> Self {
        let body = procedure.body();
        let mut before = vec![Vec::new(); body.len() + 1];
        let mut openers = HashMap::new();
        for (position, &place) in body.iter().enumerate() {
            let (tree, at) = (place.tree(), place.index());
            let position_of =
                |statement: usize| place.beside(statement).position().unwrap_or(body.len()).min(body.len());
            // The end of a branch leads to the end of its block, not into the next branch.
            let after = |position: usize| match body.get(position + 1) {
                Some(next) if is_later_head(next.kind) && body[position].kind != Kind::Case => {
                    next.tree().around(next.index()).next().and_then(|block| next.beside(block.end).position())
                }
                _ => Some((position + 1).min(body.len())),
            };
            let own = tree.opened_by(at).or_else(|| tree.around(at).next().filter(|_| is_later_head(place.kind)));
            let in_loop = tree.around(at).find(|block| block.is_loop);
            let mut next = match place.kind {
                Kind::Return => vec![Some(body.len())],
                Kind::Raise | Kind::RaiseException | Kind::RaiseShortdump => Vec::new(),
                Kind::Exit => vec![in_loop.map_or(Some(body.len()), |block| after(position_of(block.end)))],
                Kind::Continue => vec![in_loop.map(|block| position_of(block.end))],
                Kind::Check => vec![after(position), Some(in_loop.map_or(body.len(), |block| position_of(block.end)))],
                _ => vec![openers.remove(&position).or_else(|| after(position))],
            };
            if let Some(block) = own {
                let later = block.heads.get(block.heads.partition_point(|&head| head <= at)).unwrap_or(&block.end);
                match place.kind {
                    _ if block.is_loop => {
                        openers.insert(position_of(block.end), position);
                        let can_end = place.kind != Kind::Do || place.get(Slot::Times).is_some();
                        next.push(after(position_of(block.end)).filter(|_| can_end));
                    }
                    Kind::When if place.has_addition("OTHERS") => {}
                    Kind::Else | Kind::Catch | Kind::Cleanup | Kind::Case => {}
                    _ => next.push(Some(position_of(*later))),
                }
            }
            let tries = tree.around(at).filter(|block| {
                block.head_of(at) == block.start() && tree.statements()[block.start()].kind == Kind::Try
            });
            next.extend(tries.flat_map(|block| &block.heads[1..]).map(|&handler| Some(position_of(handler))));
            next.into_iter().flatten().for_each(|next| before[next].push(position));
        }
        Self(before)
    }
}

fn is_later_head(kind: Kind) -> bool {
    matches!(kind, Kind::ElseIf | Kind::Else | Kind::When | Kind::Catch | Kind::Cleanup)
}

fn distinct<'p>(all: impl Iterator<Item = Variable<'p>>) -> Vec<Variable<'p>> {
    let mut seen = HashSet::new();
    all.filter(|variable| seen.insert(*variable)).collect()
}
