//! The questions of `watcher init`. A flag answers its question ahead.

use std::io::{IsTerminal, stdin};
use std::path::{PathBuf, absolute};
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow, ensure};
use cases::Secret;

use crate::config::{Listen, Packages, System, read_service_key};

#[derive(Clone, clap::Args)]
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
    /// Log on through a browser, as S/4HANA Cloud Public Edition needs it
    #[arg(long, conflicts_with_all = ["certificate", "service_key"])]
    browser_sign_in: bool,
    /// Trust this private CA, as PEM
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// The system has no ADT: read its sources over SOAP RFC, and only show patches
    #[arg(long, conflicts_with_all = ["service_key", "browser_sign_in", "packages", "writable", "trial_package"])]
    rfc: bool,
    /// Add a quality or production system to the configuration, whose dumps are repaired in this one
    #[arg(long, value_name = "NAME", conflicts_with_all = ["writable", "trial_package", "ntfy_url", "listen", "agent"])]
    pub repair_in: Option<String>,
    /// SAP's list of released APIs, which then binds fixes in ABAP Cloud objects
    #[arg(long, value_name = "FILE")]
    released_apis: Option<PathBuf>,
    /// The local package for the trial class [default: $TMP, which a cloud system does not have]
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

pub struct SystemAnswers {
    pub name: String,
    pub url: String,
    pub client: String,
    pub user: String,
    pub logon: LogonAnswer,
    pub has_adt: bool,
    pub ca_file: Option<PathBuf>,
    pub released_apis: Option<PathBuf>,
    pub repair_in: Option<String>,
    pub trial_package: Option<String>,
    pub dump_users: Vec<String>,
    pub packages: Vec<String>,
    pub writable: bool,
    pub traces: Option<String>,
}

pub enum LogonAnswer {
    /// `None` if it comes from the environment.
    Password(Option<Secret>),
    Certificate(PathBuf),
    ServiceKey(PathBuf),
    Browser,
}

/// What a configuration says once, whatever its systems.
pub struct ServiceAnswers {
    pub ntfy_url: Option<String>,
    pub listen: String,
    pub agent: bool,
}

impl LogonAnswer {
    pub fn is_for_cloud(&self) -> bool {
        matches!(self, Self::ServiceKey(_) | Self::Browser)
    }
}

pub fn ask_about_system(flags: Flags) -> Result<SystemAnswers> {
    let interview = Interview { is_silent: flags.yes };
    let key = flags.service_key.as_deref().map(read_service_key).transpose()?;
    let is_cloud = key.is_some() || flags.browser_sign_in;
    let usual = if flags.repair_in.is_some() { "PRD" } else { "DEV" };
    let name = key.as_ref().and_then(|key| key.system_id.as_deref()).unwrap_or(usual);
    let name = interview.or_default(flags.name, "A name for the system", name, System::check_name)?;
    let url = flags.url.or(key.as_ref().map(|key| key.url.clone()));
    let url = interview.checked(url, "Its address, such as https://sap.example:44300", |url| {
        require(url, "--url").and_then(check_address)
    })?;
    let client = if is_cloud { "100" } else { "001" };
    let client = interview.or_default(flags.client, "Its client", client, System::check_client)?;
    let user = interview.required(flags.user, "The watcher's own SAP user", "--user")?;
    let logon = match (flags.service_key, flags.certificate) {
        (Some(file), _) => LogonAnswer::ServiceKey(existing(file)?),
        (_, Some(file)) => LogonAnswer::Certificate(existing(file)?),
        _ if flags.browser_sign_in => LogonAnswer::Browser,
        _ if flags.yes || !stdin().is_terminal() => LogonAnswer::Password(None),
        _ => {
            let typed =
                rpassword::prompt_password("Its password, kept in a private file (or nothing, to use a variable): ")?;
            LogonAnswer::Password((!typed.is_empty()).then(|| typed.as_str().into()))
        }
    };
    let dump_users = interview.required(flags.dump_users, "Whose dumps count (user names, or *)", "--dump-users")?;
    let only_reads = flags.rfc || flags.repair_in.is_some();
    let packages = match flags.packages {
        None if only_reads => Vec::new(),
        given => interview.checked(given, "Which packages may be repaired (NAME, NAME/** or Z*)", read_packages)?,
    };
    let question = "May it run trials there, and write the fixes that you approve?";
    let writable = flags.writable || (!only_reads && interview.agrees(question)?);
    let question = "A package below ZLOCAL for the trial class";
    let trial_package = match writable && is_cloud {
        true => Some(interview.required(flags.trial_package, question, "--trial-package")?),
        false => flags.trial_package,
    };
    // No cloud system has SSH.
    let question = "The work folder, as DIR or SSH_HOST:DIR (or nothing, to look every 5 minutes)";
    let traces = if is_cloud || flags.rfc { flags.traces } else { interview.optional(flags.traces, question)? };
    Ok(SystemAnswers {
        name,
        url,
        client,
        user,
        logon,
        has_adt: !flags.rfc,
        ca_file: flags.ca_file.map(existing).transpose()?,
        released_apis: flags.released_apis.map(existing).transpose()?,
        repair_in: flags.repair_in,
        trial_package,
        dump_users: list(&dump_users),
        packages,
        writable,
        traces,
    })
}

pub fn ask_about_service(flags: Flags) -> Result<ServiceAnswers> {
    let interview = Interview { is_silent: flags.yes };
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
    Ok(ServiceAnswers { ntfy_url, listen, agent })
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

fn read_packages(answer: Option<String>) -> Result<Vec<String>> {
    let entries = list(&require(answer, "--packages")?);
    entries.iter().try_for_each(|entry| Packages::try_from(entry.clone()).map(drop)).map_err(anyhow::Error::msg)?;
    Ok(entries)
}

/// The path from the root, since the configuration may lie in another folder.
fn existing(file: PathBuf) -> Result<PathBuf> {
    ensure!(file.is_file(), "{} is no file. Nothing was written", file.display());
    Ok(absolute(file)?)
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
