//! ITAB_DUPLICATE_KEY and ITAB_ILLEGAL_SORT_ORDER: lines go into a table in a way that ignores its key.

use std::ops::Range;

use abap::Statement;

use crate::builtin::rules::Doubt;
use crate::builtin::rules::flow::selected_table;
use crate::builtin::rules::repair::{Repair, Rewrite};
use crate::builtin::rules::site::Site;
use crate::builtin::rules::types::Shape;

/// A statement that adds lines, taken apart. All are ranges of its tokens.
struct Filling {
    table: Range<usize>,
    source: Source,
    /// Whether the table's old lines go.
    replaces: bool,
}

enum Source {
    Line(Range<usize>),
    Table(Range<usize>),
    /// `FOR name IN table WHERE ( condition ) ( line )`
    Comprehension {
        name: usize,
        table: Range<usize>,
        condition: Option<Range<usize>>,
        line: Range<usize>,
    },
}

/// What becomes of a line whose key is there already.
enum Policy {
    Drop,
    Replace,
    Sum,
}

pub(super) fn fits(statement: &Statement) -> bool {
    statement.assignment().is_some() || statement.starts_with_any(&["APPEND", "INSERT", "MOVE", "SELECT"])
}

pub(super) fn repair(site: &Site) -> Result<Repair, Doubt> {
    let statement = site.statement();
    if let Some(table) = selected_table(statement) {
        return Err(Doubt(format!("{table} holds several rows for one key, and the data may be at fault")));
    }
    let filling = Filling::of(statement)?;
    let (name, table) = (statement.normal_of(filling.table.clone()), site.written(statement, filling.table.clone()));
    let policy = policy(site, &name)?;

    let line = site.free_name(if table.contains("t_") { "ls_line" } else { "line" });
    let adding = match policy {
        Policy::Drop => vec![site.code("INSERT $ INTO TABLE $.", &[&line, &table])],
        Policy::Sum => vec![site.code("COLLECT $ INTO $.", &[&line, &table])],
        Policy::Replace => vec![
            site.code("DELETE TABLE $ FROM $.", &[&table, &line]),
            site.code("INSERT $ INTO TABLE $.", &[&line, &table]),
        ],
    };
    let written = |tokens: &Range<usize>| site.written(statement, tokens.clone());
    let (head, filling_line) = match &filling.source {
        Source::Line(source) => (None, Some(format!("{line} = {}.", written(source)))),
        Source::Table(source) => (Some(site.code("LOOP AT $ INTO $.", &[&written(source), &line])), None),
        Source::Comprehension { name, table, condition, line: row } => {
            let (name, row) = (written(&(*name..name + 1)), (written(row), statement.has_at(row.start + 1, "=")));
            let into = if name.starts_with('<') { "ASSIGNING FIELD-SYMBOL($)" } else { "INTO DATA($)" };
            let only =
                condition.as_ref().map(|condition| site.code(" WHERE $", &[&written(condition)])).unwrap_or_default();
            let head = site.code(&format!("LOOP AT $ {into}$."), &[&written(table), &name, &only]);
            (Some(head), Some(site.code(if row.1 { "$ = VALUE #( $ )." } else { "$ = $." }, &[&line, &row.0])))
        }
    };
    let mut lines = vec![site.code("DATA $ LIKE LINE OF $.", &[&line, &table])];
    lines.extend(filling.replaces.then(|| site.code("CLEAR $.", &[&table])));
    let indent = if head.is_some() { "  " } else { "" };
    let end = head.as_ref().map(|_| site.keywords("ENDLOOP."));
    lines.extend(
        head.into_iter().chain(filling_line.into_iter().chain(adding).map(|line| format!("{indent}{line}"))).chain(end),
    );

    let cause = format!(
        "{} adds lines to {name}, whose key is unique, and one key comes twice.{}",
        site.method.name,
        site.inputs()
    );
    let change = match policy {
        Policy::Drop => format!("A line whose key is in {name} already is now left out."),
        Policy::Replace => format!("A line whose key is in {name} already now replaces the earlier one."),
        Policy::Sum => format!("The numbers of lines with the same key are now added up in {name}."),
    };
    Ok(Rewrite::of(site).instead(site.at, &lines)?.repair(cause, change + " Input without duplicates runs as before."))
}

