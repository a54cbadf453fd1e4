//! A push as a channel gets it: with its link, with no secret, and with no text that a client would act on.

use abap::values::Privacy;
use anyhow::Result;
use cases::text::{plain, shorten};
use cases::{Case, Push, Question};
use jiff::Timestamp;

use super::defuse::defuse;
use crate::config::NewsKind;
use crate::store::{Outgoing, Store};

// A text and a cause of these sizes fit into the 28 kB of a Teams message, and into Slack's 50 blocks.
const LONGEST_TITLE: usize = 300;
const LONGEST_TEXT: usize = 2900;
const MOST_LINES: usize = 22;

pub const LINK_LABEL: &str = "Open the case";

pub struct Message {
    /// It stays the same when the message is repeated.
    pub id: String,
    pub at: Timestamp,
    pub kind: NewsKind,
    /// One line.
    pub title: String,
    pub text: String,
    pub is_urgent: bool,
    /// As it is now. Its texts are not made safe to show.
    pub case: Option<Case>,
    pub package: Option<String>,
    pub cause: Option<String>,
    /// To the case's page. Opening it decides nothing.
    pub link: Option<String>,
    /// Its token decides, and is for ntfy's buttons alone.
    pub question: Option<Question>,
    is_cause_told: bool,
}

impl Message {
    /// `None` for a question that has closed meanwhile. Newer news follows it.
    pub fn of(Outgoing { id, at, kind, push }: Outgoing, store: &Store, privacy: &Privacy) -> Result<Option<Self>> {
        let Push { title, text, case_id, token, is_urgent } = push;
        let case = case_id.map(|id| store.case(&id)).transpose()?.flatten();
        let open = case.as_ref().and_then(|case| case.open_question(Timestamp::now()));
        let question = open.filter(|open| token.as_ref().is_some_and(|token| open.token.matches(token.reveal())));
        if token.is_some() && question.is_none() {
            return Ok(None);
        }
        let own_links = case.as_ref().map(own_links).unwrap_or_default();
        let safe = |text: &str| defuse(&plain(&privacy.scrub(&text.replace("\r\n", "\n"))), &own_links);
        let cause = case.as_ref().and_then(|case| Some(&case.diagnosis.as_ref()?.cause));
        Ok(Some(Self {
            id,
            at,
            kind,
            title: shorten(&safe(&title).replace(['\n', '\t'], " "), LONGEST_TITLE).into(),
            text: cut(&safe(&text)),
            is_urgent,
            package: case.as_ref().map(|case| store.package_of(&case.id)).transpose()?.flatten(),
            cause: cause.map(|cause| cut(&safe(cause))),
            link: case.as_ref().map(|case| store.link(case)).transpose()?.flatten(),
            question: question.cloned(),
            is_cause_told: cause.is_some_and(|cause| text.contains(cause)),
            case,
        }))
    }

    /// For a reader who may not have heard of the case before.
    pub fn text_with_cause(&self) -> String {
        match self.cause.as_ref().filter(|_| !self.is_cause_told) {
            Some(cause) => format!("{}\n\nThe cause: {cause}", self.text),
            None => self.text.clone(),
        }
    }
}

/// The addresses that the watcher itself names in a case's news.
fn own_links(case: &Case) -> Vec<&str> {
    let repository = case.proposal.as_ref().and_then(|proposal| proposal.repository.as_deref());
    case.pull_request.iter().map(|pull| pull.url.as_str()).chain(repository).collect()
}

fn cut(text: &str) -> String {
    let text = shorten(text, LONGEST_TEXT);
    text.match_indices('\n').nth(MOST_LINES - 1).map_or(text.to_string(), |(end, _)| format!("{}…", &text[..end]))
}
