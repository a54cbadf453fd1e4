//! Dumps that only a trace tells of, since the system has no dump feed. Their error and place are all that is known.

use std::collections::hash_map::{Entry, HashMap};

use abap::dump::{Dump, Frame};
use abap::semantics::Program;
use abap::values::Unmasked;
use cases::Occurrence;
use jiff::Timestamp;

use super::grouping::case_of_whole;
use super::moved::KnownPlaces;
use crate::error::{Remedy, Result};
use crate::sap::{Sap, TRACED_ID_START};
use crate::store::Arrival;

/// While SAP or the store is away, later ones are not counted.
const MOST_WAITING: usize = 10_000;

/// Those that are not counted yet.
#[derive(Default)]
pub struct TracedDumps(Vec<(Occurrence, Dump)>);

impl TracedDumps {
    pub fn add(&mut self, dump: Dump) {
        if self.0.len() < MOST_WAITING {
            let at = Timestamp::now();
            let id = format!("{TRACED_ID_START}{}-{}", at.as_microsecond(), self.0.len());
            self.0.push((Occurrence { id, at }, dump));
        }
    }

    /// The feed lists them too.
    pub fn forget(&mut self) {
        self.0 = Vec::new();
    }

    /// Returns how many there were.
    pub async fn admit(&mut self, sap: &Sap) -> Result<usize> {
        if self.0.is_empty() {
            return Ok(0);
        }
        let mut known = KnownPlaces::default();
        let (mut places, mut arrivals) = (HashMap::new(), Vec::new());
        for (occurrence, dump) in &self.0 {
            let place = (&dump.runtime_error, &dump.include, dump.line);
            if let Entry::Vacant(new) = places.entry(place) {
                let located = Unmasked::new(located(sap, dump.clone()).await?);
                new.insert(case_of_whole(sap, &located, occurrence.at, &mut known).await?);
            }
            arrivals.push(Arrival { dump: occurrence.clone(), belongs: places[&place].clone() });
        }
        sap.store.admit(sap.name(), arrivals)?;
        Ok(std::mem::take(&mut self.0).len())
    }
}

/// The dump with the one frame that it implies. Today's source may show which procedure that is.
async fn located(sap: &Sap, mut dump: Dump) -> Result<Dump> {
    let (program, include) = (dump.program.clone(), dump.include.clone());
    let mut frame = Frame { number: 1, program, include, line: dump.line, ..Frame::default() };
    if let Some((object, _)) = dump.stop_object().filter(|(object, _)| !sap.trial_names().has(object.name.as_str())) {
        let sources = match sap.active(&object).await {
            Err(error) if error.remedy() == Remedy::Retry => return Err(error),
            read => read.ok().flatten().unwrap_or_default(),
        };
        if let Some(procedure) = Program::of(&object, &sources).procedure_at(&dump) {
            frame.class = procedure.class().map(|class| class.name().to_owned());
            frame.procedure = Some(procedure.name().to_owned());
        }
    }
    (dump.procedure, dump.stack) = (frame.procedure.clone(), vec![frame]);
    Ok(dump)
}
