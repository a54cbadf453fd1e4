//! Damaged code never makes the model panic, hang, or lose a byte.
//!
//! For a longer run: `PROPTEST_CASES=100000 cargo test -p dump-watcher-abap --test model fuzz`.

use std::path::Path;
use std::sync::LazyLock;

use abap::dump::{Dump, Frame};
use abap::semantics::{Program, trace};
use abap::syntax::Tree;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::real::printed;
use crate::{checkout, procedures, program};

const ERRORS: &[&str] = &[
    "BCD_ZERODIVIDE",
    "OBJECTS_OBJREF_NOT_ASSIGNED",
    "GETWA_NOT_ASSIGNED",
    "ITAB_LINE_NOT_FOUND",
    "ITAB_DUPLICATE_KEY",
    "STRING_OFFSET_TOO_LARGE",
    "MOVE_CAST_ERROR",
    "UNCAUGHT_EXCEPTION",
    "RAISE_EXCEPTION",
    "TIME_OUT",
    "OTHER",
];

/// The project's own ABAP, and every form of statement, each as its words.
static SEEDS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    let files = checkout::files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../rehearsals/cases/tuning"));
    let texts = files.into_iter().filter(|(name, _)| name.ends_with(".abap")).map(|(_, text)| text);
    let forms = crate::statements::FORMS
        .lines()
        .filter_map(|line| Some(line.rsplitn(4, '|').last()?.trim().to_owned() + ".\n"));
    let forms = std::iter::repeat_n(forms.collect::<String>(), 10);
    texts
        .chain(forms)
        .map(|text| {
            text.split_inclusive([' ', '(', '-', '>', '.']).filter(|word| *word != " ").map(str::to_owned).collect()
        })
        .collect()
});

/// A seed in which some words are dropped, or replaced by those of any other.
fn damaged() -> impl Strategy<Value = String> {
    (any::<Index>(), vec((any::<[Index; 3]>(), 0..3usize, 0..4usize), 1..12)).prop_map(|(seed, changes)| {
        let mut words = seed.get(&SEEDS).clone();
        for ([at, other, from], dropped, taken) in changes {
            let (at, other) = (at.index(words.len() + 1), other.get(&SEEDS));
            let new = other[from.index(other.len())..].iter().take(taken).cloned();
            words.splice(at..words.len().min(at + dropped), new);
        }
        words.concat()
    })
}

fn ask_everything(program: &Program, error: &str, pick: Index) {
    let all = procedures(program);
    program.lacks(&all);
    for procedure in all {
        let _ = (procedure.effect(), procedure.callers(), procedure.lines());
        procedure.locals().into_iter().for_each(|variable| drop(variable.ty().to_string()));
        for place in procedure.body() {
            let _ = (place.effect_outside(&[place.object().clone()]), place.conditions(), place.subrc_source());
            place.read_variables().into_iter().for_each(|variable| drop(place.definitions(variable)));
            place.expressions().for_each(|expr| drop(place.type_of(expr)));
        }
        let (name, line) =
            (Some("ZA".to_owned()), Some(procedure.lines().start() + pick.index(procedure.lines().count()) as u32));
        let frame = Frame {
            program: name.clone(),
            include: name.clone(),
            line,
            procedure: Some(procedure.name().into()),
            ..Frame::default()
        };
        let (runtime_error, procedure, stack) = (Some(error.to_owned()), frame.procedure.clone(), vec![frame; 3]);
        let dump =
            Dump { runtime_error, program: name.clone(), include: name, line, procedure, stack, ..Dump::default() };
        trace(program, &dump).map(|slice| slice.similar());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_code_is_read_whole_and_answers_every_question(text in damaged(), error in select(ERRORS), pick: Index) {
        let tree = Tree::parse(&text);
        prop_assert_eq!(printed(&tree), &*text);
        for statement in tree.statements().iter().filter(|statement| !statement.chained) {
            let is_inside = |span: &std::ops::Range<usize>| statement.span.start <= span.start && span.end <= statement.span.end;
            prop_assert!(statement.expressions().all(|expr| is_inside(&expr.span)), "{}", statement.normal());
        }
        ask_everything(&program(&[("za.prog.abap", &text)]), error, pick);
    }
}
