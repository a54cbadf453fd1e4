//! Starts and stops the lab: its state folder, its worker and its two listeners.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::repository::{BASIS, ObjectId};
use crate::system::System;
use crate::{Error, Options, adt, orders};

/// How long `stop` waits for requests that are under way.
const DRAIN: Duration = Duration::from_secs(2);

/// A running lab. Dropping it stops it too, without waiting.
pub struct Lab {
    system: Arc<System>,
    adt: SocketAddr,
    orders: SocketAddr,
    stopping: watch::Sender<()>,
    servers: JoinSet<()>,
}

/// An object that does not compile, with its first error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    pub object: String,
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl Lab {
    pub async fn start(options: Options) -> Result<Lab, Error> {
        let system = Arc::new(System::open(options).await?);
        let (stopping, _) = watch::channel(());
        let mut servers = JoinSet::new();
        // A watcher that is running, and an open Orders page, go on with a lab that was restarted.
        let ports_file = system.options.dir.join("ports.json");
        let ports = fs::read(&ports_file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let [adt_port, orders_port]: [u16; 2] = ports.unwrap_or_default();
        let mut serve = async |router: Router<Arc<System>>, port: u16| {
            let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
                Ok(listener) => listener,
                Err(_) => TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(Error::Listen)?,
            };
            let address = listener.local_addr().map_err(Error::Listen)?;
            let router = router.layer(middleware::from_fn_with_state(system.clone(), complete_and_log));
            let mut stopped = stopping.subscribe();
            let server = axum::serve(listener, router.with_state(system.clone()))
                .with_graceful_shutdown(async move { stopped.changed().await.unwrap_or_default() });
            servers.spawn(async move { server.await.unwrap_or_default() });
            Ok::<_, Error>(address)
        };
        let (adt, orders) = (serve(adt::router(), adt_port).await?, serve(orders::router(), orders_port).await?);
        fs::write(&ports_file, format!("{:?}\n", [adt.port(), orders.port()])).map_err(Error::at(&ports_file))?;
        Ok(Lab { system, adt, orders, stopping, servers })
    }

    pub fn options(&self) -> &Options {
        &self.system.options
    }

    /// The lab package, then a subpackage for each subfolder of the sources.
    pub fn packages(&self) -> Vec<String> {
        self.system.repository().source_packages().map(|package| package.name.clone()).collect()
    }

    /// Compiles all active objects but SAP's own. Each one that fails stops only the programs that use it.
    pub async fn faults(&self) -> Result<Vec<Fault>, Error> {
        let (files, objects) = {
            let repository = self.system.repository();
            let own = repository.objects().filter(|(_, object)| object.package != BASIS);
            (repository.active_files(), Vec::from_iter(own.map(|(id, _)| id)))
        };
        let mut faults = Vec::<Fault>::new();
        for finding in self.system.check(files, &objects).await? {
            let object = ObjectId::of_file(&finding.file).map_or(finding.file.clone(), |id| id.name);
            if faults.iter().all(|fault| fault.object != object) {
                faults.push(Fault { object, file: finding.file, line: finding.line, message: finding.message });
            }
        }
        Ok(faults)
    }

    /// The system's address, to which a client appends `/sap/bc/adt`.
    pub fn url(&self) -> String {
        format!("http://{}", self.adt)
    }

    pub fn orders_url(&self) -> String {
        format!("http://{}/", self.orders)
    }

    /// The folder of the `dev_w<n>` traces.
    pub fn trace_dir(&self) -> PathBuf {
        self.system.trace_dir()
    }

    /// Once this returns, the ports are closed, the worker has ended and the folder is free for another lab.
    pub async fn stop(mut self) {
        self.stopping.send_replace(());
        let _ = tokio::time::timeout(DRAIN, async { while self.servers.join_next().await.is_some() {} }).await;
        self.system.close().await;
    }
}

/// The user that a response was made for, for the request log.
#[derive(Clone, Copy)]
pub(crate) struct ServedTo(pub &'static str);

/// SAP finishes a request whose client has gone. Here that takes a task, because hyper would drop the handler.
async fn complete_and_log(State(system): State<Arc<System>>, request: Request, next: Next) -> Response {
    let work = tokio::spawn(async move {
        let (method, uri) = (request.method().to_string(), request.uri().clone());
        let (started, least) = (Timestamp::now(), sleep(system.options.profile.duration_of(uri.path())));
        let response = next.run(request).await;
        // Even a timer that has run out waits for the next tick.
        if least.deadline() > Instant::now() {
            least.await;
        }
        let entry = serde_json::json!({
            "method": method,
            "path": uri.path(),
            "query": uri.query().unwrap_or_default(),
            "user": response.extensions().get::<ServedTo>().map(|served| served.0),
            "status": response.status().as_u16(),
            "started": started.as_microsecond(),
            "ended": Timestamp::now().as_microsecond(),
        });
        if let Err(error) = system.log_request(&entry) {
            eprintln!("{error}");
        }
        response
    });
    work.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}
