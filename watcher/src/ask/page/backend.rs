//! The page's way into the store: who may see what, and whose move counts.

use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use cases::{Actor, Case, Credential, Reply, Standing};
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use proposal_web::{Action, Answer, CaseView, Form, InboxView, Unavailable, VersionView};

use super::{ServiceView, view};
use crate::config::crash;
use crate::error::{Result, StepError};
use crate::store::{CodeCheck, Store};

const CASES_PER_PAGE: u32 = 50;
const CHART_DAYS: i32 = 14;

pub struct StoreBackend {
    pub store: Store,
    pub service: ServiceView,
    /// Whether strangers can reach the page. It then asks for a code even after the last approver is removed.
    pub is_exposed: bool,
    /// Of two taps at once, the second must find the first one's outcome, and not its used code.
    pub one_move: Mutex<()>,
}

#[async_trait::async_trait]
impl proposal_web::Backend for StoreBackend {
    async fn view(&self, id: &str, key: &str) -> Result<Option<CaseView>, Unavailable> {
        self.with_case(id, key, |case| view::of(&self.store, &case, self.needs_code()?).map(Some))
    }

    async fn patch(&self, id: &str, key: &str) -> Result<Option<String>, Unavailable> {
        self.with_case(id, key, |case| Ok(case.proposal.as_ref().map(|proposal| proposal.change.patch("src/"))))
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
        self.take_move(id, action, form).map_err(unavailable)
    }

    async fn inbox(&self, key: &str, page: u16) -> Result<Option<InboxView>, Unavailable> {
        let inbox = || self.is_inbox_key(key)?.then(|| self.inbox_page(page)).transpose();
        inbox().map_err(unavailable)
    }

    async fn set_paused(&self, is_paused: bool, form: &Form) -> Result<Answer, Unavailable> {
        self.switch(is_paused, form).map_err(unavailable)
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

    fn take_move(&self, id: &str, action: Action, form: &Form) -> Result<Answer> {
        let _turn = self.one_move.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(case) = self.store.case(id)? else { return Ok(Answer::Unknown) };
        // Tried on a copy first, so that a wrong token or a second tap costs neither a write nor a code.
        let mut copy = case.clone();
        let (case, reply) = match make_move(&mut copy, action, form, Actor::LinkHolder) {
            Reply::Counted => match self.actor(form)? {
                CodeCheck::Accepted(by) => match self.store.change(id, |case| Ok(make_move(case, action, form, by))) {
                    Err(held @ StepError::ObjectHeld { .. }) => {
                        let message = format!("Nothing was changed: {}.", held.reason());
                        self.store.note(id, &message)?;
                        (Case { message, ..case }, Reply::Closed)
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
        let _turn = self.one_move.lock().unwrap_or_else(PoisonError::into_inner);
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

    fn inbox_page(&self, page: u16) -> Result<InboxView> {
        let mut cases = self.store.cases_by_urgency(u32::from(page) * CASES_PER_PAGE, CASES_PER_PAGE + 1)?;
        let has_more = cases.len() > CASES_PER_PAGE as usize;
        cases.truncate(CASES_PER_PAGE as usize);
        let paused = self.store.is_paused()?;
        let those = |standing| {
            cases.iter().filter(|case| case.standing() == standing).map(|case| view::headline(case, paused)).collect()
        };
        let now = ZonedDateTime::now();
        let midnight = |day: i32| Some(now.checked_add(day.days()).ok()?.start_of_day().ok()?.timestamp());
        let midnights: Vec<Timestamp> =
            (1 - CHART_DAYS..=1).map(midnight).collect::<Option<_>>().context("the clock is wrong")?;
        Ok(InboxView {
            troubles: (self.service.troubles)(),
            paused,
            needs_code: self.needs_code()?,
            days: self.store.dumps_between(&midnights)?,
            waiting: those(Standing::WithPerson),
            working: those(Standing::WithWatcher),
            past: those(Standing::Closed),
            has_more,
            muted_errors: self.store.muted_errors()?.into_iter().collect(),
        })
    }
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
