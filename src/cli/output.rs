//! The only doors to the terminal. Colour is dropped off a terminal and under `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};

use crate::prelude::*;
use crate::report::terminal::{Progress, spinner, wrap};
use crate::runner::{Event, Suite};
use crate::workspace::Observer;

/// Prints a line of results. Styles pass through, so untrusted text must already be printable.
pub fn say(text: impl Display) {
    // A reader that has gone away, as `head` does, is no reason to stop grading.
    let _ = writeln!(anstream::stdout().lock(), "{text}");
}

/// Prints a line of progress on standard error.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{}", printable(text.to_string()));
}

pub fn warn(text: impl Display) {
    labelled("warning", AnsiColor::Yellow, text);
}

pub fn error(text: impl Display) {
    labelled("error", AnsiColor::Red, text);
}

fn labelled(label: &str, colour: AnsiColor, text: impl Display) {
    let style: Style = colour.on_default().bold();
    let text = printable(text.to_string());
    let _ = writeln!(anstream::stderr().lock(), "{style}{label}:{style:#} {text}");
}

/// Lets `write` put a document, such as JSON, on standard output.
pub fn document(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Fault::new(format!("cannot write to standard output: {cause}")).into())
        }
        _ => Ok(()),
    }
}

/// Prints `value` as the command's one JSON document.
pub fn json(value: &impl serde::Serialize) -> Result<()> {
    document(|stdout| {
        serde_json::to_writer_pretty(&mut *stdout, value)?;
        writeln!(stdout)
    })
}

/// Prints a sentence that may hold untrusted text.
pub fn tell(text: impl AsRef<str>) {
    say(wrap(&visible(text.as_ref()), 0, 0));
}

/// Prints untrusted items, if there are any, under a heading, if there is one.
pub fn list(heading: &str, items: Vec<String>) {
    if !items.is_empty() && !heading.is_empty() {
        say(format!("\n{heading}"));
    }
    items.iter().for_each(|item| say(wrap(&visible(item), 2, 4)));
}

/// A person is at the keyboard.
pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// `None` for an empty answer.
pub fn ask(question: &str) -> Option<String> {
    note(question);
    unless_blank(&io::stdin().lines().next()?.ok()?)
}

pub struct Terminal;

impl Observer for Terminal {
    fn tell(&self, text: &str) {
        tell(text);
    }

    fn note(&self, text: &str) {
        note(text);
    }

    fn warn(&self, text: &str) {
        warn(text);
    }

    fn progress(&self, doing: String, steps: Option<usize>) -> Box<dyn Fn() + Sync> {
        let bar = spinner(doing, steps);
        Box::new(move || bar.inc(1))
    }

    fn grading(&self, students: usize, suites: &[Suite<'_>]) -> Box<dyn Fn(Event) + Sync> {
        let progress = Progress::new(students, suites);
        Box::new(move |event| progress.show(event))
    }
}
