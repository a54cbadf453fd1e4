//! What talking to a model costs, and how much of it is allowed.

use std::iter::Sum;

use serde::{Deserialize, Serialize};

/// What is left of the budgets for the case and for the day, whichever is less.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Allowance {
    pub calls: u32,
    pub dollars: f64,
}

/// One entry of a case's transcript.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    /// What went to the model and was not sent before.
    pub sent: String,
    pub received: String,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub calls: u32,
    /// With those read from and written to a cache.
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// At the configured or the list prices. A model with neither counts at the highest list price.
    pub dollars: f64,
}

impl Allowance {
    pub fn is_spent(self) -> bool {
        self.calls == 0 || self.dollars <= 0.0
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), |sum, usage| Self {
            calls: sum.calls + usage.calls,
            input_tokens: sum.input_tokens + usage.input_tokens,
            output_tokens: sum.output_tokens + usage.output_tokens,
            dollars: sum.dollars + usage.dollars,
        })
    }
}
