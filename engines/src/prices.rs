//! What tokens cost.

use serde_json::{Value, json};

use crate::Usage;

/// Dollars for a million tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Prices {
    pub input: f64,
    pub output: f64,
}

/// Anthropic's list prices of December 2026, the highest first.
const LIST_PRICES: [(&str, Prices); 6] = [
    ("claude-fable-5-1", Prices { input: 10.0, output: 50.0 }),
    ("claude-opus-5", Prices { input: 5.0, output: 25.0 }),
    ("claude-opus-5-5", Prices { input: 4.0, output: 20.0 }),
    ("claude-opus-5-6", Prices { input: 4.0, output: 20.0 }),
    ("claude-sonnet-5-5", Prices { input: 2.0, output: 10.0 }),
    ("claude-sonnet-5-6", Prices { input: 2.0, output: 10.0 }),
];

const CACHE_WRITE_FACTOR: f64 = 1.25;
/// Some models charge less.
const CACHE_READ_FACTOR: f64 = 0.1;
const BYTES_PER_TOKEN: usize = 3;

impl Prices {
    /// What a model with no known price is taken to cost. For a budget, too much is the safer error.
    pub const HIGHEST: Self = LIST_PRICES[0].1;

    pub fn listed(model: &str) -> Option<Self> {
        LIST_PRICES.iter().find(|(name, _)| *name == model).map(|(_, prices)| *prices)
    }

    /// One call to a server that reports no usage.
    pub fn estimate(self, sent_bytes: usize, received_bytes: usize) -> Usage {
        let (input, output) = (sent_bytes / BYTES_PER_TOKEN, received_bytes / BYTES_PER_TOKEN);
        self.usage(&json!({ "input_tokens": input, "output_tokens": output }))
    }

    /// One call, from the `usage` of either API. Chat completions do not say what a cached token costs, so there it
    /// counts in full.
    pub fn usage(self, reported: &Value) -> Usage {
        let count = |name: &str| u64::from(reported[name].as_u64().and_then(|n| u32::try_from(n).ok()).unwrap_or(0));
        let (written, read) = (count("cache_creation_input_tokens"), count("cache_read_input_tokens"));
        let (plain, written, read, output_tokens) = match count("prompt_tokens") {
            0 => (count("input_tokens"), written, read, count("output_tokens")),
            prompt => (prompt, 0, 0, count("completion_tokens")),
        };
        let weighted = plain as f64 + written as f64 * CACHE_WRITE_FACTOR + read as f64 * CACHE_READ_FACTOR;
        let dollars = (weighted * self.input + output_tokens as f64 * self.output) / 1e6;
        Usage { calls: 1, input_tokens: plain + written + read, output_tokens, dollars }
    }
}
