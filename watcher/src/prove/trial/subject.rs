//! What one trial is about: the objects before and after the fix, and the new tests.

use std::sync::Arc;

use abap::dump::Dump;
use abap::semantics::{Need, Place, Program};
use abap::syntax::{Kind, Tree};
use abap::{Include, Object, ObjectKind, ObjectName, Source, Sources};
use cases::{Change, ChangedObject};
use engines::{ObjectEdits, Objection};

use super::{Setback, Task, Trials, not_allowed};
use crate::prove::copy::{Plan, with_tests};
use crate::prove::library::TextSymbols;
use crate::prove::off_thread;
use crate::prove::screen::{Role, ScreenedFix, Screening, surplus};
use crate::sap::TrialNames;

pub(super) struct Subject {
    /// The target first, also if a test comes without a fix.
    pub objects: Vec<Object>,
    /// For each of them. `intended` does not hold the new test.
    pub parts: Vec<ChangedObject>,
    pub tests: Tests,
    old: Program,
    new: Program,
    /// The new tests as they run, on the old and on the fixed code.
    test_texts: [String; 2],
    /// The programs with those tests, and with SAP's code in which the dump stopped.
    tested: [Program; 2],
    standard: Vec<Object>,
    names: TrialNames,
    may_write: bool,
}

#[derive(Clone, Default)]
pub(super) struct Tests {
    pub main: Option<String>,
    pub nearby: Option<String>,
    pub bad_input: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Old,
    Fixed,
}

/// An error that cannot be caught ends its whole test class, so each further test runs as a class of its own.
pub(super) const NEARBY: &str = "_N";
pub(super) const BAD_INPUT: &str = "_B";

impl Trials {
    /// Applies the edits, and reads all the code that the tests can run before and after them.
    pub(super) async fn subject(
        &self,
        target: &Object,
        edits: &[ObjectEdits],
        tests: Tests,
    ) -> Result<Arc<Subject>, Setback> {
        self.library.refresh().await?;
        let mut parts = self.parts(edits).await?;
        if !parts.iter().any(|part| part.object == *target) {
            let original = self.library.source(target).await?.ok_or_else(|| not_allowed(target))?;
            parts.push(ChangedObject {
                object: target.clone(),
                intended: original.clone(),
                original,
                tests: Vec::new(),
            });
        }
        parts.sort_by_key(|part| part.object != *target);
        self.library.add(&Vec::from_iter(parts.iter().map(|part| part.object.clone()))).await?;
        self.library.add_holders_of_includes(&self.task.dump).await?;
        let mut standard = self.standard_code_of(&self.task.dump).await?;
        standard.retain(|(object, _)| parts.iter().all(|part| part.object != *object));
        loop {
            let (program, parts, tests) = (self.library.program().await?, parts.clone(), tests.clone());
            let standard = standard.clone();
            let (names, may_write) = (self.sap.trial_names(), self.sap.system.trials_may_write);
            let (subject, needs) = off_thread(move || {
                let subject = Subject::new(program, parts, &standard, tests, names, may_write);
                let needs = subject.lacks();
                (subject, needs)
            })
            .await?;
            if !self.library.supply(needs).await? {
                return Ok(subject.into());
            }
        }
    }

    pub(super) async fn parts(&self, edits: &[ObjectEdits]) -> Result<Vec<ChangedObject>, Setback> {
        let mut parts = Vec::new();
        for ObjectEdits { object, base, edits } in edits {
            let original = self.library.source(object).await?.filter(|active| active.hash() == *base);
            let original = original.ok_or(Objection::SourceChanged)?;
            let intended =
                original.edited(edits).map_err(|error| Objection::Screened(vec![format!("in {object}, {error}")]))?;
            parts.push(ChangedObject { object: object.clone(), original, intended, tests: Vec::new() });
        }
        match Change::new(parts.clone()) {
            Err(error) if !parts.is_empty() => Err(Objection::Screened(vec![error.to_string()]).into()),
            _ => Ok(parts),
        }
    }
}

impl Subject {
    fn new(
        mut old: Program,
        parts: Vec<ChangedObject>,
        standard: &[(Object, Sources)],
        tests: Tests,
        names: TrialNames,
        may_write: bool,
    ) -> Self {
        // The library takes an allowed object under one of SAP's names for SAP's.
        for part in parts.iter().filter(|part| !part.object.name.as_str().starts_with(['Z', 'Y'])) {
            old.add(&part.object, &part.original);
        }
        let mut new = old.clone();
        parts
            .iter()
            .filter(|part| part.original != part.intended)
            .for_each(|part| new.add(&part.object, &part.intended));
        let objects = Vec::from_iter(parts.iter().map(|part| part.object.clone()));
        let renamed = |test: &Option<String>, suffix| test.as_deref().map(|test| with_suffix(test, suffix));
        let texts = [tests.main.clone(), renamed(&tests.nearby, NEARBY), renamed(&tests.bad_input, BAD_INPUT)];
        let joined = |count: usize| {
            Source::new(Vec::from_iter(texts[..count].iter().flatten().cloned()).join("\n\n").trim_start_matches('\n'))
                .to_string()
        };
        let test_texts = [joined(2), joined(3)];
        let tested = [(&old, &test_texts[0]), (&new, &test_texts[1])].map(|(program, tests)| {
            let mut program = with_tests(program, &objects[0], tests);
            standard.iter().for_each(|(object, sources)| program.add(object, sources));
            program
        });
        let standard = standard.iter().map(|(object, _)| object.clone()).collect();
        Self { objects, parts, tests, old, new, test_texts, tested, standard, names, may_write }
    }

