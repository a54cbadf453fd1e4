//! The tools that a model or an agent is offered. Both engines show the same ones for reading and for concluding.
//!
//! The schemas keep to the keywords that every provider takes. Arguments are checked here, whatever the provider does.

use serde_json::{Value, json};

pub(crate) const READ_CASE: &str = "read_case";
pub(crate) const READ_SOURCE: &str = "read_source";
pub(crate) const READ_VARIABLES: &str = "read_variables";
pub(crate) const SEARCH: &str = "search";
pub(crate) const WHERE_USED: &str = "where_used";
pub(crate) const LAST_CHANGE: &str = "last_change";
pub(crate) const TRY_REPAIR: &str = "try_repair";
pub(crate) const CONCLUDE: &str = "conclude";

pub(crate) struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
}

/// The built-in engine sends the case unasked, and tries a fix when it is handed in.
pub(crate) fn for_model() -> Vec<Tool> {
    let conclude = tool(CONCLUDE, "Hands in your answer. A code_fix needs target, edits, test and behaviour_change.");
    reading().into_iter().chain([conclude(conclusion_schema())]).collect()
}

pub(crate) fn for_agent() -> Vec<Tool> {
    let case = tool(READ_CASE, "The dump, the code that it points at, its tests and its last change. Call this first.");
    let try_repair = tool(TRY_REPAIR, "Tries a fix and its test on a copy. Nothing in the system changes.");
    let conclude = tool(
        CONCLUDE,
        "Hands in your answer. A code_fix needs behaviour_change, and is the draft that held unless you give edits.",
    );
    let last = [try_repair(object(draft_properties(), &["target", "edits"])), conclude(conclusion_schema())];
    [case(object(json!({}), &[]))].into_iter().chain(reading()).chain(last).collect()
}

/// For a model without tools. A server that enforces a schema also fixes the order of its fields, so an optional one
/// that was skipped could not be given later. Here the fields of a fix are required, and empty for other verdicts.
pub(crate) fn answer_schema() -> Value {
    let mut schema = conclusion_schema();
    schema["required"] = json!(["cause", "verdict", "target", "edits", "test", "behaviour_change"]);
    schema
}

fn conclusion_schema() -> Value {
    let key_field = json!({
        "column": { "type": "string" },
        "variable": text("The variable that held the value where it stopped"),
        "value": { "type": "string" },
    });
    let key = json!({ "type": "array", "items": object(key_field, &["column"]) });
    let mut properties = draft_properties();
    properties["cause"] = text("Why it dumped, in at most four plain sentences, with the values that show it");
    properties["verdict"] =
        json!({ "type": "string", "enum": ["code_fix", "data_fix", "already_changed", "out_of_scope", "unsure"] });
    properties["behaviour_change"] = text("For code_fix: what callers get now that they did not get before");
    properties["missing_row"] = object(json!({ "table": { "type": "string" }, "key": key }), &["table", "key"]);
    object(properties, &["cause", "verdict"])
}

fn reading() -> [Tool; 5] {
    let name = || text("Name of an object with source");
    let source = json!({
        "object": name(),
        "method": text("Only this method, with its declarations"),
        "include": include(),
        "from_line": { "type": "integer" },
    });
    let variables = json!({
        "frame": { "type": "integer", "description": "Its number in the call stack. Default: where it stopped" },
        "name": text("Only variables with this in their name, at full length"),
    });
    let one_object = || object(json!({ "object": name() }), &["object"]);
    [
        tool(READ_SOURCE, "Reads active source.")(object(source, &["object"])),
        tool(READ_VARIABLES, "Reads more of the dump's variables.")(object(variables, &[])),
        tool(SEARCH, "Finds objects by name.")(object(json!({ "pattern": text("* is any text") }), &["pattern"])),
        tool(WHERE_USED, "Lists the objects that use an object.")(one_object()),
        tool(LAST_CHANGE, "Shows an object's last change as a diff.")(one_object()),
    ]
}

fn draft_properties() -> Value {
    let edit = json!({
        "include": include(),
        "old": text("Text that stands exactly once in the include, quoted exactly"),
        "new": text("What replaces it"),
    });
    json!({
        "target": text("Name of the object to change"),
        "edits": { "type": "array", "items": object(edit, &["old", "new"]) },
        "test": text("ABAP source of the new test class"),
    })
}

fn tool(name: &'static str, description: &'static str) -> impl FnOnce(Value) -> Tool {
    move |schema| Tool { name, description, schema }
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn text(description: &str) -> Value {
    json!({ "type": "string", "description": description })
}

fn include() -> Value {
    let includes = ["main", "definitions", "implementations", "macros", "testclasses"];
    json!({ "type": "string", "enum": includes, "description": "Default: main" })
}
