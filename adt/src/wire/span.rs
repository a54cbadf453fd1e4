//! A request as a span, for whoever listens to the target `trace`. It tells no name, query, body or error text.

use reqwest::{RequestBuilder, Response};
use tracing::Span;
use tracing::field::Empty;

use super::Request;
use super::shape::path_without_names;

/// Ends when it is dropped. It is never entered, since a connection that began inside would keep it open.
pub(super) struct RequestSpan(Span);

impl RequestSpan {
    pub fn of(request: &Request) -> Self {
        Self(tracing::info_span!(
            target: "trace",
            "sap",
            otel.name = format!("{} {}", request.method, path_without_names(request)),
            http.request.method = request.method.as_str(),
            url.template = path_without_names(request),
            http.response.status_code = Empty,
            "error.type" = Empty,
        ))
    }

    pub async fn send(&self, builder: RequestBuilder) -> reqwest::Result<Response> {
        let result = builder.send().await;
        let error = match &result {
            Ok(response) => {
                let status = response.status();
                self.0.record("http.response.status_code", status.as_u16());
                // A class that lacks an include answers 404, and nothing is wrong with that.
                Some(status.as_str().to_owned()).filter(|_| status.as_u16() >= 400 && status != 404)
            }
            Err(error) => Some(if error.is_timeout() { "timeout" } else { "unreachable" }.into()),
        };
        self.0.record("error.type", error);
        result
    }
}
