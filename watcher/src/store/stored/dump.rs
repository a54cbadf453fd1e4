//! The stored form of a dump, and of a case's summary of it.

use std::collections::BTreeMap;

use abap::{Release, dump as live};

use super::conversion::{Stored, stored};

stored!(as they are: Release);

stored! {
    #[derive(Default)]
    #[serde(default)]
    struct Dump {
        runtime_error: Option<String>, exception: Option<String>, category: Option<String>, short_text: Option<String>,
        program: Option<String>, include: Option<String>, line: Option<u32>, procedure: Option<String>,
        main_program: Option<String>, development_object: Option<String>, user: Option<String>,
        error_analysis: Option<String>, syntax_error: Option<SyntaxError>, exceptions: Vec<ExceptionObject>,
        source: Vec<SourceLine>, system_fields: Vec<(String, String)>, stack_depth: Option<u32>, stack: Vec<Frame>,
        release: Option<Release>
    }
    #[derive(Default)]
    #[serde(default)]
    struct Frame {
        number: u32, kind: Option<String>, program: Option<String>, include: Option<String>, line: Option<u32>,
        class: Option<String>, procedure: Option<String>, variables: Vec<Variable>, hex: BTreeMap<String, String>,
        table_ids: BTreeMap<String, u64>
    }
    struct SyntaxError { include: String, line: u32, message: String }
    struct ExceptionObject { class: String, attributes: Vec<(String, String)> }
    struct SourceLine { number: u32, text: String, stop: bool }
    struct Variable { name: String, value: Value }
}

stored! {
    enum Value {
        Text(text: String), Number(number: String), Structure { components: Vec<String>, complete: bool },
        Table { lines: usize, rows: Vec<Vec<String>> }, Reference(target: String), NotAssigned
    }
}
