//! What came of each test in a copy. This is the one place where a trial's texts pass the gate for values.

use abap::dump::Dump;
use abap::values::{self, Gate, Unmasked};
use abap::{Include, Object, ObjectName};
use adt::{Alert, StackEntry, TestRun};
use engines::{Ending, FencedStatement, MethodRun, StatedValue};

use super::Task;
use super::findings::Atc;
use crate::prove::copy::{CopiedTest, CopyScope, FencedCopy, signals};
use crate::prove::test_results::{alerts_mut, alerts_of, describe, passed, value_in_saps_words};

pub(super) struct CopyRun {
    pub scope: CopyScope,
    pub copied: Vec<Object>,
    /// Whether the statement that dumped is in the copy, so that a test can tell that it came there.
    pub has_mark: bool,
    pub undoubled_tables: Vec<String>,
    pub blank_symbols: Vec<String>,
    pub tests: Vec<RanTest>,
    pub atc: Option<Atc>,
}

pub(super) struct RanTest {
    /// The changed object whose test it is.
    pub object: Object,
    /// As `CLASS=>METHOD`.
    pub name: String,
    pub method: MethodRun,
    /// What a failed assertion saw, if that may leave.
    pub actual: Option<String>,
    /// All that it stated, to compare with another run.
    pub stated: Unmasked<Vec<StatedValue>>,
}

struct RunReader<'a> {
    copy: &'a FencedCopy,
    task: &'a Task,
    gate: &'a Gate,
    source: values::TestRun<'a>,
}

impl CopyRun {
    /// `tests` is the source of the new tests.
    pub fn read(
        mut results: TestRun,
        copy: &FencedCopy,
        scope: CopyScope,
        atc: Option<Atc>,
        task: &Task,
        gate: &Gate,
        tests: &str,
    ) -> Self {
        for alert in alerts_mut(&mut results) {
            let procedures = alert.stack.iter_mut().filter_map(|entry| entry.procedure.as_mut());
            alert
                .details
                .iter_mut()
                .chain([&mut alert.title])
                .chain(procedures)
                .for_each(|text| *text = copy.in_original_names(text));
        }
        let mut unmarked = results.clone();
        let methods = unmarked.classes.iter_mut().flat_map(|class| &mut class.methods);
        methods.for_each(|method| method.alerts.retain(|alert| !is_mark(alert)));
        let green = passed(&unmarked);

        let read = |test: &CopiedTest| {
            // An existing test brings its own data, which may be anybody's.
            let source = values::TestRun { test: tests, may_read_data: copy.reads_data || !test.is_new };
            let alerts = alerts_of(&results, &test.name_in_copy);
            RunReader { copy, task, gate, source }.outcome(test, alerts, green.contains(&test.name_in_copy))
        };
        Self {
            scope,
            copied: copy.copied.clone(),
            has_mark: copy.stop.is_some(),
            undoubled_tables: copy.undoubled_tables.clone(),
            blank_symbols: copy.blank_symbols.clone(),
            tests: copy.tests.iter().map(read).collect(),
            atc,
        }
    }

    pub fn get(&self, object: &Object, name: &str) -> Option<&RanTest> {
        self.tests.iter().find(|test| test.object == *object && test.name == name)
    }

    pub fn of_class(&self, class: &str) -> impl Iterator<Item = &RanTest> {
        self.tests.iter().filter(move |test| test.class() == class)
    }

    pub fn fences(&self) -> impl Iterator<Item = &FencedStatement> {
        self.tests.iter().filter_map(RanTest::fence)
    }

    /// For each of these tests that did not pass, its name and the reason.
    pub fn failures<'a>(&self, tests: impl Iterator<Item = (&'a Object, &'a str)>) -> Vec<String> {
        let failure = |(object, name)| match self.get(object, name) {
            Some(test) if test.has_passed() => None,
            test => Some(format!("{name} ({})", test.map_or("it did not run".into(), RanTest::in_words))),
        };
        tests.filter_map(failure).collect()
    }
}

impl RanTest {
    pub fn class(&self) -> &str {
        self.name.split("=>").next().unwrap_or_default()
    }

    pub fn has_passed(&self) -> bool {
        self.method.ending == Ending::Passed
    }

    pub fn is_like_the_dump(&self) -> bool {
        self.method.ending == Ending::LikeTheDump
    }

    pub fn fence(&self) -> Option<&FencedStatement> {
        if let Ending::Fenced(fence) = &self.method.ending { Some(fence) } else { None }
    }

    pub fn in_words(&self) -> String {
        match &self.method.ending {
            Ending::Passed => "it passes".into(),
            Ending::Failed(how) | Ending::OtherError(how) => how.to_string(),
            Ending::LikeTheDump => "it ends with the dump's error, at the dump's place".into(),
            Ending::Fenced(fence) => format!("it ends at {fence}"),
        }
    }
}

