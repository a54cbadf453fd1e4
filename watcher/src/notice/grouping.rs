//! Which case a dump belongs to: the one with the same error at the same place.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use abap::dump::Dump;
use adt::FeedEntry;
use anyhow::Result;
use cases::Sighting;

use super::moved::Moves;
use crate::analyze::triage;
use crate::analyze::triage::is_customer_name;
use crate::sap::Sap;
use crate::store::Arrival;

/// A dump's text is up to a megabyte. Beyond this many per place and minute, a dump joins the case of the one before.
const MOST_TEXTS: u32 = 20;
const MINUTE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Grouping {
    places: HashMap<String, Recent>,
}

/// The texts that were read lately for a place whose summary does not tell its cases apart.
struct Recent {
    since: Instant,
    texts: u32,
    last: Option<(String, Dump)>,
}

impl Grouping {
    pub async fn sort(&mut self, sap: &Sap, entry: FeedEntry, moves: &Moves) -> Result<Arrival> {
        let dump = Sighting { id: entry.id.clone(), at: entry.published };
        if sap.system.unwatched_self().is_some_and(|own| own.eq_ignore_ascii_case(&entry.user)) {
            return Ok(Arrival { dump, belongs: None });
        }
        let brief = brief(&entry);
        let belongs = match signature(&sap.system.name, &brief) {
            _ if is_from_test(sap, &brief) => None,
            (signature, true) => Some((signature, brief)),
            (place, false) => self.by_text(sap, &entry, place, brief).await?,
        };
        let belongs = belongs.map(|(signature, brief)| (moves.follow(signature, entry.published), brief));
        Ok(Arrival { dump, belongs })
    }

    /// Two broken views stop at the same line of a framework, and only the variables say which is which.
    async fn by_text(
        &mut self,
        sap: &Sap,
        entry: &FeedEntry,
        place: String,
        brief: Dump,
    ) -> Result<Option<(String, Dump)>> {
        self.places.retain(|_, recent| recent.since.elapsed() < MINUTE);
        let recent = self.places.entry(place.clone()).or_insert(Recent { since: Instant::now(), texts: 0, last: None });
        if recent.texts >= MOST_TEXTS {
            return Ok(recent.last.clone());
        }
        let told_apart = async {
            let Some(dump) = sap.dump(&entry.id).await? else { return Ok(Some((place.clone(), brief.clone()))) };
            let dump = dump.expose().clone();
            if is_from_test(sap, &dump) {
                return Ok(None);
            }
            let (mut signature, is_enough) = signature(&sap.system.name, &dump);
            if !is_enough && let Some((suspect, _)) = triage::suspects(sap, &dump).await?.first() {
                signature = format!("{signature} for {suspect}");
            }
            Ok(Some((signature, if brief.include.is_some() { brief.clone() } else { without_values(dump) })))
        };
        recent.last = match told_apart.await {
            Err(error) if crate::sap::failure::passes_by_itself(&error) => {
                return Err(error);
            }
            // One unreadable dump must not block the feed. Its analysis will report the trouble.
            Err(_) => Some((place, brief)),
            Ok(belongs) => belongs,
        };
        recent.texts += 1;
        Ok(recent.last.clone())
    }
}

/// The feed's own fields fill what the summary lacks.
pub fn brief(entry: &FeedEntry) -> Dump {
    let mut brief = Dump::read(&entry.summary).unwrap_or_default();
    for (field, listed) in [
        (&mut brief.runtime_error, &entry.runtime_error),
        (&mut brief.program, &entry.program),
        (&mut brief.short_text, &entry.title),
    ] {
        if field.is_none() && !listed.trim_matches('?').is_empty() {
            *field = Some(listed.clone());
        }
    }
    brief
}

/// The error and the place, with the nearest customer caller if the place is SAP's. Says whether that is enough.
pub(super) fn signature(system: &str, dump: &Dump) -> (String, bool) {
    let text = |field: &Option<String>| field.clone().unwrap_or_default();
    let line = dump.line.unwrap_or_default();
    let place =
        format!("{system} {} {} {} {line}", text(&dump.runtime_error), text(&dump.program), text(&dump.include));
    if dump.include.is_some() && is_customer_name(&text(&dump.program)) {
        return (place, true);
    }
    match dump.stack.iter().find(|frame| is_customer_name(&text(&frame.program))) {
        Some(caller) => (format!("{place} from {} {}", text(&caller.include), caller.line.unwrap_or_default()), true),
        None => (place, dump.include.is_some() && triage::advice_if_not_from_code(dump).is_some()),
    }
}

/// Otherwise the watcher would feed on its own trials.
pub fn is_from_test(sap: &Sap, dump: &Dump) -> bool {
    dump.is_from_unit_test()
        || dump.stack.iter().any(|frame| frame.global_class().as_ref() == Some(&sap.system.trial_class))
}

fn without_values(mut dump: Dump) -> Dump {
    dump.stack.iter_mut().for_each(|frame| frame.variables.clear());
    dump
}
