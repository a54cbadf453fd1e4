//! The configuration that `watcher init` writes.

use std::path::Path;

use toml::Value;

use super::interview::{LogonAnswer, ServiceAnswers, SystemAnswers};

impl SystemAnswers {
    /// Each system has a variable of its own for its password.
    pub fn password_variable(&self) -> String {
        let own = self.repair_in.as_ref().map(|_| self.name.to_uppercase().replace('-', "_"));
        format!("{}_PASSWORD", own.as_deref().unwrap_or("SAP"))
    }

    pub fn password_file(&self) -> String {
        self.password_variable().to_lowercase().replace('_', "-")
    }
}

/// The tables of one system, which can also follow those of a whole configuration.
pub fn system(answers: &SystemAnswers) -> String {
    let [name, url, client, user] = [&answers.name, &answers.url, &answers.client, &answers.user].map(|it| quoted(it));
    let (variable, dump_users) = (answers.password_variable(), Value::from(answers.dump_users.clone()));
    let logon = match &answers.logon {
        LogonAnswer::Password(_) => format!("password_env = \"{variable}\""),
        LogonAnswer::Certificate(file) => format!("certificate_file = {}", path(file)),
        LogonAnswer::ServiceKey(file) => format!("service_key = {}", path(file)),
        LogonAnswer::Browser => "browser_sign_in = true".into(),
    };
    let ca_file = setting("ca_file", answers.ca_file.as_deref().map(path), "ca.pem");
    let (protocol, scope) = (if answers.has_adt { "" } else { RFC }, scope(answers));
    let traces = match answers.traces.as_deref().map(|place| place.split_once(':').ok_or(place)) {
        Some(Ok((host, dir))) => {
            format!("[[system.traces]]\ndir = {}\nssh = {{ host = {} }}", quoted(dir), quoted(host))
        }
        Some(Err(dir)) => format!("[[system.traces]]\ndir = {}", quoted(dir)),
        None => "# [[system.traces]]\n# dir = \"/usr/sap/A4H/D00/work\"\n# ssh = { host = \"sap-host\" }".into(),
    };
    let secret = match answers.logon {
        LogonAnswer::Password(Some(_)) => format!("[secrets.{variable}]\nfile = \"{}\"", answers.password_file()),
        _ => format!("# [secrets.{variable}]\n# command = \"pass show sap/watcher\""),
    };
    format!(
        r#"
[[system]]
name = {name}
url = {url}
client = {client}
user = {user}
{logon}
# For HTTPS with a private CA.
{ca_file}
{protocol}# Whose dumps count. ["*"] means everybody.
dump_users = {dump_users}
{scope}

# One for each application server. With traces a dump is noticed in seconds, and without them in up to 5 minutes.
{traces}

# A variable that is not in the environment or in .env can come from a file or a command.
{secret}
"#
    )
}

const RFC: &str =
    "# There is no ADT, so sources are read over SOAP RFC, and a fix is only shown as a patch.\nprotocol = \"rfc\"\n";

/// Which code is repaired, and where.
fn scope(answers: &SystemAnswers) -> String {
    let (packages, writable) = (Value::from(answers.packages.clone()), answers.writable);
    let trial_package = setting("trial_package", answers.trial_package.as_deref().map(quoted), "$TMP");
    let released = setting("released_apis", answers.released_apis.as_deref().map(path), "objectReleaseInfoLatest.json");
    match &answers.repair_in {
        Some(home) => format!(
            "# This system is only read. With no packages of its own, it has those of the other.\n\
             repair_in = {}\npackages = {packages}",
            quoted(home)
        ),
        None if !answers.has_adt => {
            "# All code named Y or Z is analyzed, and that in your own namespaces.\n# namespaces = [\"/ACME/\"]".into()
        }
        None => format!(
            r#"# Only code in these packages is analyzed and repaired. "ZSALES/**" takes the subpackages too, and "Z*" is a pattern.
packages = {packages}
# With false, nothing is written or run, and fixes are only shown.
writable = {writable}
# The local package in which drafts are tried.
{trial_package}
# For transportable packages: the request for objects that are in none yet.
# transport = "DEVK900001"
# SAP's list of released APIs, which binds fixes in ABAP Cloud objects, or with released_only all fixes.
{released}
# released_only = false"#
        ),
    }
}

pub fn whole(first: &SystemAnswers, answers: &ServiceAnswers, topic: &str) -> String {
    let (system, listen) = (system(first), quoted(&answers.listen));
    let ntfy = match &answers.ntfy_url {
        Some(url) => format!("[ntfy]\nurl = {}\ntopic = \"{topic}\"", quoted(url)),
        None => format!("# [ntfy]\n# url = \"https://ntfy.sh\"\n# topic = \"{topic}\""),
    };
    let timing = match first.logon.is_for_cloud() {
        true => {
            "\n# A cloud system has no traces to follow, so the dump feed is read this often.\n[timing]\nsweep = \"30s\"\n"
        }
        false => "",
    };
    let engine = if answers.agent { "agent" } else { "builtin" };
    format!(
        r#"# docs/configuration.md lists every setting. `watcher doctor` tries them out.
{system}{timing}
# Whoever can read the topic can approve a fix.
{ntfy}

# The phone must reach this address: "tailscale", or this host's private address.
[page]
listen = {listen}

# "builtin" drafts by rules, or with a model if [model] names one. "agent" runs Claude Code.
[engine]
kind = "{engine}"

# Only for a trial system: lets `watcher lab install` create the practice app. Add "$ZDUMP_LAB" to the packages.
# [lab]
# demo_user = "DEVELOPER"
# demo_password_env = "DEMO_PASSWORD"

# [model]
# name = "claude-opus-5-5"
"#
    )
}

/// Without a value, it is a comment with the example.
fn setting(name: &str, value: Option<String>, example: &str) -> String {
    value.map_or_else(|| format!("# {name} = \"{example}\""), |value| format!("{name} = {value}"))
}

fn path(file: &Path) -> String {
    quoted(&file.to_string_lossy())
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
