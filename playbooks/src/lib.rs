//! The prompts, as Markdown templates that users can override.
//!
//! A prompt is the engine's own playbook, then `repair.md`, then the house rules. Nothing from a dump or a source goes
//! through a template, and everything that can go wrong does so in [`Playbooks::load`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use handlebars::Handlebars;
use serde::Serialize;

/// The file names, each with the text that applies unless a folder overrides it.
pub const EMBEDDED: [(&str, &str); 3] = [
    (AGENT, include_str!("../templates/agent.md")),
    (BUILTIN, include_str!("../templates/builtin.md")),
    (REPAIR, include_str!("../templates/repair.md")),
];

const AGENT: &str = "agent.md";
const BUILTIN: &str = "builtin.md";
const REPAIR: &str = "repair.md";
const HOUSE_RULES: &str = "house-rules.md";

/// How many drafts may be refused before an analysis ends. The playbooks know it as `rounds`.
pub const ROUNDS: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub struct Playbooks {
    agent: String,
    builtin_with_tools: String,
    builtin_without_tools: String,
    versions: String,
    warnings: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot read {}: {reason}. Check the path and the permissions of the playbook folder", path.display())]
    Unreadable { path: PathBuf, reason: io::Error },
    #[error(
        "{} is not a playbook. Name it {AGENT}, {BUILTIN}, {REPAIR} or {HOUSE_RULES}, or move it out of the folder",
        .0.display()
    )]
    UnknownName(PathBuf),
    #[error("the playbook {0} is empty. Write it, or delete the file to use the built-in one")]
    Empty(String),
    #[error(
        "the playbook {name} is not a valid template: {reason}. It can use `rounds` and `tools`; \
         write \\{{{{ for two literal braces"
    )]
    Template { name: String, reason: String },
}

#[derive(Serialize)]
struct Variables {
    rounds: usize,
    tools: bool,
}

impl Playbooks {
    /// The embedded playbooks, each replaced by the file of its name in `folder` if there is one.
    pub fn load(folder: Option<&Path>) -> Result<Self, Error> {
        let own = folder.map(read_folder).transpose()?.unwrap_or_default();
        let mut templates = BTreeMap::new();
        let (mut versions, mut warnings) = (Vec::new(), Vec::new());
        for (name, embedded) in EMBEDDED {
            let (current, embedded) = split_version(embedded);
            let current = current.expect("embedded playbooks have a version");
            let (based_on, text) = own.get(name).map_or((Some(current), embedded), |text| split_version(text));
            if text.is_empty() {
                return Err(Error::Empty(name.into()));
            }
            if let Some(old) = based_on.filter(|&version| version != current) {
                warnings.push(format!(
                    "The playbook {name} was made from version {old}, and the built-in one is at version {current}. \
                     Compare the two, then update its first line."
                ));
            }
            versions.push(format!("{name} {}", if own.contains_key(name) { "overridden" } else { current }));
            templates.insert(name, text);
        }

        let house_rules = own.get(HOUSE_RULES).filter(|rules| !rules.is_empty());
        versions.extend(house_rules.map(|_| HOUSE_RULES.to_owned()));
        let prompt = |name: &str, tools| -> Result<String, Error> {
            let mut parts = vec![render(name, templates[name], tools)?, render(REPAIR, templates[REPAIR], tools)?];
            parts.extend(house_rules.map(|rules| format!("## House rules\n\n{rules}")));
            Ok(parts.join("\n\n"))
        };
        Ok(Self {
            agent: prompt(AGENT, true)?,
            builtin_with_tools: prompt(BUILTIN, true)?,
            builtin_without_tools: prompt(BUILTIN, false)?,
            versions: versions.join(", "),
            warnings,
        })
    }

    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// `tools` says whether the model can call any.
    pub fn builtin(&self, tools: bool) -> &str {
        if tools { &self.builtin_with_tools } else { &self.builtin_without_tools }
    }

    /// Such as `agent.md 1, builtin.md 1, repair.md overridden, house-rules.md`.
    pub fn versions(&self) -> &str {
        &self.versions
    }

    /// One for each override that was made from another version than the embedded one.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// The Markdown files by name. One with an unknown name is an error, since a mistyped override would do nothing.
fn read_folder(folder: &Path) -> Result<BTreeMap<String, String>, Error> {
    let unreadable = |path: &Path, reason| Error::Unreadable { path: path.to_owned(), reason };
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).map_err(|reason| unreadable(folder, reason))? {
        let entry = entry.map_err(|reason| unreadable(folder, reason))?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        // Notepad likes to add `.txt`.
        let is_markdown = name.trim_end_matches(".txt").ends_with(".md");
        if !is_markdown || name.starts_with('.') || name == "readme.md" {
            continue;
        }
        if ![AGENT, BUILTIN, REPAIR, HOUSE_RULES].contains(&name.as_str()) {
            return Err(Error::UnknownName(path));
        }
        files.insert(name, decode(&fs::read(&path).map_err(|reason| unreadable(&path, reason))?));
    }
    Ok(files)
}

/// A byte-order mark decides. Without one, what is not UTF-8 is taken as the Windows code page.
fn decode(bytes: &[u8]) -> String {
    let encoding = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let text = encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// Takes off a first line such as `<!-- version: 1 -->`.
fn split_version(text: &str) -> (Option<&str>, &str) {
    match text.strip_prefix("<!-- version:").and_then(|rest| rest.split_once("-->")) {
        Some((version, rest)) => (Some(version.trim()), rest.trim()),
        None => (None, text),
    }
}

fn render(name: &str, template: &str, tools: bool) -> Result<String, Error> {
    let mut handlebars = Handlebars::new();
    handlebars.set_strict_mode(true);
    let rendered = handlebars.render_template(template, &Variables { rounds: ROUNDS, tools });
    rendered.map_err(|error| Error::Template { name: name.into(), reason: error.to_string() })
}
