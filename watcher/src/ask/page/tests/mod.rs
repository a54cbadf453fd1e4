//! The page over a real store, in real Chromium at the size of a phone. A few lines stand in for the service and SAP.

#[path = "../../../../../tests/support/browser.rs"]
mod browser;
mod inbox;
mod live;
#[allow(clippy::duplicate_mod, reason = "the browser's module looks for it beside itself")]
#[path = "../../../../../tests/support/process.rs"]
mod process;
mod refusals;
mod taps;
mod wording;

use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{MutexGuard, PoisonError, Weak};

use abap::dump::Dump;
use cases::samples::{HOUR, proposed_for};
use cases::{Actor, Case, Decision, Event, Evidence, Occurrence, State, Step};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use self::browser::Browser;
use super::*;
use crate::store::Arrival;

const NOTE_FIELD: &str = "What should the next fix do differently?";
const NOT_COUNTED: &str = "Your tap did not count";

#[tokio::test]
async fn the_page_answers_while_every_other_thread_is_busy() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap().into_std().unwrap();
    let mut visitor = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    tokio::spawn(serve_apart(listener, None, axum::Router::new().fallback(async || "Here.")));
    tokio::task::yield_now().await;
    // From here on this runtime's only thread never yields, as in a long analysis.
    let mut answer = String::new();
    visitor.set_read_timeout(Some(std::time::Duration::from_mins(2))).unwrap();
    visitor.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    visitor.read_to_string(&mut answer).unwrap();
    assert!(answer.ends_with("Here."), "{answer}");
}

/// A store with its page. Tests that run side by side take turns at one browser.
struct Scene {
    store: Store,
    address: String,
    troubles: Arc<Mutex<Vec<String>>>,
    /// Whether a colleague has edited every object.
    is_edited: Arc<AtomicBool>,
    browser: Arc<Mutex<Browser>>,
    _server: tokio::runtime::Runtime,
    _folder: tempfile::TempDir,
}

impl Scene {
    fn start() -> Self {
        static BROWSER: Mutex<Weak<Mutex<Browser>>> = Mutex::new(Weak::new());
        let mut shared = BROWSER.lock().unwrap_or_else(PoisonError::into_inner);
        let browser = shared.upgrade().unwrap_or_else(|| Arc::new(Mutex::new(Browser::start())));
        *shared = Arc::downgrade(&browser);

        let folder = tempfile::tempdir().unwrap();
        let store = crate::store::tests::open(&folder);
        let (troubles, is_edited) = (Arc::<Mutex<Vec<String>>>::default(), Arc::<AtomicBool>::default());
        let (shown, edited, worked) = (troubles.clone(), is_edited.clone(), store.clone());
        let backend = StoreBackend {
            store: store.clone(),
            systems: Systems::of(&Config::default(), &store).unwrap(),
            troubles: Box::new(move || shown.lock().unwrap().clone()),
            is_exposed: false,
            last_tap: Mutex::default(),
        };
        let then_work = move |response: axum::response::Response| {
            work(&worked, edited.load(SeqCst));
            async { response }
        };
        let router = proposal_web::router(Arc::new(backend), Vec::new(), None, axum::Router::new());
        let server = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = server.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let router = router.layer(axum::middleware::map_response(then_work));
        server.spawn(proposal_web::serve(listener, None, router, Limits::default()));
        Self { store, address, troubles, is_edited, browser, _server: server, _folder: folder }
    }

    fn browser(&self) -> MutexGuard<'_, Browser> {
        self.browser.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets the program dump once more, and returns its case's id.
    fn dump(&self, program: &str) -> String {
        self.store.admit("DEV", vec![arrival(program)]).unwrap();
        self.store.cases().unwrap().into_iter().find(|case| case.signature == program).unwrap().id
    }

    /// A case whose fix can be approved for that long. No test reaches it, so Approve leads to the re-click.
    fn proposed_for(&self, program: &str, time: SignedDuration) -> String {
        let id = self.dump(program);
        let Event::Proposed { mut diagnosis, proposal, .. } = proposed_for(&[program], Evidence::Checked) else {
            panic!()
        };
        diagnosis.drafted_by = engines::Engine::name(&engines::Builtin::default());
        self.play(&id, [Event::AnalysisStarted, Event::Proposed { diagnosis, proposal, time }]);
        id
    }

    fn proposed(&self, program: &str) -> String {
        self.proposed_for(program, HOUR)
    }

    fn expired(&self, program: &str) -> String {
        let id = self.proposed_for(program, SignedDuration::ZERO);
        self.play(&id, [Event::TimedOut]);
        id
    }

    fn fixed(&self, program: &str) -> String {
        let id = self.proposed(program);
        self.play(&id, [decided(Decision::Approve), decided(Decision::Works)]);
        id
    }

    fn play(&self, id: &str, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.store.record(id, event).unwrap();
            work(&self.store, self.is_edited.load(SeqCst));
        }
    }

    fn case(&self, id: &str) -> Case {
        self.store.known_case(id).unwrap()
    }

    fn link(&self, id: &str) -> String {
        self.address.clone() + &proposal_web::page_path(id, self.case(id).key.reveal())
    }

    fn inbox(&self) -> String {
        self.address.clone() + &proposal_web::inbox_path(self.store.inbox_key().unwrap().reveal())
    }
}

/// Writes and offers at once, which gives a second tap its best chance to hit something new.
fn work(store: &Store, is_edited: bool) {
    let is_paused = store.is_paused().unwrap();
    let next = |case: &Case| {
        Some(match case.next_step()?.0 {
            Step::OfferAgain if is_edited => {
                Event::NotOffered { reason: "it has changed since the fix was made".into() }
            }
            Step::OfferAgain => Event::Offered { time: HOUR },
            Step::Write if is_paused => return None,
            Step::Write if is_edited => Event::ForeignWork { found: vec![Default::default()], beside_ours: true },
            Step::Write if !case.has_begun_writing() => Event::WriteBegins { passed_before: Vec::new() },
            Step::Write if case.is_restoring() => Event::OriginalBack,
            Step::Write => Event::Verified { at: None, reclick_time: HOUR },
            _ => return None,
        })
    };
    for (id, _) in store.agenda().unwrap() {
        // The test's thread and the server's both get here, and one of them comes first.
        while next(&store.known_case(&id).unwrap()).is_some() {
            store.change(&id, |case| Ok(next(case).map(|event| case.on(event, Timestamp::now()).unwrap()))).unwrap();
        }
    }
}

fn arrival(program: &str) -> Arrival {
    static DUMPS: AtomicU32 = AtomicU32::new(0);
    let dump = Occurrence { id: DUMPS.fetch_add(1, SeqCst).to_string(), at: Timestamp::now() };
    let summary = Dump { runtime_error: Some("A_DUMP".into()), program: Some(program.into()), ..Dump::default() };
    Arrival { dump, belongs: Some((program.into(), summary)) }
}

fn decided(decision: Decision) -> Event {
    Event::Decided { decision, by: Actor::LinkHolder }
}

fn without_javascript() -> Value {
    json!({ "javaScriptEnabled": false })
}

/// The page refreshes only when the test says so.
fn stopped_clock() -> Value {
    json!({ "stoppedClock": true })
}

#[track_caller]
fn says(page: &str, words: &str) {
    assert!(page.contains(words), "{words:?} is not in:\n{page}");
}

#[track_caller]
fn lacks(page: &str, words: &str) {
    assert!(!page.contains(words), "{words:?} is in:\n{page}");
}
