//! The ways in which downloads write a time.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::prelude::*;

/// How each month starts, in English and then in French.
const MONTHS: [&[&str]; 12] = [
    &["jan"],
    &["feb", "fév", "fev"],
    &["mar"],
    &["apr", "avr"],
    &["may", "mai"],
    &["jun", "juin"],
    &["jul", "juil"],
    &["aug", "aoû", "aou"],
    &["sep"],
    &["oct"],
    &["nov"],
    &["dec", "déc"],
];

/// `Jan 23, 2020 926 PM` or `23 January, 2020 21_26`.
pub fn in_words(text: &str) -> Option<DateTime> {
    let text = text.to_lowercase().replace(['.', ','], " ");
    let words: Vec<&str> = text.split_whitespace().collect();
    let [first, second, year, clock @ ..] = &words[..] else { return None };
    let (day, month) = if is_number(first) { (first, second) } else { (second, first) };
    let month =
        MONTHS.iter().position(|starts| starts.iter().any(|start| month.starts_with(start)))?;

    let clock = clock.concat().replace([':', '_', 'h'], "");
    let (digits, half) = clock.split_at(clock.find(['a', 'p']).unwrap_or(clock.len()));
    if !is_number(digits) || !(3..=4).contains(&digits.len()) || year.len() != 4 {
        return None;
    }
    // The last two digits are the minutes, so `111` is 1:11.
    let (hour, minute) = digits.split_at(digits.len() - 2);
    let hour = match (hour.parse::<i8>().ok()?, half) {
        (hour, "") => hour,
        (hour @ 1..=12, "am") => hour % 12,
        (hour @ 1..=12, "pm") => hour % 12 + 12,
        _ => return None,
    };
    let (year, day, minute) = (year.parse().ok()?, day.parse().ok()?, minute.parse().ok()?);
    DateTime::new(year, month as i8 + 1, day, hour, minute, 0, 0).ok()
}

/// `2020-01-23-21-26-07`.
pub fn dashed(text: &str) -> Option<DateTime> {
    DateTime::strptime("%Y-%m-%d-%H-%M-%S", text).ok()
}

/// An hour that the clocks repeat is taken the first time round, to the student's benefit.
pub fn in_zone(time: DateTime, zone: &TimeZone) -> Option<Timestamp> {
    zone.to_timestamp(time).ok()
}

/// ISO 8601 with its offset, perhaps spaced out, or `20200131205807123` in UTC.
pub fn absolute(text: &str) -> Option<Timestamp> {
    let text = text.trim();
    if is_number(text) {
        return in_zone(DateTime::strptime("%Y%m%d%H%M%S", text.get(..14)?).ok()?, &TimeZone::UTC);
    }
    text.replacen(' ', "T", 1).replace(' ', "").replace("UTC", "Z").parse().ok()
}
