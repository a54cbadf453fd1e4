//! The trial object between two trials of one analysis. Emptying it each time would cost an activation.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::oneshot::{Sender, channel};
use tracing::Instrument;

use super::{Sap, TrialObject};
use crate::error::Result;

/// Long enough for the rules' next draft. While a model thinks, other cases get their turn.
const LONGEST_GAP: Duration = Duration::from_secs(3);

/// Where to ask for the object. Dropping this has it emptied at once.
#[derive(Default)]
pub struct KeptOpen(Mutex<Option<Sender<Sender<TrialObject>>>>);

impl KeptOpen {
    pub async fn take(&self, sap: &Sap) -> Result<TrialObject> {
        let (reply, handed_over) = channel();
        self.replace(None).and_then(|keeper| keeper.send(reply).ok());
        match handed_over.await {
            Ok(object) => Ok(object),
            Err(_) => TrialObject::take(sap).await,
        }
    }

    pub fn keep(&self, object: TrialObject) {
        let (keeper, asked) = channel();
        self.replace(Some(keeper));
        let wait = async move {
            let unwanted = match tokio::time::timeout(LONGEST_GAP, asked).await {
                Ok(Ok(reply)) => reply.send(object).err(),
                _ => Some(object),
            };
            unwanted.into_iter().for_each(TrialObject::empty_in_background);
        };
        tokio::spawn(wait.in_current_span());
    }

    fn replace(&self, keeper: Option<Sender<Sender<TrialObject>>>) -> Option<Sender<Sender<TrialObject>>> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), keeper)
    }
}
