//! Which operand of the failing statement was the bad one.

use super::{quote, raised};
use crate::dump::{Dump, Target, Value};
use crate::semantics::{Builtin, Place, Shape, Type};
use crate::syntax::{Callee, Expr, ExprKind, Kind, Operator, Passing, Slot, Usage};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Divisor,
    Reference,
    FieldSymbol,
    MissingLine,
    DuplicateKey,
    NoNumber,
    Bounds,
    Cast,
    /// `RAISE` without `EXCEPTIONS` in the call.
    Classic,
    Uncaught,
    /// `ASSERT`, `RAISE SHORTDUMP` or a message of type X.
    Stop,
    /// It stopped in SAP's code, or in code that was not read.
    Elsewhere,
    Other,
}

/// An operand whose value may have been bad.
#[derive(Debug, Clone)]
pub(super) struct SuspectOperand<'p> {
    pub place: Place<'p>,
    pub expr: &'p Expr,
    /// The component of it that matters, if only one does.
    pub focus: Vec<String>,
    /// Whether it is business data, which code must take as it comes.
    pub is_data: bool,
    /// Whether it only matters where a field symbol points.
    pub is_pointer: bool,
}

/// A name matches if the runtime error contains it.
const BY_ERROR: &[(Fault, &[&str])] = &[
    (Fault::Divisor, &["ZERODIVIDE"]),
    (Fault::Reference, &["OBJREF_NOT_ASSIGNED", "DATREF_NOT_ASSIGNED"]),
    (Fault::FieldSymbol, &["GETWA_NOT_ASSIGNED"]),
    (Fault::MissingLine, &["ITAB_LINE_NOT_FOUND", "TABLE_INVALID_INDEX"]),
    (Fault::DuplicateKey, &["DUPLICATE_KEY", "ILLEGAL_SORT_ORDER", "DUPREC"]),
    (Fault::NoNumber, &["NO_NUMBER"]),
    (Fault::Bounds, &["STRING_OFFSET", "STRING_LENGTH", "DATA_OFFSET", "DATA_LENGTH", "STRG_ILLEGAL"]),
    (Fault::Cast, &["MOVE_CAST_ERROR"]),
    (Fault::Uncaught, &["UNCAUGHT_EXCEPTION"]),
    (Fault::Classic, &["RAISE_EXCEPTION"]),
    (Fault::Stop, &["ASSERTION_FAILED", "RAISE_SHORTDUMP", "MESSAGE_TYPE_"]),
];

impl Fault {
    pub fn of(dump: &Dump, stop: Place) -> Self {
        let error = dump.runtime_error.as_deref().unwrap_or_default();
        let by_error = BY_ERROR.iter().find(|(_, names)| names.iter().any(|name| error.contains(name)));
        by_error
            .map_or(if stop.kind == Kind::RaiseException { Self::Uncaught } else { Self::Other }, |(fault, _)| *fault)
    }

    pub fn is_deliberate(self) -> bool {
        matches!(self, Self::Classic | Self::Uncaught | Self::Stop)
    }

    /// Whether the bad value is the one that a variable has when nothing sets it.
    pub fn wants_initial(self) -> bool {
        matches!(self, Self::Divisor | Self::Reference | Self::FieldSymbol)
    }

