//! Pull requests on GitHub and GitLab, against stand-ins. `tests/e2e/pull_requests.rs` has a real Gitea.

#[path = "../../../tests/support/forges/mod.rs"]
mod forges;

use std::cell::RefCell;
use std::path::Path;
use std::time::Duration;

use abap::values::Privacy;
use abap::{Include, Source, Sources};
use cases::samples::{self, START};
use cases::{Actor, Branch, Case, ChangedObject, Decision, Event, Evidence, Instruction, PullRequestStatus, State};
use forges::{Kind, Loss, Pull, PullState, StandIn, TOKEN, refusal};

use super::branch::NotSent;
use super::pull_request::open;
use crate::config::{Config, Environment};
use crate::error::{Remedy, StepError};
use crate::forge::Forge;

const KINDS: [Kind; 2] = [Kind::GitHub, Kind::GitLab];
const MAIN: &str = "src/sales/#ns#cl_a.clas.abap";
const TESTS: &str = "src/sales/#ns#cl_a.clas.testclasses.abap";
const FILES: [(&str, &str); 5] = [
    ("archive/#ns#cl_a.clas.abap", "older.\n"),
    ("src/package.devc.xml", "<a/>"),
    ("src/sales/#ns#cl_0.clas.abap", "other.\n"),
    ("src/sales/#ns#cl_1.clas.abap", "another.\n"),
    (MAIN, "\u{feff}ä.\r\nold.\r\n"),
];

struct Delivery {
    server: StandIn,
    case: Case,
}

impl Delivery {
    /// A fix with a test has just been approved.
    async fn approved(kind: Kind) -> Self {
        let case = Case::open("DEV", "signature", Default::default(), samples::occurrence(0));
        let mut delivery = Self { server: StandIn::start(kind, &FILES).await, case };
        delivery.approve("ä.\nold.", "ä.\nnew.", "test.");
        delivery
    }

    fn approve(&mut self, old: &str, new: &str, test: &str) {
        let sources = |main, test| {
            Sources::from_iter([(Include::Main, Source::new(main)), (Include::TestClasses, Source::new(test))])
        };
        let mut proposed = samples::proposed(Evidence::Proven);
        let Event::Proposed { proposal, diagnosis, .. } = &mut proposed else { unreachable!() };
        let part =
            ChangedObject { original: sources(old, ""), intended: sources(new, test), ..samples::changed("/NS/CL_A") };
        (proposal.change, proposal.repository) = (part.into(), Some(self.server.url.clone()));
        diagnosis.cause = format!("/merge {new}");
        let retry = Event::Instructed { instruction: Instruction::Retry, note: None, by: Actor::LinkHolder };
        let approve = Event::Decided { decision: Decision::Approve, by: Actor::LinkHolder };
        let retry = self.case.state.is_closed().then_some(retry);
        for event in retry.into_iter().chain([Event::AnalysisStarted, proposed, approve]) {
            self.case.on(event, START).unwrap();
        }
    }

    fn forge_with(&self, token: &str, more: &str) -> Forge {
        let text = format!(
            "[[system]]\nname = 'DEV'\nurl = ''\nclient = '001'\nuser = 'A'\ndump_users = ['*']\n\
             [system.git]\nurl = '{}'\ntoken_env = 'TOKEN'\n{more}",
            self.server.url
        );
        let environment = Environment::parse(&format!("TOKEN={token}")).unwrap();
        let config = Config::parse(&text, Path::new("watcher.toml"), environment).unwrap();
        Forge::of(&config, config.system().unwrap()).unwrap().unwrap()
    }

    /// As a watcher that has just started, and knows only what the case has saved.
    async fn send_with(&mut self, settings: &str) -> Result<(), StepError> {
        let (forge, before) = (self.forge_with(TOKEN, settings), self.case.clone());
        let (case, privacy) = (RefCell::new(&mut self.case), Privacy::new("seed", false, Vec::new()));
        let save = |branch: &Branch| Ok(case.borrow_mut().on(Event::CommitBegins(branch.clone()), START)?);
        let event =
            match open(forge.repository().await?, &privacy, &before, before.proposal.as_ref().unwrap(), save).await {
                Ok(event) => event,
                Err(NotSent::Refused { reason, advice }) => Event::PullRequestRefused { reason, advice },
                Err(NotSent::Error(error)) => return Err(error),
            };
        Ok(self.case.on(event, START)?)
    }

    async fn send(&mut self) {
        self.send_with("").await.unwrap();
    }

