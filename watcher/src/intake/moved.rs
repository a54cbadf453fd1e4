//! A fix that adds lines moves the statement that dumped. If that dumps again, it is still the same case.

use std::collections::HashMap;

use abap::dump::{Dump, Frame};
use abap::{Include, Outline, Sources, Stop};
use jiff::Timestamp;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::grouping::signature;
use crate::analysis::triage::is_customer_name;
use crate::case::{Case, State};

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

    let (class, _) = site.stop_class()?;
    let current = case.proposal.iter().filter(|_| case.state.keeps_fix() || case.state == State::AwaitingReclick);
    let fixes: Vec<_> = case.earlier_fixes.iter().chain(current).filter(|fix| fix.target.name == class).collect();
    let at_line = |line| {
        let mut dump = brief.clone();
        *caller.map_or(&mut dump.line, |at| &mut dump.stack[at].line) = Some(line);
        dump
    };
    Some(lines_after(&site, &fixes.first()?.original, &fixes.last()?.intended)?.into_iter().map(at_line).collect())
}

fn stopped_at(frame: &Frame) -> Dump {
    let Frame { include, line, procedure, .. } = frame.clone();
    Dump { include, line, procedure, stack: vec![frame.clone()], ..Dump::default() }
}

/// What has become of the dump's line, counted as SAP counts: one line, or those that replace it.
fn lines_after(dump: &Dump, before: &Sources, after: &Sources) -> Option<Vec<u32>> {
    let (_, include) = dump.stop_class()?;
    let counted_lines = |sources: &Sources| {
        let lines = sources.get(include).as_str().lines().map(|line| line.trim().to_owned());
        let method = Stop::find(dump, sources, &Outline::of(sources))?.method.lines.clone();
        let skipped = if include == Include::Main { *method.start() as usize - 1 } else { 0 };
        Some(Vec::from_iter(lines.take(*method.end() as usize).skip(skipped)))
    };
    let at = (dump.line? as usize).checked_sub(1)?;
    let changes = capture_diff_slices(Algorithm::Myers, &counted_lines(before)?, &counted_lines(after)?);
    let places = match *changes.iter().find(|change| change.old_range().contains(&at))? {
        DiffOp::Equal { old_index, new_index, .. } => new_index + at - old_index..new_index + at - old_index + 1,
        change => change.new_range(),
    };
    Some(places.map(|place| place as u32 + 1).collect())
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
}
