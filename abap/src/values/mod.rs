//! The one gate for values.
//!
//! What was read from SAP at run time is [`Unmasked`], which can be neither printed nor stored. Only a [`Gate`] turns it
//! into something [`Masked`]. It lets through what it knows to be harmless (`harmless`), and gives any other text a
//! stand-in of the same shape (`stand_in`). `text` puts the two together, and `docs/security.md` lists what passes.

mod bytes;
mod dump;
mod harmless;
mod numbers;
mod personal;
mod stand_in;
mod text;

use std::fmt;
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use self::harmless::{Given, Vocabulary};
use self::stand_in::StandIns;
use self::text::{Context, Masker};
use crate::dump::Dump;
use crate::{Include, Object, Sources};

/// Masks one dump, and what the trials for it bring to light. Within a gate, equal values get equal stand-ins.
pub struct Gate {
    masker: Masker,
    dump: Masked<Dump>,
    /// Each value of the dump that was replaced, after its stand-in.
    replaced: Vec<(String, String)>,
    /// The latest tests, and what they gave. A run has many alerts, and its tests can have thousands of lines.
    latest_tests: Mutex<(String, Given)>,
}

/// The settings that all gates share.
#[derive(Clone)]
pub struct Privacy {
    /// Without it, a stand-in would let anybody test a guess at the real value.
    seed: String,
    is_strict: bool,
    own_secrets: Vec<String>,
}

/// The run that a test's output comes from.
#[derive(Debug, Clone, Copy)]
pub struct TestRun<'a> {
    /// The source of the tests that ran. What is made of its literals tells nothing new.
    pub test: &'a str,
    /// False only if nothing that ran can read data, so that every result was computed from the test's own input.
    pub may_read_data: bool,
}

/// Read from SAP at run time. It has no `Display` and no `Serialize`, so it cannot be sent by mistake:
///
/// ```compile_fail,E0277
/// let name = abap::values::Unmasked::new(String::from("Nakamura"));
/// let push = format!("It dumped for {name}.");
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Unmasked<T>(T);

/// May reach an engine, a test, a page or a channel.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Masked<T>(T);

impl Privacy {
    /// `is_strict` masks short codes, dates and literals too. `own_secrets` pass nowhere, whatever they look like.
    pub fn new(seed: &str, is_strict: bool, own_secrets: Vec<String>) -> Self {
        Self { seed: seed.to_owned(), is_strict, own_secrets }
    }

    /// `sources` are those of the objects that the dump points at. The same input gives the same stand-ins, so an
    /// analysis can go on after a restart.
    pub fn gate<'a>(
        &self,
        Unmasked(dump): &Unmasked<Dump>,
        sources: impl IntoIterator<Item = (&'a Object, &'a Sources)>,
    ) -> Gate {
        let mut vocabulary = Vocabulary::default();
        for (object, sources) in sources {
            vocabulary.add_name(object.name.as_str());
            // Tests are full of sample people, whose names real people have too.
            let code = sources.iter().filter(|(include, _)| *include != Include::TestClasses);
            code.for_each(|(_, source)| vocabulary.add_source(source.as_str()));
        }
        // Each place has stand-ins of its own, so that many cases together tell no more than one.
        let mut masker = self.masker(&dump.place(), vocabulary);
        dump::study(dump, &mut masker);
        let (masked, replaced) = dump::masked(dump, &masker);
        Gate { masker, dump: Masked(masked), replaced, latest_tests: Mutex::default() }
    }

    /// For text that a person or the watcher wrote, such as a note. It replaces only the watcher's own secrets and
    /// what has the form of a secret or of personal data, so it is no substitute for a gate.
    pub fn scrub(&self, text: &str) -> String {
        self.masker("", Vocabulary::default()).mask(text, Context::Trusted)
    }

    fn masker(&self, place: &str, vocabulary: Vocabulary) -> Masker {
        Masker::new(StandIns::new(&self.seed, place), vocabulary, self.is_strict, &self.own_secrets)
    }
}

impl Gate {
    pub fn dump(&self) -> &Masked<Dump> {
        &self.dump
    }

    /// What a test run says in words, such as the text of a failed assertion.
    pub fn alert(&self, Unmasked(text): &Unmasked<String>, run: TestRun) -> Masked<String> {
        Masked(self.test_output(text, run, true))
    }

    /// A result exactly as it was, so that a test can expect it. `None` if it holds data that may not leave.
    pub fn observed(&self, Unmasked(value): &Unmasked<String>, run: TestRun) -> Option<Masked<String>> {
        Some(Masked(self.test_output(value, run, false))).filter(|masked| masked.0 == *value)
    }

    /// The value of the dump that this stands in for.
    pub fn original(&self, stand_in: &str) -> Option<Unmasked<String>> {
        let (_, value) = self.replaced.iter().find(|(masked, _)| masked == stand_in)?;
        Some(Unmasked(value.clone()))
    }

    fn test_output(&self, text: &str, run: TestRun, is_prose: bool) -> String {
        if !run.may_read_data {
            return self.masker.mask(text, Context::Computed);
        }
        let mut latest = self.latest_tests.lock().unwrap_or_else(PoisonError::into_inner);
        if latest.0 != run.test {
            *latest = (run.test.to_owned(), Given::by(run.test));
        }
        self.masker.mask(text, Context::TestOutput { given: &latest.1, is_prose })
    }
}

impl<T> Unmasked<T> {
    pub fn new(value: T) -> Self {
        Self(value)
    }

    /// For decisions on the host, such as which object a dump names. What it returns must not become part of a text.
    pub fn expose(&self) -> &T {
        &self.0
    }
}

impl Unmasked<Dump> {
    /// The error, the place, the stack and the source extract, with nothing that was read at run time.
    pub fn without_values(&self) -> Masked<Dump> {
        Masked(dump::without_values(&self.0))
    }
}

impl<T> Masked<T> {
    /// For what never came from a system: the watcher's own words, and samples.
    pub fn made_up(value: impl Into<T>) -> Self {
        Self(value.into())
    }

    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Deref for Masked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: fmt::Display> fmt::Display for Masked<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> fmt::Debug for Unmasked<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(unmasked)")
    }
}
