//! What a person is told about each event: what happened, whether SAP was changed, and what to do next.

use crate::{Aim, Case, Decision, Event, Instruction, MissingData, Proposal, Secret, State};

/// An entry for the case's timeline, and the push that goes with it.
#[derive(Debug, Clone)]
pub struct News {
    pub text: String,
    pub push: Option<Push>,
}

/// A push, without its link. That is added when it is sent.
#[derive(Debug, Clone)]
pub struct Push {
    pub title: String,
    pub text: String,
    pub case_id: Option<String>,
    /// The token of the question that it asks.
    pub token: Option<Secret>,
    pub is_urgent: bool,
}

/// A write that may have left SAP between two texts is pushed when it has failed this often in a row.
const TRIES_BEFORE_ALARM: u32 = 3;

impl Push {
    /// One that is about no case.
    pub fn alert(title: impl Into<String>, text: impl Into<String>, is_urgent: bool) -> Self {
        Self { title: title.into(), text: text.into(), case_id: None, token: None, is_urgent }
    }
}

pub(crate) enum Words {
    None,
    Quiet(String),
    Pushed(String),
    /// The last push once more, under this heading and with this timeline entry. The case's message stays.
    Again(&'static str, &'static str),
}

impl Case {
    /// The case is still in the state before the event.
    pub(crate) fn words_for(&self, event: &Event, next: State) -> Words {
        use Words::{Pushed, Quiet};
        if let Some(words) = self.words_about_pull_request(event, next) {
            return words;
        }
        let system = self.proposal.as_ref().map_or(&self.system, |proposal| &proposal.system);
        let not_yet = self.where_not_fixed();
        let target = self.proposal.as_ref().map(|proposal| proposal.change.to_string()).unwrap_or_default();
        let aim = self.aim();
        let nothing = if self.earlier_fixes.is_empty() { "Nothing" } else { "Nothing more" };
        let sort_out = format!(
            "Compare the texts and sort them out in your editor. Then choose Undo to get the original back, or Keep to \
             leave {target} as it is."
        );
        let by = match event {
            Event::Decided { by, .. } | Event::SentBack { by, .. } | Event::Instructed { by, .. } => by.phrase(),
            _ => String::new(),
        };
        match event {
            Event::AnalysisStarted if self.state == State::Queued => Quiet("Looking for the cause.".into()),
            Event::AnalysisStarted | Event::WriteBegins { .. } | Event::CommitBegins(_) => Words::None,
            // Those have their words already.
            Event::PullRequestOpened { .. }
            | Event::PullRequestRefused { .. }
            | Event::PullRequestSeen { .. }
            | Event::PullRequestUnseen { .. } => Words::None,
            Event::Diagnosed { advice, .. } => Pushed(format!("{advice} {nothing} was changed in {system}.")),
            Event::Proposed { proposal, .. } => {
                let Proposal { change: target, system, .. } = proposal;
                let request =
                    proposal.request().map(|number| format!(" It goes into request {number}.")).unwrap_or_default();
                let evidence = proposal.evidence.in_words();
                Pushed(format!(
                    "A fix for {target} in {system} is ready, and {evidence}.{request} Nothing changes until you approve."
                ))
            }
            Event::Blocked { object: (_, object), by } => {
                Quiet(format!("Waiting until case {by} is done with {object}."))
            }
            Event::Decided { decision, .. } => match decision {
                Decision::Approve => Quiet(format!("Approved {by}. Writing the fix to {target}.")),
                Decision::Reject => Pushed(format!("Rejected {by}. {target} was not changed.")),
                Decision::Works => Pushed(format!("Confirmed {by}. The fix stays in {target} in {system}.{not_yet}")),
                Decision::Broken => {
                    Quiet(format!("Reported {by} as still broken. Putting the original {target} back."))
                }
            },
            Event::SentBack { note, .. } if note.is_empty() => {
                Quiet(format!("Rejected {by}. {target} was not changed. Trying again."))
            }
            Event::SentBack { note, .. } => {
                Quiet(format!("Rejected {by}, with the note “{note}”. {target} was not changed. Trying again."))
            }
            Event::Instructed { instruction, note, .. } => Quiet(match instruction {
                Instruction::Undo => {
                    let target = self
                        .applied_fixes()
                        .last()
                        .filter(|_| self.state != State::RecoveryRequired)
                        .map_or(target, |fix| fix.change.to_string());
                    format!("Undo asked for {by}. Putting the original {target} back.")
                }
                Instruction::Keep if next == State::Failed => {
                    "SAP is left as it is. The next such dump starts a new try.".into()
                }
                Instruction::Done => format!("Marked as done {by}. If it dumps again, the case is reopened."),
                Instruction::Keep => format!("{target} is left as it is. The dump will be analyzed afresh."),
                Instruction::Offer => {
                    format!("Asked {by} to offer the fix again. Checking that {target} is unchanged.")
                }
                Instruction::Retry => {
                    let note = note.as_ref().map(|note| format!(", with the note “{note}”")).unwrap_or_default();
                    format!("Another analysis was asked for {by}{note}.")
                }
                Instruction::Mute => format!("Muted {by}. Such dumps are counted, and neither analyzed nor pushed."),
                Instruction::Unmute => format!("Unmuted {by}. Such dumps are looked at again."),
            }),
            Event::Offered { .. } => Pushed(format!(
                "The fix for {target} in {system} is offered again, over the same source. Nothing changes until you \
                 approve."
            )),
            Event::NotOffered { reason } => Quiet(format!(
                "The fix cannot be offered again: {reason}. {nothing} was changed. Another analysis brings a new one."
            )),
            Event::Reminded => Words::Again("Expires soon", "Reminded: the proposal expires soon."),
            Event::LinksRenewed if self.state.is_asking() => Words::Again("New link", "The link was renewed."),
            Event::LinksRenewed | Event::Resumed { .. } => Words::None,
            Event::SetAside { reason } => Pushed(match next {
                State::RecoveryRequired => {
                    format!("Set aside: {reason}. The fix may be partly in {target}. {sort_out}")
                }
                _ => format!(
                    "Set aside: {reason}. {nothing} was changed in {system}. The next such dump starts a new try."
                ),
            }),
            Event::Unreadable => Pushed(
                "Set aside: the stored case cannot be read. Its page and the audit record have each text that was written \
                 for it. Check those objects, then choose Keep."
                    .into(),
            ),
            Event::Activated => Quiet(format!("The fix is written to {target} and activated. Verifying it in place.")),
            Event::TimedOut => Pushed(match self.state {
                State::AwaitingReclick => {
                    format!("Nobody said whether it works. The fix stays in {target}, and can be undone.")
                }
                State::Applying => format!(
                    "The approval ran out before {target} could be written. It was not changed. The fix can be offered \
                     again, and the next such dump brings a new proposal."
                ),
                _ => format!(
                    "Nobody decided in time. {target} was not changed. The fix can be offered again, and the next such \
                     dump brings a new proposal."
                ),
            }),
            Event::Postponed { .. } if self.state.is_closed() => Words::None,
            Event::Postponed { reason, delay } => {
                let standing = match aim {
                    Some(Aim::Fix) if !self.is_touched() => {
                        format!("{target} is not changed yet, and the approval stays good")
                    }
                    Some(Aim::Fix) => format!("The fix may be partly in {target}"),
                    Some(_) => format!("The fix may still be in {target}"),
                    None => format!("{nothing} was changed"),
                };
                let text = format!("Held up: {reason}. {standing}. The watcher tries again by itself.");
                let is_at_risk = self.state == State::Applying && !self.is_unwritten();
                if is_at_risk && delay.tries == TRIES_BEFORE_ALARM { Pushed(text) } else { Quiet(text) }
            }
            Event::GaveUp { reason } => Pushed(format!(
                "Gave up: {reason}. {nothing} was changed in {system}. The next such dump starts a new try."
            )),
            Event::Verified { .. } if next == State::Fixed => {
                Pushed(format!("The fix is active in {target} in {system}, and its tests pass there.{not_yet}"))
            }
            Event::Verified { .. } => Pushed(format!(
                "The fix is active in {target} in {system}. Do again what caused the dump, and say whether it works."
            )),
            Event::FailedInPlace { reason } => Quiet(format!("{reason} Putting the original {target} back.")),
            Event::OriginalBack => {
                let reason = if let Some(Aim::Restore(reason)) = aim { reason } else { "The fix was undone." };
                let earlier =
                    if self.earlier_fixes.is_empty() { "" } else { " An earlier fix stays, and can be undone too." };
                Pushed(format!("{reason} The original {target} is active again in {system}.{earlier}"))
            }
            Event::ForeignWork { .. } => Pushed(match next {
                State::Stale => format!(
                    "Somebody changed {target}, or saved a draft of it, after the fix was made. Their work is kept, and \
                     the fix is not in. The dump will be analyzed afresh."
                ),
                State::RecoveryRequired => format!(
                    "Somebody else edited {target} while the fix was in it, so the watcher stopped writing. {sort_out}"
                ),
                _ => format!(
                    "{target} was changed after the fix, so nothing was undone. The case has the diff to take out by hand."
                ),
            }),
            Event::RestoreRefused { reason } => {
                Pushed(format!("The original {target} is saved again, but {reason}. {sort_out}"))
            }
            Event::RequestLost { reason } => Pushed(match next {
                State::Stale => format!("{target} was not changed, since {reason}. The dump will be analyzed afresh."),
                State::RecoveryRequired => {
                    format!("The fix may be in {target}, and the watcher cannot write: {reason}. {sort_out}")
                }
                _ => format!("The fix stays in {target}, since {reason}."),
            }),
            Event::Reviewed { new_keys, .. } if new_keys.is_empty() => Words::None,
            Event::Reviewed { new_keys, .. } => {
                let actions: Vec<String> = new_keys.iter().map(MissingData::public_action).collect();
                Pushed(format!("It dumped with another key. {} {nothing} was changed in {system}.", actions.join(" ")))
            }
            Event::Reopened { reason, is_edited: true, .. } => Pushed(format!(
                "{reason} Somebody has edited {target} since, so the fix may be gone. It will be analyzed again."
            )),
            Event::Reopened { reason, .. } if self.state.keeps_fix() => {
                Pushed(format!("{reason} The fix stays in {target} while the dump is analyzed again."))
            }
            Event::Reopened { reason, .. } => Quiet(format!("{reason} It will be analyzed again.")),
        }
    }

