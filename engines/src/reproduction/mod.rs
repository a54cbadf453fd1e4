//! Writes the ABAP Unit test that repeats a dump, with no model. `docs/rules.md` says what it reaches.
//!
//! A dump shows only a part of the program's data, and shows it as it was at the end. So there is no one right test:
//! [`calls`] lists a few ways to make one of the stack's calls again, and a trial tells which of them dumps.
//!
//! `stack` reads the frames against the source, `memory` gathers what they show, `builder` turns that into ABAP for
//! one [`Call`], and `test_class` adds what is [`Expected`] of it.

mod assertion;
mod builder;
mod call;
mod literal;
mod memory;
mod reach;
mod search;
mod stack;
mod test_class;

use abap::Object;
use abap::dump::Dump;
use abap::semantics::Program;

pub use self::assertion::Expected;
use self::builder::Builder;
use self::call::Variant;
pub use self::call::{Call, Way};
use self::memory::Memory;
pub use self::memory::{Field, fields, shown};
use self::reach::Footprint;
pub use self::search::{first_that_repeats, for_diagnosis};
use self::stack::Stack;
pub use self::test_class::{Test, write, write_all};

/// Why no test can be written, as a clause.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct NoCall(pub String);

/// How many frames are started from.
const MOST_STARTS: usize = 5;

/// The calls that a test among `home`'s tests can make to repeat the dump, likeliest first. There is at least one.
pub fn calls(dump: &Dump, program: &Program, home: &Object) -> Result<Vec<Call>, NoCall> {
    let stack = Stack::of(dump, program);
    let memory = Memory::of(&stack);
    let (mut starts, mut first_obstacle) = (Vec::new(), None);
    for run in stack.starting_points(home) {
        let reach = Footprint::of(stack.runs[run].procedure);
        match Builder::call(&memory, &reach, home, run, Variant::AsShown) {
            Ok(call) => starts.push((run, reach, call)),
            Err(obstacle) => first_obstacle = first_obstacle.or(Some(obstacle)),
        }
    }
    // The outermost call got its input from elsewhere, so it is the likeliest to show it as it was.
    if starts.len() > MOST_STARTS {
        starts.drain(MOST_STARTS - 1..starts.len() - 1);
    }
    starts.sort_by_key(|(_, _, call)| call.rank());

    let mut calls: Vec<Call> = starts.iter().map(|(_, _, call)| call.clone()).collect();
    for variant in Variant::others(dump) {
        for (run, reach, _) in &starts {
            let call = Builder::call(&memory, reach, home, *run, variant).ok();
            calls.extend(call.filter(|call| !calls.iter().any(|known| known.does_the_same(call))));
        }
    }
    calls.sort_by_key(|call| call.passes_error_on);
    let no_frame = || NoCall("the dump shows no call that a test may make. It never starts the program itself".into());
    if calls.is_empty() { Err(first_obstacle.unwrap_or_else(no_frame)) } else { Ok(calls) }
}

/// Whether it stopped in a RAP handler or saver. Only their framework can create one, so no test can exist.
pub fn is_in_framework_handler(dump: &Dump, program: &Program) -> bool {
    let base = program.stop(dump).and_then(|stop| stop.procedure.class()?.superclass_name());
    base.is_some_and(|base| base.starts_with("CL_ABAP_BEHAVIOR_"))
}
