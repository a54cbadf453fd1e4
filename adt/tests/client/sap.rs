//! A server that answers as a test's script says, and records what it was asked.

use std::sync::{Arc, Mutex, OnceLock};

use abap::{Object, ObjectName};
use adt::{Client, Logon};
use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, Response, StatusCode};

pub const TOKEN_PATH: &str = "/sap/bc/adt/compatibility/graph";
pub const LOGOFF_PATH: &str = "/sap/public/bc/icf/logoff";
pub const PASSWORD: &str = "correct horse";

pub struct Sap {
    pub url: String,
    pub client: Client,
    log: Arc<Mutex<Vec<Asked>>>,
}

/// A request as it was on the wire.
#[derive(Clone, Debug)]
pub struct Asked {
    pub method: String,
    pub path: String,
    pub query: String,
    pub body: String,
    headers: HeaderMap,
}

#[derive(Clone)]
pub struct Answer(Response<String>);

impl Sap {
    /// Hands out tokens and logs off by itself. Session `n` has the cookie `SESSION=n` and the token `token-n`.
    /// Once the script has answered "Not authorized", so does every request for a token.
    pub async fn start(script: impl Fn(&Asked) -> Answer + Send + Sync + 'static) -> Self {
        let (sessions, refusal) = (Mutex::new(1..), OnceLock::<Answer>::new());
        Self::start_bare(move |asked| match asked.path.as_str() {
            TOKEN_PATH if refusal.get().is_some() => refusal.get().unwrap().clone(),
            TOKEN_PATH => {
                let number = sessions.lock().unwrap().next().unwrap();
                ok("<graph/>")
                    .with("set-cookie", &format!("SESSION={number}; path=/"))
                    .with("x-csrf-token", &format!("token-{number}"))
            }
            LOGOFF_PATH => page(200, "Logged off"),
            _ => {
                let answer = script(asked);
                if answer.0.body().contains("Not authorized") {
                    refusal.get_or_init(|| answer.clone());
                }
                answer
            }
        })
        .await
    }

    /// Gives the same answer to every call.
    pub async fn answering(answer: Answer) -> Self {
        Self::start(move |_| answer.clone()).await
    }

    /// Gives these answers in turn.
    pub async fn answering_in_turn(answers: impl Into<Vec<Answer>>) -> Self {
        let answers = Mutex::new(answers.into().into_iter());
        Self::start(move |asked| answers.lock().unwrap().next().unwrap_or_else(|| panic!("unscripted: {asked:?}")))
            .await
    }

    /// Leaves every request to the script.
    pub async fn start_bare(script: impl Fn(&Asked) -> Answer + Send + Sync + 'static) -> Self {
        let (script, log) = (Arc::new(script), Arc::new(Mutex::new(Vec::new())));
        let record = Arc::clone(&log);
        let app = axum::Router::new().fallback(async move |request: Request| {
            let asked = Asked::receive(request).await;
            record.lock().unwrap().push(asked.clone());
            script(&asked).0.map(Body::from)
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async { axum::serve(listener, app).await });
        Self { client: Client::new(logon(&url)).unwrap(), url, log }
    }

    pub fn requests(&self) -> Vec<Asked> {
        self.log.lock().unwrap().clone()
    }

    /// The requests other than token fetches and logoffs.
    pub fn calls(&self) -> Vec<Asked> {
        self.requests().into_iter().filter(|asked| asked.path != TOKEN_PATH && asked.path != LOGOFF_PATH).collect()
    }
}

impl Asked {
    async fn receive(request: Request) -> Self {
        let (head, body) = request.into_parts();
        Self {
            method: head.method.to_string(),
            path: head.uri.path().to_owned(),
            query: head.uri.query().unwrap_or_default().to_owned(),
            body: String::from_utf8(axum::body::to_bytes(body, usize::MAX).await.unwrap().into()).unwrap(),
            headers: head.headers,
        }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// Decoded once, as SAP does it.
    pub fn parameter(&self, name: &str) -> Option<String> {
        let value = self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
        Some(percent_encoding::percent_decode_str(&value.replace('+', " ")).decode_utf8().unwrap().into_owned())
    }

    /// The values of all attributes of this local name in the body, which must be well-formed.
    pub fn attributes(&self, name: &str) -> Vec<String> {
        let document = roxmltree::Document::parse(&self.body).unwrap();
        let attributes = document.descendants().flat_map(|node| node.attributes());
        attributes.filter(|attribute| attribute.name() == name).map(|attribute| attribute.value().to_owned()).collect()
    }
}

impl Answer {
    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.0.headers_mut().append(HeaderName::from_static(name), value.parse().unwrap());
        self
    }
}

pub fn answer(status: u16, body: &str) -> Answer {
    let mut response = Response::new(body.to_owned());
    *response.status_mut() = StatusCode::from_u16(status).unwrap();
    Answer(response)
}

pub fn ok(body: &str) -> Answer {
    answer(200, body)
}

pub fn text(body: &str) -> Answer {
    ok(body).with("content-type", "text/plain; charset=utf-8")
}

pub fn page(status: u16, body: &str) -> Answer {
    answer(status, &format!("<html><body>{body}</body></html>")).with("content-type", "text/html")
}

pub fn exception(status: u16, kind: &str) -> Answer {
    answer(status, &format!(r#"<x:exception xmlns:x="x"><type id="{kind}"/><message>Nein</message></x:exception>"#))
}

pub fn lock_conflict(holder: &str) -> Answer {
    let body = format!(
        r#"<exception><type id="ExceptionResourceNoAccess"/><properties><entry key="T100KEY-ID">EU</entry>
        <entry key="T100KEY-NO">510</entry><entry key="T100KEY-V1">{holder}</entry></properties></exception>"#
    );
    answer(403, &body)
}

pub fn not_found() -> Answer {
    exception(404, "ExceptionResourceNotFound")
}

pub fn stale_token() -> Answer {
    answer(403, "CSRF token validation failed").with("x-csrf-token", "Required")
}

pub fn dead_context() -> Answer {
    page(400, "Sitzung abgelaufen").with("x-sap-icm-err-id", "ICMENOSESSION")
}

pub fn logon(url: &str) -> Logon {
    Logon { url: url.to_owned(), client: "001".into(), user: "watcher".into(), password: PASSWORD.into() }
}

pub fn class(name: &str) -> Object {
    Object::class(ObjectName::new(name).unwrap())
}
