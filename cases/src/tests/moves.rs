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

/// Lets the watcher take its steps. Like the rules, its engine has the fix unless there is a note to follow.
fn settle(case: &mut Case, fix: &Event, now: Timestamp) {
    case.time_out_if_due(now);
    while let Some((step, _)) = case.next_step().filter(|_| !case.state.is_asking()) {
        let name = match step {
            Step::Analyze if case.state == State::Queued => "AnalysisStarted",
            Step::Analyze if case.notes.is_empty() => "Proposed",
            Step::Analyze => "Diagnosed",
            Step::Write if case.is_opening_pull_request() => {
                case.on(Event::CommitBegins(Branch::default()), now).unwrap();
                "PullRequestOpened"
            }
            Step::Write if !case.has_begun_writing() => "WriteBegins",
            Step::Write if case.is_restoring() => "OriginalBack",
            Step::Write => "Verified",
            Step::OfferAgain => "Offered",
            Step::Follow => return,
            _ => "Reopened",
        };
        case.on([fix.clone()].into_iter().chain(events()).find(|event| label(event) == name).unwrap(), now).unwrap();
    }
}

/// What the case's page has a button for.
fn offered(case: &Case, now: Timestamp) -> Vec<Event> {
    let by = || Actor::LinkHolder;
    let decided = |decision| Event::Decided { decision, by: by() };
    let sent_back = |note: &str| Event::SentBack { note: note.into(), by: by() };
    let mut moves = match case.open_question(now).map(|question| question.kind) {
        Some(QuestionKind::Approval) => {
            vec![decided(Decision::Approve), decided(Decision::Reject), sent_back(""), sent_back("A note.")]
        }
        Some(QuestionKind::Reclick) => vec![decided(Decision::Works), decided(Decision::Broken)],
        None => Vec::new(),
    };
    for instruction in Instruction::ALL.into_iter().filter(|told| case.state_when_told(*told).is_some()) {
        let notes = [None].into_iter().chain((instruction == Instruction::Retry).then(|| Some("A note.".into())));
        moves.extend(notes.map(|note| Event::Instructed { instruction, note, by: by() }));
    }
    moves
}

proptest! {
    /// To let an hour pass is a move too. A fix that is in SAP has to be undone first.
    #[test]
    fn after_any_moves_of_a_person_one_that_is_offered_leads_back_to_a_proposal(
        fix in prop::sample::select(vec![proposed(Evidence::Proven), proposed(Evidence::Checked), proposed_as_pull_request(Evidence::Proven)]),
        picks in prop::collection::vec(prop::option::weighted(0.85, any::<prop::sample::Index>()), 0..25),
    ) {
        let after_move = |case: &Case, event: &Event, now| {
            let mut case = case.clone();
            case.on(event.clone(), now).expect("an offered move is taken");
            settle(&mut case, &fix, now);
            case
        };
        let (mut case, mut now) = after(&[]);
        settle(&mut case, &fix, now);
        for pick in picks {
            match pick {
                Some(pick) => case = after_move(&case, pick.get(&offered(&case, now)), now),
                None => now += HOUR,
            }
            settle(&mut case, &fix, now);
            let undo = Event::Instructed { instruction: Instruction::Undo, note: None, by: Actor::LinkHolder };
            let is_in_sap = case.state.keeps_fix() || case.state == State::AwaitingReclick;
            let case = if is_in_sap { after_move(&case, &undo, now) } else { case.clone() };
            let leads_back = |event: &Event| after_move(&case, event, now).state == State::AwaitingApproval;
            prop_assert!(offered(&case, now).iter().any(leads_back) || case.state == State::AwaitingApproval, "{}", case.state);
        }
    }
}
