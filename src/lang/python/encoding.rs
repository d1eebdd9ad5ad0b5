//! A source's own declaration of its encoding, which intake has made untrue.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::prelude::*;

/// The source as Python should read it: in UTF-8, with LF line endings and no declaration.
pub fn as_utf8(source: &Arc<[u8]>) -> Arc<[u8]> {
    let text = String::from_utf8_lossy(source);
    let text = unix_newlines(&text);
    let label = text.lines().take(2).find_map(declared);
    let text =
        label.and_then(|label| as_declared(&text, label)).unwrap_or_else(|| text.to_string());
    let lines = text.split_inclusive('\n').enumerate();
    let lines =
        lines.map(|(at, line)| if at < 2 && declared(line).is_some() { "#\n" } else { line });
    lines.collect::<String>().into_bytes().into()
}

fn declared(line: &str) -> Option<&str> {
    let comment = line.trim_start().strip_prefix('#')?;
    let (_, rest) = comment.split_once("coding:").or_else(|| comment.split_once("coding="))?;
    rest.trim_start().split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next()
}

/// Intake took what was not UTF-8 for Windows-1252, which can be undone.
fn as_declared(text: &str, label: &str) -> Option<String> {
    let label = label.to_lowercase().replace('_', "-");
    let label = match label.as_str() {
        "cp932" => "sjis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "mac-roman" => "macintosh",
        other => other,
    };
    let encoding = Encoding::for_label(label.as_bytes());
    let encoding = encoding.filter(|it| *it != UTF_8 && it.is_ascii_compatible())?;
    let (bytes, _, was_unicode) = WINDOWS_1252.encode(text);
    let decoded = encoding.decode_without_bom_handling_and_without_replacement(&bytes)?;
    (!was_unicode).then(|| decoded.into_owned())
}
