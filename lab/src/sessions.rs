//! Logon sessions with their CSRF tokens, and the stateful contexts in which locks live. A restart ends them all.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::Account;
use crate::repository::ObjectId;

pub const IDLE_LIMIT: Duration = Duration::from_secs(1800);
const FAILURES_TO_LOCK_USER: u32 = 5;

#[derive(Default)]
pub struct Sessions {
    logons: HashMap<String, Logon>,
    contexts: HashMap<String, Context>,
    failures: HashMap<&'static str, u32>,
    /// The user of each reentrance ticket that has not served yet.
    tickets: HashMap<String, &'static str>,
    /// The logon session that created each object, until a source of it is saved.
    pub creators: HashMap<ObjectId, String>,
}

#[derive(Clone)]
pub struct Logon {
    pub id: String,
    pub user: &'static str,
    pub token: String,
    used: Instant,
}

struct Context {
    logon: String,
    user: &'static str,
    /// The handle of each lock.
    locks: HashMap<ObjectId, String>,
    used: Instant,
}

impl Sessions {
    /// Resumes the session that the cookie names, or opens one. Credentials that are sent must be right either way.
    pub fn log_on(&mut self, credentials: Option<(&str, &str)>, cookie: Option<&str>, now: Instant) -> Option<Logon> {
        self.logons.retain(|_, logon| now - logon.used < IDLE_LIMIT);
        self.contexts.retain(|_, context| now - context.used < IDLE_LIMIT);
        let known = cookie.and_then(|id| self.logons.get(id)).cloned();
        let user = match credentials {
            Some((user, password)) => self.authenticate(user, password)?,
            None => known.as_ref()?.user,
        };
        Some(self.resume_or_open(known, user, now))
    }

    pub fn issue_ticket(&mut self, user: &'static str) -> String {
        let ticket = random_id();
        self.tickets.insert(ticket.clone(), user);
        ticket
    }

    pub fn redeem(&mut self, ticket: &str, now: Instant) -> Option<Logon> {
        let user = self.tickets.remove(ticket)?;
        Some(self.resume_or_open(None, user, now))
    }

    fn resume_or_open(&mut self, known: Option<Logon>, user: &'static str, now: Instant) -> Logon {
        let logon = match known.filter(|logon| logon.user == user) {
            Some(logon) => Logon { used: now, ..logon },
            None => Logon { id: random_id(), user, token: random_id(), used: now },
        };
        self.logons.insert(logon.id.clone(), logon.clone());
        logon
    }

    fn authenticate(&mut self, user: &str, password: &str) -> Option<&'static str> {
        let account = Account::named(user)?;
        let failures = self.failures.entry(account.user).or_default();
        let accepted = *failures < FAILURES_TO_LOCK_USER && password == account.password;
        *failures = if accepted { 0 } else { failures.saturating_add(1) };
        accepted.then_some(account.user)
    }

    pub fn log_off(&mut self, logon: &Logon) {
        self.logons.remove(&logon.id);
        self.contexts.retain(|_, context| context.logon != logon.id);
    }

    pub fn open_context(&mut self, logon: &Logon, now: Instant) -> String {
        let id = random_id();
        let context = Context { logon: logon.id.clone(), user: logon.user, locks: HashMap::new(), used: now };
        self.contexts.insert(id.clone(), context);
        id
    }

    /// Whether the context is alive and belongs to this session. If so, its idle time starts anew.
    pub fn resume_context(&mut self, id: &str, logon: &Logon, now: Instant) -> bool {
        let context = self.contexts.get_mut(id).filter(|context| context.logon == logon.id);
        context.map(|context| context.used = now).is_some()
    }

    pub fn end_context(&mut self, id: &str) {
        self.contexts.remove(id);
    }

    /// The user who has the object locked.
    pub fn holder(&self, object: &ObjectId) -> Option<&'static str> {
        self.contexts.values().find(|context| context.locks.contains_key(object)).map(|context| context.user)
    }

    /// Gives the handle, or the user in the way. Without a context the lock is granted, and gone with the request.
    pub fn lock(&mut self, context: Option<&str>, object: &ObjectId) -> Result<String, &'static str> {
        if let Some(holder) = self.holder(object) {
            return Err(holder);
        }
        let handle = random_id();
        if let Some(context) = context.and_then(|id| self.contexts.get_mut(id)) {
            context.locks.insert(object.clone(), handle.clone());
        }
        Ok(handle)
    }

    pub fn holds(&self, context: Option<&str>, object: &ObjectId, handle: &str) -> bool {
        let held = context.and_then(|id| self.contexts.get(id)?.locks.get(object));
        held.is_some_and(|held| held == handle)
    }

    pub fn unlock(&mut self, context: Option<&str>, object: &ObjectId, handle: &str) {
        if let Some(context) = context.and_then(|id| self.contexts.get_mut(id)) {
            context.locks.retain(|locked, held| locked != object || held != handle);
        }
    }
}

pub fn random_id() -> String {
    let mut bytes = [0; 20];
    getrandom::fill(&mut bytes).expect("the operating system provides random numbers");
    hex::encode_upper(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{COLLEAGUE, WATCHER};

    #[test]
    fn a_lock_ends_when_its_context_idles_out() {
        let (mut sessions, start) = (Sessions::default(), Instant::now());
        let object = ObjectId::of_file("zcl_a.clas.abap").unwrap();
        let logon = sessions.log_on(Some((WATCHER.user, WATCHER.password)), None, start).unwrap();
        let context = sessions.open_context(&logon, start);
        sessions.lock(Some(&context), &object).unwrap();

        let colleague = Some((COLLEAGUE.user, COLLEAGUE.password));
        sessions.log_on(colleague, None, start + IDLE_LIMIT / 2).unwrap();
        assert_eq!(sessions.holder(&object), Some(WATCHER.user));
        sessions.log_on(colleague, None, start + IDLE_LIMIT).unwrap();
        assert_eq!(sessions.holder(&object), None);
    }
}
