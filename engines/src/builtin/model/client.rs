//! Sends one request to the model's server, repeats it where that can help, and sorts the failures.

use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Proxy, Response, StatusCode, Url, redirect};
use serde_json::Value;

use super::wire::{self, ModelReply, Turn};
use crate::call_span::CallSpan;
use crate::evidence::text::quoted;
use crate::prices::Prices;
use crate::settings::{checked_key, http_url, proxy_url, require};
use crate::{Api, InvalidSettings, ModelSettings, Usage};

const ANTHROPIC_URL: &str = "https://api.anthropic.com";
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
const AFTER_OUTAGE: Duration = Duration::from_secs(2 * 60);
const AFTER_REJECTION: Duration = Duration::from_secs(15 * 60);
const AFTER_SPEND_CAP: Duration = Duration::from_secs(60 * 60);
const EFFORT: &str = "reasoning_effort";
const LARGEST_ANSWER: usize = 4 * 1024 * 1024;

/// How the providers say that the money is spent. Only some use a status of their own for it.
const SPEND_CAP_SIGNS: [&str; 4] =
    ["enforced_spend_limit_reached", "insufficient_quota", "credit balance", "api usage limits"];

pub(super) struct ModelClient {
    pub settings: ModelSettings,
    http: reqwest::Client,
    endpoint: Url,
    key: Option<String>,
    prices: Prices,
    /// Whether the server has said that this model calls tools only with its reasoning off.
    needs_reasoning_off: AtomicBool,
}

/// Each `reason` is a clause that starts with "the model" or names its server.
#[derive(Debug)]
pub(super) enum RequestError {
    /// The same request may work later.
    Unreachable { reason: String, rest: Duration },
    /// This request will never work.
    Rejected { reason: String },
}

/// A failure, and whether a repeat on the spot can help.
struct FailedTry {
    failure: RequestError,
    is_passing: bool,
    retry_after: Option<Duration>,
}

impl ModelClient {
    pub fn new(settings: ModelSettings, key: Option<String>) -> Result<Self, InvalidSettings> {
        require(!settings.name.trim().is_empty(), "the model has no name. Set its name, such as claude-opus-5-5")?;
        require(
            settings.api == Api::Anthropic || settings.url.is_some(),
            "a model with api = \"openai\" needs a url, such as http://127.0.0.1:11434/v1",
        )?;
        require(
            settings.max_tokens > 0 && settings.timeout_seconds > 0,
            "the model's max_tokens and timeout_seconds must be at least 1",
        )?;
        let prices = match (settings.input_price, settings.output_price) {
            (None, None) => Prices::listed(&settings.name).unwrap_or_else(|| {
                let Prices { input, output } = Prices::HIGHEST;
                tracing::warn!(
                    "No price is known for {}, so the budget counts ${input} and ${output} for a million tokens. Set \
                     input_price and output_price under [model], to 0 for a model of your own.",
                    settings.name
                );
                Prices::HIGHEST
            }),
            (Some(input @ 0.0..1e9), Some(output @ 0.0..1e9)) => Prices { input, output },
            _ => return Err(InvalidSettings("give both input_price and output_price, neither below 0".into())),
        };
        let endpoint = endpoint(settings.api, http_url("model", settings.url.as_deref().unwrap_or(ANTHROPIC_URL))?);
        // A server in the house may need no key.
        let needs_key = settings.api_key_env.is_some() || settings.url.is_none();
        let key = checked_key(key, settings.key_variable().filter(|_| needs_key))?;

        // A redirect, or a proxy from the environment, would take key and source to a place that the configuration
        // does not name.
        let mut http = reqwest::Client::builder()
            .no_proxy()
            .redirect(redirect::Policy::none())
            .default_headers(headers(settings.api, &endpoint, key.as_deref()))
            .connect_timeout(Duration::from_secs(15))
            .timeout(Duration::from_secs(settings.timeout_seconds));
        if let Some(proxy) = &settings.proxy {
            http = http.proxy(Proxy::all(proxy_url("model", proxy)?).expect("it is an HTTP URL"));
        }
        let http = http.build().map_err(|error| InvalidSettings(format!("cannot set up HTTPS: {}", cause(&error))))?;
        Ok(Self { settings, http, endpoint, key, prices, needs_reasoning_off: AtomicBool::new(false) })
    }

