//! How long the model of the program takes: `cargo bench -p dump-watcher-abap`.
//! `docs/contributing/benchmarks.md` has the figures.

#[path = "../tests/model/checkout.rs"]
mod checkout;

use std::hint::black_box;
use std::time::Instant;

use abap::dump::Dump;
use abap::semantics::{Program, trace};

use checkout::{LIBRARY, borrowed, files, repository};

const LINES: [usize; 4] = [1_500, 6_000, 24_000, 96_000];

fn main() {
    if let Some((own, library)) = repository("abap2xlsx").zip(repository(LIBRARY)) {
        let (own, library) = (files(&own), files(&library));
        let read = || {
            let mut program = Program::default();
            program.add_files(borrowed(&own), false);
            program
        };
        println!("abap2xlsx, parsed: {:.0} ms (target: 1000)", fastest(|| drop(read())));
        let resolve = || {
            let mut program = read();
            program.add_files(borrowed(&library), true);
            ask_about_each_statement(&program);
        };
        println!("abap2xlsx and its library, with the effect of each statement: {:.0} ms", fastest(resolve));
    }
    for (shape, per_method) in [("one method", usize::MAX), ("methods of 20 lines", 20)] {
        for lines in LINES {
            let source = class(lines, per_method);
            let time = fastest(|| analyze(&source));
            println!("{shape}, {lines} lines: {time:.0} ms, {:.1} µs a line", time * 1000.0 / lines as f64);
        }
    }
}

/// In milliseconds. The fastest run is the one that others disturbed least.
fn fastest(run: impl Fn()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..7).map(time).fold(f64::MAX, f64::min)
}

fn ask_about_each_statement(program: &Program) {
    let procedures =
        program.objects().flat_map(|object| program.procedures_in(object)).filter(|own| !own.is_standard());
    for place in procedures.flat_map(|procedure| procedure.body()) {
        black_box((place.effect(), place.written_variables(), place.read_variables()));
    }
}

/// Parses, resolves, and traces a division by zero at the end of the first method.
fn analyze(source: &str) {
    let mut program = Program::default();
    program.add_files([("zcl_big.clas.abap", source)], false);
    ask_about_each_statement(&program);
    let first = program.class("ZCL_BIG").and_then(|class| class.implementation("M0")).expect("the class has it");
    let dump = Dump {
        runtime_error: Some("COMPUTE_INT_ZERODIVIDE".into()),
        include: Some(format!("{:=<30}CM001", "ZCL_BIG")),
        procedure: Some("M0".into()),
        line: Some(first.lines().count() as u32 - 1),
        ..Dump::default()
    };
    black_box(trace(&program, &dump).expect("the dump fits the class").similar());
}

/// Each method calls the next, and each four lines declare, ask, call and write.
fn class(lines: usize, per_method: usize) -> String {
    let methods = lines.div_ceil(per_method);
    let method = |m: usize| {
        let next = (m + 1) % methods;
        let four = |n| {
            format!("DATA(v{n}) = lines( rows ) + {n}.\nIF v{n} > total.\nAPPEND |{{ m{next}( ) }}| TO rows.\nENDIF.\n")
        };
        format!(
            "METHOD m{m}.\n{}r = total / v0.\nENDMETHOD.\n",
            (0..per_method.min(lines) / 4).map(four).collect::<String>()
        )
    };
    let declared: String = (0..methods).map(|m| format!("METHODS m{m} RETURNING VALUE(r) TYPE i.\n")).collect();
    let bodies: String = (0..methods).map(method).collect();
    format!(
        "CLASS zcl_big DEFINITION PUBLIC. PUBLIC SECTION. DATA: rows TYPE string_table, total TYPE i.\n{declared}ENDCLASS.\n\
         CLASS zcl_big IMPLEMENTATION.\n{bodies}ENDCLASS."
    )
}