    /// The operands that can fail in this way, those first whose value in the dump fits.
    pub fn suspects<'p>(self, place: Place<'p>, dump: Option<&Dump>) -> Vec<SuspectOperand<'p>> {
        let suspect = |expr, is_data| SuspectOperand { place, expr, focus: Vec::new(), is_data, is_pointer: false };
        let all = || place.parts().iter().flat_map(|part| part.expressions());
        let reads = || place.parts().iter().flat_map(|part| part.reads());
        let mut found: Vec<SuspectOperand> = match self {
            Self::Divisor => {
                all().filter_map(divisor).chain(divided_by(place)).map(|expr| suspect(expr, false)).collect()
            }
            Self::Reference => all().filter_map(followed).map(|expr| suspect(expr, true)).collect(),
            Self::FieldSymbol => used_field_symbols(place)
                .map(|expr| SuspectOperand { is_pointer: true, ..suspect(expr, true) })
                .collect(),
            Self::MissingLine => keys(place).into_iter().map(|expr| suspect(expr, true)).collect(),
            Self::DuplicateKey => {
                let focus = Vec::from_iter(filled_table(place).and_then(|table| key_of(&table).last().cloned()));
                let source = place.statement().get(Slot::Source);
                source.map(|expr| SuspectOperand { focus, ..suspect(expr, false) }).into_iter().collect()
            }
            Self::NoNumber => {
                reads().filter(|read| !is_number(&place.type_of(read))).map(|expr| suspect(expr, true)).collect()
            }
            Self::Bounds => all().flat_map(measures).map(|(expr, is_text)| suspect(expr, is_text)).collect(),
            Self::Cast => cast(place).map(|(expr, _)| suspect(expr, true)).into_iter().collect(),
            Self::Classic | Self::Uncaught | Self::Stop => return deciding(place),
            Self::Elsewhere => {
                let passed = all().filter_map(Expr::call).flat_map(|call| &call.arguments);
                let inputs = passed
                    .filter(|own| matches!(own.passing, Passing::Exporting | Passing::Changing | Passing::Tables));
                inputs.map(|own| suspect(&own.value, true)).collect()
            }
            Self::Other => reads().map(|expr| suspect(expr, true)).collect(),
        };
        found.retain(|own| own.expr.constant().is_none());
        let fits =
            |own: &SuspectOperand| dump.and_then(|dump| value_of(dump, own.expr)).and_then(|value| self.fits(value));
        found.retain(|own| fits(own) != Some(false));
        found.sort_by_key(|own| fits(own).is_none());
        found
    }

    /// Whether a value is one that fails in this way. `None` if it does not tell.
    fn fits(self, value: &Value) -> Option<bool> {
        let is_digits =
            |text: &str| text.trim().trim_matches(['-', '+']).replacen('.', "", 1).bytes().all(|b| b.is_ascii_digit());
        match (self, value) {
            (Self::Divisor, Value::Number(digits)) => {
                Some(!digits.split('E').next()?.contains(|c| ('1'..='9').contains(&c)))
            }
            (Self::Reference, Value::Reference(text)) => Some(Target::of(text).is_none()),
            (Self::FieldSymbol, value) => Some(*value == Value::NotAssigned),
            (Self::NoNumber, Value::Text(text)) => Some(!is_digits(text)),
            (Self::NoNumber, Value::Number(_) | Value::Table { .. } | Value::Reference(_)) => Some(false),
            _ => None,
        }
    }

    /// What was wrong at the stop.
    pub fn sentence(self, stop: Place, suspect: Option<&SuspectOperand>, dump: &Dump) -> Option<String> {
        let bad = suspect.map(|suspect| quote(suspect.place, suspect.expr));
        Some(match self {
            Self::Divisor => format!("The divisor {} is 0.", bad?),
            Self::Reference => format!("The reference {} is initial.", bad?),
            Self::FieldSymbol => format!("The field symbol {} is not assigned.", bad?),
            Self::NoNumber => format!("The text in {} is no number.", bad?),
            Self::MissingLine => {
                let mut lines =
                    stop.statement().expressions().filter(|expr| matches!(expr.kind, ExprKind::Line { .. }));
                format!("There is no line {}.", quote(stop, lines.next().filter(|_| lines.next().is_none())?))
            }
            Self::DuplicateKey => duplicate(stop, suspect?, dump)?,
            Self::Cast => {
                let (source, wanted) = cast(stop)?;
                let held = actual_class(dump, source)
                    .map_or("an object of another class".into(), |class| format!("an instance of {class}"));
                format!(
                    "The reference {} holds {held}, which cannot be cast to {}.",
                    bad?,
                    wanted.to_string().trim_start_matches("REF TO ")
                )
            }
            Self::Classic | Self::Uncaught | Self::Stop => decision(stop, suspect?.place)?,
            Self::Elsewhere => format!(
                "The dump is inside {}. The nearest customer code on the call stack is {}, line {}: {}.",
                dump.place(),
                super::title(stop),
                stop.line(),
                super::shortened(&stop.text()),
            ),
            Self::Bounds => {
                let mut accesses = stop.statement().expressions().filter(|expr| !measures(expr).is_empty());
                let access = accesses
                    .find(|expr| measures(expr).iter().any(|(own, _)| suspect.is_none_or(|s| s.expr == *own)))?;
                format!("The part {} does not lie within its text.", quote(stop, access))
            }
            Self::Other if dump.runtime_error.as_deref()?.contains("OVERFLOW") => {
                let target = stop.statement().get(Slot::Target)?;
                format!(
                    "The result does not fit into {}, which has the type {}.",
                    quote(stop, target),
                    stop.type_of(target)
                )
            }
            Self::Other => return None,
        })
    }
}

