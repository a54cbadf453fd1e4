//! Posts JSON to an address that is a secret. No error names it, or repeats a reply that could.

use std::time::Duration;

use anyhow::{Context, Result};
use cases::Secret;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{Response, StatusCode};

use super::Failure;
use crate::config::{Config, Hook};

const LONGEST_WAIT: Duration = Duration::from_hours(1);

pub struct HookClient {
    http: reqwest::Client,
    url: Secret,
}

impl HookClient {
    pub fn new(Hook { url, proxy, ca_file }: &Hook, config: &Config) -> Result<Self> {
        let http = config.http_client(url.reveal(), proxy.as_ref(), ca_file.as_deref())?;
        Ok(Self {
            http: http.user_agent(concat!("dump-watcher/", env!("CARGO_PKG_VERSION"))).build()?,
            url: url.clone(),
        })
    }

    pub async fn post(&self, json: String, headers: &[(&'static str, String)]) -> Result<(), Failure> {
        let request = self.http.post(self.url.reveal()).header(CONTENT_TYPE, "application/json").body(json);
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let reply =
            request.send().await.map_err(reqwest::Error::without_url).context("its server cannot be reached")?;
        let status = reply.status();
        if status.is_success() {
            return Ok(());
        }
        let seconds = reply.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        let code = self.error_code(reply).await.map(|code| format!(" ({code})")).unwrap_or_default();
        let words = format!("its server answered {status}{code}");
        Err(match seconds {
            Some(seconds) => Failure::Wait(words, Duration::from_secs(seconds).min(LONGEST_WAIT)),
            None if status == StatusCode::TOO_MANY_REQUESTS => Failure::Wait(words, Duration::ZERO),
            // A receiver that stumbles over one message answers 500.
            None => Failure::Refused(words),
        })
    }

    /// Slack answers with one word, such as `channel_is_archived`.
    async fn error_code(&self, mut reply: Response) -> Option<String> {
        let code = String::from_utf8(reply.chunk().await.ok()??.into()).ok()?;
        let is_word = (1..40).contains(&code.len()) && code.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        (is_word && !self.url.reveal().contains(&code)).then_some(code)
    }
}
