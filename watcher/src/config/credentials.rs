//! What the watcher logs on with: a password, a client certificate, both, or what a sign-in has given.

use std::io::ErrorKind;
use std::path::Path;

use adt::ServiceKey;
use anyhow::{Context, Result, bail};
use cases::Secret;
use serde::Serialize;

use super::text_file;

pub struct Credentials {
    pub password: Option<Secret>,
    /// With its chain and its key, as PEM.
    pub certificate: Option<Secret>,
    pub service_key: Option<ServiceKey>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum KindOfLogon {
    Password,
    Certificate,
    ServiceKey,
    Browser,
}

impl KindOfLogon {
    pub fn needs_sign_in(self) -> bool {
        matches!(self, Self::ServiceKey | Self::Browser)
    }

    /// What a person must look at if SAP refuses the logon.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Certificate => "certificate",
            Self::ServiceKey | Self::Browser => "sign-in",
        }
    }
}

impl Credentials {
    /// None of them may reach a log, a page, a push or a prompt.
    pub fn secrets(&self) -> impl Iterator<Item = Secret> + use<> {
        let of_key = self.service_key.as_ref().map(|key| key.client_secret.as_str().into());
        [self.password.clone(), self.certificate.clone(), of_key].into_iter().flatten()
    }
}

pub fn read_service_key(file: &Path) -> Result<ServiceKey> {
    let text = text_file::read(file).with_context(|| format!("cannot read the service key {}", file.display()))?;
    ServiceKey::parse(&text).with_context(|| file.display().to_string())
}

/// The key can be in the certificate's file, or in one of its own.
pub(super) fn read_certificate(file: &Path, key_file: Option<&Path>) -> Result<Secret> {
    let read = |file: &Path| match text_file::read(file) {
        Err(error) if error.kind() == ErrorKind::InvalidData => bail!(
            "{} is not PEM. `openssl pkcs12 -in FILE.p12 -noenc -out FILE.pem` converts a PKCS #12 file, and \
             `openssl x509 -in FILE.cer -out FILE.pem` a binary certificate",
            file.display()
        ),
        other => other.with_context(|| format!("cannot read {}", file.display())),
    };
    let parts: Result<Vec<String>> = [file].into_iter().chain(key_file).map(read).collect();
    Ok(parts?.join("\n").as_str().into())
}