    /// A sentence on the system that dumped, if the fix went into another one.
    pub(crate) fn where_not_fixed(&self) -> String {
        let Some(proposal) = self.proposal.as_ref().filter(|proposal| proposal.system != self.system) else {
            return String::new();
        };
        let vehicle = proposal.request().map_or("the fix".into(), |number| format!("request {number}"));
        format!(" {} still runs the old code until {vehicle} gets there.", self.system)
    }

    /// The case is in its new state.
    pub(crate) fn announce(&mut self, words: Words) {
        match words {
            Words::None => {}
            Words::Quiet(text) if text == self.message => {}
            Words::Quiet(text) => self.tell(text),
            Words::Pushed(text) => {
                self.message.clone_from(&text);
                self.news.push(News { text, push: Some(self.push()) });
            }
            Words::Again(heading, text) => {
                let push = Push { title: format!("{heading}: {} ({})", self.title(), self.system), ..self.push() };
                self.news.push(News { text: text.into(), push: Some(push) });
            }
        }
    }

    pub(crate) fn tell(&mut self, text: String) {
        self.message.clone_from(&text);
        self.news.push(News { text, push: None });
    }

    fn push(&self) -> Push {
        let diagnosis =
            self.diagnosis.as_ref().filter(|_| matches!(self.state, State::AwaitingApproval | State::Diagnosed));
        let mut paragraphs = vec![self.message.clone()];
        if let Some(proposal) = self.proposal.as_ref().filter(|_| self.state == State::AwaitingApproval) {
            // Ahead of the cause, which a model may write at any length and a push must cut.
            paragraphs.extend(proposal.warnings.iter().map(|warning| format!("Look twice: {warning}")));
        }
        paragraphs.extend(diagnosis.map(|diagnosis| diagnosis.cause.clone()));
        Push {
            title: format!("{}: {} ({})", self.label(), self.title(), self.system),
            text: paragraphs.join("\n\n"),
            case_id: Some(self.id.clone()),
            token: self.questions.last().filter(|_| self.state.is_asking()).map(|asked| asked.token.clone()),
            is_urgent: matches!(self.state, State::RecoveryRequired | State::Applying),
        }
    }
}
