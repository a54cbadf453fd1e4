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

use self::interview::{LogonAnswer, SystemAnswers};
use crate::cli::terminal;
use crate::config;
use crate::config::{Config, Environment, Usage};

pub fn run(file: Option<&Path>, flags: Flags, json: bool) -> Result<()> {
    let file = file.unwrap_or(Path::new(config::DEFAULT_FILE));
    let (answers, subscription) = match flags.repair_in {
        Some(_) => (add_system(file, flags)?, None),
        None => create(file, flags)?,
    };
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
    if matches!(answers.logon, LogonAnswer::Password(None)) {
        let variable = answers.password_variable();
        terminal::print(&format!("Put the password into {variable}, in the environment or in .env."));
    }
    let flag =
        if file == Path::new(config::DEFAULT_FILE) { String::new() } else { format!(" --config {}", file.display()) };
    let system = answers.repair_in.map(|_| format!(" --system {}", answers.name)).unwrap_or_default();
    if answers.logon.is_for_cloud() {
        terminal::print(&format!("Sign in with `watcher login{system}{flag}`."));
    }
    let then = match answers.has_adt {
        true => format!("`watcher run{flag}` starts the service"),
        false => format!("`watcher analyze FILE{system}{flag}` takes a dump that you have saved from ST22"),
    };
    terminal::print(&format!("Next: `watcher doctor{flag}` tries each part, and {then}."));
    Ok(())
}

/// Returns the address of the ntfy topic too, if there is one.
fn create(file: &Path, flags: Flags) -> Result<(SystemAnswers, Option<String>)> {
    ensure!(
        !file.exists(),
        "{} exists, and is left as it is. Edit it, add a system with --repair-in, or name another file with --config",
        file.display()
    );
    let system = interview::ask_about_system(flags.clone()).map_err(Usage::wrap)?;
    let service = interview::ask_about_service(flags).map_err(Usage::wrap)?;
    let topic = format!("dumps-{}", Secret::random().reveal());
    let text = template::whole(&system, &service, &topic);
    check_and_keep_password(&text, file, Environment::default(), &system)?;
    write_private(file, &text)?;
    Ok((system, service.ntfy_url.map(|url| format!("{}/{topic}", url.trim_end_matches('/')))))
}

fn add_system(file: &Path, flags: Flags) -> Result<SystemAnswers> {
    let hint =
        || format!("--repair-in adds to {}. Run `watcher init` for the development system first", file.display());
    let old = config::text_file::read(file).with_context(hint).map_err(Usage::wrap)?;
    let system = interview::ask_about_system(flags).map_err(Usage::wrap)?;
    let text = old + &template::system(&system);
    check_and_keep_password(&text, file, Environment::load(file.parent().unwrap_or(file))?, &system)?;
    // The file keeps its permissions, and becomes UTF-8 if it was not.
    std::fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(system)
}

fn check_and_keep_password(
    text: &str,
    file: &Path,
    mut environment: Environment,
    system: &SystemAnswers,
) -> Result<()> {
    environment.supply(&system.password_variable(), || Ok("unknown".into()))?;
    Config::parse(text, file, environment).context("nothing was written").map_err(Usage::wrap)?;
    match &system.logon {
        LogonAnswer::Password(Some(password)) => {
            write_private(&file.with_file_name(system.password_file()), password.reveal())
        }
        _ => Ok(()),
    }
}

fn write_private(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let file = folder.and_then(|()| OpenOptions::new().write(true).create_new(true).mode(0o600).open(path));
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot create {}", path.display()))
}
