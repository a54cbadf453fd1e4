//! The shortest chains of requests that ADT and the promises allow.
//!
//! Requests that need nothing from each other share a link. What only informs is no part of a floor: ATC, the history
//! of a line, the search for the same fault elsewhere, and declarations that no test needs.

use abap::Object;

use super::milliseconds;
use super::stopwatch::Stage;

/// A class is read as five texts.
const CLASS: usize = 5;

pub struct Floor(Vec<Link>);

/// What the link waits for, and how many requests it has.
type Link = (Kind, usize);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Also a logon, a lock and an unlock.
    Read,
    Write,
    Activate,
    Test,
}

use Kind::*;

impl Floor {
    /// `levels` is the code that the tests run. If all was read before, one request for each object shows that it is
    /// unchanged, and none of them has to wait for another.
    pub fn to_push(target_texts: usize, levels: &[Vec<Object>], is_known: bool) -> Self {
        let texts = |level: &Vec<Object>| level.iter().map(|object| object.includes().len()).sum();
        let mut chain = vec![
            // The feed, then the dump.
            (Read, 1),
            (Read, 1),
        ];
        // The target with its package. Beside it a session for the lock, and a look at whose the trial class is.
        if is_known {
            chain.push((Read, 1 + 2 + levels.iter().map(Vec::len).sum::<usize>()));
        } else {
            chain.push((Read, CLASS + 1 + 2));
            chain.extend(levels.iter().map(|level| (Read, texts(level))));
        }
        // Lock the trial class. Beside it the syntax check of the fix, and a look for a draft of the target.
        chain.push((Read, 1 + 1 + 1));
        // A session serves one request at a time.
        chain.extend(std::iter::repeat_n((Write, 1), target_texts));
        chain.extend([
            // Unlock. Activate, beside the logon of a fresh session. Run the tests on the old code.
            (Read, 1),
            (Activate, 2),
            (Test, 1),
            // See that it still holds the copy, and lock. Write the fix, and the same again.
            (Read, CLASS + 1),
            (Write, 1),
            (Read, 1),
            (Activate, 2),
            (Test, 1),
            (Read, CLASS),
        ]);
        Self(chain)
    }

    pub fn to_outcome() -> Self {
        Self(vec![
            // Open the session that is journaled before the lock, and look at the package. Lock.
            (Read, 2),
            (Read, 1),
            // Compare the saved and the active texts. Write the fix and the test. Unlock.
            (Read, 2 * CLASS),
            (Write, 1),
            (Write, 1),
            (Read, 1),
            // Look for a foreign draft, and end the session. Activate, beside the logon of a fresh session.
            (Read, CLASS + 1),
            (Activate, 2),
            // Run the tests. Beside them read both versions back, the list of drafts, and SAP's clock.
            (Test, 1 + 2 * CLASS + 1 + 1),
            // See that the tests ran on that source.
            (Read, 2 * CLASS),
        ])
    }

    pub fn rounds(&self) -> usize {
        self.0.len()
    }

    pub fn requests(&self) -> usize {
        self.0.iter().map(|(_, requests)| requests).sum()
    }

    /// Each link takes as long as one of the fastest requests of its kind did in this stage.
    pub fn time_in(&self, stage: &Stage) -> f64 {
        let time_of = |kind| {
            let all = stage.exchanges.iter().zip(stage.spans()).filter(|(it, _)| Kind::of(&it.request) == kind);
            let mut times = Vec::from_iter(all.map(|(_, (started, ended))| milliseconds(started, ended)));
            times.sort_by(f64::total_cmp);
            times.iter().cycle().take(self.0.iter().filter(|link| link.0 == kind).count()).sum::<f64>()
        };
        [Read, Write, Activate, Test].map(time_of).iter().sum()
    }
}

impl Kind {
    fn of(request: &str) -> Self {
        match request {
            _ if request.starts_with("put") => Write,
            _ if request.contains("/adt/activation?") => Activate,
            _ if request.contains("/abapunit/testruns") => Test,
            _ => Read,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::speed::stopwatch::tests::stage;

    #[test]
    fn a_further_or_slower_request_does_not_raise_the_floor() {
        let floor = Floor(vec![(Read, 5), (Test, 1), (Read, 1)]);
        let test = "post /sap/bc/adt/abapunit/testruns";
        let mut requests = vec![("get /a", 10, 15), (test, 15, 35), ("get /b", 35, 41)];
        assert_eq!(floor.time_in(&stage(&requests)), 31.0);
        requests.extend([("get /c", 41, 50), (test, 50, 90)]);
        assert_eq!(floor.time_in(&stage(&requests)), 31.0);
    }
}
