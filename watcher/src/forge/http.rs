//! Requests with the token: where they may go, what a refusal means, paging and rate limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Context;
use cases::Secret;
use cases::text::{plain, shorten};
use jiff::Timestamp;
use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue, LINK};
use reqwest::{Client, ClientBuilder, Method, StatusCode, Url};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Result, StepError};

const MOST_BYTES: usize = 32 << 20;
pub const MOST_PAGES: usize = 1000;
/// In seconds. GitHub asks for a minute where it names no time, and its limits last an hour.
const USUAL_REST: i64 = 60;
const LONGEST_REST: i64 = 3600;

#[derive(Clone)]
pub struct Http {
    client: Client,
    token: Secret,
    /// The second until which a rate limit holds. It holds for all cases, since they share the token.
    rest_until: Arc<AtomicI64>,
}

/// An address in the API, with the means to ask it.
#[derive(Clone)]
pub struct Resource {
    http: Http,
    url: Url,
}

pub struct ForgeReply {
    pub status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Http {
    /// `client` must follow no redirect.
    pub fn new(client: ClientBuilder, token: Secret) -> anyhow::Result<Self> {
        let bearer = HeaderValue::from_str(&format!("Bearer {}", token.reveal()));
        let mut bearer = bearer.ok().context("the token of [system.git] holds a character that no token has")?;
        bearer.set_sensitive(true);
        let headers = [(AUTHORIZATION, bearer), (ACCEPT, HeaderValue::from_static("application/json"))];
        // GitHub refuses a request that has no agent.
        let client = client.user_agent("dump-watcher").default_headers(HeaderMap::from_iter(headers)).build()?;
        Ok(Self { client, token, rest_until: Arc::default() })
    }

    pub fn at(&self, url: Url) -> Resource {
        Resource { http: self.clone(), url }
    }
}

impl Resource {
    /// Each slash in `path` leads one level down.
    pub fn join(&self, path: &str) -> Self {
        path.split('/').fold(self.clone(), |parent, name| parent.child(name))
    }

    /// One level down, whatever the name holds.
    pub fn child(&self, name: &str) -> Self {
        let mut child = self.clone();
        child.url.path_segments_mut().expect("a web address has a path").pop_if_empty().push(name);
        child
    }

    pub fn with(mut self, query: &[(&str, &str)]) -> Self {
        self.url.query_pairs_mut().extend_pairs(query);
        self
    }

    pub async fn get<T: DeserializeOwned>(&self) -> Result<T> {
        self.read(&self.send(Method::GET, None).await?)
    }

    /// `None` if there is no such thing.
    pub async fn find<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let reply = self.send(Method::GET, None).await?;
        (reply.status != StatusCode::NOT_FOUND).then(|| self.read(&reply)).transpose()
    }

    pub async fn bytes(&self) -> Result<Vec<u8>> {
        let reply = self.send(Method::GET, None).await?;
        self.check(&reply).map(|()| reply.body)
    }

    pub async fn change<T: DeserializeOwned>(&self, method: Method, body: Value) -> Result<T> {
        self.read(&self.send(method, Some(body)).await?)
    }

    /// Whether the service did it. An outage is no answer to that.
    pub async fn attempt(&self, method: Method, body: Option<Value>) -> Result<bool> {
        match self.check(&self.send(method, body).await?) {
            Err(outage @ StepError::Outage(_)) => Err(outage),
            checked => Ok(checked.is_ok()),
        }
    }

    /// Reads the pages of a list to its end, or until one item is `enough`.
    pub async fn list<T: DeserializeOwned>(self, enough: impl Fn(&T) -> bool) -> Result<Vec<T>> {
        let first = self.send(Method::GET, None).await?;
        self.pages(first, enough).await
    }

    /// A whole list, which is empty if there is no such thing.
    pub async fn list_if_any<T: DeserializeOwned>(self) -> Result<Vec<T>> {
        let first = self.send(Method::GET, None).await?;
        if first.status == StatusCode::NOT_FOUND { Ok(Vec::new()) } else { self.pages(first, |_| false).await }
    }

    async fn pages<T: DeserializeOwned>(
        mut self,
        mut reply: ForgeReply,
        enough: impl Fn(&T) -> bool,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..MOST_PAGES {
            let page: Vec<T> = self.read(&reply)?;
            let next = reply.next_page().filter(|_| !page.is_empty() && !page.iter().any(&enough));
            items.extend(page);
            // Only the query is taken. The link may name another host, and the token must not go there.
            let Some(next) = next else { return Ok(items) };
            self.url.set_query(next.query());
            reply = self.send(Method::GET, None).await?;
        }
        Err(self.too_long())
    }

    pub fn too_long(&self) -> StepError {
        StepError::Fault(format!("{} lists more than {MOST_PAGES} pages at {}", self.host(), self.url.path()))
    }

