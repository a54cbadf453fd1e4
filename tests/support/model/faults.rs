//! The ways in which a model's server lets a client down.

use axum::response::{Html, IntoResponse, Response};
use serde_json::json;

use super::Request;
use super::wire::{self, Dialect, Stop, Turn};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// 429 with this `retry-after` in seconds.
    RateLimit(u32),
    /// 529, to be tried again at once.
    Overloaded,
    SpendCap,
    LowCredit,
    /// 401 that repeats the key, as some servers do.
    BadKey,
    UnknownModel,
    /// 400 for a prompt that exceeds the context.
    TooLong,
    /// 200 with a proxy's web page.
    WebPage,
    /// 307 to another path of this server.
    Redirect,
    /// No answer at all.
    Silence,
    Refusal,
    /// The scripted answer, ended by the token limit.
    Cut,
    /// A tool call whose arguments are of no use.
    Garbled,
    ContextFull,
}

impl Fault {
    /// `turn` is what would have been said. `None` is silence.
    pub(super) fn respond(self, dialect: Dialect, request: &Request, turn: Turn, serial: usize) -> Option<Response> {
        let answer = |turn: Turn| wire::answer(dialect, request, &turn, serial);
        let ended = |stop| Turn { text: String::new(), call: None, stop };
        Some(match self {
            Self::RateLimit(seconds) => wire::error(429, "Too many requests", &[("retry-after", &seconds.to_string())]),
            Self::Overloaded => wire::error(529, "Overloaded", &[("retry-after-ms", "1")]),
            Self::SpendCap if dialect == Dialect::Chat => {
                wire::error_with(429, json!({ "message": "No quota is left", "code": "insufficient_quota" }), &[])
            }
            Self::SpendCap => {
                let details = json!({ "error_code": "enforced_spend_limit_reached" });
                wire::error_with(429, json!({ "message": "No more this month", "details": details }), &[])
            }
            Self::LowCredit => wire::error(400, "Your credit balance is too low", &[]),
            Self::BadKey => wire::error(401, &format!("Incorrect API key: {}", super::KEY), &[]),
            Self::UnknownModel => wire::error(404, &format!("model: {}", request.body["model"]), &[]),
            Self::TooLong => wire::error(400, "prompt is too long", &[]),
            Self::WebPage => Html("<h1>Please sign in</h1>").into_response(),
            Self::Redirect => wire::error(307, "Moved", &[("location", &format!("/moved{}", request.path))]),
            Self::Silence => return None,
            Self::Refusal => answer(ended(Stop::Because("refusal", "content_filter"))),
            Self::Cut => answer(Turn { stop: Stop::Because("max_tokens", "length"), ..turn }),
            Self::Garbled => {
                let call = turn.call.map(|(name, _)| (name, json!("garbled")));
                answer(Turn {
                    text: String::new(),
                    call,
                    stop: Stop::Because("schema_enforcement_failed", "tool_calls"),
                })
            }
            Self::ContextFull => answer(ended(Stop::Because("model_context_window_exceeded", "length"))),
        })
    }
}
