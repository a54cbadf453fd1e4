//! Tries the drafts against each other, and says whether the evidence decides for one.
//!
//! A draft is a proposal only if its result has a source, no rival is left standing, and, for a guard, some input still
//! gets through. Any other draft that holds is a suggestion, with the question that is open.

use abap::semantics::Program;

use super::note::{HOW_TO_ANSWER, ReadNote};
use super::reading::comments::Says;
use super::repair::{Approach, Basis, Doubt, Intended, Repair};
use super::sequel::{self, Sequel};
use super::survey::Survey;
use super::trials::{Held, RepairTrials};
use crate::tools::already_changed;
use crate::{Conclusion, Draft, Evidence, ExpectedFrom, Interrupted, Objection, Setback, Verdict, Workbench};

pub(super) enum RulesDecision {
    Concluded(Conclusion),
    Unsure(Doubt),
    SourceChanged,
}

/// With more logic changes in the race than this, the evidence cannot decide anyway.
const MOST_CORRECTIONS: usize = 5;

pub(super) async fn weigh(
    workbench: &dyn Workbench,
    program: &Program,
    survey: Survey,
    note: Option<&ReadNote>,
) -> Result<RulesDecision, Interrupted> {
    let stated = note.and_then(|note| note.says.as_ref());
    let (guards, mut others): (Vec<Repair>, Vec<Repair>) = survey.repairs.into_iter().partition(Repair::is_guard);
    others.sort_by_key(|repair| repair.source().is_none());
    let untried = others.split_off(others.len().min(MOST_CORRECTIONS));
    let mut repairs: Vec<Repair> = others.into_iter().chain(guards).collect();
    if let Some(stated) = stated {
        repairs = repairs.into_iter().filter_map(|repair| as_stated(repair, stated)).collect();
        // A change of logic that happens to give nothing is no answer to "give nothing".
        repairs.sort_by_key(|repair| repair.is_guard() != (*stated == Says::Nothing));
    }

    let mut trials = RepairTrials::new(workbench, program, stated.is_some());
    let (mut held, mut doubt): (Vec<Held>, _) = (Vec::new(), survey.doubt);
    for repair in &repairs {
        let is_needless = match &repair.approach {
            _ if stated.is_some() => !held.is_empty(),
            // Guards are ways to write one reaction, but for one that contests another's source.
            Approach::Guard(_) if matches!(repair.basis, Basis::Contested(_)) => {
                held.iter().any(|own| own.repair.is_guard() && own.repair.source().is_none())
            }
            Approach::Guard(_) => {
                held.iter().any(|own| own.repair.is_guard() || (!repair.has_support() && own.repair.source().is_some()))
            }
            _ => false,
        };
        if is_needless {
            continue;
        }
        match trials.run(repair).await {
            Ok(own) => held.push(own),
            Err(Setback::Error(error)) => return Err(error),
            Err(Setback::Objection(Objection::SourceChanged)) => return Ok(RulesDecision::SourceChanged),
            Err(Setback::Objection(objection)) => {
                if let Some(conclusion) = already_changed(workbench, &repair.draft(), &objection) {
                    return Ok(RulesDecision::Concluded(conclusion));
                }
                // That a mere guess at a logic error fails is no news.
                if repair.is_guard() || repair.source().is_some() || stated.is_some() {
                    doubt = Doubt(format!("the rules drafted one, but {objection}"));
                }
            }
        }
    }
    // A test that was red, and is green with only some of the drafts, speaks for those.
    let most_mended = held.iter().map(|own| own.mended_tests.len()).max().unwrap_or(0);
    held.retain(|own| own.mended_tests.len() == most_mended);
    held.sort_by_key(|own| {
        (own.repair.source().is_none(), !own.repair.has_support() && matches!(own.repair.approach, Approach::Revert))
    });
    let mut held = held.into_iter();
    let Some(mut leader) = held.next() else { return Ok(RulesDecision::Unsure(doubt)) };

    let rival = held.find(|other| is_rival(&leader, other));
    if rival.is_none()
        && leader.evidence == Evidence::Proven
        && leader.repair.source().is_some()
        && let Some(Sequel { question, both }) = sequel::find(workbench, program, &leader.repair).await?
    {
        let both = match both {
            Some(both) => Setback::passed_over(trials.run(&both).await)?,
            None => None,
        };
        match both {
            Some(both) => leader = Held { gets_through: leader.gets_through, ..both },
            None => leader.repair.basis = Basis::Open(question),
        }
    }
    let basis = match (note, rival, leader.mended_tests.first(), &leader.repair.basis) {
        (Some(note), ..) => Basis::Source(ExpectedFrom::Person(format!("\"{}\"", note.text))),
        (_, Some(rival), ..) => Basis::Open(undecided(&leader, &rival)),
        // A guard that turns all input away also mends each test that expects an error.
        (.., Some(_), _) | (.., Basis::Source(_)) if !leader.gets_through && leader.evidence == Evidence::Proven => Basis::Open(
            "Does any input get past this check? No existing test does, nor an input near the one that dumped, so it may only hide a logic error.".into(),
        ),
        (.., Some(test), _) => Basis::Source(ExpectedFrom::ExistingTest(format!("{test} fails today, and passes with the fix"))),
        (.., Basis::Source(_)) if !untried.is_empty() => Basis::Open(format!("Is this the right one of many possible changes? Another is: {}", untried[0].change)),
        (.., basis) => basis.clone(),
    };
    Ok(RulesDecision::Concluded(conclusion(leader, basis, workbench.has_system())))
}

