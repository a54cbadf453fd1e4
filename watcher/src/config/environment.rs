//! Settings from the environment, and from the `.env` file beside the configuration.
//!
//! The file is never loaded into the process, so no child inherits what it holds.

use std::collections::BTreeMap;
use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail};
use cases::Secret;

#[derive(Clone, Default)]
pub struct Environment(BTreeMap<String, String>);

impl Environment {
    /// The process's own variables win over the file's.
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(".env");
        let text = match crate::config::text_file::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            other => other.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let mut environment = Self::parse(&text).with_context(|| path.display().to_string())?;
        let own =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        environment.0.extend(own);
        Ok(environment)
    }

    pub fn parse(text: &str) -> Result<Self> {
        // The parser would take the `$1` of a password for a variable and drop it, and SAP locks a user for that.
        let has_bare_dollar = |line: &str| {
            let value = line.split_once('=').filter(|(name, _)| !name.trim_start().starts_with('#'));
            value.is_some_and(|(_, value)| {
                !value.trim_start().starts_with('\'') && value.replace("${", "").replace("\\$", "").contains('$')
            })
        };
        if let Some(at) = text.lines().position(has_bare_dollar) {
            bail!("line {}: a value with $ needs single quotes, as in NAME='a$b'. A variable is ${{NAME}}", at + 1);
        }
        let mut variables = BTreeMap::new();
        for entry in dotenvy::from_read_iter(text.as_bytes()) {
            // The parser's own message quotes the line, which may hold a key.
            let Ok((name, value)) = entry else {
                let last = variables.len();
                bail!(
                    "entry {} is not of the form NAME=value. Put a value with blanks or special characters in single quotes",
                    last + 1
                );
            };
            variables.insert(name, value);
        }
        Ok(Self(variables))
    }

    /// Gives the variable a value, unless it has one.
    pub fn supply(&mut self, name: &str, value: impl FnOnce() -> Result<String>) -> Result<()> {
        if self.get(name).is_none() {
            self.0.insert(name.to_owned(), value()?);
        }
        Ok(())
    }

    /// An empty variable counts as unset.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// A secret that `table` gives either as `key`, or by naming a variable in `<key>_env`.
    pub fn secret(&self, table: &str, key: &str, given: &Option<Secret>, variable: &Option<String>) -> Result<Secret> {
        match (given, variable) {
            (Some(secret), None) => Ok(secret.clone()),
            (None, Some(name)) => self.require(name, &format!("{key}_env")).map(Secret::from),
            _ => bail!("{table} needs either {key}_env or {key}"),
        }
    }

    /// The value of a variable that the setting `named_by` points at.
    pub fn require(&self, name: &str, named_by: &str) -> Result<&str> {
        // What is no name is likely the secret itself.
        self.get(name).with_context(|| match name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            true => format!("{named_by} names {name}, which is not set in the environment, .env or [secrets]"),
            false => format!("{named_by} takes the name of a variable, and not its value"),
        })
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Environment").finish_non_exhaustive()
    }
}
