//! What each event does in each situation, and what a case keeps of it.

use super::*;

pub const ASKED: &str = "AnalysisStarted Proposed";
pub const WRITING: &str = "AnalysisStarted Proposed Approve WriteBegins";
pub const FIXED: &str = "AnalysisStarted Proposed Approve WriteBegins Verified";
const RECLICK: &str = "AnalysisStarted Checked Approve WriteBegins Verified";

/// The case after these events, and the time. An hour passes at `Later`, and `Checked` proposes a fix with no test.
/// `Pull` and `PullChecked` propose one for a pull request.
pub fn after(ways: &[&str]) -> (Case, Timestamp) {
    let (mut case, mut now) = (Case::open("DEV", "signature", Dump::default(), occurrence(0)), START);
    for name in ways.iter().flat_map(|way| way.split_whitespace()) {
        match name {
            "Later" => now += HOUR,
            "Dump" => case.count_repeat(occurrence(case.count as u32)),
            "Checked" => case.on(proposed(Evidence::Checked), now).unwrap(),
            "Pull" => case.on(proposed_as_pull_request(Evidence::Proven), now).unwrap(),
            "PullChecked" => case.on(proposed_as_pull_request(Evidence::Checked), now).unwrap(),
            _ => case.on(all_events().into_iter().find(|event| label(event) == name).unwrap(), now).unwrap(),
        }
    }
    (case, now)
}

/// The events that the case takes, each with its new state if it has one.
pub fn moves_after(ways: &[&str]) -> String {
    let (before, now) = after(ways);
    let taken = all_events().into_iter().filter(|event| !matches!(event, Event::SetAside { .. })).filter_map(|event| {
        let (mut case, name) = (before.clone(), label(&event));
        case.on(event, now).ok()?;
        Some(if case.state == before.state { name } else { format!("{name}>{}", case.state) })
    });
    Vec::from_iter(std::collections::BTreeSet::from_iter(taken)).join(" ")
}

#[test]
fn each_situation_allows_these_moves_and_no_others() {
    for (ways, moves) in [
        (&[""][..], "AnalysisStarted>analyzing Mute>diagnosed Postponed"),
        (
            &["AnalysisStarted"],
            "AnalysisStarted Blocked>queued Diagnosed>diagnosed GaveUp>failed Postponed Proposed>awaiting_approval",
        ),
        (&["Mute"], "Postponed Retry>queued Reviewed Unmute>queued"),
        (&[ASKED], "Approve>applying Mute>rejected Reject>rejected Reminded SentBack>queued"),
        (&[ASKED, "Later"], "Mute>rejected TimedOut>expired"),
        (&[ASKED, "Later TimedOut"], "Done Mute Offer Postponed Reopened>queued Retry>queued Reviewed"),
        (
            &[ASKED, "Later TimedOut Offer"],
            "Mute NotOffered Offered>awaiting_approval Postponed Reopened>queued Retry>queued Reviewed",
        ),
        (&[ASKED, "Approve"], "ForeignWork>stale GaveUp>failed Postponed RequestLost>stale WriteBegins"),
        (&[ASKED, "Approve Later"], "ForeignWork>stale GaveUp>failed Postponed RequestLost>stale TimedOut>expired"),
        (
            &[WRITING, "Later"],
            "Activated FailedInPlace ForeignWork>recovery_required Postponed RequestLost>recovery_required Verified>fixed WriteBegins",
        ),
        (
            &[WRITING, "FailedInPlace WriteBegins"],
            "ForeignWork>recovery_required OriginalBack>restored Postponed RequestLost>recovery_required RestoreRefused>recovery_required WriteBegins",
        ),
        (&[WRITING, "ForeignWork"], "Keep>stale Undo>applying"),
        (&[FIXED], "Mute Postponed Reopened>queued Reviewed Undo>applying"),
        (
            &[FIXED, "Undo Later"],
            "ForeignWork>fixed OriginalBack>restored Postponed RequestLost>fixed RestoreRefused>recovery_required WriteBegins",
        ),
        (
            &[FIXED, "Undo WriteBegins"],
            "ForeignWork>recovery_required OriginalBack>restored Postponed RequestLost>recovery_required RestoreRefused>recovery_required WriteBegins",
        ),
        (&[RECLICK], "Broken>applying Undo>applying Works>fixed"),
        (&[RECLICK, "Later"], "TimedOut>unconfirmed Undo>applying"),
    ] {
        assert_eq!(moves_after(ways), moves, "{ways:?}");
    }
    for (ways, state) in [(&[WRITING][..], State::Stale), (&[WRITING, "FailedInPlace"], State::RecoveryRequired)] {
        let (mut case, now) = after(ways);
        case.on(Event::ForeignWork { found: Vec::new(), beside_ours: false }, now).unwrap();
        assert_eq!(case.state, state, "with none of our text in SAP");
    }
}