    /// Any reply but a rate limit.
    pub async fn send(&self, method: Method, body: Option<Value>) -> Result<ForgeReply> {
        self.heed_rate_limit()?;
        let mut request = self.http.client.request(method, self.url.clone());
        if let Some(body) = body {
            request = request.header(CONTENT_TYPE, "application/json").body(body.to_string());
        }
        let lost = |error: reqwest::Error| {
            let error = anyhow::Error::from(error.without_url());
            StepError::Outage(format!("{} does not answer ({})", self.host(), error.root_cause()))
        };
        let mut response = request.send().await.map_err(lost)?;
        let mut reply = ForgeReply { status: response.status(), headers: response.headers().clone(), body: Vec::new() };
        while let Some(chunk) = response.chunk().await.map_err(lost)? {
            reply.body.extend_from_slice(&chunk);
            if reply.body.len() > MOST_BYTES {
                return Err(StepError::Fault(format!("{} sent more than 32 MB for {}", self.host(), self.url.path())));
            }
        }
        let now = Timestamp::now().as_second();
        let Some(rest) = reply.rest(now).map(|seconds| seconds.clamp(1, LONGEST_REST)) else { return Ok(reply) };
        // One more, since a part of this second has passed.
        self.http.rest_until.fetch_max(now + rest + 1, Relaxed);
        Err(self.rate_limit(rest + 1))
    }

    pub fn read<T: DeserializeOwned>(&self, reply: &ForgeReply) -> Result<T> {
        self.check(reply)?;
        let strange =
            |_| format!("{} answers {} with something else than its API describes", self.host(), self.url.path());
        serde_json::from_slice(&reply.body).map_err(strange).map_err(StepError::Fault)
    }

    fn check(&self, reply: &ForgeReply) -> Result<()> {
        let (host, status) = (self.host(), reply.status.as_u16());
        let words = || {
            let message = reply.message().replace(self.http.token.reveal(), "(secret)");
            format!("{status} {}", shorten(plain(&message).replace('\n', " ").trim_end_matches('.'), 200))
                .trim()
                .to_owned()
        };
        Err(match status {
            200..=299 => return Ok(()),
            300..=399 => StepError::Fault(format!(
                "{host} points to another address, and the token is not sent on. If the repository has moved, correct url \
                 in [system.git]"
            )),
            401 => StepError::Fault(format!("{host} does not accept the token of [system.git] ({})", words())),
            403 => StepError::Fault(format!("{host} does not let the token of [system.git] do this ({})", words())),
            408 | 500.. => StepError::Outage(format!("{host} is out of order ({})", words())),
            _ => StepError::Fault(format!("{host} refused {} ({})", self.url.path(), words())),
        })
    }

    fn heed_rate_limit(&self) -> Result<()> {
        let left = self.http.rest_until.load(Relaxed) - Timestamp::now().as_second();
        if left > 0 { Err(self.rate_limit(left)) } else { Ok(()) }
    }

    fn rate_limit(&self, seconds: i64) -> StepError {
        let reason = format!("the token has reached the rate limit of {}", self.host());
        StepError::Wait { reason, duration: Duration::from_secs(seconds.unsigned_abs()) }
    }

    fn host(&self) -> &str {
        self.url.authority()
    }
}

impl ForgeReply {
    /// For how many seconds to stay away, if this is a rate limit. GitHub also says so with 403.
    fn rest(&self, now: i64) -> Option<i64> {
        let number = |name: &str| self.headers.get(name)?.to_str().ok()?.trim().parse::<i64>().ok();
        let reset = |prefix: &str| {
            let is_used_up = number(&format!("{prefix}-remaining"))? == 0;
            number(&format!("{prefix}-reset")).filter(|_| is_used_up).map(|at| at.saturating_sub(now))
        };
        let named = number("retry-after").or_else(|| reset("x-ratelimit")).or_else(|| reset("ratelimit"));
        let is_limit = match self.status {
            StatusCode::TOO_MANY_REQUESTS => true,
            StatusCode::FORBIDDEN => named.is_some() || self.message().to_lowercase().contains("rate limit"),
            _ => false,
        };
        is_limit.then(|| named.unwrap_or(USUAL_REST))
    }

    fn next_page(&self) -> Option<Url> {
        let links = self.headers.get_all(LINK).into_iter().filter_map(|value| value.to_str().ok());
        let mut links = links.flat_map(|links| links.split('<')).filter_map(|link| link.split_once('>'));
        Url::parse(links.find(|(_, relation)| relation.contains("rel=\"next\""))?.0).ok()
    }

    /// What the service says is wrong. GitHub has the details in `errors`, and GitLab's message can be a list.
    fn message(&self) -> String {
        let body: Value = serde_json::from_slice(&self.body).unwrap_or_default();
        let parts = [&body["message"], &body["error"], &body["errors"][0]["message"]];
        let text = |part: &Value| part.as_str().map_or_else(|| part.to_string(), str::to_owned);
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_null()).map(text)).join(": ")
    }
}
