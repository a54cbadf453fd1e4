//! One script gives one result, whichever engine and API plays it. The agent is the real Claude Code.

use engines::{Analysis, Api, Engine, KeyField, MissingRow, ModelSettings, Objection, Verdict};
use serde_json::json;

use super::bench::Bench;
use super::case::{self, CLASS, bad_fix, good_fix};
use crate::model::{self, Answer, Model};

type Connect = fn(&Model) -> Box<dyn Engine>;

pub struct Played {
    pub analysis: Analysis,
    pub bench: Bench,
    /// The body of the last request, which holds the whole conversation.
    pub conversation: String,
}

pub async fn play(script: &[Answer], bench: impl Fn() -> Bench) -> Vec<Played> {
    let engines: [Connect; 3] = [
        |model| Box::new(case::builtin(case::model_settings(model, Api::Anthropic))),
        |model| Box::new(case::builtin(case::model_settings(model, Api::OpenAi))),
        |model| Box::new(case::claude(case::claude_settings(model))),
    ];
    let mut results = Vec::new();
    for engine in engines {
        let (model, bench) = (Model::playing(script.to_vec()), bench());
        let analysis = engine(&model).analyze(&bench).await;
        assert_eq!(model.refusals(), [""; 0]);
        let requests = model.requests();
        assert_eq!(bench.usage().calls as usize, requests.len(), "every call is booked");
        assert!(bench.usage().dollars > 0.0 && !bench.kept().contains(model::KEY));
        results.push(Played {
            analysis: analysis.unwrap(),
            bench,
            conversation: requests.last().unwrap().text.clone(),
        });
    }
    results
}

#[tokio::test]
async fn a_refused_draft_goes_back_with_its_reason_and_the_next_one_holds() {
    let results = play(&[Answer::Try(bad_fix()), Answer::Try(good_fix())], Bench::new).await;
    for Played { analysis, bench, conversation } in &results {
        let Verdict::CodeFix { draft, behaviour_change } = &analysis.conclusion.verdict else { panic!("{analysis:?}") };
        assert_eq!(draft.target.edits[0].new, case::MENDED);
        assert_eq!(draft.test.as_deref(), Some("CLASS ltc_case_7 DEFINITION FOR TESTING. ENDCLASS."));
        assert_eq!(*behaviour_change, good_fix().behaviour_change);
        assert_eq!(bench.state().trials.len(), 2);
        assert!(conversation.contains("expected 12 (the actual value was 0)"), "{conversation}");
    }
    let names: Vec<&str> = results.iter().map(|played| played.analysis.drafted_by.as_str()).collect();
    assert_eq!(names[..2], ["builtin (claude-opus-5-5)"; 2]);
    assert!(names[2].starts_with("agent (Claude Code, claude-"), "{names:?}");
}

#[tokio::test]
async fn claims_about_hashes_and_tests_count_for_nothing_and_four_rounds_end_it() {
    let mut boast = bad_fix().conclusion();
    (boast["base"], boast["evidence"], boast["tests_passed"]) = (json!("0000"), json!("proven"), json!(true));
    for Played { analysis, bench, .. } in play(&[Answer::Conclude(boast)], Bench::new).await {
        assert_eq!(analysis.conclusion.verdict, Verdict::Unsure);
        assert!(analysis.conclusion.cause.starts_with("The scripted cause. No draft held in 4 rounds."));
        let state = bench.state();
        assert_eq!(state.trials.len(), 4);
        assert!(state.trials.iter().all(|draft| draft.target.base == state.objects[&case::class(CLASS)].hash()));
    }
}

