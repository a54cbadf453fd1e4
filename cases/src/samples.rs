//! Made-up dumps and events, for the tests of whatever handles cases.

use abap::{Include, Object, ObjectName, Source, Sources};
use jiff::{SignedDuration, Timestamp};

use crate::*;

pub const HOUR: SignedDuration = SignedDuration::from_hours(1);
pub const START: Timestamp = Timestamp::UNIX_EPOCH;

pub fn occurrence(number: u32) -> Occurrence {
    Occurrence { id: format!("20260101000000host DEMO 001 {number}"), at: START + HOUR }
}

/// A class whose one statement is replaced.
pub fn changed(class: &str) -> ChangedObject {
    let sources = |text| Sources::from_iter([(Include::Main, Source::new(text))]);
    let object = Object::class(ObjectName::new(class).unwrap());
    ChangedObject { object, original: sources("old."), intended: sources("new."), tests: Vec::new() }
}

pub fn proposed(evidence: Evidence) -> Event {
    proposed_for(&["ZCL_A"], evidence)
}

pub fn proposed_for(classes: &[&str], evidence: Evidence) -> Event {
    let proposal = Proposal {
        system: "DEV".into(),
        repository: None,
        transport: None,
        change: Change::new(classes.iter().copied().map(changed).collect()).unwrap(),
        test_source: None,
        behaviour_change: String::new(),
        evidence,
        evidence_details: Vec::new(),
        warnings: Vec::new(),
        verification: if evidence == Evidence::Checked { Verification::Reclick } else { Verification::InPlace },
        fences: Vec::new(),
        test_results: Vec::new(),
        observed: None,
    };
    Event::Proposed { diagnosis: Diagnosis::by_triage(Verdict::CodeFix, "A cause.".into()), proposal, time: HOUR }
}

pub fn proposed_as_pull_request(evidence: Evidence) -> Event {
    let mut event = proposed(evidence);
    if let Event::Proposed { proposal, .. } = &mut event {
        proposal.repository = Some("https://git.example/team/orders".into());
    }
    event
}

pub fn label(event: &Event) -> String {
    match event {
        Event::Decided { decision, .. } => format!("{decision:?}"),
        Event::Instructed { instruction, .. } => format!("{instruction:?}"),
        Event::PullRequestSeen { status, .. } => format!("Seen{status:?}"),
        _ => format!("{event:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
    }
}

pub fn all_events() -> Vec<Event> {
    let decisions = [Decision::Approve, Decision::Reject, Decision::Works, Decision::Broken];
    events().into_iter().chain(decisions.map(|decision| Event::Decided { decision, by: Actor::LinkHolder })).collect()
}

/// Events of each kind that need no token.
pub fn events() -> Vec<Event> {
    let delay = Delay { until: START, tries: 1, faults: 0 };
    let mut events = vec![
        Event::AnalysisStarted,
        proposed(Evidence::Proven),
        proposed(Evidence::Checked),
        proposed_as_pull_request(Evidence::Proven),
        proposed_as_pull_request(Evidence::Checked),
        Event::CommitBegins(Branch::default()),
        Event::PullRequestOpened { number: 1, url: "https://git.example/team/orders/pulls/1".into(), remark: None },
        Event::PullRequestRefused { reason: String::new(), advice: "" },
        Event::PullRequestUnseen { reason: String::new(), look_at: START + HOUR },
        Event::Diagnosed {
            diagnosis: Diagnosis::by_triage(Verdict::Unsure, "A cause.".into()),
            fix: None,
            advice: String::new(),
            settled_at: None,
        },
        Event::Blocked { object: ("DEV".into(), changed("ZCL_A").object), by: "other".into() },
        Event::TimedOut,
        Event::Postponed { reason: "a reply was lost".into(), delay },
        Event::GaveUp { reason: String::new() },
        Event::WriteBegins { passed_before: Vec::new() },
        Event::Verified { at: None, reclick_time: HOUR },
        Event::FailedInPlace { reason: String::new() },
        Event::OriginalBack,
        Event::ForeignWork { found: vec![Sources::default()], beside_ours: true },
        Event::RestoreRefused { reason: String::new() },
        Event::RequestLost { reason: String::new() },
        Event::Activated,
        Event::SetAside { reason: String::new() },
        Event::Reminded,
        Event::SentBack { note: "A note.".into(), by: Actor::LinkHolder },
        Event::Offered { time: HOUR },
        Event::NotOffered { reason: String::new() },
        Event::Reviewed { repeats: vec![occurrence(1)], new_keys: Vec::new(), delay: None },
        Event::Reopened { dump: occurrence(1), reason: "", is_edited: false },
    ];
    let statuses = [PullRequestStatus::Open, PullRequestStatus::Closed, PullRequestStatus::Merged];
    events.extend(statuses.map(|status| Event::PullRequestSeen { status, look_at: START + HOUR }));
    events.extend(Instruction::ALL.map(|instruction| Event::Instructed {
        instruction,
        note: None,
        by: Actor::LinkHolder,
    }));
    events
}
