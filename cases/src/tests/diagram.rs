//! The diagram in the manual, held against the code.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

type Names = BTreeSet<String>;

/// Tries each event, in time and too late, on each kind of case that the events before it lead to.
fn state_diagram() -> String {
    let times = [Timestamp::UNIX_EPOCH, Timestamp::UNIX_EPOCH + SignedDuration::from_hours(1000)];
    let events = all_events();
    let kind = |case: &Case| {
        let journal = case.journal.as_ref().map(|journal| (&journal.aim, journal.touched));
        let evidence = case.proposal.as_ref().map(|proposal| (proposal.verification, proposal.is_written()));
        let pull = case.pull_request.as_ref().map(|pull| pull.status);
        let question = case.questions.last().map(|question| (question.expires, question.answer));
        format!("{:?}", (case.state, journal, evidence, question, pull, case.is_offer_asked, case.is_muted))
    };
    let first = Case::open("DEV", "signature", Dump::default(), occurrence(0));
    let mut diagram = format!("stateDiagram-v2\n    [*] --> {}\n", first.state);
    let (mut to_try, mut seen, mut moves) = (vec![first], Names::new(), BTreeMap::<_, Names>::new());
    while let Some(before) = to_try.pop() {
        let tries = events.iter().flat_map(|event| times.map(|now| (event, now)));
        for (event, now) in tries.filter(|(event, now)| before.state_after(event, *now).is_some()) {
            let mut case = before.clone();
            case.on(event.clone(), now).unwrap();
            if case.state != before.state {
                let order = (before.state as u8, case.state as u8);
                moves.entry((order, format!("{} --> {}", before.state, case.state))).or_default().insert(label(event));
            }
            (case.earlier_fixes, case.news, case.audit) = Default::default();
            if seen.insert(kind(&case)) {
                to_try.push(case);
            }
        }
    }
    diagram.extend(
        moves.into_iter().map(|((_, arrow), labels)| format!("    {arrow}: {}\n", Vec::from_iter(labels).join(", "))),
    );
    diagram
}

#[test]
fn the_diagram_shows_each_transition() {
    let diagram = format!("```mermaid\n{}```", state_diagram());
    assert!(
        std::fs::read_to_string("../docs/contributing/architecture.md").unwrap().contains(&diagram),
        "put this into docs/contributing/architecture.md:\n{diagram}"
    );
}
