//! Where the proposal page listens, and the address that links to it use.

mod cases;

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tokio::net::TcpListener;

use crate::case::Case;
use crate::config::{Listen, Page};
use crate::store::Store;
use crate::watcher::Watcher;

const ADDRESS: &str = "page_address";
const PORT: &str = "page_port";

/// Starts to listen, and returns the server to run.
pub async fn open(watcher: &Watcher) -> Result<impl Future<Output = std::io::Result<()>> + use<>> {
    let (settings, store) = (&watcher.config.page, &watcher.store);
    let listener = listen(settings, store).await?;
    let own = listener.local_addr()?;
    let address = settings.url.clone().unwrap_or_else(|| format!("http://{own}"));
    store.set_fact(PORT, &own.port())?;
    store.set_fact(ADDRESS, &address)?;
    tracing::info!("proposal pages are at {address}");
    if watcher.config.ntfy.topic.is_some() && own.ip().is_loopback() && settings.url.is_none() {
        tracing::warn!("a phone cannot reach that address. For the buttons of a push to work, set [page] listen");
    }

    let hosts =
        [own.to_string()].into_iter().chain(address.split_once("://").map(|(_, host)| host.to_owned())).collect();
    let router = proposal_web::router(Arc::new(cases::Cases(store.clone())), hosts, watcher.config.ntfy.url.clone());
    Ok(axum::serve(listener, router.merge(watcher.health.route())).into_future())
}

/// Scheme, host and port under which the service last served the page.
pub fn address(store: &Store) -> Result<Option<String>> {
    store.fact(ADDRESS)
}

pub fn link(store: &Store, case: &Case) -> Result<Option<String>> {
    Ok(address(store)?.map(|address| address + &proposal_web::page_path(&case.id, case.key.reveal())))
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
