//! Writes settings as a person would.

use toml_edit::Value;

/// Without a decimal point if it is whole.
pub fn number(number: f64) -> Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

/// `None` for an empty one.
pub fn list(words: &[String]) -> Option<Value> {
    (!words.is_empty()).then(|| words.iter().collect())
}
