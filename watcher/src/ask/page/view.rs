//! A case as the page sees it.

use std::ops::RangeInclusive;

use abap::dump::{Dump, Frame};
use abap::semantics::Program;
use abap::{Include, Object, Sources};
use cases::text::shorten;
use cases::{
    Aim, Case, ChangedObject, Instruction, Proposal, PullRequest, PullRequestStatus, Standing, State, Suggestion,
};
use engines::{Builtin, Engine, Usage};
use jiff::Timestamp;
use proposal_web::{
    BeforeAfter, CaseView, Cost, DumpView, ExtractLine, FileDiff, FrameView, Headline, Progress, ProposalView,
    PullRequestView, QuestionView, Recovery, SuggestionView, TimelineRow, Tone, Write,
};

use crate::error::Result;
use crate::store::{Purpose, SealedEntry, Store};

/// A recursion dumps with thousands of frames. `watcher dump` prints all of a dump.
const MOST_FRAMES: usize = 100;
const MOST_VARIABLES: usize = 200;
const LONGEST_VALUE: usize = 500;
/// How many lines of the source extract stand on either side of the one that dumped.
const EXTRACT_CONTEXT: usize = 6;

pub fn of(store: &Store, case: &Case, needs_code: bool) -> Result<CaseView> {
    let (diagnosis, proposal) = (case.diagnosis.as_ref(), case.proposal.as_ref());
    let dump = store.shown_dump(&case.id)?;
    let usage: Usage = store.transcript(&case.id)?.iter().map(|exchange| exchange.usage).sum();
    let question = case
        .open_question(Timestamp::now())
        .map(|question| QuestionView { kind: question.kind, token: question.token.reveal().to_owned() });
    let timeline = store.timeline(&case.id)?.into_iter().map(|entry| TimelineRow { at: entry.at, text: entry.text });
    let (paused, proposal_view) = (store.is_paused()?, proposal.map(|proposal| proposal_view(proposal, dump.as_ref())));
    let suggestion = diagnosis.and_then(|found| Some(suggestion_view(found.suggestion.as_ref()?, dump.as_ref())));
    let mut headline = headline(store, case, paused)?;
    // SAP counts a method's lines from its start, and a diff counts those of the file.
    let diffs = proposal_view.as_ref().map(|view| &view.changes).or(suggestion.as_ref().map(|view| &view.changes));
    let failing = diffs.into_iter().flatten().find_map(|diff| diff.failing.as_ref());
    if let Some(lines) = failing.filter(|lines| case.summary.line.is_some_and(|line| !lines.contains(&(line as usize))))
    {
        headline.place += &format!(" (line {} of the file)", lines.start());
    }
    Ok(CaseView {
        headline,
        message: message(case, paused),
        is_move_refused: case.is_move_refused,
        paused,
        needs_code,
        cause: diagnosis.map(|diagnosis| diagnosis.cause.clone()),
        drafted_by: diagnosis.map(|diagnosis| diagnosis.drafted_by.clone()),
        has_rules_only: diagnosis.is_some_and(|diagnosis| diagnosis.drafted_by == Builtin::default().name()),
        data_action: diagnosis.and_then(|diagnosis| diagnosis.data_action()),
        origin: diagnosis.and_then(|diagnosis| diagnosis.origin.clone()),
        similar: diagnosis.map(|diagnosis| diagnosis.similar.clone()).unwrap_or_default(),
        suggestion,
        proposal: proposal_view,
        pull_request: case.pull_request.as_ref().map(pull_request_view),
        test_source: proposal.and_then(|fix| fix.test_source.clone()).or_else(|| diagnosis?.reproducing_test.clone()),
        question,
        instructions: Instruction::ALL.into_iter().filter(|told| case.state_when_told(*told).is_some()).collect(),
        instruction_token: case.instruction_token.reveal().to_owned(),
        progress: progress(case).filter(|_| !(paused && case.is_held_by_pause())),
        recovery: recovery(case),
        dump: dump.as_ref().map(dump_view).unwrap_or_default(),
        cost: Cost { calls: usage.calls, tokens: usage.input_tokens + usage.output_tokens, dollars: usage.dollars },
        writes: writes(store, &case.id)?,
        timeline: timeline.collect(),
    })
}

