//! The commands that only read the store: `cases`, `show`, `inbox`, `patch` and `source`.

use std::io::{IsTerminal, Write};

use anyhow::{Context, Result, bail};
use serde_json::json;

use crate::cli::report::CaseReport;
use crate::cli::{report, terminal};
use crate::store::Store;

pub fn cases(store: &Store, as_json: bool) -> Result<()> {
    let cases = CaseReport::of_all(store)?;
    if as_json {
        terminal::print_json(&cases)
    } else {
        terminal::print(&report::table(&cases))
    }
    say_what_holds_back(store)
}

pub fn show(store: &Store, id: &str, as_json: bool) -> Result<()> {
    CaseReport::of(store, &store.known_case(id)?)?.print(as_json);
    say_what_holds_back(store)
}

pub fn inbox(store: &Store, renew: bool, as_json: bool) -> Result<()> {
    if renew {
        store.renew_links(&super::this_account())?;
    }
    let url = inbox_url(store)?;
    if as_json {
        terminal::print_json(&json!({ "url": url }))
    } else {
        terminal::print(&url)
    }
    Ok(())
}

pub fn inbox_url(store: &Store) -> Result<String> {
    let address = store.page_address()?.context("the page has no address yet. Start `watcher run` first")?;
    Ok(address + &proposal_web::inbox_path(store.inbox_key()?.reveal()))
}

pub fn patch(store: &Store, id: &str, as_json: bool) -> Result<()> {
    let case = store.known_case(id)?;
    let suggested = case.diagnosis.as_ref().and_then(|diagnosis| Some(&diagnosis.suggestion.as_ref()?.change));
    let change = case
        .proposal
        .as_ref()
        .map(|proposal| &proposal.change)
        .or(suggested)
        .with_context(|| format!("case {id} is {} and has no fix", case.state))?;
    print_file("patch", &change.patch(""), as_json)
}

pub fn source(store: &Store, hash: &str, as_json: bool) -> Result<()> {
    match store.versions(&hash.trim().to_lowercase())?.as_slice() {
        [text] => print_file("source", &format!("{text}\n"), as_json),
        [] => bail!("the watcher has neither replaced nor written a text {hash}. `watcher audit` lists the hashes"),
        _ => bail!("the hashes of several texts start with {hash}. Give more of it"),
    }
}

/// A file gets the exact text. Only a terminal needs its hidden characters spelt out.
fn print_file(field: &str, text: &str, as_json: bool) -> Result<()> {
    let mut out = std::io::stdout();
    match (as_json, out.is_terminal()) {
        (true, _) => terminal::print_json(&json!({ field: text })),
        (false, true) => terminal::print(text.trim_end()),
        (false, false) => out.write_all(text.as_bytes()).context("cannot write the output")?,
    }
    Ok(())
}

fn say_what_holds_back(store: &Store) -> Result<()> {
    if store.is_paused()? {
        terminal::say("The watcher is paused. `watcher resume` lets it go on.");
    }
    let muted: Vec<String> = store.muted_errors()?.into_iter().collect();
    if !muted.is_empty() {
        terminal::say(&format!("Muted everywhere: {}.", muted.join(", ")));
    }
    Ok(())
}
