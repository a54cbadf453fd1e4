//! The way to a configured server. A request takes no proxy from the environment, and follows no redirect.

use std::path::Path;

use adt::Route;
use anyhow::{Context, Result};
use cases::Secret;
use reqwest::ClientBuilder;

use super::Config;

impl Config {
    /// A client for the server at `url`, which trusts the CA in `ca_file` besides the system's.
    pub fn http_client(&self, url: &str, proxy: Option<&Secret>, ca_file: Option<&Path>) -> Result<ClientBuilder> {
        Ok(self.route(proxy, ca_file)?.http_client(url)?.timeout(self.timing.request.unsigned_abs()))
    }

    pub fn route(&self, proxy: Option<&Secret>, ca_file: Option<&Path>) -> Result<Route> {
        let read_ca = |file| std::fs::read(file).with_context(|| format!("cannot read the ca_file {file:?}"));
        let mut route = Route::default();
        route.timeout = Some(self.timing.request.unsigned_abs());
        route.proxy = proxy.map(|proxy| proxy.reveal().to_owned());
        route.ca_pem = ca_file.map(read_ca).transpose()?;
        Ok(route)
    }
}
