//! The model of the program: its syntax, its semantics, and the way from a dump to its cause.

mod abaplint;
mod checkout;
mod effects;
mod fuzz;
mod names;
mod properties;
mod real;
mod statements;
mod trace;

use abap::semantics::{Place, Procedure, Program};

/// A program of customer code, from abapGit's file names and their texts.
fn program(files: &[(&str, &str)]) -> Program {
    let mut program = Program::default();
    program.add_files(files.iter().copied(), false);
    program
}

/// A global class with this public section and these method bodies.
fn class(name: &str, additions: &str, members: &str, methods: &str) -> String {
    format!(
        "CLASS {name} DEFINITION PUBLIC {additions}. PUBLIC SECTION. {members} ENDCLASS.\n\
         CLASS {name} IMPLEMENTATION.\n{methods}\nENDCLASS."
    )
}

fn procedures(program: &Program) -> Vec<Procedure<'_>> {
    program.objects().flat_map(|object| program.procedures_in(object)).collect()
}

/// The first statement that starts like this.
fn place<'p>(program: &'p Program, start: &str) -> Place<'p> {
    let mut all = procedures(program).into_iter().flat_map(Procedure::body);
    all.find(|place| place.text().starts_with(start)).unwrap_or_else(|| panic!("no statement starts with {start}"))
}
