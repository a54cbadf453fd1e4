//! Says in plain words what a dump shows, from the dump alone.

use abap::dump::{Dump, Value};
use abap::syntax::Tree;

/// What each family of runtime errors means. A name matches if it contains the pattern; the first match wins.
const MEANINGS: &[(&str, &str)] = &[
    ("GETWA_NOT_ASSIGNED", "A field symbol was used while it pointed at nothing."),
    ("OBJREF_NOT_ASSIGNED", "An object reference was used while it was initial."),
    ("DATREF_NOT_ASSIGNED", "A data reference was used while it was initial."),
    ("ZERODIVIDE", "A number was divided by zero."),
    ("ITAB_LINE_NOT_FOUND", "A table expression asked for a line that the internal table does not hold."),
    ("ITAB_DUPLICATE_KEY", "A line was added to an internal table that already holds its unique key."),
    ("ITAB_ILLEGAL_SORT_ORDER", "A line was added to a sorted table at a place that breaks its order."),
    ("TABLE_INVALID_INDEX", "An internal table was accessed with an index below 1."),
    ("CONVT_NO_NUMBER", "A text that is no number was used as one."),
    ("OVERFLOW", "A number did not fit into its field."),
    ("STRING_OFFSET", "An offset reached outside a string."),
    ("STRING_LENGTH", "A length reached outside a string."),
    ("MOVE_CAST_ERROR", "A reference was cast to a type that its object does not have."),
    ("UNCAUGHT_EXCEPTION", "An exception was raised, and no caller handled it."),
    ("RAISE_EXCEPTION", "A classic exception was raised, and the call did not list it under EXCEPTIONS."),
    ("RAISE_SHORTDUMP", "The program ended itself on purpose with RAISE SHORTDUMP."),
    ("ASSERTION_FAILED", "The program ended itself on purpose, because an ASSERT did not hold."),
    ("MESSAGE_TYPE_X", "The program ended itself on purpose with a message of type X."),
    ("TIME_OUT", "The program ran longer than the system allows."),
];

const MOST_VALUES: usize = 6;
const LONGEST_VALUE: usize = 60;

pub fn explain(dump: &Dump) -> String {
    let error = dump.runtime_error.as_deref().unwrap_or("A runtime error");
    let exception = dump.exception.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
    let mut sentences = vec![format!("{error}{exception} in {}.", dump.place())];
    let meaning = MEANINGS.iter().find(|(pattern, _)| error.contains(pattern)).map(|(_, meaning)| *meaning);
    sentences.extend(meaning.or(dump.short_text.as_deref()).map(|text| format!("{}.", text.trim_end_matches('.'))));

    let from_stop: Vec<&str> =
        dump.source.iter().skip_while(|line| !line.stop).map(|line| line.text.as_str()).collect();
    let source = from_stop.join("\n");
    if let Some(statement) = Tree::parse(&source).statements().first() {
        sentences.push(format!("The statement is: {}.", statement.written(&source)));
        let used = |name: &str| {
            let root = name.trim_start_matches("ME->").split(['-', '[']).next();
            // The extract can start inside a statement, and then has no expressions.
            statement.tokens().iter().any(|token| token.root() == root)
        };
        let variables = dump.variables().iter().filter(|variable| used(&variable.name)).take(MOST_VALUES);
        let values: Vec<String> = variables.map(|variable| describe(&variable.name, &variable.value)).collect();
        if !values.is_empty() {
            sentences.push(format!("At that moment {}.", values.join(", ")));
        }
    }
    sentences.join(" ")
}

/// A clause such as `IV_QUANTITY was 5`.
pub(crate) fn describe(name: &str, value: &Value) -> String {
    let short = |text: String| match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    };
    match value {
        Value::NotAssigned => format!("{name} was not assigned"),
        Value::Table { lines: 0, .. } => format!("{name} was empty"),
        Value::Table { lines: 1, .. } => format!("{name} had 1 line"),
        Value::Table { lines, .. } => format!("{name} had {lines} lines"),
        Value::Text(text) => format!("{name} was '{}'", short(text.clone())),
        other => format!("{name} was {}", short(other.to_string())),
    }
}