#[test]
fn each_situation_has_its_next_step() {
    let at = |seconds| START + SignedDuration::from_secs(seconds);
    for (ways, step) in [
        (&[ASKED][..], Some((Step::Remind, at(2700)))),
        (&[ASKED, "Reminded"], Some((Step::TimeOut, at(3600)))),
        (&[RECLICK], Some((Step::TimeOut, at(3600)))),
        (&[ASKED, "Approve ForeignWork"], Some((Step::AnalyzeAfresh, at(30)))),
        (&[ASKED, "Dump Later TimedOut"], None),
        (&[ASKED, "Later TimedOut Dump Postponed"], Some((Step::Review, START))),
        (&[ASKED, "Later TimedOut Offer"], Some((Step::OfferAgain, START))),
        (&[ASKED, "Later TimedOut Offer NotOffered"], None),
        (&[ASKED, "Dump Reject"], Some((Step::Review, START))),
        (&[ASKED, "Dump Reject Reviewed"], None),
        (&[ASKED, "Dump Mute"], None),
    ] {
        assert_eq!(after(ways).0.next_step(), step, "{ways:?}");
    }
}

#[test]
fn a_case_keeps_what_its_next_analysis_needs() {
    let (reopened, _) = after(&[FIXED, "Dump Dump Reopened"]);
    assert_eq!((reopened.dump, reopened.repeats), (occurrence(1), vec![occurrence(2)]));
    assert!(reopened.earlier_fixes.len() == 1 && reopened.proposal.is_none());
    assert!(after(&[ASKED, "Reject Retry"]).0.earlier_fixes.is_empty());
    assert!(after(&["Postponed AnalysisStarted"]).0.delay.is_some());

    let (proposal, (sent_back, _)) = (after(&[ASKED]).0.proposal.unwrap(), after(&[ASKED, "SentBack"]));
    assert!(sent_back.has_turned_down(&proposal) && !after(&[ASKED]).0.has_turned_down(&proposal));
    let note = sent_back.notes[0].for_engine();
    assert!(note.starts_with("A note.") && note.ends_with(&proposal.change.diff()), "{note}");
}

#[test]
fn the_token_for_instructions_is_spent_by_each_move_and_by_nothing_else() {
    for (event, is_spent) in [("Postponed", false), ("Mute", true), ("Reopened", true)] {
        let (mut case, now) = after(&[FIXED]);
        let token = case.instruction_token.clone();
        case.on(all_events().into_iter().find(|other| label(other) == event).unwrap(), now).unwrap();
        assert_eq!(case.instruction_token.matches(token.reveal()), !is_spent, "{event}");
        assert_eq!((token.reveal().len(), format!("{token:?}")), (32, "(secret)".into()));
    }
}

#[test]
fn an_instruction_that_was_followed_already_changes_nothing() {
    use Instruction::*;
    for (ways, instruction, note, reply) in [
        (&[FIXED][..], Undo, None, Some(Reply::Counted)),
        (&[FIXED, "Undo"], Undo, None, Some(Reply::Repeated)),
        (&[WRITING], Undo, None, None),
        (&[FIXED, "Undo RestoreRefused"], Undo, None, Some(Reply::Counted)),
        (&[ASKED], Offer, None, Some(Reply::Repeated)),
        (&[ASKED, "Later"], Offer, None, Some(Reply::Counted)),
        (&[ASKED, "Later TimedOut Offer"], Offer, None, Some(Reply::Repeated)),
        (&[""], Retry, None, Some(Reply::Repeated)),
        (&[""], Retry, Some("A note."), None),
        (&[ASKED, "Reject"], Retry, None, Some(Reply::Counted)),
        (&[FIXED], Unmute, None, Some(Reply::Repeated)),
        (&["Mute"], Unmute, None, Some(Reply::Counted)),
    ] {
        let (mut case, now) = after(ways);
        assert_eq!(case.instruct(instruction, note, Actor::LinkHolder, now).ok(), reply, "{ways:?} {instruction:?}");
    }
}

#[test]
fn a_tap_on_an_older_push_is_a_repeat_only_until_the_next_proposal() {
    for (ways, reply) in [(&[RECLICK][..], Reply::Repeated), (&[FIXED, "Reopened", ASKED], Reply::Closed)] {
        let (mut case, now) = after(ways);
        let token = case.questions[0].token.clone();
        assert_eq!(
            case.decide(Decision::Approve, None, Credential::Token(token.reveal()), Actor::LinkHolder, now),
            reply
        );
    }
    let (mut case, now) = after(&[ASKED]);
    case.decide(Decision::Reject, Some("No."), Credential::Command { binding: None }, Actor::LinkHolder, now);
    assert_eq!((case.state, case.notes.len()), (State::Queued, 1));
}
