//! Renders the pages: works out what the templates cannot, and hands it to them.

use std::sync::LazyLock;

use handlebars::Handlebars;
use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;

use crate::{CaseView, Decision, ProposalView, Question, QuestionKind, decision_path, diff, escape, time};

pub const STYLE: &str = include_str!("../templates/style.css");

/// The page of one case, as it reads at `now`.
pub fn case(case: &CaseView, now: &ZonedDateTime) -> String {
    // Nobody can approve what the page does not show.
    let question = case.question.as_ref().filter(|open| open.kind == QuestionKind::Reclick || case.proposal.is_some());
    let timeline = case.timeline.iter();
    let page = CasePage {
        title: format!("{}: {} in {}", case.status, case.runtime_error, case.system),
        reload: case.busy,
        case,
        last_seen: time::ago(case.last_seen, now),
        proposal: case.proposal.as_ref().map(Proposal::new),
        buttons: question.map(|question| Buttons::new(&case.id, question, now)),
        timeline: timeline
            .map(|step| Step { at: step.at, clock: time::clock(step.at, now), text: &step.text })
            .collect(),
    };
    render("case", &page)
}

/// A page that only says one thing.
pub fn notice(notice: Notice) -> String {
    render("notice", &notice)
}

#[derive(Clone, Copy, Serialize)]
pub struct Notice {
    pub title: &'static str,
    pub text: &'static str,
}

impl Notice {
    pub const HOME: Self = Self { title: "The watcher is running", text: "Each case has a private page of its own." };
    pub const UNKNOWN_LINK: Self =
        Self { title: "This link opens no case", text: "It may have been cut off when it was copied." };
    pub const UNKNOWN_TOKEN: Self =
        Self { title: "Nothing was decided", text: "This button belongs to no question that the watcher knows." };
    pub const ONLY_BUTTONS: Self =
        Self { title: "Nothing was decided", text: "Only a button decides. Opening an address never does." };
    pub const UNAVAILABLE: Self =
        Self { title: "The watcher cannot reach its cases", text: "Nothing was decided. Try again in a moment." };
}

#[derive(Serialize)]
struct CasePage<'a> {
    title: String,
    reload: bool,
    case: &'a CaseView,
    last_seen: String,
    proposal: Option<Proposal<'a>>,
    buttons: Option<Buttons<'a>>,
    timeline: Vec<Step<'a>>,
}

#[derive(Serialize)]
struct Proposal<'a> {
    #[serde(flatten)]
    view: &'a ProposalView,
    grade: Grade<'a>,
    files: Vec<diff::File<'a>>,
    test_lines: Vec<&'a str>,
}

impl<'a> Proposal<'a> {
    fn new(view: &'a ProposalView) -> Self {
        Self {
            view,
            grade: Grade::of(&view.evidence),
            files: diff::parse(&view.diff),
            test_lines: view.test_source.iter().flat_map(|source| source.lines()).collect(),
        }
    }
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

impl<'a> Grade<'a> {
    fn of(evidence: &'a str) -> Self {
        let (name, bars, gist, meaning) = match evidence {
            "proven" => ("Proven", 3, "by a test", "A new test dumps on the old code and passes with the fix."),
            "reproduced" => (
                "Reproduced",
                2,
                "by a test",
                "A new test reproduces the dump. It can run against the fix only once that is in place.",
            ),
            "checked" => {
                ("Checked", 1, "syntax only", "No test can run here, so only a click in the app can confirm it.")
            }
            other => (other, 0, "", ""),
        };
        Self { name, bars, gist, meaning }
    }
}

#[derive(Serialize)]
struct Buttons<'a> {
    reclick: bool,
    token: &'a str,
    deadline: String,
    yes_path: String,
    no_path: String,
}

impl<'a> Buttons<'a> {
    fn new(id: &str, question: &'a Question, now: &ZonedDateTime) -> Self {
        let (yes, no) = match question.kind {
            QuestionKind::Approval => (Decision::Approve, Decision::Reject),
            QuestionKind::Reclick => (Decision::Works, Decision::Broken),
        };
        Self {
            reclick: question.kind == QuestionKind::Reclick,
            token: &question.token,
            deadline: time::deadline(question.expires, now),
            yes_path: decision_path(id, yes),
            no_path: decision_path(id, no),
        }
    }
}

#[derive(Serialize)]
struct Step<'a> {
    at: Timestamp,
    clock: String,
    text: &'a str,
}

fn render(template: &str, data: &impl Serialize) -> String {
    static TEMPLATES: LazyLock<Handlebars> = LazyLock::new(|| {
        let mut templates = Handlebars::new();
        templates.register_escape_fn(escape::escape);
        // Indenting a partial would also indent the line breaks inside its fields.
        templates.set_prevent_indent(true);
        for (name, source) in [
            ("head", include_str!("../templates/head.hbs")),
            ("case", include_str!("../templates/case.hbs")),
            ("summary", include_str!("../templates/summary.hbs")),
            ("buttons", include_str!("../templates/buttons.hbs")),
            ("proposal", include_str!("../templates/proposal.hbs")),
            ("notice", include_str!("../templates/notice.hbs")),
        ] {
            templates.register_template_string(name, source).expect("the embedded templates parse");
        }
        templates
    });
    TEMPLATES.render(template, data).expect("the embedded templates render any data")
}
