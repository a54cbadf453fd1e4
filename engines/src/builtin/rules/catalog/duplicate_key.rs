//! Lines go into a table with a unique key, and one key comes twice.

use abap::semantics::{Builtin, Shape, Table};
use abap::syntax::{Expr, ExprKind, Kind, Slot};

use crate::builtin::rules::reading::comments::Comments;
use crate::builtin::rules::reading::expressions::{Assignment, construct, function};
use crate::builtin::rules::reading::flow::{origins, selected_table};
use crate::builtin::rules::reading::words::{Sentence, Stems};
use crate::builtin::rules::repair::{Basis, Doubt, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;

/// What becomes of a line whose key is there already.
#[derive(Clone, Copy, PartialEq)]
enum Policy {
    Drop,
    Replace,
    Sum,
}

const SUMMING: &str = "sum total added adds accumulat cumulat aggregat addiert";
const REPEATING: &str = "twice same several duplicat repeat again more once multiple each per doppelt mehrfach";
/// Numbers that mean nothing when they are added up.
const NOT_ADDITIVE: &[&str] = &[
    "PRICE", "PREIS", "RATE", "PERCENT", "FACTOR", "PER_", "UNIT", "NETPR", "KBETR", "YEAR", "LEVEL", "PRIO", "_ID",
    "NUMBER", "POS",
];

pub(super) fn check(site: &FaultSite) -> Repairs {
    let statement = site.place.statement();
    if let Some(table) = selected_table(site.place) {
        return Err(Doubt(format!("{table} holds several rows for one key, and the data may be at fault")));
    }
    let unknown = || Doubt(format!("the rules cannot take apart how \"{}\" fills its table", site.place.text()));
    let assignment = Assignment::of(statement)
        .filter(|own| !own.accumulates && statement.declares().iter().all(|name| own.target.root() != Some(name)));
    let table = assignment.as_ref().map(|own| own.target).or(statement.get(Slot::Table)).ok_or_else(unknown)?;
    let source = statement
        .get(Slot::Source)
        .filter(|_| {
            statement.get(Slot::From).or(statement.get(Slot::Assigning)).or(statement.get(Slot::Into)).is_none()
        })
        .ok_or_else(unknown)?;
    let (name, written) = (site.title(table), site.written(table));
    let Shape::Table(shape) = site.place.type_of(table).shape else {
        return Err(Doubt(format!("the key of {name} cannot be read")));
    };
    if let Some(folding) =
        origins(site.place, source).into_iter().chain([site.place]).find(|own| own.expressions().any(loses_differences))
    {
        return Err(Doubt(format!("\"{}\" can make two different keys equal, and may be the fault", folding.text())));
    }
    let (policy, basis) = policy(site, &name, &shape);

    let line = site.free_name(if written.contains("t_") { "ls_line" } else { "line" });
    let insert = site.code("INSERT $ INTO TABLE $.", &[&line, &written]);
    let (adding, change) = match policy {
        Policy::Drop => (vec![insert], format!("A line whose key is in {name} already is now left out.")),
        Policy::Sum => (
            vec![site.code("COLLECT $ INTO $.", &[&line, &written])],
            format!("The numbers of lines with the same key are now added up in {name}."),
        ),
        Policy::Replace => (
            vec![site.code("DELETE TABLE $ FROM $.", &[&written, &line]), insert],
            format!("A line whose key is in {name} already now replaces the earlier one."),
        ),
    };
    let is_table = assignment.is_some() || statement.has_addition("LINES OF");
    let (head, filling) = match construct(source, "VALUE") {
        _ if !is_table => (None, Some(format!("{line} = {}.", site.written(source)))),
        Some(_) => {
            comprehension(site, source, &line).map(|(head, filling)| (Some(head), Some(filling))).ok_or_else(unknown)?
        }
        None if source.is_data() || source.call().is_some() => {
            (Some(site.code("LOOP AT $ INTO $.", &[&site.written(source), &line])), None)
        }
        None => return Err(unknown()),
    };
    let mut lines = vec![site.code("DATA $ LIKE LINE OF $.", &[&line, &written])];
    lines.extend((statement.kind == Kind::Assign).then(|| site.code("CLEAR $.", &[&written])));
    let (indent, end) = if head.is_some() { ("  ", Some(site.code("ENDLOOP.", &[]))) } else { ("", None) };
    lines.extend(
        head.into_iter().chain(filling.into_iter().chain(adding).map(|own| format!("{indent}{own}"))).chain(end),
    );
    let cause =
        format!("{} adds lines to {name}, whose key is unique, and one key comes twice.{}", site.name(), site.inputs());
    Ok(vec![Rewrite::of(site).instead(site.place, &lines)?.correction(
        cause,
        change + " Input without duplicates runs as before.",
        basis,
    )])
}

fn loses_differences(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Substring { .. })
        || matches!(function(expr), Some("TO_UPPER" | "TO_LOWER" | "SUBSTRING"))
}

