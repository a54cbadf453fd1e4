//! A release of SAP's ABAP platform, which decides what syntax and which test doubles there are.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// It reads from `7.40` and from `740`, and prints as the former.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Release(u16);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a release. Give that of the component SAP_BASIS, such as \"7.40\"")]
pub struct InvalidRelease(String);

/// What a developer of today takes for granted, each with the release that brought it.
const NOVELTIES: [(Release, &str); 7] = [
    (Release(740), "inline declarations, table expressions, constructor expressions such as NEW and VALUE"),
    (Release(750), "IS INSTANCE OF, CASE TYPE OF, RAISE EXCEPTION with MESSAGE, the type int8"),
    (Release(751), "enumerations, if_abap_unit_constant"),
    (Release::WITH_TABLE_DOUBLES, "RAISE EXCEPTION NEW, cl_osql_test_environment"),
    (Release(754), "assignments such as += and &&=, the type utclong"),
    (Release::WITH_FUNCTION_DOUBLES, "cl_function_test_environment"),
    (Release(757), "FINAL( )"),
];

impl Release {
    pub const WITH_TABLE_DOUBLES: Self = Self(752);
    pub const WITH_FUNCTION_DOUBLES: Self = Self(756);

    /// The well-known things that it does not have yet, in words.
    pub fn lacks(self) -> Vec<&'static str> {
        NOVELTIES.iter().filter(|(since, _)| self < *since).map(|(_, what)| *what).collect()
    }
}

impl FromStr for Release {
    type Err = InvalidRelease;

    fn from_str(text: &str) -> Result<Self, InvalidRelease> {
        let digits = pattern!(r"^\s*([4-9])\.?([0-9]{2})\s*$").captures(text);
        let number = digits.and_then(|digits| format!("{}{}", &digits[1], &digits[2]).parse().ok());
        number.map(Self).ok_or_else(|| InvalidRelease(text.to_owned()))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}

impl From<Release> for String {
    fn from(release: Release) -> Self {
        release.to_string()
    }
}

impl TryFrom<String> for Release {
    type Error = InvalidRelease;

    fn try_from(text: String) -> Result<Self, InvalidRelease> {
        text.parse()
    }
}
