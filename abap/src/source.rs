//! Source text in the form that survives a save in SAP, and its hash.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Include;

/// Source text in canonical form: LF line ends, no blanks or tabs at the end of a line, no final newlines.
///
/// SAP changes exactly these things on save, so a text and its read-back are equal as `Source`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Source(String);

/// A SHA-256 in hex.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceHash(String);

/// All texts of one object. An absent include equals an empty one, because ADT cannot delete an include again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Include, Source>")]
pub struct Sources(BTreeMap<Include, Source>);

static EMPTY: Source = Source(String::new());

impl Source {
    pub fn new(text: &str) -> Self {
        let lines: Vec<&str> = text.split('\n').map(|line| line.trim_end_matches([' ', '\t', '\r'])).collect();
        Self(lines.join("\n").trim_end_matches('\n').to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn hash(&self) -> SourceHash {
        SourceHash::of(&self.0)
    }
}

impl SourceHash {
    pub fn of(text: &str) -> Self {
        Self(hex::encode(Sha256::digest(text)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Sources {
    pub fn get(&self, include: Include) -> &Source {
        self.0.get(&include).unwrap_or(&EMPTY)
    }

    pub fn set(&mut self, include: Include, source: Source) {
        if source.is_empty() {
            self.0.remove(&include);
        } else {
            self.0.insert(include, source);
        }
    }

    /// The includes that hold any text.
    pub fn iter(&self) -> impl Iterator<Item = (Include, &Source)> {
        self.0.iter().map(|(include, source)| (*include, source))
    }

    /// The includes whose text differs between the two.
    pub fn differences(&self, other: &Self) -> Vec<Include> {
        let mut includes: Vec<Include> = self.0.keys().chain(other.0.keys()).copied().collect();
        includes.sort();
        includes.dedup();
        includes.retain(|&include| self.get(include) != other.get(include));
        includes
    }

    /// One hash over every include. Text that appears in an absent include changes it too.
    pub fn hash(&self) -> SourceHash {
        SourceHash::of(
            &self.iter().map(|(include, source)| format!("{include} {}\n", source.hash())).collect::<String>(),
        )
    }
}

impl FromIterator<(Include, Source)> for Sources {
    fn from_iter<T: IntoIterator<Item = (Include, Source)>>(includes: T) -> Self {
        Self(includes.into_iter().filter(|(_, source)| !source.is_empty()).collect())
    }
}

impl From<BTreeMap<Include, Source>> for Sources {
    fn from(includes: BTreeMap<Include, Source>) -> Self {
        includes.into_iter().collect()
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for SourceHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_sap_changes_on_save_does_not_change_the_hash() {
        assert_eq!(Source::new("a. \t\r\n\r\n  b.\r\n\r\n").hash(), Source::new("a.\n\n  b.").hash());
        assert_ne!(Source::new("a.\n b.").hash(), Source::new("a.\nb.").hash());
    }

    #[test]
    fn an_empty_include_equals_an_absent_one_until_it_gets_text() {
        let main = Sources::from_iter([(Include::Main, Source::new("a."))]);
        let mut other = main.clone();
        other.set(Include::TestClasses, Source::new("\r\n"));
        assert_eq!(main.hash(), other.hash());
        other.set(Include::TestClasses, Source::new("b."));
        assert_ne!(main.hash(), other.hash());
        assert_eq!(main.differences(&other), [Include::TestClasses]);
    }
}
