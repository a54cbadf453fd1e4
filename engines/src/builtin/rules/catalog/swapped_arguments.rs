//! A call hands two values over the wrong way round, and the called procedure fails on them.

use abap::syntax::Expr;

use crate::builtin::rules::reading::expressions::last_name;
use crate::builtin::rules::reading::flow::is_input;
use crate::builtin::rules::reading::words::are_alike;
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;
use crate::explain;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let Some((invocation, method)) = site.failed_call() else { return Ok(Vec::new()) };
    let inputs = method.parameters().into_iter().filter(|own| is_input(*own));
    let passed: Vec<(&str, &Expr)> =
        inputs.filter_map(|own| Some((own.name(), invocation.argument(own.name())?))).collect();
    let suits = |value: &Expr, parameter: &str| last_name(value).is_some_and(|name| are_alike(name, parameter));
    let mut repairs = Vec::new();
    for (at, &(first, one)) in passed.iter().enumerate() {
        for &(second, other) in &passed[at + 1..] {
            if suits(one, second) && suits(other, first) && !suits(one, first) && !suits(other, second) {
                let (one_name, other_name) = (site.title(one), site.title(other));
                repairs.push(Rewrite::of(site).swap(one, other).correction(
                    format!(
                        "{} {} passes {one_name} as {first}, and {other_name} as {second}.",
                        explain(site.dump),
                        site.name()
                    ),
                    format!(
                        "{one_name} and {other_name} change places in the call of {}, for every input.",
                        method.name()
                    ),
                    Basis::declaration(format!(
                        "{} takes {first} and {second}, and each value is named like the other's parameter",
                        method.name()
                    )),
                ));
            }
        }
    }
    Ok(repairs)
}
