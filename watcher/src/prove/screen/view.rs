//! A fix to a CDS view keeps what its consumers and its access control rely on.

use abap::{CdsView, Include, Object, Sources};

use super::{ScreenedFix, Screening};

/// Annotations that decide who may read, what is exposed, or which code runs. A path matches by its start.
const GUARDED: [&str; 8] = [
    "ACCESSCONTROL",
    "CLIENTHANDLING",
    "CLIENTDEPENDENT",
    "ODATA.PUBLISH",
    "ABAPCATALOG.SQLVIEWNAME",
    "OBJECTMODEL.QUERY.IMPLEMENTEDBY",
    "OBJECTMODEL.VIRTUALELEMENTCALCULATEDBY",
    "OBJECTMODEL.FILTER.TRANSFORMEDBY",
];

pub(super) fn check(fix: ScreenedFix, view: &Object, has_test: bool, screening: &mut Screening) {
    let Some((original, fixed)) = fix.old.sources(view).zip(fix.new.sources(view)) else { return };
    let read = |sources: &Sources| CdsView::read(sources.get(Include::Main).as_str());
    let (old, new) = (read(original), read(fixed));
    if has_test || original.differences(fixed) != [Include::Main] {
        screening.refuse("a CDS view has one text, and takes no test");
    }
    if old.header != new.header || old.elements != new.elements {
        screening.refuse("the fix changes the view's name, kind or list of elements");
    }
    if guarded(&old) != guarded(&new) {
        screening.refuse("the fix changes an annotation that controls access, exposure or which code runs");
    }
    if without_annotations(original, &old) != without_annotations(fixed, &new) {
        screening.warn("The fix changes more than annotations, so the view may select other data.".into());
    }
}

fn guarded(view: &CdsView) -> Vec<(&Option<String>, &str, &str)> {
    let values = view.annotations.iter().flat_map(|annotation| {
        annotation.values.iter().map(|value| (&annotation.element, value.path.as_str(), value.text.as_str()))
    });
    values.filter(|(_, path, _)| GUARDED.iter().any(|guarded| path.starts_with(guarded))).collect()
}

fn without_annotations(sources: &Sources, view: &CdsView) -> String {
    let is_annotation = |at: &usize| view.annotations.iter().any(|annotation| annotation.span.contains(at));
    let characters = sources.get(Include::Main).as_str().char_indices();
    characters.filter(|(at, c)| !c.is_whitespace() && !is_annotation(at)).map(|(_, c)| c).collect()
}
