//! A workbench that serves sources from memory and answers trials from a script.

use std::collections::{BTreeMap, VecDeque};
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use abap::semantics::Program;
use abap::{Object, Source, Sources};
use engines::{
    Allowance, Briefing, Builtin, Conclusion, Draft, Ending, Engine, Evidence, Exchange, Hit, Interrupted, MethodRun,
    ObjectEdits, Objection, Reproduction, Revision, StatedValue, Trial, Workbench,
};

use super::scene::has_code;

pub struct Bench {
    pub briefing: Briefing,
    pub objects: BTreeMap<Object, Sources>,
    pub script: Script,
    /// What the first trials of a fix object to.
    pub objections: Mutex<VecDeque<Objection>>,
}

/// By default every test repeats the dump, and every fix holds with an initial result.
#[derive(Clone, Default)]
pub struct Script {
    pub notes: Vec<String>,
    pub previous: Option<String>,
    /// For a fix with this code, the value of RESULT.
    pub gives: BTreeMap<String, String>,
    pub breaks_test: Option<String>,
    pub mended_tests: Vec<String>,
    pub nothing_gets_through: bool,
}

impl Bench {
    pub fn conclusion(&self) -> Conclusion {
        let engine = Builtin::default();
        match pin!(engine.analyze(self)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(analysis) => analysis.unwrap().conclusion,
            Poll::Pending => panic!("the rules wait for something other than the workbench"),
        }
    }
}

#[async_trait::async_trait]
impl Workbench for Bench {
    fn briefing(&self) -> &Briefing {
        &self.briefing
    }

    async fn read_source(&self, object: &Object) -> Result<Option<Sources>, Interrupted> {
        Ok(self.objects.get(object).cloned())
    }

    async fn search(&self, _: &str) -> Result<Vec<Hit>, Interrupted> {
        Ok(Vec::new())
    }

    async fn where_used(&self, _: &Object) -> Result<Vec<Hit>, Interrupted> {
        Ok(Vec::new())
    }

    fn rejections(&self) -> &[String] {
        &self.script.notes
    }

    async fn program(&self) -> Result<Arc<Program>, Interrupted> {
        let mut program = Program::default();
        self.objects.iter().for_each(|(object, sources)| program.add(object, sources));
        Ok(Arc::new(program))
    }

    async fn revisions(&self, _: &Object) -> Result<Vec<Revision>, Interrupted> {
        Ok(self.script.previous.iter().map(|own| Revision { id: "1".into(), source: Source::new(own) }).collect())
    }

    async fn try_repair(&self, draft: &Draft) -> Result<Trial, Interrupted> {
        let sources = &self.objects[&draft.target.object];
        assert_eq!(draft.target.base, sources.hash());
        let fixed = sources.edited(&draft.target.edits).unwrap();
        assert_ne!(&fixed, sources);
        let has = |code: &String| fixed.iter().any(|(_, source)| has_code(source.as_str(), code));
        let given = self.script.gives.iter().find(|(code, _)| has(code)).map_or("0", |(_, value)| value);
        let test = draft.test.as_deref().unwrap_or_default();
        let expected = test.lines().find_map(|line| line.split_once("expected = ").or(line.split_once("exp = ")));
        let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
        let expected =
            expected.filter(|_| !test.contains("act = sy-subrc")).map_or("0".into(), |(_, value)| digits(value));

        let mut trial = Trial::from(match self.objections.lock().unwrap().pop_front() {
            Some(objection) => Err(objection),
            None if self.script.breaks_test.as_ref().is_some_and(has) => Err(Objection::BreaksTests(Vec::new())),
            None if expected != digits(given) => {
                Err(Objection::StillFails { failure: Default::default(), actual: None })
            }
            None => Ok(Evidence::Proven),
        });
        let observed =
            Vec::from_iter((given != "0").then(|| StatedValue { name: "RESULT".into(), value: given.into() }));
        trial.methods =
            vec![MethodRun { name: "CALL".into(), ending: Ending::Passed, observed, reached_statement: true }];
        trial.agreeing_tests = Vec::from_iter((!self.script.nothing_gets_through).then(|| "LTC_SHOP=>USUAL".into()));
        trial.mended_tests = self.script.mended_tests.clone();
        Ok(trial)
    }

    async fn try_test(&self, _: &Reproduction, _: &[ObjectEdits]) -> Result<Trial, Interrupted> {
        Ok(Ok(Evidence::Reproduced).into())
    }

    async fn checkpoint(&self) -> Result<Option<String>, Interrupted> {
        Ok(None)
    }

    async fn save_checkpoint(&self, _: &str, _: String) -> Result<(), Interrupted> {
        Ok(())
    }

    async fn allowance(&self) -> Result<Allowance, Interrupted> {
        panic!("the rules ask no model")
    }

    async fn record(&self, _: Exchange, _: Option<String>) -> Result<(), Interrupted> {
        Ok(())
    }

    async fn note(&self, _: &str) -> Result<(), Interrupted> {
        Ok(())
    }
}
