//! `watcher init`: asks a few questions and writes a commented configuration. It talks to no system.

mod interview;
mod template;

use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cases::Secret;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

pub use interview::Flags;

use crate::cli::terminal;
use crate::config;
use crate::config::{Config, Environment, Usage};

const PASSWORD_FILE: &str = "sap-password";

pub fn run(file: Option<&Path>, flags: Flags, json: bool) -> Result<()> {
    let file = file.unwrap_or(Path::new(config::DEFAULT_FILE));
    ensure!(
        !file.exists(),
        "{} exists, and is left as it is. Edit it, or name another file with --config",
        file.display()
    );
    let answers = interview::ask(flags).map_err(Usage::wrap)?;
    let topic = format!("dumps-{}", Secret::random().reveal());
    let text = template::fill(&answers, &topic);
    let placeholder = Environment::parse("SAP_PASSWORD=unknown")?;
    Config::parse(&text, file, placeholder).context("nothing was written").map_err(Usage::wrap)?;

    if let Some(password) = &answers.password {
        write_private(&file.with_file_name(PASSWORD_FILE), password.reveal())?;
    }
    write_private(file, &text)?;

    let subscription = answers.ntfy_url.as_ref().map(|url| format!("{}/{topic}", url.trim_end_matches('/')));
    if json {
        terminal::print_json(&serde_json::json!({ "config": file, "subscription": subscription }));
        return Ok(());
    }
    terminal::print(&format!("\nWrote {}.", file.display()));
    if let Some(address) = subscription {
        // Light on dark, as most terminals are.
        let code = QrCode::new(&address)?.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
        terminal::print(&format!(
            "\nSubscribe to this topic in the ntfy app, and keep it to yourself:\n{code}\n{address}\n"
        ));
    }
    if answers.password.is_none() && answers.logon_file.is_none() {
        terminal::print("Put the password into SAP_PASSWORD, in the environment or in .env.");
    }
    let flag =
        if file == Path::new(config::DEFAULT_FILE) { String::new() } else { format!(" --config {}", file.display()) };
    if answers.needs_sign_in() {
        terminal::print(&format!("Sign in once with `watcher login{flag}`."));
    }
    terminal::print(&format!(
        "Next: `watcher doctor{flag}` tries each part, and `watcher run{flag}` starts the service."
    ));
    Ok(())
}

fn write_private(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let file = folder.and_then(|()| OpenOptions::new().write(true).create_new(true).mode(0o600).open(path));
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot create {}", path.display()))
}