pub(super) fn repair_order(site: &Site) -> Result<Repair, Doubt> {
    let statement = site.statement();
    let to = (2..statement.tokens.len()).rfind(|&at| statement.has_at(at, "TO"));
    let to = to.filter(|_| statement.starts_with("APPEND") && !statement.has("INITIAL LINE") && !statement.chained);
    let to =
        to.ok_or_else(|| Doubt("the line is put at a place that the code chooses, and that may be meant".into()))?;
    if site.body()[site.at..].iter().take(2).any(|statement| statement.has("SY-TABIX")) {
        return Err(Doubt("the code goes on with SY-TABIX, which an INSERT does not set".into()));
    }
    let name = statement.normal_of(statement.operand(to + 1));
    let rewrite = Rewrite::of(site).replace(statement, 0..1, &site.keywords("INSERT"));
    let is_unique = site
        .typing(&name)
        .is_some_and(|(owner, typing)| site.target.types.spelled_out(owner, &typing).contains("WITH UNIQUE"));
    let caveat =
        if is_unique && !statement.has("LINES OF") { " One whose key is there already is left out." } else { "" };
    Ok(rewrite.replace(statement, to..to + 1, &site.keywords("INTO TABLE")).repair(
        format!(
            "{} appends to the sorted table {name}, and the lines do not come in the order of its key.",
            site.method.name
        ),
        format!("Each line now goes to its place in {name}.{caveat}"),
    ))
}

/// Where the key is the whole line, a duplicate says nothing new. Anywhere else the comments must decide.
fn policy(site: &Site, table: &str) -> Result<Policy, Doubt> {
    let typing = site.typing(table.trim_start_matches("ME->"));
    let typing = typing.map(|(owner, typing)| site.target.types.spelled_out(owner, &typing)).unwrap_or_default();
    let key = typing.split_once(" WITH UNIQUE KEY ").map(|(_, key)| key.split(" WITH ").next().unwrap_or(key));
    let key: Vec<&str> = key.ok_or_else(|| Doubt(format!("the key of {table} cannot be read")))?.split(' ').collect();
    let components = match site.shape(table) {
        Some(Shape::Table(line)) => {
            if let Shape::Structure(components) = *line {
                components
            } else {
                Vec::new()
            }
        }
        _ => Vec::new(),
    };
    let rest: Vec<&Shape> =
        components.iter().filter(|(name, _)| !key.contains(&name.as_str())).map(|(_, shape)| shape).collect();
    let sums = site.comments.say(&["sum", "total", "added", "adds", "accumulat", "cumulat", "aggregat", "addiert"]);
    let last = site.comments.say(&["last", "later", "overrid", "overwrit", "replac", "letzte"]);
    let first = site.comments.say(&["first", "erste"]);
    match (sums, last, first) {
        _ if key == ["TABLE_LINE"] || (rest.is_empty() && !components.is_empty()) => Ok(Policy::Drop),
        (true, false, false) if !rest.is_empty() && rest.iter().all(|shape| **shape == Shape::Number) => {
            Ok(Policy::Sum)
        }
        (false, true, false) => Ok(Policy::Replace),
        (false, false, true) => Ok(Policy::Drop),
        _ => Err(Doubt(format!(
            "two lines for {table} have the same key, and nothing says whether one of them counts or they add up"
        ))),
    }
}

impl Filling {
    fn of(statement: &Statement) -> Result<Self, Doubt> {
        Self::read(statement)
            .ok_or_else(|| Doubt("the rules cannot take apart how this statement fills its table".into()))
    }

    fn read(statement: &Statement) -> Option<Self> {
        let end = statement.tokens.len();
        let is_single = |tokens: &Range<usize>| !tokens.is_empty() && statement.operand(tokens.start) == *tokens;
        if let Some(operator) = statement.assignment().filter(|_| statement.declared_names().is_empty()) {
            let source = Some(operator + 1..end).filter(is_single).map(Source::Table);
            let source = source.or_else(|| Source::comprehension(statement, operator + 1))?;
            return Some(Self { table: 0..operator, source, replaces: true });
        }
        let words = if statement.starts_with("INSERT") { "INTO TABLE" } else { "TO" };
        let table = Some(statement.after(words)?..end).filter(is_single)?;
        let source_end = table.start - words.split(' ').count();
        let source = match statement.keyword()? {
            "MOVE" => Source::Table(Some(1..source_end).filter(is_single)?),
            _ if statement.has_at(1, "LINES OF") => Source::Table(Some(3..source_end).filter(is_single)?),
            _ => Source::Line(Some(1..source_end).filter(|_| !statement.has("INITIAL LINE"))?),
        };
        Some(Self { table, source, replaces: statement.starts_with("MOVE") })
    }
}

impl Source {
    fn comprehension(statement: &Statement, start: usize) -> Option<Self> {
        (statement.has_at(start, "VALUE") && statement.has_at(start + 2, "( FOR") && statement.has_at(start + 5, "IN"))
            .then_some(())?;
        let table = statement.operand(start + 6);
        let inside = |open: usize| Some(open + 1..statement.closing(open).filter(|_| statement.has_at(open, "("))?);
        let condition = inside(table.end + 1).filter(|_| statement.has_at(table.end, "WHERE"));
        let line = inside(condition.as_ref().map_or(table.end, |condition| condition.end + 1))?;
        (line.end + 2 == statement.tokens.len()).then_some(Self::Comprehension {
            name: start + 4,
            table,
            condition,
            line,
        })
    }
}
