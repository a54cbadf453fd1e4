//! Which of SAP's objects are released, by SAP's cloudification file, and which of the others a draft begins to use.
//!
//! The file lists what is released, and what is not but has a successor. An object of SAP's that it lacks is not released.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use abap::Token;
use abap::syntax::{Kind, Slot, Statement, Tree};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// SAP's largest file has about 10 MB.
const MOST_BYTES: u64 = 64 * 1024 * 1024;
/// Every release has these released, and no test can do without them.
const OF_THE_LANGUAGE: [&str; 4] = ["CL_ABAP_UNIT_", "IF_ABAP_UNIT_", "CX_SY_", "CX_ROOT"];

pub struct ReleaseInfo(HashMap<String, Vec<Entry>>);

/// An object that is not released, and SAP's successors for it.
#[derive(Debug, PartialEq)]
pub struct Unreleased {
    pub name: String,
    pub successors: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    object_release_info: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    object_key: String,
    #[serde(default)]
    object_type: String,
    #[serde(default)]
    state: String,
    #[serde(default)]
    successors: Vec<Entry>,
    /// Where no single object succeeds it, such as "XCO Library".
    successor_concept_name: Option<String>,
}

/// A name in a place where it can stand for a repository object.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NameUse {
    name: String,
    /// Otherwise it may be a built-in or local type.
    is_global: bool,
}

impl ReleaseInfo {
    pub fn load(file: &Path) -> Result<Self> {
        let read = || {
            ensure!(std::fs::metadata(file)?.len() <= MOST_BYTES, "it is larger than 64 MB");
            Self::parse(&encoding_rs::UTF_8.decode(&std::fs::read(file)?).0)
        };
        read().with_context(|| format!("cannot read released_apis {}", file.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let file: File = serde_json::from_str(text).context("it must be one of SAP's files objectReleaseInfo….json")?;
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        // Code names no domain, and a released one can have the name of a data element that is not.
        for entry in file.object_release_info.into_iter().filter(|entry| entry.object_type != "DOMA") {
            by_name.entry(entry.object_key.to_uppercase()).or_default().push(entry);
        }
        let info = Self(by_name);
        ensure!(info.released_count() > 0, "it lists no released object");
        Ok(info)
    }

    pub fn released_count(&self) -> usize {
        self.0.values().flatten().filter(|entry| entry.state == "released").count()
    }

    /// What the new texts use and the old ones do not, unless it is released or `is_customers`.
    pub fn added(&self, old: &[&str], new: &[&str], is_customers: impl Fn(&str) -> bool) -> Vec<Unreleased> {
        let known: BTreeSet<String> = uses(old).into_iter().map(|used| used.name).collect();
        let is_exempt = |name: &str| is_customers(name) || OF_THE_LANGUAGE.iter().any(|start| name.starts_with(start));
        let added = uses(new).into_iter().filter(|used| !known.contains(&used.name) && !is_exempt(&used.name));
        let mut found = Vec::from_iter(added.filter_map(|NameUse { name, is_global }| {
            let entries = self.0.get(&name).map_or(&[][..], Vec::as_slice);
            let successors = entries.iter().flat_map(|entry| &entry.successors).map(|next| next.object_key.clone());
            let concepts = entries.iter().filter_map(|entry| entry.successor_concept_name.clone());
            let successors = successors.chain(concepts.filter(|concept| !concept.is_empty()));
            let is_unreleased =
                (is_global || !entries.is_empty()) && entries.iter().all(|entry| entry.state != "released");
            is_unreleased.then(|| Unreleased { name, successors: successors.collect() })
        }));
        found.dedup();
        found
    }
}

fn uses(texts: &[&str]) -> BTreeSet<NameUse> {
    let trees = Vec::from_iter(texts.iter().map(|text| Tree::parse(text)));
    let statements = || trees.iter().flat_map(Tree::statements);
    let declaring = [Kind::ClassDefinition, Kind::Interface, Kind::Types];
    let own = statements().filter(|statement| declaring.contains(&statement.kind));
    let own: BTreeSet<&str> =
        own.flat_map(|statement| statement.declares().into_iter().chain(statement.name())).collect();
    statements().flat_map(uses_in).filter(|used| !own.contains(used.name.as_str())).collect()
}

fn uses_in(statement: &Statement) -> Vec<NameUse> {
    const BEFORE_A_TYPE: [&str; 9] =
        ["TYPE", "OF", "NEW", "CAST", "CONV", "VALUE", "CORRESPONDING", "THROW", "INTERFACES"];
    let tokens = statement.tokens();
    let is = |at: Option<usize>, word| at.and_then(|at| tokens.get(at)).is_some_and(|token: &Token| token.is(word));
    let named = tokens.iter().enumerate().filter_map(|(at, token)| {
        if statement.kind == Kind::CallFunction && is(at.checked_sub(1), "FUNCTION") {
            return Some(NameUse { name: token.constant()?.to_uppercase(), is_global: true });
        }
        let name = token.root()?.split('~').next()?;
        let is_global =
            ["CL_", "IF_", "CX_"].iter().any(|start| name.rsplit('/').next().is_some_and(|own| own.starts_with(start)));
        let is_type = BEFORE_A_TYPE.iter().any(|word| is(at.checked_sub(1), word)) || is(at.checked_sub(2), "REF");
        let is_class =
            is(Some(at + 1), "=>") || (is_global && [Kind::Catch, Kind::ClassDefinition].contains(&statement.kind));
        (is_type || is_class).then(|| NameUse { name: name.to_owned(), is_global })
    });
    let tables = statement.all(Slot::Database).filter_map(|table| table.name());
    named.chain(tables.map(|name| NameUse { name: name.to_owned(), is_global: true })).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = r#"{"formatVersion": "1", "objectReleaseInfo": [
        {"objectKey": "MARA", "state": "notToBeReleased", "successors": [{"objectKey": "I_PRODUCT"}]},
        {"objectKey": "CL_OLD", "state": "deprecated", "successors": [{"objectKey": "CL_NEW"}]},
        {"objectKey": "CHAR1", "objectType": "DTEL", "state": "deprecated", "successorConceptName": "Built-in types"},
        {"objectKey": "CHAR1", "objectType": "DOMA", "state": "released"},
        {"objectKey": "I_PRODUCT", "state": "released"}, {"objectKey": "CL_NEW", "state": "released"}]}"#;

