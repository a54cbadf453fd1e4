//! The lines that a work process writes to its trace about a dump: the error and the place, and no user, stack or value.
//!
//! Their form is recalled from kernels of the 7.x line, and no captured trace confirms it.

use super::{Dump, names};

impl Dump {
    /// The last dump that this piece of a trace tells of.
    pub fn from_trace(text: &str) -> Option<Self> {
        let block = pattern!(
            r"(?mx) ^ (?:A\s+)? ABAP\ Program\ + (\S+?) \ *\. \s+
                      (?:A\s+)? Source\ + (\S+) \ +Line\ + ([0-9]+) \. \s+
                      (?:A\s+)? Error\ Code\ + (\S+?) \ *\."
        );
        let (_, [program, include, line, error]) = block.captures_iter(text).last()?.extract();
        Some(Self {
            runtime_error: Some(names::identifier(error)?),
            program: names::program(program),
            include: names::program(include),
            line: names::line(line),
            ..Self::default()
        })
    }
}
