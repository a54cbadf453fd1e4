//! MOVE_CAST_ERROR: an object is not of the class that the code takes it for.

use abap::Statement;

use crate::builtin::rules::convention::{Unusable, WayOut};
use crate::builtin::rules::flow::{assigned, roots};
use crate::builtin::rules::repair::Repair;
use crate::builtin::rules::site::Site;
use crate::builtin::rules::{Doubt, doubts};
use crate::explain;

pub(super) fn fits(statement: &Statement) -> bool {
    statement.has("?=") || statement.has("? TO") || statement.has("CAST")
}

/// A handler, since `IS INSTANCE OF` needs release 7.50.
pub(super) fn repair(site: &Site) -> Result<Repair, Doubt> {
    doubts::about_unused(site)?;
    let statement = site.statement();
    let names = roots(statement, 0..statement.tokens.len());
    let is_about_class = |head: &usize| site.body()[*head].has("INSTANCE OF") || site.body()[*head].has("TYPE OF");
    if site.blocks.conditions(site.at).iter().any(is_about_class) {
        return Err(Doubt("the object's class is checked already, so that check may be the fault".into()));
    }
    let result = Vec::from_iter(assigned(statement).or(statement.word_after("TO")));
    let way = WayOut::usual(site, site.at, &Unusable::Value(names))
        .or_else(|| WayOut::with_nothing(site, site.at, &result))
        .ok_or_else(|| doubts::unstated(site))?;
    let cause = format!("{} {} expects objects of one class only.", explain(site.dump), site.method.name);
    way.catching(site, site.at..site.at + 1, "cx_sy_move_cast_error", "the object is of another class", cause)
}
