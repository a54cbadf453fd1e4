//! Dumps that people drop into a folder, for a system that serves none or serves them without variables.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cases::Occurrence;
use jiff::Timestamp;
use tokio::task::spawn_blocking;

use super::grouping::case_of_whole;
use super::moved::KnownPlaces;
use crate::error::{Result, StepError};
use crate::sap::{DumpFolder, Sap};
use crate::store::Arrival;

/// The folder is often a network share, which sends no events. A file is taken once two looks find it the same.
const PACE: Duration = Duration::from_secs(1);

pub async fn watch(sap: &Sap) -> Infallible {
    let Some(folder) = sap.dump_folder() else { return std::future::pending().await };
    let (mut before, mut last_trouble) = (Vec::new(), None);
    loop {
        let look = async {
            let listed = folder.clone();
            let files = spawn_blocking(move || listed.waiting()).await.map_err(StepError::fault)?;
            let earlier = std::mem::replace(&mut before, files.map_err(StepError::fault)?);
            let mut all = Ok(());
            for file in before.iter().filter(|file| earlier.contains(file)) {
                all = all.and(take(sap, &folder, &file.path).await);
            }
            all
        };
        let trouble = look.await.err().map(|error| error.reason());
        if let Some(reason) = trouble.as_ref().filter(|_| trouble != last_trouble) {
            tracing::warn!("cannot take the dumps in {}: {reason}. The watcher keeps trying", folder.0.display());
        }
        last_trouble = trouble;
        tokio::time::sleep(PACE).await;
    }
}

async fn take(sap: &Sap, folder: &DumpFolder, file: &Path) -> Result<()> {
    let path = PathBuf::from(file);
    // A file that makes the reader panic is refused like any other.
    let read = spawn_blocking(move || DumpFolder::read(&path)).await.unwrap_or_else(|panic| Err(panic.into()));
    let (id, dump) = match read {
        Ok(read) => read,
        Err(reason) => {
            tracing::warn!("{} is moved to the folder refused: {reason:#}", file.display());
            return folder.refuse(file, &format!("{reason:#}")).map_err(StepError::fault);
        }
    };
    folder.keep(file, &id).map_err(StepError::fault)?;
    let (at, mut known) = (Timestamp::now(), KnownPlaces::default());
    let belongs = case_of_whole(sap, &dump, at, &mut known).await?;
    if belongs.is_none() {
        tracing::info!("{} is passed over, since it is the dump of a unit test", file.display());
    }
    sap.store.admit(sap.name(), vec![Arrival { dump: Occurrence { id, at }, belongs }])?;
    std::fs::remove_file(file).map_err(StepError::fault)
}
