//! A webhook for the team's own programs, signed as <https://www.standardwebhooks.com> describes.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use async_trait::async_trait;
use cases::Secret;
use data_encoding::BASE64;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::Sha256;

use super::{Channel, Failure, Message, hook};
use crate::config::{signing_key, text_file};
use crate::store::Store;

pub struct Webhook {
    client: hook::HookClient,
    signer: Hmac<Sha256>,
}

impl Webhook {
    pub fn new(client: hook::HookClient, secret: &Secret) -> Result<Self> {
        Ok(Self { client, signer: Hmac::new_from_slice(&signing_key(secret)?).expect("a key may have any length") })
    }
}

#[async_trait]
impl Channel for Webhook {
    async fn send(&self, message: &Message) -> Result<(), Failure> {
        // The time is that of this try, since a receiver takes an old one for a replay.
        let (id, now, body) = (&message.id, Timestamp::now().as_second(), payload(message).to_string());
        let signature = self.signer.clone().chain_update(format!("{id}.{now}.{body}")).finalize().into_bytes();
        let headers = [
            ("webhook-id", id.clone()),
            ("webhook-timestamp", now.to_string()),
            ("webhook-signature", format!("v1,{}", BASE64.encode(&signature))),
        ];
        self.client.post(body, &headers).await
    }
}

fn payload(message: &Message) -> Value {
    let Message { kind, at, title, text, is_urgent, case, package, cause, link, .. } = message;
    let case = case.as_ref().map(|case| {
        json!({
            "id": case.id,
            "system": case.system,
            "package": package,
            "state": case.state,
            "cause": cause,
            "link": link,
        })
    });
    json!({
        "type": kind.as_str(),
        "timestamp": at,
        "data": { "title": title, "text": text, "urgent": is_urgent, "case": case },
    })
}

pub fn secret_file(store: &Store, channel: &str) -> PathBuf {
    store.folder.path().join(format!("{channel}.secret"))
}

/// The secret of a channel that was given none. It is made once, in a file from which a person can copy it.
pub fn own_secret(store: &Store, channel: &str) -> Result<Secret> {
    let path = secret_file(store, channel);
    let read = || {
        if !path.exists() {
            let mut file = tempfile::NamedTempFile::new_in(store.folder.path())?;
            writeln!(file, "whsec_{}", BASE64.encode(Secret::random().reveal().as_bytes()))?;
            file.as_file().sync_all()?;
            // If another process was quicker, its secret is read.
            file.persist_noclobber(&path).ok();
        }
        text_file::read(&path)
    };
    Ok(read().with_context(|| format!("cannot keep its secret in {}", path.display()))?.trim().into())
}
