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

/// A number in an LMS's own file, with either decimal separator and perhaps grouped thousands.
pub fn parse_lms_number(text: &str) -> Option<Marks> {
    let point = text.rfind(['.', ',']).unwrap_or(text.len());
    let (whole, fraction) = text.split_at(point);
    format!("{}{}", whole.replace(['.', ','], ""), fraction.replace(',', ".")).parse().ok()
}

/// Keeps a spreadsheet from taking untrusted text for a formula.
pub fn as_text(untrusted: &str) -> String {
    let shown = visible(untrusted.replace('\u{A0}', " "));
    if shown.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{shown}") } else { shown }
}
