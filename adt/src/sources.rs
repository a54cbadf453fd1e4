//! Reading source text.

use std::collections::BTreeMap;

use abap::{Include, Object, Source, Sources};
use futures_util::future::join_all;

use crate::error::optional;
use crate::uri::source_path;
use crate::wire::Request;
use crate::{Client, Error};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// The text that runs.
    Active,
    /// The draft where there is one, otherwise the active text.
    Saved,
}

impl Client {
    /// Reads all includes side by side. A missing include is empty; a missing object is [`Error::NotFound`].
    pub async fn sources(&self, object: &Object, version: Version) -> Result<Sources, Error> {
        Ok(self.texts(object, version).await?.into())
    }

    /// Like [`Client::sources`], but an include that exists is listed even if it is empty.
    pub async fn texts(&self, object: &Object, version: Version) -> Result<BTreeMap<Include, Source>, Error> {
        let reads = object.includes().iter().map(|&include| async move {
            let reply = self.read(source_request(object, include, version)).await;
            let text = if include == Include::Main { reply.map(Some) } else { optional(reply) };
            text.map(|text| text.map(|text| (include, text.into()))).transpose()
        });
        join_all(reads).await.into_iter().flatten().collect()
    }
}

/// The version is always named. Without it SAP returns the draft, while the active text is what runs.
pub(crate) fn source_request(object: &Object, include: Include, version: Version) -> Request {
    let version = match version {
        Version::Active => "active",
        Version::Saved => "inactive",
    };
    Request::get(source_path(object, include)).query("version", version).accept("text/plain")
}
