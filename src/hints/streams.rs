//! Input that a second reader never sees, and output that never arrives.

use memchr::memmem;

use super::code::{Code, last_word};
use super::{Evidence, hint, lines};
use crate::model::{Hint, Language, Verdict};
use crate::text::count;

/// Each takes a large piece of the input at its first read.
const READERS: [&str; 3] =
    ["Scanner(System.in", "BufferedInputStream(System.in", "InputStreamReader(System.in"];
/// What reading at the end of the input, or after `close`, leads to.
const STARVED: [&str; 4] = [
    "java.util.NoSuchElementException",
    "NumberFormatException: Cannot parse null string",
    "NumberFormatException: null",
    "IOException: Stream closed",
];
const WRITERS: [&str; 5] = [
    "PrintWriter(",
    "BufferedWriter(",
    "OutputStreamWriter(",
    "BufferedOutputStream(",
    "FileWriter(",
];
/// Bounds the work on a source that repeats a pattern without end.
const MOST_PLACES: usize = 8;

pub fn two_readers(evidence: &Evidence<'_>) -> Option<Hint> {
    let says = |words: &str| memmem::find(&evidence.execution.stderr, words.as_bytes()).is_some();
    let read_null = says("NullPointerException") && says("readLine()");
    // A loop on `hasNext` ends quietly instead.
    let stopped_early =
        evidence.verdict == Verdict::WrongOutput && evidence.expected.starts_with(evidence.output);
    if !STARVED.into_iter().any(says) && !read_null && !stopped_early {
        return None;
    }
    let sources = Code::all(evidence.program);
    let readers: Vec<(&Code, usize)> = (sources.iter())
        .flat_map(|code| {
            READERS.iter().flat_map(|reader| code.find(reader)).map(move |at| (code, at))
        })
        .take(2)
        .collect();
    let places = match readers[..] {
        [(first, a), (second, b)] => format!("at {} and {}", first.place(a), second.place(b)),
        [(code, at)] if runs_again(&sources, code, at) => {
            format!("each time that it reaches {}", code.place(at))
        }
        _ => return None,
    };
    let text = format!(
        "The program makes more than one Scanner or reader on System.in, {places}. The first \
         reads ahead and leaves nothing for the next. Make one, and pass it around."
    );
    Some(hint("two-scanners", false, text))
}

/// Whether the code at `at` is in a loop, or in a method that is called from several places.
fn runs_again(sources: &[Code], code: &Code, at: usize) -> bool {
    code.blocks_around(at).into_iter().rev().take(MOST_PLACES).any(|open| {
        let header = code.lead(open);
        let Some((before, _)) = header.split_once('(') else {
            // The semicolons of a `for` leave only the end of its header.
            return header == "do" || header.ends_with(')');
        };
        match last_word(before) {
            "for" | "while" => true,
            "if" | "try" | "catch" | "switch" | "main" | "" => false,
            method => {
                let call = format!("{method}(");
                sources.iter().map(|code| code.find(&call).count()).sum::<usize>() > 2
            }
        }
    })
}

/// The output is the start of the expected one, and no more.
pub fn cut_short(evidence: &Evidence<'_>) -> Option<Hint> {
    let (mut wanted, mut printed) = (lines(evidence.expected), lines(evidence.output).peekable());
    let (mut whole, mut stops_within_a_line) = (0, false);
    while let Some(line) = printed.next() {
        let next = wanted.next()?;
        if line == next {
            whole += 1;
        } else if printed.peek().is_none()
            && next.starts_with(line)
            && !evidence.output.ends_with(b"\n")
        {
            stops_within_a_line = true;
        } else {
            return None;
        }
    }
    let missing = wanted.count() + usize::from(stops_within_a_line);
    if missing == 0 {
        return None;
    }
    let text = format!(
        "The output is right as far as it goes, but stops after {} of {}.",
        whole,
        count(whole + missing, "line")
    );
    never_flushed(evidence)
        .or_else(|| (whole > 0).then(|| hint("output-cut-short", !stops_within_a_line, text)))
}

fn never_flushed(evidence: &Evidence<'_>) -> Option<Hint> {
    let sources = Code::all(evidence.program);
    let text = match evidence.program.language() {
        Language::Java => format!(
            "The writer made at {} is never flushed, so what it holds is lost when the program \
             ends. Call flush() or close() on it after the last write.",
            unflushed_writer(&sources)?
        ),
        Language::Rust => {
            let first = |pattern| {
                sources.iter().find_map(|code| code.find(pattern).next().map(|at| code.place(at)))
            };
            let exit =
                first("BufWriter::").and(first("exit(")).filter(|_| first("flush(").is_none())?;
            format!(
                "The exit at {exit} ends the program before its BufWriter is flushed. Call flush() first."
            )
        }
    };
    Some(hint("unflushed-output", false, text))
}

/// Where a Java program makes a buffered writer, if it flushes none.
fn unflushed_writer(sources: &[Code]) -> Option<String> {
    let mentions = |text: &str| sources.iter().any(|code| code.text.contains(text));
    let writers: Vec<(&Code, usize)> = (sources.iter())
        .flat_map(|code| {
            WRITERS.iter().flat_map(|writer| code.find(writer)).map(move |at| (code, at))
        })
        .take(MOST_PLACES)
        .collect();
    let is_flushed = |(code, at): &(&Code, usize)| {
        let lead = code.lead(*at);
        let statement = code.text[*at..].split(';').next().unwrap_or_default();
        let name = lead.rsplit_once('=').map(|(before, _)| last_word(before));
        lead.starts_with("try(")
            || (statement.ends_with(",true)") && mentions(".println("))
            || name.is_some_and(|name| mentions(&format!("{name}.close(")))
    };
    let (code, at) = writers.first()?;
    (!mentions(".flush(") && !writers.iter().any(is_flushed)).then(|| code.place(*at))
}
