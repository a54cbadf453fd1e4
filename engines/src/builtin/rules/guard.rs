//! Wraps the failing statements in an `IF`, so that a missing value counts as an initial one.

use std::ops::Range;

use abap::{Direction, Edit, Statement};

use super::site::{Site, assigned, reads};
use super::{Doubt, doubts};

pub(super) struct Guard {
    /// Indexes into the method's body.
    pub statements: Range<usize>,
    /// ABAP that is true when the statements can run.
    pub condition: String,
    /// The opposite in words, such as "LV_COUNT is 0".
    pub when: String,
    pub cause: String,
    /// Whether the missing thing is a table line. Calculating with it is then suspect; with a division it is the point.
    pub is_lookup: bool,
}

impl Guard {
    pub fn edit(&self, site: &Site) -> Result<Edit, Doubt> {
        let guarded = &site.body()[self.statements.clone()];
        if guarded.iter().any(|statement| statement.chained) {
            return Err(Doubt("the statement is part of a chain, which the rules do not take apart".into()));
        }
        doubts::about_guard(site, self)?;

        let source = site.source();
        let (start, last_end) = (guarded[0].span.start, guarded[guarded.len() - 1].span.end);
        let rest_of_line = source[last_end..].lines().next().unwrap_or_default();
        let end = last_end + if rest_of_line.trim_start().starts_with('"') { rest_of_line.len() } else { 0 };
        let line = &source[source[..start].rfind('\n').map_or(0, |newline| newline + 1)..start];
        let indent = &line[..line.len() - line.trim_start().len()];

        let mut lines = vec![format!("{} {}.", site.keywords("IF"), self.condition)];
        lines.push(format!("{indent}  {}", indented(&source[start..end])));
        let stale = self.stale_targets(site);
        if !stale.is_empty() {
            lines.push(format!("{indent}{}.", site.keywords("ELSE")));
            lines.extend(stale.iter().map(|target| format!("{indent}  {} {target}.", site.keywords("CLEAR"))));
        }
        lines.push(format!("{indent}{}.", site.keywords("ENDIF")));
        Ok(Edit::replacing(site.sources, site.method.include, start..end, &lines.join("\n")))
    }

    pub fn behaviour_change(&self, site: &Site) -> String {
        let first = &site.body()[self.statements.start];
        let what = match self.statements.len() {
            1 => format!("the statement \"{}\"", site.written(first, 0..first.tokens.len())),
            count => format!("the {count} statements that need it"),
        };
        format!(
            "When {}, {} skips {what} instead of dumping. All other input runs as before.",
            self.when, site.method.name
        )
    }

    /// What would keep the value of an earlier pass of a loop, or of the caller, if its assignment were just skipped.
    fn stale_targets(&self, site: &Site) -> Vec<String> {
        let earlier = &site.body()[..self.statements.start];
        let is_stale = |statement: &Statement, name: &str| {
            let set_before = earlier.iter().any(|other| assigned(other) == Some(name));
            let outlives_call = site.direction(name) == Some(Direction::Exporting) && !set_before;
            !accumulates(statement) && (outlives_call || site.blocks.in_loop(self.statements.start))
        };
        let guarded = site.body()[self.statements.clone()].iter();
        let stale = guarded.filter(|statement| assigned(statement).is_some_and(|name| is_stale(statement, name)));
        stale
            .map(|statement| {
                let is_inline = statement.has_at(0, "DATA (");
                site.written(statement, if is_inline { 2..3 } else { statement.operand(0) })
            })
            .collect()
    }
}

/// Whether it builds on its target's own value, as `total = total + amount` does.
pub(super) fn accumulates(statement: &Statement) -> bool {
    statement.assignment().is_some_and(|operator| {
        !statement.tokens[operator].is("=") || assigned(statement).is_some_and(|name| reads(statement, name))
    })
}

/// Indents every line but the first. A comment that starts with `*` must stay in the first column.
fn indented(text: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, line| text + if line.starts_with('*') { "\n" } else { "\n  " } + line)
}
