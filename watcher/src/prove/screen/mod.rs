//! The screen that a draft passes before any of it runs in SAP. `docs/safety.md` lists the rules.
//!
//! It asks the model of the program, so chains, macros, comments, literals and letter case do not matter to it. Where
//! the model does not know, it assumes the worse. It judges what a fix would leave in SAP; the fences see to the trial.

mod additions;
mod assertions;
mod frame;
mod handlers;
mod protected;
mod test_class;
#[cfg(test)]
mod tests;
mod view;

use std::collections::HashMap;

use abap::dump::Dump;
use abap::semantics::{Place, Procedure, Program};
use abap::{Object, ObjectKind};
use cases::text::{is_hidden, shorten};

pub use self::test_class::Role;

/// A fix, as the program before and after it.
#[derive(Clone, Copy)]
pub struct ScreenedFix<'p> {
    pub objects: &'p [Object],
    pub old: &'p Program,
    pub new: &'p Program,
}

#[derive(Debug, Default)]
pub struct Screening {
    /// With any of these the draft is not run. Each is a clause for whoever drafted.
    pub refusals: Vec<String>,
    /// What the approver should look at twice. Each is a sentence.
    pub warnings: Vec<String>,
    /// The deliberate stop that is the dump, if the fix edits its procedure. A trial must show that it still stops.
    pub edited_stop: Option<String>,
}

/// One procedure before and after the fix. One that is new or gone has an empty side.
struct Edited<'p> {
    name: &'p str,
    old: Vec<Place<'p>>,
    new: Vec<Place<'p>>,
}

/// A fix that a person can judge on a phone is far below this.
const MOST_NEW_BYTES: usize = 20_000;

impl Screening {
    pub fn of_fix(fix: ScreenedFix, dump: &Dump, has_test: bool) -> Self {
        let mut screening = Self::default();
        let lines = |program: &Program| -> Vec<String> {
            let texts = fix.objects.iter().filter_map(|object| program.sources(object)).flat_map(|all| all.iter());
            texts.flat_map(|(_, source)| source.as_str().split('\n')).map(str::to_owned).collect()
        };
        let (old, new) = (lines(fix.old), lines(fix.new));
        screening.check_text("fix", &String::from_iter(surplus(&new, &old, String::clone).into_iter().cloned()));
        for object in fix.objects.iter().filter(|object| fix.old.sources(object) == fix.new.sources(object)) {
            screening.refuse(format!("the edits change nothing in {object}"));
        }
        if !screening.refusals.is_empty() {
            return screening;
        }
        for object in fix.objects {
            match object.kind {
                ObjectKind::CdsView => view::check(fix, object, has_test, &mut screening),
                ObjectKind::Interface => screening.refuse("an interface is public, and a fix leaves that as it is"),
                _ => screening.check_code(fix, object, dump, has_test),
            }
        }
        screening
    }

    /// `program` holds the test among those of the target.
    pub fn check_test(&mut self, program: &Program, target: &Object, test: &str, name: &str, role: Role) {
        self.check_text("test", test);
        if self.refusals.is_empty() {
            test_class::check(program, target, test, name, role, self);
        }
    }

    fn check_text(&mut self, what: &str, text: &str) {
        if text.len() > MOST_NEW_BYTES {
            self.refuse(format!("the {what} has more than {MOST_NEW_BYTES} bytes of new text"));
        }
        // They could make SAP read other code than the approver sees, and so could a lone carriage return.
        if text.replace("\r\n", "\n").contains(is_hidden) {
            self.refuse(format!("the {what} holds control or text-direction characters"));
        }
    }

    fn check_code(&mut self, fix: ScreenedFix, object: &Object, dump: &Dump, has_test: bool) {
        frame::check(fix, object, self);
        let stop = fix.old.stop(dump).filter(|_| dump.is_deliberate());
        let all = edited(fix, object);
        for one in &all {
            additions::check(one, self);
            handlers::check(one, self);
            protected::check(one, stop.as_ref(), self);
        }
        protected::check_shared_values(fix, object, &all, self);
        let needs_test = match object.kind {
            ObjectKind::Class => !frame::are_all_handlers(&all),
            ObjectKind::FunctionModule { .. } => true,
            _ => false,
        };
        if needs_test && !has_test {
            self.refuse(format!("a fix for a {} needs a test that reproduces the dump", object.kind.in_words()));
        }
    }

    fn refuse(&mut self, reason: impl Into<String>) {
        add_once(&mut self.refusals, reason.into());
    }

    fn warn(&mut self, warning: String) {
        add_once(&mut self.warnings, warning);
    }
}

fn edited<'p>(fix: ScreenedFix<'p>, object: &Object) -> Vec<Edited<'p>> {
    // A program can hold the same event twice, so each old procedure is paired only once.
    let mut unpaired: HashMap<String, Vec<Procedure>> = HashMap::new();
    for procedure in fix.old.procedures_in(object).into_iter().rev() {
        unpaired.entry(procedure.title()).or_default().push(procedure);
    }
    let mut all = Vec::new();
    for procedure in fix.new.procedures_in(object) {
        let old = unpaired.get_mut(&procedure.title()).and_then(Vec::pop).map(|was| was.body()).unwrap_or_default();
        all.push(Edited { name: procedure.name(), old, new: procedure.body() });
    }
    let gone = unpaired.into_values().flatten();
    all.extend(gone.map(|gone| Edited { name: gone.name(), old: gone.body(), new: Vec::new() }));
    all.retain(|one| normal(&one.old) != normal(&one.new));
    all
}

impl<'p> Edited<'p> {
    /// An edited statement is both added and removed.
    fn added(&self) -> Vec<Place<'p>> {
        surplus(&self.new, &self.old, |place| place.normal()).into_iter().copied().collect()
    }

    fn removed(&self) -> Vec<Place<'p>> {
        surplus(&self.old, &self.new, |place| place.normal()).into_iter().copied().collect()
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

fn normal(places: &[Place]) -> Vec<String> {
    places.iter().map(|place| place.normal()).collect()
}

/// A statement, short enough for a message.
fn quote(place: Place) -> String {
    format!("`{}`", shorten(&place.normal(), 80))
}
