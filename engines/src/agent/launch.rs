//! The command line and the environment of an agent.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::json;
use tokio::process::Command;

use super::process::isolated;
use super::server::{self, ToolServer};
use super::{Agent, TASK};
use crate::Allowance;

/// No built-in tool, setting, skill, `CLAUDE.md` or MCP server of the user's, and nothing kept afterwards.
const ISOLATION: [&str; 8] = [
    "--restricted",
    "--tools",
    "",
    "--disable-slash-commands",
    "--strict-mcp-config",
    "--permission-mode",
    "dontAsk",
    "--no-session-persistence",
];

/// The command and its input. `folder` is empty, and lasts as long as the agent.
pub(super) fn prepare(
    agent: &Agent,
    server: &ToolServer,
    allowance: Allowance,
    folder: &Path,
) -> io::Result<(Command, String)> {
    let (playbook, work) = (folder.join("playbook.md"), folder.join("work"));
    fs::write(&playbook, agent.playbooks.agent())?;
    fs::create_dir(&work)?;
    let (mut command, input) = match &agent.settings.command {
        Some(line) => (shell(agent, line)?, format!("{}\n\n{TASK}\n", agent.playbooks.agent())),
        None => (claude(agent, server, allowance, folder, &playbook)?, TASK.to_owned()),
    };
    if let Some(proxy) = &agent.settings.proxy {
        command.envs(["HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"].map(|name| (name, proxy)));
    }
    // Agents read `.env` and instruction files where they start, so they start where there are none.
    command.current_dir(work).envs(&agent.settings.env);
    command
        .env("WATCHER_MCP_URL", &server.url)
        .env("WATCHER_MCP_TOKEN", &server.token)
        .env("WATCHER_PLAYBOOK", playbook);
    Ok((command, input))
}

/// Where the program is. The agent starts in another folder, so a relative path would not do.
pub(super) fn locate(program: &Path) -> Option<PathBuf> {
    let on_path =
        || std::env::split_paths(&std::env::var_os("PATH")?).map(|dir| dir.join(program)).find(|p| p.is_file());
    let found = if program.components().count() > 1 { Some(program.to_owned()) } else { on_path() };
    std::path::absolute(found.filter(|path| path.is_file())?).ok()
}

fn claude(
    agent: &Agent,
    server: &ToolServer,
    allowance: Allowance,
    folder: &Path,
    playbook: &Path,
) -> io::Result<Command> {
    // Claude Code fills in the token, which so stays out of files and of the process list.
    let headers = json!({ "Authorization": "Bearer ${WATCHER_MCP_TOKEN}" });
    let servers = json!({ "mcpServers": { server::NAME: { "type": "http", "url": server.url, "headers": headers } } });
    let config = folder.join("mcp.json");
    fs::write(&config, servers.to_string())?;

    let settings = &agent.settings;
    let mut command = isolated(&settings.claude);
    command.args(["-p", "--output-format", "stream-json", "--verbose"]).args(ISOLATION);
    command.arg("--mcp-config").arg(config).arg("--system-prompt-file").arg(playbook);
    command.arg(format!("--allowedTools=mcp__{}", server::NAME));
    command.arg(format!("--max-turns={}", settings.max_turns.min(allowance.calls)));
    command.args((allowance.dollars < 1e9).then(|| format!("--max-budget-usd={}", allowance.dollars)));
    command.args(settings.model.iter().map(|model| format!("--model={model}")));
    command.envs([
        // `@name` in a prompt would attach a local file.
        ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("CLAUDE_CODE_MAX_RETRIES", "2"),
    ]);
    // A trial can take longer than the minute that a tool has by default.
    command.env("MCP_TOOL_TIMEOUT", agent.time.as_millis().clamp(60_000, 86_400_000).to_string());
    command.envs(settings.url.iter().map(|url| ("ANTHROPIC_BASE_URL", url)));
    match &agent.key {
        Some(key) => {
            // With a key it needs nothing from the user's home, and leaves nothing there.
            let home = folder.join("home");
            fs::create_dir(&home)?;
            let variable = settings
                .key_variable()
                .filter(|name| matches!(*name, "CLAUDE_CODE_OAUTH_TOKEN" | "ANTHROPIC_AUTH_TOKEN"));
            command.env("HOME", home).env(variable.unwrap_or("ANTHROPIC_API_KEY"), key)
        }
        None => command.envs(std::env::var_os("CLAUDE_CONFIG_DIR").map(|folder| ("CLAUDE_CONFIG_DIR", folder))),
    };
    Ok(command)
}

fn shell(agent: &Agent, line: &str) -> io::Result<Command> {
    let start = std::env::current_dir()?;
    let mut command = isolated("/bin/sh");
    command.arg("-c").arg(anchored(line, &start)).env("WATCHER_START_DIR", start);
    command.envs(agent.settings.key_variable().zip(agent.key.as_ref()));
    Ok(command)
}

/// Makes `./agent.sh` or `python3 agent.py` mean the file in the folder where the watcher was started. Only the plain
/// words that the line starts with are looked at; the rest is the shell's business.
fn anchored(line: &str, start: &Path) -> String {
    let mut is_plain = true;
    let words = line.split(' ').map(|word| {
        is_plain &= word.chars().all(|c| c.is_alphanumeric() || "._-/=".contains(c));
        let is_file = is_plain && word.contains(['.', '/']) && !word.starts_with('/') && start.join(word).is_file();
        if is_file { format!("\"$WATCHER_START_DIR\"/{word}") } else { word.to_owned() }
    });
    words.collect::<Vec<_>>().join(" ")
}
