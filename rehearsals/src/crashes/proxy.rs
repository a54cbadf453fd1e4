//! The one server that a rehearsed watcher talks to. It passes requests on to the lab, stands in for ntfy and for a
//! model, and deals the faults that are tied to a request.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use abap::{Object, ObjectKind};
use anyhow::Result;
use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::{Notify, RwLock};
use tokio::time::Instant;

use super::fault::{Blow, ColleaguesEdit, Disturbance, When};
use super::record::{Happening, Party, Sent};
use super::route::TEST_CLASS;
use crate::rig::{Call, Colleague, Relay};

pub struct Proxy {
    pub url: String,
    pub shared: Arc<ProxyState>,
    _relay: Relay,
}

/// Whom the proxy passes requests to, and what it knows.
pub struct Behind {
    pub lab_url: String,
    pub colleague: Colleague,
    pub targets: Vec<Object>,
    pub model_answer: Value,
}

pub struct ProxyState {
    /// Rung when a kill is due or the leg is over.
    pub bell: Notify,
    pub http: reqwest::Client,
    behind: Behind,
    scene: Mutex<Scene>,
    /// Each request that is under way holds this for reading. So whoever writes has the lab alone.
    traffic: RwLock<()>,
}

/// Where a run stands.
#[derive(Default)]
pub struct Scene {
    /// The first is the next to strike.
    pub faults: VecDeque<Disturbance>,
    pub events: Vec<Happening>,
    pub kill_due: Option<(Instant, Disturbance)>,
    /// A push that is no repeat was taken and answered.
    pub is_pushed: bool,
    /// The texts of the pushes that ended a leg.
    pub known_pushes: HashSet<String>,
    /// What went wrong in the proxy itself.
    pub trouble: Option<anyhow::Error>,
    requests: usize,
    /// The process is as good as dead, and its further requests go nowhere.
    is_cut_off: bool,
}

impl Proxy {
    pub async fn start(behind: Behind) -> Result<Self> {
        let http = reqwest::Client::builder()
            .no_proxy()
            .tls_built_in_root_certs(false)
            .redirect(reqwest::redirect::Policy::none())
            .build()?;
        let shared = Arc::new(ProxyState {
            bell: Notify::new(),
            http,
            behind,
            scene: Mutex::default(),
            traffic: RwLock::default(),
        });
        let taker = shared.clone();
        let relay = Relay::start(&shared.behind.lab_url, move |call| taker.clone().take(call)).await?;
        Ok(Self { url: relay.url.clone(), shared, _relay: relay })
    }
}

impl ProxyState {
    pub fn scene(&self) -> MutexGuard<'_, Scene> {
        self.scene.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for the requests that are under way.
    pub async fn drain(&self) {
        drop(self.traffic.write().await);
    }

    /// `None` leaves the request unanswered.
    async fn take(self: Arc<Self>, call: Call) -> Option<Response> {
        let fault = self.scene().count_request()?;
        let blow = if let Some(Disturbance::AtRequest(_, blow)) = fault { Some(blow) } else { None };
        match fault.zip(blow) {
            Some((fault, Blow::KillLater(delay))) => self.order_kill(Instant::now() + delay, fault),
            Some((fault, _)) if !fault.kills() => self.scene().events.push(Happening::Struck(fault)),
            _ => {}
        }
        if let Some(Blow::Colleague(edit)) = blow {
            let _alone = self.traffic.write().await;
            match self.edit_as_colleague(edit).await {
                Ok(()) => {}
                Err(error) if matches!(error.downcast_ref(), Some(adt::Error::Locked { .. })) => {
                    self.scene().events.push(Happening::LockedOut);
                }
                Err(error) => self.scene().trouble = Some(error),
            }
        }

        let (Some(Blow::Kill(when) | Blow::Error(when, _) | Blow::Hang(when)), Some(fault)) = (blow, fault) else {
            return Some(self.pass_on(call, true).await);
        };
        if when == When::After {
            self.pass_on(call, false).await;
        }
        if fault.kills() {
            self.order_kill(Instant::now(), fault);
        }
        let Some(Blow::Error(_, status)) = blow else { return None };
        Some(StatusCode::from_u16(status).ok()?.into_response())
    }

