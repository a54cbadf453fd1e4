//! The screen that a draft passes before any of it runs in SAP. `docs/safety.md` lists the rules.
//!
//! The checks read statements, so chains, comments, literals, line breaks and letter case do not matter to them. They
//! are plain functions over text, and where ABAP is ambiguous they assume the worse reading.

mod additions;
mod assertions;
mod effects;
mod frame;
mod handlers;
mod protected;
mod reach;
mod test_calls;
mod test_class;
#[cfg(test)]
mod tests;
mod view;

use std::collections::HashMap;

use abap::{Object, ObjectKind, Outline, Sources, Statement};

use crate::prove::trial::Task;

pub struct Draft<'a> {
    pub target: &'a Object,
    pub original: &'a Sources,
    pub fixed: &'a Sources,
    pub test: Option<&'a str>,
}

#[derive(Debug, Default)]
pub struct Screening {
    /// With any of these the draft is not run. Each is a clause for whoever drafted.
    pub refusals: Vec<String>,
    /// What the approver should look at twice. Each is a sentence.
    pub warnings: Vec<String>,
    /// A database write, COMMIT, RFC or the like that the target already holds and the test would reach.
    pub reached_effect: Option<String>,
}

/// One procedure before and after the fix. One that is new or gone has an empty side.
struct Change<'a> {
    name: &'a str,
    old: &'a [Statement],
    new: &'a [Statement],
}

/// A fix that a person can judge on a phone is far below this.
const MOST_NEW_BYTES: usize = 20_000;

pub fn screen(draft: &Draft, task: &Task) -> Screening {
    let mut screening = Screening::default();
    if draft.original == draft.fixed {
        screening.refuse("the edits change nothing");
    }
    check_text(draft, &mut screening);
    match draft.target.kind {
        _ if !screening.refusals.is_empty() => {}
        ObjectKind::CdsView => view::check(draft, &mut screening),
        ObjectKind::Interface => screening.refuse("an interface is public, and a fix leaves that as it is"),
        _ => check_code(draft, task, &mut screening),
    }
    screening
}

/// Screens a test that comes without a fix.
pub fn screen_test(target: &Object, sources: &Sources, test: &str, task: &Task) -> Screening {
    let mut screening = Screening::default();
    check_text(&Draft { target, original: sources, fixed: sources, test: Some(test) }, &mut screening);
    if screening.refusals.is_empty() {
        let code = Outline::of(sources);
        let test = test_class::check(test, target, &code, task, &mut screening);
        screening.reached_effect = reach::effect_of_test(&test, &code);
    }
    screening
}

fn check_text(draft: &Draft, screening: &mut Screening) {
    let lines = |sources: &Sources| -> Vec<String> {
        sources.iter().flat_map(|(_, source)| source.as_str().lines()).map(str::to_owned).collect()
    };
    let (old, new) = (lines(draft.original), lines(draft.fixed));
    let added: String = surplus(&new, &old, String::clone).into_iter().map(String::as_str).collect();
    for (what, text) in [("fix", added.as_str()), ("test", draft.test.unwrap_or_default())] {
        if text.len() > MOST_NEW_BYTES {
            screening.refuse(format!("the {what} has more than {MOST_NEW_BYTES} bytes of new text"));
        }
        // They could make SAP read other code than the approver sees, and so could a lone carriage return.
        if text.replace("\r\n", "\n").contains(cases::text::is_hidden) {
            screening.refuse(format!("the {what} holds control or text-direction characters"));
        }
    }
}

fn check_code(draft: &Draft, task: &Task, screening: &mut Screening) {
    let (old, new) = (Outline::of(draft.original), Outline::of(draft.fixed));
    frame::check(draft, &old, &new, screening);
    protected::check_deliberate_dump(draft, &task.dump, &old, &new, screening);
    for change in changes(&old, &new) {
        additions::check(&change, &old, &new, screening);
        handlers::check(&change, screening);
        protected::check(&change, screening);
    }
    match draft.test {
        Some(test) => {
            let test = test_class::check(test, draft.target, &old, task, screening);
            screening.reached_effect = [&old, &new].into_iter().find_map(|code| reach::effect_of_test(&test, code));
        }
        None if frame::only_handlers_change(&old, &new) => {}
        None if matches!(draft.target.kind, ObjectKind::Class | ObjectKind::FunctionModule { .. }) => {
            let kind = draft.target.kind.in_words();
            screening.refuse(format!("a fix for a {kind} needs a test that reproduces the dump"));
        }
        None => {}
    }
}

fn changes<'a>(old: &'a Outline, new: &'a Outline) -> Vec<Change<'a>> {
    // A program can hold the same event twice, so each old procedure is paired only once.
    let mut unpaired: Vec<&abap::Method> = old.methods.iter().collect();
    let mut changes = Vec::new();
    for method in &new.methods {
        let at = unpaired.iter().position(|was| was.class == method.class && was.name == method.name);
        let old = at.map_or(&[][..], |at| &unpaired.remove(at).body);
        changes.push(Change { name: &method.name, old, new: &method.body });
    }
    changes.extend(unpaired.into_iter().map(|gone| Change { name: &gone.name, old: &gone.body, new: &[] }));
    changes.retain(|change| normal(change.old) != normal(change.new));
    changes
}

impl<'a> Change<'a> {
    /// An edited statement is both added and removed.
    fn added(&self) -> Vec<&'a Statement> {
        surplus(self.new, self.old, Statement::normal)
    }

    fn removed(&self) -> Vec<&'a Statement> {
        surplus(self.old, self.new, Statement::normal)
    }
}

impl Screening {
    fn refuse(&mut self, reason: impl Into<String>) {
        add_once(&mut self.refusals, reason.into());
    }

    fn warn(&mut self, warning: String) {
        add_once(&mut self.warnings, warning);
    }
}

fn add_once(list: &mut Vec<String>, text: String) {
    if !list.contains(&text) {
        list.push(text);
    }
}

/// The items that are left when each of `others` has cancelled one with the same key.
pub fn surplus<'a, T>(items: &'a [T], others: &[T], key: impl Fn(&T) -> String) -> Vec<&'a T> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    others.iter().for_each(|other| *counts.entry(key(other)).or_default() += 1);
    let is_left = |item: &&T| match counts.get_mut(&key(item)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    items.iter().filter(is_left).collect()
}

fn normal<'a>(statements: impl IntoIterator<Item = &'a Statement>) -> Vec<String> {
    statements.into_iter().map(Statement::normal).collect()
}

/// A statement, short enough for a message.
fn quote(statement: &Statement) -> String {
    format!("`{}`", cases::text::shorten(&statement.normal(), 80))
}
