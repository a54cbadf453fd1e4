//! A workbench in memory. It applies a draft's edits, and lets it hold if the result is the mended statement.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use abap::dump::Dump;
use abap::semantics::Program;
use abap::values::Masked;
use abap::{Include, Object, Source, Sources};
use engines::{
    Allowance, Briefing, Draft, Evidence, Exchange, Hit, Interrupted, Objection, Revision, Suspect, Trial, Usage,
    Workbench,
};

use super::case::{self, CALLER, CLASS, class};

pub struct Bench {
    pub briefing: Briefing,
    pub budget: Allowance,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    pub objects: BTreeMap<Object, Sources>,
    pub dictionary: Vec<(&'static str, &'static str)>,
    pub earlier: Option<Source>,
    pub checkpoint: Option<String>,
    pub transcript: Vec<Exchange>,
    pub notes: Vec<String>,
    pub trials: Vec<Draft>,
    /// What the next trial says, whatever its draft is.
    pub objection: Option<Objection>,
    /// Replaces the main source just before the next trial.
    pub foreign_edit: Option<String>,
    /// The write that is the last before a crash, counted from 1.
    pub crash_after: Option<usize>,
    pub writes: usize,
}

impl Bench {
    pub fn new() -> Self {
        Self::with_source(&case::source(0, 0))
    }

    pub fn with_source(main: &str) -> Self {
        let sources = |texts: &[(Include, &str)]| texts.iter().map(|(part, text)| (*part, Source::new(text))).collect();
        let objects = BTreeMap::from([
            (class(CLASS), sources(&[(Include::Main, main), (Include::TestClasses, case::OLD_TESTS)])),
            (class(CALLER), sources(&[(Include::Main, case::CALLER_SOURCE)])),
        ]);
        let earlier = Some(Source::new(&main.replace(case::FAILING, "share = parcel-cost.")));
        let suspects = vec![Suspect { object: class(CLASS), changed_since_dump: false }];
        Self {
            briefing: Briefing { dump: Masked::made_up(case::dump()), suspects, test_class: case::TEST_CLASS.into() },
            budget: Allowance { calls: 50, dollars: 5.0 },
            state: Mutex::new(State { objects, earlier, ..State::default() }),
        }
    }

    pub fn change_dump(&mut self, change: impl FnOnce(&mut Dump)) {
        let mut dump = Dump::clone(&self.briefing.dump);
        change(&mut dump);
        self.briefing.dump = Masked::made_up(dump);
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn usage(&self) -> Usage {
        self.state().transcript.iter().map(|exchange| exchange.usage).sum()
    }

    /// Everything that the watcher would store or show.
    pub fn kept(&self) -> String {
        let state = self.state();
        format!("{:?} {:?} {:?}", state.checkpoint, state.transcript, state.notes)
    }
}

impl State {
    fn written(&mut self) -> Result<(), Interrupted> {
        self.writes += 1;
        if self.crash_after == Some(self.writes) { Err(Interrupted::WorkbenchFailed("crash".into())) } else { Ok(()) }
    }
}

#[derive(Debug)]
pub struct Rest {
    pub reason: String,
    pub duration: std::time::Duration,
}

pub fn wait(interrupted: Interrupted) -> Rest {
    let Interrupted::Wait { reason, duration } = interrupted else { panic!("this is no wait: {interrupted}") };
    Rest { reason, duration }
}

#[async_trait::async_trait]
impl Workbench for Bench {
    fn briefing(&self) -> &Briefing {
        &self.briefing
    }

    async fn read_source(&self, object: &Object) -> Result<Option<Sources>, Interrupted> {
        Ok(self.state().objects.get(object).cloned())
    }

    async fn program(&self) -> Result<Arc<Program>, Interrupted> {
        let (state, mut program) = (self.state(), Program::default());
        state.objects.iter().for_each(|(object, sources)| program.add(object, sources));
        state.dictionary.iter().for_each(|(name, text)| program.add_dictionary(name, text));
        Ok(Arc::new(program))
    }

    async fn search(&self, pattern: &str) -> Result<Vec<Hit>, Interrupted> {
        let names: Vec<String> = self.state().objects.keys().map(Object::to_string).collect();
        Ok(names.iter().filter(|name| name.starts_with(pattern.trim_end_matches('*'))).map(|name| hit(name)).collect())
    }

    async fn where_used(&self, _: &Object) -> Result<Vec<Hit>, Interrupted> {
        Ok(vec![hit(CALLER)])
    }

    async fn revisions(&self, object: &Object) -> Result<Vec<Revision>, Interrupted> {
        let state = self.state();
        let sources = [state.objects[object].get(Include::Main).clone()].into_iter().chain(state.earlier.clone());
        Ok(sources.enumerate().map(|(id, source)| Revision { id: id.to_string(), source }).collect())
    }

    async fn try_repair(&self, draft: &Draft) -> Result<Trial, Interrupted> {
        let mut state = self.state();
        state.trials.push(draft.clone());
        if let Some(text) = state.foreign_edit.take() {
            state.objects.get_mut(&draft.target.object).unwrap().set(Include::Main, Source::new(&text));
        }
        let sources = state.objects[&draft.target.object].clone();
        let objection = state.objection.take().or(match sources.edited(&draft.target.edits) {
            _ if draft.target.base != sources.hash() => Some(Objection::SourceChanged),
            Err(error) => Some(Objection::Screened(vec![error.to_string()])),
            Ok(fixed) if fixed.get(Include::Main).as_str().contains(case::MENDED) => None,
            Ok(_) => Some(Objection::StillFails { failure: "expected 12".into(), actual: Some("0".into()) }),
        });
        Ok(objection.map_or(Ok(Evidence::Proven), Err).into())
    }

    async fn try_test(&self, _: &engines::Reproduction, _: &[engines::ObjectEdits]) -> Result<Trial, Interrupted> {
        Ok(Ok(Evidence::Reproduced).into())
    }

    async fn checkpoint(&self) -> Result<Option<String>, Interrupted> {
        Ok(self.state().checkpoint.clone())
    }

    async fn save_checkpoint(&self, _: &str, saved: String) -> Result<(), Interrupted> {
        let mut state = self.state();
        state.checkpoint = Some(saved);
        state.written()
    }

    async fn allowance(&self) -> Result<Allowance, Interrupted> {
        let spent = self.usage();
        Ok(Allowance {
            calls: self.budget.calls.saturating_sub(spent.calls),
            dollars: self.budget.dollars - spent.dollars,
        })
    }

    async fn record(&self, exchange: Exchange, checkpoint: Option<String>) -> Result<(), Interrupted> {
        let mut state = self.state();
        state.transcript.push(exchange);
        state.checkpoint = checkpoint.or(state.checkpoint.take());
        state.written()
    }

    async fn note(&self, text: &str) -> Result<(), Interrupted> {
        self.state().notes.push(text.into());
        Ok(())
    }
}

fn hit(name: &str) -> Hit {
    Hit { name: name.into(), kind: "CLAS/OC".into(), package: Some("ZFREIGHT".into()), object: None }
}
