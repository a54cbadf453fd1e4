//! Writes the test that repeats the failing call, from the dump's variables and the procedure's signature.

mod assertion;
mod builder;
mod call;
mod fixture;
mod instance;
mod literal;
mod scope;
mod value;

use abap::dump::Dump;
use abap::{ObjectKind, Stop};

use self::assertion::Assertion;
pub(super) use self::assertion::Expectation;
use self::builder::Builder;
pub(super) use self::call::Call;
use self::scope::Scope;
use super::Doubt;
use super::repair::Repair;
use super::site::Target;
use crate::Briefing;

pub(super) struct Test {
    pub source: String,
    /// What it expects of the fixed code, in sentences.
    pub outcome: String,
}

/// The ways to repeat the dump, best first. `None` stands for doing without a test, where that is allowed.
pub(super) type Calls = Vec<Option<Call>>;

pub(super) fn calls(dump: &Dump, target: &Target) -> Result<Calls, Doubt> {
    let stop = Stop::find(dump, target.sources, target.outline);
    let scope = Scope { dump, target, stop: stop.as_ref() };
    if scope.is_in_framework_handler() {
        return Ok(vec![None]);
    }
    let (mut calls, mut first_doubt) = (Vec::new(), None);
    for frame in scope.callable_frames() {
        match Builder::repeating(frame, &scope, false) {
            Ok(call) if !call.has_whole_object => {
                calls.extend(Builder::repeating(frame, &scope, true).ok().into_iter().chain([call]));
            }
            Ok(call) => calls.push(call),
            Err(doubt) => first_doubt = first_doubt.or(Some(doubt)),
        }
    }
    // A test through the public interface outlives a refactoring, but only the same input leads to the same place.
    calls.sort_by_key(|call| (call.result.is_none(), !(call.is_public && call.is_faithful() && call.stays_inside)));
    let mut calls: Calls = calls.into_iter().flat_map(Call::with_and_without_doubles).map(Some).collect();
    if !matches!(target.suspect.object.kind, ObjectKind::Class | ObjectKind::FunctionModule { .. }) {
        calls.push(None);
    }
    let no_call = || Doubt("the dump shows no call that a test may make. It never starts the program itself".into());
    if calls.is_empty() { Err(first_doubt.unwrap_or_else(no_call)) } else { Ok(calls) }
}

/// Those after which a test can tell that this repair works.
pub(super) fn showing(repair: &Repair, calls: &Calls) -> Result<Calls, Doubt> {
    let shows = |call: &&Option<Call>| call.as_ref().is_none_or(|call| Assertion::is_possible(call, repair));
    let showing: Calls = calls.iter().filter(shows).cloned().collect();
    let name = calls.iter().flatten().next().map_or("it", |call| &call.procedure);
    if showing.is_empty() { Err(Doubt(format!("{name} has no result that a test could assert"))) } else { Ok(showing) }
}

pub(super) fn write(
    briefing: &Briefing,
    call: &Call,
    repair: &Repair,
    expectation: &Expectation,
) -> Result<Test, Doubt> {
    let assertion = Assertion::about(call, repair, expectation)?;
    let mut outcome = format!("The new test repeats the call that dumped, and expects {}.", assertion.in_words);
    if !call.incomplete.is_empty() {
        outcome += &format!(" Of {} it passes only what the dump shows.", call.incomplete.join(", "));
    }
    Ok(Test { source: source(briefing, call, &assertion), outcome })
}

pub(super) fn without_fix(briefing: &Briefing, call: &Call) -> Option<String> {
    Assertion::left_open(call).map(|assertion| source(briefing, call, &assertion))
}

fn source(briefing: &Briefing, call: &Call, assertion: &Assertion) -> String {
    let name = briefing.test_class.to_lowercase();
    let friends = call
        .friend_of
        .as_ref()
        .map(|class| format!("CLASS {name} DEFINITION DEFERRED.\nCLASS {class} DEFINITION LOCAL FRIENDS {name}.\n\n"));
    let paragraphs = [&call.declarations, &call.preparation, &assertion.call, &assertion.statements];
    let paragraphs = paragraphs.iter().filter(|lines| !lines.is_empty());
    let body: Vec<String> =
        paragraphs.map(|lines| lines.iter().map(|line| format!("    {line}\n")).collect()).collect();
    let (members, methods) = doubles(&call.doubled).unwrap_or_default();
    format!(
        "{friends}\"! Repeats a call that ended in {error}.\n\
         CLASS {name} DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.\n  \
           PRIVATE SECTION.\n{members}    \
             METHODS call_that_dumped FOR TESTING RAISING cx_static_check.\n\
         ENDCLASS.\n\n\
         CLASS {name} IMPLEMENTATION.\n{methods}  \
           METHOD call_that_dumped.\n{body}  \
           ENDMETHOD.\n\
         ENDCLASS.",
        friends = friends.unwrap_or_default(),
        error = briefing.dump.runtime_error.as_deref().unwrap_or_default(),
        body = body.join("\n"),
    )
}

/// The members and methods that keep these database tables empty, so that the test does not depend on their rows.
fn doubles(tables: &[String]) -> Option<(&'static str, String)> {
    let members = "    CLASS-DATA database TYPE REF TO if_osql_test_environment.\n    \
                   CLASS-METHODS class_setup.\n    CLASS-METHODS class_teardown.\n";
    let list: String = tables.iter().map(|table| format!("( '{table}' ) ")).collect();
    let methods = format!(
        "  METHOD class_setup.\n    \
             database = cl_osql_test_environment=>create( VALUE #( {list}) ).\n  \
           ENDMETHOD.\n\n  \
           METHOD class_teardown.\n    \
             database->destroy( ).\n  \
           ENDMETHOD.\n\n"
    );
    (!tables.is_empty()).then_some((members, methods))
}
