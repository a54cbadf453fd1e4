//! A number comes with a decimal comma. As `1,500` can be read in two ways, a comment must announce that.

use abap::semantics::VariableKind;

use crate::builtin::rules::reading::comments::Comments;
use crate::builtin::rules::reading::conversion::{is_number_in_other_notation, unreadable};
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let Some((text, Some(value))) = unreadable(site) else { return Ok(Vec::new()) };
    let has_decimal_comma =
        !value.contains(['.', ' ', '\'']) && value.split_once(',').is_some_and(|(_, decimals)| decimals.len() <= 2);
    if !is_number_in_other_notation(&value) || !has_decimal_comma {
        return Ok(Vec::new());
    }
    let (name, comments) = (site.title(text), Comments::of(site));
    let announced =
        comments.mention("comma komma dezimalkomma").filter(|sentence| sentence.has_start("decimal dezimal"));
    let may_group =
        comments.sentences().any(|own| own.has_start("thousand group tausend") && !own.has("no without not ohne kein"));
    let basis = match announced.filter(|_| !may_group) {
        Some(sentence) => Basis::documentation(&sentence.text),
        None => {
            Basis::Open(format!("Is a comma in {name} always the decimal point, and is it the only other notation?"))
        }
    };
    let rewrite = match site
        .place
        .variable(text)
        .is_some_and(|own| own.kind() == VariableKind::Local && !own.is_field_symbol())
    {
        true => {
            Rewrite::of(site).before(site.place, &[site.code("TRANSLATE $ USING ',.'.", &[&site.written(text)])])?
        }
        false => Rewrite::of(site).surround(text, "translate( val = ", " from = `,` to = `.` )"),
    };
    let cause = format!("{} uses the text {name} as a number, and it holds '{value}'.", site.name());
    Ok(vec![rewrite.correction(cause, format!("A comma in {name} is now read as the decimal point."), basis)])
}
