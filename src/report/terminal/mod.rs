//! What a person reads in the terminal, 80 columns wide.
//!
//! Text is styled here and stripped where it is printed; [`plain`] does the same for files.

mod check;
mod class;
mod failure;
mod progress;

use anstyle::{AnsiColor, Style};
pub use check::check_report;
pub use class::class_report;
pub use failure::{case_text, difference_text, failure_text};
pub use progress::{Progress, spinner};

const WIDTH: usize = 80;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const DOUBT: Style = AnsiColor::Yellow.on_default();

pub fn styled(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

/// Lines that must stay as they are, such as output, moved right by `by`.
pub fn indent(text: &str, by: usize) -> String {
    let shift =
        |line: &str| if line.is_empty() { String::new() } else { format!("{:by$}{line}", "") };
    text.lines().map(shift).collect::<Vec<_>>().join("\n")
}

/// Sentences folded to the width, starting at column `first` and then at column `rest`.
pub fn wrap(text: &str, first: usize, rest: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let mut line = " ".repeat(if lines.is_empty() { first } else { rest });
        for word in paragraph.split_inclusive(' ') {
            if plain(&line).chars().count() + plain(word.trim_end()).chars().count() > WIDTH
                && !line.trim().is_empty()
            {
                lines.push(std::mem::replace(&mut line, " ".repeat(rest)));
            }
            line.push_str(word);
        }
        lines.push(line);
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
