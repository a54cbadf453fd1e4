//! An object is not of the class that the code takes it for.

use abap::syntax::{ExprKind, Kind, Predicate};

use crate::builtin::rules::guard::{Check, Gap, Missing, RiskyUse};
use crate::builtin::rules::nearby::Nearby;
use crate::builtin::rules::reading::expressions::Assignment;
use crate::builtin::rules::reading::flow::{feeding_variables, is_input};
use crate::builtin::rules::repair::{Doubt, Repairs};
use crate::builtin::rules::site::FaultSite;
use crate::explain;

/// It drafts a handler, since `IS INSTANCE OF` needs release 7.50.
pub(super) fn check(site: &FaultSite) -> Repairs {
    let Some(Assignment { value, .. }) = Assignment::of(site.place.statement()) else {
        return Err(Doubt("the object is of another class, and nothing says what should happen to those".into()));
    };
    let decides = site.place.conditions().into_iter().find(|head| {
        let asks_class =
            head.expressions().any(|own| matches!(own.kind, ExprKind::Is { predicate: Predicate::InstanceOf(_), .. }));
        asks_class
            || (matches!(head.kind, Kind::If | Kind::Case)
                && head.reads().iter().any(|read| value.reads().iter().any(|own| own.root() == read.root())))
    });
    let is_handed_in = feeding_variables(site.place, value).into_iter().any(is_input);
    let gap = Gap {
        missing: Missing::Class,
        subject: value,
        uses: vec![RiskyUse { place: site.place, operands: vec![value] }],
        check: Check::Exception("cx_sy_move_cast_error"),
        when: format!("{} is of another class", site.title(value)),
        cause: format!("{} {} expects objects of one class only.", explain(site.dump), site.name()),
        signs: Vec::from_iter(
            decides.map(|head| format!("\"{}\" has let the object pass, and may be the fault", head.text())),
        ),
        nearby: if is_handed_in { Nearby::UpToCaller } else { Nearby::Inputs(Vec::new()) },
    };
    gap.repairs(site)
}
