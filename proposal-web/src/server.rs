//! Puts a router on a port, with or without TLS, so that no client can hold on to much or for long.

use std::collections::HashMap;
use std::error::Error;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::task::{Id, JoinSet};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// A connection carries one request. This covers its handshake, the request and the answer.
    pub time: Duration,
    pub connections: usize,
    pub connections_per_address: usize,
}

/// A certificate with its key.
#[derive(Clone)]
pub struct Tls(TlsAcceptor);

const MOST_HEADER_BYTES: usize = 32 * 1024;
const REST_AFTER_ERROR: Duration = Duration::from_millis(100);

/// Serves until it is dropped. A connection beyond the limits is closed at once.
pub async fn serve(listener: TcpListener, tls: Option<Tls>, router: Router, limits: Limits) -> ! {
    let mut tasks = JoinSet::new();
    let mut peers: HashMap<Id, IpAddr> = HashMap::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Such as too many open files, which passes.
            tokio::time::sleep(REST_AFTER_ERROR).await;
            continue;
        };
        while let Some(ended) = tasks.try_join_next_with_id() {
            peers.remove(&ended.map_or_else(|error| error.id(), |(task, _)| task));
        }
        let from_there = peers.values().filter(|address| **address == peer.ip()).count();
        if peers.len() >= limits.connections || from_there >= limits.connections_per_address {
            continue;
        }
        let (tls, router) = (tls.clone(), router.clone());
        let task = tasks.spawn(tokio::time::timeout(limits.time, async move {
            match tls {
                Some(Tls(acceptor)) => answer(acceptor.accept(stream).await.ok()?, router).await,
                None => answer(stream, router).await,
            }
        }));
        peers.insert(task.id(), peer.ip());
    }
}

async fn answer(stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, router: Router) -> Option<()> {
    let mut http = http1::Builder::new();
    http.keep_alive(false).max_buf_size(MOST_HEADER_BYTES);
    http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)).await.ok()
}

impl Tls {
    /// `chain` starts with the server's own certificate.
    pub fn from_pem(chain: &[u8], key: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>()?;
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, and is the provider that the clients use")]
        let provider = Arc::new(ring::default_provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, PrivateKeyDer::from_pem_slice(key)?)?;
        Ok(Self(Arc::new(config).into()))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(20), connections: 256, connections_per_address: 64 }
    }
}
