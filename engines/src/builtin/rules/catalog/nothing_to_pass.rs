//! A caller filters a table down to nothing, and hands it to a procedure that insists on lines.

use abap::dump::Value;
use abap::semantics::{Place, VariableKind};
use abap::syntax::{Kind, Slot};

use crate::builtin::rules::guard::{Check, Gap, Missing, RiskyUse, presence};
use crate::builtin::rules::nearby::Nearby;
use crate::builtin::rules::reading::expressions::construct;
use crate::builtin::rules::reading::flow::selected_table;
use crate::builtin::rules::repair::Repairs;
use crate::builtin::rules::site::FaultSite;
use crate::explain;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let (Some(stop), Some((invocation, method))) = (site.stop, site.failed_call()) else { return Ok(Vec::new()) };
    let condition = stop.statement().get(Slot::Condition).filter(|_| stop.kind == Kind::Assert);
    let demanded =
        condition.and_then(|own| own.reads().into_iter().find(|read| presence(own.ungrouped(), read) == Some(true)));
    let table = demanded
        .and_then(|own| invocation.argument(own.root()?))
        .filter(|own| matches!(site.value(own), Some(Value::Table { lines: 0, .. })));
    let variable = table.and_then(|own| site.place.variable(own)).filter(|own| own.kind() == VariableKind::Local);
    let (Some(table), Some(writers)) = (table, variable.map(|own| own.writers())) else { return Ok(Vec::new()) };
    let filters = |writer: &Place| {
        let is_picked =
            writer.conditions().iter().any(|head| head.kind != Kind::Loop || head.get(Slot::Where).is_some());
        is_picked
            || writer.get(Slot::Where).is_some()
            || writer.expressions().any(|own| {
                construct(own, "FILTER").is_some()
                    || construct(own, "VALUE").is_some_and(|value| value.parts.iter().any(|part| part.word == "WHERE"))
            })
    };
    let call = site.place.statement().expressions().find(|own| own.call().is_some() && own.call() == invocation.call);
    let Some(call) =
        call.filter(|_| writers.iter().any(filters) && writers.iter().all(|own| selected_table(*own).is_none()))
    else {
        return Ok(Vec::new());
    };
    let (name, written) = (site.title(table), site.written(table));
    let gap = Gap {
        missing: Missing::Object { optional: None },
        subject: table,
        uses: vec![RiskyUse { place: site.place, operands: vec![call] }],
        check: Check::Condition {
            present: site.code("$ IS NOT INITIAL", &[&written]),
            absent: site.code("$ IS INITIAL", &[&written]),
        },
        when: format!("no line of {name} is left"),
        cause: format!(
            "{} {} filters {name} and passes it to {}, even when no line is left.",
            explain(site.dump),
            site.name(),
            method.name()
        ),
        signs: Vec::new(),
        nearby: Nearby::UpToCaller,
    };
    gap.repairs(site)
}
