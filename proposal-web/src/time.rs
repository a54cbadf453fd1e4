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

/// Such as "18:48 UTC (in 58 min)".
pub fn deadline(at: Timestamp, now: &ZonedDateTime) -> String {
    let clock = at.to_zoned_datetime(now.time_zone().clone()).strftime("%H:%M %Z").to_string();
    match roughly(at.duration_since(now.timestamp())) {
        Some(span) => format!("{clock} (in {span})"),
        None => clock,
    }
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
        assert_eq!(deadline(noon + 58.minutes(), &now), "12:58 UTC (in 58 min)");
        assert_eq!(deadline(noon - 1.minute(), &now), "11:59 UTC");
        assert_eq!(clock(noon - 1.second(), &now), "11:59:59 UTC");
        assert_eq!(clock(noon - 48.hours(), &now), "3 Mar 2026, 12:00 UTC");
    }
}
