//! Configurations as people write them.

use super::*;

const SYSTEM: &str = r#"[[system]]
name = "DEV"
url = "https://sap.invalid"
client = "001"
user = "WATCHER"
password_env = "SAP_PASSWORD"
packages = ["$zorders "]
dump_users = ["demo"]
"#;

fn parse(text: &str, environment: &str) -> Result<Config> {
    Config::parse(text, Path::new("etc/watcher.toml"), Environment::parse(environment)?)
}

#[test]
fn nothing_is_written_or_sent_unless_it_is_configured() {
    let config = parse(SYSTEM, "ANTHROPIC_API_KEY=dummy").unwrap();
    let system = config.system().unwrap();
    assert!(!system.writable && config.ntfy.url.is_none() && config.page.listen == Listen::Loopback);
    assert!(system.allows("$ZORDERS") && !system.allows("$ZORDERS_2"));
    assert_eq!(config.build_engine(&EngineChoice::default()).unwrap().name(), "builtin (rules)");
    assert_eq!(config.state_dir(), Path::new("etc/state"));
}

#[test]
fn the_environment_adds_to_the_file() {
    let variables = "DEMO_USER=tester\nPORT=8123\nNTFY_URL=http://127.0.0.1:1\nNTFY_TOPIC=t\nAGENT_MODEL=some-model\nANTHROPIC_API_KEY=dummy";
    let config = parse(SYSTEM, variables).unwrap();
    assert_eq!(config.system().unwrap().feed_users(), ["DEMO", "TESTER"]);
    assert_eq!((config.page.port, config.ntfy.url.as_deref()), (Some(8123), Some("http://127.0.0.1:1")));
    assert!(config.build_engine(&EngineChoice::default()).unwrap().name().contains("some-model"));
}

#[test]
fn a_mistake_is_named() {
    for (text, variables, message) in [
        (SYSTEM.replace("packages", "pakages"), "", "line 7: unknown field `pakages`"),
        (SYSTEM.replace("\"001\"", "\"1\""), "", "three digits"),
        (SYSTEM.replace("$zorders ", "$A, $B"), "", "is not one name"),
        (SYSTEM.replace("$zorders ", "*"), "", "matches SAP's own"),
        (SYSTEM.replace("\"demo\"", "\"D*\""), "", "is not one name"),
        (format!("{SYSTEM}service_key = \"key.json\""), "", "takes no password"),
        (format!("{SYSTEM}browser_sign_in = true"), "", "takes no password"),
        (format!("{SYSTEM}protocol = \"rfc\"\nwritable = true"), "", "nothing can be written over RFC"),
        (format!("{SYSTEM}protocol = \"rfc\""), "", "Remove packages"),
        (SYSTEM.replace("\"demo\"", ""), "", "needs dump_users"),
        ("[page]\nlisten = \"0.0.0.0\"".into(), "", "wildcard or public"),
        ("[timing]\napproval = \"0s\"".into(), "", "[timing]"),
        (String::new(), "NTFY_TOPIC=t", "no server"),
        (String::new(), "NTFY_URL=http://127.0.0.1:1\nNTFY_TOPIC=https://a/b", "an ntfy topic is"),
        (String::new(), "A='a$b'\nSAP_PASSWORD=Winter$26", "line 2: a value with $ needs single quotes"),
        (String::new(), "PORT=eighty", "not a port"),
        (String::new(), "CRASH_AFTER=lunch", "no crash point"),
    ] {
        let error = format!("{:#}", parse(&text, variables).unwrap_err());
        assert!(error.contains(message), "wanted {message:?}: {error}");
    }
}

#[test]
fn a_broken_line_is_not_quoted_since_it_may_hold_a_secret() {
    for error in [parse("[[system]]\npassword = hunter22", ""), parse("", "KEY hunter22")].map(Result::unwrap_err) {
        assert!(!format!("{error:#}").contains("hunter22"), "{error:#}");
    }
}
