//! A look into an internal table, and the signs that it should have found something.

use abap::dump::Value;
use abap::semantics::{Place, Type, VariableKind};
use abap::syntax::{Comparison, Expr, ExprKind, Kind, Operator, Slot, Statement};

use super::expressions::{Assignment, argument_of, conjuncts, construct, has_operator, is_same, quotients, rests_on};
use super::failed::{initial_references, unassigned};
use super::flow::{is_never_set, last_write, only_setter, selected_table};
use crate::builtin::rules::failure::Failure;
use crate::builtin::rules::repair::Doubt;
use crate::builtin::rules::site::FaultSite;
use crate::reproduction::fields;

#[derive(Clone)]
pub struct Lookup<'a> {
    pub place: Place<'a>,
    pub table: &'a Expr,
    pub key: Vec<KeyPart<'a>>,
    pub index: Option<&'a Expr>,
    /// The table expression, if it is one.
    pub line: Option<&'a Expr>,
}

#[derive(Clone)]
pub struct KeyPart<'a> {
    pub column: &'a str,
    pub comparison: Comparison,
    pub value: &'a Expr,
}

/// A row that the dump shows, as its columns with their values.
pub type ShownRow = Vec<(String, String)>;

impl<'a> Lookup<'a> {
    /// A `READ TABLE`, a `LOOP AT`, or a statement that takes a line by a table expression and survives a miss.
    pub fn of_statement(place: Place<'a>) -> Option<Self> {
        let statement = place.statement();
        if !matches!(place.kind, Kind::ReadTable | Kind::Loop) {
            let required = required_lines(statement);
            let mut lines = statement.expressions().filter(|expr| !required.contains(expr));
            return lines.find_map(|expr| Self::of_line(place, expr));
        }
        let conditions = statement.all(Slot::Key).chain(statement.all(Slot::Where).flat_map(conjuncts));
        let key = conditions.filter_map(KeyPart::of).collect();
        Some(Self { place, table: statement.get(Slot::Table)?, key, index: statement.get(Slot::Index), line: None })
    }

