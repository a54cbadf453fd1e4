//! The fenced copy: the text that a trial runs. Nothing here does any I/O.
//!
//! A test starts in a fresh session, so every object in it is made by code that runs in it. A copy therefore has no
//! effect if a fence stands before each statement that has one, and before each first use of code that is neither
//! copied nor harmless. A call of an instance method needs none: it can only land in code that was let in before.
//!
//! `reach` finds what the tests can run, `extent` decides what of it is copied, `rewrite` puts the fences in, and
//! `assemble` joins the texts into one class or one program.

mod assemble;
mod doubles;
mod extent;
mod functions;
mod names;
mod pools;
mod reach;
mod rewrite;
pub mod signals;
mod splices;
mod test_classes;
#[cfg(test)]
mod tests;
mod text_symbols;
mod uses;

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use abap::semantics::{Need, Place, Program};
use abap::{Include, Object, Sources};
use engines::FencedStatement;

pub use self::extent::CopyScope;
use self::extent::Extent;
use self::pools::Pools;
pub use self::pools::{places_of_test, with_tests};
use self::reach::Reach;
use self::rewrite::Copying;
use super::library::TextSymbols;
use crate::sap::TrialNames;

/// What a copy is made from.
#[derive(Clone, Copy)]
pub struct Plan<'p> {
    /// The code, with the new tests among those of the target.
    pub program: &'p Program,
    /// The objects that the fix changes, the target first.
    pub changed: &'p [Object],
    /// Those of SAP's that the program holds as code. They count as having effects, so they run only as a copy.
    pub standard: &'p [Object],
    /// The new tests by themselves.
    pub tests: &'p str,
    /// The statement that dumped, or the one that the fix made of it.
    pub stop: Option<Place<'p>>,
    pub text_symbols: &'p TextSymbols,
    pub names: &'p TrialNames,
    /// Leaves the fences out.
    pub may_write: bool,
}

#[derive(Debug, Clone)]
pub struct FencedCopy {
    /// The trial object that takes it.
    pub object: Object,
    pub sources: Sources,
    /// The objects that are in it.
    pub copied: Vec<Object>,
    /// In the order of their numbers.
    pub fences: Vec<FencedStatement>,
    /// Where the statement that dumped stands in it, if that is copied.
    pub stop: Option<StopInCopy>,
    pub tests: Vec<CopiedTest>,
    /// The objects whose text symbols the plan would have to hold.
    pub lacks_text_symbols: Vec<Object>,
    /// The original name for each that the copy changes.
    pub original_names: BTreeMap<String, String>,
    /// The lines that hold copies of objects which the fix does not change.
    pub other_lines: Vec<(Include, Range<u32>)>,
    /// Whether a result can hold anything that the tests did not put in.
    pub reads_data: bool,
    /// The database tables that the new tests may read, and give no double.
    pub undoubled_tables: Vec<String>,
    /// The keys of the text symbols that are blank in it, since SAP did not show their texts.
    pub blank_symbols: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct StopInCopy {
    pub include: Include,
    pub lines: RangeInclusive<u32>,
    /// SAP counts the lines of a global class's method from its start.
    pub counts_in_method: bool,
}

#[derive(Debug, Clone)]
pub struct CopiedTest {
    /// The changed object whose test it is.
    pub object: Object,
    /// As `CLASS=>METHOD`.
    pub name: String,
    pub name_in_copy: String,
    pub is_new: bool,
}

impl Plan<'_> {
    /// The objects that would make the copy better: first code that the tests run, then classes that it only names.
    pub fn lacks(&self) -> Vec<Need> {
        let pools = Pools::of(self.program);
        let reach = Reach::of(self, &pools);
        match reach.lacks(&pools) {
            running if running.is_empty() => Extent::of(self, &pools, &reach, CopyScope::AllThatIsNeeded).lacks,
            running => running,
        }
    }

    pub fn copy(&self, scope: CopyScope) -> FencedCopy {
        let pools = Pools::of(self.program);
        let reach = Reach::of(self, &pools);
        let extent = Extent::of(self, &pools, &reach, scope);
        assemble::assemble(Copying::new(*self, &pools, &reach, &extent))
    }
}

impl FencedCopy {
    /// A text of SAP's about the copy, with the names that people know.
    pub fn in_original_names(&self, text: &str) -> String {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '/';
        let restore = |part: &str| {
            let word = part.trim_end_matches(|c| !is_in_name(c));
            self.original_names.get(&word.to_uppercase()).map_or(word, String::as_str).to_owned() + &part[word.len()..]
        };
        text.split_inclusive(|c| !is_in_name(c)).map(restore).collect()
    }

    /// Whether this line holds the changed objects' own code, and no fence.
    pub fn is_own_line(&self, include: Include, line: u32) -> bool {
        let text = self.sources.get(include).as_str().lines().nth(line.saturating_sub(1) as usize);
        text.and_then(signals::fence_number).is_none()
            && !self.other_lines.iter().any(|(part, lines)| *part == include && lines.contains(&line))
    }
}
