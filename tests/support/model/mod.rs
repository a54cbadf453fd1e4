//! A scripted model on loopback. It speaks Anthropic's Messages, streamed or not, and chat completions.
//!
//! One script serves both engines. Its place in the script follows from the conversation that it is sent, so an
//! analysis that starts again gets the same answers.
#![allow(dead_code, unused_imports, reason = "each test binary uses a part of this")]

mod faults;
mod refusals;
mod script;
mod wire;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use serde_json::Value;
use tokio::sync::oneshot;

pub use self::faults::Fault;
pub use self::script::{Answer, Fix};
use self::wire::Dialect;
use super::process::repository;

/// The only key that the server takes.
pub const KEY: &str = "sk-dummy-key-for-tests";

/// Runs on a thread of its own until it is dropped.
pub struct Model {
    url: String,
    stage: Arc<Mutex<Stage>>,
    _stop: oneshot::Sender<()>,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub path: String,
    pub headers: HeaderMap,
    /// The body as it came.
    pub text: String,
    pub body: Value,
    /// Why the real API would have refused it.
    pub refused: Option<String>,
}

#[derive(Default)]
struct Stage {
    /// Each with the text that a conversation must hold for it to apply.
    scripts: Vec<(String, Vec<Answer>)>,
    next_faults: VecDeque<Option<Fault>>,
    lasting_fault: Option<Fault>,
    requests: Vec<Request>,
}

impl Model {
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").expect("a port is free");
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let stage = Arc::default();
        let router = axum::Router::new().fallback(axum::routing::post(serve)).layer(DefaultBodyLimit::disable());
        let router = router.with_state(Arc::clone(&stage));
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).into_future());
                stopped.await.ok();
            });
        });
        Self { url, stage, _stop: stop }
    }

    pub fn playing(answers: impl IntoIterator<Item = Answer>) -> Self {
        let model = Self::start();
        model.play_for("", answers);
        model
    }

    /// The script for conversations whose case holds `text`, such as a class's name. The newest that fits is played,
    /// and its last answer is repeated.
    pub fn play_for(&self, text: &str, answers: impl IntoIterator<Item = Answer>) {
        self.stage().scripts.push((text.to_owned(), answers.into_iter().collect()));
    }

    /// Each spoils one of the next requests. The script does not move meanwhile.
    pub fn fail_next(&self, faults: impl IntoIterator<Item = Fault>) {
        self.stage().next_faults.extend(faults.into_iter().map(Some));
    }

    /// Lets some requests through, then spoils one.
    pub fn fail_after(&self, good_requests: usize, fault: Fault) {
        self.stage().next_faults.extend(std::iter::repeat_n(None, good_requests).chain([Some(fault)]));
    }

    pub fn fail_always(&self, fault: Fault) {
        self.stage().lasting_fault = Some(fault);
    }

    pub fn recover(&self) {
        let mut stage = self.stage();
        stage.lasting_fault = None;
        stage.next_faults.clear();
    }

    /// The `url` setting for either API and for Claude Code.
    pub fn url(&self) -> String {
        self.url.clone()
    }

    pub fn requests(&self) -> Vec<Request> {
        self.stage().requests.clone()
    }

    /// Empty unless a request was one that the real API would refuse.
    pub fn refusals(&self) -> Vec<String> {
        self.stage().requests.iter().filter_map(|request| request.refused.clone()).collect()
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap()
    }
}

/// The pinned Claude Code. Its npm package keeps the program in a second package for each platform.
pub fn claude() -> PathBuf {
    let system = if cfg!(target_os = "macos") { "darwin" } else { "linux" };
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let library = if cfg!(target_env = "musl") { "-musl" } else { "" };
    let program =
        repository().join(format!("node_modules/@anthropic-ai/claude-code-{system}-{processor}{library}/claude"));
    assert!(program.is_file(), "This test needs the npm package of Claude Code. Run tests/setup to install it.");
    program
}

async fn serve(State(stage): State<Arc<Mutex<Stage>>>, uri: Uri, headers: HeaderMap, bytes: Bytes) -> Response {
    let text = String::from_utf8_lossy(&bytes).into_owned();
    let body = serde_json::from_str(&text).unwrap_or_default();
    let request = Request { path: uri.path().into(), headers, text, body, refused: None };
    let response = stage.lock().unwrap().respond(request);
    match response {
        Some(response) => response,
        None => std::future::pending().await,
    }
}

impl Stage {
    /// `None` is silence.
    fn respond(&mut self, mut request: Request) -> Option<Response> {
        let dialect = if request.path.ends_with("/chat/completions") { Dialect::Chat } else { Dialect::Messages };
        let checked = refusals::check(dialect, &request);
        let response = match checked.and_then(|()| script::next(&self.scripts, &request.body).map_err(|why| (400, why)))
        {
            Err((status, why)) => {
                request.refused = Some(why.clone());
                Some(wire::error(status, &why, &[]))
            }
            Ok(turn) => match self.next_faults.pop_front().flatten().or(self.lasting_fault) {
                Some(fault) => fault.respond(dialect, &request, turn, self.requests.len()),
                None => Some(wire::answer(dialect, &request, &turn, self.requests.len())),
            },
        };
        self.requests.push(request);
        response
    }
}
