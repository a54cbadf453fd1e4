//! `[otlp]`: the OpenTelemetry collector that gets a trace of each case. Without this table none is recorded.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use cases::Secret;
use serde::Deserialize;

use super::Environment;
use super::outlets::web_address;

const PATH: &str = "/v1/traces";

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Otlp {
    /// Once completed, it ends in the path for traces.
    pub url: String,
    /// An HTTP proxy. Its address may hold a password.
    pub proxy: Option<Secret>,
    pub ca_file: Option<PathBuf>,
    token_env: Option<String>,
    #[serde(skip)]
    pub token: Option<Secret>,
}

impl Otlp {
    pub(super) fn complete(&mut self, folder: &Path, environment: &Environment) -> Result<()> {
        let url = web_address(self.url.trim(), "[otlp] url");
        let mut url = url.map_err(|error| anyhow!("{error}, as in http://localhost:4318"))?;
        ensure!(
            url.username().is_empty() && url.password().is_none(),
            "[otlp] url must not hold a user or a password. Name a token with token_env"
        );
        let base = url.path().trim_end_matches('/').trim_end_matches(PATH).to_owned();
        url.set_path(&(base + PATH));
        self.url = url.into();
        self.ca_file = self.ca_file.as_ref().map(|file| folder.join(file));
        let token = self.token_env.as_ref().map(|name| environment.require(name, "[otlp] token_env"));
        self.token = token.transpose()?.map(|token| Secret::from(token.trim()));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_url_is_taken_with_or_without_its_path() {
        for (given, completed) in [
            ("http://localhost:4318", Ok("http://localhost:4318/v1/traces")),
            (" http://localhost:4318/v1/traces/", Ok("http://localhost:4318/v1/traces")),
            ("https://otel.example/otlp/", Ok("https://otel.example/otlp/v1/traces")),
            ("localhost:4318", Err("must start with")),
            ("https://me:secret@otel.example", Err("must not hold")),
        ] {
            let mut otlp: Otlp = toml::from_str(&format!("url = {given:?}")).unwrap();
            match (otlp.complete(Path::new(""), &Environment::default()), completed) {
                (Ok(()), Ok(url)) => assert_eq!(otlp.url, url),
                (Err(error), Err(words)) => assert!(error.to_string().contains(words), "{error}"),
                (result, _) => panic!("{given}: {result:?}"),
            }
        }
    }
}