    pub fn request(&self, system: &str, turns: &[Turn]) -> Value {
        // OpenAI's newer models refuse the old name, and Ollama ignores the new one.
        let is_openai = self.settings.api == Api::OpenAi
            && (self.endpoint.host_str() == Some("api.openai.com") || is_azure(&self.endpoint));
        wire::request(&self.settings, if is_openai { "max_completion_tokens" } else { "max_tokens" }, system, turns)
    }

    /// In chat completions, OpenAI's newer models take tools only with their reasoning off. No name tells which do.
    pub async fn send(&self, mut request: Value) -> Result<(ModelReply, Usage), RequestError> {
        if !self.needs_reasoning_off.load(Relaxed) {
            match self.send_and_repeat(&request).await {
                Err(RequestError::Rejected { reason }) if self.settings.tools && reason.contains(EFFORT) => {
                    if self.settings.effort.is_some() {
                        let advice = "To keep this effort, set tools = false. To keep the tools, remove effort";
                        return Err(RequestError::Rejected { reason: format!("{reason}. {advice}") });
                    }
                }
                result => return result,
            }
            self.needs_reasoning_off.store(true, Relaxed);
            tracing::warn!(
                "{} calls tools only with its reasoning off. tools = false keeps it on.",
                self.settings.name
            );
        }
        request[EFFORT] = "none".into();
        self.send_and_repeat(&request).await
    }

    async fn send_and_repeat(&self, request: &Value) -> Result<(ModelReply, Usage), RequestError> {
        let mut repeats = 0;
        loop {
            let failed = match self.send_as_span(request).await {
                Ok(answered) => return Ok(answered),
                Err(failed) => failed,
            };
            let pause = failed.retry_after.unwrap_or(Duration::from_millis(500 << repeats.min(4)));
            if !failed.is_passing || repeats == self.settings.retries || pause > LONGEST_PAUSE {
                return Err(failed.failure);
            }
            tracing::debug!(failure = ?failed.failure, ?pause, "asking the model again");
            tokio::time::sleep(pause).await;
            repeats += 1;
        }
    }

    async fn send_as_span(&self, request: &Value) -> Result<(ModelReply, Usage), FailedTry> {
        let span = CallSpan::begin(&self.settings.name, Duration::ZERO);
        let result = self.send_once(request).await;
        span.end(result.as_ref().ok().map(|(_, usage)| *usage));
        result
    }

    async fn send_once(&self, request: &Value) -> Result<(ModelReply, Usage), FailedTry> {
        let request = request.to_string();
        let sent_bytes = request.len();
        let sending = self.http.post(self.endpoint.clone()).body(request).send();
        let mut response = sending.await.map_err(|error| self.no_answer(error))?;
        let mut bytes = Vec::new();
        while bytes.len() < LARGEST_ANSWER
            && let Some(chunk) = response.chunk().await.map_err(|error| self.no_answer(error))?
        {
            bytes.extend(chunk);
        }
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        match wire::reply(self.settings.api, &body).filter(|_| response.status().is_success()) {
            Some(reply) => {
                let reported = Some(self.prices.usage(&body["usage"])).filter(|usage| usage.input_tokens > 0);
                Ok((reply, reported.unwrap_or_else(|| self.prices.estimate(sent_bytes, bytes.len()))))
            }
            None => Err(self.bad_answer(&response, &body, &String::from_utf8_lossy(&bytes))),
        }
    }

    fn no_answer(&self, error: reqwest::Error) -> FailedTry {
        // An answer that took too long may still be billed, and would take as long again.
        let is_slow = error.is_timeout() && !error.is_connect();
        let reason = if is_slow {
            format!("the model gave no answer in {} seconds (timeout_seconds)", self.settings.timeout_seconds)
        } else {
            format!("{} cannot be reached: {}", self.server(), cause(&error.without_url()))
        };
        let rest = if is_slow { AFTER_REJECTION } else { AFTER_OUTAGE };
        FailedTry { failure: RequestError::Unreachable { reason, rest }, is_passing: !is_slow, retry_after: None }
    }

