//! How requests reach SAP: directly, through a proxy or through a Unix socket, and whom TLS trusts.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use reqwest::{Certificate, ClientBuilder, Identity, Proxy, redirect};

use crate::Error;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// The default is a direct connection that trusts the system's certificate store.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Route {
    /// The URL of an HTTP proxy, with its user and password if it wants them.
    pub proxy: Option<String>,
    /// The certificates of a private CA, trusted besides the system's.
    pub ca_pem: Option<Vec<u8>>,
    /// A client certificate with its chain and its key. With it, the logon's password may be empty.
    pub identity_pem: Option<Vec<u8>>,
    /// Every connection goes to this Unix socket. HTTP and TLS still use the host name in the URL.
    pub socket: Option<PathBuf>,
    /// For ordinary requests; a minute by default. Those that activate or run ABAP get ten times as long.
    pub timeout: Option<Duration>,
}

impl Route {
    pub(crate) fn request_timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// A client for the server at `url`. The system's root certificates cost time and memory, so only TLS loads them.
    pub fn http_client(&self, url: &str) -> Result<ClientBuilder, Error> {
        let invalid = |problem: &str| Error::Configuration(problem.to_owned());
        if self.request_timeout().is_zero() {
            return Err(invalid("the timeout is zero. Allow at least a second"));
        }
        // A redirect would carry the password to a place that nobody configured.
        let mut http = ClientBuilder::new().redirect(redirect::Policy::none()).no_proxy();
        http = http.tls_built_in_root_certs(self.proxy.is_some() || !url.starts_with("http://"));
        http = match (&self.proxy, &self.socket) {
            (Some(_), Some(_)) => return Err(invalid("a proxy and a tunnel exclude each other. Keep one of them")),
            // A socket accepts at once, and its tunnel may need longer than this to log on before TLS can start.
            (None, Some(socket)) => http.unix_socket(socket.as_path()),
            (None, None) => http.connect_timeout(CONNECT_TIMEOUT),
            (Some(proxy), None) => {
                let proxy = Proxy::all(proxy)
                    .map_err(|_| invalid("the proxy is not a URL. Write it like http://proxy.example:3128"))?;
                http.proxy(proxy).connect_timeout(CONNECT_TIMEOUT)
            }
        };
        if let Some(pem) = &self.ca_pem {
            let certificates = Certificate::from_pem_bundle(pem).unwrap_or_default();
            if certificates.is_empty() {
                return Err(invalid("the CA file holds no certificate. Export it as PEM (Base64)"));
            }
            http = certificates.into_iter().fold(http, ClientBuilder::add_root_certificate);
        }
        if let Some(pem) = &self.identity_pem {
            let problem = "the client certificate or its key cannot be read. Both must be PEM, and the key must have no \
                           passphrase. `openssl pkcs12 -in FILE.p12 -noenc -out FILE.pem` converts a PKCS #12 file";
            http = http.identity(Identity::from_pem(pem).map_err(|_| invalid(problem))?);
        }
        Ok(http)
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route")
            // Whatever precedes an `@` can be a password.
            .field("proxy", &self.proxy.as_ref().and_then(|proxy| proxy.rsplit('@').next()))
            .field("has_private_ca", &self.ca_pem.is_some())
            .field("has_certificate", &self.identity_pem.is_some())
            .field("socket", &self.socket)
            .field("timeout", &self.timeout)
            .finish()
    }
}
