//! The service key of an ABAP instance, as the BTP cockpit and `cf service-key` give it.

use reqwest::Url;
use serde::Deserialize;
use serde_json::{Deserializer, Value};

use crate::Error;

/// It has no `Debug`, since it holds a secret.
#[derive(Clone)]
pub struct ServiceKey {
    /// The address of the ABAP system.
    pub url: String,
    /// Such as `H01`, if the key says.
    pub system_id: Option<String>,
    pub client_secret: String,
    pub(super) client_id: String,
    server: String,
}

impl ServiceKey {
    /// The errors never repeat the key's text.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let invalid = |problem: &str| Error::Configuration(format!("the service key {problem}"));
        // The command line prints words around the key, and in newer versions wraps it in `credentials`.
        let json = Value::deserialize(&mut Deserializer::from_str(&text[text.find('{').unwrap_or(0)..]));
        let json = json.map_err(|_| invalid("is not JSON. Download it again from the BTP cockpit"))?;
        let key = json.get("credentials").unwrap_or(&json);
        let field = |path: &str| {
            let value = path.split('.').fold(key, |value, name| &value[name]).as_str().map(str::to_owned);
            value.ok_or_else(|| invalid(&format!("has no {path}. Use a key of the ABAP instance itself")))
        };
        let server = field("uaa.url")?;
        let is_safe = |url: Url| url.scheme() == "https" || matches!(url.host_str(), Some("127.0.0.1" | "localhost"));
        if !Url::parse(&server).is_ok_and(is_safe) {
            return Err(invalid("has a uaa.url that does not start with https://"));
        }
        Ok(Self {
            url: field("url")?,
            system_id: field("systemid").ok(),
            client_id: field("uaa.clientid")?,
            client_secret: field("uaa.clientsecret")?,
            server,
        })
    }

    pub(super) fn endpoint(&self, name: &str) -> String {
        format!("{}/oauth/{name}", self.server.trim_end_matches('/'))
    }
}
