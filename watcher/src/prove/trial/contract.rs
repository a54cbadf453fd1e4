//! The contract: on the old code the new test dumps like the original, on the fixed code it passes, and no test that
//! passed before fails.

use std::collections::{BTreeSet, HashMap};

use abap::Sources;
use abap::values::Gate;
use adt::TestRun;
use anyhow::Result;
use engines::Objection;
use tokio::sync::Mutex;

use super::findings::Atc;
use super::proof::Proof;
use super::reproduction::check_reproduction;
use super::{Texts, TrialClass, Trials, syntax, with_test};
use crate::prove::test_results::{actual_value, alerts_of, declared, describe, failures, masked, passed};
use crate::sap::Sap;

pub(super) struct Contract<'a> {
    pub trials: &'a Trials,
    pub class: &'a mut TrialClass,
    pub texts: &'a Texts<'a>,
    pub test: &'a str,
}

/// What came of each old code with each test, by the hash of the two.
pub(super) type OldRuns = Mutex<HashMap<String, Result<Reproduced, Objection>>>;

/// Where the new test repeated the dump.
#[derive(Clone)]
pub(super) enum Reproduced {
    /// With the results of all tests there.
    OnCopy(TestRun, Atc),
    /// Only a class can be copied, and some do not compile under another name, for example as another's friend.
    AgainstTarget,
}

impl Contract<'_> {
    pub async fn prove(mut self) -> Result<Result<Proof, Objection>> {
        let (task, target, new_tests) = (&self.trials.task, self.texts.target, self.new_tests());
        let (before, old_findings) = match self.reproduce().await? {
            Ok(Reproduced::OnCopy(run, atc)) => (run, atc),
            Ok(Reproduced::AgainstTarget) => return Ok(Ok(Proof::reproduced(task, target, new_tests))),
            Err(objection) => return Ok(Err(objection)),
        };
        let fixed_code = self.copy(&with_test(self.texts.fixed, self.test));
        let (after, findings) = match self.run(&fixed_code, old_findings.has_run()).await? {
            Ok(results) => results,
            Err(objection) => return Ok(Err(objection)),
        };

        if let Some(test) = new_tests.difference(&passed(&after)).next() {
            let alerts = alerts_of(&after, test);
            let failure = alerts.first().map_or("it did not run".into(), |alert| describe(alert));
            return Ok(Err(Objection::StillFails { failure, actual: alerts.into_iter().find_map(actual_value) }));
        }
        let green = &passed(&before) - &new_tests;
        let broken = failures(&after, &green);
        if !broken.is_empty() {
            return Ok(Err(Objection::BreaksTests(broken)));
        }
        let red = &declared(self.texts.original) - &green;
        let mut proof = Proof::proven(task, target, &new_tests, &green, &red, &passed(&after));
        Ok(findings.compared_to(&old_findings).map(|words| {
            proof.details.extend(words);
            proof
        }))
    }

    /// The first half of the contract. It is run once for the same code and test, whatever fixes come with them.
    pub async fn reproduce(&mut self) -> Result<Result<Reproduced, Objection>> {
        let key = with_test(self.texts.original, self.test).hash().to_string();
        if let Some(known) = self.trials.old_runs.lock().await.get(&key) {
            return Ok(known.clone());
        }
        let result = self.run_old().await?;
        self.trials.old_runs.lock().await.insert(key, result.clone());
        Ok(result)
    }

    async fn run_old(&mut self) -> Result<Result<Reproduced, Objection>> {
        let (trials, Texts { target, original, fixed }, new_tests) = (self.trials, *self.texts, self.new_tests());
        let check = |run: &TestRun, copy| check_reproduction(run, &new_tests, &trials.task, target, copy);
        if !target.is_procedural() {
            let old_code = self.copy(&with_test(original, self.test));
            match self.run(&old_code, trials.uses_atc && original != fixed).await? {
                Ok((run, atc)) => {
                    return Ok(check(&run, Some(&self.class.object)).map(|()| Reproduced::OnCopy(run, atc)));
                }
                Err(objection) if self.class.install(&self.copy(original)).await? => return Ok(Err(objection)),
                Err(_) => {}
            }
        }
        let test_alone = with_test(&self.class.shell(), self.test);
        Ok(self
            .run(&test_alone, false)
            .await?
            .and_then(|(run, _)| check(&run, None))
            .map(|()| Reproduced::AgainstTarget))
    }

    async fn run(&mut self, code: &Sources, with_atc: bool) -> Result<Result<(TestRun, Atc), Objection>> {
        let (sap, copy) = (&self.trials.sap, self.class.object.clone());
        let atc = async { if with_atc { Atc::run(sap, &copy).await } else { Ok(Atc::Absent) } };
        let tests = code.get(abap::Include::TestClasses).as_str();
        let result = self.class.run_beside(code, atc).await?.map_err(|errors| syntax(&errors, code));
        Ok(result.map(|(run, atc)| (masked(run, &self.trials.gate, tests), atc)))
    }

    /// Most includes hold only SAP's opening comment, and each would cost a write.
    fn copy(&self, sources: &Sources) -> Sources {
        let copy = sources.renamed(&self.texts.target.name, &self.class.object.name);
        let with_code = copy.iter().filter(|(_, source)| !abap::statements(source.as_str()).is_empty());
        with_code.map(|(include, source)| (include, source.clone())).collect()
    }

    fn new_tests(&self) -> BTreeSet<String> {
        declared(&with_test(&Sources::default(), self.test))
    }
}

/// Runs an approved test from the trial class, for a target that has no test include. Returns what did not pass.
pub async fn failures_from_outside(sap: &Sap, gate: &Gate, test: &str, required: &[String]) -> Result<Vec<String>> {
    let mut class = TrialClass::take(sap).await?;
    let code = with_test(&class.shell(), test);
    let run = class.run(&code).await;
    let emptied = class.empty().await;
    let failures = run?.map_or_else(
        |errors| vec![syntax(&errors, &code).to_string()],
        |run| failures(&masked(run, gate, test), required),
    );
    emptied.map(|()| failures)
}
