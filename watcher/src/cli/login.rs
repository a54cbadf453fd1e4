//! `watcher login`: the one sign-in in a browser that a system with a service key needs.

use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use axum::http::{StatusCode, Uri};
use tokio::net::TcpListener;
use tokio::sync::mpsc::channel;

use super::terminal;
use crate::config::Usage;
use crate::sap::Sap;

pub async fn run(sap: &Sap, port: u16, json: bool) -> Result<()> {
    let no_key = || Usage::wrap(anyhow!("{} has no service_key, so it needs no sign-in", sap.name()));
    let oauth = sap.oauth.as_ref().ok_or_else(no_key)?;
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.context("cannot listen. Name another --port")?;
    let origin = format!("http://localhost:{}", listener.local_addr()?.port());
    let sign_in = Arc::new(oauth.sign_in(&format!("{origin}/callback")));
    terminal::say(&format!(
        "Open this address, and sign in as {}:\n\n{}\n\nA browser on another computer ends on a page that does not \
         load. Paste that page's address here.",
        sap.system.user, sign_in.address
    ));

    let (sender, mut addresses) = channel(4);
    let (typed, expected) = (sender.clone(), sign_in.clone());
    // A read of the terminal cannot be cancelled, so it gets a thread that may be left behind.
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| typed.blocking_send(line))
    });
    let callback = async move |uri: Uri| {
        let address = format!("{origin}{uri}");
        match expected.ends_at(&address) && sender.send(address).await.is_ok() {
            true => (StatusCode::OK, "Close this page, and go back to the terminal."),
            false => (StatusCode::NOT_FOUND, "This is not the end of the sign-in that `watcher login` waits for."),
        }
    };
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(callback)).into_future());
    let address = loop {
        match addresses.recv().await.context("the sign-in was cut off")? {
            address if sign_in.ends_at(&address) => break address,
            _ => {
                terminal::say("That is not the address. It starts with http://localhost, and holds a code and a state.")
            }
        }
    };
    sign_in.finish(&address).await.context("the sign-in did not succeed")?;
    sap.forget_refused_logon()?;
    match json {
        true => terminal::print_json(&serde_json::json!({ "system": sap.name(), "signed_in": true })),
        false => terminal::print(&format!(
            "Signed in to {}. `watcher doctor` shows whether SAP lets this user in.",
            sap.name()
        )),
    }
    Ok(())
}
