//! Types the manual's commands into a shell, as a reader would, and compares what they print with what it shows.

#[path = "../support/manual.rs"]
mod reading;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lab::app::SMALL_ORDER;
use reading::{Example, page, pages};
use regex::Regex;
use rehearsals::rig::{Output, Process, cleared, lab_environment, wait_for};
use serde_json::{Value, json};

use crate::scene::*;
use crate::support::process::repository;

const TOUR: &str = "docs/tour.md";
const SETUP: &str = "docs/setup.md";

/// How the lines start that are not typed here. `cli/manual.rs` still parses those that call the watcher.
const LEFT_OUT: [&str; 8] = [
    // These build the program.
    "cargo ",
    "tests/run",
    // These take many minutes. `watcher/tests` runs samples of the first two.
    "watcher rehearse repairs",
    "watcher rehearse crashes",
    "watcher rehearse speed",
    // These need a browser, an authenticator and an agent, which `logons.rs`, `landscape.rs` and `engines.rs` have.
    "watcher login",
    "watcher allow-api",
    "watcher run --engine agent",
];

/// Somebody at a terminal, with the programs that they have left running.
struct Reader {
    servers: Vec<Process>,
    folder: tempfile::TempDir,
}

impl Reader {
    fn new() -> Result<Self> {
        Ok(Self { servers: Vec::new(), folder: tempfile::tempdir()? })
    }

