//! Reads the JSON lines that Claude Code prints. Kinds that say nothing to the watcher are skipped.

use std::collections::BTreeSet;

use serde_json::Value;

use super::server;
use crate::Usage;
use crate::evidence::text::quoted;
use crate::prices::Prices;
use crate::tools::offered;

pub(super) enum AgentEvent {
    /// `flaw` says how the agent's tools differ from the workbench's.
    Started {
        model: String,
        flaw: Option<String>,
    },
    /// One block of a model's answer. All blocks of an answer have the same `id` and `usage`.
    Said {
        id: String,
        text: String,
        usage: Usage,
    },
    Retrying,
    Finished {
        total: Usage,
        ending: RunEnd,
    },
}

pub(super) enum RunEnd {
    /// The run itself went well.
    Done,
    /// A clause. The same case would end the same way again.
    Stopped(String),
    /// A clause. Nothing will change soon if it `needs_person`.
    Unreachable { reason: String, needs_person: bool },
}

pub(super) fn read(line: &str) -> Option<AgentEvent> {
    let event: Value = serde_json::from_str(line).ok()?;
    let message = &event["message"];
    match (event["type"].as_str()?, event["subtype"].as_str()) {
        ("system", Some("init")) => {
            Some(AgentEvent::Started { model: text(&event["model"]).into(), flaw: flaw(&event) })
        }
        ("system", Some("api_retry")) => Some(AgentEvent::Retrying),
        // Claude Code words its own errors as answers of this model.
        ("assistant", _) if message["model"] != "<synthetic>" => {
            let block = |block: &Value| match block["type"].as_str()? {
                "text" => Some(text(&block["text"]).to_owned()),
                "tool_use" => {
                    Some(format!("{} {}", text(&block["name"]).trim_start_matches(&prefix()), block["input"]))
                }
                _ => None,
            };
            let blocks: Vec<String> = list(&message["content"]).filter_map(block).collect();
            let usage = Prices::listed(text(&message["model"])).unwrap_or(Prices::HIGHEST).usage(&message["usage"]);
            Some(AgentEvent::Said { id: text(&message["id"]).into(), text: blocks.join("\n"), usage })
        }
        ("result", _) => {
            let dollars = event["total_cost_usd"].as_f64().unwrap_or(0.0);
            let total = Usage { calls: 0, dollars, ..Prices::default().usage(&event["usage"]) };
            Some(AgentEvent::Finished { total, ending: ending(&event) })
        }
        _ => None,
    }
}

fn flaw(init: &Value) -> Option<String> {
    let servers: Vec<_> = list(&init["mcp_servers"]).map(|s| (text(&s["name"]), text(&s["status"]))).collect();
    if servers != [(server::NAME, "connected")] {
        return Some(format!("its MCP servers are {}", quoted(&init["mcp_servers"].to_string(), 300)));
    }
    let shown: BTreeSet<String> = list(&init["tools"]).map(|tool| text(tool).to_owned()).collect();
    let own: BTreeSet<String> = offered::for_agent().iter().map(|tool| prefix() + tool.name).collect();
    let differences: Vec<&str> = shown.symmetric_difference(&own).map(String::as_str).collect();
    (!differences.is_empty()).then(|| format!("its tools differ in {}", quoted(&differences.join(", "), 300)))
}

/// `subtype` says `success` also when the API refused everything, so `is_error` decides.
fn ending(result: &Value) -> RunEnd {
    let said = quoted(result["result"].as_str().unwrap_or(&result["errors"].to_string()), 300);
    let stopped = |reason: &str| RunEnd::Stopped(reason.into());
    match (text(&result["subtype"]), result["api_error_status"].as_u64()) {
        _ if result["is_error"] == false => RunEnd::Done,
        _ if result["stop_reason"] == "refusal" => stopped("the model declined to work on this dump"),
        ("error_max_turns", _) => stopped("the agent used up its turns (max_turns, or the budget for model calls)"),
        ("error_max_budget_usd", _) => stopped("the budget for model calls is spent"),
        (_, status) if result["terminal_reason"] == "api_error" => {
            let lowercase = said.to_lowercase();
            let is_about_account =
                ["logged in", "credit balance", "usage limit", "api key"].iter().any(|word| lowercase.contains(word));
            match status {
                Some(400 | 413 | 422) if !is_about_account => stopped(&format!("the API refuses the request: {said}")),
                Some(408 | 409 | 429 | 500..) => RunEnd::Unreachable {
                    reason: format!("Claude Code gets no answer from its model: {said}"),
                    needs_person: false,
                },
                _ => RunEnd::Unreachable {
                    reason: format!(
                        "Claude Code cannot use its model; check its sign-in or key, url and model: {said}"
                    ),
                    needs_person: status.is_some() || is_about_account,
                },
            }
        }
        _ => stopped(&format!("Claude Code failed: {said}")),
    }
}

fn prefix() -> String {
    format!("mcp__{}__", server::NAME)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
