//! `watcher approver`: the people who may decide on the page.

use anyhow::{Result, ensure};
use cases::text::is_hidden;
use clap::Subcommand;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use serde_json::json;

use crate::cli::terminal;
use crate::store::Store;
use crate::store::totp::Seed;

#[derive(Subcommand)]
pub enum ApproverCommand {
    /// Enrol a person by QR code. From the first one on, every move on the page takes a code
    Add {
        #[arg(value_parser = name)]
        name: String,
    },
    /// List the approvers
    List,
    /// Take a person's code away
    Remove {
        #[arg(value_parser = name)]
        name: String,
    },
    /// End the wait that follows wrong codes
    Unlock,
}

pub fn run(store: &Store, command: ApproverCommand, as_json: bool) -> Result<()> {
    let by = super::this_account();
    let (data, text) = match command {
        ApproverCommand::Add { name } => {
            let seed = Seed::random();
            let (uri, secret) = (seed.uri(&name), seed.base32());
            // Light on dark, as most terminals are.
            let code = QrCode::new(&uri)?.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
            store.enrol(&name, &seed, &by)?;
            let text = format!(
                "{code}\nScan this with the authenticator app of {name}, or type in the key {secret}. It is shown only \
                 now.\nEvery move on the page takes an approver's code, and pushes have a link in place of their buttons."
            );
            (json!({ "name": name, "secret": secret, "uri": uri }), text)
        }
        ApproverCommand::List => list(store)?,
        ApproverCommand::Remove { name } => {
            store.remove_approver(&name, &by)?;
            list(store)?
        }
        ApproverCommand::Unlock => {
            store.forget_wrong_codes(&by)?;
            (json!({ "locked": false }), "The page takes codes again.".into())
        }
    };
    if as_json {
        terminal::print_json(&data)
    } else {
        terminal::print(&text)
    }
    Ok(())
}

fn list(store: &Store) -> Result<(serde_json::Value, String)> {
    let approvers = store.approvers()?;
    let lines = approvers.iter().map(|one| format!("{}, since {}", one.name, crate::cli::report::local(one.enrolled)));
    let text = match approvers.is_empty() {
        true => "There are no named approvers. On a private address, a case's link is enough to decide.".into(),
        false => lines.collect::<Vec<_>>().join("\n"),
    };
    Ok((json!(approvers), text))
}

/// An app reads a colon as the end of the issuer's name.
fn name(text: &str) -> Result<String> {
    let name = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_plain = name.starts_with(char::is_alphanumeric) && !name.contains(|c| c == ':' || is_hidden(c));
    ensure!(
        is_plain && name.chars().count() <= 64,
        "a name starts with a letter or digit, and has up to 64 characters and no colon"
    );
    Ok(name)
}
