//! Finds a frame in the source. Like SAP, this looks at the source as it is now, which may not be what dumped.

use super::Frame;
use crate::repository::{FUNCTION_GROUP, INCLUDE, ObjectId, REPORT, Repository, function, source_uri};

const LINES_BEFORE: usize = 30;
const LINES_AFTER: usize = 19;

impl Frame {
    /// The ADT address of the frame's source, and the frame's line there.
    pub fn position(&self, repository: &Repository) -> Option<(String, usize)> {
        let (offset, _) = self.current_include(repository)?;
        Some((self.source_uri()?, offset + self.line))
    }

    /// An include's address names its main program.
    pub fn source_uri(&self) -> Option<String> {
        let uri = source_uri(&self.file)?;
        if ObjectId::of_file(&self.file)?.kind != &INCLUDE {
            return Some(uri);
        }
        let (namespace, own) = self.program.split_at(self.program.rfind('/').map_or(0, |slash| slash + 1));
        let program = match own.strip_prefix("SAPL") {
            Some(group) => ObjectId::new(&FUNCTION_GROUP, &format!("{namespace}{group}")).uri(),
            None => ObjectId::new(&REPORT, &self.program).uri(),
        };
        Some(format!("{uri}?context={}", program.replace('%', "%25").replace('/', "%2f")))
    }

    /// The lines around the frame's own, with their numbers in the include.
    pub fn extract(&self, repository: &Repository) -> Vec<(usize, String)> {
        let (_, lines) = self.current_include(repository).unwrap_or_default();
        let mut lines = Vec::from_iter(lines.into_iter().map(str::to_owned));
        if self.kind == "FUNCTION" && self.file.contains(".fugr.") {
            function::show_signature_as_comment(&mut lines);
        }
        let near = self.line.saturating_sub(LINES_BEFORE)..=self.line + LINES_AFTER;
        (1..).zip(lines).filter(|(number, _)| near.contains(number)).collect()
    }

    /// The lines of the include, and how many lines of its file come before them.
    fn current_include<'a>(&self, repository: &'a Repository) -> Option<(usize, Vec<&'a str>)> {
        let lines: Vec<_> = repository.part(&self.file)?.active.text.lines().collect();
        if !self.include.get(30..).is_some_and(|suffix| suffix.starts_with("CM")) {
            return Some((0, lines));
        }
        let begins_with = |line: &str, expected: &[&str]| {
            let mut words = line.split([' ', '\t', '.']).filter(|word| !word.is_empty());
            expected.iter().all(|expected| words.next().is_some_and(|word| word.eq_ignore_ascii_case(expected)))
        };
        let offset = lines.iter().position(|line| begins_with(line, &["METHOD", self.event()])).unwrap_or(self.offset);
        let rest = lines.get(offset..)?;
        let length = rest.iter().position(|line| begins_with(line, &["ENDMETHOD"])).map_or(rest.len(), |last| last + 1);
        Some((offset, rest[..length].to_vec()))
    }
}