/// Where the key is the whole line, a duplicate says nothing new. Anywhere else the comments must decide.
fn policy(site: &FaultSite, name: &str, table: &Table) -> (Policy, Basis) {
    let columns = if let Shape::Structure(columns) = &table.row.shape { &columns[..] } else { &[] };
    let rest: Vec<_> = columns.iter().filter(|(column, _)| !table.key.contains(column)).collect();
    if table.key == ["TABLE_LINE"] || (rest.is_empty() && !columns.is_empty()) {
        return (
            Policy::Drop,
            Basis::declaration(format!("the key of {name} is its whole line, so a duplicate says nothing new")),
        );
    }
    let comments = Comments::of(site);
    let about = |starts: &str| {
        comments.sentences().find(|own| own.has_start(starts) && own.has_start(REPEATING) && !own.has("not never"))
    };
    // COLLECT adds up every number, so the sentence must mean each of them.
    let adds_up = |sentence: &&Sentence| {
        rest.iter().all(|(column, ty)| {
            let is_meant = rest.len() == 1 || sentence.is_about(&Stems::of([column.as_str()]));
            ty.builtin().is_some_and(Builtin::is_numeric)
                && is_meant
                && !NOT_ADDITIVE.iter().any(|word| column.contains(word))
        })
    };
    let overriding =
        comments.mention("overrid overwrit").filter(|own| !own.has("not never") && own.has_start("later last"));
    match (about(SUMMING), about("last later latest newest letzte").or(overriding), about("first earlier erste")) {
        (Some(sentence), None, None) if adds_up(&sentence) => (Policy::Sum, Basis::documentation(&sentence.text)),
        (None, Some(sentence), first) if first.is_none() || overriding.is_some() => {
            (Policy::Replace, Basis::documentation(&sentence.text))
        }
        (None, None, Some(sentence)) => (Policy::Drop, Basis::documentation(&sentence.text)),
        _ => (
            Policy::Drop,
            Basis::Open(format!(
                "Two lines for {name} have the same {}. Does the first count, as in this diff, or the last, or do they add up?",
                table.key.join(", ")
            )),
        ),
    }
}

/// The `LOOP` and the assignment that do what `VALUE #( FOR row IN rows WHERE ( … ) ( … ) )` does.
fn comprehension(site: &FaultSite, source: &Expr, line: &str) -> Option<(String, String)> {
    let parts = &construct(source, "VALUE")?.parts;
    let value = |word: &str| parts.iter().find(|part| part.word == word).and_then(|part| part.value.as_ref());
    parts.iter().all(|part| matches!(part.word, "FOR" | "IN" | "WHERE" | "")).then_some(())?;
    let [row] = &parts.iter().filter(|part| part.word.is_empty()).collect::<Vec<_>>()[..] else { return None };
    let [name] = &parts.iter().filter_map(|part| part.declares()).collect::<Vec<_>>()[..] else { return None };
    let into = if name.starts_with('<') { "ASSIGNING FIELD-SYMBOL($)" } else { "INTO DATA($)" };
    let only = value("WHERE").map(|condition| site.code(" WHERE $", &[&site.written(condition)])).unwrap_or_default();
    let head = site.code(&format!("LOOP AT $ {into}$."), &[&site.written(value("IN")?), &name.to_lowercase(), &only]);
    let row = row.value.as_ref()?;
    Some((
        head,
        match &construct(row, "")?.parts[..] {
            [only] if only.name.is_none() => format!("{line} = {}.", site.written(only.value.as_ref()?)),
            _ => site.code("$ = VALUE #$.", &[line, &site.written(row)]),
        },
    ))
}
