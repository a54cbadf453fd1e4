//! The call stack.
//!
//! The long text has two rows for a frame: number, kind, program, include and line, then the name. The summary has
//! one, with the name in place of the kind.

use super::rows::Row;
use super::{Frame, names};

/// Reads the rows under the stack's title. They may have lost their right-hand columns.
pub(super) fn read(rows: &[Row]) -> Vec<Frame> {
    frames(rows.iter(), |_| true)
}

/// Looks for stack rows among other text, where only a complete row can be told from prose.
pub(super) fn find<'a>(rows: impl Iterator<Item = &'a Row<'a>>) -> Vec<Frame> {
    frames(rows, is_complete)
}

/// Whether words come right before the rows that [`find`] finds. A text that was cut inside the stack has none there.
pub(super) fn is_introduced<'a>(rows: impl Iterator<Item = &'a Row<'a>>) -> bool {
    let rows = rows.filter(|row| !row.is_blank()).map(Row::trimmed);
    let before = rows.take_while(|row| !frame(row).is_some_and(|frame| is_complete(&frame))).last();
    before.is_some_and(|row| row.contains(char::is_lowercase))
}

/// `MODULE(PAI)` and `MODULE  (PAI)` are both `MODULE (PAI)`.
pub(super) fn kind(text: &str) -> String {
    text.replace(' ', "").replace('(', " (")
}

fn is_complete(frame: &Frame) -> bool {
    let is_of_class = frame.include.as_deref().is_some_and(names::is_class_include);
    frame.program.is_some() && frame.line.is_some() && (frame.kind.is_some() || is_of_class)
}

fn frames<'a>(rows: impl Iterator<Item = &'a Row<'a>>, starts_stack: fn(&Frame) -> bool) -> Vec<Frame> {
    let mut rows = rows.filter(|row| !row.is_blank()).map(Row::trimmed).peekable();
    let mut stack: Vec<Frame> = Vec::new();
    while let Some(row) = rows.next() {
        let Some(mut frame) = frame(row) else { continue };
        if !stack.last().map_or_else(|| starts_stack(&frame), |above| frame.number < above.number) {
            continue;
        }
        let is_named = frame.kind.is_some() && frame.procedure.is_some();
        if let Some(name) = rows.next_if(|row| !is_named && names::name(row).is_some()) {
            // With a name on a row of its own, the second column was a kind after all.
            frame.kind = frame.kind.or(frame.procedure);
            (frame.class, frame.procedure) = names::class_and_procedure(name);
        }
        stack.push(frame);
    }
    stack
}

fn frame(row: &str) -> Option<Frame> {
    if row.contains(char::is_lowercase) {
        return None;
    }
    let with_kind = pattern!(r"^([0-9]+)\s*(METHOD|FORM|FUNCTION|EVENT|MODULE *\([A-Z]+\))(?: *\t| +)(.*)");
    let with_name = pattern!(r"^([0-9]+)(?: *\t *| +)([^\s]*)(?: *\t| +)(.*)");
    // A paste can join the name's row to the end of this one.
    let joined = pattern!(
        r"^([0-9]+\s*(?:METHOD|FORM|FUNCTION|EVENT|MODULE *\([A-Z]+\))\s+\S+\s+\S+\s+[0-9][0-9.,]*)\s*([A-Z%/]\S*)$"
    );
    if let Some((_, [row, name])) = joined.captures(row).map(|found| found.extract()) {
        let (class, procedure) = names::class_and_procedure(name);
        return Some(Frame { class, procedure, ..frame(row)? });
    }
    let (number, kind, procedure, place) = match with_kind.captures(row).map(|found| found.extract().1) {
        Some([number, word, place]) => (number, Some(kind(word)), None, place),
        None => {
            let [number, name, place] = with_name.captures(row)?.extract().1;
            (number, None, names::name(name), place)
        }
    };
    let (program, include, line) = columns(place)?;
    let (program, line_is_lost) = (names::program(program), line.is_empty());
    // A row that lost its line may have lost the end of its include too.
    let is_whole =
        |include: &String| !line_is_lost || names::is_class_include(include) || program.as_ref() == Some(include);
    let include = names::program(include).filter(is_whole);
    Some(Frame {
        number: names::line(number)?,
        kind,
        program,
        include,
        line: names::line(line),
        procedure,
        ..Frame::default()
    })
}

/// Program, include and line. Where the blanks between them are lost, a class's names part by their fixed length.
fn columns(place: &str) -> Option<(&str, &str, &str)> {
    if place.contains('\t') {
        let mut cells = place.split('\t');
        return Some((cells.next()?, cells.next()?, cells.next().unwrap_or_default()));
    }
    let of_class = pattern!(r"^([A-Z0-9_/=]{30}CP) *([A-Z0-9_/=]{30}(?:CM[A-Z0-9]{3}|CC[A-Z]{2,3})) *([0-9]*)$");
    if let Some((_, [program, include, line])) = of_class.captures(place).map(|found| found.extract()) {
        return Some((program, include, line));
    }
    let mut words = place.split_whitespace();
    let columns = (words.next()?, words.next().unwrap_or_default(), words.next().unwrap_or_default());
    words.next().is_none().then_some(columns)
}
