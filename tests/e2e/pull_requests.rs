//! A fix that goes through a real Gitea, and from there into the lab.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use abap::Include;
use anyhow::Result;
use lab::app::SMALL_ORDER;
use rehearsals::rig::{Call, Process, Relay, Rig};
use serde_json::Value;
use tokio::sync::Notify;

use crate::scene::*;
use crate::support::gitea::Gitea;

const MAIN: &str = "src/sales/zcl_dl_pricing.clas.abap";
const TESTS: &str = "src/sales/zcl_dl_pricing.clas.testclasses.abap";

/// Stands before Gitea, and calls for a kill at each request that is new: before it, and after it if it writes.
#[derive(Default)]
struct Gauntlet {
    /// `None` lets everything through.
    met: Mutex<Option<HashSet<String>>>,
    kill: Notify,
}

impl Gauntlet {
    async fn take(self: Arc<Self>, call: Call) -> Option<axum::response::Response> {
        let is_fatal = |moment: &str| {
            let request = format!("{moment} {} {} {}", call.head.method, call.head.uri, call.body);
            let is_new = self.met.lock().unwrap().as_mut().is_some_and(|met| met.insert(request));
            is_new.then(|| self.kill.notify_one()).is_some()
        };
        if is_fatal("before") {
            return None;
        }
        let mut response = call.pass_on().await.ok()?;
        response.headers_mut().remove("transfer-encoding");
        (call.head.method == "GET" || !is_fatal("after")).then_some(response)
    }

    /// Repeats `watcher approve` until it lives to its end. Returns the case, and how many writes it died after.
    async fn approve(&self, rig: &Rig, case: &Value) -> Result<(Value, usize)> {
        self.met.lock().unwrap().replace(HashSet::new());
        loop {
            let mut command = Process::spawn(rig.command(&["approve", text(case, "id")]))?;
            tokio::select! {
                () = self.kill.notified() => command.kill().await?,
                ended = command.ended() => break assert!(ended?.success(), "{}", command.log()?),
            };
        }
        let met = self.met.lock().unwrap().take().unwrap();
        Ok((rig.settled(0).await?, met.iter().filter(|request| request.starts_with("after")).count()))
    }
}

/// As an editor on Windows saves it.
fn windows(source: &str) -> String {
    format!("\u{feff}{}\r\n", source.replace('\n', "\r\n"))
}

fn reworded(source: &str) -> String {
    source.replace("Prices an order line.", "Prices one line of an order.")
}

#[tokio::test]
async fn killed_at_each_request_the_watcher_opens_one_pull_request_updates_it_and_follows_it_into_sap() -> Result<()> {
    let (mut rig, gauntlet) = (orders_lab().await?, Arc::new(Gauntlet::default()));
    let original = rig.colleague.active(&pricing()).await?;
    let (main, tests) = (windows(main_of(&original)), format!("{}\n", original.get(Include::TestClasses)));
    let files = [(".abapgit.xml", "<a/>"), ("src/package.devc.xml", "<a/>"), (MAIN, &reworded(&main)), (TESTS, &tests)];
    let (gitea, shared) = (Gitea::with(&files).await?, gauntlet.clone());
    let relay = Relay::start(&gitea.url, move |call| shared.clone().take(call)).await?;
    let url = format!("{}/team/orders", relay.url);
    let settings = format!("deliver = 'pull_request'\ngit = {{ url = '{url}.git', token_env = 'GIT_TOKEN' }}");
    rig.edit_configuration(|text| text.replace("[[system]]", &format!("[[system]]\n{settings}")))?;
    rig.environment.push(("GIT_TOKEN".into(), gitea.token.clone()));
    let doctor = rig.run(&["doctor"]).await?.stdout;
    assert!(doctor.contains("repository: Gitea has 2 sources in /src of branch main"), "{doctor}");

    // The repository is ahead of SAP.
    let (mut service, case) = case_of(&rig, SMALL_ORDER).await?;
    let refused = decide(&rig, "approve", &case).await?;
    assert!(refused["state"] == "failed" && text(&refused, "message").contains(&format!("{MAIN} is not the source")));
    assert!(refused["pull_request"].is_null() && gitea.get("branches").await?.as_array().unwrap().len() == 1);

    rig.colleague.edit(&pricing(), Include::Main, reworded).await?;
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    let case = in_state(&rig, "awaiting_approval").await?;
    service.stop().await?;
    let (opened, writes) = gauntlet.approve(&rig, &case).await?;
    assert_eq!((text(&opened, "state"), writes), ("pull_request_open", 4), "{opened}");
    assert_eq!(opened["pull_request"], format!("{url}/pulls/1"));
    let branch = format!("dump-watcher/{}", text(&case, "id"));
    let [pull] = &gitea.pulls().await?[..] else { panic!("there is not exactly one pull request") };
    let body = text(pull, "body").replace('\u{2060}', "");
    assert!(
        text(&case, "cause").lines().all(|line| body.contains(line.trim())) && body.contains("Evidence: proven"),
        "{body}"
    );
    assert_eq!(gitea.text(&branch, MAIN).await?, windows(text(&case, "fixed_source")));
    assert!(gitea.text(&branch, TESTS).await?.ends_with(&format!("{}\n", text(&case, "test_source"))));

    // A colleague changes the method, in SAP and in the repository, and it dumps again.
    let renamed = |source: &str| source.replace("<ls_tier>", "<ls_reached>");
    let mut service = rig.service(&[]).await?;
    gitea.edit("main", MAIN, renamed).await?;
    rig.colleague.edit(&pricing(), Include::Main, renamed).await?;
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    let case = in_state(&rig, "awaiting_approval").await?;
    service.stop().await?;
    let (updated, _) = gauntlet.approve(&rig, &case).await?;
    assert!(text(&updated, "message").starts_with("Updated") && gitea.pulls().await?.len() == 1, "{updated}");
    assert!(!text(&gitea.pulls().await?[0], "body").contains("Before you merge"));

    let mut service = rig.service(&[]).await?;
    gitea.set_state(1, "closed").await?;
    in_state(&rig, "pull_request_closed").await?;
    gitea.set_state(1, "open").await?;
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    in_state(&rig, "pull_request_open").await?;
    gitea.merge(1).await?;
    in_state(&rig, "pull_request_merged").await?;
    assert_eq!(gitea.text("main", MAIN).await?, windows(text(&case, "fixed_source")));

    // As abapGit pulls.
    for (include, path) in [(Include::Main, MAIN), (Include::TestClasses, TESTS)] {
        assert_eq!(rig.settled(0).await?["state"], "pull_request_merged");
        let merged = gitea.text("main", path).await?.replace('\u{feff}', "");
        rig.colleague.edit(&pricing(), include, |_| merged).await?;
    }
    assert!(text(&in_state(&rig, "fixed").await?, "message").contains("its tests pass there"));
    assert_eq!(rig.run(&["undo", text(&case, "id")]).await?.code, Some(1));
    assert_eq!(writes_outside_trial(&rig)?, [""; 0]);
    assert!(service.stop().await?.success() && !service.log()?.contains(&gitea.token));
    Ok(())
}
