//! Cases for a person at a terminal.

use cases::{Observed, Place, State};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{CaseReport, Fix, Suggested};

impl CaseReport {
    /// What it takes to decide: the cause, the change and its evidence.
    pub fn in_brief(&self) -> String {
        let times = if self.count == 1 { "once".into() } else { format!("{} times", self.count) };
        let mut parts = vec![format!("Case {}: {}\n{}, {times}", self.id, self.state, self.title())];
        let by = self
            .verdict
            .zip(self.drafted_by.as_ref())
            .map(|(verdict, by)| format!("Cause ({}, by {by})", verdict.as_str()));
        parts.extend(by.zip(self.cause.as_ref()).map(|(heading, cause)| section(&heading, cause)));
        parts.extend(self.data_action.as_ref().map(|action| section("What to do", action)));
        let place = |place: &Place| {
            let change = place.last_change.as_ref().map(|change| format!("\n{change}")).unwrap_or_default();
            format!("{place}: {}{change}", place.statement)
        };
        parts.extend(self.origin.as_ref().map(|origin| section("Where the value came from", &place(origin))));
        let similar = Vec::from_iter(self.similar.iter().map(place)).join("\n");
        parts.extend((!similar.is_empty()).then(|| section("The same fault elsewhere", &similar)));
        if let Some(Suggested { question, behaviour_change, diff, .. }) = &self.suggestion {
            parts.push(section("An open question", question));
            let (heading, diff) = match &self.patch {
                Some(patch) => ("A patch, which has not run", patch),
                None => ("A suggestion, which cannot be approved", diff),
            };
            parts.push(section(heading, &format!("{behaviour_change}\n\n{diff}")));
        }
        if let Some(Fix {
            objects,
            fences,
            target_system,
            transport,
            evidence,
            evidence_details,
            behaviour_change,
            observed,
            test_results,
            warnings,
            diff,
            ..
        }) = &self.fix
        {
            let request = transport.as_ref().map(|number| format!(", request {number}")).unwrap_or_default();
            parts.push(section(
                &format!("What changes in {objects} ({target_system}{request})"),
                &format!("{behaviour_change}\n\n{diff}"),
            ));
            parts.extend(observed.as_ref().map(|Observed { input, before, after }| {
                section("Observed", &format!("Input:  {input}\nBefore: {before}\nAfter:  {after}"))
            }));
            let results = test_results.iter().map(|test| format!("{}: {} -> {}", test.name, test.before, test.after));
            let fences = fences
                .iter()
                .map(|fence| format!("Stopped before {} in {}: {}", fence.effect, fence.object, fence.statement));
            let evidence_lines: Vec<String> = evidence_details.iter().cloned().chain(results).chain(fences).collect();
            parts.push(section(&format!("Evidence: {evidence}"), &evidence_lines.join("\n")));
            parts.extend((!warnings.is_empty()).then(|| section("Look twice", &warnings.join("\n"))));
        }
        parts.extend(self.pull_request.as_ref().map(|url| format!("Pull request: {url}")));
        parts.extend(self.url.as_ref().map(|url| format!("Page: {url}")));
        parts.join("\n\n")
    }

    pub fn in_full(&self) -> String {
        let mut parts = vec![self.in_brief()];
        parts.extend(self.test_source.as_ref().map(|test| section("The test that repeats the dump", test)));
        if let Some(recovery) = &self.recovery {
            parts.push(section("What SAP held, against the original", &recovery.against_original));
            parts.push(section("What SAP held, against the fix", &recovery.against_fix));
        }
        if let Some(history) = &self.history {
            for (number, exchange) in (1..).zip(&history.transcript) {
                parts.extend((!exchange.sent.is_empty()).then(|| section(&format!("Sent ({number})"), &exchange.sent)));
                parts.extend(
                    (!exchange.received.is_empty())
                        .then(|| section(&format!("Received ({number})"), &exchange.received)),
                );
            }
            let moments: Vec<String> =
                history.timeline.iter().map(|moment| format!("{}  {}", local(moment.at), moment.text)).collect();
            parts.extend((!moments.is_empty()).then(|| section("Timeline", &moments.join("\n"))));
        }
        let engines::Usage { calls, input_tokens, output_tokens, dollars } = self.usage;
        if calls > 0 {
            parts.push(format!(
                "Model calls: {calls}. Tokens: {input_tokens} in, {output_tokens} out. Cost: ${dollars:.2}."
            ));
        }
        parts.push(self.outcome());
        parts.join("\n\n")
    }

    /// Where the case stands, and the commands that answer its question.
    pub fn outcome(&self) -> String {
        let (id, message) = (&self.id, &self.message);
        let until = self.expires.map(local).unwrap_or_default();
        match (self.state, &self.fix) {
            (State::AwaitingApproval, Some(fix)) => format!(
                "{message}\nUntil {until}: `watcher approve {id} --binding {}` or `watcher reject {id}`",
                &fix.binding[..8]
            ),
            (State::AwaitingReclick, _) => {
                format!("{message}\nUntil {until}: `watcher works {id}` or `watcher broken {id}`")
            }
            (State::Expired, Some(_)) => format!("{message}\n`watcher offer {id}` or `watcher retry {id}`"),
            (State::RecoveryRequired, Some(_)) => format!("{message}\n`watcher undo {id}` or `watcher keep {id}`"),
            (State::Failed, _) => format!("{message}\n`watcher retry {id}` starts one now"),
            _ => message.clone(),
        }
    }

    fn title(&self) -> String {
        format!("{} in {}", self.runtime_error.as_deref().unwrap_or("An unnamed runtime error"), self.place)
    }
}

pub fn table(cases: &[CaseReport]) -> String {
    if cases.is_empty() {
        return "No cases yet.".into();
    }
    let width = cases.iter().map(|case| case.state.as_str().len()).fold(17, usize::max);
    let row = |id: &str, state: &str, verdict: &str, count: &str, dump: &str| {
        format!("{id:8}  {state:width$}  {verdict:15}  {count:>5}  {dump}")
    };
    let rows = cases.iter().map(|case| {
        let verdict = case.verdict.map_or("", |verdict| verdict.as_str());
        let title = case.title() + if case.muted { " (muted)" } else { "" };
        row(&case.id, case.state.as_str(), verdict, &case.count.to_string(), &title)
    });
    [row("ID", "STATE", "VERDICT", "COUNT", "DUMP")].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

/// Indented, so that no text from outside can pass for a heading or a command of ours.
pub(super) fn section(heading: &str, text: &str) -> String {
    let lines = text.trim_end().lines().map(|line| format!("\n  {line}").trim_end_matches(' ').to_owned());
    heading.to_owned() + &lines.collect::<String>()
}

pub fn local(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%F %T").to_string()
}
