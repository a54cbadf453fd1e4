//! Wraps the failing statements in an `IF`, so that a missing value counts as an initial one.

use std::ops::Range;

use abap::{Direction, Edit, Statement};

use super::effect::Effect;
use super::flow::{accumulates, assigned, target, writes};
use super::site::Site;
use super::{Doubt, doubts};

pub(super) struct Guard {
    /// Indexes into the method's body.
    pub statements: Range<usize>,
    /// For each of them, the operands that have no value: a divisor, or something of a missing line.
    pub missing: Vec<Vec<Range<usize>>>,
    /// ABAP that is true when the statements can run.
    pub condition: String,
    /// The opposite in words, such as "LV_COUNT is 0".
    pub when: String,
    pub cause: String,
    /// Whether the missing thing is a table line. Calculating with it is then suspect; with a division it is the point.
    pub is_lookup: bool,
}

impl Guard {
    /// The edit, and what it changes in words.
    pub fn repair(&self, site: &Site) -> Result<(Edit, String), Doubt> {
        if self.guarded(site).iter().any(|statement| statement.chained) {
            return Err(Doubt("the statement is part of a chain, which the rules do not take apart".into()));
        }
        doubts::about_method(site)?;
        let mut otherwise = Vec::new();
        let mut is_calculated = false;
        for (statement, missing) in self.guarded(site).iter().zip(&self.missing) {
            match Effect::of(site, statement, missing, self.is_lookup)? {
                Effect::Nothing => otherwise.extend(self.clearing(site, statement)?),
                Effect::WithZero => {
                    is_calculated = true;
                    otherwise.push(with_zero(site, statement, missing)?);
                }
            }
        }
        doubts::about_result(site, self, is_calculated)?;
        Ok((self.edit(site, &otherwise), self.behaviour_change(site, &otherwise)))
    }

    pub fn guarded<'a>(&self, site: &Site<'a>) -> &'a [Statement] {
        &site.body()[self.statements.clone()]
    }

    fn edit(&self, site: &Site, otherwise: &[String]) -> Edit {
        let (source, guarded) = (site.source(), self.guarded(site));
        let (start, last_end) = (guarded[0].span.start, guarded[guarded.len() - 1].span.end);
        let rest_of_line = source[last_end..].lines().next().unwrap_or_default();
        let end = last_end + if rest_of_line.trim_start().starts_with('"') { rest_of_line.len() } else { 0 };
        let line = &source[source[..start].rfind('\n').map_or(0, |newline| newline + 1)..start];
        let indent = &line[..line.len() - line.trim_start().len()];

        let mut lines = vec![format!("{} {}.", site.keywords("IF"), self.condition)];
        lines.push(format!("{indent}  {}", indented(&source[start..end])));
        if !otherwise.is_empty() {
            lines.push(format!("{indent}{}.", site.keywords("ELSE")));
            lines.extend(otherwise.iter().map(|statement| format!("{indent}  {}.", indented(statement))));
        }
        lines.push(format!("{indent}{}.", site.keywords("ENDIF")));
        Edit::replacing(site.target.sources, site.method.include, start..end, &lines.join("\n"))
    }

    fn behaviour_change(&self, site: &Site, otherwise: &[String]) -> String {
        let skipped = match self.guarded(site) {
            [only] => format!("the statement \"{}\"", site.written(only, 0..only.tokens.len())),
            several => format!("the {} statements that need it", several.len()),
        };
        let one_line = otherwise.join(". ").split_whitespace().collect::<Vec<_>>().join(" ");
        let instead = if otherwise.is_empty() { String::new() } else { format!(" and runs \"{one_line}\"") };
        let (when, method) = (&self.when, &site.method.name);
        format!("When {when}, {method} skips {skipped}{instead} instead of dumping. All other input runs as before.")
    }

    /// A `CLEAR`, if the skipped assignment's target would keep a value from an earlier pass, call or copy.
    fn clearing(&self, site: &Site, statement: &Statement) -> Result<Option<String>, Doubt> {
        let Some(tokens) = target(statement).filter(|_| !accumulates(statement)) else { return Ok(None) };
        let at = self.statements.start;
        let whole = statement.normal_of(tokens.clone());
        let pass_start = site.blocks.around(at).filter(|block| block.is_loop).last().map(|block| block.start());
        let conditions = site.blocks.conditions(at);
        let is_preset = (pass_start.unwrap_or(0)..at).any(|other| {
            let (earlier, always_runs) = (&site.body()[other], conditions.starts_with(&site.blocks.conditions(other)));
            let set = if earlier.starts_with("CLEAR") { Some(earlier.operand(1)) } else { target(earlier) };
            always_runs && set.is_some_and(|set| earlier.normal_of(set) == whole)
        });
        let starts_initial = assigned(statement).is_some_and(|name| {
            let is_static = site.body().iter().any(|s| s.starts_with("STATICS") && s.word(1) == Some(name));
            let is_result = site.parameter(name).is_some_and(|parameter| parameter.direction == Direction::Returning);
            // Another component of the same structure does not count.
            let sets_it = |other: &Statement| {
                writes(other, name) && target(other).is_none_or(|set| whole.starts_with(&other.normal_of(set)))
            };
            (is_result || site.is_local(name) && !is_static && !name.starts_with('<'))
                && !site.body()[..at].iter().any(sets_it)
        });
        if is_preset || (starts_initial && pass_start.is_none()) {
            return Ok(None);
        }
        Ok(Some(format!("{} {}", site.keywords("CLEAR"), second_target(site, statement, tokens)?)))
    }
}

/// The assignment again, with 0 for what is missing. It keeps its line breaks, since a line has a longest length.
fn with_zero(site: &Site, statement: &Statement, missing: &[Range<usize>]) -> Result<String, Doubt> {
    let mut text = second_target(site, statement, target(statement).unwrap_or_default())?;
    let mut copied = statement.tokens[statement.operand(0).end - 1].span.end;
    for operand in missing {
        text = text + &site.source()[copied..statement.tokens[operand.start].span.start] + "0";
        copied = statement.tokens[operand.end - 1].span.end;
    }
    Ok(text + &site.source()[copied..statement.tokens[statement.tokens.len() - 1].span.end])
}

/// The target as a second statement must write it.
fn second_target(site: &Site, statement: &Statement, tokens: Range<usize>) -> Result<String, Doubt> {
    let name = site.written(statement, tokens);
    if statement.has_at(0, "FINAL (") {
        return Err(Doubt(format!("{name} is declared with FINAL, so a second branch cannot set it")));
    }
    Ok(name)
}

/// Indents every line but the first. A comment that starts with `*` must stay in the first column.
fn indented(text: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, line| text + if line.starts_with('*') { "\n" } else { "\n  " } + line)
}
