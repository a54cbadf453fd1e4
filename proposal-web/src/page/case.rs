//! The page of one case.

use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;

use super::forms::{Buttons, Offer, Refused};
use crate::diff::Listing;
use crate::links::{patch_path, version_path};
use crate::number::{self, grouped};
use crate::refusals::Refusal;
use crate::{CaseView, Cost, FileDiff, Progress, ProposalView, Write, time};

/// A text beyond this many characters is folded, so that it cannot push the rest out of the first view.
const LONG_PROSE: usize = 230;

/// The page as it reads at `now`. `back` leads to the inbox.
pub fn case<'a>(case: &'a CaseView, refused: Option<&'a Refusal>, back: Option<String>, now: &ZonedDateTime) -> String {
    let headline = &case.headline;
    let (id, key) = (&headline.id, &headline.key);
    let moment = |at| Moment { at, clock: time::clock(at, now) };
    let write = |write: &'a Write| WriteRow {
        write,
        moment: moment(write.at),
        before_path: version_path(id, key, &write.before),
        after_path: version_path(id, key, &write.after),
    };
    let page = CasePage {
        title: format!("{}: {} in {}", headline.status, headline.runtime_error, headline.system),
        is_live: true,
        reload: headline.busy && refused.is_none_or(|refused| refused.code().is_none()),
        back,
        refused: refused.and_then(Refused::of),
        patch_path: patch_path(id, key),
        count: grouped(headline.count),
        case,
        suggested: case.suggestion.as_ref().map(|suggestion| listings(&suggestion.changes)).unwrap_or_default(),
        message: phrases(&case.message),
        last_seen: time::ago(headline.last_seen, now),
        cause: case.cause.as_deref().map(|cause| Prose::new("cause", cause)),
        stages: case.progress.map(stages).unwrap_or_default(),
        proposal: case.proposal.as_ref().map(Proposal::new),
        test: case.test_source.as_deref().map(|source| Listing::of_text("", source)),
        recovery: case.recovery.as_ref().map(|recovery| {
            let against = |what, changes| Comparison { what, listings: listings(changes) };
            [against("the original", &recovery.against_original), against("the fix", &recovery.against_fix)]
        }),
        extract: Listing::of_extract(&case.dump.extract),
        buttons: Buttons::of(case, refused, now),
        offers: Offer::all_of(case, refused, now),
        cost: cost(case.cost),
        writes: case.writes.iter().map(write).collect(),
        timeline: case
            .timeline
            .iter()
            .map(|entry| Entry { moment: moment(entry.at), phrases: phrases(&entry.text) })
            .collect(),
    };
    super::render("case", &page)
}

#[derive(Serialize)]
struct CasePage<'a> {
    title: String,
    is_live: bool,
    /// Whether it reloads itself where there is no JavaScript.
    reload: bool,
    back: Option<String>,
    refused: Option<Refused<'a>>,
    patch_path: String,
    count: String,
    suggested: Vec<Listing<'a>>,
    case: &'a CaseView,
    message: Vec<Phrase<'a>>,
    last_seen: String,
    cause: Option<Prose<'a>>,
    stages: Vec<Stage>,
    proposal: Option<Proposal<'a>>,
    test: Option<Listing<'a>>,
    recovery: Option<[Comparison<'a>; 2]>,
    extract: Listing<'a>,
    buttons: Option<Buttons<'a>>,
    offers: Vec<Offer<'a>>,
    cost: String,
    writes: Vec<WriteRow<'a>>,
    timeline: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Prose<'a> {
    id: &'static str,
    text: &'a str,
    long: bool,
}

#[derive(Serialize)]
struct Stage {
    name: &'static str,
    standing: &'static str,
}

#[derive(Serialize)]
struct Proposal<'a> {
    #[serde(flatten)]
    view: &'a ProposalView,
    change: Prose<'a>,
    grade: Grade<'a>,
    listings: Vec<Listing<'a>>,
}

/// The evidence at a glance.
#[derive(Serialize)]
struct Grade<'a> {
    name: &'a str,
    /// Filled bars out of three.
    bars: u8,
    gist: &'static str,
    meaning: &'static str,
}

#[derive(Serialize)]
struct Comparison<'a> {
    what: &'static str,
    listings: Vec<Listing<'a>>,
}

#[derive(Serialize)]
struct Moment {
    at: Timestamp,
    clock: String,
}

#[derive(Serialize)]
struct WriteRow<'a> {
    write: &'a Write,
    moment: Moment,
    before_path: String,
    after_path: String,
}

#[derive(Serialize)]
struct Entry<'a> {
    moment: Moment,
    phrases: Vec<Phrase<'a>>,
}

/// Words, and the command that follows them.
#[derive(Serialize)]
struct Phrase<'a> {
    words: &'a str,
    command: &'a str,
}

impl<'a> Prose<'a> {
    fn new(id: &'static str, text: &'a str) -> Self {
        Self { id, text, long: text.chars().count() > LONG_PROSE || text.lines().count() > 3 }
    }
}

impl<'a> Proposal<'a> {
    fn new(view: &'a ProposalView) -> Self {
        let (change, grade) = (Prose::new("change", &view.behaviour_change), Grade::of(&view.evidence));
        Self { view, change, grade, listings: listings(&view.changes) }
    }
}

impl<'a> Grade<'a> {
    fn of(evidence: &'a str) -> Self {
        let (name, bars, gist, meaning) = match evidence {
            "proven" => ("Proven", 3, "by a test", "A new test dumps on the old code and passes with the fix."),
            "reproduced" => (
                "Reproduced",
                2,
                "fix not yet run",
                "A new test reproduces the dump. With the fix it could not run, or not to its end.",
            ),
            "checked" => {
                ("Checked", 1, "syntax only", "No test can run here, so only a click in the app can confirm it.")
            }
            other => (other, 0, "", ""),
        };
        Self { name, bars, gist, meaning }
    }
}

/// Messages are also printed to terminals, and so put their commands in backticks.
fn phrases(mut text: &str) -> Vec<Phrase<'_>> {
    let mut phrases = Vec::new();
    while let Some(start) = text.find("`watcher ")
        && let Some((command, rest)) = text[start + 1..].split_once('`')
    {
        phrases.push(Phrase { words: &text[..start], command });
        text = rest;
    }
    phrases.push(Phrase { words: text, command: "" });
    phrases
}

fn listings(changes: &[FileDiff]) -> Vec<Listing<'_>> {
    changes.iter().map(Listing::of_change).collect()
}

fn stages(progress: Progress) -> Vec<Stage> {
    let (first, names) = match progress {
        Progress::Comparing | Progress::Writing | Progress::Verifying | Progress::Done => {
            (Progress::Comparing, ["Compare", "Write", "Verify"])
        }
        _ => (Progress::Opening, ["Open", "Merge", "Pull into SAP"]),
    };
    let stage = |(place, name): (u8, _)| {
        let standing = match place.cmp(&(progress as u8)) {
            std::cmp::Ordering::Less => "done",
            std::cmp::Ordering::Equal => "running",
            std::cmp::Ordering::Greater => "to come",
        };
        Stage { name, standing }
    };
    (first as u8..).zip(names).map(stage).collect()
}

fn cost(Cost { calls, tokens, dollars }: Cost) -> String {
    let calls = match calls {
        0 => return "None: no model was asked".into(),
        1 => "1 model call".into(),
        _ => format!("{calls} model calls"),
    };
    match dollars {
        ..=0.0 => format!("{calls} and {} tokens, at no known price", grouped(tokens)),
        _ => format!("{} for {calls} and {} tokens", number::dollars(dollars), grouped(tokens)),
    }
}
