//! The tests that must pass once the change is active: the new one, and all that passed before.

use std::collections::BTreeSet;

use abap::Include;
use abap::values::{Privacy, Unmasked};
use adt::Runner;
use cases::{ChangedObject, Journal, Proposal, Verification};
use tokio::sync::OnceCell;

use crate::error::Result;
use crate::prove::{test_results, trial};
use crate::sap::Sap;

pub struct Verifier<'a> {
    sap: &'a Sap,
    privacy: &'a Privacy,
    case_id: &'a str,
    proposal: &'a Proposal,
    /// For each object, the tests that passed in place before the first write.
    pub passed_before: Vec<Vec<String>>,
    runner: OnceCell<Runner>,
}

impl<'a> Verifier<'a> {
    /// Call it before the write.
    pub async fn new(
        sap: &'a Sap,
        privacy: &'a Privacy,
        case_id: &'a str,
        proposal: &'a Proposal,
        journal: &Journal,
    ) -> Result<Self> {
        let mut passed_before = Vec::new();
        for (part, entry) in proposal.change.parts().iter().zip(&journal.entries) {
            passed_before.push(match !journal.touched && has_untried_tests(part) {
                true => Vec::from_iter(test_results::passed(&sap.test_runner().await.run_tests(&part.object).await?)),
                false => entry.passed_before.clone(),
            });
        }
        Ok(Self { sap, privacy, case_id, proposal, passed_before, runner: OnceCell::new() })
    }

    /// For a fix that came by pull request. Nobody saw SAP just before, so only the tests that the trial ran must pass.
    pub fn after_merge(sap: &'a Sap, privacy: &'a Privacy, case_id: &'a str, proposal: &'a Proposal) -> Self {
        let passed_before = vec![Vec::new(); proposal.change.parts().len()];
        Self { sap, privacy, case_id, proposal, passed_before, runner: OnceCell::new() }
    }

    /// Lets the test run's logon happen during the write.
    pub async fn log_on(&self) {
        if self.required().next().is_some() {
            self.runner.get_or_init(|| self.sap.test_runner()).await;
        }
    }

    /// Each test that does not pass, with the reason.
    pub async fn failures(&self) -> Result<Vec<String>> {
        let Proposal { change, verification, .. } = self.proposal;
        let dump = Unmasked::new(self.sap.store.case(self.case_id)?.map(|case| case.summary).unwrap_or_default());
        let gate = self.privacy.gate(&dump, change.parts().iter().map(|part| (&part.object, &part.intended)));
        let (gate, mut failures) = (std::sync::Arc::new(gate), Vec::new());
        if *verification == Verification::FromOutside {
            failures = trial::failures_from_outside(self.sap, gate.clone(), self.proposal).await?;
        }
        for (part, required) in Vec::from_iter(self.required()) {
            let runner = self.runner.get_or_init(|| self.sap.test_runner()).await;
            let run = runner.run_tests(&part.object).await?;
            let run = test_results::masked(run, &gate, part.intended.get(Include::TestClasses).as_str());
            failures.extend(test_results::failures(&run, required));
        }
        Ok(failures)
    }

    /// The objects whose own tests must run, each with those that must pass.
    fn required(&self) -> impl Iterator<Item = (&ChangedObject, BTreeSet<&String>)> {
        let parts = self.proposal.change.parts().iter().zip(&self.passed_before).enumerate();
        let required = parts.map(|(at, (part, passed))| {
            let are_outside = at == 0 && self.proposal.verification == Verification::FromOutside;
            (part, BTreeSet::from_iter(part.tests.iter().filter(|_| !are_outside).chain(passed)))
        });
        required.filter(|(_, tests)| !tests.is_empty())
    }
}

/// Whether the object has tests that the trial did not see pass. In place they may, and then they must go on passing.
fn has_untried_tests(part: &ChangedObject) -> bool {
    test_results::declared(&part.object, &part.original).iter().any(|test| !part.tests.contains(test))
}
