//! Asks the engine about a made-up dump, with a small allowance, to see whether its model answers.

use std::sync::{Mutex, PoisonError};

use abap::dump::Dump;
use abap::values::Masked;
use abap::{Object, Sources};
use anyhow::{Result, ensure};
use engines::{
    Allowance, Briefing, Draft, Engine, Exchange, Hit, Interrupted, Objection, Revision, Trial, Usage, Workbench,
};

use crate::service::Watcher;

const ALLOWANCE: Allowance = Allowance { calls: 3, dollars: 0.25 };

/// A system with nothing in it.
struct EmptyBench {
    briefing: Briefing,
    exchanges: Mutex<Vec<Exchange>>,
}

pub(super) async fn probe(watcher: &Watcher, engine: &dyn Engine) -> Result<String> {
    let short_text = Some("A test of the connection. There is no source to read, and the verdict is unsure.".into());
    let dump = Dump { runtime_error: Some("CONNECTION_TEST".into()), short_text, ..Dump::default() };
    let briefing = Briefing { dump: Masked::made_up(dump), suspects: Vec::new(), test_class: "LTC_NONE".into() };
    let bench = EmptyBench { briefing, exchanges: Mutex::default() };
    if engine.first_prompt(&bench).await?.is_none() {
        return Ok(format!("{} needs no model", engine.name()));
    }
    let analysis = engine.analyze(&bench).await;
    let Usage { calls, dollars, .. } = bench.usage();
    for exchange in bench.exchanges.into_inner().unwrap_or_else(PoisonError::into_inner) {
        watcher.store.add_exchange("doctor", &exchange, None)?;
    }
    let analysis = analysis?;
    ensure!(calls > 0, "no model answered. It ended with {}: {}", analysis.drafted_by, analysis.conclusion.cause);
    Ok(format!("{} answered, for ${dollars:.2}", engine.name()))
}

impl EmptyBench {
    fn usage(&self) -> Usage {
        self.exchanges.lock().unwrap_or_else(PoisonError::into_inner).iter().map(|exchange| exchange.usage).sum()
    }
}

#[async_trait::async_trait]
impl Workbench for EmptyBench {
    fn briefing(&self) -> &Briefing {
        &self.briefing
    }

    async fn read_source(&self, _: &Object) -> Result<Option<Sources>, Interrupted> {
        Ok(None)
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
        Ok(Err(Objection::Screened(vec![format!("there is no {}", draft.target.object)])).into())
    }

    async fn try_test(&self, test: &engines::Reproduction, _: &[engines::ObjectEdits]) -> Result<Trial, Interrupted> {
        Ok(Err(Objection::Screened(vec![format!("there is no {}", test.target)])).into())
    }

    async fn checkpoint(&self) -> Result<Option<String>, Interrupted> {
        Ok(None)
    }

    async fn save_checkpoint(&self, _: &str, _: String) -> Result<(), Interrupted> {
        Ok(())
    }

    async fn allowance(&self) -> Result<Allowance, Interrupted> {
        let spent = self.usage();
        Ok(Allowance { calls: ALLOWANCE.calls.saturating_sub(spent.calls), dollars: ALLOWANCE.dollars - spent.dollars })
    }

    async fn record(&self, exchange: Exchange, _: Option<String>) -> Result<(), Interrupted> {
        self.exchanges.lock().unwrap_or_else(PoisonError::into_inner).push(exchange);
        Ok(())
    }

    async fn note(&self, _: &str) -> Result<(), Interrupted> {
        Ok(())
    }
}
