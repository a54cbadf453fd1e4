//! Reading source text.

use abap::{Include, Object, Source, Sources};
use futures_util::future::join_all;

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
        let reads = object.includes().iter().map(|&include| async move {
            include_text(include, self.read(source_request(object, include, version)).await)
        });
        join_all(reads).await.into_iter().collect()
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

pub(crate) fn include_text(include: Include, reply: Result<String, Error>) -> Result<(Include, Source), Error> {
    match reply {
        Err(Error::NotFound(_)) if include != Include::Main => Ok((include, Source::default())),
        reply => Ok((include, reply?.into())),
    }
}
