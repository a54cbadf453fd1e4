//! All that was seen of one run. The judge gets this and nothing else.

use abap::{Object, Sources};
use serde_json::Value;

use super::fault::{Blow, ColleaguesEdit, Disturbance};
use super::route::{Drafter, Route};
use crate::rig::Request;

#[derive(Debug, Clone)]
pub struct Record {
    pub route: Route,
    pub drafter: Drafter,
    pub targets: Vec<Object>,
    /// One for each target, here and in [`LabState`].
    pub original: Vec<Sources>,
    /// The route ends early where a leg does not end as usual, or a colleague got in.
    pub legs: Vec<Leg>,
    /// `watcher show --json` at the end, after each tap was sent once more.
    pub last_word: Value,
    /// The watcher's part of the lab's request log after the last leg.
    pub last_requests: Vec<Request>,
    /// What SQLite's integrity check said.
    pub integrity: String,
    /// All that the watcher printed, and the pages that it served.
    pub output: String,
    pub secrets: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Leg {
    /// The lab's own request log: the watcher's requests, and a colleague's saves.
    pub requests: Vec<Request>,
    /// What the proxy saw, which includes the bodies.
    pub events: Vec<Happening>,
    /// The HTTP status of the tap, if there was one and it was answered.
    pub tap_status: Option<u16>,
    /// `watcher cases --json` at the leg's end.
    pub cases: Vec<Value>,
    pub held: LabState,
}

/// What the lab holds.
#[derive(Debug, Clone)]
pub struct LabState {
    pub active: Vec<Sources>,
    pub saved: Vec<Sources>,
    pub trial_class: Object,
    /// Its saved text. It is empty if there is no such class.
    pub trial_text: Sources,
    pub locked: Vec<Object>,
    /// The objects of which the watcher's user has a draft.
    pub drafts: Vec<Object>,
}

#[derive(Debug, Clone)]
pub enum Happening {
    /// The person's move, from which requests are counted.
    Moved,
    /// This request was passed on.
    Sent(Sent),
    Struck(Disturbance),
    /// The colleague met the watcher's lock.
    LockedOut,
}

#[derive(Debug, Clone)]
pub struct Sent {
    pub to: Party,
    pub method: String,
    pub path: String,
    pub body: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Party {
    Sap,
    Ntfy,
    Model,
}

impl Record {
    pub fn events(&self) -> impl Iterator<Item = &Happening> {
        self.legs.iter().flat_map(|leg| &leg.events)
    }
}

impl Leg {
    pub fn case(&self) -> &Value {
        self.cases.first().unwrap_or(&Value::Null)
    }

    pub fn state(&self) -> &str {
        self.case()["state"].as_str().unwrap_or("missing")
    }

    pub fn sent(&self) -> impl Iterator<Item = &Sent> {
        self.events.iter().filter_map(Happening::sent)
    }

    pub fn struck(&self) -> impl Iterator<Item = Disturbance> {
        self.events.iter().filter_map(|event| if let Happening::Struck(fault) = event { Some(*fault) } else { None })
    }

    pub fn pushes(&self) -> impl Iterator<Item = Value> {
        self.sent().filter(|sent| sent.to == Party::Ntfy).filter_map(|sent| serde_json::from_str(&sent.body).ok())
    }

    /// What a colleague saved during this leg.
    pub fn foreign_edit(&self) -> Option<ColleaguesEdit> {
        let edit = |fault| if let Disturbance::AtRequest(_, Blow::Colleague(edit)) = fault { Some(edit) } else { None };
        self.struck().find_map(edit).filter(|_| !self.events.iter().any(|event| matches!(event, Happening::LockedOut)))
    }
}

impl Happening {
    pub fn sent(&self) -> Option<&Sent> {
        if let Self::Sent(sent) = self { Some(sent) } else { None }
    }
}

impl Sent {
    pub fn reads_include(&self) -> bool {
        let is_source = self.path.ends_with("/source/main") || self.path.contains("/includes/");
        self.method == "GET" && self.path.contains("/oo/classes/") && is_source
    }

    /// Whether it leaves SAP as it is. Fetching a token opens a session, and logging off ends one.
    pub fn is_plain_read(&self) -> bool {
        self.method == "GET" && !self.path.ends_with("/compatibility/graph") && !self.path.ends_with("/logoff")
    }
}
