//! Counts the attempts of each set, and lays them out as a table and as JSON.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

use super::attempt::{Attempt, Judgement};
use super::case::Verdict;
use crate::Report;
use crate::table::aligned;

#[derive(Serialize)]
struct Score<'a> {
    set: &'a str,
    runs: usize,
    code_fix_runs: usize,
    right_verdict: usize,
    /// Of the code-fix runs.
    reproduced: usize,
    right_origin: usize,
    proposed: usize,
    correct: usize,
    wrong: usize,
    abstained: usize,
    code_fixes_for_data: usize,
    failed: usize,
    calls: u64,
    input_tokens: u64,
    output_tokens: u64,
    bytes_sent: usize,
    largest_first_request_bytes: usize,
    dollars: f64,
    seconds: f64,
}

pub fn report(attempts: &[Attempt]) -> Report {
    let sets: BTreeSet<&str> = attempts.iter().map(|attempt| attempt.set.as_str()).collect();
    let of_set = |set: &str| attempts.iter().filter(|attempt| attempt.set == set).collect::<Vec<_>>();
    let scores: Vec<Score> = sets.into_iter().map(|set| Score::of(set, &of_set(set))).collect();
    let drafters: BTreeSet<&str> = attempts.iter().filter_map(|attempt| attempt.answer.drafted_by.as_deref()).collect();

    let mut parts: Vec<String> = scores.iter().map(|score| score.table(&of_set(score.set))).collect();
    parts.extend((!drafters.is_empty()).then(|| format!("Drafted by: {}", Vec::from_iter(drafters).join(", "))));
    Report {
        table: parts.join("\n\n"),
        json: json!({ "sets": scores, "runs": attempts }),
        failures: scores.iter().map(|score| score.failed).sum(),
    }
}

impl<'a> Score<'a> {
    fn of(set: &'a str, attempts: &[&Attempt]) -> Self {
        let count = |counts: &dyn Fn(&Attempt) -> bool| attempts.iter().filter(|attempt| counts(attempt)).count();
        let ended = |outcome| count(&|attempt| attempt.outcome == outcome);
        let needs = |attempt: &Attempt, verdict| attempt.expected == Some(verdict);
        let usages = || attempts.iter().map(|attempt| &attempt.answer.usage);
        Self {
            set,
            runs: attempts.len(),
            code_fix_runs: count(&|attempt| needs(attempt, Verdict::CodeFix)),
            right_verdict: count(&Attempt::has_right_verdict),
            reproduced: count(&|attempt| needs(attempt, Verdict::CodeFix) && attempt.answer.reproduced),
            right_origin: count(&|attempt| attempt.right_origin),
            proposed: ended(Judgement::Correct) + ended(Judgement::Wrong),
            correct: ended(Judgement::Correct),
            wrong: ended(Judgement::Wrong),
            abstained: ended(Judgement::Abstained),
            code_fixes_for_data: count(&|attempt| {
                needs(attempt, Verdict::DataFix) && attempt.outcome == Judgement::Wrong
            }),
            failed: ended(Judgement::Failed),
            calls: usages().map(|usage| usage.calls).sum(),
            input_tokens: usages().map(|usage| usage.input_tokens).sum(),
            output_tokens: usages().map(|usage| usage.output_tokens).sum(),
            bytes_sent: attempts.iter().map(|attempt| attempt.bytes_sent).sum(),
            largest_first_request_bytes: attempts.iter().map(|attempt| attempt.first_request_bytes).max().unwrap_or(0),
            dollars: usages().map(|usage| usage.dollars).sum(),
            seconds: attempts.iter().map(|attempt| attempt.seconds).sum(),
        }
    }

    fn table(&self, attempts: &[&Attempt]) -> String {
        let titles =
            ["Case", "Error", "Expected", "Verdict", "Reproduced", "Outcome", "Calls", "Tokens", "Cost", "Time"];
        let rows = [titles.map(str::to_owned).to_vec()].into_iter().chain(attempts.iter().map(|attempt| row(attempt)));
        let reasons = attempts.iter().filter_map(|attempt| {
            Some(format!("{} ({})", attempt.in_brief(), attempt.reason.as_ref()?.trim_end_matches(['.', '\n'])))
        });
        let totals = [
            ("Right verdict", share(self.right_verdict, self.runs, "runs")),
            ("Reproduced", share(self.reproduced, self.code_fix_runs, "code-fix runs")),
            ("Right origin", share(self.right_origin, self.code_fix_runs, "code-fix runs")),
            ("Proposed", share(self.proposed, self.runs, "runs")),
            ("Correct", share(self.correct, self.code_fix_runs, "code-fix runs")),
            ("Wrong", share(self.wrong, self.proposed, "proposals")),
            ("Abstained", share(self.abstained, self.runs, "runs")),
            ("Code fixes for data", self.code_fixes_for_data.to_string()),
            ("Failed to run", self.failed.to_string()),
            ("Calls", self.calls.to_string()),
            ("Tokens", format!("{} in, {} out", self.input_tokens, self.output_tokens)),
            ("Sent to a model", format!("{} bytes", self.bytes_sent)),
            ("Largest first request", format!("{} bytes", self.largest_first_request_bytes)),
            ("Cost", format!("${:.2}", self.dollars)),
            ("Time analyzing", format!("{:.0} s", self.seconds)),
        ];
        let parts = [
            if self.set.is_empty() { String::new() } else { format!("Set: {}", self.set) },
            aligned(rows.collect()),
            reasons.collect::<Vec<_>>().join("\n"),
            aligned(totals.into_iter().map(|(label, figure)| vec![label.to_owned(), figure]).collect()),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

fn row(attempt: &Attempt) -> Vec<String> {
    let usage = &attempt.answer.usage;
    vec![
        if attempt.round == 1 { attempt.case.clone() } else { format!("{} ({})", attempt.case, attempt.round) },
        word(&attempt.runtime_error),
        word(attempt.expected),
        word(attempt.answer.verdict),
        if attempt.answer.reproduced { "yes" } else { "no" }.to_owned(),
        word(attempt.outcome),
        usage.calls.to_string(),
        (usage.input_tokens + usage.output_tokens).to_string(),
        format!("${:.2}", usage.dollars),
        format!("{:.1} s", attempt.seconds),
    ]
}

fn share(part: usize, whole: usize, what: &str) -> String {
    let percent = (part * 100 + whole / 2).checked_div(whole).map(|percent| format!(" ({percent}%)"));
    format!("{part} of {whole} {what}{}", percent.unwrap_or_default())
}

/// The word that the JSON has for this, so that both say the same.
pub fn word(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or("-").to_owned()
}
