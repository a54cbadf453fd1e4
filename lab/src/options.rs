//! What kind of system a lab is, and where it keeps its state.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use crate::{PACKAGE, Quirk, SYSTEM_ID, TRANSPORTABLE_PACKAGE};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Holds all state. A lab started on the same folder goes on where the last one stopped.
    pub dir: PathBuf,
    /// A folder of abapGit files to serve as the lab package, in place of the app.
    pub src: Option<PathBuf>,
    /// Folders of abapGit files that the lab runs as SAP's own.
    pub lib: Vec<PathBuf>,
    /// How long after its trace line a dump appears in the feed.
    pub feed_lag: Duration,
    pub profile: Profile,
    /// How long one request may execute ABAP before it dumps with TIME_OUT.
    pub time_limit: Duration,
    /// The system id.
    pub name: String,
    /// Changes to the lab package are recorded in transport requests.
    pub transportable: bool,
    pub release: Release,
    pub quirks: Vec<Quirk>,
    /// There is no lab package, as on a trial system that was just set up.
    pub empty: bool,
}

/// The release whose ADT the lab imitates, and whose syntax it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Release {
    /// Like 7.50, and has no dump feed or where-used list.
    V740,
    /// Has no dump detail, ATC or table source, and ignores the stateful header, so that no write succeeds.
    V750,
    #[default]
    V758,
}

/// How fast the lab answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// As fast as it can.
    #[default]
    Instant,
    /// About as slowly as a real system.
    Realistic,
}

impl Profile {
    pub fn feed_lag(self) -> Duration {
        Duration::from_secs(if self == Profile::Realistic { 12 } else { 0 })
    }

    /// The least time that an ADT request takes, its real work included.
    pub(crate) fn duration_of(self, path: &str) -> Duration {
        Duration::from_millis(match (self, path.to_lowercase().strip_prefix("/sap/")) {
            (Profile::Instant, _) | (_, None) => 0,
            (_, Some("bc/adt/activation" | "bc/adt/abapunit/testruns")) => 1000,
            _ => 80,
        })
    }
}

impl FromStr for Profile {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "instant" => Ok(Profile::Instant),
            "realistic" => Ok(Profile::Realistic),
            _ => Err("the profiles are instant and realistic"),
        }
    }
}

impl Options {
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Options {
            dir: dir.into(),
            src: None,
            lib: Vec::new(),
            feed_lag: Duration::ZERO,
            profile: Profile::default(),
            time_limit: Duration::from_secs(10),
            name: SYSTEM_ID.to_owned(),
            transportable: false,
            release: Release::default(),
            quirks: Vec::new(),
            empty: false,
        }
    }

    /// The package of the app or the sources. An empty lab does not have it yet.
    pub fn package(&self) -> &'static str {
        if self.transportable { TRANSPORTABLE_PACKAGE } else { PACKAGE }
    }

    /// Reads a system id: a letter, then two letters or digits.
    pub fn system_id(text: &str) -> Result<String, String> {
        let well_formed = matches!(text.as_bytes(), [first, rest @ ..]
            if first.is_ascii_alphabetic() && rest.len() == 2 && rest.iter().all(u8::is_ascii_alphanumeric));
        let hint = || "a system id is a letter and two more letters or digits, such as QAS".to_owned();
        well_formed.then(|| text.to_uppercase()).ok_or_else(hint)
    }

    pub(crate) fn serves_app(&self) -> bool {
        self.src.is_none() && !self.empty
    }
}

impl FromStr for Release {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "740" => Ok(Release::V740),
            "750" => Ok(Release::V750),
            "758" => Ok(Release::V758),
            _ => Err("the lab imitates the releases 740, 750 and 758"),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Release::V740 => "740",
            Release::V750 => "750",
            Release::V758 => "758",
        })
    }
}
