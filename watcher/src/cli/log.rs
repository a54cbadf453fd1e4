//! The log: one line on standard error for each thing that happens.

use std::fmt;

use cases::text::plain;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

use crate::cli::terminal;
use crate::service::telemetry;

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub fn start(format: Format) {
    // Libraries log requests, and those hold tokens.
    let own = Targets::new().with_targets(["watcher", "engines", "lab"].map(|target| (target, Level::INFO)));
    let lines = tracing_subscriber::fmt::layer().event_format(format).with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines.with_filter(own)).with(telemetry::layer()).init();
}

/// The error that ends the program.
pub fn last_words(format: Format, text: &str) {
    match format {
        Format::Text => terminal::say(&format!("watcher: {text}")),
        Format::Json => tracing::error!("{text}"),
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static> FormatEvent<S, N> for Format {
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut writer: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        let mut message = String::new();
        context.format_fields(Writer::new(&mut message), event)?;
        // A line break in a dump's text must not pass for another entry.
        let message = plain(&message).replace('\n', " ");
        let is_warning = *event.metadata().level() < Level::INFO;
        match self {
            Self::Text => {
                let level = if is_warning { "warning: " } else { "" };
                writeln!(writer, "{} {level}{message}", jiff::ZonedDateTime::now().strftime("%F %T"))
            }
            Self::Json => {
                let level = match *event.metadata().level() {
                    Level::ERROR => "error",
                    Level::WARN => "warning",
                    _ => "info",
                };
                writeln!(
                    writer,
                    "{}",
                    serde_json::json!({ "time": jiff::Timestamp::now(), "level": level, "message": message })
                )
            }
        }
    }
}
