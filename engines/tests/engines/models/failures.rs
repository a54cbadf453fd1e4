//! What the built-in engine does when its model fails, its budget ends or it is killed.

use std::time::Duration;

use engines::{Analysis, Api, Engine, ModelSettings, Verdict, WhenUnreachable};
use serde_json::json;

use super::bench::{Bench, wait};
use super::case::{self, CLASS, bad_fix, good_fix};
use crate::model::{self, Answer, Fault, Model};
use crate::process::free_port;

const APIS: [Api; 2] = [Api::Anthropic, Api::OpenAi];

fn assert_fixed(analysis: &Analysis) {
    assert!(matches!(analysis.conclusion.verdict, Verdict::CodeFix { .. }), "{analysis:?}");
}

fn assert_unsure(analysis: &Analysis, why: &str) {
    assert_eq!(analysis.conclusion.verdict, Verdict::Unsure);
    assert!(analysis.conclusion.cause.contains(why), "{analysis:?}");
}

#[tokio::test]
async fn a_short_rate_limit_and_an_overload_are_sat_out_and_cost_nothing() {
    for api in APIS {
        let (model, bench) = (Model::playing([Answer::Try(good_fix())]), Bench::new());
        model.fail_next([Fault::RateLimit(0), Fault::Overloaded]);
        assert_fixed(&case::builtin(case::model_settings(&model, api)).analyze(&bench).await.unwrap());
        assert_eq!((model.requests().len(), bench.usage().calls), (3, 1));
    }
}

#[tokio::test]
async fn a_model_out_of_reach_makes_the_case_wait_and_then_go_on() {
    let outages = [
        (Fault::Overloaded, 3, 2, "overloaded"),
        (Fault::RateLimit(300), 1, 5, "limits the rate"),
        (Fault::SpendCap, 1, 60, "spend limit"),
        (Fault::LowCredit, 1, 60, "spend limit"),
        (Fault::BadKey, 1, 15, "refuses the API key"),
        (Fault::UnknownModel, 1, 15, "check api, url and name"),
        (Fault::WebPage, 1, 15, "check api, url and name"),
        (Fault::Redirect, 1, 15, "307"),
    ];
    for api in APIS {
        for (fault, requests, minutes, reason) in outages {
            let (model, bench) = (Model::playing([Answer::Try(good_fix())]), Bench::new());
            let engine = case::builtin(case::model_settings(&model, api));
            model.fail_always(fault);
            let wait = wait(engine.analyze(&bench).await.unwrap_err());
            assert!(wait.reason.contains(reason) && !wait.reason.contains(model::KEY), "{wait:?}");
            assert_eq!((model.requests().len(), wait.duration), (requests, Duration::from_mins(minutes)), "{fault:?}");
            model.recover();
            assert_fixed(&engine.analyze(&bench).await.unwrap());
            assert_eq!(bench.usage().calls, 1);
        }
    }
}

#[tokio::test]
async fn a_server_that_is_down_or_silent_makes_the_case_wait() {
    let model = Model::playing([Answer::Try(good_fix())]);
    model.fail_always(Fault::Silence);
    let silent = ModelSettings { timeout_seconds: 1, ..case::model_settings(&model, Api::OpenAi) };
    let down = ModelSettings { url: Some(format!("http://127.0.0.1:{}", free_port())), retries: 0, ..silent.clone() };
    for (settings, reason) in [(silent, "no answer in 1 seconds"), (down, "cannot be reached")] {
        let wait = wait(case::builtin(settings).analyze(&Bench::new()).await.unwrap_err());
        assert!(wait.reason.contains(reason), "{wait:?}");
    }
    assert!(model.requests().len() <= 1, "a request that may be billed is not repeated");
}

#[tokio::test]
async fn the_rules_stand_in_if_they_may_and_say_so() {
    for (fault, reason) in [(Fault::Overloaded, "overloaded"), (Fault::TooLong, "prompt is too long")] {
        let (model, bench) = (Model::playing([Answer::Try(good_fix())]), Bench::new());
        model.fail_always(fault);
        let settings = case::model_settings(&model, Api::Anthropic);
        let engine = case::builtin(ModelSettings { when_unreachable: WhenUnreachable::Rules, ..settings });
        let analysis = engine.analyze(&bench).await.unwrap();
        assert!(analysis.drafted_by.starts_with("builtin (rules), because") && analysis.drafted_by.contains(reason));
        let by_rules = engines::Builtin::default().analyze(&Bench::new()).await.unwrap();
        assert_eq!(analysis.conclusion, by_rules.conclusion);

        model.recover();
        assert_eq!(engine.analyze(&bench).await.unwrap(), analysis, "a restart stays with the rules");
    }
}

