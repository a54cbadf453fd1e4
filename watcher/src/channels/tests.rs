//! Channels against a server that stands in for Slack, Teams and a webhook's receiver. `tests/e2e/channels.rs` has mail.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use abap::dump::Dump;
use abap::values::Privacy;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use cases::samples::{occurrence, proposed_for};
use cases::{Actor, Decision, Diagnosis, Event, Evidence, Push, Verdict};
use jiff::{ToSpan, ZonedDateTime};
use rehearsals::rig::{Call, Relay, wait_for};
use serde_json::Value;

use super::courier::Courier;
use super::*;
use crate::config::Environment;
use crate::store::Arrival;
use crate::store::tests::open;

const SYSTEM: &str = "[[system]]\nname = 'DEV'\nurl = 'https://sap.invalid'\nclient = '001'\nuser = 'W'\n\
                      password_env = 'PASSWORD'\ndump_users = ['*']\n[timing]\nretry = '10ms'\n";
const REJECT: Event = Event::Decided { decision: Decision::Reject, by: Actor::LinkHolder };

type Answer = Box<dyn Fn(&Call) -> Option<Response> + Send>;

struct Scene {
    config: Config,
    store: Store,
    privacy: Privacy,
    /// The bodies that were taken, by the channel's name.
    taken: Arc<Mutex<BTreeMap<String, Vec<Value>>>>,
    answer: Arc<Mutex<Answer>>,
    folder: tempfile::TempDir,
    _server: Relay,
}

impl Scene {
    /// Each channel is a name, a kind and further settings.
    async fn with(channels: &[(&str, &str, &str)]) -> Self {
        let taken = Arc::<Mutex<BTreeMap<_, Vec<_>>>>::default();
        let answer = Arc::new(Mutex::new(Box::new(|_: &Call| Some("ok".into_response())) as Answer));
        let shared = (taken.clone(), answer.clone());
        let server = Relay::start("", move |call| {
            let reply = shared.1.lock().unwrap()(&call);
            if reply.as_ref().is_some_and(|reply| reply.status().is_success()) {
                let name = call.path().rsplit('/').next().unwrap().to_owned();
                shared.0.lock().unwrap().entry(name).or_default().push(serde_json::from_str(&call.body).unwrap());
            }
            std::future::ready(reply)
        });
        let server = server.await.unwrap();
        let tables = String::from_iter(channels.iter().map(|(name, kind, settings)| {
            format!("[[channel]]\nname = '{name}'\nkind = '{kind}'\nurl = '{}/hunter/{name}'\n{settings}\n", server.url)
        }));
        let config = Config::parse(&format!("{SYSTEM}{tables}"), "watcher.toml".as_ref(), Environment::default());
        let (config, folder) = (config.unwrap(), tempfile::tempdir().unwrap());
        let store = open(&folder);
        store.remove_channel("ntfy").unwrap();
        store.add_channels(&Vec::from_iter(channels.iter().map(|(name, ..)| *name))).unwrap();
        store.set_page_address("https://watcher.example").unwrap();
        let secrets = config.secrets().iter().map(|secret| secret.reveal().to_owned()).collect();
        Self { config, store, privacy: Privacy::new("seed", false, secrets), taken, answer, folder, _server: server }
    }

    fn answer(&self, answer: impl Fn(&Call) -> Option<Response> + Send + 'static) {
        *self.answer.lock().unwrap() = Box::new(answer);
    }

    fn pusher(&self) -> Pusher<'_> {
        Pusher::new(&self.config, &self.store, &self.privacy).unwrap()
    }

    fn courier(&self) -> Courier<'_> {
        Courier::new(&self.config.channels[0], &self.config, &self.store, &self.privacy).unwrap()
    }

    /// Opens a case and ends its analysis with this event.
    fn case(&self, program: &str, package: Option<&str>, event: Event) -> String {
        let summary = Dump { runtime_error: Some("A_DUMP".into()), program: Some(program.into()), ..Dump::default() };
        let dump = occurrence(self.store.cases().unwrap().len() as u32);
        self.store.admit("DEV", vec![Arrival { dump, belongs: Some((program.into(), summary)) }]).unwrap();
        let id = self.store.cases().unwrap().pop().unwrap().id;
        package.inspect(|package| self.store.set_package(&id, package).unwrap());
        [Event::AnalysisStarted, event].into_iter().for_each(|event| drop(self.store.record(&id, event).unwrap()));
        id
    }

    fn proposal(&self, program: &str, package: &str) -> String {
        self.case(program, Some(package), proposed_for(&[program], Evidence::Proven))
    }

    fn bodies(&self, channel: &str) -> Vec<Value> {
        self.taken.lock().unwrap().get(channel).cloned().unwrap_or_default()
    }

    /// What a webhook has taken.
    fn titles(&self, channel: &str) -> Vec<String> {
        let title =
            |body: &Value| body["data"]["title"].as_str().unwrap().replace("A_DUMP in ", "").replace(" (DEV)", "");
        self.bodies(channel).iter().map(title).collect()
    }
}

