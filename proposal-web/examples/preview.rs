//! Serves the sample cases and prints their links, for work on the templates and styles:
//!
//!     cargo run -p dump-watcher-proposal-web --example preview

use std::sync::Arc;

use proposal_web::{Answer, CaseView, Cases, Decision, Unavailable, page_path, router};

#[path = "../tests/samples/mod.rs"]
mod samples;

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    for case in samples::all() {
        println!("http://{}{}", listener.local_addr()?, page_path(&case.id, samples::KEY));
    }
    axum::serve(listener, router(Arc::new(Samples), Vec::new(), None)).await
}

struct Samples;

#[async_trait::async_trait]
impl Cases for Samples {
    async fn view(&self, id: &str, _key: &str) -> Result<Option<CaseView>, Unavailable> {
        Ok(samples::all().into_iter().find(|case| case.id == id))
    }

    async fn decide(&self, _id: &str, _token: &str, _decision: Decision) -> Result<Answer, Unavailable> {
        Ok(Answer::Closed { key: samples::KEY.into(), message: "A preview takes no decisions.".into() })
    }
}
