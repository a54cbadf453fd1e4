//! Connections through the tunnel, up to ADT requests.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, UnixStream};
use tokio::time::{sleep, timeout};

use super::process::PATIENCE;
use super::*;
use crate::ssh::Tunnel;

#[tokio::test]
async fn connections_share_one_login_that_is_made_on_first_use() {
    let sshd = Sshd::start();
    let tunnel = Tunnel::open(explicit(&sshd), "127.0.0.1", echo_server().await).unwrap();
    assert_eq!(fs::metadata(tunnel.socket().parent().unwrap()).unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(sshd.open_connections(), 0);

    // The last is larger than a channel's window.
    let messages = [1, 100, 50_000, 2_500_000].map(|size| (0..size).map(|n| (n % 251) as u8).collect::<Vec<_>>());
    let echoes = join_all(messages.iter().map(|message| echo(&tunnel, message))).await;
    assert!(echoes == messages, "{:?}", tunnel.problem());
    assert_eq!(sshd.logins(), 1);
}

#[tokio::test]
async fn a_dropped_or_frozen_connection_ends_what_it_carried_and_is_made_again() {
    for interrupt in [Sshd::drop_connections, Sshd::freeze_connections] {
        let sshd = Sshd::start();
        let home = Home::knowing(&sshd, "ServerAliveInterval 1");
        let tunnel = Tunnel::open(home.ssh("sap"), "127.0.0.1", echo_server().await).unwrap();
        let mut carried = established(&tunnel).await;
        interrupt(&sshd);
        assert_eq!(echo(&tunnel, b"again").await, b"again");
        assert_closed(&mut carried).await;
        assert_eq!(sshd.logins(), 2);
    }
}

#[tokio::test]
async fn dropping_the_tunnel_leaves_no_socket_and_no_connection() {
    let (jump, sshd, home) = (Sshd::start(), Sshd::start(), Home::new());
    home.configure(&(alias("sap", &sshd, "ProxyJump jump") + &alias("jump", &jump, "")));
    let tunnel = Tunnel::open(home.ssh("sap"), "127.0.0.1", echo_server().await).unwrap();
    let (mut carried, folder) = (established(&tunnel).await, tunnel.socket().parent().unwrap().to_owned());
    drop(tunnel);
    assert!(!folder.exists());
    assert_closed(&mut carried).await;
    eventually(async || jump.open_connections() + sshd.open_connections() == 0).await;
}

#[tokio::test]
async fn each_failure_names_its_remedy_and_the_remedy_needs_no_restart() {
    let (sshd, port) = (Sshd::start(), echo_server().await);
    let key = public_key(&sshd.key_file);
    let failing = async |port, remedy: &str| {
        let tunnel = Tunnel::open(explicit(&sshd), "127.0.0.1", port).unwrap();
        assert_eq!(echo(&tunnel, b"hello").await, b"");
        assert!(tunnel.problem().unwrap().contains(remedy), "{:?}", tunnel.problem());
        tunnel
    };
    // A port that is bound but not listening refuses connections, and no other test can take it.
    let closed = TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    failing(closed.local_addr().unwrap().port(), "Check that address").await;
    sshd.authorize(&format!("no-port-forwarding {key}"));
    failing(port, "AllowTcpForwarding").await;
    sshd.authorize("");
    let tunnel = failing(port, "Add the public key").await;

    sshd.authorize(&key);
    eventually(async || echo(&tunnel, b"hello").await == b"hello").await;
    assert_eq!(tunnel.problem(), None);
}

#[tokio::test]
async fn adt_requests_pass_through_under_the_systems_own_name() {
    let (sshd, listener) = (Sshd::start(), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let tunnel = Tunnel::open(explicit(&sshd), "127.0.0.1", listener.local_addr().unwrap().port()).unwrap();
    let sap = axum::Router::new().fallback(async |headers: axum::http::HeaderMap| {
        format!(r#"<root><request number="A4HK900001" desc={:?}/></root>"#, headers["host"])
    });
    tokio::spawn(async { axum::serve(listener, sap).await });

    let mut route = adt::Route::default();
    route.socket = Some(tunnel.socket().to_owned());
    let url = "http://sap.invalid:50000".into();
    let logon = adt::Logon { url, client: "001".into(), user: "watcher".into(), password: "dummy".into() };
    let transport = adt::Client::via(logon, route).unwrap().transport("A4HK900001").await.unwrap();
    assert_eq!(transport.unwrap().description, "sap.invalid:50000");
}

async fn echo_server() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (mut from, mut to) = stream.into_split();
            tokio::spawn(async move { tokio::io::copy(&mut from, &mut to).await });
        }
    });
    port
}

/// What comes back on a new connection: nothing, if the tunnel cannot carry it.
async fn echo(tunnel: &Tunnel, message: &[u8]) -> Vec<u8> {
    let (mut from, mut to) = UnixStream::connect(tunnel.socket()).await.unwrap().into_split();
    let mut echoed = Vec::new();
    let send = async move { to.write_all(message).await.ok() };
    let receive = async { from.read_to_end(&mut echoed).await.ok() };
    timeout(PATIENCE, async { tokio::join!(send, receive) }).await.unwrap();
    echoed
}

async fn established(tunnel: &Tunnel) -> UnixStream {
    let mut stream = UnixStream::connect(tunnel.socket()).await.unwrap();
    stream.write_u8(7).await.unwrap();
    assert_eq!(timeout(PATIENCE, stream.read_u8()).await.unwrap().unwrap(), 7);
    stream
}

async fn assert_closed(stream: &mut UnixStream) {
    assert!(timeout(PATIENCE, stream.read_u8()).await.unwrap().is_err());
}

async fn eventually(holds: impl AsyncFn() -> bool) {
    let wait = async {
        while !holds().await {
            sleep(Duration::from_millis(50)).await;
        }
    };
    timeout(PATIENCE, wait).await.unwrap();
}
