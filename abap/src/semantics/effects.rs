//! Which statements reach beyond the session's own memory, themselves or through what they call.

use std::collections::VecDeque;
use std::fmt;

use super::index::{Index, WayToEffect};
use super::{Class, Invocation, Need, Place, Procedure, Shape, Target, VariableKind, calls, standard};
use crate::Object;
use crate::syntax::{Call, Callee, Expr, ExprKind, Kind, Slot, Statement};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Effect {
    DatabaseWrite,
    /// Also a rollback.
    Commit,
    Lock,
    Rfc,
    /// Starts a job, a report or a transaction.
    Job,
    Mail,
    File,
    System,
    Network,
    GeneratedCode,
    Dialog,
    /// Runs SAP's code that is not on the reviewed list.
    Standard,
    Unknown,
}

/// An effect, and the way to it.
#[derive(Debug, Clone, PartialEq)]
pub struct Reached<'p> {
    pub effect: Effect,
    /// The statement that has it.
    pub place: Place<'p>,
    /// The procedures on the way, outermost first. Empty if the statement that was asked has the effect itself.
    pub through: Vec<Procedure<'p>>,
}

impl<'p> Place<'p> {
    /// Its own effect, or the nearest that a call may reach.
    pub fn effect(self) -> Option<Reached<'p>> {
        self.effect_outside(&[])
    }

    /// The same, but without calls that land straight in these objects. A fenced copy guards those by itself.
    pub fn effect_outside(self, copied: &[Object]) -> Option<Reached<'p>> {
        let invocations = self.invocations();
        if let Some(effect) = self.own_effect().or_else(|| invocations.iter().find_map(Invocation::foreign_effect)) {
            return Some(Reached { effect, place: self, through: Vec::new() });
        }
        invocations.iter().find_map(|invocation| {
            let mut reached = invocation.procedures().filter_map(|callee| Some((callee, callee.effect()?)));
            let is_guarded =
                |callee: Procedure| copied.contains(callee.object()) && !invocation.may_meet_original(copied);
            reached.find(|(callee, _)| !is_guarded(*callee)).map(|(_, reached)| reached)
        })
    }

    /// What the statement does by its keywords, whatever it calls.
    pub fn own_effect(self) -> Option<Effect> {
        self.parts().iter().find_map(|statement| self.effect_of(statement))
    }

    /// Whether it reads what differs from run to run: the database, shared memory, the user or the clock.
    pub fn reads_outside(self) -> bool {
        let fields = ["SY-UNAME", "SY-DATUM", "SY-DATLO", "SY-UZEIT", "SY-TIMLO"];
        self.parts().iter().any(|statement| match statement.kind {
            Kind::Select | Kind::Cursor => statement.get(Slot::Database).is_some(),
            Kind::Import => !statement.has_addition("DATA BUFFER") && !statement.has_addition("INTERNAL TABLE"),
            Kind::AuthorityCheck => true,
            Kind::Other if statement.has_addition("GET TIME") || statement.has_addition("GET PARAMETER") => true,
            _ => statement.reads().iter().filter_map(|read| read.path()).any(|path| fields.contains(&path.as_str())),
        })
    }

    fn effect_of(self, statement: &Statement) -> Option<Effect> {
        let has = |choices: &[&str]| choices.iter().any(|words| statement.has_addition(words));
        Some(match statement.kind {
            Kind::DatabaseWrite | Kind::NativeSql => Effect::DatabaseWrite,
            Kind::Modify | Kind::Delete | Kind::Insert if self.may_mean_database(statement) => Effect::DatabaseWrite,
            Kind::Export if has(&["DATABASE", "SHARED"]) => Effect::DatabaseWrite,
            Kind::Select | Kind::Cursor if has(&["FOR UPDATE"]) => Effect::Lock,
            Kind::Select | Kind::Cursor if has(&["CONNECTION"]) => Effect::Network,
            Kind::Commit | Kind::Rollback => Effect::Commit,
            Kind::Perform if has(&["ON COMMIT", "ON ROLLBACK"]) => Effect::Commit,
            Kind::CallFunction if has(&["UPDATE TASK"]) => Effect::DatabaseWrite,
            Kind::CallFunction if has(&["DESTINATION", "TASK", "BACKGROUND", "REMOTE", "RECEIVE"]) => Effect::Rfc,
            Kind::Eml if has(&["COMMIT"]) => Effect::Commit,
            Kind::Eml if has(&["LOCKS"]) => Effect::Lock,
            Kind::Eml if has(&["MODIFY", "RAISE"]) => Effect::DatabaseWrite,
            Kind::Submit => Effect::Job,
            Kind::Dataset => Effect::File,
            Kind::Generate => Effect::GeneratedCode,
            Kind::Screen => Effect::Dialog,
            Kind::System => Effect::System,
            Kind::Method if has(&["BY"]) => Effect::System,
            // Reading an entity runs the code of its behavior.
            Kind::Eml | Kind::Badi | Kind::Macro | Kind::Unknown => Effect::Unknown,
            Kind::Include if !self.needs_for_effect().is_empty() => Effect::Unknown,
            _ if self.may_run_unnamed_code(statement) => Effect::Unknown,
            _ => return None,
        })
    }

    /// `MODIFY x FROM y` writes to the database unless `x` is an internal table.
    fn may_mean_database(self, statement: &Statement) -> bool {
        let for_lines = ["TABLE", "INDEX", "INTO", "WHERE", "TO", "TRANSPORTING", "USING", "ASSIGNING", "ADJACENT"];
        let Some(table) = statement.get(Slot::Table).filter(|_| !for_lines.iter().any(|w| statement.has_addition(w)))
        else {
            return false;
        };
        let is_looped = || self.loops().iter().any(|head| head.get(Slot::Table) == Some(table));
        match (&table.kind, self.type_of(table).shape) {
            (ExprKind::Dynamic(_), _) => true,
            (ExprKind::Name(_), Shape::Table(_)) => false,
            (ExprKind::Name(name), _) => !name.starts_with('<') && !is_looped(),
            _ => false,
        }
    }

    fn may_run_unnamed_code(self, statement: &Statement) -> bool {
        let is_dynamic_class = |expr: &Expr| {
            let ExprKind::Dynamic(inner) = &expr.kind else { return false };
            let classes = match &inner.kind {
                ExprKind::List(parts) if !matches!(parts[0].kind, ExprKind::Text(_) | ExprKind::Dynamic(_)) => {
                    return false;
                }
                ExprKind::List(parts) => self.possible_names(&parts[0]),
                _ => self
                    .possible_names(expr)
                    .map(|all| all.iter().filter_map(|name| Some(name.split_once("=>")?.0.to_owned())).collect()),
            };
            classes
                .is_none_or(|classes| classes.iter().any(|class| !self.is_harmless_class(class, "CLASS_CONSTRUCTOR")))
        };
        match statement.kind {
            // A name that is looked up at run time may load any class.
            Kind::AssignField => statement.get(Slot::Source).is_some_and(is_dynamic_class),
            // Other transformations may call methods, and this one may make instances.
            Kind::CallTransformation => {
                let holds_object = |target| matches!(self.type_of(target).shape, Shape::Object(_));
                statement.name() != Some("ID")
                    || !statement.has_addition("RESULT XML") && statement.all(Slot::Target).any(holds_object)
            }
            // An edit mask of this form calls a conversion routine.
            Kind::Write => statement.all(Slot::Other).filter_map(Expr::constant).any(|mask| mask.starts_with("==")),
            _ => false,
        }
    }

    pub(super) fn is_harmless_class(self, class: &str, method: &str) -> bool {
        standard::is_harmless(class, method) && self.resolve_class(class).is_none_or(|class| class.is_standard())
    }

    /// What the program lacks to tell whether the statement has an effect of its own.
    pub(super) fn needs_for_effect(self) -> Vec<Need> {
        let missing = self.unit().missing.iter().cloned();
        match self.kind {
            Kind::Include => missing.filter(|need| Some(need.name().as_str()) == self.name()).collect(),
            Kind::Macro if self.expansion().is_empty() => missing.collect(),
            Kind::Modify | Kind::Delete | Kind::Insert if self.may_mean_database(&self) => {
                let typed = self.get(Slot::Table).map(|table| self.needs_of(&self.type_of(table)));
                missing.chain(typed.into_iter().flatten()).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Invocation<'_> {
    /// Whether the receiver may be an instance of an original. Code that is not copied still names the originals, so
    /// it can make one and hand it to the copies behind an interface or a superclass.
    pub fn may_meet_original(&self, copied: &[Object]) -> bool {
        let (place, index) = (self.place, self.place.index);
        let is_open = match self.call.map(|call| &call.callee) {
            Some(Callee::Method(receiver, _)) => {
                index.class_of(&place.type_of(receiver)).is_none_or(|class| !copied.contains(class.object()))
            }
            callee => matches!(callee, Some(Callee::Event(_) | Callee::Dynamic(_))),
        };
        let mut known = index.originals_in_use.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        is_open && *known.entry(copied.to_vec()).or_insert_with(|| originals_in_use(index, copied))
    }

    /// The effect of those targets that are not the customer's code.
    pub fn foreign_effect(&self) -> Option<Effect> {
        self.targets.iter().find_map(|target| match target {
            Target::Standard { name, harmless: false } => Some(standard::effect_of(name)),
            Target::Unknown(_) => Some(Effect::Unknown),
            _ => None,
        })
    }
}

impl<'p> Procedure<'p> {
    /// The nearest effect that running it may have.
    pub fn effect(self) -> Option<Reached<'p>> {
        let index = self.index;
        if !self.has_customer_code() {
            return Some(Reached { effect: Effect::Standard, place: self.first(), through: vec![self] });
        }
        let ways = index.ways_to_effects.get_or_init(|| ways_to_effects(index));
        let (mut through, mut id) = (Vec::new(), self.id);
        loop {
            through.push(index.procedure(id));
            match ways[id]? {
                WayToEffect::Here(effect, at) => return Some(Reached { effect, place: index.place(at), through }),
                WayToEffect::Through(next) => id = next,
            }
        }
    }
}

/// Whether code that the copies reach, and that is no copy, names one of the copied objects.
fn originals_in_use(index: &Index, copied: &[Object]) -> bool {
    let own: Vec<Procedure> = index.customer_procedures().filter(|own| copied.contains(own.object())).collect();
    let others = calls::reachable(&own).into_iter().filter(|procedure| !copied.contains(procedure.object()));
    let mut places = others.flat_map(Procedure::body);
    let is_copied = |class: Class| class.lineage().iter().any(|class| copied.contains(class.object()));
    let names_original = |place: Place| {
        let by_class =
            place.parts().iter().flat_map(Statement::expressions).any(|expr| match (&expr.kind, expr.call()) {
                (ExprKind::Static(class, _), _) | (_, Some(Call { callee: Callee::Static(class, _), .. })) => {
                    let is_constant = place.variable(expr).is_some_and(|own| own.kind() == VariableKind::Constant);
                    !is_constant && place.resolve_class(class).is_some_and(is_copied)
                }
                (_, Some(Call { callee: Callee::New(_), .. })) => {
                    index.class_of(&place.type_of(expr)).is_some_and(is_copied)
                }
                _ => false,
            });
        let is_procedural = |callee: Procedure| callee.class().is_none() && copied.contains(callee.object());
        by_class || place.invocations().iter().flat_map(Invocation::procedures).any(is_procedural)
    };
    let made_by_copy = |place: Place| {
        let made = place.parts().iter().flat_map(Statement::expressions).filter(|expr| expr.call().is_some());
        let mut classes = made.filter_map(|expr| index.class_of(&place.type_of(expr)));
        classes.any(|class| !copied.contains(class.object()) && is_copied(class))
    };
    places.any(names_original) || own.iter().flat_map(|own| own.body()).any(made_by_copy)
}

/// Spreads from each procedure that has an effect to its callers, so every call is looked at once.
fn ways_to_effects(index: &Index) -> Vec<Option<WayToEffect>> {
    let mut ways = vec![None; index.procedures.len()];
    let (mut callers, mut pending) = (vec![Vec::new(); ways.len()], VecDeque::new());
    for procedure in index.customer_procedures() {
        let summary = procedure.summary();
        summary.calls.iter().for_each(|&(_, callee)| callers[callee].push(procedure.id));
        ways[procedure.id] = summary.effect.map(|(effect, at)| WayToEffect::Here(effect, at));
        pending.extend(summary.effect.map(|_| procedure.id));
    }
    while let Some(callee) = pending.pop_front() {
        for &caller in &callers[callee] {
            if ways[caller].is_none() {
                ways[caller] = Some(WayToEffect::Through(callee));
                pending.push_back(caller);
            }
        }
    }
    ways
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DatabaseWrite => "a database write",
            Self::Commit => "a COMMIT or ROLLBACK",
            Self::Lock => "a lock",
            Self::Rfc => "a remote call",
            Self::Job => "the start of another program",
            Self::Mail => "a mail",
            Self::File => "a file access",
            Self::System => "a system call",
            Self::Network => "a network call",
            Self::GeneratedCode => "code generation",
            Self::Dialog => "a dialog",
            Self::Standard => "a call of SAP's code",
            Self::Unknown => "code whose effect is not known",
        })
    }
}

/// Such as `a database write in ZCL_STORE=>SAVE, line 12`.
impl fmt::Display for Reached<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = self.place.procedure().map_or(self.place.object().to_string(), Procedure::title);
        write!(f, "{} in {title}, line {}", self.effect, self.place.line())
    }
}
