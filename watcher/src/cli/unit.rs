//! `watcher unit`: the file that has systemd or launchd run the service for this user.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::cli::terminal;
use crate::config;
use crate::config::Config;
use crate::store::Folder;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Manager {
    Systemd,
    Launchd,
}

const LAUNCHD_LABEL: &str = "dump-watcher";

pub fn run(config_file: Option<&Path>, manager: Option<Manager>, print: bool, json: bool) -> Result<()> {
    let state = std::path::absolute(Config::state_dir_in(config_file)?)?;
    let config = std::path::absolute(config_file.unwrap_or(Path::new(config::DEFAULT_FILE)))?;
    let (program, log) = (std::env::current_exe()?, state.join("watcher.log"));
    // A service manager's own PATH lacks node, claude and tailscale more often than not.
    let path = std::env::var("PATH").unwrap_or_default();
    let words = [&*program.to_string_lossy(), "run", "--config", &config.to_string_lossy()].map(str::to_owned);
    let (text, place, start) =
        match manager.unwrap_or(if cfg!(target_os = "macos") { Manager::Launchd } else { Manager::Systemd }) {
            Manager::Systemd => (
                systemd(&words, &path),
                ".config/systemd/user/dump-watcher.service",
                "systemctl --user enable --now dump-watcher && loginctl enable-linger",
            ),
            Manager::Launchd => (
                launchd(&words, &path, &log.to_string_lossy()),
                "Library/LaunchAgents/dump-watcher.plist",
                "launchctl bootstrap gui/$UID ~/Library/LaunchAgents/dump-watcher.plist",
            ),
        };
    // launchd does not start a service whose log has no folder.
    let file = if print { None } else { Some(Folder::open(&state).and_then(|_| write(place, &text))?) };
    match file {
        _ if json => terminal::print_json(&serde_json::json!({ "unit": text, "file": file, "start": start })),
        None => terminal::print(text.trim_end()),
        Some(file) => terminal::print(&format!(
            "Wrote {file}. The service does not get your shell's variables, so keep secrets in .env or [secrets].\n\
             Start it with: {start}"
        )),
    }
    Ok(())
}

fn write(place: &str, text: &str) -> Result<String> {
    let file = std::env::home_dir().context("there is no home folder. Use --print")?.join(place);
    let is_free = std::fs::read_to_string(&file).map_or(!file.exists(), |old| old == text);
    ensure!(is_free, "{} exists with other content, and is left as it is. Remove it, or use --print", file.display());
    let written = file.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&file, text));
    written.with_context(|| format!("cannot write {}", file.display()))?;
    Ok(file.display().to_string())
}

fn systemd(words: &[String], path: &str) -> String {
    let quoted = |word: &str| {
        format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('%', "%%"))
    };
    let command: Vec<String> = words.iter().map(|word| quoted(word).replace('$', "$$")).collect();
    format!(
        "[Unit]
Description=dump-watcher

[Service]
ExecStart={}
Environment={}
Restart=on-failure
RestartSec=30
# Exit code 2 is a mistake in the configuration, which a restart does not mend.
RestartPreventExitStatus=2
# On SIGTERM the watcher finishes a write that it has begun.
TimeoutStopSec=90
UMask=0077

[Install]
WantedBy=default.target
",
        command.join(" "),
        quoted(&format!("PATH={path}"))
    )
}

fn launchd(words: &[String], path: &str, log: &str) -> String {
    let string = |text: &str| format!("<string>{}</string>", text.replace('&', "&amp;").replace('<', "&lt;"));
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>{}
  <key>ProgramArguments</key><array>{}</array>
  <key>EnvironmentVariables</key><dict><key>PATH</key>{}</dict>
  <key>StandardErrorPath</key>{}
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>30</integer>
  <key>ExitTimeOut</key><integer>90</integer>
</dict>
</plist>
"#,
        string(LAUNCHD_LABEL),
        words.iter().map(|word| string(word)).collect::<String>(),
        string(path),
        string(log)
    )
}
