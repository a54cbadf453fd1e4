//! Writes a fix into a procedure without disturbing its layout.

use std::ops::Range;

use abap::semantics::Place;
use abap::syntax::{Expr, Kind};
use abap::{Edit, Include, Object, Sources};

use super::repair::{Approach, Basis, Doubt, Intended, Repair};
use super::site::FaultSite;
use crate::ObjectEdits;

/// Changes to the include of a site. Each line of new code is given with its period, and without indentation.
pub(super) struct Rewrite<'a> {
    site: &'a FaultSite<'a>,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Rewrite<'a> {
    pub fn of(site: &'a FaultSite<'a>) -> Self {
        Self { site, changes: Vec::new() }
    }

    pub fn replace(mut self, bytes: Range<usize>, text: &str) -> Self {
        self.changes.push((bytes, text.to_owned()));
        self
    }

    pub fn surround(self, expr: &Expr, before: &str, after: &str) -> Self {
        let Range { start, end } = expr.span;
        self.replace(start..start, before).replace(end..end, after)
    }

    pub fn swap(self, one: &Expr, other: &Expr) -> Self {
        let source = self.source();
        self.replace(one.span.clone(), &source[other.span.clone()])
            .replace(other.span.clone(), &source[one.span.clone()])
    }

    /// Adds lines above the statement.
    pub fn before(self, place: Place, lines: &[String]) -> Result<Self, Doubt> {
        if matches!(place.kind, Kind::ElseIf | Kind::When | Kind::While) {
            return Err(Doubt(format!("no check can stand in front of \"{}\"", place.text())));
        }
        let start = unchained(place)?.start;
        let text: String =
            lines.iter().map(|line| format!("{}\n{}", self.laid_out(line, start), self.indent(start))).collect();
        Ok(self.replace(start..start, &text))
    }

    /// Adds lines below the statement.
    pub fn after(self, place: Place, lines: &[String]) -> Result<Self, Doubt> {
        let Range { start, end } = unchained(place)?;
        let (end, text) = (self.with_comment(end), self.laid_out(&format!("\n{}", lines.join("\n")), start));
        Ok(self.replace(end..end, &text))
    }

    pub fn instead(self, place: Place, lines: &[String]) -> Result<Self, Doubt> {
        let bytes = unchained(place)?;
        let text = self.laid_out(&lines.join("\n"), bytes.start);
        Ok(self.replace(bytes, &text))
    }

    /// Takes the statement out, with its line if it has one to itself.
    pub fn remove(self, place: Place) -> Result<Self, Doubt> {
        let bytes = with_own_lines(self.source(), unchained(place)?);
        Ok(self.replace(bytes, ""))
    }

    /// Moves the statements from `first` to `last` into an `IF`.
    pub fn only_if(self, first: Place, last: Place, condition: &str, otherwise: &[String]) -> Result<Self, Doubt> {
        let site = self.site;
        let mut tail = Vec::from_iter((!otherwise.is_empty()).then(|| site.code("ELSE.", &[])));
        tail.extend(otherwise.iter().map(|line| format!("  {}", indented(line, "  "))));
        tail.push(site.code("ENDIF.", &[]));
        self.wrap(first, last, &site.code("IF $.", &[condition]), "  ", &tail)
    }

    /// Moves the statements from `first` to `last` into a `TRY` with one handler.
    pub fn catching(self, first: Place, last: Place, exception: &str, handler: &[String]) -> Result<Self, Doubt> {
        let site = self.site;
        let mut tail = vec![site.code("  CATCH $.", &[&exception.to_lowercase()])];
        tail.extend(handler.iter().map(|line| format!("    {}", indented(line, "    "))));
        tail.push(site.code("ENDTRY.", &[]));
        self.wrap(first, last, &site.code("TRY.", &[]), "    ", &tail)
    }

    pub fn correction(self, cause: String, change: String, basis: Basis) -> Repair {
        let (procedure, objects) = (self.site.name().to_owned(), vec![self.edits()]);
        Repair {
            approach: Approach::Correction,
            cause,
            change,
            objects,
            procedure,
            intended: Intended::Calculated,
            skips_row: false,
            basis,
        }
    }

    /// All changes become one edit, since the lines that each would quote could overlap.
    pub fn edits(mut self) -> ObjectEdits {
        self.changes.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let start = self.changes.first().map_or(0, |(bytes, _)| bytes.start);
        let (mut text, mut copied) = (String::new(), start);
        for (bytes, new) in &self.changes {
            if let Some(kept) = self.source().get(copied..bytes.start) {
                text = text + kept + new;
                copied = bytes.end;
            }
        }
        let (object, include) = (self.site.place.object(), self.site.place.include());
        let sources = self.site.program.sources(object).expect("the program holds the object of each of its places");
        let edits = vec![Edit::replacing(sources, include, start..copied, &text)];
        ObjectEdits { object: object.clone(), base: sources.hash(), edits }
    }

    fn wrap(self, first: Place, last: Place, head: &str, depth: &str, tail: &[String]) -> Result<Self, Doubt> {
        if matches!(first.kind, Kind::ElseIf | Kind::When) {
            return Err(Doubt(format!("no check can stand in front of \"{}\"", first.text())));
        }
        let last = last.extent().last().copied().unwrap_or(last);
        let bytes = unchained(first)?.start..self.with_comment(unchained(last)?.end);
        let inner = indented(&self.source()[bytes.clone()], depth);
        let tail = self.laid_out(&format!("\n{}", tail.join("\n")), bytes.start);
        let text = format!("{head}\n{}{depth}{inner}{tail}", self.indent(bytes.start));
        Ok(self.replace(bytes, &text))
    }

    fn source(&self) -> &'a str {
        self.site.place.tree().source()
    }

    fn laid_out(&self, text: &str, at: usize) -> String {
        indented(text, self.indent(at))
    }

    fn indent(&self, byte: usize) -> &'a str {
        let before = &self.source()[..byte];
        let line = &before[before.rfind('\n').map_or(0, |newline| newline + 1)..];
        &line[..line.len() - line.trim_start().len()]
    }

    /// The end of the comment that follows on the same line, if there is one.
    fn with_comment(&self, end: usize) -> usize {
        let rest = self.source()[end..].lines().next().unwrap_or_default();
        end + if rest.trim_start().starts_with('"') { rest.len() } else { 0 }
    }
}

