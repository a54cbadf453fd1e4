//! The real Claude Code against the scripted model: its isolation, its limits and its ways to fail.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use abap::dump::{Value, Variable};
use engines::{Agent, AgentSettings, Allowance, Engine, Interrupted, Verdict};
use playbooks::Playbooks;
use serde_json::json;

use super::bench::{Bench, wait};
use super::case::{self, CLASS, bad_fix, good_fix};
use crate::model::{self, Answer, Fault, Model};

fn reading() -> Answer {
    Answer::Call("where_used", json!({ "object": CLASS }))
}

async fn assert_unsure(settings: AgentSettings, bench: &Bench, why: &str) {
    let conclusion = case::claude(settings).analyze(bench).await.unwrap().conclusion;
    assert!(conclusion.verdict == Verdict::Unsure && conclusion.cause.contains(why), "{conclusion:?}");
}

#[tokio::test]
async fn the_model_sees_the_workbench_only_and_no_file_that_a_dump_names() {
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir(home.path().join(".claude")).unwrap();
    let private = home.path().join(".claude/CLAUDE.md");
    std::fs::write(&private, "a private note").unwrap();
    let (model, mut bench) = (Model::playing([Answer::Try(good_fix())]), Bench::new());
    let value = Value::Text(format!("see @{} please", private.display()));
    bench.change_dump(|dump| dump.stack[0].variables.push(Variable { name: "NOTE".into(), value }));
    let env = [("HOME".to_owned(), home.path().display().to_string())].into();
    case::claude(AgentSettings { env, ..case::claude_settings(&model) }).analyze(&bench).await.unwrap();

    let requests = model.requests();
    let sizes: Vec<usize> = requests.iter().map(|request| request.text.len()).collect();
    println!("24 lines, Claude Code: {sizes:?} bytes");
    let tools = requests[0].body["tools"].as_array().unwrap();
    assert!(
        tools.len() == 9 && tools.iter().all(|tool| tool["name"].as_str().unwrap().starts_with("mcp__workbench__"))
    );
    assert!(requests[0].text.contains("How to judge") && !requests[0].text.contains(CLASS));
    assert!(requests[1].text.contains("CLAUDE.md please"));
    assert!(requests.iter().all(|request| !request.text.contains("a private note")));
    // The total is Claude Code's own, and no answer is booked twice.
    assert_eq!(bench.usage().input_tokens, sizes.iter().map(|size| *size as u64 / 4).sum::<u64>());
}

#[tokio::test]
async fn an_agent_with_other_tools_is_stopped_before_it_sees_the_dump() {
    let folder = tempfile::tempdir().unwrap();
    for (name, change) in [("more", r#"set -- "$@" --tools Read"#), ("fewer", "WATCHER_MCP_TOKEN=wrong")] {
        let claude = folder.path().join(name);
        // Written by a child, since a file that this process has open for writing may be busy when it is run.
        let script = format!("#!/bin/sh\n{change}\nexec '{}' \"$@\"\n", model::claude().display());
        let mut write = crate::process::command("sh");
        crate::process::output(write.args(["-c", r#"printf %s "$1" > "$0""#]).arg(&claude).arg(script));
        std::fs::set_permissions(&claude, PermissionsExt::from_mode(0o755)).unwrap();

        let model = Model::playing([Answer::Try(good_fix())]);
        let agent = case::claude(AgentSettings { claude, ..case::claude_settings(&model) });
        let error = agent.analyze(&Bench::new()).await.unwrap_err();
        assert!(
            matches!(error, Interrupted::AgentFailed(_))
                && error.to_string().contains("stopped before it saw the dump"),
            "{error}"
        );
        assert!(model.requests().iter().all(|request| !request.text.contains(CLASS)));
    }
}

#[tokio::test]
async fn turns_calls_and_dollars_are_bounded() {
    for (max_turns, calls, dollars, requests, why) in
        [(3, 50, 5.0, 3, "turns"), (20, 2, 5.0, 2, "turns"), (20, 50, 1e-6, 1, "budget"), (20, 0, 5.0, 0, "budget")]
    {
        let (model, mut bench) = (Model::playing([reading()]), Bench::new());
        bench.budget = Allowance { calls, dollars };
        assert_unsure(AgentSettings { max_turns, ..case::claude_settings(&model) }, &bench, why).await;
        assert_eq!((model.requests().len(), bench.usage().calls as usize), (requests, requests));
    }
}

#[tokio::test]
async fn prose_a_refusal_or_a_refused_request_is_no_conclusion() {
    let model = Model::playing([Answer::Say("I fixed it, and all tests pass.".into())]);
    assert_unsure(case::claude_settings(&model), &Bench::new(), "without calling conclude").await;
    for (fault, why) in [(Fault::Refusal, "declined"), (Fault::TooLong, "too long")] {
        model.fail_always(fault);
        assert_unsure(case::claude_settings(&model), &Bench::new(), why).await;
    }
}

#[tokio::test]
async fn a_model_out_of_reach_makes_the_case_wait() {
    for (fault, minutes) in
        [(Fault::Overloaded, 2), (Fault::BadKey, 15), (Fault::LowCredit, 15), (Fault::UnknownModel, 15)]
    {
        let (model, bench) = (Model::playing([Answer::Try(good_fix())]), Bench::new());
        model.fail_always(fault);
        let env = [("CLAUDE_CODE_MAX_RETRIES".to_owned(), "0".to_owned())].into();
        let agent = case::claude(AgentSettings { env, ..case::claude_settings(&model) });
        let wait = wait(agent.analyze(&bench).await.unwrap_err());
        assert!(wait.duration == Duration::from_mins(minutes) && !wait.reason.contains(model::KEY), "{wait:?}");
        assert_eq!(bench.usage().calls, 0);
    }
}

#[tokio::test]
async fn without_a_key_or_a_sign_in_the_case_waits_and_says_what_to_check() {
    let (model, home) = (Model::start(), tempfile::tempdir().unwrap());
    let env = ["HOME", "CLAUDE_CONFIG_DIR"].map(|name| (name.to_owned(), home.path().display().to_string())).into();
    let settings = AgentSettings { env, ..case::claude_settings(&model) };
    let agent = Agent::new(settings, None, Playbooks::load(None).unwrap()).unwrap();
    let wait = wait(agent.analyze(&Bench::new()).await.unwrap_err());
    assert!(wait.reason.contains("check its sign-in") && wait.reason.contains("Not logged in"), "{wait:?}");
    assert!(model.requests().is_empty());
}

#[tokio::test]
async fn a_new_start_knows_the_earlier_drafts_and_a_conclusion_is_not_paid_for_again() {
    let (model, bench) = (Model::playing([Answer::Try(bad_fix()), Answer::Try(good_fix())]), Bench::new());
    let agent = case::claude(case::claude_settings(&model));
    model.fail_after(3, Fault::LowCredit);
    wait(agent.analyze(&bench).await.unwrap_err());

    let handing_in = json!({ "verdict": "code_fix", "cause": "Bulk goods.", "behaviour_change": "They count as one." });
    model.play_for("Conclude without edits to hand them in", [Answer::Conclude(handing_in)]);
    let analysis = agent.analyze(&bench).await.unwrap();
    assert!(matches!(analysis.conclusion.verdict, Verdict::CodeFix { .. }), "{analysis:?}");
    assert!(model.requests().last().unwrap().text.contains("A draft was refused"));
    assert_eq!(bench.state().trials.len(), 2);

    let requests = model.requests().len();
    assert_eq!(agent.analyze(&bench).await.unwrap(), analysis);
    assert_eq!(model.requests().len(), requests);
}