pub fn headline(store: &Store, case: &Case, is_paused: bool) -> Result<Headline> {
    let is_held = is_paused && case.is_held_by_pause();
    Ok(Headline {
        id: case.id.clone(),
        key: case.key.reveal().to_owned(),
        state: case.state.to_string(),
        tone: match case.state {
            State::Fixed => Tone::Good,
            _ if case.standing() == Standing::Closed => Tone::Neutral,
            State::Failed | State::RecoveryRequired => Tone::Bad,
            State::Applying => Tone::Asking,
            _ if case.standing() == Standing::WithPerson => Tone::Asking,
            _ => Tone::Neutral,
        },
        status: if is_held { "Held by the pause" } else { case.label() }.into(),
        busy: case.standing() == Standing::WithWatcher && !is_held,
        muted: case.is_muted,
        system: case.system.clone(),
        package: store.package_of(&case.id)?,
        runtime_error: case.runtime_error().into(),
        place: case.summary.place(),
        count: case.count,
        last_seen: case.last_seen,
        expires: case.open_question(Timestamp::now()).map(|question| question.expires),
    })
}

pub fn writes(store: &Store, case_id: &str) -> Result<Vec<Write>> {
    let write = |SealedEntry { at, entry, .. }| {
        let is_restore = entry.action != Purpose::Fix.action();
        Some(Write {
            at,
            is_restore,
            file: entry.file?,
            before: entry.before?.to_string(),
            after: entry.after?.to_string(),
        })
    };
    Ok(store.writes_of(case_id)?.into_iter().filter_map(write).collect())
}

fn message(case: &Case, is_paused: bool) -> String {
    match &case.pull_request {
        _ if is_paused && case.is_unwritten() => "It is approved, and goes on when the pause ends.".into(),
        // The link stands right below.
        Some(pull) => case.message.replace(&pull.url, &format!("#{}", pull.number)),
        None => case.message.clone(),
    }
}

fn pull_request_view(pull: &PullRequest) -> PullRequestView {
    let status = match pull.status {
        PullRequestStatus::Open => "open",
        PullRequestStatus::Closed => "closed",
        PullRequestStatus::Merged => "merged",
    };
    PullRequestView { number: pull.number, url: pull.url.clone(), status }
}

fn progress(case: &Case) -> Option<Progress> {
    if case.proposal.as_ref()?.repository.is_some() {
        return match case.state {
            State::Applying => case.is_opening_pull_request().then_some(Progress::Opening),
            State::PullRequestOpen => Some(Progress::InReview),
            State::PullRequestMerged => Some(Progress::AwaitingPull),
            state => state.keeps_fix().then_some(Progress::Pulled),
        };
    }
    let journal = case.journal.as_ref().filter(|journal| journal.aim == Aim::Fix)?;
    match case.state {
        State::Applying if journal.activated => Some(Progress::Verifying),
        State::Applying if journal.touched => Some(Progress::Writing),
        State::Applying => Some(Progress::Comparing),
        State::Fixed => Some(Progress::Done),
        _ => None,
    }
}

fn recovery(case: &Case) -> Option<Recovery> {
    let stuck = case.left_to_sort_out();
    let against = |known: fn(&ChangedObject) -> &Sources| {
        stuck.iter().flat_map(|(part, found)| changes(&part.object, known(part), found, None)).collect()
    };
    (!stuck.is_empty()).then(|| Recovery {
        against_original: against(|part| &part.original),
        against_fix: against(|part| &part.intended),
    })
}

