//! The samples behind the page's trait. They never change.

use std::sync::Mutex;

use proposal_web::{Action, Answer, Backend, CaseView, CodeRefusal, Filter, Form, InboxView, Unavailable, VersionView};

use super::{INBOX_KEY, KEY, TOKEN};

/// The sample cases, and the case `down`, which cannot be reached. No code is ever right.
#[derive(Default)]
pub struct FakeBackend {
    /// Every move that got this far, with the id of its case.
    pub asked: Mutex<Vec<(String, Action, Form)>>,
}

#[async_trait::async_trait]
impl Backend for FakeBackend {
    async fn view(&self, id: &str, key: &str) -> Result<Option<CaseView>, Unavailable> {
        match id {
            "down" => Err(Unavailable),
            _ => Ok(super::all().into_iter().find(|case| case.headline.id == id && key == KEY)),
        }
    }

    async fn patch(&self, id: &str, key: &str) -> Result<Option<String>, Unavailable> {
        Ok(self.view(id, key).await?.map(|_| super::HOSTILE.into()))
    }

    async fn version(&self, id: &str, key: &str, _hash: &str) -> Result<Option<VersionView>, Unavailable> {
        Ok(self.view(id, key).await?.map(|_| super::version()))
    }

    async fn act(&self, id: &str, action: Action, form: &Form) -> Result<Answer, Unavailable> {
        self.asked.lock().unwrap().push((id.into(), action, form.clone()));
        let key = KEY.into();
        Ok(match self.view(id, KEY).await?.filter(|_| form.token == TOKEN) {
            Some(case) if case.needs_code => Answer::Refused { key, refusal: CodeRefusal::Wrong },
            Some(case) if case.question.is_some() => Answer::Recorded { key, message: "Recorded.".into() },
            Some(_) => Answer::Closed { key, message: "Closed.".into() },
            None => Answer::Unknown,
        })
    }

    async fn inbox(&self, key: &str, _filter: &Filter, _page: u16) -> Result<Option<InboxView>, Unavailable> {
        Ok((key == INBOX_KEY).then(super::inbox))
    }

    async fn inbox_key(&self, pass: &str) -> Result<Option<String>, Unavailable> {
        Ok((pass == super::inbox().pass).then(|| INBOX_KEY.into()))
    }

    async fn set_paused(&self, _is_paused: bool, _form: &Form) -> Result<Answer, Unavailable> {
        Ok(Answer::Closed { key: INBOX_KEY.into(), message: "Closed.".into() })
    }
}
