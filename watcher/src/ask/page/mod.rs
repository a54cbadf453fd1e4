//! Where the proposal page listens, and the address that links to it use.

mod backend;
mod view;

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cases::{Case, Secret};
use proposal_web::{Limits, Tls};
use tokio::net::TcpListener;

use crate::config::{Listen, Page, Usage};
use crate::service::Watcher;
use crate::store::Store;

const ADDRESS: &str = "page_address";
const INBOX_KEY: &str = "inbox_key";
const PORT: &str = "page_port";

/// Starts to listen, and returns the server to run.
pub async fn open(watcher: &Watcher) -> Result<impl Future<Output = std::io::Result<()>> + use<>> {
    let (settings, store) = (&watcher.config.page, &watcher.store);
    if settings.is_exposed() && store.approvers()?.is_empty() {
        return Err(Usage::wrap(anyhow!(
            "on a wildcard or public address the page needs named approvers. Enrol one with `watcher approver add NAME`"
        )));
    }
    let tls = tls(settings).map_err(Usage::wrap)?;
    let listener = listen(settings, store).await?;
    let own = listener.local_addr()?;
    let address =
        settings.url.clone().unwrap_or_else(|| format!("{}://{own}", if tls.is_some() { "https" } else { "http" }));
    store.set_fact(PORT, &own.port())?;
    store.set_fact(ADDRESS, &address)?;
    tracing::info!("proposal pages are at {address}. `watcher inbox` prints the link to all cases");
    if watcher.config.ntfy.topic.is_some() && own.ip().is_loopback() && settings.url.is_none() {
        tracing::warn!("a phone cannot reach that address. For the buttons of a push to work, set [page] listen");
    }

    let hosts =
        [own.to_string()].into_iter().chain(address.split_once("://").map(|(_, host)| host.to_owned())).collect();
    let cases = Arc::new(backend::Cases::new(store.clone(), settings.is_exposed()));
    let router = proposal_web::router(cases, hosts, watcher.config.ntfy.url.clone(), watcher.health.route());
    Ok(async { proposal_web::serve(listener, tls, router, Limits::default()).await })
}

/// Scheme, host and port under which the service last served the page.
pub fn address(store: &Store) -> Result<Option<String>> {
    store.fact(ADDRESS)
}

pub fn link(store: &Store, case: &Case) -> Result<Option<String>> {
    Ok(address(store)?.map(|address| address + &proposal_web::page_path(&case.id, case.key.reveal())))
}

pub fn inbox_link(store: &Store) -> Result<Option<String>> {
    let key = inbox_key(store)?;
    Ok(address(store)?.map(|address| address + &proposal_web::inbox_path(key.reveal())))
}

/// Earlier links to the inbox stop working. Those to single cases do not.
pub fn renew_inbox_key(store: &Store) -> Result<()> {
    store.set_fact(INBOX_KEY, &Secret::random())
}

fn inbox_key(store: &Store) -> Result<Secret> {
    store.fact(INBOX_KEY)?.map_or_else(|| store.fact_or(INBOX_KEY, Secret::random()), Ok)
}

fn tls(settings: &Page) -> Result<Option<Tls>> {
    let Some((certificate, key)) = settings.certificate.as_ref().zip(settings.key.as_ref()) else { return Ok(None) };
    let read = |path: &Path| std::fs::read(path).with_context(|| format!("the page cannot read {}", path.display()));
    let tls = Tls::from_pem(&read(certificate)?, &read(key)?).map_err(|error| {
        anyhow!(
            "[page] certificate and key must be PEM files that belong together, the key without a password ({error})"
        )
    });
    tls.map(Some)
}

async fn listen(settings: &Page, store: &Store) -> Result<TcpListener> {
    let ip = match settings.listen {
        Listen::Loopback => Ipv4Addr::LOCALHOST.into(),
        Listen::Tailscale => {
            tailscale_address().await.context("cannot find this host's Tailscale address. Is Tailscale up?")?
        }
        Listen::Address(address) => address,
    };
    let address = SocketAddr::new(ip, settings.port.or(store.fact(PORT)?).unwrap_or(0));
    let listener = match TcpListener::bind(address).await {
        Err(error) if error.kind() == ErrorKind::AddrInUse && settings.port.is_none() => {
            tracing::warn!("{address} is taken, so earlier links no longer work. `watcher cases` has the new ones");
            TcpListener::bind((ip, 0)).await
        }
        other => other,
    };
    listener.with_context(|| format!("the page cannot listen on {address}. Change [page] listen or port"))
}

async fn tailscale_address() -> Result<IpAddr> {
    let output = tokio::process::Command::new("tailscale").args(["ip", "-4"]).output().await?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().parse()?)
}
