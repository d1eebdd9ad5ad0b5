//! Cells as people and spreadsheets write them.

use crate::prelude::*;

/// Reads `7.5` or `7,5`, from 0 to `maximum`. `comma_is_usual` says which of the two the source
/// is likelier to use; the other, before exactly three digits, may be a thousands separator.
pub fn parse_mark(text: &str, maximum: &Marks, comma_is_usual: bool) -> Result<Marks, String> {
    let plain = unwrapped(text.trim()).replace('\u{2212}', "-");
    let mut decimal = plain.replacen(',', ".", 1);
    // A cell formatted as scientific is saved as `7.50E+00`.
    let is_scientific = ["e+", "e-"].iter().any(|sign| decimal.to_lowercase().contains(sign));
    if let Some(float) = decimal.parse::<f64>().ok().filter(|_| is_scientific) {
        decimal = float.to_string();
    }
    let mark: Marks =
        (decimal.parse()).map_err(|_| format!("`{text}` is not a number such as 7.5"))?;
    if let Some((whole, fraction)) = plain.split_once(if comma_is_usual { '.' } else { ',' })
        && fraction.len() == 3
        && (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
    {
        return Err(format!(
            "`{text}` could be a fraction or {whole}{fraction}; write it with two decimal places or four"
        ));
    }
    if mark.is_negative() || mark > *maximum {
        return Err(format!("{text} is outside 0 to {maximum}"));
    }
    Ok(mark)
}

/// A value without the `'` or `="…"` that makes a spreadsheet keep it as text.
pub fn unwrapped(text: &str) -> &str {
    let formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    formula.or_else(|| text.strip_prefix('\'')).unwrap_or(text)
}

/// The decimal separator that a number in an LMS's own file shows the file to use, if it shows
/// one. Where thousands may be grouped, `1,500` does not.
pub fn decimal_separator(number: &str, groups_thousands: bool) -> Option<char> {
    let digits = number.trim_start_matches('-');
    let (whole, fraction) = digits.rsplit_once(['.', ','])?;
    let last = char::from(digits.as_bytes()[whole.len()]);
    parse_lms_number(number, last)?;
    if whole.contains(last) {
        return Some(if last == ',' { '.' } else { ',' });
    }
    let could_group =
        fraction.len() == 3 && whole.len() <= 3 && is_number(whole) && !whole.starts_with('0');
    (!(groups_thousands && could_group)).then_some(last)
}

/// A number in an LMS's own file. Any separator but `decimal` groups its thousands.
pub fn parse_lms_number(text: &str, decimal: char) -> Option<Marks> {
    let is_grouping = |c: char| matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace();
    let (whole, fraction) = text.rsplit_once(decimal).unwrap_or((text, "0"));
    let whole = whole.replace(is_grouping, "");
    text.contains(|c: char| c.is_ascii_digit()).then(|| format!("{whole}.{fraction}"))?.parse().ok()
}

/// Keeps a spreadsheet from taking untrusted text for a formula.
pub fn as_text(untrusted: &str) -> String {
    let shown = visible(untrusted.replace('\u{A0}', " "));
    if shown.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{shown}") } else { shown }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_with_one_meaning_shows_the_decimal_separator() {
        for (number, shown, value) in [
            ("7,5", Some(','), "7.5"),
            ("0,125", Some(','), "0.125"),
            ("1,234.50", Some('.'), "1234.5"),
            ("1.234,50", Some(','), "1234.5"),
            ("1\u{A0}234,50", Some(','), "1234.5"),
            ("1,234,567", Some('.'), "1234567"),
            ("1,500", None, "1500"),
            ("-1.500", None, "-1.5"),
            ("12", None, "12"),
        ] {
            assert_eq!(decimal_separator(number, true), shown, "{number}");
            assert_eq!(parse_lms_number(number, shown.unwrap_or('.')), value.parse().ok());
        }
        assert_eq!(decimal_separator("10,000", false), Some(','));
        assert_eq!(decimal_separator("Ames, Ann", true), None);
        assert_eq!(parse_lms_number("-", '.'), None);
    }
}
