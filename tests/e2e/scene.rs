//! What many tests start from.

use std::path::Path;

use abap::{Include, Object, Sources};
use anyhow::{Context, Result, ensure};
use lab::app::Scenario;
pub use rehearsals::rig::classrun;
use rehearsals::rig::{Process, Rig, class, view, wait_for};
use serde_json::Value;

use crate::support::ntfy::Ntfy;
pub use crate::support::shared::shared;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_watcher");
pub const TRIAL_CLASS: &str = "ZCL_DUMP_WATCHER_TRIAL";
const QUICK_RETRY: &str = "[timing]\nretry = \"50ms\"";
const TOPIC: &str = "tests";

pub fn pricing() -> Object {
    class("ZCL_DL_PRICING").unwrap()
}

pub fn value_help() -> Object {
    view("ZDL_CUSTOMER_VH").unwrap()
}

pub fn text<'a>(case: &'a Value, field: &str) -> &'a str {
    case[field].as_str().unwrap_or_else(|| panic!("there is no {field} in {case}"))
}

pub fn main_of(sources: &Sources) -> &str {
    sources.get(Include::Main).as_str()
}

/// The Orders app. What fails is tried again at once.
pub async fn orders_lab() -> Result<Rig> {
    lab_with(&[]).await
}

pub async fn lab_with(arguments: &[&str]) -> Result<Rig> {
    let rig = Rig::start(Path::new(PROGRAM), arguments).await?;
    rig.configure(QUICK_RETRY)?;
    Ok(rig)
}

/// A lab that holds these abapGit-named files.
pub async fn lab_of(files: &[(&str, &str)]) -> Result<Rig> {
    let rig = Rig::with_sources(Path::new(PROGRAM), files, &[]).await?;
    rig.configure(QUICK_RETRY)?;
    Ok(rig)
}

/// Starts the service, lets the scenario dump, and waits for its case.
pub async fn case_of(rig: &Rig, scenario: Scenario) -> Result<(Process, Value)> {
    let service = rig.service(&[]).await?;
    ensure!(rig.dumps(scenario.trigger).await?, "{} did not dump", scenario.title);
    Ok((service, rig.settled(0).await?))
}

/// Gives a decision by command, and returns the case after it.
pub async fn decide(rig: &Rig, decision: &str, case: &Value) -> Result<Value> {
    rig.json(&[decision, text(case, "id")]).await
}

pub async fn in_state(rig: &Rig, state: &str) -> Result<Value> {
    rig.case_where(&format!("a case that is {state}"), |case| case["state"] == state).await
}

/// A real ntfy server, and someone who reads the topic.
pub struct Phone(pub Ntfy);

impl Phone {
    pub fn for_rig(rig: &mut Rig) -> Self {
        let ntfy = Ntfy::start();
        rig.environment.extend([("NTFY_URL".into(), ntfy.url.clone()), ("NTFY_TOPIC".into(), TOPIC.into())]);
        Self(ntfy)
    }

    pub async fn pushes(&self) -> Vec<Value> {
        self.0.messages(TOPIC).await
    }

    /// The first push whose title starts like this, once it has come.
    pub async fn push(&self, title: &str) -> Result<Value> {
        let fits = |push: &Value| text(push, "title").starts_with(title);
        wait_for(&format!("the push {title:?}"), async || Ok(self.pushes().await.into_iter().find(fits))).await
    }
}

pub fn button<'a>(push: &'a Value, label: &str) -> Result<&'a Value> {
    let mut buttons = push["actions"].as_array().into_iter().flatten();
    buttons.find(|button| button["label"] == label).with_context(|| format!("there is no {label} in {push}"))
}

/// Sends the button's own request, as the ntfy app does, and returns the status.
pub async fn tap(push: &Value, label: &str) -> Result<u16> {
    let button = button(push, label)?;
    Ok(http().post(text(button, "url")).body(text(button, "body").to_owned()).send().await?.status().as_u16())
}

pub fn http() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).build().unwrap()
}

/// The paths of the watcher's requests that could change an object or its state.
pub fn writes(rig: &Rig) -> Result<Vec<String>> {
    let is_write = |request: &rehearsals::rig::Request| {
        request.method != "GET"
            && request.method != "HEAD"
            && ["/oo/classes/", "/ddic/", "/programs/", "/functions/"].iter().any(|part| request.path.contains(part))
    };
    let own = rig.requests()?.into_iter().filter(|request| request.user.as_deref() == Some(lab::WATCHER.user));
    Ok(own.filter(is_write).map(|request| request.path.to_uppercase()).collect())
}

/// The request that creates the trial program names it only in its body.
pub fn writes_outside_trial(rig: &Rig) -> Result<Vec<String>> {
    Ok(writes(rig)?
        .into_iter()
        .filter(|path| !path.contains(TRIAL_CLASS) && !path.ends_with("/PROGRAMS/PROGRAMS"))
        .collect())
}
