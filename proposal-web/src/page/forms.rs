//! The forms on a case's page: the buttons that answer its question, and what else it offers.

use jiff::ZonedDateTime;
use serde::Serialize;

use crate::links::action_path;
use crate::refusals::{Reason, Refusal};
use crate::{Action, CaseView, CodeRefusal, Decision, Instruction, QuestionKind, decision_path, time};

/// What a form shows again after a refusal.
#[derive(Default, Serialize)]
struct Again<'a> {
    problem: Option<String>,
    note: Option<&'a str>,
}

/// A refusal that has no form to go back to.
#[derive(Serialize)]
pub struct Refused<'a> {
    why: &'a str,
    note: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Buttons<'a> {
    pub approval: bool,
    yes: &'static str,
    no: &'static str,
    token: &'a str,
    deadline: String,
    yes_path: String,
    no_path: String,
    /// For the two buttons, and for the form with the note.
    again: Again<'a>,
    noted: Again<'a>,
}

#[derive(Serialize)]
pub struct Offer<'a> {
    name: Instruction,
    path: String,
    title: &'static str,
    text: &'static str,
    button: &'static str,
    takes_note: bool,
    /// Whether it is the natural next move, and so is unfolded.
    open: bool,
    #[serde(flatten)]
    again: Again<'a>,
}

impl<'a> Buttons<'a> {
    pub fn of(case: &'a CaseView, refused: Option<&'a Refusal>, now: &ZonedDateTime) -> Option<Self> {
        let question = case.question.as_ref()?;
        let (yes, no) = match question.kind {
            // Nobody can approve what the page does not show.
            QuestionKind::Approval => case.proposal.as_ref().map(|_| (Decision::Approve, Decision::Reject))?,
            QuestionKind::Reclick => (Decision::Works, Decision::Broken),
        };
        let goes_to_repository = case.proposal.as_ref().is_some_and(|proposal| proposal.repository.is_some());
        let has_open_pull_request = case.pull_request.as_ref().is_some_and(|pull| pull.status == "open");
        let labels = match question.kind {
            QuestionKind::Approval if !goes_to_repository => ("Approve", "Reject"),
            QuestionKind::Approval if has_open_pull_request => ("Update pull request", "Reject"),
            QuestionKind::Approval => ("Open pull request", "Reject"),
            QuestionKind::Reclick => ("Works", "Still broken"),
        };
        let refused = refused.filter(|refused| matches!(refused.action, Some(Action::Decide(_))));
        Some(Self {
            approval: question.kind == QuestionKind::Approval,
            yes: labels.0,
            no: labels.1,
            token: &question.token,
            deadline: time::deadline(case.headline.expires?, now),
            yes_path: decision_path(&case.headline.id, yes),
            no_path: decision_path(&case.headline.id, no),
            again: Again::of(refused.filter(|refused| refused.note.is_none()), now),
            noted: Again::of(refused.filter(|refused| refused.note.is_some()), now),
        })
    }
}

impl<'a> Offer<'a> {
    pub fn all_of(case: &CaseView, refused: Option<&'a Refusal>, now: &ZonedDateTime) -> Vec<Self> {
        let offer = |&name: &Instruction| {
            let (title, text, button) = match (name, &case.suggestion) {
                (Instruction::Retry, Some(_)) => {
                    ("Answer the question", "The dump is analyzed again, with your answer.", "Send the answer")
                }
                _ => wording(name),
            };
            let refused = refused.filter(|refused| refused.action == Some(Action::Instruct(name)));
            let is_next = match name {
                Instruction::Retry => case.headline.state == "failed" || case.suggestion.is_some(),
                Instruction::Done => case.data_action.is_some(),
                name => name == Instruction::Offer,
            };
            Self {
                name,
                path: action_path(&case.headline.id, name.as_str()),
                title,
                text,
                button,
                takes_note: name == Instruction::Retry,
                open: is_next || refused.is_some(),
                again: Again::of(refused, now),
            }
        };
        case.instructions.iter().map(offer).collect()
    }
}

impl<'a> Refused<'a> {
    pub fn of(refused: &'a Refusal) -> Option<Self> {
        let why = match &refused.reason {
            Reason::OldButton => "The button was old: the case had moved on. This is where it stands now.",
            Reason::Blocked(message) => message,
            Reason::Code(_) => return None,
        };
        Some(Self { why, note: refused.note.as_deref() })
    }
}

impl<'a> Again<'a> {
    fn of(refused: Option<&'a Refusal>, now: &ZonedDateTime) -> Self {
        let again = |refused: &'a Refusal| {
            Some(Self { problem: Some(words_for(refused.code()?, now)), note: refused.note.as_deref() })
        };
        refused.and_then(again).unwrap_or_default()
    }
}

pub fn words_for(refusal: CodeRefusal, now: &ZonedDateTime) -> String {
    let reason = match refusal {
        CodeRefusal::Missing => "It takes the six digits from your authenticator app.".into(),
        CodeRefusal::Wrong => "That code is wrong or too old.".into(),
        CodeRefusal::Used => "That code was used already. Wait for the next one.".into(),
        CodeRefusal::Locked { until } => format!("Too many wrong codes. Try again at {}.", time::clock(until, now)),
    };
    format!("Your tap did not count. {reason}")
}

/// The heading, what it does, and its button.
fn wording(instruction: Instruction) -> (&'static str, &'static str, &'static str) {
    match instruction {
        Instruction::Undo => (
            "Undo the fix",
            "Writes the original back and activates it. If somebody else's edit is in the object, nothing is written.",
            "Put the original back",
        ),
        Instruction::Keep => (
            "Keep the object as it is",
            "For when you have sorted it out in your editor. Nothing is written, and the dump is analyzed afresh.",
            "Keep it",
        ),
        Instruction::Offer => (
            "Offer the fix again",
            "If the source is unchanged, you can approve this same fix once more. No model is asked.",
            "Offer again",
        ),
        Instruction::Retry => {
            ("Analyze again", "Starts a new analysis of the latest dump, on today's source.", "Start the analysis")
        }
        Instruction::Done => (
            "Mark as done",
            "For when you have dealt with it yourself. It stops waiting for you, and comes back if it dumps again.",
            "It is done",
        ),
        Instruction::Mute => (
            "Mute this dump",
            "This error at this place is still counted, but no longer analyzed or pushed. An open proposal is put aside until you unmute it.",
            "Mute",
        ),
        Instruction::Unmute => ("Unmute this dump", "Such dumps are looked at again.", "Unmute"),
    }
}
