//! A workbench that serves sources from memory and answers trials from a script.

use std::collections::{BTreeMap, VecDeque};
use std::pin::pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};

use abap::{Object, Sources};
use engines::{
    Allowance, Briefing, Builtin, Conclusion, Draft, Engine, Evidence, Exchange, Hit, Interrupted, Objection, Revision,
    Trial, Workbench,
};

pub struct Bench {
    pub briefing: Briefing,
    pub objects: BTreeMap<Object, Sources>,
    /// What the first trials object to. Any after them hold.
    pub objections: Mutex<VecDeque<Objection>>,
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

    async fn revisions(&self, _: &Object) -> Result<Vec<Revision>, Interrupted> {
        Ok(Vec::new())
    }

    async fn try_repair(&self, draft: &Draft) -> Result<Trial, Interrupted> {
        let sources = &self.objects[&draft.target.object];
        assert_eq!(draft.target.base, sources.hash());
        assert_ne!(&sources.edited(&draft.target.edits).unwrap(), sources);
        Ok(self.objections.lock().unwrap().pop_front().map_or(Ok(Evidence::Proven), Err).into())
    }

    async fn try_test(&self, _: &engines::Reproduction, _: &[engines::ObjectEdits]) -> Result<Trial, Interrupted> {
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
