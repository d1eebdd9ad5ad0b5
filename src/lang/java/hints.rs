//! Exceptions traced to the student's own line, second readers, and writers never flushed.

use memchr::memmem;

use super::parts::jdk_packages_with;
use super::profile::PROFILE;
use crate::lang::code::{Code, last_word, quote, trace_from};
use crate::lang::gist::{self, without_values};
use crate::lang::language::FailedRun;
use crate::paths;
use crate::prelude::*;

const UNCAUGHT: &str = "Exception in thread \"";

/// What the commonest exceptions mean, by the end of their names.
const MEANINGS: [(&str, &str); 6] = [
    ("IndexOutOfBoundsException", "An index was below 0 or past the end."),
    ("InputMismatchException", "The next piece of input was not of the type asked for."),
    ("NoSuchElementException", "It asked for more when nothing was left."),
    ("NumberFormatException", "Text that is not a number, or too large a one, was parsed."),
    ("StackOverflowError", "A recursion went too deep, or never ends."),
    ("FileNotFoundException", "Your own files are not there when the program is tested."),
];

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

pub fn has_crashed(status: i32, stderr: &[u8]) -> bool {
    status == 1 && memmem::find(stderr, format!("{UNCAUGHT}main\"").as_bytes()).is_some()
}

/// Certain only where it ended the program: one that was caught may have done no harm.
pub fn thrown(run: &FailedRun<'_>) -> Option<Hint> {
    let uncaught = memmem::rfind(run.stderr, UNCAUGHT.as_bytes());
    let caught = || {
        let frame = memmem::find(run.stderr, b"\n\tat ")?;
        Some(memchr::memrchr(b'\n', &run.stderr[..frame]).map_or(0, |at| at + 1))
    };
    let trace = trace_from(run.stderr, uncaught.or_else(caught)?);
    exception(run.program, &trace, run.crashed && uncaught.is_some())
}

/// The deepest cause that has a frame of the student's.
fn exception(program: &Program, trace: &str, certain: bool) -> Option<Hint> {
    let trace = match trace.strip_prefix(UNCAUGHT) {
        Some(rest) => rest.split_once("\" ")?.1,
        None => trace,
    };
    let (thrown, place) = trace.rsplit("\nCaused by: ").find_map(|cause| {
        Some((cause.lines().next()?, cause.lines().find_map(|line| own_frame(program, line))?))
    })?;
    let (class, message) = thrown.split_once(": ").unwrap_or((thrown, ""));
    let class = snippet(class.rsplit('.').next()?.as_bytes());
    let message = match message.trim() {
        "" => String::new(),
        message => format!(" ({})", snippet(message.as_bytes())),
    };
    let meaning = MEANINGS.iter().find(|(ending, _)| class.ends_with(ending));
    let meaning = meaning.map_or(String::new(), |(_, meaning)| format!(" {meaning}"));
    let text = format!("{class}{message} was thrown at {place}.{meaning}");
    Some(Hint::new("exceptions", certain, text).about(class + &without_values(&message)))
}

/// `javac` quotes no names, and says on a later line which symbol it cannot find.
pub fn compile_error(message: &str) -> (String, String) {
    let (mut error, _) = gist::compile_error(message);
    let symbol = message.lines().find_map(|line| line.trim().strip_prefix("symbol:"));
    if let Some(symbol) = symbol.filter(|_| error == "cannot find symbol") {
        error = format!("{error}: {}", symbol.trim());
    }
    let pairs = [""].into_iter().chain(error.split(' ')).tuple_windows();
    let unnamed = |(before, word)| match before {
        "variable" | "method" | "constructor" => "…",
        _ => word,
    };
    let gist = without_values(&pairs.map(unnamed).join(" "));
    (error, gist)
}

