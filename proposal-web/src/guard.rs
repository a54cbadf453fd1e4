//! What keeps other sites away from the page: the Host check, CORS and the response headers.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// Stops DNS rebinding, where a foreign site points its own name at our address to read our answers.
pub async fn refuse_foreign_hosts(State(hosts): State<Hosts>, request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    if host.is_some_and(|host| hosts.accept(&host)) {
        return next.run(request).await;
    }
    let text = "The watcher does not answer under this name. Use the link from the push or from `watcher cases`.";
    (StatusCode::MISDIRECTED_REQUEST, text).into_response()
}

/// The names under which the page answers, besides loopback.
#[derive(Clone)]
pub struct Hosts(Arc<[String]>);

impl Hosts {
    pub fn new(hosts: Vec<String>) -> Self {
        Self(hosts.into())
    }

    fn accept(&self, host: &Authority) -> bool {
        let name = host.host();
        name.eq_ignore_ascii_case("localhost")
            || name.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
            || self.0.iter().any(|known| known.eq_ignore_ascii_case(host.as_str()) || known.eq_ignore_ascii_case(name))
    }
}

/// In the ntfy web app a button is a `fetch` from the ntfy server's origin, which needs our consent.
pub async fn admit_ntfy_web_app(State(ntfy): State<NtfyOrigin>, request: Request, next: Next) -> Response {
    let origin = ntfy.0.filter(|origin| request.headers().get(header::ORIGIN) == Some(origin));
    let mut response = match (request.method(), &origin) {
        (&Method::OPTIONS, Some(_)) => {
            let allowed = [
                (header::ACCESS_CONTROL_ALLOW_METHODS, "POST"),
                (header::ACCESS_CONTROL_ALLOW_HEADERS, "content-type"),
            ];
            (StatusCode::NO_CONTENT, allowed).into_response()
        }
        (&Method::OPTIONS, None) => StatusCode::FORBIDDEN.into_response(),
        _ => next.run(request).await,
    };
    response.headers_mut().extend(origin.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    response
}

/// The ntfy server's address as a browser writes it in the Origin header.
#[derive(Clone)]
pub struct NtfyOrigin(Option<HeaderValue>);

impl NtfyOrigin {
    pub fn new(address: Option<&str>) -> Self {
        Self(address.and_then(origin_of))
    }
}

fn origin_of(address: &str) -> Option<HeaderValue> {
    let address: Uri = address.to_ascii_lowercase().parse().ok()?;
    let (scheme, host) = (address.scheme_str()?, address.host()?);
    let origin = match (scheme, address.port_u16()) {
        (_, None) | ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{host}"),
        (_, Some(port)) => format!("{scheme}://{host}:{port}"),
    };
    origin.try_into().ok()
}

/// The page's address holds its key and its forms hold a token, so it is never framed, cached or named as a referrer.
pub async fn harden(response: Response) -> impl IntoResponse {
    const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; \
                          form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, response)
}
