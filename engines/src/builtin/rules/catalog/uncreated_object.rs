//! An object is used before anything has created it.

use abap::semantics::{Place, Variable};
use abap::syntax::{Expr, Kind, Visibility};

use crate::builtin::rules::guard::is_checked;
use crate::builtin::rules::reading::failed::initial_references;
use crate::builtin::rules::reading::flow::{always_precedes, branches, is_never_set, is_own};
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::{Rewrite, copy_of, if_block};
use crate::builtin::rules::site::FaultSite;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let [reference] = initial_references(site)[..] else { return Ok(Vec::new()) };
    let Some(variable) = site.place.variable(reference).filter(|own| {
        reference.root() == Some(own.name()) && reference.path().is_some_and(|path| path.ends_with(own.name()))
    }) else {
        return Ok(Vec::new());
    };
    let (name, written) = (variable.name(), site.written(reference));
    let (creation, why, basis) = if let Some(creation) = on_first_use(reference, variable) {
        let sibling = creation.procedure().map_or("", |own| own.name());
        (
            copy_of(creation, &[]),
            format!("only {sibling} creates it"),
            Basis::code(format!("{sibling} creates it in this way on first use")),
        )
    } else if is_never_set(variable) && has_one_way_to_create(site, variable) {
        let basis = Basis::declaration(format!(
            "\"{}\" names the one class that it can be, which needs no input",
            variable.place().text()
        ));
        (site.code("CREATE OBJECT $.", &[&written]), "nothing ever creates it".into(), basis)
    } else {
        return Ok(Vec::new());
    };
    let lines = if_block(site, &site.code("$ IS NOT BOUND", &[&written]), &[creation]);
    let first = site
        .body
        .iter()
        .copied()
        .find(|place| place.read_variables().contains(&variable) && place.conditions().is_empty())
        .filter(|first| first.index() < site.place.index());
    let uses = site.from(site.place).iter().filter(|place| place.read_variables().contains(&variable));
    let is_enough = uses.skip(1).all(|later| always_precedes(site.place, *later));
    let place = first.or(site.place.conditions().first().copied().filter(|_| !is_enough)).unwrap_or(site.place);
    Ok(vec![Rewrite::of(site).before(place, &lines)?.correction(
        format!("{} uses {name} while it is initial: {why}.{}", site.name(), site.inputs()),
        format!("{} now creates {name} when it is initial.", site.name()),
        basis,
    )])
}

/// Another method's `IF reference IS NOT BOUND. CREATE OBJECT reference. ENDIF.`, if it needs nothing of that method.
fn on_first_use<'a>(reference: &Expr, variable: Variable<'a>) -> Option<Place<'a>> {
    variable.writers().into_iter().filter(|_| !is_own(variable)).find(|writer| {
        let head = writer.previous().filter(|head| head.kind == Kind::If && is_checked(*head, reference));
        let is_alone = head.is_some_and(|head| matches!(&branches(head)[..], [(_, inside)] if inside.len() == 1));
        is_alone && writer.kind != Kind::Clear && !writer.read_variables().into_iter().any(is_own)
    })
}

fn has_one_way_to_create(site: &FaultSite, variable: Variable) -> bool {
    let ty = variable.ty();
    let Some(class) = site.program.class_of(&ty) else { return false };
    let inputs = |class: abap::semantics::Class| {
        class
            .method("CONSTRUCTOR")
            .map(|own| own.parameters().iter().map(|own| own.ty()).collect::<Vec<_>>())
            .unwrap_or_default()
    };
    let mut handed_in = site
        .procedure
        .parameters()
        .into_iter()
        .map(|own| own.ty())
        .chain(site.procedure.class().map(inputs).unwrap_or_default());
    let is_concrete = !class.is_interface()
        && !class.is_abstract()
        && class.creation() == Visibility::Public
        && class.subtypes().iter().all(|own| *own == class);
    is_concrete && inputs(class).is_empty() && !handed_in.any(|own| site.program.class_of(&own) == Some(class))
}