/// The lines of an `IF` without `ELSE`.
pub(super) fn if_block(site: &FaultSite, condition: &str, lines: &[String]) -> Vec<String> {
    let inner = lines.iter().map(|line| format!("  {}", indented(line, "  ")));
    [site.code("IF $.", &[condition])].into_iter().chain(inner).chain([site.code("ENDIF.", &[])]).collect()
}

/// A statement for use in another place, with some of its operands replaced. It keeps its line breaks, as a line has
/// a longest length.
pub(super) fn copy_of(place: Place, replaced: &[(&Expr, &str)]) -> String {
    if place.chained {
        return place.text() + ".";
    }
    let source = place.tree().source();
    let (mut text, mut copied) = (String::new(), place.span.start);
    let mut replaced = replaced.to_vec();
    replaced.sort_by_key(|(expr, _)| expr.span.start);
    for (expr, new) in replaced {
        text = text + source.get(copied..expr.span.start).unwrap_or_default() + new;
        copied = expr.span.end;
    }
    let line = source[..place.span.start].rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    (text + &source[copied..place.span.end]).replace(&format!("\n{indent}"), "\n")
}

/// One edit of the main source, from the first line that differs to the last.
pub(super) fn with_main_source(object: &Object, sources: &Sources, new: &str) -> ObjectEdits {
    let old = sources.get(Include::Main).as_str();
    let same = |(one, other): (&str, &str)| (one == other).then_some(one.len());
    let head: usize = old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(same).sum();
    let (old_rest, new_rest) = (old[head..].split_inclusive('\n'), new[head..].split_inclusive('\n'));
    let tail: usize = old_rest.rev().zip(new_rest.rev()).map_while(same).sum();
    let edit = Edit::replacing(sources, Include::Main, head..old.len() - tail, &new[head..new.len() - tail]);
    ObjectEdits { object: object.clone(), base: sources.hash(), edits: vec![edit] }
}

/// Widens the bytes to whole lines if nothing else stands on them, so that no empty line is left.
pub(super) fn with_own_lines(source: &str, bytes: Range<usize>) -> Range<usize> {
    let start = source[..bytes.start].trim_end_matches([' ', '\t']).len();
    let alone = (start == 0 || source[..start].ends_with('\n')) && source[bytes.end..].starts_with('\n');
    let blanks_after = source[bytes.end..].bytes().take_while(|&byte| byte == b' ').count();
    match alone {
        true => start..bytes.end + 1,
        false if start < bytes.start => bytes.start..bytes.end + blanks_after,
        false => bytes,
    }
}

/// Indents every line but the first. A comment that starts with `*` must stay in the first column.
fn indented(text: &str, depth: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, line| {
        text + "\n" + if line.is_empty() || line.starts_with('*') { "" } else { depth } + line
    })
}

fn unchained(place: Place) -> Result<Range<usize>, Doubt> {
    match place.chained {
        true => Err(Doubt(format!("\"{}\" is part of a chain, which the rules do not take apart", place.text()))),
        false => Ok(place.span.clone()),
    }
}
