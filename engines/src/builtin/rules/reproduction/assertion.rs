//! What the test asserts about the result.

use super::call::{Call, EXPECTED};
use super::literal::elementary;
use crate::Objection;
use crate::builtin::rules::Doubt;
use crate::builtin::rules::types::Shape;

/// The rules cannot calculate a result, so the second try pins what the first one observed.
pub(in crate::builtin::rules) enum Expectation {
    Initial,
    Observed(String),
}

pub(super) struct Assertion {
    pub statements: Vec<String>,
    /// Fits after "expects".
    pub in_words: String,
}

/// A failed assertion reports only the start of a long text.
const MOST_COMPONENTS: usize = 8;

impl Expectation {
    pub fn after(objections: &[Objection]) -> Result<Self, Doubt> {
        let since_last_change = objections.rsplit(|objection| *objection == Objection::SourceChanged).next();
        match since_last_change.unwrap_or_default() {
            [] => Ok(Self::Initial),
            [Objection::StillFails { actual: Some(actual), .. }] => Ok(Self::Observed(actual.clone())),
            [.., last] => Err(Doubt(format!("the rules drafted one, but {last}"))),
        }
    }
}

impl Assertion {
    pub fn about(call: &Call, expectation: &Expectation) -> Result<Self, Doubt> {
        let (result, shape) = (&call.result, &call.result_shape);
        let name = result.rsplit('>').next().unwrap_or(result).to_uppercase();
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
            return Ok(Self { statements, in_words });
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
        Ok(Self { statements, in_words: format!("{value}. That was observed in the trial, so check that it is right") })
    }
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
