//! A case's life under any order of events.

mod diagram;
mod moves;
mod pull_requests;
mod transitions;

use abap::dump::Dump;
use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;

use crate::samples::*;
use crate::*;

fn awaiting_approval() -> (Case, String) {
    let mut case = Case::open("DEV", "signature", Dump::default(), occurrence(0));
    case.on(Event::AnalysisStarted, START).unwrap();
    case.on(proposed(Evidence::Proven), START).unwrap();
    let token = case.questions[0].token.reveal().to_owned();
    (case, token)
}

#[test]
fn an_approval_counts_once_and_only_with_its_token() {
    let (mut case, token) = awaiting_approval();
    assert_eq!(
        case.decide(Decision::Approve, None, Credential::Token(case.key.clone().reveal()), Actor::LinkHolder, START),
        Reply::NeverAsked
    );
    assert_eq!(
        case.decide(Decision::Works, None, Credential::Token(&token), Actor::LinkHolder, START),
        Reply::NeverAsked
    );
    assert_eq!(
        case.decide(Decision::Approve, None, Credential::Command { binding: Some("zz") }, Actor::LinkHolder, START),
        Reply::NeverAsked
    );
    let no_binding = Credential::Command { binding: Some("") };
    assert_eq!(case.decide(Decision::Approve, None, no_binding, Actor::LinkHolder, START), Reply::NeverAsked);
    assert!(case.approved().is_none());
    assert_eq!(
        case.decide(Decision::Approve, None, Credential::Token(&token), Actor::LinkHolder, START),
        Reply::Counted
    );
    assert_eq!(
        case.decide(Decision::Approve, None, Credential::Token(&token), Actor::LinkHolder, START),
        Reply::Repeated
    );
    assert_eq!(case.decide(Decision::Reject, None, Credential::Token(&token), Actor::LinkHolder, START), Reply::Closed);
    assert!(case.approved().is_some() && case.state == State::Applying);
}

#[test]
fn an_approval_ends_with_its_time_unless_the_first_write_was_made() {
    let (mut late, token) = awaiting_approval();
    assert_eq!(
        late.decide(Decision::Approve, None, Credential::Token(&token), Actor::LinkHolder, START + HOUR),
        Reply::Closed
    );
    assert_eq!(late.state, State::Expired);

    let (mut case, token) = awaiting_approval();
    case.decide(Decision::Approve, None, Credential::Token(&token), Actor::LinkHolder, START);
    let begin = || Event::WriteBegins { passed_before: Vec::new() };
    assert!(case.clone().on(begin(), START + HOUR).is_err());
    case.on(begin(), START).unwrap();
    assert!(case.on(Event::TimedOut, START + HOUR).is_err() && case.on(begin(), START + HOUR).is_ok());
}

#[test]
fn an_approval_is_for_one_proposal() {
    let (mut case, old_token) = awaiting_approval();
    case.decide(Decision::Approve, None, Credential::Token(&old_token), Actor::LinkHolder, START);
    let mut tampered = case.clone();
    tampered.proposal.as_mut().unwrap().change = Change::new(vec![changed("ZCL_A"), changed("ZCL_B")]).unwrap();
    assert!(tampered.approved().is_none());

    let stale = Event::ForeignWork { found: Vec::new(), beside_ours: true };
    for event in [
        stale,
        Event::Reopened { dump: occurrence(0), reason: "", is_edited: false },
        Event::AnalysisStarted,
        proposed(Evidence::Proven),
    ] {
        case.on(event, START).unwrap();
    }
    case.decide(Decision::Approve, None, Credential::Token(&old_token), Actor::LinkHolder, START);
    assert!(case.state == State::AwaitingApproval && case.approved().is_none());
}

#[derive(Debug, Clone)]
enum Move {
    Happens(Event),
    /// A tap on the push of any question so far.
    Tap(prop::sample::Index, Decision),
    Dump,
    TimePasses,
}

fn moves() -> impl Strategy<Value = Move> {
    let decisions = vec![Decision::Approve, Decision::Approve, Decision::Reject, Decision::Works, Decision::Broken];
    prop_oneof![
        30 => prop::sample::select(events()).prop_map(Move::Happens),
        10 => (any::<prop::sample::Index>(), prop::sample::select(decisions)).prop_map(|(at, decision)| Move::Tap(at, decision)),
        1 => Just(Move::Dump),
        1 => Just(Move::TimePasses),
    ]
}

proptest! {
    /// Events are offered blindly, so this also shows that the case refuses those that do not fit.
    #[test]
    fn no_order_of_events_breaks_a_promise(moves in prop::collection::vec(moves(), 0..150)) {
        let mut case = Case::open("DEV", "signature", Dump::default(), occurrence(0));
        let (mut now, mut dumps, mut fix_may_be_in, mut counted) = (START, 1, false, Vec::new());
        for step in moves {
            (case.news, case.audit) = Default::default();
            let before = case.clone();
            match step {
                Move::Happens(event) if case.on(event.clone(), now).is_err() => {
                    prop_assert_eq!(format!("{case:?}"), format!("{before:?}"));
                }
                Move::Happens(Event::WriteBegins { .. }) => {
                    prop_assert!(case.approved().is_some_and(|approved| approved.proposal().is_written()));
                    prop_assert!(fix_may_be_in || now < case.questions.last().unwrap().expires);
                    fix_may_be_in = true;
                }
                Move::Happens(Event::CommitBegins(_)) => {
                    prop_assert!(case.approved().is_some_and(|approved| !approved.proposal().is_written()));
                }
                Move::Happens(Event::Instructed { instruction: Instruction::Undo, .. }) => fix_may_be_in = true,
                Move::Happens(Event::OriginalBack | Event::Instructed { instruction: Instruction::Keep, .. } | Event::Reopened { .. }) => fix_may_be_in = false,
                Move::Tap(at, decision) if !case.questions.is_empty() => {
                    let question = at.get(&case.questions).clone();
                    if case.decide(decision, None, Credential::Token(question.token.reveal()), Actor::LinkHolder, now) == Reply::Counted {
                        prop_assert!(now < question.expires && !counted.contains(&question.token.reveal().to_owned()));
                        counted.push(question.token.reveal().to_owned());
                    }
                }
                Move::Dump => {
                    case.count_repeat(occurrence(2));
                    dumps += 1;
                }
                Move::TimePasses => now += HOUR,
                Move::Happens(_) | Move::Tap(..) => {}
            }
            let may_hold_fix = case.state.keeps_fix() || matches!(case.state, State::Applying | State::AwaitingReclick | State::RecoveryRequired);
            prop_assert!(may_hold_fix || !fix_may_be_in, "{} hides a write", case.state);
            let is_merged = case.pull_request.as_ref().is_some_and(|pull| pull.status == PullRequestStatus::Merged);
            prop_assert!(fix_may_be_in || is_merged || !case.state.keeps_fix());
            prop_assert!(case.state.is_closed() || case.state == State::RecoveryRequired || case.next_step().is_some());
            let is_outcome = case.state != before.state && !case.state.is_busy() && before.state != State::RecoveryRequired && !case.is_muted && !case.is_offer_asked;
            prop_assert!(!case.is_muted || case.state == State::Applying || case.state == State::RecoveryRequired || case.pull_request.is_some() || case.next_step().is_none());
            prop_assert!(!is_outcome || case.news.iter().any(|news| news.push.is_some()), "{} was not pushed", case.state);
            prop_assert_eq!(case.count, dumps);
        }
    }
}
