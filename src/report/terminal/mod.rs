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
pub use failure::{case_text, difference_text, example_text, failure_text};
pub use progress::{Progress, spinner};
use textwrap::{Options, WordSplitter};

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
    textwrap::indent(text.strip_suffix('\n').unwrap_or(text), &" ".repeat(by))
}

/// Sentences folded to the width, starting at column `first` and then at column `rest`.
pub fn wrap(text: &str, first: usize, rest: usize) -> String {
    let (first, rest) = (" ".repeat(first), " ".repeat(rest));
    // Paths and commands stay whole, so that they can be copied.
    let options = Options::new(WIDTH).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text.trim_end(), options.initial_indent(&first).subsequent_indent(&rest))
}
