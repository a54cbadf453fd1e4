//! The routes over real HTTP on loopback, in front of fake cases.

use std::sync::Arc;
use std::time::Duration;

use proposal_web::{Action, Decision, Limits, decision_body, decision_path, inbox_path, page_path, router, serve};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode};
use samples::{FakeBackend, INBOX_KEY, KEY, TOKEN};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

#[path = "../../tests/support/browser.rs"]
mod browser;
#[path = "../../tests/support/process.rs"]
mod process;
mod samples;

const BROWSER: &str = "text/html,application/xhtml+xml,*/*;q=0.8";
const NTFY: &str = "https://ntfy.example";

#[tokio::test]
async fn a_proposal_page_shows_all_that_the_approver_needs() {
    let page = Site::start().await.page("approval").await;
    for expected in [
        "GETWA_NOT_ASSIGNED",
        "DISCOUNT, line 42",
        "3 times",
        "<dd>DEV",
        "so &lt;tier&gt; is still unassigned",
        "What will change",
        "DISCOUNT returns 0",
        "Proven",
        "the 4 tests that passed before",
        r#"<span class="keyword">ENDIF</span>"#,
        "Dumped here",
        "GIVES_NO_DISCOUNT",
        "DEVK900042",
        "Table[3 lines]",
        &"5d1c0b7e9a3f48a2".repeat(4),
        "A fix was proposed.",
        r#"action="/case/approval/approve""#,
        r#"action="/case/approval/reject""#,
        TOKEN,
    ] {
        assert!(page.contains(expected), "{expected} is missing from {page}");
    }
}

/// What a layout must keep: no sideways scrolling, readable text, labelled controls, and the first view.
const FLAWS: &str = include_str!("../../tests/browser/flaws.js");

#[tokio::test]
async fn every_look_is_readable_on_a_phone_with_large_text_and_on_a_desk() {
    let url = Site::start().await.url;
    let look = move || {
        let mut browser = browser::Browser::start();
        let phone = serde_json::json!({});
        let desk = serde_json::json!({ "viewport": { "width": 1280, "height": 800 }, "isMobile": false, "colorScheme": "dark" });
        let small =
            serde_json::json!({ "viewport": { "width": 320, "height": 640 }, "textSize": 24, "colorScheme": "dark" });
        for device in [phone.clone(), small, desk] {
            browser.open_on(&url, device.clone());
            // Between them, these have every part of the page.
            let is_full =
                |id: &str| ["warned", "several", "suggestion", "review", "reclick", "fixed", "hostile"].contains(&id);
            let ids =
                samples::all().into_iter().map(|case| case.headline.id).filter(|id| device == phone || is_full(id));
            let cases = ids.map(|id| page_path(&id, KEY));
            for path in cases.chain([inbox_path(INBOX_KEY)]) {
                browser.go_to(&format!("{url}{path}"));
                assert_eq!(browser.evaluate(FLAWS), serde_json::json!([]), "{path} on {device}");
            }
        }
    };
    tokio::task::spawn_blocking(look).await.unwrap();
}

#[tokio::test]
async fn several_diffs_an_origin_fences_and_a_suggestion_read_as_reviewed() {
    let site = Site::start().await;
    for id in ["several", "suggestion"] {
        let page = site.page(id).await;
        let timeless = page.lines().filter(|line| !line.contains("<time") && !line.contains("deadline"));
        let words =
            |line: &str| String::from_iter(line.split('<').map(|piece| piece.rsplit('>').next().unwrap_or_default()));
        let lines = timeless.map(words).filter(|line| !line.trim().is_empty() && !line.contains("data-"));
        insta::assert_snapshot!(id, Vec::from_iter(lines.map(|line| line.trim().to_owned())).join("\n"));
    }
}

#[tokio::test]
async fn a_refused_code_brings_the_page_back_with_the_note() {
    let site = Site::start().await;
    let request = site.request(Method::POST, &decision_path("warned", Decision::Reject)).header("accept", BROWSER);
    let response = send(request.body(format!("token={TOKEN}&code=123456&note=Raise+%3Cit%3E"))).await;
    let back = response.headers()["location"].to_str().unwrap();
    let page = send(site.request(Method::GET, back)).await.text().await.unwrap();
    assert!(page.contains("That code is wrong") && page.contains(">Raise &lt;it&gt;</textarea>"), "{page}");
}

