//! A procedure raises an exception that it declares, and its caller neither catches it nor passes it on.

use abap::syntax::{Kind, Slot};

use crate::builtin::rules::guard::Handling;
use crate::builtin::rules::reading::comments::{Comments, Says};
use crate::builtin::rules::reading::flow::{branches, is_in_loop, raised};
use crate::builtin::rules::reading::words::Stems;
use crate::builtin::rules::repair::{Basis, Repair, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::{FaultSite, declared_exceptions};
use crate::explain;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let Some((_, method)) = site.failed_call() else { return Ok(Vec::new()) };
    let declared = &method.signature().exceptions;
    let in_dump = site.dump.exceptions.iter().map(|own| own.class.clone()).chain(site.dump.exception.clone());
    // What is not declared is not meant to be handled.
    let exception = site.stop.and_then(raised).into_iter().chain(in_dump).find(|own| declared.contains(own));
    let Some(exception) = exception.filter(|own| !declared_exceptions(site.procedure).contains(own)) else {
        return Ok(Vec::new());
    };
    let (caller, callee) = (site.name(), method.name());
    let cause = format!("{} {caller} calls {callee}, and does not handle {exception}.", explain(site.dump));

    let enclosing = site.before(site.place).iter().rfind(|head| {
        head.kind == Kind::Try && branches(**head).first().is_some_and(|(_, inside)| inside.contains(&site.place))
    });
    let handlers = enclosing.map(|head| branches(*head).split_off(1)).unwrap_or_default();
    if let [(handler, reaction)] = &handlers[..]
        && let Some(caught) = handler
            .statement()
            .all(Slot::Class)
            .last()
            .filter(|own| own.name().is_some_and(|name| declared.iter().any(|own| own == name)))
    {
        let name = site.title(caught);
        let comments = Comments::of(site);
        let topic = Stems::of([exception.as_str()]);
        let is_general = reaction
            .iter()
            .all(|place| place.expressions().all(|own| own.constant().is_none_or(|text| text.len() <= 1)));
        let is_unopposed = comments.remark(site, &topic).is_none_or(|own| own.says != Says::SomethingElse);
        let basis = Basis::code_or(
            (is_general && is_unopposed)
                .then(|| format!("\"{}\" says what {caller} does when {callee} fails", handler.text())),
            format!("Is what {caller} does for {name} right for {exception} too?"),
        );
        let rewrite = Rewrite::of(site).surround(caught, "", &format!(" {}", exception.to_lowercase()));
        return Ok(vec![rewrite.correction(
            cause,
            format!("{caller} now treats {exception} as it treats {name}."),
            basis,
        )]);
    }
    let when = format!("{callee} raises {exception}");
    let Handling { lines, what, intended, basis } = Handling::of(site, &exception, &when)?;
    let rewrite = Rewrite::of(site).catching(site.place, site.place, &exception, &lines)?;
    Ok(vec![Repair {
        intended,
        skips_row: is_in_loop(site.place),
        ..rewrite.correction(cause, format!("When {when}, {caller} {what} instead of dumping."), basis)
    }])
}
