//! A function module or method raises a classic exception, and its caller does not list it under `EXCEPTIONS`.

use abap::syntax::{Kind, Passing};

use crate::builtin::rules::guard::{Handling, return_code};
use crate::builtin::rules::reading::flow::{is_in_loop, raised};
use crate::builtin::rules::repair::{Basis, Doubt, Repair, Repairs};
use crate::builtin::rules::rewrite::{Rewrite, if_block};
use crate::builtin::rules::site::FaultSite;
use crate::explain;

pub(super) fn check(site: &FaultSite) -> Repairs {
    site.stop.and_then(raised).map_or(Ok(Vec::new()), |exception| Ok(Vec::from_iter(listing(site, &exception)?)))
}

/// `None` if the call lists it already.
pub(in crate::builtin::rules) fn listing(site: &FaultSite, exception: &str) -> Result<Option<Repair>, Doubt> {
    let cannot = || Doubt(format!("\"{}\" cannot take EXCEPTIONS in the form that it has", site.place.text()));
    let (invocation, method) = site.failed_call().ok_or_else(cannot)?;
    let call = invocation.call.ok_or_else(cannot)?;
    if call.exceptions().any(|listed| listed == exception || listed == "OTHERS") {
        return Ok(None);
    }
    if !matches!(site.place.kind, Kind::Call | Kind::CallFunction) || site.place.chained {
        return Err(cannot());
    }
    let numbers = call
        .arguments
        .iter()
        .filter(|own| own.passing == Passing::Exceptions)
        .filter_map(|own| own.value.constant()?.parse::<u16>().ok());
    let (listed, source) = (numbers.max(), site.place.tree().source());
    let is_bracketed = source[..site.place.span.end - 1].trim_end().ends_with(')')
        && call.arguments.last().is_none_or(|last| source[last.value.span.end..site.place.span.end].contains(')'));
    let end = call.arguments.last().map_or_else(
        || source[..site.place.span.end - 1].trim_end().trim_end_matches(')').trim_end().len(),
        |last| last.value.span.end,
    );

    // The other exceptions would end in the same dump.
    let unlisted = method.signature().exceptions.iter().filter(|own| !call.exceptions().any(|listed| listed == *own));
    let tests_any_failure = site.place.next().is_some_and(|next| {
        next.kind != Kind::Assert
            && next
                .expressions()
                .any(|own| return_code(own).is_some() && !site.written(own).ends_with(|c| matches!(c, '1'..='9')))
    });
    let is_checked = site.place.next().is_some_and(|next| next.reads_subrc());
    let added: Vec<&str> = if listed.is_none() { unlisted.map(String::as_str).collect() } else { vec![exception] };
    let line = &source[source[..site.place.span.start].rfind('\n').map_or(0, |at| at + 1)..site.place.span.start];
    let (section, entry) = if site.place.lines.start() < site.place.lines.end() {
        (format!("\n{line}  "), format!("\n{line}    "))
    } else {
        (" ".into(), " ".into())
    };
    let mut text = if listed.is_none() { section + &site.code("EXCEPTIONS", &[]) } else { String::new() };
    for (name, number) in added.iter().zip(u32::from(listed.unwrap_or(0)) + 1..) {
        text += &format!("{entry}{} = {number}", name.to_lowercase());
    }
    let mut rewrite = Rewrite::of(site).replace(end..end, &text);
    // Arguments without a section are allowed only where there is no other.
    if let Some(first) = call
        .arguments
        .first()
        .filter(|first| is_bracketed && first.passing == Passing::Exporting && !site.place.has_addition("EXPORTING"))
    {
        let open = source[..first.value.span.start].rfind('(').ok_or_else(cannot)? + 1;
        let parameter = method
            .parameters()
            .into_iter()
            .find(|own| first.name.is_none() && invocation.argument(own.name()).is_some());
        let name = parameter.map(|own| format!(" {} =", own.name().to_lowercase())).unwrap_or_default();
        rewrite = rewrite.replace(open..open, &(site.code(" EXPORTING", &[]) + &name));
    }

    let (caller, cause) = (
        site.name(),
        format!("{} {} calls {} without {exception} under EXCEPTIONS.", explain(site.dump), site.name(), method.name()),
    );
    if let Some(check) = site.place.next().filter(|_| is_checked) {
        let reason = format!("\"{}\" in {caller} says what happens when the call fails", check.text());
        // A branch that is written for one exception may not suit another.
        let basis = Basis::code_or(
            Some(reason).filter(|_| tests_any_failure && listed.is_none()),
            format!("Is what {caller} does after \"{}\" right for {exception} too?", check.text()),
        );
        return Ok(Some(rewrite.correction(
            cause,
            format!("{exception} now sets SY-SUBRC, so that \"{}\" deals with it.", check.text()),
            basis,
        )));
    }
    let when = format!("{} raises {exception}", method.name());
    let Handling { lines, what, intended, basis } = Handling::of(site, exception, &when)?;
    let rewrite = rewrite.after(site.place, &if_block(site, "sy-subrc <> 0", &lines))?;
    Ok(Some(Repair {
        intended,
        skips_row: is_in_loop(site.place),
        ..rewrite.correction(cause, format!("When {when}, {caller} {what} instead of dumping."), basis)
    }))
}
