//! Lines are appended to a sorted table, and do not come in the order of its key.

use abap::semantics::Shape;
use abap::syntax::{Kind, Slot};

use crate::builtin::rules::repair::{Basis, Doubt, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let place = site.place;
    let is_plain = place.kind == Kind::Append && !place.chained && place.get(Slot::To).is_none();
    let (Some(source), Some(table), true) = (place.get(Slot::Source), place.get(Slot::Table), is_plain) else {
        return Err(Doubt("the line is put at a place that the code chooses, and that may be meant".into()));
    };
    let reads_index =
        |next: &abap::semantics::Place| next.reads().iter().any(|read| read.path().as_deref() == Some("SY-TABIX"));
    if site.from(place).iter().skip(1).take(2).any(reads_index) {
        return Err(Doubt("the code goes on with SY-TABIX, which an INSERT does not set".into()));
    }
    let name = site.title(table);
    let basis = match place.type_of(table).shape {
        Shape::Table(own) if !own.unique || own.key == ["TABLE_LINE"] => {
            Basis::declaration(format!("{name} is sorted by {}", own.key.join(", ")))
        }
        Shape::Table(own) if !place.has_addition("LINES OF") => Basis::Open(format!(
            "Can two lines for {name} have the same {}? An INSERT would leave the second one out in silence.",
            own.key.join(", ")
        )),
        _ => Basis::Open(format!("Can two lines for {name} have the same key?")),
    };
    let keyword = place.span.start..place.span.start + "APPEND".len();
    let rewrite = Rewrite::of(site).replace(keyword, &site.code("INSERT", &[]));
    Ok(vec![rewrite.replace(source.span.end..table.span.start, &site.code(" INTO TABLE ", &[])).correction(
        format!(
            "{} appends to the sorted table {name}, and the lines do not come in the order of its key.",
            site.name()
        ),
        format!("Each line now goes to its place in {name}."),
        basis,
    )])
}
