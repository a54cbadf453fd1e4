//! Holds a draft to the released APIs, in an ABAP Cloud object or where the system's policy says so.

use std::sync::Arc;

use super::subject::Subject;
use super::{Setback, Trials};
use crate::error::StepError;
use crate::prove::off_thread;
use crate::prove::released::{ReleaseInfo, Unreleased};
use crate::prove::screen::Screening;

impl Trials {
    pub(super) async fn screen_for_released_apis(
        &self,
        subject: &Arc<Subject>,
        screening: &mut Screening,
    ) -> Result<(), Setback> {
        let system = self.sap.system.clone();
        let Some(file) = system.released_apis.clone() else { return Ok(()) };
        let mut is_bound = Vec::new();
        for part in &subject.parts {
            is_bound.push(
                system.released_only || self.sap.metadata(&part.object).await?.is_some_and(|found| found.is_cloud),
            );
        }
        if !is_bound.contains(&true) {
            return Ok(());
        }
        let subject = subject.clone();
        let added = off_thread(move || {
            let (info, mut added) = (ReleaseInfo::load(&file)?, Vec::new());
            let tests = [&subject.tests.main, &subject.tests.nearby, &subject.tests.bad_input];
            for (at, part) in subject.parts.iter().enumerate().filter(|(at, _)| is_bound[*at]) {
                let old = Vec::from_iter(part.original.iter().map(|(_, text)| text.as_str()));
                let mut new = Vec::from_iter(part.intended.iter().map(|(_, text)| text.as_str()));
                // The tests go into the target, which is the first.
                new.extend(tests.into_iter().flatten().filter(|_| at == 0).map(String::as_str));
                added.extend(info.added(&old, &new, |name| system.is_customer_name(name)));
            }
            anyhow::Ok(added)
        });
        let exceptions = self.sap.store.api_exceptions(self.sap.name())?;
        for Unreleased { name, successors } in added.await?.map_err(StepError::fault)? {
            match (exceptions.get(&name), successors.is_empty()) {
                (Some(granted), _) => {
                    screening
                        .warnings
                        .push(format!("It uses {name}, which SAP has not released. That was allowed {granted}."));
                }
                (None, true) => screening.refusals.push(format!("it adds a use of {name}, which SAP has not released")),
                (None, false) => screening.refusals.push(format!(
                    "it adds a use of {name}, which SAP has not released. Use {} in its place",
                    successors.join(" or ")
                )),
            }
        }
        Ok(())
    }
}
