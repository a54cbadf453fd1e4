//! HTTPS with a private CA and a client certificate, a proxy, a Unix socket and the timeout.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use adt::{Client, Error, Logon, Route};
use base64::prelude::{BASE64_STANDARD, Engine};
use rcgen::{BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream, UnixListener};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};

use crate::sap::*;

/// No resolver knows this name, so only a proxy or a socket leads there.
const HIDDEN: &str = "sap.invalid";

#[tokio::test]
async fn https_trusts_the_configured_ca_for_the_certified_name_only() {
    let (sap, ca, other) = (no_hits().await, Ca::new("Ours"), Ca::new("Other"));
    let url = format!("https://{}", ca.front(&sap, "127.0.0.1").await);
    let misnamed = format!("https://{}", ca.front(&sap, HIDDEN).await);
    for (url, ca_pem) in [(&url, None), (&url, Some(other.pem())), (&misnamed, Some(ca.pem()))] {
        let error = search(url, |route| route.ca_pem = ca_pem).await.unwrap_err();
        assert!(error.to_string().contains("Configure the CA") && !error.is_transient(), "{error}");
    }
    assert!(sap.requests().is_empty());

    let bundle = [other.pem(), ca.pem()].concat();
    assert_eq!(search(&url, |route| route.ca_pem = Some(bundle)).await, Ok(()));
    assert_eq!(sap.calls().len(), 1);
}