    async fn ready_for_init(line: &str) -> Result<Self> {
        let (reader, url) = (Self::new()?, "https://127.0.0.1:1");
        let key = json!({ "url": url, "uaa": { "url": url, "clientid": "dummy", "clientsecret": "dummy" } });
        fs::write(reader.file("key.json"), key.to_string())?;
        let rcgen::CertifiedKey { cert, signing_key } = rcgen::generate_simple_self_signed(["watcher".into()])?;
        fs::write(reader.file("watcher.pem"), cert.pem() + &signing_key.serialize_pem())?;
        if line.contains("--repair-in DEV") {
            let first = "watcher init --yes --name DEV --user A --dump-users '*' --packages 'Z*' --writable --url";
            reader.run(&format!("{first} {url}")).await?;
        }
        Ok(reader)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn shell(&self, line: &str) -> Result<tokio::process::Command> {
        let program = Path::new(PROGRAM).parent().context("the program is in no folder")?;
        let mut shell = cleared("bash".as_ref());
        shell.args(["-o", "pipefail", "-c", &format!("PATH=$0:$PATH; {line}")]).arg(program);
        shell.current_dir(&self.folder).envs(lab_environment());
        if line.starts_with("watcher unit") {
            shell.env("HOME", self.folder.path());
        }
        Ok(shell)
    }

    /// What the line prints. It must succeed.
    async fn run(&self, line: &str) -> Result<String> {
        let output = Output::of(self.shell(line)?).await?;
        ensure!(output.code == Some(0), "`{line}` failed: {output:?}");
        Ok(output.stdout)
    }

    /// Leaves a lab or the service running, once it has printed `ready`.
    async fn serve(&mut self, line: &str, ready: &str) -> Result<()> {
        let mut server = Process::spawn(self.shell(&format!("exec {line}"))?)?;
        server.wait_for_line(ready).await?;
        self.servers.push(server);
        Ok(())
    }

    /// The first case, once the watcher has nothing more to do for it.
    async fn case(&self) -> Result<Value> {
        wait_for("a case to settle", async || {
            let cases: Vec<Value> = serde_json::from_str(&self.run("watcher cases --json").await?)?;
            let is_busy = |case: &Value| ["queued", "analyzing", "applying"].contains(&text(case, "state"));
            Ok(cases.into_iter().next().filter(|case| !is_busy(case)))
        })
        .await
    }

    async fn follow(&mut self, example: &Example) -> Result<()> {
        let line = example.line.as_str();
        if LEFT_OUT.iter().any(|start| line.starts_with(start)) {
            return Ok(());
        }
        if line.starts_with("watcher lab serve") {
            self.serve(line, "\"url\"").await?;
        } else if line == "watcher run" {
            self.serve(line, "watching ").await?;
        } else {
            let line = match case_id().is_match(line) || line == "watcher cases" {
                true => case_id().replace(line, text(&self.case().await?, "id")),
                false => line.into(),
            };
            let printed = self.run(&line).await?;
            if let Some(shown) = &example.output {
                assert_eq!(
                    without_ids(&printed),
                    without_ids(shown),
                    "`{line}`. docs/pictures/make.js renews the tour"
                );
            }
        }
        Ok(())
    }

    fn configure(&self, table: &str) -> Result<()> {
        let file = self.file("watcher.toml");
        Ok(fs::write(&file, fs::read_to_string(&file)? + table)?)
    }

    /// Brings the case into a state in which this line makes sense: closed for a retry, and else waiting.
    async fn prepare_for(&self, line: &str) -> Result<()> {
        let case = self.case().await?;
        let command = match (line.starts_with("watcher retry"), case["state"] == "awaiting_approval") {
            (true, true) => "reject",
            (false, false) => "retry",
            _ => return Ok(()),
        };
        self.run(&format!("watcher {command} {}", text(&case, "id"))).await.map(drop)
    }
}

fn case_id() -> Regex {
    Regex::new(r"\b[0-9a-f]{8}\b").unwrap()
}

fn without_ids(output: &str) -> String {
    let time = Regex::new(r"\d{14}").unwrap();
    time.replace_all(&case_id().replace_all(output.trim(), "ID"), "TIME").into_owned()
}

#[tokio::test]
async fn the_tour_prints_what_it_shows_and_the_other_pages_commands_work_after_it() -> Result<()> {
    let mut reader = Reader::new()?;
    for example in page(TOUR).examples() {
        reader.follow(&example).await?;
    }

    // What the pages take for granted: a checkout, which is also the working folder, and a saved dump.
    let app = repository().join("lab/app");
    reader.run(&format!("git init -q && cp -R '{}' my-repo && cp -R my-repo/src src", app.display())).await?;
    fs::create_dir_all(reader.file("open-abap-core/src"))?;
    fs::write(reader.file("open-abap-core/src/cl_idle.clas.abap"), classrun("cl_idle", "RETURN."))?;
    fs::copy(repository().join("abap/tests/dump/fixtures/long-text.txt"), reader.file("dump.txt"))?;

    for page in pages().into_iter().filter(|page| ![TOUR, SETUP].contains(&page.name.as_str())) {
        for example in page.examples() {
            if case_id().is_match(&example.line) {
                reader.prepare_for(&example.line).await?;
            }
            // The examples' hosts must not get into the configuration that the other commands use.
            let followed = match example.line.starts_with("watcher init") {
                true => Reader::ready_for_init(&example.line).await?.follow(&example).await,
                false => reader.follow(&example).await,
            };
            followed.with_context(|| page.name.clone())?;
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_set_up_leads_from_an_empty_system_to_a_proposal() -> Result<()> {
    let (sap, setup, mut reader) = (lab_with(&["--empty"]).await?, page(SETUP), Reader::new()?);
    let secrets = format!("SAP_PASSWORD={}\nDEMO_PASSWORD='{}'", lab::WATCHER.password, lab::DEMO.password);
    fs::write(reader.file(".env"), secrets)?;
    // There is no phone and no Tailscale here. `setup.rs` covers pushes.
    let own = |text: &str| {
        let text = text.replace("http://localhost:50000", &sap.url).replace("DEVELOPER", lab::DEMO.user);
        text.replace(" --ntfy-url https://ntfy.sh --listen tailscale", "")
    };
    for example in setup.examples() {
        let line = own(&example.line);
        ensure!(!line.contains("https://"), "`{line}` names an outside host");
        if line == "watcher run" {
            reader.configure("[timing]\nsweep = \"200ms\"\n")?;
        } else if line == "watcher lab install" {
            let (_, table) = setup.blocks().find(|(language, _)| *language == "toml").context("no table")?;
            reader.configure(&own(table))?;
        }
        reader.follow(&Example { line: line.clone(), ..example }).await?;
        if line.ends_with(SMALL_ORDER.trigger) {
            assert_eq!(text(&reader.case().await?, "evidence"), "proven");
        }
    }
    Ok(())
}
