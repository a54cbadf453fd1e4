//! What a channel hears of: which packages, which kinds of news, and when its digest is due.

use anyhow::{Result, ensure};
use jiff::civil::{Time, Weekday};
use jiff::{ToSpan, ZonedDateTime};
use serde::Deserialize;

use super::Packages;

#[derive(Debug, Clone)]
pub struct Audience {
    /// `None` for all cases, also those whose package is unknown.
    pub packages: Option<Vec<Packages>>,
    pub news: Vec<NewsKind>,
    pub digest_at: Weekly,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum NewsKind {
    /// A fix waits for its approval, or for Works or Still broken.
    Question,
    /// An analysis has ended with nothing to approve.
    Diagnosis,
    /// What became of a fix, and that its dump came back.
    Outcome,
    /// SAP may hold half a fix.
    Alarm,
    /// About the watcher itself.
    Service,
    Digest,
}

/// A time of the week, on the host's clock.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Weekly(Weekday, Time);

impl Audience {
    pub(super) fn new(packages: Option<Vec<Packages>>, news: Vec<NewsKind>, digest_at: Option<Weekly>) -> Result<Self> {
        ensure!(
            packages.as_ref().is_none_or(|packages| !packages.is_empty()),
            "packages is empty. Leave it out to hear of all packages"
        );
        ensure!(!news.is_empty(), "news is empty. Leave it out, or name some of {}", NewsKind::all_in_words());
        ensure!(digest_at.is_none() || news.contains(&NewsKind::Digest), "digest_at needs \"digest\" in news");
        Ok(Self { packages, news, digest_at: digest_at.unwrap_or(Weekly(Weekday::Monday, Time::constant(8, 0, 0, 0))) })
    }

    /// The top package of each tree.
    pub fn trees(&self) -> impl Iterator<Item = &str> {
        self.packages.iter().flatten().filter_map(|entry| match entry {
            Packages::Tree(top) => Some(top.as_str()),
            _ => None,
        })
    }
}

impl NewsKind {
    pub const ALL: [Self; 6] =
        [Self::Question, Self::Diagnosis, Self::Outcome, Self::Alarm, Self::Service, Self::Digest];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Question => "question",
            Self::Diagnosis => "diagnosis",
            Self::Outcome => "outcome",
            Self::Alarm => "alarm",
            Self::Service => "service",
            Self::Digest => "digest",
        }
    }

    fn all_in_words() -> String {
        Self::ALL.map(Self::as_str).join(", ")
    }
}

impl TryFrom<String> for NewsKind {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|kind| kind.as_str().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("{text:?} is no kind of news. Take {}", Self::all_in_words()))
    }
}

impl Weekly {
    /// The last time that it came, and the next.
    pub fn around(self, now: &ZonedDateTime) -> Result<(ZonedDateTime, ZonedDateTime)> {
        let coming = now.date().yesterday()?.nth_weekday(1, self.0)?;
        let at = |weeks: i32| {
            coming.checked_add(weeks.weeks())?.to_datetime(self.1).to_zoned_datetime(now.time_zone().clone())
        };
        Ok(if at(0)? <= *now { (at(0)?, at(1)?) } else { (at(-1)?, at(0)?) })
    }
}

impl TryFrom<String> for Weekly {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let read = |format| {
            let parts = jiff::fmt::strtime::parse(format, text.trim()).ok()?;
            Some(Self(parts.weekday()?, parts.to_time().ok()?))
        };
        let found = read("%A %H:%M").or_else(|| read("%a %H:%M"));
        found.ok_or("digest_at takes a weekday and a time of the 24-hour clock, such as \"Friday 16:00\"")
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;

    #[test]
    fn a_digest_keeps_its_hour_when_the_clocks_change() {
        let zone = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        for (setting, now, last, next) in [
            ("Monday 08:00", "2026-03-30T05:59:59Z", "2026-03-23T07:00:00Z", "2026-03-30T06:00:00Z"),
            (" mon 8:00", "2026-03-30T06:00:00Z", "2026-03-30T06:00:00Z", "2026-04-06T06:00:00Z"),
            ("SUNDAY 02:30", "2026-03-25T00:00:00Z", "2026-03-22T01:30:00Z", "2026-03-29T01:30:00Z"),
        ] {
            let now = now.parse::<jiff::Timestamp>().unwrap().to_zoned_datetime(zone.clone());
            let found = Weekly::try_from(setting.to_owned()).unwrap().around(&now).unwrap();
            assert_eq!([found.0, found.1].map(|at| at.timestamp().to_string()), [last, next], "{setting}");
        }
    }
}
