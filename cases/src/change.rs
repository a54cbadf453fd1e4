//! A change: the new texts of one to five objects. It is approved, written, activated and restored as a whole.

use std::fmt;

use abap::{Include, Object, Sources};
use similar::TextDiff;

#[derive(Debug, Clone, PartialEq)]
pub struct Change(Vec<ChangedObject>);

#[derive(Debug, Clone, PartialEq)]
pub struct ChangedObject {
    pub object: Object,
    /// Every include as it was read.
    pub original: Sources,
    /// Every include as it is to be. A class that keeps the new test has it in its test include.
    pub intended: Sources,
    /// Its tests that must run and pass in place, each as `CLASS=>METHOD`.
    pub tests: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("a change takes 1 to {} objects, and each of them once", Change::MOST_OBJECTS)]
pub struct InvalidChange;

impl Change {
    pub const MOST_OBJECTS: usize = 5;

    pub fn new(parts: Vec<ChangedObject>) -> Result<Self, InvalidChange> {
        let is_repeated = |at: usize| parts[..at].iter().any(|part| part.object == parts[at].object);
        let is_valid = (1..=Self::MOST_OBJECTS).contains(&parts.len()) && !(0..parts.len()).any(is_repeated);
        if is_valid { Ok(Self(parts)) } else { Err(InvalidChange) }
    }

    pub fn parts(&self) -> &[ChangedObject] {
        &self.0
    }

    /// The part that a case's JSON calls the target.
    pub fn first(&self) -> &ChangedObject {
        &self.0[0]
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.0.iter().map(|part| &part.object)
    }

    /// The fix without its test.
    pub fn diff(&self) -> String {
        self.0.iter().map(|part| Self::diff_between(&part.object, &part.original, &part.fixed())).collect()
    }

    pub fn diff_between(object: &Object, old: &Sources, new: &Sources) -> String {
        let of_include = |include| {
            let (old, new) = (format!("{}\n", old.get(include)), format!("{}\n", new.get(include)));
            let name = object.file_name(include);
            let diff = TextDiff::from_lines(&old, &new);
            diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string()
        };
        old.differences(new).into_iter().map(of_include).collect()
    }
}

impl From<ChangedObject> for Change {
    fn from(part: ChangedObject) -> Self {
        Self(vec![part])
    }
}

impl ChangedObject {
    /// The intended texts without the new test.
    pub fn fixed(&self) -> Sources {
        let mut fixed = self.intended.clone();
        fixed.set(Include::TestClasses, self.original.get(Include::TestClasses).clone());
        fixed
    }
}

/// Names the objects, as in "ZCL_A, ZCL_B and ZCL_C".
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first().object.fmt(f)?;
        let joint = |at| if at + 1 == self.0.len() { " and " } else { ", " };
        self.objects().enumerate().skip(1).try_for_each(|(at, object)| write!(f, "{}{object}", joint(at)))
    }
}
