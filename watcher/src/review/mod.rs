//! Dumps that come after their case was closed: most are only counted, and some are news.

use anyhow::Result;
use cases::{Case, Diagnosis, Event, MissingData, Rest, Sighting, SourceRead, State, Verdict};
use jiff::{SignedDuration, Timestamp};

use crate::sap::failure::passes_by_itself;
use crate::sap::{Sap, Site};
use crate::service::Watcher;

/// The next review waits this long for each dump of this one. So a storm cannot make the watcher ask SAP more often.
const REST_PER_DUMP: SignedDuration = SignedDuration::from_secs(2);
/// A failed case with this many dumps rests before each new try, since every failure ends in a push.
const STORM: u64 = 10;
const REST_AFTER_FAILURE: SignedDuration = SignedDuration::from_mins(15);

pub async fn review(watcher: &Watcher, case: &Case) -> Result<Event> {
    if case.state == State::Failed && case.count >= STORM {
        let failed_at = watcher.store.timeline(&case.id)?.last().map(|entry| entry.at).unwrap_or_default();
        if Timestamp::now() < failed_at + REST_AFTER_FAILURE {
            let reason = "it dumps too often to try each time".into();
            return Ok(Event::Postponed { reason, rest: rest_until(failed_at + REST_AFTER_FAILURE) });
        }
    }
    let site = watcher.site(watcher.system(&case.system)?)?;
    if let Some(dump) = case.repeats.last()
        && let Some(reason) = reason_to_reopen(watcher, site, case, dump).await?
    {
        return Ok(Event::Reopened { dump: dump.clone(), reason });
    }
    Ok(Event::Reviewed {
        repeats: case.repeats.clone(),
        new_keys: new_keys(watcher, site.origin, case).await?,
        rest: Some(rest_until(Timestamp::now() + REST_PER_DUMP * i32::try_from(case.repeats.len())?)),
    })
}

fn rest_until(until: Timestamp) -> Rest {
    Rest { until, tries: 0, faults: 0 }
}

async fn reason_to_reopen(
    watcher: &Watcher,
    site: Site<'_>,
    case: &Case,
    dump: &Sighting,
) -> Result<Option<&'static str>> {
    let Some(diagnosis) = case.diagnosis.as_ref().filter(|_| !matches!(case.state, State::Expired | State::Failed))
    else {
        return Ok(Some("It dumped again."));
    };
    if !case.state.keeps_fix() && diagnosis.verdict != Verdict::AlreadyChanged {
        for read in &diagnosis.sources {
            if has_changed(watcher.system(&read.system)?, read).await? {
                return Ok(Some("It dumped again, and the source has changed."));
            }
        }
        return Ok(None);
    }
    let ran_new_code = match site.other_origin() {
        Some(_) => came_after_import(site.origin, diagnosis, dump).await?,
        None => case.settled_at.is_none_or(|settled| dump.at > settled),
    };
    Ok(ran_new_code.then_some(if case.state.keeps_fix() {
        "It dumped again after the fix."
    } else {
        "It dumped again after the change."
    }))
}

/// A read-only system goes on dumping until new code is transported to it, and that is no news.
async fn came_after_import(origin: &Sap, diagnosis: &Diagnosis, dump: &Sighting) -> Result<bool> {
    for read in diagnosis.sources.iter().filter(|read| read.system == origin.name()) {
        if has_changed(origin, read).await? {
            let changed_at = origin.client.metadata(&read.object).await?.and_then(|metadata| metadata.changed_at);
            return Ok(changed_at.is_none_or(|changed| dump.at > changed));
        }
    }
    Ok(false)
}

async fn has_changed(sap: &Sap, read: &SourceRead) -> Result<bool> {
    Ok(sap.active(&read.object).await?.unwrap_or_default().hash() != read.hash)
}

/// The first diagnosis says which variables hold the key, so no engine is needed to read another one.
async fn new_keys(watcher: &Watcher, origin: &Sap, case: &Case) -> Result<Vec<MissingData>> {
    let known = case.diagnosis.as_ref().map_or(&[][..], |diagnosis| &diagnosis.missing);
    let Some(pattern) = known.first() else { return Ok(Vec::new()) };
    let mut new_keys: Vec<MissingData> = Vec::new();
    for repeat in &case.repeats {
        let dump = match origin.dump(&repeat.id).await {
            Ok(Some(dump)) => dump,
            Err(error) if passes_by_itself(&error) => return Err(error),
            // One unreadable text must not hide the keys behind it.
            Ok(None) | Err(_) => continue,
        };
        let missing = MissingData::read(pattern.row.clone(), &dump, &watcher.privacy.gate(&dump, []));
        if !known.iter().chain(&new_keys).any(|other| other.row == missing.row) {
            new_keys.push(missing);
        }
    }
    Ok(new_keys)
}
