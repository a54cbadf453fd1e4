//! The scripted model refuses what the real APIs refuse. The other tests prove little if it does not.

use engines::{Api, Engine};
use serde_json::{Value, json};

use super::bench::Bench;
use super::case::{self, bad_fix, good_fix};
use crate::model::{Answer, Model};

type Change = fn(&mut Value);

#[tokio::test]
async fn a_request_that_was_taken_is_refused_after_one_forbidden_change() {
    let changes: [(Api, Change, &str); 9] = [
        (Api::Anthropic, |body| body["temperature"] = json!(0), "sampling"),
        (Api::Anthropic, |body| body["tool_choice"] = json!({ "type": "any" }), "forced"),
        (Api::Anthropic, |body| body["thinking"] = json!({ "type": "disabled" }), "thinking"),
        (Api::Anthropic, |body| body["system"] = json!("Another."), "edited"),
        (Api::Anthropic, |body| body["messages"][0]["content"] = json!("Shorter."), "edited"),
        (Api::Anthropic, |body| drop(body["messages"][1]["content"].as_array_mut().unwrap().remove(0)), "edited"),
        (Api::Anthropic, |body| body["messages"][2]["content"] = json!("Go on."), "needs one result"),
        (Api::OpenAi, |body| body["messages"][3]["tool_call_id"] = json!("other"), "needs one result"),
        (Api::OpenAi, |body| body["output_config"] = json!({}), "unknown field"),
    ];
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    for (api, change, why) in changes {
        let model = Model::playing([Answer::Try(bad_fix()), Answer::Try(good_fix())]);
        case::builtin(case::model_settings(&model, api)).analyze(&Bench::new()).await.unwrap();
        let mut request = model.requests().pop().unwrap();
        change(&mut request.body);
        request.headers.remove("content-length");
        let sending = client.post(model.url() + &request.path).headers(request.headers).body(request.body.to_string());
        assert_eq!(sending.send().await.unwrap().status(), 400);
        assert!(matches!(&model.refusals()[..], [only] if only.contains(why)), "{:?}", model.refusals());
    }
}
