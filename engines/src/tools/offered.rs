//! The tools that a model or an agent is offered. Their schemas are derived from the types that read their arguments.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::arguments::{Fix, HandedIn, NoArguments, OneObject, ReadSource, ReadVariables, Search, TryTest};

pub(crate) const READ_CASE: &str = "read_case";
pub(crate) const READ_SOURCE: &str = "read_source";
pub(crate) const READ_VARIABLES: &str = "read_variables";
pub(crate) const SEARCH: &str = "search";
pub(crate) const WHERE_USED: &str = "where_used";
pub(crate) const LAST_CHANGE: &str = "last_change";
pub(crate) const TRY_TEST: &str = "try_test";
pub(crate) const TRY_REPAIR: &str = "try_repair";
pub(crate) const CONCLUDE: &str = "conclude";

pub(crate) struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
}

/// The built-in engine sends the case unasked, and tries a fix when it is handed in.
pub(crate) fn for_model() -> Vec<Tool> {
    let conclude = tool::<HandedIn>(CONCLUDE, "Hands in your answer. A code_fix is then tried on a copy.");
    shared().into_iter().chain([conclude]).collect()
}

pub(crate) fn for_agent() -> Vec<Tool> {
    let case = "The dump, the code that it points at, its tests and its last change. Call this first.";
    let try_repair = "Tries a fix and its tests on a copy. Nothing in the system changes.";
    let conclude = "Hands in your answer. A code_fix is the draft that held, unless you give edits.";
    let last = [tool::<Fix>(TRY_REPAIR, try_repair), tool::<HandedIn>(CONCLUDE, conclude)];
    [tool::<NoArguments>(READ_CASE, case)].into_iter().chain(shared()).chain(last).collect()
}

/// For a model without tools. A server that enforces a schema also fixes the order of its fields, so an optional one
/// that was skipped could not be given later. Here all but the missing row are required, and empty where not needed.
pub(crate) fn answer_schema() -> Value {
    let mut schema = schema::<HandedIn>();
    let names = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
    schema["required"] = json!(names.filter(|name| *name != "missing_row").collect::<Vec<_>>());
    schema
}

fn shared() -> [Tool; 6] {
    [
        tool::<ReadSource>(READ_SOURCE, "Reads active source."),
        tool::<ReadVariables>(READ_VARIABLES, "Reads more of the dump's variables."),
        tool::<Search>(SEARCH, "Finds objects by name."),
        tool::<OneObject>(WHERE_USED, "Lists the objects that use an object."),
        tool::<OneObject>(LAST_CHANGE, "Shows an object's last change as a diff."),
        tool::<TryTest>(TRY_TEST, "Runs a test alone on a copy of today's code. It costs no round."),
    ]
}

fn tool<Arguments: JsonSchema>(name: &'static str, description: &'static str) -> Tool {
    Tool { name, description, schema: schema::<Arguments>() }
}

fn schema<Arguments: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| {
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
    });
    let generator = settings.with_transform(RecursiveTransform(keep_to_common_keywords)).into_generator();
    generator.into_root_schema_for::<Arguments>().to_value()
}

/// Providers refuse bounds and nullable types, and want every object closed.
fn keep_to_common_keywords(schema: &mut Schema) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|name, _| !matches!(name.as_str(), "title" | "default" | "format" | "minimum"));
    if let Some(first) = keywords.get("type").and_then(|types| types.get(0)).cloned() {
        keywords.insert("type".into(), first);
    }
    if let Some(Value::Array(choices)) = keywords.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if keywords.get("type") == Some(&json!("object")) {
        keywords.entry("properties").or_insert(json!({}));
        keywords.insert("additionalProperties".into(), json!(false));
    }
}
