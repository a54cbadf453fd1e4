//! An object that may be left out is handed to a procedure that insists on it.

use abap::dump::Value;
use abap::syntax::{Expr, Kind, Slot};

use crate::builtin::rules::failure::Failure;
use crate::builtin::rules::guard::{Check, Gap, Missing, RiskyUse};
use crate::builtin::rules::nearby::Nearby;
use crate::builtin::rules::reading::flow::{is_input, last_write};
use crate::builtin::rules::repair::Repairs;
use crate::builtin::rules::site::FaultSite;
use crate::explain;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let (Some((invocation, method)), Some(call)) = (site.failed_call(), site.place.statement().get(Slot::Call)) else {
        return Ok(Vec::new());
    };
    let is_left_out = |value: &Expr| {
        let is_optional =
            site.place.variable(value).is_some_and(|own| is_input(own) && own.is_optional() && value.base().is_none());
        is_optional && matches!(site.value(value), Some(Value::Reference(text)) if text.ends_with(":initial}"))
    };
    let Some((parameter, object)) =
        invocation.arguments().into_iter().find(|(parameter, value)| !parameter.is_optional() && is_left_out(value))
    else {
        return Ok(Vec::new());
    };
    // A call that is given anything else has more to do than to pass the object on.
    let arguments = site.place.statement().calls().into_iter().flat_map(|own| &own.arguments);
    let is_only_about_it = arguments.map(|own| &own.value).all(|value| value == object || value.call().is_some());
    let insists = site.failure == Some(Failure::InitialReference)
        || site.dump.runtime_error.as_deref() == Some("ASSERTION_FAILED");
    if !insists || !is_only_about_it || site.place.kind != Kind::Call || last_write(site, site.place, object).is_some()
    {
        return Ok(Vec::new());
    }
    let (name, written) = (site.title(object), site.written(object));
    let gap = Gap {
        missing: Missing::Object { optional: Some(format!("{name} is OPTIONAL")) },
        subject: object,
        uses: vec![RiskyUse { place: site.place, operands: vec![call] }],
        check: Check::Condition {
            present: site.code("$ IS BOUND", &[&written]),
            absent: site.code("$ IS NOT BOUND", &[&written]),
        },
        when: format!("{name} is left out"),
        cause: format!(
            "{} {} got no {name}, and hands it to {} as {}, which is not optional.",
            explain(site.dump),
            site.name(),
            method.name(),
            parameter.name()
        ),
        signs: Vec::new(),
        nearby: Nearby::UpToCaller,
    };
    gap.repairs(site)
}
