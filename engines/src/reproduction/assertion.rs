//! What a test asserts about its call.

use abap::semantics::Builtin;

use super::NoCall;
use super::call::{Assertable, Call, Entrance, ProbeKind};
use super::literal::literal;
use crate::StatedValue;

#[derive(Debug, Clone, PartialEq)]
pub enum Expected {
    /// For a test without a fix, whose right result only a developer knows.
    Open,
    /// Only that the call ends without an exception.
    Ends,
    /// An exception class, or a classic exception.
    Raises(String),
    /// That every output is initial. Each part that is not states its value, as an [`StatedValue`].
    Initial,
    /// That this output, or else the one nearest to the stop, has the value of this ABAP operand.
    Stated { output: Option<String>, literal: String },
    /// What a trial of [`Expected::Initial`] stated. The other parts are still initial.
    Observed(Vec<StatedValue>),
}

pub(super) struct Assertion {
    pub call: Vec<String>,
    pub statements: Vec<String>,
    /// Fits after "expects".
    pub in_words: String,
}

/// The test's own name for the right value, which no parameter may take.
pub(super) const EXPECTED: &str = "expected";

const BOUND: &str = "bound";
/// More assertions than this are not read.
const MOST_PROBES: usize = 10;
/// SAP cuts a longer message, so a value of this length may not be whole.
const LONGEST_VALUE: usize = 200;

impl Call {
    pub fn can_show(&self, expected: &Expected) -> bool {
        Assertion::about(self, expected).is_ok()
    }

    fn probes(&self) -> impl Iterator<Item = &Assertable> {
        self.outputs.iter().flat_map(|output| &output.probes).take(MOST_PROBES)
    }
}

impl Assertion {
    pub fn about(call: &Call, expected: &Expected) -> Result<Self, NoCall> {
        let no_result = || NoCall(format!("{} has no result that a test could assert", call.procedure));
        let (statements, in_words) = match expected {
            Expected::Raises(exception) => return Self::raising(call, exception),
            Expected::Ends if call.callee == Entrance::Function => {
                return Ok(Self::return_code(call, "OTHERS", "0", "only that it ends without an exception".into()));
            }
            Expected::Ends => (Vec::new(), "only that it ends without an exception".into()),
            Expected::Open => {
                let hint = format!("\" Give {EXPECTED} the value that is right for this call.");
                let compared = call.outputs.first().map(|output| compared(&output.variable, hint));
                (compared.unwrap_or_default(), "nothing yet".into())
            }
            Expected::Stated { output, literal } => {
                let is_it = |name: &str| output.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(name));
                let wholes = call.outputs.iter().map(|output| (&output.name, &output.variable));
                let mut all = wholes.chain(call.probes().map(|probe| (&probe.name, &probe.variable)));
                let (name, variable) = all.find(|(name, _)| is_it(name)).ok_or_else(no_result)?;
                (compared(variable, format!("{EXPECTED} = {literal}.")), format!("{name} = {literal}"))
            }
            Expected::Initial | Expected::Observed(_) if call.outputs.is_empty() => return Err(no_result()),
            Expected::Initial => (call.probes().map(Assertable::stating).collect(), initial_in_words(call)),
            Expected::Observed(observed) => pinned(call, observed)?,
        };
        Ok(Self { call: vec![call.statement(None)], statements, in_words })
    }

    fn raising(call: &Call, exception: &str) -> Result<Self, NoCall> {
        let (in_words, name) = (format!("the exception {exception}"), exception.to_lowercase());
        let is_declared = call.exceptions.iter().any(|declared| declared.eq_ignore_ascii_case(exception));
        if !is_declared && !call.is_innermost {
            return Err(NoCall(format!("{} does not pass {exception} on", call.procedure)));
        }
        if is_declared && call.has_classic_exceptions {
            return Ok(Self::return_code(call, &name, "1", in_words));
        }
        let lines = [
            "TRY.".to_owned(),
            format!("    {}", call.statement(None).replace('\n', "\n    ")),
            format!("    cl_abap_unit_assert=>fail( msg = '{exception} was expected' )."),
            format!("  CATCH {name} ##NO_HANDLER."),
            "ENDTRY.".to_owned(),
        ];
        Ok(Self { call: lines.into(), statements: Vec::new(), in_words })
    }

    fn return_code(call: &Call, exception: &str, expected: &str, in_words: String) -> Self {
        Self { call: vec![call.statement(Some(exception))], statements: vec![equals("sy-subrc", expected)], in_words }
    }
}

