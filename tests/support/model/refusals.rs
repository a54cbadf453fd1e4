//! What the real APIs refuse, as their documentation describes it.

use serde_json::Value;

use super::wire::{Dialect, blocks, signature, thinks_aloud};
use super::{KEY, Request};

/// Sampling parameters are not among them: current models refuse those.
const MESSAGES_FIELDS: &str =
    "model max_tokens messages system tools tool_choice stream thinking output_config cache_control metadata";
const CHAT_FIELDS: &str =
    "model messages tools tool_choice response_format max_tokens max_completion_tokens reasoning_effort";
const UNSUPPORTED_KEYWORDS: [&str; 7] = ["nullable", "minimum", "maximum", "minLength", "maxLength", "$ref", "oneOf"];

pub(super) fn check(dialect: Dialect, request: &Request) -> Result<(), (u16, String)> {
    let header = |name: &str| request.headers.get(name).and_then(|value| value.to_str().ok());
    if !matches!(request.path.as_str(), "/v1/messages" | "/v1/chat/completions") {
        return Err((404, format!("no such path: {}", request.path)));
    }
    let has_bearer = header("authorization") == Some(&format!("Bearer {KEY}"));
    if !(has_bearer || dialect == Dialect::Messages && header("x-api-key") == Some(KEY)) {
        return Err((401, "invalid API key".into()));
    }
    let checked = need(header("content-type").is_some_and(|t| t.starts_with("application/json")), "JSON is needed")
        .and(need(request.body["model"].as_str().is_some_and(|name| !name.is_empty()), "model is required"))
        .and(need(!list(&request.body["messages"]).is_empty(), "messages are required"))
        .and_then(|()| match dialect {
            Dialect::Chat => chat(&request.body),
            Dialect::Messages => need(header("anthropic-version").is_some(), "anthropic-version is required")
                .and(messages(&request.body, header("anthropic-beta").is_some())),
        });
    checked.map_err(|why| (400, why))
}

/// A beta header opens further fields.
fn messages(body: &Value, is_beta: bool) -> Result<(), String> {
    need(["temperature", "top_p", "top_k"].iter().all(|name| body.get(name).is_none()), "sampling is not supported")?;
    if !is_beta {
        known_fields(body, MESSAGES_FIELDS)?;
    }
    need(body["max_tokens"].as_u64() > Some(0), "max_tokens is required")?;
    need(!matches!(body["tool_choice"]["type"].as_str(), Some("any" | "tool")), "a tool cannot be forced")?;
    need(body.get("thinking").is_none_or(|thinking| thinking["type"] == "adaptive"), "thinking is always adaptive")?;
    for tool in list(&body["tools"]) {
        need(is_tool_name(&tool["name"]) && tool["input_schema"]["type"] == "object", "a tool is malformed")?;
    }
    enforceable(&body["output_config"]["format"]["schema"])?;

    let all = list(&body["messages"]);
    need(all[all.len() - 1]["role"] != "assistant", "the last message cannot be the assistant's")?;
    let mut open_calls: Vec<Value> = Vec::new();
    for (at, message) in all.iter().enumerate().filter(|(_, message)| !(is_beta && message["role"] == "system")) {
        let content = blocks(&message["content"]);
        let is_blank =
            |block: &Value| block["type"] == "text" && block["text"].as_str().is_none_or(|t| t.trim().is_empty());
        need(!content.is_empty() && !content.iter().any(is_blank), "content must not be empty")?;
        let results = content.iter().take_while(|block| block["type"] == "tool_result");
        same_ids(results.map(|result| result["tool_use_id"].clone()).collect(), &open_calls)?;
        let result_count = content.iter().filter(|block| block["type"] == "tool_result").count();
        need(result_count == open_calls.len(), "a tool_result has no tool_use")?;
        open_calls =
            content.iter().filter(|block| block["type"] == "tool_use").map(|call| call["id"].clone()).collect();
        if message["role"] != "user" {
            need(message["role"] == "assistant" && at > 0, "the role is not allowed here")?;
            need(
                content[0]["signature"] == signature(body, &all[..at]),
                "the history before a thinking block was edited",
            )?;
        }
    }
    Ok(())
}

fn chat(body: &Value) -> Result<(), String> {
    known_fields(body, CHAT_FIELDS)?;
    for tool in list(&body["tools"]) {
        let has_schema = tool["function"]["parameters"]["type"] == "object";
        need(
            tool["type"] == "function" && is_tool_name(&tool["function"]["name"]) && has_schema,
            "a tool is malformed",
        )?;
    }
    let model = body["model"].as_str().unwrap_or_default();
    let reasons = match body["reasoning_effort"].as_str() {
        Some(effort) => effort != "none",
        None => model.starts_with("gpt-5.6"),
    };
    need(
        !(model.starts_with("gpt-5.") && reasons && body.get("tools").is_some()),
        "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions",
    )?;
    if let Some(format) = body.get("response_format") {
        need(
            format["type"] == "json_schema" && is_tool_name(&format["json_schema"]["name"]),
            "the format needs a name",
        )?;
    }
    let mut open_calls: Vec<Value> = Vec::new();
    for run in list(&body["messages"]).chunk_by(|a, b| a["role"] == b["role"]) {
        let results = run.iter().filter(|message| message["role"] == "tool");
        same_ids(results.map(|result| result["tool_call_id"].clone()).collect(), &open_calls)?;
        need(run.len() == 1 || run[0]["role"] == "tool", "roles must alternate")?;
        let calls = list(&run[0]["tool_calls"]);
        need(run[0].get("tool_calls").is_none() || !calls.is_empty(), "tool_calls must not be empty")?;
        need(run.iter().all(|message| message["content"].is_string()) || !calls.is_empty(), "content is required")?;
        need(calls.iter().all(|call| call["function"]["arguments"].is_string()), "arguments must be a string")?;
        let has_thoughts = run[0]["reasoning_content"].is_string();
        need(!thinks_aloud(body) || calls.is_empty() || has_thoughts, "reasoning_content must be passed back")?;
        need(thinks_aloud(body) || run[0].get("reasoning_content").is_none(), "unknown field reasoning_content")?;
        open_calls = calls.iter().map(|call| call["id"].clone()).collect();
    }
    same_ids(Vec::new(), &open_calls)
}

fn enforceable(schema: &Value) -> Result<(), String> {
    need(
        UNSUPPORTED_KEYWORDS.iter().all(|keyword| schema.get(keyword).is_none()),
        "a schema keyword is not supported",
    )?;
    need(schema["type"] != "object" || schema["additionalProperties"] == false, "additionalProperties must be false")?;
    let properties = schema["properties"].as_object().into_iter().flat_map(|properties| properties.values());
    properties.chain(schema.get("items")).try_for_each(enforceable)
}

fn same_ids(results: Vec<Value>, calls: &[Value]) -> Result<(), String> {
    let is_same = results.len() == calls.len() && calls.iter().all(|call| results.contains(call));
    need(is_same, "each tool call needs one result, right after it")
}

fn known_fields(body: &Value, known: &str) -> Result<(), String> {
    let mut names = body.as_object().into_iter().flat_map(|fields| fields.keys());
    names.try_for_each(|name| need(known.split(' ').any(|known| known == name), &format!("unknown field {name}")))
}

fn is_tool_name(name: &Value) -> bool {
    let name = name.as_str().unwrap_or_default();
    (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

fn need(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
