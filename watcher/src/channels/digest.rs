//! The weekly digest: the inbox's figures, for the packages of one channel.
//!
//! It has no link. The inbox's own would let each reader decide on every case.

use anyhow::Result;
use cases::Push;
use jiff::{SignedDuration, ToSpan, ZonedDateTime};

use super::scope::Scope;
use crate::store::{Figures, NoisyProgram, Store};

pub fn of_week_until(end: &ZonedDateTime, scope: &Scope, store: &Store) -> Result<Push> {
    let start = end.checked_sub(1.week())?;
    let Figures { new_faults, fixed, came_back, waiting, noisiest, time_to_fix, model_calls, dollars } =
        store.figures(start.timestamp(), end.timestamp(), |system, package| scope.covers(system, package))?;
    let [from, to] = [&start, end].map(|time| time.strftime("%-d %b %Y, %H:%M").to_string());
    let packages = scope.entries.map(|entries| Vec::from_iter(entries.iter().map(ToString::to_string)).join(", "));
    let time_to_fix = time_to_fix.map_or("nothing was fixed".into(), in_words);
    let mut text = format!(
        "From {from} to {to}, in {}.\n\n\
         New faults: {new_faults}\n\
         Fixed: {fixed}\n\
         Came back: {came_back}\n\
         Waiting for a person now: {waiting}\n\
         Median time to fix: {time_to_fix}\n\
         Model cost: ${dollars:.2} for {}",
        packages.as_deref().unwrap_or("all packages"),
        counted(model_calls, "call")
    );
    if !noisiest.is_empty() {
        text += "\n\nThe noisiest programs:";
    }
    for NoisyProgram { system, program, dumps } in noisiest {
        text += &format!("\n{program} ({system}): {}", counted(dumps, "dump"));
    }
    let title = format!("Weekly digest: {}, {fixed} fixed, {waiting} waiting", counted(new_faults, "new fault"));
    Ok(Push::alert(title, text, false))
}

fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn in_words(time: SignedDuration) -> String {
    match (time.as_mins(), time.as_hours()) {
        (..1, _) => "under a minute".into(),
        (minutes, ..2) => format!("{minutes} min"),
        (_, hours @ ..48) => format!("{hours} hours"),
        (_, hours) => format!("{} days", hours / 24),
    }
}