/// The repair, held to the result that a person has stated. A guard has been written for that already.
fn as_stated(repair: Repair, stated: &Says) -> Option<Repair> {
    let intended = match (stated, &repair.intended) {
        (Says::Nothing, Intended::Calculated | Intended::Initial) => Intended::Initial,
        (Says::Value(value), Intended::Calculated | Intended::Value(_)) => Intended::Value(value.clone()),
        (Says::Raise, Intended::Raises(_)) => repair.intended.clone(),
        (Says::Skip, Intended::Calculated) if repair.skips_row => Intended::Calculated,
        _ => return None,
    };
    Some(Repair { intended, ..repair })
}

fn is_rival(leader: &Held, other: &Held) -> bool {
    let differs = leader.result != other.result || other.evidence != Evidence::Proven;
    // A guard and a change of logic part ways on other input, even where they agree on this one.
    let is_of_other_kind = leader.repair.is_guard() && other.repair.is_correction();
    (other.repair.has_support() || other.repair.is_correction()) && (differs || is_of_other_kind)
}

fn undecided(leader: &Held, rival: &Held) -> String {
    let own = if let Basis::Open(question) = &leader.repair.basis {
        question.as_str()
    } else {
        "Which of two changes is right?"
    };
    let expects = rival
        .in_words
        .split_once("expects ")
        .map(|(_, rest)| format!(" Its test expects {}", rest.split_inclusive(". ").next().unwrap_or(rest).trim_end()));
    format!("{own} Another change passes the tests too. {}{}", rival.repair.change, expects.unwrap_or_default())
}

fn conclusion(Held { repair, draft, in_words, .. }: Held, basis: Basis, can_answer: bool) -> Conclusion {
    let behaviour_change = format!("{} {in_words}", repair.change).trim_end().to_owned();
    let verdict = match basis {
        Basis::Source(source) => {
            Verdict::CodeFix { draft: Draft { expected_from: Some(source), ..draft }, behaviour_change }
        }
        Basis::Open(question) | Basis::Contested(question) => {
            let question = if can_answer { format!("{question} {HOW_TO_ANSWER}") } else { question };
            Verdict::Suggestion { draft: Draft { expected_from: None, ..draft }, behaviour_change, question }
        }
    };
    Conclusion { cause: repair.cause, verdict, reproduction: None }
}
