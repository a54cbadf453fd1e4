//! A fix, and the ways to write one into a method without disturbing its layout.

use std::ops::Range;

use abap::{Edit, Include, Sources, Statement};

use super::Doubt;
use super::intent::Intent;
use super::site::Site;

pub(super) struct Repair {
    pub cause: String,
    /// What behaves differently afterwards, in sentences.
    pub change: String,
    pub edit: Edit,
    /// The exception that the method raises where it used to dump.
    pub raises: Option<String>,
    /// The variables that are sure to be initial when the call that dumped ends.
    pub empties: Vec<String>,
    /// Whether the comments back it.
    pub is_documented: bool,
}

/// Changes to the site's method. Each line of new code is given with its period, and without the method's indentation.
pub(super) struct Rewrite<'a> {
    site: &'a Site<'a>,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Rewrite<'a> {
    pub fn of(site: &'a Site<'a>) -> Self {
        Self { site, changes: Vec::new() }
    }

    pub fn replace(mut self, statement: &Statement, tokens: Range<usize>, text: &str) -> Self {
        self.changes.push((bytes(statement, tokens), text.to_owned()));
        self
    }

    /// Puts text before and after some tokens.
    pub fn surround(self, statement: &Statement, tokens: Range<usize>, before: &str, after: &str) -> Self {
        let text = format!("{before}{}{after}", &self.site.source()[bytes(statement, tokens.clone())]);
        self.replace(statement, tokens, &text)
    }

    /// Adds lines above the statement at this index.
    pub fn before(mut self, at: usize, lines: &[String]) -> Result<Self, Doubt> {
        let statement = &self.site.body()[at];
        if statement.starts_with_any(&["ELSEIF", "WHEN"]) {
            return Err(Doubt(
                "it is the condition of a later branch that fails, and no check fits before that".into(),
            ));
        }
        let start = unchained(statement)?.span.start;
        let text = lines.iter().map(|line| format!("{line}\n{}", self.indent(start))).collect();
        self.changes.push((start..start, text));
        Ok(self)
    }

    pub fn instead(mut self, at: usize, lines: &[String]) -> Result<Self, Doubt> {
        let span = unchained(&self.site.body()[at])?.span.clone();
        self.changes.push((span.clone(), lines.join(&format!("\n{}", self.indent(span.start)))));
        Ok(self)
    }

    /// Moves statements into a block, where they stand `depth` blanks further in.
    pub fn wrap(mut self, statements: Range<usize>, head: &str, depth: usize, tail: &[String]) -> Result<Self, Doubt> {
        let (source, wrapped) = (self.site.source(), &self.site.body()[statements.clone()]);
        wrapped.iter().try_for_each(|statement| unchained(statement).map(drop))?;
        let is_head = |at: usize| self.site.blocks.iter().any(|block| block.heads.contains(&at));
        if statements.into_iter().any(is_head) {
            return Err(Doubt("it is the condition of a block that fails, and that cannot be wrapped".into()));
        }
        let (start, last_end) = (wrapped[0].span.start, wrapped[wrapped.len() - 1].span.end);
        let rest_of_line = source[last_end..].lines().next().unwrap_or_default();
        let end = last_end + if rest_of_line.trim_start().starts_with('"') { rest_of_line.len() } else { 0 };

        let inner = " ".repeat(depth) + &indented(&source[start..end], depth);
        let lines: Vec<&str> = [head, &inner].into_iter().chain(tail.iter().map(String::as_str)).collect();
        self.changes.push((start..end, lines.join(&format!("\n{}", self.indent(start)))));
        Ok(self)
    }

    /// Wraps statements in a `TRY` with one handler.
    pub fn catching(self, statements: Range<usize>, exception: &str, handler: &[String]) -> Result<Self, Doubt> {
        let site = self.site;
        let mut tail = vec![site.code("  CATCH $.", &[exception])];
        tail.extend(handler.iter().map(|line| format!("    {line}")));
        tail.push(site.keywords("ENDTRY."));
        self.wrap(statements, &site.keywords("TRY."), 4, &tail)
    }

    /// All changes become one edit, since the lines that each would quote could overlap.
    pub fn repair(mut self, cause: String, change: String) -> Repair {
        let source = self.site.source();
        self.changes.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let start = self.changes.first().map_or(0, |(bytes, _)| bytes.start);
        let (mut text, mut copied) = (String::new(), start);
        for (bytes, new) in &self.changes {
            if let Some(kept) = source.get(copied..bytes.start) {
                text = text + kept + new;
                copied = bytes.end;
            }
        }
        let edit = Edit::replacing(self.site.target.sources, self.site.method.include, start..copied, &text);
        Repair {
            cause,
            change,
            edit,
            raises: None,
            empties: Vec::new(),
            is_documented: self.site.intent == Intent::Empty,
        }
    }

    fn indent(&self, byte: usize) -> &'a str {
        let before = &self.site.source()[..byte];
        let line = &before[before.rfind('\n').map_or(0, |newline| newline + 1)..];
        &line[..line.len() - line.trim_start().len()]
    }
}

/// The lines of an `IF` without `ELSE`.
pub(super) fn if_block(site: &Site, condition: &str, lines: &[String]) -> Vec<String> {
    let inner = lines.iter().map(|line| format!("  {line}"));
    [site.code("IF $.", &[condition])].into_iter().chain(inner).chain([site.keywords("ENDIF.")]).collect()
}

/// One edit from the first line that differs to the last.
pub(super) fn edit_of_lines(sources: &Sources, include: Include, new: &str) -> Edit {
    let old = sources.get(include).as_str();
    let same = |(one, other): (&str, &str)| (one == other).then_some(one.len());
    let head: usize = old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(same).sum();
    let (old_rest, new_rest) = (old[head..].split_inclusive('\n'), new[head..].split_inclusive('\n'));
    let tail: usize = old_rest.rev().zip(new_rest.rev()).map_while(same).sum();
    Edit::replacing(sources, include, head..old.len() - tail, &new[head..new.len() - tail])
}

/// Indents every line but the first. A comment that starts with `*` must stay in the first column.
pub(super) fn indented(text: &str, depth: usize) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, line| text + "\n" + &" ".repeat(if line.starts_with('*') { 0 } else { depth }) + line)
}

fn bytes(statement: &Statement, tokens: Range<usize>) -> Range<usize> {
    statement.tokens[tokens.start].span.start..statement.tokens[tokens.end - 1].span.end
}

fn unchained(statement: &Statement) -> Result<&Statement, Doubt> {
    match statement.chained {
        true => Err(Doubt("the statement is part of a chain, which the rules do not take apart".into())),
        false => Ok(statement),
    }
}