    fn bad_answer(&self, response: &Response, body: &Value, text: &str) -> FailedTry {
        let message = body["error"]["message"].as_str().or(body["error"].as_str()).unwrap_or(text);
        // Some servers repeat the key that they refuse.
        let message = self.key.as_ref().map_or(message.to_owned(), |key| message.replace(key, "[key]"));
        let status = response.status();
        let reason = |what: &str| format!("{} {what} ({} {})", self.server(), status.as_u16(), quoted(&message, 300));
        let unreachable = |what: &str, rest| RequestError::Unreachable { reason: reason(what), rest };

        let retry_after = retry_after(response.headers());
        let rest = retry_after.unwrap_or_default().clamp(AFTER_OUTAGE, AFTER_SPEND_CAP);
        let lowercase = text.to_lowercase();
        let is_capped = status == StatusCode::PAYMENT_REQUIRED || SPEND_CAP_SIGNS.iter().any(|s| lowercase.contains(s));
        let (failure, is_passing) = match status.as_u16() {
            _ if is_capped => (unreachable("says that the account's spend limit is reached", AFTER_SPEND_CAP), false),
            429 => (unreachable("limits the rate of requests", rest), true),
            408 | 409 | 500.. => (unreachable("is overloaded or out of order", rest), true),
            401 | 403 => (unreachable("refuses the API key; check it and its rights", AFTER_REJECTION), false),
            ..=399 | 404 | 405 => {
                (unreachable("does not answer as this model; check api, url and name", AFTER_REJECTION), false)
            }
            _ => (RequestError::Rejected { reason: reason("refuses the request") }, false),
        };
        let advice = response.headers().get("x-should-retry").map(|advice| advice == "true");
        FailedTry { failure, is_passing: advice.unwrap_or(is_passing) && !is_capped, retry_after }
    }

    fn server(&self) -> String {
        format!("the model's server at {}", self.endpoint.origin().ascii_serialization())
    }
}

/// Takes a server's address, its `/v1` or the whole endpoint. A query, as Azure has one, stays.
fn endpoint(api: Api, mut url: Url) -> Url {
    let path = url.path().trim_end_matches('/');
    let path = match api {
        Api::Anthropic => format!("{}/v1/messages", path.trim_end_matches("/v1/messages").trim_end_matches("/v1")),
        Api::OpenAi if path.is_empty() => "/v1/chat/completions".into(),
        Api::OpenAi => format!("{}/chat/completions", path.trim_end_matches("/chat/completions")),
    };
    url.set_path(&path);
    url
}

fn headers(api: Api, endpoint: &Url, key: Option<&str>) -> HeaderMap {
    let mut headers = HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("application/json"))]);
    if api == Api::Anthropic {
        headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
    }
    if let Some(key) = key {
        let (name, value) = match api {
            Api::Anthropic => (HeaderName::from_static("x-api-key"), key.to_owned()),
            Api::OpenAi if is_azure(endpoint) => (HeaderName::from_static("api-key"), key.to_owned()),
            Api::OpenAi => (AUTHORIZATION, format!("Bearer {key}")),
        };
        let mut value = HeaderValue::try_from(value).expect("a checked key is printable ASCII");
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    headers
}

fn is_azure(url: &Url) -> bool {
    url.host_str().is_some_and(|host| host.ends_with(".azure.com"))
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<f64>().ok();
    Duration::try_from_secs_f64(number("retry-after-ms").map(|ms| ms / 1000.0).or(number("retry-after"))?).ok()
}

/// The innermost error is the one that says something, such as "Connection refused". Its number says nothing.
fn cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string().split(" (os error").take(1).collect(), cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_taken_in_the_forms_that_providers_print() {
        for (api, given, expected) in [
            (Api::Anthropic, "", "/v1/messages"),
            (Api::Anthropic, "/proxy/v1/", "/proxy/v1/messages"),
            (Api::Anthropic, "/v1/messages", "/v1/messages"),
            (Api::OpenAi, "/", "/v1/chat/completions"),
            (Api::OpenAi, "/openai/v1/", "/openai/v1/chat/completions"),
            (Api::OpenAi, "/d/x/chat/completions?api-version=1", "/d/x/chat/completions?api-version=1"),
        ] {
            let url = Url::parse(&format!("http://127.0.0.1{given}")).unwrap();
            assert_eq!(endpoint(api, url).as_str(), format!("http://127.0.0.1{expected}"));
        }
    }

    #[test]
    fn azure_gets_its_own_header_and_the_newer_name_of_the_limit() {
        let url = "https://example.openai.azure.com/openai/v1";
        let settings = ModelSettings { api: Api::OpenAi, name: "m".into(), url: Some(url.into()), ..<_>::default() };
        let client = ModelClient::new(settings, None).unwrap();
        let request = client.request("", &[]);
        assert!(request["max_completion_tokens"].is_number() && request.get("max_tokens").is_none());
        assert_eq!(headers(Api::OpenAi, &client.endpoint, Some("dummy"))["api-key"], "dummy");
    }
}