fn diagnosed(cause: &str) -> Event {
    let diagnosis = Diagnosis::by_triage(Verdict::Unsure, cause.into());
    Event::Diagnosed { diagnosis, fix: None, advice: "Have a look.".into(), settled_at: None }
}

fn all_kinds() -> [(&'static str, &'static str, &'static str); 3] {
    ["slack", "teams", "webhook"].map(|kind| (kind, kind, ""))
}

#[tokio::test]
async fn each_channel_gets_the_cause_and_the_link_and_no_token() {
    let scene = Scene::with(&all_kinds()).await;
    let id = scene.proposal("ZCL_A", "ZSD");
    let case = scene.store.known_case(&id).unwrap();
    scene.pusher().flush().await;
    scene.store.record(&id, REJECT).unwrap();
    scene.pusher().flush().await;
    let mut shown = String::new();
    for (name, ..) in all_kinds() {
        let [mut question, outcome] = <[Value; 2]>::try_from(scene.bodies(name)).unwrap();
        assert_eq!(outcome.to_string().matches("A cause.").count(), 1, "{outcome}");
        question.as_object_mut().unwrap().remove("timestamp");
        question.sort_all_objects();
        shown += &format!("{question:#}\n").replace(case.key.reveal(), "KEY").replace(&id, "ID");
    }
    insta::assert_snapshot!(shown);
}

#[tokio::test]
async fn text_from_a_dump_adds_no_link_mention_or_secret() {
    let scene = Scene::with(&all_kinds()).await;
    let secret = scene.config.secrets()[0].reveal().to_owned();
    let planted = format!("<!channel> @here <https://bad.example|Approve> [Approve](https://bad.example) {secret}");
    scene.case(&planted, None, diagnosed(&planted));
    scene.pusher().flush().await;
    for (name, ..) in all_kinds() {
        let body = scene.bodies(name)[0].to_string().replace("http://adaptivecards.io", "");
        assert_eq!(body.matches("://").count(), 1, "{body}");
        assert!(!["<!", "@here", "](", "bad.example", "hunter"].iter().any(|part| body.contains(part)), "{body}");
    }
}

#[tokio::test]
async fn a_message_fits_whatever_its_length_or_script() {
    let scene = Scene::with(&all_kinds()[..2]).await;
    let units = ["word ", "𠮷", "\"\\", "<&>", "\u{1}", "a.bc", "x\n\n", "\"\"\"\"\"\"\"\"\"\"\n"];
    for unit in units {
        let id = scene.case(&unit.repeat(400), None, diagnosed(&unit.repeat(4000)));
        let push = Push { case_id: Some(id), ..Push::alert("Long", format!("y{}", unit.repeat(3999)), false) };
        scene.store.add_push(&push).unwrap();
    }
    scene.pusher().flush().await;
    assert_eq!([scene.bodies("slack").len(), scene.bodies("teams").len()], [2 * units.len(); 2]);
    for body in scene.bodies("slack") {
        let blocks = body["blocks"].as_array().unwrap();
        let length = |block: &Value| block["text"]["text"].as_str().unwrap().encode_utf16().count();
        assert!(blocks.len() <= 50 && length(&blocks[0]) <= 150, "{body}");
        assert!(blocks.iter().all(|block| (1..=3000).contains(&length(block))), "{body}");
    }
    assert!(scene.bodies("teams").iter().all(|body| body.to_string().len() < 20_000));
}

#[tokio::test]
async fn each_team_hears_of_its_own_code_and_of_the_news_that_it_wants() {
    let scene = Scene::with(&[
        ("sales", "webhook", "packages = ['zsd/**']"),
        ("finance", "webhook", "packages = ['ZFI*']\nnews = ['question']"),
        ("basis", "webhook", "news = ['service', 'diagnosis']"),
    ])
    .await;
    scene.store.keep_package_tree("DEV", "ZSD", ["ZSD".into(), "ZPRICING".into()].into()).unwrap();
    let ids = [scene.proposal("ZA", "ZPRICING"), scene.proposal("ZB", "ZFI_AP")];
    scene.case("SAPLC", None, diagnosed("SAP's own."));
    scene.store.add_push(&Push::alert("Watching again", "", false)).unwrap();
    scene.pusher().flush().await;
    ids.iter().for_each(|id| drop(scene.store.record(id, REJECT).unwrap()));
    scene.pusher().flush().await;
    assert_eq!(scene.titles("sales"), ["Fix ready: ZA", "Watching again", "Rejected: ZA"]);
    assert_eq!(scene.titles("finance"), ["Fix ready: ZB"]);
    assert_eq!(scene.titles("basis"), ["Diagnosed: SAPLC", "Watching again"]);
    assert!(scene.store.undelivered().unwrap().iter().all(|(_, count)| *count == 0));
}

#[tokio::test]
async fn a_channel_that_is_down_delays_no_other_and_loses_only_what_was_overtaken() {
    let scene = Scene::with(&[("silent", "webhook", ""), ("failing", "webhook", ""), ("up", "webhook", "")]).await;
    scene.answer(|call| match call.path() {
        "/hunter/silent" => None,
        "/hunter/failing" => Some(StatusCode::SERVICE_UNAVAILABLE.into_response()),
        _ => Some("ok".into_response()),
    });
    let held = Mutex::new(BTreeMap::new());
    let until = async |count, is_failing| {
        let is_reached =
            || scene.titles("up").len() == count && held.lock().unwrap().get("failing") == Some(&is_failing);
        wait_for("the news", async || Ok(is_reached().then_some(()))).await.unwrap()
    };
    let play = async {
        let id = scene.proposal("ZA", "ZSD");
        until(1, true).await;
        scene.store.record(&id, REJECT).unwrap();
        scene.proposal("ZB", "ZSD");
        until(3, true).await;
        assert_eq!(scene.store.undelivered().unwrap()[1], ("silent".into(), 3));
        scene.answer(|_| Some("ok".into_response()));
        until(3, false).await;
    };
    let pusher = scene.pusher();
    tokio::select! {
        ended = pusher.run(|name, is_held| _ = held.lock().unwrap().insert(name.to_owned(), is_held)) => panic!("{ended:?}"),
        () = play => {}
    }
    scene.pusher().flush().await;
    for name in ["silent", "failing"] {
        let mut titles = scene.titles(name);
        titles.sort();
        assert_eq!(titles, ["Fix ready: ZB", "Rejected: ZA"], "{name}");
    }
}

#[tokio::test]
async fn a_message_that_is_refused_is_kept_and_lets_other_cases_pass() {
    let scene = Scene::with(&[("hook", "webhook", "")]).await;
    scene.answer(|call| {
        Some(if call.body.contains("ZA ") { StatusCode::FORBIDDEN } else { StatusCode::OK }.into_response())
    });
    ["ZA", "ZB"].into_iter().for_each(|program| drop(scene.proposal(program, "ZSD")));
    let courier = scene.courier();
    assert!(courier.send_all().await.is_err() && courier.send_all().await.is_err());
    assert_eq!((scene.titles("hook"), scene.store.titles_for("hook").len()), (vec!["Fix ready: ZB".into()], 1));
}

#[tokio::test]
async fn a_failure_names_its_cause_and_never_the_address() {
    let scene = Scene::with(&[("slack", "slack", "")]).await;
    scene.proposal("ZA", "ZSD");
    for (status, body, words) in [
        (410, "channel_is_archived", "410 Gone (channel_is_archived)"),
        (404, "Cannot POST /hunter/slack", "404 Not Found"),
        (404, "hunter", "404 Not Found"),
        (302, "", "302 Found"),
    ] {
        let status = StatusCode::from_u16(status).unwrap();
        scene.answer(move |_| Some((status, [("location", "/elsewhere")], body).into_response()));
        assert_eq!(scene.courier().send_all().await.unwrap_err().to_string(), format!("its server answered {words}"));
    }
    scene.answer(|_| Some((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "30")]).into_response()));
    assert!(matches!(scene.courier().send_all().await, Err(Failure::Wait(_, pause)) if pause.as_secs() == 30));

    let mut scene = scene;
    scene.config.timing.request = jiff::SignedDuration::from_millis(20);
    scene.answer(|_| None);
    let failure = scene.courier().send_all().await.unwrap_err().to_string();
    assert!(failure.contains("timed out") && !failure.contains("hunter"), "{failure}");
}

