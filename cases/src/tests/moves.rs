//! What a person's moves lead to.

use super::transitions::{ASKED, FIXED, WRITING, after};
use super::*;

#[test]
fn a_fix_can_be_undone_after_its_dump_has_come_back() {
    for since in ["", "AnalysisStarted", "AnalysisStarted Diagnosed", ASKED, "AnalysisStarted Proposed Reject"] {
        let (case, _) = after(&[FIXED, "Dump Reopened", since, "Undo"]);
        assert!(case.is_restoring() && case.approved().is_some() && case.earlier_fixes.is_empty(), "{since}");
        assert_eq!(after(&[FIXED, "Dump Reopened", since, "Undo ForeignWork"]).0.state, State::Unconfirmed);
    }
    let (two_fixes, _) = after(&[FIXED, "Reopened", FIXED, "Undo OriginalBack"]);
    assert_eq!(two_fixes.state_when_told(Instruction::Undo), Some(State::Applying));
}

#[test]
fn a_restore_that_keeps_failing_is_pushed_once_and_urgently() {
    for (ways, expected) in
        [([WRITING, "FailedInPlace"], &[true][..]), ([FIXED, "Undo"], &[true]), ([ASKED, "Approve"], &[])]
    {
        let (mut case, now) = after(&ways);
        case.news.clear();
        for tries in 1..10 {
            let delay = Delay { until: now, tries, faults: 0 };
            case.on(Event::Postponed { reason: "SAP does not answer".into(), delay }, now).unwrap();
        }
        let pushes = case.news.iter().filter_map(|news| news.push.as_ref());
        assert_eq!(Vec::from_iter(pushes.map(|push| push.is_urgent)), expected, "{ways:?}");
    }
}

#[test]
fn only_a_persons_wish_for_another_try_renews_the_budget() {
    for (way, is_renewed) in [("SentBack", true), ("Reject Retry", true), ("Reject Reopened", false)] {
        assert_eq!(after(&[ASKED, way]).0.budget_since.is_some(), is_renewed, "{way}");
    }
}

#[test]
fn a_note_holds_until_the_case_is_analyzed_afresh() {
    for (way, notes) in [("Proposed SentBack", 2), ("Diagnosed Retry", 0), ("Diagnosed Reopened", 0)] {
        assert_eq!(after(&[ASKED, "SentBack AnalysisStarted", way]).0.notes.len(), notes, "{way}");
    }
}

#[test]
fn unmute_puts_back_what_was_there() {
    assert_eq!(after(&[ASKED, "Mute Unmute Offered"]).0.state, State::AwaitingApproval);
    assert_eq!(after(&[ASKED, "Reject Mute Unmute"]).0.state, State::Rejected);
    assert_eq!(after(&["Mute Unmute"]).0.state, State::Queued);
}

#[test]
fn a_pause_does_not_count_against_an_approval() {
    let (mut case, now) = after(&[ASKED, "Approve Later"]);
    assert!(case.is_held_by_pause() && case.approval_has_lapsed(now));
    case.on(Event::Resumed { after: HOUR }, now).unwrap();
    assert!(!case.approval_has_lapsed(now) && case.approval_has_lapsed(now + HOUR));
}

#[test]
fn whatever_only_a_person_can_move_on_is_waiting_until_it_is_done() {
    for way in ["AnalysisStarted Diagnosed", "AnalysisStarted GaveUp", "AnalysisStarted Proposed Later TimedOut"] {
        assert_eq!(after(&[way]).0.standing(), Standing::WithPerson, "{way}");
        assert_eq!(after(&[way, "Done"]).0.standing(), Standing::Closed, "{way}");
        assert_eq!(after(&[way, "Done Reopened", way]).0.standing(), Standing::WithPerson, "{way}");
    }
}

#[test]
fn a_case_that_is_set_aside_never_hides_a_write() {
    for (way, state) in [("AnalysisStarted", State::Failed), (WRITING, State::RecoveryRequired), (FIXED, State::Fixed)]
    {
        let (case, _) = after(&[way, "Dump SetAside"]);
        assert_eq!((case.state, case.next_step()), (state, None));
        assert!(case.news.last().unwrap().push.as_ref().unwrap().text.starts_with("Set aside"));
    }
}

/// Lets the watcher take its steps. Like the rules, its engine has a fix unless there is a note to follow.
fn settle(case: &mut Case, now: Timestamp) {
    while let Some((step, _)) = case.next_step().filter(|_| !case.state.is_asking()) {
        let name = match step {
            Step::Analyze if case.state == State::Queued => "AnalysisStarted",
            Step::Analyze if case.notes.is_empty() => "Proposed",
            Step::Analyze => "Diagnosed",
            Step::Write if !case.has_begun_writing() => "WriteBegins",
            Step::Write if case.is_restoring() => "OriginalBack",
            Step::Write => "Verified",
            Step::OfferAgain => "Offered",
            _ => "Reopened",
        };
        case.on(all_events().into_iter().find(|event| label(event) == name).unwrap(), now).unwrap();
    }
}

proptest! {
    #[test]
    fn after_any_moves_of_a_person_one_more_leads_back_to_a_proposal(picks in prop::collection::vec(any::<prop::sample::Index>(), 0..40)) {
        let is_persons = |event: &Event| matches!(event, Event::Decided { .. } | Event::SentBack { .. } | Event::Instructed { .. });
        let moves = Vec::from_iter(all_events().into_iter().filter(is_persons));
        let (mut case, now) = after(&[ASKED]);
        for pick in picks {
            case.on(pick.get(&moves).clone(), now).ok();
            settle(&mut case, now);
            let leads_back = |event: &Event| {
                let mut case = case.clone();
                case.on(event.clone(), now).is_ok() && { settle(&mut case, now); case.state == State::AwaitingApproval }
            };
            prop_assert!(case.state == State::AwaitingApproval || case.state.keeps_fix() || moves.iter().any(leads_back), "{}", case.state);
        }
    }
}
