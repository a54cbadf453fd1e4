//! A table is filled with keys in one letter case, and is searched with a key as it came.

use abap::semantics::{Builtin, Place};
use abap::syntax::{Comparison, Kind};

use crate::builtin::rules::reading::expressions::function;
use crate::builtin::rules::reading::lookup::Lookup;
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let Some(lookup) = Lookup::only_failed(site) else { return Ok(Vec::new()) };
    let fillers: Vec<Place> = lookup
        .writers()
        .iter()
        .filter_map(|writer| writer.procedure())
        .filter(|own| *own != site.procedure)
        .flat_map(|own| own.body())
        .collect();
    let mut repairs = Vec::new();
    for (part, (column, key)) in lookup.key.iter().zip(lookup.sought(site)) {
        let is_text = matches!(lookup.place.type_of(part.value).builtin(), Some(Builtin::C | Builtin::String));
        let Some(key) = key.filter(|_| is_text && part.comparison == Comparison::Equal && part.value.is_data()) else {
            continue;
        };
        for (conversion, case, converted) in
            [("TO_UPPER", "UPPER CASE", key.to_uppercase()), ("TO_LOWER", "LOWER CASE", key.to_lowercase())]
        {
            let converts = |place: &&Place| {
                place.expressions().any(|own| function(own) == Some(conversion))
                    || (place.kind == Kind::Translate && place.has_addition(case))
            };
            let (filler, is_shown) =
                (fillers.iter().find(converts), lookup.has_row(site, &[(column, Some(converted.clone()))]));
            if converted == key || (filler.is_none() && !is_shown) {
                continue;
            }
            let (name, table, case) = (site.title(part.value), site.title(lookup.table), case.to_lowercase());
            repairs.push(
                Rewrite::of(site).surround(part.value, &format!("{}( ", conversion.to_lowercase()), " )").correction(
                    format!(
                        "{table} holds its keys in {case}, and {} looks for {name} as it came.{}",
                        site.name(),
                        site.inputs()
                    ),
                    format!("{name} is now looked for in {case}."),
                    Basis::code_or(
                        filler.map(|filler| format!("\"{}\" converts the keys that go into {table}", filler.text())),
                        format!("Are all keys in {table} in {case}, and should {name} match whatever its case?"),
                    ),
                ),
            );
        }
    }
    Ok(repairs)
}
