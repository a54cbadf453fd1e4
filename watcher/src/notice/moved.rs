//! A fix that adds lines moves the statement that dumped. If that dumps again, it is still the same case.

use std::collections::HashMap;

use abap::dump::{Dump, Frame};
use abap::{Include, Outline, Sources, Stop};
use cases::{Case, State};
use jiff::Timestamp;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::grouping::signature;
use crate::analyze::triage::is_customer_name;

/// For the signatures that dumps would have after a fix: their case's own, and since when.
pub struct Moves(HashMap<String, (String, Option<Timestamp>)>);

impl Moves {
    pub fn of(cases: &[Case]) -> Self {
        let moves = cases.iter().flat_map(|case| {
            let dumps = dumps_after_fix(case).unwrap_or_default().into_iter();
            dumps.map(|dump| (signature(&case.system, &dump).0, (case.signature.clone(), case.settled_at)))
        });
        Self(moves.collect())
    }

    /// A dump from before the fix counts its lines the old way.
    pub fn follow(&self, signature: String, dumped_at: Timestamp) -> String {
        match self.0.get(&signature) {
            Some((own, since)) if since.is_none_or(|since| dumped_at.as_second() >= since.as_second()) => own.clone(),
            _ => signature,
        }
    }
}

/// The case's first dump, at each line that its statement may have now.
fn dumps_after_fix(case: &Case) -> Option<Vec<Dump>> {
    let brief = &case.brief;
    let is_customers = |program: &Option<String>| program.as_deref().is_some_and(is_customer_name);
    let caller = brief.stack.iter().position(|frame| is_customers(&frame.program));
    let caller = caller.filter(|_| !is_customers(&brief.program));
    let site = caller.map_or_else(|| brief.clone(), |at| stopped_at(&brief.stack[at]));

    let (object, _) = site.stop_object()?;
    let current = case.proposal.iter().filter(|_| case.state.keeps_fix() || case.state == State::AwaitingReclick);
    let fixes: Vec<_> = case.earlier_fixes.iter().chain(current).filter(|fix| fix.target == object).collect();
    let at_line = |line| {
        let mut dump = brief.clone();
        *caller.map_or(&mut dump.line, |at| &mut dump.stack[at].line) = Some(line);
        dump
    };
    Some(lines_after(&site, &fixes.first()?.original, &fixes.last()?.intended)?.into_iter().map(at_line).collect())
}

fn stopped_at(frame: &Frame) -> Dump {
    let Frame { program, include, line, procedure, .. } = frame.clone();
    Dump { program, include, line, procedure, stack: vec![frame.clone()], ..Dump::default() }
}

/// What has become of the dump's line, counted as SAP counts: one line, or those that replace it.
fn lines_after(dump: &Dump, before: &Sources, after: &Sources) -> Option<Vec<u32>> {
    let (object, include) = dump.stop_object()?;
    let (old_outline, new_outline) = (Outline::of(before), Outline::of(after));
    let (old, new) = (Stop::find(dump, before, &old_outline)?, Stop::find(dump, after, &new_outline)?);
    // Only a method of a global class counts from its own start.
    let is_own_include = !object.is_procedural() && include == Include::Main;
    let skipped = |stop: &Stop| if is_own_include { *stop.method.lines.start() as usize - 1 } else { 0 };
    let lines = |sources: &Sources, stop: &Stop| {
        let all = sources.get(include).as_str().lines().map(|line| line.trim().to_owned());
        Vec::from_iter(all.take(*stop.method.lines.end() as usize).skip(skipped(stop)))
    };
    let at = *old.method.body[old.statement?].lines.start() as usize - 1 - skipped(&old);
    let changes = capture_diff_slices(Algorithm::Myers, &lines(before, &old), &lines(after, &new));
    let places = match *changes.iter().find(|change| change.old_range().contains(&at))? {
        DiffOp::Equal { old_index, new_index, .. } => new_index + at - old_index..new_index + at - old_index + 1,
        change => change.new_range(),
    };
    let line = dump.line? as usize;
    Some(places.filter_map(|place| (line + place).checked_sub(at)?.try_into().ok()).collect())
}

#[cfg(test)]
mod tests {
    use abap::Source;

    use super::*;

    #[test]
    fn a_line_is_followed_through_a_fix() {
        let class = |other: &str, body: &str| {
            let main = format!(
                "CLASS zcl_a IMPLEMENTATION.\nMETHOD other.\n{other}ENDMETHOD.\nMETHOD run.\n{body}\nENDMETHOD.\nENDCLASS."
            );
            Sources::from_iter([(Include::Main, Source::new(&main))])
        };
        let (include, procedure) = (Some(format!("{:=<30}CM001", "ZCL_A")), Some("RUN".into()));
        let dump = Dump { include, procedure, line: Some(3), ..Dump::default() };
        for (other, body, lines) in [
            ("x = 1.\n", "a = 1.\nb = a / c.\nd = 1.", &[3][..]),
            ("", "a = 1.\nIF c <> 1.\n  b = a / c.\nENDIF.\nd = 1.", &[4]),
            ("", "b = a / c.\nd = 1.", &[2]),
            ("", "a = 1.\ne = abs( c ).\nb = a / e.\nd = 1.", &[3, 4]),
            ("", "a = 1.\nd = 1.", &[]),
        ] {
            let found = lines_after(&dump, &class("", "a = 1.\nb = a / c.\nd = 1."), &class(other, body));
            assert_eq!(found.as_deref(), Some(lines), "{body}");
        }
    }

    #[test]
    fn in_a_report_a_line_also_moves_with_the_code_above_its_subroutine() {
        let report = |above: &str| {
            let text = format!("REPORT za.\n{above}FORM run.\nb = a / c.\nENDFORM.");
            Sources::from_iter([(Include::Main, Source::new(&text))])
        };
        let (name, procedure) = (Some("ZA".to_owned()), Some("RUN".into()));
        let dump = Dump { program: name.clone(), include: name, procedure, line: Some(3), ..Dump::default() };
        assert_eq!(lines_after(&dump, &report(""), &report("DATA a TYPE i.\n\n")), Some(vec![5]));
    }
}
