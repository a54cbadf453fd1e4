//! The tests in a class's test include: which there are, how they ended, and the include without some of them.

use std::collections::{BTreeMap, BTreeSet};

use abap::Object;
use abap::syntax::{Kind, Statement, Tree};
use adt::Alert;
use anyhow::Result;

use super::outline::{by_class, procedures};
use super::{files, splice};
use crate::rig::Colleague;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct OracleTest {
    /// The global class whose include holds it.
    pub owner: Object,
    pub class: String,
    pub method: String,
}

/// The alerts of each test. One that passed has none.
pub type AlertsByTest = BTreeMap<OracleTest, Vec<Alert>>;

pub fn tests(file: &str, text: &str) -> Vec<OracleTest> {
    let Some((owner, _)) = files::class_part(file) else { return Vec::new() };
    let tree = Tree::parse(text);
    let test = |(class, statement): (&str, &Statement)| {
        let method = statement.signature().filter(|signature| signature.is_test)?.name.clone();
        Some(OracleTest { owner: owner.clone(), class: class.to_owned(), method })
    };
    by_class(&tree).filter_map(test).collect()
}

/// A test that did not run gets the alerts of its class or of the run.
pub async fn run<'a>(
    colleague: &Colleague,
    tests: impl IntoIterator<Item = &'a OracleTest> + Copy,
) -> Result<AlertsByTest> {
    let mut results = AlertsByTest::new();
    for owner in tests.into_iter().map(|test| &test.owner).collect::<BTreeSet<_>>() {
        let run = colleague.0.run_tests(owner).await?;
        for test in tests.into_iter().filter(|test| test.owner == *owner) {
            let class = run.classes.iter().find(|class| class.name.eq_ignore_ascii_case(&test.class));
            let mut methods = class.iter().flat_map(|class| &class.methods);
            let alerts = match methods.find(|method| method.name.eq_ignore_ascii_case(&test.method)) {
                Some(method) => method.alerts.clone(),
                None => {
                    let title = "did not run. Is it HARMLESS, and SHORT or MEDIUM?".to_owned();
                    let above = class.iter().flat_map(|class| &class.alerts).chain(&run.alerts).cloned();
                    above.chain([Alert { title, ..Alert::default() }]).collect()
                }
            };
            results.insert(test.clone(), alerts);
        }
    }
    Ok(results)
}

/// Takes out the declaration and the body of each of these tests.
pub fn without(file: &str, text: &str, unwanted: &BTreeSet<OracleTest>) -> String {
    let gone: Vec<OracleTest> = tests(file, text).into_iter().filter(|test| unwanted.contains(test)).collect();
    let is_gone = |class: &str, name: &str| gone.iter().any(|test| test.class == class && test.method == name);
    let tree = Tree::parse(text);
    let bodies = procedures(&tree).into_iter().filter(|body| is_gone(body.class, body.name));
    let bodies = bodies.map(|body| (splice::whole_lines(text, body.span), String::new()));
    rewrite(&splice::apply(text, bodies.collect()), |class, statement, _| {
        statement.signature().filter(|signature| is_gone(class, &signature.name)).map(|_| String::new())
    })
}

/// The test classes as ordinary local classes with public methods, which code outside of ABAP Unit can call.
pub fn as_local_classes(text: &str) -> String {
    rewrite(text, |_, statement, written| match statement.kind {
        Kind::Section => Some(String::new()),
        Kind::ClassDefinition => Some(format!("{}. PUBLIC SECTION.", without_test_additions(written))),
        Kind::Methods if statement.signature()?.is_test => Some(format!("{}.", without_test_additions(written))),
        _ => None,
    })
}

/// The statements that run one test as ABAP Unit would, once its class is an ordinary one.
pub fn calls(text: &str, test: &OracleTest) -> String {
    let tree = Tree::parse(text);
    let has = |name| {
        let mut declared = by_class(&tree).filter_map(|(class, statement)| Some((class, statement.signature()?)));
        declared.any(|(class, signature)| class == test.class && signature.name == name)
    };
    let OracleTest { class, method, .. } = test;
    let calls = [
        has("CLASS_SETUP").then(|| format!("{class}=>class_setup( ).")),
        Some(format!("DATA(caller) = NEW {class}( ).")),
        has("SETUP").then(|| "caller->setup( ).".to_owned()),
        Some(format!("caller->{method}( ).")),
    ];
    Vec::from_iter(calls.into_iter().flatten()).join("\n")
}

fn without_test_additions(statement: &str) -> String {
    let words: Vec<String> = statement.split_whitespace().map(str::to_uppercase).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let (mut rest, mut kept) = (&words[..], Vec::new());
    loop {
        rest = match rest {
            ["FOR", "TESTING", rest @ ..] | ["RISK", "LEVEL", _, rest @ ..] | ["DURATION", _, rest @ ..] => rest,
            [word, rest @ ..] => {
                kept.push(*word);
                rest
            }
            [] => return kept.join(" "),
        }
    }
}

/// Replaces the statements for which `new` has a text. A chain that holds one is written out as single statements.
fn rewrite(text: &str, new: impl Fn(&str, &Statement, &str) -> Option<String>) -> String {
    let tree = Tree::parse(text);
    let statements = by_class(&tree).map(|(class, statement)| {
        let written = statement.written(text);
        (statement.whole.clone(), new(class, statement, &written), written)
    });
    let statements: Vec<_> = statements.collect();
    let chains = statements.chunk_by(|a, b| a.0 == b.0).filter(|chain| chain.iter().any(|(_, new, _)| new.is_some()));
    let replacements = chains.map(|chain| {
        let texts = chain.iter().map(|(_, new, written)| new.clone().unwrap_or_else(|| format!("{written}.")));
        (chain[0].0.clone(), Vec::from_iter(texts.filter(|text| !text.is_empty())).join("\n    "))
    });
    splice::apply(text, replacements.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "zcl_a.clas.testclasses.abap";
    const TEXT: &str = "CLASS ltc DEFINITION FOR TESTING RISK LEVEL HARMLESS DURATION SHORT FINAL.\n  PRIVATE SECTION.\n    \
        METHODS: setup, secret FOR TESTING, plain FOR TESTING.\nENDCLASS.\nCLASS ltc IMPLEMENTATION.\n  METHOD setup.\n  \
        ENDMETHOD.\n  METHOD secret.\n    input( 42 ).\n  ENDMETHOD.\n  METHOD plain.\n  ENDMETHOD.\nENDCLASS.\n";

    #[test]
    fn a_hidden_test_leaves_neither_its_name_nor_its_input() {
        let all = tests(FILE, TEXT);
        let rest = without(FILE, TEXT, &BTreeSet::from([all[0].clone()]));
        assert!(!rest.contains("secret") && !rest.contains("42"), "{rest}");
        assert_eq!(tests(FILE, &rest), all[1..]);
    }

    #[test]
    fn a_test_class_becomes_an_ordinary_one_that_is_called_after_its_setup() {
        let local = as_local_classes(TEXT);
        assert!(local.starts_with("CLASS LTC DEFINITION FINAL. PUBLIC SECTION."), "{local}");
        assert!(!local.contains("TESTING") && !local.contains("PRIVATE"), "{local}");
        let calls = calls(TEXT, &tests(FILE, TEXT)[0]);
        assert_eq!(calls, "DATA(caller) = NEW LTC( ).\ncaller->setup( ).\ncaller->SECRET( ).");
    }
}
