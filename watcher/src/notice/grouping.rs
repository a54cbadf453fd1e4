//! Which case a dump belongs to: the one with the same error at the same place.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::time::{Duration, Instant};

use abap::ObjectKind;
use abap::dump::Dump;
use abap::values::Unmasked;
use adt::FeedEntry;
use cases::Occurrence;
use futures_util::FutureExt;
use jiff::Timestamp;

use super::moved::KnownPlaces;
use crate::config::System;
use crate::error::{Remedy, Result};
use crate::sap::{Sap, suspects};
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
    pub async fn sort(&mut self, sap: &Sap, entry: FeedEntry, known: &mut KnownPlaces) -> Result<Arrival> {
        let dump = Occurrence { id: entry.id.to_string(), at: entry.published };
        if sap.system.unwatched_self().is_some_and(|own| own.eq_ignore_ascii_case(&entry.user)) {
            return Ok(Arrival { dump, belongs: None });
        }
        let belongs = match AssertUnwindSafe(self.case_of(sap, &entry, known)).catch_unwind().await {
            Ok(belongs) => belongs?,
            // One dump that breaks the watcher must not block the feed. Its analysis will report the trouble.
            Err(_) => Some(listed(&entry, Dump::default())).map(|bare| (signature(&sap.system, &bare), bare)),
        };
        Ok(Arrival { dump, belongs })
    }

    /// The signature and the summary, or `None` for a dump that does not count.
    async fn case_of(
        &mut self,
        sap: &Sap,
        entry: &FeedEntry,
        known: &mut KnownPlaces,
    ) -> Result<Option<(String, Dump)>> {
        let summary = summary(entry);
        let place = signature(&sap.system, &summary);
        let belongs = match is_told_by_place(&sap.system, &summary) {
            _ if is_from_test(sap, &summary) => None,
            true => Some((place, summary)),
            false => self.by_text(sap, entry, place, summary).await?,
        };
        let Some((signature, summary)) = belongs else { return Ok(None) };
        Ok(Some((known.follow(sap, signature, &summary, entry.published).await?, summary)))
    }

    /// Two broken views stop at the same line of a framework, and only the variables say which is which.
    async fn by_text(
        &mut self,
        sap: &Sap,
        entry: &FeedEntry,
        place: String,
        summary: Dump,
    ) -> Result<Option<(String, Dump)>> {
        self.places.retain(|_, recent| recent.since.elapsed() < MINUTE);
        let recent = self.places.entry(place.clone()).or_insert(Recent { since: Instant::now(), texts: 0, last: None });
        if recent.texts >= MOST_TEXTS {
            return Ok(recent.last.clone());
        }
        let told_apart = async {
            let Some(dump) = sap.dump(&entry.id.to_string()).await? else {
                return Ok(Some((place.clone(), summary.clone())));
            };
            if is_from_test(sap, dump.expose()) {
                return Ok(None);
            }
            let signature = signature(&sap.system, dump.expose()) + &culprit(sap, dump.expose()).await?;
            Result::<_>::Ok(Some((
                signature,
                if summary.include.is_some() { summary.clone() } else { dump.without_values().into_inner() },
            )))
        };
        recent.last = match told_apart.await {
            Err(error) if error.remedy() == Remedy::Retry => return Err(error),
            // One unreadable dump must not block the feed. Its analysis will report the trouble.
            Err(_) => Some((place, summary)),
            Ok(belongs) => belongs,
        };
        recent.texts += 1;
        Ok(recent.last.clone())
    }
}

/// The signature and the summary of a dump that comes with all that will be known of it. `None` if it does not count.
pub async fn case_of_whole(
    sap: &Sap,
    dump: &Unmasked<Dump>,
    at: Timestamp,
    known: &mut KnownPlaces,
) -> Result<Option<(String, Dump)>> {
    if is_from_test(sap, dump.expose()) {
        return Ok(None);
    }
    let own = signature(&sap.system, dump.expose()) + &culprit(sap, dump.expose()).await?;
    let summary = dump.without_values().into_inner();
    Ok(Some((known.follow(sap, own, &summary, at).await?, summary)))
}

pub fn summary(entry: &FeedEntry) -> Dump {
    listed(entry, Dump::read(&entry.summary).unwrap_or_default())
}

/// The feed's own fields fill what the summary lacks.
fn listed(entry: &FeedEntry, mut summary: Dump) -> Dump {
    for (field, listed) in [
        (&mut summary.runtime_error, &entry.runtime_error),
        (&mut summary.program, &entry.program),
        (&mut summary.short_text, &entry.title),
    ] {
        if field.is_none() && !listed.trim_matches('?').is_empty() {
            *field = Some(listed.clone());
        }
    }
    summary
}

/// The error and the place, with the nearest customer caller if the place is SAP's.
pub(super) fn signature(system: &System, dump: &Dump) -> String {
    let text = |field: &Option<String>| field.clone().unwrap_or_default();
    let (name, line) = (&system.name, dump.line.unwrap_or_default());
    let place = format!("{name} {} {} {} {line}", text(&dump.runtime_error), text(&dump.program), text(&dump.include));
    match customer_caller(system, dump).map(|at| &dump.stack[at]) {
        Some(caller) => format!("{place} from {} {}", text(&caller.include), caller.line.unwrap_or_default()),
        None => place,
    }
}

/// Where the nearest customer code is on the stack, unless the dump stopped in customer code.
pub(super) fn customer_caller(system: &System, dump: &Dump) -> Option<usize> {
    let is_customers = |program: &Option<String>| program.as_deref().is_some_and(|name| system.is_customer_name(name));
    let caller = dump.stack.iter().position(|frame| is_customers(&frame.program));
    caller.filter(|_| dump.include.is_none() || !is_customers(&dump.program))
}

fn is_told_by_place(system: &System, dump: &Dump) -> bool {
    let is_customers = dump.program.as_deref().is_some_and(|name| system.is_customer_name(name));
    dump.include.is_some() && (is_customers || suspects::advice_if_not_from_code(dump).is_some())
}

/// What ends the signature of a dump in SAP's code: the view that it names, or with no customer caller any suspect.
async fn culprit(sap: &Sap, dump: &Dump) -> Result<String> {
    if is_told_by_place(&sap.system, dump) {
        return Ok(String::new());
    }
    let named = suspects::allowed(sap, dump).await?;
    let view = named.iter().find(|(object, _)| object.kind == ObjectKind::CdsView);
    let culprit = view.or(named.first().filter(|_| customer_caller(&sap.system, dump).is_none()));
    Ok(culprit.map(|(object, _)| format!(" for {object}")).unwrap_or_default())
}

/// Otherwise the watcher would feed on its own trials.
pub fn is_from_test(sap: &Sap, dump: &Dump) -> bool {
    dump.is_from_unit_test()
        || dump.stack.iter().any(|frame| frame.object().is_some_and(|it| sap.trial_names().has(it.name.as_str())))
}
