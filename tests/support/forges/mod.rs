//! Stand-ins for GitHub and GitLab, written from their published API descriptions.
//!
//! They know only the calls that the watcher needs, so none that merges a pull request. Any other call, parameter or
//! field fails the test. Their pages are short, so that a client has to turn them.

mod github;
mod gitlab;
mod history;

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::Query;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

pub use self::history::{History, Pull, PullState};

pub const TOKEN: &str = "dummy-forge-token";
const PAGE: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    GitHub,
    GitLab,
}

/// It holds the repository `team/orders`, whose default branch is `main`.
pub struct StandIn {
    /// The repository's page.
    pub url: String,
    state: Arc<Mutex<State>>,
    _server: JoinSet<std::io::Result<()>>,
}

#[derive(Default)]
pub struct State {
    pub history: History,
    pub requests: usize,
    pub writes: usize,
    /// The write with this number, counted from 1, gets no proper reply.
    pub lost_write: Option<(usize, Loss)>,
    /// The reply to the next request, whatever that is.
    pub next_reply: Option<Response>,
    /// What the descriptions do not provide for.
    breaches: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Loss {
    Request,
    Reply,
}

/// A request for the repository. Each parameter and field is taken out as it is read, and none may be left.
struct Call {
    method: String,
    /// The decoded parts of the path below the repository.
    path: Vec<String>,
    query: BTreeMap<String, String>,
    body: Value,
    /// The whole query, for the link to the next page.
    asked: BTreeMap<String, String>,
}

/// An error is a breach of the description.
type Answer = Result<Response, String>;

impl StandIn {
    pub async fn start(kind: Kind, files: &[(&str, &str)]) -> Self {
        let state = Arc::new(Mutex::new(State { history: History::of(files), ..State::default() }));
        let shared = state.clone();
        let serve = async move |head: Parts, body: String| shared.lock().unwrap().answer(kind, &head, &body);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let (url, mut server) = (format!("http://{}/team/orders", listener.local_addr().unwrap()), JoinSet::new());
        server.spawn(axum::serve(listener, Router::new().fallback(serve)).into_future());
        Self { url, state, _server: server }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        let state = self.state.lock().unwrap();
        assert_eq!(state.breaches, [""; 0]);
        state
    }
}

impl State {
    fn answer(&mut self, kind: Kind, head: &Parts, body: &str) -> Response {
        self.requests += 1;
        if let Some(reply) = self.next_reply.take() {
            return reply;
        }
        let root = if kind == Kind::GitHub { "/api/v3/repos/team/orders" } else { "/api/v4/projects/team%2Forders" };
        let Some(path) = head.uri.path().strip_prefix(root) else { return refusal(404, "Not Found") };
        let header = |name: &str| head.headers.get(name).and_then(|value| value.to_str().ok());
        if header("authorization") != Some(&format!("Bearer {TOKEN}")) {
            return refusal(401, "Bad credentials");
        }
        let is_write = head.method != "GET";
        self.writes += usize::from(is_write);
        let loss = self.lost_write.take_if(|(number, _)| is_write && *number == self.writes).map(|(_, loss)| loss);
        if loss == Some(Loss::Request) {
            return StatusCode::BAD_GATEWAY.into_response();
        }
        let Query::<BTreeMap<_, _>>(query) = Query::try_from_uri(&head.uri).unwrap();
        let mut call = Call {
            method: head.method.to_string(),
            path: path.split('/').skip(1).map(decoded).collect(),
            asked: query.clone(),
            query,
            body: if body.is_empty() { json!({}) } else { serde_json::from_str(body).unwrap() },
        };
        let answer = match kind {
            _ if header("user-agent").is_none() => Err("it names no agent".into()),
            _ if is_write && header("content-type") != Some("application/json") => Err("it is not JSON".into()),
            Kind::GitHub => github::answer(&mut self.history, &mut call),
            Kind::GitLab => gitlab::answer(&mut self.history, &mut call),
        };
        let Call { query, body, .. } = call;
        let is_read_whole = query.is_empty() && body == json!({});
        match answer.and_then(|reply| is_read_whole.then_some(reply).ok_or(format!("{query:?} {body} is unknown"))) {
            Ok(_) if loss.is_some() => StatusCode::BAD_GATEWAY.into_response(),
            Ok(reply) => reply,
            Err(breach) => {
                self.breaches.push(format!("{} {}: {breach}", head.method, head.uri));
                refusal(400, &breach)
            }
        }
    }
}

impl Call {
    fn field(&mut self, name: &str) -> Result<String, String> {
        text_in(&mut self.body, name)
    }

    fn items(&mut self, name: &str) -> Result<Vec<Value>, String> {
        serde_json::from_value(take(&mut self.body, name).unwrap_or_default()).map_err(|_| format!("{name} is no list"))
    }

    /// The page that starts at `start`. `next` names the following one, which starts at the place it is given.
    fn page(&mut self, items: &[Value], start: usize, next: impl Fn(usize) -> (&'static str, String)) -> Answer {
        if self.query.remove("per_page").is_some_and(|size| !size.parse().is_ok_and(|size: u8| size <= 100)) {
            return Err("a page has at most 100 items".into());
        }
        let (end, mut headers) = (items.len().min(start + PAGE), HeaderMap::new());
        if end < items.len() {
            // Behind a proxy, a service does not know its own address.
            let (mut url, (name, value)) = (reqwest::Url::parse("http://127.0.0.1:1/list").unwrap(), next(end));
            self.asked.insert(name.into(), value);
            url.query_pairs_mut().extend_pairs(&self.asked);
            let links = format!("<http://127.0.0.1:1/list>; rel=\"first\", <{url}>; rel=\"next\"");
            headers.insert("link", links.parse().unwrap());
        }
        Ok((headers, Json(&items[start.min(end)..end])).into_response())
    }

    fn numbered_page(&mut self, items: &[Value]) -> Answer {
        let number = self.query.remove("page").map_or(1, |page| page.parse().unwrap());
        self.page(items, (number - 1) * PAGE, |_| ("page", (number + 1).to_string()))
    }
}

fn take(object: &mut Value, name: &str) -> Option<Value> {
    object.as_object_mut()?.remove(name)
}

fn text_in(object: &mut Value, name: &str) -> Result<String, String> {
    take(object, name).and_then(|value| value.as_str().map(str::to_owned)).ok_or(format!("{name} is no text"))
}

fn reply(status: u16, body: Value) -> Answer {
    Ok((StatusCode::from_u16(status).unwrap(), Json(body)).into_response())
}

pub fn refusal(status: u16, message: &str) -> Response {
    reply(status, json!({ "message": message })).unwrap()
}

fn decoded(part: &str) -> String {
    part.replace("%2F", "/").replace("%23", "#")
}
