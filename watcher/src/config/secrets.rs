//! `[secrets]`: variables whose values come from a file or a command, for any setting that names a variable.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum SecretSource {
    File(PathBuf),
    /// Run by `/bin/sh`, in the configuration's folder.
    Command(String),
}

impl SecretSource {
    /// The first line, as password managers print it. A blank that an editor left at its end would cost a failed logon.
    pub fn read(&self, folder: &Path) -> Result<String> {
        let text = match self {
            Self::File(file) => crate::config::text_file::read(&folder.join(file))
                .with_context(|| format!("cannot read {}", file.display()))?,
            Self::Command(line) => {
                let mut shell = Command::new("/bin/sh");
                shell.args(["-c", line]).current_dir(folder.join(".")).stdin(Stdio::null()).stderr(Stdio::inherit());
                let output = shell.output()?;
                ensure!(output.status.success(), "its command ended with {}", output.status);
                String::from_utf8(output.stdout).ok().context("its command did not print UTF-8")?
            }
        };
        let line = text.split(['\r', '\n']).next().map(str::trim_end);
        line.filter(|line| !line.is_empty()).map(str::to_owned).context("its first line is empty")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gives_its_first_line_however_that_ends() {
        let folder = tempfile::tempdir().unwrap();
        for text in ["a b", "a b\r\nuser", "a b\r", "\u{feff}a b \t\n"] {
            std::fs::write(folder.path().join("secret"), text).unwrap();
            assert_eq!(SecretSource::File("secret".into()).read(folder.path()).unwrap(), "a b", "{text:?}");
        }
    }
}
