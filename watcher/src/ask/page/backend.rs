//! The page's way into the store: who may see what, and whose move counts.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use abap::SourceHash;
use cases::{Actor, Case, Credential, Reply, Secret};
use jiff::Timestamp;
use proposal_web::{Action, Answer, CaseView, Filter, Form, InboxView, Unavailable, VersionView};

use super::{inbox, patch, view};
use crate::config::crash;
use crate::error::{Result, StepError};
use crate::sap::Systems;
use crate::store::{CodeCheck, Store};

/// The same form once more within this time is the second half of a double tap.
const DOUBLE_TAP: Duration = Duration::from_secs(3);

pub struct StoreBackend {
    pub store: Store,
    pub systems: Systems,
    pub troubles: Box<dyn Fn() -> Vec<String> + Send + Sync>,
    /// Whether strangers can reach the page. It then asks for a code even after the last approver is removed.
    pub is_exposed: bool,
    /// Locked for the whole of a move. Of two taps at once, the second must find the first one's outcome.
    pub last_tap: Mutex<Option<(Instant, Tap, Answer)>>,
}

#[derive(PartialEq)]
pub enum Tap {
    Move { id: String, action: Action, form: Form },
    Switch { is_paused: bool, form: Form },
}

#[async_trait::async_trait]
impl proposal_web::Backend for StoreBackend {
    async fn view(&self, id: &str, key: &str) -> Result<Option<CaseView>, Unavailable> {
        self.with_case(id, key, |case| view::of(&self.store, &case, self.needs_code()?).map(Some))
    }

    async fn patch(&self, id: &str, key: &str) -> Result<Option<String>, Unavailable> {
        let Some(case) = self.with_case(id, key, |case| Ok(Some(case)))? else { return Ok(None) };
        Ok(patch::of(&self.systems, &case).await)
    }

    async fn version(&self, id: &str, key: &str, hash: &str) -> Result<Option<VersionView>, Unavailable> {
        self.with_case(id, key, |_| {
            let mut writes = view::writes(&self.store, id)?.into_iter();
            let Some(write) = writes.find(|write| write.before == hash || write.after == hash) else { return Ok(None) };
            let has_fix = (write.after == hash) != write.is_restore;
            Ok(self.store.versions(hash)?.pop().map(|text| VersionView { file: write.file, has_fix, text }))
        })
    }

    async fn act(&self, id: &str, action: Action, form: &Form) -> Result<Answer, Unavailable> {
        self.take(Tap::Move { id: id.to_owned(), action, form: form.clone() }).map_err(unavailable)
    }

    async fn inbox(&self, key: &str, filter: &Filter, page: u16) -> Result<Option<InboxView>, Unavailable> {
        let inbox = || {
            let cases = inbox::of(&self.store, filter, page)?;
            Ok(InboxView { troubles: (self.troubles)(), needs_code: self.needs_code()?, pass: pass_for(key), ..cases })
        };
        self.is_inbox_key(key).and_then(|is_key| is_key.then(inbox).transpose()).map_err(unavailable)
    }

    async fn inbox_key(&self, pass: &str) -> Result<Option<String>, Unavailable> {
        let key = self.store.inbox_key().map_err(unavailable)?;
        Ok(Secret::from(pass_for(key.reveal()).as_str()).matches(pass).then(|| key.reveal().to_owned()))
    }

    async fn set_paused(&self, is_paused: bool, form: &Form) -> Result<Answer, Unavailable> {
        self.take(Tap::Switch { is_paused, form: form.clone() }).map_err(unavailable)
    }
}

impl StoreBackend {
    fn with_case<T>(
        &self,
        id: &str,
        key: &str,
        read: impl FnOnce(Case) -> Result<Option<T>>,
    ) -> Result<Option<T>, Unavailable> {
        let case = self.store.case(id).map_err(unavailable)?.filter(|case| case.key.matches(key));
        case.map_or(Ok(None), read).map_err(unavailable)
    }

