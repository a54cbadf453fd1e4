//! `watcher audit`: who decided what, and what was written.

use anyhow::Result;
use cases::Deed;
use clap::Args;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::cli::{report, terminal};
use crate::store::{AuditEntry, Purpose, Store};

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
    let (mut entries, sealed) = store.audit()?;
    entries.retain(|AuditEntry { at, deed, .. }| {
        (flags.trials || deed.action != Purpose::Trial.action())
            && flags.case.as_ref().is_none_or(|id| deed.case == Some(id.trim().to_lowercase()))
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
    sealed
}

fn line(AuditEntry { number, at, deed, .. }: &AuditEntry) -> String {
    let short = |hash: &abap::SourceHash| format!("{hash:.12}");
    let parts = [
        deed.case.as_ref().map(|id| format!("case {id}")),
        deed.file.as_ref().or(deed.object.as_ref()).cloned(),
        deed.system.as_ref().map(|system| format!("in {system}")),
        deed.transport.as_ref().map(|number| format!("request {number}")),
        deed.binding.as_ref().map(|hash| format!("binding {}", short(hash))),
        deed.before.as_ref().zip(deed.after.as_ref()).map(|(old, new)| format!("{} -> {}", short(old), short(new))),
        deed.detail.as_ref().map(|detail| format!("{detail:?}")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    let line = format!("{number:>4}  {}  {:14}  {:20}  {}", report::local(*at), deed.action, deed.by, parts.join(", "));
    line.trim_end().to_owned()
}

fn table(entries: &[AuditEntry]) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(
        "number at action by case system object file transport binding before after detail seal".split(' '),
    )?;
    for AuditEntry { number, at, deed, seal } in entries {
        let Deed { action, by, case, system, object, file, transport, binding, before, after, detail } = deed;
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
