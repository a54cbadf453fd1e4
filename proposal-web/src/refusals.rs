//! Why a tap did not count, kept for the page to which the browser is sent afterwards.
//!
//! Every POST ends in a redirect, so that a reload sends nothing again. Its address cannot carry a typed note.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use crate::{Action, CodeRefusal};

const MOST_KEPT: usize = 32;

#[derive(Clone)]
pub struct Refusal {
    /// `None` for the inbox's switch.
    pub action: Option<Action>,
    pub reason: Reason,
    pub note: Option<String>,
}

#[derive(Clone)]
pub enum Reason {
    /// The case had moved on.
    OldButton,
    /// With the sentence that says by which case.
    Blocked(String),
    Code(CodeRefusal),
}

/// The latest refusals, each with its number and the key of the page that may show it.
#[derive(Default)]
pub struct Refusals(Mutex<VecDeque<(u64, String, Refusal)>>);

impl Refusal {
    pub fn code(&self) -> Option<CodeRefusal> {
        if let Reason::Code(code) = self.reason { Some(code) } else { None }
    }
}

impl Refusals {
    pub fn keep(&self, key: &str, refusal: Refusal) -> u64 {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let number = kept.front().map_or(1, |(last, ..)| last + 1);
        kept.push_front((number, key.to_owned(), refusal));
        kept.truncate(MOST_KEPT);
        number
    }

    pub fn get(&self, number: u64, key: &str) -> Option<Refusal> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.iter().find(|kept| kept.0 == number && kept.1 == key).map(|kept| kept.2.clone())
    }
}
