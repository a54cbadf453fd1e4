//! A CDS value help that names its own view, which the framework cannot resolve.

use std::ops::Range;

use abap::dump::Dump;
use abap::{CdsView, Include, Sources};

use crate::builtin::rules::repair::Doubt;
use crate::builtin::rules::rewrite::{with_main_source, with_own_lines};
use crate::{Conclusion, Draft, Suspect, Verdict};

const VALUE_HELP_VIEW: &str = "CONSUMPTION.VALUEHELPDEFINITION.ENTITY.NAME";

pub(super) fn check(dump: &Dump, suspect: &Suspect, sources: &Sources) -> Result<Conclusion, Doubt> {
    let (name, source) = (suspect.object.name.as_str(), sources.get(Include::Main).as_str());
    if !can_be_about_value_help(dump, name) {
        return Err(Doubt(format!("the dump names the view {name}, but nothing in it points at a value help")));
    }
    // One at a time, since two entries of a list share the comma between them.
    let (mut fixed, mut elements) = (source.to_owned(), Vec::new());
    while let Some((bytes, element)) = self_reference(&fixed, name)? {
        fixed.replace_range(with_own_lines(&fixed, bytes), "");
        elements.push(element);
    }
    elements.dedup();
    if elements.is_empty() && suspect.changed_since_dump {
        let cause =
            format!("{name} changed after the dump, and none of its value helps points at the view itself now.");
        return Ok(Conclusion { cause, verdict: Verdict::AlreadyChanged, reproduction: None });
    }
    if elements.is_empty() {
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
    // Several edits could overlap, as the annotations are often equal.
    let edits = with_main_source(&suspect.object, sources, &fixed).edits;
    let draft = Draft::new(suspect.object.clone(), sources.hash(), edits, None);
    Ok(Conclusion { cause, verdict: Verdict::CodeFix { draft, behaviour_change }, reproduction: None })
}

/// A view appears in many a dump for other reasons. So the dump must speak of a value help, or be one in which the
/// framework gives up and blames nothing else.
fn can_be_about_value_help(dump: &Dump, view: &str) -> bool {
    let frames = dump.stack.iter().flat_map(|frame| [&frame.program, &frame.procedure]);
    let texts = [&dump.short_text, &dump.error_analysis, &dump.exception, &dump.procedure].into_iter().chain(frames);
    let attributes = dump.exceptions.iter().flat_map(|exception| &exception.attributes).map(|(_, value)| value);
    let speaks_of_it = texts.flatten().chain(attributes).any(|text| {
        let letters = text.to_uppercase().replace([' ', '_', '-'], "");
        letters.contains("VALUEHELP") || letters.contains("WERTEHILFE")
    });
    let gives_up = dump.is_deliberate() || dump.runtime_error.as_deref() == Some("UNCAUGHT_EXCEPTION");
    let blames_other = dump.exceptions.len() > 1
        || dump.development_object.as_ref().is_some_and(|object| object.split(' ').next_back() != Some(view));
    speaks_of_it || (gives_up && !blames_other)
}

/// The bytes to remove for the first value help that names the view, and the element that it annotates.
fn self_reference(source: &str, view: &str) -> Result<Option<(Range<usize>, String)>, Doubt> {
    for annotation in CdsView::read(source).annotations {
        let mut values = annotation.values.iter();
        let Some(value) = values.find(|v| v.path == VALUE_HELP_VIEW && v.text.eq_ignore_ascii_case(view)) else {
            continue;
        };
        let holds_only_value_help =
            annotation.values.iter().all(|v| v.path.starts_with("CONSUMPTION.VALUEHELPDEFINITION."));
        let bytes = match &value.entry {
            Some(entry) => entry.clone(),
            None if holds_only_value_help => annotation.span,
            None => return Err(Doubt(format!("{view} names itself as a value help, inside a larger annotation"))),
        };
        return Ok(Some((bytes, annotation.element.unwrap_or_else(|| "a parameter".into()))));
    }
    Ok(None)
}