/// Reads `at pkg.Class.method(File.java:12)`.
fn own_frame(program: &Program, line: &str) -> Option<String> {
    let (method, place) = line.trim().strip_prefix("at ")?.split_once('(')?;
    let (file, number) = place.strip_suffix(')')?.rsplit_once(':')?;
    // The JDK's frames name their module, as in `java.base/java.util.Scanner`.
    if method.contains('/') {
        return None;
    }
    // A library's file may share its name with the student's, but not its package too.
    let package = method.rsplitn(3, '.').nth(2).unwrap_or_default().replace('.', "/");
    let (own, source) = program.texts().find(|(own, _)| {
        own.file_name() == file && paths::folder(program.compiled_as(own).as_str()) == package
    })?;
    quote(own.file_name(), source, number)
}

/// `System.console()` is null wherever input comes from a file or a pipe.
pub fn wants_a_terminal(run: &FailedRun<'_>) -> bool {
    memmem::find(run.stderr, b"NullPointerException").is_some()
        && !places_of(&Code::all(run.program, &PROFILE.syntax), &["System.console("]).is_empty()
}

pub fn no_terminal(run: &FailedRun<'_>) -> Option<Hint> {
    let text = "System.console() is null when the input is not typed at a terminal, as in a test. \
                Read from System.in instead, with a Scanner or a BufferedReader.";
    wants_a_terminal(run).then(|| Hint::new("no-terminal", false, text))
}

pub fn two_readers(run: &FailedRun<'_>) -> Option<Hint> {
    let says = |words: &str| memmem::find(run.stderr, words.as_bytes()).is_some();
    let read_null = says("NullPointerException") && says("readLine()");
    // A loop on `hasNext` ends quietly instead.

    if !STARVED.into_iter().any(says) && !read_null && !run.stopped_early {
        return None;
    }
    let sources = Code::all(run.program, &PROFILE.syntax);
    let readers = places_of(&sources, &READERS);
    let places = match readers[..] {
        [(first, a), (second, b), ..] => format!("at {} and {}", first.place(a), second.place(b)),
        [(code, at)] if runs_again(&sources, code, at) => {
            format!("each time that it reaches {}", code.place(at))
        }
        _ => return None,
    };
    let text = format!(
        "The program makes more than one Scanner or reader on System.in, {places}. The first \
         reads ahead and leaves nothing for the next. Make one, and pass it around."
    );
    Some(Hint::new("two-scanners", false, text))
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

pub fn unflushed_writer(program: &Program) -> Option<String> {
    let sources = Code::all(program, &PROFILE.syntax);
    let mentions = |text: &str| sources.iter().any(|code| code.text.contains(text));
    let writers = places_of(&sources, &WRITERS);
    let is_flushed = |(code, at): &(&Code, usize)| {
        let lead = code.lead(*at);
        let statement = code.text[*at..].split(';').next().unwrap_or_default();
        let name = lead.rsplit_once('=').map(|(before, _)| last_word(before));
        lead.starts_with("try(")
            || (statement.ends_with(",true)") && mentions(".println("))
            || name.is_some_and(|name| mentions(&format!("{name}.close(")))
    };
    let (code, at) = writers.first()?;
    (!mentions(".flush(") && !writers.iter().any(is_flushed)).then(|| {
        format!(
            "The writer made at {} is never flushed, so what it holds is lost when the program \
             ends. Call flush() or close() on it after the last write.",
            code.place(*at)
        )
    })
}

fn places_of<'a>(sources: &'a [Code], patterns: &[&'static str]) -> Vec<(&'a Code, usize)> {
    let pairs = sources.iter().cartesian_product(patterns);
    pairs.flat_map(|(code, it)| code.find(it).map(move |at| (code, at))).take(MOST_PLACES).collect()
}

/// For each class that `javac` cannot find: that alone, and all of its package.
pub fn missing_imports(message: &str) -> Vec<String> {
    let symbols = message.lines().filter_map(|line| line.trim().strip_prefix("symbol:"));
    let classes = symbols.filter_map(|symbol| symbol.split_whitespace().nth(1));
    let both = |class| {
        jdk_packages_with(class)
            .flat_map(move |it| [class, "*"].map(|name| format!("import {it}.{name};")))
    };
    classes.flat_map(both).unique().collect()
}
