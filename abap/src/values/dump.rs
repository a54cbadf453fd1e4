//! Which parts of a dump were read at run time, and what each is known to be.

use std::collections::BTreeMap;

use super::harmless::{is_code_with_digit, is_short_code, is_upper_case_name};
use super::stand_in::runs;
use super::text::{Context, Masker};
use super::{numbers, personal};
use crate::dump::{Dump, ExceptionObject, Frame, Value, Variable};

#[derive(Clone, Copy, PartialEq)]
enum TextKind {
    Text,
    Number,
    Untyped,
    Prose,
    /// In hex.
    Bytes,
    /// The name of a variable or an attribute. In a damaged paste, a value can stand in its place.
    Name,
}

/// System fields and attributes of exceptions that hold the name of a repository object.
const NAMING: &str =
    r"^(?:SY(?:ST)?-(?:REPID|CPROG|TCODE|MSGID|PFKEY|UCOMM)|\((?:Program|Programm|Include)\)|KERNEL_ERRID)$";

/// Learns the dump's names, and the values that must be treated alike wherever they occur.
pub(super) fn study(dump: &Dump, masker: &mut Masker) {
    let frames = dump.stack.iter().flat_map(|frame| [&frame.program, &frame.include, &frame.class, &frame.procedure]);
    let header = [&dump.runtime_error, &dump.exception, &dump.program, &dump.include, &dump.procedure];
    let others = [&dump.main_program, &dump.development_object];
    let classes = dump.exceptions.iter().map(|exception| &exception.class);
    for name in header.into_iter().chain(others).chain(frames).flatten().chain(classes) {
        masker.vocabulary.add_name(name);
    }
    masker.vocabulary.add_source(&dump.source.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n"));
    each_text(dump, |name, text, kind| {
        let value = text.trim();
        match kind {
            TextKind::Prose => {}
            TextKind::Bytes => masker.add_bytes(text),
            TextKind::Name if is_name(value) => masker.vocabulary.add_name(value),
            TextKind::Name => {}
            _ if personal::by_name(name) => {
                masker.withhold(value);
                masker.stand_ins.add_piece(value, false);
            }
            _ if pattern!(NAMING).is_match(name) && is_upper_case_name(value) => masker.vocabulary.add_name(value),
            _ => study_value(value, kind, masker),
        }
        String::new()
    });
}

/// The masked dump, and each value that was replaced after its stand-in.
pub(super) fn masked(dump: &Dump, masker: &Masker) -> (Dump, Vec<(String, String)>) {
    let mut replaced = Vec::new();
    let masked = each_text(dump, |name, text, kind| {
        let masked = match kind {
            TextKind::Name if is_name(text) => text.to_owned(),
            TextKind::Number if is_number(text) && !personal::by_name(name) => text.to_owned(),
            TextKind::Bytes => masker.mask_bytes(text, Context::Untyped),
            TextKind::Text => masker.mask(text, Context::Text),
            TextKind::Number | TextKind::Untyped => masker.mask(text, Context::Untyped),
            TextKind::Prose | TextKind::Name => masker.mask(text, Context::Prose),
        };
        replaced.extend((masked != text && kind != TextKind::Prose).then(|| (masked.clone(), text.to_owned())));
        masked
    });
    (masked, replaced)
}

pub(super) fn without_values(dump: &Dump) -> Dump {
    let mut dump = each_text(dump, |_, _, _| String::new());
    (dump.user, dump.short_text, dump.error_analysis) = (None, None, None);
    dump.system_fields.clear();
    dump.exceptions.iter_mut().for_each(|exception| exception.attributes.clear());
    for frame in &mut dump.stack {
        (frame.variables, frame.hex, frame.table_ids) = Default::default();
    }
    dump
}

fn study_value(value: &str, kind: TextKind, masker: &mut Masker) {
    let number = value.trim_matches('-');
    let passes = match is_number(value) {
        true => kind == TextKind::Number || numbers::is_harmless(number, kind == TextKind::Untyped),
        false => is_short_code(value) || is_code_with_digit(value),
    };
    // Shorter numbers pass by themselves, and would only uncover the groups of a phone number.
    if passes && (!is_number(value) || number.len() > 3) {
        masker.vocabulary.add_value(number);
    }
    if value.chars().all(char::is_alphanumeric) {
        for run in runs(value) {
            let passes = passes || masker.vocabulary.has_word(run, false);
            masker.stand_ins.add_piece(run, passes && !masker.is_strict);
        }
    }
}

/// A copy of the dump in which `replace` has had every text but the code. It gets the name of the text's variable too.
///
/// The fields are spelled out, so that a new one does not compile until it is sorted in here.
fn each_text(dump: &Dump, mut replace: impl FnMut(&str, &str, TextKind) -> String) -> Dump {
    let mut pairs = |pairs: &[(String, String)]| -> Vec<(String, String)> {
        let pair = |(name, value): &(String, String)| {
            let is_text = name.starts_with('(') && name.to_lowercase().contains("text");
            (
                replace("", name, TextKind::Name),
                replace(name, value, if is_text { TextKind::Prose } else { TextKind::Untyped }),
            )
        };
        pairs.iter().map(pair).collect()
    };
    let system_fields = pairs(&dump.system_fields);
    let exception = |ExceptionObject { class, attributes }: &ExceptionObject| ExceptionObject {
        class: class.clone(),
        attributes: pairs(attributes),
    };
    let exceptions = dump.exceptions.iter().map(exception).collect();
    Dump {
        stack: dump.stack.iter().map(|own| frame(own, &mut replace)).collect(),
        system_fields,
        exceptions,
        user: dump.user.as_ref().map(|user| replace("USER", user, TextKind::Text)),
        short_text: dump.short_text.as_ref().map(|text| replace("", text, TextKind::Prose)),
        error_analysis: dump.error_analysis.as_ref().map(|text| replace("", text, TextKind::Prose)),
        runtime_error: dump.runtime_error.clone(),
        exception: dump.exception.clone(),
        category: dump.category.clone(),
        program: dump.program.clone(),
        include: dump.include.clone(),
        line: dump.line,
        procedure: dump.procedure.clone(),
        main_program: dump.main_program.clone(),
        development_object: dump.development_object.clone(),
        release: dump.release,
        source: dump.source.clone(),
        syntax_error: dump.syntax_error.clone(),
        stack_depth: dump.stack_depth,
    }
}

fn frame(frame: &Frame, replace: &mut impl FnMut(&str, &str, TextKind) -> String) -> Frame {
    let (mut variables, mut hex) = (Vec::new(), BTreeMap::new());
    for own in &frame.variables {
        let mut masked = variable(own, replace);
        match (frame.hex.get(&own.name), &own.value) {
            (Some(bytes), Value::Number(shown)) if !is_number(shown) || as_characters(bytes).trim() == shown => {
                let bytes = replace(&own.name, bytes, TextKind::Bytes);
                masked.value = Value::Number(as_characters(&bytes).trim().to_owned());
                hex.insert(masked.name.clone(), bytes);
            }
            // The bytes of a number say the same as its digits.
            (Some(bytes), Value::Number(_)) if masked == *own => _ = hex.insert(own.name.clone(), bytes.clone()),
            _ => {}
        }
        variables.push(masked);
    }
    Frame {
        variables,
        hex,
        table_ids: frame.table_ids.iter().map(|(name, id)| (replace("", name, TextKind::Name), *id)).collect(),
        number: frame.number,
        kind: frame.kind.clone(),
        program: frame.program.clone(),
        include: frame.include.clone(),
        line: frame.line,
        class: frame.class.clone(),
        procedure: frame.procedure.clone(),
    }
}

/// As a dump prints bytes.
fn as_characters(hex: &str) -> String {
    let character = |byte: u8| if byte == b' ' || byte.is_ascii_graphic() { char::from(byte) } else { '#' };
    hex::decode(hex).unwrap_or_default().into_iter().map(character).collect()
}

fn variable(Variable { name, value }: &Variable, replace: &mut impl FnMut(&str, &str, TextKind) -> String) -> Variable {
    let mut cells = |cells: &Vec<String>| cells.iter().map(|cell| replace(name, cell, TextKind::Untyped)).collect();
    let value = match value {
        Value::Structure { components, complete } => {
            Value::Structure { components: cells(components), complete: *complete }
        }
        Value::Table { lines, rows } => Value::Table { lines: *lines, rows: rows.iter().map(cells).collect() },
        Value::Text(text) => Value::Text(replace(name, text, TextKind::Text)),
        Value::Number(number) => Value::Number(replace(name, number, TextKind::Number)),
        Value::Reference(target) => Value::Reference(replace("", target, TextKind::Untyped)),
        Value::NotAssigned => Value::NotAssigned,
    };
    Variable { name: replace("", name, TextKind::Name), value }
}

fn is_name(text: &str) -> bool {
    pattern!(r"^(?:[A-Z0-9_/%$#<>=~*+()\[\]\\{}:-]+|\([A-Za-z ]+\))$").is_match(text)
}

fn is_number(text: &str) -> bool {
    pattern!(r"^-?[0-9][0-9.,]*(?:[Ee][+-]?[0-9]+)?-?$").is_match(text.trim())
}