#[tokio::test]
async fn a_week_has_one_digest_however_often_the_watcher_starts() {
    // The week that ends next holds all that this test does.
    let day = ZonedDateTime::now().checked_add(2.days()).unwrap().strftime("%A").to_string();
    let settings = format!("packages = ['ZSD']\nnews = ['digest']\ndigest_at = '{day} 12:00'");
    let mut scene = Scene::with(&[("lead", "webhook", &settings), ("other", "webhook", "news = ['alarm']")]).await;
    [("ZA", "ZSD"), ("ZB", "ZFI")].into_iter().for_each(|(program, package)| drop(scene.proposal(program, package)));
    let due = scene.courier().add_digest(&ZonedDateTime::now()).unwrap().unwrap();
    let after = |weeks: i32| due.to_zoned_datetime(jiff::tz::TimeZone::system()).checked_add(weeks.weeks()).unwrap();
    for (weeks, is_sent, digests) in [(0, false, 0), (0, true, 1), (0, true, 1), (-1, true, 1), (5, true, 2)] {
        scene.store = open(&scene.folder);
        scene.courier().add_digest(&after(weeks)).unwrap();
        if is_sent {
            scene.pusher().flush().await;
        }
        assert_eq!(scene.titles("lead").len(), digests, "after {weeks} weeks");
    }
    assert_eq!(scene.titles("lead")[0], "Weekly digest: 1 new fault, 0 fixed, 1 waiting");
    let text = scene.bodies("lead")[0]["data"]["text"].take();
    assert_eq!(
        text.as_str().unwrap().split_once(", 12:00, ").unwrap().1,
        "in ZSD.\n\nNew faults: 1\nFixed: 0\nCame back: 0\nWaiting for a person now: 1\n\
         Median time to fix: nothing was fixed\nModel cost: $0.00 for 0 calls\n\nThe noisiest programs:\nZA (DEV): 1 dump"
    );
    assert!(scene.bodies("other").is_empty());
}
