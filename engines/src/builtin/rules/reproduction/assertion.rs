//! What the test asserts about the result.

use super::builder::EXPECTED;
use super::call::{Call, Callee, Outcome};
use super::literal::elementary;
use crate::builtin::rules::Doubt;
use crate::builtin::rules::repair::Repair;
use crate::builtin::rules::types::Shape;

/// The rules cannot calculate a result, so the second try pins what the first one observed.
pub(in crate::builtin::rules) enum Expectation {
    Initial,
    Observed(String),
}

pub(super) struct Assertion {
    pub call: Vec<String>,
    pub statements: Vec<String>,
    /// Fits after "expects".
    pub in_words: String,
}

/// A failed assertion reports only the start of a long text.
const MOST_COMPONENTS: usize = 8;

impl Assertion {
    /// Only a class is tried as a fixed copy. For anything else, what the test expects must be known beforehand.
    pub fn is_possible(call: &Call, repair: &Repair) -> bool {
        match (&repair.raises, &call.callee) {
            (Some(exception), _) => call.is_innermost || call.exceptions.contains(exception),
            (None, Callee::Function) => true,
            (None, Callee::Subroutine { .. }) => is_left_empty(call, repair),
            (None, _) => call.result.is_some(),
        }
    }

    pub fn about(call: &Call, repair: &Repair, expectation: &Expectation) -> Result<Self, Doubt> {
        let is_foreseeable = !matches!(call.callee, Callee::Function) || is_left_empty(call, repair);
        match (&repair.raises, &call.result) {
            (Some(exception), _) => Ok(Self::raising(call, exception)),
            (None, Some(result)) if is_foreseeable => {
                let (statements, in_words) = Self::value(result, expectation)?;
                Ok(Self { call: vec![call.statement(None)], statements, in_words })
            }
            _ => Ok(Self::return_code(call, "OTHERS", "0", "only that it ends without an exception".into())),
        }
    }

    /// For a test without a fix, whose right result only a developer knows.
    pub fn left_open(call: &Call) -> Option<Self> {
        let Some(result) = &call.result else {
            return matches!(call.callee, Callee::Function)
                .then(|| Self::return_code(call, "OTHERS", "0", String::new()));
        };
        let statements = vec![
            format!("DATA {EXPECTED} LIKE {}.", result.variable),
            format!("\" Give {EXPECTED} the value that is right for this call."),
            equals(&result.variable, EXPECTED),
        ];
        Some(Self { call: vec![call.statement(None)], statements, in_words: String::new() })
    }

    fn raising(call: &Call, exception: &str) -> Self {
        let in_words = format!("the exception {exception}");
        if !exception.contains("CX_") {
            return Self::return_code(call, &exception.to_lowercase(), "1", in_words);
        }
        let lines = [
            "TRY.".to_owned(),
            format!("    {}", call.statement(None).replace('\n', "\n    ")),
            format!("    cl_abap_unit_assert=>fail( msg = '{exception} was expected' )."),
            format!("  CATCH {} ##NO_HANDLER.", exception.to_lowercase()),
            "ENDTRY.".to_owned(),
        ];
        Self { call: lines.into(), statements: Vec::new(), in_words }
    }

    fn return_code(call: &Call, exception: &str, expected: &str, in_words: String) -> Self {
        Self { call: vec![call.statement(Some(exception))], statements: vec![equals("sy-subrc", expected)], in_words }
    }

    fn value(outcome: &Outcome, expectation: &Expectation) -> Result<(Vec<String>, String), Doubt> {
        let Outcome { name, variable: result, shape } = outcome;
        let declaration = format!("DATA {EXPECTED} LIKE {result}.");
        let components = printable_components(shape);
        let Expectation::Observed(actual) = expectation else {
            let (statements, in_words) = match shape {
                Shape::Table(_) => (vec![equals(&format!("lines( {result} )"), "0")], format!("an empty {name}")),
                _ if components.is_empty() => {
                    (vec![declaration, equals(result, EXPECTED)], format!("an initial {name} (0 or empty)"))
                }
                _ => (
                    vec![declaration, equals(&template(result, &components), &template(EXPECTED, &components))],
                    format!("initial values for {} of {name}", components.join(", ")),
                ),
            };
            return Ok((statements, in_words));
        };

        let pinned = |shape| elementary(actual, shape);
        let (statements, value) = match shape {
            Shape::Table(_) => pinned(&Shape::Number).map(|literal| {
                (vec![equals(&format!("lines( {result} )"), &literal)], format!("lines( {name} ) = {actual}"))
            }),
            _ if components.is_empty() => pinned(shape).map(|literal| {
                let statements = vec![declaration, format!("{EXPECTED} = {literal}."), equals(result, EXPECTED)];
                (statements, format!("{name} = {actual}"))
            }),
            _ => pinned(&Shape::String)
                .map(|literal| (vec![equals(&template(result, &components), &literal)], format!("{actual} in {name}"))),
        }
        .ok_or_else(|| Doubt(format!("the rules drafted one, but its trial showed no value of {name} to assert")))?;
        Ok((statements, format!("{value}. That was observed in the trial, so check that it is right")))
    }
}

fn is_left_empty(call: &Call, repair: &Repair) -> bool {
    call.is_innermost && call.result.as_ref().is_some_and(|result| repair.empties.contains(&result.name))
}

fn equals(actual: &str, expected: &str) -> String {
    let separator = if actual.len() + expected.len() > 60 { "\n      " } else { " " };
    format!("cl_abap_unit_assert=>assert_equals({separator}act = {actual}{separator}exp = {expected} ).")
}

/// Those of a structure that are known to be elementary.
fn printable_components(shape: &Shape) -> Vec<&str> {
    let Shape::Structure(components) = shape else { return Vec::new() };
    let printable =
        components.iter().filter(|(_, shape)| matches!(shape, Shape::Number | Shape::Characters | Shape::String));
    printable.map(|(name, _)| name.as_str()).take(MOST_COMPONENTS).collect()
}

/// The components as one text, since a failed assertion reports one value.
fn template(structure: &str, components: &[&str]) -> String {
    let parts: Vec<String> =
        components.iter().map(|name| format!("{name}={{ {structure}-{name} }}").to_lowercase()).collect();
    let lines: Vec<String> = parts.chunks(2).map(|pair| pair.join(", ")).collect();
    format!("|{}|", lines.join(", |\n         && |"))
}
