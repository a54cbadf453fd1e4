//! A server between the watcher and a lab, which decides what becomes of each request.

use std::net::Ipv4Addr;

use anyhow::Result;
use axum::Router;
use axum::http::header::HOST;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

/// It listens until it is dropped.
pub struct Relay {
    pub url: String,
    _server: JoinSet<std::io::Result<()>>,
}

/// A request that the lab has not seen yet.
#[derive(Clone)]
pub struct Call {
    pub head: Parts,
    pub body: String,
    lab_url: String,
    http: reqwest::Client,
}

impl Relay {
    /// Where `take` gives no response, the request stays unanswered.
    pub async fn start<F: Future<Output = Option<Response>> + Send + 'static>(
        lab_url: &str,
        take: impl Fn(Call) -> F + Clone + Send + Sync + 'static,
    ) -> Result<Self> {
        let builder = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false);
        let (lab_url, http) = (lab_url.to_owned(), builder.redirect(reqwest::redirect::Policy::none()).build()?);
        let serve = move |head: Parts, body: String| async move {
            // In a task of its own, a request is carried to its end even if its sender dies.
            match tokio::spawn(take(Call { head, body, lab_url, http })).await {
                Ok(Some(response)) => response,
                // The server drops this when the watcher hangs up.
                _ => std::future::pending().await,
            }
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let url = format!("http://{}", listener.local_addr()?);
        let mut server = JoinSet::new();
        server.spawn(axum::serve(listener, Router::new().fallback(serve)).into_future());
        Ok(Self { url, _server: server })
    }
}

impl Call {
    pub fn path(&self) -> &str {
        self.head.uri.path()
    }

    /// The lab's response.
    pub async fn pass_on(&self) -> Result<Response> {
        let mut headers = self.head.headers.clone();
        headers.remove(HOST);
        let request = self.http.request(self.head.method.clone(), format!("{}{}", self.lab_url, self.head.uri));
        let reply = request.headers(headers).body(self.body.clone()).send().await?;
        let (status, headers) = (reply.status(), reply.headers().clone());
        let mut response = (status, reply.bytes().await?).into_response();
        *response.headers_mut() = headers;
        Ok(response)
    }
}
