//! Reading files that a person saved in an editor.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;

/// Reads UTF-8, or what a byte-order mark announces, and gives it line feeds. A guess could alter a literal.
pub fn read(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        _ => bail!("{} is not UTF-8 text. Save it as UTF-8", path.display()),
    }
}

/// The error names the line and does not quote it, since a configuration holds passwords.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read(path)?;
    toml::from_str(&text).or_else(|error| {
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        bail!("{}, line {line}: {}", path.display(), error.message().trim_end())
    })
}
