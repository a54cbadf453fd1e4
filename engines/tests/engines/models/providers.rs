//! Where a request goes, what it is booked at, and what single providers demand of it.

use std::process::Command;

use engines::{Api, Engine, ModelSettings, Verdict};
use serde_json::json;

use super::bench::Bench;
use super::case::{self, CLASS, bad_fix, good_fix};
use crate::model::{Answer, Model};
use crate::process::free_port;

fn named(model: &Model, name: &str) -> ModelSettings {
    ModelSettings { name: name.into(), ..case::model_settings(model, Api::OpenAi) }
}

async fn is_fixed(settings: ModelSettings) -> bool {
    let analysis = case::builtin(settings).analyze(&Bench::new()).await;
    analysis.is_ok_and(|analysis| matches!(analysis.conclusion.verdict, Verdict::CodeFix { .. }))
}

/// The test runs itself a second time, with a proxy in the environment. The scripted server also serves as that proxy.
#[tokio::test]
async fn a_proxy_comes_from_the_configuration_and_from_nowhere_else() {
    // Nothing listens there, and clients do not take this address for the local host.
    let closed = format!("http://127.0.0.2:{}", free_port());
    let proxy = Model::playing([Answer::Try(good_fix())]);
    let settings = ModelSettings { url: Some(closed), retries: 0, ..named(&proxy, "claude-opus-5-5") };
    if std::env::var_os("HTTP_PROXY").is_some() && std::env::var_os("IS_SECOND_RUN").is_some() {
        return assert!(!is_fixed(settings).await);
    }
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.arg("a_proxy_comes_from_the_configuration").env_clear().env("IS_SECOND_RUN", "1");
    let output = again.envs(["HTTP_PROXY", "ALL_PROXY"].map(|name| (name, proxy.url()))).output().unwrap();
    assert!(output.status.success() && proxy.requests().is_empty(), "{output:?}");

    assert!(is_fixed(ModelSettings { proxy: Some(proxy.url().replace("//", "//me:word@")), ..settings }).await);
    assert_eq!(proxy.requests()[0].headers["proxy-authorization"], "Basic bWU6d29yZA==");
}

#[tokio::test]
async fn a_model_with_no_known_price_is_stopped_by_the_budget() {
    let model = Model::playing([Answer::Call("last_change", json!({ "object": CLASS }))]);
    let free = ModelSettings { input_price: Some(0.0), output_price: Some(0.0), ..named(&model, "own-model") };
    for (settings, calls) in [(named(&model, "never-heard-of"), 1), (free, 12)] {
        let mut bench = Bench::new();
        bench.budget.dollars = 0.01;
        case::builtin(settings).analyze(&bench).await.unwrap();
        assert_eq!(bench.usage().calls, calls);
    }
}

#[tokio::test]
async fn a_model_that_takes_tools_only_without_reasoning_is_asked_that_way() {
    let model = Model::playing([Answer::Try(bad_fix()), Answer::Try(good_fix())]);
    assert!(is_fixed(named(&model, "gpt-5.6")).await);
    let efforts: Vec<_> = model.requests().iter().map(|request| request.body["reasoning_effort"].clone()).collect();
    assert_eq!(efforts, [json!(null), json!("none"), json!("none")]);

    let thinking = ModelSettings { effort: Some("high".into()), ..named(&model, "gpt-5.4") };
    let analysis = case::builtin(thinking.clone()).analyze(&Bench::new()).await.unwrap();
    assert!(analysis.conclusion.cause.contains("set tools = false"), "{analysis:?}");
    assert!(is_fixed(ModelSettings { tools: false, ..thinking }).await);
}

#[tokio::test]
async fn a_models_thoughts_go_back_with_its_tool_call() {
    let model = Model::playing([Answer::Try(bad_fix()), Answer::Try(good_fix())]);
    assert!(is_fixed(named(&model, "deepseek-reasoner")).await, "{:?}", model.refusals());
}
