//! `watcher allow-api`: an exception from the released APIs, for one object.

use abap::ObjectName;
use anyhow::{Result, bail, ensure};
use cases::text::is_hidden;
use jiff::Timestamp;

use super::terminal;
use crate::sap::Sap;
use crate::store::CodeCheck;

#[derive(clap::Args)]
pub struct Flags {
    /// SAP's unreleased object, such as a table or a function module
    #[arg(value_parser = ObjectName::new)]
    object: ObjectName,
    /// Why fixes may use it. The proposal shows this, and the audit record keeps it
    #[arg(long, value_parser = reason, required_unless_present = "withdraw")]
    reason: Option<String>,
    /// The six digits from a named approver's authenticator app
    #[arg(long, required_unless_present = "withdraw")]
    code: Option<String>,
    /// Take the exception back, which needs no code
    #[arg(long, conflicts_with_all = ["reason", "code"])]
    withdraw: bool,
    /// [default: the first writable one]
    #[arg(long, value_name = "NAME")]
    pub system: Option<String>,
}

pub fn run(sap: &Sap, flags: &Flags, json: bool) -> Result<()> {
    let (store, system, object) = (&sap.store, sap.name(), flags.object.as_str());
    let by = match &flags.code {
        None => super::this_account(),
        Some(code) => {
            ensure!(!store.approvers()?.is_empty(), "this takes a named approver. `watcher approver add` enrols one");
            match store.redeem_code(code, Timestamp::now())? {
                CodeCheck::Accepted(approver) => approver,
                CodeCheck::Refused(_) => bail!(
                    "the code was not accepted, and nothing was changed. Try the next one. After several wrong ones, \
                     `watcher approver unlock` ends the wait"
                ),
            }
        }
    };
    store.set_api_exception(system, object, flags.reason.as_deref(), &by)?;
    match (json, flags.withdraw) {
        (true, _) => terminal::print_json(&store.api_exceptions(system)?),
        (false, true) => terminal::print(&format!("New fixes in {system} may no longer begin to use {object}.")),
        (false, false) => {
            terminal::print(&format!("Fixes in {system} may use {object}. `watcher retry` has a case analyzed again."));
        }
    }
    Ok(())
}

fn reason(text: &str) -> Result<String> {
    let text = text.trim().trim_end_matches('.');
    ensure!((1..=500).contains(&text.len()) && !text.contains(is_hidden), "a reason is plain text of up to 500 bytes");
    Ok(text.to_owned())
}
