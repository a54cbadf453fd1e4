//! What a model or an agent can hand in beside one edit: several objects, further tests, a test alone, a suggestion.

use abap::Include;
use engines::{Api, Engine, ExpectedFrom, Objection, Verdict};
use serde_json::{Value, json};

use super::bench::Bench;
use super::both::{Played, play};
use super::case::{self, CALLER, CLASS, FAILING, MENDED, good_fix};
use crate::model::{Answer, Model};

async fn analyze(script: Vec<Answer>, bench: &Bench) -> (Verdict, String) {
    let model = Model::playing(script);
    let analysis = case::builtin(case::model_settings(&model, Api::Anthropic)).analyze(bench).await.unwrap();
    (analysis.conclusion.verdict, model.requests().pop().unwrap().text)
}

#[tokio::test]
async fn a_fix_changes_several_objects_and_says_why_its_result_is_right() {
    let mut answer = good_fix().conclusion();
    answer["edits"] = json!([
        { "object": "zcl_shipping", "include": "implementations", "old": "", "new": "* Local." },
        { "old": FAILING, "new": MENDED },
        { "object": CALLER, "old": "cost = 12", "new": "cost = 12 pieces = 1" },
    ]);
    answer["expected_because"] = json!("The comment says that bulk goods count as one.");
    (answer["nearby_test"], answer["bad_input_test"]) = (json!("CLASS near."), json!(""));
    let (Verdict::CodeFix { draft, .. }, _) = analyze(vec![Answer::Conclude(answer)], &Bench::new()).await else {
        panic!("it is no fix");
    };
    let changed: Vec<_> = draft.objects().map(|own| (own.object.to_string(), own.edits.len())).collect();
    assert_eq!(changed, [(CLASS.into(), 1), (CALLER.into(), 2)]);
    assert_eq!(draft.others[0].edits[0].include, Include::Implementations);
    assert!(matches!(&draft.expected_from, Some(ExpectedFrom::StatedReason(why)) if why.contains("bulk goods")));
    assert_eq!((draft.nearby_test.as_deref(), draft.bad_input_test), (Some("CLASS near."), None));
}

#[tokio::test]
async fn a_fix_of_six_objects_goes_back() {
    let bench = Bench::new();
    let edit = |n| {
        bench.state().objects.insert(case::class(&format!("ZCL_{n}")), Default::default());
        json!({ "object": format!("ZCL_{n}"), "old": "", "new": "* New." })
    };
    let mut answer = good_fix().conclusion();
    answer["edits"] = (0..6).map(edit).collect::<Value>();
    let (verdict, conversation) = analyze(vec![Answer::Conclude(answer)], &bench).await;
    assert!(verdict == Verdict::Unsure && conversation.contains("at most 5 objects"));
    assert!(bench.state().trials.is_empty());
}

#[tokio::test]
async fn a_test_that_was_tried_alone_comes_with_a_suggestion() {
    let suggestion = |old: &str| {
        let mut answer = good_fix().conclusion();
        (answer["verdict"], answer["question"]) = (json!("suggestion"), json!("Is bulk one piece?"));
        answer["edits"][0]["old"] = json!(old);
        Answer::Conclude(answer)
    };
    let test = json!({ "target": CLASS, "test": "CLASS alone." });
    let script = [Answer::Call("try_test", test), suggestion("not there"), suggestion(FAILING)];
    for Played { analysis, bench, conversation } in play(&script, Bench::new).await {
        let Verdict::Suggestion { draft, question, .. } = &analysis.conclusion.verdict else { panic!("{analysis:?}") };
        assert_eq!((draft.target.edits[0].new.as_str(), question.as_str()), (MENDED, "Is bulk one piece?"));
        assert_eq!(analysis.conclusion.reproduction.unwrap().test, "CLASS alone.");
        assert!(conversation.contains("The test repeats the dump") && conversation.contains("is not in the include"));
        assert!(bench.state().trials.is_empty());
    }
}

#[tokio::test]
async fn a_last_draft_that_only_lacks_its_proof_is_a_suggestion() {
    let lacking = Objection::NoLongerStops("it has no test with a bad input".into());
    for (objection, is_suggested) in [(lacking, true), (Objection::Screened(vec!["a catch-all".into()]), false)] {
        let bench = Bench::new();
        bench.state().objection = Some(objection);
        let mut script = vec![Answer::Say("Prose.".into()); 3];
        script.push(Answer::Try(good_fix()));
        let (verdict, conversation) = analyze(script, &bench).await;
        assert_eq!(matches!(verdict, Verdict::Suggestion { .. }), is_suggested, "{verdict:?}");
        assert!(conversation.contains("Rounds left: 1. If you know the repair"));
    }
}
