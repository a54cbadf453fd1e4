//! Settings that cannot work are refused at the start, with what to change.

use engines::{Agent, AgentSettings, Builtin, ModelSettings};
use playbooks::Playbooks;
use serde_json::{Value, from_value, json};

fn model(settings: Value, key: Option<&str>) -> Result<String, String> {
    let settings = from_value(settings).map_err(|error| error.to_string())?;
    let engine = Builtin::with_model(settings, key.map(Into::into), Playbooks::load(None).unwrap());
    engine.map(|engine| format!("{engine:?}")).map_err(|error| error.to_string())
}

#[test]
fn only_anthropics_api_has_a_default_key_variable() {
    let variable = |settings| from_value::<ModelSettings>(settings).unwrap().key_variable().map(str::to_owned);
    assert_eq!(variable(json!({})).as_deref(), Some("ANTHROPIC_API_KEY"));
    assert_eq!(variable(json!({ "api": "openai" })), None);
    assert_eq!(variable(json!({ "api": "openai", "api_key_env": "OWN" })).as_deref(), Some("OWN"));
    assert_eq!(AgentSettings::default().key_variable(), None);
}

#[test]
fn a_models_settings_are_checked_and_no_message_shows_a_secret() {
    let url = "http://127.0.0.1:1";
    for (settings, key, complaint) in [
        (json!({}), Some("secret"), "has no name"),
        (json!({ "name": "m", "key": "x" }), None, "unknown field `key`"),
        (json!({ "name": "m" }), Some(" "), "ANTHROPIC_API_KEY is not set"),
        (json!({ "name": "m", "url": url, "api_key_env": "OWN" }), None, "OWN is not set"),
        (json!({ "name": "m" }), Some("secret\r\nx-more: 1"), "Copy it again"),
        (json!({ "name": "m", "api": "openai" }), None, "needs a url"),
        (json!({ "name": "m", "url": "localhost:8080" }), None, "must start with http"),
        (json!({ "name": "m", "url": "http://me:secret@127.0.0.1" }), None, "no user or password"),
        (json!({ "name": "m", "url": url, "input_price": 1 }), None, "both input_price and output_price"),
        (json!({ "name": "m", "url": url, "proxy": "me:secret@proxy:80" }), None, "proxy must be a URL"),
        (json!({ "name": "m", "url": url, "max_tokens": 0 }), None, "at least 1"),
    ] {
        let error = model(settings, key).unwrap_err();
        assert!(error.contains(complaint) && !error.contains("secret"), "{error}");
    }
    assert!(!model(json!({ "name": "m", "url": url }), Some(" secret\r\n")).unwrap().contains("secret"));
    assert!(model(json!({ "name": "m", "api": "openai", "url": url, "when_unreachable": "rules" }), None).is_ok());
}

#[test]
fn an_agents_settings_are_checked() {
    for (settings, complaint) in [
        (json!({ "claude": "./no-such-claude" }), "Claude Code was not found"),
        (json!({ "command": " " }), "command is empty"),
        (json!({ "command": "true", "minutes": -1 }), "minutes must be above 0"),
        (json!({ "command": "true", "max_turns": 0 }), "max_turns must be at least 1"),
        (json!({ "command": "true", "api_key_env": "OWN" }), "OWN is not set"),
    ] {
        let error = Agent::new(from_value(settings).unwrap(), None, Playbooks::load(None).unwrap()).unwrap_err();
        assert!(error.to_string().contains(complaint), "{error}");
    }
}
