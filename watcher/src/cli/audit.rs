//! `watcher audit`: who decided what, and what was written.

use anyhow::{Result, bail};
use cases::AuditEntry;
use clap::Args;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::cli::{report, terminal};
use crate::store::{Purpose, SealedEntry, Store};

#[derive(Args)]
pub struct Flags {
    /// Only this case
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// Only from this day on, such as 2026-03-01
    #[arg(long, value_name = "DAY")]
    since: Option<Date>,
    /// Also the writes to the trial class
    #[arg(long)]
    trials: bool,
    /// Print a table for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

/// An altered record is still printed, and then reported.
pub fn run(store: &Store, flags: &Flags, json: bool) -> Result<()> {
    let (mut entries, altered) = store.audit()?;
    entries.retain(|SealedEntry { at, entry, .. }| {
        (flags.trials || entry.action != Purpose::Trial.action())
            && flags.case.as_ref().is_none_or(|id| entry.case == Some(id.trim().to_lowercase()))
            && flags.since.is_none_or(|day| at.to_zoned_datetime(TimeZone::system()).date() >= day)
    });
    if json {
        terminal::print_json(&entries);
    } else if flags.csv {
        terminal::print(table(&entries)?.trim_end());
    } else if entries.is_empty() {
        terminal::print("The audit record has no such entries.");
    } else {
        entries.iter().for_each(|entry| terminal::print(&line(entry)));
    }
    altered.map_or(Ok(()), |number| bail!("the audit record was altered at or just before entry {number}"))
}

fn line(SealedEntry { number, at, entry, .. }: &SealedEntry) -> String {
    let short = |hash: &abap::SourceHash| format!("{hash:.12}");
    let parts = [
        entry.case.as_ref().map(|id| format!("case {id}")),
        entry.file.as_ref().or(entry.object.as_ref()).cloned(),
        entry.system.as_ref().map(|system| format!("in {system}")),
        entry.transport.as_ref().map(|number| format!("request {number}")),
        entry.binding.as_ref().map(|hash| format!("binding {}", short(hash))),
        entry.before.as_ref().zip(entry.after.as_ref()).map(|(old, new)| format!("{} -> {}", short(old), short(new))),
        entry.detail.as_ref().map(|detail| format!("{detail:?}")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    let line =
        format!("{number:>4}  {}  {:14}  {:20}  {}", report::local(*at), entry.action, entry.by, parts.join(", "));
    line.trim_end().to_owned()
}

fn table(entries: &[SealedEntry]) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(
        "number at action by case system object file transport binding before after detail seal".split(' '),
    )?;
    for SealedEntry { number, at, entry, seal } in entries {
        let AuditEntry { action, by, case, system, object, file, transport, binding, before, after, detail } = entry;
        // A spreadsheet would run a note that starts like a formula.
        let detail = detail.as_ref().map(|text| match text.starts_with(['=', '+', '-', '@']) {
            true => format!("'{text}"),
            false => text.clone(),
        });
        table.serialize((
            number, at, action, by, case, system, object, file, transport, binding, before, after, detail, seal,
        ))?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}