impl Assertable {
    /// Asserts that it is initial, and else states its value and lets the test go on. No constant for that `quit` serves
    /// everywhere: 7.50 lacks `if_abap_unit_constant`, and ABAP Cloud deprecates `if_aunit_constants`.
    fn stating(&self) -> String {
        let value = match self.kind {
            ProbeKind::Elementary(_) => self.variable.clone(),
            ProbeKind::Table => format!("lines( {} )", self.variable),
            ProbeKind::Reference | ProbeKind::Opaque => format!("`{BOUND}`"),
        };
        format!(
            "cl_abap_unit_assert=>assert_initial(\n  act = {}\n  msg = {}\n  quit = 0 ).",
            self.variable,
            StatedValue::message(&self.name, &value)
        )
    }

    /// The assertion, and the same in words. `None` if the value cannot be written down.
    fn pinned(&self, value: &str) -> Option<(String, String)> {
        let Self { name, variable, kind } = self;
        let value = Some(value).filter(|value| value.len() < LONGEST_VALUE)?;
        Some(match *kind {
            ProbeKind::Reference => (simple("assert_bound", variable), format!("a bound {name}")),
            ProbeKind::Opaque => (simple("assert_not_initial", variable), format!("a filled {name}")),
            ProbeKind::Table => {
                let lines = literal(value, Some(Builtin::I))?;
                (equals(&format!("lines( {variable} )"), &lines), format!("lines( {name} ) = {lines}"))
            }
            ProbeKind::Elementary(kind @ Some(Builtin::I | Builtin::P | Builtin::C | Builtin::String)) => {
                (equals(variable, &literal(value, kind)?), format!("{name} = {value}"))
            }
            // As a text it is exactly what the trial stated, whatever the type.
            ProbeKind::Elementary(_) => {
                let text = literal(value, Some(Builtin::String))?;
                (equals(&format!("|{{ {variable} }}|"), &text), format!("{name} = {value}"))
            }
        })
    }
}

fn pinned(call: &Call, observed: &[StatedValue]) -> Result<(Vec<String>, String), NoCall> {
    let (mut statements, mut values) = (Vec::new(), Vec::new());
    for probe in call.probes() {
        let Some(StatedValue { value, .. }) = observed.iter().find(|observed| observed.name == probe.name) else {
            statements.push(simple("assert_initial", &probe.variable));
            continue;
        };
        let filled = || (simple("assert_not_initial", &probe.variable), format!("a filled {}", probe.name));
        let (statement, in_words) = probe.pinned(value).unwrap_or_else(filled);
        statements.push(statement);
        values.push(in_words);
    }
    if values.is_empty() {
        return Err(NoCall(format!("its trial showed no value of {} to assert", call.outputs().join(" or "))));
    }
    Ok((statements, format!("{}. That was observed in the trial, so check that it is right", values.join(", "))))
}

fn initial_in_words(call: &Call) -> String {
    let each = call.outputs.iter().map(|output| match output.probes[..] {
        [Assertable { kind: ProbeKind::Table, .. }] => format!("an empty {}", output.name),
        _ => format!("an initial {} (0 or empty)", output.name),
    });
    each.collect::<Vec<_>>().join(" and ")
}

/// `setting` gives the expected value, or asks for it.
fn compared(variable: &str, setting: String) -> Vec<String> {
    vec![format!("DATA {EXPECTED} LIKE {variable}."), setting, equals(variable, EXPECTED)]
}

fn equals(actual: &str, expected: &str) -> String {
    let separator = if actual.len() + expected.len() > 60 { "\n  " } else { " " };
    format!("cl_abap_unit_assert=>assert_equals({separator}act = {actual}{separator}exp = {expected} ).")
}

fn simple(assertion: &str, actual: &str) -> String {
    format!("cl_abap_unit_assert=>{assertion}( {actual} ).")
}
