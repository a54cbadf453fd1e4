//! Dumps that come from too much work: time, memory, or a statement too large for the database.
//!
//! The program stops wherever it happens to be, so the cause is sought in the loops around every frame of the stack.

use std::collections::HashSet;

use super::fault::value_of;
use super::{Active, Slice, Step, quote, shortened, title};
use crate::dump::{Dump, Value};
use crate::semantics::{Place, Procedure};
use crate::syntax::{Comparison, Expr, ExprKind, Kind, Slot};

/// A name matches by its start.
const RUNAWAYS: [&str; 9] = [
    "TIME_OUT",
    "TSV_",
    "SYSTEM_NO_ROLL",
    "MEMORY_NO_",
    "SYSTEM_IMODE_TOO_LARGE",
    "DBSQL_",
    "DBIF_RSQL_",
    "SAPSQL_STMNT",
    "ITAB_TOO_",
];
/// A recursion that is deeper than this is taken for one without an end.
const DEEP_RECURSION: u32 = 200;

/// Whether a dump comes from a lack of time or memory, or from the database.
pub fn is_runaway(dump: &Dump) -> bool {
    let error = dump.runtime_error.as_deref().unwrap_or_default();
    RUNAWAYS.iter().any(|start| error.starts_with(start)) && !error.contains("DUPLICATE_KEY")
}

pub(super) fn explain<'p>(mut slice: Slice<'p>, dump: &Dump, stack: &[Active<'_, 'p>]) -> Slice<'p> {
    let (error, stop) = (dump.runtime_error.as_deref().unwrap_or_default(), slice.stop);
    let mut seen = HashSet::new();
    let places = stack.iter().map(|frame| frame.place).filter(|&place| seen.insert(place));
    let loops: Vec<Place> = places.flat_map(loops_at).collect();
    let of_statement = [all_entries(stop, dump), large_range(stop, dump)];
    let mut steps: Vec<Step> = of_statement.into_iter().flatten().collect();
    if !error.starts_with("DB") && !error.starts_with("SAPSQL") {
        steps.extend(recursion(dump, stack));
        steps.extend(loops.iter().copied().filter_map(endless));
        let in_loops = loops.iter().flat_map(|head| head.extent()).filter(|_| error == "TIME_OUT");
        let mut selects = [stop].into_iter().filter(|_| !loops.is_empty()).chain(in_loops);
        steps.extend(selects.find_map(|place| repeated_select(place, &loops)));
        steps.extend(whole_table(stop));
        steps.extend(loops.iter().copied().filter_map(open_ended));
        steps.extend(nested(&loops).filter(|_| error == "TIME_OUT"));
    }
    slice.is_explained = !steps.is_empty();
    slice.origin = steps.first().map_or(stop, |first| first.place);
    slice.cause = match steps.first() {
        Some(Step { place, why }) => format!("{}, line {}, {why}.", title(*place), place.line()),
        None => format!("It was at {}, line {}: {}.", title(stop), stop.line(), shortened(&stop.text())),
    };
    seen.clear();
    steps.retain(|step| seen.insert(step.place));
    Slice { steps, ..slice }
}

/// The loops that a statement stands in, opens or closes, innermost first.
fn loops_at(place: Place) -> Vec<Place> {
    let at = place.index();
    let own = place.tree().blocks().iter().find(|block| block.is_loop && (block.start() == at || block.end == at));
    own.map(|block| place.beside(block.start())).into_iter().chain(place.loops()).collect()
}

pub(super) fn all_entries<'p>(place: Place<'p>, dump: &Dump) -> Option<Step<'p>> {
    let entries = place.statement().get(Slot::Entries)?;
    let name = quote(place, entries);
    let state = match value_of(dump, entries) {
        Some(Value::Table { lines: 0, .. }) => format!("{name}, which is empty"),
        None if !super::similar::is_asked_about(place, entries) => format!("{name} without asking whether it is empty"),
        _ => return None,
    };
    Some(Step {
        place,
        why: format!(
            "selects FOR ALL ENTRIES IN {state}. With an empty table the whole WHERE is dropped, and every row is read"
        ),
    })
}

fn large_range<'p>(place: Place<'p>, dump: &Dump) -> Option<Step<'p>> {
    let ranges = place.statement().get(Slot::Where)?.walk().filter_map(|expr| match &expr.kind {
        ExprKind::Compare(Comparison::In, _, range) if range.is_data() => Some(&**range),
        _ => None,
    });
    let lines =
        |range: &Expr| if let Some(Value::Table { lines, .. }) = value_of(dump, range) { Some(*lines) } else { None };
    let range = ranges.max_by_key(|range| lines(range))?;
    let error = dump.runtime_error.as_deref()?;
    let is_too_large = error.contains("TOO_LARGE") || error.contains("INVALID_RSQL") || lines(range) > Some(2000);
    let size = lines(range).map(|lines| format!(" of {lines} lines")).unwrap_or_default();
    let why =
        format!("puts the range {}{size} into one SQL statement, whose size the database limits", quote(place, range));
    (is_too_large && place.get(Slot::Database).is_some()).then_some(Step { place, why })
}

