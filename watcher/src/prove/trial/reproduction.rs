//! Whether a test run repeats a dump: the same error, at the same place.

use std::collections::BTreeSet;

use abap::dump::Dump;
use abap::{Object, ObjectName};
use adt::{Alert, StackEntry, TestRun};
use engines::Objection;

use super::Task;
use crate::prove::test_results::{alerts_of, describe, passed};

/// `copy` is the class that stands in for the target, if one does.
pub(super) fn check_reproduction(
    run: &TestRun,
    new_tests: &BTreeSet<String>,
    task: &Task,
    target: &Object,
    copy: Option<&Object>,
) -> Result<(), Objection> {
    if new_tests.is_subset(&passed(run)) {
        return Err(Objection::PassesWithoutFix);
    }
    let alerts: Vec<&Alert> = new_tests.iter().flat_map(|test| alerts_of(run, test)).collect();
    let Some(alert) = alerts.iter().find(|alert| has_error_of(alert, &task.dump)) else {
        return Err(Objection::FailsDifferently(
            alerts.first().map_or("it did not run".into(), |alert| describe(alert)),
        ));
    };
    // On some releases SAP only guesses the error's name from the user's recent dumps, so the stack must agree too.
    match alert.stack.first() {
        Some(top) if is_place_of_dump(top, task, target, copy) => Ok(()),
        top => Err(Objection::FailsDifferently(format!(
            "it has the dump's error, but in {} and not in {}",
            top.map_or("a place that SAP does not name".into(), place),
            task.dump.place()
        ))),
    }
}

/// An assertion can say anything in its message, the name of a runtime error included.
fn has_error_of(alert: &Alert, dump: &Dump) -> bool {
    alert.kind != "failedAssertion"
        && [&dump.runtime_error, &dump.exception].into_iter().flatten().any(|name| alert.names(name))
}

fn is_place_of_dump(top: &StackEntry, task: &Task, target: &Object, copy: Option<&Object>) -> bool {
    let dump = &task.dump;
    let include = top.include_name.as_deref().unwrap_or_default();
    let is_same_code = match (dump.stop_class(), ObjectName::of_class_include(include)) {
        // The copy numbers its method includes anew, so they are compared by class, part and method.
        (Some((class, part)), Some(found)) => {
            found == (copy.filter(|_| class == target.name).map_or(class, |copy| copy.name.clone()), part)
        }
        _ => dump.include.as_deref() == Some(include),
    };
    let procedure = top.procedure.as_deref().map(|name| name.rsplit('>').next().unwrap_or(name));
    let is_same_procedure = procedure.zip(dump.procedure.as_deref()).is_none_or(|(a, b)| a.eq_ignore_ascii_case(b));
    let lines_have_moved = task.changed.iter().any(|object| dump.stopped_in(object));
    let is_same_line = lines_have_moved || top.include_line.zip(dump.line).is_none_or(|(a, b)| a == b);
    is_same_code && is_same_procedure && is_same_line
}

fn place(entry: &StackEntry) -> String {
    let procedure = entry.procedure.as_deref().or(entry.include_name.as_deref()).unwrap_or("an unnamed place");
    entry.include_line.map_or_else(|| procedure.to_owned(), |line| format!("{procedure}, line {line}"))
}

#[cfg(test)]
mod tests {
    use adt::{TestClass, TestMethod};

    use super::*;

    fn class(name: &str) -> Object {
        Object::class(ObjectName::new(name).unwrap())
    }

    fn judge(kind: &str, title: &str, top: Option<(&str, &str, u32)>, changed: bool) -> Result<(), Objection> {
        let dump = Dump {
            runtime_error: Some("COMPUTE_INT_ZERODIVIDE".into()),
            exception: Some("CX_SY_ZERODIVIDE".into()),
            include: Some(format!("{:=<30}CM004", "ZCL_A")),
            procedure: Some("SHARE".into()),
            line: Some(3),
            ..Dump::default()
        };
        let stack = top.map(|(class, procedure, line)| StackEntry {
            include_name: Some(format!("{class:=<30}CM001")),
            include_line: Some(line),
            procedure: Some(procedure.into()),
            position: None,
        });
        let alert = Alert { kind: kind.into(), title: title.into(), stack: Vec::from_iter(stack), ..Alert::default() };
        let methods = vec![TestMethod { name: "RUN".into(), alerts: vec![alert] }];
        let run = TestRun {
            alerts: Vec::new(),
            classes: vec![TestClass { name: "LTC".into(), alerts: Vec::new(), methods }],
        };
        let task = Task { dump, test_class: "LTC".into(), changed: Vec::from_iter(changed.then(|| class("ZCL_A"))) };
        check_reproduction(&run, &["LTC=>RUN".to_owned()].into(), &task, &class("ZCL_A"), Some(&class("ZCL_TRIAL")))
    }

    #[test]
    fn only_the_same_error_at_the_same_place_reproduces_a_dump() {
        let title = "Exception Error <CX_SY_ZERODIVIDE>";
        assert_eq!(judge("exception", title, Some(("ZCL_TRIAL", "SHARE", 3)), false), Ok(()));
        assert_eq!(judge("exception", title, Some(("ZCL_TRIAL", "SHARE", 5)), true), Ok(()));
        for (kind, title, top) in [
            ("exception", title, Some(("ZCL_TRIAL", "SHARE", 5))),
            ("exception", title, Some(("ZCL_TRIAL", "OTHER", 3))),
            ("exception", title, Some(("ZCL_A", "SHARE", 3))),
            ("exception", title, None),
            ("exception", "Exception Error <CX_SY_CONVERSION_NO_NUMBER>", Some(("ZCL_TRIAL", "SHARE", 3))),
            ("failedAssertion", title, Some(("ZCL_TRIAL", "SHARE", 3))),
        ] {
            assert!(matches!(judge(kind, title, top, false), Err(Objection::FailsDifferently(_))), "{title} {top:?}");
        }
    }
}
