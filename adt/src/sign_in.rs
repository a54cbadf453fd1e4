//! A person's sign-in in a browser, which returns to a loopback address.
//!
//! With a service key it is OAuth's authorization-code flow with PKCE. S/4HANA Cloud Public Edition has no such key.
//! There the browser brings a reentrance ticket, which opens one security session, as it does for Eclipse
//! (<https://github.com/SAP/open-ux-tools/tree/main/packages/axios-extension/src/auth>). Nothing renews that session:
//! it lasts while it is used.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use reqwest::Url;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::secret_file::SecretFile;
use crate::uri::{ROOT, encode};
use crate::wire::{Jar, LogonMethod, Request};
use crate::{Client, Error, OAuth};

/// A sign-in that has begun.
pub struct SignIn {
    /// For the person to open.
    pub address: String,
    /// Tells its end from a request that some other page has sent to the loopback address.
    state: String,
    flow: Flow,
}

enum Flow {
    Code { oauth: OAuth, redirect: String, verifier: String },
    Ticket { client: Client, file: SecretFile },
}

impl Client {
    /// `redirect` is the loopback address to which the browser returns. `None` if this client needs no sign-in.
    pub async fn sign_in(&self, redirect: &str) -> Result<Option<SignIn>, Error> {
        let state = random();
        let (address, flow) = match self.wire.method.clone() {
            LogonMethod::Password | LogonMethod::Certificate => return Ok(None),
            LogonMethod::OAuth(oauth) => {
                let (redirect, verifier) = (redirect.to_owned(), random());
                let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&verifier));
                let address = format!(
                    "{}&redirect_uri={}&state={state}&code_challenge={challenge}&code_challenge_method=S256",
                    oauth.authorization_address(),
                    encode(&redirect),
                );
                (address, Flow::Code { oauth, redirect, verifier })
            }
            LogonMethod::Browser(file) => {
                let address = format!(
                    "{}{ROOT}/core/http/reentranceticket?sap-client={}&redirect-url={}",
                    self.origin_for_browsers().await?,
                    encode(&self.wire.logon().client),
                    encode(&format!("{redirect}/{state}")),
                );
                (address, Flow::Ticket { client: self.clone(), file })
            }
        };
        Ok(Some(SignIn { address, state, flow }))
    }

    /// A cloud system has one host for browsers and one for programs. Any other has no page that lists them.
    async fn origin_for_browsers(&self) -> Result<String, Error> {
        let request = Request::get("/sap/public/bc/icf/virtualhost").accept("application/json");
        let reply = self.wire.without_logon(&Jar::stateless(), &request).await?;
        let hosts: Value = reply.and_then(|reply| serde_json::from_str(&reply.body).ok()).unwrap_or_default();
        let origin = |kind: &str| {
            let origin = Url::parse(hosts["relatedUrls"][kind].as_str()?).ok()?.origin();
            origin.is_tuple().then(|| origin.ascii_serialization())
        };
        match (origin("UI"), origin("API")) {
            (Some(browsers), Some(programs)) if browsers == self.wire.origin && programs != browsers => {
                Err(Error::Configuration(format!("{browsers} is for browsers. Make the system's url {programs}")))
            }
            (browsers, _) => Ok(browsers.unwrap_or_else(|| self.wire.origin.clone())),
        }
    }
}

impl SignIn {
    /// Whether the browser came to this address as the end of this very sign-in.
    pub fn ends_at(&self, address: &str) -> bool {
        match self.flow {
            Flow::Code { .. } => parameter(address, "state").as_ref() == Some(&self.state),
            Flow::Ticket { .. } => Url::parse(address.trim()).is_ok_and(|url| url.path().ends_with(&self.state)),
        }
    }

    /// Trades the code or the ticket in that address for what the requests log on with, and saves that.
    pub async fn finish(&self, address: &str) -> Result<(), Error> {
        let given = |name| parameter(address, name).filter(|_| self.ends_at(address)).ok_or(Error::SignInNeeded);
        match &self.flow {
            Flow::Code { oauth, redirect, verifier } => oauth.redeem(&given("code")?, redirect, verifier).await,
            Flow::Ticket { client, file } => {
                // A ticket is Base64, so a blank in it is a `+` that nobody encoded.
                let request = Request::get(format!("{ROOT}/core/http/sessions"))
                    .accept("application/vnd.sap.adt.core.http.session.v3+xml, */*")
                    .header("mysapsso2", given("reentrance-ticket")?.replace(' ', "+"))
                    .header("sap-adt-purpose", "preflight_logon");
                let jar = Jar::stateless();
                client.wire.without_logon(&jar, &request).await?.ok_or(Error::SignInNeeded)?.checked(&request)?;
                if !jar.has_security_session() {
                    return Err(Error::Unexpected("SAP took the ticket, but opened no session for it".into()));
                }
                let _turn = file.turn().await?;
                file.save(&jar.cookies().without_context())
            }
        }
    }
}

fn parameter(address: &str, name: &str) -> Option<String> {
    Url::parse(address.trim()).ok()?.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

fn random() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the operating system provides random numbers");
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}
