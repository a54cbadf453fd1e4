//! A procedure raised an error as it should, and the code that called it is at fault.

use abap::dump::{Dump, Value};
use abap::{Statement, statements};

use crate::builtin::rules::flow::{collects, selected_table};
use crate::builtin::rules::guard::clearing;
use crate::builtin::rules::repair::{Repair, Rewrite};
use crate::builtin::rules::site::Site;
use crate::explain;

/// `site` is the call.
pub(super) fn repair(dump: &Dump, site: &Site) -> Option<Repair> {
    let shown = dump.source.iter().skip_while(|line| !line.stop).map(|line| line.text.as_str());
    let stop = statements(&shown.collect::<Vec<_>>().join("\n")).into_iter().next()?;
    match dump.runtime_error.as_deref()? {
        "RAISE_EXCEPTION" => unlisted_exception(dump, &stop, site),
        "UNCAUGHT_EXCEPTION" => incomplete_handler(dump, site),
        "ASSERTION_FAILED" => nothing_to_do(dump, &stop, site),
        _ => None,
    }
}

/// The caller tests `sy-subrc` after a call that cannot set it.
fn unlisted_exception(dump: &Dump, stop: &Statement, site: &Site) -> Option<Repair> {
    let exception = stop.word_after("RAISING").or(stop.word(1).filter(|_| stop.starts_with("RAISE")))?;
    let (call, check) = (site.statement(), site.body().get(site.at + 1)?);
    let tells_failure = ["<> 0", "NE 0", "= 0", "EQ 0", "IS INITIAL", "IS NOT INITIAL"];
    tells_failure.iter().find(|words| check.has(&format!("SY-SUBRC {words}")) && !check.starts_with("ASSERT"))?;

    let is_bracketed = call.tokens.last()?.is(")") && (call.is_call() || call.starts_with("CALL METHOD"));
    (is_bracketed || call.starts_with("CALL")).then_some(())?;
    let last = call.tokens.len() - 1 - usize::from(is_bracketed);
    let listed = call
        .after("EXCEPTIONS")
        .map(|start| call.tokens[start..].iter().filter_map(|token| token.text.parse::<u32>().ok()));
    let entry = format!(" {} = {}", exception.to_lowercase(), listed.and_then(Iterator::max).unwrap_or(0) + 1);
    let added = if call.has("EXCEPTIONS") { entry } else { site.keywords(" EXCEPTIONS") + &entry };
    let mut rewrite = Rewrite::of(site).surround(call, last..last + 1, "", &added);
    // Arguments without a section are allowed only where there is no other.
    let open = (0..last).rfind(|&at| is_bracketed && call.closing(at) == Some(last + 1) && call.has_at(at, "("));
    let sections = ["EXPORTING", "IMPORTING", "CHANGING", "RECEIVING", "EXCEPTIONS"];
    if let Some(open) = open.filter(|&open| !sections.iter().any(|word| call.has_at(open + 1, word))) {
        call.has_at(open + 2, "=").then_some(())?;
        rewrite = rewrite.surround(call, open..open + 1, "", &site.keywords(" EXPORTING"));
    }
    let method = &site.method.name;
    Some(rewrite.repair(
        format!("{} {method} tests SY-SUBRC after that call, but does not list {exception} in it.", explain(dump)),
        format!("{exception} now sets SY-SUBRC, so that \"{}\" in {method} deals with it.", site.whole(check)),
    ))
}

/// The call stands in a `TRY` whose only handler is for another of the application's exceptions.
fn incomplete_handler(dump: &Dump, site: &Site) -> Option<Repair> {
    let is_own = |class: &&str| class.contains("CX_") && !class.starts_with("CX_");
    let mut chain = dump.exceptions.iter().map(|exception| exception.class.as_str()).chain(dump.exception.as_deref());
    let exception = chain.find(is_own)?;
    let block = site.blocks.around(site.at).filter(|block| site.body()[block.start()].starts_with("TRY")).last()?;
    let [_, head] = block.heads[..] else { return None };
    let handler = &site.body()[head];
    let last = handler.after("INTO").map_or(handler.tokens.len(), |after| after - 1) - 1;
    let caught = handler.word(last).filter(|class| is_own(class) && site.at < head && handler.starts_with("CATCH"))?;
    // What is not declared is not meant to be handled.
    let callee = dump
        .stack
        .first()
        .and_then(|frame| site.target.types.signature(frame.class.as_ref()?, frame.procedure.as_ref()?))?;
    [exception, caught]
        .iter()
        .all(|class| callee.1.exceptions.iter().any(|declared| declared == class))
        .then_some(())?;

    let method = &site.method.name;
    let rewrite = Rewrite::of(site).surround(handler, last..last + 1, "", &format!(" {}", exception.to_lowercase()));
    Some(rewrite.repair(
        format!("{} {method} handles {caught} from that call, but not {exception}.", explain(dump)),
        format!("{method} now treats {exception} as it treats {caught}. Check that the handler suits both."),
    ))
}

/// The caller filters a table down to nothing, and hands it to a procedure that insists on lines.
fn nothing_to_do(dump: &Dump, stop: &Statement, site: &Site) -> Option<Repair> {
    let forms = ["ASSERT $ IS NOT INITIAL", "ASSERT NOT $ IS INITIAL", "ASSERT LINES( $ ) > 0"];
    let is_empty = |value: &Value| matches!(value, Value::Table { lines: 0, .. });
    let mut empty = dump.variables().iter().filter(|variable| is_empty(&variable.value));
    empty.find(|variable| {
        forms
            .iter()
            .any(|form| stop.normal().replace("[]", "") == form.replace('$', variable.name.trim_end_matches("[]")))
    })?;

    let (call, body) = (site.statement(), site.body());
    let is_filtered = |name: &str| {
        let filters = |at: usize| {
            let statement = &body[at];
            let picks = collects(statement)
                && (site.blocks.conditions(at).len() > 1
                    || site.pass(at).is_some_and(|pass| body[pass.start - 1].has("WHERE")));
            statement.mentions(name) && (picks || statement.has("WHERE") || statement.has("FILTER"))
        };
        site.is_local(name)
            && (0..site.at).any(filters)
            && !site.writers(name).into_iter().any(|w| selected_table(w).is_some())
    };
    let mut tables = call.tokens.iter().filter_map(|token| token.word());
    let table = tables.find(|name| site.value(name).as_ref().is_some_and(is_empty) && is_filtered(name))?;
    let is_just_the_call = call.assignment().map_or(call.is_call() || call.starts_with("CALL"), |operator| {
        call.operand(operator + 1).end == call.tokens.len()
            && !site.is_local(call.word(0).unwrap_or_default())
            && call.declared_names().is_empty()
    });
    is_just_the_call.then_some(())?;

    let mut tail = Vec::from_iter(
        clearing(site, site.at).ok()?.into_iter().flat_map(|clear| [site.keywords("ELSE."), format!("  {clear}.")]),
    );
    tail.push(site.keywords("ENDIF."));
    let head = site.code("IF $ IS NOT INITIAL.", &[&table.to_lowercase()]);
    let method = &site.method.name;
    Some(Rewrite::of(site).wrap(site.at..site.at + 1, &head, 2, &tail).ok()?.repair(
        format!("{} {method} filters {table} and passes it on, even when no line is left.", explain(dump)),
        format!("When no line of {table} is left, {method} skips \"{}\". The ASSERT stays.", site.whole(call)),
    ))
}
