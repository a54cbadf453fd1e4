//! A change as a patch for an abapGit repository.

use std::fmt::Write;

use abap::{Include, ObjectKind};
use similar::TextDiff;

use crate::{Change, ChangedObject};

impl Change {
    /// Every changed text, the new test too. `folder` stands before each file name, and is empty or ends in `/`.
    pub fn patch(&self, folder: &str) -> String {
        let of_part = |part: &ChangedObject| -> String {
            part.original
                .differences(&part.intended)
                .into_iter()
                .map(|include| of_file(part, include, folder))
                .collect()
        };
        self.parts().iter().map(of_part).collect()
    }
}

fn of_file(part: &ChangedObject, include: Include, folder: &str) -> String {
    let [old, new] = [&part.original, &part.intended].map(|texts| Vec::from_iter(texts.get(include).as_str().lines()));
    // abapGit has no file for an empty include.
    let name = |side, lines: &[&str]| match lines {
        [] => "/dev/null".to_owned(),
        _ => format!("{side}/{folder}{}", part.object.file_name(include)),
    };
    let skipped = match part.object.kind {
        // No hunk may quote the signature. Git finds the hunks although the file's lines count differently.
        ObjectKind::FunctionModule { .. } => {
            (0..signature_length(&old)).take_while(|&at| new.get(at) == Some(&old[at])).count()
        }
        _ => 0,
    };
    let [old_text, new_text] =
        [&old, &new].map(|lines| lines[skipped..].iter().flat_map(|line| [line, "\n"]).collect::<String>());
    let diff = TextDiff::from_lines(&old_text, &new_text);
    let mut patch = format!("--- {}\n+++ {}\n", name("a", &old), name("b", &new));
    for hunk in diff.grouped_ops(3) {
        let (first, last) = (hunk[0], hunk[hunk.len() - 1]);
        let span = |start, end| format!("{},{}", start + skipped + usize::from(end > start), end - start);
        let (old, new) =
            (span(first.old_range().start, last.old_range().end), span(first.new_range().start, last.new_range().end));
        writeln!(patch, "@@ -{old} +{new} @@").ok();
        patch.extend(hunk.iter().flat_map(|step| diff.iter_changes(step)).map(|line| format!("{}{line}", line.tag())));
    }
    patch
}

/// How many lines a function module's signature takes, with the blank ones after it. ADT writes it as ABAP, and abapGit
/// as comments.
pub fn signature_length(lines: &[&str]) -> usize {
    let ends_statement = |line: &&str| {
        !line.starts_with('*') && line.split('"').next().is_some_and(|code| code.trim_end().ends_with('.'))
    };
    let end = lines.iter().position(ends_statement).unwrap_or_default();
    (0..lines.len()).take_while(|&at| at <= end || lines[at].is_empty() || lines[at].starts_with("*\"")).count()
}