fn recursion<'p>(dump: &Dump, stack: &[Active<'_, 'p>]) -> Option<Step<'p>> {
    let depth = dump.stack_depth.unwrap_or(dump.stack.len() as u32);
    let is_repeated = |frame: &&Active| {
        frame.callee.is_some() && stack.iter().filter(|other| other.place == frame.place).nth(1).is_some()
    };
    let place = stack.iter().take(DEEP_RECURSION as usize).find(is_repeated)?.place;
    let why = format!("is part of a recursion that is {depth} calls deep: {}", shortened(&place.text()));
    (depth > DEEP_RECURSION || dump.runtime_error.as_deref() == Some("SYSTEM_NO_ROLL")).then_some(Step { place, why })
}

/// A loop that nothing in it can end.
fn endless(head: Place) -> Option<Step> {
    let body = &head.extent()[1..];
    let leaves = |place: &Place| match place.kind {
        Kind::Exit => place.loops().first() == Some(&head),
        kind => matches!(kind, Kind::Return | Kind::Leave | Kind::Raise | Kind::RaiseException | Kind::Macro),
    };
    let why = match head.kind {
        Kind::Loop => {
            let table = head.statement().get(Slot::Table)?;
            let adding = body
                .iter()
                .find(|own| matches!(own.kind, Kind::Append | Kind::Insert) && own.get(Slot::Table) == Some(table))?;
            let why =
                format!("adds rows to {} inside the loop over that table, which then never ends", quote(head, table));
            return Some(Step { place: *adding, why });
        }
        _ if body.iter().any(leaves) => return None,
        Kind::Do if head.get(Slot::Times).is_none() => {
            "starts a DO loop that has neither TIMES nor a way out".to_owned()
        }
        Kind::While => {
            let (asked, condition) = (head.read_variables(), head.statement().get(Slot::Condition)?);
            let called =
                body.iter().flat_map(|own| own.invocations()).flat_map(|own| own.procedures().collect::<Vec<_>>());
            let running = body.iter().copied().chain(called.flat_map(Procedure::reachable).flat_map(Procedure::body));
            let is_changed = running.flat_map(Place::written_variables).any(|written| asked.contains(&written));
            let asks_system =
                condition.reads().iter().any(|read| read.root() == Some("SY")) || !head.invocations().is_empty();
            (!is_changed && !asks_system)
                .then(|| format!("loops while {}, and nothing in the loop changes that", quote(head, condition)))?
        }
        _ => return None,
    };
    Some(Step { place: head, why })
}

/// A loop whose end depends on the data.
fn open_ended(head: Place) -> Option<Step> {
    let is_open = head.kind == Kind::While || (head.kind == Kind::Do && head.get(Slot::Times).is_none());
    let skips = head
        .extent()
        .into_iter()
        .find(|own| matches!(own.kind, Kind::Continue | Kind::Check) && own.loops().first() == Some(&head));
    let hint =
        skips.map(|skip| format!(". Line {} can skip the rest of a pass, and with it the step forward", skip.line()));
    let why =
        format!("starts a loop that did not come to its end: {}{}", shortened(&head.text()), hint.unwrap_or_default());
    is_open.then_some(Step { place: head, why })
}

fn repeated_select<'p>(place: Place<'p>, loops: &[Place<'p>]) -> Option<Step<'p>> {
    let table = place.statement().get(Slot::Database).filter(|_| place.kind == Kind::Select)?;
    let head = place.loops().into_iter().chain(loops.iter().copied()).find(|&head| head != place)?;
    let why = format!(
        "selects from {} once for each pass of the loop in {}, line {}",
        quote(place, table),
        title(head),
        head.line()
    );
    Some(Step { place, why })
}

fn whole_table(place: Place) -> Option<Step> {
    let table = place.statement().get(Slot::Database).filter(|_| place.kind == Kind::Select)?;
    let is_limited = ["WHERE", "UP TO", "SINGLE", "PACKAGE SIZE"].iter().any(|words| place.has_addition(words));
    (!is_limited).then(|| Step { place, why: format!("reads all of {}, with no WHERE", quote(place, table)) })
}

/// An inner loop that searches a standard table from its start on each pass of an outer one.
fn nested<'p>(loops: &[Place<'p>]) -> Option<Step<'p>> {
    use crate::semantics::{Access, Shape};
    let [inner, outer, ..] = loops else { return None };
    let table = inner
        .statement()
        .get(Slot::Table)
        .filter(|_| inner.get(Slot::Where).is_some() && !inner.has_addition("USING KEY"))?;
    let is_standard = matches!(inner.type_of(table).shape, Shape::Table(table) if table.access == Access::Standard);
    let why = format!(
        "searches all of {} for each pass of the loop in {}, line {}",
        quote(*inner, table),
        title(*outer),
        outer.line()
    );
    is_standard.then_some(Step { place: *inner, why })
}
