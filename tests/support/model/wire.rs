//! Puts a scripted turn or an error into the shape of the API that was asked.

use std::hash::{DefaultHasher, Hash, Hasher};

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::Request;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Messages,
    Chat,
}

pub(super) struct Turn {
    pub text: String,
    pub call: Option<(String, Value)>,
    pub stop: Stop,
}

#[derive(Clone, Copy)]
pub(super) enum Stop {
    Natural,
    /// What Messages calls it, and what chat completions do.
    Because(&'static str, &'static str),
}

/// `serial` makes the ids unique. A token is counted for every four bytes.
pub(super) fn answer(dialect: Dialect, request: &Request, turn: &Turn, serial: usize) -> Response {
    let arguments = turn.call.as_ref().map(|(_, arguments)| arguments.to_string()).unwrap_or_default();
    let (input, output) = (request.text.len() / 4, (turn.text.len() + arguments.len()) / 4 + 1);
    let (stop_reason, finish_reason) = match turn.stop {
        Stop::Because(messages, chat) => (messages, chat),
        Stop::Natural if turn.call.is_some() => ("tool_use", "tool_calls"),
        Stop::Natural => ("end_turn", "stop"),
    };
    if dialect == Dialect::Chat {
        let function = |(name, _): &(String, Value)| json!({ "name": name, "arguments": arguments });
        let call = |call| json!({ "id": format!("call_{serial}"), "type": "function", "function": function(call) });
        let content = Some(&turn.text).filter(|text| !text.is_empty());
        let calls: Value = turn.call.iter().map(call).collect();
        let mut message = json!({ "role": "assistant", "content": content, "refusal": null, "tool_calls": calls });
        if thinks_aloud(&request.body) {
            message["reasoning_content"] = json!("Let me think.");
        }
        let choices = [json!({ "index": 0, "message": message, "finish_reason": finish_reason })];
        let usage = json!({ "prompt_tokens": input, "completion_tokens": output });
        return Json(json!({ "object": "chat.completion", "choices": choices, "usage": usage })).into_response();
    }

    let seal = signature(&request.body, request.body["messages"].as_array().unwrap());
    let mut content = vec![json!({ "type": "thinking", "thinking": "", "signature": seal })];
    content.extend((!turn.text.is_empty()).then(|| json!({ "type": "text", "text": turn.text })));
    if let Some((name, input)) = &turn.call {
        content.push(json!({ "type": "tool_use", "id": format!("toolu_{serial}"), "name": name, "input": input }));
    }
    let message = json!({
        "id": format!("msg_{serial}"), "type": "message", "role": "assistant", "model": request.body["model"],
        "content": content, "stop_reason": stop_reason, "stop_sequence": null,
        "usage": { "input_tokens": input, "output_tokens": output },
    });
    if request.body["stream"] == true { stream(message) } else { Json(message).into_response() }
}

/// Whether the model returns its thoughts in chat completions, and wants them back.
pub(super) fn thinks_aloud(request: &Value) -> bool {
    request["model"].as_str().is_some_and(|name| name.starts_with("deepseek"))
}

pub(super) fn error(status: u16, message: &str, headers: &[(&'static str, &str)]) -> Response {
    error_with(status, json!({ "message": message }), headers)
}

pub(super) fn error_with(status: u16, mut error: Value, headers: &[(&'static str, &str)]) -> Response {
    error["type"] = json!(match status {
        401 => "authentication_error",
        404 => "not_found_error",
        429 => "rate_limit_error",
        529 => "overloaded_error",
        _ => "invalid_request_error",
    });
    let body = Json(json!({ "type": "error", "error": error }));
    let mut response = (StatusCode::from_u16(status).unwrap(), body).into_response();
    for (name, value) in headers {
        response.headers_mut().insert(*name, value.parse().unwrap());
    }
    response
}

/// Binds a thinking block to the system prompt, the tools and the messages before it.
pub(super) fn signature(request: &Value, before: &[Value]) -> String {
    let mut hasher = DefaultHasher::new();
    [blocks(&request["system"]), blocks(&request["tools"])].hash(&mut hasher);
    before.iter().for_each(|message| (&message["role"], blocks(&message["content"])).hash(&mut hasher));
    format!("{:016x}", hasher.finish())
}

/// Content as a list of blocks. Cache markers may move between requests, so they are taken off.
pub(super) fn blocks(content: &Value) -> Vec<Value> {
    let mut blocks = match content {
        Value::String(text) => vec![json!({ "type": "text", "text": text })],
        other => other.as_array().cloned().unwrap_or_default(),
    };
    blocks.iter_mut().filter_map(Value::as_object_mut).for_each(|block| drop(block.remove("cache_control")));
    blocks
}

fn stream(mut message: Value) -> Response {
    let (content, stop_reason) = (blocks(&message["content"]), message["stop_reason"].take());
    let usage = json!({ "output_tokens": message["usage"]["output_tokens"] });
    (message["content"], message["usage"]["output_tokens"]) = (json!([]), json!(1));
    let mut events = vec![json!({ "type": "message_start", "message": message })];
    for (index, mut block) in content.into_iter().enumerate() {
        let kind = block["type"].clone();
        let mut take = |field: &str, empty: Value| std::mem::replace(&mut block[field], empty);
        let delta = match kind.as_str() {
            Some("thinking") => json!({ "type": "signature_delta", "signature": take("signature", json!("")) }),
            Some("text") => json!({ "type": "text_delta", "text": take("text", json!("")) }),
            _ => json!({ "type": "input_json_delta", "partial_json": take("input", json!({})).to_string() }),
        };
        events.push(json!({ "type": "content_block_start", "index": index, "content_block": block }));
        events.push(json!({ "type": "content_block_delta", "index": index, "delta": delta }));
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    events.push(json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage }));
    events.push(json!({ "type": "message_stop" }));
    let event = |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
    ([("content-type", "text/event-stream")], events.iter().map(event).collect::<String>()).into_response()
}
