//! Where the proposal page listens.

mod backend;
mod inbox;
mod patch;
#[cfg(test)]
mod tests;
mod view;

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use proposal_web::{Limits, Tls};
use tokio::net::TcpListener;

use self::backend::StoreBackend;
use crate::config::{Config, Listen, Page, Usage};
use crate::sap::Systems;
use crate::store::Store;

const PORT: &str = "page_port";

/// What only the running service knows.
pub struct ServiceView {
    /// What keeps the watcher from its work right now, a sentence each.
    pub troubles: Box<dyn Fn() -> Vec<String> + Send + Sync>,
    /// Served beside the page.
    pub routes: axum::Router,
}

/// Starts to listen, and returns the server to run.
pub async fn open(
    config: &Config,
    store: &Store,
    systems: &Systems,
    service: ServiceView,
) -> Result<impl Future<Output = std::io::Result<()>> + use<>> {
    let settings = &config.page;
    if settings.is_exposed() && store.approvers()?.is_empty() {
        return Err(Usage::wrap(anyhow!(
            "on a wildcard or public address, and behind a reverse proxy, the page needs named approvers. Enrol one with \
             `watcher approver add NAME`"
        )));
    }
    let tls = tls(settings).map_err(Usage::wrap)?;
    let listener = listen(settings, store).await?;
    let own = listener.local_addr()?;
    let address =
        settings.url.clone().unwrap_or_else(|| format!("{}://{own}", if tls.is_some() { "https" } else { "http" }));
    store.set_fact(PORT, &own.port())?;
    store.set_page_address(&address)?;
    tracing::info!("proposal pages are at {address}");
    if config.ntfy.topic.is_some() && own.ip().is_loopback() && settings.url.is_none() {
        tracing::warn!("a phone cannot reach that address. For the buttons of a push to work, set [page] listen");
    }

    let hosts =
        [own.to_string()].into_iter().chain(address.split_once("://").map(|(_, host)| host.to_owned())).collect();
    let cases = Arc::new(StoreBackend {
        store: store.clone(),
        systems: systems.clone(),
        troubles: service.troubles,
        is_exposed: settings.is_exposed(),
        last_tap: Mutex::default(),
    });
    let router = proposal_web::router(cases, hosts, config.ntfy.url.clone(), service.routes);
    Ok(serve_apart(listener.into_std()?, tls, router))
}

/// Serves on a thread of its own until the future is dropped, so that no analysis can keep a person waiting.
async fn serve_apart(listener: std::net::TcpListener, tls: Option<Tls>, router: axum::Router) -> std::io::Result<()> {
    let (_running, dropped) = tokio::sync::oneshot::channel::<()>();
    let serve = async {
        tokio::select! {
            result = proposal_web::serve(TcpListener::from_std(listener)?, tls, router, Limits::default()) => result,
            _ = dropped => Ok(()),
        }
    };
    tokio::task::spawn_blocking(|| tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve))
        .await?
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
