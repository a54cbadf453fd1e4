//! What an analysis looks up in the repository, and the checks that SAP makes for it.

use std::collections::BTreeMap;

use abap::semantics::Need;
use abap::{Include, Object, ObjectKind, ObjectName, Source, Sources};
use adt::{AtcFinding, CheckMessage, Revision, SearchHit};
use futures_util::future::try_join_all;

use super::Sap;
use crate::error::Result;

pub enum Fetched {
    Code(Object, Sources),
    /// A type of the dictionary, with its definition.
    Type(ObjectName, String),
}

impl Sap {
    /// What the model of the program lacks, or `None` if SAP does not have it or does not show it.
    pub async fn fetch(&self, need: &Need) -> Result<Option<Fetched>> {
        if let Some(rfc) = self.over_rfc() {
            return rfc.fetch(need).await;
        }
        let candidates = match need {
            Need::Type(name) => {
                let definition = or_nothing(self.dictionary_type(name).await)?;
                return Ok(definition.map(|definition| Fetched::Type(name.clone(), definition)));
            }
            Need::Class(name) => {
                let mut kinds = [ObjectKind::Class, ObjectKind::Interface];
                kinds.rotate_left(usize::from(name.as_str().contains("IF_")));
                kinds.map(|kind| Object { kind, name: name.clone() }).into()
            }
            // Only the repository knows a function module's group.
            Need::Function(name) => {
                let found = self.search(name.as_str(), 10).await?.into_iter().filter_map(|hit| hit.object);
                Vec::from_iter(
                    found.filter(|it| it.name == *name && matches!(it.kind, ObjectKind::FunctionModule { .. })),
                )
            }
            Need::Source(pool @ Object { kind: ObjectKind::GroupInclude { group }, name })
                if name.as_str() == group.function_pool() =>
            {
                let source = or_nothing(self.client.function_pool(group).await.map(Some))?;
                return Ok(
                    source.map(|source| Fetched::Code(pool.clone(), Sources::from_iter([(Include::Main, source)])))
                );
            }
            Need::Source(object) => vec![object.clone()],
        };
        for object in candidates {
            if let Some(sources) = or_nothing(self.read_unknown(&object, None).await)? {
                return Ok(Some(Fetched::Code(object, sources)));
            }
        }
        Ok(None)
    }

    /// The program that holds this include.
    pub async fn main_program(&self, include: &Object) -> Result<Option<Object>> {
        or_nothing(self.client.main_program(include).await)
    }

    /// Those of the object's class, report or function group, by their key.
    pub async fn text_symbols(&self, object: &Object) -> Result<BTreeMap<String, String>> {
        or_nothing(self.client.text_symbols(object).await)
    }

    pub async fn search(&self, pattern: &str, most: usize) -> Result<Vec<SearchHit>> {
        or_nothing(self.client.search(pattern, most).await)
    }

    pub async fn where_used(&self, object: &Object) -> Result<Vec<SearchHit>> {
        or_nothing(self.client.where_used(object).await)
    }

    /// The id and the main source of the latest revisions, newest first.
    pub async fn revisions(&self, object: &Object, most: usize) -> Result<Vec<(String, Source)>> {
        let mut revisions = Vec::new();
        for revision in or_nothing(self.client.revisions(object).await)?.into_iter().take(most) {
            let source = self.revision_source(&revision).await?;
            revisions.push((revision.id, source));
        }
        Ok(revisions)
    }

    /// The objects of the allowed packages that use this one.
    pub async fn allowed_users(&self, object: &Object) -> Result<Vec<Object>> {
        let mut users = Vec::new();
        for user in self.client.where_used(object).await? {
            if let Some((object, package)) = user.object.zip(user.package)
                && self.system.allows(&package)
            {
                users.push(object);
            }
        }
        Ok(users)
    }

    /// The classes and programs of its package, if that is an allowed one.
    pub async fn allowed_beside(&self, object: &Object) -> Result<Vec<Object>> {
        let Some(metadata) = self.allowed(object).await? else { return Ok(Vec::new()) };
        Ok(self.client.package_code(&metadata.package).await?)
    }

    /// The latest versions of its main source, newest first. A single one tells nothing, and is not read.
    pub async fn history(&self, object: &Object, most: usize) -> Result<Vec<(Revision, Source)>> {
        let revisions = Some(self.client.revisions(object).await?).filter(|all| all.len() > 1).unwrap_or_default();
        let read = async |revision: Revision| self.revision_source(&revision).await.map(|text| (revision, text));
        Ok(try_join_all(revisions.into_iter().take(most).map(read)).await?)
    }

    /// Checks the includes that differ from the original. Nothing is saved.
    pub async fn check_syntax(&self, object: &Object, original: &Sources, text: &Sources) -> Result<Vec<CheckMessage>> {
        let changed = Vec::from_iter(original.differences(text).into_iter().map(|part| (part, text.get(part))));
        Ok(if changed.is_empty() { Vec::new() } else { self.client.check_syntax(object, &changed).await? })
    }

    /// `None` where the system has no ATC.
    pub async fn atc(&self, object: &Object) -> Result<Option<Vec<AtcFinding>>> {
        Ok(self.client.atc(object).await?)
    }
}

/// An engine or the code may name what does not exist, and the user may not read everything.
fn or_nothing<T: Default>(result: Result<T, adt::Error>) -> Result<T> {
    match result {
        Err(adt::Error::NotFound(_) | adt::Error::NoAdt | adt::Error::Refused { status: 400..500, .. }) => {
            Ok(T::default())
        }
        other => Ok(other?),
    }
}
