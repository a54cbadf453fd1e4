//! What a rule drafts.

use abap::dump::Dump;

use super::nearby::Nearby;
use crate::{Draft, ExpectedFrom, ObjectEdits};

#[derive(Clone)]
pub(super) struct Repair {
    pub approach: Approach,
    pub cause: String,
    /// What behaves differently afterwards, in sentences.
    pub change: String,
    /// The first is the object whose tests the new test joins.
    pub objects: Vec<ObjectEdits>,
    /// The procedure whose result it decides.
    pub procedure: String,
    pub intended: Intended,
    /// Whether it leaves out the row at which a loop dumped.
    pub skips_row: bool,
    pub basis: Basis,
}

#[derive(Clone)]
pub(super) enum Approach {
    /// It changes what the code calculates, so the bad value no longer arises.
    Correction,
    /// It lets the bad value arise, and says what happens then. All other input must run as before.
    Guard(Nearby),
    Revert,
}

/// How the call that dumped ends with the fix.
#[derive(Clone, PartialEq)]
pub(super) enum Intended {
    /// With whatever the unchanged rest of the code makes of it.
    Calculated,
    Initial,
    /// With this ABAP literal.
    Value(String),
    Raises(String),
}

/// Why that result is right.
#[derive(Clone)]
pub(super) enum Basis {
    Source(ExpectedFrom),
    /// Nothing says so. This is the question for a person.
    Open(String),
    /// The documentation says so, and something else speaks against it. This is the question.
    Contested(String),
}

/// Why the rules keep their hands off, as a clause.
#[derive(Debug, Clone)]
pub(super) struct Doubt(pub String);

/// What a rule finds. It is empty if the rule has nothing to say about the statement.
pub(super) type Repairs = Result<Vec<Repair>, Doubt>;

impl Repair {
    /// Without its tests.
    pub fn draft(&self) -> Draft {
        let ObjectEdits { object, base, edits } = self.objects[0].clone();
        Draft { others: self.objects[1..].to_vec(), ..Draft::new(object, base, edits, None) }
    }

    pub fn add(&mut self, objects: Vec<ObjectEdits>) {
        for edits in objects {
            match self.objects.iter_mut().find(|own| own.object == edits.object) {
                Some(same) => same.edits.extend(edits.edits),
                None => self.objects.push(edits),
            }
        }
    }

    /// Whether it changes another procedure than the one that dumped. The two can have the same name.
    pub fn is_in_caller(&self, dump: &Dump) -> bool {
        dump.procedure.as_ref() != Some(&self.procedure) || !dump.stopped_in(&self.objects[0].object)
    }

    pub fn source(&self) -> Option<&ExpectedFrom> {
        if let Basis::Source(source) = &self.basis { Some(source) } else { None }
    }

    /// Whether anything speaks for it but that it stops the dump.
    pub fn has_support(&self) -> bool {
        !matches!(self.basis, Basis::Open(_))
    }

    pub fn is_guard(&self) -> bool {
        matches!(self.approach, Approach::Guard(_))
    }

    pub fn is_correction(&self) -> bool {
        matches!(self.approach, Approach::Correction)
    }
}

impl Basis {
    /// The code around it, if that gives a reason.
    pub fn code_or(reason: Option<String>, question: String) -> Self {
        reason.map_or(Self::Open(question), Self::code)
    }

    pub fn code(reason: String) -> Self {
        Self::Source(ExpectedFrom::SiblingBranch(reason))
    }

    pub fn declaration(reason: String) -> Self {
        Self::Source(ExpectedFrom::Declaration(reason))
    }

    pub fn documentation(sentence: &str) -> Self {
        Self::Source(ExpectedFrom::Documentation(format!("\"{sentence}\"")))
    }
}
