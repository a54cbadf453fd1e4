//! The key of a dump, in each spelling that SAP shows.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::uri::{decode, encode};

/// Time, instance, user, client and work process, padded with blanks. Every blank is part of the key.
///
/// It prints with `%20` for a blank, and parses from that, from the raw key, and from any URL of the dump.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct DumpId(String);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a dump id (date and time, instance, user, client and work process, or the dump's ADT link)")]
pub struct InvalidDumpId(String);

/// `YYYYMMDDhhmmss`.
const TIME_LENGTH: usize = 14;

impl FromStr for DumpId {
    type Err = InvalidDumpId;

    fn from_str(text: &str) -> Result<Self, InvalidDumpId> {
        let spelling = text.trim();
        let in_url = spelling.split_once("/runtime/dumps/").or_else(|| spelling.split_once("/runtime/dump/"));
        let segment = in_url.and_then(|(_, rest)| rest.split(['/', '?', '#']).next()).unwrap_or(spelling);
        let key = if segment.contains(' ') { segment.to_owned() } else { decode(segment) };

        let starts_with_time = key.bytes().take_while(u8::is_ascii_digit).count() >= TIME_LENGTH;
        let ends_with_process = key.rsplit_once(' ').is_some_and(|(_, number)| number.parse::<u32>().is_ok());
        if starts_with_time && ends_with_process && !key.contains(char::is_control) {
            Ok(Self(key))
        } else {
            Err(InvalidDumpId(text.to_owned()))
        }
    }
}

impl fmt::Display for DumpId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&encode(&self.0))
    }
}

impl From<DumpId> for String {
    fn from(id: DumpId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for DumpId {
    type Error = InvalidDumpId;

    fn try_from(text: String) -> Result<Self, InvalidDumpId> {
        text.parse()
    }
}
