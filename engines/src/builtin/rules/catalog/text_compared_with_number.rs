//! A code is compared with a number, which converts it. The first code with a letter then dumps.

use abap::syntax::{Expr, ExprKind, Kind, Slot};

use crate::builtin::rules::reading::conversion::{compared_number, unreadable};
use crate::builtin::rules::reading::flow::branches;
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let Some((text, Some(value))) = unreadable(site) else { return Ok(Vec::new()) };
    let (mut numbers, mut is_failing): (Vec<&Expr>, bool) = (Vec::new(), false);
    for &place in &site.body {
        let known = numbers.len();
        numbers.extend(place.statement().expressions().filter_map(|expr| compared_number(expr, text)));
        if place.kind == Kind::Case && place.get(Slot::Source) == Some(text) {
            let choices = branches(place).into_iter().skip(1).flat_map(|(head, _)| head.statement().all(Slot::Source));
            numbers.extend(choices.filter(|choice| matches!(choice.kind, ExprKind::Number(_))));
        }
        is_failing |= place == site.place && numbers.len() > known;
    }
    // `'01' = 1` is true and `'01' = '1'` is not, so the lengths must agree.
    if !is_failing || numbers.iter().any(|number| number.span.len() != value.chars().count()) {
        return Ok(Vec::new());
    }
    let name = site.title(text);
    let rewrite = numbers.iter().fold(Rewrite::of(site), |rewrite, number| rewrite.surround(number, "'", "'"));
    Ok(vec![rewrite.correction(
        format!("{} compares the text {name} with a number, and it holds '{value}'.{}", site.name(), site.inputs()),
        format!("{name} is now compared with texts, so a letter in it is just another value."),
        Basis::code(format!("the other branches of \"{}\" say what happens to other values", site.place.text())),
    )])
}
