//! What the inbox reads. The index `cases_listed` holds all that a filter asks, so only the listed cases are loaded.

use std::collections::BTreeSet;

use cases::Case;
use cases::text::shorten;
use jiff::Timestamp;
use proposal_web::{Choices, Filter};
use rusqlite::{Connection, params_from_iter};

use super::{Store, case_rows, rows, timestamp};
use crate::error::Result;

const LISTED: &str = "cases INDEXED BY cases_listed";
const BY_URGENCY: &str = "ORDER BY standing, moved_at DESC, id";
/// A model may write a cause at any length.
const LONGEST_CAUSE: usize = 500;
/// Dumps are tallied by the quarter of an hour, since midnight falls on one in every time zone.
const QUARTER: i64 = 15 * 60 * 1000;

impl Store {
    /// Those that wait for a person, then those being worked on, then the closed ones, each the latest first.
    pub fn cases_by_urgency(&self, filter: &Filter, skip: u32, most: u32) -> Result<Vec<Case>> {
        let (passes, values) = condition(filter);
        let page = format!("SELECT id FROM {LISTED} WHERE {passes} {BY_URGENCY} LIMIT {most} OFFSET {skip}");
        self.read(|db| case_rows::load_all(db, &format!("id IN ({page}) {BY_URGENCY}"), params_from_iter(values)))
    }

    /// How many cases pass the filter, for each [`cases::Standing`].
    pub fn count_by_standing(&self, filter: &Filter) -> Result<[u32; 3]> {
        let (passes, values) = condition(filter);
        let query = format!("SELECT standing, count(*) FROM {LISTED} WHERE {passes} GROUP BY standing");
        let counts: Vec<(u8, u32)> =
            self.read(|db| rows(db, &query, params_from_iter(values), |row| row.try_into()))?;
        Ok([0, 1, 2].map(|standing| counts.iter().find(|count| count.0 == standing).map_or(0, |count| count.1)))
    }

    pub fn filter_choices(&self) -> Result<Choices> {
        let query = format!("SELECT DISTINCT system, coalesce(package, ''), label FROM {LISTED}");
        let found = self.read(|db| rows(db, &query, [], |row| Ok([row.get(0)?, row.get(1)?, row.get(2)?])))?;
        let [systems, packages, states] = [0, 1, 2].map(|at| {
            let values: BTreeSet<&String> = found.iter().map(|row: &[String; 3]| &row[at]).collect();
            values.into_iter().filter(|value| !value.is_empty()).cloned().collect()
        });
        Ok(Choices { systems, packages, states })
    }

    /// How many dumps were counted from each of these moments to the next. They are on SAP's clock.
    pub fn dumps_between(&self, moments: &[Timestamp]) -> Result<Vec<(Timestamp, u32)>> {
        self.read(|db| {
            let mut query = db.prepare_cached("SELECT coalesce(sum(dumps), 0) FROM tally WHERE at >= ? AND at < ?")?;
            let moments: Vec<i64> = moments.iter().map(|moment| moment.as_millisecond()).collect();
            let count = |span: &[i64]| Ok((timestamp(span[0]), query.query_row((span[0], span[1]), |row| row.get(0))?));
            moments.windows(2).map(count).collect::<rusqlite::Result<_>>()
        })
    }
}

/// The filter as SQL, with the values of its parameters.
fn condition(filter: &Filter) -> (String, Vec<String>) {
    let (mut condition, mut values) = ("TRUE".to_owned(), Vec::new());
    let fields = [("system", &filter.system), ("package", &filter.package), ("label", &filter.state)];
    for (column, value) in fields.into_iter().filter(|(_, value)| !value.is_empty()) {
        condition += &format!(" AND {column} = ? COLLATE NOCASE");
        values.push(value.clone());
    }
    for word in filter.words() {
        condition += " AND (instr(words, ?) OR instr(package, ?))";
        values.extend([word.clone(), word.to_uppercase()]);
    }
    (condition, values)
}

/// Notes the state as the case's row shows it, and the words by which the case is found.
pub(super) fn index(db: &Connection, case: &Case) -> Result<()> {
    let label = if case.is_muted { "Muted" } else { case.label() };
    let mut words = vec![case.id.clone(), case.system.clone(), case.title(), label.to_owned()];
    words.extend(case.summary.exception.clone());
    if let Some(diagnosis) = &case.diagnosis {
        words.push(shorten(&diagnosis.cause, LONGEST_CAUSE).into());
        words.extend(diagnosis.missing.last().map(|missing| missing.row.table.clone()));
    }
    for fix in case.proposal.iter().chain(case.earlier_fixes.iter().map(|fix| &fix.proposal)) {
        words.extend(fix.change.objects().map(ToString::to_string).chain(fix.request().map(str::to_owned)));
    }
    let mut update = db.prepare_cached("UPDATE cases SET state = ?, label = ?, words = ? WHERE id = ?")?;
    update.execute((case.state.as_str(), label, words.join(" ").to_lowercase(), &case.id))?;
    Ok(())
}

pub(super) fn tally(db: &Connection, dumped: Timestamp) -> Result<()> {
    let mut add = db.prepare_cached("INSERT INTO tally VALUES (?, 1) ON CONFLICT DO UPDATE SET dumps = dumps + 1")?;
    add.execute([dumped.as_millisecond() / QUARTER * QUARTER])?;
    Ok(())
}
