//! The error of a wrong command line or configuration.

use std::fmt;

/// Wrong usage or configuration, which exits with 2.
#[derive(Debug)]
pub struct Usage(anyhow::Error);

impl Usage {
    pub fn wrap(error: impl Into<anyhow::Error>) -> anyhow::Error {
        Self(error.into()).into()
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for Usage {}
