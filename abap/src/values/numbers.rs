//! Which digits pass, and the stand-ins of dates and times, which must stay valid.

use super::stand_in::StandIns;

/// The day of a posting describes nobody, but an earlier one may be a birthday.
const FIRST_BUSINESS_YEAR: u32 = 2020;

#[derive(Clone, Copy)]
struct Date {
    year: u32,
    month: u32,
    day: u32,
}

/// Amounts, short or round numbers, limits of types and recent dates. Longer whole numbers identify somebody as a rule.
pub(super) fn is_harmless(number: &str, may_be_integer: bool) -> bool {
    let number = number.trim();
    let amount = pattern!(
        r"^(?:0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:\.[0-9]{3}){1,2}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,2})[.,][0-9]{1,3}$|^[0-9]{1,2}[.,][0-9]+(?:[Ee][+-]?[0-9]+)?$"
    );
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let is_whole = digits.len() == number.len();
    amount.is_match(number)
        || digits.trim_start_matches('0').len() <= 4
        || digits.bytes().all(|digit| digit == b'9')
        || (is_whole && !number.starts_with('0') && number.trim_end_matches('0').len() <= 3)
        || (is_whole && !number.starts_with('0') && may_be_integer && number.len() <= 6)
        || matches!(number, "2147483647" | "2147483648" | "9223372036854775807" | "235959")
        || (is_whole && is_harmless_date(number))
}

pub(super) fn is_harmless_date(digits: &str) -> bool {
    Date::leading(digits).is_some_and(Date::is_harmless)
}

/// A date with separators, and perhaps a time after it.
pub(super) fn moment(text: &str, stand_ins: &StandIns) -> String {
    let layouts: &[[usize; 3]] = match text.as_bytes()[2] {
        b'.' => &[[6, 3, 0]],
        b'/' => &[[6, 0, 3], [6, 3, 0]],
        _ => &[[0, 5, 8]],
    };
    let read = |&layout: &[usize; 3]| Some((Date::read(text, layout)?, layout));
    let year = &text[layouts[0][0]..][..4];
    match layouts.iter().find_map(read) {
        Some((date, _)) if date.is_harmless() => text.to_owned(),
        Some((date, layout)) => date.moved(stand_ins).written_into(text, layout),
        // Code that checks dates is often given wrong ones.
        None if year == "0000" || year.parse().is_ok_and(|year: u32| year >= FIRST_BUSINESS_YEAR) => text.to_owned(),
        None => stand_ins.of(text),
    }
}

/// For digits that can be read as a date, a time stamp or a time: others that can be read the same way.
pub(super) fn date_or_time(digits: &str, stand_ins: &StandIns) -> Option<String> {
    if let Some(date) = Date::leading(digits) {
        return Some(date.moved(stand_ins).written_into(digits, [0, 4, 6]));
    }
    let part = |at: usize| digits.get(at..at + 2)?.parse::<u32>().ok();
    let (hour, minute, second) = (part(0)?, part(2)?, part(4)?);
    let later = |part: u32, name| (part + 1 + stand_ins.number(name) % 59) % 60;
    (digits.len() == 6 && hour < 24 && minute < 60 && second < 60)
        .then(|| format!("{hour:02}{:02}{:02}", later(minute, "minutes"), later(second, "seconds")))
}

impl Date {
    /// A date as ABAP holds it, alone or with a time.
    fn leading(digits: &str) -> Option<Self> {
        Self::read(digits, [0, 4, 6]).filter(|_| matches!(digits.len(), 8 | 14))
    }

    /// `layout` says where year, month and day begin.
    fn read(text: &str, layout: [usize; 3]) -> Option<Self> {
        let part = |at: usize, length: usize| text.get(at..at + length)?.parse().ok();
        let date = Self { year: part(layout[0], 4)?, month: part(layout[1], 2)?, day: part(layout[2], 2)? };
        let is_in_use = matches!(date.year, 1 | 1800..2200 | 9999) && (1..=12).contains(&date.month);
        (is_in_use && (1..=date.days_of_month()).contains(&date.day)).then_some(date)
    }

    fn written_into(self, text: &str, [year, month, day]: [usize; 3]) -> String {
        let mut text = text.to_owned();
        text.replace_range(year..year + 4, &format!("{:04}", self.year));
        text.replace_range(month..month + 2, &format!("{:02}", self.month));
        text.replace_range(day..day + 2, &format!("{:02}", self.day));
        text
    }

    /// Programs take the years up to 1900 for "since ever".
    fn is_harmless(self) -> bool {
        self.year >= FIRST_BUSINESS_YEAR || self.year <= 1900
    }

    /// All dates move back by the same secret number of days, so their order and distances stay.
    fn moved(mut self, stand_ins: &StandIns) -> Self {
        let mut days = 30 + stand_ins.number("days") % 3000;
        while days >= self.day && self.year > 1 {
            days -= self.day;
            (self.year, self.month) = if self.month == 1 { (self.year - 1, 12) } else { (self.year, self.month - 1) };
            self.day = self.days_of_month();
        }
        Self { day: self.day.saturating_sub(days).max(1), ..self }
    }

    fn days_of_month(self) -> u32 {
        match self.month {
            2 => 28 + u32::from(self.year.is_multiple_of(if self.year.is_multiple_of(100) { 400 } else { 4 })),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }
}
