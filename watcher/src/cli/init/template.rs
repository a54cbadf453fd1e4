//! The configuration that `watcher init` writes.

use toml::Value;

use super::PASSWORD_FILE;
use super::interview::Answers;

pub fn fill(answers: &Answers, topic: &str) -> String {
    let quoted = |text: &str| Value::from(text).to_string();
    let [name, url, client, user, listen] =
        [&answers.name, &answers.url, &answers.client, &answers.user, &answers.listen].map(|text| quoted(text));
    let [dump_users, packages] = [&answers.dump_users, &answers.packages].map(|names| Value::from(names.clone()));
    let writable = answers.writable;
    let traces = match answers.traces.as_deref().map(|place| place.split_once(':').ok_or(place)) {
        Some(Ok((host, dir))) => {
            format!("[[system.traces]]\ndir = {}\nssh = {{ host = {} }}", quoted(dir), quoted(host))
        }
        Some(Err(dir)) => format!("[[system.traces]]\ndir = {}", quoted(dir)),
        None => "# [[system.traces]]\n# dir = \"/usr/sap/A4H/D00/work\"\n# ssh = { host = \"sap-host\" }".into(),
    };
    let secrets = match answers.password {
        Some(_) => format!("[secrets]\nSAP_PASSWORD = {{ file = \"{PASSWORD_FILE}\" }}"),
        None => "# [secrets]\n# SAP_PASSWORD = { command = \"pass show sap/watcher\" }".into(),
    };
    let ntfy = match &answers.ntfy_url {
        Some(url) => format!("[ntfy]\nurl = {}\ntopic = \"{topic}\"", quoted(url)),
        None => format!("# [ntfy]\n# url = \"https://ntfy.sh\"\n# topic = \"{topic}\""),
    };
    let logon = match &answers.logon_file {
        Some((setting, file)) => format!("{setting} = {}", quoted(&file.to_string_lossy())),
        None => "password_env = \"SAP_PASSWORD\"".into(),
    };
    let trial_package = match &answers.trial_package {
        Some(package) => format!("trial_package = {}", quoted(package)),
        None => "# trial_package = \"$TMP\"".into(),
    };
    let timing = match answers.needs_sign_in() {
        true => {
            "\n# A cloud system has no traces to follow, so the dump feed is read this often.\n[timing]\nsweep = \"30s\"\n"
        }
        false => "",
    };
    let engine = if answers.agent { "agent" } else { "builtin" };
    format!(
        r#"# docs/configuration.md lists every setting. `watcher doctor` tries them out.

[[system]]
name = {name}
url = {url}
client = {client}
user = {user}
{logon}
# Whose dumps count. ["*"] means everybody.
dump_users = {dump_users}
# Only code in these packages is analyzed and repaired. "ZSALES/**" takes the subpackages too, and "Z*" is a pattern.
packages = {packages}
# With false, nothing is written or run, and fixes are only shown.
writable = {writable}
# The local package in which drafts are tried.
{trial_package}
# For transportable packages: the request for objects that are in none yet.
# transport = "DEVK900001"
# SAP's list of released APIs, which binds fixes in ABAP Cloud objects, or with released_only all fixes.
# released_apis = "objectReleaseInfoLatest.json"
# released_only = false
# For HTTPS with a private CA.
# ca_file = "ca.pem"

# One for each application server. With traces a dump is noticed in seconds, and without them in up to 5 minutes.
{traces}
{timing}
# A variable that is not in the environment or in .env can come from a file or a command.
{secrets}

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
