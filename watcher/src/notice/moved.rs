//! A fix or an edit above it moves the statement that dumped. If that dumps again, it is still the same case.

use std::collections::hash_map::{Entry, HashMap};

use abap::dump::{Dump, Frame};
use abap::semantics::{Program, Stop};
use abap::{Include, Sources};
use cases::Case;
use jiff::Timestamp;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::grouping::{customer_caller, signature};
use crate::config::System;
use crate::error::{Remedy, Result};
use crate::sap::Sap;

/// The places at which one system's cases have dumped. Only those of an error and a program that come up are loaded.
#[derive(Default)]
pub struct KnownPlaces(HashMap<String, PlacesInProgram>);

struct PlacesInProgram {
    /// Each case's signature, with its first dump.
    summaries: HashMap<String, Dump>,
    /// Other signatures that lead to a case: the case's own, and since when.
    moves: HashMap<String, (String, Option<Timestamp>)>,
}

impl KnownPlaces {
    /// The signature of the case that this dump belongs to.
    pub async fn follow(&mut self, sap: &Sap, own: String, dump: &Dump, dumped_at: Timestamp) -> Result<String> {
        let places = match self.0.entry(own.split_inclusive(' ').take(3).collect()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let cases = sap.store.cases_signed(new.key())?;
                new.insert(PlacesInProgram::of(&sap.system, cases))
            }
        };
        places.follow(sap, own, dump, dumped_at).await
    }
}

impl PlacesInProgram {
    fn of(system: &System, mut cases: Vec<Case>) -> Self {
        cases.retain(|case| case.system == system.name);
        let moves = cases.iter().flat_map(|case| {
            let dumps = dumps_after_fix(system, case).unwrap_or_default().into_iter();
            dumps.map(|dump| {
                (signature(system, &dump) + culprit_in(&case.signature), (case.signature.clone(), case.settled_at))
            })
        });
        Self {
            moves: moves.collect(),
            summaries: cases.into_iter().map(|case| (case.signature, case.summary)).collect(),
        }
    }

    /// A dump from before a fix counts its lines the old way.
    async fn follow(&mut self, sap: &Sap, own: String, dump: &Dump, dumped_at: Timestamp) -> Result<String> {
        if let Some((moved, since)) = self.moves.get(&own)
            && since.is_none_or(|since| dumped_at.as_second() >= since.as_second())
        {
            return Ok(moved.clone());
        }
        if self.summaries.contains_key(&own) {
            return Ok(own);
        }
        let system = &*sap.system;
        for (known, earlier) in &self.summaries {
            let at_old_line = own_site(system, earlier).line.map(|line| at_line(system, dump, line));
            if at_old_line.is_some_and(|dump| signature(system, &dump) + culprit_in(&own) == *known)
                && is_same_statement(sap, earlier, dump).await?
            {
                self.moves.insert(own, (known.clone(), None));
                return Ok(known.clone());
            }
        }
        self.summaries.insert(own.clone(), dump.clone());
        Ok(own)
    }
}

/// Whether today's procedure has the earlier dump's line, or its call into SAP's code, only where the new one stopped.
async fn is_same_statement(sap: &Sap, earlier: &Dump, dump: &Dump) -> Result<bool> {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>().to_uppercase();
    let wanted = match customer_caller(&sap.system, earlier) {
        Some(at) => earlier.stack[..at].last().and_then(|called| called.procedure.as_deref()?.rsplit('~').next()),
        None => earlier.source.iter().find(|line| line.stop).map(|line| line.text.as_str()),
    };
    let site = own_site(&sap.system, dump);
    let Some((wanted, (object, include))) = wanted.map(squeezed).zip(site.stop_object()) else { return Ok(false) };
    let sources = match sap.current(&object).await {
        Err(error) if error.remedy() == Remedy::Retry => return Err(error),
        read => read.ok().flatten().unwrap_or_default(),
    };
    let program = Program::of(&object, &sources);
    let Some(Stop { procedure, place: Some(place), .. }) = program.stop(&site) else {
        return Ok(false);
    };
    let lines = (1..).zip(sources.get(include).as_str().lines());
    let holding = lines.filter(|(number, text)| procedure.lines().contains(number) && squeezed(text).contains(&wanted));
    Ok(matches!(Vec::from_iter(holding)[..], [(only, _)] if place.lines.contains(&only)))
}

/// The case's first dump, at each line that its statement may have now.
fn dumps_after_fix(system: &System, case: &Case) -> Option<Vec<Dump>> {
    let site = own_site(system, &case.summary);
    let (object, _) = site.stop_object()?;
    let fixes =
        Vec::from_iter(case.applied_fixes().flat_map(|fix| fix.change.parts()).filter(|part| part.object == object));
    let lines = lines_after(&site, &fixes.first()?.original, &fixes.last()?.intended)?;
    Some(lines.into_iter().map(|line| at_line(system, &case.summary, line)).collect())
}

/// The dump, as if it had stopped in the nearest customer code.
fn own_site(system: &System, dump: &Dump) -> Dump {
    customer_caller(system, dump).map_or_else(|| dump.clone(), |at| stopped_at(&dump.stack[at]))
}

/// The dump, with the nearest customer code at this line.
fn at_line(system: &System, dump: &Dump, line: u32) -> Dump {
    let mut moved = dump.clone();
    *customer_caller(system, dump).map_or(&mut moved.line, |at| &mut moved.stack[at].line) = Some(line);
    moved
}

fn culprit_in(signature: &str) -> &str {
    signature.find(" for ").map_or("", |at| &signature[at..])
}

fn stopped_at(frame: &Frame) -> Dump {
    let Frame { program, include, line, procedure, .. } = frame.clone();
    Dump { program, include, line, procedure, stack: vec![frame.clone()], ..Dump::default() }
}

/// What has become of the dump's line, counted as SAP counts: one line, or those that replace it.
fn lines_after(dump: &Dump, before: &Sources, after: &Sources) -> Option<Vec<u32>> {
    let (object, include) = dump.stop_object()?;
    let (old_program, new_program) = (Program::of(&object, before), Program::of(&object, after));
    let (old, new) = (old_program.stop(dump)?, new_program.stop(dump)?);
    // Only a method of a global class counts from its own start.
    let is_own_include = !object.is_procedural() && include == Include::Main;
    let skipped = |stop: &Stop| if is_own_include { *stop.procedure.lines().start() as usize - 1 } else { 0 };
    let lines = |sources: &Sources, stop: &Stop| {
        let all = sources.get(include).as_str().lines().map(|line| line.trim().to_owned());
        Vec::from_iter(all.take(*stop.procedure.lines().end() as usize).skip(skipped(stop)))
    };
    let at = old.place?.line() as usize - 1 - skipped(&old);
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