#[tokio::test]
async fn a_self_signed_certificate_serves_as_its_own_ca() {
    let (sap, own) = (no_hits().await, rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    let url = format!("https://{}", front(&sap, own.cert.der().clone(), &own.signing_key, None).await);
    assert_eq!(search(&url, |route| route.ca_pem = Some(own.cert.pem().into())).await, Ok(()));
}

#[tokio::test]
async fn a_client_certificate_takes_the_place_of_the_password() {
    let (sap, ca, other) = (no_hits().await, Ca::new("Ours"), Ca::new("Other"));
    let (certificate, key) = ca.issue("127.0.0.1");
    let url = format!("https://{}", front(&sap, certificate.into(), &key, Some(&ca)).await);
    let with = async |identity: Option<(Certificate, KeyPair)>| {
        let pem = identity.map(|(certificate, key)| (certificate.pem() + &key.serialize_pem()).into_bytes());
        let route = route(|route| (route.ca_pem, route.identity_pem) = (Some(ca.pem()), pem));
        Client::via(Logon { password: String::new(), ..logon(&url) }, route)?.search("Z*", 1).await
    };
    for stranger in [None, Some(other.issue("watcher"))] {
        assert!(with(stranger).await.is_err());
    }
    let mixed_up = with(Some((ca.issue("watcher").0, ca.issue("other").1))).await.unwrap_err();
    assert!(mixed_up.to_string().contains("the key is not that of the client certificate"), "{mixed_up}");
    assert_eq!(with(Some(ca.issue("watcher"))).await, Ok(vec![]));
    assert_eq!(Vec::from_iter(sap.requests().iter().map(|asked| asked.header("authorization"))), [""]);
}

#[tokio::test]
async fn a_proxy_tunnels_https_and_never_sees_saps_password() {
    let (sap, ca) = (no_hits().await, Ca::new("Ours"));
    let (proxy, heads) = proxy(ca.front(&sap, HIDDEN).await, "gate:p@ss").await;
    let through = async |credentials: &str| {
        let route = |route: &mut Route| {
            (route.proxy, route.ca_pem) = (Some(format!("http://{credentials}{proxy}")), Some(ca.pem()));
        };
        search(&format!("https://{HIDDEN}:44300"), route).await
    };
    let error = through("").await.unwrap_err();
    assert!(error.to_string().contains("the proxy wants a logon"), "{error}");
    assert_eq!(through("gate:p%40ss@").await, Ok(()));

    let head = heads.lock().unwrap().pop().unwrap();
    assert!(head.starts_with("CONNECT sap.invalid:44300 "), "{head}");
    let [call] = &sap.calls()[..] else { panic!("{:?}", sap.calls()) };
    assert!(!head.contains(call.header("authorization")), "{head}");
    assert_eq!(call.header("proxy-authorization"), "");
}

#[tokio::test]
async fn a_proxy_that_wants_a_logon_for_plain_http_says_so() {
    let proxy = Sap::answering(page(407, "Who?")).await;
    let error = search(&format!("http://{HIDDEN}"), |route| route.proxy = Some(proxy.url.clone())).await.unwrap_err();
    assert!(error.to_string().contains("the proxy wants a logon"), "{error}");
}

#[tokio::test]
async fn a_socket_takes_the_connections_while_http_and_tls_keep_the_host_name() {
    let (sap, ca, folder) = (no_hits().await, Ca::new("Ours"), tempfile::tempdir().unwrap());
    for (scheme, target) in [("http", address(&sap)), ("https", ca.front(&sap, HIDDEN).await)] {
        let socket = folder.path().join(scheme);
        let listener = UnixListener::bind(&socket).unwrap();
        tokio::spawn(async move { pass_on(listener.accept().await.unwrap().0, target).await });
        let route = |route: &mut Route| (route.socket, route.ca_pem) = (Some(socket), Some(ca.pem()));
        assert_eq!(search(&format!("{scheme}://{HIDDEN}:8000"), route).await, Ok(()));
        assert_eq!(sap.calls().pop().unwrap().header("host"), "sap.invalid:8000");
    }
}

#[tokio::test]
async fn a_server_that_stays_silent_runs_into_the_timeout() {
    let (_listener, address) = listen().await;
    let impatient = |route: &mut Route| route.timeout = Some(Duration::from_millis(50));
    let error = search(&format!("http://{address}"), impatient).await.unwrap_err();
    assert!(error.is_transient() && error.to_string().contains("timed out"), "{error}");
}

#[test]
fn a_route_that_cannot_work_is_refused_and_its_password_is_never_printed() {
    const PROXY: &str = "http://gate:hush@127.0.0.1:1";
    for (route, expected) in [
        (route(|route| route.ca_pem = Some(vec![0x30, 0x82])), "Export it as PEM"),
        (route(|route| route.identity_pem = Some(b"hush".into())), "converts a PKCS #12 file"),
        (route(|route| route.proxy = Some("http://gate:hush@[".into())), "not a URL"),
        (route(|route| (route.proxy, route.socket) = (Some(PROXY.into()), Some("socket".into()))), "Keep one"),
        (route(|route| route.timeout = Some(Duration::ZERO)), "timeout is zero"),
    ] {
        let printed = format!("{route:?} {}", Client::via(logon("http://127.0.0.1:1"), route.clone()).unwrap_err());
        assert!(printed.contains(expected) && !printed.contains("hush"), "{printed}");
    }
}

fn route(change: impl FnOnce(&mut Route)) -> Route {
    let mut route = Route::default();
    change(&mut route);
    route
}

async fn search(url: &str, change: impl FnOnce(&mut Route)) -> Result<(), Error> {
    Client::via(logon(url), route(change))?.search("Z*", 1).await.map(drop)
}

async fn no_hits() -> Sap {
    Sap::answering(ok("<objectReferences/>")).await
}

struct Ca(CertifiedIssuer<'static, KeyPair>);

impl Ca {
    fn new(name: &str) -> Self {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    fn pem(&self) -> Vec<u8> {
        self.0.pem().into()
    }

    fn issue(&self, name: &str) -> (Certificate, KeyPair) {
        let key = KeyPair::generate().unwrap();
        (CertificateParams::new([name.into()]).unwrap().signed_by(&key, &self.0).unwrap(), key)
    }

    async fn front(&self, sap: &Sap, name: &str) -> String {
        let (certificate, key) = self.issue(name);
        front(sap, certificate.into(), &key, None).await
    }
}

/// The address of a TLS server that stands in front of `sap`. With `clients`, it wants a certificate of that CA.
async fn front(sap: &Sap, certificate: CertificateDer<'static>, key: &KeyPair, clients: Option<&Ca>) -> String {
    let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
    #[allow(deprecated, reason = "ring is the one back end in this workspace")]
    let provider = Arc::new(ring::default_provider());
    let verifier = clients.map_or_else(WebPkiClientVerifier::no_client_auth, |ca| {
        let mut roots = RootCertStore::empty();
        roots.add(ca.0.der().clone()).unwrap();
        WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone()).build().unwrap()
    });
    let builder = ServerConfig::builder_with_provider(provider);
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    let config = builder.with_client_cert_verifier(verifier).with_single_cert(vec![certificate], key).unwrap();
    let (acceptor, target, (listener, own)) = (TlsAcceptor::from(Arc::new(config)), address(sap), listen().await);
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            if let Ok(stream) = acceptor.accept(stream).await {
                tokio::spawn(pass_on(stream, target.clone()));
            }
        }
    });
    own
}

/// The address of a proxy at which every CONNECT leads to `target`, and the requests it has seen.
async fn proxy(target: String, credentials: &str) -> (String, Arc<Mutex<Vec<String>>>) {
    let (expected, (listener, own)) = (BASE64_STANDARD.encode(credentials), listen().await);
    let heads = Arc::new(Mutex::new(Vec::new()));
    let record = heads.clone();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (mut stream, mut head) = (BufReader::new(stream), String::new());
            while stream.read_line(&mut head).await.unwrap() > "\r\n".len() {}
            let is_allowed = head.contains(&expected);
            record.lock().unwrap().push(head);
            let status = if is_allowed { "200 OK" } else { "407 Proxy Authentication Required" };
            stream.write_all(format!("HTTP/1.1 {status}\r\n\r\n").as_bytes()).await.unwrap();
            if is_allowed {
                tokio::spawn(pass_on(stream, target.clone()));
            }
        }
    });
    (own, heads)
}

async fn pass_on(mut stream: impl AsyncRead + AsyncWrite + Unpin, target: String) {
    copy_bidirectional(&mut stream, &mut TcpStream::connect(target).await.unwrap()).await.ok();
}

async fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    (listener, address)
}

fn address(sap: &Sap) -> String {
    sap.url.trim_start_matches("http://").to_owned()
}
