//! The questions of `watcher init`. A flag answers its question ahead.

use std::io::{IsTerminal, stdin};
use std::path::{PathBuf, absolute};
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow, ensure};
use cases::Secret;

use crate::config::{Listen, Packages, System, read_service_key};

#[derive(clap::Args)]
pub struct Flags {
    /// What to call the system, such as DEV
    #[arg(long)]
    name: Option<String>,
    /// Its address, such as https://sap.example:44300
    #[arg(long)]
    url: Option<String>,
    /// Its client, such as 001
    #[arg(long)]
    client: Option<String>,
    /// The watcher's own SAP user
    #[arg(long)]
    user: Option<String>,
    /// Log on with this client certificate and its key, as PEM, in place of a password
    #[arg(long, value_name = "FILE", conflicts_with = "service_key")]
    certificate: Option<PathBuf>,
    /// Log on by OAuth with this BTP service key, which also gives the address
    #[arg(long, value_name = "FILE")]
    service_key: Option<PathBuf>,
    /// The local package for the trial class [default: $TMP, which BTP does not have]
    #[arg(long, value_name = "PACKAGE")]
    trial_package: Option<String>,
    /// The users whose dumps count, with commas between them, or *
    #[arg(long, value_name = "USERS")]
    dump_users: Option<String>,
    /// The packages whose code may be repaired, with commas between them, such as ZORDERS, ZSALES/** or Z*
    #[arg(long)]
    packages: Option<String>,
    /// Let the watcher run trials and write approved fixes
    #[arg(long)]
    writable: bool,
    /// The work folder with the dev_w<n> traces, as DIR or SSH_HOST:DIR
    #[arg(long, value_name = "PLACE")]
    traces: Option<String>,
    /// The ntfy server for pushes
    #[arg(long, value_name = "URL")]
    ntfy_url: Option<String>,
    /// Where the page listens: loopback, tailscale or a private address
    #[arg(long, value_name = "WHERE")]
    listen: Option<String>,
    /// Let Claude Code draft the fixes
    #[arg(long)]
    agent: bool,
    /// Ask nothing, and take the default wherever there is no flag
    #[arg(long)]
    yes: bool,
}

