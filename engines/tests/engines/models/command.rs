//! Any command as the agent: what it is given, what bounds it, and that nothing of it stays behind.

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};

use engines::{Agent, AgentSettings, Engine, Interrupted, Verdict};
use playbooks::Playbooks;
use serde_json::{Value, json};

use super::bench::Bench;
use super::case::{self, good_fix};
use crate::model::KEY;
use crate::process::{PATIENCE, Process, wait_for};

/// The script's path is relative to the package, where tests start.
fn settings(folder: &Path, calls: Value, linger_port: Option<u16>) -> AgentSettings {
    let env = [
        ("HOME", folder.display().to_string()),
        ("REPORT", folder.join("report.json").display().to_string()),
        ("CALLS", calls.to_string()),
        ("LINGER_PORT", linger_port.map(|port| port.to_string()).unwrap_or_default()),
    ];
    let env = env.map(|(name, value)| (name.to_owned(), value)).into();
    AgentSettings { command: Some("node tests/engines/models/agent.js".into()), env, ..AgentSettings::default() }
}

fn agent(settings: AgentSettings) -> Agent {
    let key = settings.key_variable().map(|_| KEY.to_owned());
    Agent::new(settings, key, Playbooks::load(None).unwrap()).unwrap()
}

/// Learns of the life and death of the agent's lingering child.
struct Lifeline(TcpListener);

impl Lifeline {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn port(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    fn child(&self) -> TcpStream {
        wait_for("the agent's child", || self.0.accept().ok()).0
    }
}

fn assert_dies(mut child: TcpStream) {
    child.set_nonblocking(false).unwrap();
    child.set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(child.read(&mut [0]).expect("the agent's child is still alive"), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_command_works_through_the_workbench_and_gets_nothing_else() {
    let (folder, lifeline, bench) = (tempfile::tempdir().unwrap(), Lifeline::new(), Bench::new());
    let late = json!({ "verdict": "unsure", "cause": "On second thought." });
    let calls =
        json!([["read_case", {}], ["write_source", {}], ["conclude", good_fix().conclusion()], ["conclude", late]]);
    let settings = settings(folder.path(), calls, Some(lifeline.port()));
    let agent = agent(AgentSettings {
        api_key_env: Some("AGENT_KEY".into()),
        proxy: Some("http://127.0.0.1:1".into()),
        ..settings
    });
    let analysis = agent.analyze(&bench).await.unwrap();
    assert!(matches!(analysis.conclusion.verdict, Verdict::CodeFix { .. }), "{analysis:?}");
    assert_eq!((analysis.drafted_by.as_str(), bench.usage().calls), ("agent (command)", 3));

    let report: Value = std::fs::read_to_string(folder.path().join("report.json")).unwrap().parse().unwrap();
    let errors: Vec<bool> =
        report["results"].as_array().unwrap().iter().map(|result| result["isError"] == true).collect();
    assert_eq!(errors, [false, true, false, true]);
    assert!(report["results"][0].to_string().contains(case::FAILING));
    assert!(report["input"].as_str().unwrap().contains("How to judge"));
    assert_eq!(
        (&report["wrongToken"], &report["files"], &report["tools"][0]),
        (&json!(401), &json!([]), &json!("read_case"))
    );

    // Cargo's variable stands for the watcher's secrets.
    assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some() && report["env"].get("CARGO_MANIFEST_DIR").is_none());
    assert_eq!(report["env"]["AGENT_KEY"], KEY);
    assert_eq!(report["env"]["HTTPS_PROXY"], "http://127.0.0.1:1/");
    let variable = |name: &str| report["env"][name].as_str().unwrap();
    assert!(!bench.kept().contains(variable("WATCHER_MCP_TOKEN")) && !Path::new(variable("WATCHER_PLAYBOOK")).exists());
    let address = variable("WATCHER_MCP_URL").trim_start_matches("http://").trim_end_matches("/mcp");
    wait_for("the workbench to close", || TcpStream::connect(address).err());
    assert_dies(lifeline.child());
}

#[tokio::test]
async fn a_command_is_held_to_its_turns_its_budget_and_its_time() {
    let folder = tempfile::tempdir().unwrap();
    let busy =
        settings(folder.path(), json!([["try_repair", good_fix().draft()], ["read_case", {}], ["hang", {}]]), None);
    let chatty = AgentSettings { command: Some("yes".into()), minutes: 0.005, ..busy.clone() };
    for (settings, calls, why) in [
        (
            AgentSettings { max_turns: 1, ..busy.clone() },
            50,
            "(max_turns). A draft for ZCL_FREIGHT held, but was never",
        ),
        (busy.clone(), 1, "budget"),
        (AgentSettings { minutes: 0.005, ..busy.clone() }, 50, "ran out of its 0.005 minutes"),
        (chatty, 50, "ran out of its 0.005 minutes"),
        (AgentSettings { command: Some("true".into()), ..busy }, 50, "without calling conclude"),
    ] {
        let mut bench = Bench::new();
        bench.budget.calls = calls;
        let conclusion = agent(settings).analyze(&bench).await.unwrap().conclusion;
        assert!(conclusion.verdict == Verdict::Unsure && conclusion.cause.contains(why), "{conclusion:?}");
    }
}

#[tokio::test]
async fn a_command_that_fails_is_an_error_with_its_last_words_and_no_secret() {
    let folder = tempfile::tempdir().unwrap();
    let command = Some("echo bad $AGENT_KEY $WATCHER_MCP_TOKEN >&2; exit 3".into());
    let settings = settings(folder.path(), json!([]), None);
    let agent = agent(AgentSettings { command, api_key_env: Some("AGENT_KEY".into()), ..settings });
    let error = agent.analyze(&Bench::new()).await.unwrap_err();
    let text = error.to_string();
    assert!(
        matches!(error, Interrupted::AgentFailed(_))
            && text.contains("status: 3")
            && text.contains("bad [key] [token]"),
        "{text}"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_analysis_that_is_dropped_ends_its_agent() {
    let (folder, lifeline) = (tempfile::tempdir().unwrap(), Lifeline::new());
    let agent = agent(settings(folder.path(), json!([["hang", {}]]), Some(lifeline.port())));
    let analysis = tokio::spawn(async move { agent.analyze(&Bench::new()).await.is_ok() });
    let child = lifeline.child();
    analysis.abort();
    assert_dies(child);
}

/// The test runs itself a second time, as the process that is killed.
#[tokio::test]
async fn the_agents_processes_die_when_the_watcher_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    if let Ok(port) = std::env::var("LIFELINE_PORT") {
        let agent = agent(settings(folder.path(), json!([["hang", {}]]), port.parse().ok()));
        panic!("it ended before it was killed: {:?}", agent.analyze(&Bench::new()).await);
    }
    let lifeline = Lifeline::new();
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.arg("the_agents_processes_die_when_the_watcher_is_killed").env_clear().stdout(Stdio::null());
    again.env("PATH", std::env::var_os("PATH").unwrap()).env("TMPDIR", folder.path());
    let watcher = Process::spawn(again.env("LIFELINE_PORT", lifeline.port().to_string()));
    let child = lifeline.child();
    drop(watcher);
    assert_dies(child);
}