fn divisor(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Arithmetic(Operator::Divide | Operator::Div | Operator::Mod, _, divisor) = &expr.kind else {
        return None;
    };
    Some(divisor.ungrouped())
}

fn divided_by<'p>(place: Place<'p>) -> Option<&'p Expr> {
    place.statement().get(Slot::Source).filter(|_| place.has_addition("DIVIDE") || place.has_addition("/="))
}

/// The reference that an expression goes through.
fn followed(expr: &Expr) -> Option<&Expr> {
    let reference = match (&expr.kind, expr.call().map(|call| &call.callee)) {
        (ExprKind::Attribute(reference, _) | ExprKind::Deref(reference), _) => reference,
        (_, Some(Callee::Method(reference, _))) => reference,
        _ => return None,
    };
    let is_new = reference.call().is_some_and(|call| matches!(call.callee, Callee::New(_)));
    (!is_new && !matches!(reference.name(), Some("ME" | "SUPER"))).then_some(reference)
}

fn used_field_symbols<'p>(place: Place<'p>) -> impl Iterator<Item = &'p Expr> {
    let operands = place.parts().iter().flat_map(|part| &part.operands).filter(|operand| operand.usage != Usage::Bind);
    operands
        .flat_map(|operand| operand.expr.walk())
        .filter(|expr| matches!(&expr.kind, ExprKind::Name(name) if name.starts_with('<')))
}

/// The keys and indexes that lines are asked for by, then their tables. A default, or a question, cannot fail.
fn keys<'p>(place: Place<'p>) -> Vec<&'p Expr> {
    let mut pending: Vec<&Expr> =
        place.parts().iter().flat_map(|part| &part.operands).map(|operand| &operand.expr).collect();
    let (mut keys, mut tables) = (Vec::from_iter(place.statement().get(Slot::Index)), Vec::new());
    while let Some(expr) = pending.pop().filter(|_| place.kind != Kind::AssignField) {
        match &expr.kind {
            ExprKind::Construct(own) if own.parts.iter().any(|part| matches!(part.word, "OPTIONAL" | "DEFAULT")) => {
                continue;
            }
            ExprKind::Call(call) if matches!(&call.callee, Callee::Own(name) if name.starts_with("LINE_")) => continue,
            ExprKind::Line { table, key } => {
                keys.extend(key.iter().map(|part| &part.value));
                tables.push(&**table);
            }
            _ => {}
        }
        pending.extend(expr.children());
    }
    [keys, tables].concat()
}

/// The offset and length of an access to a part of a text, then the text, marked as such.
fn measures(expr: &Expr) -> Vec<(&Expr, bool)> {
    let (text, measures) = match &expr.kind {
        ExprKind::Substring { of, offset, length } => (Some(&**of), [offset.as_deref(), length.as_deref()]),
        ExprKind::Call(call) if call.is_builtin() && call.argument("OFF").or(call.argument("LEN")).is_some() => {
            (call.argument("VAL"), [call.argument("OFF"), call.argument("LEN")])
        }
        _ => return Vec::new(),
    };
    measures.into_iter().flatten().map(|measure| (measure, false)).chain(text.map(|text| (text, true))).collect()
}

/// What is cast, and to which type.
fn cast<'p>(place: Place<'p>) -> Option<(&'p Expr, Type)> {
    let statement = place.statement();
    if statement.has_addition("?=") || statement.has_addition("? TO") {
        return Some((statement.get(Slot::Source)?, place.type_of(statement.get(Slot::Target)?)));
    }
    statement.expressions().find_map(|expr| match &expr.kind {
        ExprKind::Construct(own) if own.operator == "CAST" => {
            Some((own.parts.last()?.value.as_ref()?, place.type_of(expr)))
        }
        _ => None,
    })
}

fn actual_class(dump: &Dump, source: &Expr) -> Option<String> {
    let by_variable = || match value_of(dump, source)? {
        Value::Reference(text) => Some(Target::of(text)?.name()),
        _ => None,
    };
    let mut attributes = dump.exceptions.iter().flat_map(|exception| &exception.attributes);
    let by_exception = || attributes.find(|(name, _)| name == "SOURCE_TYPENAME")?.1.rsplit('=').next();
    by_variable().or_else(by_exception).map(str::to_owned)
}