impl RunReader<'_> {
    fn outcome(&self, test: &CopiedTest, mut alerts: Vec<&Alert>, has_passed: bool) -> RanTest {
        let is_marked = alerts.iter().any(|alert| is_mark(alert));
        alerts.retain(|alert| !is_mark(alert));
        let stated: Vec<StatedValue> =
            alerts.iter().filter_map(|alert| texts(alert).find_map(StatedValue::read)).collect();
        let let_out =
            |value: &String| Some(self.gate.observed(&Unmasked::new(value.clone()), self.source)?.into_inner());
        let observed =
            stated.iter().filter_map(|one| Some(StatedValue { name: one.name.clone(), value: let_out(&one.value)? }));
        let actual = stated
            .first()
            .map(|one| one.value.clone())
            .or_else(|| alerts.iter().find_map(|it| value_in_saps_words(it)));
        let ending = if has_passed { Ending::Passed } else { self.ending(&alerts) };
        let method = MethodRun {
            name: test.name.rsplit("=>").next().unwrap_or_default().to_owned(),
            reached_statement: is_marked || ending == Ending::LikeTheDump,
            observed: observed.collect(),
            ending,
        };
        let actual = actual.as_ref().and_then(let_out);
        RanTest { object: test.object.clone(), name: test.name.clone(), method, actual, stated: Unmasked::new(stated) }
    }

    fn ending(&self, alerts: &[&Alert]) -> Ending {
        let fence = alerts
            .iter()
            .flat_map(|alert| texts(alert))
            .find_map(|text| self.copy.fences.get(signals::fence_number(text)?));
        let in_words = |alert: &Alert| self.gate.alert(&Unmasked::new(describe(alert)), self.source).into_inner();
        let error = alerts.iter().find(|alert| alert.kind != "failedAssertion" && alert.severity != "tolerable");
        match (fence, error) {
            (Some(fence), _) => Ending::Fenced(fence.clone()),
            // On some releases SAP only guesses the error's name from the user's recent dumps, so the stack must agree too.
            (_, Some(alert)) if has_error_of(alert, &self.task.dump) => match alert.stack.first() {
                Some(top) if self.is_place_of_dump(top) => Ending::LikeTheDump,
                top => Ending::OtherError(format!(
                    "it has the dump's error, but in {} and not in {}",
                    top.map_or("a place that SAP does not name".into(), place),
                    self.task.dump.place()
                )),
            },
            (_, Some(alert)) => Ending::OtherError(in_words(alert)),
            (_, None) => Ending::Failed(alerts.first().map_or("it did not run".into(), |alert| in_words(alert))),
        }
    }

    fn is_place_of_dump(&self, top: &StackEntry) -> bool {
        let (dump, copy) = (&self.task.dump, self.copy);
        let include = top.include_name.as_deref().unwrap_or_default();
        let procedure = top.procedure.as_deref().map(|name| name.rsplit('>').next().unwrap_or(name));
        let is_same_procedure = procedure.zip(dump.procedure.as_deref()).is_none_or(|(a, b)| a.eq_ignore_ascii_case(b));
        let is_dumps_line = top.include_line.zip(dump.line).is_none_or(|(a, b)| a == b);
        let have_lines_moved = self.task.changed.iter().any(|object| dump.stopped_in(object));
        if !copy.copied.iter().any(|object| dump.stopped_in(object)) {
            return dump.include.as_deref() == Some(include)
                && is_same_procedure
                && (is_dumps_line || have_lines_moved);
        }
        let (name, part) = ObjectName::of_class_include(include)
            .map_or((include.to_owned(), Include::Main), |(class, part)| (class.to_string(), part));
        let is_at_statement = copy.stop.as_ref().is_none_or(|stop| {
            let is_within = top.include_line.is_none_or(|line| stop.lines.contains(&line));
            part == stop.include && (is_within || (stop.counts_in_method && is_dumps_line))
        });
        // A function module with TABLES parameters raises its exceptions from the method in front of it.
        let is_raised = dump.runtime_error.as_deref() == Some("RAISE_EXCEPTION") && copy.object.is_procedural();
        name == copy.object.name.as_str() && is_same_procedure && (is_at_statement || is_raised)
    }
}

fn texts(alert: &Alert) -> impl Iterator<Item = &str> {
    [&alert.title].into_iter().chain(&alert.details).map(String::as_str)
}

fn is_mark(alert: &Alert) -> bool {
    alert.severity == "tolerable" && texts(alert).any(signals::is_mark)
}

fn has_error_of(alert: &Alert, dump: &Dump) -> bool {
    [&dump.runtime_error, &dump.exception].into_iter().flatten().any(|name| alert.names(name))
}

fn place(entry: &StackEntry) -> String {
    let procedure = entry.procedure.as_deref().or(entry.include_name.as_deref()).unwrap_or("an unnamed place");
    entry.include_line.map_or_else(|| procedure.to_owned(), |line| format!("{procedure}, line {line}"))
}
