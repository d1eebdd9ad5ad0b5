//! An exception or panic, traced to the student's own line.

use memchr::memmem;

use super::{Evidence, code, hint, snippet};
use crate::model::{Hint, Language, Program, Verdict};
use crate::text::visible;

/// How much of a trace is read.
const TRACE_BYTES: usize = 64 << 10;
const UNCAUGHT: &str = "Exception in thread \"";
const PANICKED: &str = " panicked at ";

/// What the commonest exceptions mean, by the end of their names.
const MEANINGS: [(&str, &str); 6] = [
    ("IndexOutOfBoundsException", "An index was below 0 or past the end."),
    ("InputMismatchException", "The next piece of input was not of the type asked for."),
    ("NoSuchElementException", "It asked for more when nothing was left."),
    ("NumberFormatException", "Text that is not a number, or too large a one, was parsed."),
    ("StackOverflowError", "A recursion went too deep, or never ends."),
    ("FileNotFoundException", "Your own files are not there when the program is tested."),
];

/// Certain only where it ended the program: one that was caught may have done no harm.
pub fn explain(evidence: &Evidence<'_>) -> Option<Hint> {
    let (program, stderr) = (evidence.program, &evidence.execution.stderr[..]);
    let crashed = evidence.verdict == Verdict::Crashed;
    let last = |mark: &str| memmem::rfind(stderr, mark.as_bytes());
    let from = |at: usize| String::from_utf8_lossy(&stderr[at..stderr.len().min(at + TRACE_BYTES)]);
    match program.language() {
        Language::Java => {
            let uncaught = last(UNCAUGHT);
            let caught = || {
                let frame = memmem::find(stderr, b"\n\tat ")?;
                Some(memchr::memrchr(b'\n', &stderr[..frame]).map_or(0, |at| at + 1))
            };
            let text = exception(program, &from(uncaught.or_else(caught)?))?;
            Some(hint("exceptions", crashed && uncaught.is_some(), text))
        }
        Language::Rust if crashed && last("has overflowed its stack").is_some() => {
            Some(hint("stack-overflow", true, "A recursion went too deep, or never ends."))
        }
        Language::Rust => {
            let at = memmem::find(stderr, PANICKED.as_bytes())? + PANICKED.len();
            Some(hint("panics", crashed, panic(program, &from(at))?))
        }
    }
}

/// The deepest cause that has a frame of the student's.
fn exception(program: &Program, trace: &str) -> Option<String> {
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
    Some(format!("{class}{message} was thrown at {place}.{meaning}"))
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
    let (own, source) = code::sources(program).find(|(own, _)| {
        let moved = program.original_paths.iter().find(|(_, original)| original == own);
        let compiled = moved.map_or(*own, |(path, _)| path).as_str();
        own.file_name() == file && compiled.rsplit_once('/').unwrap_or_default().0 == package
    })?;
    quote(own.file_name(), source, number)
}

/// `report` starts with `FILE:LINE:COLUMN:`, and has the message on its next line.
fn panic(program: &Program, report: &str) -> Option<String> {
    let mut lines = report.lines();
    let mut place = lines.next()?.trim_end_matches(':').rsplitn(3, ':').skip(1);
    let (number, file) = (place.next()?, place.next()?.replace('\\', "/"));
    let message = snippet(lines.next().unwrap_or_default().as_bytes());
    // Cargo names files from the package's folder.
    let is_named = |own: &str| own == file || own.ends_with(&format!("/{file}"));
    let own = code::sources(program).find(|(own, _)| is_named(own.as_str()));
    Some(match own.and_then(|(own, source)| quote(own.as_str(), source, number)) {
        Some(place) => format!("The program panicked ({message}) at {place}."),
        None => format!("The program panicked ({message}) in a call to the standard library."),
    })
}

fn quote(file: &str, source: &[u8], number: &str) -> Option<String> {
    let number: usize = number.parse().ok()?;
    let line = source.split(|byte| *byte == b'\n').nth(number.checked_sub(1)?)?;
    Some(format!("{}:{number}, `{}`", visible(file.as_bytes()), snippet(line)))
}