fn suggestion_view(
    Suggestion { change, behaviour_change, question }: &Suggestion,
    dump: Option<&Dump>,
) -> SuggestionView {
    let changes = change.parts().iter().flat_map(|part| changes(&part.object, &part.original, &part.intended, dump));
    SuggestionView {
        question: question.clone(),
        behaviour_change: behaviour_change.clone(),
        changes: changes.collect(),
    }
}

fn proposal_view(proposal: &Proposal, dump: Option<&Dump>) -> ProposalView {
    let before_after = |subject: &str, before: &str, after: &str| BeforeAfter {
        subject: subject.into(),
        before: before.into(),
        after: after.into(),
    };
    // The new test has a section of its own. Anything else in the test include is a change, and must be seen.
    let diffs = |part: &ChangedObject| {
        let shown = if proposal.test_source.is_some() { &part.fixed() } else { &part.intended };
        changes(&part.object, &part.original, shown, dump)
    };
    ProposalView {
        target: proposal.change.to_string(),
        system: proposal.system.clone(),
        repository: proposal.repository.clone(),
        transport: proposal.transport.as_ref().map(|request| format!("{} ({})", request.number, request.description)),
        behaviour_change: proposal.behaviour_change.clone(),
        observed: proposal.observed.as_ref().map(|seen| before_after(&seen.input, &seen.before, &seen.after)),
        evidence: proposal.evidence.as_str().into(),
        evidence_details: proposal.evidence_details.clone(),
        test_results: proposal
            .test_results
            .iter()
            .map(|test| before_after(&test.name, &test.before, &test.after))
            .collect(),
        warnings: proposal.warnings.clone(),
        fences: proposal.fences.clone(),
        changes: proposal.change.parts().iter().flat_map(diffs).collect(),
        binding: proposal.binding().to_string(),
    }
}

fn changes(object: &Object, old: &Sources, new: &Sources, dump: Option<&Dump>) -> Vec<FileDiff> {
    let failing = dump.and_then(|dump| failing_lines(dump, object, old));
    let change = |include| FileDiff {
        file: object.file_name(include),
        old: old.get(include).to_string(),
        new: new.get(include).to_string(),
        failing: failing.clone().filter(|(stopped_in, _)| *stopped_in == include).map(|(_, lines)| lines),
    };
    old.differences(new).into_iter().map(change).collect()
}

/// The statement that dumped, if it is in the target.
fn failing_lines(dump: &Dump, target: &Object, sources: &Sources) -> Option<(Include, RangeInclusive<usize>)> {
    dump.stop_object().filter(|(stopped, _)| stopped == target)?;
    let program = Program::of(target, sources);
    let place = program.stop(dump)?.place?;
    Some((place.include(), place.line() as usize..=*place.lines.end() as usize))
}

fn dump_view(dump: &Dump) -> DumpView {
    let stop = dump.source.iter().position(|line| line.stop).unwrap_or_default();
    let extract = dump.source.iter().take(stop + EXTRACT_CONTEXT + 1).skip(stop.saturating_sub(EXTRACT_CONTEXT));
    let variables = dump.variables().iter().take(MOST_VARIABLES);
    DumpView {
        short_text: dump.short_text.clone(),
        extract: extract
            .map(|line| ExtractLine { number: line.number as usize, text: line.text.clone(), failing: line.stop })
            .collect(),
        stack: dump.stack.iter().take(MOST_FRAMES).map(frame_view).collect(),
        variables: variables
            .map(|variable| (variable.name.clone(), shorten(&variable.value.to_string(), LONGEST_VALUE).into()))
            .collect(),
    }
}

fn frame_view(frame: &Frame) -> FrameView {
    let class = frame.class.clone().or_else(|| frame.global_class().map(|class| class.to_string()));
    let (owner, joint) = class.map_or((frame.program.clone(), ", "), |class| (Some(class), "=>"));
    let parts: Vec<String> = [owner, frame.procedure.clone()].into_iter().flatten().collect();
    FrameView { number: frame.number, name: parts.join(joint), line: frame.line }
}
