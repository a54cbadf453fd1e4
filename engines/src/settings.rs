//! How the engines are configured. `docs/engines.md` describes each setting.

use std::collections::BTreeMap;
use std::path::PathBuf;

use reqwest::Url;
use serde::Deserialize;

const ANTHROPIC_KEY: &str = "ANTHROPIC_API_KEY";

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    pub api: Api,
    pub name: String,
    pub url: Option<String>,
    pub api_key_env: Option<String>,
    /// An HTTP proxy. Its address may hold a password. One in the environment is not used.
    pub proxy: Option<String>,
    /// Dollars for a million tokens. Without them a known model has its list price, and any other the highest of those.
    pub input_price: Option<f64>,
    pub output_price: Option<f64>,
    pub when_unreachable: WhenUnreachable,
    /// Whether the model can call tools. One that cannot gets the evidence only, and answers in JSON.
    pub tools: bool,
    pub effort: Option<String>,
    /// The longest answer, thinking included.
    pub max_tokens: u32,
    pub timeout_seconds: u64,
    /// How often a request is repeated on the spot before the model counts as out of reach.
    pub retries: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    /// Messages.
    #[default]
    Anthropic,
    /// Chat completions, from OpenAI or any compatible server.
    OpenAi,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WhenUnreachable {
    #[default]
    Wait,
    Rules,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AgentSettings {
    /// A shell command that runs instead of Claude Code.
    pub command: Option<String>,
    /// Claude Code's program: a path, or a name on PATH.
    pub claude: PathBuf,
    pub model: Option<String>,
    pub url: Option<String>,
    /// Without it the agent gets no key and uses its own sign-in.
    pub api_key_env: Option<String>,
    /// An HTTP proxy, which the agent gets as `HTTPS_PROXY` and `HTTP_PROXY`.
    pub proxy: Option<String>,
    pub max_turns: u32,
    pub minutes: f64,
    /// Further variables for the agent, which inherits almost none.
    pub env: BTreeMap<String, String>,
}

/// A setting that cannot work. The text says what to change.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InvalidSettings(pub(crate) String);

impl ModelSettings {
    /// The environment variable that holds the model's key.
    pub fn key_variable(&self) -> Option<&str> {
        self.api_key_env.as_deref().or((self.api == Api::Anthropic).then_some(ANTHROPIC_KEY))
    }
}

impl AgentSettings {
    /// The environment variable that holds the agent's key. There is no default: a key is used only if it is named.
    pub fn key_variable(&self) -> Option<&str> {
        self.api_key_env.as_deref()
    }
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            api: Api::default(),
            name: String::new(),
            url: None,
            api_key_env: None,
            proxy: None,
            input_price: None,
            output_price: None,
            when_unreachable: WhenUnreachable::default(),
            tools: true,
            effort: None,
            max_tokens: 16_000,
            timeout_seconds: 600,
            retries: 2,
        }
    }
}

impl Default for AgentSettings {
    fn default() -> Self {
        Self {
            command: None,
            claude: "claude".into(),
            model: None,
            url: None,
            api_key_env: None,
            proxy: None,
            max_turns: 20,
            minutes: 10.0,
            env: BTreeMap::new(),
        }
    }
}

pub(crate) fn require(holds: bool, otherwise: &str) -> Result<(), InvalidSettings> {
    if holds { Ok(()) } else { Err(InvalidSettings(otherwise.into())) }
}

/// The error does not repeat the text, which may hold a password.
pub(crate) fn http_url(whose: &str, text: &str) -> Result<Url, InvalidSettings> {
    let is_plain = |url: &Url| matches!(url.scheme(), "http" | "https") && url.username().is_empty();
    Url::parse(text.trim()).ok().filter(|url| is_plain(url) && url.password().is_none()).ok_or_else(|| {
        InvalidSettings(format!("the {whose}'s url must start with http:// or https:// and hold no user or password"))
    })
}

pub(crate) fn proxy_url(whose: &str, text: &str) -> Result<Url, InvalidSettings> {
    Url::parse(text.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| InvalidSettings(format!("the {whose}'s proxy must be a URL such as http://proxy.example:8080")))
}

/// The key without the blanks that pasting adds. A variable that is named must be set.
pub(crate) fn checked_key(key: Option<String>, needed_from: Option<&str>) -> Result<Option<String>, InvalidSettings> {
    let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
    if let (None, Some(variable)) = (&key, needed_from) {
        return Err(InvalidSettings(format!("{variable} is not set. Put the API key there, or into .env")));
    }
    let is_plain = key.iter().all(|key| key.bytes().all(|byte| byte.is_ascii_graphic()));
    require(is_plain, "the API key holds blanks or characters that no key has. Copy it again")?;
    Ok(key)
}