/// The operands of the condition under which a statement stops the program.
fn deciding<'p>(stop: Place<'p>) -> Vec<SuspectOperand<'p>> {
    let heads = [stop].into_iter().filter(|stop| stop.kind == Kind::Assert).chain(stop.conditions().into_iter().rev());
    let asked = heads.filter(|head| matches!(head.kind, Kind::Assert | Kind::If | Kind::ElseIf | Kind::Case));
    let of_head = |place: Place<'p>| {
        let calls = place.statement().expressions().filter(|expr| expr.call().is_some_and(|call| !call.is_builtin()));
        let operands = calls.chain(place.statement().reads());
        operands.map(move |expr| SuspectOperand { place, expr, focus: Vec::new(), is_data: false, is_pointer: false })
    };
    asked.take(2).flat_map(of_head).collect()
}

fn decision(stop: Place, head: Place) -> Option<String> {
    if head == stop {
        return Some(format!("The condition {} does not hold.", quote(stop, stop.get(Slot::Condition)?)));
    }
    let does = raised(stop).or(stop.statement().name()).map_or("It stops".into(), |name| format!("{name} is raised"));
    let procedure = if head.procedure() == stop.procedure() { String::new() } else { super::title(head) + ", " };
    Some(format!("{does} in a branch of \"{}\" in {procedure}line {}.", super::shortened(&head.text()), head.line()))
}

fn filled_table(place: Place) -> Option<Type> {
    let table = place.get(Slot::Table).or(place.get(Slot::Target)).map(|table| place.type_of(table));
    table.filter(|table| table.row().is_some())
}

fn key_of(table: &Type) -> Vec<String> {
    let Shape::Table(table) = &table.shape else { return Vec::new() };
    table.key.iter().filter(|name| *name != "TABLE_LINE").cloned().collect()
}

fn duplicate(stop: Place, source: &SuspectOperand, dump: &Dump) -> Option<String> {
    let (table, name) = (filled_table(stop)?, quote(stop, stop.get(Slot::Table).or(stop.get(Slot::Target))?));
    let key = key_of(&table);
    let by = if key.is_empty() { "its whole line".to_owned() } else { key.join(", ") };
    if dump.runtime_error.as_deref()?.contains("SORT_ORDER") {
        return Some(format!("The table {name} is sorted by {by}, and the new line does not belong at that place."));
    }
    let repeated = repeated_key(&table, &key, value_of(dump, source.expr)).map(|values| format!("the key {values}"));
    Some(format!("The table {name} is unique by {by}, and {} comes twice.", repeated.unwrap_or("one key".into())))
}

/// The key that the dump shows twice among the new rows, or that of the one new row.
fn repeated_key(table: &Type, key: &[String], new: Option<&Value>) -> Option<String> {
    let columns: Vec<usize> = match &table.row()?.shape {
        Shape::Structure(all) => {
            key.iter().map(|name| all.iter().position(|(own, _)| own == name)).collect::<Option<_>>()?
        }
        _ => vec![0],
    };
    let of = |row: &[String]| {
        columns.iter().map(|&at| Some(format!("'{}'", row.get(at)?.trim()))).collect::<Option<Vec<_>>>()
    };
    let mut seen = std::collections::HashSet::new();
    let values = match new? {
        Value::Table { rows, .. } => rows.iter().filter_map(|row| of(row)).find(|key| !seen.insert(key.clone())),
        Value::Structure { components, .. } => of(components),
        _ => None,
    };
    values.filter(|values| !values.is_empty()).map(|values| values.join(" "))
}

pub(super) fn value_of<'d>(dump: &'d Dump, expr: &Expr) -> Option<&'d Value> {
    let path = expr.path()?;
    let is_it = |name: &str| name.trim_start_matches("ME->").trim_end_matches("[]") == path.trim_start_matches("ME->");
    dump.variables().iter().find(|variable| is_it(&variable.name)).map(|variable| &variable.value)
}

fn is_number(of: &Type) -> bool {
    of.builtin().is_some_and(Builtin::is_numeric)
        || matches!(of.shape, Shape::Table(_) | Shape::Object(_) | Shape::Data(_))
}

/// Whether it takes a line of a table or a piece of a text.
pub(super) fn takes_a_part(place: Place) -> bool {
    place.statement().expressions().any(|expr| matches!(expr.kind, ExprKind::Line { .. }) || !measures(expr).is_empty())
}