    /// Says whether there was a write with this number.
    async fn send_losing(&mut self, write: usize, loss: Loss) -> bool {
        let done = self.server.state().writes;
        self.server.state().lost_write = Some((done + write, loss));
        let sent = self.send_with("").await;
        let is_lost = self.server.state().lost_write.take().is_none();
        if let Err(error) = sent {
            assert!(is_lost && error.remedy() == Remedy::Retry, "{error}");
            self.send().await;
        }
        is_lost
    }

    fn branch(&self) -> String {
        self.case.branch.as_ref().unwrap().name(&self.case.id)
    }

    fn on_branch(&self, path: &str) -> Option<String> {
        self.server.state().history.files_on(&self.branch()).get(path).cloned()
    }

    fn pulls(&self) -> Vec<Pull> {
        self.server.state().history.pulls.clone()
    }
}

fn losses() -> impl Iterator<Item = (Kind, Loss)> {
    KINDS.into_iter().flat_map(|kind| [(kind, Loss::Request), (kind, Loss::Reply)])
}

#[tokio::test]
async fn whichever_write_is_lost_there_is_one_pull_request_with_the_fix_and_the_test() {
    for (kind, loss) in losses() {
        for write in 1.. {
            let mut delivery = Delivery::approved(kind).await;
            let is_lost = delivery.send_losing(write, loss).await;
            let [Pull { branch, target, body, .. }] = &delivery.pulls()[..] else {
                panic!("{kind:?} {loss:?} {write}")
            };
            assert!(*branch == delivery.branch() && target == "main" && body.contains("`/merge ä. new.`"), "{body}");
            assert_eq!(delivery.on_branch(MAIN).unwrap(), "\u{feff}ä.\r\nnew.\r\n");
            assert_eq!(delivery.on_branch(TESTS).unwrap(), "test.\r\n");
            assert_eq!(delivery.server.state().history.branches.len(), 2);
            assert_eq!(delivery.server.state().history.branches["main"], 0);
            let list = if kind == Kind::GitHub { "pull" } else { "-/merge_requests" };
            assert_eq!(delivery.case.pull_request.unwrap().url, format!("{}/{list}/1", delivery.server.url));
            if !is_lost {
                assert!(write > 3);
                break;
            }
        }
    }
}

#[tokio::test]
async fn whichever_write_is_lost_a_later_fix_on_newer_source_replaces_the_earlier_one() {
    for (kind, loss) in losses() {
        for write in 1.. {
            let mut delivery = Delivery::approved(kind).await;
            delivery.send().await;
            delivery.server.state().history.push("main", MAIN, "edited.\n");
            delivery.approve("edited.", "better.", "");
            let is_lost = delivery.send_losing(write, loss).await;
            let [Pull { body, .. }] = &delivery.pulls()[..] else { panic!("{kind:?} {loss:?} {write}") };
            assert!(
                body.contains("better.") && delivery.case.message.starts_with("Updated"),
                "{}",
                delivery.case.message
            );
            assert_eq!([delivery.on_branch(MAIN), delivery.on_branch(TESTS)], [Some("better.\n".into()), None]);
            let has_caught_up = delivery.server.state().history.has_all_of(&delivery.branch(), "main");
            assert_eq!([has_caught_up, !body.contains("Before you merge")], [kind == Kind::GitHub; 2], "{write}");
            if !is_lost {
                assert!(write > 3);
                break;
            }
        }
    }
}

#[tokio::test]
async fn its_own_pull_request_is_found_behind_pages_of_forks_even_if_it_was_merged_meanwhile() {
    for (kind, last_write) in [(Kind::GitHub, 5), (Kind::GitLab, 3)] {
        let mut delivery = Delivery::approved(kind).await;
        delivery.server.state().lost_write = Some((last_write, Loss::Reply));
        delivery.send_with("").await.unwrap_err();
        let fork = Pull { is_from_fork: true, ..delivery.pulls()[0].clone() };
        delivery.server.state().history.pulls.extend(vec![fork; 5]);
        delivery.server.state().history.pulls[0].state = PullState::Merged;
        delivery.send().await;
        assert_eq!(
            (delivery.case.pull_request.as_ref().unwrap().number, delivery.server.state().writes),
            (1, last_write)
        );
    }
}

#[tokio::test]
async fn each_status_is_read_and_a_closed_pull_request_is_left_as_it_is() {
    for kind in KINDS {
        let mut delivery = Delivery::approved(kind).await;
        delivery.send().await;
        let forge = delivery.forge_with(TOKEN, "");
        for (state, status) in [
            (PullState::Open, PullRequestStatus::Open),
            (PullState::Merged, PullRequestStatus::Merged),
            (PullState::Closed, PullRequestStatus::Closed),
        ] {
            delivery.server.state().history.pulls[0].state = state;
            assert_eq!(forge.repository().await.unwrap().api.pull(1).await.unwrap().status, status);
        }
        let closed = delivery.pulls().remove(0);
        delivery.approve("ä.\nold.", "better.", "");
        delivery.send().await;
        assert_eq!((&delivery.pulls()[0], &delivery.pulls()[1].branch), (&closed, &format!("{}-2", closed.branch)));
    }
}

