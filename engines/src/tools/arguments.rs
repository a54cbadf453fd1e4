//! The arguments of each tool. A model reads the doc comments in this file, as the descriptions in the schemas.
//!
//! Fields that a tool does not have are ignored, and an empty text counts as none.

use abap::Include;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub(super) struct HandedIn {
    /// Why it dumped and where the bad value came from, in at most four plain sentences, with the values that show it
    pub cause: String,
    pub verdict: VerdictName,
    /// Name of the object that the test joins, and that edits change by default
    pub target: Option<String>,
    pub edits: Option<Vec<Edit>>,
    #[serde(flatten)]
    pub tests: OfferedTests,
    /// For code_fix and suggestion: what callers get now that they did not get before
    pub behaviour_change: Option<String>,
    /// For suggestion: what a developer must decide or check
    pub question: Option<String>,
    pub missing_row: Option<MissingRow>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum VerdictName {
    CodeFix,
    Suggestion,
    DataFix,
    AlreadyChanged,
    OutOfScope,
    Unsure,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Fix {
    /// Name of the object that the test joins, and that edits change by default
    pub target: String,
    pub edits: Vec<Edit>,
    #[serde(flatten)]
    pub tests: OfferedTests,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct OfferedTests {
    /// ABAP source of the new test class
    pub test: Option<String>,
    /// Why the value that the test expects is right. Name the test, declaration, comment or code that says so
    pub expected_because: Option<String>,
    /// A test class of the same name: an input that works today, through the statement that dumped
    pub nearby_test: Option<String>,
    /// Only if the dump is a deliberate stop: a test class of the same name, with an input that must still stop
    pub bad_input_test: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Edit {
    /// Default: the target
    pub object: Option<String>,
    /// Default: main
    #[serde(default)]
    #[schemars(schema_with = "include_schema")]
    pub include: Option<Include>,
    /// Text that stands exactly once in the include, quoted exactly
    pub old: String,
    /// What replaces it
    pub new: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct MissingRow {
    pub table: String,
    pub key: Vec<KeyField>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct KeyField {
    pub column: String,
    /// The variable that held the value where it stopped
    pub variable: Option<String>,
    pub value: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct TryTest {
    /// Name of the object that the test joins
    pub target: String,
    /// ABAP source of the new test class
    pub test: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ReadSource {
    /// Name of an object with source
    pub object: String,
    /// Only this method or subroutine, with its declarations. LCL_A=>RUN names that of a local class
    pub method: Option<String>,
    /// Default: main
    #[serde(default)]
    #[schemars(schema_with = "include_schema")]
    pub include: Option<Include>,
    pub from_line: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ReadVariables {
    /// Its number in the call stack. Default: where it stopped
    pub frame: Option<u32>,
    /// Only variables with this in their name, at full length
    pub name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Search {
    /// Part of a name, with * for any text
    pub pattern: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct OneObject {
    /// Name of an object with source
    pub object: String,
}

#[derive(JsonSchema)]
pub(super) struct NoArguments {}

fn include_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let includes =
        [Include::Main, Include::Definitions, Include::Implementations, Include::Macros, Include::TestClasses];
    schemars::json_schema!({ "type": "string", "enum": includes })
}
