//! Picks the numbers out of any text, and gives each its exact value.

use std::fmt;
use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

const MINUS: [char; 3] = ['-', '−', '–'];
const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];

/// What the comma of `100,200` does. That of `1,050` can only mark thousands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Commas {
    Thousands,
    List,
}

impl Commas {
    /// Thousands, unless only a list gives the two outputs as many numbers as each other.
    pub fn of(expected: &[u8], actual: &[u8]) -> Self {
        let agree = |it| numerals_in(expected, it).count() == numerals_in(actual, it).count();
        let has_any = expected.contains(&b',') || actual.contains(&b',');
        let is_list = has_any && !agree(Self::Thousands) && agree(Self::List);
        if is_list { Self::List } else { Self::Thousands }
    }
}

/// Chinese and Japanese put no space between words, so there any character may end one.
pub fn is_in_words(c: char) -> bool {
    let has_no_spaces = ('\u{2E80}'..='\u{9FFF}').contains(&c);
    (c.is_alphanumeric() || c == '_' || (!c.is_ascii() && is_combining_mark(c))) && !has_no_spaces
}

/// Each number as it is written, with its offset.
pub fn numerals_in(text: &[u8], commas: Commas) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = 0;
    text.utf8_chunks().flat_map(move |chunk| {
        let (start, valid) = (next, chunk.valid());
        next += valid.len() + chunk.invalid().len();
        numerals(valid, commas).map(move |at| (start + at.start, valid[at].as_bytes()))
    })
}

/// Where each number is. The digits of a name, such as `x1` or `v1.2`, are no number.
pub fn numerals(text: &str, commas: Commas) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (before, rest) = text.split_at(at);
            let first = rest.chars().next()?;
            if let Some(length) = numeral_length(before, rest, commas) {
                at += length;
                return Some(at - length..at);
            }
            at += match first.is_alphabetic() && is_in_words(first) {
                // A unit ends at the next digit: `3x4`.
                true if before.ends_with(is_digit) => length_of(rest, char::is_alphabetic),
                true => name_length(rest),
                false => first.len_utf8(),
            };
        }
    })
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

fn length_of(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(wanted).len()
}

/// The length of `mark` and the digits after it, if `text` starts so.
fn digits_after(mark: char, text: &str) -> Option<usize> {
    let digits = length_of(text.strip_prefix(mark)?, is_digit);
    (digits > 0).then_some(digits + 1)
}

fn name_length(text: &str) -> usize {
    let mut end = length_of(text, is_in_words);
    while text[..end].ends_with(is_digit) && digits_after('.', &text[end..]).is_some() {
        end += 1 + length_of(&text[end + 1..], is_in_words);
    }
    end
}

fn numeral_length(before: &str, text: &str, commas: Commas) -> Option<usize> {
    // The hyphen of `3-5`, `5%-9%` or `---5` is no sign.
    let may_be_signed =
        || !before.ends_with(|c| is_in_words(c) || c == '%') && !before.ends_with("--");
    let body = match text.strip_prefix(MINUS).filter(|_| may_be_signed()) {
        Some(unsigned) => unsigned.strip_prefix(CURRENCIES).unwrap_or(unsigned),
        None => text,
    };
    let sign = text.len() - body.len();
    let continues =
        |mark| sign == 0 && before.strip_suffix(mark).is_some_and(|it| it.ends_with(is_digit));

    let mut end = length_of(body, is_digit);
    if end == 0 {
        // Nor is the dot of `No.5` or `wait...5` a decimal point.
        let is_point = sign > 0 || !before.ends_with(|c| is_in_words(c) || c == '.');
        end = digits_after('.', body).filter(|_| is_point)?;
    } else if !continues('.') {
        if end <= 3 && !body.starts_with('0') && !continues(',') {
            end += thousands_length(&body[end..], commas);
        }
        // `1.2.3` is three numbers.
        let is_last = |length: &usize| digits_after('.', &body[end + length..]).is_none();
        end += digits_after('.', &body[end..]).filter(is_last).unwrap_or(0);
    }
    if let Some(power) = body[end..].strip_prefix(['e', 'E']) {
        let digits = power.strip_prefix(['+', '-']).unwrap_or(power);
        if digits.starts_with(is_digit) {
            end = body.len() - digits.trim_start_matches(is_digit).len();
        }
    }
    Some(sign + end)
}

/// The length of `,234,567`; 0 for the rest of a list such as `1,234,5`.
fn thousands_length(text: &str, commas: Commas) -> usize {
    let (mut end, mut are_thousands) = (0, commas == Commas::Thousands);
    while let Some(length) = digits_after(',', &text[end..]) {
        if length != ",000".len() {
            return 0;
        }
        are_thousands |= text[end..].starts_with(",0");
        end += length;
    }
    if are_thousands { end } else { 0 }
}

/// `digits` times ten to the `power`. Equal values have equal fields, however long they are.
pub struct Decimal {
    pub is_negative: bool,
    /// With no zero at either end, so none at all for 0.
    pub digits: String,
    pub power: i128,
}

impl Decimal {
    /// `None` unless `text` is one number, with no comma, and nothing else.
    pub fn parse(text: &str) -> Option<Self> {
        let is_plain = text.parse::<f64>().is_ok() && text.contains(is_digit);
        is_plain.then(|| Self::of(text))?
    }

    /// `None` if the exponent is absurdly long.
    fn of(numeral: &str) -> Option<Self> {
        let (mantissa, power) = numeral.split_once(['e', 'E']).unwrap_or((numeral, "0"));
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let all: String = mantissa.chars().filter(char::is_ascii_digit).collect();
        let zeros = all.len() - all.trim_end_matches('0').len();
        let power = i128::from(power.parse::<i64>().ok()?) + zeros as i128 - places as i128;
        let digits = all.trim_matches('0').to_owned();
        Some(match digits.is_empty() {
            true => Self { is_negative: false, digits, power: 0 },
            false => Self { is_negative: numeral.starts_with(MINUS), digits, power },
        })
    }
}

/// In a form that a float can be read from.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}0{}e{}", if self.is_negative { "-" } else { "" }, self.digits, self.power)
    }
}

/// The same bytes for every way of writing one value.
pub fn value_key(numeral: &[u8]) -> Vec<u8> {
    let value = str::from_utf8(numeral).ok().and_then(Decimal::of);
    value.map_or_else(|| numeral.to_vec(), |value| value.to_string().into_bytes())
}
