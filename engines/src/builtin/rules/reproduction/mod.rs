//! Writes the test that repeats the failing call, from the dump's variables and the method's signature.

mod call;
mod literal;

use std::collections::BTreeMap;

use abap::{Include, Object, ObjectKind, ObjectName, Outline};

use self::call::{Call, Obstacle};
use super::Doubt;
use super::site::Site;
use super::types::{Shape, Types, Unread};
use crate::{Interrupted, Objection, Workbench};

pub(super) struct Test {
    pub source: String,
    /// A sentence on what the call gives once it is fixed.
    pub outcome: String,
}

/// What the test asserts. The rules cannot calculate a result, so the second try pins what the first one observed.
pub(super) enum Expectation {
    Initial,
    Observed(Option<String>),
}

const MOST_OBJECTS_READ: usize = 8;

impl Expectation {
    pub fn after(objections: &[Objection]) -> Result<Self, Doubt> {
        let about_draft: Vec<_> =
            objections.iter().filter(|objection| **objection != Objection::SourceChanged).collect();
        match about_draft[..] {
            [] => Ok(Self::Initial),
            [Objection::StillFails { actual, .. }] => Ok(Self::Observed(actual.clone())),
            [.., last] => Err(Doubt(format!("the rules drafted one, but {last}"))),
        }
    }
}

pub(super) async fn write(
    workbench: &dyn Workbench,
    site: &Site<'_>,
    expectation: &Expectation,
) -> Result<Result<Test, Doubt>, Interrupted> {
    let mut others = BTreeMap::new();
    while others.len() <= MOST_OBJECTS_READ {
        match innermost_call(site, &Types { target: site.outline, others: &others }) {
            Ok(call) => return Ok(Ok(test(&workbench.briefing().test_class, site, call, expectation))),
            Err(Obstacle::Doubt(reason)) => return Ok(Err(Doubt(format!("no test can repeat the call, as {reason}")))),
            Err(Obstacle::Unread(Unread(name))) => {
                let outline = read(workbench, &name).await?;
                others.insert(name, outline);
            }
        }
    }
    Ok(Err(Doubt("the types of the call's arguments are spread over too many objects".into())))
}

async fn read(workbench: &dyn Workbench, name: &str) -> Result<Outline, Interrupted> {
    let Ok(name) = ObjectName::new(name) else { return Ok(Outline::default()) };
    for kind in [ObjectKind::Interface, ObjectKind::Class] {
        if let Some(sources) = workbench.read_source(&Object { kind, name: name.clone() }).await? {
            return Ok(Outline::of(&sources));
        }
    }
    Ok(Outline::default())
}

/// The call nearest to the dump that a test can make and learn a result from.
fn innermost_call(site: &Site, types: &Types) -> Result<Call, Obstacle> {
    let class = &site.class.name;
    let own_frames = site.dump.stack.iter().take_while(|frame| frame.global_class().as_ref() == Some(class));
    let mut first_obstacle = None;
    for frame in own_frames {
        if frame
            .include
            .as_deref()
            .and_then(ObjectName::of_class_include)
            .is_some_and(|(_, part)| part == Include::Main)
        {
            match Call::repeating(frame, site, types) {
                Err(doubt @ Obstacle::Doubt(_)) => first_obstacle = first_obstacle.or(Some(doubt)),
                other => return other,
            }
        }
    }
    Err(first_obstacle.unwrap_or_else(|| Obstacle::Doubt("the dump shows no call of a method of the class".into())))
}

fn test(name: &str, site: &Site, call: Call, expectation: &Expectation) -> Test {
    let (name, class) = (name.to_lowercase(), site.class.name.as_str().to_lowercase());
    let (assertion, result) = assertion(&call, expectation);
    let friends = match call.needs_friendship {
        true => format!("CLASS {name} DEFINITION DEFERRED.\nCLASS {class} DEFINITION LOCAL FRIENDS {name}.\n\n"),
        false => String::new(),
    };
    let paragraphs = [&call.declarations, &call.preparation, &vec![call.statement.clone()], &assertion];
    let paragraphs = paragraphs.iter().filter(|lines| !lines.is_empty());
    let body: Vec<String> =
        paragraphs.map(|lines| lines.iter().map(|line| format!("    {line}\n")).collect()).collect();
    let source = format!(
        "{friends}\"! Repeats a call that ended in {error}.\n\
         CLASS {name} DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.\n  \
           PRIVATE SECTION.\n    \
             METHODS call_that_dumped FOR TESTING RAISING cx_static_check.\n\
         ENDCLASS.\n\n\
         CLASS {name} IMPLEMENTATION.\n  \
           METHOD call_that_dumped.\n{body}  \
           ENDMETHOD.\n\
         ENDCLASS.",
        error = site.dump.runtime_error.as_deref().unwrap_or_default(),
        body = body.join("\n"),
    );
    Test { source, outcome: format!("The call that dumped now gives {result}.") }
}

/// The asserting statements, and the result in words.
fn assertion(call: &Call, expectation: &Expectation) -> (Vec<String>, String) {
    let (variable, name) = (&call.result, call.result.to_uppercase());
    let equals = |act: &str, exp: &str| format!("cl_abap_unit_assert=>assert_equals( act = {act} exp = {exp} ).");
    let observed = match expectation {
        Expectation::Initial => None,
        Expectation::Observed(actual) => {
            Some(actual.as_deref().and_then(|actual| Some((actual, literal::scalar(actual)?))))
        }
    };
    let expected = format!("DATA expected LIKE {variable}.");
    match (&call.result_shape, observed) {
        (Shape::Table(_), None) => (vec![equals(&format!("lines( {variable} )"), "0")], format!("an empty {name}")),
        (Shape::Table(_), Some(Some((count, literal)))) => {
            (vec![equals(&format!("lines( {variable} )"), &literal)], format!("{count} lines in {name}"))
        }
        (_, None) => (vec![expected, equals(variable, "expected")], format!("an initial {name} (0 or empty)")),
        (Shape::Opaque, Some(Some((actual, literal)))) => (
            vec![expected, format!("expected = {literal}."), equals(variable, "expected")],
            format!("{name} = {actual}. That value was observed in the trial, so check that it is the right one"),
        ),
        _ => (vec![format!("cl_abap_unit_assert=>assert_not_initial( {variable} ).")], format!("a filled {name}")),
    }
}
