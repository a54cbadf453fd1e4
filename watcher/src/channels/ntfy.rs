//! ntfy, whose pushes are the only messages with buttons that decide.

use anyhow::{Context, Result};
use async_trait::async_trait;
use cases::text::plain;
use cases::{Case, Decision, Push, Question, QuestionKind};
use ntfy::dispatcher::Async;
use ntfy::payload::{Action, ActionType};
use ntfy::{Auth, Dispatcher, Payload, Priority};
use proposal_web::{decision_body, decision_path, page_path};
use reqwest::Url;

use super::{Channel, Failure, Message};
use crate::config::Config;
use crate::store::Store;

/// Firebase takes 4,000 bytes for everything, links and buttons included.
const LONGEST_TEXT: usize = 1800;
const LONGEST_TITLE: usize = 200;

pub struct Ntfy<'a> {
    config: &'a Config,
    store: &'a Store,
    dispatcher: Dispatcher<Async>,
    topic: &'a str,
}

impl<'a> Ntfy<'a> {
    pub fn new(config: &'a Config, store: &'a Store) -> Result<Self> {
        let settings = &config.ntfy;
        let (url, topic) = settings.url.as_ref().zip(settings.topic.as_ref()).context("[ntfy] is not complete")?;
        let mut builder = ntfy::dispatcher::builder(url);
        if let Some(token) = &settings.token {
            builder = builder.credentials(Auth::token(token.reveal()));
        }
        let dispatcher = builder.build_async_with_client(config.http_client(url, settings.proxy.as_ref(), None)?);
        Ok(Self { config, store, dispatcher: dispatcher.context("cannot set up ntfy")?, topic: topic.reveal() })
    }

    fn payload(&self, Message { title, text, is_urgent, case, question, .. }: &Message) -> Result<Payload> {
        let needs_code = self.config.page.is_exposed() || !self.store.approvers()?.is_empty();
        let (push, address) = (Push::alert(title, text, *is_urgent), self.store.page_address()?);
        payload(self.topic, &push, address.as_deref().zip(case.as_ref()), question.as_ref(), needs_code)
    }
}

#[async_trait]
impl Channel for Ntfy<'_> {
    /// ntfy's rate limit names no time to come back.
    async fn send(&self, message: &Message) -> Result<(), Failure> {
        let sent = self.dispatcher.send(&self.payload(message)?).await;
        Ok(sent.context("ntfy did not take it. Check its address and token")?)
    }
}

/// `page` is the address of the page, with the case to link to.
fn payload(
    topic: &str,
    push: &Push,
    page: Option<(&str, &Case)>,
    question: Option<&Question>,
    needs_code: bool,
) -> Result<Payload> {
    let payload = Payload::new(topic)
        .title(fit(&push.title, LONGEST_TITLE))
        .message(fit(&push.text, LONGEST_TEXT))
        .priority(if push.is_urgent { Priority::High } else { Priority::Default });
    let Some((address, Case { id, key, .. })) = page else { return Ok(payload) };
    let link = |path: String| Url::parse(&format!("{address}{path}"));
    let page = link(page_path(id, key.reveal()))?;
    let payload = payload.click(page.clone());
    let Some(Question { kind, token, .. }) = question else { return Ok(payload) };
    if needs_code {
        // A button cannot ask for a code.
        return Ok(payload.actions([Action::new(ActionType::View, "Open and decide", page)]));
    }
    let button = |(label, decision)| {
        let action = Action::new(ActionType::Http, label, link(decision_path(id, decision))?);
        Ok(action.body(decision_body(token.reveal()).into()).clear(true))
    };
    let buttons = match kind {
        QuestionKind::Approval => [("Approve", Decision::Approve), ("Reject", Decision::Reject)],
        QuestionKind::Reclick => [("Works", Decision::Works), ("Still broken", Decision::Broken)],
    };
    Ok(payload.actions(buttons.into_iter().map(button).collect::<Result<Vec<_>>>()?))
}

/// As much of the text as takes `most` bytes in ntfy's JSON, which also escapes the characters of markup.
fn fit(text: &str, most: usize) -> String {
    let text = plain(text);
    let mut bytes = 0;
    let end = text.char_indices().find(|&(_, c)| {
        bytes += match c {
            '<' | '>' | '&' => 6,
            '"' | '\\' | '\n' | '\t' => 2,
            _ => c.len_utf8(),
        };
        bytes > most
    });
    end.map(|(end, _)| format!("{}…", &text[..end])).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use cases::{Event, Evidence, samples};

    use super::*;

    fn proposed() -> Case {
        let mut case = Case::open("DEV", "signature", Default::default(), samples::occurrence(0));
        for event in [Event::AnalysisStarted, samples::proposed_for(&["ZCL_A", "ZCL_B"], Evidence::Proven)] {
            case.on(event, samples::START).unwrap();
        }
        (case.id, case.key, case.questions[0].token) =
            ("0123abcd".into(), "k".repeat(32).as_str().into(), "t".repeat(32).as_str().into());
        case
    }

    #[test]
    fn a_push_asks_with_buttons_unless_a_code_is_needed() {
        let case = proposed();
        let push = case.news.last().unwrap().push.as_ref().unwrap();
        let sent = |needs_code| {
            payload("topic", push, Some(("http://host:1", &case)), case.questions.last(), needs_code).unwrap()
        };
        insta::assert_snapshot!(serde_json::to_string_pretty(&[sent(false), sent(true)]).unwrap());
    }

    #[test]
    fn a_push_fits_whatever_its_length_or_script() {
        let (longest_address, case) = (format!("https://{}example:65535", "abcdefghi.".repeat(24)), proposed());
        let question = Question { kind: QuestionKind::Reclick, ..case.questions[0].clone() };
        for unit in ["word ", "日本語", "𠮷", "\"\\\n", "<&>", "\u{1}", "ع"] {
            let push = Push::alert(unit.repeat(5000), unit.repeat(5000), true);
            let payload =
                payload(&"t".repeat(64), &push, Some((&longest_address, &case)), Some(&question), false).unwrap();
            let json = serde_json::to_string(&payload).unwrap().replace(['<', '>', '&'], "\\u0000");
            assert!((2000..4000).contains(&json.len()), "{unit:?} takes {} bytes", json.len());
        }
    }
}
