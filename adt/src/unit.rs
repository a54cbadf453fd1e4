//! ABAP Unit runs.
//!
//! An alert can hang on the run, a program, a test class or a method. A test that dumps usually takes its class down
//! with it, and that class then lists no methods at all.

use std::sync::Arc;

use abap::Object;
use roxmltree::Node;
use serde::{Deserialize, Serialize};
use tracing::Instrument;

use crate::uri::{Link, ROOT, object_path};
use crate::wire::{Jar, Renewal, Request, Wire};
use crate::xml::{self, CORE_NAMESPACE, Element};
use crate::{Client, Error, Position};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestRun {
    /// Those of the run and of its programs, such as a syntax error.
    pub alerts: Vec<Alert>,
    pub classes: Vec<TestClass>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestClass {
    pub name: String,
    pub alerts: Vec<Alert>,
    pub methods: Vec<TestMethod>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestMethod {
    pub name: String,
    pub alerts: Vec<Alert>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alert {
    /// Such as `failedAssertion`, `exception`, `runtimeAbortion`, `abortion` (skipped) or `warning`.
    pub kind: String,
    /// `fatal`, `critical` or `tolerable`.
    pub severity: String,
    pub title: String,
    /// Nested details follow their parent. `Expected [..] Actual [..]` is one, though SAP parts it for long texts.
    pub details: Vec<String>,
    /// Innermost first.
    pub stack: Vec<StackEntry>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StackEntry {
    pub position: Option<Position>,
    /// The include as a dump names it, such as `ZCL_A====…CM001`.
    pub include_name: Option<String>,
    /// Counts inside that include, as in a dump.
    pub include_line: Option<u32>,
    pub procedure: Option<String>,
}

impl Client {
    /// Runs the object's harmless tests of short and medium duration against its active code.
    pub async fn run_tests(&self, object: &Object) -> Result<TestRun, Error> {
        let runner = self.open_runner().await;
        let run = runner.run_tests(object).await;
        // The run's outcome is what the caller must know. A session that stays behind idles out.
        self.wire.log_off(runner.jar.take_cookies()).await.ok();
        run
    }

    /// Logs on for a test run ahead of time. If that fails, the run tries again and reports the error.
    pub async fn open_runner(&self) -> Runner {
        let jar = Jar::stateless();
        if !self.wire.is_read_only {
            self.wire.open(&jar).await.ok();
        }
        Runner { wire: self.wire.clone(), jar }
    }
}

/// A SAP session for one test run. Dropping it logs off in the background.
pub struct Runner {
    wire: Arc<Wire>,
    jar: Jar,
}

impl Drop for Runner {
    fn drop(&mut self) {
        let (wire, cookies) = (self.wire.clone(), self.jar.take_cookies());
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move { wire.log_off(cookies).await }.in_current_span());
        }
    }
}

impl Runner {
    /// See [`Client::run_tests`].
    pub async fn run_tests(&self, object: &Object) -> Result<TestRun, Error> {
        let request = Request::post(format!("{ROOT}/abapunit/testruns")).body("application/*", configuration(object));
        let body = self.wire.send(&self.jar, &request.slow(), Renewal::Allowed).await?;
        let document = xml::parse(&body, &["runResult"])?;
        let root = document.root_element();
        Ok(TestRun {
            alerts: [root].into_iter().chain(root.each("program")).flat_map(alerts_of).collect(),
            classes: root.all("testClass").map(TestClass::parse).collect(),
        })
    }
}

impl TestRun {
    /// Whether at least one test ran and no level has an alert. A run of nothing is not a pass.
    pub fn passed(&self) -> bool {
        let methods = || self.classes.iter().flat_map(|class| &class.methods);
        self.alerts.is_empty()
            && self.classes.iter().all(|class| class.alerts.is_empty())
            && methods().all(|method| method.alerts.is_empty())
            && methods().next().is_some()
    }
}

impl TestClass {
    fn parse(class: Node) -> Self {
        let method = |method: Node| TestMethod { name: method.attr_or_empty("name"), alerts: alerts_of(method) };
        Self {
            name: class.attr_or_empty("name"),
            alerts: alerts_of(class),
            methods: class.list("testMethods", "testMethod").map(method).collect(),
        }
    }
}

impl Alert {
    /// Whether the title or a detail holds this runtime error or exception class as a whole word. Releases differ in
    /// which of the two they name, and where.
    pub fn names(&self, error_or_exception: &str) -> bool {
        let is_separator = |c: char| !(c.is_alphanumeric() || c == '_' || c == '/');
        let mut words = [&self.title].into_iter().chain(&self.details).flat_map(|text| text.split(is_separator));
        !error_or_exception.is_empty() && words.any(|word| word.eq_ignore_ascii_case(error_or_exception))
    }

    fn parse(alert: Node) -> Self {
        let mut details =
            Vec::from_iter(alert.all("detail").filter_map(|detail| detail.attr("text")).map(str::to_owned));
        details.dedup_by(|actual, expected| {
            let is_pair = expected.starts_with("Expected [") && actual.starts_with("Actual [");
            if is_pair {
                *expected = format!("{expected} {actual}");
            }
            is_pair
        });
        Self {
            kind: alert.attr_or_empty("kind"),
            severity: alert.attr_or_empty("severity"),
            title: alert.child_text("title").unwrap_or_default().to_owned(),
            details,
            stack: alert.list("stack", "stackEntry").map(StackEntry::parse).collect(),
        }
    }
}

impl StackEntry {
    /// The description reads `Include: <NAME> Line: <15> (PROCEDURE)`, or `NAME:15` for a syntax error.
    fn parse(entry: Node) -> Self {
        let description = entry.attr("description").unwrap_or_default();
        let (include, line) = match description.split(['<', '>']).collect::<Vec<_>>()[..] {
            [_, include, _, line, _] => Some((include, line)),
            _ => description.split_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()),
        }
        .unzip();
        let procedure = description.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        Self {
            position: entry.attr("uri").and_then(Link::parse).and_then(Link::position),
            include_name: include.map(str::to_owned),
            include_line: line.and_then(|line| line.trim().parse().ok()),
            procedure: procedure.map(|(_, name)| name.to_owned()),
        }
    }
}

fn alerts_of(level: Node) -> Vec<Alert> {
    level.list("alerts", "alert").map(Alert::parse).collect()
}

fn configuration(object: &Object) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<aunit:runConfiguration xmlns:aunit="http://www.sap.com/adt/aunit">
  <external><coverage active="false"/></external>
  <options>
    <uriType value="semantic"/>
    <testDeterminationStrategy sameProgram="true" assignedTests="false"/>
    <testRiskLevels harmless="true" dangerous="false" critical="false"/>
    <testDurations short="true" medium="true" long="false"/>
    <withNavigationUri enabled="true"/>
  </options>
  <adtcore:objectSets {CORE_NAMESPACE}>
    <objectSet kind="inclusive">
      <adtcore:objectReferences><adtcore:objectReference adtcore:uri="{}"/></adtcore:objectReferences>
    </objectSet>
  </adtcore:objectSets>
</aunit:runConfiguration>"#,
        object_path(object)
    )
}
