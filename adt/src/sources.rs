//! Reading source text.

use std::collections::BTreeMap;

use abap::{Include, Object, Source, Sources};
use futures_util::future::join_all;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::optional;
use crate::uri::source_path;
use crate::wire::{Renewal, Request};
use crate::{Client, Error};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// The text that runs.
    Active,
    /// The draft where there is one, otherwise the active text.
    Saved,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DatedText {
    pub source: Source,
    /// The second of its last change, if the reply that brought the text tells it.
    pub changed_at: Option<Timestamp>,
}

impl Client {
    /// The active text of one include, or `None` if there is no such include or object.
    pub async fn dated_text(&self, object: &Object, include: Include) -> Result<Option<DatedText>, Error> {
        let request = source_request(object, include, Version::Active);
        let reply = optional(self.wire.reply_to(&self.reads, &request, Renewal::Allowed).await)?;
        Ok(reply.map(|reply| DatedText { changed_at: time_in(reply.header("etag")), source: reply.body.into() }))
    }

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

/// An ETag begins with the time that the object's metadata gives as `changedAt`.
fn time_in(etag: &str) -> Option<Timestamp> {
    let digits = etag.trim_start_matches(['W', '/', '"']).get(..14)?;
    Timestamp::strptime("%Y%m%d%H%M%S %z", format!("{digits} +0000")).ok()
}

/// The version is always named. Without it SAP returns the draft, while the active text is what runs.
pub(crate) fn source_request(object: &Object, include: Include, version: Version) -> Request {
    let version = match version {
        Version::Active => "active",
        Version::Saved => "inactive",
    };
    Request::get(source_path(object, include)).query("version", version).accept("text/plain")
}