    fn order_kill(&self, at: Instant, fault: Disturbance) {
        self.scene().kill_due = Some((at, fault));
        self.bell.notify_one();
    }

    async fn edit_as_colleague(&self, ColleaguesEdit { target, include, activates }: ColleaguesEdit) -> Result<()> {
        let (colleague, target) = (&self.behind.colleague, &self.behind.targets[target]);
        let mark = if target.kind == ObjectKind::CdsView { "//" } else { "*" };
        let add_comment = |old: &str| format!("{old}\n{mark} {}", ColleaguesEdit::WORDS);
        match activates {
            true => colleague.edit(target, include, add_comment).await,
            false => colleague.draft(target, include, add_comment).await,
        }
    }

    async fn pass_on(&self, call: Call, is_answered: bool) -> Response {
        let _under_way = self.traffic.read().await;
        let (path, body) = (call.path().to_owned(), &call.body);
        let to = match path.split('/').nth(1) {
            Some("sap") => Party::Sap,
            Some("v1") => Party::Model,
            _ => Party::Ntfy,
        };
        let sent = Sent { to, method: call.head.method.to_string(), path, body: body.clone() };
        self.scene().events.push(Happening::Sent(sent));
        match to {
            Party::Sap => call.pass_on().await.unwrap_or_else(|error| {
                self.scene().trouble = Some(error.context("the lab does not answer"));
                StatusCode::BAD_GATEWAY.into_response()
            }),
            Party::Model => Json(self.chat_completion(body)).into_response(),
            Party::Ntfy => {
                let mut scene = self.scene();
                if is_answered && scene.known_pushes.insert(text_of_push(body)) {
                    scene.is_pushed = true;
                    self.bell.notify_one();
                }
                Json(json!({ "event": "message" })).into_response()
            }
        }
    }

    fn chat_completion(&self, prompt: &str) -> Value {
        let prompt = prompt.to_lowercase();
        let from_name = &prompt[prompt.find("ltc_dump_").unwrap_or_default()..];
        let name = from_name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
        let arguments = self.behind.model_answer.to_string().replace(TEST_CLASS, name);
        let call = json!({ "id": "1", "type": "function", "function": { "name": "conclude", "arguments": arguments } });
        json!({
            "choices": [{ "finish_reason": "tool_calls", "message": { "role": "assistant", "tool_calls": [call] } }],
            "usage": { "prompt_tokens": 1, "completion_tokens": 1 },
        })
    }
}

impl Scene {
    pub fn begin_leg(&mut self, faults: &[Disturbance]) {
        (self.faults, self.requests, self.is_pushed) = (faults.iter().copied().collect(), 0, false);
        self.events.push(Happening::Moved);
    }

    pub fn begin_process(&mut self) {
        (self.requests, self.is_cut_off, self.kill_due) = (0, false, None);
        if let Some(&fault @ Disturbance::AfterStart(delay)) = self.faults.front() {
            self.faults.pop_front();
            self.kill_due = Some((Instant::now() + delay, fault));
        }
    }

    /// The fault that this request meets, if any. The outer `None` is for a request that goes nowhere.
    fn count_request(&mut self) -> Option<Option<Disturbance>> {
        if self.is_cut_off {
            return None;
        }
        self.requests += 1;
        match self.faults.front() {
            Some(&Disturbance::AtRequest(number, blow)) if number == self.requests && self.kill_due.is_none() => {
                self.is_cut_off = matches!(blow, Blow::Kill(_));
                Some(self.faults.pop_front())
            }
            _ => Some(None),
        }
    }
}

/// A repeated push has the same text, though its links may name another port.
pub fn text_of_push(body: &str) -> String {
    let push: Value = serde_json::from_str(body).unwrap_or_default();
    format!("{} {}", push["title"], push["message"])
}