#[tokio::test]
async fn a_missing_key_has_the_dumps_value_and_a_false_verdict_goes_back() {
    let script = [
        Answer::verdict("already_changed", "It is gone."),
        Answer::data_fix("No\n\u{1b}tariff.", "ztariff", &[("pieces", "@parcel-pieces"), ("zone", "invented")]),
    ];
    for Played { analysis, conversation, .. } in play(&script, Bench::new).await {
        let key = vec![
            KeyField { column: "PIECES".into(), variable: Some("PARCEL-PIECES".into()), value: Some("0".into()) },
            KeyField { column: "ZONE".into(), variable: None, value: None },
        ];
        assert_eq!(analysis.conclusion.verdict, Verdict::DataFix(MissingRow { table: "ZTARIFF".into(), key }));
        assert_eq!(analysis.conclusion.cause, "No tariff.");
        assert!(conversation.contains("no object of the case changed after the dump"));
    }
}

#[tokio::test]
async fn the_reading_tools_serve_what_the_evidence_lacks() {
    let script = [
        Answer::Call("read_source", json!({ "object": "zcl_freight", "method": "tariff_77" })),
        Answer::Call("read_source", json!({ "object": "../secrets" })),
        Answer::Call("search", json!({ "pattern": "ZCL_F*" })),
        Answer::Call("where_used", json!({ "object": CLASS })),
        Answer::Call("read_variables", json!({ "frame": 9 })),
        Answer::verdict("out_of_scope", "Not ours."),
    ];
    for Played { analysis, conversation, .. } in play(&script, || Bench::with_source(&case::source(100, 0))).await {
        assert_eq!(analysis.conclusion.verdict, Verdict::OutOfScope);
        let found = ["METHOD tariff_77.", "Tariff 77.", "CLAS/OC ZCL_FREIGHT", "CLAS/OC ZCL_SHIPPING"];
        for text in found.into_iter().chain(["is not an ABAP object name", "no such frame"]) {
            assert!(conversation.contains(text), "{text} is not in {conversation}");
        }
    }
}

#[tokio::test]
async fn an_edit_made_while_the_model_thought_is_noticed_and_shown() {
    let bench = || {
        let bench = Bench::new();
        bench.state().foreign_edit = Some(format!("* Changed meanwhile\n{}", case::source(0, 0)));
        bench
    };
    for Played { analysis, bench, conversation } in play(&[Answer::Try(good_fix())], bench).await {
        let Verdict::CodeFix { draft, .. } = analysis.conclusion.verdict else { panic!("{analysis:?}") };
        assert_ne!(bench.state().trials[0].target.base, draft.target.base);
        assert!(
            conversation.contains("the source changed after it was read") && conversation.contains("Changed meanwhile")
        );
    }
}

#[tokio::test]
async fn a_test_that_passes_on_changed_code_means_already_changed() {
    let bench = || {
        let mut bench = Bench::new();
        bench.briefing.suspects[0].changed_since_dump = true;
        bench.state().objection = Some(Objection::PassesWithoutFix);
        bench
    };
    for played in play(&[Answer::Try(good_fix())], bench).await {
        assert_eq!(played.analysis.conclusion.verdict, Verdict::AlreadyChanged);
    }
}

#[tokio::test]
async fn a_model_without_tools_answers_in_json() {
    for api in [Api::Anthropic, Api::OpenAi] {
        let wrapped = format!("Let me think {{a}}.\n```json\n{}\n```\nDone {{", good_fix().conclusion());
        let model = Model::playing([Answer::Try(bad_fix()), Answer::Say(wrapped)]);
        let engine = case::builtin(ModelSettings { tools: false, ..case::model_settings(&model, api) });
        let analysis = engine.analyze(&Bench::new()).await.unwrap();
        assert!(matches!(analysis.conclusion.verdict, Verdict::CodeFix { .. }), "{analysis:?}");
        assert!(model.requests().iter().all(|r| r.body.get("tools").is_none() && r.text.contains("json_schema")));

        let empty_fix = json!({ "cause": "Theirs.", "verdict": "out_of_scope", "target": "", "edits": [], "test": "", "behaviour_change": "" });
        model.play_for("", [Answer::Conclude(empty_fix)]);
        assert_eq!(engine.analyze(&Bench::new()).await.unwrap().conclusion.verdict, Verdict::OutOfScope);
    }
}
