//! Decoding text as people save it, and making untrusted text safe to show.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// A file's text, without any byte-order mark but with its line endings, and its encoding.
///
/// Legacy encodings are not guessed at: a guesser takes a string such as "áéíóú" for Hebrew,
/// which would change what a right program prints.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let without_a_mark = match bytes {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, encoding, _) = without_a_mark.decode(bytes);
    (text, encoding)
}

/// A file's text with LF line endings, however it was saved.
pub fn decode_lines(bytes: &[u8]) -> String {
    unix_newlines(&decode(bytes).0).into_owned()
}

/// Whether a file is text and not binary. Most bytes are text in some other encoding than UTF-8,
/// so there its name must say so too.
pub fn is_text(name: &str, bytes: &[u8]) -> bool {
    const ENDINGS: [&str; 9] = ["txt", "csv", "tsv", "log", "out", "md", "html", "xml", "json"];
    (decode(bytes).1 == UTF_8 || ENDINGS.contains(&&*crate::paths::ending(name)))
        && reads_as_text(bytes)
}

/// Whether it has no control character that text would not have, once decoded.
pub fn reads_as_text(bytes: &[u8]) -> bool {
    let is_binary = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\x0C' | '\x1B');
    !decode(bytes).0.contains(is_binary)
}

/// Turns CRLF and lone CR into LF.
pub fn unix_newlines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        Cow::Borrowed(text)
    }
}

/// True for characters that show as nothing, pass for a plain space, or steer a terminal.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{AD}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}')
        || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FEFF}')
}

/// One line of untrusted bytes, with every invisible character and invalid byte spelled out.
pub fn visible(text: impl AsRef<[u8]>) -> String {
    escape(text.as_ref(), |_| false)
}

/// Untrusted text made harmless for a terminal or text file; keeps its lines and tabs.
pub fn printable(text: impl AsRef<[u8]>) -> String {
    escape(text.as_ref(), |c| matches!(c, '\n' | '\t')).replace("\\r\n", "\n")
}

/// As [`printable`], but keeps the spaces and joiners that word processors and some scripts use.
pub fn printable_prose(text: &str) -> String {
    let is_space = |c: char| c.is_whitespace() && !c.is_control();
    escape(text.as_bytes(), |c| {
        is_space(c) || matches!(c, '\n' | '\t' | '\u{AD}' | '\u{200B}'..='\u{200F}')
    })
}

fn escape(bytes: &[u8], keep: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                _ if keep(c) || !is_invisible(c) => shown.push(c),
                '\t' | '\r' | '\n' => shown.extend(c.escape_default()),
                _ => shown.extend(c.escape_unicode()),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02X}");
        }
    }
    shown
}

/// At most `most` characters of `text`, ending in an ellipsis if it was cut.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    if text.chars().nth(most).is_none() {
        return Cow::Borrowed(text);
    }
    let kept = text.chars().take(most.saturating_sub(1));
    Cow::Owned(kept.chain(['…']).collect())
}

/// The printable start of untrusted bytes, within `lines` lines of `width` characters.
pub fn excerpt(bytes: &[u8], lines: usize, width: usize) -> String {
    let body = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    let mut shown: Vec<String> = (body.split(|&byte| byte == b'\n').take(lines))
        .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
        .map(|line| clip(&printable(&line[..line.len().min(width * 4 + 4)]), width).into_owned())
        .collect();
    let total = memchr::memchr_iter(b'\n', body).count() + 1;
    if total > lines {
        shown.push(format!("… {}", count(total - lines, "more line")));
    }
    shown.join("\n")
}

/// As [`excerpt`], but text of more than `lines` lines shows a third as many from each end.
pub fn both_ends(bytes: &[u8], lines: usize, width: usize) -> String {
    let body = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    let breaks = || memchr::memchr_iter(b'\n', body);
    let (total, kept) = (breaks().count() + 1, (lines / 3).max(1));
    match breaks().nth(kept - 1).zip(breaks().nth_back(kept - 1)).filter(|_| total > lines) {
        None => excerpt(body, lines, width),
        Some((head_end, tail_start)) => format!(
            "{}\n… {}\n{}",
            excerpt(&body[..=head_end], kept, width),
            count(total - 2 * kept, "more line"),
            excerpt(&body[tail_start + 1..], kept, width),
        ),
    }
}

