//! What the inbox knows, and what it can be asked for.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::Headline;

#[derive(Debug, Clone, Default, Serialize)]
pub struct InboxView {
    /// What keeps the watcher from its work right now, a sentence each.
    pub troubles: Vec<String>,
    pub paused: bool,
    pub needs_code: bool,
    /// Shows that a browser has had the inbox open, so that a case may lead back there. Alone it opens nothing.
    #[serde(skip)]
    pub pass: String,
    #[serde(skip)]
    pub waiting: CaseGroup,
    #[serde(skip)]
    pub working: CaseGroup,
    #[serde(skip)]
    pub past: CaseGroup,
    pub has_more: bool,
    #[serde(skip)]
    pub choices: Choices,
    pub week: WeekView,
    /// The start of each day with the number of its dumps, oldest first.
    #[serde(skip)]
    pub days: Vec<(Timestamp, u32)>,
    /// The runtime errors that are muted everywhere.
    pub muted_errors: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct CaseGroup {
    /// How many pass the filter, on all pages.
    pub total: u32,
    /// Those on this page.
    pub cases: Vec<Headline>,
}

/// Which cases to list. An empty field lets all pass.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// Words that must all be found in the case.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub search: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub system: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub package: String,
    /// As a row shows it, such as "Fix ready".
    #[serde(skip_serializing_if = "String::is_empty")]
    pub state: String,
}

/// The values that at least one case has, for each field of the filter.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Choices {
    pub systems: Vec<String>,
    pub packages: Vec<String>,
    pub states: Vec<String>,
}

/// The figures of the last seven days, over all cases.
#[derive(Debug, Clone, Default, Serialize)]
pub struct WeekView {
    pub new_faults: u32,
    pub fixed: u32,
    pub came_back: u32,
    pub waiting: u32,
    #[serde(skip)]
    pub noisiest: Vec<NoisyProgramView>,
    /// The median.
    #[serde(skip)]
    pub time_to_fix: Option<SignedDuration>,
    pub model_calls: u32,
    pub dollars: f64,
}

#[derive(Debug, Clone)]
pub struct NoisyProgramView {
    pub system: String,
    pub program: String,
    pub dumps: u32,
}

impl Filter {
    /// In characters.
    pub const LONGEST_SEARCH: usize = 200;

    /// In lower case. ABAP's tools take `*` for any text, and here any text may stand around a word.
    pub fn words(&self) -> Vec<String> {
        let words = self.search.split(|c: char| c.is_whitespace() || "*,\"“”„".contains(c));
        words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    }

    /// From an address, whatever else that holds.
    pub(crate) fn of_query(query: &str) -> Self {
        let filter: Self = serde_urlencoded::from_str(query).unwrap_or_default();
        Self { search: filter.search.trim().chars().take(Self::LONGEST_SEARCH).collect(), ..filter }
    }

    pub(crate) fn query(&self) -> String {
        serde_urlencoded::to_string(self).expect("a filter is plain text")
    }
}
