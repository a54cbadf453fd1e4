//! A CDS value help that names its own view, which the framework cannot resolve.

use std::ops::Range;

use abap::dump::Dump;
use abap::{CdsView, Edit, Include, Sources};

use super::Doubt;
use crate::{Conclusion, Draft, Suspect, Verdict};

const VALUE_HELP_VIEW: &str = "CONSUMPTION.VALUEHELPDEFINITION.ENTITY.NAME";

pub(super) fn repair(dump: &Dump, suspect: &Suspect, sources: &Sources) -> Result<Conclusion, Doubt> {
    let (name, source) = (&suspect.object.name, sources.get(Include::Main).as_str());
    let view = CdsView::read(source);
    let mut elements = Vec::new();
    let mut edits = Vec::new();
    for annotation in &view.annotations {
        let mut values = annotation.values.iter();
        let Some(value) = values.find(|v| v.path == VALUE_HELP_VIEW && v.text.eq_ignore_ascii_case(name.as_str()))
        else {
            continue;
        };
        let holds_only_value_help =
            annotation.values.iter().all(|v| v.path.starts_with("CONSUMPTION.VALUEHELPDEFINITION."));
        let removed = match &value.entry {
            Some(entry) => entry.clone(),
            None if holds_only_value_help => annotation.span.clone(),
            None => return Err(Doubt(format!("{name} names itself as a value help, inside a larger annotation"))),
        };
        edits.push(Edit::replacing(sources, Include::Main, with_own_lines(source, removed), ""));
        elements.extend(annotation.element.clone());
    }
    if edits.is_empty() {
        return Err(Doubt(format!(
            "the dump names the view {name}, but none of its value helps points at the view itself"
        )));
    }
    let elements = elements.join(", ");
    let cause = format!(
        "The value help of {elements} in {name} points at {name} itself. The framework cannot resolve that, and dumps in {}.",
        dump.place()
    );
    let behaviour_change = format!(
        "{elements} no longer names its own view as a value help. Other views that use {name} as their value help keep it. \
         If {elements} was meant to get its values from another view, reject this and name that view instead."
    );
    let draft = Draft { target: suspect.object.clone(), base: sources.hash(), edits, test: None };
    Ok(Conclusion { cause, verdict: Verdict::CodeFix { draft, behaviour_change } })
}

/// Widens the bytes to whole lines if nothing else stands on them, so that no empty line is left.
fn with_own_lines(source: &str, bytes: Range<usize>) -> Range<usize> {
    let start = source[..bytes.start].trim_end_matches([' ', '\t']).len();
    let alone = (start == 0 || source[..start].ends_with('\n')) && source[bytes.end..].starts_with('\n');
    if alone { start..bytes.end + 1 } else { bytes }
}
