//! The requests and answers of Anthropic's Messages and of chat completions.
//!
//! A model's turns are kept as they came and go back unchanged: thinking blocks are bound to everything before them,
//! and Anthropic refuses a history that was edited.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::tools::offered;
use crate::{Api, ModelSettings};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Turn {
    Text(String),
    ToolResult { id: String, text: String, is_error: bool },
    Model(Value),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct ModelReply {
    pub stop: StopReason,
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// What goes back as the model's turn.
    pub raw: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StopReason {
    Complete,
    Cut,
    /// Empty, or with a tool call that cannot be read.
    Broken,
    Refusal,
    ContextFull,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct ToolCall {
    pub id: String,
    pub tool: String,
    pub arguments: Value,
}

/// `limit_name` is what the server calls the limit on an answer's length.
pub(super) fn request(settings: &ModelSettings, limit_name: &str, system: &str, turns: &[Turn]) -> Value {
    let mut request = match settings.api {
        Api::Anthropic => messages_request(settings, system, turns),
        Api::OpenAi => chat_request(settings, system, turns),
    };
    request["model"] = json!(settings.name);
    request[limit_name] = json!(settings.max_tokens);
    request
}

/// `None` if the body is not an answer of this API.
pub(super) fn reply(api: Api, body: &Value) -> Option<ModelReply> {
    let mut reply = match api {
        Api::Anthropic => messages_reply(body)?,
        Api::OpenAi => chat_reply(body)?,
    };
    let is_empty = reply.calls.is_empty() && reply.text.trim().is_empty();
    if reply.stop == StopReason::Complete && (is_empty || reply.calls.iter().any(|call| !call.arguments.is_object())) {
        reply.stop = StopReason::Broken;
    }
    Some(reply)
}

/// There is no `tool_choice` and no sampling parameter, since current models refuse them.
fn messages_request(settings: &ModelSettings, system: &str, turns: &[Turn]) -> Value {
    let is_model = |turn: &Turn| matches!(turn, Turn::Model(_));
    let block = |turn: &Turn| match turn {
        Turn::Text(text) => json!({ "type": "text", "text": text }),
        Turn::ToolResult { id, text, is_error } => {
            json!({ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error })
        }
        Turn::Model(content) => content.clone(),
    };
    let messages = turns.chunk_by(|a, b| !is_model(a) && !is_model(b)).map(|run| match run {
        [Turn::Model(content)] => json!({ "role": "assistant", "content": content }),
        own => json!({ "role": "user", "content": own.iter().map(block).collect::<Value>() }),
    });
    let mut request = json!({ "system": system, "messages": messages.collect::<Value>() });
    // Writing the cache costs extra, and most cases end after one call.
    if turns.iter().any(is_model) {
        request["cache_control"] = json!({ "type": "ephemeral" });
    }
    if settings.tools {
        let tool = |t: offered::Tool| json!({ "name": t.name, "description": t.description, "input_schema": t.schema });
        request["tools"] = offered::for_model().into_iter().map(tool).collect();
    } else {
        request["output_config"]["format"] = json!({ "type": "json_schema", "schema": offered::answer_schema() });
    }
    if let Some(effort) = &settings.effort {
        request["output_config"]["effort"] = json!(effort);
    }
    request
}

fn messages_reply(body: &Value) -> Option<ModelReply> {
    let blocks = body["content"].as_array()?;
    let of_type = |kind: &'static str| blocks.iter().filter(move |block| block["type"] == kind);
    let call = |block: &Value| ToolCall {
        id: string(&block["id"]),
        tool: string(&block["name"]),
        arguments: block["input"].clone(),
    };
    let stop = match body["stop_reason"].as_str() {
        Some("max_tokens") => StopReason::Cut,
        Some("refusal") => StopReason::Refusal,
        Some("model_context_window_exceeded") => StopReason::ContextFull,
        Some("schema_enforcement_failed") => StopReason::Broken,
        _ => StopReason::Complete,
    };
    let text = of_type("text").map(|block| string(&block["text"])).collect();
    Some(ModelReply { stop, text, calls: of_type("tool_use").map(call).collect(), raw: body["content"].clone() })
}

fn chat_request(settings: &ModelSettings, system: &str, turns: &[Turn]) -> Value {
    let mut messages = vec![json!({ "role": "system", "content": system })];
    for turn in turns {
        match (turn, messages.last_mut()) {
            // Many chat templates refuse two user messages in a row.
            (Turn::Text(text), Some(last)) if last["role"] == "user" => {
                last["content"] = json!(format!("{}\n\n{text}", string(&last["content"])));
            }
            (Turn::Text(text), _) => messages.push(json!({ "role": "user", "content": text })),
            (Turn::ToolResult { id, text, .. }, _) => {
                messages.push(json!({ "role": "tool", "tool_call_id": id, "content": text }));
            }
            (Turn::Model(message), _) => messages.push(message.clone()),
        }
    }
    let mut request = json!({ "messages": messages });
    if settings.tools {
        let tool = |tool: offered::Tool| {
            let function = json!({ "name": tool.name, "description": tool.description, "parameters": tool.schema });
            json!({ "type": "function", "function": function })
        };
        request["tools"] = offered::for_model().into_iter().map(tool).collect();
    } else {
        let schema = json!({ "name": "conclusion", "schema": offered::answer_schema() });
        request["response_format"] = json!({ "type": "json_schema", "json_schema": schema });
    }
    if let Some(effort) = &settings.effort {
        request["reasoning_effort"] = json!(effort);
    }
    request
}

fn chat_reply(body: &Value) -> Option<ModelReply> {
    let choice = &body["choices"][0];
    let message = choice.get("message").filter(|message| message.is_object())?;
    let call = |call: &Value| {
        let arguments = match &call["function"]["arguments"] {
            Value::String(text) => serde_json::from_str(text).unwrap_or_default(),
            parsed => parsed.clone(),
        };
        ToolCall { id: string(&call["id"]), tool: string(&call["function"]["name"]), arguments }
    };
    let calls: Vec<ToolCall> = message["tool_calls"].as_array().into_iter().flatten().map(call).collect();
    let refusal = string(&message["refusal"]);
    let stop = match choice["finish_reason"].as_str() {
        Some("length") => StopReason::Cut,
        Some("content_filter") => StopReason::Refusal,
        _ if !refusal.is_empty() => StopReason::Refusal,
        _ => StopReason::Complete,
    };
    // Servers add fields to an answer that they refuse in a request, an empty list of calls among them.
    let mut raw = json!({ "role": "assistant", "content": message["content"] });
    if !calls.is_empty() {
        raw["tool_calls"] = message["tool_calls"].clone();
        // DeepSeek's thinking models refuse a tool's result without the thoughts that led to the call.
        if let Some(thoughts) = message.get("reasoning_content").filter(|thoughts| thoughts.is_string()) {
            raw["reasoning_content"] = thoughts.clone();
        }
    }
    Some(ModelReply { stop, text: string(&message["content"]) + &refusal, calls, raw })
}

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
