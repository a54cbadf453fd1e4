//! A case whose fix goes to the repository.

use super::transitions::{after, moves_after};
use super::*;

const APPROVED: &str = "AnalysisStarted Pull Approve";
const OPEN: &str = "AnalysisStarted Pull Approve CommitBegins PullRequestOpened";
const RECLICK: &str = "AnalysisStarted PullChecked Approve CommitBegins PullRequestOpened SeenMerged Verified";

#[test]
fn a_fix_for_a_pull_request_is_never_written_or_undone() {
    for (ways, moves) in [
        (&[APPROVED][..], "CommitBegins ForeignWork>stale GaveUp>failed Postponed PullRequestRefused>failed"),
        (&[APPROVED, "Later"], "ForeignWork>stale GaveUp>failed Postponed PullRequestRefused>failed TimedOut>expired"),
        (
            &[APPROVED, "CommitBegins Later"],
            "CommitBegins GaveUp>failed Postponed PullRequestOpened>pull_request_open PullRequestRefused>failed",
        ),
        (
            &[OPEN, "SeenMerged"],
            "Done FailedInPlace>failed Mute Postponed PullRequestUnseen Reopened>queued Reviewed SeenMerged Verified>fixed",
        ),
        (&[OPEN, "SeenMerged Verified"], "Mute Postponed Reopened>queued Reviewed"),
        (&[OPEN, "SeenMerged Verified Reopened"], "AnalysisStarted>analyzing Mute>diagnosed Postponed"),
        (&[RECLICK], "Broken>failed Works>fixed"),
    ] {
        assert_eq!(moves_after(ways), moves, "{ways:?}");
    }
    assert_eq!(after(&[RECLICK]).0.held_objects().count(), 0);
}

#[test]
fn only_a_pull_request_that_is_open_or_not_yet_in_sap_is_followed() {
    for (way, step) in [
        ("", Some(Step::Follow)),
        ("Mute", Some(Step::Follow)),
        ("SeenOpen Dump", Some(Step::Review)),
        ("SeenMerged Dump", Some(Step::Follow)),
        ("Retry AnalysisStarted Pull Reject", Some(Step::Follow)),
        ("Retry AnalysisStarted Pull Reject SeenClosed", None),
        ("SeenClosed", None),
        ("SeenMerged Done", None),
        ("SeenMerged Verified", None),
        ("SeenMerged FailedInPlace", None),
    ] {
        assert_eq!(after(&[OPEN, way]).0.next_step().map(|(step, _)| step), step, "{way}");
    }
}

#[test]
fn a_merge_brings_back_the_fix_that_the_pull_request_holds() {
    let (case, _) = after(&[OPEN, "Retry AnalysisStarted PullChecked Reject SeenMerged Verified"]);
    assert_eq!((case.state, case.proposal.unwrap().evidence), (State::Fixed, Evidence::Proven));
}

#[test]
fn an_approval_for_a_pull_request_is_none_for_a_write() {
    let (mut case, _) = after(&[APPROVED]);
    case.proposal.as_mut().unwrap().repository = None;
    assert!(case.approved().is_none());
}

#[test]
fn each_change_is_pushed_once_and_so_is_a_repository_that_stays_away() {
    let looks = "SeenOpen PullRequestUnseen SeenOpen SeenClosed SeenClosed SeenOpen";
    let (case, _) = after(&[OPEN, looks, &"PullRequestUnseen ".repeat(5), "SeenMerged SeenMerged Verified"]);
    let pushes = Vec::from_iter(case.news.iter().filter(|news| news.push.is_some()).map(|news| &news.text));
    let expected = ["Approve opens", "Opened", "was closed", "is open", "Cannot follow", "was merged", "tests pass"];
    assert!(pushes.len() == 7 && pushes.iter().zip(expected).all(|(text, part)| text.contains(part)), "{pushes:#?}");
}