#[tokio::test]
async fn other_text_than_the_source_or_a_reviewers_commit_is_never_written_over() {
    for kind in KINDS {
        let refused = |delivery: &Delivery, writes, words: &str| {
            assert!(
                delivery.case.state == State::Failed && delivery.case.message.contains(words),
                "{}",
                delivery.case.message
            );
            assert_eq!(delivery.server.state().writes, writes);
        };
        let mut delivery = Delivery::approved(kind).await;
        delivery.send_with("folder = 'abap'").await.unwrap();
        refused(&delivery, 0, "No pull request was opened, since there is no file #ns#cl_a.clas.abap (in /abap of");
        delivery.approve("ä.\nnewer.", "better.", "");
        delivery.send().await;
        refused(&delivery, 0, &format!("{MAIN} is not the source that the fix was made from"));

        delivery.approve("ä.\nold.", "new.", "");
        delivery.send().await;
        let (branch, writes) = (delivery.branch(), delivery.server.state().writes);
        delivery.server.state().history.push(&branch, MAIN, "reviewed.\n");
        delivery.approve("ä.\nold.", "better.", "");
        delivery.send().await;
        refused(&delivery, writes, "The pull request was not updated, since somebody else has changed");
    }
}

#[tokio::test]
async fn a_rate_limit_is_waited_out_without_another_request() {
    let soon = &(jiff::Timestamp::now().as_second() + 900).to_string();
    for (kind, status, message, headers, seconds) in [
        (Kind::GitHub, 403, "", &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", soon)][..], 700..=901),
        (Kind::GitHub, 403, "", &[("retry-after", "30"), ("x-ratelimit-remaining", "7")], 31..=31),
        (Kind::GitHub, 403, "You have exceeded a secondary rate limit", &[("x-ratelimit-reset", soon)], 61..=61),
        (Kind::GitHub, 429, "", &[("retry-after", "99999999999")], 3601..=3601),
        (Kind::GitLab, 429, "", &[("ratelimit-remaining", "0"), ("ratelimit-reset", soon)], 700..=901),
        (Kind::GitLab, 429, "", &[("retry-after", "600")], 601..=601),
        (Kind::GitLab, 429, "", &[], 61..=61),
    ] {
        let delivery = Delivery::approved(kind).await;
        let (forge, mut reply) = (delivery.forge_with(TOKEN, ""), refusal(status, message));
        let repository = forge.repository().await.unwrap();
        for (name, value) in headers {
            reply.headers_mut().insert(*name, value.parse().unwrap());
        }
        delivery.server.state().next_reply = Some(reply);
        let remedy = repository.target_head().await.unwrap_err().remedy();
        let is_in_time = |pause: Duration| seconds.contains(&pause.as_secs());
        assert!(matches!(remedy, Remedy::Wait(pause) if is_in_time(pause)), "{headers:?}: {remedy:?}");
        let requests = delivery.server.state().requests;
        assert!(repository.target_head().await.unwrap_err().reason().contains("rate limit"));
        assert_eq!(delivery.server.state().requests, requests);
    }
}

#[tokio::test]
async fn a_refusal_names_its_cause_and_never_the_token() {
    for kind in KINDS {
        let delivery = Delivery::approved(kind).await;
        let error = delivery.forge_with("wrong", "").repository().await.err().unwrap();
        assert!(error.reason().contains("does not accept the token"), "{error}");
        let forge = delivery.forge_with(TOKEN, "branch = 'release/9'");
        let repository = forge.repository().await.unwrap();
        assert!(
            repository.may_push && repository.target_head().await.unwrap_err().reason().contains("no branch release/9")
        );
        for (status, words, remedy) in [
            (403, "does not let the token", Remedy::RetryAFewTimes),
            (301, "points to another address", Remedy::RetryAFewTimes),
            (200, "something else than its API describes", Remedy::RetryAFewTimes),
            (503, "out of order", Remedy::Retry),
        ] {
            delivery.server.state().next_reply = Some(refusal(status, TOKEN));
            let error = repository.target_head().await.unwrap_err();
            assert!(
                error.reason().contains(words) && !error.reason().contains(TOKEN) && error.remedy() == remedy,
                "{error}"
            );
        }
    }
}
