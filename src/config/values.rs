//! Values that check themselves as they are read, so that a mistake is shown at its line.

use std::fmt;
use std::marker::PhantomData;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::{Deserializer, de};

use crate::prelude::*;

/// Far above any real setting, and low enough that no sum of limits overflows.
const LARGEST: f64 = 1e6;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(inline, extend("minimum" = 0), description = "")]
pub struct Amount(#[schemars(with = "f64")] pub Marks);

impl TryFrom<f64> for Amount {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if !(0.0..=LARGEST).contains(&number) {
            let fault = if number < 0.0 { "is negative" } else { "is out of range" };
            return Err(format!("{number} {fault}; use a number from 0 to {LARGEST}"));
        }
        number.abs().to_string().parse().map(Self)
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(inline, extend("exclusiveMinimum" = 0), description = "")]
pub struct Positive(f64);

impl Positive {
    /// In whole units of which `scale` make one.
    pub fn times(self, scale: u32) -> u64 {
        ((self.0 * f64::from(scale)).round() as u64).max(1)
    }
}

impl TryFrom<f64> for Positive {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        (number > 0.0 && number <= LARGEST).then_some(Self(number)).ok_or_else(|| {
            format!("{number} is out of range; use a number above 0, up to {LARGEST}")
        })
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "i64")]
#[schemars(inline, extend("minimum" = 1), description = "")]
pub struct Count(pub u64);

impl TryFrom<i64> for Count {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        (1..=LARGEST as i64).contains(&number).then_some(Self(number.unsigned_abs())).ok_or_else(
            || format!("{number} is out of range; use a whole number from 1 to {LARGEST}"),
        )
    }
}

/// A date and time, quoted or in TOML's own form.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(inline, with = "String")]
pub struct Moment(pub String);

impl TryFrom<toml::Value> for Moment {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::String(text) => Ok(Self(text)),
            toml::Value::Datetime(moment) => Ok(Self(moment.to_string())),
            _ => Err("expected a date and time, such as \"2027-01-29 16:00\""),
        }
    }
}

impl Moment {
    /// The zone that its own offset gives, if it has one.
    pub fn zone(&self) -> Option<TimeZone> {
        Pieces::parse(self.0.trim()).ok()?.to_numeric_offset().map(TimeZone::fixed)
    }
}

/// Reads `2027-01-29 16:00` in `zone`, unless it has an offset. A date alone means that day's end.
pub fn parse_time(text: &str, zone: &TimeZone) -> Result<Deadline, String> {
    let text = text.trim();
    let clock = text.split([' ', 'T', 't']).nth(1).and_then(|it| it.split(['+', '-', '[']).next());
    let to_the_second = clock.is_some_and(|it| it.matches(char::is_numeric).count() > "hhmm".len());
    Ok(Deadline { time: instant(text, zone)?, to_the_second })
}

fn instant(text: &str, zone: &TimeZone) -> Result<Timestamp, String> {
    if let Ok(exact) = text.parse::<Timestamp>() {
        return Ok(exact);
    }
    let local = if text.contains(':') {
        text.parse::<DateTime>()
    } else {
        Date::strptime("%Y-%m-%d", text).map(|day| day.at(23, 59, 59, 0))
    };
    let local = (local.ok().filter(|local| local.year() >= 1970)).ok_or_else(|| {
        format!("{text:?} is not a date and time; write it as \"2027-01-29 16:00\"")
    })?;
    zone.to_ambiguous_timestamp(local).unambiguous().map_err(|_| {
        format!("the clocks change at {text}; add the offset from UTC, as in \"{text}-05:00\"")
    })
}

/// A program built like a submission.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolTable {
    /// Its folder or source file.
    pub path: String,
    /// Its entry; without it, the only main.
    pub main: Option<String>,
    /// Its arguments.
    #[serde(default)]
    pub args: Vec<String>,
}

/// Sources that are built with each submission.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProvidedTable {
    /// A folder or a source file.
    pub path: String,
    /// Keep it out of the students' pack, and its text out of every message.
    #[serde(default)]
    pub hidden: bool,
}

/// A table with a path, for which the path alone may stand.
pub trait PathTable: de::DeserializeOwned {
    const EXAMPLE: &str;

    fn path(&self) -> &str;
}

impl PathTable for ToolTable {
    const EXAMPLE: &str = "{ path = \"…\", main = \"…\", args = […] }";

    fn path(&self) -> &str {
        &self.path
    }
}

impl PathTable for ProvidedTable {
    const EXAMPLE: &str = "{ path = \"…\", hidden = true }";

    fn path(&self) -> &str {
        &self.path
    }
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PathOr{T}")]
pub enum PathOr<T> {
    Path(String),
    Table(T),
}

impl<T: PathTable> PathOr<T> {
    pub fn path(&self) -> &str {
        match self {
            Self::Path(path) => path,
            Self::Table(table) => table.path(),
        }
    }
}

// By hand, because an untagged enum would hide a misspelt key behind "no variant matched".
impl<'de, T: PathTable> Deserialize<'de> for PathOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: PathTable> de::Visitor<'de> for Either<T> {
            type Value = PathOr<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a path, or {}", T::EXAMPLE)
            }

            fn visit_str<E: de::Error>(self, path: &str) -> Result<PathOr<T>, E> {
                Ok(PathOr::Path(path.to_owned()))
            }

            fn visit_map<M: de::MapAccess<'de>>(self, map: M) -> Result<PathOr<T>, M::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(PathOr::Table)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a path, or a list of paths")]
pub enum PathOrList {
    Path(String),
    List(Vec<String>),
}

impl PathOrList {
    pub fn paths(&self) -> &[String] {
        match self {
            Self::Path(path) => std::slice::from_ref(path),
            Self::List(paths) => paths,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_the_zone_unless_they_carry_an_offset() {
        let zone = TimeZone::get("America/Toronto").unwrap();
        for (text, utc) in [
            ("2020-01-31 16:00", "2020-01-31T21:00:00Z"),
            ("2020-07-31T16:00:30", "2020-07-31T20:00:30Z"),
            ("2020-01-31", "2020-02-01T04:59:59Z"),
            ("2020-01-31 16:00+01:00", "2020-01-31T15:00:00Z"),
        ] {
            assert_eq!(parse_time(text, &zone).unwrap().time.to_string(), utc);
        }
        for doubtful in
            ["01/02/2020", "01-02-20", "2020-01-31 4:00 PM", "2020-11-01 01:30", "2020-02-30"]
        {
            assert!(parse_time(doubtful, &zone).is_err(), "{doubtful}");
        }
    }

    #[test]
    fn a_deadline_includes_the_minute_or_the_second_that_it_names() {
        for (text, last_second) in [
            ("2020-01-31 16:00", "16:00:59"),
            ("2020-01-31T16:00Z", "16:00:59"),
            ("2020-01-31 11:00-05:00", "16:00:59"),
            ("2020-01-31 11:00:00-05:00", "16:00:00"),
            ("2020-01-31T16:00:30", "16:00:30"),
            ("2020-01-31", "23:59:59"),
        ] {
            let end = parse_time(text, &TimeZone::UTC).unwrap().end();
            assert_eq!(end.to_string(), format!("2020-01-31T{last_second}.999999999Z"), "{text}");
        }
    }
}
