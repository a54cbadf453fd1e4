//! Dumps that come after their case was closed: most are only counted, and some are news.

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use crate::case::{Case, Diagnosis, Event, MissingData, Rest, State, Verdict};
use crate::watcher::Watcher;

/// This many repeats at once are a storm. The next review then waits, so that SAP is not asked about each dump.
const STORM: usize = 10;
const REST_IN_STORM: SignedDuration = SignedDuration::from_secs(30);

pub async fn review(watcher: &Watcher, case: &Case) -> Result<Event> {
    let diagnosis = case.diagnosis.as_ref();
    let newest = case.repeats.last().filter(|dump| case.settled_at.is_none_or(|settled| dump.at > settled));
    let reason = match (case.state, diagnosis) {
        _ if newest.is_none() => None,
        (State::Fixed | State::Unconfirmed, _) => Some("It dumped again after the fix."),
        (State::Expired | State::Failed, _) => Some("It dumped again."),
        (_, Some(diagnosis)) if diagnosis.verdict == Verdict::AlreadyChanged => {
            Some("It dumped again after the change.")
        }
        (_, Some(diagnosis)) if has_changed(watcher, diagnosis).await? => {
            Some("It dumped again, and the source has changed.")
        }
        _ => None,
    };
    if let (Some(reason), Some(dump)) = (reason, newest) {
        return Ok(Event::Reopened { dump: dump.clone(), reason });
    }
    let is_storm = case.repeats.len() >= STORM;
    Ok(Event::Reviewed {
        repeats: case.repeats.clone(),
        new_keys: new_keys(watcher, case).await?,
        rest: is_storm.then(|| Rest { until: Timestamp::now() + REST_IN_STORM, tries: 0, faults: 0 }),
    })
}

async fn has_changed(watcher: &Watcher, diagnosis: &Diagnosis) -> Result<bool> {
    for (object, hash) in &diagnosis.sources {
        if watcher.sap.active(object).await?.is_none_or(|sources| sources.hash() != *hash) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The first diagnosis says which variables hold the key, so no engine is needed to read another one.
async fn new_keys(watcher: &Watcher, case: &Case) -> Result<Vec<MissingData>> {
    let known = case.diagnosis.as_ref().map_or(&[][..], |diagnosis| &diagnosis.missing);
    let Some(pattern) = known.first() else { return Ok(Vec::new()) };
    let mut new_keys: Vec<MissingData> = Vec::new();
    for repeat in &case.repeats {
        let Some(dump) = watcher.sap.dump(&repeat.id).await? else { continue };
        let missing = MissingData::read(pattern.row.clone(), &dump, &watcher.mask.dump(&dump));
        if !known.iter().chain(&new_keys).any(|other| other.row == missing.row) {
            new_keys.push(missing);
        }
    }
    Ok(new_keys)
}
