//! `watcher dump`, and reading the `<dump>` argument that it shares with `watcher analyze`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use abap::dump::{Dump, MAX_BYTES};
use adt::{DumpId, FeedEntry, FeedQuery};
use anyhow::{Context, Result, anyhow, bail};
use jiff::Timestamp;

use crate::cli::arguments::DumpArgument;
use crate::cli::report::DumpReport;
use crate::cli::terminal;
use crate::config::Config;
use crate::notice::{is_from_test, summary};
use crate::sap::Sap;
use crate::service::Watcher;

pub enum DumpSource {
    Text(Box<Dump>),
    /// The latest dump, or this one.
    System(Option<DumpId>),
}

/// How far back in the feed a dump is looked for.
const MOST_ENTRIES: usize = 500;

pub async fn run(load: impl FnOnce() -> Result<Config>, argument: &DumpArgument, json: bool) -> Result<()> {
    let dump = match DumpSource::of(&argument.dump)? {
        DumpSource::Text(dump) => *dump,
        DumpSource::System(id) => {
            let watcher = Watcher::open(load()?)?;
            watcher
                .heed_refused_logon(fetch(watcher.system_or_main(argument.system.as_deref())?, id.as_ref()).await)
                .await?
                .0
        }
    };
    DumpReport::of(&dump).print(json);
    Ok(())
}

impl DumpSource {
    pub fn of(argument: &str) -> Result<Self> {
        match (argument, argument.parse()) {
            ("-", _) => read(std::io::stdin()).context("standard input"),
            ("latest", _) => Ok(Self::System(None)),
            (path, Ok(id)) if !Path::new(path).exists() => Ok(Self::System(Some(id))),
            (path, _) => {
                let file =
                    File::open(path).with_context(|| format!("{path} is not a dump id, `latest` or a readable file"));
                read(file?).context(path.to_owned())
            }
        }
    }
}

fn read(reader: impl Read) -> Result<DumpSource> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(DumpSource::Text(Box::new(Dump::from_bytes(&bytes)?)))
}

/// The dump, and its time if the feed lists it.
pub async fn fetch(sap: &Sap, id: Option<&DumpId>) -> Result<(Dump, Option<Timestamp>)> {
    let users = if id.is_some() { Vec::new() } else { sap.system.feed_users() };
    let query = FeedQuery { users, from: None, limit: Some(MOST_ENTRIES) };
    let is_meant =
        |entry: &FeedEntry| id.map_or_else(|| !is_from_test(sap, &summary(entry)), |id| is_spelt(&entry.id, id));
    let explained = |error: adt::Error| match error {
        adt::Error::NotFound(_) => {
            anyhow!("{} has no dump feed. Save the dump from ST22, and name that file", sap.system.name)
        }
        other => other.into(),
    };
    let (mut pages, mut entry) = (sap.feed(&query), None);
    while entry.is_none()
        && let Some(page) = pages.next().await.map_err(explained)?
    {
        entry = page.entries.into_iter().find(is_meant);
    }
    let Some(id) = entry.as_ref().map(|entry| &entry.id).or(id) else {
        bail!("{} lists no dump of the configured dump_users", sap.system.name);
    };
    let dump = sap.dump(&id.to_string()).await?.map(|dump| dump.expose().clone()).or_else(|| {
        let summary = summary(entry.as_ref()?);
        terminal::say("SAP serves no text for this dump, as on release 7.50. This is its summary, without variables.");
        Some(summary)
    });
    let dump = dump.with_context(|| format!("{} has no dump {id}. It may have been deleted", sap.system.name))?;
    Ok((dump, entry.map(|entry| entry.published)))
}

/// A browser shows each run of blanks as one, and SAP's error page leaves the work process out.
fn is_spelt(listed: &DumpId, given: &DumpId) -> bool {
    let parts =
        |id: &DumpId| Vec::from_iter(id.to_string().split("%20").filter(|part| !part.is_empty()).map(str::to_owned));
    parts(listed).starts_with(&parts(given))
}
