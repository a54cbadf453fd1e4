//! The stored form of what is only ever added to: the audit record, and the exchanges with a model.

use abap::SourceHash;

use super::conversion::{Stored, stored};

mod live {
    pub use cases::AuditEntry;
    pub use engines::{Exchange, Usage};
}

stored! {
    struct AuditEntry {
        action: String, by: String, case: Option<String>, system: Option<String>, object: Option<String>,
        file: Option<String>, transport: Option<String>, binding: Option<SourceHash>, before: Option<SourceHash>,
        after: Option<SourceHash>, detail: Option<String>
    }
    struct Exchange { sent: String, received: String, usage: Usage }
    struct Usage { calls: u32, input_tokens: u64, output_tokens: u64, dollars: f64 }
}
