//! Dumps that come after their case was closed: most are only counted, and some are news.

use abap::dump::Dump;
use abap::values::{Privacy, Unmasked};
use cases::{Case, Delay, Diagnosis, Event, MissingData, Occurrence, SourceRead, State, Verdict};
use jiff::{SignedDuration, Timestamp};

use crate::error::{Remedy, Result};
use crate::sap::{DumpFolder, Sap, Site, Systems};

/// The next review waits this long for each dump of this one. So a storm cannot make the watcher ask SAP more often.
const DELAY_PER_DUMP: SignedDuration = SignedDuration::from_secs(2);
/// A failed case with this many dumps rests before each new try, since every failure ends in a push.
const STORM: u64 = 10;
const DELAY_AFTER_FAILURE: SignedDuration = SignedDuration::from_mins(15);

pub async fn review(systems: &Systems, privacy: &Privacy, case: &Case) -> Result<Event> {
    let site = systems.site(&case.system)?;
    if case.state == State::Failed && case.count >= STORM {
        let failed_at = site.origin.store.timeline(&case.id)?.last().map(|entry| entry.at).unwrap_or_default();
        if Timestamp::now() < failed_at + DELAY_AFTER_FAILURE {
            let reason = "it dumps too often to try each time".into();
            return Ok(Event::Postponed { reason, delay: Delay::until(failed_at + DELAY_AFTER_FAILURE) });
        }
    }
    if let Some(dump) = telling_more(site.origin, case).await {
        return Ok(Event::Reopened { dump, reason: "A file has brought the dump's variables.", is_edited: false });
    }
    if let Some(dump) = case.repeats.last()
        && let Some(reason) = reason_to_reopen(systems, site, case, dump).await?
    {
        return Ok(Event::Reopened { dump: dump.clone(), reason, is_edited: is_edited(site.home, case).await? });
    }
    Ok(Event::Reviewed {
        repeats: case.repeats.clone(),
        new_keys: new_keys(privacy, site.origin, case).await?,
        delay: Some(Delay::until(Timestamp::now() + DELAY_PER_DUMP * case.repeats.len() as i32)),
    })
}

/// A dropped file, if the case ended without a fix and its own dump has no text.
async fn telling_more(origin: &Sap, case: &Case) -> Option<Occurrence> {
    let is_open = matches!(case.state, State::Diagnosed | State::Failed) && !case.is_done;
    let file = case.repeats.iter().rfind(|repeat| is_open && DumpFolder::is_id(&repeat.id))?;
    let has_variables = |dump: Unmasked<Dump>| dump.expose().stack.iter().any(|frame| !frame.variables.is_empty());
    let tells = async |id| origin.dump(id).await.ok().flatten().is_some_and(has_variables);
    (!tells(&case.dump.id).await && tells(&file.id).await).then(|| file.clone())
}

/// Whether an object no longer holds the fix exactly as it was written.
async fn is_edited(home: &Sap, case: &Case) -> Result<bool> {
    for part in case.proposal.iter().filter(|_| case.state.keeps_fix()).flat_map(|fix| fix.change.parts()) {
        if !home.active(&part.object).await?.is_some_and(|active| active.is_laid_out_from(&part.intended)) {
            return Ok(true);
        }
    }
    Ok(false)
}

async fn reason_to_reopen(
    systems: &Systems,
    site: Site<'_>,
    case: &Case,
    dump: &Occurrence,
) -> Result<Option<&'static str>> {
    let Some(diagnosis) =
        case.diagnosis.as_ref().filter(|_| !case.is_done && !matches!(case.state, State::Expired | State::Failed))
    else {
        return Ok(Some("It dumped again."));
    };
    if !case.state.keeps_fix() && diagnosis.verdict != Verdict::AlreadyChanged {
        for read in &diagnosis.sources {
            if has_changed(systems.get(&read.system)?, read).await? {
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
async fn came_after_import(origin: &Sap, diagnosis: &Diagnosis, dump: &Occurrence) -> Result<bool> {
    for read in diagnosis.sources.iter().filter(|read| read.system == origin.name()) {
        if has_changed(origin, read).await? {
            let changed_at = origin.metadata(&read.object).await?.and_then(|metadata| metadata.changed_at);
            return Ok(changed_at.is_none_or(|changed| dump.at > changed));
        }
    }
    Ok(false)
}

async fn has_changed(sap: &Sap, read: &SourceRead) -> Result<bool> {
    Ok(sap.active(&read.object).await?.unwrap_or_default().hash() != read.hash)
}

/// The first diagnosis says which variables hold the key, so no engine is needed to read another one.
async fn new_keys(privacy: &Privacy, origin: &Sap, case: &Case) -> Result<Vec<MissingData>> {
    let known = case.diagnosis.as_ref().map_or(&[][..], |diagnosis| &diagnosis.missing);
    let Some(pattern) = known.first() else { return Ok(Vec::new()) };
    let mut new_keys: Vec<MissingData> = Vec::new();
    for repeat in &case.repeats {
        let dump = match origin.dump(&repeat.id).await {
            Ok(Some(dump)) => dump,
            Err(error) if error.remedy() == Remedy::Retry => return Err(error),
            // One unreadable text must not hide the keys behind it.
            Ok(None) | Err(_) => continue,
        };
        let missing = MissingData::read(pattern.row.clone(), &dump, &privacy.gate(&dump, []));
        if !known.iter().chain(&new_keys).any(|other| other.row == missing.row) {
            new_keys.push(missing);
        }
    }
    Ok(new_keys)
}
