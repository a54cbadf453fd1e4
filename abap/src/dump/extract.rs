//! The source extract. The line that stopped has `>` signs in place of its number.

use super::SourceLine;
use super::rows::Row;

/// `stop_line` numbers the marked line if it has no neighbour.
pub(super) fn read(rows: &[Row], stop_line: Option<u32>) -> Vec<SourceLine> {
    let numbered: Vec<(&str, &str)> = rows.iter().filter_map(|row| number_and_code(&row.text)).collect();
    let column = rows.iter().take_while(|row| row.is_blank() || is_number(row.trimmed())).count();
    let numbers: Vec<&str> = rows[..column].iter().map(Row::trimmed).filter(|text| !text.is_empty()).collect();
    if numbered.iter().filter(|(_, code)| !code.is_empty()).count() >= numbers.len() {
        return pair(&numbered, stop_line);
    }
    // A copy of the summary has all numbers first, then all code. Blank rows among the numbers are double spacing.
    let step = if numbers.len() > 1 && rows[1].is_blank() { 2 } else { 1 };
    let code = rows.iter().step_by(step).skip(numbers.len()).map(|row| row.text.as_ref());
    pair(&numbers.into_iter().zip(code).collect::<Vec<_>>(), stop_line)
}

/// Looks for the extract among other text: the marked row, and the rows around it whose numbers count up.
pub(super) fn find(rows: &[Row], stop_line: Option<u32>) -> Vec<SourceLine> {
    let rows: Vec<_> = rows.iter().filter(|row| !row.is_blank()).map(|row| number_and_code(&row.text)).collect();
    let Some(run) = rows.split(Option::is_none).find(|run| run.iter().flatten().any(|(number, _)| *number == ">>>>>"))
    else {
        return Vec::new();
    };
    let lines = pair(&run.iter().flatten().copied().collect::<Vec<_>>(), stop_line);
    let mut runs = lines.chunk_by(|above, line| above.number.checked_add(1) == Some(line.number));
    runs.find(|run| run.iter().any(|line| line.stop)).unwrap_or_default().to_vec()
}

/// Makes lines from pairs of a number or marker and its code.
pub(super) fn pair(lines: &[(&str, &str)], stop_line: Option<u32>) -> Vec<SourceLine> {
    let number_at = |index: usize| lines.get(index)?.0.parse::<u32>().ok();
    let line = |(index, &(number, code)): (usize, &(&str, &str))| {
        let stop = number.starts_with('>');
        let after_previous = || number_at(index.checked_sub(1)?)?.checked_add(1);
        let before_next = || number_at(index + 1)?.checked_sub(1);
        let number = if stop { after_previous().or_else(before_next).or(stop_line) } else { number_at(index) };
        Some(SourceLine { number: number?, text: code.trim_end().to_owned(), stop })
    };
    lines.iter().enumerate().filter_map(line).collect()
}

fn number_and_code(row: &str) -> Option<(&str, &str)> {
    let row = row.trim_start();
    let (number, rest) = row.split_at(row.find(|c: char| !c.is_ascii_digit() && c != '>').unwrap_or(row.len()));
    let code = rest.strip_prefix(['|', ' ', '\t']).or(rest.is_empty().then_some(""))?;
    is_number(number).then_some((number, code))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && (text.bytes().all(|byte| byte.is_ascii_digit()) || text.bytes().all(|byte| byte == b'>'))
}
