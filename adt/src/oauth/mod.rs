//! Logon by OAuth, as the ABAP environment on BTP needs it: a person signs in once, and the tokens are renewed from then on.
//!
//! ADT wants a user behind the token, so the client's own credentials will not do. The tokens lie in a file that the
//! service and the commands share. A renewal can use up the refresh token, so only one process renews at a time.

mod service_key;

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use service_key::ServiceKey;

use crate::secret_file::SecretFile;
use crate::uri::encode;
use crate::wire::describe;
use crate::{Error, Route};

/// A token that ends within this many seconds is renewed before it is used.
const MARGIN: i64 = 30;

/// The tokens of one system, and the server that gives them.
#[derive(Clone)]
pub struct OAuth(Arc<Server>);

struct Server {
    key: ServiceKey,
    file: SecretFile,
    http: reqwest::Client,
}

#[derive(Serialize, Deserialize)]
struct Tokens {
    access: String,
    refresh: String,
    /// In seconds since 1970.
    ends: Option<i64>,
}

/// What the token endpoint answers, whether it agrees or not.
#[derive(Default, Deserialize)]
struct Grant {
    access_token: Option<String>,
    refresh_token: Option<String>,
    expires_in: Option<i64>,
    error: Option<String>,
}

impl OAuth {
    /// Sends nothing yet. The OAuth server is reached through the route's proxy, and never through its socket.
    pub fn new(key: ServiceKey, token_file: PathBuf, route: &Route) -> Result<Self, Error> {
        let route = Route { socket: None, identity_pem: None, ..route.clone() };
        let http = route.http_client(&key.endpoint("token"))?.timeout(route.request_timeout()).build();
        let http = http.map_err(|error| Error::Configuration(describe(error)))?;
        Ok(Self(Arc::new(Server { key, file: SecretFile(token_file), http })))
    }

    /// Where a sign-in begins, with the parameters that are the same each time.
    pub(crate) fn authorization_address(&self) -> String {
        format!("{}?response_type=code&client_id={}", self.0.key.endpoint("authorize"), encode(&self.0.key.client_id))
    }

    /// Fetches and saves the tokens for the code with which a sign-in has ended.
    pub(crate) async fn redeem(&self, code: &str, redirect: &str, verifier: &str) -> Result<(), Error> {
        let grant = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", redirect),
            ("code_verifier", verifier),
        ];
        let _turn = self.0.file.turn().await?;
        self.0.ask(&grant, None).await.map(drop)
    }

    /// A token that has not expired, and is not the one that SAP has just turned down.
    pub(crate) async fn access_token(&self, turned_down: Option<String>) -> Result<String, Error> {
        let is_good = move |tokens: &Tokens| {
            turned_down.as_ref() != Some(&tokens.access)
                && tokens.ends.is_none_or(|ends| ends - MARGIN > Timestamp::now().as_second())
        };
        let tokens: Tokens = self.0.file.load()?;
        if is_good(&tokens) {
            return Ok(tokens.access);
        }
        // In a task of its own, the new refresh token is saved even if the caller stops waiting.
        let server = self.0.clone();
        let renewal = tokio::spawn(async move {
            let _turn = server.file.turn().await?;
            let tokens: Tokens = server.file.load()?;
            if is_good(&tokens) {
                return Ok(tokens.access);
            }
            let grant = [("grant_type", "refresh_token"), ("refresh_token", &tokens.refresh)];
            let renewed = server.ask(&grant, Some(&tokens.refresh)).await;
            if renewed == Err(Error::SignInNeeded) {
                // From now on nothing is sent until somebody has signed in.
                server.file.remove()?;
            }
            renewed
        });
        renewal.await.map_err(|_| Error::Unreachable("the renewal of the token was cut off".into()))?
    }
}

impl Server {
    /// Trades a code or a refresh token for new tokens, saves them, and returns the access token.
    async fn ask(&self, grant: &[(&str, &str)], old_refresh: Option<&str>) -> Result<String, Error> {
        let unreachable = |cause| Error::Unreachable(format!("its OAuth server: {cause}"));
        let request = self.http.post(self.key.endpoint("token")).header("accept", "application/json");
        let request = request.basic_auth(&self.key.client_id, Some(&self.key.client_secret)).form(grant);
        let response = request.send().await.map_err(|error| unreachable(describe(error)))?;
        let status = response.status();
        let body = response.text().await.map_err(|error| unreachable(describe(error)))?;
        let grant: Grant = serde_json::from_str(&body).unwrap_or_default();
        let access = match (grant.access_token, grant.error.as_deref()) {
            (Some(access), _) if status.is_success() => access,
            // SAP's server calls an expired refresh token `invalid_token`.
            (_, Some("invalid_grant" | "invalid_token")) => return Err(Error::SignInNeeded),
            (_, Some(_)) if matches!(status.as_u16(), 400 | 401 | 403) => {
                return Err(Error::Configuration("the OAuth server refuses the service key. Create a new one".into()));
            }
            _ => return Err(unreachable(format!("HTTP {status} and no token"))),
        };
        let no_refresh = || Error::Configuration("the OAuth server gives this service key no refresh token".into());
        let tokens = Tokens {
            access,
            refresh: grant.refresh_token.or(old_refresh.map(str::to_owned)).ok_or_else(no_refresh)?,
            ends: grant.expires_in.map(|seconds| Timestamp::now().as_second().saturating_add(seconds)),
        };
        self.file.save(&tokens)?;
        Ok(tokens.access)
    }
}
