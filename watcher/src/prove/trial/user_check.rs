//! Runs the user's own checks. `docs/checks.md` describes what they get and what they print.

use std::collections::BTreeMap;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use cases::text::shorten;
use cases::{Change, ChangedObject};
use futures_util::future::try_join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use super::findings::new_among;
use super::subject::Subject;
use crate::config::UserCheck;
use crate::error::StepError;

#[derive(Deserialize)]
struct PrintedFinding {
    message: String,
    file: Option<String>,
}

/// Each check sees the old and the fixed code. One that cannot be run is an error, so that nothing passes unchecked.
pub(super) async fn new_findings(checks: &[UserCheck], subject: &Subject) -> Result<Vec<String>, StepError> {
    let of_check = async |check: &UserCheck| {
        let both = async {
            check.verify_pin()?;
            let findings = async |is_fixed| run(check, &input(subject, is_fixed)).await;
            tokio::try_join!(findings(false), findings(true))
        };
        let cannot_run = |error| StepError::Fault(format!("the check {} cannot be run: {error:#}", check.name));
        both.await.map(|(old, now)| new_among(&now, &old)).map_err(cannot_run)
    };
    Ok(try_join_all(checks.iter().map(of_check)).await?.concat())
}

pub(super) fn in_words(checks: &[UserCheck]) -> impl Iterator<Item = String> {
    checks.iter().map(|check| format!("The check {} finds nothing new.", check.name))
}

fn input(subject: &Subject, is_fixed: bool) -> Value {
    let (mut files, mut diff) = (BTreeMap::new(), String::new());
    for ChangedObject { object, original, intended, .. } in &subject.parts {
        let code = if is_fixed { intended } else { original };
        files.extend(code.iter().map(|(include, source)| (object.file_name(include), format!("{source}\n"))));
        diff += &Change::diff_between(object, original, code);
    }
    json!({
        "version": if is_fixed { "fixed" } else { "original" },
        "target": subject.objects[0].name,
        "kind": subject.objects[0].kind.in_words(),
        "files": files,
        "diff": diff,
        "test": subject.tests.main.as_ref().filter(|_| is_fixed),
    })
}

async fn run(check: &UserCheck, input: &Value) -> Result<Vec<String>> {
    let mut command = Command::new(&check.command);
    let harmless = ["PATH", "HOME", "LANG", "TMPDIR"].map(|name| Some((name, std::env::var_os(name)?)));
    command.args(&check.args).current_dir(&check.folder).env_clear().envs(harmless.into_iter().flatten());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn()?;
    let mut stdin = child.stdin.take().context("it has no input")?;
    // A check may end without reading all of it.
    let feed = async move { stdin.write_all(input.to_string().as_bytes()).await.ok() };
    let ended =
        tokio::time::timeout(check.timeout.unsigned_abs(), async { tokio::join!(child.wait_with_output(), feed) });
    let output = ended.await.with_context(|| format!("it took more than {:#}", check.timeout))?.0?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "it ended with {}. {}", output.status, shorten(complaint.trim(), 300));
    let findings: Vec<PrintedFinding> =
        serde_json::from_slice(&output.stdout).context("it did not print a JSON array of findings with a message")?;
    let in_words = |PrintedFinding { message, file }| {
        format!(
            "{}{}: {}",
            check.name,
            file.map(|file| format!(", {file}")).unwrap_or_default(),
            shorten(&message, 300)
        )
    };
    Ok(findings.into_iter().map(in_words).collect())
}
