//! Times in words. Without JavaScript the reader's time zone is unknown, so a clock time names the watcher's.

use jiff::{SignedDuration, Timestamp, ZonedDateTime};

/// Such as "17:48:05 UTC" for today, and "3 Mar 2026, 17:48 UTC" for another day.
pub fn clock(at: Timestamp, now: &ZonedDateTime) -> String {
    let at = at.to_zoned_datetime(now.time_zone().clone());
    let format = if at.date() == now.date() { "%H:%M:%S %Z" } else { "%-d %b %Y, %H:%M %Z" };
    at.strftime(format).to_string()
}

/// Such as "3 Mar".
pub fn day(at: Timestamp, now: &ZonedDateTime) -> String {
    at.to_zoned_datetime(now.time_zone().clone()).strftime("%-d %b").to_string()
}

/// Such as "just now" or "5 min ago".
pub fn ago(at: Timestamp, now: &ZonedDateTime) -> String {
    roughly(now.timestamp().duration_since(at)).map_or_else(|| "just now".to_owned(), |span| format!("{span} ago"))
}

/// Such as "18:48 UTC (58 min left)".
pub fn deadline(at: Timestamp, now: &ZonedDateTime) -> String {
    format!("{} ({})", at.to_zoned_datetime(now.time_zone().clone()).strftime("%H:%M %Z"), left(at, now))
}

/// Such as "58 min left", and in the last minute "40 s left".
pub fn left(until: Timestamp, now: &ZonedDateTime) -> String {
    format!("{} left", span(until.duration_since(now.timestamp())))
}

/// Such as "40 s" or "3 hours".
pub fn span(span: SignedDuration) -> String {
    roughly(span).unwrap_or_else(|| format!("{} s", span.as_secs().max(0)))
}

/// `None` for less than a minute.
fn roughly(span: SignedDuration) -> Option<String> {
    match (span.as_mins(), span.as_hours()) {
        (..1, _) => None,
        (minutes, ..2) => Some(format!("{minutes} min")),
        (_, hours @ ..48) => Some(format!("{hours} hours")),
        (_, hours) => Some(format!("{} days", hours / 24)),
    }
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;
    use jiff::tz::TimeZone;

    use super::*;

    #[test]
    fn times_read_as_a_person_would_say_them() {
        let noon: Timestamp = "2026-03-05T12:00:00Z".parse().unwrap();
        let now = noon.to_zoned_datetime(TimeZone::UTC);
        assert_eq!(ago(noon + 5.seconds(), &now), "just now");
        assert_eq!(ago(noon - 90.minutes(), &now), "90 min ago");
        assert_eq!(ago(noon - 5.hours(), &now), "5 hours ago");
        assert_eq!(ago(noon - 80.hours(), &now), "3 days ago");
        assert_eq!(deadline(noon + 58.minutes(), &now), "12:58 UTC (58 min left)");
        assert_eq!(deadline(noon + 40.seconds(), &now), "12:00 UTC (40 s left)");
        assert_eq!(clock(noon - 1.second(), &now), "11:59:59 UTC");
        assert_eq!(clock(noon - 48.hours(), &now), "3 Mar 2026, 12:00 UTC");
    }
}
