//! Taking back the last change, if it touched the code that dumped. The trial shows whether it brought the dump.

use abap::dump::Dump;
use abap::{Include, Method, Outline, Source, Sources, Statement};

use super::flow::{called_methods, selected_table};
use super::repair::{Repair, edit_of_lines};
use crate::{Revision, explain};

pub(super) struct LastChange {
    /// The main source with the change taken back.
    reverted: String,
    /// What is taken back, in words.
    scope: String,
    /// Taking back a change that only added something throws a feature away, and repairs nothing that was lost.
    only_adds: bool,
}

impl LastChange {
    pub fn behind(dump: &Dump, sources: &Sources, revisions: &[Revision]) -> Option<Self> {
        let current = sources.get(Include::Main);
        let previous = &revisions.iter().find(|revision| revision.source != *current)?.source;
        let outline_of = |source: &Source| Outline::of(&Sources::from_iter([(Include::Main, source.clone())]));
        let (old, new) = (outline_of(previous), outline_of(current));
        let old_one = |method: &Method| old.method(&method.class, &method.name);

        let running = |method: &&Method| {
            method.name.ends_with("CONSTRUCTOR")
                || dump.stack.iter().any(|frame| frame.procedure.as_ref() == Some(&method.name))
        };
        let mut changed = called_methods(&new, new.methods.iter().filter(running).collect());
        changed.retain(|method| old_one(method).is_none_or(|was| normal(&was.body) != normal(&method.body)));
        let before: Vec<String> = changed.iter().filter_map(|m| old_one(m)).flat_map(|m| normal(&m.body)).collect();
        let after: Vec<&Statement> = changed.iter().flat_map(|method| &method.body).collect();
        // Code that has begun to read a table needs rows there, and going back would only hide that they are missing.
        let read_before = |table: &str| before.iter().any(|statement| statement.contains(&format!("FROM {table}")));
        if changed.is_empty() || !after.iter().filter_map(|statement| selected_table(statement)).all(read_before) {
            return None;
        }
        let only_adds = before.iter().all(|old| after.iter().any(|new| new.normal() == *old));

        let members = |outline: &Outline| -> Vec<String> {
            outline.definitions.iter().flat_map(|class| &class.members).map(|(_, member)| member.normal()).collect()
        };
        let declared = members(&new);
        changed.retain(|method| old_one(method).is_some());
        if !members(&old).iter().all(|member| declared.contains(member)) || changed.is_empty() {
            return Some(Self { reverted: previous.to_string(), scope: "the whole class".into(), only_adds });
        }
        changed.sort_by_key(|method| std::cmp::Reverse(*method.lines.start()));
        let lines_of = |method: &Method| *method.lines.start() as usize - 1..*method.lines.end() as usize;
        let (old_lines, mut lines): (Vec<&str>, Vec<&str>) =
            (previous.as_str().lines().collect(), current.as_str().lines().collect());
        for method in &changed {
            lines.get(lines_of(method))?;
            lines.splice(lines_of(method), old_lines.get(lines_of(old_one(method)?))?.iter().copied());
        }
        let names: Vec<&str> = changed.iter().rev().map(|method| method.name.as_str()).collect();
        Some(Self { reverted: lines.join("\n"), scope: names.join(", "), only_adds })
    }

    /// Adds the revert to what a rule has drafted, unless the two are the same.
    pub fn offer_among(self, repairs: &mut Vec<Repair>, dump: &Dump, sources: &Sources) {
        let Self { reverted, scope, only_adds } = self;
        let gives_the_same = |repair: &Repair| {
            let fixed = sources.edited(std::slice::from_ref(&repair.edit));
            fixed.is_ok_and(|fixed| fixed.get(Include::Main).as_str() == reverted)
        };
        if repairs.iter().any(gives_the_same) {
            return;
        }
        let revert = Repair {
            cause: format!(
                "{} The last change to {scope} brought this: the code before it does not dump.",
                explain(dump)
            ),
            change: format!(
                "This puts {scope} back to the revision before the last change. Whatever else that change did there \
                 is taken back too, so ask its author."
            ),
            edit: edit_of_lines(sources, Include::Main, &reverted),
            raises: None,
            empties: Vec::new(),
            is_documented: false,
        };
        repairs.insert(
            if only_adds || repairs.iter().any(|repair| repair.is_documented) { repairs.len() } else { 0 },
            revert,
        );
    }
}

fn normal(statements: &[Statement]) -> Vec<String> {
    statements.iter().map(Statement::normal).collect()
}
