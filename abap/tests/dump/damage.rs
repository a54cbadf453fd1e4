//! Damaged input gives a dump or a refusal, and never a panic.

use std::panic::catch_unwind;

use abap::dump::{Dump, NotADump};
use abap::semantics::{Program, trace};

use crate::*;

/// What a form gives a meaning to, and what breaks careless slicing and counting.
const SPLINTERS: [&str; 20] = [
    "|",
    "\\|\n",
    "\n",
    "\t",
    "    ",
    ">>>>>|",
    "\"",
    "{",
    "}",
    ";",
    "<",
    "&#x110000;",
    "=>",
    "\0",
    "ä",
    "𝄞",
    "\u{2003}",
    "0",
    "4294967295",
    "99999999999999999999999",
];

#[test]
fn no_damage_to_a_fixture_panics() {
    for (index, text) in FORMS.into_iter().enumerate() {
        assert_survives_damage(&format!("form {index}"), text, 300);
    }
}

#[test]
fn no_damage_to_a_sample_panics() {
    for (path, text) in samples::samples() {
        assert_survives_damage(&path.display().to_string(), &text, (400_000 / text.len()).clamp(3, 100));
    }
}

#[test]
fn a_lost_line_never_changes_where_it_stopped() {
    let lines: Vec<&str> = LONG_TEXT.split_inclusive('\n').collect();
    for lost in 0..lines.len() {
        let dump = read(&[&lines[..lost], &lines[lost + 1..]].concat().concat());
        assert_eq!((dump.include.as_deref(), dump.line), (Some(INCLUDE), Some(4)), "without {}", lines[lost]);
    }
}

#[test]
fn a_lost_stack_row_never_gives_the_stop_its_callers_variables() {
    let is_of_top_frame = |line: &&str| line.starts_with("|    3 METHOD") || line.contains("ZCL_FREIGHT=>");
    let (head, variables) = LONG_TEXT.split_once("|Selected Variables").unwrap();
    let head: String = head.split_inclusive('\n').filter(|line| !is_of_top_frame(line)).collect();
    let of_caller = &variables[variables.rfind("|No.").unwrap()..];
    let dump = read(&format!("{head}|Selected Variables |\n{of_caller}"));
    assert_eq!((dump.line, dump.variables()), (Some(4), &[][..]));
}

#[test]
fn long_runs_of_one_splinter_are_no_dump() {
    for splinter in SPLINTERS {
        assert_eq!(Dump::read(&splinter.repeat(20_000)), Err(NotADump::Unrecognised), "{splinter:?}");
    }
}

fn assert_survives_damage(name: &str, text: &str, rounds: usize) {
    let mut still_read = 0;
    for round in 0..rounds {
        let bytes = damaged(text, &mut Dice(round as u64));
        let outcome = catch_unwind(|| Dump::from_bytes(&bytes).map(|dump| use_every_part(&dump)));
        let outcome = outcome.unwrap_or_else(|_| panic!("{name}, round {round}:\n{}", bytes.escape_ascii()));
        still_read += usize::from(outcome.is_ok());
    }
    assert!(still_read > 0, "no damaged copy of {name} got past the first check");
}

fn use_every_part(dump: &Dump) {
    assert_eq!(serde_json::from_str::<Dump>(&serde_json::to_string(dump).unwrap()).unwrap(), *dump);
    assert!(dump.stack.iter().all(|frame| frame.number > 0) && dump.line != Some(0));
    let source = "CLASS zcl_freight IMPLEMENTATION.\nMETHOD weight_per_parcel.\nRETURN.\nENDMETHOD.\nENDCLASS.";
    let mut program = Program::default();
    program.add_files([("zcl_freight.clas.abap", source)], false);
    let values: Vec<String> = dump.variables().iter().map(|variable| variable.value.to_string()).collect();
    std::hint::black_box((dump.missing(), dump.place(), values, trace(&program, dump)));
}

/// Cuts, drops, repeats and inserts at a few places, also inside a character.
fn damaged(text: &str, dice: &mut Dice) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..=dice.below(12) {
        let start = dice.below(bytes.len() + 1);
        let end = (start + dice.below(200)).min(bytes.len());
        match dice.below(16) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(..start)),
            2..=4 => drop(bytes.drain(start..end)),
            5..=6 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            7 => bytes.insert(start, dice.below(256) as u8),
            _ => drop(bytes.splice(start..start, SPLINTERS[dice.below(SPLINTERS.len())].bytes())),
        }
    }
    bytes
}

/// A fixed sequence for each seed, so that a failing round can be repeated.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}
