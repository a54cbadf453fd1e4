//! A call of a model as a span, for whoever listens to the target `trace`. It tells nothing of what was said.

use std::time::Duration;

use tracing::Span;
use tracing::field::Empty;

use crate::Usage;

pub(crate) struct CallSpan(Span);

impl CallSpan {
    /// `model` is the configured name. An agent's call is heard of only after it has `lasted` a while.
    pub fn begin(model: &str, lasted: Duration) -> Self {
        Self(tracing::info_span!(
            target: "trace",
            "chat",
            otel.name = format!("chat {model}"),
            otel.began_ms_ago = lasted.as_millis() as u64,
            gen_ai.operation.name = "chat",
            gen_ai.request.model = model,
            gen_ai.usage.input_tokens = Empty,
            gen_ai.usage.output_tokens = Empty,
            "error.type" = Empty,
        ))
    }

    /// With no usage, the call has failed.
    pub fn end(self, usage: Option<Usage>) {
        self.0.record("gen_ai.usage.input_tokens", usage.map(|usage| usage.input_tokens));
        self.0.record("gen_ai.usage.output_tokens", usage.map(|usage| usage.output_tokens));
        self.0.record("error.type", usage.is_none().then_some("no_answer"));
    }
}
