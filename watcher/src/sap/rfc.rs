//! The reads of an analysis in a system without ADT.
//!
//! Only a table would tell an object's package, and no table is read. So here all of the customer's code is in scope.

use abap::semantics::Need;
use abap::{Object, ObjectKind, Sources};
use adt::{Metadata, Rfc};

use super::{Fetched, Sap, suspects};
use crate::config::System;
use crate::error::Result;

pub(super) struct OverRfc<'a> {
    rfc: &'a Rfc,
    system: &'a System,
}

impl Sap {
    pub(super) fn over_rfc(&self) -> Option<OverRfc<'_>> {
        Some(OverRfc { rfc: self.rfc.as_ref()?, system: &self.system })
    }
}

impl OverRfc<'_> {
    /// It says only that the object is the customer's, and exists.
    pub async fn allowed(&self, object: &Object) -> Result<Option<Metadata>> {
        Ok((suspects::is_customers(self.system, object) && self.rfc.has(object).await?).then(Metadata::default))
    }

    pub async fn active(&self, object: &Object) -> Result<Option<Sources>> {
        if_shown(self.rfc.sources(object).await)
    }

    /// The dictionary stays unknown.
    pub async fn fetch(&self, need: &Need) -> Result<Option<Fetched>> {
        let object = match need {
            Need::Type(_) => None,
            Need::Source(object) => Some(object.clone()),
            Need::Function(name) => if_shown(self.rfc.function_module(name).await)?,
            Need::Class(name) => {
                let class = Object::class(name.clone());
                let sources = match self.system.is_customer_name(name.as_str()) {
                    true => self.active(&class).await?,
                    false => if_shown(self.rfc.class_definition(name).await)?,
                };
                if let Some(sources) = sources {
                    return Ok(Some(Fetched::Code(class, sources)));
                }
                Some(Object { kind: ObjectKind::Interface, ..class })
            }
        };
        let Some(object) = object else { return Ok(None) };
        Ok(self.active(&object).await?.map(|sources| Fetched::Code(object, sources)))
    }
}

/// The code may name what does not exist, and the user may not read everything.
fn if_shown<T>(result: Result<T, adt::Error>) -> Result<Option<T>> {
    match result {
        Err(adt::Error::NotFound(_)) => Ok(None),
        Err(adt::Error::Refused { kind: Some(kind), .. }) if kind == "PERMISSION_ERROR" => Ok(None),
        other => Ok(Some(other?)),
    }
}
