//! The sign-in in a browser: the authorization-code flow with PKCE.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use reqwest::Url;
use sha2::{Digest, Sha256};

use super::OAuth;
use crate::Error;
use crate::uri::encode;

/// A sign-in that has begun.
pub struct SignIn {
    /// For the person to open.
    pub address: String,
    oauth: OAuth,
    redirect: String,
    state: String,
    verifier: String,
}

impl OAuth {
    /// `redirect` is the loopback address to which the browser returns.
    pub fn sign_in(&self, redirect: &str) -> SignIn {
        let (state, verifier) = (random(), random());
        let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&verifier));
        let address = format!(
            "{}?response_type=code&client_id={}&redirect_uri={}&state={state}&code_challenge={challenge}\
             &code_challenge_method=S256",
            self.0.key.endpoint("authorize"),
            encode(&self.0.key.client_id),
            encode(redirect),
        );
        SignIn { address, oauth: self.clone(), redirect: redirect.to_owned(), state, verifier }
    }
}

impl SignIn {
    /// Whether the browser came to this address as the end of this very sign-in.
    pub fn ends_at(&self, address: &str) -> bool {
        parameter(address, "state").as_ref() == Some(&self.state)
    }

    /// Fetches and saves the tokens for the code in that address.
    pub async fn finish(&self, address: &str) -> Result<(), Error> {
        let code = parameter(address, "code").filter(|_| self.ends_at(address)).ok_or(Error::SignInNeeded)?;
        let grant = [
            ("grant_type", "authorization_code"),
            ("code", &code),
            ("redirect_uri", &self.redirect),
            ("code_verifier", &self.verifier),
        ];
        let _turn = self.oauth.0.turn().await?;
        self.oauth.0.ask(&grant, None).await.map(drop)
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