    pub fn screen(&self, task: &Task, role: Role) -> Screening {
        let edited = self.parts.iter().filter(|part| role == Role::Judges || part.original != part.intended);
        let objects = &Vec::from_iter(edited.map(|part| part.object.clone()));
        let mut screening = Screening::of_fix(
            ScreenedFix { objects, old: &self.old, new: &self.new },
            &task.dump,
            self.tests.main.is_some(),
        );
        let Tests { main, nearby, bad_input } = &self.tests;
        for (test, role) in [(main, role), (nearby, Role::Judges), (bad_input, Role::Provokes)] {
            if let Some(test) = test.as_deref().filter(|_| self.objects[0].kind != ObjectKind::CdsView) {
                let program = with_tests(&self.new, &self.objects[0], test);
                screening.check_test(&program, &self.objects[0], test, &task.test_class, role);
            }
        }
        screening
    }

    pub fn plan<'a>(&'a self, side: Side, dump: &Dump, text_symbols: &'a TextSymbols) -> Plan<'a> {
        let old_stop = self.tested[0].stop(dump).and_then(|stop| stop.place);
        let program = &self.tested[side as usize];
        Plan {
            program,
            changed: &self.objects,
            standard: &self.standard,
            tests: self.test_text(side),
            stop: old_stop.and_then(|stop| if side == Side::Old { Some(stop) } else { counterpart(stop, program) }),
            text_symbols,
            names: &self.names,
            may_write: self.may_write,
        }
    }

    pub fn test_text(&self, side: Side) -> &str {
        &self.test_texts[side as usize]
    }

    /// What the tests can run, and what the statements that the fix adds can.
    fn lacks(&self) -> Vec<Need> {
        let (dump, symbols) = (Dump::default(), TextSymbols::new());
        let sides = [Side::Old, Side::Fixed].into_iter().filter(|_| self.tests.main.is_some());
        let mut needs = Vec::from_iter(sides.flat_map(|side| self.plan(side, &dump, &symbols).lacks()));
        for part in
            self.parts.iter().filter(|part| part.original != part.intended && part.object.kind != ObjectKind::CdsView)
        {
            let text =
                |one: &abap::semantics::Procedure| String::from_iter(one.body().iter().map(|place| place.normal()));
            let (old, new) = (self.old.procedures_in(&part.object), self.new.procedures_in(&part.object));
            let edited = Vec::from_iter(surplus(&new, &old, text).into_iter().copied());
            needs.extend(self.new.lacks(&edited).into_iter().filter(|need| !matches!(need, Need::Type(_))));
        }
        let mut seen = std::collections::HashSet::new();
        needs.retain(|need| seen.insert(need.clone()));
        needs
    }
}

/// The same statement in the fixed code, or else the added one that is most like it.
fn counterpart<'p>(stop: Place, fixed: &'p Program) -> Option<Place<'p>> {
    let procedure = stop.procedure()?;
    let new = fixed.procedures_in(stop.object()).into_iter().find(|one| one.title() == procedure.title())?.body();
    let (old, text) = (procedure.body(), stop.normal());
    let twins_before = old.iter().take_while(|place| **place != stop).filter(|place| place.normal() == text).count();
    let shared =
        |place: &Place| place.tokens().iter().filter(|it| stop.tokens().iter().any(|own| own.text == it.text)).count();
    new.iter().filter(|place| place.normal() == text).nth(twins_before).copied().or_else(|| {
        let known = Vec::from_iter(old.iter().map(|place| place.normal()));
        let added = new.iter().filter(|place| !place.kind.is_declaration() && !known.contains(&place.normal()));
        added.max_by_key(|place| (place.kind == stop.kind, shared(place))).copied()
    })
}

/// The test with this suffix on each of its classes.
fn with_suffix(test: &str, suffix: &str) -> String {
    let tree = Tree::parse(test);
    let classes = tree.statements().iter().filter(|statement| statement.kind == Kind::ClassDefinition);
    let names = classes.filter_map(|class| {
        Some((ObjectName::new(class.name()?).ok()?, ObjectName::new(&suffixed(class.name()?, suffix)).ok()?))
    });
    let text = Sources::from_iter([(Include::Main, Source::new(test))]);
    names.fold(text, |text, (old, new)| text.renamed(&old, &new)).get(Include::Main).to_string()
}

pub(super) fn suffixed(class: &str, suffix: &str) -> String {
    String::from_iter(class.chars().take(30 - suffix.len())) + suffix
}

pub(super) fn with_test(sources: &Sources, test: &str) -> Sources {
    let mut sources = sources.clone();
    let tests = format!("{}\n\n{test}", sources.get(Include::TestClasses));
    sources.set(Include::TestClasses, Source::new(tests.trim_start_matches('\n')));
    sources
}
