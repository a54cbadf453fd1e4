//! The ABAP Test Cockpit: what the system's default check variant finds in an object's active source.

use std::time::{Duration, Instant};

use abap::{Include, Object};
use roxmltree::Node;
use serde::{Deserialize, Serialize};

use crate::error::optional;
use crate::uri::{Link, ROOT, encode, object_path};
use crate::wire::{Renewal, Request};
use crate::xml::{self, CORE_NAMESPACE, Element};
use crate::{Client, Error};

const LONGEST_RUN: Duration = Duration::from_secs(300);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AtcFinding {
    /// 1 is an error, 2 a warning, 3 a hint.
    pub priority: u8,
    /// The title of the check.
    pub check: String,
    pub text: String,
    /// With `line`, set only if the finding points into the object that was checked.
    pub include: Option<Include>,
    pub line: Option<u32>,
}

impl Client {
    /// The first hundred findings, or `None` where the system has no ATC. A run that checked nothing is
    /// [`Error::Refused`], with status 200.
    pub async fn atc(&self, object: &Object) -> Result<Option<Vec<AtcFinding>>, Error> {
        // A run without a worklist of its own finds nothing.
        let opening = Request::post(format!("{ROOT}/atc/worklists")).accept("text/plain");
        let Some(worklist) = optional(self.read(opening).await)? else { return Ok(None) };
        let worklist = worklist.trim();
        if worklist.is_empty() || !worklist.chars().all(|character| character.is_ascii_alphanumeric()) {
            return Err(Error::Unexpected("ATC gave no worklist id".to_owned()));
        }
        let run = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<atc:run xmlns:atc="http://www.sap.com/adt/atc" maximumVerdicts="100">
  <objectSets {CORE_NAMESPACE}><objectSet kind="inclusive"><adtcore:objectReferences>
    <adtcore:objectReference adtcore:uri="{}"/>
  </adtcore:objectReferences></objectSet></objectSets>
</atc:run>"#,
            object_path(object)
        );
        let request =
            Request::post(format!("{ROOT}/atc/runs")).query("worklistId", worklist).query("clientWait", false);
        let request = request.accept("application/xml").body("application/xml", run).slow();
        let started = self.wire.reply_to(&self.reads, &request, Renewal::Allowed).await?;
        match started.header("location").rsplit_once("/atc/runs/") {
            Some((_, run)) => self.await_atc_run(run).await?,
            // Older releases answer when the run is over.
            None => ensure_checked(xml::parse(&started.body, &["worklistRun"])?.root_element())?,
        }
        let request = Request::get(format!("{ROOT}/atc/worklists/{}", encode(worklist)));
        parse(&self.read(request.accept("application/atc.worklist.v1+xml")).await?, object).map(Some)
    }

    /// A worklist calls itself complete while it still grows, so only the run's own status counts.
    async fn await_atc_run(&self, run: &str) -> Result<(), Error> {
        let (started, mut pause) = (Instant::now(), Duration::from_millis(50));
        while started.elapsed() < LONGEST_RUN {
            let request = Request::get(format!("{ROOT}/atc/runs/{}", encode(run)));
            let body = self.read(request.accept("application/vnd.sap.atc.run.v1+xml")).await?;
            let status = xml::parse(&body, &["run"])?.root_element().attr_or_empty("status").to_lowercase();
            match status.as_str() {
                "completed" | "finished" => return Ok(()),
                "not yet started" | "scheduled" | "running" => tokio::time::sleep(pause).await,
                _ => return Err(not_checked(format!("its run ended as {status:?}"))),
            }
            pause = (pause * 2).min(Duration::from_secs(2));
        }
        Err(not_checked(format!("its run took more than {} minutes", LONGEST_RUN.as_secs() / 60)))
    }
}

/// Where ATC is not set up, the reply is a success with no findings. Only this note tells.
fn ensure_checked(reply: Node) -> Result<(), Error> {
    let failure = reply.all("info").find(|info| info.child_text("type") == Some("TOOL_FAILURE"));
    failure.map_or(Ok(()), |info| Err(not_checked(info.child_text("description").unwrap_or("a check failed").into())))
}

fn not_checked(message: String) -> Error {
    Error::Refused { status: 200, kind: None, message }
}

fn parse(body: &str, object: &Object) -> Result<Vec<AtcFinding>, Error> {
    let document = xml::parse(body, &["worklist"])?;
    ensure_checked(document.root_element())?;
    let findings = document.root_element().all("finding").map(|finding| {
        let link = finding.attr("location").and_then(|uri| Link::within(uri, object));
        let (include, line) = link.map_or((None, None), |link| (link.include, link.line));
        let priority = finding.attr("priority").and_then(|priority| priority.parse().ok());
        Ok(AtcFinding {
            priority: priority.ok_or_else(|| Error::Unexpected("an ATC finding has no priority".to_owned()))?,
            check: finding.attr_or_empty("checkTitle"),
            text: finding.attr_or_empty("messageTitle"),
            include,
            line,
        })
    });
    findings.collect()
}