    #[test]
    fn only_a_new_use_of_what_sap_has_not_released_counts() {
        let info = ReleaseInfo::parse(FILE).unwrap();
        let added = |old, new| {
            let found = info.added(&[old], &[new], |name| name.starts_with('Z'));
            Vec::from_iter(found.into_iter().map(|one| [vec![one.name], one.successors].concat().join(">"))).join(" ")
        };
        for (new, expected) in [
            ("SELECT SINGLE matnr FROM mara INTO @DATA(m).", "MARA>I_PRODUCT"),
            ("DATA: a TYPE i, b TYPE TABLE OF mara, c TYPE mara-matnr.", "MARA>I_PRODUCT"),
            ("x = 1 + cl_old=>get( ).", "CL_OLD>CL_NEW"),
            ("DATA r TYPE REF TO cl_unlisted. r = NEW cl_unlisted( ).", "CL_UNLISTED"),
            ("DATA flag TYPE char1.", "CHAR1>Built-in types"),
            ("CALL FUNCTION 'DATE_CHECK'.", "DATE_CHECK"),
            ("SELECT * FROM i_product INTO TABLE @DATA(t). cl_new=>run( ). zcl_own=>run( ).", ""),
            ("DATA mara TYPE string. mara = 'cl_old=>get( )'. \" FROM mara", ""),
            ("CLASS cl_double DEFINITION. ENDCLASS. x = NEW cl_double( ). cl_abap_unit_assert=>fail( ).", ""),
        ] {
            assert_eq!(added("", new), expected, "{new}");
            assert_eq!(added(new, new), "", "{new}");
        }
        assert!(ReleaseInfo::parse(r#"{"objectClassifications": []}"#).is_err());
        assert!(ReleaseInfo::parse(r#"{"objectReleaseInfo": []}"#).is_err());
    }
}