/// Whether [`clip`], [`excerpt`] or [`both_ends`] left something out of it.
pub fn is_cut(text: &str) -> bool {
    text.lines().any(|line| line.ends_with('…') || line.starts_with("… "))
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "; did you mean `x`?" for the candidate closest to a misspelt name, or nothing.
pub fn suggestion<'a>(given: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let given = given.to_lowercase();
    (candidates.into_iter())
        .map(|name| (strsim::jaro_winkler(&given, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| format!("; did you mean `{name}`?"))
        .unwrap_or_default()
}

/// An untrusted name, fit for a message.
pub fn shown(name: impl AsRef<str>) -> String {
    clip(&visible(name.as_ref()), 200).into_owned()
}

/// "a", "a and b", "a, b and c", and beyond a few, how many more.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 6;
    let mut names = names.into_iter();
    let mut all: Vec<String> = names.by_ref().take(MOST).map(shown).collect();
    match names.count() {
        0 => {}
        more => all.push(format!("{more} more")),
    }
    match all.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => all.concat(),
    }
}

/// One word of a command that a person will paste into a shell.
pub fn quoted(word: &str) -> String {
    let word = visible(word);
    shlex::try_quote(&word).map_or_else(|_| word.clone(), |quoted| quoted.into_owned())
}

/// The runs of letters and digits.
pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The first of `name`, `name-2`, `name-3` and so on that is free.
pub fn free_name(name: &str, is_free: impl FnMut(&String) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn unless_blank(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// The message for a name that is none of `known`.
pub fn no_such<'a>(kind: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let choices = match known[..] {
        [] => "there are none".to_owned(),
        _ => format!("the choices are {}", known.join(", ")),
    };
    format!("there is no {kind} `{given}`; {choices}{}", suggestion(given, known))
}

/// The start of one line of untrusted text, safe to show.
pub fn snippet(text: &[u8]) -> String {
    const QUOTED: usize = 70;
    let text = text.trim_ascii();
    clip(&visible(&text[..text.len().min(QUOTED * 4 + 4)]), QUOTED).into_owned()
}

/// Where each word lies: a run of letters or of digits. A capital after a small letter starts one.
pub fn word_places(text: &str) -> Vec<std::ops::Range<usize>> {
    let characters: Vec<_> = text.char_indices().collect();
    let joined = |(_, a): &(usize, char), (_, b): &(usize, char)| {
        let are_letters = a.is_alphabetic() && b.is_alphabetic();
        (are_letters && !(a.is_lowercase() && b.is_uppercase()))
            || (a.is_numeric() && b.is_numeric())
    };
    let runs = characters.chunk_by(joined).filter(|run| run[0].1.is_alphanumeric());
    runs.map(|run| run[0].0..run[0].0 + run.iter().map(|(_, c)| c.len_utf8()).sum::<usize>())
        .collect()
}

/// The words at [`word_places`], in lower case.
pub fn name_parts(name: &str) -> Vec<String> {
    word_places(name).into_iter().map(|place| name[place].to_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_decodes_to_the_same_text() {
        let text = "café “áéíóú”\r\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [
            text.as_bytes().to_vec(),
            [BOM, text.as_bytes()].concat(),
            [b"\xFF\xFE", &little[..]].concat(),
            [b"\xFE\xFF", &big[..]].concat(),
            little,
            big,
            WINDOWS_1252.encode(text).0.into_owned(),
        ] {
            assert_eq!(decode(&saved).0, text);
        }
    }

    #[test]
    fn escapes_and_invalid_bytes_are_spelled_out() {
        assert_eq!(visible(b"\x1b[2J\t\xFF\xC2\xA0"), r"\u{1b}[2J\t\xFF\u{a0}");
        assert_eq!(printable(b"a\tb\r\n\x07"), "a\tb\n\\u{7}");
    }

    #[test]
    fn an_excerpt_is_bounded_both_ways() {
        assert_eq!(excerpt(b"abcdef\nb\nc\nd\n", 2, 4), "abc…\nb\n… 2 more lines");
        assert_eq!(both_ends(b"a\nb\nc\nd\n", 3, 4), "a\n… 2 more lines\nd");
        assert_eq!(both_ends(b"a\nb\nc\n", 3, 4), "a\nb\nc");
    }
}