#[tokio::test]
async fn a_note_may_have_a_thousand_characters_of_any_script() {
    let site = Site::start().await;
    for (length, status) in [(1000, 200), (1001, 413)] {
        let body = format!("token={TOKEN}&note={}", "%F0%A0%AE%B7".repeat(length));
        let response = send(site.request(Method::POST, &decision_path("approval", Decision::Reject)).body(body)).await;
        assert_eq!(response.status(), status);
    }
    assert_eq!(site.asked().len(), 1);
}

#[tokio::test]
async fn a_patch_is_a_download_and_never_a_page() {
    let response = send(Site::start().await.request(Method::GET, &format!("/case/fixed/fix.patch?key={KEY}"))).await;
    assert_eq!(response.headers()["content-type"], "text/plain; charset=utf-8");
    assert_eq!(response.headers()["content-disposition"], r#"attachment; filename="dump-fixed.patch""#);
}

#[tokio::test]
async fn a_client_that_stalls_is_cut_off() {
    let site = Site::with(Limits { time: Duration::from_millis(100), ..Limits::default() }).await;
    let half_a_body = "POST /case/approval/approve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\ntoken=";
    for sent in ["", "GET / HTTP/1.1\r\nHo", half_a_body] {
        let mut stream = site.connect().await;
        stream.write_all(sent.as_bytes()).await.unwrap();
        assert!(is_closed_unanswered(stream).await, "{sent}");
    }
    assert_eq!(site.asked(), []);
}

#[tokio::test]
async fn one_address_gets_only_so_many_connections() {
    let site = Site::with(Limits { time: Duration::from_hours(1), connections: 9, connections_per_address: 1 }).await;
    let mut first = site.connect().await;
    assert!(is_closed_unanswered(site.connect().await).await);
    first.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").await.unwrap();
    assert!(!is_closed_unanswered(first).await);
    assert_eq!(send(site.request(Method::GET, "/")).await.status(), 200);
}

async fn is_closed_unanswered(mut stream: TcpStream) -> bool {
    let mut answer = Vec::new();
    tokio::time::timeout(process::PATIENCE, stream.read_to_end(&mut answer)).await.expect("it is closed").ok();
    answer.is_empty()
}

#[tokio::test]
async fn warnings_are_announced_at_the_buttons() {
    let page = Site::start().await.page("warned").await;
    assert!(page.contains("Read the 2 warnings first") && page.contains("above an AUTHORITY-CHECK"), "{page}");
}

#[tokio::test]
async fn a_data_case_names_its_action_and_offers_no_approve() {
    let page = Site::start().await.page("data").await;
    assert!(page.contains("to table ZORDER_CURRENCY"), "{page}");
    assert!(!page.contains("Approve") && !page.contains("<form"), "{page}");
}

#[tokio::test]
async fn a_fix_for_a_repository_says_so_on_its_button_and_then_links_its_pull_request() {
    let site = Site::start().await;
    let page = site.page("repository").await;
    assert!(page.contains(">Open pull request</button>") && !page.contains("DEVK900042"), "{page}");
    let page = site.page("review").await;
    assert!(page.contains(&format!(r#"href="{}/pulls/12""#, samples::REPOSITORY)), "{page}");
    assert!(page.contains(r#""done">Open<"#) && page.contains(r#""running">Merge<"#), "{page}");
}

#[tokio::test]
async fn the_reclick_question_explains_itself() {
    let page = Site::start().await.page("reclick").await;
    for expected in ["repeat the click that dumped", "/case/reclick/works", "/case/reclick/broken"] {
        assert!(page.contains(expected), "{expected} is missing from {page}");
    }
    assert!(!page.contains("Approve"), "{page}");
}

#[tokio::test]
async fn only_a_busy_page_reloads_and_none_needs_another_host() {
    let site = Site::start().await;
    for case in samples::all() {
        let page = site.page(&case.headline.id).await;
        assert_eq!(page.contains(r#"http-equiv="refresh""#), case.headline.busy, "{}", case.headline.id);
        assert!(!page.replace(samples::REPOSITORY, "").contains("//"), "{page}");
    }
    let style = send(site.request(Method::GET, "/style.css")).await;
    assert_eq!(style.headers()["content-type"], "text/css; charset=utf-8");
    assert!(!style.text().await.unwrap().contains("url("));
}

#[tokio::test]
async fn markup_and_hidden_characters_stay_visible_text() {
    let page = Site::start().await.page("hostile").await;
    let shown = page.matches("&quot;&gt;&lt;script&gt;alert(1)&lt;/script&gt;{{title}}[U+202E][U+001B]").count();
    assert!(shown >= 50, "{page}");
    assert_eq!(page.matches("alert(1)").count(), shown, "{page}");
}

#[tokio::test]
async fn a_wrong_key_looks_like_an_unknown_case() {
    let site = Site::start().await;
    let mut answers = Vec::new();
    for path in [
        page_path("approval", "wrong"),
        page_path("other", KEY),
        "/case/approval".into(),
        inbox_path(KEY),
        "/case/fixed/fix.patch".into(),
        "/case/fixed/version/0?key=wrong".into(),
    ] {
        let response = send(site.request(Method::GET, &path).header("accept", BROWSER)).await;
        assert_eq!(response.status(), StatusCode::NOT_FOUND, "{path}");
        answers.push(response.text().await.unwrap());
    }
    assert!(answers.iter().all(|answer| *answer == answers[0]));
}

#[tokio::test]
async fn the_home_page_only_says_where_links_come_from() {
    let page = send(Site::start().await.request(Method::GET, "/")).await.text().await.unwrap();
    assert!(page.contains("watcher cases") && !page.contains("/case/"), "{page}");
}

#[tokio::test]
async fn a_get_never_decides() {
    let site = Site::start().await;
    let path = format!("{}?{}", decision_path("approval", Decision::Approve), decision_body(TOKEN));
    for method in [Method::GET, Method::HEAD] {
        let response = send(site.request(method, &path).body(decision_body(TOKEN))).await;
        assert_eq!(response.status(), StatusCode::METHOD_NOT_ALLOWED);
    }
    // Nor does a token count in the address of a POST, from where it would get into logs.
    assert_eq!(send(site.request(Method::POST, &path)).await.status(), StatusCode::NOT_FOUND);
    assert_eq!(site.asked(), []);
}

#[tokio::test]
async fn a_button_decides_whatever_its_content_type() {
    for (decision, content_type) in [
        (Decision::Approve, None),
        (Decision::Reject, Some("text/plain;charset=UTF-8")),
        (Decision::Works, Some("application/json")),
        (Decision::Broken, Some("application/x-www-form-urlencoded")),
    ] {
        let site = Site::start().await;
        let mut request = site.decide("approval", decision, TOKEN);
        if let Some(content_type) = content_type {
            request = request.header("content-type", content_type);
        }
        let response = send(request).await;
        assert_eq!(response.status(), StatusCode::OK);
        assert_eq!(response.text().await.unwrap(), "Recorded.");
        assert_eq!(site.asked(), [("approval".into(), TOKEN.into(), Action::Decide(decision))]);
    }
}

#[tokio::test]
async fn each_answer_has_its_status_and_a_browser_is_always_redirected() {
    let site = Site::start().await;
    for (id, token, for_button, location, for_browser) in [
        ("approval", TOKEN, 200, page_path("approval", KEY), 200),
        ("fixed", TOKEN, 409, page_path("fixed", KEY) + "&refused=1", 200),
        ("approval", "wrong", 404, "/refused/old-button".into(), 404),
        ("down", TOKEN, 503, "/refused/unavailable".into(), 503),
    ] {
        let button = send(site.decide(id, Decision::Approve, token)).await;
        assert_eq!(button.status(), for_button, "{id}");
        assert_eq!(button.headers()["content-type"], "text/plain; charset=utf-8");

        let browser = send(site.decide(id, Decision::Approve, token).header("accept", BROWSER)).await;
        assert_eq!(browser.status(), StatusCode::SEE_OTHER, "{id}");
        assert_eq!(browser.headers()["location"], location);
        assert_eq!(send(site.request(Method::GET, &location)).await.status(), for_browser, "{id}");
    }
    assert_eq!(send(site.request(Method::GET, &page_path("down", KEY))).await.status(), 503);
}

#[tokio::test]
async fn links_carry_any_id_and_token() {
    let site = Site::start().await;
    let odd = "a/b?c&d=e+f %ü#";
    send(site.decide(odd, Decision::Reject, odd)).await;
    assert_eq!(site.asked(), [(odd.into(), odd.into(), Action::Decide(Decision::Reject))]);
}

#[tokio::test]
async fn a_malformed_decision_never_reaches_the_cases() {
    let site = Site::start().await;
    assert_eq!(send(site.decide("approval", Decision::Approve, "")).await.status(), 404);
    assert_eq!(send(site.decide("approval", Decision::Approve, &"x".repeat(20_000))).await.status(), 413);
    assert_eq!(send(site.request(Method::POST, "/case/approval/merge").body(decision_body(TOKEN))).await.status(), 400);
    assert_eq!(site.asked(), []);
}

#[tokio::test]
async fn a_foreign_host_is_refused() {
    let site = Site::start().await;
    for host in ["localhost:1", "127.0.0.1", "[::1]:8080", "Lab.Example:8080", "proxy.example", "proxy.example:8443"] {
        assert_eq!(send(site.request(Method::GET, "/").header("host", host)).await.status(), 200, "{host}");
    }
    for host in ["other.example", "lab.example:9", "localhost.other.example", "127.0.0.1.other.example", ""] {
        let response = send(site.decide("approval", Decision::Approve, TOKEN).header("host", host)).await;
        assert_eq!(response.status(), StatusCode::MISDIRECTED_REQUEST, "{host}");
    }
    assert_eq!(site.asked(), []);
}

#[tokio::test]
async fn only_the_ntfy_web_app_gets_cors_and_only_for_decisions() {
    let site = Site::start().await;
    let preflight = || site.request(Method::OPTIONS, &decision_path("approval", Decision::Approve));
    let decide = || site.decide("approval", Decision::Approve, TOKEN);
    for (request, origin, status, allowed) in [
        (preflight(), NTFY, 204, true),
        (decide(), NTFY, 200, true),
        (preflight(), "https://other.example", 403, false),
        (decide(), "https://other.example", 200, false),
        (site.request(Method::GET, &page_path("approval", KEY)), NTFY, 200, false),
    ] {
        let response = send(request.header("origin", origin)).await;
        assert_eq!(response.status(), status);
        let header = response.headers().get("access-control-allow-origin").map(|value| value.to_str().unwrap());
        assert_eq!(header, allowed.then_some(NTFY));
    }
}

#[tokio::test]
async fn no_answer_can_be_framed_cached_or_named_as_referrer() {
    let site = Site::start().await;
    for request in [
        site.request(Method::GET, &page_path("approval", KEY)),
        site.request(Method::GET, "/nowhere"),
        site.request(Method::GET, "/").header("host", "other.example"),
        site.decide("approval", Decision::Approve, TOKEN).header("accept", BROWSER),
    ] {
        let response = send(request).await;
        let headers = response.headers();
        let policy = headers["content-security-policy"].to_str().unwrap();
        assert!(policy.contains("default-src 'none'") && policy.contains("frame-ancestors 'none'"), "{policy}");
        assert_eq!(headers["referrer-policy"], "no-referrer");
        assert_eq!(headers["cache-control"], "no-store");
    }
}

struct Site {
    url: String,
    client: Client,
    cases: Arc<FakeBackend>,
}

impl Site {
    async fn start() -> Self {
        Self::with(Limits::default()).await
    }

    async fn with(limits: Limits) -> Self {
        let cases = Arc::new(FakeBackend::default());
        let hosts = vec!["lab.example:8080".into(), "proxy.example".into()];
        let routes = router(cases.clone(), hosts, Some(format!("{NTFY}:443/")), axum::Router::new());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(serve(listener, None, routes, limits));
        let client = Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap();
        Self { url, client, cases }
    }

    async fn connect(&self) -> TcpStream {
        TcpStream::connect(self.url.trim_start_matches("http://")).await.unwrap()
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.url))
    }

    fn decide(&self, id: &str, decision: Decision, token: &str) -> RequestBuilder {
        self.request(Method::POST, &decision_path(id, decision)).body(decision_body(token))
    }

    async fn page(&self, id: &str) -> String {
        send(self.request(Method::GET, &page_path(id, KEY))).await.error_for_status().unwrap().text().await.unwrap()
    }

    fn asked(&self) -> Vec<(String, String, Action)> {
        self.cases
            .asked
            .lock()
            .unwrap()
            .iter()
            .map(|(id, action, form)| (id.clone(), form.token.clone(), *action))
            .collect()
    }
}

async fn send(request: RequestBuilder) -> Response {
    request.send().await.unwrap()
}
