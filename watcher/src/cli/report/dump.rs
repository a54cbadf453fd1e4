//! A dump as `watcher dump` prints it.

use std::collections::BTreeMap;

use abap::dump::{Dump, ExceptionObject, Frame, SourceLine, Variable};
use serde::Serialize;

use super::text::section;
use crate::cli::terminal;

#[derive(Serialize)]
pub struct DumpReport<'a> {
    runtime_error: Option<&'a str>,
    exception: Option<&'a str>,
    short_text: Option<&'a str>,
    program: Option<&'a str>,
    include: Option<&'a str>,
    line: Option<u32>,
    procedure: Option<&'a str>,
    user: Option<&'a str>,
    main_program: Option<&'a str>,
    development_object: Option<&'a str>,
    category: Option<&'a str>,
    error_analysis: Option<&'a str>,
    exceptions: &'a [ExceptionObject],
    source: &'a [SourceLine],
    system_fields: BTreeMap<&'a str, &'a str>,
    stack_depth: Option<u32>,
    stack: Vec<FrameReport<'a>>,
    /// Those of the frame that stopped.
    variables: BTreeMap<&'a str, String>,
    /// What a whole dump has and this one lacks.
    missing: Vec<&'static str>,
    #[serde(skip)]
    dump: &'a Dump,
}

#[derive(Serialize)]
struct FrameReport<'a> {
    number: u32,
    kind: Option<&'a str>,
    program: Option<&'a str>,
    include: Option<&'a str>,
    line: Option<u32>,
    procedure: Option<&'a str>,
    variables: BTreeMap<&'a str, String>,
}

impl<'a> DumpReport<'a> {
    pub fn of(dump: &'a Dump) -> Self {
        Self {
            runtime_error: dump.runtime_error.as_deref(),
            exception: dump.exception.as_deref(),
            short_text: dump.short_text.as_deref(),
            program: dump.program.as_deref(),
            include: dump.include.as_deref(),
            line: dump.line,
            procedure: dump.procedure.as_deref(),
            user: dump.user.as_deref(),
            main_program: dump.main_program.as_deref(),
            development_object: dump.development_object.as_deref(),
            category: dump.category.as_deref(),
            error_analysis: dump.error_analysis.as_deref(),
            exceptions: &dump.exceptions,
            source: &dump.source,
            system_fields: dump.system_fields.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect(),
            stack_depth: dump.stack_depth,
            stack: dump.stack.iter().map(FrameReport::of).collect(),
            variables: by_name(dump.variables()),
            missing: dump.missing(),
            dump,
        }
    }

    pub fn print(&self, as_json: bool) {
        if as_json { terminal::print_json(self) } else { terminal::print(&self.text()) }
    }

    fn text(&self) -> String {
        let place = self.dump.place();
        let facts = [
            ("Runtime error", self.runtime_error),
            ("Exception", self.exception),
            ("Short text", self.short_text),
            ("Place", Some(place.as_str())),
            ("Include", self.include),
            ("User", self.user),
        ];
        let facts: Vec<String> =
            facts.iter().filter_map(|(name, value)| value.map(|value| format!("{name:14} {value}"))).collect();
        let source = self
            .dump
            .source
            .iter()
            .map(|line| format!("{}{:>5} {}", if line.stop { '>' } else { ' ' }, line.number, line.text));
        let variables =
            self.variables.iter().map(|(name, value)| format!("{name} = {}", cases::text::shorten(value, 200)));
        let sections: [(&str, Vec<String>); 3] = [
            ("Source", source.collect()),
            ("Stack", self.stack.iter().map(FrameReport::text).collect()),
            ("Variables", variables.collect()),
        ];
        let mut parts = vec![facts.join("\n")];
        parts.extend(
            sections
                .iter()
                .filter(|(_, lines)| !lines.is_empty())
                .map(|(name, lines)| section(name, &lines.join("\n"))),
        );
        parts.extend((!self.missing.is_empty()).then(|| format!("The dump lacks {}.", self.missing.join(", "))));
        parts.join("\n\n")
    }
}

impl<'a> FrameReport<'a> {
    fn of(frame: &'a Frame) -> Self {
        Self {
            number: frame.number,
            kind: frame.kind.as_deref(),
            program: frame.program.as_deref(),
            include: frame.include.as_deref(),
            line: frame.line,
            procedure: frame.procedure.as_deref(),
            variables: by_name(&frame.variables),
        }
    }

    fn text(&self) -> String {
        let (include, line) =
            (self.include.or(self.program).unwrap_or_default(), self.line.map(|line| line.to_string()));
        format!(
            "{:>3}  {include:35} {:>5}  {}",
            self.number,
            line.unwrap_or_default(),
            self.procedure.unwrap_or_default()
        )
    }
}

/// A name's second entry is for a part of the field, so the first one wins.
fn by_name(variables: &[Variable]) -> BTreeMap<&str, String> {
    variables.iter().rev().map(|variable| (variable.name.as_str(), variable.value.to_string())).collect()
}
