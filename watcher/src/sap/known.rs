//! The sources that analyses have read, kept as files so that the next dump in the same code need not read them again.
//!
//! SAP is asked before each use of code, with one request for the whole object. A text is used only if SAP dates the active
//! one to the same second, and a text is dated only if that second was over when it was read. Nothing that compares
//! before or after a write comes from here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use abap::{Include, Object, ObjectName, Source, SourceHash, Sources};
use adt::{DatedText, Metadata, Revision};
use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use super::{Sap, Versions};
use crate::config::System;
use crate::error::Result;

/// Each request occupies one of SAP's work processes.
const MOST_REQUESTS: usize = 30;
/// The second of the change, and one more for application servers whose clocks differ.
const SETTLING: SignedDuration = SignedDuration::from_secs(2);
/// Finding a type of the dictionary takes up to four requests, and no fence depends on it.
const LIFE_OF_TYPE: SignedDuration = SignedDuration::from_mins(15);

type Texts = BTreeMap<Include, DatedText>;

pub(super) struct KnownSources {
    folder: PathBuf,
    /// What SAP's clock last showed, and when.
    clock: Mutex<Option<(Timestamp, Instant)>>,
    turns: Semaphore,
}

impl Sap {
    /// Like [`Sap::active`], but reads only the texts that are not known.
    pub async fn current(&self, object: &Object) -> Result<Option<Sources>> {
        self.current_by(object, None).await
    }

    /// The same, for a caller that may have just read the object's metadata.
    pub async fn current_by(&self, object: &Object, metadata: Option<&Metadata>) -> Result<Option<Sources>> {
        match self.system.has_adt() {
            true => Ok(self.read_unknown(object, metadata).await?),
            false => self.active(object).await,
        }
    }

    /// Like [`Sap::versions`], but an object without a draft is not read again.
    pub async fn versions_by(&self, object: &Object, metadata: &Metadata) -> Result<Versions> {
        if metadata.has_draft {
            return self.versions(object).await;
        }
        let active = self.current_by(object, Some(metadata)).await?.unwrap_or_default();
        Ok(Versions { saved: active.clone(), active })
    }

    /// Until this is called, no text is dated, and so all are read each time.
    pub fn note_clock(&self, time: Timestamp) {
        *self.known.clock.lock().unwrap_or_else(PoisonError::into_inner) = Some((time, Instant::now()));
    }

    /// Removes the files that were written before then.
    pub fn forget_sources(&self, before: Timestamp) {
        for file in std::fs::read_dir(&self.known.folder).into_iter().flatten().flatten() {
            let written = file.metadata().and_then(|file| file.modified()).map(Timestamp::try_from);
            if matches!(written, Ok(Ok(written)) if written < before) {
                std::fs::remove_file(file.path()).ok();
            }
        }
    }

    /// Without `metadata`, it asks for that if any text is known.
    pub(super) async fn read_unknown(
        &self,
        object: &Object,
        metadata: Option<&Metadata>,
    ) -> Result<Option<Sources>, adt::Error> {
        let (known, name) = (&self.known, object.file_name(Include::Main));
        let mut texts: Texts = known.load(&name).unwrap_or_default();
        let asked = match metadata.is_none() && texts.values().any(|text| text.changed_at.is_some()) {
            true => known.in_turn(self.client.metadata(object)).await?,
            false => None,
        };
        let (unsure, clock) = (unsure(object, &texts, metadata.or(asked.as_ref())), known.earliest_clock());
        let reads = unsure.iter().map(|&include| known.in_turn(self.client.dated_text(object, include)));
        for (&include, read) in unsure.iter().zip(join_all(reads).await) {
            match read? {
                Some(text) => texts.insert(include, DatedText { changed_at: settled(text.changed_at, clock), ..text }),
                None if include == Include::Main => return Ok(None),
                None => texts.remove(&include),
            };
        }
        if !unsure.is_empty() {
            known.save(&name, &texts);
        }
        Ok(Some(texts.into_iter().map(|(include, text)| (include, text.source)).collect()))
    }

    /// SAP is not asked again for a while, also if it had no such type.
    pub(super) async fn dictionary_type(&self, name: &ObjectName) -> Result<Option<String>, adt::Error> {
        let (file, now) = (format!("{}.type", name.as_str().replace('/', "#")), Timestamp::now());
        let is_recent = |(read, _): &(Timestamp, Option<String>)| (*read..*read + LIFE_OF_TYPE).contains(&now);
        if let Some((_, definition)) = self.known.load(&file).filter(is_recent) {
            return Ok(definition);
        }
        let definition = self.known.in_turn(self.client.dictionary_type(name)).await?;
        self.known.save(&file, &(now, &definition));
        Ok(definition)
    }