#[tokio::test]
async fn what_would_fail_again_ends_as_unsure_after_one_request() {
    for (api, fault, why) in [
        (Api::Anthropic, Fault::Refusal, "declined"),
        (Api::OpenAi, Fault::Refusal, "declined"),
        (Api::Anthropic, Fault::ContextFull, "does not fit into the model's context"),
        (Api::OpenAi, Fault::TooLong, "prompt is too long"),
    ] {
        let model = Model::playing([Answer::Try(good_fix())]);
        model.fail_always(fault);
        let analysis = case::builtin(case::model_settings(&model, api)).analyze(&Bench::new()).await.unwrap();
        assert_unsure(&analysis, why);
        assert_unsure(&analysis, "A number was divided by zero.");
        assert_eq!(model.requests().len(), 1);
    }
}

#[tokio::test]
async fn a_cut_or_garbled_answer_is_paid_for_but_never_used() {
    for api in APIS {
        let (model, bench) = (Model::playing([Answer::Try(bad_fix()), Answer::Try(good_fix())]), Bench::new());
        model.fail_next([Fault::Cut]);
        model.fail_after(1, Fault::Garbled);
        assert_fixed(&case::builtin(case::model_settings(&model, api)).analyze(&bench).await.unwrap());
        assert_eq!((bench.usage().calls, bench.state().trials.len()), (4, 2));
        assert!(model.requests()[1].text.contains("cut off at 16000 tokens"));
    }
}

#[tokio::test]
async fn invalid_answers_go_back_with_their_flaw_for_four_rounds() {
    let mut no_edits = good_fix().conclusion();
    no_edits["edits"] = json!([]);
    let script = [
        Answer::Say("I would add a check.".into()),
        Answer::verdict("fixed", "All is well."),
        Answer::Conclude(no_edits),
        Answer::verdict("data_fix", "A row is missing."),
    ];
    for api in APIS {
        let (model, bench) = (Model::playing(script.clone()), Bench::new());
        let analysis = case::builtin(case::model_settings(&model, api)).analyze(&bench).await.unwrap();
        assert_unsure(&analysis, "No draft held in 4 rounds. Of the last one, a data_fix needs missing_row");
        for flaw in ["it was prose", "unknown variant `fixed`", "at least one edit"] {
            assert!(model.requests()[3].text.contains(flaw), "{flaw}");
        }
        assert!(bench.state().trials.is_empty());
    }
}

#[tokio::test]
async fn a_model_that_only_reads_is_stopped_by_the_budget_or_after_twelve_calls() {
    for (calls, dollars, requests, why) in [
        (0, 5.0, 0, "budget"),
        (2, 5.0, 2, "budget"),
        (50, 1e-6, 1, "budget"),
        (50, 5.0, 12, "no conclusion in 12 calls"),
    ] {
        let (model, mut bench) =
            (Model::playing([Answer::Call("last_change", json!({ "object": CLASS }))]), Bench::new());
        bench.budget = engines::Allowance { calls, dollars };
        assert_unsure(&case::builtin(case::model_settings(&model, Api::Anthropic)).analyze(&bench).await.unwrap(), why);
        assert_eq!(model.requests().len(), requests);
    }
}

#[tokio::test]
async fn a_call_is_booked_at_the_configured_prices() {
    for api in APIS {
        let (model, bench) = (Model::playing([Answer::Try(good_fix())]), Bench::new());
        let settings =
            ModelSettings { input_price: Some(1e6), output_price: Some(3e6), ..case::model_settings(&model, api) };
        case::builtin(settings).analyze(&bench).await.unwrap();
        let usage = bench.usage();
        assert_eq!(usage.input_tokens, model.requests()[0].text.len() as u64 / 4);
        assert!(usage.output_tokens > 0);
        assert_eq!(usage.dollars, (usage.input_tokens + 3 * usage.output_tokens) as f64);
    }
}

#[tokio::test]
async fn after_a_crash_at_any_write_no_answer_is_paid_for_again() {
    let script =
        [Answer::Call("where_used", json!({ "object": CLASS })), Answer::Try(bad_fix()), Answer::Try(good_fix())];
    for api in APIS {
        let (model, undisturbed) = (Model::playing(script.clone()), Bench::new());
        let engine = case::builtin(case::model_settings(&model, api));
        let expected = engine.analyze(&undisturbed).await.unwrap();
        assert_fixed(&expected);
        let writes = undisturbed.state().writes;
        for write in 1..=writes {
            let bench = Bench::new();
            bench.state().crash_after = Some(write);
            assert!(engine.analyze(&bench).await.is_err());
            assert_eq!(engine.analyze(&bench).await.unwrap(), expected);
            assert_eq!((model.requests().len(), bench.usage().calls), (3 * (write + 1), 3), "write {write}");
        }
    }
}

#[tokio::test]
async fn a_conversation_is_not_carried_on_with_another_model() {
    let (model, bench) = (Model::playing([Answer::Try(bad_fix()), Answer::Try(good_fix())]), Bench::new());
    model.fail_after(1, Fault::SpendCap);
    wait(case::builtin(case::model_settings(&model, Api::Anthropic)).analyze(&bench).await.unwrap_err());
    assert_fixed(&case::builtin(case::model_settings(&model, Api::OpenAi)).analyze(&bench).await.unwrap());
    assert_eq!(model.refusals(), [""; 0]);
}
