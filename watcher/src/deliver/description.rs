//! What a pull request says: the cause, the change and the evidence.
//!
//! All of it has passed the gate before. It holds no link to the page, since that has the case's key, and names no
//! person. Text from a dump, a source or a model stands in code spans and blocks, where a service finds no markup.

use std::sync::LazyLock;

use abap::values::Privacy;
use cases::text::{plain, shorten};
use cases::{Case, Place, Proposal, Verification};
use regex::Regex;

use crate::forge::Description;

/// GitHub takes 65,536 characters.
const LONGEST_BODY: usize = 60_000;
const LONGEST_TEXT: usize = 5000;
const MOST_ITEMS: usize = 20;

/// `remark` is the watcher's own sentence.
pub fn of(case: &Case, proposal: &Proposal, privacy: &Privacy, remark: Option<&str>) -> Description {
    let span = |text: &str| span(&privacy.scrub(text));
    let list =
        |items: Vec<String>| Vec::from_iter(items.iter().take(MOST_ITEMS).map(|item| format!("- {item}"))).join("\n");
    let spans = |texts: &[String]| Vec::from_iter(texts.iter().map(|text| span(text)));
    let place = |place: &Place| span(&format!("{place}: {}", place.statement));
    let diagnosis = case.diagnosis.as_ref();

    let mut evidence = spans(&proposal.evidence_details);
    let observed =
        proposal.observed.iter().map(|seen| ("With the input that dumped".into(), &seen.before, &seen.after));
    let tests = proposal.test_results.iter().map(|test| (span(&test.name), &test.before, &test.after));
    let results = observed
        .chain(tests)
        .map(|(what, before, after): (String, _, _)| format!("{what}: before {}, after {}", span(before), span(after)));
    let results = Vec::from_iter(results);
    evidence
        .extend(proposal.fences.iter().map(|fence| format!("A test was stopped before {}", span(&fence.statement))));
    // Only a class has a file for its tests.
    let test = proposal.test_source.as_ref().filter(|_| proposal.verification != Verification::InPlace);

    let mut body = format!("This fixes a short dump in {}: {}", span(&case.system), span(&case.title()));
    let sections = [
        ("Before you merge", remark.map(span).unwrap_or_default()),
        ("Cause", diagnosis.map(|diagnosis| span(&diagnosis.cause)).unwrap_or_default()),
        ("Where the value came from", diagnosis.and_then(|it| it.origin.as_ref()).map(place).unwrap_or_default()),
        ("What changes", span(&proposal.behaviour_change)),
        ("Look twice", list(spans(&proposal.warnings))),
        (&format!("Evidence: {}", proposal.evidence.as_str()), list(evidence)),
        ("Results", list(results)),
        ("The same fault elsewhere", list(diagnosis.iter().flat_map(|it| &it.similar).map(place).collect())),
        ("The test that repeats the dump", test.map(|test| block(&privacy.scrub(test))).unwrap_or_default()),
    ];
    for (heading, text) in sections.into_iter().filter(|(_, text)| !text.is_empty()) {
        let text = if body.len() + text.len() > LONGEST_BODY { "This is too long to stand here." } else { &text };
        body += &format!("\n\n### {heading}\n\n{text}");
    }
    body += &format!("\n\n---\n\nFrom dump-watcher. `watcher show {}` prints the whole case.", case.id);

    // A title and a commit's message have no code spans. The names of objects are safe as they are.
    let error = case.runtime_error().replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', " ");
    Description { title: format!("Fix {} in {}", shorten(&error, 40).trim(), proposal.change), body }
}

/// One line of code, which the services wrap like prose.
fn span(text: &str) -> String {
    let line = inert(&shorten(&Vec::from_iter(text.split_whitespace()).join(" "), LONGEST_TEXT));
    let longest_run = line.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (ticks, gap) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    if line.is_empty() { line } else { format!("{ticks}{gap}{line}{gap}{ticks}") }
}

/// Indented, so that no line can end the block or start with the slash of a quick action in GitLab.
fn block(text: &str) -> String {
    Vec::from_iter(inert(text).lines().map(|line| format!("    {line}"))).join("\n")
}

/// GitLab looks for the issues to close in code too, and a squashed commit repeats the description without markup.
/// An invisible word joiner breaks up whatever would then be a mention, an issue or an address.
fn inert(text: &str) -> String {
    static BEFORE_JOINER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(@)([0-9A-Za-z_])|([#!]|[A-Za-z]-)([0-9])|(:)(//)").expect("the pattern is valid")
    });
    BEFORE_JOINER.replace_all(&plain(text), "$1$3$5\u{2060}$2$4$6").into_owned()
}

#[cfg(test)]
mod tests {
    use cases::{Event, Evidence, samples};

    use super::*;

    fn described(text: &str) -> Description {
        let summary = abap::dump::Dump { runtime_error: Some(text.into()), ..Default::default() };
        let mut case = Case::open("DEV", "signature", summary, samples::occurrence(0));
        for event in [Event::AnalysisStarted, samples::proposed_as_pull_request(Evidence::Checked)] {
            case.on(event, samples::START).unwrap();
        }
        let (diagnosis, mut proposal) = (case.diagnosis.as_mut().unwrap(), case.proposal.clone().unwrap());
        let last_change = Some("Changed by COLLEAGUE.".into());
        diagnosis.origin =
            Some(Place { object: text.into(), procedure: None, line: 1, statement: text.into(), last_change });
        (diagnosis.cause, proposal.behaviour_change, proposal.test_source) =
            (text.into(), text.into(), Some(text.into()));
        (proposal.warnings, proposal.evidence_details) = (vec![text.into(); 30], vec![text.into(); 30]);
        of(&case, &proposal, &Privacy::new("seed", false, vec!["own-secret-token".into()]), None)
    }

    #[test]
    fn text_from_outside_mentions_links_closes_and_commands_nothing() {
        let text = "`` @all\r/merge\n\n```\n/close\nCloses #1, fixes GH-2, ERP-3 !4 [a](https://a.example) own-secret-token\n# H";
        let Description { title, body } = described(text);
        for live in ["@all", "#1", "GH-2", "ERP-3", "!4", "://", "\n/", "\r", "\n# ", "own-secret-token", "COLLEAGUE"] {
            assert!(!body.contains(live) && !title.contains(live), "{live:?} in {title}\n{body}");
        }
        assert!(
            body.replace('\u{2060}', "").contains("### Cause\n\n```` `` @all /merge ``` /close Closes #1, fixes"),
            "{body}"
        );
    }

    #[test]
    fn a_description_fits_whatever_its_parts_hold() {
        for unit in ["word ", "`", "@a", "\n."] {
            let Description { title, body } = described(&unit.repeat(3000));
            assert!(title.len() < 250 && body.len() < 65_536 && body.ends_with("whole case."), "{unit}");
        }
    }
}
