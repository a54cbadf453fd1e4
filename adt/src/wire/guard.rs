//! Keeps a wrong password from costing more than one failed logon.
//!
//! SAP locks a user after five of them by default, and reading one class is five requests side by side. So requests
//! go one at a time until SAP has accepted the password, and again after every pause, since it may have been changed.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Reply;
use crate::Error;

/// How long an accepted password is taken to be still right.
const TRUST: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct LogonGuard {
    password: Mutex<Password>,
    turn: tokio::sync::Mutex<()>,
}

#[derive(Clone, Copy, Default)]
enum Password {
    #[default]
    Untried,
    Accepted(Instant),
    /// Final.
    Refused,
}

/// Leave to send one request. While the password is in doubt, only one pass exists.
pub(super) struct Pass<'a> {
    guard: &'a LogonGuard,
    turn: Option<tokio::sync::MutexGuard<'a, ()>>,
}

impl LogonGuard {
    pub fn is_refused(&self) -> bool {
        self.is_trusted().is_err()
    }

    pub fn refuse(&self) {
        *self.password() = Password::Refused;
    }

    pub(super) async fn enter(&self) -> Result<Pass<'_>, Error> {
        if self.is_trusted()? {
            return Ok(Pass { guard: self, turn: None });
        }
        let turn = self.turn.lock().await;
        // The request before this one may have settled it.
        let in_doubt = !self.is_trusted()?;
        Ok(Pass { guard: self, turn: in_doubt.then_some(turn) })
    }

    fn is_trusted(&self) -> Result<bool, Error> {
        match *self.password() {
            Password::Untried => Ok(false),
            Password::Accepted(when) => Ok(when.elapsed() < TRUST),
            Password::Refused => Err(Error::LogonRefused),
        }
    }

    fn password(&self) -> MutexGuard<'_, Password> {
        self.password.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Pass<'_> {
    /// Puts the password in doubt, and waits until this is the only pass that is handed out.
    pub async fn alone(mut self) -> Result<Self, Error> {
        if self.turn.is_none() {
            self.turn = Some(self.guard.turn.lock().await);
        }
        let mut password = self.guard.password();
        if matches!(*password, Password::Refused) {
            return Err(Error::LogonRefused);
        }
        *password = Password::Untried;
        Ok(self)
    }

    pub fn settle(self, reply: &Reply) {
        let mut password = self.guard.password();
        if reply.proves_logon() && !matches!(*password, Password::Refused) {
            *password = Password::Accepted(Instant::now());
        }
    }

    pub fn refused(self) -> Error {
        self.guard.refuse();
        Error::LogonRefused
    }
}