    pub(super) async fn revision_source(&self, revision: &Revision) -> Result<Source, adt::Error> {
        let date = settled(revision.updated, self.known.earliest_clock());
        let name = date.map(|date| SourceHash::of(&format!("{} {date}", revision.source_path)).to_string());
        if let Some(source) = name.as_ref().and_then(|name| self.known.load(name)) {
            return Ok(source);
        }
        let source = self.client.revision_source(revision).await?;
        name.iter().for_each(|name| self.known.save(name, &source));
        Ok(source)
    }
}

impl KnownSources {
    pub fn of(system: &System, state_folder: &Path) -> Self {
        // A name that is given to another system must not bring its sources along.
        let address = SourceHash::of(&format!("{} {} {}", system.name, system.url, system.client));
        let folder = state_folder.join("sources").join(&address.as_str()[..16]);
        Self { folder, clock: Mutex::default(), turns: Semaphore::new(MOST_REQUESTS) }
    }

    async fn in_turn<T>(&self, request: impl Future<Output = T>) -> T {
        let _turn = self.turns.acquire().await;
        request.await
    }

    /// SAP's clock shows at least this.
    fn earliest_clock(&self) -> Option<Timestamp> {
        self.clock.lock().unwrap_or_else(PoisonError::into_inner).map(|(shown, at)| shown + at.elapsed())
    }

    /// A file that a crash has cut short is no JSON, and counts as none.
    fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.file(name)).ok()?).ok()
    }

    /// If this fails, the texts are read again next time.
    fn save(&self, name: &str, texts: &impl Serialize) {
        let save = || -> anyhow::Result<()> {
            std::fs::create_dir_all(&self.folder)?;
            let file = tempfile::NamedTempFile::new_in(&self.folder)?;
            std::fs::write(&file, serde_json::to_vec(texts)?)?;
            Ok(file.persist(self.file(name)).map(drop)?)
        };
        save().ok();
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.json"))
    }
}

/// The includes of which the metadata does not show that they are as they are known.
fn unsure(object: &Object, known: &Texts, metadata: Option<&Metadata>) -> Vec<Include> {
    let listed = metadata.map(|metadata| &metadata.texts).filter(|listed| listed.contains_key(&Include::Main));
    let is_sure = |include: &Include| match (known.get(include), listed.map(|listed| listed.get(include))) {
        (None, Some(None)) => true,
        (Some(text), Some(Some(date))) => date.is_some() && *date == text.changed_at,
        _ => false,
    };
    object.includes().iter().copied().filter(|include| !is_sure(include)).collect()
}

/// The date, unless another change in the same second could still follow.
fn settled(changed_at: Option<Timestamp>, clock: Option<Timestamp>) -> Option<Timestamp> {
    changed_at.filter(|changed| clock.is_some_and(|clock| *changed <= clock - SETTLING))
}

#[cfg(test)]
mod tests {
    use Include::*;

    use super::*;

    #[test]
    fn a_text_is_read_again_unless_sap_gives_it_the_date_that_it_had() {
        let second = |second| Timestamp::from_second(second).ok();
        let class = Object::class(abap::ObjectName::new("ZCL_A").unwrap());
        let text = |changed_at| DatedText { source: Source::new("a."), changed_at };
        let known = Texts::from([(Main, text(second(1))), (Macros, text(second(1))), (Definitions, text(None))]);
        let unsure = |listed: &[(Include, Option<Timestamp>)]| {
            unsure(&class, &known, Some(&Metadata { texts: listed.iter().copied().collect(), ..Metadata::default() }))
        };
        assert_eq!(unsure(&[(Main, second(1)), (Macros, second(1)), (Definitions, None)]), [Definitions]);
        assert_eq!(unsure(&[(Main, second(0)), (TestClasses, second(1))]), [Main, Definitions, Macros, TestClasses]);
        assert_eq!(unsure(&[]), class.includes());

        let dates = [None, second(10), second(11), second(12)].map(|clock| settled(second(10), clock));
        assert_eq!(dates, [None, None, None, second(10)]);
    }
}
