//! `watcher login`: the sign-in in a browser that a cloud system needs.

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
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.context("cannot listen. Name another --port")?;
    let origin = format!("http://localhost:{}", listener.local_addr()?.port());
    let needs_none = || anyhow!("{} has neither service_key nor browser_sign_in, so it needs no sign-in", sap.name());
    let sign_in = Arc::new(sap.sign_in(&format!("{origin}/callback")).await?.ok_or_else(|| Usage::wrap(needs_none()))?);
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
                terminal::say("That is not the address. It starts with http://localhost, and comes after the sign-in.")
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
