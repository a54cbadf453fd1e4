//! The store's formats. Each step leads from one to the next. A released step is never edited; a change adds one.

use rusqlite::Connection;
use serde_json::{Value, json};

use super::case_rows;
use crate::error::{Result, StepError};

const STEPS: [fn(&Connection) -> rusqlite::Result<()>; 2] =
    [|db| db.execute_batch(include_str!("format_1.sql")), to_format_2];

pub const FORMAT: u32 = STEPS.len() as u32;

/// 0 for a file that holds no store.
pub fn format_of(db: &Connection) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Call it in a transaction, with foreign keys off: a step may replace a table that others refer to.
pub fn migrate(db: &Connection) -> Result<()> {
    let found = format_of(db)?;
    let Some(steps) = STEPS.get(found as usize..) else {
        return Err(StepError::Store(format!(
            "a newer watcher wrote it, in format {found}, and this one reads up to format {FORMAT}. It was left as it \
             is. Upgrade this watcher"
        )));
    };
    steps.iter().try_for_each(|step| step(db))?;
    db.pragma_update(None, "user_version", FORMAT)?;
    case_rows::load_all(db, "TRUE", [])?.iter().try_for_each(|case| case_rows::index(db, case))
}

fn to_format_2(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(include_str!("format_2.sql"))?;
    rewrite(db, "cases", case_to_format_2)?;
    rewrite(db, "outbox", |push| {
        let (page, question) = (take(push, "page")?, take(push, "question")?);
        (push["case_id"], push["token"]) = (page[0].clone(), question[1].clone());
        Some(())
    })
}

fn case_to_format_2(case: &mut Value) -> Option<()> {
    (case["summary"], case["delay"], case["is_done"]) = (take(case, "brief")?, take(case, "rest")?, false.into());
    case["is_move_refused"] = false.into();
    for question in case["questions"].as_array_mut()? {
        question["kind"] = take(question, "ask")?;
    }
    if let Some(diagnosis) = case["diagnosis"].as_object_mut() {
        diagnosis.insert("similar".into(), json!([]));
    }
    if let journal @ Value::Object(_) = &mut case["journal"] {
        journal["entries"] =
            json!([{ "passed_before": take(journal, "passed_before")?, "found": take(journal, "found")? }]);
    }
    if let proposal @ Value::Object(_) = &mut case["proposal"] {
        proposal_to_format_2(proposal)?;
    }
    for fix in case["earlier_fixes"].as_array_mut()? {
        proposal_to_format_2(fix)?;
        *fix = json!({ "proposal": fix });
    }
    Some(())
}

fn proposal_to_format_2(fix: &mut Value) -> Option<()> {
    let [object, original, intended, tests] = ["target", "original", "intended", "tests"].map(|name| take(fix, name));
    let is_class = object.as_ref()?["kind"] == "class";
    fix["change"] = json!([{ "object": object?, "original": original?, "intended": intended?, "tests": tests? }]);
    fix["verification"] = match (fix["evidence"] == "checked", is_class) {
        (true, _) => "reclick".into(),
        (false, true) => "in_place".into(),
        (false, false) => "from_outside".into(),
    };
    fix["fences"] = json!([]);
    take(&mut fix["transport"], "is_modifiable");
    Some(())
}

/// A body that does not fit stays as it is, and is set aside when it is read.
fn rewrite(db: &Connection, table: &str, change: impl Fn(&mut Value) -> Option<()>) -> rusqlite::Result<()> {
    let mut query = db.prepare(&format!("SELECT rowid, body FROM {table}"))?;
    let rows = query.query_map([], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, String>(1).unwrap_or_default())))?;
    for (number, body) in rows.collect::<rusqlite::Result<Vec<_>>>()? {
        let mut body = serde_json::from_str(&body).unwrap_or_default();
        if change(&mut body).is_some() {
            db.execute(&format!("UPDATE {table} SET body = ? WHERE rowid = ?"), (body.to_string(), number))?;
        }
    }
    Ok(())
}

fn take(value: &mut Value, field: &str) -> Option<Value> {
    value.as_object_mut()?.remove(field)
}
