//! Serves the sample cases and prints their links, for work on the templates and styles:
//!
//!     cargo run -p dump-watcher-proposal-web --example preview

use std::sync::Arc;

use proposal_web::{Limits, inbox_path, page_path, router, serve};

#[path = "../tests/samples/mod.rs"]
mod samples;

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let cases = samples::all().into_iter().map(|case| page_path(&case.headline.id, samples::KEY));
    for path in cases.chain([inbox_path(samples::INBOX_KEY)]) {
        println!("http://{}{path}", listener.local_addr()?);
    }
    let routes = router(Arc::new(samples::FakeBackend::default()), Vec::new(), None, axum::Router::new());
    serve(listener, None, routes, Limits::default()).await
}
