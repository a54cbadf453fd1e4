//! A second developer in the lab, who works on the same objects as the watcher.

use abap::{Include, Object, ObjectKind, ObjectName, Source, Sources};
use adt::{Client, Session, Version};
use anyhow::{Context, Result, ensure};

pub struct Colleague(pub Client);

pub fn class(name: &str) -> Result<Object> {
    Ok(Object::class(ObjectName::new(name)?))
}

pub fn view(name: &str) -> Result<Object> {
    Ok(Object { kind: ObjectKind::CdsView, name: ObjectName::new(name)? })
}

impl Colleague {
    pub async fn active(&self, object: &Object) -> Result<Sources> {
        Ok(self.0.sources(object, Version::Active).await?)
    }

    pub async fn saved(&self, object: &Object) -> Result<Sources> {
        Ok(self.0.sources(object, Version::Saved).await?)
    }

    /// Opens the object in an editor, which locks it until the session is closed.
    pub async fn lock(&self, object: &Object) -> Result<Session> {
        let mut session = self.0.open_session().await?;
        session.lock(object).await?;
        Ok(session)
    }

    /// Saves an edit of one include without activating it. If need be, it goes into the colleague's own request.
    pub async fn draft(&self, object: &Object, include: Include, edit: impl FnOnce(&str) -> String) -> Result<()> {
        let mut session = self.0.open_session().await?;
        let saved = async {
            let mut lock = session.lock(object).await?;
            if !lock.is_local && lock.transport.is_none() {
                lock.record_in(&self.own_request(object).await?);
            }
            let old = session.sources(object, Version::Saved).await?;
            let new = Source::new(&edit(old.get(include).as_str()));
            ensure!(new != *old.get(include), "the edit left {object} as it was");
            session.write(&lock, include, &new).await?;
            Ok(session.unlock(lock).await?)
        };
        let saved = saved.await;
        session.close().await?;
        saved
    }

    async fn own_request(&self, object: &Object) -> Result<String> {
        let package = self.0.metadata(object).await?.with_context(|| format!("there is no {object}"))?.package;
        let request = self.0.transport_check(object, &package).await?.candidates.into_iter().next();
        Ok(request.with_context(|| format!("the colleague has no modifiable request for {object}"))?.number)
    }

    /// Saves an edit of one include, and activates the object.
    pub async fn edit(&self, object: &Object, include: Include, edit: impl FnOnce(&str) -> String) -> Result<()> {
        self.draft(object, include, edit).await?;
        let errors = self.0.activate(object).await?;
        ensure!(errors.is_empty(), "{object} does not activate: {errors:?}");
        Ok(())
    }
}
