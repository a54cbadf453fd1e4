//! The cases as the page sees them.

use anyhow::Result;
use jiff::Timestamp;
use proposal_web::{Answer, CaseView, Decision, ProposalView, QuestionKind, TimelineEntry, Tone, Unavailable};

use crate::case::{Ask, Case, Proposal, Reply, State, Voice};
use crate::crash;
use crate::store::Store;

pub struct Cases(pub Store);

#[async_trait::async_trait]
impl proposal_web::Cases for Cases {
    async fn view(&self, id: &str, key: &str) -> Result<Option<CaseView>, Unavailable> {
        let Some(case) = self.0.case(id).map_err(unavailable)?.filter(|case| case.key.matches(key)) else {
            return Ok(None);
        };
        let timeline = self.0.timeline(id).map_err(unavailable)?;
        Ok(Some(view(
            &case,
            timeline.into_iter().map(|entry| TimelineEntry { at: entry.at, text: entry.text }).collect(),
        )))
    }

    async fn decide(&self, id: &str, token: &str, decision: Decision) -> Result<Answer, Unavailable> {
        // A wrong token must not cost a write.
        let case = self.0.case(id).map_err(unavailable)?;
        if !case.is_some_and(|case| case.questions.iter().any(|question| question.token.matches(token))) {
            return Ok(Answer::Unknown);
        }
        let decide = |case: &mut Case| Ok(case.decide(decision, Voice::Token(token), Timestamp::now()));
        let (case, reply) = self.0.change(id, decide).map_err(unavailable)?;
        if reply == Reply::Counted {
            crash::at("decision");
        }
        let (key, message) = (case.key.reveal().to_owned(), case.message);
        Ok(match reply {
            Reply::Counted | Reply::Repeated => Answer::Recorded { key, message },
            Reply::Closed => Answer::Closed { key, message },
            Reply::NeverAsked => Answer::Unknown,
        })
    }
}

fn view(case: &Case, timeline: Vec<TimelineEntry>) -> CaseView {
    let diagnosis = case.diagnosis.as_ref();
    let question = case.open_question(Timestamp::now()).map(|question| proposal_web::Question {
        kind: match question.ask {
            Ask::Approval => QuestionKind::Approval,
            Ask::Reclick => QuestionKind::Reclick,
        },
        token: question.token.reveal().to_owned(),
        expires: question.expires,
    });
    CaseView {
        id: case.id.clone(),
        state: case.state.to_string(),
        tone: match case.state {
            State::AwaitingApproval | State::AwaitingReclick => Tone::Asking,
            State::Fixed => Tone::Good,
            State::Failed | State::RecoveryRequired => Tone::Bad,
            _ => Tone::Neutral,
        },
        status: case.state.label().into(),
        message: case.message.clone(),
        busy: case.state.is_busy(),
        system: case.system.clone(),
        runtime_error: case.runtime_error().into(),
        place: case.brief.place(),
        count: case.count,
        last_seen: case.last_seen,
        cause: diagnosis.map(|diagnosis| diagnosis.cause.clone()),
        drafted_by: diagnosis.map(|diagnosis| diagnosis.drafted_by.clone()),
        data_action: diagnosis.and_then(|diagnosis| diagnosis.data_action()),
        proposal: case.proposal.as_ref().map(proposal_view),
        question,
        timeline,
    }
}

fn proposal_view(proposal: &Proposal) -> ProposalView {
    ProposalView {
        target: proposal.target.to_string(),
        system: proposal.system.clone(),
        transport: proposal.transport.as_ref().map(|request| format!("{} ({})", request.number, request.description)),
        behaviour_change: proposal.behaviour_change.clone(),
        evidence: proposal.evidence.as_str().into(),
        evidence_details: proposal.evidence_details.clone(),
        warnings: proposal.warnings.clone(),
        diff: proposal.diff(),
        test_source: proposal.test_source.clone(),
        binding: proposal.binding().to_string(),
    }
}

fn unavailable(error: anyhow::Error) -> Unavailable {
    tracing::warn!("the page cannot reach the cases: {error:#}");
    Unavailable
}
