//! The code fails on one variable, and another of the same type is never read, or is the one that the comments name.

use abap::semantics::{Builtin, Place, Shape, Variable, VariableKind};
use abap::syntax::{Expr, ExprKind, Kind, Visibility};

use crate::builtin::rules::failure::Failure;
use crate::builtin::rules::reading::comments::Comments;
use crate::builtin::rules::reading::expressions::{Assignment, argument_of, contains, distinct, function, last_name};
use crate::builtin::rules::reading::failed::{failing_operands, zero_divisor};
use crate::builtin::rules::reading::flow::{always_precedes, feeding_variables, is_never_set, unused};
use crate::builtin::rules::reading::lookup::Lookup;
use crate::builtin::rules::reading::words::{Stems, are_alike};
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;
use crate::explain;

const MOST_RIVALS: usize = 8;
/// What limits a value or brings it into a standard form.
const TAMING: &[&str] =
    &["NMIN", "NMAX", "ABS", "TO_UPPER", "TO_LOWER", "CONDENSE", "REPLACE", "TRANSLATE", "SHIFT_LEFT"];

pub(super) fn check(site: &FaultSite) -> Repairs {
    let (mut repairs, operands) = (Vec::new(), failing_operands(site));
    let (mut rivals, documented) = (unused(site), documented_divisor(site));
    rivals.extend(unread_attributes(site));
    rivals.truncate(MOST_RIVALS);
    for variable in documented.into_iter().chain(rivals.iter().copied()) {
        for &(user, operand) in &operands {
            let setter = user.definitions(variable).into_iter().rfind(|own| !own.kind.is_declaration());
            if variable.kind() == VariableKind::Local && setter.is_none() {
                continue;
            }
            for used in
                distinct(operand.reads().into_iter()).into_iter().filter(|used| has_same_type(user, used, variable))
            {
                let (old, new) = (site.title(used), variable.name());
                let reason = setter.and_then(|setter| {
                    is_made_safe(setter, used, user).then(|| format!("\"{}\" makes it safe", setter.text()))
                });
                let reason =
                    reason.or_else(|| fits_column(site, used, new)).or_else(|| is_the_filled_one(site, used, variable));
                let basis = Basis::code_or(
                    reason.filter(|_| rivals.contains(&variable)).map(|own| format!("{own}, and nothing used {new}")),
                    format!("Is {new} meant where \"{}\" has {old}?", user.text()),
                );
                let same = operand.walk().filter(|part| *part == used);
                let rewrite = same
                    .fold(Rewrite::of(site), |rewrite, part| rewrite.replace(part.span.clone(), &new.to_lowercase()));
                repairs.push(rewrite.correction(
                    format!("{} {} has {new} at hand, and goes on with {old}.", explain(site.dump), site.name()),
                    format!(
                        "\"{}\" now uses {new}. That changes the outcome wherever it differs from {old}.",
                        user.text()
                    ),
                    basis,
                ));
            }
        }
    }
    Ok(repairs)
}

/// Private ones that get a value, and that nothing reads.
fn unread_attributes<'a>(site: &FaultSite<'a>) -> Vec<Variable<'a>> {
    let is_unread = |own: &Variable| {
        let writers = own.writers();
        let is_private = own.kind() == VariableKind::Attribute && own.visibility() == Visibility::Private;
        is_private && !writers.is_empty() && own.readers().iter().all(|reader| writers.contains(reader))
    };
    site.procedure.class().map(|class| class.attributes()).unwrap_or_default().into_iter().filter(is_unread).collect()
}

/// The comments say "per closed ticket" or "if none is closed", and the divisor is not called so, but this variable is.
fn documented_divisor<'a>(site: &FaultSite<'a>) -> Option<Variable<'a>> {
    let divisor = zero_divisor(site).filter(|_| site.failure == Some(Failure::ZeroDivisor))?;
    let comments = Comments::of(site);
    let after_per = comments.sentences().flat_map(|own| own.words().skip_while(|word| *word != "per").take(3));
    let words: Vec<&String> = comments.sentences().flat_map(|own| &own.condition).chain(after_per).collect();
    let is_named = |stems: Stems| words.iter().any(|word| stems.has(word));
    let (own, read) = (
        Stems::of(divisor.walk().filter_map(last_name)),
        [site.place.read_variables(), feeding_variables(site.place, divisor)].concat(),
    );
    let mut others = site.procedure.parameters().into_iter().chain(site.procedure.locals());
    others.find(|other| {
        let is_number = other.ty().builtin().is_some_and(Builtin::is_numeric);
        let theirs = Stems::of([other.name()]);
        is_number
            && !read.contains(other)
            && !site.outputs().contains(other)
            && is_named(theirs.clone().without(&own))
            && !is_named(own.clone().without(&theirs))
    })
}

fn has_same_type(place: Place, used: &Expr, variable: Variable) -> bool {
    let (own, other) = (place.type_of(used), variable.ty());
    let is_text = |kind: Builtin| !kind.is_numeric();
    match (own.builtin(), other.builtin()) {
        (Some(own), Some(other)) => is_text(own) == is_text(other),
        _ => own.shape == other.shape || (matches!(other.shape, Shape::Unknown(_)) && own.builtin().is_some()),
    }
}

/// Whether the unused variable is a tamed form of the used one.
fn is_made_safe(setter: Place, used: &Expr, user: Place) -> bool {
    let Some(Assignment { value, .. }) = Assignment::of(setter.statement()) else { return false };
    let is_measured = |read: &Expr| {
        value.walk().filter_map(|part| argument_of(part, &["LINES", "STRLEN"])).any(|own| contains(own, read))
    };
    let is_tamed = value.walk().any(|part| {
        function(part).is_some_and(|name| TAMING.contains(&name))
            || matches!(part.kind, ExprKind::Template(_)) && setter.text().to_uppercase().contains("ALPHA")
    });
    is_tamed && always_precedes(setter, user) && value.reads().iter().any(|read| *read == used && !is_measured(read))
}

/// The key's column is named like the unused variable, and not like the used one.
fn fits_column(site: &FaultSite, used: &Expr, new: &str) -> Option<String> {
    let lookup = Lookup::only_failed(site)?;
    let part = lookup.key.iter().find(|part| part.value == used)?;
    (are_alike(part.column, new) && !are_alike(part.column, &site.title(used)))
        .then(|| format!("the key is {}", part.column))
}

/// The used variable never gets a value, and the unused one does.
fn is_the_filled_one(site: &FaultSite, used: &Expr, variable: Variable) -> Option<String> {
    let is_unset = site.place.variable(used).is_some_and(is_never_set);
    let counting =
        variable.writers().into_iter().find(|writer| writer.kind != Kind::Clear && !writer.kind.is_declaration())?;
    is_unset.then(|| format!("\"{}\" gives it a value, while {} never gets one", counting.text(), site.title(used)))
}