    pub fn of_line(place: Place<'a>, line: &'a Expr) -> Option<Self> {
        let ExprKind::Line { table, key } = &line.kind else { return None };
        let index = key.iter().find(|part| part.name.is_none()).map(|part| &part.value);
        let part = |part: &'a abap::syntax::Argument| {
            Some(KeyPart { column: part.name.as_deref()?, comparison: Comparison::Equal, value: &part.value })
        };
        Some(Self { place, table, key: key.iter().filter_map(part).collect(), index, line: Some(line) })
    }

    /// The lookup that gave the subject its value, or should have.
    pub fn behind(site: &FaultSite<'a>, subject: &Expr) -> Option<Self> {
        let mut place = last_write(site, site.place, subject)?;
        let is_over = |place: &Place| !place.extent().contains(&site.place);
        // `ASSIGN <row> TO <best>` keeps the line at which a searching loop stood.
        if let Some(search) = place.loops().into_iter().find(is_over).filter(|_| Self::of_statement(place).is_none()) {
            let row = search.get(Slot::Assigning).or(search.get(Slot::Into))?;
            place = place.get(Slot::Source).filter(|kept| rests_on(kept, row)).map(|_| search)?;
        }
        Self::of_statement(place).filter(|_| is_over(&place))
    }

    /// The lookups whose miss can be the site's failure.
    pub fn failed(site: &FaultSite<'a>) -> Vec<Self> {
        let statement = site.place.statement();
        let subjects = match site.failure {
            Some(Failure::MissingLine) => {
                let lookups = required_lines(statement).into_iter().filter_map(|line| Self::of_line(site.place, line));
                let mut lookups: Vec<Self> = lookups.filter(|lookup| !lookup.has_found(site)).collect();
                lookups.dedup_by(|one, other| one.line == other.line);
                return lookups;
            }
            Some(Failure::UnassignedFieldSymbol) => unassigned(site),
            Some(Failure::InitialReference) => initial_references(site),
            Some(Failure::ZeroDivisor) => quotients(statement).into_iter().map(|(_, divisor)| divisor).collect(),
            // `ASSERT sy-subrc = 0`, or a stop in the branch for a miss.
            Some(Failure::DeliberateStop) => {
                let check = site.place.conditions().last().copied().filter(|_| site.place.kind != Kind::Assert);
                let check = Some(check.unwrap_or(site.place)).filter(|check| check.reads_subrc());
                return check.iter().flat_map(|check| check.subrc_source()).filter_map(Self::of_statement).collect();
            }
            _ => Vec::new(),
        };
        subjects.into_iter().filter_map(|subject| Self::behind(site, subject)).collect()
    }

    pub fn only_failed(site: &FaultSite<'a>) -> Option<Self> {
        let mut failed = Self::failed(site);
        failed.pop().filter(|_| failed.is_empty())
    }

    /// The variable or field symbol that gets the line.
    pub fn target(&self) -> Option<&'a Expr> {
        [Slot::Assigning, Slot::Into, Slot::Target].into_iter().find_map(|slot| self.place.statement().get(slot))
    }

    pub fn row_type(&self) -> Option<Type> {
        self.place.type_of(self.table).row().cloned()
    }

    /// The statements that fill the table.
    pub fn writers(&self) -> Vec<Place<'a>> {
        let mut writers = self.place.variable(self.table).map(|table| table.writers()).unwrap_or_default();
        writers.retain(|writer| !matches!(writer.kind, Kind::Clear | Kind::Sort | Kind::Delete));
        writers
    }

    pub fn rows(&self, site: &FaultSite) -> Vec<ShownRow> {
        let (Some(Value::Table { rows, .. }), Some(row)) = (site.value(self.table), self.row_type()) else {
            return Vec::new();
        };
        let column = |path: String| if path.is_empty() { "TABLE_LINE".to_owned() } else { path };
        let rows = rows.iter().filter_map(|cells| fields(cells, &row));
        rows.map(|fields| fields.into_iter().map(|field| (column(field.path), field.text)).collect()).collect()
    }

    pub fn is_empty(&self, site: &FaultSite) -> bool {
        matches!(site.value(self.table), Some(Value::Table { lines: 0, .. }))
    }

    /// Whether the dump shows a row with these values in these columns.
    pub fn has_row(&self, site: &FaultSite, key: &[(&str, Option<String>)]) -> bool {
        let has = |row: &ShownRow, (column, value): &(&str, Option<String>)| {
            row.iter().any(|(own, cell)| own == column && value.as_deref().map(str::trim_end) == Some(cell.trim_end()))
        };
        !key.is_empty() && self.rows(site).iter().any(|row| key.iter().all(|part| has(row, part)))
    }

    /// Each column of the key with the value that was looked for.
    pub fn sought(&self, site: &FaultSite) -> Vec<(&'a str, Option<String>)> {
        self.key.iter().map(|part| (part.column, site.scalar(part.value))).collect()
    }

    fn has_found(&self, site: &FaultSite) -> bool {
        self.has_row(site, &self.sought(site))
    }

    /// The signs that the lookup itself is at fault. With some it can never succeed, and then no guard is drafted.
    pub fn signs(&self, site: &FaultSite<'a>) -> Result<Vec<String>, Doubt> {
        let table = site.title(self.table);
        let variables = [self.table].into_iter().chain(self.key.iter().map(|part| part.value));
        if let Some(unset) = variables.filter_map(|expr| self.place.variable(expr)).find(|v| is_never_set(*v)) {
            return Err(Doubt(format!("nothing ever gives {} a value, so the lookup cannot succeed", unset.name())));
        }
        if let Some((key, cell)) = self.near_miss(site) {
            return Err(Doubt(format!("{table} holds '{cell}', which differs from the key '{key}' only in its form")));
        }
        let is_joined =
            |part: &Expr| matches!(&part.kind, ExprKind::Template(all) | ExprKind::Concat(all) if all.len() > 1);
        let is_shifted = |part: &Expr| matches!(part.kind, ExprKind::Substring { offset: Some(_), .. });
        let is_built = |expr: &Expr| {
            has_operator(expr, &[Operator::Add, Operator::Subtract])
                || expr.walk().any(|part| is_joined(part) || is_shifted(part))
        };
        let is_calculated = |part: &KeyPart| {
            let setter = only_setter(self.place, part.value);
            let value = setter.and_then(|setter| Assignment::of(setter.statement())).map(|own| own.value);
            setter.is_some_and(|setter| setter.kind == Kind::Concatenate)
                || value.into_iter().chain([part.value]).any(is_built)
        };
        let mut signs = Vec::new();
        let mut note = |holds: bool, sign: String| signs.extend(Some(sign).filter(|_| holds && !self.is_empty(site)));
        note(
            self.index.is_some(),
            format!("{table} is read by an index beyond its lines, which may be a counting error"),
        );
        note(
            self.key.iter().any(is_calculated),
            format!("the key for {table} is calculated here, and that may be the fault"),
        );
        note(
            self.place.has_addition("BINARY SEARCH") && !self.is_sorted(site),
            format!("a binary search also misses lines when {table} is not sorted by its key"),
        );
        for (column, value) in self.sought(site) {
            let value = value.filter(|value| value.trim().len() > 1);
            let rows = self.rows(site);
            let holders: Vec<&String> =
                rows.iter().flatten().filter(|(_, cell)| Some(cell) == value.as_ref()).map(|(own, _)| own).collect();
            if let Some(other) = holders.first().filter(|_| !holders.iter().any(|own| *own == column)) {
                note(true, format!("the value that is looked for in {column} stands in {other} of {table}"));
            }
        }
        note(self.has_found(site), format!("{table} holds a line with that key, so it may be read at the wrong time"));
        Ok(signs)
    }

    /// The sign that the data is at fault.
    pub fn database_sign(&self, site: &FaultSite) -> Option<String> {
        let (table, writers) = (site.title(self.table), self.writers());
        let is_global = self.place.variable(self.table).is_some_and(|own| own.kind() == VariableKind::Global);
        // A read by a key may well find nothing. A whole table that is empty has not been filled.
        match writers
            .iter()
            .filter(|writer| writer.get(Slot::Where).is_none())
            .find_map(|writer| selected_table(*writer))
        {
            Some(stored) => Some(format!("{table} is read from {stored}, so a row may be missing there")),
            None if is_global && writers.is_empty() => {
                Some(format!("{table} is filled elsewhere, perhaps from the database"))
            }
            None => None,
        }
    }

    /// A key, and a cell that differs from it only in letter case, blanks or leading zeros.
    pub fn near_miss(&self, site: &FaultSite) -> Option<(String, String)> {
        let loosely = |text: &str| text.replace(' ', "").trim_start_matches('0').to_uppercase();
        let rows = self.rows(site);
        self.sought(site).into_iter().find_map(|(column, key)| {
            let key =
                key.filter(|key| !loosely(key).is_empty() && !self.has_row(site, &[(column, Some(key.clone()))]))?;
            let near = rows.iter().flatten().find(|(own, cell)| own == column && loosely(cell) == loosely(&key))?;
            Some((key, near.1.clone()))
        })
    }

    fn is_sorted(&self, site: &FaultSite<'a>) -> bool {
        let is_sort = |place: &&Place| {
            place.kind == Kind::Sort && place.get(Slot::Table).is_some_and(|own| is_same(own, self.table))
        };
        site.before(self.place).iter().rfind(is_sort).is_some_and(|sort| {
            let columns: Vec<&str> = sort.all(Slot::Component).filter_map(Expr::name).collect();
            let key: Vec<&str> = self.key.iter().map(|part| part.column).collect();
            columns.starts_with(&key) && !sort.has_addition("DESCENDING")
        })
    }
}

impl<'a> KeyPart<'a> {
    pub fn of(condition: &'a Expr) -> Option<Self> {
        let ExprKind::Compare(comparison, column, value) = &condition.kind else { return None };
        Some(Self { column: column.name()?.rsplit('~').next()?, comparison: *comparison, value })
    }
}

/// The table expressions that dump when they find nothing.
pub fn required_lines(statement: &Statement) -> Vec<&Expr> {
    let tolerated = statement.expressions().filter_map(|expr| {
        let value = construct(expr, "VALUE").or(construct(expr, "REF"));
        let optional = value.filter(|value| value.parts.iter().any(|part| matches!(part.word, "OPTIONAL" | "DEFAULT")));
        argument_of(expr, &["LINE_EXISTS", "LINE_INDEX"]).or_else(|| optional?.parts.first()?.value.as_ref())
    });
    let assigned = statement.get(Slot::Source).filter(|_| statement.kind == Kind::AssignField);
    let tolerated: Vec<&Expr> = tolerated.chain(assigned).collect();
    let lines = statement.expressions().filter(|expr| matches!(expr.kind, ExprKind::Line { .. }));
    lines.filter(|line| !tolerated.iter().any(|path| path.span.start == line.span.start)).collect()
}
