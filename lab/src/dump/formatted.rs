//! The long text of a dump, as ST22 and ADT's `/formatted` show it.

use std::collections::HashSet;

use serde::Serialize;

use super::boxes::Boxes;
use super::{Dump, Frame, HOST, Value, Variable};
use crate::CLIENT;
use crate::repository::Repository;

const SYSTEM: (usize, &str) = (1, "System Environment");
const USER: (usize, &str) = (2, "User View");
const DEVELOPER: (usize, &str) = (3, "ABAP Developer View");

pub struct Formatted {
    pub text: String,
    pub chapters: Vec<Chapter>,
}

#[derive(Serialize)]
pub struct Chapter {
    name: &'static str,
    title: &'static str,
    /// Its order and its name.
    pub category: (usize, &'static str),
    order: usize,
    /// Where its title is in the text.
    line: usize,
}

pub fn format(dump: &Dump, repository: &Repository) -> Formatted {
    let (mut boxes, mut chapters) = (Boxes::default(), Vec::new());
    header(&mut boxes, dump);
    let mut chapter = |name, title, category, body: &dyn Fn(&mut Boxes)| {
        boxes.bare("");
        boxes.rule();
        chapters.push(Chapter { name, title, category, order: chapters.len() + 1, line: boxes.next_line() });
        boxes.row(title);
        body(&mut boxes);
        boxes.rule();
    };
    chapter("kap0", "Short Text", DEVELOPER, &|boxes| boxes.prose(&dump.short_text()));
    chapter("kap1", "What happened?", USER, &|boxes| boxes.prose(&dump.what_happened()));
    chapter("kap3", "Error analysis", DEVELOPER, &|boxes| boxes.prose(&dump.analysis()));
    chapter("kap5", "System environment", SYSTEM, &|boxes| {
        let (release, instance) = (dump.release, dump.instance());
        boxes.prose(&format!(
            "SAP Release..... {release}\n\nApplication server... {HOST}\nInstance name....... {instance}"
        ));
        boxes.prose(&format!("Character length..... 16 Bits\nWork process number... {}", dump.work_process));
    });
    chapter("kap6", "User and Transaction", SYSTEM, &|boxes| {
        boxes.prose(&format!("Client................. {CLIENT}\nUser.................. {}", dump.user));
        boxes.prose("Language key.......... E");
    });
    if !dump.failure.exceptions.is_empty() {
        chapter("kap28", "Chain of Exception Objects", DEVELOPER, &|boxes| exceptions(boxes, dump));
    }
    chapter("kap7", "Information on where terminated", DEVELOPER, &|boxes| boxes.prose(&dump.termination()));
    let extract = dump.stop().extract(repository);
    if !extract.is_empty() {
        chapter("kap8", "Source Code Extract", DEVELOPER, &|boxes| {
            column_titles(boxes, &["Line |Code"]);
            for (number, code) in &extract {
                let number = if *number == dump.stop().line { ">>>>>".to_owned() } else { number.to_string() };
                boxes.row(&format!("{number:>5}|{}", code.replace('\t', " ")));
            }
        });
    }
    chapter("kap9", "Contents of system fields", DEVELOPER, &|boxes| {
        column_titles(boxes, &["Name    |Val."]);
        dump.failure.system.iter().for_each(|(name, value)| boxes.row(&format!("{name:<8}|{value}")));
    });
    chapter("kap11", "Active Calls/Events", DEVELOPER, &|boxes| stack(boxes, dump));
    chapter("kap10", "Selected Variables", DEVELOPER, &|boxes| variables(boxes, dump));
    Formatted { text: boxes.into_text(), chapters }
}

fn header(boxes: &mut Boxes, dump: &Dump) {
    let time = dump.at.strftime("%d.%m.%Y %H:%M:%S (UTC)").to_string();
    let rows = [
        ("Category", dump.category()),
        ("Runtime Errors", &dump.failure.error),
        ("Except.", dump.exception()),
        ("ABAP: Program", &dump.stop().program),
        ("Application Component", "Not assigned"),
        ("Date and Time", &time),
    ];
    boxes.rule();
    for (label, value) in rows.into_iter().filter(|(_, value)| !value.is_empty()) {
        boxes.bare(&format!("{label:<23}{value:<77}"));
    }
    boxes.rule();
}

fn column_titles(boxes: &mut Boxes, rows: &[&str]) {
    boxes.rule();
    rows.iter().for_each(|row| boxes.row(row));
    boxes.rule();
}

fn exceptions(boxes: &mut Boxes, dump: &Dump) {
    column_titles(boxes, &["Level        Class", "Attrib. Name                   Value"]);
    for (level, exception) in (1..).zip(&dump.failure.exceptions) {
        boxes.row(&format!("{level:<13}{}", exception.class));
        let mut attribute = |name: &str, value: &str| boxes.row(&format!("{name:<30} {value}"));
        if level == 1 {
            attribute("(Program)", &dump.stop().program);
            attribute("(Include)", &dump.stop().include);
            attribute("(Row)", &dump.stop().line.to_string());
        }
        attribute("(Short Text)", &exception.text);
        exception.attributes.iter().for_each(|(name, value)| attribute(name, value));
    }
}

fn stack(boxes: &mut Boxes, dump: &Dump) {
    let titles = format!("No.   {:<13}{:<36}{:<36}Line", "Ty.", "Program", "Include");
    column_titles(boxes, &[&titles, "      Name"]);
    for (number, frame) in dump.numbered_frames() {
        boxes
            .row(&format!("{number:>5} {:<13}{:<36}{:<36}{:>5}", frame.kind, frame.program, frame.include, frame.line));
        boxes.row(&format!("      {}", frame.name));
    }
}

fn variables(boxes: &mut Boxes, dump: &Dump) {
    boxes.rule();
    boxes.row("Name");
    boxes.indented("Val.");
    let mut printed = HashSet::new();
    for (number, frame) in dump.numbered_frames() {
        column_titles(
            boxes,
            &[&format!("No.{number:>8} Ty.          {}", frame.kind), &format!("Name  {}", frame.name)],
        );
        // SAP lists a name with no value before an operand of some statements.
        for (index, each) in (1..).zip(&frame.variables) {
            if index == frame.variables.len() {
                boxes.row("%_ITAB_DELETE_LIST");
            }
            variable(boxes, each, &mut printed);
        }
        saps_own(frame).iter().for_each(|each| variable(boxes, each, &mut printed));
    }
}

/// What the compiler puts into any procedure, and so into most frames of a real dump.
fn saps_own(frame: &Frame) -> Vec<Variable> {
    let characters = |text: &str| {
        let hex = hex::encode(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        Value::Characters { text: text.to_owned(), hex }
    };
    let program = characters(&format!("{:<40}", frame.program));
    let own = [
        ("SYST-REPID", program.clone()),
        ("SY-REPID", program),
        ("SPACE", characters(" ")),
        ("ABAP_TRUE", characters("X")),
        ("<%_L006>", Value::Unassigned),
        ("SCREEN", Value::Bytes { text: "{;;;;}".to_owned(), hex: "2000".repeat(5) }),
    ];
    let own = own.into_iter().filter(|(name, _)| frame.variables.iter().all(|listed| listed.name != *name));
    own.map(|(name, value)| Variable { name: name.to_owned(), value }).collect()
}

/// A table's fields and rows are printed at its first mention only.
fn variable(boxes: &mut Boxes, variable: &Variable, printed: &mut HashSet<usize>) {
    boxes.row(&variable.name);
    match variable.value {
        Value::Table { id, length: length @ 1.., width, .. } if !printed.insert(id) => {
            boxes.indented(&format!("Table IT_{id}[{length}x{width}]"));
        }
        _ => value(boxes, &variable.value),
    }
}

fn value(boxes: &mut Boxes, shown: &Value) {
    // Under the text, each byte stands in a column: one row for each of its digits. The last row has them in order.
    let mut with_digits = |text: &str, hex: &str, digits_per_column: usize| {
        let hex = hex.to_uppercase();
        boxes.indented(text);
        for digit in 0..digits_per_column {
            boxes.indented(&hex.chars().skip(digit).step_by(digits_per_column).collect::<String>());
        }
        boxes.indented(&hex);
    };
    match shown {
        Value::Unassigned => with_digits("???", "????????????", 2),
        Value::Characters { text, hex } => with_digits(text, hex, 4),
        Value::Bytes { text, hex } => with_digits(text, hex, 2),
        Value::Table { length: 0, .. } => {
            boxes.indented("Table[initial]");
            boxes.row("");
        }
        Value::Table { id, length, width, rows } => {
            boxes.indented(&format!("Table IT_{id}[{length}x{width}]"));
            boxes.indented(&format!("Table reference: {id}"));
            for (name, number) in [("fill", *length as u32), ("leng", *width as u32)] {
                boxes.indented(&format!("{name:<24}= {number:<6}(0x{:08X})", number.swap_bytes()));
            }
            for row in rows {
                if *length > 1 {
                    boxes.row("");
                }
                value(boxes, row);
            }
        }
    }
}