pub struct Answers {
    pub name: String,
    pub url: String,
    pub client: String,
    pub user: String,
    pub password: Option<Secret>,
    /// The setting that takes the place of the password, and its file.
    pub logon_file: Option<(&'static str, PathBuf)>,
    pub trial_package: Option<String>,
    pub dump_users: Vec<String>,
    pub packages: Vec<String>,
    pub writable: bool,
    pub traces: Option<String>,
    pub ntfy_url: Option<String>,
    pub listen: String,
    pub agent: bool,
}

impl Answers {
    pub fn needs_sign_in(&self) -> bool {
        matches!(self.logon_file, Some(("service_key", _)))
    }
}

pub fn ask(flags: Flags) -> Result<Answers> {
    let interview = Interview { is_silent: flags.yes };
    let key = flags.service_key.as_deref().map(read_service_key).transpose()?;
    let name = key.as_ref().and_then(|key| key.system_id.as_deref()).unwrap_or("DEV");
    let name = interview.or_default(flags.name, "A name for the system", name, System::check_name)?;
    let url = flags.url.or(key.as_ref().map(|key| key.url.clone()));
    let url = interview.checked(url, "Its address, such as https://sap.example:44300", |url| {
        require(url, "--url").and_then(check_address)
    })?;
    let client = if key.is_some() { "100" } else { "001" };
    let client = interview.or_default(flags.client, "Its client", client, System::check_client)?;
    let logon_file = match (flags.service_key, flags.certificate) {
        (Some(file), _) => Some(("service_key", absolute(file)?)),
        (_, Some(file)) => Some(("certificate_file", absolute(file)?)),
        _ => None,
    };
    let user = interview.required(flags.user, "The watcher's own SAP user", "--user")?;
    let password = match !flags.yes && logon_file.is_none() && stdin().is_terminal() {
        true => rpassword::prompt_password("Its password, kept in a private file (or nothing, to use SAP_PASSWORD): ")?,
        false => String::new(),
    };
    let dump_users = interview.required(flags.dump_users, "Whose dumps count (user names, or *)", "--dump-users")?;
    let packages =
        interview.checked(flags.packages, "Which packages may be repaired (NAME, NAME/** or Z*)", |answer| {
            let entries = list(&require(answer, "--packages")?);
            entries
                .iter()
                .try_for_each(|entry| Packages::try_from(entry.clone()).map(drop))
                .map_err(anyhow::Error::msg)?;
            Ok(entries)
        })?;
    let writable =
        flags.writable || interview.agrees("May it run trials there, and write the fixes that you approve?")?;
    let trial_package = match writable && key.is_some() {
        true => Some(interview.required(
            flags.trial_package,
            "A package below ZLOCAL for the trial class",
            "--trial-package",
        )?),
        false => flags.trial_package,
    };
    // No cloud system has SSH.
    let question = "The work folder, as DIR or SSH_HOST:DIR (or nothing, to look every 5 minutes)";
    let traces = if key.is_some() { flags.traces } else { interview.optional(flags.traces, question)? };
    let question = "The ntfy server, such as https://ntfy.sh (or nothing, for no pushes)";
    let ntfy_url = interview.checked(flags.ntfy_url, question, |url| url.map(check_address).transpose())?;
    let listen = match (flags.listen, &ntfy_url) {
        (None, None) => "loopback".into(),
        (given, _) => {
            let question = "Where the phone reaches this host (tailscale or a private address)";
            let check = |place: &str| Listen::try_from(place.to_owned()).map(drop).map_err(anyhow::Error::msg);
            interview.or_default(given, question, "loopback", check)?
        }
    };
    let offer = "Claude Code is signed in here. Let it draft fixes? Source and masked dumps then go to Anthropic";
    let agent = flags.agent || (!flags.yes && is_claude_signed_in() && interview.agrees(offer)?);
    let password = (!password.is_empty()).then(|| password.as_str().into());
    Ok(Answers {
        name,
        url,
        client,
        user,
        password,
        dump_users: list(&dump_users),
        packages,
        logon_file,
        trial_package,
        writable,
        traces,
        ntfy_url,
        listen,
        agent,
    })
}

struct Interview {
    is_silent: bool,
}

impl Interview {
    /// A person at a terminal is asked again until `read` takes the answer.
    fn checked<T>(
        &self,
        given: Option<String>,
        question: &str,
        read: impl Fn(Option<String>) -> Result<T>,
    ) -> Result<T> {
        loop {
            let (mut answer, mut can_retry) = (given.clone().unwrap_or_default(), false);
            if given.is_none() && !self.is_silent {
                eprint!("{question}: ");
                can_retry = stdin().read_line(&mut answer)? > 0 && stdin().is_terminal();
            }
            match read(Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty())) {
                Err(error) if can_retry => eprintln!("  {error}"),
                result => return result.map_err(|error| anyhow!("{error}. Nothing was written")),
            }
        }
    }

    fn optional(&self, given: Option<String>, question: &str) -> Result<Option<String>> {
        self.checked(given, question, Ok)
    }

    fn or_default(
        &self,
        given: Option<String>,
        question: &str,
        default: &str,
        check: impl Fn(&str) -> Result<()>,
    ) -> Result<String> {
        self.checked(given, &format!("{question} [{default}]"), |answer| {
            let answer = answer.unwrap_or_else(|| default.into());
            check(&answer).map(|()| answer)
        })
    }

    fn required(&self, given: Option<String>, question: &str, flag: &str) -> Result<String> {
        self.checked(given, question, |answer| require(answer, flag))
    }

    fn agrees(&self, question: &str) -> Result<bool> {
        Ok(self.optional(None, &format!("{question} [y/N]"))?.is_some_and(|answer| answer.starts_with(['y', 'Y'])))
    }
}

fn require(answer: Option<String>, flag: &str) -> Result<String> {
    answer.ok_or_else(|| anyhow!("this needs an answer, or {flag}"))
}

fn check_address(url: String) -> Result<String> {
    ensure!(
        url.starts_with("https://") || url.starts_with("http://"),
        "the address must start with https:// or http://"
    );
    Ok(url)
}

fn list(text: &str) -> Vec<String> {
    text.split([',', ';', ' ']).filter(|name| !name.is_empty()).map(str::to_uppercase).collect()
}

/// Claude Code says so by its exit code. Nothing of the sign-in is read.
fn is_claude_signed_in() -> bool {
    let mut claude = Command::new("claude");
    claude.args(["auth", "status"]).env_remove("ANTHROPIC_API_KEY").stdin(Stdio::null());
    claude.output().is_ok_and(|output| output.status.success())
}