    /// A browser shows only the answer to the second of two taps, and by then the first has spent token and code.
    fn take(&self, tap: Tap) -> Result<Answer> {
        let mut last = self.last_tap.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., answer)) = last.as_ref().filter(|(at, same, _)| *same == tap && at.elapsed() < DOUBLE_TAP) {
            return Ok(answer.clone());
        }
        let (answer, form) = match &tap {
            Tap::Move { id, action, form } => (self.take_move(id, *action, form)?, form),
            Tap::Switch { is_paused, form } => (self.switch(*is_paused, form)?, form),
        };
        // Only the page's own forms carry a key.
        if !form.key.is_empty() {
            *last = Some((Instant::now(), tap, answer.clone()));
        }
        Ok(answer)
    }

    fn take_move(&self, id: &str, action: Action, form: &Form) -> Result<Answer> {
        let Some(case) = self.store.case(id)? else { return Ok(Answer::Unknown) };
        // Tried on a copy first, so that a wrong token or a second tap costs neither a write nor a code.
        let mut copy = case.clone();
        let (case, reply) = match make_move(&mut copy, action, form, Actor::LinkHolder) {
            Reply::Counted => match self.actor(form)? {
                CodeCheck::Accepted(by) => match self.store.change(id, |case| Ok(make_move(case, action, form, by))) {
                    Err(held @ StepError::ObjectHeld { .. }) => {
                        let message = format!("Nothing was changed: {}. Decide that case first.", held.reason());
                        self.store.note(id, &message)?;
                        return Ok(Answer::Blocked { key: case.key.reveal().to_owned(), message });
                    }
                    changed => changed?,
                },
                CodeCheck::Refused(refusal) => {
                    return Ok(Answer::Refused { key: case.key.reveal().to_owned(), refusal });
                }
            },
            reply => (copy, reply),
        };
        if reply == Reply::Counted {
            crash::at("decision");
        }
        let (key, message) = (case.key.reveal().to_owned(), case.message);
        Ok(match reply {
            Reply::Counted | Reply::Repeated => Answer::Recorded { key, message },
            Reply::Closed => Answer::Closed { key, message },
            Reply::NeverAsked => Answer::Unknown,
        })
    }

    fn switch(&self, is_paused: bool, form: &Form) -> Result<Answer> {
        if !self.is_inbox_key(&form.token)? {
            return Ok(Answer::Unknown);
        }
        let key = form.token.clone();
        if self.store.is_paused()? != is_paused {
            match self.actor(form)? {
                CodeCheck::Accepted(by) => self.store.set_paused(is_paused, &by)?,
                CodeCheck::Refused(refusal) => return Ok(Answer::Refused { key, refusal }),
            }
        }
        Ok(Answer::Recorded { key, message: if is_paused { "Paused." } else { "Resumed." }.into() })
    }

    fn actor(&self, form: &Form) -> Result<CodeCheck> {
        match self.needs_code()? {
            true => self.store.redeem_code(&form.code, Timestamp::now()),
            false => Ok(CodeCheck::Accepted(Actor::LinkHolder)),
        }
    }

    fn needs_code(&self) -> Result<bool> {
        Ok(self.is_exposed || !self.store.approvers()?.is_empty())
    }

    fn is_inbox_key(&self, key: &str) -> Result<bool> {
        Ok(self.store.inbox_key()?.matches(key))
    }
}

fn pass_for(inbox_key: &str) -> String {
    SourceHash::of(&format!("pass for {inbox_key}")).to_string()
}

fn make_move(case: &mut Case, action: Action, form: &Form, by: Actor) -> Reply {
    let now = Timestamp::now();
    match action {
        Action::Decide(decision) => case.decide(decision, form.note(), Credential::Token(&form.token), by, now),
        Action::Instruct(instruction) if case.instruction_token.matches(&form.token) => {
            case.instruct(instruction, form.note(), by, now).unwrap_or(Reply::Closed)
        }
        Action::Instruct(_) if case.key.matches(&form.key) => Reply::Closed,
        Action::Instruct(_) => Reply::NeverAsked,
    }
}

fn unavailable(error: StepError) -> Unavailable {
    tracing::warn!("the page cannot reach the cases: {error:#}");
    Unavailable
}
