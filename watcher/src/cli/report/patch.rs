//! A proposal as a patch for an abapGit repository.

use abap::Source;
use cases::Proposal;
use similar::TextDiff;

/// The fix with its test. File names have no folder, since that is the repository's choice.
pub fn patch(proposal: &Proposal) -> String {
    let Proposal { target, original, intended, .. } = proposal;
    // abapGit ends each file with a line break, and has no file for an empty include.
    let file = |side: &str, name: &str, source: &Source| match source.is_empty() {
        true => ("/dev/null".to_owned(), String::new()),
        false => (format!("{side}/{name}"), format!("{source}\n")),
    };
    let of_include = |include| {
        let name = target.file_name(include);
        let (old_name, old) = file("a", &name, original.get(include));
        let (new_name, new) = file("b", &name, intended.get(include));
        TextDiff::from_lines(&old, &new).unified_diff().header(&old_name, &new_name).to_string()
    };
    original.differences(intended).into_iter().map(of_include).collect()
}
