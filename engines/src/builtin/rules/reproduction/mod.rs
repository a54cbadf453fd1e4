//! Writes the test that repeats the failing call, from the dump's variables and the method's signature.

mod assertion;
mod call;
mod literal;

use abap::{Include, ObjectName};

use self::assertion::Assertion;
pub(super) use self::assertion::Expectation;
use self::call::Call;
use super::Doubt;
use super::flow::assigned;
use super::guard::Guard;
use super::site::Site;

pub(super) struct Test {
    pub source: String,
    /// What it expects of the fixed code, in sentences.
    pub outcome: String,
}

pub(super) fn write(name: &str, site: &Site, guard: &Guard, expectation: &Expectation) -> Result<Test, Doubt> {
    let affected: Vec<&str> = guard.guarded(site).iter().filter_map(assigned).collect();
    let mut call = innermost_call(site, &affected)
        .map_err(|Doubt(reason)| Doubt(format!("no test can repeat the call, as {reason}")))?;
    let assertion = Assertion::about(&call, expectation)?;
    let mut outcome = format!("The new test repeats the call that dumped, and expects {}.", assertion.in_words);
    call.incomplete.dedup();
    if !call.incomplete.is_empty() {
        outcome += &format!(" Of {} it passes only what the dump shows.", call.incomplete.join(", "));
    }
    Ok(Test { source: source(name, site, &call, &assertion), outcome })
}

/// The call nearest to the dump that a test can make and learn a result from.
fn innermost_call(site: &Site, affected: &[&str]) -> Result<Call, Doubt> {
    let class = &site.target.suspect.object.name;
    let own_frames = site.dump.stack.iter().take_while(|frame| frame.global_class().as_ref() == Some(class));
    let mut first_doubt = None;
    for frame in own_frames {
        let part = frame.include.as_deref().and_then(ObjectName::of_class_include).map(|(_, part)| part);
        if part == Some(Include::Main) {
            match Call::repeating(frame, site, affected) {
                Ok(call) => return Ok(call),
                Err(doubt) => first_doubt = first_doubt.or(Some(doubt)),
            }
        }
    }
    Err(first_doubt.unwrap_or_else(|| Doubt("the dump shows no call of a method of the class".into())))
}

fn source(name: &str, site: &Site, call: &Call, assertion: &Assertion) -> String {
    let (name, class) = (name.to_lowercase(), site.target.suspect.object.name.as_str().to_lowercase());
    let friends = match call.needs_friendship {
        true => format!("CLASS {name} DEFINITION DEFERRED.\nCLASS {class} DEFINITION LOCAL FRIENDS {name}.\n\n"),
        false => String::new(),
    };
    let paragraphs =
        [&call.declarations[..], &call.preparation, std::slice::from_ref(&call.statement), &assertion.statements];
    let paragraphs = paragraphs.iter().filter(|lines| !lines.is_empty());
    let body: Vec<String> =
        paragraphs.map(|lines| lines.iter().map(|line| format!("    {line}\n")).collect()).collect();
    format!(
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
    )
}
