//! Runs the cases that stand beside each rule, in `src/builtin/rules/catalog/<rule>.toml`.
//!
//! Each table of such a file is a [`Case`]. What stands above the first table holds for all that do not say otherwise.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use abap::ObjectKind;
use abap::dump::{Dump, Value};
use engines::{Conclusion, Verdict};
use serde::Deserialize;

use super::scene::*;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Case {
    error: String,
    /// The declarations of ZCL_SHOP, in this order. `comment` documents the first of `members`.
    types: String,
    comment: String,
    members: String,
    more: String,
    /// Of the method RUN. `>>` marks the line that dumped, and `^^` the call that led there.
    body: String,
    /// The body before the last change.
    previous: Option<String>,
    /// The elements of the view ZI_TOWN, in place of a class.
    view: Option<String>,
    values: BTreeMap<String, toml::Value>,
    caller_values: BTreeMap<String, toml::Value>,
    note: Option<String>,

    /// What the trial of a fix with this code observes. Any other gives an initial result.
    gives: BTreeMap<String, String>,
    /// A fix with this code breaks an existing test.
    breaks_test: Option<String>,
    gets_through: Option<bool>,

    /// The verdict, with a part of the expected value's source, of the question, or of the reason.
    proposes: Option<String>,
    suggests: Option<String>,
    unsure: Option<String>,
    /// The table and key of a missing row.
    lacks: Option<String>,
    /// Statements of the fixed source, or a part of one.
    code: Option<String>,
    /// A part of the nearby test.
    nearby: Option<String>,
}

#[test]
fn each_rule_gives_what_its_cases_say() {
    let mut faults = Vec::new();
    for rule in rules() {
        let text = fs::read_to_string(rule.with_extension("toml")).unwrap_or_else(|_| panic!("{rule:?} has no cases"));
        let (cases, shared): (toml::Table, toml::Table) = (text.parse::<toml::Table>().unwrap().into_iter())
            .partition(|(name, value)| value.is_table() && !name.ends_with("values"));
        assert!(cases.len() >= 2, "{rule:?} needs a case in which it applies, and one in which it does not");
        for (name, own) in cases {
            let fault = merged(&shared, own).check().err();
            faults.extend(fault.map(|fault| format!("{:?} {name}: {fault}", rule.file_stem().unwrap())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

fn rules() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/builtin/rules/catalog");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut rules: Vec<PathBuf> =
        files.filter(|file| file.extension().unwrap() == "rs" && !file.ends_with("mod.rs")).collect();
    rules.sort();
    rules
}

fn merged(shared: &toml::Table, own: toml::Value) -> Case {
    let mut all = shared.clone();
    for (key, value) in own.as_table().unwrap().clone() {
        match (all.get_mut(&key), value) {
            (Some(toml::Value::Table(values)), toml::Value::Table(more)) => values.extend(more),
            (_, value) => drop(all.insert(key, value)),
        }
    }
    all.try_into().unwrap()
}

impl Case {
    fn check(&self) -> Result<(), String> {
        let scene = self.scene();
        let Conclusion { cause, verdict, .. } = scene.conclusion();
        let (wanted, said, draft) = match &verdict {
            Verdict::CodeFix { draft, behaviour_change } => (
                &self.proposes,
                draft.expected_from.as_ref().map_or(behaviour_change.clone(), ToString::to_string),
                Some(draft),
            ),
            Verdict::Suggestion { draft, question, .. } => (&self.suggests, question.clone(), Some(draft)),
            Verdict::DataFix(row) => {
                let key =
                    row.key.iter().map(|field| format!(" {}={}", field.column, field.value.as_deref().unwrap_or("?")));
                (&self.lacks, row.table.clone() + &key.collect::<String>(), None)
            }
            _ => (&self.unsure, cause, None),
        };
        let fixed = draft.map(|draft| scene.fixed(draft)).unwrap_or_default();
        let nearby = draft.and_then(|draft| draft.nearby_test.clone()).unwrap_or_default();
        let is_right = wanted.as_ref().is_some_and(|wanted| said.contains(wanted))
            && self.code.as_ref().is_none_or(|code| has_code(&fixed, code))
            && self.nearby.as_ref().is_none_or(|code| has_code(&nearby, code));
        let kind = format!("{verdict:?}").split([' ', '(']).next().unwrap_or_default().to_owned();
        let shown = fixed.split_once("IMPLEMENTATION.").unwrap_or_default().1;
        is_right
            .then_some(())
            .ok_or(format!("{kind}: {said}{shown}{}", if self.nearby.is_some() { &nearby } else { "" }))
    }

    fn scene(&self) -> Scene {
        if let Some(elements) = &self.view {
            let view = format!("define view entity ZI_Town as select from ztown\n{{\n{elements}\n}}");
            return Scene::about(
                ObjectKind::CdsView,
                "ZI_TOWN",
                &view,
                Dump { runtime_error: Some(self.error.clone()), ..Dump::default() },
            );
        }
        let members = format!("{}\n\"! {}\n{}\n{}", self.types, self.comment, self.members, self.more);
        let mut scene = Scene::new(&self.error, &shop(&members, &self.body));
        for (depth, values) in [&self.values, &self.caller_values].into_iter().enumerate() {
            scene = values.iter().fold(scene, |scene, (name, own)| scene.in_frame(depth, name, value(own)));
        }
        scene.script.previous = self.previous.as_ref().map(|body| shop(&members, body));
        scene.script.notes = Vec::from_iter(self.note.clone());
        scene.script.gives = self.gives.clone();
        scene.script.breaks_test = self.breaks_test.clone();
        scene.script.nothing_gets_through = self.gets_through == Some(false);
        scene
    }
}

/// A list of texts is a structure, and a list of lists a table.
fn value(own: &toml::Value) -> Value {
    let cells = |row: &toml::Value| row.clone().try_into::<Vec<String>>().unwrap();
    match own {
        toml::Value::String(text) if text.starts_with('{') => Value::Reference(text.clone()),
        toml::Value::String(text) => Value::Text(text.clone()),
        toml::Value::Array(rows) if rows.iter().all(toml::Value::is_array) => {
            Value::Table { lines: rows.len(), rows: rows.iter().map(cells).collect() }
        }
        toml::Value::Array(_) => Value::Structure { components: cells(own), complete: true },
        number => Value::Number(number.as_integer().unwrap().to_string()),
    }
}
