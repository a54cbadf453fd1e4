//! The figures of a week, for the inbox and the digest. They are kept up as cases move, so no case is read for them.

use std::cmp::Reverse;

use cases::{Case, Standing, State};
use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, OptionalExtension, Params, Row};

use super::{Store, now};
use crate::error::Result;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Figures {
    /// Cases that were opened.
    pub new_faults: u32,
    /// Fixes that were verified or confirmed, and not undone since.
    pub fixed: u32,
    /// Cases that dumped again with their fix in place.
    pub came_back: u32,
    /// Cases that wait for a person now, however old they are.
    pub waiting: u32,
    /// Those with the most dumps, the worst first.
    pub noisiest: Vec<NoisyProgram>,
    /// The median time from noticing a fault, or its return, to `fixed`.
    pub time_to_fix: Option<SignedDuration>,
    pub model_calls: u32,
    pub dollars: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct NoisyProgram {
    pub system: String,
    /// For a class, its name.
    pub program: String,
    pub dumps: u32,
}

const MOST_PROGRAMS: usize = 5;
const HOUR: i64 = 60 * 60 * 1000;

// Each row of these starts with a system and a package.
const CASES: &str = "
    SELECT system, package, sum(opened_at >= ? AND opened_at < ?), sum(standing = ?) FROM cases GROUP BY 1, 2";
const MILESTONES: &str = "
    SELECT system, package, kind, took FROM milestones JOIN cases ON id = case_id WHERE at >= ? AND at < ?";
const DUMPS: &str = "
    SELECT system, package, program, sum(dumps)
    FROM (SELECT signature, sum(dumps) AS dumps FROM case_tally WHERE at >= ? AND at < ? GROUP BY signature)
    JOIN cases USING (signature) GROUP BY system, program, package ORDER BY system, program";
const COSTS: &str = "
    SELECT coalesce(system, ''), package, sum(calls), total(dollars)
    FROM exchanges LEFT JOIN cases ON id = case_id WHERE at >= ? AND at < ? GROUP BY 1, 2";

impl Store {
    /// Of the seven days up to now, and of all cases.
    pub fn last_week(&self) -> Result<Figures> {
        self.figures(Timestamp::now() - SignedDuration::from_hours(7 * 24), Timestamp::MAX, |_, _| true)
    }

    /// Of the cases whose system and package `counts` accepts.
    pub fn figures(
        &self,
        from: Timestamp,
        until: Timestamp,
        counts: impl Fn(&str, Option<&str>) -> bool,
    ) -> Result<Figures> {
        let span = (from.as_millisecond(), until.as_millisecond());
        self.read(|db| {
            let (mut figures, mut times) = (Figures::default(), Vec::new());
            each_row(db, CASES, (span.0, span.1, Standing::WithPerson as u8), &counts, |row| {
                figures.new_faults += row.get::<_, u32>(2)?;
                figures.waiting += row.get::<_, u32>(3)?;
                Ok(())
            })?;
            each_row(db, MILESTONES, span, &counts, |row| {
                match row.get_ref(2)?.as_str()? {
                    "fixed" => times.push(SignedDuration::from_millis(row.get(3)?)),
                    "came_back" => figures.came_back += 1,
                    _ => {}
                }
                Ok(())
            })?;
            each_row(db, DUMPS, span, &counts, |row| {
                let next = NoisyProgram { system: row.get(0)?, program: row.get(2)?, dumps: row.get(3)? };
                match figures.noisiest.last_mut() {
                    // The cases of one program can belong to the packages of its callers.
                    Some(last) if last.system == next.system && last.program == next.program => {
                        last.dumps += next.dumps
                    }
                    _ => figures.noisiest.push(next),
                }
                Ok(())
            })?;
            each_row(db, COSTS, span, &counts, |row| {
                figures.model_calls += row.get::<_, u32>(2)?;
                figures.dollars += row.get::<_, f64>(3)?;
                Ok(())
            })?;
            figures.noisiest.sort_by_key(|program| Reverse(program.dumps));
            figures.noisiest.truncate(MOST_PROGRAMS);
            Result::<_>::Ok(Figures { fixed: times.len() as u32, time_to_fix: median(times), ..figures })
        })
    }

    /// The package whose team the case concerns. An analysis finds it out.
    pub fn package_of(&self, case_id: &str) -> Result<Option<String>> {
        let query = "SELECT package FROM cases WHERE id = ?";
        Ok(self.read(|db| db.query_row(query, [case_id], |row| row.get(0)).optional())?.flatten())
    }

    pub fn set_package(&self, case_id: &str, package: &str) -> Result<()> {
        let update = "UPDATE cases SET package = upper(?) WHERE id = ?";
        self.write(|db| Ok(db.execute(update, (package, case_id)).map(drop)?))
    }
}

/// Counts a dump for the case with this signature.
pub(super) fn tally(db: &Connection, signature: &str) -> Result<()> {
    let add = "INSERT INTO case_tally VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET dumps = dumps + 1";
    db.prepare_cached(add)?.execute((now() / HOUR * HOUR, signature))?;
    Ok(())
}

/// Notes where the case dumps, and whether it has just been fixed, come back or lost its fix.
pub(super) fn index(db: &Connection, case: &Case) -> Result<()> {
    let class = case.summary.stop_class().map(|(class, _)| class.to_string());
    let program = class.or(case.summary.program.clone()).unwrap_or_else(|| "an unknown program".into());
    let update = "UPDATE cases SET system = ?1, program = ?2 WHERE id = ?3 AND (system, program) != (?1, ?2)";
    db.prepare_cached(update)?.execute((&case.system, program, &case.id))?;

    let last = "SELECT number, at, kind != 'came_back' FROM milestones WHERE case_id = ? ORDER BY number DESC LIMIT 1";
    let read = |row: &Row| Ok((row.get(0)?, row.get(1)?, row.get(2)?));
    let last: Option<(i64, i64, bool)> = db.prepare_cached(last)?.query_row([&case.id], read).optional()?;
    let add = "INSERT INTO milestones (case_id, at, kind, took)
               SELECT id, ?1, ?2, ?1 - coalesce(?3, opened_at) FROM cases WHERE id = ?4";
    let add = |kind: &str| db.execute(add, (now(), kind, last.map(|(_, at, _)| at), &case.id));
    match (last, case.state) {
        (Some((_, _, true)), State::Queued) => add("came_back")?,
        (Some((number, _, true)), State::Restored | State::Stale) => {
            db.execute("DELETE FROM milestones WHERE number = ?", [number])?
        }
        (None | Some((_, _, false)), state) if state.keeps_fix() => add(state.as_str())?,
        _ => 0,
    };
    Ok(())
}

fn each_row(
    db: &Connection,
    query: &str,
    values: impl Params,
    counts: impl Fn(&str, Option<&str>) -> bool,
    mut take: impl FnMut(&Row) -> rusqlite::Result<()>,
) -> rusqlite::Result<()> {
    let mut query = db.prepare_cached(query)?;
    let mut rows = query.query(values)?;
    while let Some(row) = rows.next()? {
        if counts(row.get_ref(0)?.as_str()?, row.get_ref(1)?.as_str_or_null()?) {
            take(row)?;
        }
    }
    Ok(())
}

fn median(mut times: Vec<SignedDuration>) -> Option<SignedDuration> {
    times.sort();
    Some((*times.get(times.len() / 2)? + times[(times.len() - 1) / 2]) / 2)
}

#[cfg(test)]
mod tests {
    use abap::dump::Dump;
    use cases::samples::{HOUR, occurrence, proposed_for};
    use cases::{Actor, Decision, Event, Evidence, Instruction};

    use super::*;
    use crate::store::tests::open;
    use crate::store::{Arrival, rows};

    /// A case of this program with that many dumps, whose fix waits for its approval.
    fn proposed(store: &Store, program: &str, package: &str, dumps: std::ops::Range<u32>) -> String {
        let summary = Dump { program: Some(program.into()), ..Dump::default() };
        let arrival = |number| Arrival { dump: occurrence(number), belongs: Some((program.into(), summary.clone())) };
        store.admit("DEV", dumps.map(arrival).collect()).unwrap();
        let id = store.cases().unwrap().pop().unwrap().id;
        store.set_package(&id, package).unwrap();
        play(store, &id, [Event::AnalysisStarted, proposed_for(&[program], Evidence::Proven)]);
        id
    }

    fn play(store: &Store, id: &str, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| drop(store.record(id, event).unwrap()));
    }

    fn approval() -> [Event; 3] {
        [
            Event::Decided { decision: Decision::Approve, by: Actor::LinkHolder },
            Event::WriteBegins { passed_before: Vec::new() },
            Event::Verified { at: None, reclick_time: HOUR },
        ]
    }

    #[test]
    fn the_figures_follow_the_cases_and_can_be_limited_to_packages() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder);
        let [stays, returns, undone, _waits] =
            [("ZA", "zsd", 0..1), ("ZB", "ZSD", 1..4), ("ZC", "ZFI", 4..6), ("ZD", "ZFI", 6..10)]
                .map(|(program, package, dumps)| proposed(&store, program, package, dumps));
        let sql = |statements: &str| store.write(|db| Ok(db.execute_batch(statements)?)).unwrap();
        sql("UPDATE cases SET opened_at = opened_at - iif(program = 'ZA', 10 * 24, 2) * 3600000");
        sql(&format!(
            "INSERT INTO exchanges VALUES (1, '{stays}', {0}, 2, 0.5, ''), (2, 'doctor', {0}, 1, 0.25, '')",
            now()
        ));
        [&stays, &returns, &undone].into_iter().for_each(|id| play(&store, id, approval()));
        play(&store, &stays, [Event::LinksRenewed]);
        play(&store, &returns, [Event::Reopened { dump: occurrence(1), reason: "", is_edited: false }]);
        let undo = Event::Instructed { instruction: Instruction::Undo, note: None, by: Actor::LinkHolder };
        play(&store, &undone, [undo, Event::OriginalBack]);

        let counts = |it: &Figures| (it.new_faults, it.fixed, it.came_back, it.waiting, it.model_calls, it.dollars);
        let noisiest =
            |it: &Figures| Vec::from_iter(it.noisiest.iter().map(|it| format!("{} {}", it.program, it.dumps)));
        let all = store.last_week().unwrap();
        assert_eq!(counts(&all), (3, 2, 1, 1, 3, 0.75));
        assert_eq!(noisiest(&all), ["ZD 4", "ZB 3", "ZC 2", "ZA 1"]);
        assert_eq!(all.time_to_fix.unwrap().as_hours(), (10 * 24 + 2) / 2);

        let sales = store.figures(Timestamp::MIN, Timestamp::MAX, |_, package| package == Some("ZSD")).unwrap();
        assert_eq!((counts(&sales), noisiest(&sales)), ((2, 2, 1, 0, 2, 0.5), vec!["ZB 3".into(), "ZA 1".into()]));
        let later = store.figures(Timestamp::now() + HOUR, Timestamp::MAX, |_, _| true).unwrap();
        assert_eq!(later, Figures { waiting: 1, ..Figures::default() });
    }

    #[test]
    fn no_figure_walks_through_the_stored_cases() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder);
        for query in [CASES, MILESTONES, DUMPS, COSTS] {
            let explain = format!("EXPLAIN QUERY PLAN {}", query.replace('?', "0"));
            let plan: Vec<String> = store.read(|db| rows(db, &explain, [], |row| row.get(3))).unwrap();
            let walks =
                |step: &String| step.starts_with("SCAN") && !step.contains("COVERING") && !step.contains("subquery");
            assert!(!plan.iter().any(walks), "{plan:?}");
        }
    }
}
